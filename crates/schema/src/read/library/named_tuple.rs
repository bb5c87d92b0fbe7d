//! `typing.NamedTuple`, as a class or a call, and `collections.namedtuple`. Each is stored as an array.

use lockstep_model::{Reading, UnknownKeys};
use lockstep_python::{ClassRef, ExprKind, Value};

use super::Library;
use crate::read::applied::Applied;
use crate::read::reader::{Reader, Written};
use crate::read::record::{Declared, Fallback, Model, Record};

const NAME: &str = "NamedTuple";

pub(super) struct NamedTuple;

impl Library for NamedTuple {
    fn record(&self, reader: &Reader<'_>, model: &Model) -> Option<Record> {
        let fields = match model {
            Model::Class(class) => of_class(reader, class)?,
            Model::Built(built) => {
                let call = reader.applied(&built.call);
                match call.name.parts() {
                    ("typing", NAME) => typed(reader, &call)?,
                    ("collections", "namedtuple") => untyped(reader, &call)?,
                    _ => return None,
                }
            }
        };
        let mut record = Record::of_library(NAME, fields);
        (record.storage.is_array, record.storage.unknown_keys) = (true, UnknownKeys::Forbid);
        record.storage.reading = Reading::Unchecked;
        Some(record)
    }
}

/// A subclass adds no fields.
fn of_class(reader: &Reader<'_>, class: &ClassRef) -> Option<Vec<Declared>> {
    let inherited = reader.inherited(class, NAME).first().map(|parent| parent.fields.clone());
    inherited.or_else(|| reader.derives_from(class, "typing", &[NAME]).then(|| reader.own_fields(class)))
}

fn items(reader: &Reader<'_>, written: &Written) -> Option<Vec<Written>> {
    let list = reader.follow(written);
    match &list.expr.kind {
        ExprKind::List(items) | ExprKind::Tuple(items) => Some(items.iter().map(|item| list.part(item)).collect()),
        _ => None,
    }
}

fn typed(reader: &Reader<'_>, call: &Applied) -> Option<Vec<Declared>> {
    let Some(pairs) = call.arguments().nth(1) else {
        let keywords = call.options.entries.iter();
        return Some(keywords.map(|(name, ty)| Declared::new(name, ty.location(), Some(ty.clone()))).collect());
    };
    let field = |pair: &Written| match &items(reader, pair)?[..] {
        [name, ty] => Some(Declared::new(&reader.string(name)?, name.location(), Some(ty.clone()))),
        _ => None,
    };
    items(reader, &pairs)?.iter().map(field).collect()
}

fn untyped(reader: &Reader<'_>, call: &Applied) -> Option<Vec<Declared>> {
    let listed = call.arguments().nth(1).or_else(|| call.options.get("field_names").cloned())?;
    let names: Vec<String> = match reader.value(&listed)? {
        Value::Str(names) => names.replace(',', " ").split_whitespace().map(str::to_owned).collect(),
        names => names.items()?.iter().map(Value::str).collect(),
    };
    let mut fields: Vec<_> = names.iter().map(|name| Declared::new(name, listed.location(), None)).collect();
    let defaults = call.options.get("defaults").map_or(Some(Vec::new()), |defaults| items(reader, defaults))?;
    for (field, default) in fields.iter_mut().rev().zip(defaults.into_iter().rev()) {
        field.fallback = Fallback::value(default);
    }
    Some(fields)
}
