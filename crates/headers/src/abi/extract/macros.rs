//! The macros that callers use and that are not constants.

use std::fmt::Write;

use super::Extractor;
use crate::abi::conventions::is_usual_version;
use crate::abi::interface::Macro;
use crate::lex::{Kind, Token};
use crate::preprocess;

/// A macro that starts with one of these is for the header's own declarations.
const DECORATIONS: &[&str] = &[
    "__attribute__",
    "__attribute",
    "__declspec",
    "_Pragma",
    "__pragma",
    "[",
    "extern",
    "static",
    "inline",
    "__inline",
    "__inline__",
    "__forceinline",
    "__extension__",
    "_Noreturn",
    "restrict",
    "__restrict",
    "__restrict__",
    "const",
    "__cdecl",
    "__stdcall",
    "__fastcall",
    "_Nullable",
    "_Nonnull",
];
/// How many macros are followed to see what one starts with.
const MOST_ALIASES: usize = 16;

impl Extractor<'_> {
    pub(super) fn add_macros(&mut self) {
        for &definition in &self.header.other_macros {
            let name = self.text(definition.name);
            if !self.is_wanted(definition.pos, name) || name.starts_with('_') || self.is_decoration(definition) {
                continue;
            }
            let moves = self.names.moves(name, || !definition.function_like && is_usual_version(name, false));
            let found =
                Macro { definition: (!moves).then(|| self.definition(definition)), at: self.locate(definition.pos) };
            self.found.macros.insert(name.to_owned(), found);
        }
    }

    /// Whether it is an export or attribute macro, or stands for nothing, for an argument alone or for its own name.
    fn is_decoration(&self, mut definition: preprocess::Macro) -> bool {
        for _ in 0..MOST_ALIASES {
            let first = match self.header.macros.body(definition) {
                [] => return true,
                [only] if only.kind == Kind::Parameter || only.symbol == definition.name => return true,
                [first, ..] if first.kind == Kind::Parameter => return false,
                [first, ..] => first.symbol,
            };
            match self.header.macros.get(first) {
                Some(next) => definition = next,
                None => return DECORATIONS.contains(&self.text(first)),
            }
        }
        false
    }

    /// Its parameters and body, spelled alike whatever the spaces and the parameters' names.
    fn definition(&self, definition: preprocess::Macro) -> String {
        let mut text = String::new();
        if definition.function_like {
            let numbers: Vec<_> =
                (1..=self.header.macros.parameters(definition).len()).map(|n| format!("${n}")).collect();
            _ = write!(text, "({}{}) ", numbers.join(", "), if definition.variadic { "..." } else { "" });
        }
        let is_word = |token: &Token| token.kind != Kind::Punctuation;
        let mut follows_word = false;
        for token in self.header.macros.body(definition) {
            if (follows_word && is_word(token)) || text.ends_with(',') {
                text.push(' ');
            }
            match token.kind {
                Kind::Parameter => _ = write!(text, "${}", token.symbol.index() + 1),
                _ => text.push_str(self.text(token.symbol)),
            }
            follows_word = is_word(token);
        }
        text
    }
}
