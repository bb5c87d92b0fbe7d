//! Pairs the fields of two structs.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::Field;

/// For each new field, the place of the old one that it continues.
pub(super) type Origins = Vec<Option<usize>>;
type Labels = fn(&Field) -> &[String];

/// A field that kept its name is the same field, even under another key. Any other is known by its keys.
pub(super) fn by_key(before: &[Field], after: &[Field]) -> Origins {
    if before.iter().map(name).eq(after.iter().map(name)) {
        return (0..after.len()).map(Some).collect();
    }
    let ways: [[Labels; 2]; 5] =
        [[name_if_read, name_if_read], [written, written], [written, read], [read, read], [name, name]];
    pair(before, after, &ways)
}

/// A field that kept its name is the same field wherever it is. Any other is known by its position.
pub(super) fn by_position(before: &[Field], after: &[Field]) -> Origins {
    let mut origins = pair(before, after, &[[name, name]]);
    let taken: HashSet<_> = origins.iter().flatten().copied().collect();
    for (position, origin) in origins.iter_mut().enumerate().take(before.len()) {
        if origin.is_none() && !taken.contains(&position) {
            *origin = Some(position);
        }
    }
    origins
}

/// Pairs the fields that are still free and that share a label, trying each way of labelling in turn.
fn pair(before: &[Field], after: &[Field], ways: &[[Labels; 2]]) -> Origins {
    let (mut origins, mut is_taken) = (vec![None; after.len()], vec![false; before.len()]);
    for [old_labels, new_labels] in ways {
        let mut labelled = HashMap::<_, VecDeque<_>>::new();
        for (index, field) in before.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            for label in old_labels(field) {
                labelled.entry(label).or_default().push_back(index);
            }
        }
        for (field, origin) in after.iter().zip(&mut origins).filter(|(_, origin)| origin.is_none()) {
            // Two fields may read one key.
            let first_free = |label| {
                let holders = labelled.get_mut(label)?;
                std::iter::from_fn(|| holders.pop_front()).find(|&index| !is_taken[index])
            };
            *origin = new_labels(field).iter().find_map(first_free);
            if let Some(index) = *origin {
                is_taken[index] = true;
            }
        }
    }
    origins
}

fn name(field: &Field) -> &[String] {
    std::slice::from_ref(&field.name)
}

fn name_if_read(field: &Field) -> &[String] {
    if field.is_read { name(field) } else { &[] }
}

fn written(field: &Field) -> &[String] {
    std::slice::from_ref(&field.keys.written)
}

fn read(field: &Field) -> &[String] {
    &field.keys.read
}
