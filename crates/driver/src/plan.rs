//! Runs jobs in memory, and refuses outputs that would clash.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

use lockstep_core::{Diagnostic, LARGE_STACK_BYTES, declare_large_stack, on_large_stack};
use rayon::prelude::*;

use crate::dependencies::Dependencies;
use crate::jobs::{Context, Job, Locks, Output, Settings};
use crate::manifest::Manifest;
use crate::paths::Resolver;
use crate::report::Report;

/// Locating a message in the manifest reads it again, so a flood of them is left as it is.
const MAX_LOCATED: usize = 50;

/// A file as a job wants it.
pub(crate) struct File {
    pub(crate) job: String,
    /// As the job names it.
    pub(crate) path: PathBuf,
    /// As reached from the working directory.
    pub(crate) shown: PathBuf,
    /// Absolute, with links followed.
    pub(crate) resolved: PathBuf,
    pub(crate) text: String,
    pub(crate) is_lock: bool,
}

/// Everything that a run would write.
pub(crate) struct Plan {
    pub(crate) files: Vec<File>,
    /// What goes to standard output.
    pub(crate) printed: String,
    /// The resolved paths of inputs and locks, which are never pruned.
    pub(crate) protected: HashSet<PathBuf>,
    pub(crate) report: Report,
}

impl Plan {
    pub(crate) fn make(jobs: &[(&str, &dyn Job)], manifest: Option<&Manifest>, settings: Settings<'_>) -> Plan {
        let run = |&(name, job): &(&str, &dyn Job)| {
            let context = Context::new(settings);
            (name.to_owned(), job.run(&context), context)
        };
        let results: Vec<_> = match jobs {
            [only] if !only.1.is_parallel() => vec![on_large_stack(|| run(only))],
            _ => {
                let pool = rayon::ThreadPoolBuilder::new().stack_size(LARGE_STACK_BYTES);
                let pool =
                    pool.start_handler(|_| declare_large_stack()).build().expect("the system cannot start a thread");
                pool.install(|| jobs.par_iter().with_max_len(1).map(run).collect())
            }
        };

        let mut planner =
            Planner { manifest, settings, resolver: Resolver::default(), report: Report::new(settings.root) };
        let (mut files, mut printed) = (Vec::new(), String::new());
        let (mut inputs, mut locks, mut dependencies) = (HashSet::new(), HashSet::new(), Dependencies::default());
        if let Some(manifest) = manifest {
            inputs.insert(planner.resolve(manifest.source.path()));
            dependencies.add_file(settings.root.join(manifest.source.path()));
        }
        for (name, result, context) in results {
            let (input_accesses, lock_accesses) = (context.loader.accesses(), context.lock_loader.accesses());
            dependencies.variables.extend(context.variables.into_inner().unwrap_or_default());
            inputs.extend(input_accesses.read.iter().map(|path| planner.resolve(path)));
            locks.extend(lock_accesses.read.iter().map(|path| planner.resolve(path)));
            dependencies.add(settings.root, input_accesses);
            dependencies.add(settings.root, lock_accesses);
            let outcome = match result {
                Ok(outcome) => outcome,
                Err(errors) => {
                    errors.into_iter().for_each(|error| planner.refuse(&name, error));
                    continue;
                }
            };
            planner.report.add(outcome.diagnostics);
            planner.report.checks.extend(outcome.verdict);
            for output in outcome.outputs {
                files.extend(planner.place(&name, output, &mut printed));
            }
        }
        planner.refuse_clashes(&files, &inputs, &locks);
        inputs.extend(locks);
        planner.report.dependencies = dependencies;
        Plan { files, printed, protected: inputs, report: planner.report }
    }
}

struct Planner<'a> {
    manifest: Option<&'a Manifest>,
    settings: Settings<'a>,
    resolver: Resolver,
    report: Report,
}

impl Planner<'_> {
    fn resolve(&mut self, input: &Path) -> PathBuf {
        self.resolver.resolve(&self.settings.root.join(input))
    }

    /// Reports an error, at the job's place in the manifest if it has no better one.
    fn refuse(&mut self, job: &str, mut error: Diagnostic) {
        if let Some(manifest) = self.manifest
            && error.location().is_none()
            && self.report.diagnostics.len() < MAX_LOCATED
        {
            let location = manifest.locate(job, error.file());
            error = error.at(location);
        }
        self.report.add([error]);
    }

    fn place(&mut self, job: &str, output: Output, printed: &mut String) -> Option<File> {
        let Output { path, text, is_lock } = output;
        let Some(path) = path else {
            if self.manifest.is_some() {
                self.refuse(job, Diagnostic::error("no-output", format!("job `{job}` needs an `output`")));
            }
            printed.push_str(&text);
            return None;
        };
        if is_lock && self.settings.locks == Locks::Verify {
            return None;
        }
        let stays_below = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if self.settings.out_dir.is_some() && !stays_below {
            let message = format!("`{}` would be written outside the output folder", path.display());
            self.refuse(job, Diagnostic::error("output-escapes", message).in_file(path));
            return None;
        }
        let shown = self.settings.output_root().join(&path);
        Some(File { job: job.to_owned(), resolved: self.resolver.resolve(&shown), path, shown, text, is_lock })
    }

    fn refuse_clashes(&mut self, files: &[File], inputs: &HashSet<PathBuf>, locks: &HashSet<PathBuf>) {
        let ledger = self.manifest.map(|manifest| crate::ledger::path(manifest, self.settings.output_root()));
        let ledger = ledger.map(|path| self.resolver.resolve(&path));
        let mut producers: BTreeMap<&Path, &File> = BTreeMap::new();
        for file in files {
            if inputs.contains(&file.resolved) {
                self.refuse_file(file, "output-is-input", "is both an input and an output".into());
            } else if !file.is_lock && locks.contains(&file.resolved) {
                self.refuse_file(file, "output-is-input", "is a lock, which only its check may write".into());
            } else if ledger.as_ref() == Some(&file.resolved) {
                self.refuse_file(file, "output-clash", "is the ledger of outputs".into());
            } else if let Some(other) = producers.insert(&file.resolved, file) {
                let fault = match (&other.job, &file.job) {
                    (first, second) if first == second => "would be written twice".into(),
                    (first, second) => format!("is an output of both `{first}` and `{second}`"),
                };
                self.refuse_file(file, "output-clash", fault);
            }
        }
        // Sorted paths put what is below a path right after it.
        for (file, next) in producers.values().zip(producers.values().skip(1)) {
            if next.resolved.starts_with(&file.resolved) {
                self.refuse_file(file, "output-clash", format!("is also the folder of `{}`", next.path.display()));
            }
        }
    }

    fn refuse_file(&mut self, file: &File, code: &'static str, fault: String) {
        let error = Diagnostic::error(code, format!("`{}` {fault}", file.path.display()));
        self.refuse(&file.job, error.in_file(&file.path));
    }
}
