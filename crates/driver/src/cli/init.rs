//! The `init` command.

use std::path::Path;

use lockstep_core::{Diagnostic, Loader, Result};

use crate::codes;
use crate::jobs::{Context, Job, Outcome, Output};
use crate::manifest::FILE_NAME;

pub(super) struct InitJob;

impl Job for InitJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        if context.loader.kind(Path::new(FILE_NAME)).is_some() {
            return Err(Diagnostic::error(codes::MANIFEST_EXISTS, format!("`{FILE_NAME}` exists already")).into());
        }
        Ok(Output::generated(Some(FILE_NAME.into()), include_str!("starter.yaml").into()).into())
    }
}
