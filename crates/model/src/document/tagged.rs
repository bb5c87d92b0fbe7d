//! Puts the key of an arm with its value, and takes the two apart.

use super::read::{PERHAPS_REFUSED, REFUSED, Refused};
use crate::{Arm, Field, Tagging, Value};

/// The document of a keyed union whose `arm` holds `value`.
pub(super) fn tagged(tagging: &Tagging, arm: &Field, name: &str, value: Value) -> Option<Value> {
    let tag = |key: &String| (key.clone(), Value::from(name));
    Some(match (tagging, value) {
        (Tagging::Around, _) if arm.arm != Arm::Holding => name.into(),
        (Tagging::Around, value) => Value::Object(vec![(name.to_owned(), value)]),
        (Tagging::Beside { key, .. }, _) if arm.arm != Arm::Holding => Value::Object(vec![tag(key)]),
        (Tagging::Beside { key, content }, value) => Value::Object(vec![tag(key), (content.clone(), value)]),
        (Tagging::Inside { key }, Value::Object(entries)) if entries.iter().all(|(own, _)| own != key) => {
            Value::Object([vec![tag(key)], entries].concat())
        }
        (Tagging::Inside { .. }, Value::List(items)) => Value::List([vec![name.into()], items].concat()),
        _ => return None,
    })
}

/// The arm that reads `document`, and the value that it is given.
pub(super) fn arm_of<'a>(
    tagging: &Tagging,
    arms: &'a [Field],
    document: &Value,
) -> Result<(&'a Field, Value), Refused> {
    let (name, value) = match (tagging, document) {
        (Tagging::Around, Value::Str(name)) => (name.as_str(), None),
        (Tagging::Around, Value::Object(entries)) if entries.len() == 1 => (&*entries[0].0, Some(entries[0].1.clone())),
        (Tagging::Beside { key, content }, Value::Object(_)) => {
            let name = document.get(key).and_then(Value::as_str).ok_or(REFUSED)?;
            (name, Some(document.get(content).cloned().unwrap_or(Value::Null)))
        }
        (Tagging::Inside { key }, Value::Object(entries)) => {
            let rest = entries.iter().filter(|(own, _)| own != key).cloned().collect();
            (document.get(key).and_then(Value::as_str).ok_or(REFUSED)?, Some(Value::Object(rest)))
        }
        (Tagging::Inside { .. }, Value::List(items)) => {
            (items.first().and_then(Value::as_str).ok_or(PERHAPS_REFUSED)?, Some(Value::List(items[1..].to_vec())))
        }
        (Tagging::Beside { .. }, Value::List(_)) => return Err(PERHAPS_REFUSED),
        _ => return Err(REFUSED),
    };
    let known = arms.iter().find(|arm| arm.is_read && arm.keys.read.iter().any(|key| key == name));
    let arm = known.or_else(|| arms.iter().find(|arm| arm.arm == Arm::Fallback)).ok_or(REFUSED)?;
    Ok((arm, value.or((arm.arm != Arm::Holding).then_some(Value::Null)).ok_or(REFUSED)?))
}
