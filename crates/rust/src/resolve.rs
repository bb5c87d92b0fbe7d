//! What a path refers to.

use lockstep_core::Diagnostic;
use rustc_hash::FxHashSet;

use crate::{ItemId, ModuleId, Project};

/// `$crate` expands to this, and the number of the macro's crate.
pub(crate) const CRATE_PREFIX: &str = "__lockstep_crate_";
/// A name is followed through at most this many imports.
const MAX_IMPORTS: usize = 1_000;

/// The kinds of names that do not collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// Types, traits and modules.
    Types,
    /// Functions and constants.
    Values,
}

/// What a path refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolved {
    /// An item whose source is at hand.
    Item(ItemId),
    /// A variant, method or other member of such a type.
    Member(ItemId, String),
    /// A module whose source is at hand.
    Module(ModuleId),
    /// Something of another crate, by a path that starts with that crate's own name. A name that nothing defines or
    /// imports, such as one of the prelude, stands alone.
    Foreign(Vec<String>),
}

/// One search for a path.
#[derive(Default)]
struct Search {
    /// The names that have been asked for, so that imports which go round end.
    asked: FxHashSet<(ModuleId, Namespace, String)>,
    depth: usize,
    stays_in_crate: bool,
}

type Found = Result<Option<Resolved>, Diagnostic>;

