//! The manifest's keys for rule levels and approved breaks.

use std::collections::BTreeMap;

use lockstep_core::{Bump, Diagnostic, Diagnostics, Result};
use lockstep_schema::{Approval, Policy};
use serde::Deserialize;

pub(super) type Levels = BTreeMap<String, Level>;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    None,
    Minor,
    Major,
    Refused,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ApprovedBreak {
    /// The rule's id.
    rule: String,
    /// `Type` or `Type.field`, as the finding names it.
    at: String,
    /// Why it is safe. It is shown with the finding.
    reason: String,
    /// What the break asks of the version instead. By default, nothing.
    bump: Option<Level>,
    /// The last version from before the break, such as `[8, 2]`. A later break in the same place is not covered.
    until: Option<[u32; 2]>,
}

pub(super) fn build(levels: &Levels, breaks: &[ApprovedBreak]) -> Result<Policy> {
    let (mut policy, mut errors) = (Policy::default(), Diagnostics::new());
    for (rule, &level) in levels {
        errors.keep(policy.set_level(rule, level.into()));
    }
    for approval in breaks.iter().filter_map(|approved| errors.keep(approved.approval())) {
        policy.approve(approval);
    }
    errors.or_ok(policy)
}

impl ApprovedBreak {
    fn approval(&self) -> Result<Approval, Diagnostic> {
        let mut approval = Approval::new(&self.rule, &self.at, &self.reason)?;
        approval.bump = self.bump.map_or(Bump::None, Bump::from);
        approval.until = self.until.map(Into::into);
        Ok(approval)
    }
}

impl From<Level> for Bump {
    fn from(level: Level) -> Self {
        match level {
            Level::None => Bump::None,
            Level::Minor => Bump::Minor,
            Level::Major => Bump::Major,
            Level::Refused => Bump::Refused,
        }
    }
}
