//! A library is read once for each feature, and its files only once.

use std::io;
use std::path::{Path, PathBuf};

use lockstep_core::{Entry, EntryKind, Loader};

use crate::memo::Memo;

type Answers<T> = Memo<std::ffi::OsString, T>;

pub(super) struct Cached<'a> {
    loader: &'a dyn Loader,
    bytes: Answers<Result<Vec<u8>, (io::ErrorKind, String)>>,
    kinds: Answers<Option<EntryKind>>,
    identities: Answers<PathBuf>,
}

impl<'a> Cached<'a> {
    pub(super) fn new(loader: &'a dyn Loader) -> Self {
        Cached { loader, bytes: Memo::default(), kinds: Memo::default(), identities: Memo::default() }
    }
}

impl Loader for Cached<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let ask = || self.loader.bytes(path).map_err(|error| (error.kind(), error.to_string()));
        self.bytes.get_or(path.into(), ask).map_err(|(kind, message)| io::Error::new(kind, message))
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
