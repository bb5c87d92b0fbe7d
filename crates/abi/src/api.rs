//! A library's headers as they are read today, for each platform.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use lockstep_c::{Options, Platform};
use lockstep_core::{Diagnostic, Loader, Location, Result};
use lockstep_guard::Version;

use crate::conventions::Names;
use crate::library::unread::Unread;
use crate::library::{self, Reading};
use crate::scope::Scope;
use crate::{Snapshot, lock, version};

/// A header or a folder of headers that [`HeaderGuard::read`](super::HeaderGuard::read) has read.
pub struct Api {
    /// By triple.
    pub(crate) readings: BTreeMap<&'static str, Reading>,
    pub(crate) version: Option<(Version, Location)>,
    pub(crate) scope: Scope,
    /// The first line of the first header.
    pub(crate) start: Location,
}

impl Api {
    pub(crate) fn read(path: &Path, options: &Options, loader: &dyn Loader, names: &Names) -> Result<Api> {
        let reading = library::read(path, options, loader, names)?;
        let (header, source) = (&reading.header, &reading.header.files.get(0).source);
        let (start, version) = (source.at(source.line_span(1)), version::declared(header, &names.version_macros)?);
        let scope = Scope::new(options, &names.given);
        Ok(Api { readings: BTreeMap::from([(header.unit.target.triple, reading)]), version, scope, start })
    }

    /// Adds the same headers as they were read for other platforms, so that one check covers them all.
    #[must_use]
    pub fn and(mut self, other: Api) -> Api {
        self.readings.extend(other.readings);
        self.scope.extend(other.scope);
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

    /// Whether it includes the file at `path` as one of the system's headers, or of another library's.
    pub fn is_system_file(&self, path: &Path) -> bool {
        let is_own = |reading: &Reading| reading.read.contains(&(path.to_owned(), 0));
        !self.readings.values().any(is_own)
    }

    /// How many names it has on any platform, with any feature.
    pub(crate) fn count(&self) -> usize {
        let mut names = BTreeSet::new();
        for interfaces in self.readings.values().map(|reading| &reading.interfaces) {
            for interface in
                [&*interfaces.plain].into_iter().chain(interfaces.variants.values().map(|it| &it.different))
            {
                names.extend(interface.names().filter(|name| interface.is_declared_by_project(name)));
            }
        }
        names.len()
    }

    pub(crate) fn platforms(&self) -> Vec<Platform> {
        Platform::ALL.iter().copied().filter(|platform| self.readings.contains_key(platform.triple())).collect()
    }

    /// The text that was read on no platform.
    pub(crate) fn unread(&self) -> Vec<&Unread> {
        let mut unread = BTreeMap::new();
        for part in self.readings.values().flat_map(|reading| &reading.unread) {
            if !self.readings.values().any(|reading| reading.read.contains(&part.id)) {
                let kept: &mut &Unread = unread.entry(&part.id).or_insert(part);
                if kept.cause.is_none() && part.cause.is_some() {
                    *kept = part;
                }
            }
        }
        unread.into_values().collect()
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let (mut skipped, mut unreadable) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for part in self.unread() {
            let digests = if part.cause.is_some() { &mut unreadable } else { &mut skipped };
            digests.entry(part.label.clone()).or_default().insert(part.digest.clone());
        }
        let listed = self.readings.values().flat_map(|reading| &reading.listed);
        Snapshot {
            format: lock::FORMAT,
            platforms: self.readings.iter().map(|(&triple, reading)| (triple, reading.interfaces.clone())).collect(),
            version: self.version().cloned(),
            scope: self.scope.clone(),
            headers: listed.filter(|(_, header)| header.is_public).map(|(name, _)| name.clone()).collect(),
            skipped,
            unreadable,
        }
    }
}
