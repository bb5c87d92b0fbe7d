//! What is wrong with a schema in itself, whatever came before it.

use std::collections::{BTreeSet, HashMap};

use lockstep_core::{Location, closest};
use lockstep_guard::{Change, code};

use super::{change, rules};
use crate::{Definition, Schema, Type, Value};

/// Looking for a near name costs a pass over all types.
const MAX_SUGGESTIONS: usize = 20;

pub(crate) fn dangling_references(schema: &Schema) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut check = |owner: &str, name: &str, ty: &Type, location: &Location| {
        for missing in ty.references().filter(|name| !schema.types.contains_key(*name)).collect::<BTreeSet<_>>() {
            let what = format!("refers to `{missing}`, which is not defined");
            let near =
                (changes.len() < MAX_SUGGESTIONS).then(|| closest(missing, schema.types.keys().map(String::as_str)));
            let help = near.flatten().map(|near| format!("did you mean `{near}`?"));
            let dangling = change(&rules::DANGLING_REFERENCE, owner, name, location, &what);
            changes.push(help.into_iter().fold(dangling, Change::help));
        }
    };
    for definition in schema.types.values() {
        definition.fields().iter().for_each(|field| check(&definition.name, &field.name, &field.ty, &field.location));
        definition.aliased().iter().for_each(|ty| check(&definition.name, "", ty, &definition.location));
    }
    changes
}

pub(crate) fn bad_ids(schema: &Schema) -> Vec<Change> {
    let mut changes = Vec::new();
    for definition in schema.types.values() {
        let mut holders = HashMap::new();
        for field in definition.fields() {
            let Some(id) = field.id else { continue };
            let mut report = |rule, what: String| {
                changes.push(change(rule, &definition.name, &field.name, &field.location, &what).to(id));
            };
            if !(1..=i16::MAX.into()).contains(&id) {
                report(&rules::FIELD_ID_OUT_OF_RANGE, format!("has id {id}, which is outside 1 to {}", i16::MAX));
            }
            let first = *holders.entry(id).or_insert(&field.name);
            if *first != field.name {
                report(&rules::FIELD_ID_DUPLICATED, format!("has id {id}, and so has `{first}`"));
            }
        }
    }
    changes
}

/// `is_old` tells a field that an older version already had with such a default.
pub(crate) fn optional_defaults(schema: &Schema, is_old: impl Fn(&Definition, &str) -> bool) -> Vec<Change> {
    let mut changes = Vec::new();
    for definition in schema.types.values() {
        for field in definition.fields().iter().filter(|field| matches!(field.ty, Type::Optional(_))) {
            let Some(default) = field.default.as_ref().filter(|default| **default != Value::None) else { continue };
            if !is_old(definition, &field.name) {
                let what = format!("is optional, so its default must be `None`, not {}", code(default.repr()));
                let fault = change(&rules::OPTIONAL_DEFAULT, &definition.name, &field.name, &field.location, &what);
                changes.push(fault.to(default.str()));
            }
        }
    }
    changes
}
