//! Rust bindings with bindgen's names and types, and the ways to shape them.
//!
//! Put a [`RustStyle`] in [`Options::style`](crate::Options::style), and [`Header::rust`](crate::Header::rust) gives this
//! form. A pattern is a regular expression for a whole name. Where a list pairs patterns with values, the first match
//! counts. What patterns cannot say, [`Hooks`] can.

mod hooks;

pub use hooks::{Found, FoundKind, Hooks, MacroDefinition, Member, Support, TokenKind, TypeKind, Variant, VariantRole};

/// How to write Rust in bindgen's form. The default is what bindgen's default options give.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RustStyle {
    /// Whether functions are written.
    pub functions: bool,
    /// Whether types are written.
    pub types: bool,
    /// Whether variables and macros are written.
    pub variables: bool,
    /// Whether the types that wanted items need are written too. If not, the user supplies them.
    pub recursive: bool,
    /// Patterns for the types that become plain bytes.
    pub opaque: Vec<String>,

    /// Patterns, each with a new name for the items and enumerators that it matches. `$1` is its first group.
    pub renames: Vec<(String, String)>,
    /// Whether a type that is defined in a record has that record's name before its own.
    pub nested_names: bool,
    /// Whether what is declared in a C++ namespace has that namespace's name before its own.
    pub namespace_names: bool,
    /// Whether the name of a record or an enum starts with `struct_`, `union_` or `enum_`.
    pub keyword_names: bool,
    /// Whether an enumerator that becomes a free constant has its enum's name before its own.
    pub enum_prefixes: bool,
    /// What comes before the number of an anonymous member.
    pub anonymous_prefix: String,

    /// The style of enums, by their names, or by their enumerators' if they have none.
    pub enums: Vec<(String, EnumStyle)>,
    /// The style of the other enums.
    pub default_enum: EnumStyle,
    /// Whether an enum is based on `u32` or the like, and not on `c_uint`.
    pub sized_enum_types: bool,
    /// The style of typedefs, by name.
    pub aliases: Vec<(String, AliasStyle)>,
    /// The style of the other typedefs.
    pub default_alias: AliasStyle,
    /// The style of unions that have a member which is not `Copy`, by name.
    pub unions: Vec<(String, UnionStyle)>,
    /// The style of the other such unions.
    pub default_union: UnionStyle,
    /// Whether Rust's `union` is used at all.
    pub rust_unions: bool,

    /// The types of integer macros, by name: a C type such as `c_int`, or any Rust type.
    pub macro_types: Vec<(String, String)>,
    /// Whether integer macros that are not negative are signed too.
    pub signed_macros: bool,
    /// Whether integer macros get the smallest type that holds them, and not one of 32 bits at least.
    pub smallest_macros: bool,
    /// Whether integer macros with casts, `sizeof`, enumerators or calls of other macros are written too.
    pub computed_macros: bool,
    /// Whether predefined macros, and those of the command line, are written too.
    pub predefined_macros: bool,
    /// Whether strings are `&CStr`, and not `&[u8; N]`.
    pub c_strings: bool,

    /// The traits to derive wherever that compiles.
    pub derives: Vec<Trait>,
    /// Patterns, each with a trait that the types it matches do not get. Every match counts.
    pub withheld: Vec<(String, Trait)>,
    /// Patterns, each with one more derive for the types it matches. Every match counts.
    pub extra_derives: Vec<(String, String)>,
    /// Whether `Debug` is written out where it cannot be derived.
    pub implement_debug: bool,
    /// Whether `PartialEq` is written out where [`Hooks::supplied_trait`] asks for that.
    pub implement_partial_eq: bool,
    /// Patterns for the types that are `#[must_use]`.
    pub must_use: Vec<String>,

    /// Who sees the members of records.
    pub visibility: Visibility,
    /// Whether all padding is a member.
    pub explicit_padding: bool,
    /// Whether sizes, alignments and offsets are asserted.
    pub layout_tests: bool,
    /// Whether doc comments are kept.
    pub comments: bool,

    /// Whether paths start with `core`, and not with `std`.
    pub use_core: bool,
    /// The module that has `c_int` and its kin.
    pub ctypes_prefix: Option<String>,
    /// Whether `size_t` and `ssize_t` are `usize` and `isize`.
    pub size_t_is_usize: bool,
    /// Whether `float` and `double` are `f32` and `f64`, and not `c_float` and `c_double`.
    pub rust_floats: bool,
    /// Whether an array parameter is a pointer to the array, and not to its first element.
    pub array_pointers: bool,

    /// Whether `warn_unused_result` gives `#[must_use]`, and `_Noreturn` gives `-> !`.
    pub function_attributes: bool,
    /// Whether `inline` functions are declared, though a library need not have symbols for them.
    pub inline_functions: bool,
    /// Whether `malloc`, `strlen` and the like have `c_ulong` for `size_t`, as clang's built-in declarations do.
    pub library_builtins: bool,
    /// Whether a symbol is the one that C links to. If not, it is the name that [`Hooks::object_name`] gives.
    pub exact_symbols: bool,
    /// Patterns for functions and function types, each with the ABI string to give them.
    pub abis: Vec<(String, String)>,
    /// If given, `static` functions are bound through C wrappers whose names have this suffix.
    pub wrapper_suffix: Option<String>,
    /// Attributes for each `extern` block.
    pub block_attributes: Vec<String>,
    /// If given, functions and variables belong to a struct of this name, which loads them with `libloading`.
    pub loader: Option<String>,
    /// Whether that struct fails to load unless every symbol is there.
    pub loader_requires_all: bool,

    /// Lines of Rust that come first.
    pub raw_lines: Vec<String>,
    /// If given, the items are in `pub mod root`, after these lines.
    pub root_module: Option<Vec<String>>,
    /// Whether the first line says that the file is generated.
    pub banner: bool,
    /// Whether `extern` blocks with one ABI are joined.
    pub merge_blocks: bool,
    /// Whether items are grouped by kind.
    pub sort: bool,
    /// The oldest Rust that must compile the output: 82 for 1.82. `u64::MAX` allows what only nightly has.
    pub rust_minor: u64,
    /// The edition in which it is compiled.
    pub edition: u16,
}

