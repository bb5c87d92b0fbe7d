//! The pragmas that change what is declared, or may.

use rustc_hash::FxHashMap;

use super::{Fallible, Preprocessor};
use crate::codes;
use crate::lex::{Kind, Pos, Symbol, Token, sym};
use crate::parse::catalogue;

/// The first words of the pragmas that only steer a compiler's messages, code and linking.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "GCC", "STDC", "clang", "acc", "alloc_text", "auto_inline", "bss_seg", "check_stack", "code_seg", "comment",
    "component", "const_seg", "coverity", "cplusplus", "data_seg", "deprecated", "detect_mismatch", "diag_default",
    "diag_suppress", "diag_warning", "endregion", "error_messages", "execution_character_set", "export", "fenv_access",
    "float_control", "fp_contract", "function", "hdrstop", "ident", "implementation", "inline_depth",
    "inline_recursion", "interface", "intrinsic", "ivdep", "managed", "mark", "message", "nounroll", "nv_diag_default",
    "nv_diag_suppress", "nv_diagnostic", "omp", "optimize", "prefast", "region", "runtime_checks", "section",
    "setlocale", "strict_gs_check", "suppress", "system_header", "unmanaged", "unroll", "unused", "warn", "warning",
    "weak", "IWYU",
];

/// What a pragma that is not known to be harmless is taken to change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Nothing,
    /// Records and enums, up to the end of its file.
    Types,
    /// Functions and variables too, as `#pragma clang attribute` may.
    Everything,
}

/// Whether a shared library shows a symbol to others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// `default` or `protected`.
    Shown,
    /// `hidden` or `internal`.
    Hidden,
}

