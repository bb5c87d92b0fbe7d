//! Locks that the ledger lists and that are gone, or that no job names any more.
//!
//! A guard with no lock starts a new one, which accepts whatever the input now is. That is right only for a new input.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Slashed};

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
        let (mut resolver, shown) = (Resolver::default(), lock.slashed());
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

    /// The locks that are still there, and that no job names.
    pub(crate) fn unused_locks(&self, claimed: &HashSet<PathBuf>) -> impl Iterator<Item = &String> {
        self.unclaimed(claimed).filter(|name| self.folder().join(name).exists())
    }

    fn unclaimed(&self, claimed: &HashSet<PathBuf>) -> impl Iterator<Item = &String> {
        let mut resolver = Resolver::default();
        self.locks.iter().filter(move |name| !claimed.contains(&resolver.resolve(&self.folder().join(name))))
    }

    /// Forgets the locks that are gone, but for the resolved ones in `kept`.
    pub(crate) fn forget_locks(&mut self, kept: &HashSet<PathBuf>) {
        let (folder, mut resolver) = (self.folder().to_owned(), Resolver::default());
        self.locks.retain(|name| folder.join(name).exists() || kept.contains(&resolver.resolve(&folder.join(name))));
    }

    /// Lists those of `locks` that exist, or are among `files`.
    pub(crate) fn record_locks<'a>(&mut self, locks: impl Iterator<Item = &'a Path>, files: &[File]) {
        for lock in locks {
            if self.folder().join(lock).exists() || files.iter().any(|file| file.path == lock) {
                self.locks.insert(portable(lock));
            }
        }
    }
}
