//! The `init` command.

use std::path::Path;

use lockstep_core::{Diagnostic, Result};

use super::discover::{Proposal, proposals};
use crate::jobs::{Context, Job, Outcome, Output};
use crate::manifest::FILE_NAME;
use crate::paths::portable;
use crate::project::{Caller, run_alone};
use crate::{Report, codes};

const STARTER: &str = include_str!("starter.yaml");
/// The line of the starter that the jobs go below.
const JOBS: &str = "\njobs:\n";

pub(super) fn run(caller: Caller<'_>) -> anyhow::Result<Report> {
    if Path::new(FILE_NAME).exists() {
        return Err(Diagnostic::error(codes::MANIFEST_EXISTS, format!("`{FILE_NAME}` exists already")).into());
    }
    let (mut jobs, mut lines, found) = (String::from(JOBS), Vec::new(), proposals(caller));
    for Proposal { name, input, text, fault } in &found {
        let input = portable(input);
        match fault {
            None => {
                jobs += text;
                lines.push(format!("{name}: guards {input}"));
            }
            Some(fault) => {
                jobs.extend(text.lines().map(|line| line.replacen("  ", "  # ", 1) + "\n"));
                lines.push(format!("{name}: is commented out, since {input} cannot be guarded yet: {fault}"));
            }
        }
        jobs += "\n";
    }
    if found.iter().any(|proposal| proposal.fault.is_none()) {
        lines.push(format!(
            "help: remove what is not stored or public, and then run `{} check --update`",
            caller.program
        ));
    }
    let mut report = run_alone(&WriteManifest(STARTER.replacen(JOBS, &jobs, 1)), None, caller)?;
    report.lines = lines;
    Ok(report)
}

/// Adds what `init` would guard to the error for a missing manifest.
pub(super) fn with_proposals(mut error: Diagnostic, caller: Caller<'_>) -> Diagnostic {
    for proposal in proposals(caller).iter().filter(|proposal| proposal.fault.is_none()) {
        error = error.note(format!("`{} init` would guard `{}`", caller.program, portable(&proposal.input)));
    }
    if error.notes().is_empty() { error.note("`init` would find no models, params or C headers here") } else { error }
}

struct WriteManifest(String);

impl Job for WriteManifest {
    fn run(&self, _: &Context<'_>) -> Result<Outcome> {
        Ok(Output::generated(Some(FILE_NAME.into()), self.0.clone()).into())
    }
}
