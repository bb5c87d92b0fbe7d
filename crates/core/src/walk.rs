//! Finding a project's own files below a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::{Diagnostics, Entry, EntryKind, Loader, Result};

/// Folders that hold what a tool installed or cached.
const FOREIGN_FOLDERS: &[&str] = &["__pycache__", "node_modules"];
/// Files that mark their folder as such: a virtual environment, a conda one, and a cache such as Cargo's `target`.
const FOREIGN_MARKERS: &[&str] = &["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// The files below `top`, sorted. `is_wanted` is asked about each file and folder on the way.
///
/// Hidden names, virtual environments and caches are passed over, unless `top` itself is one. A folder that several
/// links lead to is read once.
pub fn files_below(loader: &dyn Loader, top: &Path, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<PathBuf>> {
    let (mut files, mut errors) = (Vec::new(), Diagnostics::new());
    let (mut folders, mut seen) = (vec![top.to_owned()], HashSet::new());
    while let Some(folder) = folders.pop() {
        if !seen.insert(loader.identity(&folder)) {
            continue;
        }
        let Some(entries) = errors.keep(loader.list(&folder)) else { continue };
        if folder != top && entries.iter().any(|entry| is_named(entry, FOREIGN_MARKERS)) {
            continue;
        }
        // In reverse, so that of two ways to one folder, the first by name is taken.
        for entry in entries.into_iter().rev() {
            let is_hidden = entry.path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if is_hidden || is_named(&entry, FOREIGN_FOLDERS) || !is_wanted(&entry) {
                continue;
            }
            match entry.kind {
                EntryKind::Folder => folders.push(entry.path),
                EntryKind::File => files.push(entry.path),
            }
        }
    }
    files.sort();
    errors.or_ok(files)
}

/// Whether `entry` is a folder, or a file with one of `extensions`. It suits [`files_below`].
pub fn is_folder_or_has_extension(entry: &Entry, extensions: &[&str]) -> bool {
    entry.kind == EntryKind::Folder || has_extension(&entry.path, extensions)
}

/// Whether `path` ends in one of `extensions`, which have no dot.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found == *extension))
}

fn is_named(entry: &Entry, names: &[&str]) -> bool {
    entry.path.file_name().is_some_and(|found| names.iter().any(|name| found == *name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryLoader;

    #[test]
    fn what_tools_installed_is_passed_over_unless_it_is_named() {
        let mut loader = MemoryLoader::new();
        for path in ["p/b/m.py", "p/a.py", "p/a.txt", "p/.x/m.py", "p/node_modules/m.py"] {
            loader = loader.with(path, "");
        }
        for path in ["p/env/pyvenv.cfg", "p/env/lib/m.py", "p/target/CACHEDIR.TAG", "p/target/m.py"] {
            loader = loader.with(path, "");
        }
        let below = |top| files_below(&loader, Path::new(top), |it| is_folder_or_has_extension(it, &["py"])).unwrap();
        assert_eq!(below("p"), ["p/a.py", "p/b/m.py"].map(PathBuf::from));
        assert_eq!(below("p/env"), [PathBuf::from("p/env/lib/m.py")]);
    }
}
