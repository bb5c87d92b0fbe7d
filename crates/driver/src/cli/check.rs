//! The `check` and `approve` commands, and a guard's own command on an input that a manifest guards.

use std::any::TypeId;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, StringValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory};
use lockstep_core::{Diagnostic, Slashed};

use super::arguments::{Approve, Arguments, Comparison};
use super::codegen::path_flag;
use super::init;
use crate::changes::Mode;
use crate::jobs::{Guarded, Job};
use crate::paths::{Resolver, path_from, relative};
use crate::project::{Caller, baseline_from, run_alone};
use crate::{Project, Report, codes, manifest};

/// The flags of a guard that are about one run. Any other changes what is guarded, or how.
const RUN_FLAGS: &[&str] =
    &["against", "approve", "rules", "lock", "force_unsafe", "update", "dry_run", "format", "verbose", "force"];

pub(super) fn check(
    jobs: &[String],
    comparison: &Comparison,
    update: Option<Mode>,
    caller: Caller<'_>,
) -> Result<Report> {
    let caller = Caller { manifest_flag: &path_flag("--manifest", comparison.manifest.path.as_deref()), ..caller };
    load(comparison, caller)?.only(jobs)?.check_locks(update, caller)
}

pub(super) fn approve(
    Approve { pattern, reason, comparison, dry_run }: &Approve,
    caller: Caller<'_>,
) -> Result<Report> {
    let caller = Caller { manifest_flag: &path_flag("--manifest", comparison.manifest.path.as_deref()), ..caller };
    let mode = if *dry_run { Mode::DryRun } else { Mode::Write };
    load(comparison, caller)?.approve(reason, pattern.as_deref(), mode, caller)
}

fn load(Comparison { against, manifest }: &Comparison, caller: Caller<'_>) -> Result<Project> {
    let found = manifest.path.clone().map_or_else(manifest::find, Ok);
    Ok(Project::load(found.map_err(|error| init::with_proposals(error, caller))?)?.against(against))
}

/// Runs a guard's own command. If a manifest guards that input, the flags change its job, and replace no more.
pub(super) fn check_input(
    job: &dyn Job,
    update: Option<Mode>,
    arguments: &[OsString],
    caller: Caller<'_>,
) -> Result<Report> {
    let named = job.guarded().context("the command is no guard")?;
    let Some(mut project) = project_of(&named)? else { return run_alone(job, update, caller) };
    let (flags, other_flags) = parse_flags(arguments, project.root())?;
    let has_own_lock = project.apply_flags(&flags)?;
    if update.is_none() || other_flags.is_empty() || !has_own_lock {
        return project.check_locks(update, caller);
    }
    // The job's lock is written with the job's options alone. The check has to pass with both.
    let as_asked = project.check_locks(Some(Mode::DryRun), caller)?;
    if !as_asked.passed() {
        return Ok(as_asked);
    }
    let (mut project, mut run_flags) = (project_of(&named)?.context("the manifest has changed")?, flags);
    for flag in &other_flags {
        run_flags.try_clear_id(flag.get_id().as_str())?;
    }
    project.apply_flags(&run_flags)?;
    let mut report = project.check_locks(update, caller)?;
    let names: Vec<_> = other_flags.iter().filter_map(Arg::get_long).map(|name| format!("`--{name}`")).collect();
    let message =
        format!("the manifest guards this input, so its lock follows the job's keys and not {}", names.join(" or "));
    report.add([Diagnostic::new(lockstep_core::Severity::Note, codes::USAGE, message)]);
    Ok(report)
}

/// The nearest manifest, above the input or the working directory, that guards the input. Those guards are selected.
fn project_of(named: &Guarded) -> Result<Option<Project>> {
    let mut resolver = Resolver::default();
    let (here, input) = (resolver.resolve(Path::new("")), resolver.resolve(&named.inputs[0]));
    for folder in input.ancestors().chain(here.ancestors().filter(|folder| !input.starts_with(folder))) {
        let path = relative(&here, folder).join(manifest::FILE_NAME);
        let Ok(text) = fs::read(&path) else { continue };
        match Project::load(&path) {
            Ok(mut project) => {
                if project.select_guards_of(named) {
                    return Ok(Some(project));
                }
            }
            // Other tools have a file of this name too.
            Err(error) if String::from_utf8_lossy(&text).contains(&format!("check-{}", named.kind)) => {
                return Err(error);
            }
            Err(_) => {}
        }
    }
    Ok(None)
}

/// The flags that the user gave, with their paths as seen from `root`, and those among them that are not [`RUN_FLAGS`].
fn parse_flags(arguments: &[OsString], root: &Path) -> Result<(ArgMatches, Vec<Arg>)> {
    let from_root = |flag: Arg| {
        let root = root.to_owned();
        if flag.get_id() == "against" {
            flag.value_parser(StringValueParser::new().map(move |name| baseline_from(&root, &name)))
        } else if flag.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
            flag.value_parser(PathBufValueParser::new().map(move |path| value_from(&root, &path)))
        } else {
            flag
        }
    };
    let mut parser = Arguments::command();
    // Until it is built, a command has no flags.
    parser.build();
    parser = parser.mut_subcommands(|command| command.mut_args(from_root));
    let (name, mut flags) =
        parser.try_get_matches_from_mut(arguments)?.remove_subcommand().context("there is no command")?;
    let mut other_flags = Vec::new();
    for flag in parser.find_subcommand(name).into_iter().flat_map(|command| command.get_arguments()) {
        let id = flag.get_id().as_str();
        let is_given =
            flags.try_contains_id(id).unwrap_or(false) && flags.value_source(id) == Some(ValueSource::CommandLine);
        if flag.is_positional() || !is_given {
            _ = flags.try_clear_id(id);
        } else if !RUN_FLAGS.contains(&id) {
            other_flags.push(flag.clone());
        }
    }
    Ok((flags, other_flags))
}

/// A flag's path, or its `TRIPLE=DIR`, as seen from `root`.
fn value_from(root: &Path, value: &Path) -> PathBuf {
    match value.to_str().and_then(|text| text.split_once('=')) {
        Some((triple, folder)) if !value.exists() => {
            format!("{triple}={}", path_from(root, folder.as_ref()).slashed()).into()
        }
        _ => path_from(root, value),
    }
}
