//! What a job can see of the world.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, FsLoader, Loader, Source, Template};

/// Told how many of a job's files are done, and how many there are.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// What is the same for every job of a run.
#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    /// Where a job's paths start: the manifest's folder, or empty for the working directory.
    pub(crate) root: &'a Path,
    /// Where generated files go instead of `root`.
    pub(crate) out_dir: Option<&'a Path>,
    /// Whether a guard may bring its lock up to date, so that a missing or stale lock is no fault.
    pub(crate) updates_locks: bool,
    /// Whether the job comes from a manifest rather than the command line.
    pub(crate) in_manifest: bool,
    /// How the user starts Lockstep, for messages that give a command: `lockstep` or `cargo xtask`.
    pub(crate) program: &'a str,
    pub(crate) progress: Progress<'a>,
}

impl Settings<'_> {
    pub(crate) fn output_root(&self) -> &Path {
        self.out_dir.unwrap_or(self.root)
    }
}

/// Jobs use their paths as the user wrote them, so that no output depends on the working directory.
pub(crate) struct Context<'a> {
    pub(crate) settings: Settings<'a>,
    /// For inputs. No output may overwrite a file that was read through it.
    pub(crate) loader: FsLoader,
    pub(crate) lock_loader: FsLoader,
}

impl<'a> Context<'a> {
    pub(crate) fn new(settings: Settings<'a>) -> Self {
        Context { settings, loader: FsLoader::new(settings.root), lock_loader: FsLoader::new(settings.root) }
    }

    /// A lock's present text. Unlike an input, it may be rewritten by this run.
    pub(crate) fn read_lock(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        self.lock_loader.try_read(path)
    }

    /// What is now at an output's path. Looking does not make it an input.
    pub(crate) fn previous_output(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        FsLoader::new(self.settings.output_root()).try_read(path)
    }

    /// The user's own template, if the job names one.
    pub(crate) fn template(&self, path: Option<&PathBuf>) -> Result<Option<Template>, Diagnostic> {
        path.map(|path| self.loader.read(path).map(Template::new)).transpose()
    }
}
