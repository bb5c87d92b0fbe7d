//! The pragmas that change what is declared. The others only steer a compiler's warnings and code.

use rustc_hash::FxHashMap;

use super::{Fallible, Preprocessor};
use crate::lex::{Kind, Pos, Symbol, Token, sym};

#[derive(Default)]
pub(crate) struct Pragmas {
    /// Each change of `#pragma pack`, with the index of the first token that it applies to.
    packs: Vec<(usize, Option<u64>)>,
    stack: Vec<(Option<Symbol>, Option<u64>)>,
    /// From `#pragma redefine_extname`: the symbol for a name.
    pub(crate) renames: FxHashMap<Symbol, Symbol>,
}

impl Pragmas {
    /// The greatest alignment that members may have at the token with this index.
    pub(crate) fn pack_at(&self, token: usize) -> Option<u64> {
        self.packs[..self.packs.partition_point(|&(start, _)| start <= token)].last()?.1
    }
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, tokens: &[Token], pos: Pos) -> Fallible<()> {
        let word = |index: usize| tokens.get(index).map_or("", |token| self.names.get(token.symbol));
        match (word(0), word(1)) {
            ("once", _) => self.mark_once(),
            ("pack", _) => return self.pack(&tokens[1..], pos),
            ("push_macro" | "pop_macro", "(") => {
                let (push, name) = (word(0) == "push_macro", word(2).trim_matches('"').to_owned());
                let name = self.names.intern(&name);
                let saved = self.saved_macros.entry(name).or_default();
                if push {
                    saved.push(self.macros.get(name));
                } else if let Some(definition) = saved.pop() {
                    self.macros.set(name, definition);
                }
            }
            ("redefine_extname", _) => {
                if let [old, new] = self.expand_all(&tokens[1..], pos)?[..] {
                    self.pragmas.renames.insert(old.symbol, new.symbol);
                }
            }
            ("GCC", "error") => return self.report("c-error-directive", format!("#pragma GCC error {}", word(2)), pos),
            ("ms_struct", "on") | ("scalar_storage_order", "big") | ("options", "align") => {
                let message = format!("`#pragma {}` changes layouts in a way that is not supported", word(0));
                return self.report("c-unsupported", message, pos);
            }
            _ => {}
        }
        Ok(())
    }

    /// `()`, `(N)`, `(push [, label] [, N])` or `(pop [, label] [, N])`.
    fn pack(&mut self, written: &[Token], pos: Pos) -> Fallible<()> {
        let tokens = self.expand_all(written, pos)?;
        let (mut action, mut label, mut number) = ("", None, None);
        let mut valid = matches!(&tokens[..], [open, .., close] if open.is(sym::OPEN) && close.is(sym::CLOSE));
        for token in &tokens {
            match (token.kind, self.names.get(token.symbol)) {
                (Kind::Name, word @ ("push" | "pop" | "show")) if action.is_empty() => action = word,
                (Kind::Name, _) if !action.is_empty() => label = Some(token.symbol),
                (Kind::Number, digits @ ("0" | "1" | "2" | "4" | "8" | "16")) => number = digits.parse::<u64>().ok(),
                (_, "(" | ")" | ",") => {}
                _ => valid = false,
            }
        }
        if !valid {
            return self.report("c-directive", "`#pragma pack` takes `push`, `pop`, a label, or 1, 2, 4, 8 or 16", pos);
        }
        let pragmas = &mut self.pragmas;
        let mut pack = pragmas.pack_at(usize::MAX);
        match action {
            "push" => pragmas.stack.push((label, pack)),
            "pop" => {
                if let Some(index) = pragmas.stack.iter().rposition(|&(pushed, _)| label.is_none() || pushed == label) {
                    pack = pragmas.stack[index].1;
                    pragmas.stack.truncate(index);
                }
            }
            "" => pack = None,
            _ => {}
        }
        pragmas.packs.push((self.output.len(), number.or(pack).filter(|&pack| pack != 0)));
        Ok(())
    }
}
