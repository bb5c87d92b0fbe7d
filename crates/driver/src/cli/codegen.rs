//! The `codegen` command, and the files that it writes for a build system.

use std::path::Path;

use anyhow::Result;

use super::arguments::Codegen;
use super::depfile;
use crate::changes::{Change, Mode, current_text};
use crate::jobs::shell_word;
use crate::paths::{Resolver, portable};
use crate::project::{Caller, Extras};
use crate::{Project, Report, ownership, write};

pub(super) fn run(options: &Codegen, caller: Caller<'_>) -> Result<Report> {
    let caller = Caller { manifest_flag: &path_flag("--manifest", options.manifest.path.as_deref()), ..caller };
    let mut project = options.manifest.path.as_ref().map_or_else(Project::find, Project::load)?.only(&options.jobs)?;
    if let Some(folder) = &options.out_dir {
        project = project.out_dir(folder);
    }
    let mode = match options {
        Codegen { check: true, .. } => Mode::Check,
        Codegen { list_outputs: true, .. } => Mode::DryRun,
        _ => Mode::Write,
    };
    let side_files: Vec<&Path> = [&options.stamp, &options.depfile].into_iter().filter_map(Option::as_deref).collect();
    let mut report = project.generate(
        mode,
        caller,
        Extras { holds_locks: options.watch, skips_guards: options.list_outputs, side_files: &side_files },
    )?;
    report.fails_on_change = options.fail_on_change;
    report.fix = fix_command(options, caller);
    if options.list_outputs {
        report.changes.clear();
        report.printed = report.outputs().map(|path| portable(path) + "\n").collect();
    }
    if report.passed()
        && let Some(stamp) = &options.stamp
    {
        if let Some(path) = &options.depfile {
            if !caller.is_forced && path.is_file() && !depfile::is_ours(&current_text(path)?.unwrap_or_default()) {
                report.add([ownership::refusal(path)]);
                return Ok(report);
            }
            let (text, warning) = depfile::render(stamp, project.root(), &report.dependencies);
            report.add(warning);
            replace(path, text)?;
        }
        // Last, since writing the depfile makes its folder newer, and that folder may be a dependency.
        write::touch(stamp)?;
    }
    Ok(report)
}

fn replace(path: &Path, text: String) -> Result<()> {
    let resolved = Resolver::default().resolve(path);
    write::apply(&[Change {
        shown: path.to_owned(),
        resolved,
        old: None,
        new: Some(text),
        is_lock: false,
        own_folders: 0,
    }])
}

/// The same run without `--check`, as a shell would take it.
fn fix_command(options: &Codegen, Caller { program, manifest_flag, .. }: Caller<'_>) -> String {
    let jobs: String = options.jobs.iter().map(|job| format!(" {}", shell_word(job))).collect();
    format!("{program} codegen{jobs}{manifest_flag}{}", path_flag("--out-dir", options.out_dir.as_deref()))
}

/// A flag and its path with a space before them, or nothing if there is no path.
pub(super) fn path_flag(flag: &str, path: Option<&Path>) -> String {
    path.map(|path| format!(" {flag} {}", shell_word(&path.to_string_lossy()))).unwrap_or_default()
}
