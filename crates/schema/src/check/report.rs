//! From changes to a verdict: levels, approvals, the required version, and which findings fail the check.

use indexmap::IndexMap;
use lockstep_core::{Bump, Diagnostic, Finding, Severity, Verdict};

use super::{Baseline, Change, Policy, rules};
use crate::{Schema, Version};

pub(super) struct Report<'a> {
    schema: &'a Schema,
    policy: &'a Policy,
    is_forced: bool,
    /// By version and message, so that a lock and a source of one version give each finding once.
    entries: IndexMap<(Option<Version>, &'static str, String), Weighed<'a>>,
    demands: Vec<Demand<'a>>,
    is_approval_used: Vec<bool>,
    tampering: Vec<Finding>,
}

struct Weighed<'a> {
    change: Change,
    bump: Bump,
    reason: Option<&'a str>,
    labels: Vec<&'a str>,
    /// Whether it is a fault of the schema itself, which no version makes up for.
    is_fault: bool,
}

/// What the changes since one baseline ask for.
struct Demand<'a> {
    baseline: &'a Baseline,
    bump: Bump,
    is_exact: bool,
}

impl<'a> Report<'a> {
    pub(super) fn new(schema: &'a Schema, policy: &'a Policy, is_forced: bool) -> Self {
        let is_approval_used = vec![false; policy.approvals.len()];
        Report {
            schema,
            policy,
            is_forced,
            entries: IndexMap::new(),
            demands: Vec::new(),
            is_approval_used,
            tampering: Vec::new(),
        }
    }

    pub(super) fn add_faults(&mut self, faults: Vec<Change>) {
        faults.into_iter().for_each(|fault| _ = self.add(None, fault));
    }

    pub(super) fn add_changes(&mut self, baseline: &'a Baseline, changes: Vec<Change>, is_the_lock: bool) {
        let bump = changes.into_iter().map(|change| self.add(Some(baseline), change)).max().unwrap_or_default();
        self.demands.push(Demand { baseline, bump, is_exact: is_the_lock });
        if let Some((location, what)) = &baseline.tampering {
            let message = format!("the lock `{}` {what}", baseline.label);
            let error = Diagnostic::error(rules::LOCK_EDITED.id, message).at(location.clone());
            self.tampering.push(if self.is_forced {
                Finding::new(Bump::None, error.with_severity(Severity::Warning))
            } else {
                Finding::new(
                    Bump::Refused,
                    error.help("it was edited by hand or merged: restore it from version control"),
                )
            });
        }
    }

    fn add(&mut self, baseline: Option<&'a Baseline>, change: Change) -> Bump {
        let version = baseline.and_then(Baseline::version);
        let approval = self.policy.approval(change.rule, &change.subject, version).map(|index| {
            self.is_approval_used[index] = true;
            &self.policy.approvals[index]
        });
        let bump = approval.map_or(self.policy.level(change.rule), |approval| approval.bump);
        let reason = approval.map(|approval| approval.reason.as_str());
        let (key, before) = ((version, change.rule.id, change.message.clone()), change.before.clone());
        let entry = Weighed { change, bump, reason, labels: Vec::new(), is_fault: baseline.is_none() };
        let entry = self.entries.entry(key).or_insert(entry);
        entry.change.before = entry.change.before.take().or(before);
        entry.labels.extend(baseline.map(|baseline| baseline.label.as_str()));
        entry.labels.dedup();
        bump
    }

