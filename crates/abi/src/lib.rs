#![doc = include_str!("../README.md")]

mod api;
mod attributes;
mod code;
pub mod codes;
mod compare;
mod conventions;
mod extract;
mod interface;
mod library;
mod lock;
mod memo;
mod remarks;
mod rules;
mod scope;
mod types;
mod variant;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use lockstep_core::{Result, Rule, on_large_stack};
use lockstep_guard::{Baseline, Change, Guard, Version};

pub use lockstep_c::{Options, Platform};
pub use lockstep_core::prelude::*;

pub use self::api::Api;
use self::conventions::Names;
pub use self::conventions::{Conventions, Protect};
pub use self::rules::RULES;
use self::scope::Scope;
use self::variant::Interfaces;

/// The extensions of the headers that a folder may be read for. C has only `h`.
pub const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp", "hxx"];

/// Compares versions of a header.
#[derive(Clone, Default)]
pub struct HeaderGuard {
    names: Arc<Names>,
}

/// One version of a header's interface, as a lock holds it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Of the lock that it is from. The first holds less.
    format: u64,
    /// By triple.
    platforms: BTreeMap<&'static str, Interfaces>,
    version: Option<Version>,
    scope: Scope,
    /// The headers of a folder that callers include.
    headers: BTreeSet<String>,
    /// Digests of the text for other platforms and compilers, by the macros that select it.
    skipped: BTreeMap<String, BTreeSet<String>>,
    /// The same for the headers and features that have an error.
    unreadable: BTreeMap<String, BTreeSet<String>>,
}

impl Snapshot {
    fn is_first_format(&self) -> bool {
        self.format == 1
    }
}

impl HeaderGuard {
    /// A guard that knows what the project does on purpose. It fails if a pattern is no regular expression.
    pub fn new(conventions: &Conventions) -> Result<HeaderGuard, Diagnostic> {
        Ok(HeaderGuard { names: Arc::new(Names::new(conventions)?) })
    }

    /// Reads the header or the folder of headers at `path` for one platform. [`Api::and`] adds others.
    pub fn read(&self, path: &Path, options: &Options, loader: &dyn Loader) -> Result<Api> {
        on_large_stack(|| Api::read(path, options, loader, &self.names))
    }
}

impl Guard for HeaderGuard {
    type Model = Api;
    type Snapshot = Snapshot;

    const NAME: &str = "header";
    const UNIT: &str = "declaration";
    const RULES: &[Rule] = RULES;
    const BANNER: &str =
        "# The interface of a C header. `lockstep check-header --update` writes this file: do not edit it.";

    fn count(&self, api: &Api) -> usize {
        api.count()
    }

    fn location(&self, api: &Api) -> Option<Location> {
        Some(api.version.as_ref().map_or(&api.start, |(_, at)| at).clone())
    }

    fn snapshot(&self, api: &Api) -> Snapshot {
        api.snapshot()
    }

    fn read_lock(&self, lock: &Source) -> Result<Snapshot, Diagnostic> {
        on_large_stack(|| lock::read(lock))
    }

    fn lock_body(&self, snapshot: &Snapshot) -> Result<String, Diagnostic> {
        Ok(lock::body(snapshot))
    }

    fn checksum(&self, snapshot: &Snapshot) -> String {
        lock::checksum(snapshot)
    }

    fn is_lock_current(&self, lock: &Snapshot, api: &Api) -> bool {
        lock.is_first_format()
            && lock.platforms.keys().eq(api.readings.keys())
            && lock.version.as_ref() == api.version()
            && self.narrowed_scope(lock, api).is_empty()
            && on_large_stack(|| compare::is_unchanged(lock, api, &self.names))
    }

    fn narrowed_scope(&self, lock: &Snapshot, api: &Api) -> Vec<Change> {
        scope::narrowed(lock, api, &self.names)
    }

    fn compare(&self, old: &Snapshot, new: &Api) -> Vec<Change> {
        on_large_stack(|| compare::changes(old, new, &self.names))
    }

    fn remarks(&self, api: &Api, history: &[&Baseline<Snapshot>]) -> Vec<Diagnostic> {
        remarks::all(api, history)
    }

    fn summary(&self, api: &Api) -> Vec<String> {
        remarks::summary(api)
    }

    fn version(&self, snapshot: &Snapshot) -> Option<Version> {
        if self.names.version_macros.is_empty() { None } else { snapshot.version.clone() }
    }

    fn version_name(&self) -> &str {
        self.names.version_macros.first().map_or("version", String::as_str)
    }
}
