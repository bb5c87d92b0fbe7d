//! A library is read once for each feature, and its files only once.

use std::io;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Entry, EntryKind, Loader, Source};

use crate::memo::Memo;

type Answers<T> = Memo<std::ffi::OsString, T>;

pub(super) struct Cached<'a> {
    loader: &'a dyn Loader,
    sources: Answers<Result<Option<Source>, Diagnostic>>,
    kinds: Answers<Option<EntryKind>>,
    identities: Answers<PathBuf>,
}

impl<'a> Cached<'a> {
    pub(super) fn new(loader: &'a dyn Loader) -> Self {
        Cached { loader, sources: Memo::default(), kinds: Memo::default(), identities: Memo::default() }
    }
}

impl Loader for Cached<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.loader.bytes(path)
    }

    fn try_read(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        self.sources.get_or(path.into(), || self.loader.try_read(path))
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.loader.entries(folder)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.kinds.get_or(path.into(), || self.loader.kind(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.identities.get_or(path.into(), || self.loader.identity(path))
    }
}
