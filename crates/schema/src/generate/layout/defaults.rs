//! Default values, in the form of their types.

use std::collections::HashMap;

use lockstep_core::{Diagnostic, Result};
use serde_json::{Value as Json, json};

use super::{Layout, Presence, Shape, Slot, Ty};
use crate::Value;
use crate::codes;
use crate::generate::refusals::Refusals;

/// A value in the form of its [`Ty`].
pub(in crate::generate) enum Init<'a> {
    /// `None`, a bool, an integer, a string or bytes.
    Scalar(&'a Ty, Value),
    Float(f64),
    Any(Json),
    /// The content of an optional or a box.
    Inside(&'a Ty, Box<Init<'a>>),
    /// The items of a list, a set or a tuple.
    Items(&'a Ty, Vec<Init<'a>>),
    Entries(&'a Ty, Vec<[Init<'a>; 2]>),
    /// An item, and the index of its variant.
    Variant(usize, usize),
    /// An item, and the index and value of its one slot that is set.
    Arm(usize, usize, Box<Init<'a>>),
    /// An item, and the values of all its slots.
    Record(usize, Vec<Init<'a>>),
}

impl Layout<'_> {
    pub(in crate::generate) fn default_of<'v>(&'v self, slot: &'v Slot<'v>) -> Option<Init<'v>> {
        self.fit(slot.default?, &slot.ty)
    }

    pub(super) fn refuse_bad_defaults(&self) -> Result<()> {
        let mut refusals = Refusals::default();
        for item in &self.items {
            let Some(definition) = item.label.and_then(|label| self.schema.types.get(label)) else { continue };
            for (slot, field) in item.slots.iter().zip(definition.fields()) {
                if let Some(value) = slot.default.filter(|_| self.default_of(slot).is_none()) {
                    let message = format!("the default `{}` is not a value of type `{}`", value.repr(), field.ty);
                    refusals.add(Diagnostic::error(codes::BAD_DEFAULT, message), slot.location);
                }
            }
        }
        refusals.or_ok(())
    }

    fn fit<'v>(&'v self, value: &Value, ty: &'v Ty) -> Option<Init<'v>> {
        let stored = value.stored();
        let scalar = || Init::Scalar(ty, stored.clone());
        Some(match (ty, stored) {
            (Ty::Null | Ty::Optional(_), Value::None) | (Ty::Bool, Value::Bool(_)) => scalar(),
            (Ty::Str | Ty::Utf8, Value::Str(_)) | (Ty::Bytes, Value::Bytes(_)) => scalar(),
            (Ty::Utf8, Value::Bytes(bytes)) => Init::Scalar(ty, Value::Str(String::from_utf8(bytes.clone()).ok()?)),
            (Ty::Int, Value::Int(number)) if i64::try_from(*number).is_ok() => scalar(),
            (Ty::Float, _) => Init::Float(value.as_float()?),
            (Ty::Any, _) => Init::Any(serde_json::to_value(value).ok()?),
            (Ty::Optional(inner) | Ty::Boxed(inner), _) => Init::Inside(ty, Box::new(self.fit(value, inner)?)),
            (Ty::List(item) | Ty::Set(item), _) => {
                Init::Items(ty, value.items()?.iter().map(|value| self.fit(value, item)).collect::<Option<_>>()?)
            }
            (Ty::Tuple(items), _) => {
                let pairs = value.items().filter(|values| values.len() == items.len())?.iter().zip(items);
                Init::Items(ty, pairs.map(|(value, item)| self.fit(value, item)).collect::<Option<_>>()?)
            }
            (Ty::Map(keys, values), Value::Dict(entries)) => {
                let entry = |(key, value): &(Value, Value)| Some([self.fit(key, keys)?, self.fit(value, values)?]);
                Init::Entries(ty, entries.iter().map(entry).collect::<Option<_>>()?)
            }
            (Ty::Item(index), _) => self.fit_item(value, *index)?,
            _ => return None,
        })
    }

    fn fit_item<'v>(&'v self, value: &Value, index: usize) -> Option<Init<'v>> {
        let item = &self.items[index];
        let arm = |value, (arm, slot): (usize, &'v Slot<'v>)| {
            Some(Init::Arm(index, arm, Box::new(self.fit(value, &slot.ty)?)))
        };
        let is_own = |owner: &str| item.label.is_some_and(|label| label == owner || class_name(label) == owner);
        match (item.shape, value) {
            (Shape::Enum, _) => Some(Init::Variant(index, *item.variant_indices.get(value.stored())?)),
            (Shape::Untagged, _) => item.slots.iter().enumerate().find_map(|slot| arm(value, slot)),
            (Shape::Wrapper, _) => Some(Init::Record(index, vec![self.fit(value, &item.slots[0].ty)?])),
            (Shape::Struct, Value::Instance { owner, fields, .. }) if is_own(owner) => {
                self.fit_record(index, fields.iter().map(|(name, value)| Some((name.as_str(), value))).collect())
            }
            // The default of a `TypedDict` is a dict, and that of a `NamedTuple` may be a tuple.
            (Shape::Struct, Value::Dict(entries)) if item.has_library && !item.is_array => {
                self.fit_record(index, entries.iter().map(|(key, value)| Some((text(key)?, value))).collect())
            }
            (Shape::Struct, Value::Tuple(values)) if item.is_array && values.len() == item.slots.len() => {
                self.fit_record(index, Some(item.slots.iter().map(|slot| slot.attribute).zip(values).collect()))
            }
            (Shape::Tagged, Value::Instance { owner, fields, .. }) if is_own(owner) => {
                let (name, value) = fields.first()?;
                arm(value, item.slots.iter().enumerate().find(|(_, slot)| slot.attribute == name)?)
            }
            _ => None,
        }
    }

    fn fit_record(&self, index: usize, values: Option<HashMap<&str, &Value>>) -> Option<Init<'_>> {
        let mut values = values?;
        let inits = self.items[index].slots.iter().map(|slot| match (values.remove(slot.attribute), slot.presence) {
            (Some(value), Presence::Omissible) => {
                Some(Init::Inside(&slot.ty, Box::new(self.fit(value, slot.stored_ty())?)))
            }
            (None, Presence::Omissible) => Some(Init::Scalar(&slot.ty, Value::None)),
            (value, _) => self.fit(value?, &slot.ty),
        });
        let inits = inits.collect::<Option<_>>()?;
        values.is_empty().then_some(Init::Record(index, inits))
    }

    /// The JSON that a writer makes of `init`.
    pub(in crate::generate) fn stored(&self, init: &Init<'_>) -> Json {
        match init {
            Init::Scalar(_, value) => json!(value),
            Init::Float(value) => json!(Value::Float(crate::Float(*value))),
            Init::Any(json) => json.clone(),
            Init::Inside(_, inner) => self.stored(inner),
            Init::Items(_, items) => items.iter().map(|item| self.stored(item)).collect(),
            Init::Entries(_, entries) => {
                let key = |key: Json| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                entries.iter().map(|[name, value]| (key(self.stored(name)), self.stored(value))).collect()
            }
            Init::Variant(item, variant) => json!(self.items[*item].variants[*variant].value),
            Init::Arm(item, arm, value) => match &self.items[*item] {
                item if item.shape == Shape::Tagged => json!({ item.slots[*arm].key: self.stored(value) }),
                _ => self.stored(value),
            },
            Init::Record(item, values) if self.items[*item].shape == Shape::Wrapper => self.stored(&values[0]),
            Init::Record(item, values) => self.stored_record(*item, values),
        }
    }

    fn stored_record(&self, index: usize, values: &[Init<'_>]) -> Json {
        let item = &self.items[index];
        let is_written = |(slot, value): &(&Slot<'_>, &Init<'_>)| {
            slot.is_written && (slot.presence != Presence::Omissible || matches!(value, Init::Inside(..)))
        };
        let fields =
            item.slots.iter().zip(values).filter(is_written).map(|(slot, value)| (slot.key, self.stored(value)));
        let entries = item.tag.map(|tag| (tag.key.as_str(), json!(tag.value))).into_iter().chain(fields);
        if item.is_array { entries.map(|(_, value)| value).collect() } else { entries.collect() }
    }
}

/// `Meta` for `Ask.Meta`, and `Page` for `Page[int]`.
fn class_name(label: &str) -> &str {
    label.split('[').next().and_then(|path| path.rsplit('.').next()).unwrap_or(label)
}

fn text(value: &Value) -> Option<&str> {
    match value {
        Value::Str(text) => Some(text),
        _ => None,
    }
}
