//! An older version of a schema, as much of it as its source, lock or Thrift file tells.

use std::collections::{BTreeMap, HashMap};

use lockstep_core::{Diagnostic, Location, Source};

use super::ids::Ids;
use crate::lock::{Entry, Lock, checksum_line, parse_default, parse_type};
use crate::{Schema, Type, Value, Version};

/// An older version to compare a schema with.
#[derive(Debug)]
pub struct Baseline {
    pub(super) label: String,
    /// `None` for a Thrift file, which is read only for its ids.
    pub(super) lock: Option<Lock>,
    /// Known only from source.
    pub(super) schema: Option<Schema>,
    pub(super) ids: Option<Ids>,
    /// Where a lock's checksum is wrong or missing, and which.
    pub(super) tampering: Option<(Location, &'static str)>,
}

impl Baseline {
    /// An older source. Findings call it `label`.
    pub fn from_schema(label: impl Into<String>, schema: Schema) -> Self {
        let (lock, ids) = (Some(Lock::of(&schema)), Some(Ids::of(&schema)));
        Baseline { label: label.into(), lock, schema: Some(schema), ids, tampering: None }
    }

    /// A lock, which holds everything but field ids.
    pub fn from_lock(source: &Source) -> Result<Self, Diagnostic> {
        let lock = Lock::read(source)?;
        let tampering = match checksum_line(source) {
            Some(stated) if stated.text().eq_ignore_ascii_case(&lock.checksum()) => None,
            Some(stated) => Some((stated, "does not match its checksum")),
            None => Some((source.at(source.line_span(1)), "has no `# checksum<<...>>` line")),
        };
        Ok(Baseline { tampering, ..Baseline::of_lock(source, lock) })
    }

    pub(super) fn of_lock(source: &Source, lock: Lock) -> Self {
        Baseline { label: label_of(source), lock: Some(lock), schema: None, ids: None, tampering: None }
    }

    /// A generated Thrift file, of which only the field ids are compared.
    pub fn from_thrift(source: &Source) -> Result<Self, Diagnostic> {
        let ids = Some(Ids::read(source)?);
        Ok(Baseline { label: label_of(source), lock: None, schema: None, ids, tampering: None })
    }

    pub(super) fn version(&self) -> Option<Version> {
        self.lock.as_ref()?.version
    }

    /// The files or revisions of one version, as a finding names them.
    pub(super) fn describe(version: Option<Version>, labels: &[&str]) -> String {
        match version {
            Some(version) => format!("{version} in {}", labels.join(" and ")),
            None => labels.join(" and "),
        }
    }
}

fn label_of(source: &Source) -> String {
    source.path().display().to_string()
}

/// Looks up the parts of a baseline: exactly if it came from source, and otherwise from the lock's text.
pub(super) struct Old<'a> {
    pub(super) lock: &'a Lock,
    pub(super) schema: Option<&'a Schema>,
    fields: HashMap<(&'a str, &'a str), &'a crate::Field>,
    locations: HashMap<(&'a str, &'a str), &'a Location>,
    /// Many fields have the same type, and reading one costs a parse.
    types: BTreeMap<&'a str, Option<Type>>,
}

impl<'a> Old<'a> {
    pub(super) fn new(baseline: &'a Baseline) -> Option<Self> {
        let (mut fields, mut locations) = (HashMap::new(), HashMap::new());
        for definition in baseline.schema.iter().flat_map(|schema| schema.types.values()) {
            let owner = definition.name.as_str();
            fields.extend(definition.fields().iter().map(|field| ((owner, &*field.name), field)));
            locations.insert((owner, ""), &definition.location);
            locations.extend(definition.fields().iter().map(|field| ((owner, &*field.name), &field.location)));
            locations.extend(definition.members().iter().map(|member| ((owner, &*member.name), &member.location)));
        }
        let (lock, schema) = (baseline.lock.as_ref()?, baseline.schema.as_ref());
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
