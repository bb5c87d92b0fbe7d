//! A project's files as they were at a git revision, or as a copy of its folder has them.

mod moves;
mod names;
mod objects;
mod repository;
mod store;
mod walk;

use std::collections::{BTreeSet, HashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use lockstep_core::{Canonical, Diagnostic, Entry, EntryKind, Loader, Severity};

pub(super) use self::moves::{Moves, module_name};
pub(crate) use self::repository::Repositories;
use self::repository::locked;
use self::store::Copies;
use self::walk::{Node, Object, Place, StandIn, Walker};
use crate::codes;
use crate::jobs::Settings;
use crate::paths::{portable, relative, repository_of};

/// Serves a project's paths from an older version of it. A path outside the project is served from the disk.
pub(crate) struct Revision<'a> {
    /// What follows the `@` in a file's name.
    name: String,
    /// What findings call it.
    label: String,
    disk: &'a dyn Loader,
    top: PathBuf,
    /// Where relative paths start.
    root: Place,
    walker: Mutex<Walker<'a>>,
    lookups: Mutex<Lookups>,
}

/// What has been asked for by name.
#[derive(Default)]
pub(super) struct Lookups {
    /// The [module name](module_name) of each path that was there.
    pub(super) found: HashSet<OsString>,
    /// Of each path that was not, the shortest part that was not either.
    pub(super) missed: BTreeSet<PathBuf>,
}

impl<'a> Revision<'a> {
    /// Opens `git:REV` in the repository that holds `input`, or else a copy of the folder that paths start at.
    pub(crate) fn open(
        disk: &'a dyn Loader,
        settings: Settings<'a>,
        input: &Path,
        name: &str,
    ) -> Result<Self, Diagnostic> {
        Self::try_open(disk, settings, input, name).map_err(|why| {
            let error = Diagnostic::error(codes::GIT, format!("cannot read `{name}`: {why}")).in_file(input);
            if !why.to_string().contains("shallow clone") {
                return error;
            }
            error.help("run `git fetch --unshallow --tags`, or give actions/checkout `fetch-depth: 0`")
        })
    }

    fn try_open(disk: &'a dyn Loader, settings: Settings<'a>, input: &Path, name: &str) -> io::Result<Self> {
        let root = Path::new(".").join(settings.root).canonical()?;
        let (version, name, label) = match name.strip_prefix("git:") {
            Some(revision) => {
                let around = |path: &Path| {
                    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&root).canonical()?;
                    settings.repositories.around(&folder, &root)
                };
                // The input may be a link into a repository.
                let store = around(&root.join(input)).or_else(|_| around(&disk.identity(input)))?;
                let names::Version { name, tree } = names::resolve(&store, revision)?;
                (Object { store, id: tree.into() }, name.clone(), format!("git:{name}"))
            }
            None => (copy_of(&root, root.join(name).canonical()?)?, name.to_owned(), name.to_owned()),
        };
        let top = version.store.top().to_owned();
        let mut walker = Walker::new(version, settings.repositories);
        let root = walker.walk(&Place::default(), &root)?;
        Ok(Revision { name, label, disk, top, root, walker: Mutex::new(walker), lookups: Mutex::default() })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    /// An absolute path as a job would write it.
    pub(super) fn as_in_job(&self, path: &Path) -> PathBuf {
        Some(relative(&self.root.path, path)).filter(|way| *way != Path::new("")).unwrap_or_else(|| ".".into())
    }

    /// Whether today's file would be served for `path`.
    pub(super) fn is_outside(&self, path: &Path) -> bool {
        self.find(path).is_ok_and(|place| matches!(place.node(), Node::Outside))
    }

    /// The absolute parts of `path` that the revision lacks, the longest first.
    pub(super) fn missing_parts(&self, path: &Path) -> Vec<PathBuf> {
        self.find(path).map(|place| place.missing_parts().map(Path::to_owned).collect()).unwrap_or_default()
    }

    /// Whether git tracks what is at `path` today, or anything below it.
    pub(super) fn is_tracked(&self, path: &Path) -> bool {
        self.find(path).is_ok_and(|place| place.store().is_some_and(|store| store.tracks(&place.path)))
    }

    pub(super) fn is_ignored(&self, path: &Path) -> bool {
        self.find(path).is_ok_and(|place| place.store().is_some_and(|store| store.ignores(&place.path)))
    }

    /// From now on, serves what is at `path` today.
    pub(super) fn serve_todays(&self, path: &Path) {
        self.stand_in(path, StandIn::Today);
    }

    /// From now on, serves for `path` what the revision has at the absolute path `old`.
    pub(super) fn serve_moved(&self, path: &Path, old: PathBuf) {
        self.stand_in(path, StandIn::Moved(old));
    }

    fn stand_in(&self, path: &Path, stand_in: StandIn) {
        let path = self.identity(path);
        locked(&self.walker).stand_ins.insert(path, stand_in);
    }

