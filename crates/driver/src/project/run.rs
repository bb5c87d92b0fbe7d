//! One run, from planning to writing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lockstep_core::{Diagnostic, FsLoader, Slashed};

use super::Project;
use crate::changes::{Change, File, Mode, current_text};
use crate::codes;
use crate::jobs::guard::{Repositories, Revision};
use crate::jobs::{Job, Locks, Progress, Settings, shell_word};
use crate::ledger::Ledger;
use crate::paths::{Resolver, is_stream};
use crate::plan::Plan;
use crate::report::Report;
use crate::write;

/// Who is watching a run.
#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    pub(crate) program: &'a str,
    pub(crate) manifest_flag: &'a str,
    pub(crate) progress: Progress<'a>,
    /// Whether an output may replace a file that Lockstep did not write.
    pub(crate) is_forced: bool,
}

/// What the command line adds to a run of `codegen`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras<'a> {
    /// Leave what the guards compare with as it is. A file that is being edited passes through states that nobody means.
    pub(crate) holds_locks: bool,
    /// Run no guard, since only the names of the outputs are wanted.
    pub(crate) skips_guards: bool,
    /// Files that the caller will write afterwards, such as a stamp. One that clashes fails the run, but stops no output.
    pub(crate) side_files: &'a [&'a Path],
}

impl Project {
    pub(crate) fn generate(&self, mode: Mode, caller: Caller<'_>, extras: Extras<'_>) -> Result<Report> {
        let (locks, repositories) =
            (if self.out_dir.is_none() { Locks::Follow } else { Locks::Verify }, Repositories::default());
        let settings = self.settings(locks, caller, &repositories);
        let _turn = (mode == Mode::Write).then(|| self.take_turn()).transpose()?;
        let mut ledger = self.ledger(settings)?;
        let mut plan = self.plan(settings, |name, job| {
            let is_wanted = self.is_selected(name) || self.compares_with_selected(job);
            is_wanted && !(extras.skips_guards && job.guarded().is_some())
        });
        self.vet(&mut plan, &ledger, settings);
        if !self.selected.is_empty() && mode == Mode::Write {
            self.protect_other_jobs_inputs(&mut plan, &ledger, settings)?;
        }
        if extras.holds_locks && plan.report.passed() {
            self.hold_locks(&mut plan, settings)?;
        }
        if mode == Mode::Write && plan.report.passed() {
            plan.spare_users_text(Some(&ledger), settings, caller.is_forced)?;
        }
        if !plan.report.passed() {
            return Ok(plan.report);
        }
        if self.manifest.jobs.is_empty() {
            let warning = Diagnostic::warning(codes::NO_JOBS, "the manifest has no jobs");
            plan.report.add([warning.in_file(self.manifest.source.path())]);
        }
        if self.out_dir.is_none() {
            plan.report.add(ledger.unused_locks(&self.claimed_locks()).map(|name| {
                let message = format!("no job names the lock `{name}`, so it guards nothing");
                Diagnostic::warning(codes::LOCK_LEFT_BEHIND, message)
                    .in_file(name)
                    .help("delete it if that is intended")
            }));
        }

        let mut removals = Vec::new();
        if self.selected.is_empty() {
            let pruned = ledger.prune(&plan.files, &plan.kept, &plan.protected)?;
            plan.report.add(pruned.warnings);
            removals = pruned.removals;
        }
        ledger.record(&plan.files);
        if self.out_dir.is_none() {
            self.list_locks(&mut ledger, &plan);
        }
        let is_stale_if_changed = mode == Mode::Write || !ledger.only_lacks_newer_keys();
        let clashes: Vec<_> = extras.side_files.iter().filter_map(|path| plan.side_file_clash(path)).collect();
        let mut report = finish(plan, removals, is_stale_if_changed.then_some(ledger), mode)?;
        report.add(clashes);
        Ok(report)
    }

    /// Runs only the jobs that guard a lock or history.
    pub(crate) fn check_locks(&self, update: Option<Mode>, caller: Caller<'_>) -> Result<Report> {
        let repositories = Repositories::default();
        let settings = self.settings(locks_for(update), caller, &repositories);
        let _turn = (update == Some(Mode::Write)).then(|| self.take_turn()).transpose()?;
        let mut ledger = self.ledger(settings)?;
        let plan = self.plan_guards(&ledger, settings);
        self.list_locks(&mut ledger, &plan);
        finish(plan, Vec::new(), update.map(|_| ledger), update.unwrap_or(Mode::Check))
    }

