//! What an encoding cannot hold at all.

use lockstep_guard::Change;

use super::positions::keeps_keys;
use super::{Encoding, Structs};
use crate::notation::joined;
use crate::{Absence, Arm, Body, Definition, Field, Model, Origin, Tagging, Type, rules};

/// Each part of `model` that one of `encodings` cannot write, or cannot read back.
pub fn unencodable(model: &Model, encodings: &[Encoding]) -> Vec<Change> {
    let having = |structs| Vec::from_iter(encodings.iter().filter(|it| it.row().structs == structs));
    let (counted, packed) = (having(Structs::Counted), having(Structs::Packed));
    if counted.is_empty() && packed.is_empty() {
        return Vec::new();
    }
    let flat = model.flattened();
    let (lenders, mut changes) = (flat.mere_bases(), Vec::new());
    let mut report = |subject: String, origin: &Origin, what: &str, encodings: &[&Encoding]| {
        if !encodings.is_empty() {
            let names = joined(encodings);
            let change =
                Change::new(&rules::NOT_ENCODABLE, &subject, format!("`{subject}` {what}, so {names} cannot hold it"));
            let help = "if it is not stored so, choose the encodings with `--encoding`, or the types with `--only`";
            changes.push(change.to(names).at(origin.location.clone()).help(help));
        }
    };
    for definition in model.types.values() {
        if let Some(what) = needs_kinds(definition) {
            report(definition.name.clone(), &definition.origin, what, &packed);
        }
        for (subject, origin, what) in arms_that_need_keys(model, definition) {
            report(subject, origin, what, &counted);
        }
        if let Body::Union(arms) = &definition.body
            && let Some(skipped) = arms.iter().position(|arm| !arm.is_read)
            && arms[skipped..].iter().any(|arm| arm.is_read && arm.is_written())
        {
            let (arm, what) =
                (&arms[skipped], "is counted when the arms after it are written, and not when they are read");
            report(format!("{}.{}", definition.name, arm.name), &arm.origin, what, &packed);
        }
        let (fields, is_struct) = (definition.fields(), matches!(definition.body, Body::Struct(_)));
        for (position, field) in fields.iter().enumerate() {
            let subject = || format!("{}.{}", definition.name, field.name);
            if field.is_flattened {
                report(subject(), &field.origin, "is flattened", &packed);
            } else if let Some(what) = skipping(field).filter(|_| is_struct) {
                let may_end_early = position + 1 == fields.len()
                    && field.is_read
                    && !matches!(field.absence, Absence::Refused | Absence::Empty);
                let counted = if may_end_early || keeps_keys(definition, &lenders) { &[] } else { &counted[..] };
                report(subject(), &field.origin, what, &[counted, &packed].concat());
            } else if is_any(definition, &field.ty) {
                report(subject(), &field.origin, "may be a value of any kind", &packed);
            }
        }
    }
    changes
}

/// Why a reader has to be told the kind of what is stored.
fn needs_kinds(definition: &Definition) -> Option<&'static str> {
    match definition.storage.tagging {
        Tagging::Untagged => Some("is untagged"),
        Tagging::Inside { .. } | Tagging::Beside { .. } => Some("has a tag"),
        Tagging::Around => {
            definition.aliased().filter(|ty| is_any(definition, ty)).map(|_| "may be a value of any kind")
        }
    }
}

/// The arms of `union` that are read only from an object, each with where it is and why.
fn arms_that_need_keys<'m>(model: &'m Model, union: &'m Definition) -> Vec<(String, &'m Origin, &'static str)> {
    let mut found = Vec::new();
    if !matches!(union.storage.tagging, Tagging::Beside { .. } | Tagging::Untagged) {
        return found;
    }
    let arms = Vec::from_iter(union.fields().iter().filter(|arm| arm.is_read && arm.is_written()));
    for arm in arms.iter().filter(|arm| arm.arm != Arm::Holding) {
        found.push((format!("{}.{}", union.name, arm.name), &arm.origin, "has a tag and no content"));
    }
    let types = arms.iter().map(|arm| &arm.ty).chain(union.aliased().into_iter().flat_map(Type::alternatives));
    for held in types.filter_map(|ty| model.definition(ty)).filter(|held| matches!(held.body, Body::Struct(_))) {
        if !held.storage.is_array && !held.storage.reads_array && !held.fields().iter().any(|it| it.is_flattened) {
            found.push((held.name.clone(), &held.origin, "is read only from an object"));
        }
    }
    found
}

/// In a generic type, that is only a parameter.
fn is_any(holder: &Definition, ty: &Type) -> bool {
    !holder.is_generic && ty.parts().any(|part| matches!(part, Type::Any | Type::Union(_)))
}

fn skipping(field: &Field) -> Option<&'static str> {
    match (field.is_read, field.is_written()) {
        (false, _) => Some("is written and not read"),
        (_, false) => Some("is read and not written"),
        _ => (!field.is_always_written()).then_some("is left out at times"),
    }
}
