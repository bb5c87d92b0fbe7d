//! Compares a schema with its lock and its history, and decides what the version must be.

mod baseline;
mod compare;
mod ids;
mod policy;
mod report;
mod rules;
pub(crate) mod soundness;

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Location, Rule, Severity, Source, Verdict};

pub use self::baseline::Baseline;
use self::baseline::Old;
pub use self::policy::{Approval, Policy};
use self::report::Report;
pub use self::rules::RULES;
use crate::lock::{Entry, Lock, banner_of, checksum_line};
use crate::{Definition, Schema};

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

/// A check of one schema, to be given what to compare it with.
#[derive(Debug)]
pub struct Check<'a> {
    schema: &'a Schema,
    staged: Lock,
    lock: Option<LockFile>,
    history: Vec<Baseline>,
    policy: Policy,
}

#[derive(Debug)]
struct LockFile {
    path: PathBuf,
    /// `None` if there is no such file.
    baseline: Option<Baseline>,
    is_current: bool,
    next_text: String,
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

/// One breach of a rule, before the project's policy is applied.
pub(crate) struct Change {
    rule: &'static Rule,
    /// `Type` or `Type.field`.
    subject: String,
    message: String,
    location: Location,
    /// The same thing in the older version.
    before: Option<Location>,
    help: Option<String>,
}

impl Change {
    fn new(rule: &'static Rule, owner: &str, name: &str, location: &Location, what: &str) -> Self {
        let subject = if name.is_empty() { owner.to_owned() } else { format!("{owner}.{name}") };
        let message = format!("`{subject}` {what}");
        Change { rule, subject, message, location: location.clone(), before: None, help: None }
    }

    pub(crate) fn into_error(self) -> Diagnostic {
        let error = Diagnostic::error(self.rule.id, self.message).at(self.location);
        self.help.into_iter().fold(error, Diagnostic::help)
    }
}

impl<'a> Check<'a> {
    /// A check that so far looks only at the schema itself.
    pub fn new(schema: &'a Schema) -> Self {
        Check { schema, staged: Lock::of(schema), lock: None, history: Vec::new(), policy: Policy::default() }
    }

    /// Compares with the lock at `path`, whose text is `lock` if it exists. The version must be exactly right.
    pub fn lock(&mut self, path: &Path, lock: Option<&Source>) -> Result<&mut Self, Diagnostic> {
        let next_text = self.staged.text(lock.and_then(banner_of));
        let (baseline, is_current) = match lock {
            // The usual case needs no YAML parser.
            Some(source) if source.text() == next_text => {
                (Some(Baseline::of_lock(source, Lock::of(self.schema))), true)
            }
            Some(source) => {
                let baseline = Baseline::from_lock(source)?;
                let is_stated = checksum_line(source).is_some_and(|stated| stated.text() == self.staged.checksum());
                let is_current = is_stated && baseline.tampering.is_none();
                (Some(baseline), is_current)
            }
            None => (None, false),
        };
        self.lock = Some(LockFile { path: path.to_owned(), baseline, is_current, next_text });
        Ok(self)
    }

    /// Also compares with an older version. The version may be higher than the changes since then ask for.
    pub fn against(&mut self, old: Baseline) -> &mut Self {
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
        let locked = self.lock.as_ref().and_then(|lock| lock.baseline.as_ref());
        let baselines: Vec<&Baseline> = locked.into_iter().chain(&self.history).collect();
        let mut report = Report::new(self.schema, &self.policy, mode == Mode::ForceUpdate);

        let is_old = |definition: &Definition, name: &str| {
            let mut entries =
                baselines.iter().filter_map(|old| old.lock.as_ref()?.types.get(&definition.name)?.fields.get(name));
            entries.any(|entry| matches!(entry, Entry::Field { default: Some(default), .. } if default != "None"))
        };
        let mut faults = soundness::dangling_references(self.schema);
        faults.extend(soundness::bad_ids(self.schema));
        faults.extend(soundness::optional_defaults(self.schema, is_old));
        report.add_faults(faults);

        for (index, baseline) in baselines.iter().enumerate() {
            let mut changes = Old::new(baseline).map(|old| compare::compare(old, self.schema)).unwrap_or_default();
            changes.extend(baseline.ids.iter().flat_map(|ids| ids.compare(self.schema)));
            changes.extend(self.lowered_versions(baseline));
            report.add_changes(baseline, changes, index == 0 && locked.is_some());
        }

        let mut verdict = report.finish();
        verdict.remarks.extend(self.unchecked_ids(&baselines));
        if mode == Mode::Verify {
            verdict.remarks.extend(self.lock.as_ref().and_then(|lock| self.lock_remark(lock, verdict.passed())));
        }
        let lock_text = self.lock.as_ref().filter(|_| verdict.passed()).map(|lock| lock.next_text.clone());
        Outcome { verdict, lock_text }
    }

    fn lowered_versions(&self, baseline: &Baseline) -> Vec<Change> {
        fn lowered<T: Ord + ToString>(name: &str, old: Option<T>, new: Option<T>, at: &Location) -> Option<Change> {
            let what = match (old?, new) {
                (old, Some(new)) if new < old => format!("went down from {} to {}", old.to_string(), new.to_string()),
                (_, Some(_)) => return None,
                (_, None) => "was removed".to_owned(),
            };
            Some(Change::new(&rules::VERSION_LOWERED, name, "", at, &what))
        }
        let (Some(old), new) = (&baseline.lock, self.schema) else { return Vec::new() };
        let treespec_location = new.treespec_location.as_ref().unwrap_or(&new.location);
        let version = lowered("SCHEMA_VERSION", old.version, new.version, &new.location);
        let treespec = lowered("TREESPEC_VERSION", old.treespec_version, new.treespec_version, treespec_location);
        version.into_iter().chain(treespec).collect()
    }

    fn unchecked_ids(&self, baselines: &[&Baseline]) -> Option<Diagnostic> {
        let has_ids = self.schema.types.values().flat_map(Definition::fields).any(|field| field.id.is_some());
        let (with, without): (Vec<&Baseline>, Vec<_>) = baselines.iter().partition(|old| old.ids.is_some());
        // A Thrift file states no version, so it is taken to go with a lock.
        let thrift_files = with.iter().filter(|old| old.lock.is_none()).count();
        let uncovered =
            without.iter().filter(|lock| !with.iter().any(|old| old.lock.is_some() && old.version() == lock.version()));
        let labels: Vec<&str> = uncovered.skip(thrift_files).map(|old| old.label.as_str()).collect();
        (has_ids && !labels.is_empty()).then(|| {
            let message =
                format!("field ids cannot be checked against {}: a lock does not hold them", labels.join(" and "));
            Diagnostic::new(Severity::Note, "ids-unchecked", message)
                .in_file(self.schema.location.source.path())
                .help("name the generated Thrift file with `--thrift`, or the old source with `--against`")
        })
    }

    fn lock_remark(&self, lock: &LockFile, all_else_passed: bool) -> Option<Diagnostic> {
        let path = lock.path.display();
        let error = match lock.baseline {
            None => Diagnostic::error(
                rules::LOCK_MISSING.id,
                format!("there is no lock `{path}` yet: create it with `--update`"),
            ),
            Some(_) if lock.is_current || !all_else_passed => return None,
            Some(_) => Diagnostic::error(
                rules::LOCK_STALE.id,
                format!("the lock `{path}` is out of date: run with `--update`"),
            ),
        };
        Some(error.at(self.schema.location.clone()))
    }
}
