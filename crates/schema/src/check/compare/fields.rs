//! Pairs the fields of two structs by where they are stored, and compares each pair.

use std::collections::{HashMap, HashSet, VecDeque};

use lockstep_guard::code;

use super::{Breaks, Comparison, Difference, rules};
use crate::{Body, Definition, Field, Keys, UnknownKeys};

/// For each new field, the place of the old one that it continues.
type Origins = Vec<Option<usize>>;
type Labels = fn(&Field) -> &[String];

impl<'a> Comparison<'a> {
    pub(super) fn fields(&mut self, old: &'a Definition, new: &'a Definition) -> Vec<Difference> {
        let (before, after) = (old.fields(), new.fields());
        let is_array = old.storage.is_array && new.storage.is_array;
        let origins = if is_array { by_position(before, after) } else { by_key(before, after) };
        let mut differences = Vec::from_iter(moved(before, after, &origins).filter(|_| is_array));
        let mut is_kept = vec![false; before.len()];
        for (field, origin) in after.iter().zip(origins) {
            let Some(origin) = origin else {
                differences.push(added(old, field).of(&field.name, None, Some(&field.location)));
                continue;
            };
            is_kept[origin] = true;
            let earlier = &before[origin];
            let mut own = Vec::from_iter(changed_keys(earlier, field, old).filter(|_| !is_array));
            own.extend(self.retyped(&earlier.ty, &field.ty));
            own.extend(self.changed_default(earlier, field).filter(|_| !matches!(new.body, Body::Union(_))));
            differences
                .extend(own.into_iter().map(|it| it.of(&field.name, Some(&earlier.location), Some(&field.location))));
        }
        let gone = before.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
        differences.extend(gone.map(|(field, _)| removed(old, field).of(&field.name, Some(&field.location), None)));
        differences
    }
}

/// Pairs the fields that are still free and that share a label, trying each way of labelling in turn.
fn pair(before: &[Field], after: &[Field], ways: &[[Labels; 2]]) -> Origins {
    let (mut origins, mut is_taken) = (vec![None; after.len()], vec![false; before.len()]);
    for [old_labels, new_labels] in ways {
        let mut labelled = HashMap::<_, VecDeque<_>>::new();
        for (index, field) in before.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            old_labels(field).iter().for_each(|label| labelled.entry(label).or_default().push_back(index));
        }
        for (field, origin) in after.iter().zip(&mut origins).filter(|(_, origin)| origin.is_none()) {
            // Two fields may read one key.
            let first_free = |label| {
                let holders = labelled.get_mut(label)?;
                std::iter::from_fn(|| holders.pop_front()).find(|&index| !is_taken[index])
            };
            *origin = new_labels(field).iter().find_map(first_free);
            origin.iter().for_each(|&index| is_taken[index] = true);
        }
    }
    origins
}

fn name(field: &Field) -> &[String] {
    std::slice::from_ref(&field.name)
}

fn by_key(before: &[Field], after: &[Field]) -> Origins {
    fn written(field: &Field) -> &[String] {
        std::slice::from_ref(&field.keys.written)
    }
    fn read(field: &Field) -> &[String] {
        &field.keys.read
    }
    pair(before, after, &[[written, written], [written, read], [read, read], [name, name]])
}

/// A field that kept its name is the same field wherever it is. Any other is known by its position.
fn by_position(before: &[Field], after: &[Field]) -> Origins {
    let mut origins = pair(before, after, &[[name, name]]);
    let taken: HashSet<_> = origins.iter().flatten().copied().collect();
    for (position, origin) in origins.iter_mut().enumerate().take(before.len()) {
        *origin = origin.or((!taken.contains(&position)).then_some(position));
    }
    origins
}

