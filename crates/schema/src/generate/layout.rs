//! The schema as JSON readers in typed languages need it: every choice has a name, cycles go through a box,
//! and defaults are checked against their types.

use std::collections::{BTreeMap, HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use lockstep_core::{Diagnostic, Diagnostics, Location, Result};

use crate::{Body, Definition, Field, Schema, Type, Value, graph};

pub(super) struct Layout<'a> {
    pub(super) schema: &'a Schema,
    /// The schema's types in source order, and then those made for a `Union[...]` or a `Literal[...]`.
    pub(super) items: Vec<Item<'a>>,
}

pub(super) struct Item<'a> {
    pub(super) name: String,
    pub(super) doc: Option<&'a str>,
    pub(super) shape: Shape,
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) variants: Vec<Variant<'a>>,
    pub(super) location: &'a Location,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shape {
    /// An object with a key for each slot.
    Struct,
    /// An object with the key of one slot.
    Tagged,
    /// The bare value of one slot.
    Untagged,
    /// The value of one variant.
    Enum,
    /// The bare value of its only slot.
    Wrapper,
}

pub(super) struct Slot<'a> {
    pub(super) name: String,
    pub(super) doc: Option<&'a str>,
    pub(super) ty: Ty,
    pub(super) default: Option<&'a Value>,
}

pub(super) struct Variant<'a> {
    pub(super) name: String,
    pub(super) doc: Option<&'a str>,
    pub(super) value: &'a Value,
}

#[derive(Clone, PartialEq)]
pub(super) enum Ty {
    Null,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    Any,
    List(Box<Ty>),
    /// Only of what can be a key. Any other set is a list.
    Set(Box<Ty>),
    Map(Box<Ty>, Box<Ty>),
    Tuple(Vec<Ty>),
    Optional(Box<Ty>),
    Item(usize),
    Boxed(Box<Ty>),
}

/// A value in the form of its [`Ty`].
pub(super) enum Init<'a> {
    /// `None`, a bool, an integer, a string or bytes.
    Scalar(&'a Ty, &'a Value),
    Float(f64),
    /// JSON text.
    Any(String),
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

impl<'a> Layout<'a> {
    pub(super) fn of(schema: &'a Schema) -> Result<Self> {
        let definitions = schema.in_source_order();
        let mut builder = Builder {
            indices: definitions.iter().enumerate().map(|(index, found)| (found.name.as_str(), index)).collect(),
            layout: Layout { schema, items: definitions.iter().map(|definition| declare(definition)).collect() },
            made: BTreeMap::new(),
            made_names: HashSet::new(),
            errors: Diagnostics::new(),
        };
        for (index, definition) in definitions.iter().enumerate() {
            builder.layout.items[index].slots = builder.slots(definition);
        }
        let Builder { mut layout, mut errors, .. } = builder;
        layout.order_alternatives();
        layout.box_cycles();
        for (item, definition) in layout.items.iter().zip(definitions) {
            for (slot, field) in item.slots.iter().zip(definition.fields()) {
                if let Some(value) = slot.default.filter(|value| layout.fit(value, &slot.ty).is_none()) {
                    let message = format!("the default `{}` is not a value of type `{}`", value.repr(), field.ty);
                    errors.push(Diagnostic::error("bad-default", message).at(field.location.clone()));
                }
            }
        }
        errors.or_ok(layout)
    }

