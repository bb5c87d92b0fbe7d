//! The flags and keys of `header` that choose names by kind, and that shape Rust in bindgen's style.

use lockstep_core::Diagnostic;
use lockstep_headers::style::{EnumStyle, RustStyle, Trait};
use serde::Deserialize;

use crate::codes;

/// Adds those options to a job's struct, and declares it.
macro_rules! shaping_job {
    (pub(crate) struct $name:ident { $($fields:tt)* }) => {
        $crate::jobs::reading::plain_job! {
            pub(crate) struct $name {
                $($fields)*
                /// As `allow`, for types.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                allow_type: Vec<String>,
                /// As `allow`, for functions.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                allow_function: Vec<String>,
                /// As `allow`, for variables and constants.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                allow_var: Vec<String>,
                /// As `allow`, for files, by path.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                allow_file: Vec<String>,
                /// As `block`, for types. Rust names such a type and leaves it to you to define.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                block_type: Vec<String>,
                /// As `block`, for functions.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                block_function: Vec<String>,
                /// As `block`, for variables and constants.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                block_var: Vec<String>,
                /// As `block`, for files, by path.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Patterns for one kind of name"))]
                block_file: Vec<String>,
                /// The names and types of Rust bindings. The options below need `bindgen` [default: lockstep].
                #[cfg_attr(feature = "cli", arg(long, value_name = "STYLE", help_heading = "Rust in the style of bindgen"))]
                style: Option<$crate::jobs::shaping::StyleName>,
                /// What enums become: consts, module, newtype, newtype-global, flags, rust or rust-non-exhaustive.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "[REGEX=]STYLE", help_heading = "Rust in the style of bindgen"))]
                enum_style: Vec<String>,
                /// The type of integer macros, such as `c_int` or `u8`. `signed` is `i32` or `i64`, and is for all macros.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "[REGEX=]TYPE", help_heading = "Rust in the style of bindgen"))]
                macro_type: Vec<String>,
                /// A standard trait to derive wherever that compiles, or with a pattern any derive for those types.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "[REGEX=]TRAIT", help_heading = "Rust in the style of bindgen"))]
                derive: Vec<String>,
                /// A standard trait not to derive.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "[REGEX=]TRAIT", help_heading = "Rust in the style of bindgen"))]
                no_derive: Vec<String>,
                /// A new name for items and enumerators. `$1` is the pattern's first group.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX=NAME", help_heading = "Rust in the style of bindgen"))]
                rename: Vec<String>,
                /// Types that become plain bytes.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX", help_heading = "Rust in the style of bindgen"))]
                opaque: Vec<String>,
                /// A line of Rust for the start of the file.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "LINE", help_heading = "Rust in the style of bindgen"))]
                raw_line: Vec<String>,
                /// The module that has `c_int` and its kin, such as `libc`.
                #[cfg_attr(feature = "cli", arg(long, value_name = "PATH", help_heading = "Rust in the style of bindgen"))]
                ctypes_prefix: Option<String>,
                /// The oldest Rust that must compile the bindings [default: 1.82].
                #[cfg_attr(feature = "cli", arg(long, value_name = "1.N", help_heading = "Rust in the style of bindgen"))]
                rust_version: Option<String>,
                /// Start paths with `core`, and not with `std`.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, help_heading = "Rust in the style of bindgen"))]
                use_core: bool,
                /// Make strings `&CStr`, and not `&[u8; N]`.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, help_heading = "Rust in the style of bindgen"))]
                c_strings: bool,
                /// Put no enum's name before its enumerators'.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, help_heading = "Rust in the style of bindgen"))]
                no_enum_prefix: bool,
                /// Assert no sizes, alignments or offsets.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, help_heading = "Rust in the style of bindgen"))]
                no_layout_tests: bool,
                /// Keep no doc comments.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, help_heading = "Rust in the style of bindgen"))]
                no_comments: bool,
                /// Write only the types that are asked for, and leave those that they need to you.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, help_heading = "Rust in the style of bindgen"))]
                no_recursion: bool,
            }
        }

        impl $name {
            fn shape(&self, options: &mut lockstep_headers::Options) -> Result<(), Diagnostic> {
                use lockstep_headers::NameKind::{File, Function, Type, Variable};
                let by_kind = |lists: [&Vec<String>; 4]| {
                    let kinds = [Type, Function, Variable, File].into_iter().zip(lists);
                    kinds.flat_map(|(kind, list)| list.iter().map(move |text| (kind, text.clone()))).collect()
                };
                options.allow_by_kind = by_kind([&self.allow_type, &self.allow_function, &self.allow_var, &self.allow_file]);
                options.block_by_kind = by_kind([&self.block_type, &self.block_function, &self.block_var, &self.block_file]);
                let shaping = $crate::jobs::shaping::Shaping {
                    enum_style: &self.enum_style,
                    macro_type: &self.macro_type,
                    derive: &self.derive,
                    no_derive: &self.no_derive,
                    rename: &self.rename,
                    opaque: &self.opaque,
                    raw_line: &self.raw_line,
                    ctypes_prefix: self.ctypes_prefix.as_deref(),
                    rust_version: self.rust_version.as_deref(),
                    use_core: self.use_core,
                    c_strings: self.c_strings,
                    no_enum_prefix: self.no_enum_prefix,
                    no_layout_tests: self.no_layout_tests,
                    no_comments: self.no_comments,
                    no_recursion: self.no_recursion,
                };
                options.style = shaping.style(self.style)?;
                Ok(())
            }
        }
    };
}

pub(super) use shaping_job;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(super) enum StyleName {
    /// C's own names, and constants with their C types.
    Lockstep,
    /// What code that was written against bindgen expects.
    Bindgen,
}

