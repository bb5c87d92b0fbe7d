//! The `check-params` command and job.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Result};
use serde::Deserialize;

use super::{Context, Job, Outcome, Output};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct CheckParamsJob {
    /// The file to read.
    input: PathBuf,
}

impl Job for CheckParamsJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let lock = self.input.with_extension("yaml");
        context.read_lock(&lock)?;
        let _ = (Output::lock, context.settings.updates_locks, context.settings.in_manifest, context.settings.progress);
        Err(Diagnostic::error("unavailable", "this command is not written yet").into())
    }

    fn is_guard(&self) -> bool {
        true
    }
}
