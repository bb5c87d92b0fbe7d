//! Locks that the ledger lists and that are gone, or that no job names any more.
//!
//! A guard with no lock starts a new one, which accepts whatever the input now is. That is right only for a new input.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lockstep_core::Diagnostic;

use super::Ledger;
use crate::changes::File;
use crate::codes;
use crate::paths::{Resolver, portable};

impl Ledger {
    /// The error for a guard whose lock is not at `lock`, if the ledger shows that it should have one.
    ///
    /// `claimed` holds the resolved locks of all the manifest's guards. `update` is the command that starts anew.
    pub(crate) fn lost_lock(&self, lock: &Path, claimed: &HashSet<PathBuf>, update: &str) -> Option<Diagnostic> {
        if self.folder().join(lock).exists() {
            return None;
        }
        let (mut resolver, shown) = (Resolver::default(), lock.display());
        let resolved = resolver.resolve(&self.folder().join(lock));
        let error = if self.locks.iter().any(|name| resolver.resolve(&self.folder().join(name)) == resolved) {
            Diagnostic::error(codes::LOCK_LOST, format!("the lock `{shown}` is in the ledger, but is gone"))
                .help("restore it from version control")
        } else {
            let old = self.unclaimed(claimed).next()?;
            Diagnostic::error(
                codes::LOCK_LEFT_BEHIND,
                format!("there is no lock `{shown}`, and no job names the lock `{old}` any more"),
            )
            .help(format!("if the input was renamed, rename `{old}` to `{shown}`"))
        };
        Some(error.in_file(lock).help(format!("to accept the input as it is now, with no comparison, {update}")))
    }

    /// A warning for each lock that is still there, and that no job names.
    pub(crate) fn unused_locks(&self, claimed: &HashSet<PathBuf>) -> Vec<Diagnostic> {
        let warn = |name: &String| {
            let warning = Diagnostic::warning(
                codes::LOCK_LEFT_BEHIND,
                format!("no job names the lock `{name}`, so it guards nothing"),
            );
            warning.in_file(name).help("delete it if that is intended")
        };
        self.unclaimed(claimed).filter(|name| self.folder().join(name).exists()).map(warn).collect()
    }

    fn unclaimed(&self, claimed: &HashSet<PathBuf>) -> impl Iterator<Item = &String> {
        let mut resolver = Resolver::default();
        self.locks.iter().filter(move |name| !claimed.contains(&resolver.resolve(&self.folder().join(name))))
    }

    /// Forgets every lock that is gone. With `unclaimed_too`, it also forgets those that are not `claimed`.
    pub(crate) fn forget_locks(&mut self, claimed: &HashSet<PathBuf>, unclaimed_too: bool) {
        let unclaimed: HashSet<_> = self.unclaimed(claimed).filter(|_| unclaimed_too).cloned().collect();
        let folder = self.folder().to_owned();
        self.locks.retain(|name| folder.join(name).exists() && !unclaimed.contains(name));
    }

    /// Lists those of `locks` that exist, and those among `files`.
    pub(crate) fn record_locks<'a>(&mut self, locks: impl Iterator<Item = &'a Path>, files: &'a [File]) {
        let existing: Vec<_> = locks.filter(|lock| self.folder().join(lock).exists()).collect();
        let written = files.iter().filter(|file| file.is_lock).map(|file| file.path.as_path());
        self.locks.extend(existing.into_iter().chain(written).map(portable));
    }
}
