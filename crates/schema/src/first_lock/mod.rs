//! The lock in format 1, which is PyTorch's `schema.yaml`. PyTorch's schemas keep it, and any schema may still have one.

mod adopt;
mod emit;
mod facts;
mod read;
mod restore;
mod spelling;

use indexmap::IndexMap;
use lockstep_core::sha256_hex;

use lockstep_model::{Absence, Body, Definition, Field, Value, Version};

use self::facts::Facts;
pub(crate) use self::spelling::parse_type;
use crate::Schema;
use crate::schema::ClassFacts;

const VERSION_KEY: &str = "SCHEMA_VERSION";
const TREESPEC_KEY: &str = "TREESPEC_VERSION";

/// What a lock holds.
#[derive(Debug, Default)]
pub(crate) struct FirstLock {
    types: IndexMap<String, Locked>,
    pub(crate) version: Option<Version>,
    pub(crate) treespec_version: Option<u32>,
}

#[derive(Debug)]
struct Locked {
    kind: String,
    fields: IndexMap<String, Entry>,
    facts: Facts,
}

#[derive(Debug)]
enum Entry {
    Field { ty: String, default: Option<String>, facts: Facts },
    Member(Value),
}

/// The one field under which the lock keeps a recursive alias's type.
const ALIAS_FIELD: &str = "value";

impl FirstLock {
    pub(crate) fn of(schema: &Schema) -> FirstLock {
        let mut types = IndexMap::new();
        for (name, definition) in schema.model.types.iter().filter(|(_, it)| it.body != Body::Unreadable) {
            types.insert(name.clone(), Locked::of(definition, schema.facts(name)));
        }
        FirstLock { types, version: schema.model.version, treespec_version: schema.treespec.as_ref().map(|it| it.0) }
    }

    /// Python's `str()` of the default of `owner.name`.
    pub(crate) fn default_of(&self, owner: &str, name: &str) -> Option<&str> {
        match self.types.get(owner)?.fields.get(name)? {
            Entry::Field { default, .. } => default.as_deref(),
            Entry::Member(_) => None,
        }
    }

    /// The SHA-256 of Python's `repr()` of the lock as a dict.
    pub(crate) fn checksum(&self) -> String {
        let text = |name: &str, text: &str| (name.to_owned(), Value::from(text));
        let listed = |facts: &Facts| Vec::from_iter(facts.iter().map(|(name, fact)| text(name, fact)));
        let entry = |entry: &Entry| match entry {
            Entry::Member(value) => value.clone(),
            Entry::Field { ty, default, facts } => {
                let default = default.as_deref().map(|default| text("default", default));
                Value::Object([text("type", ty)].into_iter().chain(default).chain(listed(facts)).collect())
            }
        };
        let locked = |locked: &Locked| {
            let fields =
                Value::Object(locked.fields.iter().map(|(name, field)| (name.clone(), entry(field))).collect());
            let kind = text("kind", &locked.kind);
            Value::Object([kind].into_iter().chain(listed(&locked.facts)).chain([("fields".into(), fields)]).collect())
        };
        let number = |number: u32| Value::Int(number.into());
        let mut all: Vec<_> = self.types.iter().map(|(name, ty)| (name.clone(), locked(ty))).collect();
        all.extend(self.version.map(|it| (VERSION_KEY.into(), Value::List(vec![number(it.major), number(it.minor)]))));
        all.extend(self.treespec_version.map(|version| (TREESPEC_KEY.into(), number(version))));
        sha256_hex(Value::Object(all).to_string())
    }
}

impl Locked {
    fn of(definition: &Definition, class: &ClassFacts) -> Locked {
        let mut fields = IndexMap::new();
        for field in definition.fields().iter().filter(|field| !is_computed(field)) {
            let (ty, default, facts) = (field.ty.to_string(), default_text(field), facts::of_field(field));
            fields.insert(field.name.clone(), Entry::Field { ty, default, facts });
        }
        fields.extend(definition.members().iter().map(|it| (it.name.clone(), Entry::Member(it.value.clone()))));
        if let Some(ty) = definition.aliased() {
            fields.insert(
                ALIAS_FIELD.to_owned(),
                Entry::Field { ty: ty.to_string(), default: None, facts: Facts::new() },
            );
        }
        Locked { kind: definition.kind().to_owned(), fields, facts: facts::of_type(definition, class) }
    }
}

/// Whether it is only worked out for writing. This format has no place for such a field.
fn is_computed(field: &Field) -> bool {
    !field.is_read && field.keys.read.is_empty()
}

fn default_text(field: &Field) -> Option<String> {
    match &field.absence {
        Absence::Default { value, text } => Some(text.clone().unwrap_or_else(|| value.bare_text())),
        _ => None,
    }
}
