//! Default values, in the form of their types.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lockstep_core::{Diagnostic, Result};
use serde_json::{Value as Json, json};

use super::{Layout, Presence, Shape, Slot, Ty};
use crate::Value;
use crate::codes;
use crate::generate::refusals::Refusals;

/// A value in the form of its [`Ty`].
pub(in crate::generate) enum Init<'a> {
    /// Null, a bool, an integer or a string.
    Scalar(&'a Ty, Value),
    Bytes(Vec<u8>),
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
            let Some(definition) = item.label.and_then(|label| self.model.types.get(label)) else { continue };
            for (slot, field) in item.slots.iter().zip(definition.fields()) {
                if let Some(value) = slot.default.filter(|_| self.default_of(slot).is_none()) {
                    let message = format!("the default `{value}` is not a value of type `{}`", field.ty);
                    refusals.add(Diagnostic::error(codes::BAD_DEFAULT, message), slot.location);
                }
            }
        }
        refusals.or_ok(())
    }

    fn fit<'v>(&'v self, value: &Value, ty: &'v Ty) -> Option<Init<'v>> {
        let scalar = || Init::Scalar(ty, value.clone());
        Some(match (ty, value) {
            (Ty::Null | Ty::Optional(_), Value::Null) | (Ty::Bool, Value::Bool(_)) => scalar(),
            (Ty::Str | Ty::Utf8, Value::Str(_)) => scalar(),
            (Ty::Bytes, Value::Str(text)) => Init::Bytes(BASE64_STANDARD.decode(text).ok()?),
            (Ty::Float, Value::Bool(truth)) => Init::Float((*truth).into()),
            (Ty::Int, Value::Int(number)) | (Ty::Unsigned, Value::Int(number @ 0..))
                if i64::try_from(*number).is_ok() =>
            {
                scalar()
            }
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
            (Ty::Map(keys, values), Value::Object(entries)) => {
                // JSON's keys are strings, whatever they stand for.
                let key = |text: &str| {
                    self.fit(&text.into(), keys).or_else(|| self.fit(&serde_json::from_str(text).ok()?, keys))
                };
                let entry = |(text, value): &(String, Value)| Some([key(text)?, self.fit(value, values)?]);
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
        match (item.shape, value) {
            (Shape::Enum, _) => Some(Init::Variant(index, *item.variant_indices.get(value)?)),
            (Shape::Untagged, _) => item.slots.iter().enumerate().find_map(|slot| arm(value, slot)),
            (Shape::Wrapper, _) => Some(Init::Record(index, vec![self.fit(value, &item.slots[0].ty)?])),
            (Shape::Struct, Value::Object(entries)) => {
                self.fit_record(index, entries.iter().map(|(name, value)| (name.as_str(), value)).collect())
            }
            (Shape::Struct, Value::List(values)) if item.is_array && values.len() == item.slots.len() => {
                self.fit_record(index, item.slots.iter().map(|slot| slot.attribute).zip(values).collect())
            }
            (Shape::Tagged, Value::Object(entries)) if entries.len() == 1 => {
                let (name, value) = &entries[0];
                arm(value, item.slots.iter().enumerate().find(|(_, slot)| slot.attribute == name)?)
            }
            _ => None,
        }
    }

    fn fit_record(&self, index: usize, mut values: HashMap<&str, &Value>) -> Option<Init<'_>> {
        let inits = self.items[index].slots.iter().map(|slot| match (values.remove(slot.attribute), slot.presence) {
            (Some(value), Presence::Omissible) => {
                Some(Init::Inside(&slot.ty, Box::new(self.fit(value, slot.stored_ty())?)))
            }
            (None, Presence::Omissible) => Some(Init::Scalar(&slot.ty, Value::Null)),
            (value, _) => self.fit(value?, &slot.ty),
        });
        let inits = inits.collect::<Option<_>>()?;
        values.is_empty().then_some(Init::Record(index, inits))
    }

    /// The JSON that a writer makes of `init`.
    pub(in crate::generate) fn stored(&self, init: &Init<'_>) -> Json {
        match init {
            Init::Scalar(_, value) => json!(value),
            Init::Bytes(bytes) => BASE64_STANDARD.encode(bytes).into(),
            Init::Float(value) => json!(Value::float(*value)),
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
