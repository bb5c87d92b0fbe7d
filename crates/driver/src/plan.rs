//! Runs jobs in memory, and refuses outputs that would clash.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use lockstep_core::{Diagnostic, MemoryLoader, Result, Severity, Slashed, on_large_stack};
use rayon::prelude::*;

use crate::changes::File;
use crate::codes;
use crate::jobs::{Context, Evaluations, Guarded, Job, Locks, Outcome, Output, Record, Settings};
use crate::ledger::Ledger;
use crate::manifest::Manifest;
use crate::ownership::{self, Loss};
use crate::paths::Resolver;
use crate::protect::{Action, Protected};
use crate::report::Report;
use crate::threads::in_pool;

/// Locating a message in the manifest reads it again, so a flood of them is left as it is.
const MAX_LOCATED: usize = 50;

/// Everything that a run would write.
pub(crate) struct Plan {
    pub(crate) files: Vec<File>,
    /// Resolved outputs, or folders of them, that this run does not make and that are not obsolete.
    pub(crate) kept: HashSet<PathBuf>,
    /// What goes to standard output.
    pub(crate) printed: String,
    /// The guards that came to a verdict.
    pub(crate) guards: Vec<RanGuard>,
    pub(crate) protected: Protected,
    /// Warnings that hold only if the files are written.
    pub(crate) warnings: Vec<Diagnostic>,
    /// Edited outputs, each with the path that it is copied to before it is replaced.
    pub(crate) copies: Vec<(PathBuf, PathBuf)>,
    pub(crate) report: Report,
    /// For each job, the folders that it listed and the paths that it looked for in vain.
    searched: Vec<Vec<PathBuf>>,
    resolver: Resolver,
}

pub(crate) struct RanGuard {
    pub(crate) job: String,
    pub(crate) lock: PathBuf,
    /// Its position among the report's checks.
    pub(crate) check: usize,
    pub(crate) moved_from: Vec<PathBuf>,
}

impl Plan {
    /// Runs the jobs. Call [`refuse_clashes`](Plan::refuse_clashes) before anything is written.
    pub(crate) fn make(jobs: &[(&str, &dyn Job)], settings: Settings<'_>) -> Plan {
        let manifest = settings.manifest;
        let (files, kept, printed, guards, protected, warnings, copies, searched, resolver) = Default::default();
        let report = Report::new(settings.root);
        let mut plan = Plan { files, kept, printed, guards, protected, warnings, copies, report, searched, resolver };
        if let Some(manifest) = manifest {
            let path = settings.root.join(manifest.source.path());
            plan.protected.inputs.insert(plan.resolver.resolve(&path));
            plan.report.dependencies.add_file(path);
        }
        let results = run_all(jobs, settings).unwrap_or_else(|error| {
            plan.report.add([error]);
            Vec::new()
        });
        for (&(name, job), (result, context)) in jobs.iter().zip(results) {
            plan.add_records(job, &context);
            plan.add_reads(context);
            let errors = result.map_or_else(Vec::from_iter, |outcome| plan.add_outcome(name, job, outcome, settings));
            for error in errors {
                refuse(&mut plan.report, manifest, name, error);
            }
        }
        if jobs.len() > 1 && settings.planned.is_none() && plan.report.passed() {
            plan.protect_next_reads(jobs, settings);
        }
        plan
    }

    /// A new output may lie where a job will find it in the next run. That is a clash already in this one.
    fn protect_next_reads(&mut self, jobs: &[(&str, &dyn Job)], settings: Settings<'_>) {
        let new_files: Vec<_> = self.files.iter().filter(|file| !file.is_lock && !file.shown.exists()).collect();
        let mut finders = Vec::new();
        for (&(name, job), searched) in jobs.iter().zip(&self.searched) {
            let others = new_files.iter().filter(|file| file.job != name);
            let on_the_way: HashSet<_> = others.flat_map(|file| file.resolved.ancestors()).collect();
            if !on_the_way.is_empty() && searched.iter().any(|path| on_the_way.contains(&*self.resolver.resolve(path)))
            {
                finders.push((name, job));
            }
        }
        if !finders.is_empty() {
            let planned = new_files.iter().fold(MemoryLoader::new(), |all, file| all.with(&file.resolved, &*file.text));
            let next = Plan::make(&finders, Settings { planned: Some(&Arc::new(planned)), ..settings });
            self.protected.inputs.extend(next.protected.inputs);
        }
    }