    /// Runs the selected guards in memory, or else all of them and the check that none was dropped.
    pub(super) fn plan_guards(&self, ledger: &Ledger, settings: Settings<'_>) -> Plan {
        let mut plan = std::thread::scope(|scope| {
            // git takes as long to start as a small project to read, so it starts meanwhile. Each guard reports a failure.
            for name in settings.against.iter().filter(|name| name.starts_with("git:")) {
                let open = move || drop(Revision::open(&FsLoader::new(settings.root), settings, Path::new(""), name));
                _ = std::thread::Builder::new().spawn_scoped(scope, open);
            }
            self.plan(settings, |name, job| self.is_selected(name) && job.guarded().is_some())
        });
        self.vet(&mut plan, ledger, settings);
        if self.selected.is_empty() && plan.report.exit_status() != 2 {
            match self.dropped_guards(&plan, ledger, settings) {
                Ok(verdict) if verdict.diagnostics().next().is_none() => {}
                Ok(verdict) => plan.report.checks.push((self.manifest.source.path().to_owned(), verdict)),
                Err(errors) => plan.report.add(errors),
            }
        }
        for name in self.selected.iter().filter(|name| self.manifest.jobs[*name].job().guarded().is_none()) {
            let error = Diagnostic::error(codes::NOTHING_TO_CHECK, format!("the job `{name}` is no guard"));
            plan.report.add([error.at(self.manifest.locate(name, None))]);
        }
        if self.guarded.is_empty() && plan.report.passed() {
            let error = Diagnostic::error(codes::NOTHING_TO_CHECK, "the manifest has no guard");
            plan.report.add([error.at(self.manifest.locate_jobs()).help("add one, such as a `check-schema` job")]);
        }
        plan
    }

    pub(super) fn take_turn(&self) -> Result<Option<std::fs::File>> {
        if let Some(folder) = &self.out_dir {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot create `{}`", folder.slashed()))?;
        }
        Ok(write::take_turn(self.out_dir.as_ref().unwrap_or(&self.manifest.root)))
    }

    pub(super) fn settings<'a>(
        &'a self,
        locks: Locks,
        caller: Caller<'a>,
        repositories: &'a Repositories,
    ) -> Settings<'a> {
        let (root, out_dir, target) = (&self.manifest.root, self.out_dir.as_deref(), self.target.as_deref());
        Settings {
            root,
            out_dir,
            target,
            records: &self.records,
            manifest: Some(&self.manifest),
            against: &self.against,
            in_manifest: true,
            has_flags: self.has_flags,
            ..alone(locks, caller, repositories)
        }
    }

    pub(super) fn ledger(&self, settings: Settings<'_>) -> Result<Ledger, Diagnostic> {
        Ledger::load(&self.manifest.root.join(self.manifest.source.path()), settings.output_root())
    }

    fn plan(&self, settings: Settings<'_>, is_wanted: impl Fn(&str, &dyn Job) -> bool) -> Plan {
        let jobs: Vec<_> = self.jobs().filter(|(name, job)| is_wanted(name, *job)).collect();
        Plan::make(&jobs, settings)
    }

    pub(super) fn resolve(&self, path: &Path) -> PathBuf {
        Resolver::default().resolve(&self.manifest.root.join(path))
    }

    /// Whether `job` is a guard that compares with a selected job's output, which must not change behind its back.
    fn compares_with_selected(&self, job: &dyn Job) -> bool {
        let Some(guarded) = job.guarded() else { return false };
        let mut records = self.jobs().filter(|(name, _)| self.is_selected(name)).filter_map(|(_, job)| job.record());
        records.any(|record| guarded.inputs.iter().any(|input| self.resolve(&record.input) == self.resolve(input)))
    }

    /// If an output would replace more than its own last version, that may be the input of a job that is not being run.
    fn protect_other_jobs_inputs(&self, plan: &mut Plan, ledger: &Ledger, settings: Settings<'_>) -> Result<()> {
        for file in &plan.files {
            if !file.is_lock
                && file.shown.is_file()
                && !is_stream(&file.resolved)
                && !ledger.vouches_for(&file.path, &current_text(&file.shown)?.unwrap_or_default())
            {
                let others = self.plan(settings, |name, _| !self.is_selected(name));
                plan.protected.inputs.extend(others.protected.inputs);
                plan.refuse_clashes(Some(&self.manifest));
                break;
            }
        }
        Ok(())
    }

    pub(super) fn claimed_locks(&self) -> HashSet<PathBuf> {
        self.guarded.iter().map(|guarded| self.resolve(&guarded.lock)).collect()
    }

    /// Adds the errors that only the whole manifest and its ledger show.
    fn vet(&self, plan: &mut Plan, ledger: &Ledger, settings: Settings<'_>) {
        let claimed = self.claimed_locks();
        plan.protected.locks.extend(claimed.iter().filter(|lock| lock.exists()).cloned());
        plan.protected.ledger = Some(Resolver::default().resolve(ledger.path()));
        plan.refuse_clashes(Some(&self.manifest));
        if self.out_dir.is_some() {
            return;
        }
        // A lock starts anew only if the update can be meant for no other job.
        let may_restart = settings.locks == Locks::Update && (!self.selected.is_empty() || self.guarded.len() == 1);
        for guard in plan.guards.iter().filter(|guard| claimed.contains(&self.resolve(&guard.lock))) {
            let (_, verdict) = &mut plan.report.checks[guard.check];
            let restart = format!(
                "run `{} check {} --update{}`",
                settings.program,
                shell_word(&guard.job),
                settings.manifest_flag
            );
            let Some(error) = ledger.lost_lock(&guard.lock, &claimed, &restart) else { continue };
            if may_restart {
                let message =
                    format!("the lock `{}` starts anew, and accepts the input as it is", guard.lock.slashed());
                verdict.remarks.push(Diagnostic::warning(error.code(), message).in_file(&guard.lock));
            } else {
                verdict.remarks.retain(|remark| remark.code() != lockstep_guard::rules::LOCK_MISSING.id);
                verdict.remarks.push(error);
            }
        }
    }

    fn list_locks(&self, ledger: &mut Ledger, plan: &Plan) {
        let mut not_run = self.claimed_locks();
        let mut locks = Vec::new();
        for guard in &plan.guards {
            if not_run.remove(&self.resolve(&guard.lock)) {
                locks.push(guard.lock.as_path());
            }
        }
        // A guard that is not being run may have lost its lock.
        ledger.forget_locks(&not_run);
        ledger.record_locks(locks.into_iter(), &plan.files);
    }

    /// Takes the locks out of the plan, and the existing outputs that a guard compares with.
    fn hold_locks(&self, plan: &mut Plan, settings: Settings<'_>) -> Result<()> {
        let guarded: HashSet<_> =
            self.guarded.iter().flat_map(|guarded| &guarded.inputs).map(|input| self.resolve(input)).collect();
        let records = self.records.iter().filter(|record| guarded.contains(&self.resolve(&record.input)));
        let records: HashSet<_> = records.map(|record| self.resolve(&record.output)).collect();
        let is_held = |file: &mut File| file.is_lock || (records.contains(&file.resolved) && file.shown.exists());
        for file in plan.files.extract_if(.., is_held) {
            plan.kept.insert(file.resolved.clone());
            if let Some(Change { shown, .. }) = Change::for_file(file, &HashSet::new())? {
                let message = format!("`{}` is out of date, and `--watch` leaves it as it is", shown.slashed());
                let help =
                    format!("run `{} codegen{}` when the change is complete", settings.program, settings.manifest_flag);
                plan.report.add([Diagnostic::warning(lockstep_guard::rules::LOCK_STALE.id, message).help(help)]);
            }
        }
        Ok(())
    }
}

