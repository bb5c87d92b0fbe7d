//! How a type is stored, beyond the names and types of its fields.

use lockstep_core::Location;
use serde::Serialize;

use crate::Value;

/// How a struct is laid out and read. The default is that of a plain dataclass.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Storage {
    /// The model library that defines the type, unless the standard library's dataclasses and enums alone do.
    pub library: Option<String>,
    /// Whether it is an array of its fields in order, after the tag if there is one, and not an object.
    pub is_array: bool,
    /// A constant that is written before the fields, and tells the arms of a union apart.
    pub tag: Option<Tag>,
    /// What a reader does with a key, or an item of an array, that it does not know.
    pub unknown_keys: UnknownKeys,
    /// Whether a reader refuses what it would otherwise convert, such as `"1"` for an integer.
    pub is_strict: bool,
    /// The base classes that could not be read, and so may add fields.
    pub mixins: Vec<String>,
    /// The code that takes part in reading or writing it, which is not run.
    pub code: Vec<Code>,
}

/// The constant that names a struct in its stored form.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tag {
    /// Its key, if the struct is stored as an object.
    pub key: String,
    /// A string or an integer.
    pub value: Value,
}

/// What a reader does with a key that it does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UnknownKeys {
    /// Drops it.
    #[default]
    Ignore,
    /// Refuses the document.
    Forbid,
    /// Keeps it, and writes it back.
    Keep,
}

/// A validator, a serializer, or another piece of code that only running could explain.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Code {
    /// A method's name, or the field or option that names the code.
    pub name: String,
    /// Whether it may change the stored form, as a serializer does, and not just refuse some values.
    pub reshapes: bool,
    /// Changes with the code, but not with its comments or layout.
    #[serde(skip)]
    pub(crate) digest: String,
    #[serde(skip)]
    pub(crate) location: Option<Location>,
}

/// The keys of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keys {
    /// The key that is written, when aliases are used.
    pub written: String,
    /// The keys that are read, in order of preference. They need not include the written one.
    pub read: Vec<String>,
    /// Places inside other values that are read too, such as `names.0`.
    pub paths: Vec<String>,
    /// False if a function that is not run makes the keys. The field's name then stands in for them.
    pub are_known: bool,
    /// Whether writers always leave the field out.
    pub is_excluded: bool,
}

/// What it means when data lacks a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Absence {
    /// The data is refused.
    Refused,
    /// The field takes its [`default`](crate::Field::default).
    Default,
    /// The field stays absent, as with `NotRequired` or `UNSET`.
    Omitted,
    /// The field takes what some code computes. The text is a digest of that code.
    Computed(String),
    /// The field takes a fixed value that could not be worked out. The text is a digest of what defines it.
    Unknown(String),
}

impl Keys {
    /// One key, for reading and writing.
    pub(crate) fn only(key: &str) -> Keys {
        Keys {
            written: key.to_owned(),
            read: vec![key.to_owned()],
            paths: Vec::new(),
            are_known: true,
            is_excluded: false,
        }
    }

    /// Stands in for keys that a function makes of `name`.
    pub(crate) fn unknown(name: &str) -> Keys {
        Keys { are_known: false, ..Keys::only(name) }
    }
}

impl UnknownKeys {
    pub(crate) const ALL: [UnknownKeys; 3] = [UnknownKeys::Ignore, UnknownKeys::Forbid, UnknownKeys::Keep];

    pub(crate) fn word(self) -> &'static str {
        match self {
            UnknownKeys::Ignore => "ignore",
            UnknownKeys::Forbid => "forbid",
            UnknownKeys::Keep => "keep",
        }
    }
}
