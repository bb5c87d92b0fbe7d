//! A header's declarations as plain data: what `-t json` prints, and what a user's template sees.
//!
//! Types are spelled as clang spells them. Sizes, alignments and offsets are in bytes.

mod build;

use lockstep_core::Location;
use serde::Serialize;

/// What a header declares.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Model {
    /// The header's file name.
    pub header: String,
    /// The platform, such as `x86_64-linux`.
    pub platform: String,
    /// Each function, once.
    pub functions: Vec<Function>,
    /// Structs and unions, in the order in which their definitions begin.
    pub records: Vec<Record>,
    /// Enums. The values are among the constants.
    pub enums: Vec<Enum>,
    /// Type names.
    pub typedefs: Vec<Typedef>,
    /// Variables, each once.
    pub variables: Vec<Variable>,
    /// Enumerators and `static const` variables, and then the macros that are constants.
    pub constants: Vec<Constant>,
    /// The macros that are not constants.
    pub macros: Vec<Macro>,
    /// Records that are used and have no definition, such as `struct sqlite3`.
    pub opaque: Vec<String>,
    /// The C++ that is not read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    /// Types from other files that the declarations above need.
    pub needed: Needed,
}

/// A C++ declaration that is not read, or a record whose content is not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// The name that it would have in C.
    pub name: String,
    /// Why.
    pub reason: String,
}

/// Types that were not asked for, and are used by something that was.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Needed {
    /// Structs and unions.
    pub records: Vec<Record>,
    /// Enums.
    pub enums: Vec<Enum>,
    /// Type names.
    pub typedefs: Vec<Typedef>,
    /// The enumerators of those enums.
    pub constants: Vec<Constant>,
}

/// A function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name in C.
    pub name: String,
    /// Its name for the linker, if that differs: `_open` on macOS, or `_open@4` on 32-bit Windows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// What it takes and returns.
    #[serde(flatten)]
    pub signature: Signature,
    /// Whether it is `static`.
    #[serde(rename = "static")]
    pub is_static: bool,
    /// Whether it is `inline`.
    pub inline: bool,
    /// Its doc comment, without the markers.
    pub doc: Option<String>,
    /// Where it is named. Only [`model_with_places`](crate::Header::model_with_places) gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

/// What a function takes and returns.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Signature {
    /// The type of its result.
    pub return_type: String,
    /// The function that the result points to, if that is written out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_signature: Option<Box<Signature>>,
    /// Its parameters.
    pub params: Vec<Parameter>,
    /// Whether they end in `...`.
    pub variadic: bool,
    /// False for `f()`, which says nothing of its parameters.
    pub prototyped: bool,
    /// The attribute that gives it another calling convention than the platform's, such as `stdcall`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub convention: Option<&'static str>,
}

/// A type where it is used.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TypeUse {
    /// The type.
    #[serde(rename = "type")]
    pub spelling: String,
    /// The function that it is or points to, if that is written out here and not behind a typedef.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Box<Signature>>,
}

/// A function's parameter.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its type. An array or a function has decayed to a pointer.
    #[serde(flatten)]
    pub ty: TypeUse,
    /// The type before it decayed, such as `int[3]`, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared_type: Option<String>,
    /// Whether `tags` holds `OPTIONAL`.
    pub optional: bool,
    /// In the THNN dialect, any of `OPTIONAL`, `OUT`, `BUFFER` and `MODIFIED`.
    pub tags: Vec<&'static str>,
}

/// A struct or a union.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Its tag.
    pub name: Option<String>,
    /// The typedef name that its definition gives it.
    pub typedef: Option<String>,
    /// `struct` or `union`.
    pub kind: &'static str,
    /// Its size.
    pub size: u64,
    /// Its alignment.
    pub align: u64,
    /// Its named members, with those of its anonymous members.
    pub fields: Vec<Field>,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is named. Only [`model_with_places`](crate::Header::model_with_places) gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

/// A member of a record.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    #[serde(flatten)]
    pub ty: TypeUse,
    /// Where it starts, unless it is a bit-field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// Where a bit-field starts, in bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bit_offset: Option<u64>,
    /// The width of a bit-field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bit_width: Option<u64>,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is named. Only [`model_with_places`](crate::Header::model_with_places) gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

/// An enum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Enum {
    /// Its tag.
    pub name: Option<String>,
    /// The typedef name that its definition gives it.
    pub typedef: Option<String>,
    /// The integer type that holds it.
    #[serde(rename = "type")]
    pub underlying: String,
    /// The names of its values.
    pub enumerators: Vec<String>,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is named. Only [`model_with_places`](crate::Header::model_with_places) gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

/// A type name.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Typedef {
    /// The name.
    pub name: String,
    /// What it names.
    #[serde(flatten)]
    pub ty: TypeUse,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is named. Only [`model_with_places`](crate::Header::model_with_places) gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

/// A variable.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Variable {
    /// Its name in C.
    pub name: String,
    /// Its name for the linker, if that differs: `_open` on macOS, or `_open@4` on 32-bit Windows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// Its type.
    #[serde(flatten)]
    pub ty: TypeUse,
    /// Whether it is `static`.
    #[serde(rename = "static")]
    pub is_static: bool,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is named. Only [`model_with_places`](crate::Header::model_with_places) gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

/// A value that is known without running anything.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its type in C.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its value.
    pub value: Literal,
    /// `macro`, `enumerator` or `static`.
    pub kind: &'static str,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is named. Only [`model_with_places`](crate::Header::model_with_places) gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

/// The value of a constant.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Literal {
    /// A value of a signed integer type.
    Signed(i128),
    /// A value of an unsigned integer type, or an address.
    Unsigned(u128),
    /// A finite number. A `long double` is rounded.
    Real(f64),
    /// A string, or `inf`, `-inf` or `NaN` for a floating type.
    Text(String),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
}

/// A macro that is not a constant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Macro {
    /// Its name.
    pub name: String,
    /// Its parameters, if it is function-like.
    pub params: Option<Vec<String>>,
    /// Its body, unexpanded.
    pub body: String,
}