/// Runs one job from the command line. It keeps no ledger.
pub(crate) fn run_alone(job: &dyn Job, update: Option<Mode>, caller: Caller<'_>) -> Result<Report> {
    let repositories = Repositories::default();
    let settings = alone(locks_for(update), caller, &repositories);
    let mut plan = Plan::make(&[("", job)], settings);
    plan.refuse_clashes(None);
    let _turn = (!plan.files.is_empty()).then(|| write::take_turn(Path::new("")));
    if plan.report.passed() {
        plan.spare_users_text(None, settings, caller.is_forced)?;
    }
    finish(plan, Vec::new(), None, update.unwrap_or(Mode::Write))
}

/// The settings of a job that is in no manifest.
fn alone<'a>(locks: Locks, caller: Caller<'a>, repositories: &'a Repositories) -> Settings<'a> {
    let Caller { program, manifest_flag, progress, .. } = caller;
    let root = Path::new("");
    Settings {
        root,
        out_dir: None,
        target: None,
        locks,
        planned: None,
        records: &[],
        manifest: None,
        against: &[],
        repositories,
        in_manifest: false,
        has_flags: true,
        program,
        manifest_flag,
        progress,
    }
}

fn locks_for(update: Option<Mode>) -> Locks {
    if update.is_some() { Locks::Update } else { Locks::Verify }
}

/// Unless a job has failed, finds how the disk differs from the plan, and does with that what `mode` says.
fn finish(plan: Plan, removals: Vec<Change>, ledger: Option<Ledger>, mode: Mode) -> Result<Report> {
    let Plan { files, printed, warnings, copies, mut report, .. } = plan;
    if !report.passed() {
        return Ok(report);
    }
    report.add(warnings);
    report.printed = printed;
    report.outputs = files.iter().filter(|file| !file.is_lock).map(|file| file.shown.clone()).collect();
    let removed: HashSet<_> = removals.iter().map(|removal| removal.resolved.as_path()).collect();
    let change = |file| Change::for_file(file, &removed).transpose();
    report.changes = files.into_iter().filter_map(change).collect::<Result<_>>()?;
    let ledger = ledger.and_then(Ledger::into_file).and_then(change).transpose()?;
    report.changes.extend(removals);
    // Last, so that a run that is killed forgets no file that it has yet to remove.
    report.changes.extend(ledger);
    report.mode = mode;
    if mode == Mode::Write {
        for (file, copy) in copies {
            write::keep_copy(&file, &copy)?;
        }
        write::apply(&report.changes)?;
    }
    Ok(report)
}
