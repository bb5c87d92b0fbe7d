//! Changes to the members of an enum.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lockstep_guard::code;

use super::{Breaks, Difference};
use crate::{Identity, Member, rules};

/// Only the value is stored, so a member may be renamed, unless its declaration is what counts.
pub(super) fn members(before: &[Member], after: &[Member], identity: Identity) -> Vec<Difference> {
    let (mut by_name, mut by_value) = (HashMap::new(), BTreeMap::new());
    for member in after {
        by_name.extend(member.aliases.iter().chain([&member.name]).map(|name| (name, member)));
        if identity == Identity::Shape {
            by_value.insert(&member.value, member);
        }
    }
    let (mut differences, mut continued) = (Vec::new(), BTreeSet::new());
    for old in before {
        let Some(new) = by_name.get(&old.name).or(by_value.get(&old.value)) else {
            let removed = Difference::new(&rules::ENUM_MEMBER_REMOVED, Breaks::BACKWARD, "was removed");
            differences.push(removed.from(&old.value).of(&old.name, Some(&old.origin), None));
            continue;
        };
        continued.insert(&new.name);
        let difference = if old.value != new.value {
            let what = format!("changed value from {} to {}", code(&old.value), code(&new.value));
            Difference::new(&rules::ENUM_VALUE_CHANGED, Breaks::BOTH, what).from(&old.value).to(&new.value)
        } else if new.aliases.contains(&old.name) {
            let what = format!("is now a later name for `{}`", new.name);
            Difference::new(&rules::ENUM_ALIAS_FIRST, Breaks::NEITHER, what).to(&new.name)
        } else {
            continue;
        };
        differences.push(difference.of(&old.name, Some(&old.origin), Some(&new.origin)));
    }
    for new in after.iter().filter(|new| !continued.contains(&new.name)) {
        let added = Difference::new(&rules::ENUM_MEMBER_ADDED, Breaks::FORWARD, "was added");
        differences.push(added.to(&new.value).of(&new.name, None, Some(&new.origin)));
    }
    differences
}
