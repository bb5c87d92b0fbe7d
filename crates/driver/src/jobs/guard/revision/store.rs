//! Where an older version's files are kept: in a git repository, or in a copy of the project's folder.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use lockstep_core::{FsLoader, Loader, files_below};

/// What a name in a tree stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    Link,
    Submodule,
}

/// A folder's entries by name, each with the id that its store knows it by.
pub(super) type Tree = BTreeMap<OsString, (Kind, OsString)>;

/// Older versions of the files below one folder.
pub(super) trait Store: Send + Sync {
    /// Today's folder, with no links in its path.
    fn top(&self) -> &Path;

    fn tree(&self, id: &OsStr) -> io::Result<Arc<Tree>>;

    fn contents(&self, id: &OsStr) -> io::Result<Vec<u8>>;

    fn link_target(&self, id: &OsStr) -> io::Result<PathBuf>;

    /// The files of a whole version that may be different or gone today, as paths from the top.
    fn changed_files(&self, version: &OsStr) -> io::Result<Vec<PathBuf>>;

    /// Whether today's `path`, or anything below it, is known to belong to the project.
    fn tracks(&self, path: &Path) -> bool;

    /// Whether no version will ever hold today's `path`.
    fn ignores(&self, path: &Path) -> bool;
}

/// Copies of a folder. An id is a path.
pub(super) struct Copies {
    pub(super) top: PathBuf,
}

impl Store for Copies {
    fn top(&self) -> &Path {
        &self.top
    }

    fn tree(&self, id: &OsStr) -> io::Result<Arc<Tree>> {
        let mut tree = Tree::new();
        for entry in fs::read_dir(id)? {
            let entry = entry?;
            let kind = match entry.file_type()? {
                found if found.is_symlink() => Kind::Link,
                found if found.is_dir() => Kind::Folder,
                found if found.is_file() => Kind::File,
                _ => continue,
            };
            tree.insert(entry.file_name(), (kind, entry.path().into()));
        }
        Ok(Arc::new(tree))
    }

    fn contents(&self, id: &OsStr) -> io::Result<Vec<u8>> {
        FsLoader::default().bytes(id.as_ref())
    }

    fn link_target(&self, id: &OsStr) -> io::Result<PathBuf> {
        fs::read_link(id)
    }

    fn changed_files(&self, version: &OsStr) -> io::Result<Vec<PathBuf>> {
        files_below(&FsLoader::new(version), Path::new(""), |_| true).map_err(io::Error::other)
    }

    fn tracks(&self, _: &Path) -> bool {
        false
    }

    fn ignores(&self, _: &Path) -> bool {
        false
    }
}
