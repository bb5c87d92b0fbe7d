//! The `check-header` command and job.

use std::path::{Component, Path, PathBuf};

use lockstep_abi::{Api, Conventions, HeaderGuard};
use lockstep_c::{Options, OwnFolder, Platform, parent_folder};
use lockstep_core::{Diagnostic, Diagnostics, EntryKind, Loader, Result, Slashed};
use serde::Deserialize;

use super::Context;
use super::guard::{GuardJob, Side, guard_job};
use super::reading::{Reading, on_each_platform, reading_job};

reading_job! {
    guard_job,
    pub(crate) struct CheckHeaderJob {
        /// The header to guard, or a folder of headers.
        #[cfg_attr(feature = "cli", arg(id = "input", value_name = "FILE.h|FOLDER"))]
        input: PathBuf,
        /// Whom a change must not break [default: both].
        #[cfg_attr(feature = "cli", arg(long, value_name = "WHOM"))]
        protect: Option<Protect>,
        /// The macros that hold the version or the soname, the major number first. Once that rises, a break passes.
        #[serde(default, deserialize_with = "super::platforms::one_or_many")]
        #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", value_delimiter = ','))]
        #[cfg_attr(feature = "cli", schemars(with = "Option<super::platforms::OneOrMany>"))]
        version_macro: Vec<String>,
        /// Constants whose values are meant to change, besides versions. Here and below, `!REGEX` excepts names.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
        moving: Vec<String>,
        /// Constants that count others, besides those with names such as `JOB_STATE_COUNT`.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
        sentinel: Vec<String>,
        /// Fields that keep room for later ones, besides those with names such as `reserved`.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
        reserved: Vec<String>,
        /// Records that may gain fields at their end.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
        grows: Vec<String>,
        /// Names and feature macros that callers must not use, which are not guarded. A field is `FIELD` or `RECORD.FIELD`.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
        private: Vec<String>,
        /// Names whose changes are reported, and are never breaks, besides those that say `experimental`.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
        experimental: Vec<String>,
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum Protect {
    /// Programs that are already built, and their source.
    Both,
    /// Programs that are already built.
    Binary,
    /// Programs that are built again.
    Source,
}

impl GuardJob for CheckHeaderJob {
    type Guard = HeaderGuard;
    const SOURCE_EXTENSIONS: &[&str] = lockstep_abi::HEADER_EXTENSIONS;

    /// A bad pattern has been reported by [`load`](GuardJob::load) before this guard is used.
    fn guard(&self) -> HeaderGuard {
        HeaderGuard::new(&self.conventions()).unwrap_or_default()
    }

    fn input(&self) -> &Path {
        &self.input
    }

    fn search_folders(&self) -> Vec<&Path> {
        // `TRIPLE=DIR` is for a platform that may not be among this run's.
        let system = self.isystem.iter().filter(|folder| !folder.to_string_lossy().contains('='));
        self.include.iter().chain(&self.also).chain(system).map(PathBuf::as_path).collect()
    }

    fn load(
        &self,
        context: &Context<'_>,
        loader: &dyn Loader,
        side: Side<'_>,
        warnings: &mut Diagnostics,
    ) -> Result<Api> {
        let is_today = matches!(side, Side::Today);
        let guard = if is_today { HeaderGuard::new(&self.conventions())? } else { self.guard() };
        let mut all = self.platforms(context)?;
        let path = match side {
            Side::Today | Side::Revision => self.input.clone(),
            Side::Copy(copy) => self.input_in(copy, context, loader),
        };
        for options in &mut all {
            if let Side::Copy(_) = side {
                let [from, to] = [(&self.input, &context.loader as &dyn Loader), (&path, loader)]
                    .map(|(path, loader)| folder_of(path, loader));
                Move { from, to, loader }.apply(options);
            }
            if !is_today {
                options.also.retain(|folder| loader.kind(folder).is_some());
            }
        }
        let each = on_each_platform(&all, |options| guard.read(&path, options, loader))?;
        let api = each.into_iter().reduce(Api::and).expect("there is always a platform");
        if is_today && !self.version_macro.is_empty() && api.version().is_none() {
            let message = format!("the header does not define `{}` as a constant", self.version_macro.join("` or `"));
            return Err(Diagnostic::error(lockstep_abi::codes::C_VERSION, message).in_file(&self.input).into());
        }
        // A pattern may be for a name that is newer.
        warnings.extend(
            api.warnings()
                .into_iter()
                .filter(|warning| is_today || warning.code() != lockstep_c::codes::C_IDLE_PATTERN),
        );
        Ok(api)
    }

    fn loads_in_parallel(&self) -> bool {
        true
    }

    fn loads_copies_meanwhile(&self, _: &Context<'_>) -> bool {
        true
    }

    fn default_lock(&self) -> PathBuf {
        // `.` and `..` have no name to go by.
        if self.input.file_name().is_some() {
            self.input.with_extension("yaml")
        } else {
            self.input.join("headers.yaml")
        }
    }

    fn is_system_file(old: &Api, path: &Path) -> bool {
        old.is_system_file(path)
    }
}

impl CheckHeaderJob {
    fn conventions(&self) -> Conventions {
        let mut conventions = Conventions::default();
        conventions.protect = match self.protect {
            None | Some(Protect::Both) => lockstep_abi::Protect::Both,
            Some(Protect::Binary) => lockstep_abi::Protect::Binary,
            Some(Protect::Source) => lockstep_abi::Protect::Source,
        };
        conventions.version_macros = self.version_macro.clone();
        conventions.moving = self.moving.clone();
        conventions.sentinels = self.sentinel.clone();
        conventions.reserved = self.reserved.clone();
        conventions.grows = self.grows.clone();
        conventions.private = self.private.clone();
        conventions.experimental = self.experimental.clone();
        conventions
    }

    /// Unlike bindings, a lock must not follow the platform that a build script happens to be run for.
    fn platforms(&self, context: &Context<'_>) -> Result<Vec<Options>, Diagnostic> {
        let (reading, default) = (self.reading(), [Platform::default().triple().to_owned()]);
        let platform = if reading.platform.is_empty() && !reading.cc { &default } else { reading.platform };
        Reading { platform, ..reading }.options(context)
    }

    /// An older header or folder itself, or what has the most of the input's path in an older folder.
    fn input_in(&self, copy: &Path, context: &Context<'_>, loader: &dyn Loader) -> PathBuf {
        if loader.kind(copy) != Some(EntryKind::Folder) {
            return copy.to_owned();
        }
        let names: Vec<_> = self.input.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let mut tails = (0..names.len()).map(|start| copy.join(PathBuf::from_iter(&names[start..])));
        if context.loader.kind(&self.input) != Some(EntryKind::Folder) {
            let last = tails.clone().next_back().unwrap_or_default();
            return tails.find(|path| loader.kind(path) == Some(EntryKind::File)).unwrap_or(last);
        }
        let is_counterpart = |path: &PathBuf| {
            loader.kind(path) == Some(EntryKind::Folder)
                && loader.identity(path) != context.loader.identity(&self.input)
        };
        if copy.file_name() == self.input.file_name() { None } else { tails.find(is_counterpart) }
            .unwrap_or_else(|| copy.to_owned())
    }
}

/// A folder itself, or the one that a header is in.
fn folder_of<'a>(path: &'a Path, loader: &dyn Loader) -> &'a Path {
    if loader.kind(path) == Some(EntryKind::Folder) { path } else { path.parent().unwrap_or(path) }
}