impl Project<'_> {
    /// What `path` means in `module`. It fails if a dependency that it leads into cannot be read.
    pub fn resolve(&mut self, module: ModuleId, path: &[String], namespace: Namespace) -> Result<Resolved, Diagnostic> {
        let key = (module, namespace, path.join("::"));
        if let Some(found) = self.lookups.get(&key) {
            return Ok(found.clone());
        }
        let found = self.follow(module, path, namespace, &mut Search::default())?;
        let found = found.unwrap_or_else(|| Resolved::Foreign(path.to_vec()));
        if self.crates[self.modules[module.0].krate].is_loaded {
            self.lookups.insert(key, found.clone());
        }
        Ok(found)
    }

    pub(crate) fn resolve_in_crate(&mut self, module: ModuleId, path: &[String]) -> Option<Resolved> {
        self.follow(module, path, Namespace::Types, &mut Search { stays_in_crate: true, ..Search::default() }).ok()?
    }

    /// The crates without source from which `module` imports every name of some module.
    pub fn foreign_globs(&mut self, module: ModuleId) -> Result<Vec<String>, Diagnostic> {
        let (mut crates, mut seen) = (Vec::new(), FxHashSet::from_iter([module]));
        let mut pending = Vec::from_iter(self.scopes(module));
        while let Some(module) = pending.pop() {
            for (path, _) in self.modules[module.0].globs.clone() {
                match self.resolve(module, &path, Namespace::Types)? {
                    Resolved::Foreign(path) => crates.extend(path.into_iter().next()),
                    Resolved::Module(other) if seen.insert(other) => pending.push(other),
                    _ => {}
                }
            }
        }
        Ok(crates)
    }

    /// The `macro_rules!` that a path names, other than by textual scope.
    pub(crate) fn macro_named(&mut self, module: ModuleId, path: &[String]) -> Result<Option<ItemId>, Diagnostic> {
        let own = &self.modules[module.0];
        let (mut krate, imported) = (own.krate, own.imports.get(&path[0]).map(|paths| paths[0].0.clone()));
        let path = imported.filter(|_| path.len() == 1).unwrap_or_else(|| path.to_vec());
        let Some((name, modules)) = path.split_last() else { return Ok(None) };
        if !modules.is_empty() {
            let Resolved::Module(home) = self.resolve(module, modules, Namespace::Types)? else { return Ok(None) };
            krate = self.modules[home.0].krate;
        }
        Ok(match self.crates[krate].macros.get(name).map(Vec::as_slice) {
            Some(&[only]) => Some(only),
            Some(several) => several.iter().copied().rfind(|id| self.is_within(module, self.module(*id))),
            None => None,
        })
    }

    fn follow(&mut self, module: ModuleId, path: &[String], namespace: Namespace, search: &mut Search) -> Found {
        let is_absolute = path.len() > 1 && path[0].is_empty();
        let Some((first, rest)) = path[usize::from(is_absolute)..].split_first() else { return Ok(None) };
        let namespace_of = |is_last| if is_last { namespace } else { Namespace::Types };
        let krate = self.modules[module.0].krate;
        let home = first.strip_prefix(CRATE_PREFIX).and_then(|number| self.crates.get(number.parse::<usize>().ok()?));
        let own = match first.as_str() {
            "crate" => Some(Resolved::Module(self.crates[krate].root)),
            "self" => self.scopes(module).last().map(Resolved::Module),
            "super" => self.parent_module(module).map(Resolved::Module),
            _ if home.is_some() => home.map(|home| Resolved::Module(home.root)),
            _ if is_absolute => None,
            _ => self.nearest(module, first, namespace_of(rest.is_empty()), search)?,
        };
        let mut found = match own {
            Some(found) => found,
            None if namespace_of(rest.is_empty()) == Namespace::Values => return Ok(None),
            None => self.other_crate(krate, first, search)?,
        };
        for (index, name) in rest.iter().enumerate() {
            found = match found {
                Resolved::Module(outer) => {
                    let inner = match name.as_str() {
                        "super" => self.parent_module(outer).map(Resolved::Module),
                        _ => self.lookup(outer, name, namespace_of(index + 1 == rest.len()), outer, search)?,
                    };
                    let Some(inner) = inner else { return Ok(None) };
                    inner
                }
                Resolved::Item(item) => Resolved::Member(item, name.clone()),
                Resolved::Member(..) => return Ok(Some(found)),
                Resolved::Foreign(path) => Resolved::Foreign([path, vec![name.clone()]].concat()),
            };
        }
        Ok(Some(found))
    }

    /// `module`, and if that is a block, all around it up to the nearest real module.
    fn scopes(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |it| Some(&self.modules[it.0]).filter(|it| it.is_block)?.parent)
    }

    fn parent_module(&self, module: ModuleId) -> Option<ModuleId> {
        self.scopes(self.modules[self.scopes(module).last()?.0].parent?).last()
    }

    /// What `name` means where it stands alone in `module`.
    fn nearest(&mut self, module: ModuleId, name: &str, namespace: Namespace, search: &mut Search) -> Found {
        let outer = self.scopes(module).nth(1);
        match (self.lookup(module, name, namespace, module, search)?, outer) {
            (None, Some(outer)) => self.nearest(outer, name, namespace, search),
            (found, _) => Ok(found),
        }
    }

    fn other_crate(&mut self, user: usize, name: &str, search: &Search) -> Result<Resolved, Diagnostic> {
        if !search.stays_in_crate
            && let Some(root) = self.dependency(user, name)?
        {
            return Ok(Resolved::Module(root));
        }
        // An `extern crate a as b` at the root names a crate everywhere.
        let renamed = self.modules[self.crates[user].root.0].imports.get(name).map(|paths| &paths[0].0[..]);
        let name = match renamed {
            Some([only]) if only == "crate" => return Ok(Resolved::Module(self.crates[user].root)),
            Some([root, original]) if root.is_empty() => original,
            _ => name,
        };
        let dependency = self.crates[user].manifest.dependencies.get(name);
        Ok(Resolved::Foreign(vec![dependency.map_or(name, |dependency| &dependency.package).to_owned()]))
    }

    /// What `module` has under `name`, as far as `viewer` may see it.
    fn lookup(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        viewer: ModuleId,
        search: &mut Search,
    ) -> Found {
        let sees_all = self.is_within(viewer, module);
        if let Some((found, is_public)) = self.modules[module.0].names[namespace as usize].get(name) {
            return Ok((sees_all || *is_public).then(|| found.clone()));
        }
        let own = &self.modules[module.0];
        if own.globs.is_empty() && !own.imports.contains_key(name) {
            return Ok(None);
        }
        let key = (module, namespace, name.to_owned());
        if search.depth == MAX_IMPORTS || !search.asked.insert(key.clone()) {
            return Ok(None);
        }
        search.depth += 1;
        let found = self.imported(module, name, namespace, sees_all, search)?;
        search.depth -= 1;
        if found.is_some() {
            search.asked.remove(&key);
        }
        Ok(found)
    }

    fn imported(
        &mut self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        sees_all: bool,
        search: &mut Search,
    ) -> Found {
        let visible = |all: &[(Vec<String>, bool)]| {
            Vec::from_iter(all.iter().filter(|(_, is_public)| sees_all || *is_public).map(|(path, _)| path.clone()))
        };
        // Of two imports of one name, the foreign one may be a macro.
        let mut foreign = None;
        for path in visible(self.modules[module.0].imports.get(name).map_or(&[], Vec::as_slice)) {
            match self.follow(module, &path, namespace, search)? {
                Some(found @ Resolved::Foreign(_)) => foreign = foreign.or(Some(found)),
                Some(found) => return Ok(Some(found)),
                None => {}
            }
        }
        if foreign.is_some() {
            return Ok(foreign);
        }
        for path in visible(&self.modules[module.0].globs) {
            if let Some(Resolved::Module(other)) = self.follow(module, &path, Namespace::Types, search)?
                && let Some(found) = self.lookup(other, name, namespace, module, search)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
