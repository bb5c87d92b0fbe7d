//! A manifest, and the runs that can be made of it.

#[cfg(feature = "cli")]
mod approve;
mod dropped;
mod run;

use std::path::{Path, PathBuf};

use anyhow::Result;
use lockstep_core::{Diagnostic, Diagnostics, Slashed};

#[cfg(feature = "cli")]
pub(crate) use self::run::run_alone;
pub(crate) use self::run::{Caller, Extras};
use crate::changes::Mode;
use crate::codes;
use crate::jobs::{Guarded, Job, Record};
use crate::manifest::{self, Manifest};
use crate::paths::path_from;
use crate::report::Report;

/// The jobs of one manifest.
///
/// A mistake in an input or a broken rule is part of a run's [`Report`]. An `Err` means that the
/// manifest or the ledger could not be read, or that a file could not be written.
pub struct Project {
    manifest: Manifest,
    guarded: Vec<Guarded>,
    records: Vec<Record>,
    selected: Vec<String>,
    /// Older versions for every guard, with paths from the manifest's folder.
    against: Vec<String>,
    /// Whether the selected guards were named by their input, in their own command.
    has_flags: bool,
    out_dir: Option<PathBuf>,
    target: Option<String>,
}

const LIBRARY: Caller<'static> =
    Caller { program: "lockstep", manifest_flag: "", progress: &|_, _| {}, is_forced: false };

impl Project {
    /// Reads a manifest.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Project> {
        let manifest = Manifest::load(manifest.as_ref())?;
        let guarded = manifest.guards().map(|(_, guarded)| guarded).collect();
        let records = manifest.jobs.values().filter_map(|kind| kind.job().record()).collect();
        Ok(Project {
            manifest,
            guarded,
            records,
            selected: Vec::new(),
            against: Vec::new(),
            has_flags: false,
            out_dir: None,
            target: None,
        })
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
            Diagnostic::error(codes::UNKNOWN_JOB, format!("there is no job `{name}`"))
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
        self.generate(Mode::Write, LIBRARY, Extras::default())
    }

    /// Reports what [`write`](Project::write) would change, and changes nothing.
    pub fn check(&self) -> Result<Report> {
        self.generate(Mode::Check, LIBRARY, Extras::default())
    }

    /// Where the paths of the manifest's jobs start.
    pub(crate) fn root(&self) -> &Path {
        &self.manifest.root
    }

    /// Compares every guard with these older versions too. Their paths start at the working directory.
    pub(crate) fn against(mut self, names: &[String]) -> Project {
        self.against = names.iter().map(|name| baseline_from(self.root(), name)).collect();
        self
    }

    /// Selects the guards that a command with `named`'s inputs stands for, and says whether there are any.
    ///
    /// A lock of the user's choice can serve only one of them.
    #[cfg(feature = "cli")]
    pub(crate) fn select_guards_of(&mut self, named: &Guarded) -> bool {
        let mut resolver = crate::paths::Resolver::default();
        let mut found = Vec::new();
        for (name, kind) in &mut self.manifest.jobs {
            let (Some(guarded), Some(_)) = (kind.job().guarded(), kind.guard_mut()) else { continue };
            let own: Vec<_> =
                guarded.inputs.iter().map(|input| resolver.resolve(&self.manifest.root.join(input))).collect();
            if guarded.kind == named.kind && named.inputs.iter().all(|input| own.contains(&resolver.resolve(input))) {
                let has_that_lock =
                    resolver.resolve(&self.manifest.root.join(&guarded.lock)) == resolver.resolve(&named.lock);
                found.push((!has_that_lock, name.clone()));
            }
        }
        if named.names_lock {
            found.sort_by_key(|(has_other_lock, _)| *has_other_lock);
            found.truncate(1);
        }
        self.selected = found.into_iter().map(|(_, name)| name).collect();
        self.has_flags = true;
        !self.selected.is_empty()
    }

    /// Changes the selected guards by the flags of their command, and says whether each still has its own lock.
    #[cfg(feature = "cli")]
    pub(crate) fn apply_flags(&mut self, flags: &clap::ArgMatches) -> Result<bool> {
        for name in &self.selected {
            if let Some(guard) = self.manifest.jobs[name].guard_mut() {
                guard.apply_flags(flags)?;
            }
        }
        let claimed = self.claimed_locks();
        Ok(self.manifest.guards().all(|(_, guarded)| claimed.contains(&self.resolve(&guarded.lock))))
    }

    fn jobs(&self) -> impl Iterator<Item = (&str, &dyn Job)> {
        self.manifest.jobs.iter().map(|(name, kind)| (name.as_str(), kind.job()))
    }

    fn is_selected(&self, job: &str) -> bool {
        self.selected.is_empty() || self.selected.iter().any(|name| name == job)
    }
}

/// A value of `--against` as a job in the folder `root` would write it.
pub(crate) fn baseline_from(root: &Path, name: &str) -> String {
    if name.starts_with("git:") { name.to_owned() } else { path_from(root, name.as_ref()).slashed() }
}
