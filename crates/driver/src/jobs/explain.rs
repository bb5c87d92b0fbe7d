//! The `explain` command.

use lockstep_core::{Diagnostic, Result};

use super::{Context, Job, Outcome};

#[derive(clap::Args)]
pub(crate) struct ExplainJob {
    /// The rule's id.
    id: Option<String>,
}

impl Job for ExplainJob {
    fn run(&self, _: &Context<'_>) -> Result<Outcome> {
        Err(Diagnostic::error("unavailable", format!("no rule {:?}", self.id)).into())
    }
}
