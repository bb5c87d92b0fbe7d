//! What is wrong with a model in itself, whatever came before it.

use std::collections::BTreeSet;

use lockstep_core::closest;
use lockstep_guard::Change;

use crate::{Model, Origin, Type, rules};

/// Looking for a near name costs a pass over all types.
const MAX_SUGGESTIONS: usize = 20;

/// Each use of a name that `model` does not define.
pub fn dangling_references(model: &Model) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut check = |owner: &str, field: Option<&str>, ty: &Type, origin: &Origin| {
        for missing in ty.references().filter(|name| !model.types.contains_key(*name)).collect::<BTreeSet<_>>() {
            let subject = field.map_or(owner.to_owned(), |field| format!("{owner}.{field}"));
            let message = format!("`{subject}` refers to `{missing}`, which is not defined");
            let mut change = Change::new(&rules::DANGLING_REFERENCE, subject, message).at(origin.location.clone());
            if changes.len() < MAX_SUGGESTIONS
                && let Some(near) = closest(missing, model.types.keys().map(String::as_str))
            {
                change = change.help(format!("did you mean `{near}`?"));
            }
            changes.push(change);
        }
    };
    for definition in model.types.values() {
        for field in definition.fields() {
            for ty in std::iter::once(&field.ty)
                .chain(field.written.as_ref().filter(|it| !it.references().eq(field.ty.references())))
            {
                check(&definition.name, Some(&field.name), ty, &field.origin);
            }
        }
        if let Some(ty) = definition.aliased() {
            check(&definition.name, None, ty, &definition.origin);
        }
    }
    changes
}
