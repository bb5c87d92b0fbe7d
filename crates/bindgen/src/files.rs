//! The disk, with the builder's own headers laid over it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lockstep_headers::{Entry, EntryKind, FsLoader, Loader};

#[derive(Default)]
pub(crate) struct Files {
    disk: FsLoader,
    /// By absolute path.
    in_memory: Vec<(PathBuf, String)>,
    read: Mutex<Vec<PathBuf>>,
}

impl Files {
    /// Gives the path that the text has from now on.
    pub(crate) fn add(&mut self, name: &str, text: String) -> PathBuf {
        let path = absolute(Path::new(name));
        self.in_memory.push((path.clone(), text));
        path
    }

    /// The files that have been read from the disk, in order.
    pub(crate) fn take_read(&mut self) -> Vec<PathBuf> {
        std::mem::take(self.read.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    fn text(&self, path: &Path) -> Option<&str> {
        let mut namesakes = self.in_memory.iter().filter(|(own, _)| own.file_name() == path.file_name());
        namesakes.rfind(|(own, _)| *own == absolute(path)).map(|(_, text)| text.as_str())
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

impl Loader for Files {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(text) = self.text(path) {
            return Ok(text.into());
        }
        let bytes = self.disk.bytes(path)?;
        self.read.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        Ok(bytes)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.disk.entries(folder)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.text(path).map(|_| EntryKind::File).or_else(|| self.disk.kind(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        if self.text(path).is_some() { absolute(path) } else { self.disk.identity(path) }
    }
}
