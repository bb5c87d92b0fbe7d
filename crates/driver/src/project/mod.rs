//! A manifest, and the runs that can be made of it.

mod run;

use std::path::{Path, PathBuf};

use anyhow::Result;
use lockstep_core::{Diagnostic, Diagnostics};

#[cfg(feature = "cli")]
pub(crate) use self::run::run_alone;
pub(crate) use self::run::{Caller, Extras};
use crate::changes::Mode;
use crate::codes;
use crate::jobs::{Guarded, Job, Record};
use crate::manifest::{self, Manifest};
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
    out_dir: Option<PathBuf>,
    target: Option<String>,
}

const LIBRARY: Caller<'static> = Caller { program: "lockstep", manifest_flag: "", progress: &|_, _| {} };

impl Project {
    /// Reads a manifest.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Project> {
        let manifest = Manifest::load(manifest.as_ref())?;
        let guarded = manifest.jobs.values().filter_map(|kind| kind.job().guarded()).collect();
        let records = manifest.jobs.values().filter_map(|kind| kind.job().record()).collect();
        Ok(Project { manifest, guarded, records, selected: Vec::new(), out_dir: None, target: None })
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

    fn jobs(&self) -> impl Iterator<Item = (&str, &dyn Job)> {
        self.manifest.jobs.iter().map(|(name, kind)| (name.as_str(), kind.job()))
    }

    fn is_selected(&self, job: &str) -> bool {
        self.selected.is_empty() || self.selected.iter().any(|name| name == job)
    }
}
