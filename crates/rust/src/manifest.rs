//! What a `Cargo.toml` says of a crate: its root file, its features and its dependencies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use lockstep_core::{Diagnostic, EntryKind, Loader, Span};
use toml::{Table, Value};

use crate::Features;
use crate::codes::BAD_CRATE;

pub(crate) const FILE_NAME: &str = "Cargo.toml";

/// A file that belongs to no crate has the default one.
#[derive(Default)]
pub(crate) struct Manifest {
    /// The files that its library and its program start at. The first is what other crates see.
    pub(crate) roots: Vec<PathBuf>,
    /// What each feature turns on.
    pub(crate) features: BTreeMap<String, Vec<String>>,
    /// By the name that source uses.
    pub(crate) dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone)]
pub(crate) struct Dependency {
    /// The crate's own name, with underscores.
    pub(crate) package: String,
    pub(crate) folder: Option<PathBuf>,
    features: Vec<String>,
}

impl Manifest {
    pub(crate) fn read(loader: &dyn Loader, folder: &Path) -> Result<Manifest, Diagnostic> {
        let table = read_table(loader, folder)?;
        let mut manifest = Manifest { roots: roots(loader, folder, &table), ..Manifest::default() };
        for (name, turned_on) in entries(table.get("features")) {
            manifest.features.insert(name.clone(), strings(Some(turned_on)));
        }
        let for_targets = entries(table.get("target")).map(|(_, target)| target.get("dependencies"));
        let mut workspace = None;
        for (name, own) in [table.get("dependencies")].into_iter().chain(for_targets).flat_map(entries) {
            let mut features = strings(own.get("features"));
            let (mut base, mut declared) = (folder, own);
            if own.get("workspace").is_some() {
                if workspace.is_none() {
                    workspace = find_workspace(loader, folder)?;
                }
                if let Some((root, shared)) = &workspace {
                    (base, declared) = (root, shared.get("dependencies").and_then(|it| it.get(name)).unwrap_or(own));
                    features.extend(strings(declared.get("features")));
                }
            }
            if declared.get("default-features").and_then(Value::as_bool) != Some(false) {
                features.push("default".to_owned());
            }
            if own.get("optional").and_then(Value::as_bool) == Some(true) {
                manifest.features.entry(name.clone()).or_default();
            }
            let package = declared.get("package").and_then(Value::as_str).unwrap_or(name).replace('-', "_");
            let folder = declared.get("path").and_then(Value::as_str).map(|path| joined(base, path));
            manifest.dependencies.insert(name.replace('-', "_"), Dependency { package, folder, features });
        }
        Ok(manifest)
    }

    /// `features`, and all that they turn on. That of a dependency is `name/feature`.
    pub(crate) fn closure(&self, features: &Features) -> Features {
        let Features::Only(chosen) = features else { return Features::All };
        let (mut all, mut pending) = (BTreeSet::new(), Vec::from_iter(chosen.iter().map(String::as_str)));
        while let Some(name) = pending.pop() {
            if all.insert(name.to_owned()) {
                pending.extend(self.features.get(name).into_iter().flatten().map(String::as_str));
                pending.extend(name.split_once('/').map(|(dependency, _)| dependency));
            }
        }
        Features::Only(all)
    }
}

impl Dependency {
    /// Its features, where its user calls it `name` and has `of_user`.
    pub(crate) fn features(&self, name: &str, of_user: &Features) -> Features {
        let Features::Only(of_user) = of_user else { return Features::All };
        let mut features = BTreeSet::from_iter(self.features.iter().cloned());
        for (dependency, feature) in of_user.iter().filter_map(|it| it.split_once('/')) {
            if dependency.trim_end_matches('?').replace('-', "_") == name {
                features.insert(feature.to_owned());
            }
        }
        Features::Only(features)
    }
}

fn read_table(loader: &dyn Loader, folder: &Path) -> Result<Table, Diagnostic> {
    let source = loader.read(&folder.join(FILE_NAME))?;
    source.text().parse().map_err(|error: toml::de::Error| {
        let range = error.span().unwrap_or_default();
        Diagnostic::error(BAD_CRATE, error.message()).at(source.at(Span::new(range.start, range.end)))
    })
}

fn roots(loader: &dyn Loader, folder: &Path, table: &Table) -> Vec<PathBuf> {
    let path_of = |target: &Value| Some(target.get("path")?.as_str()?.to_owned());
    let mut paths = vec![table.get("lib").and_then(path_of).unwrap_or("src/lib.rs".into()), "src/main.rs".into()];
    paths.extend(table.get("bin").and_then(Value::as_array).into_iter().flatten().filter_map(path_of));
    let mut roots = Vec::new();
    for path in paths.iter().map(|path| joined(folder, path)) {
        if table.contains_key("package") && !roots.contains(&path) && loader.kind(&path) == Some(EntryKind::File) {
            roots.push(path);
        }
    }
    roots
}

/// The folder of the workspace, and its `[workspace]` table.
fn find_workspace(loader: &dyn Loader, folder: &Path) -> Result<Option<(PathBuf, Value)>, Diagnostic> {
    for above in folders_with_manifests(loader, folder) {
        if let Some(workspace) = read_table(loader, &above)?.remove("workspace") {
            return Ok(Some((above, workspace)));
        }
    }
    Ok(None)
}

/// Those of `folder` and the folders above it that have a `Cargo.toml`, nearest first.
pub(crate) fn folders_with_manifests<'a>(loader: &'a dyn Loader, folder: &Path) -> impl Iterator<Item = PathBuf> + 'a {
    let levels = loader.identity(folder).components().count() + 1;
    let folders = std::iter::successors(Some(folder.to_owned()), |folder| Some(joined(folder, ".."))).take(levels);
    folders.filter(|folder| loader.kind(&folder.join(FILE_NAME)) == Some(EntryKind::File))
}

/// `path` from `base`, without the `..` that can be left out.
pub(crate) fn joined(base: &Path, path: &str) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if whole.file_name().is_some() => _ = whole.pop(),
            _ => whole.push(part),
        }
    }
    whole
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn strings(array: Option<&Value>) -> Vec<String> {
    array.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}
