//! The guard of params: what it gives to the engine in `lockstep-guard`.

use lockstep_core::{Diagnostic, Location, Rule, Severity, Source};
use lockstep_guard::{Change, Guard};

use super::{Lock, RULES, compare};
use crate::Definitions;

/// Guards the layouts of [`Definitions`], for use with [`lockstep_guard::Check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ParamsGuard {}

impl Guard for ParamsGuard {
    type Model = Definitions;
    type Snapshot = Lock;

    const NAME: &str = "params";
    const UNIT: &str = "param";
    const RULES: &[Rule] = RULES;
    const BANNER: &str = "# What stored params mean. `lockstep check-params --update` writes it, with its checksum.";
    const STALE_LOCK: Severity = Severity::Warning;
    const CAN_FORCE_REFUSALS: bool = true;

    fn count(&self, definitions: &Definitions) -> usize {
        definitions.params.len()
    }

    fn location(&self, definitions: &Definitions) -> Option<Location> {
        definitions.sources.first().map(|source| source.at(source.line_span(1)))
    }

    fn snapshot(&self, definitions: &Definitions) -> Lock {
        Lock::new(definitions)
    }

    fn read_lock(&self, lock: &Source) -> Result<Lock, Diagnostic> {
        Lock::parse(lock)
    }

    fn lock_body(&self, lock: &Lock) -> Result<String, Diagnostic> {
        lock.body()
    }

    fn checksum(&self, lock: &Lock) -> String {
        lock.checksum()
    }

    /// Version 0.1 wrote no checksum, and another banner.
    fn predates_checksums(&self, lock: &Source) -> bool {
        !lock.text().contains(Self::BANNER)
    }

    fn compare(&self, old: &Lock, new: &Definitions) -> Vec<Change> {
        compare::changes(old, new)
    }
}