    pub(super) fn default_of(&'a self, slot: &'a Slot<'a>) -> Option<Init<'a>> {
        self.fit(slot.default?, &slot.ty)
    }

    /// The keys that tell an alternative from the others, if it is stored as an object with known keys.
    pub(super) fn keys(&self, ty: &Ty) -> Option<&[Slot<'a>]> {
        match ty {
            Ty::Boxed(inner) => self.keys(inner),
            Ty::Item(index) if matches!(self.items[*index].shape, Shape::Struct | Shape::Tagged) => {
                Some(&self.items[*index].slots)
            }
            _ => None,
        }
    }

    /// Whether one of an item's alternatives can take an object with any keys.
    pub(super) fn is_open(&self, item: &Item<'_>) -> bool {
        item.slots.iter().any(|slot| match &slot.ty {
            Ty::Map(..) | Ty::Any => true,
            ty => {
                self.keys(ty).is_none() && ty.items(true).iter().any(|&held| self.items[held].shape == Shape::Wrapper)
            }
        })
    }

    /// For each item, those that it mentions, or with `by_value` only those that it holds in place.
    pub(super) fn edges(&self, by_value: bool) -> Vec<Vec<usize>> {
        self.items.iter().map(|item| item.slots.iter().flat_map(|slot| slot.ty.items(by_value)).collect()).collect()
    }

    /// Puts structs first, the one with the fewest keys leading, so that the closest fit is tried first.
    fn order_alternatives(&mut self) {
        for index in 0..self.items.len() {
            if self.items[index].shape == Shape::Untagged {
                let mut slots = std::mem::take(&mut self.items[index].slots);
                slots.sort_by_key(|slot| self.keys(&slot.ty).map_or(usize::MAX, <[_]>::len));
                self.items[index].slots = slots;
            }
        }
    }

    fn box_cycles(&mut self) {
        fn box_in(ty: &mut Ty, closes_cycle: &dyn Fn(usize) -> bool) {
            match ty {
                Ty::Item(index) if closes_cycle(*index) => *ty = Ty::Boxed(Box::new(ty.clone())),
                Ty::Optional(inner) => box_in(inner, closes_cycle),
                Ty::Tuple(items) => items.iter_mut().for_each(|item| box_in(item, closes_cycle)),
                _ => {}
            }
        }
        let labels = graph::components(&self.edges(true));
        for (item, label) in self.items.iter_mut().zip(&labels) {
            item.slots.iter_mut().for_each(|slot| box_in(&mut slot.ty, &|held| labels[held] == *label));
        }
    }

    fn fit<'v>(&'v self, value: &'v Value, ty: &'v Ty) -> Option<Init<'v>> {
        let stored = value.stored();
        Some(match (ty, stored) {
            (Ty::Null | Ty::Optional(_), Value::None) | (Ty::Bool, Value::Bool(_)) => Init::Scalar(ty, stored),
            (Ty::Str, Value::Str(_)) | (Ty::Bytes, Value::Bytes(_)) => Init::Scalar(ty, stored),
            (Ty::Int, Value::Int(number)) if i64::try_from(*number).is_ok() => Init::Scalar(ty, stored),
            (Ty::Float, _) => Init::Float(value.as_float()?),
            (Ty::Any, _) => Init::Any(serde_json::to_string(value).ok()?),
            (Ty::Optional(inner) | Ty::Boxed(inner), _) => Init::Inside(ty, Box::new(self.fit(value, inner)?)),
            (Ty::List(item) | Ty::Set(item), _) => {
                Init::Items(ty, value.items()?.iter().map(|value| self.fit(value, item)).collect::<Option<_>>()?)
            }
            (Ty::Tuple(items), _) => {
                let pairs = value.items().filter(|values| values.len() == items.len())?.iter().zip(items);
                Init::Items(ty, pairs.map(|(value, item)| self.fit(value, item)).collect::<Option<_>>()?)
            }
            (Ty::Map(keys, values), Value::Dict(entries)) => {
                let entry = |(key, value): &'v (Value, Value)| Some([self.fit(key, keys)?, self.fit(value, values)?]);
                Init::Entries(ty, entries.iter().map(entry).collect::<Option<_>>()?)
            }
            (Ty::Item(index), _) => self.fit_item(value, *index)?,
            _ => return None,
        })
    }

    fn fit_item<'v>(&'v self, value: &'v Value, index: usize) -> Option<Init<'v>> {
        let item = &self.items[index];
        let arm = |value, (arm, slot): (usize, &'v Slot<'v>)| {
            Some(Init::Arm(index, arm, Box::new(self.fit(value, &slot.ty)?)))
        };
        match (item.shape, value) {
            (Shape::Enum, _) => {
                Some(Init::Variant(index, item.variants.iter().position(|variant| variant.value == value.stored())?))
            }
            (Shape::Untagged, _) => item.slots.iter().enumerate().find_map(|slot| arm(value, slot)),
            (Shape::Wrapper, _) => Some(Init::Record(index, vec![self.fit(value, &item.slots[0].ty)?])),
            (Shape::Struct, Value::Instance { owner, fields, .. }) if *owner == item.name => {
                let pairs = fields.iter().zip(&item.slots);
                Some(Init::Record(
                    index,
                    pairs.map(|((_, value), slot)| self.fit(value, &slot.ty)).collect::<Option<_>>()?,
                ))
            }
            (Shape::Tagged, Value::Instance { owner, fields, .. }) if *owner == item.name => {
                let (name, value) = fields.first()?;
                arm(value, item.slots.iter().enumerate().find(|(_, slot)| slot.name == *name)?)
            }
            _ => None,
        }
    }
}

