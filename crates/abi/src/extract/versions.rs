//! The constants that change with each release.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Extractor;
use crate::conventions::{table, usual};
use lockstep_c::lex::{Kind, Symbol, Token};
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
        match constant.value.data {
            Data::Text(index) => usual::is_version_text(name, &self.unit.strings[index]),
            _ => usual::is_version(name) || self.is_release_date(constant.name),
        }
    }

    fn is_release_date(&self, name: Symbol) -> bool {
        let Some(definition) = self.header.macros.get(name) else { return false };
        let may_hold_a_year = |token: &Token| token.kind == Kind::Number && self.text(token.symbol).len() >= 4;
        self.header.macros.body(definition).iter().any(may_hold_a_year)
            && usual::has_word(self.text(name), table::ABOUT_RELEASE)
            && usual::is_date(&self.definition(definition))
    }

    /// The macros whose bodies name one of `sources`, also through other macros.
    fn macros_made_from(&self, sources: &FxHashSet<Symbol>) -> FxHashSet<Symbol> {
        let mut users = FxHashMap::<Symbol, Vec<Symbol>>::default();
        for definition in self.header.macros.defined().filter(|it| !it.is_system) {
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
