//! Encodings. Each is a row of a table, which turns a model into the one that a comparison sees.

mod limits;
mod objects;
mod positions;
mod values;

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::limits::unencodable;
pub(crate) use self::values::{STORED_AS, stored_as};
use crate::document::Integers;
use crate::{Body, Effect, Field, Model, rules};

/// How documents are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// JSON, and formats with the same structure, such as YAML and TOML.
    Json,
    /// MessagePack with structs as arrays, which is rmp-serde's default.
    Msgpack,
    /// MessagePack with structs as maps.
    MsgpackNamed,
    /// bincode 1, with its default options.
    Bincode,
    /// postcard.
    Postcard,
    /// Pickled objects.
    Pickle,
}

/// What an encoding does.
#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    structs: Structs,
    values: Values,
}

/// How the fields of a struct are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Structs {
    /// By their keys.
    Keyed,
    /// By their positions in an array that has a length.
    Counted,
    /// By their positions alone. So are the arms of a keyed union.
    Packed,
    /// By their names in memory, after the path of their type. Nothing is checked, and no default is applied.
    Objects,
}

/// How other values are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Values {
    /// With their kinds, for people to read.
    Text,
    /// With their kinds. Bytes are a kind, and a UUID or an IP address is stored as bytes.
    Binary,
    /// Without their kinds. An integer takes the bytes of its type.
    Fixed,
    /// Without their kinds. An integer of more than one byte takes those that its value needs.
    Varints,
}

impl Encoding {
    fn row(self) -> Row {
        let (name, structs, values) = match self {
            Encoding::Json => ("json", Structs::Keyed, Values::Text),
            Encoding::Msgpack => ("msgpack", Structs::Counted, Values::Binary),
            Encoding::MsgpackNamed => ("msgpack-named", Structs::Keyed, Values::Binary),
            Encoding::Bincode => ("bincode", Structs::Packed, Values::Fixed),
            Encoding::Postcard => ("postcard", Structs::Packed, Values::Varints),
            Encoding::Pickle => ("pickle", Structs::Objects, Values::Text),
        };
        Row { name, structs, values }
    }

    /// Whether it stores the [path](crate::Storage::path) of each type.
    pub fn names_types(self) -> bool {
        self.row().structs == Structs::Objects
    }

    /// Whether a JSON document can stand for one in this encoding, as a witness.
    pub(crate) fn has_witnesses(self) -> bool {
        self.row().structs != Structs::Objects
    }

    /// How it stores integers, if it stores no kinds. A witness is then the JSON of the value that is stored.
    pub(crate) fn packed_integers(self) -> Option<Integers> {
        match self.row().values {
            Values::Text | Values::Binary => None,
            Values::Fixed => Some(Integers::Fixed),
            Values::Varints => Some(Integers::Varints),
        }
    }

    /// Why a change breaks `rule` in this encoding, where it would not in JSON.
    pub(crate) fn reason(self, rule: &str) -> Option<&'static str> {
        match self.row().structs {
            Structs::Packed if rule == rules::REQUIRED_FIELD_ADDED.id => {
                Some("neither keys nor the number of fields are stored, so no default can be used")
            }
            Structs::Packed if rule == rules::FIELD_TYPE_CHANGED.id => {
                Some("no kind is stored with a value, so a reader must expect the very bytes that were written")
            }
            Structs::Counted if rule == rules::REQUIRED_FIELD_ADDED.id => Some(
                "the struct is an array, which may end early only for fields with `default`, even if they are options",
            ),
            _ => None,
        }
    }

    /// `model` as this encoding stores it.
    pub(crate) fn apply(self, model: &Model) -> Cow<'_, Model> {
        let Row { structs, values, .. } = self.row();
        if structs == Structs::Objects {
            let mut stored = Model { code: Vec::new(), ..model.clone() };
            for definition in stored.types.values_mut() {
                objects::store_as_object(definition);
            }
            return Cow::Owned(stored);
        }
        let mut stored = model.flattened();
        // An arm that is neither written nor read only takes up a number.
        let is_unused = |arm: &Field| !arm.is_read && !arm.is_written();
        for definition in model.types.values().filter(|_| structs != Structs::Packed) {
            if matches!(&definition.body, Body::Union(arms) if arms.iter().any(is_unused))
                && let Some(Body::Union(arms)) = stored.to_mut().types.get_mut(&definition.name).map(|it| &mut it.body)
            {
                arms.retain(|arm| !is_unused(arm));
            }
        }
        if structs != Structs::Keyed {
            positions::store_by_position(stored.to_mut(), model, structs);
        }
        if values != Values::Text {
            for definition in stored.to_mut().types.values_mut() {
                values::mark(definition, values);
                // Only text has escapes.
                definition.storage.code.retain(|code| code.effect != Effect::Borrows);
                for field in definition.fields_mut() {
                    field.code.retain(|code| code.effect != Effect::Borrows);
                }
            }
        }
        stored
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.row().name)
    }
}
