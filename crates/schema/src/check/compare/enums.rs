//! Changes to the members of an enum.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lockstep_guard::code;

use super::{Breaks, Comparison, Difference, rules};
use crate::{Definition, Member};

impl Comparison<'_> {
    /// Only the value is stored, so a member may be renamed, except where Thrift's generated code has its name.
    pub(super) fn members(&self, before: &[Member], after: &[Member]) -> Vec<Difference> {
        let names = |member| std::iter::once(member).flat_map(|it: &Member| it.aliases.iter().chain([&it.name]));
        let by_name: HashMap<_, _> = after.iter().flat_map(|it| names(it).map(move |name| (name, it))).collect();
        let by_value: BTreeMap<_, _> = after.iter().map(|it| (&it.value, it)).filter(|_| !self.is_thrift).collect();
        let (mut differences, mut continued) = (Vec::new(), BTreeSet::new());
        for old in before {
            let Some(new) = by_name.get(&old.name).or(by_value.get(&old.value)) else {
                let removed = Difference::new(&rules::ENUM_MEMBER_REMOVED, Breaks::BACKWARD, "was removed");
                differences.push(removed.from(old.value.repr()).of(&old.name, Some(&old.location), None));
                continue;
            };
            continued.insert(&new.name);
            let (from, to) = (old.value.repr(), new.value.repr());
            let difference = if old.value != new.value {
                let what = format!("changed value from {} to {}", code(&from), code(&to));
                Difference::new(&rules::ENUM_VALUE_CHANGED, Breaks::BOTH, what).from(from).to(to)
            } else if new.aliases.contains(&old.name) {
                let what = format!("is now a later name for `{}`", new.name);
                Difference::new(&rules::ENUM_ALIAS_FIRST, Breaks::NEITHER, what).to(&new.name)
            } else {
                continue;
            };
            differences.push(difference.of(&old.name, Some(&old.location), Some(&new.location)));
        }
        differences.extend(after.iter().filter(|new| !continued.contains(&new.name)).map(|new| {
            let added = Difference::new(&rules::ENUM_MEMBER_ADDED, Breaks::FORWARD, "was added");
            added.to(new.value.repr()).of(&new.name, None, Some(&new.location))
        }));
        differences
    }
}

/// Where the values are not known, any change of the code that makes them may have changed one.
pub(super) fn unknown_members(old: &Definition, new: &Definition) -> Vec<Difference> {
    let [before, after] = [old, new].map(|it| it.storage.code.first().map_or("known", |code| &code.digest));
    let what = "changed, and its values cannot be compared without running Python";
    let difference = Difference::new(&rules::ENUM_VALUE_CHANGED, Breaks::BOTH, what).from(before).to(after);
    Vec::from_iter((before != after).then_some(Difference { at_most: Some(lockstep_core::Bump::Major), ..difference }))
}
