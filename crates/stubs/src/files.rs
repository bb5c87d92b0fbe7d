//! Finding the Python files below the paths that a user names.

use std::path::{Path, PathBuf};

use lockstep_core::{
    Diagnostic, Diagnostics, EntryKind, Loader, Result, Slashed, files_below, has_extension, is_folder_or_has_extension,
};

use crate::codes;

/// `path` if it is a file, or else the files below it that have one of `extensions`, sorted.
///
/// Whatever ends in one of `excluded` is left out, as is all that [`files_below`] passes over.
pub(crate) fn below(
    loader: &dyn Loader,
    path: &Path,
    extensions: &[&str],
    excluded: &[PathBuf],
) -> Result<Vec<PathBuf>> {
    match loader.kind(path) {
        None => return Err(refusal(lockstep_core::codes::UNREADABLE, path, "does not exist")),
        Some(EntryKind::File) if has_extension(path, extensions) => return Ok(vec![path.to_owned()]),
        Some(EntryKind::File) => return Err(refusal(codes::NOT_PYTHON, path, "is neither a `.py` file nor a folder")),
        Some(EntryKind::Folder) => {}
    }
    files_below(loader, path, |entry| {
        is_folder_or_has_extension(entry, extensions) && !excluded.iter().any(|tail| entry.path.ends_with(tail))
    })
}

fn refusal(code: &'static str, path: &Path, cause: &str) -> Diagnostics {
    Diagnostic::error(code, format!("`{}` {cause}", path.slashed())).in_file(path).into()
}
