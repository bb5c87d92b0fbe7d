//! The schema as `-t json` prints it, and as a user's template sees it.

use std::collections::HashMap;

use indexmap::IndexMap;
use lockstep_core::{Location, Slashed, on_large_stack};
use lockstep_guard::Guard;
use lockstep_model::{Absence, Arm, Definition, Field, Member, Tag, Tagging, Type, UnknownKeys, Value, Version, graph};
use lockstep_python as python;
use serde::{Serialize, Serializer};

use crate::gap::Gap;
use crate::read::BASE_CLASS;
use crate::{Schema, SchemaGuard, values};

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
    fields: Vec<FieldView<'a>>,
    /// The fields that are worked out when the type is written.
    computed_fields: Vec<FieldView<'a>>,
    members: Vec<MemberView<'a>>,
    r#type: Option<TypeView>,
    qualname: &'a str,
    library: Option<&'a str>,
    is_array: bool,
    tag: Option<&'a Tag>,
    tagging: Option<TaggingView<'a>>,
    unknown_keys: UnknownKeys,
    is_strict: bool,
    mixins: Vec<&'a str>,
    code: Vec<CodeView<'a>>,
    is_cyclic: bool,
    place: Place,
}

/// Where a keyed union stores the key of an arm, if that is not around its value.
#[derive(Serialize)]
struct TaggingView<'a> {
    key: &'a str,
    content: Option<&'a str>,
}

#[derive(Serialize)]
struct CodeView<'a> {
    name: &'a str,
    reshapes: bool,
}

#[derive(Serialize)]
struct FieldView<'a> {
    name: &'a str,
    doc: Option<&'a str>,
    r#type: TypeView,
    id: Option<i128>,
    default: Option<ValueView<'a>>,
    key: Option<&'a str>,
    read_keys: &'a [String],
    required: bool,
    has_computed_default: bool,
    is_read: bool,
    is_written: bool,
    is_flattened: bool,
    is_bare: bool,
    place: Place,
}

#[derive(Serialize)]
struct TypeView {
    text: String,
    kind: &'static str,
    arguments: Vec<TypeView>,
    values: Vec<Value>,
    constraints: IndexMap<String, Value>,
}

#[derive(Serialize)]
struct MemberView<'a> {
    name: &'a str,
    doc: Option<&'a str>,
    value: &'a Value,
    aliases: &'a [String],
    place: Place,
}

#[derive(Serialize)]
struct ValueView<'a> {
    text: String,
    value: Value,
    /// For an enum member, its enum and its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entries: Option<Vec<Entry<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Place>,
}

#[derive(Serialize)]
struct Entry<'a> {
    key: ValueView<'a>,
    value: ValueView<'a>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
}

impl Place {
    fn of(location: &Location) -> Self {
        Place { file: location.source.path().slashed(), line: location.line(), column: location.start().column }
    }
}

impl<'a> ValueView<'a> {
    fn new(text: String, value: Value) -> Self {
        ValueView { text, value, owner: None, name: None, entries: None, place: None }
    }

    /// With the members and entries that the stored form would lose.
    fn of_constant(value: &'a python::Value) -> Self {
        let plain = ValueView::new(value.str(), values::stored(value));
        match value {
            python::Value::Member { owner, name, .. } => ValueView { owner: Some(owner), name: Some(name), ..plain },
            python::Value::Dict(entries) => {
                let entry =
                    |(key, value): &'a (_, _)| Entry { key: Self::of_constant(key), value: Self::of_constant(value) };
                ValueView { entries: Some(entries.iter().map(entry).collect()), ..plain }
            }
            _ => plain,
        }
    }
}

impl TypeView {
    fn of(ty: &Type) -> Self {
        TypeView::of_sorted(&ty.sorted())
    }

    fn of_sorted(ty: &Type) -> Self {
        let kind = match ty {
            Type::Null => "none",
            Type::Literal(_) => "literal",
            Type::Constrained(..) => "constrained",
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Named(_) => "named",
            Type::Scalar(lockstep_model::Scalar::Uuid) => "uuid",
            Type::Scalar(lockstep_model::Scalar::Decimal) => "decimal",
            Type::Scalar(lockstep_model::Scalar::Path) => "path",
            Type::Scalar(time) => &time.spelling()["datetime.".len()..],
            Type::Str => "str",
            Type::Bytes => "bytes",
            Type::Tuple(_) => "tuple",
            Type::List(_) => "list",
            Type::OpenTuple(_) => "open_tuple",
            Type::Set(_) => "set",
            Type::Map(_) => "dict",
            Type::Optional(_) => "optional",
            Type::Union(_) => "union",
            Type::Any => "any",
            Type::Opaque(_) => "opaque",
        };
        TypeView {
            text: ty.to_string(),
            kind,
            arguments: ty.arguments().iter().map(TypeView::of_sorted).collect(),
            values: if let Type::Literal(values) = ty { values.clone() } else { Vec::new() },
            constraints: ty.unconstrained().1.iter().map(|it| (it.name().to_owned(), it.value())).collect(),
        }
    }
}

