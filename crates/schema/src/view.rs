//! The model as `-t json` prints it, and as a user's template sees it.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use lockstep_core::Location;
use serde::{Serialize, Serializer};

use crate::gap::Gap;
use crate::{Absence, Definition, Field, Member, Schema, Storage, Type, Value, Version, graph};

#[derive(Serialize)]
struct SchemaView<'a> {
    version: Option<Version>,
    treespec_version: Option<u32>,
    checksum: String,
    types: Vec<DefinitionView<'a>>,
    dependency_order: Vec<&'a str>,
    constants: IndexMap<&'a str, ValueView<'a>>,
    unguarded: &'a [Gap],
}

#[derive(Serialize)]
struct DefinitionView<'a> {
    name: &'a str,
    kind: &'a str,
    doc: Option<&'a str>,
    fields: &'a [Field],
    members: &'a [Member],
    r#type: Option<&'a Type>,
    qualname: &'a str,
    #[serde(flatten)]
    storage: &'a Storage,
    #[serde(skip_serializing_if = "Option::is_none")]
    is_cyclic: Option<bool>,
    place: Place<'a>,
}

#[derive(Serialize)]
struct FieldView<'a> {
    name: &'a str,
    doc: Option<&'a str>,
    r#type: &'a Type,
    id: Option<i128>,
    default: Option<ValueView<'a>>,
    key: Option<&'a str>,
    read_keys: &'a [String],
    required: bool,
    has_computed_default: bool,
    place: Place<'a>,
}

#[derive(Serialize)]
struct MemberView<'a> {
    name: &'a str,
    doc: Option<&'a str>,
    value: &'a Value,
    aliases: &'a [String],
    place: Place<'a>,
}

#[derive(Default, Serialize)]
struct ValueView<'a> {
    text: String,
    value: Option<&'a Value>,
    /// For an enum member, its enum and its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entries: Option<Vec<Entry<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    key: ValueView<'a>,
    value: ValueView<'a>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a Path,
    line: usize,
    column: usize,
}

impl<'a> Place<'a> {
    fn of(location: &'a Location) -> Self {
        Place { file: location.source.path(), line: location.line(), column: location.start().column }
    }
}

impl<'a> ValueView<'a> {
    fn of(value: &'a Value) -> Self {
        ValueView { text: value.str(), value: Some(value), ..ValueView::default() }
    }

    /// With the members and entries that the stored form would lose.
    fn detailed(value: &'a Value) -> Self {
        match value {
            Value::Member { owner, name, .. } => ValueView { owner: Some(owner), name: Some(name), ..Self::of(value) },
            Value::Dict(entries) => {
                let entry = |(key, value): &'a (_, _)| Entry { key: Self::detailed(key), value: Self::detailed(value) };
                ValueView { entries: Some(entries.iter().map(entry).collect()), ..Self::of(value) }
            }
            _ => Self::of(value),
        }
    }
}

impl Definition {
    fn view(&self, is_cyclic: Option<bool>) -> DefinitionView<'_> {
        DefinitionView {
            name: &self.name,
            kind: self.kind(),
            doc: self.doc.as_deref(),
            fields: self.fields(),
            members: self.members(),
            r#type: self.aliased(),
            qualname: &self.qualname,
            storage: &self.storage,
            is_cyclic,
            place: Place::of(&self.location),
        }
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let types = self.in_source_order();
        let indices: HashMap<_, _> = types.iter().enumerate().map(|(index, ty)| (&*ty.name, index)).collect();
        let held = |ty: &&Definition| ty.references().filter_map(|name| indices.get(name).copied()).collect();
        let edges: Vec<Vec<usize>> = types.iter().map(held).collect();
        let labels = graph::components(&edges);
        let is_cyclic = |from: usize| edges[from].iter().any(|&to| labels[to] == labels[from]);
        let constants = self.constants.iter().map(|(name, value, location)| {
            (name.as_str(), ValueView { place: Some(Place::of(location)), ..ValueView::detailed(value) })
        });
        SchemaView {
            version: self.version,
            treespec_version: self.treespec_version,
            checksum: self.checksum(),
            types: types.iter().enumerate().map(|(index, ty)| ty.view(Some(is_cyclic(index)))).collect(),
            dependency_order: graph::postorder(&edges, 0..types.len()).iter().map(|&it| &*types[it].name).collect(),
            constants: constants.collect(),
            unguarded: &self.gaps,
        }
        .serialize(serializer)
    }
}

impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.view(None).serialize(serializer)
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FieldView {
            name: &self.name,
            doc: self.doc.as_deref(),
            r#type: &self.ty,
            id: self.id,
            default: self.default.as_ref().map(ValueView::of),
            key: self.keys.are_known.then_some(&self.keys.written),
            read_keys: if self.keys.are_known { &self.keys.read } else { &[] },
            required: self.is_required(),
            has_computed_default: matches!(self.absence, Absence::Computed(_) | Absence::Unknown(_)),
            place: Place::of(&self.location),
        }
        .serialize(serializer)
    }
}

impl Serialize for Member {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Member { name, doc, value, aliases, location } = self;
        MemberView { name, doc: doc.as_deref(), value, aliases, place: Place::of(location) }.serialize(serializer)
    }
}
