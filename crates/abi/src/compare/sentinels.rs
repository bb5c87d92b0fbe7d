//! Constants that only count others, and so move when one is added.
//!
//! A name alone does not tell: `JOB_NAME_MAX` is a limit that callers size their buffers by, and `JOB_OPT_MAX_DEPTH` is
//! an option. So the constant must also be named for a family that has gained or lost a member, and close it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::conventions::table;
use crate::conventions::usual::{self, Count};
use crate::interface::{Constant, Interface};

pub(super) struct Sentinels<'a> {
    old: &'a Interface,
    new: &'a Interface,
    enums: FxHashMap<u64, Family<'a>>,
    /// The enums that have lost an enumerator, by key.
    shrunk: FxHashSet<&'a str>,
    /// The names that have each value: in the old version, and among those that were added.
    by_value: [FxHashMap<i128, Vec<&'a str>>; 2],
}

/// Today's enumerators of one enum, without those that are named like sentinels.
#[derive(Default)]
struct Family<'a> {
    values: BTreeSet<i128>,
    /// The position and the name of the last.
    last: Option<(usize, &'a str)>,
    /// Of all its enumerators.
    added: i128,
}

/// A constant that is named like a count, and has another value.
struct Moved<'a> {
    name: &'a str,
    count: Count<'a>,
    before: i128,
    after: i128,
}

impl<'a> Sentinels<'a> {
    pub(super) fn new(old: &'a Interface, new: &'a Interface) -> Self {
        let (enums, shrunk, by_value) = Default::default();
        let mut sentinels = Sentinels { old, new, enums, shrunk, by_value };
        for (name, constant) in &old.constants {
            if !new.constants.contains_key(name) {
                sentinels.shrunk.extend(constant.owner.as_deref());
            }
            if let Some(value) = constant.integer() {
                sentinels.by_value[0].entry(value).or_default().push(name);
            }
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
            if is_added || Count::of(name).is_none() {
                family.values.insert(value);

                family.last = family.last.max(Some((position, name)));
            }
        }
        sentinels
    }

    /// Whether a constant whose value has changed is a sentinel.
    pub(super) fn has(&self, name: &str) -> bool {
        let (old, new) = (&self.old.constants[name], &self.new.constants[name]);
        let (Some(count), Some(before), Some(after)) = (Count::of(name), old.integer(), new.integer()) else {
            return false;
        };
        let moved = Moved { name, count, before, after };
        let is_among_members = new.position.is_some_and(|(id, _)| self.enums[&id].last.is_some());
        let closes = if is_among_members { self.closes_its_enum(&moved, old, new) } else { self.closes_a_run(&moved) };
        closes && !self.is_operation(&moved)
    }

    fn closes_its_enum(&self, moved: &Moved<'_>, old: &Constant, new: &Constant) -> bool {
        let Some((id, position)) = new.position else { return false };
        let (family, &Moved { name, ref count, before, after }) = (&self.enums[&id], moved);
        let Some((last_position, last)) = family.last else { return false };
        let has_changed = family.added > 0 || old.owner.as_deref().is_some_and(|key| self.shrunk.contains(key));
        let is_last = last_position < position || family.values.last() <= Some(&after);
        let says_last = count.is_outspoken;
        // Codes may count down.
        let is_below_all = after < 0 && family.values.first() == after.checked_add(1).as_ref();
        let counts = [after, after.saturating_sub(1)].iter().any(|value| family.values.contains(value))
            || after.checked_sub(before) == Some(family.added)
            || is_below_all
            || says_last;
        // With the prefix of its neighbours and a subject of its own, it is a member like them.
        let has_own_subject =
            |key: &str| count.has_subject_last && usual::share_prefix(name, last) && !count.is_about(&[key, last]);
        has_changed && is_last && counts && (says_last || !new.owner.as_deref().is_some_and(has_own_subject))
    }

    /// Whether it was at, or just past, a constant of the kind that it names, and is so again with one that is new.
    fn closes_a_run(&self, moved: &Moved<'_>) -> bool {
        let has_member = |side: usize, value: i128| {
            let mut names = self.by_value[side].get(&value).into_iter().flatten();
            names.any(|other| *other != moved.name && moved.count.is_about(&[other]))
        };
        let is_past_by =
            |gap| has_member(0, moved.before.saturating_sub(gap)) && has_member(1, moved.after.saturating_sub(gap));
        moved.count.has_subject() && (is_past_by(0) || is_past_by(1))
    }

    /// `SEEK_END` right after `SEEK_CUR` is a member like any other. So is `REDUCE_MAX` where `REDUCE_MIN` is one.
    fn is_operation(&self, moved: &Moved<'_>) -> bool {
        table::OPPOSITES.iter().any(|(first, second)| {
            let other =
                moved.name.strip_suffix(second).and_then(|stem| self.old.constants.get(&format!("{stem}{first}")));
            let Some((other, value)) = other.and_then(|other| Some((other, other.integer()?))) else { return false };
            // A bound is the lowest of its enum.
            let family = self.new.constants[moved.name].position.map(|(id, _)| &self.enums[&id]);
            let is_in_the_middle = other.owner == self.old.constants[moved.name].owner
                && family.and_then(|it| it.values.first()).is_some_and(|&lowest| lowest < value);
            is_in_the_middle || Some(value) == moved.before.checked_sub(1)
        })
    }
}

/// Whether an enumerator only makes its enum as wide as an `int`, as `JOB_MODE_MAX_ENUM = 0x7fffffff` does.
pub(super) fn only_widens(name: &str, constant: &Constant) -> bool {
    constant.owner.is_some() && constant.integer() == Some(i32::MAX.into()) && Count::of(name).is_some()
}
