//! Compares a model with its lock and its history.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Guarded, Severity, Slashed, Source, Verdict};

use crate::baseline::Seal;
use crate::verdict::VerdictBuilder;
use crate::{Baseline, Change, Guard, Policy, Version, lock, rules};

/// What a check is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The lock must exist and be up to date.
    #[default]
    Verify,
    /// The lock is about to be written, so it may be missing or out of date.
    Update,
    /// As `Update`, and neither a wrong version, an unapproved major change nor an edited lock stands in the way.
    ForceUpdate,
}

/// A check of one model, to be given what to compare it with.
#[derive(Debug)]
pub struct Check<'a, G: Guard> {
    guard: &'a G,
    model: &'a G::Model,
    /// The model as its lock would hold it.
    today: Baseline<G::Snapshot>,
    lock: Option<LockFile<G::Snapshot>>,
    history: Vec<Baseline<G::Snapshot>>,
    policy: Policy,
}

#[derive(Debug)]
struct LockFile<S> {
    path: PathBuf,
    contents: Contents<S>,
    is_current: bool,
    next_text: String,
}

#[derive(Debug)]
enum Contents<S> {
    Missing,
    /// The file is what would be written, so it needs no parsing or comparing. This is the usual case.
    Today,
    Read(Baseline<S>),
}

/// The result of a [`Check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What changed, and whether the check passed.
    pub verdict: Verdict,
    /// What the lock should hold, with the banner that it has now. `None` unless the check has a lock and passed.
    pub lock_text: Option<String>,
    /// Whether the lock already holds today's model, even if its comments or layout differ from `lock_text`.
    pub is_lock_current: bool,
}

impl<'a, G: Guard> Check<'a, G> {
    /// A check that so far looks only at the model itself.
    pub fn new(guard: &'a G, model: &'a G::Model) -> Self {
        let today = Baseline::new("", guard.snapshot(model));
        Check { guard, model, today, lock: None, history: Vec::new(), policy: Policy::default() }
    }

    /// Compares with the lock at `path`, whose text is `lock` if it exists.
    pub fn lock(&mut self, path: &Path, lock: Option<&Source>) -> Result<&mut Self, Diagnostic> {
        let checksum = self.guard.checksum(self.today.snapshot());
        let banner = lock.filter(|lock| lock::is_sealed(lock.text())).and_then(lock::banner_of);
        let body = self.guard.lock_body(self.today.snapshot())?;
        let next_text = lock::seal(banner.unwrap_or(G::BANNER), &checksum, &body);
        let (contents, is_current) = match lock {
            None => (Contents::Missing, false),
            Some(lock) if lock.text() == next_text => {
                self.today.label = lock.path().slashed();
                (Contents::Today, true)
            }
            Some(lock) => {
                let baseline = Baseline::from_lock(self.guard, lock)?;
                let is_current = match &baseline.seal {
                    Seal::Intact(old) | Seal::Absent(old) => {
                        *old == checksum || self.guard.is_lock_current(baseline.snapshot(), self.model)
                    }
                    Seal::Unneeded | Seal::Broken(..) => false,
                };
                (Contents::Read(baseline), is_current)
            }
        };
        self.lock = Some(LockFile { path: path.to_owned(), contents, is_current, next_text });
        Ok(self)
    }

    /// Also compares with an older version. The version may be higher than the changes since then ask for.
    pub fn against(&mut self, old: Baseline<G::Snapshot>) -> &mut Self {
        self.history.push(old);
        self
    }

    /// Applies a project's levels and approvals.
    pub fn policy(&mut self, policy: Policy) -> &mut Self {
        self.policy = policy;
        self
    }

    /// Makes every comparison.
    pub fn run(&self, mode: Mode) -> Outcome {
        let (locked, changed_lock) = match self.lock.as_ref().map(|lock| &lock.contents) {
            Some(Contents::Today) => (Some(&self.today), None),
            Some(Contents::Read(baseline)) => (Some(baseline), Some(baseline)),
            Some(Contents::Missing) | None => (None, None),
        };
        let baselines: Vec<_> = locked.into_iter().chain(&self.history).collect();
        let version = self.guard.version(self.today.snapshot());
        let location = self.guard.location(self.model);
        let mut builder =
            VerdictBuilder::new(self.guard, &self.policy, version.clone(), location, mode == Mode::ForceUpdate);

        builder.add_faults(self.guard.faults(self.model, &baselines));
        let compared = changed_lock.map(|lock| (lock, true)).into_iter();
        for (old, is_the_lock) in compared.chain(self.history.iter().map(|old| (old, false))) {
            let mut changes = self.guard.compare(old.snapshot(), self.model);
            changes.extend(self.lowered_version(old, version.as_ref()));
            if is_the_lock {
                changes.extend(self.guard.narrowed_scope(old.snapshot(), self.model));
            }
            builder.add_changes(old, changes, is_the_lock);
        }

        let mut verdict = builder.finish();
        verdict.guarded = Some(Guarded::new(self.guard.count(self.model), G::UNIT));
        verdict.summary = self.guard.summary(self.model);
        verdict.remarks.extend(self.guard.remarks(self.model, &baselines));
        if mode == Mode::Verify {
            verdict.remarks.extend(self.lock.as_ref().and_then(|lock| self.lock_remark(lock, verdict.passed())));
        }
        let lock_text = match &self.lock {
            Some(lock) if verdict.passed() => Some(lock.next_text.clone()),
            _ => None,
        };
        Outcome { verdict, lock_text, is_lock_current: self.lock.as_ref().is_some_and(|lock| lock.is_current) }
    }

    fn lowered_version(&self, old: &Baseline<G::Snapshot>, new: Option<&Version>) -> Option<Change> {
        let (name, old) = (self.guard.version_name(), self.guard.version(old.snapshot())?);
        let message = match new {
            Some(new) if *new < old => format!("`{name}` went down from {old} to {new}"),
            Some(_) => return None,
            None => format!("`{name}` was removed"),
        };
        Some(Change::new(&rules::VERSION_LOWERED, name, message))
    }

    fn lock_remark(&self, lock: &LockFile<G::Snapshot>, all_else_passed: bool) -> Option<Diagnostic> {
        let path = lock.path.slashed();
        let remark = match &lock.contents {
            Contents::Missing => Diagnostic::error(rules::LOCK_MISSING.id, format!("there is no lock `{path}` yet")),
            _ if !all_else_passed => return None,
            _ if !lock.is_current => {
                Diagnostic::new(G::STALE_LOCK, rules::LOCK_STALE.id, format!("the lock `{path}` is out of date"))
            }
            Contents::Read(Baseline { seal: Seal::Absent(_), .. }) => {
                Diagnostic::new(Severity::Note, rules::LOCK_STALE.id, format!("the lock `{path}` has no checksum yet"))
            }
            _ => return None,
        };
        Some(self.guard.location(self.model).into_iter().fold(remark, Diagnostic::at))
    }
}
