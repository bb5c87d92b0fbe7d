//! What a run looked at, in the forms that build systems take.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lockstep_core::Accesses;

use crate::paths::portable;

/// Paths as reached from the working directory.
#[derive(Clone, Default)]
pub(crate) struct Dependencies {
    /// Files whose text matters.
    files: BTreeSet<PathBuf>,
    /// Folders whose list of names matters.
    listed: BTreeSet<PathBuf>,
    /// Paths whose presence or absence matters.
    probed: BTreeSet<PathBuf>,
}

impl Dependencies {
    pub(crate) fn add(&mut self, root: &Path, accesses: Accesses) {
        let from_root = |path: PathBuf| Path::new(".").join(root).join(path);
        self.files.extend(accesses.read.into_iter().map(from_root));
        self.listed.extend(accesses.listed.into_iter().map(from_root));
        self.probed.extend(accesses.found.into_iter().chain(accesses.missed).map(from_root));
    }

    pub(crate) fn add_file(&mut self, path: PathBuf) {
        self.files.insert(Path::new(".").join(path));
    }

    /// Every path, whether or not it exists.
    pub(crate) fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.listed).chain(&self.probed)
    }

    /// Absolute paths that exist, and whose times change with anything that the run depended on.
    ///
    /// A build system takes a missing path for always changed, so the nearest folder above stands in for it.
    pub(crate) fn existing(&self) -> BTreeSet<PathBuf> {
        let nearest = |path: &PathBuf| path.ancestors().find_map(|above| above.canonicalize().ok());
        self.all().filter_map(nearest).collect()
    }

    /// A rule in the syntax that Make and Ninja share.
    pub(crate) fn depfile(&self, target: &Path) -> String {
        let escape = |path: &Path| portable(path).replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ");
        let existing = self.existing();
        let mut text = escape(target) + ":";
        for path in &existing {
            text += &format!(" \\\n  {}", escape(path));
        }
        text + "\n"
    }
}
