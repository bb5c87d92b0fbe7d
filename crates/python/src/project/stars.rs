//! What `import *` binds. Each question follows one name, since the whole sets can be quadratic in size.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Project, Symbol};
use crate::{Module, standard};

/// Up to this many star imports in one module are simply tried in turn.
const FEW: usize = 8;
/// The most names that are indexed for one star import which its module in turn takes from others.
const MAX_PASSED_ON: usize = 1000;

/// What a module exports by itself.
pub(super) struct Exports {
    names: FxHashSet<String>,
    /// Whether `__all__` lists them all, so that the module's own star imports add nothing.
    is_closed: bool,
    /// Whether part of `__all__` could not be followed.
    pub(super) is_uncertain: bool,
}

/// A module's star imports, by their place among them.
pub(super) struct Stars {
    pub(super) sources: Vec<Symbol>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// Those that may bind a name which is not in `by_name`.
    unindexed: Vec<usize>,
    /// Those whose names are not known.
    pub(super) unread: Vec<usize>,
    /// Whether some are of modules that are not under the roots.
    has_outside: bool,
}

impl Stars {
    /// Those that may bind `name`, last first.
    pub(super) fn candidates(&self, name: &str) -> Vec<usize> {
        let mut found: Vec<_> = self.by_name.get(name).into_iter().flatten().chain(&self.unindexed).copied().collect();
        found.sort_unstable_by(|a, b| b.cmp(a));
        found
    }
}

impl Project<'_> {
    /// Whether `from module import *` binds `name`.
    pub fn is_star_name(&self, module: &Module, name: &str) -> bool {
        self.star_origin(&Symbol::Module(module.clone()), name).is_some()
    }

    /// The source of the last star import in `module` that is known to bind `name`.
    pub fn star_source(&self, module: &Module, name: &str) -> Option<Symbol> {
        let stars = (!module.star_imports().is_empty()).then(|| self.stars(module))?;
        let mut sources = stars.candidates(name).into_iter().map(|index| &stars.sources[index]);
        sources.find(|source| self.star_origin(source, name).is_some()).cloned()
    }

    /// Whether `module` has a star import of something that is not under the roots, or does not parse.
    pub fn has_outside_star(&self, module: &Module) -> bool {
        !module.star_imports().is_empty() && self.stars(module).has_outside
    }

    /// A module that exports `name` by itself, among `source` and what its star imports lead to.
    pub(super) fn star_origin(&self, source: &Symbol, name: &str) -> Option<Symbol> {
        let (mut pending, mut seen) = (vec![source.clone()], FxHashSet::default());
        while let Some(next) = pending.pop() {
            let module = match &next {
                Symbol::Module(module) => module,
                Symbol::External(from) if standard::star_names(from).is_some_and(|all| all.contains(name)) => {
                    return Some(next);
                }
                _ => continue,
            };
            let is_known_miss = || self.star_misses.lock().get(name).is_some_and(|all| all.contains(module));
            if is_known_miss() || !seen.insert(module.clone()) {
                continue;
            }
            let exports = self.exports(module);
            if exports.names.contains(name) {
                return Some(next);
            }
            if !exports.is_closed && !name.starts_with('_') {
                let stars = self.stars(module);
                pending.extend(stars.candidates(name).into_iter().rev().map(|index| stars.sources[index].clone()));
            }
        }
        if seen.len() > FEW {
            self.star_misses.lock().entry(name.to_owned()).or_default().extend(seen);
        }
        None
    }

    pub(super) fn exports(&self, module: &Module) -> Arc<Exports> {
        self.exports.get_or(module, || {
            let all = self.dunder_all(module);
            let (is_listed, is_closed) = (all.is_some(), all.as_ref().is_some_and(|all| all.is_complete));
            let is_public = |name: &&str| !is_closed && !name.starts_with('_') && module.bindings().get(name).is_some();
            let public = module.bindings().names().filter(is_public).map(str::to_owned);
            let names = all.into_iter().flat_map(|all| all.names).chain(public).collect();
            Arc::new(Exports { names, is_closed, is_uncertain: is_listed && !is_closed })
        })
    }

    pub(super) fn stars(&self, module: &Module) -> Arc<Stars> {
        self.stars.get_or(module, || {
            let sources: Vec<_> = self.star_sources(module).collect();
            let (mut by_name, mut unindexed) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
            for (index, source) in sources.iter().enumerate() {
                match (sources.len() > FEW).then(|| self.all_star_names(source, module)).flatten() {
                    Some(names) => { for name in names { by_name.entry(name).or_default().push(index); } }
                    None => unindexed.push(index),
                }
            }
            let is_unread = |&index: &usize| {
                matches!(&sources[index], Symbol::External(from) if standard::star_names(from).is_none())
            };
            let unread = (0..sources.len()).filter(is_unread).collect();
            let has_outside = sources.iter().any(|source| !matches!(source, Symbol::Module(_)));
            Arc::new(Stars { sources, by_name, unindexed, unread, has_outside })
        })
    }

    fn star_sources(&self, module: &Module) -> impl Iterator<Item = Symbol> {
        module.star_imports().iter().map(move |star| self.search().import_source(module, star))
    }

    /// All that `source` may give to `importer`, unless it passes on too much from other modules.
    fn all_star_names(&self, source: &Symbol, importer: &Module) -> Option<FxHashSet<String>> {
        let (mut pending, mut seen, mut names) = (vec![source.clone()], Vec::new(), FxHashSet::default());
        while let Some(next) = pending.pop() {
            match next {
                Symbol::External(from) => {
                    names.extend(standard::star_names(&from).into_iter().flatten().map(|&name| name.to_owned()));
                }
                Symbol::Module(module) if module != *importer && !seen.contains(&module) => {
                    let exports = self.exports(&module);
                    let is_large = exports.names.len() > MAX_PASSED_ON || module.star_imports().len() > FEW;
                    if seen.len() > FEW || (is_large && !seen.is_empty()) {
                        return None;
                    }
                    names.extend(exports.names.iter().cloned());
                    if !exports.is_closed {
                        pending.extend(self.star_sources(&module));
                    }
                    seen.push(module);
                }
                _ => {}
            }
        }
        Some(names)
    }
}