impl Default for RustStyle {
    fn default() -> Self {
        RustStyle {
            functions: true,
            types: true,
            variables: true,
            recursive: true,
            opaque: Vec::new(),
            renames: Vec::new(),
            nested_names: true,
            namespace_names: true,
            keyword_names: false,
            enum_prefixes: true,
            anonymous_prefix: "__bindgen_anon_".to_owned(),
            enums: Vec::new(),
            default_enum: EnumStyle::Constants,
            sized_enum_types: false,
            aliases: Vec::new(),
            default_alias: AliasStyle::Plain,
            unions: Vec::new(),
            default_union: UnionStyle::Wrapper,
            rust_unions: true,
            macro_types: Vec::new(),
            signed_macros: false,
            smallest_macros: false,
            computed_macros: false,
            predefined_macros: false,
            c_strings: false,
            derives: vec![Trait::Debug, Trait::Copy],
            withheld: Vec::new(),
            extra_derives: Vec::new(),
            implement_debug: false,
            implement_partial_eq: false,
            must_use: Vec::new(),
            visibility: Visibility::Public,
            explicit_padding: false,
            layout_tests: true,
            comments: true,
            use_core: false,
            ctypes_prefix: None,
            size_t_is_usize: true,
            rust_floats: true,
            array_pointers: false,
            function_attributes: false,
            inline_functions: false,
            library_builtins: true,
            exact_symbols: true,
            abis: Vec::new(),
            wrapper_suffix: None,
            block_attributes: Vec::new(),
            loader: None,
            loader_requires_all: false,
            raw_lines: Vec::new(),
            root_module: None,
            banner: true,
            merge_blocks: false,
            sort: false,
            rust_minor: 82,
            edition: 2021,
        }
    }
}

/// What an enum becomes. Where the patterns of several styles match, callers usually want this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EnumStyle {
    /// A module with constants and an alias, `Type`.
    Module,
    /// A [`Newtype`](EnumStyle::Newtype) that has `|` and `&`.
    Flags,
    /// A tuple struct with associated constants.
    Newtype,
    /// A tuple struct and free constants.
    NewtypeGlobal,
    /// A Rust `enum`. A value that it does not list is undefined behaviour.
    Rust,
    /// The same, and `#[non_exhaustive]`.
    RustNonExhaustive,
    /// An alias and free constants.
    Constants,
    /// A [`NewtypeGlobal`](EnumStyle::NewtypeGlobal) that has `|` and `&`.
    FlagsGlobal,
}

/// What a typedef becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AliasStyle {
    /// A `type`.
    Plain,
    /// A transparent tuple struct.
    Newtype,
    /// The same, with `Deref` and `DerefMut`.
    NewtypeDeref,
}

/// What a union becomes if one of its members is not `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UnionStyle {
    /// A struct of `__BindgenUnionField`s.
    Wrapper,
    /// A union of `ManuallyDrop`s.
    ManuallyDrop,
}

/// A trait that can be derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trait {
    /// `Debug`.
    Debug,
    /// `Default`. Where it cannot be derived, it gives zeroes.
    Default,
    /// `Copy` and `Clone`.
    Copy,
    /// `Hash`.
    Hash,
    /// `PartialOrd`, which needs `PartialEq`.
    PartialOrd,
    /// `Ord`, which needs `Eq` and `PartialOrd`.
    Ord,
    /// `PartialEq`.
    PartialEq,
    /// `Eq`, which needs `PartialEq`.
    Eq,
}

/// Who sees a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Visibility {
    /// Its module.
    Private,
    /// Its crate.
    Crate,
    /// Everyone.
    Public,
}