/// One difference for all the fields of an array that changed places.
fn moved(before: &[Field], after: &[Field], origins: &Origins) -> Option<Difference> {
    let mut moves = origins.iter().enumerate().filter_map(|(to, from)| Some((from.filter(|&from| from != to)?, to)));
    let (from, to) = moves.next()?;
    let others = match moves.count() {
        0 => String::new(),
        1 => ", and 1 more field moved too".to_owned(),
        count => format!(", and {count} more fields moved too"),
    };
    let what = format!("moved from position {from} to {to} of the stored array{others}");
    let difference = Difference::new(&rules::FIELD_MOVED, Breaks::BOTH, what).from(from).to(to);
    Some(difference.of(&after[to].name, Some(&before[from].location), Some(&after[to].location)))
}

fn added(old: &Definition, field: &Field) -> Difference {
    let forward = old.storage.unknown_keys == UnknownKeys::Forbid && !field.keys.is_excluded;
    let (rule, breaks, what) = match &old.body {
        Body::Union(_) => (&rules::ARM_ADDED, Breaks::FORWARD, "was added"),
        _ if field.is_required() => {
            (&rules::REQUIRED_FIELD_ADDED, Breaks { backward: true, forward }, "was added without a default")
        }
        _ if field.absence == crate::Absence::Omitted => {
            (&rules::FIELD_ADDED, Breaks { backward: false, forward }, "was added, and may be absent")
        }
        _ => (&rules::FIELD_ADDED, Breaks { backward: false, forward }, "was added, with a default"),
    };
    Difference::new(rule, breaks, what).to(&field.ty)
}

fn removed(old: &Definition, field: &Field) -> Difference {
    let (rule, breaks) = match &old.body {
        Body::Union(_) => (&rules::ARM_REMOVED, Breaks::BACKWARD),
        _ => (&rules::FIELD_REMOVED, Breaks { backward: true, forward: field.is_required() }),
    };
    Difference::new(rule, breaks, "was removed").from(&field.ty)
}

fn changed_keys(old: &Field, new: &Field, old_holder: &Definition) -> Option<Difference> {
    let (before, after) = (&old.keys, &new.keys);
    let (old_places, new_places) = (places(before), places(after));
    let missing = |from: &[&String], others: &[&String]| {
        Vec::from_iter(from.iter().filter(|key| !others.contains(key)).map(|key| key.as_str())).join(", ")
    };
    let (lost, gained) = (missing(&old_places, &new_places), missing(&new_places, &old_places));
    let is_read_by_old = old_places.contains(&&after.written);
    let changed = |breaks, what: &str| Difference::new(&rules::KEY_CHANGED, breaks, what);
    Some(if before.are_known != after.are_known {
        let [from, to] = [before, after].map(|keys| if keys.are_known { "known" } else { "computed" });
        let what = format!(
            "may have changed its key: a function {} makes it",
            if before.are_known { "now" } else { "no longer" }
        );
        // One function usually makes the keys of every field, so these are one finding.
        Difference { alias: Some("a function of keys".to_owned()), ..changed(Breaks::BOTH, &what).from(from).to(to) }
    } else if before.written != after.written {
        let backward = !lost.is_empty() || !new_places.contains(&&before.written);
        let what = format!("changed its key from {} to {}", code(&before.written), code(&after.written));
        changed(Breaks { backward, forward: !is_read_by_old }, &what).from(&before.written).to(&after.written)
    } else if !lost.is_empty() {
        changed(Breaks::BACKWARD, &format!("no longer reads the key {}", code(&lost))).from(lost)
    } else if after.is_excluded && !before.is_excluded {
        changed(Breaks { backward: false, forward: old.is_required() }, "is no longer written").to("excluded")
    } else if before.is_excluded && !after.is_excluded {
        let forward = !is_read_by_old && old_holder.storage.unknown_keys == UnknownKeys::Forbid;
        changed(Breaks { backward: false, forward }, "is now written").to("written")
    } else if !gained.is_empty() {
        Difference::new(&rules::KEY_ADDED, Breaks::NEITHER, format!("now reads the key {} too", code(&gained)))
            .to(gained)
    } else {
        return None;
    })
}

fn places(keys: &Keys) -> Vec<&String> {
    keys.read.iter().chain(&keys.paths).collect()
}
