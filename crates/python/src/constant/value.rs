//! Defaults and enum values, as Python prints them and as JSON stores them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use base64::Engine;
use lockstep_core::repr::{repr_bytes, repr_float, repr_str};
use serde::{Serialize, Serializer};

use crate::Literal;

/// A value that was worked out without running Python. It serialises as it would be stored.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Value {
    /// `None`
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// A float.
    Float(Float),
    /// A string.
    Str(String),
    /// A bytes literal.
    Bytes(Vec<u8>),
    /// `[a, b]`
    List(Vec<Value>),
    /// `(a, b)`
    Tuple(Vec<Value>),
    /// `{a, b}`, sorted.
    Set(Vec<Value>),
    /// `{key: value}`
    Dict(Vec<(Value, Value)>),
    /// A member of an enum.
    #[non_exhaustive]
    Member {
        /// The enum's name.
        owner: String,
        /// The member's name.
        name: String,
        /// What is stored.
        value: Box<Value>,
        /// Whether `str()` gives the value, as for `IntEnum` and `StrEnum`, and not `Owner.name`.
        prints_value: bool,
    },
    /// An instance of a struct, with all its fields, or of a union, with one.
    #[non_exhaustive]
    Instance {
        /// The class's name.
        owner: String,
        /// Names and values.
        fields: Vec<(String, Value)>,
        /// Whether the class is a union.
        is_union: bool,
    },
}

/// A float that is totally ordered, so that NaN equals itself.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub f64);

impl Ord for Float {
    fn cmp(&self, other: &Self) -> Ordering {
        let without_nan_sign = |value: f64| if value.is_nan() { f64::NAN } else { value };
        without_nan_sign(self.0).total_cmp(&without_nan_sign(other.0))
    }
}

impl PartialOrd for Float {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Float {}

impl Value {
    /// Python's `str()`.
    pub fn str(&self) -> String {
        match self {
            Value::Str(text) => text.clone(),
            Value::Member { value, prints_value: true, .. } => value.str(),
            Value::Member { owner, name, .. } => format!("{owner}.{name}"),
            _ => self.repr(),
        }
    }

    /// Python's `repr()`.
    pub fn repr(&self) -> String {
        let mut text = String::new();
        self.write_repr(&mut text);
        text
    }

    fn write_repr(&self, text: &mut String) {
        match self {
            Value::None => *text += "None",
            Value::Bool(value) => *text += if *value { "True" } else { "False" },
            Value::Int(value) => *text += &value.to_string(),
            Value::Float(value) => *text += &repr_float(value.0),
            Value::Str(value) => *text += &repr_str(value),
            Value::Bytes(bytes) => *text += &repr_bytes(bytes),
            Value::List(items) => write_list(text, ["[", "]"], items, Value::write_repr),
            Value::Tuple(items) if items.len() == 1 => write_list(text, ["(", ",)"], items, Value::write_repr),
            Value::Tuple(items) => write_list(text, ["(", ")"], items, Value::write_repr),
            Value::Set(items) if items.is_empty() => *text += "set()",
            Value::Set(items) => write_list(text, ["{", "}"], items, Value::write_repr),
            Value::Dict(entries) => write_list(text, ["{", "}"], entries, |(key, value), text| {
                key.write_repr(text);
                *text += ": ";
                value.write_repr(text);
            }),
            Value::Member { owner, name, value, .. } => *text += &format!("<{owner}.{name}: {}>", value.repr()),
            Value::Instance { owner, fields, is_union } => {
                let show = if *is_union { Value::str } else { Value::repr };
                let write =
                    |(name, value): &(String, Value), text: &mut String| *text += &format!("{name}={}", show(value));
                write_list(text, [&format!("{owner}("), ")"], fields, write);
            }
        }
    }

    /// An enum member's value, or else the value itself.
    pub fn stored(&self) -> &Value {
        match self {
            Value::Member { value, .. } => value,
            _ => self,
        }
    }

