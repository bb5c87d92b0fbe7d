//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::jobs::{JobCommand, ManifestFlag, Update, explain};

/// Keeps generated code and stored formats in step with their definitions, without running them.
#[derive(Parser)]
#[command(name = "lockstep", version, no_binary_name = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Command,
    /// How findings and errors are reported.
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    pub(super) format: Format,
    /// Show every change in full, instead of summing up those that pass.
    #[arg(long, global = true, display_order = 100)]
    pub(super) verbose: bool,
    /// Let an output replace a file that Lockstep did not write.
    #[arg(long, global = true, display_order = 100)]
    pub(super) force: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Github,
    Markdown,
    Sarif,
}

// Only the flags of the command that is run are built.
#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Run every guard of the manifest.
    Check(Check),
    /// Write approvals of today's breaks into the manifest, and remove those that match nothing.
    Approve(Approve),
    /// Run the manifest's jobs, and write the files that changed.
    Codegen(Codegen),
    #[command(flatten)]
    Job(Box<JobCommand>),
    /// Explain a rule, or the code of any other message.
    Explain(explain::ExplainJob),
    /// Write a codegen.yaml that guards the models, params and C headers below this folder.
    Init,
    /// Print the manifest's JSON Schema, for editors.
    ManifestSchema,
    /// Print a shell's completions.
    Completions {
        /// The shell.
        shell: clap_complete::Shell,
    },
}

// What `check` and `approve` compare.
#[derive(Args)]
pub(super) struct Comparison {
    /// An older version to compare with as well: `git:REV`, `git:A...B`, `git:PATTERN`, or a copy of the project.
    #[arg(long, value_name = "OLD")]
    pub(super) against: Vec<String>,
    #[command(flatten)]
    pub(super) manifest: ManifestFlag,
}

#[derive(Args)]
pub(super) struct Check {
    /// The guards to run. By default all of them.
    #[arg(value_name = "JOB")]
    pub(super) jobs: Vec<String>,
    #[command(flatten)]
    pub(super) comparison: Comparison,
    #[command(flatten)]
    pub(super) update: Update,
}

#[derive(Args)]
pub(super) struct Approve {
    /// Approve only the findings whose job, rule or subject matches, such as `Order`, `Order.total` or `*-removed`.
    pub(super) pattern: Option<String>,
    /// Why the breaks are safe. Reviewers see it in the manifest.
    #[arg(long, value_name = "TEXT")]
    pub(super) reason: String,
    #[command(flatten)]
    pub(super) comparison: Comparison,
    /// Show the change to the manifest, and write nothing.
    #[arg(long)]
    pub(super) dry_run: bool,
}

#[derive(Args)]
pub(super) struct Codegen {
    /// The jobs to run. By default all of them.
    #[arg(value_name = "JOB")]
    pub(super) jobs: Vec<String>,
    /// Write nothing, show what is out of date, and exit 1 if anything is.
    #[arg(long)]
    pub(super) check: bool,
    /// Write as usual, but exit 1 if any file was created, changed or removed. This suits a commit hook.
    #[arg(long, conflicts_with_all = ["check", "list_outputs", "stamp", "watch"])]
    pub(super) fail_on_change: bool,
    #[command(flatten)]
    pub(super) manifest: ManifestFlag,
    /// Put outputs below this folder. Locks are then checked, and never written.
    #[arg(long, value_name = "DIR")]
    pub(super) out_dir: Option<PathBuf>,
    /// Touch this file after a run that passes.
    #[arg(long, value_name = "FILE")]
    pub(super) stamp: Option<PathBuf>,
    /// Write the stamp's dependencies, listed folders included, for Make or Ninja.
    #[arg(long, value_name = "FILE", requires = "stamp")]
    pub(super) depfile: Option<PathBuf>,
    /// Print the generated files' paths, one a line, and write nothing.
    #[arg(long, conflicts_with_all = ["check", "stamp", "watch"])]
    pub(super) list_outputs: bool,
    /// Run again whenever an input changes, until interrupted. Locks are checked, and never written.
    #[arg(long, conflicts_with = "stamp")]
    pub(super) watch: bool,
}
