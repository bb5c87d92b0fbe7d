//! The `check-schema` command and job.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Result};
use serde::Deserialize;

use super::{Context, Job, Outcome, Output};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct CheckSchemaJob {
    /// The file to read.
    // Not required, because a bare `check-schema` checks the manifest.
    #[cfg_attr(feature = "cli", arg(required = false))]
    input: PathBuf,
}

impl Job for CheckSchemaJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let lock = self.input.with_extension("yaml");
        context.read_lock(&lock)?;
        let _ = (
            Output::lock,
            context.settings.updates_locks,
            context.settings.in_manifest,
            context.settings.progress,
            context.settings.program,
        );
        Err(Diagnostic::error("unavailable", "this command is not written yet").into())
    }

    fn is_guard(&self) -> bool {
        true
    }
}
