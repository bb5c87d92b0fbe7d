//! From a lock back to the model, so that one comparison serves a lock and an old source.

use std::collections::HashMap;

use lockstep_core::Source;

use super::spelling::parse_type;
use super::{Entry, Lock, Locked, facts};
use crate::{Body, Definition, Field, Member, Schema, Type, Value};

impl Lock {
    /// What the lock tells of its schema. Each default is a string, Python's `str()` of the value.
    pub(crate) fn restore(&self) -> Schema {
        let nowhere = Source::new("", "").at(Default::default());
        let mut schema = Schema::empty("".as_ref(), nowhere.clone());
        // Many fields have the same type, and reading one costs a parse.
        let mut types = HashMap::new();
        let mut type_of = |text: &str| {
            let parse = || parse_type(text, &|name| self.types.contains_key(name)).unwrap_or(Type::Opaque(text.into()));
            types.entry(text.to_owned()).or_insert_with(parse).clone()
        };
        for (order, (name, Locked { kind, fields: entries, facts })) in self.types.iter().enumerate() {
            let (mut fields, mut members) = (Vec::new(), Vec::new());
            for (name, entry) in entries {
                let (name, location) = (name.clone(), nowhere.clone());
                match entry {
                    Entry::Member(value) => {
                        members.push(Member { name, doc: None, value: value.clone(), aliases: Vec::new(), location });
                    }
                    Entry::Field { ty, default, facts } => {
                        let Some((keys, absence)) = facts::field(facts, &name, default.is_some()) else { continue };
                        let (ty, default) = (type_of(ty), default.clone().map(Value::Str));
                        fields.push(Field { name, doc: None, ty, id: None, default, keys, absence, location });
                    }
                }
            }
            let body = match kind.as_str() {
                "struct" => Body::Struct(fields),
                "union" => Body::Union(fields),
                "enum" => Body::Enum(members),
                "flags" => Body::Flags(members),
                "alias" => Body::Alias(fields.pop().map_or(Type::Any, |only| only.ty)),
                _ => Body::Opaque,
            };
            let definition = Definition {
                name: name.clone(),
                qualname: name.clone(),
                doc: None,
                body,
                storage: facts::storage(facts).unwrap_or_default(),
                is_first_kind: true,
                was_always_locked: true,
                is_chosen: false,
                bases: Vec::new(),
                order,
                location: nowhere.clone(),
            };
            schema.types.insert(name.clone(), definition);
        }
        schema
    }
}
