//! The side of a model that generated types describe: what it writes.

use crate::spell_out::Spelling;
use crate::{Absence, Field, Model, Type, Value, Writing};

/// `model`, in which each field has the type that it writes, and may be absent if it may be left out.
pub(in crate::generate) fn as_written(model: &Model) -> Model {
    let mut written = model.spelled_out(Spelling::ForTypes).flattened().into_owned();
    for definition in written.types.values_mut() {
        for field in definition.fields_mut() {
            settle(field);
        }
        definition.retype(|ty| ty.map(&within_64_bits).sorted());
    }
    written
}

/// Generated types hold a machine integer that is wider than theirs as they do one without bounds.
fn within_64_bits(mut ty: Type) -> Type {
    if let Type::Constrained(_, limits) = &mut ty
        && limits.native().is_some()
    {
        limits.retain(|limit| !matches!(limit.value(), Value::Int(bound) if i64::try_from(bound).is_err()));
    }
    ty
}

fn settle(field: &mut Field) {
    if let Some(written) = field.written.take() {
        // A default is a value of the type that is read.
        let is_integer = |ty: &Type| *ty.without_null().unconstrained().0 == Type::Int;
        let is_kept = match field.default() {
            Some(Value::Int(_)) => is_integer(&written),
            Some(Value::Null) => matches!(written, Type::Optional(_) | Type::Any),
            default => default.is_none(),
        };
        if !is_kept && written != field.ty {
            field.absence = Absence::Unknown(String::new());
        }
        field.ty = written;
    }
    if field.absence == Absence::Refused && field.is_written() && !field.is_always_written() {
        field.absence = match field.writing {
            Writing::UnlessNull => Absence::Default { value: Value::Null, text: None },
            _ => Absence::Omitted,
        };
    }
}
