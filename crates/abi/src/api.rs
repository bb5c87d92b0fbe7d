//! A header as it is read today, for each platform.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use lockstep_core::{Diagnostic, Loader, Location, Result, Severity};
use lockstep_guard::{Baseline, Version};

use crate::codes;
use crate::compare::list;
use crate::conventions::Names;
use crate::interface::Interface;
use crate::{Snapshot, extract, version};
use lockstep_c::{Options, Reader, TranslationUnit, limits};

/// A header that [`HeaderGuard::read`](super::HeaderGuard::read) has read.
pub struct Api {
    /// By triple.
    pub(crate) readings: BTreeMap<&'static str, Reading>,
    pub(crate) version: Option<(Version, Location)>,
    /// The header's first line.
    pub(crate) start: Location,
}

pub(crate) struct Reading {
    pub(crate) header: TranslationUnit,
    pub(crate) interface: Arc<Interface>,
    /// The project's other headers that declare functions or variables, which are not guarded.
    unguarded: BTreeSet<String>,
}

impl Reading {
    fn new(path: &Path, options: &Options, loader: &dyn Loader, names: &Names) -> Result<Reading> {
        let mut reader = Reader::read(path, options, loader)?;
        reader.evaluate_macros(|reader, it| !reader.is_system(it) || reader.is_wanted(it))?;
        let mut header = reader.finish();
        header.warnings.extend(header.idle_patterns().into_iter().map(|warning| warning.in_file(path)));
        let mut interface = extract::interface(&header, names, None);
        // A header that only gathers others would pass every check.
        if interface.is_empty() && options.also.is_empty() {
            header.files.own_all_but_the_systems();
            interface = extract::interface(&header, names, None);
        }
        if let Some(name) = interface.too_deep() {
            let message =
                format!("the type of `{name}` nests past the limit of {}, with its typedefs", limits::NESTING);
            let at = interface.location_of(name).cloned().into_iter();
            return Err(at.fold(Diagnostic::error(lockstep_c::codes::C_LIMIT, message), Diagnostic::at).into());
        }
        let files = header.unit.objects.iter().filter(|it| !it.is_static).map(|it| header.files.file_of(it.site.pos));
        let others = files.filter(|file| !file.own && !file.system && options.allow.is_empty());
        let unguarded = others.map(|file| file.source.path().display().to_string()).collect();
        Ok(Reading { header, interface: Arc::new(interface), unguarded })
    }
}

impl Api {
    pub(crate) fn read(path: &Path, options: &Options, loader: &dyn Loader, names: &Names) -> Result<Api> {
        let reading = Reading::new(path, options, loader, names)?;
        let (header, source) = (&reading.header, &reading.header.files.get(0).source);
        let (start, version) = (source.at(source.line_span(1)), version::declared(header, &names.version_macros)?);
        Ok(Api { readings: BTreeMap::from([(header.unit.target.triple, reading)]), version, start })
    }

    /// Adds the same header as it was read for other platforms, so that one check covers them all.
    #[must_use]
    pub fn and(mut self, other: Api) -> Api {
        self.readings.extend(other.readings);
        self
    }

    /// What was doubtful in reading it.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut seen = BTreeSet::new();
        let all = self.readings.values().flat_map(|reading| reading.header.warnings.iter());
        all.filter(|warning| seen.insert((warning.file(), warning.line(), warning.message()))).cloned().collect()
    }

    /// Its version, if [`Conventions::version_macros`](super::Conventions::version_macros) are all constants in it.
    pub fn version(&self) -> Option<&Version> {
        self.version.as_ref().map(|(version, _)| version)
    }

    /// Whether it includes the file at `path` as one of the system's headers.
    pub fn is_system_file(&self, path: &Path) -> bool {
        let mut files = self.readings.values().flat_map(|reading| reading.header.files.iter());
        files.any(|file| file.system && !file.own && file.source.path() == path)
    }

    /// How many names it has on any platform.
    pub(crate) fn count(&self) -> usize {
        let interfaces = self.readings.values().map(|reading| &reading.interface);
        interfaces
            .flat_map(|it| it.names().filter(|name| it.is_declared_by_project(name)))
            .collect::<BTreeSet<_>>()
            .len()
    }

    pub(crate) fn uncompared_platforms(&self, old: &Baseline<Snapshot>) -> Option<Diagnostic> {
        let (ours, theirs): (BTreeSet<_>, BTreeSet<_>) =
            (self.readings.keys().collect(), old.snapshot().platforms.keys().collect());
        let uncompared: Vec<_> = ours.symmetric_difference(&theirs).collect();
        (!uncompared.is_empty() && !ours.is_disjoint(&theirs)).then(|| {
            let message = format!("nothing was compared on {}", list(&uncompared));
            let theirs = list(&Vec::from_iter(&theirs));
            let warning = Diagnostic::warning(codes::C_PLATFORMS_DIFFER, message).in_file(self.start.source.path());
            warning.note(format!("`{}` is for {theirs}", old.label()))
        })
    }

    pub(crate) fn unguarded_files(&self) -> Option<Diagnostic> {
        let files: BTreeSet<_> = self.readings.values().flat_map(|reading| &reading.unguarded).collect();
        (!files.is_empty()).then(|| {
            let message = format!("the functions of {} are not guarded", list(&Vec::from_iter(files)));
            let note =
                Diagnostic::new(Severity::Note, codes::C_UNGUARDED_INCLUDE, message).in_file(self.start.source.path());
            note.help("if they are part of the library, name their files or their folder with `--also`")
        })
    }
}
