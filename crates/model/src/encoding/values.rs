//! Marks each type with the form in which an encoding stores it. Only types with the same mark read one another.

use super::Values;
use crate::{Constraint, Constraints, Definition, Tag, Type, natives};

/// The name of the constraint that holds a mark.
pub(crate) const STORED_AS: &str = "stored_as";

pub(crate) fn stored_as(limits: &Constraints) -> Option<&Constraint> {
    limits.iter().find(|limit| limit.name() == STORED_AS)
}

pub(super) fn mark(definition: &mut Definition, values: Values) {
    definition.retype(|ty| ty.map(&|part| marked(part, values)));
    if let Some(form) = definition.storage.native.as_ref().and_then(|name| form_of_native(name, values)) {
        definition.storage.tag = Some(Tag { key: "repr".to_owned(), value: form.as_str().into() });
    }
}

fn marked(ty: Type, values: Values) -> Type {
    let as_form = |ty: Type, form: &str| ty.with(Constraint::Other(STORED_AS.to_owned(), form.into()));
    let named = |ty: Type, name: &str| ty.with(Constraint::Native(name.to_owned()));
    if let Some(name) = ty.unconstrained().1.native() {
        return match form_of_native(name, values) {
            Some(form) => as_form(ty, &form),
            None => ty,
        };
    }
    match ty {
        _ if values == Values::Binary => ty,
        // A mark comes before the value, so an option is no wider kind of it.
        Type::Optional(inner) => as_form(named(Type::List(inner), "Optional"), "option"),
        Type::List(_) | Type::Set(_) | Type::Map(_) => {
            let head = ty.head().to_owned();
            as_form(named(ty, &head), "counted")
        }
        _ => ty,
    }
}

/// The mark of a machine type, unless it is stored as any other value of its kind is.
fn form_of_native(name: &str, values: Values) -> Option<String> {
    Some(match (natives::integer(name), name, values) {
        (Some(_), _, Values::Binary) | (_, "f32" | "f64", Values::Binary) => return None,
        (_, "char", Values::Binary | Values::Varints) | (_, natives::BYTES, Values::Fixed | Values::Varints) => {
            return None;
        }
        (Some((is_signed, 16..)), _, Values::Varints) => if is_signed { "zigzag" } else { "varint" }.to_owned(),
        (Some((is_signed, bits)), ..) => format!("{}{bits}", if is_signed { 'i' } else { 'u' }),
        (None, ..) => name.to_owned(),
    })
}
