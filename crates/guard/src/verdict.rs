//! From changes to a verdict: levels, approvals, the required version, and which findings fail the check.

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use lockstep_core::{Bump, Diagnostic, Finding, Location, Severity, Source, Verdict};

use crate::baseline::Seal;
use crate::policy::{PLACEHOLDER_REASON, approval_text, is_fixed, unused_note};
use crate::{Approval, Baseline, Change, Guard, Numbering, Policy, Version, codes, rules};

/// Collects the changes of one check, and turns them into its verdict.
pub(crate) struct VerdictBuilder<'a, G> {
    guard: &'a G,
    policy: &'a Policy,
    version: Option<Version>,
    location: Option<Location>,
    is_forced: bool,
    entries: IndexMap<Key, RatedChange<'a>>,
    demands: Vec<Demand<'a>>,
    is_approval_used: Vec<bool>,
    edited_locks: Vec<Finding>,
}

/// Equal for one change seen through a lock and through a source of the same version, so that it is reported once.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    since: Option<Version>,
    rule: &'static str,
    message: String,
    values: [Option<String>; 2],
}

struct RatedChange<'a> {
    change: Change,
    bump: Bump,
    approval: Option<&'a Approval>,
    /// The baselines that it is a change from. A fault of the model itself has none.
    labels: Vec<&'a str>,
}

/// The version that the changes since one baseline ask for.
struct Demand<'a> {
    required: Version,
    since: Version,
    label: &'a str,
    bump: Bump,
    is_exact: bool,
}

impl<'a, G: Guard> VerdictBuilder<'a, G> {
    pub(crate) fn new(
        guard: &'a G,
        policy: &'a Policy,
        version: Option<Version>,
        location: Option<Location>,
        is_forced: bool,
    ) -> Self {
        let is_approval_used = vec![false; policy.approvals.len()];
        let (entries, demands, edited_locks) = Default::default();
        VerdictBuilder { guard, policy, version, location, is_forced, entries, demands, is_approval_used, edited_locks }
    }

    pub(crate) fn add_faults(&mut self, faults: Vec<Change>) {
        for fault in faults {
            self.add(fault, None, None);
        }
    }

    pub(crate) fn add_changes(&mut self, old: &'a Baseline<G::Snapshot>, mut changes: Vec<Change>, is_the_lock: bool) {
        if let Some(revision) = &old.revision {
            name_revision(&mut changes, revision);
        }
        let (label, since) = (old.label(), self.guard.version(old.snapshot()));
        let bumps = changes.into_iter().map(|change| self.add(change, Some(label), since.as_ref()));
        let bump = bumps.max().unwrap_or_default();
        if let Some(since) = since
            && let Some(required) = G::NUMBERING.next(&since, bump)
        {
            let is_exact = is_the_lock && G::NUMBERING == Numbering::Counted;
            self.demands.push(Demand { required, since, label, bump, is_exact });
        }
        if let Seal::Broken(location, what) = &old.seal {
            self.edited_locks.push(self.edited_lock(format!("the lock `{label}` {what}"), location));
        }
    }

    fn edited_lock(&self, message: String, location: &Location) -> Finding {
        let error = Diagnostic::error(rules::LOCK_EDITED.id, message).at(location.clone());
        if self.is_forced {
            return Finding::new(Bump::None, error.with_severity(Severity::Warning));
        }
        Finding::new(Bump::Refused, error.help("it was edited by hand or merged: restore it from version control"))
    }

    fn add(&mut self, mut change: Change, label: Option<&'a str>, since: Option<&Version>) -> Bump {
        let approval = self.policy.approval(&change, since).map(|index| {
            self.is_approval_used[index] = true;
            &self.policy.approvals[index]
        });
        let bump = approval.map_or(self.policy.level(&change), |approval| approval.bump);
        change.location = change.location.or_else(|| self.location.clone());
        let values = [change.from.clone(), change.to.clone()];
        let key = Key { since: since.cloned(), rule: change.rule, message: change.message.clone(), values };
        let before = change.before.take();
        let entry = self.entries.entry(key).or_insert(RatedChange { change, bump, approval, labels: Vec::new() });
        entry.bump = entry.bump.max(bump);
        entry.change.before = entry.change.before.take().or(before);
        entry.labels.extend(label);
        entry.labels.dedup();
        bump
    }

