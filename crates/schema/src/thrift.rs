//! Thrift IDL, in the layout and with the checksum of PyTorch's `export_schema.thrift`.

use std::collections::HashMap;

use lockstep_core::language::{Language, Renaming};
use lockstep_core::{Diagnostic, Diagnostics, Location, Result, Template, sha256_hex};
use serde::Serialize;

use lockstep_model::generate::{Refusals, is_identifier, namespace_parts, type_identifiers};
use lockstep_model::{Absence, Body, Definition, Field, Model, Type, UnknownKeys, Value};

use crate::codes;

#[derive(Serialize)]
struct File<'a> {
    namespaces: Vec<String>,
    enums: Vec<Block<'a>>,
    records: Vec<Block<'a>>,
}

#[derive(Serialize)]
struct Block<'a> {
    kind: &'static str,
    name: &'a str,
    entries: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    number: i128,
    r#type: String,
    name: String,
}

pub(crate) fn render(model: &Model, banner: &str, namespaces: &[(String, String)]) -> Result<String> {
    let (spelling, mut errors) = (Spelling::new(model), Diagnostics::new());
    let line = |(language, name): &(String, String)| -> Result<String, Diagnostic> {
        if language != "*" {
            namespace_parts(language)?;
        }
        Ok(format!("{language} {}", namespace_parts(name)?.join(".")))
    };
    let namespaces = namespaces.iter().filter_map(|namespace| errors.keep(line(namespace))).collect();
    let enums = model.types.values().filter(|definition| is_numbered(definition));
    let enums = enums.map(|definition| spelling.block(definition, &mut errors)).collect();
    let records =
        model.in_source_order().into_iter().filter(|found| matches!(found.body, Body::Struct(_) | Body::Union(_)));
    let records = records.map(|definition| spelling.block(definition, &mut errors)).collect();
    let mut refusals = Refusals::default();
    for definition in model.in_source_order() {
        refuse_storage(definition, &mut refusals);
    }
    errors.extend(refusals.or_ok(()).err().into_iter().flatten());
    let file = errors.or_ok(File { namespaces, enums, records })?;
    let body = Template::built_in("thrift", lockstep_templates::schema::THRIFT).render(&file)?;
    Ok(format!("// {banner}\n// checksum<<{}>>\n{body}", sha256_hex(body.trim())))
}

/// Thrift stores each field under its id, and nothing else. Keys do not matter to it.
fn refuse_storage(definition: &Definition, refusals: &mut Refusals) {
    refusals.add_unknown_form(definition);
    let (name, storage) = (&definition.name, &definition.storage);
    let mut refuse = |lack: String, location| {
        refusals.add(Diagnostic::error(codes::NOT_THRIFT, format!("Thrift cannot {lack}")), location)
    };
    if storage.tag.is_some() {
        refuse(format!("store the tag of `{name}`"), &definition.origin.location);
    }
    if storage.is_array {
        refuse(format!("store `{name}` as an array"), &definition.origin.location);
    }
    if storage.unknown_keys == UnknownKeys::Keep {
        refuse(format!("keep the unknown keys of `{name}`"), &definition.origin.location);
    }
    for field in definition.fields().iter().filter(|field| !field.is_written()) {
        refuse(format!("read `{}` and never write it", field.name), &field.origin.location);
    }
}

/// Thrift's names for the fields or members of one type. Only numbers are stored, so renaming is safe.
pub(crate) fn names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    Language::Thrift.identifiers(names, Renaming::Numbered, |_| false)
}

/// How Thrift spells a schema's types.
pub(crate) struct Spelling<'a> {
    model: &'a Model,
    type_names: HashMap<&'a str, String>,
    /// For each enum that Thrift cannot number, the type of its values, if they have one.
    carriers: HashMap<&'a str, Option<&'static str>>,
}

