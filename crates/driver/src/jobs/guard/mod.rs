//! What every guard job shares: its lock, its history, levels and approvals.
//!
//! A guard job declares its struct with [`guard_job!`] and implements [`GuardJob`], which makes it a [`Job`].

mod git;
mod history;
pub(crate) mod options;

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Severity, Verdict};
use lockstep_guard::{Baseline, Check, Guard, Mode, rules};

pub(crate) use self::options::{HasOptions, guard_job};
use super::{Context, Guarded, Job, Locks, Outcome, Output, Settings, shell_word};

type Model<J> = <<J as GuardJob>::Guard as Guard>::Model;
/// An older version, for the guard of job `J`.
pub(crate) type Old<J> = Baseline<<<J as GuardJob>::Guard as Guard>::Snapshot>;

/// Which version of its input a job is asked to load.
#[derive(Clone, Copy)]
pub(crate) enum Side<'a> {
    Today,
    /// The job's own paths, through a loader that serves the git revision with this name.
    Revision(&'a str),
    /// An older file or folder, in place of the job's input.
    Copy(&'a Path),
}

/// What is particular to one kind of guard job.
pub(crate) trait GuardJob: HasOptions + Sync + Sized {
    type Guard: Guard;
    /// A file named by `--against` is an older source if it has one of these extensions. So is a folder.
    const SOURCE_EXTENSIONS: &'static [&'static str];

    fn guard(&self) -> Self::Guard;

    /// The file or folder that the report names.
    fn input(&self) -> &Path;

    /// Reads one version through `loader`, and never through the context's own. Warnings are shown for every side.
    fn load(
        &self,
        context: &Context<'_>,
        loader: &dyn Loader,
        side: Side<'_>,
        warnings: &mut Diagnostics,
    ) -> Result<Model<Self>>;

    /// See [`Job::is_parallel`].
    fn loads_in_parallel(&self) -> bool {
        false
    }

    fn default_lock(&self) -> PathBuf {
        self.input().with_extension("yaml")
    }

    /// Whether a file that an older version read belongs to the system, so that all versions are meant to share it.
    fn is_system_file(_old: &Model<Self>, _path: &Path) -> bool {
        false
    }

    /// Files that hold what the job's own lock leaves out.
    fn with_own_lock(&self, _context: &Context<'_>, _lock: &Path, _exists: bool) -> Result<Vec<Old<Self>>> {
        Ok(Vec::new())
    }

    /// Reads a file named by `--against` that is no source. By default it is a lock.
    fn read_stored(&self, context: &Context<'_>, path: &Path) -> Result<Vec<Old<Self>>> {
        Ok(vec![read_old_lock(self, context, path)?])
    }
}

pub(crate) fn read_old_lock<J: GuardJob>(job: &J, context: &Context<'_>, path: &Path) -> Result<Old<J>, Diagnostic> {
    Baseline::from_lock(&job.guard(), &context.lock_loader.read(path)?)
}

impl<J: GuardJob> Job for J {
    fn is_parallel(&self) -> bool {
        self.loads_in_parallel()
    }

    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let (options, guard, path) = (self.options(), self.guard(), lock_path(self));
        let (mut errors, mut warnings) = (Diagnostics::new(), Diagnostics::new());
        let model = errors.keep(self.load(context, &context.loader, Side::Today, &mut warnings));
        let policy = errors.keep(options.policy::<J::Guard>());
        let history = errors.keep(history::read(self, context, &mut warnings));
        let (Some(model), Some(policy), Some(history)) = (model, policy, history) else { return Err(errors) };
        if warnings.has_errors() {
            return Err(warnings);
        }

        let mut check = Check::new(&guard, &model);
        check.policy(policy);
        let (lock, settings) = (context.read_lock(&path)?, context.settings);
        // A job that only names history has a lock if there is one, or if the user asks this very command for one.
        let is_asked_for = options.lock.is_some() || (settings.locks == Locks::Update && !settings.in_manifest);
        if lock.is_some() || is_asked_for || options.against.is_empty() {
            check.lock(&path, lock.as_ref())?;
        }
        for old in self.with_own_lock(context, &path, lock.is_some())?.into_iter().chain(history) {
            check.against(old);
        }

        let checked = check.run(match settings.locks {
            Locks::Verify => Mode::Verify,
            _ if options.force_unsafe => Mode::ForceUpdate,
            _ => Mode::Update,
        });
        // Only an update that is asked for rewrites a lock for its layout alone.
        let text = checked.lock_text.filter(|_| !checked.is_lock_current || settings.locks == Locks::Update);
        let outputs = Vec::from_iter(text.map(|text| Output::lock(path, text)));
        let verdict = Some((self.input().to_owned(), with_next_steps(checked.verdict, settings)));
        Ok(Outcome { outputs, diagnostics: warnings, verdict, ..Outcome::default() })
    }

    fn guarded(&self) -> Option<Guarded> {
        Some(Guarded { input: self.input().to_owned(), lock: lock_path(self) })
    }
}

fn lock_path(job: &impl GuardJob) -> PathBuf {
    job.options().lock.map_or_else(|| job.default_lock(), Path::to_owned)
}

/// Adds the help that depends on how the check was started.
pub(crate) fn with_next_steps(mut verdict: Verdict, settings: Settings<'_>) -> Verdict {
    for finding in verdict.findings.iter_mut().filter(|finding| finding.diagnostic.severity() == Severity::Error) {
        let Some(approval) = &finding.approval else { continue };
        finding.diagnostic = finding.diagnostic.clone().help(if settings.in_manifest {
            format!("if it is intended, add this to the job's `approve` list: {approval}")
        } else {
            format!("if it is intended, add --approve {}", shell_word(approval))
        });
    }
    let needs_update =
        |remark: &&mut Diagnostic| [rules::LOCK_MISSING.id, rules::LOCK_STALE.id].contains(&remark.code());
    for remark in verdict.remarks.iter_mut().filter(needs_update) {
        *remark = remark.clone().help(settings.how_to_update());
    }
    verdict
}