const ENUM_STYLES: [(&str, EnumStyle); 7] = [
    ("consts", EnumStyle::Constants),
    ("module", EnumStyle::Module),
    ("newtype", EnumStyle::Newtype),
    ("newtype-global", EnumStyle::NewtypeGlobal),
    ("flags", EnumStyle::Flags),
    ("rust", EnumStyle::Rust),
    ("rust-non-exhaustive", EnumStyle::RustNonExhaustive),
];

const TRAITS: [(&str, Trait); 8] = [
    ("Copy", Trait::Copy),
    ("Debug", Trait::Debug),
    ("Default", Trait::Default),
    ("Eq", Trait::Eq),
    ("Hash", Trait::Hash),
    ("Ord", Trait::Ord),
    ("PartialEq", Trait::PartialEq),
    ("PartialOrd", Trait::PartialOrd),
];

/// The fields of [`shaping_job!`] that need bindgen's style.
#[derive(Default, PartialEq)]
pub(super) struct Shaping<'a> {
    pub(super) enum_style: &'a [String],
    pub(super) macro_type: &'a [String],
    pub(super) derive: &'a [String],
    pub(super) no_derive: &'a [String],
    pub(super) rename: &'a [String],
    pub(super) opaque: &'a [String],
    pub(super) raw_line: &'a [String],
    pub(super) ctypes_prefix: Option<&'a str>,
    pub(super) rust_version: Option<&'a str>,
    pub(super) use_core: bool,
    pub(super) c_strings: bool,
    pub(super) no_enum_prefix: bool,
    pub(super) no_layout_tests: bool,
    pub(super) no_comments: bool,
    pub(super) no_recursion: bool,
}

impl Shaping<'_> {
    pub(super) fn style(&self, name: Option<StyleName>) -> Result<Option<RustStyle>, Diagnostic> {
        if !matches!(name, Some(StyleName::Bindgen)) {
            let error =
                Diagnostic::error(codes::USAGE, "an option that shapes Rust is given, and the style is not bindgen's");
            return if *self == Shaping::default() { Ok(None) } else { Err(error.help("add `--style bindgen`")) };
        }
        let mut style = RustStyle::default();
        self.add_rules(&mut style)?;
        self.add_derives(&mut style)?;
        if let Some(version) = self.rust_version {
            let minor = version.strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse().ok());
            let wrong = || Diagnostic::error(codes::USAGE, format!("`{version}` is no release of Rust from 1.51 on"));
            style.rust_minor = minor.filter(|&minor| minor >= 51).ok_or_else(wrong)?;
        }
        (style.opaque, style.raw_lines) = (self.opaque.to_vec(), self.raw_line.to_vec());
        style.ctypes_prefix = self.ctypes_prefix.map(str::to_owned);
        style.use_core = self.use_core;
        style.c_strings = self.c_strings;
        style.enum_prefixes = !self.no_enum_prefix;
        style.layout_tests = !self.no_layout_tests;
        style.comments = !self.no_comments;
        style.recursive = !self.no_recursion;
        Ok(Some(style))
    }

    fn add_rules(&self, style: &mut RustStyle) -> Result<(), Diagnostic> {
        for (pattern, name) in rules(self.enum_style) {
            match (pattern, one_of(&ENUM_STYLES, name)?) {
                (Some(pattern), chosen) => style.enums.push((pattern, chosen)),
                (None, chosen) => style.default_enum = chosen,
            }
        }
        for rule in rules(self.macro_type) {
            match rule {
                (None, "signed") => style.signed_macros = true,
                (pattern, ty) => style.macro_types.push((pattern.unwrap_or_else(|| ".*".to_owned()), ty.to_owned())),
            }
        }
        for (pattern, name) in rules(self.rename) {
            let missing =
                || Diagnostic::error(codes::USAGE, format!("the rename `{name}` is not of the form REGEX=NAME"));
            style.renames.push((pattern.ok_or_else(missing)?, name.to_owned()));
        }
        Ok(())
    }

    fn add_derives(&self, style: &mut RustStyle) -> Result<(), Diagnostic> {
        for rule in rules(self.derive) {
            match rule {
                (Some(pattern), name) => style.extra_derives.push((pattern, name.to_owned())),
                (None, name) => style.derives.extend(match one_of(&TRAITS, name)? {
                    Trait::Ord => vec![Trait::Ord, Trait::PartialOrd, Trait::Eq, Trait::PartialEq],
                    chosen @ (Trait::Eq | Trait::PartialOrd) => vec![chosen, Trait::PartialEq],
                    chosen => vec![chosen],
                }),
            }
        }
        for (pattern, name) in rules(self.no_derive) {
            match (pattern, one_of(&TRAITS, name)?) {
                (Some(pattern), chosen) => style.withheld.push((pattern, chosen)),
                (None, chosen) => style.derives.retain(|&other| other != chosen),
            }
        }
        Ok(())
    }
}

/// Each `[REGEX=]VALUE`, in two.
fn rules(list: &[String]) -> impl Iterator<Item = (Option<String>, &str)> {
    list.iter()
        .map(|rule| rule.rsplit_once('=').map_or((None, &**rule), |(pattern, value)| (Some(pattern.to_owned()), value)))
}

fn one_of<T: Copy>(table: &[(&str, T)], name: &str) -> Result<T, Diagnostic> {
    let found = table.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
    found.ok_or_else(|| {
        let names: Vec<&str> = table.iter().map(|&(known, _)| known).collect();
        Diagnostic::error(codes::USAGE, format!("`{name}` is none of {}", names.join(", ")))
    })
}
