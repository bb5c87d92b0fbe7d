//! The `check-schema` command and job.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, FsLoader, Loader, Result, Slashed, Source, has_extension};
use lockstep_guard::Baseline;
use lockstep_model::{Compatibility, Data, Encoding, Scope};
use lockstep_schema::{LoadOptions, Schema, SchemaGuard, Snapshot};
use serde::Deserialize;

use super::Context;
use super::guard::{GuardJob, HasOptions, Old, Side, guard_job, read_old_lock};

guard_job! {
    pub(crate) struct CheckSchemaJob {
        /// What defines the schema: a Python file or package, a Rust file, or a crate's folder or `Cargo.toml`.
        // Not required, because a bare `check-schema` checks the manifest.
        #[cfg_attr(feature = "cli", arg(required = false, value_name = "PATH"))]
        input: PathBuf,
        /// The generated Thrift file that holds the lock's field ids. By default the manifest's, or one beside the lock.
        #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", requires = "input"))]
        thrift: Option<PathBuf>,
        /// A folder to look for imports in, before the schema's own and those above it.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "DIR", requires = "input"))]
        python_path: Vec<PathBuf>,
        /// Read only the types that match, and those that they hold. A pattern is parts of a dotted name, with `*`.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", requires = "input"))]
        only: Vec<String>,
        /// Leave out the types or modules that match.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", requires = "input"))]
        exclude: Vec<String>,
        /// Which version must read the other's data. By default, new code must read old data.
        #[cfg_attr(feature = "cli", arg(long, value_enum, requires = "input"))]
        compatibility: Option<Direction>,
        /// Which data is taken to exist. By default, all that the older version accepts.
        #[cfg_attr(feature = "cli", arg(long, value_enum, requires = "input"))]
        data: Option<ExistingData>,
        /// How the data is stored. It may be repeated. By default, in the formats that a crate depends on, or as JSON.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "NAME", requires = "input"))]
        encoding: Vec<StoredAs>,
        /// The Cargo features that are on, with commas between them. By default, both all and none are judged.
        #[cfg_attr(feature = "cli", arg(long, value_name = "LIST", value_delimiter = ',', requires = "input"))]
        features: Option<Vec<String>>,
        /// NAME=OTHER: two types that are twins though their names differ. It may be repeated.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=OTHER", requires = "input"))]
        twin: Vec<String>,
        /// Fail on each part of the schema that is known only by its name or digest, such as a validator.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, requires = "input"))]
        strict: bool,
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum Direction {
    /// New code reads old data.
    Backward,
    /// Old code reads new data.
    Forward,
    /// Both.
    Full,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum ExistingData {
    /// All that a version accepts, whoever wrote it.
    Accepted,
    /// Only what the model itself wrote, in full.
    Written,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum StoredAs {
    /// JSON, or a format with its structure, such as YAML or TOML.
    Json,
    /// MessagePack with structs as arrays, as `rmp_serde::to_vec` writes it.
    Msgpack,
    /// MessagePack with structs as maps.
    MsgpackNamed,
    /// bincode 1, with its default options.
    Bincode,
    /// postcard.
    Postcard,
    /// Pickled objects.
    Pickle,
}

impl CheckSchemaJob {
    fn scope(&self) -> Scope {
        let encoding = |stored_as: &StoredAs| match stored_as {
            StoredAs::Json => Encoding::Json,
            StoredAs::Msgpack => Encoding::Msgpack,
            StoredAs::MsgpackNamed => Encoding::MsgpackNamed,
            StoredAs::Bincode => Encoding::Bincode,
            StoredAs::Postcard => Encoding::Postcard,
            StoredAs::Pickle => Encoding::Pickle,
        };
        Scope {
            only: self.only.clone(),
            exclude: self.exclude.clone(),
            encodings: self.encoding.iter().map(encoding).collect::<BTreeSet<_>>().into_iter().collect(),
            features: self.features.as_deref().map(feature_list),
            data: match self.data {
                None | Some(ExistingData::Accepted) => Data::Accepted,
                Some(ExistingData::Written) => Data::Written,
            },
            compatibility: match self.compatibility {
                None | Some(Direction::Backward) => Compatibility::Backward,
                Some(Direction::Forward) => Compatibility::Forward,
                Some(Direction::Full) => Compatibility::Full,
            },
        }
    }
}

impl GuardJob for CheckSchemaJob {
    type Guard = SchemaGuard;
    const SOURCE_EXTENSIONS: &[&str] = &["py", "pyi", "rs", "toml"];

    fn guard(&self) -> SchemaGuard {
        let mut guard = SchemaGuard::default();
        guard.is_strict = self.strict;
        for pair in &self.twin {
            let (name, other) = pair.split_once('=').unwrap_or((pair, ""));
            guard.twins.push((name.to_owned(), other.to_owned()));
        }
        guard
    }

    fn loads_in_parallel(&self) -> bool {
        names_folder(&self.input)
    }

    /// A crate is read on one thread. A Python package takes them all, and much more memory.
    fn loads_copies_meanwhile(&self, context: &Context<'_>) -> bool {
        self.loads_in_parallel() && context.settings.root.join(&self.input).join("Cargo.toml").is_file()
    }

    /// A folder such as `.` has no name to give to a lock beside it.
    fn default_lock(&self) -> PathBuf {
        // A Rust twin of the same name has the usual name for its own lock.
        let rust_twin = self.input.with_extension("rs");
        if rust_twin != self.input && self.options().against.iter().any(|name| Path::new(name) == rust_twin) {
            return self.input.with_extension("py.yaml");
        }
        if self.input.ends_with("Cargo.toml") {
            return self.input.with_file_name("schema.yaml");
        }
        self.input.file_name().map_or_else(|| self.input.join("schema.yaml"), |_| self.input.with_extension("yaml"))
    }

    fn input(&self) -> &Path {
        &self.input
    }

    fn search_folders(&self) -> Vec<&Path> {
        self.python_path.iter().map(PathBuf::as_path).collect()
    }

    fn unresolved_imports(schema: &Schema) -> Vec<Diagnostic> {
        schema.unguarded().filter(|gap| gap.code() == lockstep_python::codes::UNRESOLVED_IMPORT).collect()
    }

    fn load(&self, _: &Context<'_>, loader: &dyn Loader, side: Side<'_>, _: &mut Diagnostics) -> Result<Schema> {
        let mut options = LoadOptions::default();
        options.python_path.clone_from(&self.python_path);
        options.scope = self.scope();
        options.is_older = !matches!(side, Side::Today);
        let Side::Copy(copy) = side else { return Schema::load(loader, &self.input, &options) };
        options.copy_of = Some(self.input.clone());
        Schema::load(loader, copy, &options)
    }

    fn with_own_lock(&self, context: &Context<'_>, lock: &Path, exists: bool) -> Result<Vec<Old<Self>>> {
        let named = self.thrift.as_deref().map(|path| named_thrift(context, path)).transpose()?.flatten();
        let mut found = if exists { generated_thrift(context, &self.input)? } else { None };
        if exists && found.is_none() && self.thrift.is_none() {
            found = thrift_beside(context, lock)?;
        }
        let found = found.filter(|found| named.as_ref().is_none_or(|named| named.text() != found.text()));
        ids_in(named.into_iter().chain(found))
    }

    /// A lock brings the Thrift file beside it.
    fn read_stored(&self, context: &Context<'_>, path: &Path) -> Result<Vec<Old<Self>>> {
        if path.extension().is_some_and(|extension| extension == "thrift") {
            return ids_in([unrecorded(context).read(path)?]);
        }
        let lock = read_old_lock(self, context, path)?;
        Ok(std::iter::once(lock).chain(ids_in(thrift_beside(context, path)?)?).collect())
    }
}

/// Features in one order. As with Cargo, spaces part them too, and an empty text names none.
pub(super) fn feature_list(given: &[String]) -> Vec<String> {
    let names = given.iter().flat_map(|text| text.split([' ', ','])).filter(|name| !name.is_empty());
    BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
}

/// A guess from the name alone, which decides only whether threads are started early.
pub(super) fn names_folder(input: &Path) -> bool {
    // The name of a release's folder may end in its version.
    !has_extension(input, CheckSchemaJob::SOURCE_EXTENSIONS)
}

pub(super) fn ids_in(thrift_files: impl IntoIterator<Item = Source>) -> Result<Vec<Baseline<Snapshot>>> {
    let read = |file: Source| Ok(Baseline::new(file.path().slashed(), Snapshot::from_thrift(&file)?));
    thrift_files.into_iter().map(read).collect()
}

/// A Thrift file is usually another job's output, so it is not recorded as an input.
fn unrecorded(context: &Context<'_>) -> FsLoader {
    context.record_loader.clone()
}

fn named_thrift(context: &Context<'_>, path: &Path) -> Result<Option<Source>, Diagnostic> {
    let found = unrecorded(context).try_read(path)?;
    // The job that writes it may not have run yet.
    if found.is_some() || context.settings.records.iter().any(|record| context.is_same_file(&record.output, path)) {
        return Ok(found);
    }
    let message = format!("there is no Thrift file `{}`, and no job writes it", path.slashed());
    Err(Diagnostic::error(lockstep_core::codes::UNREADABLE, message).in_file(path))
}

/// The Thrift file that a job of the manifest last generated from `schema`.
pub(super) fn generated_thrift(context: &Context<'_>, schema: &Path) -> Result<Option<Source>, Diagnostic> {
    let records = context.settings.records.iter().filter(|record| context.is_same_file(&record.input, schema));
    first_generated(context, records.map(|record| record.output.clone()))
}

/// The generated Thrift file beside a lock: `NAME.thrift` or, as PyTorch has it, `export_NAME.thrift`.
pub(super) fn thrift_beside(context: &Context<'_>, lock: &Path) -> Result<Option<Source>, Diagnostic> {
    let stem = lock.file_stem().unwrap_or_default().display();
    let names = [format!("{stem}.thrift"), format!("export_{stem}.thrift")];
    first_generated(context, names.map(|name| lock.with_file_name(name)))
}

fn first_generated(
    context: &Context<'_>,
    paths: impl IntoIterator<Item = PathBuf>,
) -> Result<Option<Source>, Diagnostic> {
    let is_generated = |file: &Source| file.text().lines().nth(1).is_some_and(|line| line.starts_with("// checksum<<"));
    let found = |path: PathBuf| unrecorded(context).try_read(&path).map(|file| file.filter(is_generated)).transpose();
    paths.into_iter().find_map(found).transpose()
}
