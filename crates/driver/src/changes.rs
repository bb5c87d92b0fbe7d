//! The files that a run wants, and how the disk differs from them.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use lockstep_core::{Slashed, Source};

use crate::paths::is_stream;

/// What to do with the changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Write,
    /// Report them as faults.
    Check,
    /// Report them as what would be written.
    DryRun,
}

/// A file as a job wants it.
pub(crate) struct File {
    pub(crate) job: String,
    /// As the job names it.
    pub(crate) path: PathBuf,
    /// As reached from the working directory.
    pub(crate) shown: PathBuf,
    /// Absolute, with links followed.
    pub(crate) resolved: PathBuf,
    pub(crate) text: String,
    pub(crate) is_lock: bool,
    pub(crate) has_computed_path: bool,
}

/// One file to create, replace or remove.
pub(crate) struct Change {
    /// As reached from the working directory.
    pub(crate) shown: PathBuf,
    pub(crate) resolved: PathBuf,
    /// `None` if there is no such file yet.
    pub(crate) old: Option<String>,
    /// `None` removes the file.
    pub(crate) new: Option<String>,
    pub(crate) is_lock: bool,
    /// For a removal: how many of the folders above `shown` go too, if it leaves them empty.
    pub(crate) own_folders: usize,
}

impl Change {
    /// The change that `file` asks for, unless the disk has its text already. `removed` files are not in its way.
    pub(crate) fn for_file(file: File, removed: &HashSet<&Path>) -> Result<Option<Change>> {
        let File { shown, resolved, text, is_lock, .. } = file;
        let is_new = is_stream(&resolved) || holds_only(&resolved, removed);
        let old = if is_new { None } else { current_text(&shown)? };
        let is_current = old.as_ref().is_some_and(|old| *old == text || *old == normalised(&text));
        Ok((!is_current).then_some(Change { shown, resolved, old, new: Some(text), is_lock, own_folders: 0 }))
    }
}

/// Whether `path` is a folder that removing `files` leaves empty.
fn holds_only(path: &Path, files: &HashSet<&Path>) -> bool {
    if files.is_empty() || path.is_symlink() {
        return false;
    }
    let entries: Vec<_> = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    !entries.is_empty() && entries.iter().all(|entry| files.contains(entry.as_path()) || holds_only(entry, files))
}

/// A file's text, [`normalised`]. A device or pipe has none.
pub(crate) fn current_text(path: &Path) -> Result<Option<String>> {
    let cannot_read = || format!("cannot read `{}`", path.slashed());
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => bail!("cannot write `{}`: it is a folder", path.slashed()),
        Ok(found) if found.is_file() => {
            Ok(Some(normalised(&String::from_utf8_lossy(&fs::read(path).with_context(cannot_read)?))))
        }
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(error).with_context(cannot_read)
        }
        _ => Ok(None),
    }
}

/// Text with no BOM and LF line ends, so that a CRLF checkout counts as unchanged.
pub(crate) fn normalised(text: &str) -> String {
    Source::new("", text).text().to_owned()
}
