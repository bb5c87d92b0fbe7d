//! The types that need no comparison, which are most.

use rustc_hash::FxHashSet;

use super::Comparison;
use crate::interface::Interface;
use crate::types::Type;

/// The records and enums that both versions have, and the typedefs that are made in the same way of only such types.
pub(super) fn types<'a>(old: &'a Interface, new: &Interface) -> FxHashSet<&'a str> {
    let tags = old.records.keys().chain(old.enums.keys());
    let mut stable: FxHashSet<&str> = tags.filter(|key| new.has_tag(key)).map(String::as_str).collect();
    let mut pending = Vec::new();
    for (name, typedef) in &old.typedefs {
        if new.typedefs.get(name).is_some_and(|now| now.target == typedef.target) {
            pending.push((name.as_str(), &typedef.target));
        }
    }
    // A longer chain of typedefs is rare, and is compared in full.
    for _ in 0..4 {
        pending.retain(|&(name, target)| !(names_only(target, &stable) && stable.insert(name)));
    }
    stable
}

fn names_only(ty: &Type, stable: &FxHashSet<&str>) -> bool {
    match ty.kind.name() {
        Some(name) => stable.contains(name),
        None => ty.kind.children().all(|child| names_only(child, stable)),
    }
}

impl Comparison<'_> {
    /// Whether two types are surely one. If not, they may still be.
    pub(super) fn is_unchanged(&self, old: &Type, new: &Type) -> bool {
        old == new && names_only(old, &self.stable_types)
    }
}
