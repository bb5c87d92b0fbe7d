//! The older versions that `--against` names.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lockstep_core::{Diagnostic, Diagnostics, Entry, EntryKind, FsLoader, Loader, Result, Severity, has_extension};
use lockstep_guard::{Baseline, Guard};
use rayon::prelude::*;

use super::old_side::OldSide;
use super::revision::Revision;
use super::{Context, GuardJob, Model, Old, Side};
use crate::codes;
use crate::paths::portable;

/// How many of the files that two versions share a warning names.
const FILES_NAMED: usize = 5;

/// A job's older versions.
pub(super) struct History<'a, J: GuardJob> {
    job: &'a J,
    context: &'a Context<'a>,
    today: &'a Model<J>,
    /// The identities of the files that today's version has read.
    todays_files: BTreeSet<PathBuf>,
    copies: BTreeMap<String, OlderCopy<J>>,
    pub(super) baselines: Vec<Old<J>>,
    /// Warnings and notes.
    pub(super) remarks: Diagnostics,
    /// The old paths of the inputs that were moved.
    pub(super) moved_from: Vec<PathBuf>,
}

/// What is known of the history once today's version has been loaded.
pub(super) struct Early<J: GuardJob> {
    /// The files that today's version has read.
    todays_paths: BTreeSet<PathBuf>,
    /// By the names that `--against` gives them.
    copies: BTreeMap<String, OlderCopy<J>>,
}

struct OlderCopy<J: GuardJob> {
    model: Result<Model<J>>,
    read: BTreeSet<PathBuf>,
    remarks: Diagnostics,
}

impl<J: GuardJob> OlderCopy<J> {
    fn load(job: &J, context: &Context<'_>, path: &Path) -> Self {
        let (disk, mut remarks) = (Watched::new(&context.loader), Diagnostics::new());
        let model = job.load(context, &disk, Side::Copy(path), &mut remarks);
        OlderCopy { model, read: disk.files(), remarks }
    }
}

/// Whether `--against` names an older source, rather than a lock.
fn is_source<J: GuardJob>(path: &Path, context: &Context<'_>) -> bool {
    has_extension(path, J::SOURCE_EXTENSIONS) || context.settings.root.join(path).is_dir()
}

/// A revision has to wait for today's version, by which it finds the files that were moved. A copy does not.
pub(super) fn load_today<J: GuardJob>(
    job: &J,
    context: &Context<'_>,
    warnings: &mut Diagnostics,
) -> (Result<Model<J>>, Early<J>) {
    if !job.loads_copies_meanwhile(context) {
        let model = job.load(context, &context.loader, Side::Today, warnings);
        let todays_paths = context.loader.accesses().read.into_iter().collect();
        return (model, Early { todays_paths, copies: BTreeMap::new() });
    }
    let disk = Watched::new(&context.loader);
    let is_copy = |name: &&String| !name.starts_with("git:") && is_source::<J>(Path::new(name), context);
    let load = |name: &String| (name.clone(), OlderCopy::load(job, context, Path::new(name)));
    let (model, copies) = rayon::join(
        || job.load(context, &disk, Side::Today, warnings),
        || job.options().against.par_iter().filter(is_copy).map(load).collect(),
    );
    (model, Early { todays_paths: disk.files(), copies })
}

impl<'a, J: GuardJob> History<'a, J> {
    pub(super) fn read(job: &'a J, context: &'a Context<'a>, today: &'a Model<J>, early: Early<J>) -> Result<Self> {
        let (todays_files, baselines, remarks, moved_from) = Default::default();
        let copies = early.copies;
        let mut history = History { job, context, today, todays_files, copies, baselines, remarks, moved_from };
        let (own, whole_run) = (job.options().against, context.settings.against);
        if !own.is_empty() || !whole_run.is_empty() {
            history.todays_files.extend(early.todays_paths.iter().map(|it| context.loader.identity(it)));
        }
        let mut errors = Diagnostics::new();
        for name in own {
            errors.keep(if name.starts_with("git:") { history.add_revision(name) } else { history.add_path(name) });
        }
        for name in whole_run.iter().filter(|name| !own.contains(name)) {
            errors.keep(if context.settings.is_whole_version(name) {
                history.add_revision(name)
            } else {
                history.add_path(name)
            });
        }
        errors.or_ok(history)
    }

