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
        definition.retype(|ty| ty.map(&|part| with_plain_keys(model, part)).sorted());
    }
    written
}

/// A key is the string or the integer that its wrappers hold. The range of its machine type is not checked.
fn with_plain_keys(model: &Model, ty: Type) -> Type {
    let Type::Map(mut pair) = ty else { return ty };
    for _ in 0..model.types.len() {
        let wrapper = model.definition(&pair[0]).filter(|it| it.storage.code.is_empty());
        let Some(held) = wrapper.and_then(|it| it.aliased()) else { break };
        pair[0] = held.clone();
    }
    if let (Type::Int, Some(_)) = (pair[0].unconstrained().0, pair[0].unconstrained().1.native()) {
        pair[0] = Type::Int;
    }
    Type::Map(pair)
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
