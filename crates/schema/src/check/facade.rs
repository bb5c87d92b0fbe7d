//! The engine's check with [`SchemaGuard`] filled in, for a program that only compares two schemas.

use lockstep_guard::{self as engine, Guard, Mode, Outcome};

use super::{SchemaGuard, Snapshot};
use crate::Schema;

/// A check of one schema, to be given what to compare it with. [`lockstep_guard::Check`] adds locks and approvals.
#[derive(Debug)]
pub struct Check<'a>(engine::Check<'a, SchemaGuard>);

/// An older version to compare a schema with.
#[derive(Debug)]
pub struct Baseline(engine::Baseline<Snapshot>);

impl<'a> Check<'a> {
    /// A check that so far looks only at the schema itself.
    pub fn new(schema: &'a Schema) -> Self {
        static GUARD: SchemaGuard = SchemaGuard { is_strict: false, twins: Vec::new() };
        Check(engine::Check::new(&GUARD, schema))
    }

    /// Also compares with an older version. The version may be higher than the changes since then ask for.
    pub fn against(&mut self, old: Baseline) -> &mut Self {
        self.0.against(old.0);
        self
    }

    /// Makes every comparison.
    pub fn run(&self, mode: Mode) -> Outcome {
        self.0.run(mode)
    }
}

impl Baseline {
    /// An older source. Findings call it `label`.
    pub fn from_schema(label: impl Into<String>, schema: Schema) -> Self {
        Baseline(engine::Baseline::new(label, SchemaGuard::default().source_snapshot(schema)))
    }
}