    /// What has been asked for since the last call.
    pub(super) fn take_lookups(&self) -> Lookups {
        std::mem::take(&mut locked(&self.lookups))
    }

    /// The revision's files that may be different or gone today, as absolute paths.
    fn changed_files(&self) -> io::Result<Vec<PathBuf>> {
        let (mut files, versions) = (Vec::new(), locked(&self.walker).versions());
        for Object { store, id } in versions {
            files.extend(store.changed_files(&id)?.into_iter().map(|file| store.top().join(file)));
        }
        Ok(files)
    }

    /// Names each submodule that was looked into and could not be read, so that what it held has seemed absent.
    ///
    /// It is only a warning if nothing asked for a file in it, and today's version lacks it too.
    pub(super) fn unreadable_submodules(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for (folder, &is_needed) in &locked(&self.walker).unreadable_submodules {
            let is_empty = folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
            let severity = if is_empty && !is_needed { Severity::Warning } else { Severity::Error };
            let folder = portable(folder.strip_prefix(&self.top).unwrap_or(folder));
            let message = format!("cannot read the submodule `{folder}` as it was at `{}`", self.label);
            let help = format!("check it out with `git submodule update --init`, and run `git fetch` in `{folder}`");
            diagnostics.push(Diagnostic::new(severity, codes::GIT, message).help(help));
        }
        diagnostics
    }

    fn find(&self, path: &Path) -> io::Result<Place> {
        locked(&self.walker).walk(&self.root, path)
    }

    fn look_up(&self, path: &Path) -> io::Result<Place> {
        let place = self.find(path)?;
        if let Some(part) = place.missing_parts().last() {
            locked(&self.lookups).missed.insert(part.to_owned());
        } else if !matches!(place.node(), Node::Outside) || place.path.exists() {
            locked(&self.lookups).found.extend(module_name(&place.path).map(OsStr::to_owned));
        }
        Ok(place)
    }

    /// The name to ask the disk for. It is `path` itself unless a link on the way has changed since the revision.
    fn on_disk<'p>(&self, path: &'p Path, place: &'p Place) -> &'p Path {
        if self.disk.identity(path) == place.path { path } else { &place.path }
    }

    fn absent(&self) -> io::Error {
        io::Error::new(io::ErrorKind::NotFound, format!("it is not in that revision, `{}`", self.label))
    }
}

/// `copy` stands for `root` or, if it has that folder below it, for the whole repository.
fn copy_of(root: &Path, copy: PathBuf) -> io::Result<Object> {
    let top = repository_of(root).filter(|top| copy.join(relative(top, root)).is_dir()).unwrap_or(root);
    if copy == top || copy == root {
        return Err(io::Error::other("it is today's version, which would be compared with itself"));
    }
    Ok(Object { store: Arc::new(Copies { top: top.to_owned() }), id: copy.into() })
}

impl Loader for Revision<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let place = self.look_up(path)?;
        match place.node() {
            Node::Outside => self.disk.bytes(self.on_disk(path, &place)),
            Node::File(file) => file.store.contents(&file.id),
            Node::Folder(_) | Node::Unreadable => Err(io::ErrorKind::IsADirectory.into()),
            Node::Missing => Err(self.absent()),
        }
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let place = self.look_up(folder)?;
        let names: Vec<OsString> = match place.node() {
            Node::Outside => {
                let entries = self.disk.entries(self.on_disk(folder, &place))?;
                entries.iter().filter_map(|entry| Some(entry.path.file_name()?.to_owned())).collect()
            }
            Node::Folder(tree) => locked(&self.walker).tree(tree)?.keys().cloned().collect(),
            Node::Unreadable => {
                locked(&self.walker).unreadable_submodules.entry(place.path.clone()).or_default();
                Vec::new()
            }
            Node::File(_) => return Err(io::ErrorKind::NotADirectory.into()),
            Node::Missing => return Err(self.absent()),
        };
        let mut entries = Vec::new();
        for name in names {
            let (path, found) = (folder.join(&name), locked(&self.walker).walk(&place, name.as_ref()));
            entries.extend(self.kind_at(&path, found).map(|kind| Entry { path, kind }));
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.kind_at(path, self.look_up(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.find(path).map_or_else(|_| self.root.path.join(path), |place| place.path)
    }
}

impl Revision<'_> {
    fn kind_at(&self, path: &Path, place: io::Result<Place>) -> Option<EntryKind> {
        // If it cannot be followed, reading it gives the reason.
        let Ok(place) = place else { return Some(EntryKind::File) };
        match place.node() {
            Node::Outside => self.disk.kind(self.on_disk(path, &place)),
            Node::File(_) => Some(EntryKind::File),
            Node::Folder(_) | Node::Unreadable => Some(EntryKind::Folder),
            Node::Missing => None,
        }
    }
}
