//! The `check-schema` command and job.

mod git;
mod policy;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, FsLoader, Loader, Result};
use lockstep_schema::{Baseline, Check, LoadOptions, Mode, Schema};
use serde::Deserialize;

use self::git::Revision;
use self::policy::{ApprovedBreak, Levels};
use super::{Context, Job, Outcome, Output};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct CheckSchemaJob {
    /// The Python file that defines the schema.
    // Not required, because a bare `check-schema` checks the manifest.
    #[cfg_attr(feature = "cli", arg(required = false, value_name = "SCHEMA.py"))]
    input: PathBuf,
    /// The lock. By default, the schema's name with `.yaml`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", requires = "input"))]
    lock: Option<PathBuf>,
    /// An older version to compare with as well: a lock, a `.py` file, a `.thrift` file or `git:REV`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "OLD", requires = "input"))]
    against: Vec<String>,
    /// The generated Thrift file that holds the lock's field ids. By default, one beside the lock.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", requires = "input"))]
    thrift: Option<PathBuf>,
    /// A folder to look for imports in, before the schema's own and those above it.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR", requires = "input"))]
    python_path: Vec<PathBuf>,
    /// What some rules ask for in this project: none, minor, major or refused.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(skip))]
    rules: Levels,
    /// Breaks that are intended.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(skip))]
    approve: Vec<ApprovedBreak>,
    /// Write the lock even if the version is wrong or the lock was edited. A refused change still stops it.
    // Not a key: a manifest that forced its lock would guard nothing.
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(long, requires_all = ["update", "input"]))]
    force_unsafe: bool,
}

impl Job for CheckSchemaJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let mut errors = Diagnostics::new();
        let schema = errors.keep(Schema::load(&context.loader, &self.input, &self.load_options()));
        let policy = errors.keep(policy::build(&self.rules, &self.approve));
        let history: Vec<_> = self.against.iter().filter_map(|old| errors.keep(self.read_old(context, old))).collect();
        let (Some(schema), Some(policy), true) = (schema, policy, errors.is_empty()) else { return Err(errors) };

        let mut check = Check::new(&schema);
        check.policy(policy);
        let path = self.lock.clone().unwrap_or_else(|| self.input.with_extension("yaml"));
        let lock = context.read_lock(&path)?;
        // `codegen` updates the locks that there are, but a job that only names history asks for none.
        let is_asked_for = self.lock.is_some() || (context.settings.updates_locks && !context.settings.in_manifest);
        if lock.is_some() || is_asked_for || self.against.is_empty() {
            check.lock(&path, lock.as_ref())?;
        }
        let ids = match &self.thrift {
            Some(thrift) => named_thrift(context, thrift)?,
            None if lock.is_some() => thrift_beside(context, &path)?,
            None => None,
        };
        for old in ids.into_iter().chain(history.into_iter().flatten()) {
            check.against(old);
        }

        let checked = check.run(match (context.settings.updates_locks, self.force_unsafe) {
            (false, _) => Mode::Verify,
            (true, false) => Mode::Update,
            (true, true) => Mode::ForceUpdate,
        });
        let outputs = checked.lock_text.map(|text| Output::lock(path, text)).into_iter().collect();
        Ok(Outcome { outputs, verdict: Some((self.input.clone(), checked.verdict)), ..Outcome::default() })
    }

    fn is_guard(&self) -> bool {
        true
    }
}

impl CheckSchemaJob {
    fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.python_path.clone_from(&self.python_path);
        options
    }

    /// One older version. A lock brings the Thrift file beside it.
    fn read_old(&self, context: &Context<'_>, old: &str) -> Result<Vec<Baseline>> {
        let mut options = self.load_options();
        if let Some(name) = old.strip_prefix("git:") {
            let revision = Revision::open(context.settings.root, &self.input, name)?;
            return Ok(vec![Baseline::from_schema(old, Schema::load(&revision, &self.input, &options)?)]);
        }
        let path = Path::new(old);
        match path.extension().and_then(OsStr::to_str) {
            Some("py" | "pyi") => {
                options.copy_of = Some(self.input.clone());
                Ok(vec![Baseline::from_schema(old, Schema::load(&context.loader, path, &options)?)])
            }
            Some("thrift") => Ok(vec![Baseline::from_thrift(&unrecorded(context).read(path)?)?]),
            _ => {
                let lock = Baseline::from_lock(&context.lock_loader.read(path)?)?;
                Ok(std::iter::once(lock).chain(thrift_beside(context, path)?).collect())
            }
        }
    }
}

/// A Thrift file is usually another job's output, so it is read without being recorded as an input.
fn unrecorded(context: &Context<'_>) -> FsLoader {
    FsLoader::new(context.settings.root)
}

fn named_thrift(context: &Context<'_>, path: &Path) -> Result<Option<Baseline>, Diagnostic> {
    // In a manifest, the job that writes it may not have run yet.
    let source = if context.settings.in_manifest {
        unrecorded(context).try_read(path)?
    } else {
        Some(unrecorded(context).read(path)?)
    };
    source.as_ref().map(Baseline::from_thrift).transpose()
}

/// The ids in the generated Thrift file beside a lock: `NAME.thrift` or, as PyTorch has it, `export_NAME.thrift`.
pub(super) fn thrift_beside(context: &Context<'_>, lock: &Path) -> Result<Option<Baseline>, Diagnostic> {
    let stem = lock.file_stem().unwrap_or_default().display();
    for name in [format!("{stem}.thrift"), format!("export_{stem}.thrift")] {
        let source = unrecorded(context).try_read(&lock.with_file_name(name))?;
        let is_generated = |text: &str| text.lines().nth(1).is_some_and(|line| line.starts_with("// checksum<<"));
        if let Some(source) = source.filter(|source| is_generated(source.text())) {
            return Baseline::from_thrift(&source).map(Some);
        }
    }
    Ok(None)
}
