//! Modules under some roots, and what their names mean to one another.

mod classes;
mod dataclass;
mod decorators;
mod enums;
mod exact;
mod exports;
mod nearby;
mod resolve;
mod stars;

use std::hash::Hash;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use lockstep_core::{Diagnostic, EntryKind, Loader, Source};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::classes::{Ancestor, Answer, ClassRef, MAX_ANCESTORS, Member};
pub use self::dataclass::{Field, Role};
pub use self::decorators::Decorator;
pub use self::enums::EnumEntry;
pub(crate) use self::enums::enum_base;
pub use self::exports::{AllEdit, DunderAll};
pub(crate) use self::resolve::Lookup;
pub use self::resolve::Symbol;
use crate::Module;

/// Modules under some roots, each loaded once, when it is first needed. Many threads may share one.
pub struct Project<'a> {
    loader: &'a dyn Loader,
    roots: Vec<PathBuf>,
    extensions: [&'static str; 2],
    by_path: Memo<PathBuf, Arc<OnceLock<Result<Module, Diagnostic>>>>,
    by_name: Memo<String, Result<Option<Module>, Diagnostic>>,
    nearby: Option<nearby::Nearby>,
    exports: Memo<Module, Arc<stars::Exports>>,
    stars: Memo<Module, Arc<stars::Stars>>,
    /// For a name, modules that are known not to export it.
    star_misses: Memo<String, FxHashSet<Module>>,
    /// By module and the start of a class.
    writes: Memo<(Module, Option<u32>), Arc<exact::Writes>>,
    decorators: Memo<ClassRef, Vec<Decorator>>,
    /// The calls that each wrapper of a decorator makes, by its module and offset.
    wrappers: Memo<(Module, u32), Arc<[crate::Expr]>>,
    dataclasses: Memo<ClassRef, Option<Arc<dataclass::Table>>>,
    orders: Memo<ClassRef, Arc<[Ancestor]>>,
}

/// A table that is never locked while a value is computed.
struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_or<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        Q: Eq + Hash + ToOwned<Owned = K> + ?Sized,
        K: std::borrow::Borrow<Q>,
    {
        if let Some(known) = self.lock().get(key) {
            return known.clone();
        }
        let value = compute();
        self.lock().entry(key.to_owned()).or_insert(value).clone()
    }
}

/// Where a file lies.
struct Placement {
    /// Its path by way of its root, as an import would spell it.
    path: PathBuf,
    name: String,
    is_package: bool,
}

impl<'a> Project<'a> {
    /// A project whose imports look in `roots`, as Python's do in `sys.path`.
    pub fn new(loader: &'a dyn Loader, roots: impl IntoIterator<Item = PathBuf>) -> Self {
        Self {
            loader,
            roots: roots.into_iter().collect(),
            extensions: ["py", "pyi"],
            by_path: Memo::new(),
            by_name: Memo::new(),
            exports: Memo::new(),
            stars: Memo::new(),
            star_misses: Memo::new(),
            writes: Memo::new(),
            decorators: Memo::new(),
            wrappers: Memo::new(),
            dataclasses: Memo::new(),
            nearby: None,
            orders: Memo::new(),
        }
    }

    /// A project whose one root is [`Project::root_of`] the file or folder `path`.
    pub fn around(loader: &'a dyn Loader, path: &Path) -> Self {
        Self::new(loader, [Self::root_of(loader, path)])
    }

    /// The nearest folder at or above `path` that has no `__init__.py` or `__init__.pyi`.
    pub fn root_of(loader: &dyn Loader, path: &Path) -> PathBuf {
        let is_package = |folder: &Path| {
            ["__init__.py", "__init__.pyi"].iter().any(|file| loader.kind(&folder.join(file)) == Some(EntryKind::File))
        };
        let mut folder = path.to_owned();
        if loader.kind(path) != Some(EntryKind::Folder) {
            folder.pop();
        }
        while is_package(&folder) {
            if folder.file_name().is_some() {
                folder.pop();
            } else if loader.identity(&folder).file_name().is_some() {
                folder.push("..");
            } else {
                break;
            }
        }
        folder
    }

    /// Whether an import finds `m.pyi` before `m.py`, as a type checker's does. By default it does not.
    #[must_use]
    pub fn prefer_stubs(self, prefer: bool) -> Self {
        Self { extensions: if prefer { ["pyi", "py"] } else { ["py", "pyi"] }, ..self }
    }