    /// What a guard compares with is an input, unless a job makes it from the guard's own input.
    fn add_records(&mut self, job: &dyn Job, context: &Context<'_>) {
        let inputs = job.guarded().map(|guarded| guarded.inputs).unwrap_or_default();
        for path in context.record_loader.accesses().read {
            let is_own = |record: &Record| {
                context.is_same_file(&record.output, &path)
                    && inputs.iter().any(|input| context.is_same_file(&record.input, input))
            };
            if job.guarded().is_some() && !context.settings.records.iter().any(is_own) {
                let path = context.settings.root.join(path);
                self.protected.inputs.insert(self.resolver.resolve(&path));
                self.report.dependencies.add_file(path);
            }
        }
    }

    fn add_reads(&mut self, context: Context<'_>) {
        let (root, Protected { inputs, locks, .. }) = (context.settings.root, &mut self.protected);
        let of_inputs = context.loader.accesses();
        self.searched.push(of_inputs.listed.iter().chain(&of_inputs.missed).map(|path| root.join(path)).collect());
        for (accesses, protected) in [(of_inputs, inputs), (context.lock_loader.accesses(), locks)] {
            protected.extend(accesses.read.iter().map(|path| self.resolver.resolve(&root.join(path))));
            self.report.dependencies.add(root, accesses);
        }
        self.report.dependencies.variables.extend(context.variables.into_inner().unwrap_or_default());
    }

    /// Returns the errors of the outputs that have no proper place.
    fn add_outcome(&mut self, name: &str, job: &dyn Job, outcome: Outcome, settings: Settings<'_>) -> Vec<Diagnostic> {
        self.report.add(outcome.diagnostics);
        if let Some(check) = outcome.verdict {
            if let Some(Guarded { lock, .. }) = job.guarded() {
                let (check, moved_from) = (self.report.checks.len(), outcome.moved_from);
                self.guards.push(RanGuard { job: name.to_owned(), lock, check, moved_from });
            }
            self.report.checks.push(check);
        }
        self.kept.extend(outcome.kept.iter().map(|path| self.resolver.resolve(&settings.output_root().join(path))));
        outcome.outputs.into_iter().filter_map(|output| self.place(name, output, settings).err()).collect()
    }

    fn place(&mut self, job: &str, output: Output, settings: Settings<'_>) -> Result<(), Diagnostic> {
        let Output { path, text, is_lock, has_computed_path } = output;
        let Some(path) = path else {
            if settings.in_manifest {
                return Err(Diagnostic::error(codes::NO_OUTPUT, format!("job `{job}` needs an `output`")));
            }
            // The text may be megabytes long, and there is seldom another.
            self.printed = if self.printed.is_empty() { text } else { std::mem::take(&mut self.printed) + &text };
            return Ok(());
        };
        if is_lock && settings.locks == Locks::Verify {
            return Ok(());
        }
        let stays_below = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if settings.out_dir.is_some() && !stays_below {
            let message = format!("`{}` would be written outside the output folder", path.slashed());
            return Err(Diagnostic::error(codes::OUTPUT_ESCAPES, message).in_file(path));
        }
        let shown = settings.output_root().join(&path);
        let resolved = self.resolver.resolve(&shown);
        self.files.push(File { job: job.to_owned(), resolved, path, shown, text, is_lock, has_computed_path });
        Ok(())
    }

