//! A style with its patterns compiled, and the hooks that come before them.

use std::borrow::Cow;

use lockstep_core::Diagnostic;
use lockstep_core::language::rust;

use super::patterns::{Renames, Table};
use crate::NameKind;
use crate::style::{AliasStyle, EnumStyle, Hooks, RustStyle, Trait, UnionStyle};
use lockstep_c::Patterns;

/// Releases of Rust 1, by what they brought.
pub(super) mod since {
    pub(in super::super) const CONST_C_STRINGS: u64 = 59;
    pub(in super::super) const CORE_C_TYPES: u64 = 64;
    pub(in super::super) const OFFSET_OF: u64 = 77;
    pub(in super::super) const C_STRING_LITERALS: u64 = 77;
    pub(in super::super) const UNSAFE_EXTERN: u64 = 82;
    pub(in super::super) const ABIS: [(&str, u64); 4] =
        [("efiapi", 68), ("C-unwind", 71), ("thiscall", 73), ("vectorcall", u64::MAX)];
}

pub(super) struct Rules<'a> {
    pub(super) hooks: &'a dyn Hooks,
    pub(super) opaque: Patterns,
    pub(super) must_use: Patterns,
    pub(super) renames: Renames<'a>,
    pub(super) enums: Table<'a, EnumStyle>,
    pub(super) aliases: Table<'a, AliasStyle>,
    pub(super) unions: Table<'a, UnionStyle>,
    pub(super) macro_types: Table<'a, String>,
    pub(super) withheld: Table<'a, Trait>,
    pub(super) extra_derives: Table<'a, String>,
    pub(super) abis: Table<'a, String>,
    /// `::std` or `::core`.
    pub(super) std: &'static str,
    /// The module that has `c_int`.
    pub(super) c_types: &'a str,
    /// The module that has `c_void`.
    pub(super) c_void: &'a str,
}

impl<'a> Rules<'a> {
    pub(super) fn new(style: &'a RustStyle, hooks: &'a dyn Hooks) -> Result<Self, Diagnostic> {
        let module =
            |is_core| style.ctypes_prefix.as_deref().unwrap_or(if is_core { "::core::ffi" } else { "::std::os::raw" });
        Ok(Rules {
            hooks,
            opaque: Patterns::new(&style.opaque)?,
            must_use: Patterns::new(&style.must_use)?,
            renames: Renames::new(&style.renames)?,
            enums: Table::new(&style.enums)?,
            aliases: Table::new(&style.aliases)?,
            unions: Table::new(&style.unions)?,
            macro_types: Table::new(&style.macro_types)?,
            withheld: Table::new(&style.withheld)?,
            extra_derives: Table::new(&style.extra_derives)?,
            abis: Table::new(&style.abis)?,
            std: if style.use_core { "::core" } else { "::std" },
            c_types: module(style.use_core && style.rust_minor >= since::CORE_C_TYPES),
            c_void: module(style.use_core),
        })
    }

    /// What an item is called in the output.
    pub(super) fn item_name(&self, kind: NameKind, name: &str) -> String {
        let renamed = self.hooks.item_name(kind, name).or_else(|| self.renames.apply(name));
        identifier(renamed.as_deref().unwrap_or(name)).into_owned()
    }
}

/// `name`, with `_` after it if Rust has a use for it, or once had, or if it holds a `$`.
pub(super) fn identifier(name: &str) -> Cow<'_, str> {
    #[rustfmt::skip]
    let is_taken = name.len() <= 8 && (rust::is_raw_keyword(name) || rust::is_reserved(name) || matches!(
        name,
        "alignof" | "offsetof" | "proc" | "pure" | "sizeof" | "bool" | "str" | "f32" | "f64" | "isize" | "usize"
            | "i8" | "i16" | "i32" | "i64" | "i128" | "u8" | "u16" | "u32" | "u64" | "u128"
    ));
    if is_taken || name.contains('$') { (name.replace('$', "_") + "_").into() } else { name.into() }
}
