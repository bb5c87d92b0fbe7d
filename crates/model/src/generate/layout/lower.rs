//! Makes items of a model's definitions, and of the unions and literals in their fields.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use lockstep_core::{Diagnostic, Location, Result};

use super::{Doc, Item, Limit, Presence, Shape, Slot, Ty, Variant};
use crate::generate::names;
use crate::generate::refusals::{Refusals, not_known};
use crate::{
    Absence, Body, Constraint, Constraints, Definition, Field, Model, Reading, Type, UnknownKeys, Value, codes, formats,
};

/// A type, and what a reader checks in a stored value of it.
type Lowered = (Ty, Vec<Limit>);

pub(super) fn items(model: &Model) -> Result<Vec<Item<'_>>> {
    let mut definitions = model.in_source_order();
    // An opaque type is refused where it is used.
    definitions.retain(|definition| !matches!(definition.body, Body::Opaque | Body::Unreadable));
    let names = names::type_identifiers(definitions.iter().map(|definition| definition.name.as_str()));
    let mut builder = Builder {
        model,
        indices: definitions.iter().enumerate().map(|(index, found)| (found.name.as_str(), index)).collect(),
        taken_names: names.iter().cloned().collect(),
        items: definitions.iter().zip(names).map(|(definition, name)| declare(model, definition, name)).collect(),
        made: BTreeMap::new(),
        key_enums: HashMap::new(),
        refusals: Refusals::default(),
    };
    builder.refusals.add_hiding(&model.code);
    for (index, definition) in definitions.iter().enumerate() {
        builder.refusals.add_unknown_form(definition);
        builder.items[index].slots = builder.slots(definition, &builder.items[index].name.clone());
        builder.refuse_unclear_keys(index);
        if definition.storage.is_array && builder.items[index].keeps_unknown_keys() {
            let message = format!("`{}` is an array that keeps unknown items", definition.name);
            builder.refusals.add(Diagnostic::error(codes::UNSUPPORTED_TYPE, message), &definition.origin.location);
        }
    }
    builder.refusals.or_ok(builder.items)
}

impl<'a> Item<'a> {
    fn new(name: String, shape: Shape, variants: Vec<Variant<'a>>) -> Self {
        Item {
            name,
            label: None,
            doc: Doc::default(),
            shape,
            slots: Vec::new(),
            variant_indices: variants.iter().enumerate().map(|(index, variant)| (variant.value, index)).collect(),
            variants,
            is_array: false,
            tag: None,
            unknown_keys: UnknownKeys::Ignore,
            has_reader: false,
        }
    }
}

impl<'a> Slot<'a> {
    /// One that has no key.
    fn bare(name: String, (ty, limits): Lowered, location: &'a Location) -> Self {
        Slot {
            name,
            attribute: "",
            doc: Doc::default(),
            ty,
            limits,
            presence: Presence::Required,
            default: None,
            key: "",
            keys: Vec::new(),
            is_written: true,
            location,
        }
    }

    fn make_omissible(&mut self) {
        if self.presence != Presence::Omissible {
            (self.presence, self.default) = (Presence::Omissible, None);
            self.ty = Ty::Optional(Box::new(self.ty.clone()));
        }
    }
}

fn declare<'a>(model: &Model, definition: &'a Definition, name: String) -> Item<'a> {
    let shape = match definition.body {
        Body::Struct(_) => Shape::Struct,
        Body::Union(_) => Shape::Tagged,
        Body::Alias(_) => Shape::Wrapper,
        _ => Shape::Enum,
    };
    let variants = definition.members().iter().map(|member| Variant {
        name: names::word(&member.name),
        doc: Doc::of(member.origin.doc.as_deref()),
        value: &member.value,
    });
    let storage = &definition.storage;
    let checks =
        BTreeSet::from_iter(definition.all_code().filter(|code| code.effect.may_refuse()).map(|code| &code.name));
    let notes = checks.iter().map(|name| format!("{} also runs `{name}`, which may refuse more.", model.language));
    let mut item = Item::new(name, shape, variants.collect());
    item.label = Some(&definition.name);
    item.doc = Doc { text: definition.origin.doc.as_deref(), notes: notes.collect() };
    item.has_reader = storage.reading != Reading::Unnamed;
    if shape == Shape::Struct {
        (item.is_array, item.tag, item.unknown_keys) = (storage.is_array, storage.tag.as_ref(), storage.unknown_keys);
    }
    item
}

