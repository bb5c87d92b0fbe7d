//! The `header` command and job.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Result};
use serde::Deserialize;

use super::{Context, Job, Outcome, Output};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct HeaderJob {
    /// The file to read.
    input: PathBuf,
    /// The file to write, instead of standard output.
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE"))]
    output: Option<PathBuf>,
}

impl Job for HeaderJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        context.template(None)?;
        context.previous_output(&self.input)?;
        let _ = (Output::generated, &self.output);
        Err(Diagnostic::error("unavailable", "this command is not written yet").into())
    }
}
