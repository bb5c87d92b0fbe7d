//! One side of a model, without what concerns only the other side or only one language.

use crate::spell_out::Spelling;
use crate::{Absence, Body, Code, Definition, Effect, Field, Keys, Model, Pick, Type, Union, UnknownKeys, Writing};

/// The model that reads exactly what `model` writes.
pub(super) fn written(model: &Model) -> Model {
    let is_about_writing = |code: &Code| code.hides_form.0 || code.effect == Effect::Writes;
    side(model, Spelling::Written, &is_about_writing, |definition| {
        definition.storage.unknown_keys = UnknownKeys::Forbid;
        let Body::Struct(fields) = &mut definition.body else { return };
        fields.retain(Field::is_written);
        for field in fields {
            let is_always_written = field.is_always_written();
            field.ty = field.written.take().unwrap_or(field.ty.clone());
            field.keys = Keys { read: field.keys.stored.clone(), paths: Vec::new(), ..field.keys.clone() };
            field.is_read = true;
            match field.writing {
                _ if is_always_written => field.absence = Absence::Refused,
                Writing::UnlessNull => (field.ty, field.absence) = (field.ty.without_null().clone(), Absence::Empty),
                Writing::UnlessDefault => {}
                _ => field.absence = Absence::Omitted,
            }
        }
    })
}

/// What `model` reads.
pub(super) fn read(model: &Model) -> Model {
    side(model, Spelling::Read, &|code| code.effect.may_refuse(), |_| {})
}

fn side(model: &Model, spelling: Spelling, matters: &dyn Fn(&Code) -> bool, adjust: fn(&mut Definition)) -> Model {
    let mut side = model.spelled_out(spelling).flattened().into_owned();
    side.code.retain(matters);
    for definition in side.types.values_mut() {
        adjust(definition);
        definition.storage.code.retain(matters);
        for field in definition.fields_mut() {
            field.code.retain(matters);
        }
        // A tag is a field with one value, which only a union needs to find.
        if let (Some(tag), Body::Struct(fields)) = (definition.storage.tag.take(), &mut definition.body) {
            let is_needed = spelling == Spelling::Written || definition.storage.is_array;
            let absence = if is_needed { Absence::Refused } else { Absence::Omitted };
            let origin = definition.origin.clone();
            fields.insert(0, Field { absence, origin, ..Field::new(&tag.key, Type::literal(&tag.value)) });
        }
        definition.retype(|ty| {
            ty.map(&|part| match part {
                Type::Union(Union { arms, pick: Pick::Kind }) => Type::union_picking(arms, Pick::First),
                other => other,
            })
        });
    }
    side
}
