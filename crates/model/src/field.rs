//! A field of a struct: how it is read, and how it is written.

use serde::{Deserialize, Serialize};

use crate::{Code, Origin, Type, Value};

/// A field of a struct, or an arm of a keyed union.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name in the source.
    pub name: String,
    /// The type that it reads.
    pub ty: Type,
    /// The type that it writes, if that is another.
    pub written: Option<Type>,
    /// The number that stands for it in encodings that store no names.
    pub id: Option<i128>,
    /// The keys under which it is stored.
    pub keys: Keys,
    /// What it means when data lacks it.
    pub absence: Absence,
    /// When it is written.
    pub writing: Writing,
    /// False if its value is worked out, and only written.
    pub is_read: bool,
    /// Whether the keys of its type stand among those of its holder, in place of a key of its own.
    pub is_flattened: bool,
    /// What it is, as an arm of a keyed union.
    pub arm: Arm,
    /// The code that takes part in reading or writing this field alone, in the order in which it runs.
    pub code: Vec<Code>,
    /// Where it is declared.
    pub origin: Origin,
}

/// What an arm of a keyed union is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    /// Its key, and a value of its type.
    #[default]
    Holding,
    /// Its key alone.
    Bare,
    /// The same, and it also reads any key that no arm has.
    Fallback,
}

/// The keys of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keys {
    /// The key that the source names for writing. Generated types write it.
    pub written: String,
    /// The keys under which stored data holds it: one for each way of writing that counts.
    pub stored: Vec<String>,
    /// The keys that are read, in order of preference.
    pub read: Vec<String>,
    /// Places inside other values that are read too, such as `names.0`.
    pub paths: Vec<String>,
    /// False if a function that is not run makes the keys. The field's name then stands in for them.
    pub are_known: bool,
}

/// What it means when data lacks a field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Absence {
    /// The data is refused.
    #[default]
    Refused,
    /// The field takes a value.
    Default {
        /// The value as it is stored, but that a struct has the names of its fields for keys.
        value: Value,
        /// How the source spells it, if that is not its [`bare_text`](Value::bare_text). An approval names this.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    /// The field stays absent, which a program can tell from null.
    Omitted,
    /// The field stays absent, which is the same as null.
    Empty,
    /// The field takes what some code computes each time. The text is a digest of that code.
    Computed(String),
    /// The field takes a fixed value that could not be worked out. The text is a digest of what defines it.
    Unknown(String),
}

/// When a field is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Writing {
    /// Whenever it has a value.
    #[default]
    Always,
    /// Unless it has its default.
    UnlessDefault,
    /// Unless it is null.
    UnlessNull,
    /// Unless some code says otherwise.
    Sometimes,
    /// Never.
    Never,
}

impl Field {
    /// A required field that is stored under its name.
    pub fn new(name: &str, ty: Type) -> Field {
        Field {
            name: name.to_owned(),
            ty,
            written: None,
            id: None,
            keys: Keys::only(name),
            absence: Absence::Refused,
            writing: Writing::Always,
            is_read: true,
            is_flattened: false,
            arm: Arm::Holding,
            code: Vec::new(),
            origin: Origin::default(),
        }
    }

    /// Whether data must hold it.
    pub fn is_required(&self) -> bool {
        self.is_read && self.absence == Absence::Refused
    }

    /// Makes it a field of an array, where [an empty one](Absence::Empty) cannot be left out as a key can.
    pub fn require_in_array(&mut self) {
        if self.absence == Absence::Empty {
            self.absence = Absence::Refused;
        }
    }

    /// Whether a writer ever stores it.
    pub fn is_written(&self) -> bool {
        self.writing != Writing::Never
    }

    /// Whether every writer stores it.
    pub fn is_always_written(&self) -> bool {
        match self.writing {
            _ if self.absence == Absence::Omitted => false,
            Writing::Always => true,
            Writing::UnlessDefault => self.absence == Absence::Refused,
            Writing::UnlessNull => !matches!(self.written_type(), Type::Null | Type::Optional(_) | Type::Any),
            Writing::Sometimes | Writing::Never => false,
        }
    }

    /// The type that it writes.
    pub fn written_type(&self) -> &Type {
        self.written.as_ref().unwrap_or(&self.ty)
    }

    /// What a missing key stands for, if that is known.
    pub fn default(&self) -> Option<&Value> {
        match &self.absence {
            Absence::Default { value, .. } => Some(value),
            _ => None,
        }
    }
}

impl Keys {
    /// One key, for reading and writing.
    pub fn only(key: &str) -> Keys {
        let key = key.to_owned();
        Keys { stored: vec![key.clone()], read: vec![key.clone()], written: key, paths: Vec::new(), are_known: true }
    }

    /// Stands in for keys that a function makes of `name`.
    pub fn unknown(name: &str) -> Keys {
        Keys { are_known: false, ..Keys::only(name) }
    }
}

impl Absence {
    /// The default `value`, which the source spells as `text`.
    pub fn default_spelled(value: Value, text: String) -> Absence {
        let is_usual = text == value.bare_text();
        Absence::Default { value, text: (!is_usual).then_some(text) }
    }
}
