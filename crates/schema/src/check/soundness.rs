//! What Thrift's rules find wrong with a schema in itself, whatever came before it.

use std::collections::HashMap;

use lockstep_guard::{Change, code};
use lockstep_model::{Absence, Definition, Identity, Model, Type, Value, rules};

use super::change;

fn under_thrifts_rules(model: &Model) -> impl Iterator<Item = &Definition> {
    model.types.values().filter(|definition| definition.identity == Identity::Declaration)
}

pub(crate) fn bad_ids(model: &Model) -> Vec<Change> {
    let mut changes = Vec::new();
    for definition in under_thrifts_rules(model) {
        let mut holders = HashMap::new();
        for field in definition.fields() {
            let Some(id) = field.id else { continue };
            let mut report = |rule, what: String| {
                changes.push(change(rule, &definition.name, &field.name, &field.origin.location, &what).to(id));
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
pub(crate) fn optional_defaults(model: &Model, is_old: impl Fn(&str, &str) -> bool) -> Vec<Change> {
    let mut changes = Vec::new();
    for definition in under_thrifts_rules(model) {
        for field in definition.fields().iter().filter(|field| matches!(field.ty, Type::Optional(_))) {
            let Absence::Default { value, text } = &field.absence else { continue };
            if *value != Value::Null && !is_old(&definition.name, &field.name) {
                let what = format!(
                    "is optional, so its default must be `None`, not {}",
                    code(text.clone().unwrap_or_else(|| value.to_string()))
                );
                let fault =
                    change(&rules::OPTIONAL_DEFAULT, &definition.name, &field.name, &field.origin.location, &what);
                changes.push(fault.to(text.clone().unwrap_or_else(|| value.bare_text())));
            }
        }
    }
    changes
}
