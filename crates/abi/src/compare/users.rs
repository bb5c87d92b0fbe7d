//! What a change to a type affects.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::list;
use crate::interface::Interface;
use crate::types::{Kind, shown};

/// The search stops after this many uses, so that its cost for each finding is bounded.
const MOST_USES: usize = 500;

pub(super) struct Users<'a> {
    interface: &'a Interface,
    /// For each type, the declarations that name it.
    direct: FxHashMap<&'a str, BTreeSet<&'a str>>,
    /// Each record, with a type that it holds by value.
    holds: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Users<'a> {
    pub(super) fn new(interface: &'a Interface) -> Self {
        let mut users = Users { interface, direct: FxHashMap::default(), holds: FxHashSet::default() };
        for (user, ty) in interface.declared_types() {
            for name in ty.parts().filter_map(|part| part.kind.name()) {
                users.direct.entry(name).or_default().insert(user);
            }
            if interface.records.contains_key(user) {
                users.holds.extend(interface.layers(ty).filter_map(|layer| Some((user, layer.kind.name()?))));
            }
        }
        users
    }

    /// Names the records and functions that use `cause`, also through typedefs and the records that hold it.
    pub(super) fn note(&self, cause: &'a str) -> Option<String> {
        let (mut pending, mut seen) = (VecDeque::from([cause]), FxHashSet::from_iter([cause]));
        let (mut records, mut objects, mut steps) = (Vec::new(), BTreeSet::new(), 0);
        while let Some(used) = pending.pop_front() {
            for &user in self.direct.get(used).into_iter().flatten().take(MOST_USES - steps) {
                steps += 1;
                let is_typedef = self.interface.typedefs.contains_key(user);
                if (is_typedef || self.holds.contains(&(user, used))) && seen.insert(user) {
                    pending.push_back(user);
                }
                if self.interface.objects.contains_key(user) {
                    objects.insert(user);
                } else if !is_typedef && user != cause && !records.contains(&shown(user)) {
                    records.push(shown(user));
                }
            }
        }
        let is_function =
            |name: &&str| matches!(self.interface.resolve(&self.interface.objects[*name].ty).0, Kind::Function(_));
        let (functions, variables): (Vec<_>, Vec<_>) = objects.into_iter().partition(is_function);
        let groups = [("record", records), ("function", functions), ("variable", variables)];
        let groups = groups.iter().filter(|(_, names)| !names.is_empty());
        let parts: Vec<_> = groups
            .map(|(noun, names)| format!("the {noun}{} {}", if names.len() > 1 { "s" } else { "" }, list(names)))
            .collect();
        let at_least = if steps == MOST_USES { "at least " } else { "" };
        (!parts.is_empty()).then(|| format!("it affects {at_least}{}", parts.join("; ")))
    }
}
