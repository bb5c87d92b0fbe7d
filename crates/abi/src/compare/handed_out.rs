//! Records that only the library allocates, and that tell callers how much of them there is. They may grow at their end.

use rustc_hash::FxHashSet;

use crate::conventions::{table, usual};
use crate::interface::{Interface, Record};
use crate::types::{Kind, Signature, Type};

pub(super) fn states_its_size(record: &Record, side: &Interface) -> bool {
    record.fields.first().is_some_and(|first| {
        let is_number = match side.resolve(&first.ty).0 {
            Kind::Tag(key) => side.enums.contains_key(key),
            other => matches!(other, Kind::Integer(_)),
        };
        is_number && usual::ends_in(&first.name, table::SIZE_FIELD)
    })
}

/// The keys of the records that functions hand out one at a time by pointer, and that callers never pass in.
pub(super) fn handed_out(side: &Interface) -> FxHashSet<&str> {
    let (mut given, mut taken) = (FxHashSet::default(), FxHashSet::default());
    for (name, object) in &side.objects {
        let Some(signature) = side.signature(&object.ty) else {
            taken.extend(record_behind(side, &object.ty).map(|(key, _)| key));
            continue;
        };
        let may_be_array = usual::has_word(name, table::LISTING) || stores_a_count(side, signature);
        let results = record_behind(side, &signature.returns).map(|(key, pointers)| (key, pointers == 1));
        let parameters = signature.parameters.iter().filter_map(|ty| record_behind(side, ty));
        let parameters =
            parameters.filter(|&(_, pointers)| !(pointers == 1 && usual::has_word(name, table::RELEASING)));
        for (key, is_output) in results.into_iter().chain(parameters.map(|(key, pointers)| (key, pointers == 2))) {
            if is_output && !may_be_array { &mut given } else { &mut taken }.insert(key);
        }
    }
    for (holder, record) in &side.records {
        let held = record.fields.iter().filter_map(|field| record_behind(side, &field.ty));
        taken.extend(held.map(|(key, _)| key).filter(|key| key != holder));
    }
    given.retain(|key| !taken.contains(key));
    given
}

/// The record that a type is or leads to, and through how many pointers.
fn record_behind<'a>(side: &'a Interface, mut ty: &'a Type) -> Option<(&'a str, usize)> {
    for pointers in 0.. {
        match &side.layers(ty).last()?.kind {
            Kind::Pointer(target) => ty = target,
            Kind::Tag(key) => return Some((key, pointers)),
            _ => break,
        }
    }
    None
}

fn stores_a_count(side: &Interface, signature: &Signature) -> bool {
    signature.parameters.iter().any(|ty| match side.resolve(ty).0 {
        Kind::Pointer(target) => {
            matches!(side.resolve(target), (Kind::Integer(integer), 0) if !integer.spelling().ends_with("char"))
        }
        _ => false,
    })
}
