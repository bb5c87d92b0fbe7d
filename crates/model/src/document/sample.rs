//! Makes small documents of a type.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Reader;
use super::leaf::{BYTES, example, formatted_example, holds};
use super::tagged::tagged;
use crate::{Body, Constraint, Data, Definition, Field, Reading, Scalar, Type, UnknownKeys, Value};

/// No sample is longer than this, so a limit on length past it has none.
const LONGEST: u64 = 300;
/// How many containers and structs inside one another have their parts varied.
const VARIED_LEVELS: usize = 4;
/// How many samples one type gives.
const MOST_SAMPLES: usize = 400;
/// Strings that differ in what they match and what they can be converted to.
const TEXTS: &[&str] = &["a", "b", "7", "", "A", "a b", "!", "abc", "a1", "1.0.0", "true", "2.5"];

/// A sample is only a candidate: [`Reader`] says whether the type takes it.
pub(crate) struct Sampler<'a> {
    reader: Reader<'a>,
    data: Data,
    /// Limits of other types, whose edges are worth trying too.
    pub(crate) foreign_limits: Vec<&'a Constraint>,
    /// The one choice to take, wherever a union or a literal has it.
    pub(crate) wanted: Option<&'a Type>,
    /// The types whose simplest value is being made.
    open: RefCell<BTreeSet<&'a str>>,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(reader: Reader<'a>, data: Data) -> Self {
        Sampler { reader, data, foreign_limits: Vec::new(), wanted: None, open: RefCell::default() }
    }

    /// One small value.
    pub(crate) fn simplest(&self, ty: &Type) -> Option<Value> {
        self.reader.budget.nested(|| self.simplest_nested(ty)).ok()?
    }

    fn simplest_nested(&self, ty: &Type) -> Option<Value> {
        Some(match ty {
            Type::Null | Type::Optional(_) | Type::Any => Value::Null,
            Type::Literal(values) => values.first()?.clone(),
            Type::List(_) | Type::OpenTuple(_) | Type::Set(_) => Value::List(Vec::new()),
            Type::Map(_) => Value::Object(Vec::new()),
            Type::Tuple(items) => Value::List(items.iter().map(|item| self.simplest(item)).collect::<Option<_>>()?),
            Type::Union(union) => union.arms.iter().find_map(|arm| self.simplest(arm))?,
            Type::Constrained(_, limits) => {
                let all = self.varied(ty, 1);
                let meets = |value: &&Value| limits.iter().all(|limit| holds(limit, value) != Some(false));
                all.iter().find(meets).or(all.first())?.clone()
            }
            Type::Named(name) => {
                let definition = self.reader.model.types.get(name)?;
                if !self.open.borrow_mut().insert(&definition.name) {
                    return None;
                }
                let value = self.simplest_of(definition);
                self.open.borrow_mut().remove(name.as_str());
                value?
            }
            _ => self.varied(ty, 0).into_iter().next()?,
        })
    }

    fn simplest_of(&self, definition: &Definition) -> Option<Value> {
        match &definition.body {
            Body::Struct(_) => self.record(definition, &|_| false),
            Body::Union(arms) => arms
                .iter()
                .filter(|arm| arm.is_read)
                .find_map(|arm| tagged(&definition.storage.tagging, arm, &arm.keys.written, self.simplest(&arm.ty)?)),
            Body::Enum(members) | Body::Flags(members) => Some(members.first()?.value.clone()),
            Body::Alias(ty) => self.simplest(ty),
            Body::Opaque | Body::Unreadable => Some(Value::Null),
        }
    }

    /// Whether all data holds `field`.
    pub(crate) fn is_always_present(&self, field: &Field) -> bool {
        field.is_required() || (self.data == Data::Written && field.is_read && field.is_always_written())
    }

    /// A struct with its constants, the fields that all data holds, and those that `is_wanted`.
    pub(crate) fn record(&self, definition: &Definition, is_wanted: &dyn Fn(&Field) -> bool) -> Option<Value> {
        let (storage, fields) = (&definition.storage, definition.fields());
        let is_present = |field: &Field| {
            self.is_always_present(field) || (field.is_read && (is_wanted(field) || field.ty.constant().is_some()))
        };
        let tag = storage.tag.iter().map(|tag| (tag.key.clone(), tag.value.clone()));
        let mut entries: Vec<_> = tag.collect();
        let length = fields.iter().rposition(is_present).map_or(0, |last| last + 1);
        for field in &fields[..length] {
            if storage.is_array || is_present(field) {
                entries.push((self.key_of(field)?.to_owned(), self.simplest(&field.ty)?));
            }
        }
        Some(if storage.is_array {
            Value::List(entries.into_iter().map(|it| it.1).collect())
        } else {
            Value::Object(entries)
        })
    }

    /// The key under which a sample holds `field`.
    pub(crate) fn key_of<'f>(&self, field: &'f Field) -> Option<&'f str> {
        let keys = &field.keys;
        keys.stored.iter().find(|key| keys.read.contains(key)).or(keys.read.first()).map(String::as_str)
    }

    /// The smallest struct whose `field` holds `value`, or lacks it.
    pub(crate) fn record_with(&self, definition: &Definition, field: &Field, value: Option<Value>) -> Option<Value> {
        let key = self.key_of(field)?;
        if let Body::Union(_) = definition.body {
            return tagged(&definition.storage.tagging, field, key, value?);
        }
        let mut record = self.record(definition, &|other| other.name == field.name && value.is_some())?;
        if let Value::List(items) = &mut record {
            let before = definition.fields().iter().position(|other| other.name == field.name)?;
            let position = before + definition.storage.tag.iter().len();
            match value {
                Some(value) => *items.get_mut(position)? = value,
                None => items.truncate(position),
            }
        } else {
            set_key(&mut record, key, value);
        }
        Some(record)
    }

    /// The smallest container whose argument at `position` holds `value`. That of a map's keys cannot.
    pub(crate) fn container_with(&self, ty: &Type, position: usize, value: Value) -> Option<Value> {
        Some(match (ty, self.simplest(ty)?) {
            (Type::Tuple(_), Value::List(mut items)) => {
                items[position] = value;
                Value::List(items)
            }
            (Type::Map(pair), _) if position == 1 => {
                Value::Object(vec![(key_text(&self.varied(&pair[0], 1).into_iter().next()?), value)])
            }
            (Type::Map(_), _) => Value::Object(vec![(value.as_str()?.to_owned(), self.simplest(&ty.arguments()[1])?)]),
            _ => Value::List(vec![value]),
        })
    }

    /// A value of `ty` that `other` takes too, where `reader` reads it.
    pub(crate) fn shared_value(&self, ty: &Type, other: &Type, reader: Reader<'_>, reading: Reading) -> Option<Value> {
        let is_shared = |value: &Value| {
            reader.read(other, value, reading).is_ok() && self.reader.read(ty, value, Reading::Exact).is_ok()
        };
        let theirs = || Sampler::new(reader, self.data).varied(other, 1);
        self.simplest(ty).filter(is_shared).or_else(|| self.varied(ty, 1).into_iter().chain(theirs()).find(is_shared))
    }

    /// Values that between them reach each choice of the type, and each edge of a limit.
    pub(crate) fn samples(&self, ty: &Type) -> Vec<Value> {
        self.varied(ty, VARIED_LEVELS)
    }

    fn varied(&self, ty: &Type, levels: usize) -> Vec<Value> {
        let mut all = self.reader.budget.nested(|| self.varied_nested(ty, levels)).unwrap_or_default();
        all.truncate(MOST_SAMPLES);
        if self.reader.budget.spend(all.len()).is_err() { Vec::new() } else { all }
    }

    fn varied_nested(&self, ty: &Type, levels: usize) -> Vec<Value> {
        let (bare, own) = ty.unconstrained();
        let limits: Vec<&Constraint> = own.iter().chain(self.foreign_limits.iter().copied()).collect();
        let wanted_value = self.wanted.and_then(Type::constant);
        match bare {
            Type::Null => vec![Value::Null],
            Type::Bool => vec![Value::Bool(true), Value::Bool(false)],
            Type::Int => numbers(&limits).into_iter().filter(|number| matches!(number, Value::Int(_))).collect(),
            Type::Float => [Value::float(2.5)].into_iter().chain(numbers(&limits)).collect(),
            Type::Str => texts(own.format(), &limits),
            Type::Bytes => vec![BYTES.into()],
            Type::Scalar(scalar) => scalars(*scalar, &limits),
            Type::Opaque(_) => vec![Value::Null],
            Type::Any => {
                let containers = [Value::List(Vec::new()), Value::Object(Vec::new())];
                ["a".into(), Value::Int(2), Value::Null, Value::float(2.5)].into_iter().chain(containers).collect()
            }
            Type::Literal(values) => match wanted_value.filter(|value| values.contains(value)) {
                Some(value) => vec![value.clone()],
                None => values.iter().take(MOST_SAMPLES).cloned().collect(),
            },
            Type::Optional(inner) => self.varied(inner, levels).into_iter().chain([Value::Null]).collect(),
            Type::Union(union) => {
                let wanted = self.wanted.filter(|wanted| union.arms.contains(wanted)).map(std::slice::from_ref);
                let arms = wanted.unwrap_or(&union.arms).iter().map(|arm| arm.clone().constrained(own));
                arms.flat_map(|arm| self.varied(&arm, levels)).take(MOST_SAMPLES).collect()
            }
            _ if levels == 0 => self.simplest(bare).into_iter().collect(),
            Type::Named(_) => {
                self.reader.model.definition(bare).map(|it| self.varied_of(it, levels - 1)).unwrap_or_default()
            }
            _ => self.containers(bare, &limits, levels - 1),
        }
    }

    fn containers(&self, ty: &Type, limits: &[&Constraint], levels: usize) -> Vec<Value> {
        let mut all = Vec::new();
        match ty {
            Type::Tuple(types) => {
                let Some(Value::List(simplest)) = self.simplest(ty) else { return all };
                all.push(Value::List(simplest.clone()));
                for (position, ty) in types.iter().enumerate() {
                    for item in self.varied(ty, levels) {
                        let mut items = simplest.clone();
                        items[position] = item;
                        all.push(Value::List(items));
                    }
                }
            }
            Type::Map(pair) => {
                let (keys, values) = (self.varied(&pair[0], 1), self.varied(&pair[1], levels));
                let entry = |key: &Value, value: &Value| (key_text(key), value.clone());
                if let Some((key, value)) = keys.first().zip(values.first()) {
                    all.extend(values.iter().map(|value| Value::Object(vec![entry(key, value)])));
                    all.extend(keys.iter().map(|key| Value::Object(vec![entry(key, value)])));
                    for length in lengths(limits) {
                        all.push(Value::Object(keys.iter().take(length).map(|key| entry(key, value)).collect()));
                    }
                }
                all.push(Value::Object(Vec::new()));
            }
            _ => {
                let items = ty.arguments().first().map(|item| self.varied(item, levels)).unwrap_or_default();
                all.extend(items.iter().map(|item| Value::List(vec![item.clone()])));
                if let Some(first) = items.first() {
                    all.extend(lengths(limits).chain([2]).map(|length| Value::List(vec![first.clone(); length])));
                }
                all.push(Value::List(Vec::new()));
            }
        }
        all
    }

    fn varied_of(&self, definition: &Definition, levels: usize) -> Vec<Value> {
        let mut all = Vec::new();
        match &definition.body {
            Body::Enum(members) | Body::Flags(members) => {
                all.extend(members.iter().take(MOST_SAMPLES).map(|member| member.value.clone()));
            }
            Body::Alias(ty) => all = self.varied(ty, levels),
            Body::Struct(fields) | Body::Union(fields) => {
                all.extend(self.simplest_of(definition));
                if let Body::Struct(_) = definition.body {
                    all.extend(self.record(definition, &|_| true));
                }
                if definition.storage.unknown_keys != UnknownKeys::Forbid {
                    all.extend(self.record_with_unknown_key(definition));
                }
                for field in fields.iter().filter(|field| field.is_read) {
                    if levels == 0 || all.len() > MOST_SAMPLES {
                        break;
                    }
                    let values = self.varied(&field.ty, levels.min(1)).into_iter();
                    all.extend(values.filter_map(|value| self.record_with(definition, field, Some(value))));
                }
            }
            Body::Opaque | Body::Unreadable => {}
        }
        all
    }

    fn record_with_unknown_key(&self, definition: &Definition) -> Option<Value> {
        let is_stored = self.data == Data::Accepted || definition.storage.unknown_keys == UnknownKeys::Keep;
        if !is_stored || !matches!(definition.body, Body::Struct(_)) {
            return None;
        }
        let mut record = self.record(definition, &|_| definition.storage.is_array)?;
        match &mut record {
            Value::List(items) => items.push(Value::Int(1)),
            object => set_key(object, "unknown", Some(Value::Int(1))),
        }
        Some(record)
    }
}

