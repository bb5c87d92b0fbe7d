//! Encodings. Each is a row of a table, which turns a model into the one that a comparison sees.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Absence, Body, Definition, Effect, Keys, Model, Pick, Storage, Tag, Type, Union, Writing};

/// How documents are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// JSON, and formats with the same structure, such as YAML and TOML.
    Json,
    /// Pickled objects.
    Pickle,
}

/// What an encoding does differently from JSON.
struct Row {
    name: &'static str,
    /// Whether it stores objects as they are in memory: the path of each type, and every field under its own name.
    /// Nothing is checked when they are loaded, and no default is applied.
    stores_objects: bool,
}

impl Encoding {
    fn row(self) -> Row {
        match self {
            Encoding::Json => Row { name: "json", stores_objects: false },
            Encoding::Pickle => Row { name: "pickle", stores_objects: true },
        }
    }

    /// Whether it stores the [path](Storage::path) of each type.
    pub fn names_types(self) -> bool {
        self.row().stores_objects
    }

    /// Whether a JSON document can stand for one in this encoding, as a witness.
    pub(crate) fn has_witnesses(self) -> bool {
        !self.row().stores_objects
    }

    /// `model` as this encoding stores it.
    pub(crate) fn apply(self, model: &Model) -> Cow<'_, Model> {
        if !self.row().stores_objects {
            return model.flattened();
        }
        let mut stored = model.clone();
        stored.code.clear();
        for definition in stored.types.values_mut() {
            store_as_object(definition);
        }
        Cow::Owned(stored)
    }
}

fn store_as_object(definition: &mut Definition) {
    definition.retype(|ty| {
        ty.map(&|part| match part {
            Type::Constrained(inner, _) => *inner,
            // Each object names its own type, so no arm is ever mistaken for another.
            Type::Union(Union { arms, .. }) => Type::union_picking(arms, Pick::Kind),
            other => other,
        })
    });
    // A type without a path is stored as a plain map.
    let has_path = definition.storage.path.is_some();
    if let Body::Struct(fields) | Body::Union(fields) = &mut definition.body {
        // A field without a key to read is worked out when it is written, and is no attribute.
        fields.retain(|field| !field.keys.read.is_empty());
        for field in fields {
            (field.keys, field.written, field.writing) = (Keys::only(&field.name), None, Writing::Always);
            (field.is_read, field.is_flattened) = (true, false);
            field.code.clear();
            if has_path {
                field.absence = Absence::Refused;
            }
        }
    }
    let Storage { is_array, path, mut code, .. } = std::mem::take(&mut definition.storage);
    code.retain(|code| code.effect == Effect::Unknown);
    let tag = path.map(|path| Tag { key: "class".to_owned(), value: path.as_str().into() });
    definition.storage = Storage { is_array, tag, code, ..Storage::default() };
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.row().name)
    }
}
