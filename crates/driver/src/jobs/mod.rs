//! One file per command. A command's flags and its manifest job's keys are one struct.

pub(crate) mod check_header;
pub(crate) mod check_params;
pub(crate) mod check_schema;
mod commands;
mod context;
pub(crate) mod cwrap;
#[cfg(feature = "cli")]
pub(crate) mod explain;
mod generator;
pub(crate) mod guard;
pub(crate) mod header;
pub(crate) mod inspect;
mod pairs;
pub(crate) mod params;
mod platforms;
mod reading;
pub(crate) mod registry;
pub(crate) mod schema;
mod shaping;
pub(crate) mod stubs;
mod template;

use std::path::PathBuf;

use lockstep_core::{Diagnostics, Result, Verdict};

#[cfg(feature = "cli")]
pub(crate) use commands::{ManifestFlag, Request, Update};
pub(crate) use context::{Context, Locks, Progress, Settings};
use generator::generator_job;
pub(crate) use params::Evaluations;
pub(crate) use template::Variables;
use template::{JobTemplate, TemplateOptions};

/// Turns inputs into text in memory. A job reads only through its [`Context`], and writes nothing.
pub(crate) trait Job: Sync {
    /// An `Err` is bad input: exit status 2.
    fn run(&self, context: &Context<'_>) -> Result<Outcome>;

    /// Whether the job spreads its work over threads. Starting them is a large share of any other job's time.
    fn is_parallel(&self) -> bool {
        false
    }

    /// What the job guards, if it is one of those that `check` runs.
    fn guarded(&self) -> Option<Guarded> {
        None
    }

    /// The job's output, if the guard of its input compares with it.
    fn record(&self) -> Option<Record> {
        None
    }
}

/// `word` as a shell takes it, for a message that gives a command.
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// What a job guards, and what it compares that with.
pub(crate) struct Guarded {
    /// The guard's name, such as `schema`.
    pub(crate) kind: &'static str,
    pub(crate) inputs: Vec<PathBuf>,
    /// Where its lock is or would be.
    pub(crate) lock: PathBuf,
    /// The job names that lock itself.
    pub(crate) names_lock: bool,
    pub(crate) against: Vec<String>,
}

/// A generated file that holds what its input's lock leaves out, as a Thrift file holds field ids.
pub(crate) struct Record {
    pub(crate) input: PathBuf,
    pub(crate) output: PathBuf,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) outputs: Vec<Output>,
    /// Outputs that the job could not make this time, because it went on past a bad input. They are not pruned.
    pub(crate) kept: Vec<PathBuf>,
    /// Warnings and notes.
    pub(crate) diagnostics: Diagnostics,
    /// A guard's conclusion about the file that it checked. If it has not passed, no job's output is written.
    pub(crate) verdict: Option<(PathBuf, Verdict)>,
    /// Where the older versions had a guard's inputs, if that was elsewhere.
    pub(crate) moved_from: Vec<PathBuf>,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        vec![output].into()
    }
}

impl From<Vec<Output>> for Outcome {
    fn from(outputs: Vec<Output>) -> Self {
        Outcome { outputs, ..Outcome::default() }
    }
}

pub(crate) struct Output {
    /// `None` is standard output, which a manifest job may not use.
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: String,
    pub(crate) is_lock: bool,
    /// Whether the path comes from the input, so that the user never chose to replace the file that is there.
    pub(crate) has_computed_path: bool,
}

impl Output {
    pub(crate) fn generated(path: Option<PathBuf>, text: String) -> Self {
        Output { path, text, is_lock: false, has_computed_path: false }
    }

    /// A lock's new text. It is written only when locks are being updated, and is never pruned.
    pub(crate) fn lock(path: PathBuf, text: String) -> Self {
        Output { is_lock: true, ..Output::generated(Some(path), text) }
    }
}

// Each is a command and a kind of job in the manifest. `check-schema` is one too: see the macro.
commands::commands! {
    guards {
        /// Check that params keep the byte layouts in their lock or history.
        CheckParams(check_params::CheckParamsJob),
        /// Check that a C header breaks neither old binaries nor old source.
        CheckHeader(check_header::CheckHeaderJob),
    }
    generators {
        /// Generate a lock or types from a schema of Python classes.
        Schema(schema::SchemaJob),
        /// Generate C++, Python or Rust structs from param description files.
        Params(params::ParamsJob),
        /// Generate stubs of the methods that a decorator registers on a class.
        Registry(registry::RegistryJob),
        /// Generate type stubs for Python packages and modules.
        Stubs(stubs::StubsJob),
        /// Generate JSON, Rust or ctypes bindings from a C header.
        Header(header::HeaderJob),
        /// Turn cwrap declarations into JSON.
        Cwrap(cwrap::CwrapJob),
        /// Describe a Python file's functions and classes as JSON.
        Inspect(inspect::InspectJob),
    }
}