struct Builder<'a> {
    model: &'a Model,
    items: Vec<Item<'a>>,
    indices: HashMap<&'a str, usize>,
    made: BTreeMap<&'a Type, usize>,
    taken_names: HashSet<String>,
    /// For each item that was asked about, whether it is an enum that can be a key.
    key_enums: HashMap<usize, bool>,
    refusals: Refusals,
}

impl<'a> Builder<'a> {
    fn slots(&mut self, definition: &'a Definition, name: &str) -> Vec<Slot<'a>> {
        if let Some(ty) = definition.aliased() {
            let lowered = self.lower(ty, &format!("{name}Choice"), &definition.origin.location);
            let slot = Slot::bare("value".to_owned(), lowered, &definition.origin.location);
            return vec![Slot {
                doc: Doc { text: None, notes: type_note(self.model, ty).into_iter().collect() },
                ..slot
            }];
        }
        let mut slots: Vec<_> = definition.fields().iter().map(|field| self.slot(field, name)).collect();
        if matches!(definition.body, Body::Struct(_)) {
            for (slot, field) in slots.iter_mut().zip(definition.fields()) {
                settle_absence(slot, field, self.model.language);
            }
        }
        if definition.storage.is_array {
            // An array that ends early cannot go on with a later item's default.
            let after_gap = slots.iter_mut().skip_while(|slot| slot.presence != Presence::Omissible);
            for slot in after_gap.filter(|slot| !slot.is_required()) {
                slot.make_omissible();
            }
        }
        slots
    }

    fn slot(&mut self, field: &'a Field, owner: &str) -> Slot<'a> {
        let (keys, location, name) = (&field.keys, &field.origin.location, names::word(&field.name));
        if !keys.are_known {
            let message = format!("a function makes the key of `{}`, so no type is generated", field.name);
            self.refusals
                .add(Diagnostic::error(codes::NOT_KNOWN, message).help("`--exclude` leaves a type out"), location);
        }
        let lowered = self.lower(&field.ty, &format!("{owner}{}", name.to_upper_camel_case()), location);
        let written = (!keys.read.contains(&keys.written)).then_some(&keys.written);
        let mut seen = HashSet::new();
        Slot {
            attribute: &field.name,
            doc: Doc {
                text: field.origin.doc.as_deref(),
                notes: type_note(self.model, &field.ty).into_iter().collect(),
            },
            key: &keys.written,
            keys: keys.read.iter().chain(written).map(String::as_str).filter(|key| seen.insert(*key)).collect(),
            is_written: field.is_written(),
            ..Slot::bare(name, lowered, location)
        }
    }

    fn refuse_unclear_keys(&mut self, index: usize) {
        let item = &self.items[index];
        let mut seen: HashSet<&str> = item.tag.iter().map(|tag| tag.key.as_str()).collect();
        for slot in &item.slots {
            let fault = match slot.keys.iter().find(|key| !seen.insert(key)) {
                Some(key) if !item.is_array => format!("shares the key `{key}` with another field"),
                _ if item.is_array && !slot.is_written => "has a place in an array, but is never written".to_owned(),
                _ => continue,
            };
            self.refusals
                .add(Diagnostic::error(codes::UNSUPPORTED_KEY, format!("`{}` {fault}", slot.attribute)), slot.location);
        }
    }

    /// `hint` names a choice that no alias names.
    fn lower(&mut self, ty: &'a Type, hint: &str, location: &'a Location) -> Lowered {
        let mut lower = |ty| self.lower(ty, hint, location);
        let bare = match ty {
            Type::Null => Ty::Null,
            Type::Bool => Ty::Bool,
            Type::Int => Ty::Int,
            Type::Float => Ty::Float,
            Type::Str => Ty::Str,
            Type::Bytes => Ty::Bytes,
            Type::Any => Ty::Any,
            Type::Scalar(scalar) => return (Ty::Str, Limit::of_scalar(*scalar)),
            Type::Constrained(inner, constraints) => return self.constrained(ty, inner, constraints, hint, location),
            Type::Optional(inner) => {
                let (inner, limits) = lower(inner);
                return (Ty::Optional(Box::new(inner)), limits);
            }
            Type::List(item) | Type::OpenTuple(item) | Type::Set(item) => {
                let (item, limits) = lower(item);
                let hold = if matches!(ty, Type::Set(_)) && self.is_key(&item) { Ty::Set } else { Ty::List };
                return (hold(Box::new(item)), nested(limits, Limit::Each).collect());
            }
            Type::Tuple(items) => {
                let (items, limits): (_, Vec<_>) = items.iter().map(lower).unzip();
                let at = |(index, limits)| nested(limits, move |limits| Limit::At(index, limits));
                return (Ty::Tuple(items), limits.into_iter().enumerate().flat_map(at).collect());
            }
            Type::Map(pair) => return self.map(pair, hint, location),
            Type::Named(name) => match self.model.types[name].body {
                Body::Flags(_) => Ty::Int,
                Body::Opaque | Body::Unreadable => {
                    self.opaque(format!("what `{name}` holds takes running code"), name, location)
                }
                _ => Ty::Item(self.indices[name.as_str()]),
            },
            Type::Union(_) | Type::Literal(_) => Ty::Item(self.choice(ty, ty, hint, location)),
            Type::Opaque(name) => self.opaque(format!("the stored form of `{name}` is not known"), name, location),
        };
        (bare, Vec::new())
    }

    /// Refuses a type. What it returns causes no further error.
    fn opaque(&mut self, cause: String, name: &str, location: &Location) -> Ty {
        self.refusals.add(not_known(cause, name), location);
        Ty::Str
    }

    fn constrained(
        &mut self,
        whole: &'a Type,
        inner: &'a Type,
        constraints: &Constraints,
        hint: &str,
        location: &'a Location,
    ) -> Lowered {
        let format = constraints.format();
        let widest = Constraint::AtMost(Value::Int(u64::MAX.into()));
        let is_unsigned = *inner == Type::Int
            && constraints.contains(&widest)
            && constraints.iter().any(|it| matches!(it, Constraint::AtLeast(Value::Int(0..))))
            && !constraints.iter().any(|it| matches!(it, Constraint::MultipleOf(_)));
        let (ty, mut limits) = match (inner, format) {
            _ if is_unsigned => (Ty::Unsigned, Vec::new()),
            (Type::Str, Some(formats::UTF8)) => (Ty::Utf8, Vec::new()),
            (Type::Union(_) | Type::Literal(_), _) => (Ty::Item(self.choice(inner, whole, hint, location)), Vec::new()),
            _ => self.lower(inner, hint, location),
        };
        // Such a value is measured and matched before it is encoded.
        let is_encoded =
            *inner == Type::Str && format.is_some_and(|it| it == formats::UTF8 || formats::is_encoding(it));
        for constraint in constraints.iter().filter(|it| !(is_unsigned && **it == widest)) {
            match self.discriminator_keys(inner, constraint) {
                keys if !keys.is_empty() => limits.push(Limit::HasKey(keys)),
                _ if is_encoded && constraint.name() != "format" => limits.extend(Limit::of(constraint, &Type::Bytes)),
                _ => limits.extend(Limit::of(constraint, inner)),
            }
        }
        (ty, limits)
    }

    /// The keys of the field that a `discriminator` constraint names. Data must hold it, even if it has a default.
    fn discriminator_keys(&self, ty: &Type, constraint: &Constraint) -> Vec<String> {
        let ("discriminator", Value::Str(name)) = (constraint.name(), &constraint.value()) else { return Vec::new() };
        let (mut pending, mut seen, mut keys) = (vec![ty], HashSet::new(), BTreeSet::new());
        while let Some(ty) = pending.pop() {
            let Some(named) = ty.name() else {
                pending.extend(ty.arguments());
                continue;
            };
            let Some(definition) = self.model.types.get(named).filter(|_| seen.insert(named)) else { continue };
            pending.extend(definition.aliased());
            let fields = definition.fields().iter().filter(|field| field.name == *name || field.keys.written == *name);
            keys.extend(fields.flat_map(|field| field.keys.read.iter().chain([&field.keys.written])));
        }
        keys.into_iter().cloned().collect()
    }

    fn map(&mut self, [key, value]: &'a [Type; 2], hint: &str, location: &'a Location) -> Lowered {
        // Whatever the keys of an untyped map were, JSON has made strings of them.
        let (keys, mut key_limits) =
            if *key == Type::Any { (Ty::Str, Vec::new()) } else { self.lower(key, hint, location) };
        let (values, value_limits) = self.lower(value, hint, location);
        if !self.is_key(&keys) {
            let error = Diagnostic::error(codes::UNSUPPORTED_TYPE, format!("`{key}` cannot be a key in JSON"));
            self.refusals.add(error.note("a key is a string, an integer, a bool or an enum of one"), location);
        }
        if !matches!(keys, Ty::Str | Ty::Utf8) && !key_limits.is_empty() {
            key_limits = vec![Limit::Other(key.to_string())];
        }
        let limits = nested(key_limits, Limit::EachKey).chain(nested(value_limits, Limit::Each));
        (Ty::Map(Box::new(keys), Box::new(values)), limits.collect())
    }

    fn is_key(&mut self, ty: &Ty) -> bool {
        let Ty::Item(index) = ty else { return matches!(ty, Ty::Str | Ty::Utf8 | Ty::Int | Ty::Bool) };
        let item = &self.items[*index];
        *self
            .key_enums
            .entry(*index)
            .or_insert_with(|| item.shape == Shape::Enum && (item.is_numbered() || item.is_textual()))
    }

    /// The item for a union or a literal. An alias may name it with its constraints, as `whole`.
    fn choice(&mut self, ty: &'a Type, whole: &Type, hint: &str, location: &'a Location) -> usize {
        if let Some(&index) = self.made.get(ty) {
            return index;
        }
        let alias = [whole, ty].into_iter().find_map(|ty| self.model.alias_names.get(ty));
        let alias = alias.filter(|alias| !self.taken_names.contains(*alias));
        let name = self.free_name(alias.map_or(hint, String::as_str), hint);
        let mut item = if let Type::Literal(values) = ty {
            let variants = values.iter().map(|value| Variant { name: literal_name(value), doc: Doc::default(), value });
            Item::new(name, Shape::Enum, variants.collect())
        } else {
            let slots = self.alternatives(ty.arguments(), &name, location);
            Item { slots, ..Item::new(name, Shape::Untagged, Vec::new()) }
        };
        item.label = alias.map(String::as_str);
        self.made.insert(ty, self.items.len());
        self.items.push(item);
        self.items.len() - 1
    }

    fn free_name(&mut self, wanted: &str, hint: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = self.taken_names.len() - self.indices.len() + name.len();
        while !self.taken_names.insert(name.clone()) {
            name = format!("{hint}{number}");
            number = (number + 1).max(self.taken_names.len() - self.indices.len() + name.len());
        }
        name
    }

    fn alternatives(&mut self, types: &'a [Type], owner: &str, location: &'a Location) -> Vec<Slot<'a>> {
        let slot = |ty: &'a Type| {
            let head = ty.unconstrained().0;
            let head = match head.name().and_then(|name| self.indices.get(name)) {
                Some(&index) => self.items[index].name.clone(),
                None => head.head().rsplit('.').next().unwrap_or_default().to_owned(),
            };
            Slot::bare(head.to_snake_case(), self.lower(ty, &format!("{owner}{head}"), location), location)
        };
        let mut slots: Vec<_> = types.iter().map(slot).collect();
        // A tag that a struct alone may lack is needed to tell it from another.
        let tag = |slot: &Slot<'_>| slot.ty.item().and_then(|index| self.items[index].tag);
        if slots.iter().filter_map(tag).count() > 1 {
            for slot in &mut slots {
                slot.limits.extend(tag(slot).map(|tag| Limit::HasKey(vec![tag.key.clone()])));
            }
        }
        slots
    }
}

