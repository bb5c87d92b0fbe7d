//! The flags and keys that say how to read a C header, which `header` and `check-header` share.

use std::borrow::Borrow;
use std::path::PathBuf;

use lockstep_c::{Options, Standard};
use lockstep_core::{Diagnostic, Result};
use serde::Deserialize;

use super::Context;
use super::platforms::Platforms;
use crate::codes;

/// Adds the reading options to a job's struct, and has the macro `$declare` declare it.
// `#[serde(flatten)]` would let an unknown key pass, and would lose the line of a bad one.
macro_rules! reading_job {
    ($declare:ident, pub(crate) struct $name:ident { $($fields:tt)* }) => {
        $declare! {
            pub(crate) struct $name {
                $($fields)*
                /// The kind of header [default: c].
                #[cfg_attr(feature = "cli", arg(long))]
                dialect: Option<$crate::jobs::reading::Dialect>,
                /// Folders to search for includes.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(short = 'I', long, value_name = "DIR"))]
                include: Vec<std::path::PathBuf>,
                /// Macros to define.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(short = 'D', long, value_name = "NAME[=VALUE]"))]
                define: Vec<String>,
                /// Macros to undefine, after those are defined.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(short = 'U', long, value_name = "NAME"))]
                undefine: Vec<String>,
                /// Headers to read first, such as `stdio.h`.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "HEADER"))]
                pre_include: Vec<String>,
                /// Folders, or files, whose declarations count as the header's own.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
                also: Vec<std::path::PathBuf>,
                /// Keep only the names that match one of these regular expressions, whichever file declares them.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
                allow: Vec<String>,
                /// Leave out the names that match one of these regular expressions.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
                block: Vec<String>,
                /// The Rust triple whose macros and layouts apply. Several are checked together, or make one Rust file
                /// [default: x86_64-linux, or in a build script Cargo's TARGET].
                #[serde(default, deserialize_with = "crate::jobs::platforms::one_or_many")]
                #[cfg_attr(feature = "cli", arg(long, value_name = "TRIPLE"))]
                #[cfg_attr(feature = "cli", schemars(with = "Option<crate::jobs::platforms::OneOrMany>"))]
                platform: Vec<String>,
                /// The folder that holds the platform's C library. `TRIPLE=DIR` is for that platform alone.
                #[serde(default, deserialize_with = "crate::jobs::platforms::one_or_many")]
                #[cfg_attr(feature = "cli", arg(long, value_name = "[TRIPLE=]DIR"))]
                #[cfg_attr(feature = "cli", schemars(with = "Option<crate::jobs::platforms::OneOrMany>"))]
                sysroot: Vec<std::path::PathBuf>,
                /// Folders to search after those of `-I`. `TRIPLE=DIR` is for that platform alone.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long, value_name = "[TRIPLE=]DIR"))]
                isystem: Vec<std::path::PathBuf>,
                /// The language. Of C++, only the spelling of a C API is read [default: c, unless `--std` says c++].
                #[cfg_attr(feature = "cli", arg(short = 'x', long))]
                language: Option<$crate::jobs::reading::Language>,
                /// The edition, as for `-std=`: c89 to c23, c++98 to c++26, or their gnu kin [default: gnu17 or gnu++17].
                #[cfg_attr(feature = "cli", arg(long, value_name = "EDITION"))]
                std: Option<String>,
                /// Give each enum the smallest type that holds it, as GCC does for bare ARM.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long))]
                short_enums: bool,
                /// Ask `$CC`, or else `cc`, for the platform, the predefined macros and the system's folders.
                #[serde(default)]
                #[cfg_attr(feature = "cli", arg(long))]
                cc: bool,
            }
        }

        impl $name {
            fn reading(&self) -> $crate::jobs::reading::Reading<'_> {
                $crate::jobs::reading::Reading {
                    dialect: &self.dialect,
                    include: &self.include,
                    define: &self.define,
                    undefine: &self.undefine,
                    pre_include: &self.pre_include,
                    also: &self.also,
                    allow: &self.allow,
                    block: &self.block,
                    platform: &self.platform,
                    sysroot: &self.sysroot,
                    isystem: &self.isystem,
                    language: &self.language,
                    std: &self.std,
                    short_enums: &self.short_enums,
                    cc: &self.cc,
                }
            }
        }
    };
}

