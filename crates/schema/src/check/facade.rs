//! The engine's types with [`SchemaGuard`] filled in, for a program that checks only schemas.

use std::path::Path;

use lockstep_core::{Bump, Diagnostic, Source, Verdict};
use lockstep_guard::{self as engine, Guard};

use super::{SchemaGuard, Snapshot};
use crate::{Schema, Version};

static GUARD: std::sync::LazyLock<SchemaGuard> = std::sync::LazyLock::new(SchemaGuard::default);

/// A check of one schema, to be given what to compare it with.
#[derive(Debug)]
pub struct Check<'a>(engine::Check<'a, SchemaGuard>);

/// An older version to compare a schema with.
#[derive(Debug)]
pub struct Baseline(engine::Baseline<Snapshot>);

/// A project's own levels for rules, and the changes that it has approved.
#[derive(Clone, Debug, Default)]
pub struct Policy(engine::Policy);

/// Permission to break one rule at one place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Approval {
    place: engine::Approval,
    /// The old value, as the finding gives it. With neither this nor `to`, the approval is open-ended.
    pub from: Option<String>,
    /// The new value, as the finding gives it.
    pub to: Option<String>,
    /// What the break asks of the version instead.
    pub bump: Bump,
    /// The last version from before the break. A comparison with a later one is not covered.
    pub until: Option<Version>,
}

/// What a check is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The lock must exist and be up to date.
    #[default]
    Verify,
    /// The lock is about to be written, so it may be missing or out of date.
    Update,
    /// As `Update`, and neither a wrong version nor an edited lock stands in the way. A refused change still does.
    ForceUpdate,
}

/// The result of a [`Check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What changed, and whether the check passed.
    pub verdict: Verdict,
    /// What the lock should hold, with the banner that it has now. `None` unless the check has a lock and passed.
    pub lock_text: Option<String>,
}

impl<'a> Check<'a> {
    /// A check that so far looks only at the schema itself.
    pub fn new(schema: &'a Schema) -> Self {
        Check(engine::Check::new(&*GUARD, schema))
    }

    /// Compares with the lock at `path`, whose text is `lock` if it exists. The version must be exactly right.
    pub fn lock(&mut self, path: &Path, lock: Option<&Source>) -> Result<&mut Self, Diagnostic> {
        self.0.lock(path, lock)?;
        Ok(self)
    }

    /// Also compares with an older version. The version may be higher than the changes since then ask for.
    pub fn against(&mut self, old: Baseline) -> &mut Self {
        self.0.against(old.0);
        self
    }

    /// Applies a project's levels and approvals.
    pub fn policy(&mut self, policy: Policy) -> &mut Self {
        self.0.policy(policy.0);
        self
    }

    /// Makes every comparison.
    pub fn run(&self, mode: Mode) -> Outcome {
        let engine::Outcome { verdict, lock_text, .. } = self.0.run(match mode {
            Mode::Verify => engine::Mode::Verify,
            Mode::Update => engine::Mode::Update,
            Mode::ForceUpdate => engine::Mode::ForceUpdate,
        });
        Outcome { verdict, lock_text }
    }
}

impl Baseline {
    /// An older source. Findings call it `label`.
    pub fn from_schema(label: impl Into<String>, schema: Schema) -> Self {
        Baseline(engine::Baseline::new(label, GUARD.source_snapshot(schema)))
    }

    /// A lock, which holds everything but field ids.
    pub fn from_lock(source: &Source) -> Result<Self, Diagnostic> {
        engine::Baseline::from_lock(&*GUARD, source).map(Baseline)
    }

    /// A generated Thrift file, of which only the field ids are compared.
    pub fn from_thrift(source: &Source) -> Result<Self, Diagnostic> {
        Ok(Baseline(engine::Baseline::new(source.path().display().to_string(), Snapshot::from_thrift(source)?)))
    }
}

impl Policy {
    /// Makes `rule` ask for `bump`.
    pub fn set_level(&mut self, rule: &str, bump: Bump) -> Result<(), Diagnostic> {
        self.0.set_level::<SchemaGuard>(rule, bump)
    }

    /// Lets one intended break pass.
    pub fn approve(&mut self, approval: Approval) {
        let Approval { mut place, from, to, bump, until } = approval;
        (place.from, place.to, place.bump, place.until) = (from, to, bump, until.map(Into::into));
        self.0.approve(place);
    }
}

impl Approval {
    /// Approves breaking `rule` at `subject`, which is `Type` or `Type.field` as the finding names it.
    pub fn new(rule: &str, subject: &str, reason: &str) -> Result<Self, Diagnostic> {
        let place = engine::Approval::new::<SchemaGuard>(rule, subject, reason)?;
        Ok(Approval { place, from: None, to: None, bump: Bump::None, until: None })
    }
}
