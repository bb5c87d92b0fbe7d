//! What callbacks are told, and what they answer.

use std::fmt;

/// Whether a macro is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MacroParsingBehavior {
    /// Neither it nor a macro that uses it becomes a constant.
    Ignore,
    /// It is.
    #[default]
    Default,
}

/// A token of a macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// How it is spelled.
    pub raw: Box<[u8]>,
}

impl From<(TokenKind, &[u8])> for Token {
    fn from((kind, spelling): (TokenKind, &[u8])) -> Token {
        Token { kind, raw: spelling.into() }
    }
}

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An operator or a bracket.
    Punctuation,
    /// A keyword.
    Keyword,
    /// Any other name.
    Identifier,
    /// A number, a character or a string.
    Literal,
    /// A comment, which no macro is given with.
    Comment,
}

/// The type of an integer macro. C's types become `c_int` and its kin, and the others Rust's of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum IntKind {
    Bool,
    SChar,
    UChar,
    WChar,
    Char {
        is_signed: bool,
    },
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    I8,
    U8,
    I16,
    U16,
    Char16,
    I32,
    U32,
    I64,
    U64,
    I128,
    U128,
    /// Any Rust type that a number can be written for.
    Custom {
        name: &'static str,
        is_signed: bool,
    },
}

impl IntKind {
    pub(crate) fn rust_name(self) -> String {
        let lower = || format!("{self:?}").to_lowercase();
        match self {
            IntKind::Custom { name, .. } => name.to_owned(),
            IntKind::Char { .. } => "c_char".to_owned(),
            IntKind::WChar => "u32".to_owned(),
            IntKind::Char16 => "u16".to_owned(),
            _ if (IntKind::SChar..=IntKind::ULongLong).contains(&self) => format!("c_{}", lower()),
            _ => lower(),
        }
    }
}

/// The value of an enumerator, by the type that its enum is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EnumVariantValue {
    /// `bool`.
    Boolean(bool),
    /// A signed type.
    Signed(i64),
    /// An unsigned type.
    Unsigned(u64),
}

/// What becomes of an enumerator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnumVariantCustomBehavior {
    /// What its enum's style says.
    ModuleConstify,
    /// In a Rust `enum`, a constant as well, which gives way to any other enumerator of its value.
    Constify,
    /// Nothing.
    Hide,
}

/// A trait that is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeriveTrait {
    /// `Copy`.
    Copy,
    /// `Debug`.
    Debug,
    /// `Default`.
    Default,
    /// `Hash`.
    Hash,
    /// The comparisons.
    PartialEqOrPartialOrd,
}

impl fmt::Display for DeriveTrait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").replace("OrP", "/P"))
    }
}

/// Whether a type has a trait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ImplementsTrait {
    /// It has, and a record that holds it can derive the trait.
    #[default]
    Yes,
    /// A record that holds it must have the trait written out.
    Manually,
    /// It has not.
    No,
}

/// A named item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemInfo<'a> {
    /// Its name so far.
    pub name: &'a str,
    /// What it is.
    pub kind: ItemKind,
}

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// A namespace, which C does not have.
    Module,
    /// A record, an enum or a typedef.
    Type,
    /// A function.
    Function,
    /// A variable or a macro.
    Var,
}

/// The keyword of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// `struct`.
    Struct,
    /// `enum`, or the tuple struct that stands for a C enum.
    Enum,
    /// `union`.
    Union,
}

/// A type that may get more derives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeriveInfo<'a> {
    /// Its Rust name.
    pub name: &'a str,
    /// What it is.
    pub kind: TypeKind,
}

/// A type that may get more attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttributeInfo<'a> {
    /// Its Rust name.
    pub name: &'a str,
    /// What it is.
    pub kind: TypeKind,
}

/// A member of a record, or the `0` of a tuple struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldInfo<'a> {
    /// The Rust name of its record.
    pub type_name: &'a str,
    /// Its name.
    pub field_name: &'a str,
    /// The C name of its type, unless that is a pointer or an array.
    pub field_type_name: Option<&'a str>,
}

/// A member that may get attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldAttributeInfo<'a> {
    /// The Rust name of its record.
    pub type_name: &'a str,
    /// What that is.
    pub type_kind: TypeKind,
    /// Its name.
    pub field_name: &'a str,
    /// The C name of its type, unless that is a pointer or an array.
    pub field_type_name: Option<&'a str>,
}

/// A number that no other item of one run has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DiscoveredItemId(usize);

impl DiscoveredItemId {
    /// The one with this number.
    pub fn new(number: usize) -> Self {
        Self(number)
    }
}

/// An item that is written. `original_name` is its name in C, and `final_name` its name in Rust.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum DiscoveredItem {
    Struct {
        original_name: Option<String>,
        final_name: String,
    },
    Union {
        original_name: Option<String>,
        final_name: String,
    },
    Alias {
        alias_name: String,
        alias_for: DiscoveredItemId,
    },
    Enum {
        final_name: String,
    },
    Function {
        final_name: String,
    },
    /// C has none.
    Method {
        final_name: String,
        parent: DiscoveredItemId,
    },
    Constant {
        final_name: String,
    },
    Variable {
        final_name: String,
    },
}

/// Where an item's name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLocation {
    /// Its line, from 1.
    pub line: usize,
    /// Its column, from 1.
    pub col: usize,
    /// How many bytes come before it, with each line end counted as one.
    pub byte_offset: usize,
    /// The file's path.
    pub file_name: Option<String>,
}
