//! What every guard job shares: its lock, its history, levels and approvals.
//!
//! A guard job declares its struct with [`guard_job!`] and implements [`GuardJob`], which makes it a [`Job`].

mod history;
mod old_side;
pub(crate) mod options;
mod revision;

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, Finding, Loader, Result, Severity, Slashed, Verdict};
use lockstep_guard::{Baseline, Check, Guard, Mode, rules};

use self::history::History;
pub(crate) use self::options::{HasOptions, guard_job};
pub(crate) use self::revision::{Repositories, Revision};
use super::{Context, Guarded, Job, Locks, Outcome, Output, Settings, shell_word};
use crate::codes;
use crate::paths::portable;

type Model<J> = <<J as GuardJob>::Guard as Guard>::Model;
/// An older version, for the guard of job `J`.
pub(crate) type Old<J> = Baseline<<<J as GuardJob>::Guard as Guard>::Snapshot>;

/// Which version of its input a job is asked to load.
#[derive(Clone, Copy)]
pub(crate) enum Side<'a> {
    Today,
    /// The job's own paths, through a loader that serves an older revision.
    Revision,
    /// An older file or folder, in place of the job's input. It is also where a revision has an input that was moved.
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

    /// Every file or folder that it guards.
    fn inputs(&self) -> Vec<&Path> {
        vec![self.input()]
    }

    /// The folders that the user named for imports or includes. Each must exist, and one that was moved is followed.
    fn search_folders(&self) -> Vec<&Path> {
        Vec::new()
    }

    /// The imports that `load` could not follow and went on without, such as those of a library that is not installed.
    fn unresolved_imports(_model: &Model<Self>) -> Vec<Diagnostic> {
        Vec::new()
    }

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

    /// Whether older copies are loaded while today's version is, which takes more memory. It must load in parallel.
    fn loads_copies_meanwhile(&self, _: &Context<'_>) -> bool {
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
        if let Some(verdict) = deleted_inputs(self, context) {
            return Ok(Outcome { verdict: Some((self.input().to_owned(), verdict)), ..Outcome::default() });
        }
        let (mut errors, mut warnings) = (missing_search_folders(self.search_folders(), context), Diagnostics::new());
        let (model, early) = history::load_today(self, context, &mut warnings);
        let model = errors.keep(model);
        let policy = errors.keep(options.policy::<J::Guard>());
        let history = model.as_ref().and_then(|model| errors.keep(History::read(self, context, model, early)));
        let (Some(model), Some(policy), Some(history), []) = (&model, policy, history, &errors[..]) else {
            return Err(errors);
        };
        warnings.extend(history.remarks);
        if warnings.has_errors() {
            return Err(warnings);
        }

        let mut check = Check::new(&guard, model);
        check.policy(policy);
        let (lock, settings) = (context.read_lock(&path)?, context.settings);
        // A job that is compared with history has a lock if there is one, or if the user asks this very command for one.
        let needs_lock = match settings.locks {
            Locks::Update => options.against.is_empty() || settings.has_flags,
            _ => options.against.is_empty() && settings.against.is_empty(),
        };
        // `check --against` treats a manifest's jobs alike, wherever their locks would go. The ledger notices a lost one.
        let insists_on_lock = options.lock.is_some() && (!settings.in_manifest || settings.against.is_empty());
        if lock.is_some() || insists_on_lock || needs_lock {
            check.lock(&path, lock.as_ref())?;
        }
        for old in self.with_own_lock(context, &path, lock.is_some())?.into_iter().chain(history.baselines) {
            check.against(old);
        }

        let checked = check.run(match settings.locks {
            Locks::Verify => Mode::Verify,
            _ if options.force_unsafe => Mode::ForceUpdate,
            _ => Mode::Update,
        });
        // If it has lost all that it had, the findings say more.
        if guard.count(model) == 0 && checked.verdict.findings.iter().all(|finding| !finding.diagnostic.is_error()) {
            let message = format!("`{}` has no {} to guard", portable(self.input()), J::Guard::UNIT);
            let error = Diagnostic::error(codes::NOTHING_TO_CHECK, message).in_file(self.input());
            warnings.push(error.help("check the path, and the options that choose what is read"));
            return Err(warnings);
        }
        let mut outputs = Vec::new();
        // Only an update that is asked for rewrites a lock for its layout alone.
        if !checked.is_lock_current || settings.locks == Locks::Update {
            outputs.extend(checked.lock_text.map(|text| Output::lock(path, text)));
        }
        let verdict = Some((self.input().to_owned(), with_next_steps(checked.verdict, settings)));
        Ok(Outcome { outputs, diagnostics: warnings, verdict, moved_from: history.moved_from, ..Outcome::default() })
    }

    fn guarded(&self) -> Option<Guarded> {
        let inputs = self.inputs().into_iter().map(Path::to_owned).collect();
        let (names_lock, against) = (self.options().lock.is_some(), self.options().against.to_vec());
        Some(Guarded { kind: J::Guard::NAME, inputs, lock: lock_path(self), names_lock, against })
    }
}

