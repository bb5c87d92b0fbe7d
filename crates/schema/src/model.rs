//! The staged schema: what is stored, free of how Python spells it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use lockstep_core::Location;
use serde::{Deserialize, Serialize};

use crate::gap::Gap;
use crate::{Absence, Keys, Storage, Type, Value};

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
    /// The file or folder.
    pub(crate) input: PathBuf,
    /// The public aliases that are not among `types`, by qualified name. An older version may have had them as types.
    pub(crate) synonyms: BTreeMap<String, (Type, Location)>,
    pub(crate) gaps: Vec<Gap>,
    /// The module's variables whose values are known, if they were asked for.
    pub(crate) constants: Vec<(String, Value, Location)>,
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
    /// The class's name. If two types share it, it is the shortest end of `qualname` that tells them apart, such as
    /// `Ask.Meta`. A generic class has a type for each use, such as `Page[int]`.
    pub name: String,
    /// `package.module.Class`, where it is defined.
    pub qualname: String,
    /// Its docstring.
    pub doc: Option<String>,
    /// What it holds.
    pub body: Body,
    /// How it is stored, and what is not known of that.
    pub storage: Storage,
    /// Whether it is a dataclass or an enum, which version 0.1 locked without its keys, constraints and `storage`.
    pub(crate) is_first_kind: bool,
    /// Whether version 0.1 would have locked it even if no field held it.
    pub(crate) was_always_locked: bool,
    /// Whether the user named it as the type of a document.
    pub(crate) is_chosen: bool,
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
    /// A dataclass or another model, with inherited fields first.
    Struct(Vec<Field>),
    /// A subclass of `_Union`: exactly one field is set.
    Union(Vec<Field>),
    /// An `Enum`, `IntEnum` or `StrEnum`.
    Enum(Vec<Member>),
    /// A `Flag` or `IntFlag`: members may be combined.
    Flags(Vec<Member>),
    /// A `RootModel`, an alias that refers to itself, or a union of models that no field uses. Other aliases are
    /// expanded where they are used.
    Alias(Type),
    /// An enum whose values take running code.
    Opaque,
}

/// A field of a struct, or an arm of a union.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The attribute's name.
    pub name: String,
    /// The string on the line below it.
    pub doc: Option<String>,
    /// Its type.
    pub ty: Type,
    /// The number in `Annotated[T, id]`.
    pub id: Option<i128>,
    /// What a missing key stands for, if that is known.
    pub default: Option<Value>,
    /// The keys under which it is stored.
    pub keys: Keys,
    /// What it means when data lacks it.
    pub absence: Absence,
    pub(crate) location: Location,
}

/// A member of an enum.
#[derive(Clone, Debug)]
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
    pub(crate) location: Location,
}

impl Schema {
    pub(crate) fn empty(input: &Path, location: Location) -> Schema {
        Schema {
            version: None,
            treespec_version: None,
            types: BTreeMap::new(),
            location,
            treespec_location: None,
            alias_names: BTreeMap::new(),
            input: input.to_owned(),
            synonyms: BTreeMap::new(),
            gaps: Vec::new(),
            constants: Vec::new(),
        }
    }

    /// The names that some field, arm or alias refers to.
    pub(crate) fn referenced(&self) -> BTreeSet<&str> {
        self.types.values().flat_map(Definition::references).collect()
    }

    /// The types that only lend their fields or methods to other types.
    pub(crate) fn mere_bases(&self) -> BTreeSet<&str> {
        let referenced = self.referenced();
        let bases = self.types.values().flat_map(|definition| &definition.bases);
        let is_stored = |base: &str| referenced.contains(base) || self.types.get(base).is_some_and(|it| it.is_chosen);
        bases.map(String::as_str).filter(|base| !is_stored(base)).collect()
    }

    /// Whether it has field ids or a `_Union`, and so is held to Thrift's rules.
    pub(crate) fn is_thrift(&self) -> bool {
        let has_ids = |definition: &Definition| definition.fields().iter().any(|field| field.id.is_some());
        self.types.values().any(|definition| matches!(definition.body, Body::Union(_)) || has_ids(definition))
    }

    pub(crate) fn in_source_order(&self) -> Vec<&Definition> {
        let mut definitions: Vec<_> = self.types.values().collect();
        definitions.sort_by_key(|definition| definition.order);
        definitions
    }
}

impl Definition {
    /// `struct`, `union`, `enum`, `flags`, `alias` or `opaque`, as the lock says.
    pub fn kind(&self) -> &'static str {
        match self.body {
            Body::Struct(_) => "struct",
            Body::Union(_) => "union",
            Body::Enum(_) => "enum",
            Body::Flags(_) => "flags",
            Body::Alias(_) => "alias",
            Body::Opaque => "opaque",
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

    /// Replaces the type of each field, or of the alias.
    pub(crate) fn retype(&mut self, change: impl Fn(&Type) -> Type) {
        match &mut self.body {
            Body::Struct(fields) | Body::Union(fields) => fields.iter_mut().for_each(|it| it.ty = change(&it.ty)),
            Body::Alias(ty) => *ty = change(ty),
            _ => {}
        }
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = &str> {
        self.fields().iter().map(|field| &field.ty).chain(self.aliased()).flat_map(Type::references)
    }
}

impl Field {
    /// Whether data must hold it.
    pub fn is_required(&self) -> bool {
        self.absence == Absence::Refused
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
