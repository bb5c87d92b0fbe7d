//! The fields that a header shows to be private by where it declares them.

use lockstep_c::lex::{Kind, Pos, Symbol, sym};
use lockstep_c::{Macro, TranslationUnit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::conventions::{table, usual};

#[derive(Default)]
pub(super) struct PrivateFields<'a> {
    /// For each macro that stands for fields, the names that only its private parts have.
    by_macro: FxHashMap<&'a str, FxHashSet<&'a str>>,
    /// The macros within those parts, such as one for each platform.
    pub(super) parts: FxHashSet<&'a str>,
    /// The names of the fields that have been found to be private.
    pub(super) names: FxHashSet<&'a str>,
}

impl<'a> PrivateFields<'a> {
    /// `definitions` has the last of each of the project's macros, which a header may have undefined after use.
    pub(super) fn new(header: &'a TranslationUnit, definitions: &FxHashMap<Symbol, Macro>) -> Self {
        let mut found = PrivateFields::default();
        let used: FxHashSet<Symbol> = header.survey.macro_uses.iter().map(|used| used.name).collect();
        for start in used.into_iter().filter(|name| definitions.get(name).is_some_and(|&it| is_field_list(it, header)))
        {
            let (mut pending, mut seen) = (vec![(start, false)], FxHashSet::default());
            while let Some((symbol, is_within_private)) = pending.pop() {
                let name = header.text(symbol);
                let (true, Some(&definition)) = (seen.insert((name, is_within_private)), definitions.get(&symbol))
                else {
                    continue;
                };
                if is_within_private && usual::ends_in(name, table::FIELDS) {
                    found.parts.insert(name);
                }
                let is_all_private = is_within_private || usual::is_private_fields(name);
                let (mut after, mut is_in_section) = (definition.pos, false);
                for token in header.macros.body(definition) {
                    is_in_section = section_between(after, token.pos, header).unwrap_or(is_in_section);
                    after = token.pos;
                    if token.kind == Kind::Name {
                        pending.push((token.symbol, is_all_private || is_in_section));
                    }
                }
            }
            let private = seen.iter().filter(|&&(name, is_private)| is_private && !seen.contains(&(name, false)));
            found.by_macro.insert(header.text(start), private.map(|&(name, _)| name).collect());
        }
        found
    }

    /// Whether a field is private, given the token that is written at its place.
    pub(super) fn is_from_macro(&self, field: &str, written: &str) -> bool {
        // As in `int JOB_PRIVATE(state);`.
        let is_wrapped = written != field && usual::ends_in(written, table::PRIVATE);
        is_wrapped || self.by_macro.get(written).is_some_and(|names| names.contains(field))
    }
}

/// Whether a macro that the header uses is one that stands for fields.
pub(super) fn is_field_list(definition: Macro, header: &TranslationUnit) -> bool {
    let has_semicolon = header.macros.body(definition).iter().any(|token| token.is(sym::SEMICOLON));
    !definition.function_like && (has_semicolon || usual::ends_in(header.text(definition.name), table::FIELDS))
}

/// Whether the fields from `next` on are private, if a comment on a line of its own says so since the token at `after`.
pub(super) fn section_between(after: Pos, next: Pos, header: &TranslationUnit) -> Option<bool> {
    if after >= next || header.files.file_of(after).base != header.files.file_of(next).base {
        return None;
    }
    let comments = header.files.text(after..next).lines().skip(1).map(str::trim).filter(|line| line.starts_with('/'));
    let mut is_private = None;
    for comment in comments {
        let word = comment.trim_matches(['/', '*', '<', '>', ':', ' ', '\t', '\\']);
        if word.eq_ignore_ascii_case("private") {
            is_private = Some(true);
        } else if word.split_whitespace().next().is_some_and(|first| table::PUBLIC.has(first)) {
            is_private = Some(false);
        }
    }
    is_private
}
