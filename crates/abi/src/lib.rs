#![doc = include_str!("../README.md")]

mod api;
pub mod codes;
mod compare;
mod conventions;
mod extract;
mod interface;
mod lock;
mod rules;
mod types;
mod usual;
mod version;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use lockstep_core::{Result, Rule, on_large_stack};
use lockstep_guard::{Baseline, Change, Guard, Version};

pub use lockstep_c::{Options, Platform};
pub use lockstep_core::prelude::*;

pub use self::api::Api;
use self::conventions::Names;
pub use self::conventions::{Conventions, Protect};
use self::interface::Interface;
pub use self::rules::RULES;

/// Compares versions of a header.
#[derive(Clone, Default)]
pub struct HeaderGuard {
    names: Arc<Names>,
}

/// One version of a header's interface, as a lock holds it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// By triple.
    platforms: BTreeMap<&'static str, Arc<Interface>>,
    version: Option<Version>,
}

impl HeaderGuard {
    /// A guard that knows what the project does on purpose. It fails if a pattern is no regular expression.
    pub fn new(conventions: &Conventions) -> Result<HeaderGuard, Diagnostic> {
        Ok(HeaderGuard { names: Arc::new(Names::new(conventions)?) })
    }

    /// Reads the header at `path` for one platform. [`Api::and`] adds others.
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
        Snapshot {
            platforms: api.readings.iter().map(|(&triple, it)| (triple, Arc::clone(&it.interface))).collect(),
            version: api.version.as_ref().map(|(version, _)| version.clone()),
        }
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

    fn compare(&self, old: &Snapshot, new: &Api) -> Vec<Change> {
        let on_each = new.readings.iter().filter_map(|(&triple, reading)| {
            let old = old.platforms.get(triple)?;
            Some((triple, compare::findings(old, &reading.interface, &reading.header, &self.names)))
        });
        let each: Vec<_> = on_large_stack(|| on_each.collect());
        if each.is_empty() {
            let theirs: Vec<_> = old.platforms.keys().collect();
            let message = format!("nothing was compared, since the older version is for {}", compare::list(&theirs));
            let ours: Vec<_> = new.readings.keys().copied().collect();
            return vec![Change::new(&rules::NOTHING_COMPARED.rule, "platforms", message).to(ours.join(", "))];
        }
        compare::merge(each, self.names.protect, &new.start)
    }

    fn remarks(&self, api: &Api, history: &[&Baseline<Snapshot>]) -> Vec<Diagnostic> {
        history.iter().filter_map(|old| api.uncompared_platforms(old)).chain(api.unguarded_files()).collect()
    }

    fn version(&self, snapshot: &Snapshot) -> Option<Version> {
        snapshot.version.clone().filter(|_| !self.names.version_macros.is_empty())
    }

    fn version_name(&self) -> &str {
        self.names.version_macros.first().map_or("version", String::as_str)
    }
}
