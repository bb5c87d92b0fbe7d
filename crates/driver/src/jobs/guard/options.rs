//! The flags and keys that every guard job has.

use std::path::Path;

use lockstep_core::{Bump, Diagnostic, Diagnostics, Result};
use lockstep_guard::{Approval, Guard, Policy, Version};
use serde::Deserialize;

/// Declares a guard job's struct: its own fields, and then those that every guard job has.
///
/// On the command line, the struct's input must have the id `input`, and the command must have `--update`.
// `#[serde(flatten)]` would let an unknown key pass, and would lose the line of a bad one.
macro_rules! guard_job {
    ($(#[$meta:meta])* pub(crate) struct $name:ident { $($fields:tt)* }) => {
        $(#[$meta])*
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        pub(crate) struct $name {
            $($fields)*
            /// The lock. By default, the input's name with `.yaml`.
            #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", requires = "input"))]
            lock: Option<std::path::PathBuf>,
            /// An older version to compare with as well: a lock, a source, `git:REV`, `git:A...B` or `git:PATTERN`.
            #[serde(default)]
            #[cfg_attr(feature = "cli", arg(long, value_name = "OLD", requires = "input"))]
            against: Vec<String>,
            /// What a rule asks for in this project: none, minor, major or refused.
            #[serde(default, deserialize_with = "crate::jobs::guard::options::levels")]
            #[cfg_attr(feature = "cli", schemars(with = "crate::jobs::guard::options::LevelMap"))]
            #[cfg_attr(feature = "cli", arg(long, value_name = "RULE=LEVEL", requires = "input"))]
            #[cfg_attr(feature = "cli", arg(value_parser = crate::jobs::guard::options::parse_level))]
            rules: Vec<(String, $crate::jobs::guard::options::Level)>,
            /// A break that is intended, in the form that its finding prints.
            #[serde(default)]
            #[cfg_attr(feature = "cli", arg(long, value_name = "APPROVAL", requires = "input"))]
            #[cfg_attr(feature = "cli", arg(value_parser = crate::jobs::guard::options::parse_approval))]
            approve: Vec<$crate::jobs::guard::options::ApprovedBreak>,
            /// Write the lock despite a break, a wrong version or an edited lock. In a schema, a refused change still
            /// stops it.
            // Not a key: a manifest that forced its lock would guard nothing.
            #[serde(skip)]
            #[cfg_attr(feature = "cli", arg(long, requires_all = ["update", "input"]))]
            force_unsafe: bool,
        }

        impl $crate::jobs::guard::HasOptions for $name {
            fn options(&self) -> $crate::jobs::guard::options::Options<'_> {
                $crate::jobs::guard::options::Options {
                    lock: self.lock.as_deref(),
                    against: &self.against,
                    rules: &self.rules,
                    approve: &self.approve,
                    force_unsafe: self.force_unsafe,
                }
            }

            #[cfg(feature = "cli")]
            fn apply_flags(&mut self, flags: &clap::ArgMatches) -> Result<(), clap::Error> {
                use std::mem::take;
                let (against, rules, approve) = (take(&mut self.against), take(&mut self.rules), take(&mut self.approve));
                clap::FromArgMatches::update_from_arg_matches(self, flags)?;
                self.against.retain(|name| !against.contains(name));
                self.against.splice(..0, against);
                self.rules.splice(..0, rules);
                self.approve.splice(..0, approve);
                Ok(())
            }
        }
    };
}

pub(crate) use guard_job;

/// Implemented by [`guard_job!`].
pub(crate) trait HasOptions {
    fn options(&self) -> Options<'_>;

    /// Changes a manifest's job by the flags of its command. Baselines, levels and approvals add to the job's own.
    #[cfg(feature = "cli")]
    fn apply_flags(&mut self, flags: &clap::ArgMatches) -> Result<(), clap::Error>;
}

pub(crate) struct Options<'a> {
    pub(crate) lock: Option<&'a Path>,
    pub(crate) against: &'a [String],
    pub(crate) rules: &'a [(String, Level)],
    pub(crate) approve: &'a [ApprovedBreak],
    pub(crate) force_unsafe: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    None,
    Minor,
    Major,
    Refused,
}

pub(crate) type LevelMap = std::collections::BTreeMap<String, Level>;

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "an approval such as `{rule: ID, at: NAME, from: OLD, to: NEW, reason: TEXT}`"
)]
pub(crate) struct ApprovedBreak {
    /// The rule's id.
    rule: String,
    /// What changed, such as `Type.field`, as the finding names it.
    at: String,
    /// The old value, as the finding gives it. With neither `from` nor `to`, the approval is open-ended.
    from: Option<String>,
    /// The new value, as the finding gives it.
    to: Option<String>,
    /// Why it is safe. It is shown with the finding.
    reason: String,
    /// What the break asks of the version instead. By default, nothing.
    bump: Option<Level>,
    /// The last version from before the break, such as `[8, 2]`. A comparison with a later one is not covered.
    until: Option<Vec<u64>>,
}

pub(crate) fn levels<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Level)>, D::Error> {
    LevelMap::deserialize(deserializer).map(Vec::from_iter)
}

#[cfg(feature = "cli")]
pub(crate) fn parse_level(text: &str) -> Result<(String, Level), String> {
    let parsed =
        text.split_once('=').and_then(|(rule, level)| Some((rule, clap::ValueEnum::from_str(level, false).ok()?)));
    let (rule, level) = parsed.ok_or("expected RULE=LEVEL, where LEVEL is none, minor, major or refused")?;
    Ok((rule.to_owned(), level))
}

#[cfg(feature = "cli")]
pub(crate) fn parse_approval(text: &str) -> Result<ApprovedBreak, String> {
    lockstep_core::yaml::load(&lockstep_core::Source::new("", text)).map_err(|error| error.message().to_owned())
}

impl Options<'_> {
    pub(super) fn policy<G: Guard>(&self) -> Result<Policy> {
        let (mut policy, mut errors) = (Policy::default(), Diagnostics::new());
        for (rule, level) in self.rules {
            errors.keep(policy.set_level::<G>(rule, Bump::from(*level)));
        }
        for approval in self.approve.iter().filter_map(|approved| errors.keep(approved.approval::<G>())) {
            policy.approve(approval);
        }
        errors.or_ok(policy)
    }
}

impl ApprovedBreak {
    /// An approval that stands beside the manifest's jobs.
    pub(crate) fn of_dropped_guard(&self) -> Result<Approval, Diagnostic> {
        Approval::of_dropped_guard(&self.rule, &self.at, &self.reason)
    }

    fn approval<G: Guard>(&self) -> Result<Approval, Diagnostic> {
        let mut approval = Approval::new::<G>(&self.rule, &self.at, &self.reason)?;
        (approval.from, approval.to) = (self.from.clone(), self.to.clone());
        approval.bump = self.bump.map_or(Bump::None, Bump::from);
        approval.until = self.until.clone().map(Version::new);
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
