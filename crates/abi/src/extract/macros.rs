//! The macros that callers use and that are not constants.

use std::fmt::Write;

use super::Extractor;
use crate::conventions::usual;
use crate::interface::Macro;
use lockstep_c::lex::{Kind, Token, sym};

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
            let (text, at) = (self.definition(definition), self.locate(definition.pos));
            // A wide string has no value here, and is as much a constant as any other.
            let body = self.header.macros.body(definition);
            if !definition.function_like && body.iter().all(|token| token.kind == Kind::String) {
                let is_version = usual::is_version_text(name, text.as_bytes());
                let found = self.constant(name, Some(text), is_version, definition.pos);
                self.found.constants.insert(name.to_owned(), found);
            } else {
                let moves = self
                    .names
                    .says_moving(name)
                    .unwrap_or_else(|| !definition.function_like && usual::is_version(name));
                self.found.macros.insert(name.to_owned(), Macro { definition: (!moves).then_some(text), at });
            }
        }
    }

    /// Whether it is an export or attribute macro, or stands for nothing, for an argument alone or for its own name.
    fn is_decoration(&self, mut definition: lockstep_c::Macro) -> bool {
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

    /// Its parameters and body, spelled alike whatever the spaces, the parameters' names and the parentheses for safety.
    pub(super) fn definition(&self, definition: lockstep_c::Macro) -> String {
        let mut text = String::with_capacity(96);
        if definition.function_like {
            text.push('(');
            for number in 1..=self.header.macros.parameters(definition).len() {
                _ = write!(text, "{}${number}", if number > 1 { ", " } else { "" });
            }
            text.push_str(if definition.variadic { "...) " } else { ") " });
        }
        let is_word = |token: &Token| token.kind != Kind::Punctuation;
        let mut follows_word = false;
        for token in &without_safety_parentheses(self.header.macros.body(definition)) {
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

/// A body without the parentheses around all of it, and without those around a parameter that follow no name.
fn without_safety_parentheses(mut body: &[Token]) -> Vec<Token> {
    if let [open, inner @ .., close] = body
        && open.is(sym::OPEN)
        && close.is(sym::CLOSE)
    {
        let step = |token: &Token| isize::from(token.is(sym::OPEN)) - isize::from(token.is(sym::CLOSE));
        let stays_open = inner.iter().try_fold(0, |depth, token| Some(depth + step(token)).filter(|&it| it >= 0));
        body = if stays_open.is_some() { inner } else { body };
    }
    let mut kept = Vec::<Token>::with_capacity(body.len());
    for &token in body {
        match kept[..] {
            [ref before @ .., open, parameter]
                if token.is(sym::CLOSE)
                    && open.is(sym::OPEN)
                    && parameter.kind == Kind::Parameter
                    && before.last().is_none_or(|last| last.kind == Kind::Punctuation) =>
            {
                kept.remove(kept.len() - 2);
            }
            _ => kept.push(token),
        }
    }
    kept
}
