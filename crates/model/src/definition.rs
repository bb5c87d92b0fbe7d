//! A named type.

use std::sync::LazyLock;

use lockstep_core::{Location, Source, Span};
use serde::{Deserialize, Serialize};

use crate::{Arm, Code, Field, Type, Value};

/// One named type.
#[derive(Clone, Debug)]
pub struct Definition {
    /// Its name. If two types share one, it is the shortest end of `qualname` that tells them apart, such as
    /// `Ask.Meta`. A generic type has a definition for each use, such as `Page[int]`.
    pub name: String,
    /// Its module's path and its name, with dots. A lock does not hold it.
    pub qualname: String,
    /// What it holds.
    pub body: Body,
    /// How it is stored.
    pub storage: Storage,
    /// What makes another type the same as this one.
    pub identity: Identity,
    /// The names of the types that it inherits from, nearest first.
    pub bases: Vec<String>,
    /// Whether the user named it as the type of a document.
    pub is_chosen: bool,
    /// Whether it has type parameters, for which their bounds stand in.
    pub is_generic: bool,
    /// Its place in source order, in which imported types come first. A lock does not hold it.
    pub order: usize,
    /// Where it is declared.
    pub origin: Origin,
}

/// What a named type holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// Fields, with inherited ones first.
    Struct(Vec<Field>),
    /// Exactly one of these fields, whose key is stored as [`Storage::tagging`] says.
    Union(Vec<Field>),
    /// The value of one member.
    Enum(Vec<Member>),
    /// An integer, in which members may be combined.
    Flags(Vec<Member>),
    /// A value of another type.
    Alias(Type),
    /// What it holds takes running code. Its [`Storage::code`] has the digest.
    Opaque,
    /// The same, because a type that it inherits from cannot be found.
    Unreadable,
}

/// A member of an enum.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The first name given to the value.
    pub name: String,
    /// What is stored: an integer, a string, a float or a bool.
    pub value: Value,
    /// Later names for the same value.
    pub aliases: Vec<String>,
    /// Where it is declared.
    pub origin: Origin,
}

/// Where something is declared, and its documentation. Neither is stored, so any two origins are equal.
#[derive(Clone, Debug)]
pub struct Origin {
    /// Its name in the source. What comes from a lock is nowhere.
    pub location: Location,
    /// Its documentation.
    pub doc: Option<String>,
}

/// How a type is laid out and read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Storage {
    /// Whether a struct is an array of its fields in order, after the tag if there is one, and not an object. A keyed
    /// union then stores the position of an arm for its key.
    pub is_array: bool,
    /// Whether the reader of an object also takes an array of its fields. No verdict relies on that, but it decides
    /// which arm of a union gets an array.
    pub reads_array: bool,
    /// A constant that is written before the fields, and tells the arms of a union apart.
    pub tag: Option<Tag>,
    /// Where a keyed union stores the key of an arm.
    pub tagging: Tagging,
    /// The [machine type](crate::Constraint::Native) of an enum's values.
    pub native: Option<String>,
    /// What a reader does with a key, or an item of an array, that it does not know.
    pub unknown_keys: UnknownKeys,
    /// What a reader does with a value of the wrong kind.
    pub reading: Reading,
    /// The full name under which an encoding that names types stores this one. Readers give it only for such an encoding.
    pub path: Option<String>,
    /// The code that takes part in reading or writing the whole, in the order in which it runs.
    pub code: Vec<Code>,
}

/// Where a keyed union stores the key of an arm.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Tagging {
    /// As the one key of an object around the value: `{"Circle": {"radius": 1}}`.
    #[default]
    Around,
    /// Among the keys of the value: `{"type": "Circle", "radius": 1}`.
    Inside {
        /// What holds the arm's key.
        key: String,
    },
    /// Next to the value: `{"type": "Circle", "content": {"radius": 1}}`.
    Beside {
        /// What holds the arm's key.
        key: String,
        /// What holds the value.
        content: String,
    },
    /// Nowhere. The type is then an alias of its arms, which a reader has to try.
    Untagged,
}

/// The constant that names a struct in its stored form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tag {
    /// Its key, if the struct is stored as an object.
    pub key: String,
    /// A string or an integer.
    pub value: Value,
}

/// What a reader does with a key that it does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UnknownKeys {
    /// Drops it.
    #[default]
    Ignore,
    /// Refuses the document.
    Forbid,
    /// Keeps it, and writes it back.
    Keep,
}

/// What a reader does with a value of the wrong kind.
///
/// No verdict relies on a conversion. They matter because they decide which arm of a union takes a value, and whether a
/// document is sure to show a break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reading {
    /// The source names no reader. Numbers that JSON lacks are stored as strings.
    #[default]
    Unnamed,
    /// It may let the value through.
    Unchecked,
    /// It converts whatever it can, as from `2.5` to `2` or from `7` to `"7"`.
    Coercing,
    /// It converts where nothing is lost, as from `"7"` to `7`.
    Converting,
    /// It refuses the value.
    Exact,
}

