//! The older versions that `--against` names.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lockstep_core::{Diagnostic, Diagnostics, Entry, EntryKind, FsLoader, Loader, Result};
use lockstep_guard::{Baseline, Guard};

use super::git::Revision;
use super::{Context, GuardJob, Model, Old, Side};
use crate::codes;
use crate::paths::portable;

/// How many of the files that two versions share a warning names.
const FILES_NAMED: usize = 5;

/// Call it right after today's version has been loaded, since it compares what each side reads.
pub(super) fn read<J: GuardJob>(job: &J, context: &Context<'_>, warnings: &mut Diagnostics) -> Result<Vec<Old<J>>> {
    let against = job.options().against;
    if against.is_empty() {
        return Ok(Vec::new());
    }
    let todays_files = context.loader.accesses().read.iter().map(|path| context.loader.identity(path)).collect();
    let mut history = History { job, context, todays_files, warnings };
    let mut errors = Diagnostics::new();
    let baselines = against.iter().filter_map(|name| errors.keep(history.read(name))).flatten().collect();
    errors.or_ok(baselines)
}

struct History<'a, J> {
    job: &'a J,
    context: &'a Context<'a>,
    todays_files: HashSet<PathBuf>,
    warnings: &'a mut Diagnostics,
}

impl<J: GuardJob> History<'_, J> {
    fn read(&mut self, name: &str) -> Result<Vec<Old<J>>> {
        if let Some(revision) = name.strip_prefix("git:") {
            return Ok(vec![self.read_revision(name, revision)?]);
        }
        let path = Path::new(name);
        let is_source = J::SOURCE_EXTENSIONS.iter().any(|known| path.extension().is_some_and(|found| found == *known));
        if !is_source && !self.context.settings.root.join(path).is_dir() {
            return self.job.read_stored(self.context, path);
        }
        let disk = Watched::new(&self.context.loader);
        let model = self.job.load(self.context, &disk, Side::Copy(path), self.warnings)?;
        self.warn_of_shared_files(name, &model, disk);
        Ok(vec![Baseline::new(name, self.job.guard().source_snapshot(model))])
    }

    fn read_revision(&mut self, label: &str, name: &str) -> Result<Old<J>> {
        let disk = Watched::new(&self.context.loader);
        let revision = Revision::open(&disk, self.context.settings.root, self.job.input(), name)?;
        let mut warnings = Diagnostics::new();
        let model = self.job.load(self.context, &revision, Side::Revision(name), &mut warnings);
        let as_of_then = |diagnostic: Diagnostic| diagnostic.at_revision(name);
        let submodules = revision.finish();
        let model = match model {
            Ok(model) => model,
            Err(errors) => return Err(submodules.into_iter().chain(errors.into_iter().map(as_of_then)).collect()),
        };
        self.warnings.extend(submodules.into_iter().chain(warnings.into_iter().map(as_of_then)));
        self.warn_of_shared_files(label, &model, disk);
        Ok(Baseline::new(label, self.job.guard().source_snapshot(model)).at_revision(name))
    }

    /// An older version that reads one of today's files cannot differ from today's in anything that the file defines.
    fn warn_of_shared_files(&mut self, label: &str, old: &Model<J>, disk: Watched<'_>) {
        let own = self.context.loader.identity(Path::new(label));
        let is_shared = |path: &&PathBuf| {
            let identity = self.context.loader.identity(path);
            !J::is_system_file(old, path) && !identity.starts_with(&own) && self.todays_files.contains(&identity)
        };
        let read = disk.read.into_inner().unwrap_or_else(PoisonError::into_inner);
        let shared: Vec<_> = read.iter().filter(is_shared).map(|path| format!("`{}`", portable(path))).collect();
        let names = match shared.len() {
            0 => return,
            1..=FILES_NAMED => shared.join(", "),
            all => format!("{} and {} more files", shared[..FILES_NAMED].join(", "), all - FILES_NAMED),
        };
        let message = format!("`{label}` was read with today's {names}, so a change there is not seen against it");
        let warning = Diagnostic::warning(codes::OLD_READS_TODAY, message).in_file(self.job.input());
        self.warnings.push(warning.help("compare with a lock, or with a revision or a copy that has those files too"));
    }
}

/// The disk, with a list of the files that one older version read from it.
struct Watched<'a> {
    disk: &'a FsLoader,
    read: Mutex<BTreeSet<PathBuf>>,
}

impl<'a> Watched<'a> {
    fn new(disk: &'a FsLoader) -> Self {
        Watched { disk, read: Mutex::default() }
    }
}

impl Loader for Watched<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.disk.bytes(path)?;
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        Ok(bytes)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.disk.entries(folder)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.disk.kind(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.disk.identity(path)
    }
}
