//! What one kind of guard supplies to the engine.

use lockstep_core::{Diagnostic, Location, Rule, Severity, Source};

use crate::{Baseline, Change, Numbering, Version};

/// A model, its rules and a comparison. The value itself holds the comparison's options, if there are any.
pub trait Guard {
    /// The definitions, as they are read from source.
    type Model: Send;
    /// One version of the definitions, as it is read from a lock or kept from an older source.
    type Snapshot;

    /// What messages call the guard: "there is no NAME rule".
    const NAME: &'static str;
    /// What [`count`](Guard::count) counts, in the singular. An `s` makes its plural.
    const UNIT: &'static str;
    /// The guard's rules. Those in [`rules::SHARED`](crate::rules::SHARED) apply too.
    const RULES: &'static [Rule];
    /// Those of its rules that a project can neither approve nor give another level.
    const FIXED_RULES: &'static [Rule] = &[];
    /// The first line of a new lock, which is a comment.
    const BANNER: &'static str;
    /// How the version must follow the changes.
    const NUMBERING: Numbering = Numbering::MajorOnly;
    /// What it means when the changes are allowed, but the lock does not have them yet.
    const STALE_LOCK: Severity = Severity::Error;
    /// Whether [`Mode::ForceUpdate`](crate::Mode::ForceUpdate) accepts a refused change too.
    const CAN_FORCE_REFUSALS: bool = false;

    /// How many things are guarded.
    fn count(&self, model: &Self::Model) -> usize;

    /// Where remarks about the whole model point: at its version if it has one, or else at its first line.
    fn location(&self, model: &Self::Model) -> Option<Location>;

    /// What a lock of `model` holds.
    fn snapshot(&self, model: &Self::Model) -> Self::Snapshot;

    /// What is kept of an older source. It may be more than a lock holds, such as where each thing was declared.
    fn source_snapshot(&self, model: Self::Model) -> Self::Snapshot {
        self.snapshot(&model)
    }

    /// Reads a whole lock. Its banner and checksum are comments, which the engine looks at.
    fn read_lock(&self, lock: &Source) -> Result<Self::Snapshot, Diagnostic>;

    /// The text of a lock below its banner and checksum.
    fn lock_body(&self, snapshot: &Self::Snapshot) -> Result<String, Diagnostic>;

    /// A digest of what a lock holds, which does not depend on its comments or layout.
    fn checksum(&self, snapshot: &Self::Snapshot) -> String;

    /// Whether a lock without a checksum is from a release that wrote none, and so has not been edited.
    fn predates_checksums(&self, _lock: &Source) -> bool {
        false
    }

    /// Whether a lock that is not what would be written today is up to date all the same, as one in an older format
    /// may be. Only an update that the user asks for rewrites it.
    fn is_lock_current(&self, _lock: &Self::Snapshot, _model: &Self::Model) -> bool {
        false
    }

    /// Each option that makes this run guard less than its own lock does, as a breach of
    /// [`SCOPE_NARROWED`](crate::rules::SCOPE_NARROWED). It is not asked about any other baseline.
    fn narrowed_scope(&self, _lock: &Self::Snapshot, _model: &Self::Model) -> Vec<Change> {
        Vec::new()
    }

    /// Every change from `old` to `new`.
    fn compare(&self, old: &Self::Snapshot, new: &Self::Model) -> Vec<Change>;

    /// What is wrong with the model in itself. No version makes up for it.
    fn faults(&self, _model: &Self::Model, _history: &[&Baseline<Self::Snapshot>]) -> Vec<Change> {
        Vec::new()
    }

    /// Notes and warnings on the check as a whole, such as what could not be compared.
    fn remarks(&self, _model: &Self::Model, _history: &[&Baseline<Self::Snapshot>]) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// More words for the line that concludes the check, such as the platforms that it covered.
    fn summary(&self, _model: &Self::Model) -> Vec<String> {
        Vec::new()
    }

    /// The declared version. Without one, a major change fails until it is approved.
    fn version(&self, _snapshot: &Self::Snapshot) -> Option<Version> {
        None
    }

    /// What the source calls its version.
    fn version_name(&self) -> &str {
        "version"
    }

    /// How to declare `version`, as a line of help.
    fn how_to_declare(&self, version: &Version) -> String {
        format!("raise `{}` to {version}", self.version_name())
    }
}