impl Ty {
    pub(super) fn parts(&self) -> Vec<&Ty> {
        match self {
            Ty::List(inner) | Ty::Set(inner) | Ty::Optional(inner) | Ty::Boxed(inner) => vec![inner],
            Ty::Map(key, value) => vec![key, value],
            Ty::Tuple(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it or a part of it passes `test`.
    pub(super) fn has(&self, test: &impl Fn(&Ty) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.has(test))
    }

    pub(super) fn items(&self, by_value: bool) -> Vec<usize> {
        match self {
            Ty::Item(index) => vec![*index],
            Ty::List(_) | Ty::Set(_) | Ty::Map(..) | Ty::Boxed(_) if by_value => Vec::new(),
            _ => self.parts().into_iter().flat_map(|part| part.items(by_value)).collect(),
        }
    }
}

impl Item<'_> {
    pub(super) fn has_only(&self, test: fn(&Value) -> bool) -> bool {
        self.variants.iter().all(|variant| test(variant.value))
    }

    pub(super) fn is_numbered(&self) -> bool {
        self.has_only(|value| matches!(value, Value::Int(_)))
    }

    pub(super) fn is_textual(&self) -> bool {
        self.has_only(|value| matches!(value, Value::Str(_)))
    }
}

fn declare(definition: &Definition) -> Item<'_> {
    let shape = match definition.body {
        Body::Struct(_) => Shape::Struct,
        Body::Union(_) => Shape::Tagged,
        Body::Enum(_) | Body::Flags(_) => Shape::Enum,
        Body::Alias(_) => Shape::Wrapper,
    };
    let members = definition.members().iter();
    let variants =
        members.map(|member| Variant { name: member.name.clone(), doc: member.doc.as_deref(), value: &member.value });
    let (name, doc, location) = (definition.name.clone(), definition.doc.as_deref(), &definition.location);
    Item { name, doc, shape, slots: Vec::new(), variants: variants.collect(), location }
}

struct Builder<'a> {
    layout: Layout<'a>,
    indices: HashMap<&'a str, usize>,
    made: BTreeMap<&'a Type, usize>,
    made_names: HashSet<String>,
    errors: Diagnostics,
}

impl<'a> Builder<'a> {
    fn slots(&mut self, definition: &'a Definition) -> Vec<Slot<'a>> {
        if let Some(ty) = definition.aliased() {
            let ty = self.lower(ty, &format!("{}Choice", definition.name), &definition.location);
            return vec![Slot { name: "value".to_owned(), doc: None, ty, default: None }];
        }
        let is_struct = matches!(definition.body, Body::Struct(_));
        let slot = |field: &'a Field| {
            let hint = definition.name.clone() + &field.name.to_upper_camel_case();
            let mut ty = self.lower(&field.ty, &hint, &field.location);
            // `name: str = None` is an old way to say that it is optional.
            if field.default == Some(Value::None) && is_struct && !matches!(ty, Ty::Optional(_) | Ty::Null | Ty::Any) {
                ty = Ty::Optional(Box::new(ty));
            }
            let default = field.default.as_ref().filter(|_| is_struct);
            Slot { name: field.name.clone(), doc: field.doc.as_deref(), ty, default }
        };
        definition.fields().iter().map(slot).collect()
    }

