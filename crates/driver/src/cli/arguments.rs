//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::jobs::{check_params, check_schema, cwrap, explain, header, inspect, params, registry, schema, stubs};
use crate::project::Mode;

/// Keeps generated code and stored formats in step with their definitions, without running them.
#[derive(Parser)]
#[command(name = "lockstep", version, no_binary_name = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Command,
    /// How findings and errors are reported.
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    pub(super) format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Github,
    Markdown,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run the manifest's jobs, and write the files that changed.
    Codegen(Codegen),
    /// Check a schema against its lock or history; with no file, check every lock in the manifest.
    CheckSchema {
        #[command(flatten)]
        job: Option<check_schema::CheckSchemaJob>,
        #[command(flatten)]
        update: Update,
        /// The manifest, instead of the nearest codegen.yaml.
        #[arg(long, value_name = "FILE", conflicts_with = "CheckSchemaJob")]
        manifest: Option<PathBuf>,
    },
    /// Check that params keep the byte layouts in their lock.
    CheckParams {
        #[command(flatten)]
        job: check_params::CheckParamsJob,
        #[command(flatten)]
        update: Update,
    },
    /// Generate a lock or types from a schema of Python dataclasses.
    Schema(schema::SchemaJob),
    /// Generate C++, Python or Rust structs from param description files.
    Params(params::ParamsJob),
    /// Generate stubs of the methods that a decorator registers on a class.
    Registry(registry::RegistryJob),
    /// Generate type stubs for Python packages and modules.
    Stubs(stubs::StubsJob),
    /// Generate JSON, Rust or ctypes bindings from a C header.
    Header(header::HeaderJob),
    /// Print cwrap declarations as JSON.
    Cwrap(cwrap::CwrapJob),
    /// Print a Python file's functions and classes as JSON.
    Inspect(inspect::InspectJob),
    /// Explain a rule.
    Explain(explain::ExplainJob),
    /// Write a starter codegen.yaml in this folder.
    Init,
    /// Print the manifest's JSON Schema, for editors.
    ManifestSchema,
    /// Print a shell's completions.
    Completions {
        /// The shell.
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct Codegen {
    /// The jobs to run. By default all of them.
    #[arg(value_name = "JOB")]
    pub(super) jobs: Vec<String>,
    /// Write nothing, show what is out of date, and exit 1 if anything is.
    #[arg(long)]
    pub(super) check: bool,
    /// The manifest, instead of the nearest codegen.yaml.
    #[arg(long, value_name = "FILE")]
    pub(super) manifest: Option<PathBuf>,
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
    /// Run again whenever an input changes, until interrupted.
    #[arg(long, conflicts_with = "stamp")]
    pub(super) watch: bool,
}

#[derive(Args)]
pub(super) struct Update {
    /// Write the lock if the check passes, or create it if there is none.
    #[arg(long)]
    update: bool,
    /// Show what --update would write, and write nothing.
    #[arg(long, requires = "update")]
    dry_run: bool,
}

impl Update {
    pub(super) fn mode(&self) -> Option<Mode> {
        self.update.then_some(if self.dry_run { Mode::DryRun } else { Mode::Write })
    }
}