    /// Refuses each file that is protected or in another's way.
    pub(crate) fn refuse_clashes(&mut self, manifest: Option<&Manifest>) {
        let clash = |path: &Path, fault: String| {
            Diagnostic::error(codes::OUTPUT_CLASH, format!("`{}` {fault}", path.slashed()))
        };
        let mut refuse_file =
            |file: &File, error: Diagnostic| refuse(&mut self.report, manifest, &file.job, error.in_file(&file.path));
        let mut producers: BTreeMap<&Path, &File> = BTreeMap::new();
        for file in &self.files {
            let action = if file.is_lock { Action::WriteLock } else { Action::Write(&file.text) };
            if let Err(error) = self.protected.allows(action, &file.resolved, &file.path) {
                refuse_file(file, error);
            } else if let Some(other) = producers.insert(&file.resolved, file) {
                let fault = match (&other.job, &file.job) {
                    (first, second) if first == second => "would be written twice".into(),
                    (first, second) => format!("is an output of both `{first}` and `{second}`"),
                };
                refuse_file(file, clash(&file.path, fault));
            }
        }
        let mut by_lower_case = HashMap::new();
        for file in producers.values() {
            if let Some(other) = by_lower_case.insert(file.resolved.to_string_lossy().to_lowercase(), file) {
                let error =
                    clash(&file.path, format!("and `{}` are one file on Windows and macOS", other.path.slashed()));
                let severity =
                    if cfg!(any(windows, target_os = "macos")) { Severity::Error } else { Severity::Warning };
                refuse_file(file, error.with_severity(severity));
            }
        }
        // Sorted paths put what is below a path right after it.
        for (file, next) in producers.values().zip(producers.values().skip(1)) {
            if next.resolved.starts_with(&file.resolved) {
                refuse_file(file, clash(&file.path, format!("is also the folder of `{}`", next.path.slashed())));
            }
        }
    }

    /// Refuses to replace a file that is not Lockstep's, and plans to keep each edit.
    pub(crate) fn spare_users_text(
        &mut self,
        ledger: Option<&Ledger>,
        settings: Settings<'_>,
        is_forced: bool,
    ) -> anyhow::Result<()> {
        for file in &self.files {
            match ownership::loss(file, ledger)? {
                Loss::Nothing => {}
                Loss::ForeignFile if is_forced => {}
                Loss::ForeignFile => refuse(
                    &mut self.report,
                    settings.manifest,
                    &file.job,
                    ownership::refusal(&file.shown).in_file(&file.path),
                ),
                loss @ (Loss::Edit | Loss::OtherGeneratorsOutput) => {
                    let (copy, warning) = ownership::rescue(file, &loss, settings.repositories);
                    self.copies.extend(copy.map(|copy| (file.shown.clone(), copy)));
                    self.warnings.push(warning);
                }
            }
        }
        Ok(())
    }

    /// The error for a stamp or depfile that would take the place of an output or a protected file.
    pub(crate) fn side_file_clash(&self, path: &Path) -> Option<Diagnostic> {
        let resolved = Resolver::default().resolve(path);
        let taken = self.files.iter().find(|file| file.resolved == resolved).map(|file| {
            Diagnostic::error(codes::OUTPUT_IS_INPUT, format!("`{}` is an output of `{}`", path.slashed(), file.job))
        });
        let error = taken.or_else(|| self.protected.allows(Action::Write(""), &resolved, path).err())?;
        Some(error.help("give the stamp and the depfile paths of their own"))
    }
}

fn run_all<'a>(
    jobs: &[(&'a str, &dyn Job)],
    settings: Settings<'a>,
) -> Result<Vec<(Result<Outcome>, Context<'a>)>, Diagnostic> {
    let evaluations = Arc::<Evaluations>::default();
    let run = |&(name, job): &(&'a str, &dyn Job)| {
        let context = Context::new(settings, name, Arc::clone(&evaluations));
        (job.run(&context), context)
    };
    match jobs {
        [only] if !only.1.is_parallel() => Ok(vec![on_large_stack(|| run(only))]),
        _ => in_pool(|| jobs.par_iter().with_max_len(1).map(run).collect()),
    }
}

/// Reports an error, at the job's place in the manifest if it has no better one.
fn refuse(report: &mut Report, manifest: Option<&Manifest>, job: &str, mut error: Diagnostic) {
    if let Some(manifest) = manifest
        && error.location().is_none()
        && report.diagnostics.len() < MAX_LOCATED
    {
        let location = manifest.locate(job, error.file());
        error = error.at(location);
    }
    report.add([error]);
}