    /// `hint` names a choice that no alias names.
    fn lower(&mut self, ty: &'a Type, hint: &str, location: &'a Location) -> Ty {
        let mut lower = |ty| Box::new(self.lower(ty, hint, location));
        match ty {
            Type::None => Ty::Null,
            Type::Bool => Ty::Bool,
            Type::Int => Ty::Int,
            Type::Float => Ty::Float,
            Type::Str => Ty::Str,
            Type::Bytes => Ty::Bytes,
            Type::Any => Ty::Any,
            Type::Optional(inner) => Ty::Optional(lower(inner)),
            Type::List(item) | Type::OpenTuple(item) => Ty::List(lower(item)),
            Type::Tuple(items) => Ty::Tuple(items.iter().map(|item| *lower(item)).collect()),
            Type::Set(item) => {
                let item = lower(item);
                if self.is_key(&item) { Ty::Set(item) } else { Ty::List(item) }
            }
            Type::Dict(pair) => {
                // Whatever the keys of a bare `dict` were, JSON has made strings of them.
                let key = if pair[0] == Type::Any { Box::new(Ty::Str) } else { lower(&pair[0]) };
                let value = lower(&pair[1]);
                if !self.is_key(&key) {
                    let error = Diagnostic::error("unsupported-type", format!("`{}` cannot be a key in JSON", pair[0]));
                    self.errors.push(
                        error.at(location.clone()).note("a key is a string, an integer, a bool or an enum of one"),
                    );
                }
                Ty::Map(key, value)
            }
            Type::Named(name) if matches!(self.layout.schema.types[name].body, Body::Flags(_)) => Ty::Int,
            Type::Named(name) => Ty::Item(self.indices[name.as_str()]),
            Type::Union(_) | Type::Literal(_) => Ty::Item(self.choice(ty, hint, location)),
        }
    }

    fn is_key(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Item(index) => {
                let item = &self.layout.items[*index];
                item.shape == Shape::Enum && (item.is_numbered() || item.is_textual())
            }
            _ => matches!(ty, Ty::Str | Ty::Int | Ty::Bool),
        }
    }

    fn choice(&mut self, ty: &'a Type, hint: &str, location: &'a Location) -> usize {
        if let Some(&index) = self.made.get(ty) {
            return index;
        }
        let is_free = |name: &&String| !self.indices.contains_key(name.as_str()) && !self.made_names.contains(*name);
        let mut name = self.layout.schema.alias_names.get(ty).filter(is_free).map_or(hint, String::as_str).to_owned();
        while self.indices.contains_key(name.as_str()) || !self.made_names.insert(name.clone()) {
            name = format!("{hint}{}", self.made_names.len() + name.len());
        }
        let mut item = Item { name, doc: None, shape: Shape::Enum, slots: Vec::new(), variants: Vec::new(), location };
        if let Type::Literal(values) = ty {
            item.variants =
                values.iter().map(|value| Variant { name: literal_name(value), doc: None, value }).collect();
        } else {
            item.shape = Shape::Untagged;
            for alternative in ty.arguments() {
                let ty = self.lower(alternative, &format!("{}{}", item.name, alternative.head()), location);
                item.slots.push(Slot { name: alternative.head().to_snake_case(), doc: None, ty, default: None });
            }
        }
        self.made.insert(ty, self.layout.items.len());
        self.layout.items.push(item);
        self.layout.items.len() - 1
    }
}

fn literal_name(value: &Value) -> String {
    let text = match value {
        Value::Int(number) if *number < 0 => format!("minus {}", -number),
        _ => value.str(),
    };
    let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_upper_camel_case();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("Value{name}") }
}