/// Makes `object` hold `value` under `key`, or lack the key.
pub(crate) fn set_key(object: &mut Value, key: &str, value: Option<Value>) {
    let Value::Object(entries) = object else { return };
    match (entries.iter().position(|(own, _)| own == key), value) {
        (Some(index), Some(value)) => entries[index].1 = value,
        (Some(index), None) => _ = entries.remove(index),
        (None, value) => entries.extend(value.map(|value| (key.to_owned(), value))),
    }
}

/// JSON's keys are strings, whatever they stand for.
fn key_text(key: &Value) -> String {
    key.as_str().map_or_else(|| key.to_json(), str::to_owned)
}

fn bounds<'c>(limits: &[&'c Constraint]) -> impl Iterator<Item = &'c Value> {
    limits.iter().filter_map(|limit| match limit {
        Constraint::AtLeast(edge)
        | Constraint::Above(edge)
        | Constraint::AtMost(edge)
        | Constraint::Below(edge)
        | Constraint::MultipleOf(edge) => Some(edge),
        _ => None,
    })
}

/// Some small numbers, and those on and beside each bound.
fn numbers(limits: &[&Constraint]) -> Vec<Value> {
    let mut all = Vec::from([1, 2, 0, -1].map(Value::Int));
    for bound in bounds(limits) {
        let Some(edge) = bound.as_float().or_else(|| bound.as_str()?.parse().ok()).filter(|edge| edge.is_finite())
        else {
            continue;
        };
        let whole = if let Value::Int(whole) = bound { *whole } else { edge as i128 };
        all.extend([whole, whole.saturating_sub(1), whole.saturating_add(1)].map(Value::Int));
        all.extend([edge, edge - 0.5, edge + 0.5].map(Value::float));
    }
    all
}