fn settle_absence<'a>(slot: &mut Slot<'a>, field: &'a Field, language: &str) {
    match &field.absence {
        Absence::Default { value: default, .. } => {
            // A default of null is an old way to say that it is optional.
            if *default == Value::Null && !matches!(slot.ty, Ty::Optional(_) | Ty::Null | Ty::Any) {
                slot.ty = Ty::Optional(Box::new(slot.ty.clone()));
            }
            (slot.presence, slot.default) = (Presence::Defaulted, Some(default));
        }
        Absence::Refused if slot.is_written => {}
        Absence::Refused | Absence::Omitted | Absence::Empty => slot.make_omissible(),
        _ => {
            slot.doc.notes.push(format!("If it is absent, {language} computes a default."));
            slot.make_omissible();
        }
    }
    if !slot.is_written {
        slot.doc.notes.push("It is read, and never written.".to_owned());
    }
}

/// Says what a type is in the source, if the generated type cannot show it.
fn type_note(model: &Model, ty: &Type) -> Option<String> {
    let is_hidden = ty.parts().any(|part| matches!(part, Type::Scalar(_) | Type::Constrained(..)));
    is_hidden.then(|| format!("In {}: `{ty}`", model.language))
}

fn nested(limits: Vec<Limit>, place: impl FnOnce(Vec<Limit>) -> Limit) -> std::option::IntoIter<Limit> {
    (!limits.is_empty()).then(|| place(limits)).into_iter()
}

fn literal_name(value: &Value) -> String {
    let text = match value {
        Value::Int(number) if *number < 0 => format!("minus {}", number.unsigned_abs()),
        _ => value.bare_text(),
    };
    let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_upper_camel_case();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("Value{name}") }
}
