//! What a run looked at, in the forms that build systems take.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lockstep_core::Accesses;

use crate::paths::portable;

/// Every file that was read, folder that was listed and path that was probed, as reached from the working directory.
#[derive(Clone, Default)]
pub(crate) struct Dependencies(Vec<PathBuf>);

impl Dependencies {
    pub(crate) fn add(&mut self, root: &Path, Accesses { read, found, listed, missed, .. }: Accesses) {
        let root = Path::new(".").join(root);
        self.0.extend([read, found, listed, missed].into_iter().flatten().map(|path| root.join(path)));
    }

    pub(crate) fn add_file(&mut self, path: PathBuf) {
        self.0.push(Path::new(".").join(path));
    }

    /// Every path, whether or not it exists, in no order.
    pub(crate) fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter()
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
