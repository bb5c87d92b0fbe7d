//! Params with their layouts and typed defaults.

use std::fmt;

use indexmap::IndexMap;
use lockstep_core::{Location, Source};
use serde::{Deserialize, Serialize};

use crate::Dtypes;

/// Everything that a set of description files defines.
#[derive(Clone, Debug, Serialize)]
pub struct Definitions {
    pub(crate) params: Vec<Param>,
    pub(crate) enums: IndexMap<String, Enum>,
    pub(crate) dtypes: Dtypes,
    #[serde(skip)]
    pub(crate) sources: Vec<Source>,
}

impl Definitions {
    /// The params in the order of their definitions, legacy ones included.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The enums in the order of their definitions. An enum that several params use is listed once.
    pub fn enums(&self) -> impl Iterator<Item = &Enum> {
        self.enums.values()
    }

    /// The enum that a field holds.
    pub fn enum_of(&self, field: &Field) -> Option<&Enum> {
        self.enums.get(field.enum_key.as_ref()?)
    }

    /// The numbers of the dtypes.
    pub fn dtypes(&self) -> &Dtypes {
        &self.dtypes
    }

    pub(crate) fn uses_dtypes(&self) -> bool {
        self.params.iter().any(|param| {
            param.fields.iter().any(|field| field.ty == Type::Dtype)
                || param.constants.iter().any(|constant| constant.ty == Type::Dtype)
        })
    }
}

/// One version of a struct.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Param {
    /// The name in generated code. A legacy param's ends in `V` and its version.
    pub name: String,
    /// The name that was given to `pdef`.
    pub base_name: String,
    /// The version.
    pub version: u32,
    /// Whether it is kept only to read stored data.
    pub is_legacy: bool,
    /// Its documentation, which may be empty.
    pub doc: String,
    /// The number that precedes its stored bytes. It depends on the base name and the version alone.
    pub tag: u32,
    /// The size of the struct in bytes, without the tag.
    pub size: usize,
    /// The alignment of the struct.
    pub align: usize,
    /// Its constants, which take no room.
    pub constants: Vec<Constant>,
    /// Its fields, in stored order.
    pub fields: Vec<Field>,
    /// Where it is named.
    #[serde(rename = "place")]
    pub location: Location,
}

/// A stored value.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// The name.
    pub name: String,
    /// Its documentation, which may be empty.
    pub doc: String,
    /// The type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The key of the enum that it holds: `Param.Enum`, after the param that defines it.
    #[serde(rename = "enum")]
    pub enum_key: Option<String>,
    /// What this param calls that enum.
    pub enum_name: Option<String>,
    /// The enum that `add_enum_alias` names, which may be an alias itself.
    pub alias_of: Option<EnumName>,
    /// Where it starts in the struct.
    pub offset: usize,
    /// Its size in bytes, which is also its alignment.
    pub size: usize,
    /// The default. For an enum or a dtype it is the stored number.
    pub default: Value,
    /// The default as C++ text.
    pub default_text: String,
    /// The member that is the default, unless the field holds a number or a combination of bits.
    pub default_member: Option<String>,
    /// Where it is named.
    #[serde(rename = "place")]
    pub location: Location,
}

/// An enum, as one param calls it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EnumName {
    /// The param.
    pub param: String,
    /// Its name for the enum.
    pub name: String,
}

/// A named value that belongs to a param but is not stored.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Constant {
    /// The name.
    pub name: String,
    /// Its documentation, which may be empty.
    pub doc: String,
    /// The type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The value.
    pub value: Value,
    /// The value as C++ text.
    pub value_text: String,
    /// Where it is named.
    #[serde(rename = "place")]
    pub location: Location,
    /// How many of the param's fields are declared before it.
    pub fields_before: usize,
}

/// A set of named 32-bit numbers.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Enum {
    /// The name.
    pub name: String,
    /// The param that defines it.
    pub param: String,
    /// Its documentation, which may be empty.
    pub doc: String,
    /// Whether a value is any combination of members.
    pub is_bits: bool,
    /// The members. No two have the same value.
    pub members: Vec<Member>,
    /// Further names for members, or for combinations of them.
    pub aliases: Vec<Member>,
    /// Where it is named.
    #[serde(rename = "place")]
    pub location: Location,
}

impl Enum {
    /// Every bit that some member has.
    pub(crate) fn mask(&self) -> u32 {
        self.members.iter().fold(0, |mask, member| mask | member.value)
    }
}

/// A name in an enum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// The name.
    pub name: String,
    /// Its documentation, which may be empty.
    pub doc: String,
    /// The stored number.
    pub value: u32,
    /// The C++ text after a member's `=`, if it has one.
    pub value_text: Option<String>,
    /// The names that an alias stands for, as they were given.
    pub stands_for: Vec<String>,
    /// Where it is named.
    #[serde(rename = "place")]
    pub location: Location,
}

/// The type of a field or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Type {
    /// One byte, 0 or 1.
    Bool,
    /// A signed 32-bit integer.
    Int32,
    /// An unsigned 32-bit integer.
    Uint32,
    /// An unsigned 64-bit integer.
    Uint64,
    /// An IEEE 754 single.
    Float32,
    /// An IEEE 754 double.
    Float64,
    /// The 32-bit number of a dtype.
    Dtype,
    /// The 32-bit number of one member of an enum.
    Enum,
    /// Any combination of the 32-bit members of a bit enum.
    Bits,
}

impl Type {
    /// The size in bytes, which is also the alignment.
    pub fn size(self) -> usize {
        match self {
            Type::Bool => 1,
            Type::Uint64 | Type::Float64 => 8,
            _ => 4,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A value that fits its [`Type`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer, or the number of an enum value or a dtype.
    Integer(i128),
    /// A `float64`, or a `float32` widened without loss.
    Float(f64),
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Value::Bool(value) => serializer.serialize_bool(value),
            Value::Integer(value) => serializer.serialize_i128(value),
            // JSON has no such numbers.
            Value::Float(f64::INFINITY) => serializer.serialize_str("Infinity"),
            Value::Float(f64::NEG_INFINITY) => serializer.serialize_str("-Infinity"),
            Value::Float(value) if value.is_nan() => serializer.serialize_str("NaN"),
            Value::Float(value) => serializer.serialize_f64(value),
        }
    }
}

/// The tag of a name and a version.
pub(crate) fn tag(base_name: &str, version: u32) -> u32 {
    // Smaller numbers are left free for types that are not generated.
    const FIRST: u32 = 1024;
    let mut bytes = base_name.as_bytes().to_vec();
    if version != 0 {
        bytes.extend(version.to_le_bytes());
    }
    let [a, b, c, d, ..] = lockstep_core::sha256(bytes);
    let tag = u32::from_be_bytes([a, b, c, d]);
    if tag < FIRST { tag + FIRST } else { tag }
}

/// Places fields one after another, each at a multiple of its size.
#[derive(Default)]
pub(crate) struct Layout {
    end: usize,
    largest: usize,
}

impl Layout {
    /// The offset of the next field.
    pub(crate) fn place(&mut self, ty: Type) -> usize {
        let offset = self.end.next_multiple_of(ty.size());
        (self.end, self.largest) = (offset + ty.size(), self.largest.max(ty.size()));
        offset
    }

    pub(crate) fn align(&self) -> usize {
        self.largest.max(1)
    }

    /// As in C++, an empty struct takes one byte.
    pub(crate) fn size(&self) -> usize {
        self.end.max(1).next_multiple_of(self.align())
    }
}

/// Whether C++, Python and Rust could all have this name, keywords aside.
pub(crate) fn is_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(unicode_ident::is_xid_continue)
}
