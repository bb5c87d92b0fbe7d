//! The constants that change with each release.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Extractor;
use crate::conventions::{table, usual};
use lockstep_c::lex::Symbol;
use lockstep_c::unit::{Constant, Data, Origin};

impl Extractor<'_> {
    /// Those that are named like versions, and the strings and release numbers that are made from one.
    pub(super) fn versions(&self) -> FxHashSet<Symbol> {
        let constants = self.unit.constants.iter().filter(|it| !matches!(it.origin, Origin::Enumerator(_)));
        let moves = |constant: &&Constant| {
            self.names.says_moving(self.text(constant.name)).unwrap_or_else(|| self.is_usual(constant))
        };
        let mut versions: FxHashSet<Symbol> = constants.clone().filter(moves).map(|it| it.name).collect();
        let derived = self.macros_made_from(&versions);
        // Any other number, such as a size that depends on the version, is still compiled into callers.
        let is_about_release = |it: &&Constant| {
            let name = self.text(it.name);
            matches!(it.value.data, Data::Text(_))
                || usual::has_word(name, table::ABOUT_RELEASE)
                || name.to_ascii_lowercase().ends_with("version")
        };
        versions.extend(constants.filter(|it| derived.contains(&it.name)).filter(is_about_release).map(|it| it.name));
        versions
    }

    fn is_usual(&self, constant: &Constant) -> bool {
        let name = self.text(constant.name);
        let is_date = || self.header.macros.get(constant.name).is_some_and(|it| usual::is_date(&self.definition(it)));
        match constant.value.data {
            Data::Text(index) => usual::is_version_text(name, &self.unit.strings[index]),
            _ => usual::is_version(name) || (usual::has_word(name, table::ABOUT_RELEASE) && is_date()),
        }
    }

    /// The macros whose bodies name one of `sources`, also through other macros.
    fn macros_made_from(&self, sources: &FxHashSet<Symbol>) -> FxHashSet<Symbol> {
        let mut users = FxHashMap::<Symbol, Vec<Symbol>>::default();
        for definition in self.header.macros.defined().filter(|it| !self.is_system(Some(it.pos))) {
            for name in self.names_in(definition) {
                users.entry(name).or_default().push(definition.name);
            }
        }
        let (mut pending, mut derived) = (Vec::from_iter(sources.iter().copied()), FxHashSet::default());
        while let Some(used) = pending.pop() {
            pending.extend(users.remove(&used).into_iter().flatten().filter(|&user| derived.insert(user)));
        }
        derived
    }
}
