//! Macros, enumerators and `static const` variables that have a value.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::{Extractor, id};
use crate::conventions::{table, usual};
use crate::interface::Constant;
use lockstep_c::lex::Pos;
use lockstep_c::unit::{self, Data, EnumId, Integer, Item, Origin};

impl Extractor<'_> {
    pub(super) fn add_constants(&mut self) {
        let (guards, versions) = (self.include_guards(), self.versions());
        for id in 0..self.unit.enums.len() {
            self.add_enumerators(id);
        }
        for constant in self.unit.constants.iter().filter(|it| !matches!(it.origin, Origin::Enumerator(_))) {
            let (name, pos) = (self.text(constant.name), constant.site.pos);
            if self.is_wanted(pos, name) && !(guards.contains(&pos) && constant.value.data == Data::Integer(1)) {
                let found = self.constant(name, self.spell(constant.value), versions.contains(&constant.name), pos);
                self.found.constants.insert(name.to_owned(), found);
            }
        }
    }

    fn add_enumerators(&mut self, enum_id: EnumId) {
        let (item, declared) = (Item::Enum(enum_id), &self.unit.enums[enum_id]);
        if self.is_private(&self.names_of(item)) {
            return;
        }
        let is_reached = self.seen.contains(&id(item)) && !self.is_external_enum(enum_id);
        let owner = (declared.tag.is_some() || declared.typedef.is_some()).then(|| self.key(item));
        let enumerators = declared.enumerators.iter().map(|&index| &self.unit.constants[index]);
        let identity = self.identity(Some(declared.site.pos), &owner);
        // Among other enumerators, one that is named like a version is a code.
        let holds_version = owner.is_none() && enumerators.clone().all(|each| usual::is_version(self.text(each.name)));
        for (index, constant) in enumerators.enumerate() {
            let name = self.text(constant.name);
            if self.is_wanted(constant.site.pos, name) || (is_reached && !self.is_private(&[name])) {
                let found = self.constant(name, self.spell(constant.value), holds_version, constant.site.pos);
                self.add_attributes(|| name.to_owned(), constant.site, None);
                let found = Constant { owner: owner.clone(), position: Some((identity, index)), ..found };
                self.found.constants.insert(name.to_owned(), found);
            }
        }
    }

    pub(super) fn constant(
        &self,
        name: &str,
        value: Option<String>,
        is_named_like_version: bool,
        pos: Pos,
    ) -> Constant {
        let (value, present_value) = match self.names.says_moving(name) {
            Some(true) => (None, None),
            None if is_named_like_version && !self.found.used.contains(name) => (None, value),
            _ => (value, None),
        };
        Constant { value, present_value, owner: None, position: None, at: self.locate(pos) }
    }

    /// One spelling for each value, whatever its type.
    pub(super) fn spell(&self, value: unit::Value) -> Option<String> {
        match value.data {
            Data::Integer(bits) if self.unit.integer(value.ty) == Some(Integer::UnsignedInt128) => {
                Some((bits as u128).to_string())
            }
            Data::Integer(number) => Some(number.to_string()),
            Data::Real(number) => Some(format!("{number:?}")),
            Data::Text(index) => Some(string_literal(&self.unit.strings[index])),
            Data::Object(_) | Data::Unknown(..) => None,
        }
    }

    /// Where each file's first macro is, if it is named like an include guard.
    fn include_guards(&self) -> FxHashSet<Pos> {
        let mut files = FxHashSet::default();
        let firsts = self.header.macros.all().iter().filter(|it| files.insert(self.header.files.file_of(it.pos).base));
        firsts
            .filter(|first| usual::has_word(self.text(first.name), table::INCLUDE_GUARD))
            .map(|first| first.pos)
            .collect()
    }
}

fn string_literal(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' => text.extend(['\\', c]),
                '\n' => text.push_str(r"\n"),
                _ if c.is_ascii_control() => _ = write!(text, "\\{:03o}", u32::from(c)),
                _ => text.push(c),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\{byte:03o}");
        }
    }
    text + "\""
}