/// From the folder of today's headers to that of an older copy, which has its own includes in the same places.
struct Move<'a> {
    from: &'a Path,
    to: &'a Path,
    loader: &'a dyn Loader,
}

impl Move<'_> {
    fn apply(&self, options: &mut Options) {
        // Today's folders come last, for what a copy lacks, such as a generated header. Their use gets a warning.
        let with_copy = |folder: &PathBuf| Some((folder.clone(), self.counterpart(folder)?));
        options.include_copies = options.include.iter().filter_map(with_copy).collect();
        options.include.splice(..0, options.include_copies.iter().map(|(_, copy)| copy.clone()));
        // All that `also` names is read, so only what the copy has may stay.
        options.also = options.also.iter().filter_map(|path| self.in_same_place(path)).collect();
        // The copy's folder may have another name than its includes use, or be the system's.
        let named = self
            .loader
            .identity(self.from)
            .file_name()
            .map(|name| OwnFolder { prefix: name.into(), folder: self.to.to_owned() });
        options.own_folders.extend(named);
        for entry in self.loader.list(self.from).unwrap_or_default() {
            let name = PathBuf::from(entry.path.file_name().unwrap_or_default());
            options.own_folders.push(OwnFolder { folder: self.to.join(&name), prefix: name });
        }
        for name in &mut options.pre_include {
            if let Some(copy) = self.counterpart(Path::new(name)) {
                *name = copy.slashed();
            }
        }
    }

    /// The copy's own file or folder for one of today's.
    fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        self.in_same_place(path).filter(|copy| self.loader.identity(copy) != self.loader.identity(path))
    }

    fn in_same_place(&self, path: &Path) -> Option<PathBuf> {
        self.loader.kind(path)?;
        let (today, path) = (self.loader.identity(self.from), self.loader.identity(path));
        let (steps, below) =
            today.ancestors().enumerate().find_map(|(up, it)| Some((up, path.strip_prefix(it).ok()?)))?;
        let mut folder = self.to.to_owned();
        for _ in 0..steps {
            folder = parent_folder(&folder);
        }
        let copy = Some(folder.join(below)).filter(|it| *it != Path::new("")).unwrap_or_else(|| ".".into());
        self.loader.kind(&copy).is_some().then_some(copy)
    }
}