/// What makes two types the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Identity {
    /// The data that they store. Names mean nothing, and a type may widen.
    #[default]
    Shape,
    /// Their declarations, because code in other languages is generated from those. Names are kept, and a field's type
    /// may only gain or lose a choice.
    Declaration,
}

impl Definition {
    /// A type that is stored in the default way.
    pub fn new(name: &str, body: Body, origin: Origin) -> Definition {
        Definition {
            name: name.to_owned(),
            qualname: name.to_owned(),
            body,
            storage: Storage::default(),
            identity: Identity::Shape,
            bases: Vec::new(),
            is_chosen: false,
            is_generic: false,
            order: 0,
            origin,
        }
    }

    /// `struct`, `union`, `enum`, `flags`, `alias` or `opaque`.
    pub fn kind(&self) -> &'static str {
        match self.body {
            Body::Struct(_) => "struct",
            Body::Union(_) => "union",
            Body::Enum(_) => "enum",
            Body::Flags(_) => "flags",
            Body::Alias(_) => "alias",
            Body::Opaque | Body::Unreadable => "opaque",
        }
    }

    /// The fields of a struct or the arms of a keyed union. Other kinds have none.
    pub fn fields(&self) -> &[Field] {
        match &self.body {
            Body::Struct(fields) | Body::Union(fields) => fields,
            _ => &[],
        }
    }

    /// The same, to be changed.
    pub fn fields_mut(&mut self) -> &mut [Field] {
        match &mut self.body {
            Body::Struct(fields) | Body::Union(fields) => fields,
            _ => &mut [],
        }
    }

    /// The members of an enum or of flags. Other kinds have none.
    pub fn members(&self) -> &[Member] {
        match &self.body {
            Body::Enum(members) | Body::Flags(members) => members,
            _ => &[],
        }
    }

    /// The arms of a keyed union that are stored as a string and no more.
    pub(crate) fn bare_arms(&self) -> Vec<&Field> {
        let has_words = self.storage.tagging == Tagging::Around && !self.storage.is_array;
        self.fields().iter().filter(|arm| has_words && arm.arm != Arm::Holding).collect()
    }

    /// The type of an alias.
    pub fn aliased(&self) -> Option<&Type> {
        match &self.body {
            Body::Alias(ty) => Some(ty),
            _ => None,
        }
    }

    /// The types that its fields read and write, or that of the alias.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.fields().iter().flat_map(|field| std::iter::once(&field.ty).chain(&field.written)).chain(self.aliased())
    }

    /// Replaces each of its [`types`](Definition::types).
    pub fn retype(&mut self, change: impl Fn(&Type) -> Type) {
        if let Body::Alias(ty) = &mut self.body {
            *ty = change(ty);
        }
        for field in self.fields_mut() {
            field.ty = change(&field.ty);
            field.written = field.written.as_ref().map(&change);
        }
    }

    /// The names in its types.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        self.types().flat_map(Type::references)
    }

    /// Its own code, and then that of its fields.
    pub fn all_code(&self) -> impl Iterator<Item = &Code> {
        self.storage.code.iter().chain(self.fields().iter().flat_map(|field| &field.code))
    }

    /// Whether it is one use of a type that has several forms, which comes and goes with the field that has it.
    pub fn is_instance(&self) -> bool {
        self.name.contains('[')
    }

    /// Whether it holds and stores the same as `other`, if the names in both mean the same.
    pub fn has_form_of(&self, other: &Definition) -> bool {
        self.body == other.body && self.storage == other.storage
    }
}

impl Origin {
    /// An origin without documentation.
    pub fn at(location: Location) -> Origin {
        Origin { location, doc: None }
    }

    /// Its location, unless it comes from a lock.
    pub fn place(&self) -> Option<&Location> {
        (!self.location.source.path().as_os_str().is_empty()).then_some(&self.location)
    }
}

impl Default for Origin {
    fn default() -> Self {
        static NOWHERE: LazyLock<Location> = LazyLock::new(|| Source::new("", "").at(Span::default()));
        Origin::at(NOWHERE.clone())
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Tagging {
    /// Whether a value of its type is stored for `arm`. A tag inside always has a struct around it.
    pub(crate) fn holds_value(&self, arm: &Field) -> bool {
        arm.arm == Arm::Holding || matches!(self, Tagging::Inside { .. })
    }
}

impl UnknownKeys {
    /// `ignore`, `forbid` or `keep`.
    pub fn word(self) -> &'static str {
        match self {
            UnknownKeys::Ignore => "ignore",
            UnknownKeys::Forbid => "forbid",
            UnknownKeys::Keep => "keep",
        }
    }
}