    pub(crate) fn finish(mut self) -> Verdict {
        let mut entries: Vec<_> = std::mem::take(&mut self.entries).into_iter().collect();
        entries.sort_by_cached_key(|(_, entry)| {
            entry.change.location.as_ref().map(|location| (location.source.path().to_owned(), location.span))
        });
        let open_ended: Vec<_> = entries.iter().filter_map(|(_, entry)| open_ended_approval(entry)).collect();

        let mut verdict = Verdict::default();
        verdict.findings.append(&mut self.edited_locks);
        verdict.findings.extend(entries.into_iter().map(|(key, entry)| self.finding(key.since.as_ref(), entry)));
        if let Some(demand) = self.highest_demand()
            && verdict.bump() != Bump::Refused
        {
            verdict.required_version = Some(demand.required.numbers().to_vec());
            verdict.remarks.extend(self.version_mismatch(demand));
        }
        verdict.remarks.extend(open_ended);
        verdict.unused_approvals = (0..self.policy.approvals.len()).filter(|&at| !self.is_approval_used[at]).collect();
        let unused = unused_note(self.policy.approvals.as_slice(), &verdict.unused_approvals);
        verdict
            .remarks
            .extend(unused.map(|note| self.location.iter().fold(note, |note, at| note.in_file(at.source.path()))));
        verdict
    }

    fn highest_demand(&self) -> Option<&Demand<'a>> {
        self.version.as_ref()?;
        self.demands.iter().max_by_key(|demand| (&demand.required, demand.is_exact))
    }

    fn version_mismatch(&self, Demand { required, since, label, bump, .. }: &Demand<'_>) -> Option<Diagnostic> {
        let (actual, is_exact) = (self.version.as_ref()?, self.demands.iter().any(|demand| demand.is_exact));
        if actual == required || (actual > required && !is_exact) {
            return None;
        }
        let how = if is_exact { "exactly" } else { "at least" };
        let message = format!(
            "the version is {actual}, but the {bump} change since {since} in {label} asks for {how} {required}"
        );
        let mismatch = Diagnostic::new(self.unless_forced(), rules::VERSION_MISMATCH.id, message);
        Some(self.location.iter().cloned().fold(mismatch, Diagnostic::at).help(self.guard.how_to_declare(required)))
    }

    fn unless_forced(&self) -> Severity {
        if self.is_forced { Severity::Warning } else { Severity::Error }
    }

    fn severity(&self, since: Option<&Version>, entry: &RatedChange<'_>) -> Severity {
        match entry.bump {
            Bump::Refused if G::CAN_FORCE_REFUSALS || entry.change.rule == rules::SCOPE_NARROWED.id => {
                self.unless_forced()
            }
            Bump::Refused => Severity::Error,
            Bump::None => Severity::Note,
            _ if entry.labels.is_empty() => Severity::Warning,
            bump if G::NUMBERING.declares(since, self.version.as_ref(), bump) => Severity::Note,
            _ => self.unless_forced(),
        }
    }

    fn finding(&self, since: Option<&Version>, entry: RatedChange<'_>) -> Finding {
        let severity = self.severity(since, &entry);
        let RatedChange { mut change, bump, approval, labels } = entry;
        let can_be_approved = bump >= Bump::Major && approval.is_none() && !is_fixed::<G>(change.rule);
        let to_paste = can_be_approved.then(|| approval_text(&change, PLACEHOLDER_REASON));
        if !labels.is_empty() {
            let version = since.map(|version| format!("{version} in ")).unwrap_or_default();
            change.message += &format!(" (against {version}{})", labels.join(" and "));
        }
        if let Some(approval) = approval {
            change.message += &format!("; approved: {}", approval.reason);
        }
        let (witness, subject, is_always_listed) =
            (change.witness.take(), change.subject.clone(), change.is_always_listed);
        let mut finding = Finding::new(bump, change.into_error().with_severity(severity));
        finding.witness = witness;
        finding.approval = to_paste;
        finding.subject = subject;
        finding.is_approved = approval.is_some();
        finding.is_always_listed = is_always_listed;
        finding
    }
}

fn open_ended_approval(RatedChange { change, approval, .. }: &RatedChange<'_>) -> Option<Diagnostic> {
    let Approval { rule, subject, reason, .. } = approval.filter(|approval| !approval.names(change))?;
    let message =
        format!("the approval of `{rule}` at `{subject}` is open-ended, so it would cover the next break too");
    let warning = Diagnostic::warning(codes::OPEN_ENDED_APPROVAL, message);
    let warning = warning.help(format!("name this one change: {}", approval_text(change, reason)));
    Some(change.location.iter().cloned().fold(warning, Diagnostic::at))
}

fn name_revision(changes: &mut [Change], revision: &str) {
    let mut renamed = HashMap::<PathBuf, Source>::new();
    for before in changes.iter_mut().filter_map(|change| change.before.as_mut()) {
        let source = renamed.entry(before.source.path().to_owned());
        before.source = source.or_insert_with(|| before.source.at_revision(revision)).clone();
    }
}
