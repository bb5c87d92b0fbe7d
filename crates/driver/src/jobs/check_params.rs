//! The `check-params` command and job.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Finding, Result, Severity, Verdict};
use lockstep_params::Lock;
use serde::Deserialize;

use super::params::{Numbering, evaluate};
use super::{Context, Job, Outcome, Output};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct CheckParamsJob {
    /// The description files, which act as one.
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "FILE"))]
    inputs: Vec<PathBuf>,
    /// The lock. By default the first input's name with `.yaml`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    lock: Option<PathBuf>,
    /// The project's own dtypes and their numbers, instead of MegEngine's.
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=NUMBER,...", value_parser = super::params::parse_dtypes))]
    dtypes: Option<Numbering>,
    /// Write the lock even though stored params would be misread.
    #[cfg_attr(feature = "cli", arg(long, requires = "update"))]
    #[serde(skip)]
    force_unsafe: bool,
}

impl Job for CheckParamsJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let definitions = evaluate(context, &self.inputs, self.dtypes.as_ref())?;
        let path = self.lock.clone().unwrap_or_else(|| self.inputs[0].with_extension("yaml"));
        let old = context.read_lock(&path)?.map(|source| Lock::parse(&source)).transpose()?;
        let new = Lock::new(&definitions);
        let mut verdict = old.as_ref().map_or_else(Verdict::default, |old| old.check(&definitions));
        if self.force_unsafe {
            let allow = |found: Finding| Finding::new(found.bump, found.diagnostic.with_severity(Severity::Warning));
            verdict.findings = verdict.findings.into_iter().map(allow).collect();
        }
        let mut outputs = Vec::new();
        if verdict.passed() && old.as_ref() != Some(&new) {
            if context.settings.updates_locks {
                outputs.push(Output::lock(path.clone(), new.to_yaml()?));
            } else if old.is_some() {
                let message = "the changes are compatible, but are not guarded until the lock has them";
                verdict.remarks.push(how_to_update(Diagnostic::warning("lock-stale", message), &path, context));
            } else {
                let message = format!("there is no lock `{}`", path.display());
                verdict.remarks.push(how_to_update(Diagnostic::error("lock-missing", message), &path, context));
            }
        }
        Ok(Outcome { outputs, verdict: Some((self.inputs[0].clone(), verdict)), ..Outcome::default() })
    }

    fn is_guard(&self) -> bool {
        true
    }
}

fn how_to_update(remark: Diagnostic, lock: &Path, context: &Context<'_>) -> Diagnostic {
    remark.in_file(lock).help(if context.settings.in_manifest {
        format!("run `{} check-schema --update`", context.settings.program)
    } else {
        "run this command again with `--update`".into()
    })
}