    /// Adds a lock, or an older copy of the input.
    fn add_path(&mut self, name: &str) -> Result<()> {
        let path = Path::new(name);
        if !is_source::<J>(path, self.context) {
            self.baselines.extend(self.job.read_stored(self.context, path)?);
            return Ok(());
        }
        let OlderCopy { model, read, remarks } =
            self.copies.remove(name).unwrap_or_else(|| OlderCopy::load(self.job, self.context, path));
        self.remarks.extend(remarks);
        let model = model?;
        if self.is_todays_version(&read) {
            let message =
                format!("`{name}` is today's `{}`, so it is compared with itself", portable(self.job.input()));
            let error = Diagnostic::error(codes::NO_OLDER_VERSION, message).in_file(path);
            let error = error.help("name an older copy, a lock, or `git:REV`");
            // Naming the input itself is a way to try a guard. Reaching it by another path is a mistake.
            if portable(path) != portable(self.job.input()) {
                return Err(error.into());
            }
            self.remarks.push(error.with_severity(Severity::Warning));
        }
        self.remarks.extend(self.shared_files(name, &model, &read));
        self.baselines.push(Baseline::new(name, self.job.guard().source_snapshot(model)));
        Ok(())
    }

    fn add_revision(&mut self, name: &str) -> Result<()> {
        let disk = Watched::new(&self.context.loader);
        let revision = Revision::open(&disk, self.context.settings, self.job.input(), name)?;
        let mut old_side = OldSide::new(self.job, self.context, self.today, &self.todays_files, &revision);
        let models = old_side.read()?;
        let OldSide { remarks, moved_from, .. } = old_side;
        self.remarks.extend(remarks);
        self.moved_from.extend(moved_from);
        for model in models {
            self.remarks.extend(self.shared_files(revision.label(), &model, &disk.files()));
            let snapshot = self.job.guard().source_snapshot(model);
            self.baselines.push(Baseline::new(revision.label(), snapshot).at_revision(revision.name()));
        }
        Ok(())
    }

    /// Whether a copy has read today's input, and no file of its own.
    fn is_todays_version(&self, read: &BTreeSet<PathBuf>) -> bool {
        let input = self.context.loader.identity(self.job.input());
        let read: Vec<_> = read.iter().map(|path| self.context.loader.identity(path)).collect();
        read.iter().any(|path| path.starts_with(&input)) && read.iter().all(|path| self.todays_files.contains(path))
    }

    /// An older version that reads one of today's files cannot differ from today's in anything that the file defines.
    fn shared_files(&self, label: &str, old: &Model<J>, read: &BTreeSet<PathBuf>) -> Option<Diagnostic> {
        let own = self.context.loader.identity(Path::new(label));
        let is_shared = |path: &&PathBuf| {
            let identity = self.context.loader.identity(path);
            !J::is_system_file(old, path) && !identity.starts_with(&own) && self.todays_files.contains(&identity)
        };
        let shared: Vec<_> = read.iter().filter(is_shared).map(|path| format!("`{}`", portable(path))).collect();
        let names = match shared.len() {
            0 => return None,
            1..=FILES_NAMED => shared.join(", "),
            all => format!("{} and {} more files", shared[..FILES_NAMED].join(", "), all - FILES_NAMED),
        };
        let message = format!("`{label}` was read with today's {names}, so a change there is not seen against it");
        let warning = Diagnostic::warning(codes::OLD_READS_TODAY, message).in_file(self.job.input());
        Some(warning.help("compare with a lock, or with a revision or a copy that has those files too"))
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

    fn files(&self) -> BTreeSet<PathBuf> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).clone()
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
