//! A project's own levels for rules, and the changes that it has approved.

use std::collections::HashMap;
use std::fmt::Write;

use lockstep_core::{Bump, Diagnostic, Severity, yaml};

use crate::{Change, Guard, Version, codes, rules};

/// What stands for the reason in an approval that is printed to be pasted.
pub(crate) const PLACEHOLDER_REASON: &str = "why it is safe";

/// What a project decides for itself.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    levels: HashMap<&'static str, Bump>,
    pub(crate) approvals: Vec<Approval>,
    /// The positions in `approvals` of those for each subject.
    by_subject: HashMap<String, Vec<usize>>,
}

/// Permission for one change.
///
/// With neither `from` nor `to` it is open-ended: it covers every breach of its rule at its subject, with a warning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Approval {
    pub(crate) rule: &'static str,
    pub(crate) subject: String,
    pub(crate) reason: String,
    /// The old value, as the finding gives it.
    pub from: Option<String>,
    /// The new value, as the finding gives it.
    pub to: Option<String>,
    /// What the change asks of the version instead.
    pub bump: Bump,
    /// The last version from before the change. A comparison with a later one is not covered.
    pub until: Option<Version>,
}

impl Policy {
    /// Makes one of `G`'s rules ask for `bump`.
    pub fn set_level<G: Guard>(&mut self, rule: &str, bump: Bump) -> Result<(), Diagnostic> {
        self.levels.insert(adjustable::<G>(rule)?, bump);
        Ok(())
    }

    /// Lets an intended change pass.
    pub fn approve(&mut self, approval: Approval) {
        self.by_subject.entry(approval.subject.clone()).or_default().push(self.approvals.len());
        self.approvals.push(approval);
    }

    pub(crate) fn level(&self, change: &Change) -> Bump {
        self.levels.get(change.rule).copied().unwrap_or(change.bump)
    }

    /// The position of the approval that covers a change since `old_version`. One that names the change comes first.
    pub(crate) fn approval(&self, change: &Change, old_version: Option<&Version>) -> Option<usize> {
        let applies = |&index: &usize| {
            let approval = &self.approvals[index];
            approval.rule == change.rule && approval.until.as_ref().is_none_or(|until| old_version <= Some(until))
        };
        let mut candidates = self.by_subject.get(&change.subject)?.iter().copied().filter(applies);
        let exact = candidates.clone().find(|&index| self.approvals[index].names(change));
        exact.or_else(|| candidates.find(|&index| self.approvals[index].has_no_values()))
    }
}

impl Approval {
    /// Approves a breach of one of `G`'s rules at `subject`, as the finding names it.
    pub fn new<G: Guard>(rule: &str, subject: &str, reason: &str) -> Result<Self, Diagnostic> {
        Self::checked(adjustable::<G>(rule)?, subject, reason)
    }

    /// Approves that `subject` is no longer guarded. `rule` must be [`GUARD_DROPPED`](rules::GUARD_DROPPED).
    pub fn of_dropped_guard(rule: &str, subject: &str, reason: &str) -> Result<Self, Diagnostic> {
        if rule != rules::GUARD_DROPPED.id {
            return Err(refuse(format!("the approval of `{rule}` at `{subject}` belongs in its guard's job")));
        }
        Self::checked(rules::GUARD_DROPPED.id, subject, reason)
    }

    /// Refuses what is no reason. The error is the end of a sentence about the approval.
    pub fn check_reason(reason: &str) -> Result<(), String> {
        let reason = reason.trim().trim_end_matches('.');
        if reason.is_empty() {
            return Err("needs a reason".to_owned());
        }
        // The second is how the help spells the flag's value.
        if reason.eq_ignore_ascii_case(PLACEHOLDER_REASON) || reason == "TEXT" {
            return Err(format!("still has the placeholder `{reason}` for a reason: say what makes the change safe"));
        }
        Ok(())
    }

    fn checked(rule: &'static str, subject: &str, reason: &str) -> Result<Self, Diagnostic> {
        let (subject, reason) = (subject.to_owned(), reason.trim().to_owned());
        Self::check_reason(&reason).map_err(|why| refuse(format!("the approval of `{rule}` at `{subject}` {why}")))?;
        Ok(Approval { rule, subject, reason, from: None, to: None, bump: Bump::None, until: None })
    }

    pub(crate) fn names(&self, change: &Change) -> bool {
        (&self.from, &self.to) == (&change.from, &change.to)
    }

    fn has_no_values(&self) -> bool {
        self.from.is_none() && self.to.is_none()
    }
}

/// One note for the approvals at `positions`, which match nothing.
pub(crate) fn unused_note(approvals: &[Approval], positions: &[usize]) -> Option<Diagnostic> {
    let Approval { rule, subject, .. } = &approvals[*positions.first()?];
    let others = if positions.len() > 1 { format!(", and nor do {} more", positions.len() - 1) } else { String::new() };
    let message = format!("the approval of `{rule}` at `{subject}` matches no finding{others}");
    Some(Diagnostic::new(Severity::Note, codes::UNUSED_APPROVAL, message))
}

/// The approval of `change` as one line of YAML.
pub(crate) fn approval_text(change: &Change, reason: &str) -> String {
    let mut text = format!("{{rule: {}, at: {}", change.rule, yaml::flow_scalar(&change.subject));
    for (key, value) in [("from", &change.from), ("to", &change.to)] {
        if let Some(value) = value {
            _ = write!(text, ", {key}: {}", yaml::flow_scalar(value));
        }
    }
    format!("{text}, reason: {}}}", yaml::flow_scalar(reason))
}

/// A finding's printed approval, with `reason` in place of the placeholder.
pub fn with_reason(printed: &str, reason: &str) -> String {
    let start = printed.strip_suffix(&format!("{PLACEHOLDER_REASON}}}")).unwrap_or(printed);
    format!("{start}{}}}", yaml::flow_scalar(reason))
}

pub(crate) fn is_fixed<G: Guard>(id: &str) -> bool {
    id != rules::SCOPE_NARROWED.id && rules::SHARED.iter().chain(G::FIXED_RULES).any(|rule| rule.id == id)
}

fn adjustable<G: Guard>(id: &str) -> Result<&'static str, Diagnostic> {
    if is_fixed::<G>(id) {
        return Err(refuse(format!("the rule `{id}` cannot be changed or approved")));
    }
    let ids = || G::RULES.iter().chain([&rules::SCOPE_NARROWED]).map(|rule| rule.id);
    let unknown = || refuse(format!("there is no {} rule `{id}`", G::NAME)).suggest(id, ids());
    ids().find(|known| *known == id).ok_or_else(unknown)
}

fn refuse(message: String) -> Diagnostic {
    Diagnostic::error(codes::BAD_POLICY, message)
}
