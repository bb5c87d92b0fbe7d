//! What a job can see of the world.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use lockstep_core::{Diagnostic, FsLoader, Loader, MemoryLoader, Source};

use super::guard::Repositories;
use super::{Evaluations, JobTemplate, Record, TemplateOptions, shell_word};
use crate::manifest::Manifest;
use crate::paths::Resolver;

/// Told how many of a job's files are done, and how many there are.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// What a run may do to locks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Locks {
    /// Nothing. A missing or stale lock is reported.
    Verify,
    /// Bring them up to date along with the outputs, as `codegen` does.
    Follow,
    /// Write them because the user asked for that with `--update`.
    Update,
}

/// What is the same for every job of a run.
#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    /// Where a job's paths start: the manifest's folder, or empty for the working directory.
    pub(crate) root: &'a Path,
    /// Where generated files go instead of `root`.
    pub(crate) out_dir: Option<&'a Path>,
    /// The Rust triple that a build is for.
    pub(crate) target: Option<&'a str>,
    pub(crate) locks: Locks,
    /// Outputs that the job sees as if they had been written, to find out whether it would read them.
    pub(crate) planned: Option<&'a Arc<MemoryLoader>>,
    /// Those of all the manifest's jobs, whether or not they are being run.
    pub(crate) records: &'a [Record],
    pub(crate) manifest: Option<&'a Manifest>,
    /// Older versions that every guard is compared with, besides its own. A folder is a copy of `root`.
    pub(crate) against: &'a [String],
    pub(crate) repositories: &'a Repositories,
    /// Whether the job comes from a manifest rather than the command line.
    pub(crate) in_manifest: bool,
    /// Whether the user named the job's input in its own command, and so can give it flags.
    pub(crate) has_flags: bool,
    /// How the user starts Lockstep, for messages that give a command: `lockstep` or `cargo xtask`.
    pub(crate) program: &'a str,
    /// What such a command needs to find this manifest, with a space before it. It is empty for the nearest one.
    pub(crate) manifest_flag: &'a str,
    pub(crate) progress: Progress<'a>,
}

impl Settings<'_> {
    pub(crate) fn output_root(&self) -> &Path {
        self.out_dir.unwrap_or(self.root)
    }

    /// How to bring a lock up to date, as a line of help.
    pub(crate) fn how_to_update(&self) -> String {
        if self.has_flags {
            "run this command again with `--update`".into()
        } else {
            format!("run `{} check --update{}`", self.program, self.manifest_flag)
        }
    }

    /// The command that approves this run's findings.
    pub(crate) fn approve_command(&self) -> String {
        let mut command = format!("{} approve --reason TEXT{}", self.program, self.manifest_flag);
        for name in self.against {
            let from_here = if name.starts_with("git:") { name.into() } else { self.root.join(name) };
            command += &format!(" --against {}", shell_word(&from_here.to_string_lossy()));
        }
        command
    }

    /// Whether one of [`against`](Settings::against) is an older version of the whole project, and not of one input.
    pub(crate) fn is_whole_version(&self, name: &str) -> bool {
        name.starts_with("git:") || self.root.join(name).is_dir()
    }
}

/// Jobs use their paths as the user wrote them, so that no output depends on the working directory.
pub(crate) struct Context<'a> {
    pub(crate) settings: Settings<'a>,
    /// The job's name in the manifest, or else empty.
    pub(crate) job: &'a str,
    /// For inputs. No output may overwrite a file that was read through it.
    pub(crate) loader: FsLoader,
    pub(crate) lock_loader: FsLoader,
    /// For a [`Record`], or a file like one. Only the job that makes it from the guard's own input may replace it.
    pub(crate) record_loader: FsLoader,
    /// The names of the environment variables that have been read.
    pub(crate) variables: Mutex<Vec<String>>,
    /// Shared by all the jobs of a run.
    pub(crate) evaluations: Arc<Evaluations>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(settings: Settings<'a>, job: &'a str, evaluations: Arc<Evaluations>) -> Self {
        Context {
            settings,
            job,
            loader: FsLoader::new(settings.root).with_planned(settings.planned.cloned()),
            record_loader: FsLoader::new(settings.root),
            lock_loader: FsLoader::new(settings.root),
            variables: Mutex::default(),
            evaluations,
        }
    }

    /// A lock's present text. Unlike an input, it may be rewritten by this run.
    pub(crate) fn read_lock(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        self.lock_loader.try_read(path)
    }

    /// What is now at an output's path. Looking does not make it an input.
    pub(crate) fn previous_output(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        FsLoader::new(self.settings.output_root()).try_read(path)
    }

    /// Whether two of the job's paths lead to one file, which need not exist.
    pub(crate) fn is_same_file(&self, a: &Path, b: &Path) -> bool {
        let mut resolver = Resolver::default();
        resolver.resolve(&self.settings.root.join(a)) == resolver.resolve(&self.settings.root.join(b))
    }

    /// An environment variable, which the run then depends on.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        self.variables.lock().unwrap_or_else(PoisonError::into_inner).push(name.to_owned());
        std::env::var(name).ok()
    }

    /// The user's own template, if the job names one.
    pub(crate) fn template<'t>(
        &self,
        options: Option<&'t TemplateOptions>,
    ) -> Result<Option<JobTemplate<'t>>, Diagnostic> {
        options.map(|options| options.load(self)).transpose()
    }
}
