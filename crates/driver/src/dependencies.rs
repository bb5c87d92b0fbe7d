//! What a run looked at, in the forms that build systems take.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lockstep_core::{Accesses, Canonical};

use crate::paths::{MAX_LINKS, Resolver, repository_of};

/// What a run looked at. Paths are as reached from the working directory.
#[derive(Clone, Default)]
pub(crate) struct Dependencies {
    /// Files that were read, and folders that were listed.
    contents: Vec<PathBuf>,
    /// Paths of which it only matters whether they exist.
    probes: Vec<PathBuf>,
    /// The names of environment variables.
    pub(crate) variables: BTreeSet<String>,
}

impl Dependencies {
    pub(crate) fn add(&mut self, root: &Path, Accesses { read, found, listed, missed, .. }: Accesses) {
        let root = Path::new(".").join(root);
        self.contents.extend(read.into_iter().chain(listed).map(|path| root.join(path)));
        self.probes.extend(found.into_iter().chain(missed).map(|path| root.join(path)));
    }

    pub(crate) fn add_file(&mut self, path: PathBuf) {
        self.contents.push(Path::new(".").join(path));
    }

    /// Every path, whether or not it exists, in no order.
    pub(crate) fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.contents.iter().chain(&self.probes)
    }

    pub(crate) fn contents(&self) -> impl Iterator<Item = &PathBuf> {
        self.contents.iter()
    }

    /// For each probe, the nearest path that exists, unless that lies above the project whose manifest is in `root`.
    ///
    /// The search for an import goes up to the top of the disk, where files come and go for other reasons.
    pub(crate) fn nearest_to_probes(&self, root: &Path) -> impl Iterator<Item = &Path> {
        let root = Resolver::default().resolve(root);
        let project = repository_of(&root).unwrap_or(&root).to_owned();
        let is_above =
            move |path: &Path| path.canonical().is_ok_and(|path| path != project && project.starts_with(path));
        let nearest = self.probes.iter().filter_map(|path| path.ancestors().find(|above| above.exists()));
        BTreeSet::from_iter(nearest).into_iter().filter(move |path| !is_above(path))
    }

    /// The paths for Cargo to watch, each link along with its target.
    ///
    /// Cargo scans a whole folder on every build. So a folder stands in for a missing path, or is named for being a
    /// link, only if it is the project's: reached by a relative path, or below one of `project`.
    pub(crate) fn for_cargo(&self, root: &Path, project: &[PathBuf]) -> BTreeSet<PathBuf> {
        let may_name =
            |path: &Path| path.is_file() || path.is_relative() || project.iter().any(|folder| path.starts_with(folder));
        let probed = self.nearest_to_probes(root);
        let mut watched = BTreeSet::new();
        for path in self.contents.iter().map(PathBuf::as_path).chain(probed.filter(|path| may_name(path))) {
            watched.extend(path.canonical());
            let links = path.ancestors().filter(|above| above.is_symlink() && may_name(above));
            watched.extend(links.flat_map(link_chain));
        }
        watched
    }
}

/// A link, and each link that it leads through, with their folders made absolute.
fn link_chain(link: &Path) -> Vec<PathBuf> {
    let absolute = |path: &Path| Some(path.parent()?.canonical().ok()?.join(path.file_name()?));
    let next = |link: &PathBuf| absolute(&link.with_file_name(link.read_link().ok()?));
    std::iter::successors(absolute(link), next).take(MAX_LINKS).collect()
}
