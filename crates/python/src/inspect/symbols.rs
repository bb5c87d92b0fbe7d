//! The caller's table of mapped and forbidden symbols.

use rustc_hash::FxHashMap;

use super::Options;
use crate::Project;

/// Each key is there as given, and also as the full name of what it refers to.
pub(super) struct SymbolTable<'a> {
    mapped: FxHashMap<String, &'a str>,
    /// The values are the keys as given.
    forbidden: FxHashMap<String, &'a str>,
}

impl<'a> SymbolTable<'a> {
    pub(super) fn new(project: &Project<'_>, options: &'a Options) -> Self {
        let spellings = |(key, value): (&String, &'a String)| {
            // A builtin's key must not catch a global that shadows it.
            let names = if crate::is_builtin(key) {
                vec![format!("builtins.{key}")]
            } else {
                project.resolve_absolute(key).full_name().into_iter().chain([key.clone()]).collect()
            };
            names.into_iter().map(|name| (name, value.as_str()))
        };
        Self {
            mapped: options.mapped.iter().flat_map(spellings).collect(),
            forbidden: options.forbidden.iter().map(|key| (key, key)).flat_map(spellings).collect(),
        }
    }

    /// What the symbol that goes by `names` is mapped to.
    pub(super) fn mapped(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|&name| self.mapped.get(name)).map(|&value| value.to_owned())
    }

    /// The key that forbids the symbol that goes by `names`, or a module or class that it is in.
    pub(super) fn forbidding(&self, names: &[&str]) -> Option<&'a str> {
        if self.forbidden.is_empty() {
            return None;
        }
        let prefixes = |name| std::iter::successors(Some(name), |name: &&str| Some(name.rsplit_once('.')?.0));
        let mut candidates = names.iter().copied().flat_map(prefixes);
        candidates.find_map(|name| self.forbidden.get(name).copied())
    }
}
