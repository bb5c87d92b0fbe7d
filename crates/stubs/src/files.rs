//! Finding the Python files below the paths that a user names.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, EntryKind, Loader, Result};
use rustc_hash::FxHashSet;

use crate::codes;

/// `path` if it is a file, or else the files below it that have one of `extensions`, sorted.
///
/// Whatever ends in one of `excluded` is left out, as are hidden files and folders.
pub(crate) fn below(
    loader: &dyn Loader,
    path: &Path,
    extensions: &[&str],
    excluded: &[PathBuf],
) -> Result<Vec<PathBuf>> {
    let has_extension = |path: &Path| extensions.iter().any(|wanted| path.extension().is_some_and(|it| it == *wanted));
    match loader.kind(path) {
        None => return Err(refusal(lockstep_core::codes::UNREADABLE, path, "does not exist")),
        Some(EntryKind::File) if has_extension(path) => return Ok(vec![path.to_owned()]),
        Some(EntryKind::File) => return Err(refusal(codes::NOT_PYTHON, path, "is neither a `.py` file nor a folder")),
        Some(EntryKind::Folder) => {}
    }
    let is_left_out = |path: &Path| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        name.starts_with(b".") || name == b"__pycache__" || excluded.iter().any(|tail| path.ends_with(tail))
    };
    let (mut files, mut errors) = (Vec::new(), Diagnostics::new());
    let (mut folders, mut seen) = (vec![path.to_owned()], FxHashSet::default());
    while let Some(folder) = folders.pop() {
        // A link may lead back to a folder above it.
        if !seen.insert(loader.identity(&folder)) {
            continue;
        }
        for entry in errors.keep(loader.list(&folder)).into_iter().flatten().rev() {
            match entry.kind {
                _ if is_left_out(&entry.path) => {}
                EntryKind::Folder => folders.push(entry.path),
                EntryKind::File if has_extension(&entry.path) => files.push(entry.path),
                EntryKind::File => {}
            }
        }
    }
    files.sort();
    errors.or_ok(files)
}

fn refusal(code: &'static str, path: &Path, cause: &str) -> Diagnostics {
    Diagnostic::error(code, format!("`{}` {cause}", path.display())).in_file(path).into()
}
