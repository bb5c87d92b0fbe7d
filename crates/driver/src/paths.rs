//! Telling when two spellings name one file.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

/// Resolves links and `..`, also in paths that do not exist yet. It remembers folders, since files share them.
#[derive(Default)]
pub(crate) struct Resolver {
    folders: HashMap<PathBuf, PathBuf>,
}

impl Resolver {
    /// The absolute path of the file that writing to `path` would change.
    pub(crate) fn resolve(&mut self, path: &Path) -> PathBuf {
        let Some((folder, last)) = path.parent().zip(path.components().next_back()) else {
            let path = Path::new(".").join(path);
            return path.canonicalize().unwrap_or(path);
        };
        if !self.folders.contains_key(folder) {
            let resolved = self.resolve(folder);
            self.folders.insert(folder.to_owned(), resolved);
        }
        let mut resolved = self.folders[folder].clone();
        match last {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(last),
        }
        if resolved.is_symlink() { resolved.canonicalize().unwrap_or(resolved) } else { resolved }
    }
}

/// A path with forward slashes and no `.` parts, which reads the same on every system.
pub(crate) fn portable(path: &Path) -> String {
    let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    plain.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
