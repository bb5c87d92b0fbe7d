//! How the disk differs from a plan.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use lockstep_core::Source;

use crate::plan::File;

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
}

impl Change {
    /// The change that `file` asks for, unless the disk has its text already.
    pub(crate) fn for_file(file: File) -> Result<Option<Change>> {
        let File { shown, resolved, text, is_lock, .. } = file;
        let old = current_text(&shown)?;
        let is_current = old.as_ref().is_some_and(|old| *old == text || *old == normalised(&text));
        Ok((!is_current).then_some(Change { shown, resolved, old, new: Some(text), is_lock }))
    }
}

/// A file's text, [`normalised`]. A device or pipe has none.
pub(crate) fn current_text(path: &Path) -> Result<Option<String>> {
    let cannot_read = || format!("cannot read `{}`", path.display());
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => bail!("cannot write `{}`: it is a folder", path.display()),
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
