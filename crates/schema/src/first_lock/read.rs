//! Reads a lock.
//!
//! Each part is read as the type that it must have, because YAML 1.2 takes some strings that PyYAML
//! leaves bare, such as `1e-05`, for numbers.

use std::fmt;

use indexmap::IndexMap;
use lockstep_core::{Diagnostic, Source, yaml};
use lockstep_model::Value;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::facts::{self, Facts};
use super::{Entry, FirstLock, Locked, TREESPEC_KEY, VERSION_KEY};

impl FirstLock {
    pub(crate) fn read(source: &Source) -> Result<FirstLock, Diagnostic> {
        yaml::load(source).map_err(|error| error.note("this file is read as a schema's lock"))
    }
}

impl<'de> Deserialize<'de> for FirstLock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(LockVisitor)
    }
}

struct LockVisitor;

impl<'de> Visitor<'de> for LockVisitor {
    type Value = FirstLock;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping from names to types")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<FirstLock, A::Error> {
        let mut lock = FirstLock::default();
        while let Some(key) = entries.next_key::<String>()? {
            match key.as_str() {
                VERSION_KEY => lock.version = Some(entries.next_value()?),
                TREESPEC_KEY => lock.treespec_version = Some(entries.next_value()?),
                _ => _ = lock.types.insert(key, entries.next_value()?),
            }
        }
        Ok(lock)
    }
}

impl<'de> Deserialize<'de> for Locked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(LockedVisitor)
    }
}

struct LockedVisitor;

impl<'de> Visitor<'de> for LockedVisitor {
    type Value = Locked;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a type, with `kind` and `fields`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Locked, A::Error> {
        const KINDS: &[&str] = &["struct", "union", "enum", "flags", "alias", "opaque"];
        let (mut kind, mut fields, mut facts) = (None::<String>, None::<IndexMap<String, Entry>>, Facts::new());
        while let Some(key) = entries.next_key::<String>()? {
            match key.as_str() {
                "kind" => kind = Some(entries.next_value()?),
                "fields" => fields = Some(entries.next_value()?),
                fact if facts::OF_TYPES.contains(&fact) => _ = facts.insert(key, entries.next_value()?),
                _ => return Err(de::Error::unknown_field(&key, &["kind", "fields"])),
            }
        }
        let kind = kind.ok_or_else(|| de::Error::missing_field("kind"))?;
        let fields = fields.ok_or_else(|| de::Error::missing_field("fields"))?;
        if !KINDS.contains(&kind.as_str()) {
            return Err(de::Error::unknown_variant(&kind, KINDS));
        }
        facts::storage(&facts).ok_or_else(|| de::Error::custom("what is said of this type's storage is damaged"))?;
        let has_members = kind == "enum" || kind == "flags";
        match fields.iter().find(|(_, entry)| matches!(entry, Entry::Member(_)) != has_members) {
            Some((name, _)) => Err(de::Error::custom(format_args!("`{name}` does not suit the kind `{kind}`"))),
            None => Ok(Locked { kind, fields, facts }),
        }
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field with a `type`, or the value of an enum member")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Entry, E> {
        Ok(Entry::Member(Value::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Entry, E> {
        Ok(Entry::Member(Value::Int(value.into())))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Entry, E> {
        Ok(Entry::Member(Value::Int(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Entry, E> {
        Ok(Entry::Member(Value::float(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Entry, E> {
        Ok(Entry::Member(Value::Str(value.to_owned())))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Entry, A::Error> {
        let mut facts = Facts::deserialize(MapAccessDeserializer::new(entries))?;
        let (ty, default) = (facts.shift_remove("type"), facts.shift_remove("default"));
        if let Some(key) = facts.keys().find(|key| !facts::OF_FIELDS.contains(&key.as_str())) {
            return Err(de::Error::unknown_field(key, &["type", "default"]));
        }
        facts::field(&facts, "").ok_or_else(|| de::Error::custom("what is said of this field's keys is damaged"))?;
        Ok(Entry::Field { ty: ty.ok_or_else(|| de::Error::missing_field("type"))?, default, facts })
    }
}
