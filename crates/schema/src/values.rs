//! From Python's values to the model's.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lockstep_model::{Absence, Type, Value, formats};
use lockstep_python as python;

/// `value` as JSON stores it, with bytes as base64.
pub(crate) fn stored(value: &python::Value) -> Value {
    stored_with(value, &|bytes| BASE64_STANDARD.encode(bytes))
}

/// The default `value` of a field of the type `ty`.
pub(crate) fn default(value: &python::Value, ty: &Type) -> Absence {
    let has_format = |format| ty.parts().any(|part| part.unconstrained().1.format() == Some(format));
    let encode = |bytes: &[u8]| match str::from_utf8(bytes) {
        Ok(text) if has_format(formats::UTF8) => text.to_owned(),
        _ if has_format(formats::HEX) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
        _ if has_format(formats::BASE64_URL) => base64::prelude::BASE64_URL_SAFE.encode(bytes),
        _ => BASE64_STANDARD.encode(bytes),
    };
    Absence::default_spelled(stored_with(value, &encode), value.str())
}

fn stored_with(value: &python::Value, encode: &dyn Fn(&[u8]) -> String) -> Value {
    let inner = |value| stored_with(value, encode);
    match value.stored() {
        python::Value::Bool(truth) => Value::Bool(*truth),
        python::Value::Int(number) => Value::Int(*number),
        python::Value::Float(number) => Value::float(number.0),
        python::Value::Str(text) => Value::Str(text.clone()),
        python::Value::Bytes(bytes) => Value::Str(encode(bytes)),
        python::Value::Dict(entries) => {
            let key = |key| match inner(key) {
                Value::Bool(truth) => truth.to_string(),
                other => other.bare_text(),
            };
            // Keys such as `1` and `"1"` are stored alike, and the later one is read.
            let entries = entries.iter().map(|(name, value)| (key(name), inner(value)));
            Value::Object(indexmap::IndexMap::<_, _>::from_iter(entries).into_iter().collect())
        }
        python::Value::Instance { fields, .. } => {
            Value::Object(fields.iter().map(|(name, value)| (name.clone(), inner(value))).collect())
        }
        other => other.items().map_or(Value::Null, |items| Value::List(items.iter().map(inner).collect())),
    }
}
