//! Puts the keys of each flattened field among those of its holder.

use std::borrow::Cow;

use lockstep_core::sha256_hex;

use crate::{Absence, Body, Code, Definition, Effect, Field, Model, Type, UnknownKeys, Unrecorded};

/// A holder gets at most this many fields from flattening, which also ends a type that is flattened into itself.
const MAX_FIELDS: usize = 10_000;

impl Model {
    /// The model in which no field [is flattened](Field::is_flattened).
    pub fn flattened(&self) -> Cow<'_, Model> {
        let mut flat = Cow::Borrowed(self);
        for definition in self.types.values() {
            if definition.fields().iter().any(|field| field.is_flattened) {
                flat.to_mut().types.insert(definition.name.clone(), self.flatten(definition));
            }
        }
        flat
    }

    fn flatten(&self, holder: &Definition) -> Definition {
        let (mut flat, mut fields, mut room) = (holder.clone(), Vec::new(), MAX_FIELDS);
        let mut pending: Vec<Field> = holder.fields().iter().rev().cloned().collect();
        while let Some(mut field) = pending.pop() {
            if !field.is_flattened {
                fields.push(field);
                continue;
            }
            flat.storage.code.append(&mut field.code);
            let mut held = field.ty.without_null();
            let is_optional = held != &field.ty;
            if let Some(wrapper) = self.definition(held).filter(|it| it.storage.code.is_empty()) {
                held = wrapper.aliased().unwrap_or(held);
            }
            match (held, self.definition(held)) {
                (_, Some(inner @ Definition { body: Body::Struct(own), .. })) if own.len() < room => {
                    room -= own.len() + 1;
                    // It lends its fields, and is no document of its own.
                    flat.bases.push(inner.name.clone());
                    flat.storage.code.extend(inner.storage.code.iter().cloned());
                    for mut own in own.iter().rev().cloned() {
                        if is_optional && own.absence == Absence::Refused {
                            own.absence = Absence::Omitted;
                        }
                        pending.push(own);
                    }
                }
                (Type::Map(pair), _) if pair[1] == Type::Any => flat.storage.unknown_keys = UnknownKeys::Keep,
                (Type::Any, _) => flat.storage.unknown_keys = UnknownKeys::Keep,
                _ => flat.storage.code.push(unknown_keys_of(&field)),
            }
        }
        flat.body = Body::Struct(fields);
        flat
    }
}

fn unknown_keys_of(field: &Field) -> Code {
    Code {
        kind: "flattened field".to_owned(),
        name: field.name.clone(),
        effect: Effect::Unknown,
        digest: sha256_hex(field.ty.to_string())[..16].to_owned(),
        hides_form: Unrecorded(true),
        origin: field.origin.clone(),
    }
}
