//! The `codegen` command, and the files that it writes for a build system.

use std::path::Path;

use anyhow::Result;

use super::arguments::Codegen;
use super::depfile;
use crate::changes::{Change, Mode};
use crate::paths::{Resolver, portable};
use crate::project::{Caller, Extras};
use crate::{Project, Report, write};

pub(super) fn run(options: &Codegen, caller: Caller<'_>) -> Result<Report> {
    let mut project = options.manifest.as_ref().map_or_else(Project::find, Project::load)?.only(&options.jobs)?;
    if let Some(folder) = &options.out_dir {
        project = project.out_dir(folder);
    }
    let mode = match options {
        Codegen { check: true, .. } => Mode::Check,
        Codegen { list_outputs: true, .. } => Mode::DryRun,
        _ => Mode::Write,
    };
    let side_files: Vec<&Path> = [&options.stamp, &options.depfile].into_iter().filter_map(Option::as_deref).collect();
    let mut report = project.generate(mode, caller, Extras { holds_locks: options.watch, side_files: &side_files })?;
    report.fails_on_change = options.fail_on_change;
    report.fix = fix_command(options, caller.program);
    if options.list_outputs {
        report.changes.clear();
        report.printed = report.outputs().map(|path| portable(path) + "\n").collect();
    }
    if let Some(stamp) = options.stamp.as_ref().filter(|_| report.passed()) {
        if let Some(path) = &options.depfile {
            let (text, warning) = depfile::render(stamp, &report.dependencies);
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
fn fix_command(options: &Codegen, program: &str) -> String {
    let mut words = options.jobs.clone();
    for (flag, path) in [("--manifest", &options.manifest), ("--out-dir", &options.out_dir)] {
        words.extend(path.iter().flat_map(|path| [flag.to_owned(), path.display().to_string()]));
    }
    let quoted = words.iter().map(|word| {
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        if is_plain { format!(" {word}") } else { format!(" '{}'", word.replace('\'', r"'\''")) }
    });
    format!("{program} codegen{}", quoted.collect::<String>())
}
