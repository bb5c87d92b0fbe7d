//! The C++ that was skipped. Only a digest tells when it has changed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Extractor;
use crate::code::digest;
use crate::interface::{Code, SKIPPED_CPP};
use crate::types::bare;

impl Extractor<'_> {
    /// What is guarded for its own sake, and what an opaque record of the interface stands for.
    pub(super) fn add_skipped(&mut self) {
        let cpp = &self.header.cpp;
        if cpp.skipped.is_empty() {
            return;
        }
        let mut reached: FxHashSet<&str> = self.found.records.keys().map(|key| bare(key)).collect();
        let instances = cpp.instances.iter().filter(|(tag, _)| reached.contains(self.text(**tag)));
        reached.extend(Vec::from_iter(instances.map(|(_, &origin)| self.text(origin))));

        // Overloads and specializations share a name, which may gain more.
        let mut digests = BTreeMap::<&str, BTreeSet<String>>::new();
        for skipped in cpp.skipped.iter().filter(|skipped| !self.is_system(Some(skipped.pos))) {
            let name = self.text(skipped.name);
            if self.is_own(skipped.pos, &[name]) || (reached.contains(name) && !self.is_private(&[name])) {
                digests.entry(name).or_default().insert(digest(&skipped.text));
            }
        }
        for (name, entries) in digests {
            let entries = Vec::from_iter(entries);
            let whole = digest(&entries.join(" "));
            self.found
                .code
                .insert(format!("{SKIPPED_CPP}{name}"), Code { by_value: whole.clone(), by_name: whole, entries });
        }
    }
}