/// The lengths on and beside each limit.
fn lengths(limits: &[&Constraint]) -> impl Iterator<Item = usize> {
    let edges = limits.iter().flat_map(|limit| match limit {
        Constraint::MinLength(least) => vec![*least, least.saturating_sub(1)],
        Constraint::MaxLength(most) => vec![*most, most.saturating_add(1)],
        _ => Vec::new(),
    });
    edges.filter(|length| *length <= LONGEST).map(|length| length as usize)
}

fn texts(format: Option<&str>, limits: &[&Constraint]) -> Vec<Value> {
    let mut all: Vec<Value> = format.and_then(formatted_example).into_iter().map(Value::from).collect();
    all.extend(TEXTS.iter().map(|text| Value::from(*text)));
    all.extend(lengths(limits).map(|length| Value::Str("a".repeat(length))));
    for limit in limits {
        if let Constraint::OneOf(values) = limit {
            all.extend(values.iter().cloned());
        }
    }
    all
}

fn scalars(scalar: Scalar, limits: &[&Constraint]) -> Vec<Value> {
    let mut all = vec![Value::from(example(scalar))];
    match scalar {
        Scalar::Decimal => all.extend(numbers(limits).iter().map(|number| Value::Str(number.to_json()))),
        Scalar::Date => {
            all.extend(["1900-01-01".into(), "2999-01-01".into()].into_iter().chain(bounds(limits).cloned()))
        }
        Scalar::Datetime => all.extend(example(scalar).split('+').next().map(Value::from)),
        _ => {}
    }
    all
}
