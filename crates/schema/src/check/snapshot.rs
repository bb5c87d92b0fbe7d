//! An older version of a schema, as much of it as its source, lock or Thrift file tells.

use std::collections::{BTreeMap, HashMap};

use lockstep_core::{Diagnostic, Location, Source};

use super::ids::Ids;
use crate::lock::{Entry, Lock, parse_default, parse_type};
use crate::{Schema, Type, Value};

/// One version of a schema, as [`SchemaGuard`](crate::SchemaGuard) compares it.
#[derive(Debug)]
pub struct Snapshot {
    /// `None` for a Thrift file, which is read only for its ids.
    pub(super) lock: Option<Lock>,
    /// Known only from source.
    pub(super) schema: Option<Schema>,
    pub(super) ids: Option<Ids>,
}

impl Snapshot {
    /// The field ids in a generated Thrift file.
    pub fn from_thrift(source: &Source) -> Result<Self, Diagnostic> {
        Ok(Snapshot { lock: None, schema: None, ids: Some(Ids::read(source)?) })
    }

    pub(super) fn of_lock(lock: Lock) -> Self {
        Snapshot { lock: Some(lock), schema: None, ids: None }
    }
}

/// Looks up the parts of a snapshot: exactly if it came from source, and otherwise from the lock's text.
pub(super) struct Old<'a> {
    pub(super) lock: &'a Lock,
    pub(super) schema: Option<&'a Schema>,
    fields: HashMap<(&'a str, &'a str), &'a crate::Field>,
    locations: HashMap<(&'a str, &'a str), &'a Location>,
    /// Many fields have the same type, and reading one costs a parse.
    types: BTreeMap<&'a str, Option<Type>>,
}

impl<'a> Old<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Option<Self> {
        let (mut fields, mut locations) = (HashMap::new(), HashMap::new());
        for definition in snapshot.schema.iter().flat_map(|schema| schema.types.values()) {
            let owner = definition.name.as_str();
            fields.extend(definition.fields().iter().map(|field| ((owner, &*field.name), field)));
            locations.insert((owner, ""), &definition.location);
            locations.extend(definition.fields().iter().map(|field| ((owner, &*field.name), &field.location)));
            locations.extend(definition.members().iter().map(|member| ((owner, &*member.name), &member.location)));
        }
        let (lock, schema) = (snapshot.lock.as_ref()?, snapshot.schema.as_ref());
        Some(Old { lock, schema, fields, locations, types: BTreeMap::new() })
    }

    /// Where a field or member was written, or, for an empty `name`, the type.
    pub(super) fn location(&self, owner: &str, name: &str) -> Option<Location> {
        self.locations.get(&(owner, name)).map(|&location| location.clone())
    }

    pub(super) fn ty(&mut self, text: &'a str) -> Option<Type> {
        let lock = self.lock;
        self.types.entry(text).or_insert_with(|| parse_type(text, &|name| lock.types.contains_key(name))).clone()
    }

    /// The default of a field, if the old source is at hand.
    pub(super) fn exact_default(&self, owner: &'a str, name: &'a str) -> Option<&'a Value> {
        self.fields.get(&(owner, name))?.default.as_ref()
    }

    pub(super) fn default_from_text(&self, text: &str) -> Option<Value> {
        parse_default(text, &|owner, name| match self.lock.types.get(owner)?.fields.get(name)? {
            Entry::Member(value) => Some(value.clone()),
            Entry::Field { .. } => None,
        })
    }
}
