//! `codegen.yaml`.

#[cfg(feature = "cli")]
pub(crate) mod edit;

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use lockstep_core::yaml::{self, Step};
use lockstep_core::{Diagnostic, Diagnostics, FsLoader, Loader, Location, Result, Source, Span};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::codes;
use crate::jobs::guard::Revision;
use crate::jobs::guard::options::ApprovedBreak;
use crate::jobs::{Guarded, Kind, Variables};

pub(crate) const FILE_NAME: &str = "codegen.yaml";
const FORMAT: u32 = 1;
/// Finding each further mistake reads the file again.
const MAX_JOBS_RECHECKED: usize = 200;

/// The jobs that `lockstep codegen` runs. Paths are relative to this file.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(title = "Lockstep manifest"))]
#[serde(deny_unknown_fields, expecting = "a mapping with the key `jobs`")]
pub(crate) struct Contents {
    /// The version of the manifest's format. It is 1, and may be left out.
    format: Option<u32>,
    /// What every job's template sees as `vars`.
    #[serde(default)]
    vars: Variables,
    /// Guards that were dropped on purpose, as `lockstep approve` writes them.
    #[serde(default)]
    approve: Vec<ApprovedBreak>,
    /// Jobs by name.
    #[cfg_attr(feature = "cli", schemars(with = "Option<std::collections::BTreeMap<String, Kind>>"))]
    #[serde(deserialize_with = "Option::deserialize")]
    jobs: Option<IndexMap<String, Entry>>,
}

/// A job: a mapping whose only key is its command.
struct Entry(Kind);

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Entry, D::Error> {
        deserializer.deserialize_map(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a command such as `schema:`, with its keys below it")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entry, A::Error> {
        let kind = Kind::deserialize(MapAccessDeserializer::new(&mut map))?;
        match map.next_key::<String>()? {
            None => Ok(Entry(kind)),
            Some(key) => Err(A::Error::custom(format!(
                "a job has one command: indent `{key}` below it, or make it a job of its own"
            ))),
        }
    }
}

/// What can be read of a manifest that has mistakes, or that a later release wrote.
#[derive(Deserialize)]
struct Outline {
    format: Option<u32>,
    #[serde(default)]
    jobs: IndexMap<String, IgnoredAny>,
}

pub(crate) struct Manifest {
    /// The manifest's folder, as reached from the working directory.
    pub(crate) root: PathBuf,
    /// Its path is the bare file name, like a job's input.
    pub(crate) source: Source,
    pub(crate) vars: Variables,
    pub(crate) approve: Vec<ApprovedBreak>,
    pub(crate) jobs: IndexMap<String, Kind>,
}

/// The nearest manifest in the working directory or above it.
pub(crate) fn find() -> Result<PathBuf, Diagnostic> {
    let levels = std::env::current_dir().map_or(1, |folder| folder.ancestors().count());
    let mut candidates = (0..levels).map(|up| std::iter::repeat_n("..", up).collect::<PathBuf>().join(FILE_NAME));
    candidates.find(|path| path.is_file()).ok_or_else(|| {
        Diagnostic::error(codes::NO_MANIFEST, format!("there is no `{FILE_NAME}` in this folder or above it"))
            .help("`init` writes one, and `--manifest FILE` names one elsewhere")
    })
}

impl Manifest {
    pub(crate) fn load(path: &Path) -> Result<Manifest> {
        Manifest::parse(&FsLoader::default().read(path)?)
    }

    pub(crate) fn parse(shown: &Source) -> Result<Manifest> {
        let path = shown.path();
        let contents: Contents = yaml::load(shown).map_err(|first| all_mistakes(shown, first))?;
        check_format(shown, contents.format)?;
        Ok(Manifest {
            root: path.parent().unwrap_or(path).to_owned(),
            source: Source::new(path.file_name().unwrap_or_default(), shown.text()),
            vars: contents.vars,
            approve: contents.approve,
            jobs: contents.jobs.into_iter().flatten().map(|(name, Entry(kind))| (name, kind)).collect(),
        })
    }

    /// Each guard's name, with what it guards.
    pub(crate) fn guards(&self) -> impl Iterator<Item = (&str, Guarded)> {
        self.jobs.iter().filter_map(|(name, kind)| Some((name.as_str(), kind.job().guarded()?)))
    }

    /// This manifest as a revision has it, unless it is new or the same as today.
    pub(crate) fn in_revision(&self, revision: &Revision<'_>) -> Result<Option<Manifest>> {
        let Some(old) = revision.try_read(self.source.path())?.filter(|old| old.text() != self.source.text()) else {
            return Ok(None);
        };
        // A manifest that could not be read guarded nothing, and the change that mends it has to pass.
        Ok(Manifest::parse(&old).ok())
    }

    /// The place of the key `jobs`.
    pub(crate) fn locate_jobs(&self) -> Location {
        locate(&self.source, &[Step::Key("jobs")])
    }

    /// Where a job mentions `path`, or else its name.
    pub(crate) fn locate(&self, job: &str, path: Option<&Path>) -> Location {
        let name = locate(&self.source, &[Step::Key("jobs"), Step::Key(job)]);
        let next = self.jobs.get_index_of(job).and_then(|index| self.jobs.get_index(index + 1));
        let mention = path.and_then(Path::to_str).filter(|path| !path.is_empty()).and_then(|path| {
            let start = name.span.end as usize;
            let end = next.map(|(next, _)| locate(&self.source, &[Step::Key("jobs"), Step::Key(next)]).span.start);
            let body = self.source.text().get(start..end.map_or(self.source.text().len(), |end| end as usize))?;
            let is_in_comment = |at: usize| {
                body[..at].rsplit('\n').next().is_some_and(|line| line.contains(" #") || line.starts_with('#'))
            };
            let start = start + body.rmatch_indices(path).map(|(at, _)| at).find(|&at| !is_in_comment(at))?;
            Some(self.source.at(Span::new(start, start + path.len())))
        });
        mention.unwrap_or(name)
    }
}

fn locate(source: &Source, path: &[Step<'_>]) -> Location {
    yaml::locate(source, Span::new(0, source.text().len()), path)
}

fn check_format(source: &Source, format: Option<u32>) -> Result<(), Diagnostic> {
    match format {
        None | Some(FORMAT) => Ok(()),
        Some(other) => {
            Err(Diagnostic::error(codes::MANIFEST_FORMAT, format!("this release cannot read format {other}"))
                .at(locate(source, &[Step::Key("format")]))
                .help(format!("it reads format {FORMAT}: upgrade Lockstep")))
        }
    }
}

/// serde stops at the first mistake, so each job is read again by itself.
fn all_mistakes(source: &Source, first: Diagnostic) -> Diagnostics {
    let Ok(outline) = yaml::load::<Outline>(source) else { return first.into() };
    if let Err(too_new) = check_format(source, outline.format) {
        return too_new.into();
    }
    let names = outline.jobs.keys().take(MAX_JOBS_RECHECKED);
    let others = names.filter_map(|name| yaml::check_at::<Entry>(source, &[Step::Key("jobs"), Step::Key(name)]).err());
    let mut mistakes: Vec<_> = others.filter(|other| other.location() != first.location()).collect();
    mistakes.push(first);
    mistakes.sort_by_key(Diagnostic::line);
    mistakes.into()
}
