//! A project's own levels for rules, and the breaks that it has approved.

use std::collections::HashMap;

use lockstep_core::{Bump, Diagnostic, Rule};

use super::rules::{FIXED, RULES};
use crate::Version;

/// What a project decides for itself.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    levels: HashMap<&'static str, Bump>,
    pub(super) approvals: Vec<Approval>,
}

/// Leave for one rule to be broken in one place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Approval {
    pub(super) rule: &'static str,
    pub(super) subject: String,
    pub(super) reason: String,
    /// What the break asks of the version instead.
    pub bump: Bump,
    /// The last version from before the break. A comparison with a later one is not covered.
    pub until: Option<Version>,
}

impl Policy {
    /// Makes `rule` ask for `bump`.
    pub fn set_level(&mut self, rule: &str, bump: Bump) -> Result<(), Diagnostic> {
        self.levels.insert(adjustable(rule)?, bump);
        Ok(())
    }

    /// Lets one intended break pass.
    pub fn approve(&mut self, approval: Approval) {
        self.approvals.push(approval);
    }

    pub(super) fn level(&self, rule: &Rule) -> Bump {
        self.levels.get(rule.id).copied().unwrap_or(rule.bump)
    }

    /// The index of the approval that covers a change since `old_version`.
    pub(super) fn approval(&self, rule: &Rule, subject: &str, old_version: Option<Version>) -> Option<usize> {
        self.approvals.iter().position(|approval| {
            approval.rule == rule.id
                && approval.subject == subject
                && approval.until.is_none_or(|until| old_version <= Some(until))
        })
    }
}

impl Approval {
    /// Approves breaking `rule` at `subject`, which is `Type` or `Type.field` as the finding names it.
    pub fn new(rule: &str, subject: &str, reason: &str) -> Result<Self, Diagnostic> {
        let rule = adjustable(rule)?;
        if reason.trim().is_empty() {
            return Err(Diagnostic::error(
                "bad-policy",
                format!("the approval of `{rule}` at `{subject}` needs a reason"),
            ));
        }
        Ok(Approval {
            rule,
            subject: subject.to_owned(),
            reason: reason.trim().to_owned(),
            bump: Bump::None,
            until: None,
        })
    }
}

fn adjustable(id: &str) -> Result<&'static str, Diagnostic> {
    let refuse = |message| Diagnostic::error("bad-policy", message);
    match RULES.iter().find(|rule| rule.id == id) {
        Some(rule) if FIXED.contains(rule) => Err(refuse(format!("the rule `{id}` cannot be changed or approved"))),
        Some(rule) => Ok(rule.id),
        None => Err(refuse(format!("there is no schema rule `{id}`")).suggest(id, RULES.iter().map(|rule| rule.id))),
    }
}