impl<'a> FieldView<'a> {
    fn of(field: &'a Field) -> Self {
        FieldView {
            name: &field.name,
            doc: field.origin.doc.as_deref(),
            r#type: TypeView::of(&field.ty),
            id: field.id,
            default: match &field.absence {
                Absence::Default { value, text } => {
                    Some(ValueView::new(text.clone().unwrap_or_else(|| value.bare_text()), value.clone()))
                }
                _ => None,
            },
            key: field.keys.are_known.then_some(&field.keys.written),
            read_keys: if field.keys.are_known { &field.keys.read } else { &[] },
            required: field.absence == Absence::Refused,
            has_computed_default: matches!(field.absence, Absence::Computed(_) | Absence::Unknown(_)),
            is_read: field.is_read,
            is_written: field.is_written(),
            is_flattened: field.is_flattened,
            is_bare: field.arm != Arm::Holding,
            place: Place::of(&field.origin.location),
        }
    }
}

impl<'a> MemberView<'a> {
    fn of(Member { name, value, aliases, origin }: &'a Member) -> Self {
        MemberView { name, doc: origin.doc.as_deref(), value, aliases, place: Place::of(&origin.location) }
    }
}

impl<'a> DefinitionView<'a> {
    fn of(schema: &'a Schema, definition: &'a Definition, is_cyclic: bool) -> Self {
        let (storage, library) = (&definition.storage, schema.facts(&definition.name).library);
        let (computed, fields): (Vec<_>, Vec<_>) =
            definition.fields().iter().partition(|field| field.keys.read.is_empty() && !field.is_read);
        let (mixins, code): (Vec<_>, Vec<_>) = definition.all_code().partition(|code| code.kind == BASE_CLASS);
        DefinitionView {
            name: &definition.name,
            kind: definition.kind(),
            doc: definition.origin.doc.as_deref(),
            fields: fields.into_iter().map(FieldView::of).collect(),
            computed_fields: computed.into_iter().map(FieldView::of).collect(),
            members: definition.members().iter().map(MemberView::of).collect(),
            r#type: definition.aliased().map(TypeView::of),
            qualname: &definition.qualname,
            library,
            is_array: storage.is_array,
            tag: storage.tag.as_ref(),
            tagging: match &storage.tagging {
                Tagging::Inside { key } => Some(TaggingView { key, content: None }),
                Tagging::Beside { key, content } => Some(TaggingView { key, content: Some(content) }),
                Tagging::Around | Tagging::Untagged => None,
            },
            unknown_keys: storage.unknown_keys,
            is_strict: schema.facts(&definition.name).is_strict,
            mixins: mixins.iter().map(|code| code.name.as_str()).collect(),
            code: code.iter().map(|code| CodeView { name: &code.name, reshapes: code.hides_form.0 }).collect(),
            is_cyclic,
            place: Place::of(&definition.origin.location),
        }
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let types = self.model.in_source_order();
        let indices: HashMap<_, _> = types.iter().enumerate().map(|(index, ty)| (&*ty.name, index)).collect();
        let held = |ty: &&Definition| {
            let sorted: Vec<_> = ty.types().map(Type::sorted).collect();
            sorted.iter().flat_map(Type::references).filter_map(|name| indices.get(name).copied()).collect()
        };
        let edges: Vec<Vec<usize>> = types.iter().map(held).collect();
        let labels = graph::components(&edges);
        let is_cyclic = |from: usize| edges[from].iter().any(|&to| labels[to] == labels[from]);
        let constants = self.constants.iter().map(|(name, value, location)| {
            (name.as_str(), ValueView { place: Some(Place::of(location)), ..ValueView::of_constant(value) })
        });
        let guard = SchemaGuard::default();
        let checksum = || guard.checksum(&guard.snapshot(self));
        let views =
            || types.iter().enumerate().map(|(index, ty)| DefinitionView::of(self, ty, is_cyclic(index))).collect();
        let (checksum, views) = rayon::join(|| on_large_stack(checksum), || on_large_stack(views));
        SchemaView {
            version: self.model.version,
            treespec_version: self.treespec.as_ref().map(|(version, _)| *version),
            checksum,
            types: views,
            dependency_order: graph::postorder(&edges, 0..types.len()).iter().map(|&it| &*types[it].name).collect(),
            constants: constants.collect(),
            unguarded: &self.gaps,
        }
        .serialize(serializer)
    }
}
