//! The names that the header's own code uses as values. No convention exempts those, since callers compile them in.

use lockstep_c::survey::CodeOwner;
use lockstep_c::unit::Binding;

use super::Extractor;
use super::private_fields::is_field_list;
use crate::conventions::{table, usual};

const ORDERINGS: &[&str] = &["<", "<=", ">", ">=", "!="];
/// How many tokens away from a count its comparison may be, as in `i < (int)(JOB_COUNT - 1)`.
const NEAREST_TOKENS: usize = 8;

impl Extractor<'_> {
    pub(super) fn add_uses(&mut self) {
        for expansion in &self.header.survey.code {
            let owner = match expansion.of {
                // A private macro counts where a public one expands to it.
                CodeOwner::Macro(definition) if self.seems_private(self.text(definition.name)) => continue,
                CodeOwner::Macro(definition) if !self.header.files.file_of(definition.pos).own => continue,
                CodeOwner::Macro(definition) => self.text(definition.name),
                CodeOwner::Object(index) => self.text(self.unit.objects[index].name),
            };
            let is_field_list = matches!(expansion.of, CodeOwner::Macro(it) if is_field_list(it, self.header));
            let words: Vec<&str> = expansion.tokens.iter().map(|token| self.text(token.symbol)).collect();
            let code = Usage { owner, words: &words };
            for (index, token) in expansion.tokens.iter().enumerate().filter(|(_, token)| token.is_identifier()) {
                let (name, before) = (words[index], index.checked_sub(1).map_or("", |before| words[before]));
                if matches!(before, "." | "->") {
                    let is_exempt = usual::is_reserve(name)
                        || usual::private_mark(name).is_some()
                        || self.private_fields.names.contains(name);
                    if is_exempt && !code.only_clears(index) {
                        self.found.used.insert(format!(".{name}"));
                    }
                    continue;
                }
                let is_used = match self.unit.bindings.get(token.symbol) {
                    Binding::Constant(constant)
                        if self.is_system(Some(self.unit.constants[constant as usize].site.pos)) =>
                    {
                        false
                    }
                    Binding::Constant(_) if usual::is_version(name) => code.relies_on_version(index),
                    Binding::Constant(_) if usual::Count::of(name).is_some() => !code.is_bound(index),
                    Binding::Constant(_) => usual::is_reserved_value(name),
                    // A `static` function's code is part of its callers'.
                    Binding::Linkage(linkage) => {
                        usual::private_mark(name).is_some()
                            && self.found.objects.contains_key(name)
                            && self.unit.linkages[linkage as usize].unlinkable.is_none()
                    }
                    Binding::Typedef(_) => {
                        !is_field_list && usual::private_mark(name).is_some() && self.found.has(name)
                    }
                    _ => {
                        !is_field_list
                            && matches!(before, "struct" | "union" | "enum")
                            && usual::private_mark(name).is_some()
                    }
                };
                if is_used {
                    self.found.used.insert(name.to_owned());
                }
            }
        }
    }
}

/// The code of a macro, a function or an initializer.
struct Usage<'a> {
    owner: &'a str,
    words: &'a [&'a str],
}

impl Usage<'_> {
    /// Whether the field at `index` is only set to zero or measured, as an initializer does with reserved room.
    fn only_clears(&self, index: usize) -> bool {
        let mut earlier =
            self.words[..index].iter().rev().take(2 * NEAREST_TOKENS).take_while(|word| !matches!(**word, ";" | ","));
        matches!(self.words[index + 1..], ["=", "0" | "NULL", "," | ";" | "}" | ")", ..] | ["=", "{", "0" | "}", ..])
            || earlier.any(|word| table::CLEARING.has(word))
    }

    /// The nearest operators on both sides of the name at `index`, past parentheses, casts and small offsets.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = &str> {
        let is_operator =
            |word: &&&str| !word.starts_with(|c: char| c.is_alphanumeric() || "_()+".contains(c)) && **word != "-";
        let before = self.words[..index].iter().rev().take(NEAREST_TOKENS).find(is_operator);
        before.into_iter().chain(self.words[index + 1..].iter().take(NEAREST_TOKENS).find(is_operator)).copied()
    }

    fn is_bound(&self, index: usize) -> bool {
        self.neighbours(index).any(|operator| ORDERINGS.contains(&operator))
    }

    /// A version may be tested, or be passed to the library to check. One that is an offset or a plain code is neither.
    fn relies_on_version(&self, index: usize) -> bool {
        let name = self.words[index];
        if usual::has_word(self.owner, table::VERSION) || self.is_bound(index) {
            return false;
        }
        if usual::has_word(name, table::VERSION) {
            return matches!(self.words[..index].last(), Some(&("[" | "+")));
        }
        !self.words.iter().any(|other| *other != name && usual::is_version(other))
    }
}
