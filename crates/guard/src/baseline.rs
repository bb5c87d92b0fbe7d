//! An older version to compare with.

use lockstep_core::{Diagnostic, Location, Slashed, Source};

use crate::{Guard, lock};

/// An older version, and what findings call it.
#[derive(Clone, Debug)]
pub struct Baseline<S> {
    pub(crate) label: String,
    snapshot: S,
    pub(crate) revision: Option<String>,
    pub(crate) seal: Seal,
}

/// What a lock's checksum says of it.
#[derive(Clone, Debug)]
pub(crate) enum Seal {
    /// The baseline is no lock, or is the lock of today's model.
    Unneeded,
    /// The lock matches this checksum.
    Intact(String),
    /// The lock was written before its guard had checksums. This is the one that it would have.
    Absent(String),
    /// Where the checksum is wrong or missing, and which.
    Broken(Location, &'static str),
}

impl<S> Baseline<S> {
    /// An older version that findings call `label`.
    pub fn new(label: impl Into<String>, snapshot: S) -> Self {
        Baseline { label: label.into(), snapshot, revision: None, seal: Seal::Unneeded }
    }

    /// Reads a lock. One that does not match its checksum fails the check that it is given to.
    pub fn from_lock(guard: &impl Guard<Snapshot = S>, lock: &Source) -> Result<Self, Diagnostic> {
        lock::refuse_merge_conflict(lock)?;
        let snapshot = guard.read_lock(lock)?;
        let checksum = guard.checksum(&snapshot);
        let seal = match lock::stated_checksum(lock) {
            Some(stated) if stated.text().eq_ignore_ascii_case(&checksum) => Seal::Intact(checksum),
            Some(stated) => Seal::Broken(stated, "does not match its checksum"),
            None if guard.predates_checksums(lock) => Seal::Absent(checksum),
            None => Seal::Broken(lock.at(lock.line_span(1)), "has no `# checksum<<...>>` line"),
        };
        Ok(Baseline { seal, ..Baseline::new(lock.path().slashed(), snapshot) })
    }

    /// Shows its files as `PATH@revision`, so that their lines are not taken for today's.
    #[must_use]
    pub fn at_revision(self, revision: impl Into<String>) -> Self {
        Baseline { revision: Some(revision.into()), ..self }
    }

    /// What findings call it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// What it holds.
    pub fn snapshot(&self) -> &S {
        &self.snapshot
    }
}