    /// The module in a file, named by its place under the nearest root.
    pub fn load(&self, path: &Path) -> Result<Module, Diagnostic> {
        self.load_placed(path, self.place(path))
    }

    fn load_placed(&self, path: &Path, placement: Placement) -> Result<Module, Diagnostic> {
        let slot = self.by_path.get_or(placement.path.as_path(), Arc::default);
        slot.get_or_init(|| Module::parse_as(&self.loader.read(path)?, placement.name, placement.is_package)).clone()
    }

    /// The same for a text at hand. If its file has not been read yet, imports will get this text in its place.
    pub fn add(&self, source: &Source) -> Result<Module, Diagnostic> {
        let placement = self.place(source.path());
        let module = Module::parse_as(source, placement.name, placement.is_package);
        self.by_path.get_or(placement.path.as_path(), Arc::default).get_or_init(|| module.clone());
        module
    }

    fn place(&self, path: &Path) -> Placement {
        if let Some(nearby) = &self.nearby {
            return nearby.place(self, path);
        }
        let below = |path: &Path, root: &Path| {
            let rest = without_dot(path).strip_prefix(without_dot(root)).ok()?;
            rest.components().all(|part| matches!(part, Component::Normal(_))).then(|| rest.to_owned())
        };
        let nearest = |rest_below: &dyn Fn(&Path) -> Option<PathBuf>| {
            let found = self.roots.iter().filter_map(|root| Some((root, rest_below(root)?)));
            found.min_by_key(|(_, rest)| rest.components().count())
        };
        let file_name = Path::new(path.file_name().unwrap_or_default());
        let found = nearest(&|root| below(path, root)).or_else(|| {
            let real = self.loader.identity(path.parent()?).join(file_name);
            nearest(&|root| below(&real, &self.loader.identity(root)))
        });
        let (path, rest) =
            found.map_or_else(|| (path.into(), file_name.into()), |(root, rest)| (root.join(&rest), rest));
        let rest = rest.with_extension("");
        let mut parts: Vec<_> = rest.iter().map(|part| part.to_string_lossy()).collect();
        let is_package = parts.len() > 1 && parts.pop_if(|last| last == "__init__").is_some();
        Placement { path, name: parts.join("."), is_package }
    }

    /// The module called `dotted`, or `None` if it is not under the roots. A folder alone is an empty package.
    pub fn import(&self, dotted: &str) -> Result<Option<Module>, Diagnostic> {
        self.by_name.get_or(dotted, || self.find(dotted))
    }

    /// Why each module that has been imported so far could not be read, in the order of their names.
    pub(crate) fn import_errors(&self) -> Vec<Diagnostic> {
        let by_name = self.by_name.lock();
        let errors = by_name.iter().filter_map(|(name, found)| Some((name, found.as_ref().err()?)));
        std::collections::BTreeMap::from_iter(errors).into_values().cloned().collect()
    }

    fn find(&self, dotted: &str) -> Result<Option<Module>, Diagnostic> {
        if dotted.split('.').any(|part| part.is_empty() || part.contains(['/', '\\'])) {
            return Ok(None);
        }
        let relative: PathBuf = dotted.split('.').collect();
        let mut namespace = None;
        for stem in self.roots.iter().map(|root| root.join(&relative)) {
            let is_folder = self.loader.kind(&stem) == Some(EntryKind::Folder);
            let package = is_folder.then(|| (stem.join("__init__"), true));
            for (stem, is_package) in package.into_iter().chain([(stem.clone(), false)]) {
                let mut paths = self.extensions.iter().map(|extension| stem.with_extension(extension));
                let is_added = |path: &PathBuf| {
                    self.by_path.lock().get(path).and_then(|slot| slot.get()).is_some_and(Result::is_ok)
                };
                if let Some(path) = paths.find(|path| is_added(path) || self.loader.kind(path) == Some(EntryKind::File))
                {
                    let placement = Placement { path: path.clone(), name: dotted.to_owned(), is_package };
                    return self.load_placed(&path, placement).map(Some);
                }
            }
            namespace = namespace.or(is_folder.then_some(stem));
        }
        namespace.map(|folder| Module::parse_as(&Source::new(folder, ""), dotted, true)).transpose()
    }
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}
