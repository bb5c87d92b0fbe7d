//! Makes items of a schema's definitions, and of the unions and literals in their fields.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use lockstep_core::{Diagnostic, Location, Result};

use super::{Doc, Item, Limit, Presence, Shape, Slot, Ty, Variant};
use crate::generate::names;
use crate::generate::refusals::{Refusals, not_known};
use crate::{Absence, Body, Constraints, Definition, Field, Schema, Type, UnknownKeys, Value, codes};

/// A type, and what a reader checks in a stored value of it.
type Lowered = (Ty, Vec<Limit>);

pub(super) fn items(schema: &Schema) -> Result<Vec<Item<'_>>> {
    let mut definitions = schema.in_source_order();
    // An opaque enum is refused where it is used.
    definitions.retain(|definition| !matches!(definition.body, Body::Opaque));
    let names = names::type_identifiers(definitions.iter().map(|definition| definition.name.as_str()));
    let mut builder = Builder {
        schema,
        indices: definitions.iter().enumerate().map(|(index, found)| (found.name.as_str(), index)).collect(),
        taken_names: names.iter().cloned().collect(),
        items: definitions.iter().zip(names).map(|(definition, name)| declare(definition, name)).collect(),
        made: BTreeMap::new(),
        key_enums: HashMap::new(),
        refusals: Refusals::default(),
    };
    for (index, definition) in definitions.iter().enumerate() {
        builder.refusals.add_unknown_form(definition);
        builder.items[index].slots = builder.slots(definition, &builder.items[index].name.clone());
        builder.refuse_unclear_keys(index);
        if definition.storage.is_array && builder.items[index].keeps_unknown_keys() {
            let message = format!("`{}` is an array that keeps unknown items", definition.name);
            builder.refusals.add(Diagnostic::error(codes::UNSUPPORTED_TYPE, message), &definition.location);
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
            has_library: false,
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

fn declare(definition: &Definition, name: String) -> Item<'_> {
    let shape = match definition.body {
        Body::Struct(_) => Shape::Struct,
        Body::Union(_) => Shape::Tagged,
        Body::Alias(_) => Shape::Wrapper,
        _ => Shape::Enum,
    };
    let variants = definition.members().iter().map(|member| Variant {
        name: names::word(&member.name),
        doc: Doc::of(member.doc.as_deref()),
        value: &member.value,
    });
    let storage = &definition.storage;
    let notes = storage.code.iter().map(|code| format!("Python also runs `{}`, which may refuse more.", code.name));
    let mut item = Item::new(name, shape, variants.collect());
    item.label = Some(&definition.name);
    item.doc = Doc { text: definition.doc.as_deref(), notes: notes.collect() };
    item.has_library = storage.library.is_some();
    if shape == Shape::Struct {
        (item.is_array, item.tag, item.unknown_keys) = (storage.is_array, storage.tag.as_ref(), storage.unknown_keys);
    }
    item
}

struct Builder<'a> {
    schema: &'a Schema,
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
            let lowered = self.lower(ty, &format!("{name}Choice"), &definition.location);
            let slot = Slot::bare("value".to_owned(), lowered, &definition.location);
            return vec![Slot { doc: Doc { text: None, notes: type_note(ty).into_iter().collect() }, ..slot }];
        }
        let mut slots: Vec<_> = definition.fields().iter().map(|field| self.slot(field, name)).collect();
        if matches!(definition.body, Body::Struct(_)) {
            slots.iter_mut().zip(definition.fields()).for_each(|(slot, field)| settle_absence(slot, field));
        }
        if definition.storage.is_array {
            // An array that ends early cannot go on with a later item's default.
            let after_gap = slots.iter_mut().skip_while(|slot| slot.presence != Presence::Omissible);
            after_gap.filter(|slot| !slot.is_required()).for_each(Slot::make_omissible);
        }
        slots
    }

    fn slot(&mut self, field: &'a Field, owner: &str) -> Slot<'a> {
        let (keys, location, name) = (&field.keys, &field.location, names::word(&field.name));
        if !keys.are_known {
            self.refusals.add(not_known(format!("a function makes the key of `{}`", field.name)), location);
        }
        if let Some(path) = keys.paths.first() {
            let message =
                format!("`{}` is read from the path `{path}`, and generated types read only keys", field.name);
            self.refusals.add(Diagnostic::error(codes::UNSUPPORTED_KEY, message), location);
        }
        let lowered = self.lower(&field.ty, &format!("{owner}{}", name.to_upper_camel_case()), location);
        let written = (!keys.read.contains(&keys.written)).then_some(&keys.written);
        let mut seen = HashSet::new();
        Slot {
            attribute: &field.name,
            doc: Doc { text: field.doc.as_deref(), notes: type_note(&field.ty).into_iter().collect() },
            key: &keys.written,
            keys: keys.read.iter().chain(written).map(String::as_str).filter(|key| seen.insert(*key)).collect(),
            is_written: !keys.is_excluded,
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
            Type::None => Ty::Null,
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
            Type::Dict(pair) => return self.map(pair, hint, location),
            Type::Named(name) => match self.schema.types[name].body {
                Body::Flags(_) => Ty::Int,
                Body::Opaque => self.opaque(format!("the values of `{name}` take running code"), location),
                _ => Ty::Item(self.indices[name.as_str()]),
            },
            Type::Union(_) | Type::Literal(_) => Ty::Item(self.choice(ty, ty, hint, location)),
            Type::Opaque(name) => self.opaque(format!("the stored form of `{name}` is not known"), location),
        };
        (bare, Vec::new())
    }

    /// Refuses a type. What it returns causes no further error.
    fn opaque(&mut self, cause: String, location: &Location) -> Ty {
        self.refusals.add(not_known(cause), location);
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
        let format = constraints.get("format").map(Value::str);
        let (ty, mut limits) = match (inner, format.as_deref()) {
            (Type::Str, Some("binary")) => (Ty::Utf8, Vec::new()),
            (Type::Union(_) | Type::Literal(_), _) => (Ty::Item(self.choice(inner, whole, hint, location)), Vec::new()),
            _ => self.lower(inner, hint, location),
        };
        // Python measures and matches such a value before it is encoded.
        let is_encoded = matches!(format.as_deref(), Some("binary" | "base64" | "base64url" | "hex" | "password"));
        for (name, value) in constraints {
            match self.discriminator_keys(inner, name, value) {
                keys if !keys.is_empty() => limits.push(Limit::HasKey(keys)),
                _ if is_encoded && name != "format" => limits.extend(Limit::of(name, value, &Type::Bytes)),
                _ => limits.extend(Limit::of(name, value, inner)),
            }
        }
        (ty, limits)
    }

    /// The keys of the field that a `discriminator` constraint names. Data must hold it, even if it has a default.
    fn discriminator_keys(&self, ty: &Type, constraint: &str, value: &Value) -> Vec<String> {
        let ("discriminator", Value::Str(name)) = (constraint, value) else { return Vec::new() };
        let (mut pending, mut seen, mut keys) = (vec![ty], HashSet::new(), BTreeSet::new());
        while let Some(ty) = pending.pop() {
            let Some(named) = ty.name() else {
                pending.extend(ty.arguments());
                continue;
            };
            let Some(definition) = self.schema.types.get(named).filter(|_| seen.insert(named)) else { continue };
            pending.extend(definition.aliased());
            let fields = definition.fields().iter().filter(|field| field.name == *name || field.keys.written == *name);
            keys.extend(fields.flat_map(|field| field.keys.read.iter().chain([&field.keys.written])));
        }
        keys.into_iter().cloned().collect()
    }

    fn map(&mut self, [key, value]: &'a [Type; 2], hint: &str, location: &'a Location) -> Lowered {
        // Whatever the keys of a bare `dict` were, JSON has made strings of them.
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
        let alias = [whole, ty].into_iter().find_map(|ty| self.schema.alias_names.get(ty));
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

fn settle_absence<'a>(slot: &mut Slot<'a>, field: &'a Field) {
    match (&field.absence, &field.default) {
        (Absence::Default, Some(default)) => {
            // `name: str = None` is an old way to say that it is optional.
            if *default == Value::None && !matches!(slot.ty, Ty::Optional(_) | Ty::Null | Ty::Any) {
                slot.ty = Ty::Optional(Box::new(slot.ty.clone()));
            }
            (slot.presence, slot.default) = (Presence::Defaulted, Some(default));
        }
        (Absence::Refused, _) if slot.is_written => {}
        (Absence::Refused | Absence::Omitted, _) => slot.make_omissible(),
        _ => {
            slot.doc.notes.push("If it is absent, Python computes a default.".to_owned());
            slot.make_omissible();
        }
    }
    if !slot.is_written {
        slot.doc.notes.push("It is read, and never written.".to_owned());
    }
}

/// Says what a type is in Python, if the generated type cannot show it.
fn type_note(ty: &Type) -> Option<String> {
    let is_hidden = ty.parts().any(|part| matches!(part, Type::Scalar(_) | Type::Constrained(..)));
    is_hidden.then(|| format!("In Python: `{ty}`"))
}

fn nested(limits: Vec<Limit>, place: impl FnOnce(Vec<Limit>) -> Limit) -> std::option::IntoIter<Limit> {
    (!limits.is_empty()).then(|| place(limits)).into_iter()
}

fn literal_name(value: &Value) -> String {
    let text = match value {
        Value::Int(number) if *number < 0 => format!("minus {}", number.unsigned_abs()),
        _ => value.str(),
    };
    let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_upper_camel_case();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("Value{name}") }
}
