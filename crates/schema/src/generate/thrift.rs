//! Thrift IDL, in the layout and with the checksum of PyTorch's `export_schema.thrift`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use lockstep_core::{Diagnostic, Diagnostics, Location, Result, Template, sha256_hex};
use serde::Serialize;

use super::names::distinct;
use crate::{Body, Definition, Field, Schema, Type, Value};

/// Thrift's own words, and those that its compiler refuses because some language reserves them.
static RESERVED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "async binary bool byte const cpp_include cpp_type double enum exception extends false i16 i32 i64 i8 include \
     list map namespace oneway optional required senum service set slist string struct throws true typedef union \
     void xsd_all xsd_attrs xsd_nillable xsd_optional \
     BEGIN END abstract alias args begin case catch clone declare default delete do dynamic elseif elsif end \
     enddeclare endfor endforeach endif endswitch endwhile ensure exec float foreach function goto implements \
     inline instanceof interface module native new next nil package print private protected public redo register \
     rescue retry self sizeof static super switch synchronized then this throw transient undef unless unsigned \
     until use var virtual volatile when xor"
        .split(' ')
        .collect()
});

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

pub(super) fn render(schema: &Schema, banner: &str, namespaces: &[(String, String)]) -> Result<String> {
    let (spelling, mut errors) = (Spelling::new(schema), Diagnostics::new());
    let line = |(language, name): &(String, String)| -> Result<String, Diagnostic> {
        if language != "*" {
            super::namespace_parts(language)?;
        }
        Ok(format!("{language} {}", super::namespace_parts(name)?.join(".")))
    };
    let namespaces = namespaces.iter().filter_map(|namespace| errors.keep(line(namespace))).collect();
    let enums = schema.types.values().filter(|definition| is_numbered(definition));
    let enums = enums.map(|definition| spelling.block(definition, &mut errors)).collect();
    let records =
        schema.in_source_order().into_iter().filter(|found| matches!(found.body, Body::Struct(_) | Body::Union(_)));
    let records = records.map(|definition| spelling.block(definition, &mut errors)).collect();
    let file = errors.or_ok(File { namespaces, enums, records })?;
    let body = Template::built_in("thrift", lockstep_templates::schema::THRIFT).render(&file)?;
    Ok(format!("// {banner}\n// checksum<<{}>>\n{body}", sha256_hex(body.trim())))
}

/// Thrift's names for the fields or members of one type. Only numbers are stored, so renaming is safe.
pub(crate) fn names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    distinct(names.map(str::to_owned), |name| RESERVED.contains(name))
}

/// How Thrift spells a schema's types.
pub(crate) struct Spelling<'a> {
    schema: &'a Schema,
    type_names: HashMap<&'a str, String>,
}

impl<'a> Spelling<'a> {
    pub(crate) fn new(schema: &'a Schema) -> Self {
        let written = || schema.types.keys().map(String::as_str);
        Spelling { schema, type_names: written().zip(names(written())).collect() }
    }

    pub(crate) fn type_name<'n>(&'n self, name: &'n str) -> &'n str {
        self.type_names.get(name).map_or(name, String::as_str)
    }

    /// The error is the part of the type that Thrift lacks.
    pub(crate) fn field_type<'f>(&self, field: &'f Field) -> Result<String, &'f Type> {
        match &field.ty {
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
            Type::Dict(pair) => format!("map<{}, {}>", self.spell(&pair[0])?, self.spell(&pair[1])?),
            Type::Literal(values) => common_type(values.iter()).ok_or(ty)?.to_owned(),
            Type::Named(name) => match self.schema.types.get(name).ok_or(ty)? {
                Definition { body: Body::Alias(_), .. } => return Err(ty),
                Definition { body: Body::Flags(_), .. } => "i64".to_owned(),
                definition @ Definition { body: Body::Enum(members), .. } if !is_numbered(definition) => {
                    common_type(members.iter().map(|member| &member.value)).ok_or(ty)?.to_owned()
                }
                _ => self.type_name(name).to_owned(),
            },
            _ => return Err(ty),
        })
    }

    fn block(&self, definition: &'a Definition, errors: &mut Diagnostics) -> Block<'_> {
        let mut refuse = |location: &Location, message: String, help: &str| {
            errors.push(Diagnostic::error("not-thrift", message).at(location.clone()).help(help));
        };
        let (fields, members) = (definition.fields(), definition.members());
        let parts =
            || fields.iter().map(|f| (&*f.name, &f.location)).chain(members.iter().map(|m| (&*m.name, &m.location)));
        for (name, location) in
            parts().chain([(&*definition.name, &definition.location)]).filter(|(name, _)| !name.is_ascii())
        {
            refuse(location, format!("`{name}` cannot be a name in Thrift"), "use only ASCII letters, digits and `_`");
        }
        let mut names = names(parts().map(|(name, _)| name)).into_iter();
        let mut entries = Vec::new();
        for (field, name) in fields.iter().zip(&mut names) {
            match (field.id, self.field_type(field)) {
                (Some(number), Ok(ty)) => entries.push(Entry { number, r#type: ty, name }),
                (_, Err(part)) => {
                    let help =
                        "use a dataclass for a tuple or for a nested `Optional`, and a `_Union` class for a choice";
                    refuse(&field.location, format!("Thrift has no type for `{part}`"), help);
                }
                (None, _) => {
                    let message = format!("`{}.{}` has no id, which Thrift needs", definition.name, field.name);
                    refuse(&field.location, message, "write its type as `Annotated[T, 10]`");
                }
            }
        }
        for (member, name) in members.iter().zip(names) {
            match member.value {
                Value::Int(number) if i32::try_from(number).is_ok() => {
                    entries.push(Entry { number, r#type: String::new(), name })
                }
                _ => refuse(
                    &member.location,
                    format!("the value of `{}` is too large", member.name),
                    "Thrift's enums have 32 bits",
                ),
            }
        }
        Block { kind: definition.kind(), name: self.type_name(&definition.name), entries }
    }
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
