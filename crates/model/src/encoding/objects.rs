//! What is left of a type where objects are stored as they are in memory.

use crate::{Absence, Body, Definition, Effect, Keys, Pick, Storage, Tag, Type, Union, Writing};

pub(super) fn store_as_object(definition: &mut Definition) {
    definition.retype(|ty| {
        ty.map(&|part| match part {
            Type::Constrained(inner, _) => *inner,
            // Each object names its own type, so no arm is ever mistaken for another.
            Type::Union(Union { arms, .. }) => Type::union_picking(arms, Pick::Kind),
            other => other,
        })
    });
    // A type without a path is stored as a plain map.
    let has_path = definition.storage.path.is_some();
    if let Body::Struct(fields) | Body::Union(fields) = &mut definition.body {
        // A field without a key to read is worked out when it is written, and is no attribute.
        fields.retain(|field| !field.keys.read.is_empty());
        for field in fields {
            (field.keys, field.written, field.writing) = (Keys::only(&field.name), None, Writing::Always);
            (field.is_read, field.is_flattened) = (true, false);
            field.code.clear();
            if has_path {
                field.absence = Absence::Refused;
            }
        }
    }
    let Storage { is_array, path, mut code, .. } = std::mem::take(&mut definition.storage);
    code.retain(|code| code.effect == Effect::Unknown);
    let tag = path.map(|path| Tag { key: "class".to_owned(), value: path.as_str().into() });
    definition.storage = Storage { is_array, tag, code, ..Storage::default() };
}
