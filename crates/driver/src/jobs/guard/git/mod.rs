//! Files as they were at a git revision.

mod objects;
mod walk;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use lockstep_core::{Diagnostic, Entry, EntryKind, Loader, Severity};

use self::objects::git;
use self::walk::{Node, Place, Walker};
use crate::codes;
use crate::paths::portable;

/// Serves the paths of a working tree from one of its commits. A path outside it, or an ignored one, is served from the disk.
pub(super) struct Revision<'a> {
    name: &'a str,
    disk: &'a dyn Loader,
    top: PathBuf,
    /// Where relative paths start.
    root: Place,
    walker: Mutex<Walker>,
}

impl<'a> Revision<'a> {
    /// Opens revision `name` of the repository that holds `input`. Paths start at `root`, for `disk` too.
    pub(super) fn open(disk: &'a dyn Loader, root: &Path, input: &Path, name: &'a str) -> Result<Self, Diagnostic> {
        let refuse =
            |why: &str| Diagnostic::error(codes::GIT, format!("cannot read `git:{name}`: {why}")).in_file(input);
        let not_started = |error: io::Error| refuse(&format!("`git` could not be started: {error}"));
        let today = Path::new(".").join(root).join(input);
        let folder = today.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let top = rev_parse(folder, &["--show-toplevel"]).map_err(not_started)?;
        let top = disk.identity(Path::new(&top.map_err(|why| refuse(why.trim_start_matches("fatal: ")))?));
        let tree = rev_parse(folder, &["--verify", "--quiet", "--end-of-options", &format!("{name}^{{tree}}")]);
        let tree = tree.map_err(not_started)?;
        let tree =
            tree.map_err(|_| refuse("there is no such revision").help("a shallow clone has to fetch it first"))?;

        let mut walker = Walker::new(&top, tree, disk.identity(input)).map_err(not_started)?;
        let root = Path::new(".").canonicalize().and_then(|here| walker.walk(&Place::default(), &here.join(root)));
        let root = root.map_err(|error| refuse(&error.to_string()))?;
        Ok(Revision { name, disk, top, root, walker: Mutex::new(walker) })
    }

    /// Names each submodule that was looked into and could not be read, so that what it held has seemed absent.
    ///
    /// If it is not checked out, today's version lacks it too, and that is only a warning.
    pub(super) fn finish(self) -> Vec<Diagnostic> {
        let unreadable = |folder: &PathBuf| {
            let severity = if folder.join(".git").exists() { Severity::Error } else { Severity::Warning };
            let folder = portable(folder.strip_prefix(&self.top).unwrap_or(folder));
            let message = format!("cannot read the submodule `{folder}` as it was at `git:{}`", self.name);
            let help = format!("check it out with `git submodule update --init`, and run `git fetch` in `{folder}`");
            Diagnostic::new(severity, codes::GIT, message).help(help)
        };
        self.walker().unreadable_submodules.iter().map(unreadable).collect()
    }

    fn walker(&self) -> MutexGuard<'_, Walker> {
        self.walker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, path: &Path) -> io::Result<Place> {
        self.walker().walk(&self.root, path)
    }

    /// The name to ask the disk for. It is `path` itself unless a link on the way has changed since the revision.
    fn on_disk<'p>(&self, path: &'p Path, place: &'p Place) -> &'p Path {
        if self.disk.identity(path) == place.path { path } else { &place.path }
    }

    fn absent(&self) -> io::Error {
        io::Error::new(io::ErrorKind::NotFound, format!("it is not in that revision, `git:{}`", self.name))
    }
}

/// What `git rev-parse` prints, or else its complaint.
fn rev_parse(folder: &Path, arguments: &[&str]) -> io::Result<Result<String, String>> {
    let output = git(folder).arg("rev-parse").args(arguments).output()?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}

impl Loader for Revision<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let place = self.find(path)?;
        match place.node() {
            Node::Outside => self.disk.bytes(self.on_disk(path, &place)),
            Node::File(file) => self.walker().contents(file),
            Node::Folder(_) => Err(io::ErrorKind::IsADirectory.into()),
            Node::Missing => Err(self.absent()),
        }
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let place = self.find(folder)?;
        let paths: Vec<PathBuf> = match place.node() {
            Node::Outside => {
                let entries = self.disk.entries(self.on_disk(folder, &place))?;
                entries.iter().filter_map(|entry| Some(folder.join(entry.path.file_name()?))).collect()
            }
            Node::Folder(tree) => self.walker().tree(tree)?.keys().map(|name| folder.join(name)).collect(),
            Node::File(_) => return Err(io::ErrorKind::NotADirectory.into()),
            Node::Missing => return Err(self.absent()),
        };
        Ok(paths.into_iter().filter_map(|path| Some(Entry { kind: self.kind(&path)?, path })).collect())
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        // If it cannot be followed, reading it gives the reason.
        let Ok(place) = self.find(path) else { return Some(EntryKind::File) };
        match place.node() {
            Node::Outside => self.disk.kind(self.on_disk(path, &place)),
            Node::File(_) => Some(EntryKind::File),
            Node::Folder(_) => Some(EntryKind::Folder),
            Node::Missing => None,
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.find(path).map_or_else(|_| self.root.path.join(path), |place| place.path)
    }
}