    pub(super) fn finish(mut self) -> Verdict {
        let mut verdict = Verdict::default();
        let is_refused = self.entries.values().any(|entry| entry.bump == Bump::Refused)
            || self.tampering.iter().any(|finding| finding.bump == Bump::Refused);
        if !is_refused {
            let (required, mismatch) = self.version_verdict();
            verdict.required_version = required.map(|version| vec![version.major.into(), version.minor.into()]);
            let severity = if self.is_forced { Severity::Warning } else { Severity::Error };
            verdict.remarks.extend(mismatch.map(|mismatch| mismatch.with_severity(severity)));
        }

        let mut entries: Vec<_> = std::mem::take(&mut self.entries).into_iter().collect();
        let place = |entry: &Weighed<'_>| (entry.change.location.source.path().to_owned(), entry.change.location.span);
        entries.sort_by_cached_key(|(_, entry)| place(entry));
        verdict.findings.append(&mut self.tampering);
        verdict.findings.extend(entries.into_iter().map(|((version, ..), entry)| self.finding(version, entry)));

        let unused = self.policy.approvals.iter().zip(&self.is_approval_used).filter(|(_, is_used)| !**is_used);
        verdict.remarks.extend(unused.map(|(approval, _)| {
            let message = format!("the approval of `{}` at `{}` matches no finding", approval.rule, approval.subject);
            Diagnostic::new(Severity::Note, "unused-approval", message).in_file(self.schema.location.source.path())
        }));
        verdict
    }

    /// The version that the changes ask for, and the error if the schema's is another.
    fn version_verdict(&self) -> (Option<Version>, Option<Diagnostic>) {
        let mismatch =
            |message| Diagnostic::error(rules::VERSION_MISMATCH.id, message).at(self.schema.location.clone());
        let Some(actual) = self.schema.version else {
            let error = self.demands.iter().find(|demand| demand.bump == Bump::Major).map(|demand| {
                let message =
                    format!("there are major changes since {}, and no version to declare them", demand.baseline.label);
                mismatch(message).help("undo or approve them, or add `SCHEMA_VERSION = (1, 1)`")
            });
            return (None, error);
        };
        let asked =
            self.demands.iter().filter_map(|demand| Some((next(demand.baseline.version()?, demand.bump)?, demand)));
        let is_exact = asked.clone().any(|(_, demand)| demand.is_exact);
        let Some((required, demand)) = asked.max_by_key(|(version, demand)| (*version, demand.is_exact)) else {
            return (None, None);
        };
        let error = (actual < required || (is_exact && actual != required)).then(|| {
            let since = Baseline::describe(demand.baseline.version(), &[&demand.baseline.label]);
            let how = if is_exact { "exactly" } else { "at least" };
            let message = format!(
                "the version is {actual}, but the {} change since {since} asks for {how} {required}",
                demand.bump
            );
            mismatch(message).help(format!("set `SCHEMA_VERSION = ({}, {})`", required.major, required.minor))
        });
        (Some(required), error)
    }

    fn finding(&self, old_version: Option<Version>, entry: Weighed<'_>) -> Finding {
        let Weighed { mut change, bump, reason, labels, is_fault } = entry;
        let is_undeclared = match self.schema.version {
            Some(actual) => old_version.and_then(|old| next(old, bump)).is_some_and(|needed| actual < needed),
            None => bump == Bump::Major,
        };
        let severity = match bump {
            Bump::Refused => Severity::Error,
            Bump::None => Severity::Note,
            _ if is_undeclared && !self.is_forced && !is_fault => Severity::Error,
            _ if is_undeclared || is_fault => Severity::Warning,
            _ => Severity::Note,
        };
        if !labels.is_empty() {
            change.message += &format!(" (against {})", Baseline::describe(old_version, &labels));
        }
        if let Some(reason) = reason {
            change.message += &format!("; approved: {reason}");
        }
        let before = change.before.take();
        let mut diagnostic = change.into_error().with_severity(severity);
        if let Some(before) = before {
            diagnostic = diagnostic.also(before, "as it was");
        }
        Finding::new(bump, diagnostic)
    }
}

fn next(old: Version, bump: Bump) -> Option<Version> {
    match bump {
        Bump::Minor => Some(Version { minor: old.minor.saturating_add(1), ..old }),
        Bump::Major => Some(Version { major: old.major.saturating_add(1), minor: 1 }),
        Bump::None | Bump::Refused => None,
    }
}
