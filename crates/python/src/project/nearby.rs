//! Finds imports from the importing file outwards, for files that are named by path and not by place on `sys.path`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lockstep_core::{Diagnostic, EntryKind, Loader, Source};
use rustc_hash::FxHashSet;

use super::{Memo, Placement, Project};
use crate::Module;

pub(super) struct Nearby {
    unread: FxHashSet<String>,
    folders: Memo<PathBuf, Arc<Folder>>,
    /// By the importing folder, the number of dots, and the dotted name.
    imports: Memo<(PathBuf, u32, String), Result<Option<Module>, Diagnostic>>,
    /// The file that each old copy stands in for.
    originals: Memo<Module, PathBuf>,
}

struct Folder {
    identity: PathBuf,
    /// The folder itself and those above it.
    ancestors: Vec<PathBuf>,
    /// The names of the packages from the top one down to this, if it is in one.
    packages: Vec<String>,
    /// The folders without `__init__.py` between a root and the top package.
    namespaces: Vec<String>,
}

impl<'a> Project<'a> {
    /// A project whose imports look in `roots`, then beside the importing file's top package, then in the file's own
    /// folder and each above it. The top-level packages in `unread` are always [external](super::Symbol::External).
    pub fn nearby(loader: &'a dyn Loader, roots: impl IntoIterator<Item = PathBuf>, unread: &[&str]) -> Self {
        let unread = unread.iter().map(|&name| name.to_owned()).collect();
        let nearby = Nearby { unread, folders: Memo::new(), imports: Memo::new(), originals: Memo::new() };
        Self { nearby: Some(nearby), ..Self::new(loader, roots) }
    }

    /// Makes `copy` stand in for the file at `original`, and look there for the imports that are not around it.
    pub fn stand_in(&self, copy: &Module, original: &Path) {
        self.by_path.get_or(self.place(original).path.as_path(), Arc::default).get_or_init(|| Ok(copy.clone()));
        if let Some(nearby) = &self.nearby {
            nearby.originals.lock().insert(copy.clone(), original.to_owned());
        }
    }
}

impl Nearby {
    fn folder(&self, project: &Project<'_>, path: &Path) -> Arc<Folder> {
        let loader = project.loader;
        self.folders.get_or(path, || {
            let identity = loader.identity(path);
            let upwards = std::iter::successors(Some(path.to_owned()), |folder| Some(parent_of(folder)));
            let ancestors: Vec<_> = upwards.take(identity.components().count() + 1).collect();
            let is_package = |folder: &PathBuf| loader.kind(&folder.join("__init__.py")) == Some(EntryKind::File);
            // One folder without `__init__.py` may lie inside a package.
            let inside = usize::from(!is_package(&ancestors[0]) && ancestors.get(1).is_some_and(is_package));
            let depth = inside + ancestors[inside..].iter().take_while(|folder| is_package(folder)).count();
            let names = identity.iter().rev().take(depth).map(|name| name.to_string_lossy().into_owned());
            let packages = Vec::from_iter(names).into_iter().rev().collect();
            let above = if depth > 0 { identity.ancestors().nth(depth) } else { None };
            let between = project.roots.iter().filter_map(|root| above?.strip_prefix(loader.identity(root)).ok());
            let nearest = between.min_by_key(|rest| rest.components().count()).into_iter().flatten();
            let namespaces = nearest.map(|name| name.to_string_lossy().into_owned()).collect();
            Arc::new(Folder { identity, ancestors, packages, namespaces })
        })
    }

    pub(super) fn place(&self, project: &Project<'_>, path: &Path) -> Placement {
        let folder = self.folder(project, &folder_of(path));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_package = stem == "__init__" && !folder.packages.is_empty();
        let packages = folder.namespaces.iter().chain(&folder.packages);
        let parts: Vec<_> = packages.map(String::as_str).chain((!is_package).then_some(&*stem)).collect();
        Placement {
            path: folder.identity.join(path.file_name().unwrap_or_default()),
            name: parts.join("."),
            is_package,
        }
    }

    /// The module that `importer` means by `dotted` after `level` dots.
    pub(super) fn import(
        &self,
        project: &Project<'_>,
        importer: &Module,
        level: u32,
        dotted: &str,
    ) -> Result<Option<Module>, Diagnostic> {
        if level == 0 && self.unread.contains(dotted.split_once('.').map_or(dotted, |(top, _)| top)) {
            return Ok(None);
        }
        let from = |file: &Path| {
            let key = (folder_of(file), level, dotted.to_owned());
            self.imports.get_or(&key, || self.find(project, &self.folder(project, &key.0), level, dotted))
        };
        let original = self.originals.lock().get(importer).cloned();
        match (from(importer.source().path())?, original) {
            (found, Some(original)) if found.as_ref().is_none_or(|found| found.body().is_empty()) => {
                Ok(from(&original)?.or(found))
            }
            (found, _) => Ok(found),
        }
    }

    /// Whether there is such a file, or an old copy that stands in for it.
    fn exists(&self, project: &Project<'_>, file: &Path) -> bool {
        let has_copies = !self.originals.lock().is_empty();
        project.loader.kind(file) == Some(EntryKind::File)
            || (has_copies && {
                let path = self.place(project, file).path;
                project.by_path.lock().contains_key(&path)
            })
    }

    fn find(
        &self,
        project: &Project<'_>,
        from: &Folder,
        level: u32,
        dotted: &str,
    ) -> Result<Option<Module>, Diagnostic> {
        let starts: Vec<_> = match level as usize {
            0 => project.roots.iter().chain(from.ancestors.get(from.packages.len())).chain(&from.ancestors).collect(),
            level => from.ancestors.get(level - 1).into_iter().collect(),
        };
        let relative = PathBuf::from_iter(dotted.split_terminator('.'));
        let stems = starts.into_iter().map(|start| start.join(&relative));
        let files = stems.clone().flat_map(|stem| {
            let plain = (!dotted.is_empty()).then(|| stem.with_extension("py"));
            std::iter::once(stem.join("__init__.py")).chain(plain)
        });
        if let Some(file) = files.into_iter().find(|file| self.exists(project, file)) {
            return project.load(&file).map(Some);
        }
        let namespace = stems.into_iter().find(|stem| project.loader.kind(stem) == Some(EntryKind::Folder));
        namespace.map(|folder| Module::parse_as(&Source::new(folder.join("__init__.py"), ""), dotted, true)).transpose()
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).to_owned()
}

fn parent_of(folder: &Path) -> PathBuf {
    if folder.file_name().is_some() { folder_of(folder) } else { folder.join("..") }
}
