//! A manifest, and the runs that can be made of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lockstep_core::{Diagnostic, Diagnostics};

use crate::changes::Change;
use crate::jobs::{Job, Locks, Progress, Record, Settings};
use crate::ledger::{self, Ledger};
use crate::manifest::{self, Manifest};
use crate::plan::Plan;
use crate::report::Report;
use crate::write;

/// The jobs of one manifest.
///
/// A mistake in an input or a broken rule is part of a run's [`Report`]. An `Err` means that the
/// manifest or the ledger could not be read, or that a file could not be written.
pub struct Project {
    manifest: Manifest,
    records: Vec<Record>,
    selected: Vec<String>,
    out_dir: Option<PathBuf>,
    target: Option<String>,
}

/// What to do with the files that a run makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Write,
    /// Report the differences as faults.
    Check,
    /// Report the differences as what would be written.
    DryRun,
}

/// Who is watching a run.
#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    pub(crate) program: &'a str,
    pub(crate) progress: Progress<'a>,
}

const LIBRARY: Caller<'static> = Caller { program: "lockstep", progress: &|_, _| {} };

impl Project {
    /// Reads a manifest.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Project> {
        let manifest = Manifest::load(manifest.as_ref())?;
        let records = manifest.jobs.values().filter_map(|kind| kind.job().record()).collect();
        Ok(Project { manifest, records, selected: Vec::new(), out_dir: None, target: None })
    }

    /// Reads the nearest `codegen.yaml` in the working directory or above it.
    pub fn find() -> Result<Project> {
        Project::load(manifest::find()?)
    }

    /// Runs only the named jobs, and prunes nothing. No names means every job.
    pub fn only(mut self, jobs: impl IntoIterator<Item = impl Into<String>>) -> Result<Project> {
        self.selected = jobs.into_iter().map(Into::into).collect();
        let known = &self.manifest.jobs;
        let unknown = self.selected.iter().filter(|name| !known.contains_key(*name)).map(|name| {
            Diagnostic::error("unknown-job", format!("there is no job `{name}`"))
                .in_file(self.manifest.root.join(self.manifest.source.path()))
                .suggest(name, known.keys().map(String::as_str))
        });
        unknown.collect::<Diagnostics>().or_ok(())?;
        Ok(self)
    }

    /// Puts outputs and the ledger below `folder`. Locks are then checked, and never written.
    #[must_use]
    pub fn out_dir(mut self, folder: impl Into<PathBuf>) -> Project {
        self.out_dir = Some(folder.into());
        self
    }

    /// Names the Rust triple that is being built for. A job on a C header follows it, unless it names a platform.
    #[must_use]
    pub fn target(mut self, triple: impl Into<String>) -> Project {
        self.target = Some(triple.into());
        self
    }

    /// Brings outputs and locks up to date. If any job fails, nothing is written.
    pub fn write(&self) -> Result<Report> {
        self.generate(Mode::Write, LIBRARY)
    }

    /// Reports what [`write`](Project::write) would change, and changes nothing.
    pub fn check(&self) -> Result<Report> {
        self.generate(Mode::Check, LIBRARY)
    }

    pub(crate) fn generate(&self, mode: Mode, caller: Caller<'_>) -> Result<Report> {
        let settings = self.settings(if self.out_dir.is_none() { Locks::Follow } else { Locks::Verify }, caller);
        let _turn = (mode == Mode::Write).then(|| self.take_turn()).transpose()?;
        let mut plan = self.plan(settings, |_| true);
        if !plan.report.passed() {
            return Ok(plan.report);
        }
        if self.manifest.jobs.is_empty() {
            let warning = Diagnostic::warning("no-jobs", "the manifest has no jobs");
            plan.report.add([warning.in_file(self.manifest.source.path())]);
        }
        let mut ledger = Ledger::load(ledger::path(&self.manifest, settings.output_root()))?;
        let removals = if self.selected.is_empty() { ledger.prune(&mut plan)? } else { Vec::new() };
        let ledger = ledger.record(&plan.files);
        let mut report = compare(plan)?;
        report.changes.extend(removals);
        // Last, so that a run that is killed forgets no file that it has yet to remove.
        report.changes.extend(ledger.map(Change::for_file).transpose()?.flatten());
        finish(report, mode)
    }

    /// Runs only the jobs that guard a lock or history.
    pub(crate) fn check_locks(&self, update: Option<Mode>, caller: Caller<'_>) -> Result<Report> {
        let _turn = (update == Some(Mode::Write)).then(|| self.take_turn()).transpose()?;
        let plan = self.plan(self.settings(locks_for(update), caller), |job| job.guarded().is_some());
        finish(compare(plan)?, update.unwrap_or(Mode::Check))
    }

    fn take_turn(&self) -> Result<Option<std::fs::File>> {
        if let Some(folder) = &self.out_dir {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot create `{}`", folder.display()))?;
        }
        Ok(write::take_turn(self.out_dir.as_ref().unwrap_or(&self.manifest.root)))
    }

    fn settings<'a>(&'a self, locks: Locks, Caller { program, progress }: Caller<'a>) -> Settings<'a> {
        let (root, out_dir) = (&self.manifest.root, self.out_dir.as_deref());
        Settings {
            root,
            out_dir,
            target: self.target.as_deref(),
            locks,
            records: &self.records,
            in_manifest: true,
            program,
            progress,
        }
    }

    fn plan(&self, settings: Settings<'_>, is_wanted: fn(&dyn Job) -> bool) -> Plan {
        let named =
            self.manifest.jobs.iter().filter(|(name, _)| self.selected.is_empty() || self.selected.contains(name));
        let jobs: Vec<_> =
            named.map(|(name, kind)| (name.as_str(), kind.job())).filter(|(_, job)| is_wanted(*job)).collect();
        Plan::make(&jobs, Some(&self.manifest), settings)
    }
}

/// Runs one job from the command line. It keeps no ledger.
pub(crate) fn run_alone(
    job: &dyn Job,
    update: Option<Mode>,
    Caller { program, progress }: Caller<'_>,
) -> Result<Report> {
    let root = Path::new("");
    let settings = Settings {
        root,
        out_dir: None,
        target: None,
        locks: locks_for(update),
        records: &[],
        in_manifest: false,
        program,
        progress,
    };
    let plan = Plan::make(&[("", job)], None, settings);
    let _turn = (!plan.files.is_empty()).then(|| write::take_turn(root));
    finish(compare(plan)?, update.unwrap_or(Mode::Write))
}

fn locks_for(update: Option<Mode>) -> Locks {
    if update.is_some() { Locks::Update } else { Locks::Verify }
}

/// The plan's report, with its differences from the disk unless a job has failed.
fn compare(Plan { files, printed, mut report, .. }: Plan) -> Result<Report> {
    if report.passed() {
        report.printed = printed;
        report.outputs = files.iter().filter(|file| !file.is_lock).map(|file| file.shown.clone()).collect();
        report.changes =
            files.into_iter().filter_map(|file| Change::for_file(file).transpose()).collect::<Result<_>>()?;
    }
    Ok(report)
}

fn finish(mut report: Report, mode: Mode) -> Result<Report> {
    report.mode = mode;
    if mode == Mode::Write {
        write::apply(&report.changes)?;
    }
    Ok(report)
}