    /// The items of a list, a tuple or a set.
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => Some(items),
            _ => None,
        }
    }

    /// The value of a number.
    pub fn as_float(&self) -> Option<f64> {
        match self.stored() {
            Value::Bool(value) => Some(f64::from(*value)),
            Value::Int(value) => Some(*value as f64),
            Value::Float(value) => Some(value.0),
            _ => None,
        }
    }

    /// An instance of the class `owner`.
    pub fn instance(owner: String, fields: Vec<(String, Value)>) -> Value {
        Value::Instance { owner, fields, is_union: false }
    }

    /// The value of a literal, unless it is imaginary, `...` or past 128 bits.
    pub fn of_literal(literal: &Literal) -> Option<Value> {
        Some(match literal {
            Literal::None => Value::None,
            Literal::Bool(value) => Value::Bool(*value),
            Literal::Int(value) => Value::Int(value.try_into().ok()?),
            Literal::Float(value) => Value::Float(Float(*value)),
            Literal::Str(text) => Value::Str(text.clone()),
            Literal::Bytes(bytes) => Value::Bytes(bytes.clone()),
            _ => return None,
        })
    }

    /// A set of these items. Of equal ones, such as `1` and `True`, the first is kept.
    pub fn set(items: Vec<Value>) -> Value {
        let distinct = BTreeMap::from_iter(items.into_iter().rev().map(|item| (item.key(), item)));
        let mut items = Vec::from_iter(distinct.into_values());
        items.sort();
        Value::Set(items)
    }

    /// A repeated key keeps its first place and its last value.
    pub(super) fn dict(pairs: impl IntoIterator<Item = (Value, Value)>) -> Value {
        let (mut places, mut entries) = (BTreeMap::new(), Vec::<(Value, Value)>::new());
        for (key, value) in pairs {
            let place = *places.entry(key.key()).or_insert(entries.len());
            match entries.get_mut(place) {
                Some(entry) => entry.1 = value,
                None => entries.push((key, value)),
            }
        }
        Value::Dict(entries)
    }

    /// The same for values that Python finds equal.
    pub(super) fn key(&self) -> Value {
        match self {
            Value::Bool(value) => Value::Int((*value).into()),
            Value::Float(Float(value)) if (*value as i128) as f64 == *value => Value::Int(*value as i128),
            Value::Member { value, prints_value: true, .. } => value.key(),
            Value::Tuple(items) => Value::Tuple(items.iter().map(Value::key).collect()),
            _ => self.clone(),
        }
    }

    /// What a loop over it sees. The order of a larger set depends on its hashes.
    pub(super) fn iterated(&self) -> Option<Vec<Value>> {
        match self {
            Value::Set(items) if items.len() > 1 => None,
            _ => self.items().map(<[_]>::to_vec),
        }
    }

    pub(super) fn attribute(self, name: &str) -> Option<Value> {
        match (self, name) {
            (Value::Member { value, .. }, "value") => Some(*value),
            (Value::Member { name, .. }, "name") => Some(Value::Str(name)),
            (Value::Instance { fields, .. }, _) => fields.into_iter().find(|(it, _)| it == name).map(|it| it.1),
            _ => None,
        }
    }

    pub(super) fn is_mutable(&self) -> bool {
        match self {
            Value::Tuple(items) => items.iter().any(Value::is_mutable),
            _ => matches!(self, Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Instance { .. }),
        }
    }

    /// Roughly how many words of memory a string, bytes or a member takes.
    pub(super) fn size(&self) -> usize {
        match self {
            Value::Str(text) => text.len() / 8,
            Value::Bytes(bytes) => bytes.len() / 8,
            Value::Member { owner, name, value, .. } => (owner.len() + name.len()) / 8 + value.size(),
            _ => 0,
        }
    }
}

fn write_list<T>(text: &mut String, [open, close]: [&str; 2], items: &[T], write: impl Fn(&T, &mut String)) {
    *text += open;
    for (index, item) in items.iter().enumerate() {
        *text += if index == 0 { "" } else { ", " };
        write(item, text);
    }
    *text += close;
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::None => serializer.serialize_none(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Int(value) => serializer.serialize_i128(*value),
            Value::Float(Float(value)) => match *value {
                f64::INFINITY => serializer.serialize_str("Infinity"),
                f64::NEG_INFINITY => serializer.serialize_str("-Infinity"),
                value if value.is_nan() => serializer.serialize_str("NaN"),
                value => serializer.serialize_f64(value),
            },
            Value::Str(text) => serializer.serialize_str(text),
            Value::Bytes(bytes) => serializer.serialize_str(&base64::prelude::BASE64_STANDARD.encode(bytes)),
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => serializer.collect_seq(items),
            Value::Dict(entries) => serializer.collect_map(entries.iter().map(|(key, value)| {
                let key = match key.stored() {
                    Value::Bool(key) => key.to_string(),
                    key => key.str(),
                };
                (key, value)
            })),
            Value::Member { value, .. } => value.serialize(serializer),
            Value::Instance { fields, .. } => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}
