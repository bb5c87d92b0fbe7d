//! The enums and flags that options take, and their names on bindgen's command line.

use std::str::FromStr;
use std::{fmt, io};

use lockstep_headers::style::{AliasStyle, EnumStyle, UnionStyle, Visibility};

/// Gives a type `Display` and `FromStr` from one table. A name's first value is the one that it is read as.
macro_rules! names {
    ($ty:ty, $error:ty, $wrap:expr, $($name:literal => $value:expr),+ $(,)?) => {
        impl $ty {
            const NAMES: &[(&str, Self)] = &[$(($name, $value)),+];
        }

        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(Self::NAMES.iter().find(|(_, value)| value == self).map_or("", |(name, _)| name))
            }
        }

        impl FromStr for $ty {
            type Err = $error;

            fn from_str(text: &str) -> Result<Self, $error> {
                let found = Self::NAMES.iter().find(|(name, _)| *name == text).map(|&(_, value)| value);
                found.ok_or_else(|| $wrap(format!("`{text}` is none of {}", [$($name),+].join(", "))))
            }
        }
    };
}

pub(crate) fn invalid_input(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

/// What a C enum becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EnumVariation {
    /// A Rust `enum`. A value that it does not list is undefined behaviour.
    Rust {
        /// It is `#[non_exhaustive]`.
        non_exhaustive: bool,
    },
    /// A tuple struct with constants.
    NewType {
        /// It has `|` and `&`.
        is_bitfield: bool,
        /// The constants are free, and not associated.
        is_global: bool,
    },
    /// An alias and free constants.
    #[default]
    Consts,
    /// A module with constants and an alias, `Type`.
    ModuleConsts,
}

names!(EnumVariation, io::Error, invalid_input,
    "rust" => Self::Rust { non_exhaustive: false },
    "rust_non_exhaustive" => Self::Rust { non_exhaustive: true },
    "bitfield" => Self::NewType { is_bitfield: true, is_global: false },
    "bitfield" => Self::NewType { is_bitfield: true, is_global: true },
    "newtype" => Self::NewType { is_bitfield: false, is_global: false },
    "newtype_global" => Self::NewType { is_bitfield: false, is_global: true },
    "consts" => Self::Consts,
    "moduleconsts" => Self::ModuleConsts,
);

impl EnumVariation {
    pub(crate) fn style(self) -> EnumStyle {
        match self {
            Self::Rust { non_exhaustive: false } => EnumStyle::Rust,
            Self::Rust { non_exhaustive: true } => EnumStyle::RustNonExhaustive,
            Self::NewType { is_bitfield: true, is_global: false } => EnumStyle::Flags,
            Self::NewType { is_bitfield: true, is_global: true } => EnumStyle::FlagsGlobal,
            Self::NewType { is_bitfield: false, is_global: false } => EnumStyle::Newtype,
            Self::NewType { is_bitfield: false, is_global: true } => EnumStyle::NewtypeGlobal,
            Self::Consts => EnumStyle::Constants,
            Self::ModuleConsts => EnumStyle::Module,
        }
    }
}

/// The type of an integer macro that is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MacroTypeVariation {
    /// `i32` or `i64`.
    Signed,
    /// `u32` or `u64`.
    #[default]
    Unsigned,
}

names!(MacroTypeVariation, io::Error, invalid_input, "signed" => Self::Signed, "unsigned" => Self::Unsigned);

/// What a typedef becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AliasVariation {
    /// A `type`.
    #[default]
    TypeAlias,
    /// A transparent tuple struct.
    NewType,
    /// The same, with `Deref` and `DerefMut`.
    NewTypeDeref,
}

names!(AliasVariation, io::Error, invalid_input,
    "type_alias" => Self::TypeAlias,
    "new_type" => Self::NewType,
    "new_type_deref" => Self::NewTypeDeref,
);

impl AliasVariation {
    pub(crate) fn style(self) -> AliasStyle {
        match self {
            Self::TypeAlias => AliasStyle::Plain,
            Self::NewType => AliasStyle::Newtype,
            Self::NewTypeDeref => AliasStyle::NewtypeDeref,
        }
    }
}