/// Declares the struct of a job that is no guard.
macro_rules! plain_job {
    ($job:item) => {
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        $job
    };
}

pub(super) use {plain_job, reading_job};

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(super) enum Dialect {
    /// C.
    C,
    /// PyTorch's generic THNN headers.
    Thnn,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema), schemars(rename = "HeaderLanguage"))]
#[serde(rename_all = "kebab-case")]
pub(super) enum Language {
    /// C.
    C,
    /// A C API in C++ spelling.
    #[serde(rename = "c++")]
    #[cfg_attr(feature = "cli", value(name = "c++"))]
    Cpp,
}

/// The fields that [`reading_job!`] adds.
pub(super) struct Reading<'a> {
    pub(super) dialect: &'a Option<Dialect>,
    pub(super) include: &'a [PathBuf],
    pub(super) define: &'a [String],
    pub(super) undefine: &'a [String],
    pub(super) pre_include: &'a [String],
    pub(super) also: &'a [PathBuf],
    pub(super) allow: &'a [String],
    pub(super) block: &'a [String],
    pub(super) platform: &'a [String],
    pub(super) sysroot: &'a [PathBuf],
    pub(super) isystem: &'a [PathBuf],
    pub(super) language: &'a Option<Language>,
    pub(super) std: &'a Option<String>,
    pub(super) short_enums: &'a bool,
    pub(super) cc: &'a bool,
}

impl Reading<'_> {
    /// The options for each platform.
    pub(super) fn options(&self, context: &Context<'_>) -> Result<Vec<Options>, Diagnostic> {
        let usage = |message: &str| Diagnostic::error(codes::USAGE, message);
        if *self.cc && self.std.is_some() {
            return Err(usage("with `cc`, the compiler chooses the edition of C: put `-std=` in `$CC`"));
        }
        let mut options = Options::default();
        if let Some(Dialect::Thnn) = self.dialect {
            options.dialect = lockstep_c::Dialect::Thnn;
        }
        if let Some(name) = self.std {
            options.standard = name.parse().map_err(|message: String| usage(&message))?;
        }
        match (self.language, options.standard.is_cpp) {
            (Some(Language::Cpp), false) if self.std.is_none() => options.standard = Standard::CPP,
            (Some(Language::Cpp), false) | (Some(Language::C), true) => {
                return Err(usage(&format!(
                    "`{}` is an edition of another language than `language` names",
                    options.standard
                )));
            }
            _ => {}
        }
        if options.standard.is_cpp && options.dialect == lockstep_c::Dialect::Thnn {
            return Err(usage("the THNN dialect is a dialect of C, and not of C++"));
        }
        options.short_enums = *self.short_enums;
        options.include = self.include.to_vec();
        options.define = self.define.to_vec();
        options.undefine = self.undefine.to_vec();
        options.pre_include = self.pre_include.to_vec();
        options.also = self.also.to_vec();
        options.allow = self.allow.to_vec();
        options.block = self.block.to_vec();
        let platforms =
            Platforms { names: self.platform, sysroots: self.sysroot, system_include: self.isystem, cc: *self.cc };
        platforms.options(&options, context)
    }
}

/// Reads a header once for each platform. If there are several, an error names its own.
pub(super) fn on_each_platform<O: Borrow<Options>, T>(all: &[O], read: impl Fn(&O) -> Result<T>) -> Result<Vec<T>> {
    let on_one = |options: &O| {
        let name_platform = |error: Diagnostic| match all.len() {
            1 => error,
            _ => error.note(format!("this is on {}", options.borrow().platform)),
        };
        read(options).map_err(|errors| errors.into_iter().map(name_platform).collect())
    };
    all.iter().map(on_one).collect()
}
