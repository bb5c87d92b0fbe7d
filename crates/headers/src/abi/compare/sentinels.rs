//! Constants that only count others, and so move when one is added.
//!
//! A name alone does not tell: `JOB_NAME_MAX` is a limit that callers size their buffers by. So the constant must also
//! close a family that has gained or lost a member.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::abi::conventions::usual_sentinel_stem;
use crate::abi::interface::Interface;

pub(super) struct Sentinels<'a> {
    old: &'a Interface,
    new: &'a Interface,
    enums: FxHashMap<usize, Family>,
    /// The enums that have lost an enumerator, by key.
    shrunk: FxHashSet<&'a str>,
    /// The names that have each value: in the old version, and among those that were added.
    by_value: [FxHashMap<i128, Vec<&'a str>>; 2],
}

/// Today's enumerators of one enum, without those that are named like sentinels.
#[derive(Default)]
struct Family {
    values: FxHashSet<i128>,
    highest: Option<i128>,
    last_position: Option<usize>,
    /// Of all its enumerators.
    added: i128,
}

impl<'a> Sentinels<'a> {
    pub(super) fn new(old: &'a Interface, new: &'a Interface) -> Self {
        let (enums, shrunk, by_value) = Default::default();
        let mut sentinels = Sentinels { old, new, enums, shrunk, by_value };
        for (name, constant) in &old.constants {
            sentinels.shrunk.extend(constant.owner.as_deref().filter(|_| !new.constants.contains_key(name)));
            constant.integer().into_iter().for_each(|value| sentinels.by_value[0].entry(value).or_default().push(name));
        }
        for (name, constant) in &new.constants {
            let Some(value) = constant.integer() else { continue };
            let is_added = !old.constants.contains_key(name);
            if is_added {
                sentinels.by_value[1].entry(value).or_default().push(name);
            }
            let Some((id, position)) = constant.position else { continue };
            let family = sentinels.enums.entry(id).or_default();
            family.added += i128::from(is_added);
            // An enumerator that has just been added may have any name, such as `JOB_MAX_RETRIES`.
            if is_added || usual_sentinel_stem(name).is_none() {
                family.values.insert(value);
                family.highest = family.highest.max(Some(value));
                family.last_position = family.last_position.max(Some(position));
            }
        }
        sentinels
    }

    /// Whether a constant whose value has changed is a sentinel.
    pub(super) fn has(&self, name: &str) -> bool {
        let (old, new) = (&self.old.constants[name], &self.new.constants[name]);
        let (Some(stem), Some(before), Some(after)) = (usual_sentinel_stem(name), old.integer(), new.integer()) else {
            return false;
        };
        let Some((id, position)) = new.position else {
            return !stem.is_empty() && self.closes(0, name, stem, before) && self.closes(1, name, stem, after);
        };
        let family = &self.enums[&id];
        let has_changed = family.added > 0 || old.owner.as_deref().is_some_and(|key| self.shrunk.contains(key));
        let is_last = family.last_position < Some(position) || family.highest <= Some(after);
        let counts = [after, after.saturating_sub(1)].iter().any(|value| family.values.contains(value))
            || after.checked_sub(before) == Some(family.added)
            || name[stem.len()..].starts_with("LAST");
        has_changed && is_last && counts && !self.is_operation(name, stem, before)
    }

    /// Whether another constant whose name starts with `stem` has `value`, or the value before it.
    fn closes(&self, side: usize, name: &str, stem: &str, value: i128) -> bool {
        let mut near =
            [value, value.saturating_sub(1)].into_iter().filter_map(|it| self.by_value[side].get(&it)).flatten();
        near.any(|other| *other != name && other.starts_with(stem))
    }

    /// `REDUCE_MAX` right after `REDUCE_MIN` is a member like any other.
    fn is_operation(&self, name: &str, stem: &str, value: i128) -> bool {
        let minimum = self.old.constants.get(&format!("{stem}MIN")).and_then(|constant| constant.integer());
        &name[stem.len()..] == "MAX" && minimum == value.checked_sub(1)
    }
}