impl<'a> Spelling<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let written = || model.types.keys().map(String::as_str);
        let identifiers = type_identifiers(written());
        Spelling {
            model,
            carriers: carriers(model),
            type_names: written().zip(names(identifiers.iter().map(String::as_str))).collect(),
        }
    }

    pub(crate) fn type_name<'n>(&'n self, name: &'n str) -> &'n str {
        self.type_names.get(name).map_or(name, String::as_str)
    }

    /// The error is the part of the type that Thrift lacks.
    pub(crate) fn field_type<'f>(&self, field: &'f Field) -> Result<String, &'f Type> {
        match &field.ty {
            // Thrift cannot tell a field that is absent from one that is `None`.
            ty if matches!(field.absence, Absence::Omitted | Absence::Empty) => {
                Ok(format!("optional {}", self.spell(ty)?))
            }
            Type::Optional(inner) => Ok(format!("optional {}", self.spell(inner)?)),
            ty => self.spell(ty),
        }
    }

    fn spell<'t>(&self, ty: &'t Type) -> Result<String, &'t Type> {
        Ok(match ty {
            Type::Bool => "bool".to_owned(),
            Type::Int => "i64".to_owned(),
            Type::Float => "double".to_owned(),
            Type::Str => "string".to_owned(),
            Type::Bytes => "binary".to_owned(),
            Type::List(item) | Type::OpenTuple(item) => format!("list<{}>", self.spell(item)?),
            Type::Tuple(items) if !items.is_empty() && items.iter().all(|item| *item == items[0]) => {
                format!("list<{}>", self.spell(&items[0])?)
            }
            Type::Set(item) => format!("set<{}>", self.spell(item)?),
            Type::Map(pair) => format!("map<{}, {}>", self.spell(&pair[0])?, self.spell(&pair[1])?),
            Type::Literal(values) => common_type(values.iter()).ok_or(ty)?.to_owned(),
            Type::Named(name) => match self.model.types.get(name).ok_or(ty)? {
                Definition { body: Body::Alias(_) | Body::Opaque | Body::Unreadable, .. } => return Err(ty),
                Definition { body: Body::Flags(_), .. } => "i64".to_owned(),
                _ => match self.carriers.get(name.as_str()) {
                    Some(carrier) => carrier.ok_or(ty)?.to_owned(),
                    None => self.type_name(name).to_owned(),
                },
            },
            _ => return Err(ty),
        })
    }

    fn block(&self, definition: &'a Definition, errors: &mut Diagnostics) -> Block<'_> {
        let mut refuse = |location: &Location, message: String, help: &str| {
            errors.push(Diagnostic::error(codes::NOT_THRIFT, message).at(location.clone()).help(help));
        };
        let (fields, members) = (definition.fields(), definition.members());
        let parts = || {
            fields
                .iter()
                .map(|f| (&*f.name, &f.origin.location))
                .chain(members.iter().map(|m| (&*m.name, &m.origin.location)))
        };
        let own_name = (self.type_name(&definition.name), &definition.origin.location);
        for (name, location) in parts().chain([own_name]).filter(|(name, _)| !is_identifier(name)) {
            refuse(location, format!("`{name}` cannot be a name in Thrift"), "use only ASCII letters, digits and `_`");
        }
        let mut names = names(parts().map(|(name, _)| name)).into_iter();
        let mut entries = Vec::new();
        for (field, name) in fields.iter().zip(&mut names) {
            match (field.id, self.field_type(field)) {
                (Some(number), Ok(ty)) => entries.push(Entry { number, r#type: ty, name }),
                (_, Err(part)) => {
                    let help = match part {
                        Type::Constrained(..) | Type::Scalar(_) | Type::Opaque(_) => {
                            "use a plain type, such as `int` or `str`"
                        }
                        _ => {
                            "use a dataclass for a tuple or for a nested `Optional`, and a `_Union` class for a choice"
                        }
                    };
                    refuse(&field.origin.location, format!("Thrift has no type for `{part}`"), help);
                }
                (None, _) => {
                    let message = format!("`{}.{}` has no id, which Thrift needs", definition.name, field.name);
                    refuse(&field.origin.location, message, "write its type as `Annotated[T, 10]`");
                }
            }
        }
        for (member, name) in members.iter().zip(names) {
            match member.value {
                Value::Int(number) if i32::try_from(number).is_ok() => {
                    entries.push(Entry { number, r#type: String::new(), name })
                }
                _ => refuse(
                    &member.origin.location,
                    format!("the value of `{}` is too large", member.name),
                    "Thrift's enums have 32 bits",
                ),
            }
        }
        Block { kind: definition.kind(), name: self.type_name(&definition.name), entries }
    }
}

fn carriers(model: &Model) -> HashMap<&str, Option<&'static str>> {
    let enums = model.types.values().filter(|it| matches!(it.body, Body::Enum(_)) && !is_numbered(it));
    enums.map(|it| (it.name.as_str(), common_type(it.members().iter().map(|member| &member.value)))).collect()
}

fn is_numbered(definition: &Definition) -> bool {
    matches!(&definition.body, Body::Enum(members) if members.iter().all(|member| matches!(member.value, Value::Int(_))))
}

fn common_type<'a>(values: impl Iterator<Item = &'a Value>) -> Option<&'static str> {
    let mut types = values.map(|value| match value {
        Value::Bool(_) => "bool",
        Value::Int(_) => "i64",
        Value::Float(_) => "double",
        _ => "string",
    });
    types.next().filter(|first| types.all(|ty| ty == *first))
}