impl Visibility {
    /// The one that an attribute or a pragma names, with or without quotes.
    pub fn named(name: &str) -> Visibility {
        if matches!(name.trim_matches('"'), "hidden" | "internal") { Visibility::Hidden } else { Visibility::Shown }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Pragmas {
    /// Each change of `#pragma pack`, with the index of the first token that it applies to.
    packs: Vec<(usize, Option<u64>)>,
    /// The same for `#pragma ms_struct`.
    ms_structs: Vec<(usize, bool)>,
    /// The same for `#pragma GCC visibility`.
    visibilities: Vec<(usize, Option<Visibility>)>,
    pushed_visibilities: Vec<Visibility>,
    /// The same for the pragmas that are not known.
    unknown: Vec<(usize, Reach)>,
    /// How deep in includes the outermost of those stands, until its file ends.
    unknown_depth: Option<usize>,
    /// For each open `#pragma clang attribute push`, whether it gives an attribute that matters.
    pushed_attributes: Vec<bool>,
    stack: Vec<(Option<Symbol>, Option<u64>)>,
    /// From `#pragma redefine_extname`: the symbol for a name.
    pub(crate) renames: FxHashMap<Symbol, Symbol>,
}

impl Pragmas {
    /// The greatest alignment that members may have at the token with this index.
    pub(crate) fn pack_at(&self, token: usize) -> Option<u64> {
        self.packs[..self.packs.partition_point(|&(start, _)| start <= token)].last()?.1
    }

    /// Whether a record at the token with this index has Microsoft's bit-fields.
    pub(crate) fn is_ms_struct_at(&self, token: usize) -> bool {
        self.ms_structs[..self.ms_structs.partition_point(|&(start, _)| start <= token)]
            .last()
            .is_some_and(|last| last.1)
    }

    /// The visibility that a pragma gives to what is declared at the token with this index.
    pub(crate) fn visibility_at(&self, token: usize) -> Option<Visibility> {
        self.visibilities[..self.visibilities.partition_point(|&(start, _)| start <= token)].last()?.1
    }

    pub(crate) fn unknown_at(&self, token: usize) -> Reach {
        self.unknown[..self.unknown.partition_point(|&(start, _)| start <= token)]
            .last()
            .map_or(Reach::Nothing, |last| last.1)
    }

    /// Call it at the end of a file that is `depth` includes deep.
    pub(super) fn leave_file(&mut self, depth: usize, token: usize) {
        if self.unknown_depth.take_if(|own| *own >= depth).is_some() {
            self.note_reach(token);
        }
    }

    fn note_reach(&mut self, token: usize) {
        let of_others = if self.unknown_depth.is_some() { Reach::Types } else { Reach::Nothing };
        self.unknown.push((token, if self.pushed_attributes.contains(&true) { Reach::Everything } else { of_others }));
    }

    /// A `number` of 0 is no packing.
    fn change_pack(&mut self, token: usize, action: &str, label: Option<Symbol>, number: Option<u64>) {
        let mut pack = self.pack_at(usize::MAX);
        match action {
            "push" => self.stack.push((label, pack)),
            "pop" => {
                if let Some(index) = self.stack.iter().rposition(|&(pushed, _)| label.is_none() || pushed == label) {
                    pack = self.stack[index].1;
                    self.stack.truncate(index);
                }
            }
            "" => pack = None,
            _ => {}
        }
        self.packs.push((token, number.or(pack).filter(|&pack| pack != 0)));
    }
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, tokens: &[Token], pos: Pos) -> Fallible<()> {
        let word = |index: usize| tokens.get(index).map_or("", |token| self.names.get(token.symbol));
        let last = word(tokens.len().saturating_sub(1));
        match (word(0), word(1)) {
            ("once", _) => self.mark_once(),
            ("macros_only", action) if self.files.file_of(pos).source.path() == "<command line>" => {
                if action == "push" {
                    self.before_macro_file = Some((self.output.len(), self.pragmas.clone()));
                } else if let Some((length, pragmas)) = self.before_macro_file.take() {
                    self.output.truncate(length);
                    self.pragmas = pragmas;
                }
            }
            ("pack", _) => return self.pack(&tokens[1..], pos),
            ("push_macro" | "pop_macro", "(") => {
                let (push, name) = (word(0) == "push_macro", word(2).trim_matches('"').to_owned());
                let name = self.names.intern(&name);
                let saved = self.saved_macros.entry(name).or_default();
                if push {
                    saved.push(self.macros.meanings.get(name));
                } else if let Some(meaning) = saved.pop() {
                    *self.macros.meanings.at(name) = meaning;
                    self.macros.set_expanding(name, false);
                }
            }
            ("redefine_extname", _) => {
                if let [old, new] = self.expand_all(&tokens[1..], pos)?[..] {
                    self.pragmas.renames.insert(old.symbol, new.symbol);
                }
            }
            ("GCC", "visibility") => {
                let pushed = &mut self.pragmas.pushed_visibilities;
                if word(2) == "push" {
                    pushed.push(Visibility::named(word(4)));
                } else {
                    pushed.pop();
                }
                self.pragmas.visibilities.push((self.output.len(), pushed.last().copied()));
            }
            ("GCC", "error") => {
                return self.report(codes::C_ERROR_DIRECTIVE, format!("#pragma GCC error {}", word(2)), pos);
            }
            ("ms_struct", state @ ("on" | "off" | "reset")) => {
                self.pragmas.ms_structs.push((self.output.len(), state == "on"));
            }
            ("options", "align") | ("align", "=")
                if matches!(last, "power" | "natural" | "native" | "packed" | "reset") =>
            {
                let (action, pack) =
                    if last == "reset" { ("pop", None) } else { ("push", Some(u64::from(last == "packed"))) };
                self.pragmas.change_pack(self.output.len(), action, None, pack);
            }
            ("scalar_storage_order", "big" | "little") if (word(1) == "big") == self.target.big_endian => {}
            ("scalar_storage_order", "big" | "little") | ("options", "align") | ("align", "=") => {
                let message = format!("`#pragma {}` changes layouts in a way that is not supported", word(0));
                return self.report(codes::C_UNSUPPORTED, message, pos);
            }
            ("clang", "attribute") => return self.clang_attribute(&tokens[2..], pos),
            ("", _) | ("scalar_storage_order", "default") => {}
            (first, _) if HARMLESS.contains(&first) => {}
            _ => {
                self.pragmas.unknown_depth.get_or_insert(self.frames.len());
                self.pragmas.note_reach(self.output.len());
            }
        }
        Ok(())
    }

    /// `[NAME.] push [(ATTRIBUTE, apply_to = ...)]`, `(ATTRIBUTE, apply_to = ...)` or `[NAME.] pop`.
    fn clang_attribute(&mut self, written: &[Token], pos: Pos) -> Fallible<()> {
        let tokens = self.expand_all(written, pos)?;
        let words: Vec<&str> = tokens.iter().map(|token| self.names.get(token.symbol)).collect();
        let words = if let [_, ".", rest @ ..] = &words[..] { rest } else { &words[..] };
        let pushed = &mut self.pragmas.pushed_attributes;
        match words.first() {
            Some(&"push") => pushed.push(false),
            Some(&"pop") => _ = pushed.pop(),
            _ => {}
        }
        // Each is the first name in its brackets, or after a scope.
        let mut attributes = words.windows(3).filter_map(|three| match three {
            ["(", "(", name] | [":", ":", name] => Some(*name),
            ["__declspec", "(", name] => Some(*name),
            _ => None,
        });
        let has_one = words.contains(&"apply_to");
        if has_one && let Some(matters) = pushed.last_mut() {
            *matters |= !attributes.next().is_some_and(|name| catalogue::is_inert(catalogue::bare(name)));
        }
        self.pragmas.note_reach(self.output.len());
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
            return self.report(
                codes::C_DIRECTIVE,
                "`#pragma pack` takes `push`, `pop`, a label, or 1, 2, 4, 8 or 16",
                pos,
            );
        }
        self.pragmas.change_pack(self.output.len(), action, label, number);
        Ok(())
    }
}
