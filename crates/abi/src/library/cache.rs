//! A library is read once for each feature, and its files only once.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lockstep_core::{Entry, EntryKind, Loader};
use rustc_hash::FxHashMap;

type Answers<T> = Mutex<FxHashMap<std::ffi::OsString, T>>;

pub(super) struct Cached<'a> {
    loader: &'a dyn Loader,
    bytes: Answers<Result<Vec<u8>, (io::ErrorKind, String)>>,
    kinds: Answers<Option<EntryKind>>,
    identities: Answers<PathBuf>,
}

impl<'a> Cached<'a> {
    pub(super) fn new(loader: &'a dyn Loader) -> Self {
        Cached { loader, bytes: Mutex::default(), kinds: Mutex::default(), identities: Mutex::default() }
    }
}

fn answer<T: Clone>(answers: &Answers<T>, path: &Path, ask: impl FnOnce() -> T) -> T {
    answers.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert_with(ask).clone()
}

impl Loader for Cached<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let ask = || self.loader.bytes(path).map_err(|error| (error.kind(), error.to_string()));
        answer(&self.bytes, path, ask).map_err(|(kind, message)| io::Error::new(kind, message))
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.loader.entries(folder)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        answer(&self.kinds, path, || self.loader.kind(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        answer(&self.identities, path, || self.loader.identity(path))
    }
}