/// What a union becomes if one of its members is not `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NonCopyUnionStyle {
    /// A struct of `__BindgenUnionField`s.
    #[default]
    BindgenWrapper,
    /// A union of `ManuallyDrop`s.
    ManuallyDrop,
}

names!(NonCopyUnionStyle, io::Error, invalid_input,
    "bindgen_wrapper" => Self::BindgenWrapper,
    "manually_drop" => Self::ManuallyDrop,
);

impl NonCopyUnionStyle {
    pub(crate) fn style(self) -> UnionStyle {
        match self {
            Self::BindgenWrapper => UnionStyle::Wrapper,
            Self::ManuallyDrop => UnionStyle::ManuallyDrop,
        }
    }
}

/// Who sees a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum FieldVisibilityKind {
    /// Its module.
    Private,
    /// Its crate.
    PublicCrate,
    /// Everyone.
    #[default]
    Public,
}

names!(FieldVisibilityKind, String, String::from,
    "private" => Self::Private,
    "crate" => Self::PublicCrate,
    "public" => Self::Public,
);

impl FieldVisibilityKind {
    pub(crate) fn style(self) -> Visibility {
        match self {
            Self::Private => Visibility::Private,
            Self::PublicCrate => Visibility::Crate,
            Self::Public => Visibility::Public,
        }
    }
}

/// What lays the output out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Formatter {
    /// Nothing more than the generator, which indents and starts each item on a new line.
    None,
    /// `rustfmt`. If it cannot be run, the output is as with `None`.
    #[default]
    Rustfmt,
    /// The same as `None`, which is already tidy and needs no other program.
    Prettyplease,
}

names!(Formatter, String, String::from,
    "none" => Self::None,
    "rustfmt" => Self::Rustfmt,
    "prettyplease" => Self::Prettyplease,
);

/// The string after `extern`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Abi {
    /// `"C"`.
    C,
    /// `"stdcall"`.
    Stdcall,
    /// `"efiapi"`.
    EfiApi,
    /// `"fastcall"`.
    Fastcall,
    /// `"thiscall"`.
    ThisCall,
    /// `"vectorcall"`.
    Vectorcall,
    /// `"aapcs"`.
    Aapcs,
    /// `"win64"`.
    Win64,
    /// `"C-unwind"`.
    CUnwind,
    /// `"system"`.
    System,
}

names!(Abi, String, String::from,
    "C" => Self::C,
    "stdcall" => Self::Stdcall,
    "efiapi" => Self::EfiApi,
    "fastcall" => Self::Fastcall,
    "thiscall" => Self::ThisCall,
    "vectorcall" => Self::Vectorcall,
    "aapcs" => Self::Aapcs,
    "win64" => Self::Win64,
    "C-unwind" => Self::CUnwind,
    "system" => Self::System,
);

bitflags::bitflags! {
    /// The kinds of item to write.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct CodegenConfig: u32 {
        /// Functions.
        const FUNCTIONS = 1;
        /// Records, enums and typedefs.
        const TYPES = 2;
        /// Variables and macros.
        const VARS = 4;
        /// Methods, which C does not have.
        const METHODS = 8;
        /// Constructors, which C does not have.
        const CONSTRUCTORS = 16;
        /// Destructors, which C does not have.
        const DESTRUCTORS = 32;
    }
}

impl Default for CodegenConfig {
    fn default() -> Self {
        Self::all()
    }
}

macro_rules! kind_tests {
    ($($name:ident => $flag:ident),+) => {
        impl CodegenConfig {
            $(
                #[doc = concat!("Whether it has [`Self::", stringify!($flag), "`].")]
                pub fn $name(self) -> bool {
                    self.contains(Self::$flag)
                }
            )+
        }
    };
}

kind_tests!(
    functions => FUNCTIONS, types => TYPES, vars => VARS,
    methods => METHODS, constructors => CONSTRUCTORS, destructors => DESTRUCTORS
);
