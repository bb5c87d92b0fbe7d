//! The one way in for input, so that a build system can be told what was looked at.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Canonical, Diagnostic, Slashed, Source, codes};

/// The largest file that [`FsLoader`] reads.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// What a path leads to, after following links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The folder's path with the name joined to it.
    pub path: PathBuf,
    /// What it is.
    pub kind: EntryKind,
}

/// Gives generators their input.
pub trait Loader: Sync {
    /// A file's bytes.
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A folder's files and folders, in any order.
    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// What is at `path`, if anything.
    fn kind(&self, path: &Path) -> Option<EntryKind>;

    /// A name that is equal for two paths to one file or folder. It may be absolute: keep it out of output.
    fn identity(&self, path: &Path) -> PathBuf;

    /// A file's text.
    fn read(&self, path: &Path) -> Result<Source, Diagnostic> {
        Source::from_bytes(path, self.bytes(path).map_err(|error| unreadable(path, &error))?)
    }

    /// A file's text, or `None` if there is no such file.
    fn try_read(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
        match self.bytes(path) {
            Ok(bytes) => Source::from_bytes(path, bytes).map(Some),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
            Err(error) => Err(unreadable(path, &error)),
        }
    }

    /// A folder's files and folders, sorted by name.
    fn list(&self, folder: &Path) -> Result<Vec<Entry>, Diagnostic> {
        let mut entries = self.entries(folder).map_err(|error| unreadable(folder, &error))?;
        // They share their folder, so this is their order as paths, and far cheaper.
        entries.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        Ok(entries)
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(codes::UNREADABLE, format!("cannot read `{}`: {error}", path.slashed())).in_file(path)
}

/// Everything that an [`FsLoader`] was asked for, by the paths it was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accesses {
    /// Files that were read.
    pub read: HashSet<PathBuf>,
    /// Files and folders that were found to exist.
    pub found: HashSet<PathBuf>,
    /// Folders that were listed.
    pub listed: HashSet<PathBuf>,
    /// Paths that were looked for in vain. Creating one may change the result.
    pub missed: HashSet<PathBuf>,
}

/// Reads from disk, and records what it is asked for. Clones share one record.
#[derive(Clone, Debug, Default)]
pub struct FsLoader {
    root: PathBuf,
    accesses: Arc<Mutex<Accesses>>,
    /// Files that are not on the disk yet, by their canonical paths.
    planned: Option<Arc<MemoryLoader>>,
}

impl FsLoader {
    /// A loader for which relative paths start at `root`. By default they start at the working directory.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        FsLoader { root: root.into(), accesses: Arc::default(), planned: None }
    }

    /// Makes it see `files`, by their canonical paths, as if they had been written.
    #[must_use]
    pub fn with_planned(self, files: Option<Arc<MemoryLoader>>) -> Self {
        FsLoader { planned: files, ..self }
    }

    /// A loader of the same files, with a record of its own.
    #[must_use]
    pub fn apart(&self) -> Self {
        FsLoader { accesses: Arc::default(), ..self.clone() }
    }

    /// The planned files, and the name that they would have for `path`.
    fn as_planned(&self, path: &Path) -> Option<(&MemoryLoader, PathBuf)> {
        let (planned, path) = (self.planned.as_deref()?, self.on_disk(path));
        let canonical = |above: &Path| Some(above.canonical().ok()?.join(path.strip_prefix(above).ok()?));
        Some((planned, path.ancestors().find_map(canonical)?))
    }

    /// What has been asked for so far.
    pub fn accesses(&self) -> Accesses {
        self.record().clone()
    }

    fn record(&self) -> MutexGuard<'_, Accesses> {
        self.accesses.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn on_disk(&self, path: &Path) -> PathBuf {
        // The leading dot makes an empty path, the parent of a bare file name, mean the root.
        Path::new(".").join(&self.root).join(path)
    }

    fn recorded<T>(
        &self,
        path: &Path,
        on_success: fn(&mut Accesses) -> &mut HashSet<PathBuf>,
        result: io::Result<T>,
    ) -> io::Result<T> {
        let mut accesses = self.record();
        let set = if result.is_ok() { on_success(&mut accesses) } else { &mut accesses.missed };
        set.insert(path.to_owned());
        result
    }
}

impl Loader for FsLoader {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let planned = || self.as_planned(path).and_then(|(files, path)| files.bytes(&path).ok());
        let bytes = read_within_limit(&self.on_disk(path)).or_else(|error| planned().ok_or(error));
        self.recorded(path, |accesses| &mut accesses.read, bytes)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let listing = fs::read_dir(self.on_disk(folder));
        let planned = self.as_planned(folder).and_then(|(files, folder)| files.entries(&folder).ok());
        let mut entries = Vec::new();
        for Entry { path, kind } in planned.into_iter().flatten().filter(|entry| !entry.path.exists()) {
            entries.extend(path.file_name().map(|name| Entry { path: folder.join(name), kind }));
        }
        if listing.is_err() && !entries.is_empty() {
            return Ok(entries);
        }
        for entry in self.recorded(folder, |accesses| &mut accesses.listed, listing)? {
            let entry = entry?;
            // A dangling link, such as an editor's lock file, is neither a file nor a folder.
            let kind = match entry.file_type()? {
                link if link.is_symlink() => fs::metadata(entry.path()).ok().and_then(|to| kind_of(to.file_type())),
                direct => kind_of(direct),
            };
            entries.extend(kind.map(|kind| Entry { path: folder.join(entry.file_name()), kind }));
        }
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let metadata = self.recorded(path, |accesses| &mut accesses.found, fs::metadata(self.on_disk(path)));
        match metadata {
            Ok(metadata) => kind_of(metadata.file_type()),
            Err(_) => self.as_planned(path).and_then(|(files, path)| files.kind(&path)),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let path = self.on_disk(path);
        path.canonical().unwrap_or(path)
    }
}

fn kind_of(file_type: fs::FileType) -> Option<EntryKind> {
    if file_type.is_dir() { Some(EntryKind::Folder) } else { file_type.is_file().then_some(EntryKind::File) }
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MAX_FILE_BYTES) as usize + 1);
    if file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        let message = format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Serves files from memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryLoader {
    /// A loader with no files.
    pub fn new() -> Self {
        MemoryLoader::default()
    }

    /// Adds a file, and the folders above it.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(self.identity(path.as_ref()), contents.into());
        self
    }

    /// What is left of each file's path below `folder`.
    fn below(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = self.identity(folder);
        self.files.range(folder.clone()..).map_while(move |(path, _)| path.strip_prefix(&folder).ok())
    }
}

impl Loader for MemoryLoader {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&self.identity(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        if self.kind(folder) != Some(EntryKind::Folder) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let children = self.below(folder).filter_map(|rest| {
            let mut parts = rest.components();
            let path = folder.join(parts.next()?);
            Some(Entry { path, kind: if parts.next().is_some() { EntryKind::Folder } else { EntryKind::File } })
        });
        Ok(children.collect::<BTreeSet<_>>().into_iter().collect())
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let rest = self.below(path).next()?;
        Some(if rest.as_os_str().is_empty() { EntryKind::File } else { EntryKind::Folder })
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut normal = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
                _ => normal.push(part),
            }
        }
        normal
    }
}