pub(super) fn missing_search_folders(folders: Vec<&Path>, context: &Context<'_>) -> Diagnostics {
    let missing = folders.into_iter().filter(|folder| context.loader.kind(folder).is_none());
    let error = |folder: &Path| {
        let message = format!("the search folder `{}` does not exist", folder.slashed());
        Diagnostic::error(lockstep_core::codes::UNREADABLE, message).in_file(folder)
    };
    missing.map(error).collect()
}

/// The verdict on inputs that are gone, and that the lock or a revision shows to have been there. Any other is a typo.
fn deleted_inputs(job: &impl GuardJob, context: &Context<'_>) -> Option<Verdict> {
    let (settings, mut verdict) = (context.settings, Verdict::default());
    for input in job.inputs().into_iter().filter(|input| !settings.root.join(input).exists()) {
        let names = job.options().against.iter().filter(|name| name.starts_with("git:"));
        let names = names.chain(settings.against.iter().filter(|name| settings.is_whole_version(name)));
        let mut revisions = names.filter_map(|name| Revision::open(&context.loader, settings, input, name).ok());
        let older = match revisions.find(|revision| revision.kind(input).is_some()) {
            Some(revision) => revision.label().to_owned(),
            None if settings.in_manifest && job.inputs().len() == 1 => {
                portable(context.read_lock(&lock_path(job)).ok()??.path())
            }
            None => return None,
        };
        // So that a watch or a build sees it come back.
        context.loader.kind(input);
        let message = format!("`{}` was deleted (against {older})", portable(input));
        let error = Diagnostic::error(rules::INPUT_DELETED.id, message).in_file(input);
        let mut finding =
            Finding::new(rules::INPUT_DELETED.bump, error.help("if it was moved, give the guard its new path"));
        finding.subject = portable(input);
        verdict.findings.push(finding);
    }
    (!verdict.findings.is_empty()).then_some(verdict)
}

fn lock_path(job: &impl GuardJob) -> PathBuf {
    job.options().lock.map_or_else(|| job.default_lock(), Path::to_owned)
}

/// Adds the help that depends on how the check was started.
pub(crate) fn with_next_steps(mut verdict: Verdict, settings: Settings<'_>) -> Verdict {
    for finding in verdict.findings.iter_mut().filter(|finding| finding.diagnostic.severity() == Severity::Error) {
        let Some(approval) = &finding.approval else { continue };
        finding.diagnostic = finding.diagnostic.clone().help(if settings.has_flags {
            format!("if it is intended, add --approve {}", shell_word(approval))
        } else {
            format!(
                "if it is intended, run `{}`, which adds this to the manifest: {approval}",
                settings.approve_command()
            )
        });
    }
    let needs_update =
        |remark: &&mut Diagnostic| [rules::LOCK_MISSING.id, rules::LOCK_STALE.id].contains(&remark.code());
    for remark in verdict.remarks.iter_mut().filter(needs_update) {
        *remark = remark.clone().help(settings.how_to_update());
    }
    verdict
}
