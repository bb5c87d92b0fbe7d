//! The staged schema: what is stored, free of how Python spells it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use lockstep_core::Location;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Type, Value};

/// The types of a stored format, and its version.
///
/// It serialises to the model that `-t json` prints and that a user's template sees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Schema {
    /// `SCHEMA_VERSION`, if the file has one.
    pub version: Option<Version>,
    /// `TREESPEC_VERSION`, if the file has one.
    pub treespec_version: Option<u32>,
    /// Every staged type, by name.
    pub types: BTreeMap<String, Definition>,
    /// The version constant, or else the start of the file.
    pub(crate) location: Location,
    pub(crate) treespec_location: Option<Location>,
    /// What aliases call their `Union[...]` and `Literal[...]`, so that generated types can use the same name.
    pub(crate) alias_names: BTreeMap<Type, String>,
}

/// A `SCHEMA_VERSION`. It displays as `8.2`, and serialises as `[8, 2]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Version {
    /// Raised when stored data may no longer read the same.
    pub major: u32,
    /// Raised by any other change.
    pub minor: u32,
}

/// One named type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The class's name.
    pub name: String,
    /// Its docstring.
    pub doc: Option<String>,
    /// What it holds.
    pub body: Body,
    /// The names of its ancestors.
    pub(crate) bases: Vec<String>,
    /// Its place in source order, in which imported types come first.
    pub(crate) order: usize,
    pub(crate) location: Location,
}

/// What a named type holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Body {
    /// A dataclass, with inherited fields first.
    Struct(Vec<Field>),
    /// A subclass of `_Union`: exactly one field is set.
    Union(Vec<Field>),
    /// An `Enum`, `IntEnum` or `StrEnum`.
    Enum(Vec<Member>),
    /// A `Flag` or `IntFlag`: members may be combined.
    Flags(Vec<Member>),
    /// An alias that refers to itself. Other aliases are expanded where they are used.
    Alias(Type),
}

/// A field of a struct, or an arm of a union.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The key under which it is stored.
    pub name: String,
    /// The string on the line below it.
    pub doc: Option<String>,
    /// Its type.
    pub ty: Type,
    /// The number in `Annotated[T, id]`.
    pub id: Option<i128>,
    /// What a missing key stands for.
    pub default: Option<Value>,
    pub(crate) location: Location,
}

/// A member of an enum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// The first name given to the value.
    pub name: String,
    /// The string on the line below it.
    pub doc: Option<String>,
    /// What is stored: an integer, a string, a float or a bool.
    pub value: Value,
    /// Later names for the same value.
    pub aliases: Vec<String>,
    #[serde(skip)]
    pub(crate) location: Location,
}

impl Schema {
    /// The names that some field, arm or alias refers to.
    pub(crate) fn referenced(&self) -> BTreeSet<&str> {
        self.types.values().flat_map(Definition::references).collect()
    }

    /// The types that only lend their fields or methods to other types.
    pub(crate) fn mere_bases(&self) -> BTreeSet<&str> {
        let referenced = self.referenced();
        let bases = self.types.values().flat_map(|definition| &definition.bases);
        bases.map(String::as_str).filter(|base| !referenced.contains(base)).collect()
    }

    pub(crate) fn in_source_order(&self) -> Vec<&Definition> {
        let mut definitions: Vec<_> = self.types.values().collect();
        definitions.sort_by_key(|definition| definition.order);
        definitions
    }
}

impl Definition {
    /// `struct`, `union`, `enum`, `flags` or `alias`, as the lock says.
    pub fn kind(&self) -> &'static str {
        match self.body {
            Body::Struct(_) => "struct",
            Body::Union(_) => "union",
            Body::Enum(_) => "enum",
            Body::Flags(_) => "flags",
            Body::Alias(_) => "alias",
        }
    }

    /// The fields of a struct or the arms of a union. Other kinds have none.
    pub fn fields(&self) -> &[Field] {
        match &self.body {
            Body::Struct(fields) | Body::Union(fields) => fields,
            _ => &[],
        }
    }

    /// The members of an enum or of flags. Other kinds have none.
    pub fn members(&self) -> &[Member] {
        match &self.body {
            Body::Enum(members) | Body::Flags(members) => members,
            _ => &[],
        }
    }

    pub(crate) fn aliased(&self) -> Option<&Type> {
        match &self.body {
            Body::Alias(ty) => Some(ty),
            _ => None,
        }
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = &str> {
        self.fields().iter().map(|field| &field.ty).chain(self.aliased()).flat_map(Type::references)
    }
}

impl From<[u32; 2]> for Version {
    fn from([major, minor]: [u32; 2]) -> Self {
        Version { major, minor }
    }
}

impl From<Version> for [u32; 2] {
    fn from(version: Version) -> Self {
        [version.major, version.minor]
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("version", &self.version)?;
        map.serialize_entry("treespec_version", &self.treespec_version)?;
        map.serialize_entry("checksum", &self.checksum())?;
        map.serialize_entry("types", &self.in_source_order())?;
        map.end()
    }
}

impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("kind", self.kind())?;
        map.serialize_entry("doc", &self.doc)?;
        map.serialize_entry("fields", self.fields())?;
        map.serialize_entry("members", self.members())?;
        map.serialize_entry("type", &self.aliased())?;
        map.end()
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown<'a> {
            text: String,
            value: &'a Value,
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("doc", &self.doc)?;
        map.serialize_entry("type", &self.ty)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("default", &self.default.as_ref().map(|value| Shown { text: value.str(), value }))?;
        map.end()
    }
}
