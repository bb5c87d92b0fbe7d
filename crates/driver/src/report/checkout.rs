//! Paths from the top of the checkout, which is how a code host finds a file.

use std::path::{Path, PathBuf};

use lockstep_core::Canonical;

use crate::paths::{Resolver, portable, repository_of};

pub(super) struct Checkout {
    top: Option<PathBuf>,
    resolver: Resolver,
}

impl Checkout {
    /// The checkout that holds `folder`.
    pub(super) fn around(folder: &Path) -> Self {
        let mut resolver = Resolver::default();
        let folder = resolver.resolve(folder);
        let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|path| Path::new(&path).canonical().ok());
        let top = match workspace.filter(|workspace| folder.starts_with(workspace)) {
            // The nearest repository may be a submodule of it.
            Some(workspace) if workspace.join(".git").exists() => Some(workspace),
            workspace => repository_of(&folder).map(Path::to_owned).or(workspace),
        };
        Checkout { top, resolver }
    }

    /// `path` from the top, or as it is if it lies outside.
    pub(super) fn name(&mut self, path: &Path) -> String {
        let resolved = self.resolver.resolve(path);
        portable(self.top.as_ref().and_then(|top| resolved.strip_prefix(top).ok()).unwrap_or(path))
    }
}
