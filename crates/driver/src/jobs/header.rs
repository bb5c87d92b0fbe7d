//! The `header` command and job.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Diagnostics, Result};
use lockstep_headers::{Bindings, Header, Options};
use serde::Deserialize;

use super::platforms::{self, Platforms};
use super::{Context, Job, Outcome, Output};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct HeaderJob {
    /// The header to read.
    #[cfg_attr(feature = "cli", arg(value_name = "FILE.h"))]
    input: PathBuf,
    /// What to generate [default: json].
    #[cfg_attr(feature = "cli", arg(short, long))]
    target: Option<Target>,
    /// The kind of header [default: c].
    #[cfg_attr(feature = "cli", arg(long))]
    dialect: Option<Dialect>,
    /// Folders to search for includes.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(short = 'I', long, value_name = "DIR"))]
    include: Vec<PathBuf>,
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
    also: Vec<PathBuf>,
    /// Keep only the names that match one of these regular expressions, whichever file declares them.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
    allow: Vec<String>,
    /// Leave out the names that match one of these regular expressions.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
    block: Vec<String>,
    /// The Rust triple whose macros and layouts apply. Several make one Rust file for all of them
    /// [default: x86_64-linux, or in a build script Cargo's TARGET].
    #[serde(default, deserialize_with = "platforms::one_or_many")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TRIPLE"), schemars(with = "Option<platforms::OneOrMany>"))]
    platform: Vec<String>,
    /// The folder that holds the platform's C library. `TRIPLE=DIR` is for that platform alone.
    #[serde(default, deserialize_with = "platforms::one_or_many")]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "[TRIPLE=]DIR"),
        schemars(with = "Option<platforms::OneOrMany>")
    )]
    sysroot: Vec<PathBuf>,
    /// Folders to search after those of `-I`. `TRIPLE=DIR` is for that platform alone.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "[TRIPLE=]DIR"))]
    isystem: Vec<PathBuf>,
    /// The edition of C, as for `-std=`: c89 to c23, or gnu89 to gnu23 [default: gnu17].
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
    /// Your own Jinja template over the model that `-t json` prints.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    template: Option<PathBuf>,
    /// The file to write, instead of standard output.
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE"))]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema), schemars(rename = "HeaderTarget"))]
#[serde(rename_all = "kebab-case")]
enum Target {
    /// The declarations, with layouts and values.
    Json,
    /// Rust bindings.
    Rust,
    /// A Python module over ctypes.
    Ctypes,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum Dialect {
    /// C.
    C,
    /// PyTorch's generic THNN headers.
    Thnn,
}

/// Up to this many declarations that are left out get a warning each, outside a build script.
const MOST_SINGLE_WARNINGS: usize = 10;
/// How many of them a build script names for each reason. Cargo repeats its warnings on every build.
const MOST_NAMES_IN_A_BUILD: usize = 5;

impl HeaderJob {
    /// The options for each platform.
    fn options(&self, context: &Context<'_>) -> Result<Vec<Options>, Diagnostic> {
        let usage = |message: &str| Diagnostic::error("usage", message);
        if self.template.is_some() && self.target.is_some() {
            return Err(usage("`template` and `target` both choose what to generate: give one of them"));
        }
        if self.cc && self.std.is_some() {
            return Err(usage("with `cc`, the compiler chooses the edition of C: put `-std=` in `$CC`"));
        }
        let mut options = Options::default();
        if let Some(Dialect::Thnn) = self.dialect {
            options.dialect = lockstep_headers::Dialect::Thnn;
        }
        if let Some(name) = &self.std {
            options.standard = name.parse().map_err(|message: String| usage(&message))?;
        }
        options.short_enums = self.short_enums;
        options.include = self.include.clone();
        options.define = self.define.clone();
        options.undefine = self.undefine.clone();
        options.pre_include = self.pre_include.clone();
        options.also = self.also.clone();
        options.allow = self.allow.clone();
        options.block = self.block.clone();
        let platforms =
            Platforms { names: &self.platform, sysroots: &self.sysroot, system_include: &self.isystem, cc: self.cc };
        let all = platforms.options(&options, context)?;
        if all.len() > 1 && !matches!(self.target, Some(Target::Rust)) {
            return Err(usage("only Rust bindings can be for several platforms: use `-t rust`, or one job for each"));
        }
        Ok(all)
    }

    fn parse(&self, context: &Context<'_>) -> Result<Vec<Header>> {
        let all = self.options(context)?;
        let parse = |options: &Options| {
            let name_platform = |error: Diagnostic| match all.len() {
                1 => error,
                _ => error.note(format!("this is on {}", options.platform)),
            };
            Header::parse(&self.input, options, &context.loader)
                .map_err(|errors| errors.into_iter().map(name_platform).collect())
        };
        all.iter().map(parse).collect()
    }
}

fn left_out(bindings: &Bindings, context: &Context<'_>) -> Vec<Diagnostic> {
    match context.settings.target {
        Some(_) => Vec::from_iter(bindings.summary(MOST_NAMES_IN_A_BUILD)),
        None if bindings.warnings.len() > MOST_SINGLE_WARNINGS => Vec::from_iter(bindings.summary(usize::MAX)),
        None => bindings.warnings.to_vec(),
    }
}

impl Job for HeaderJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let headers = self.parse(context)?;
        let mut diagnostics: Diagnostics = headers.iter().flat_map(Header::warnings).cloned().collect();
        let mut text_of = |bindings: Bindings| {
            let in_header = |warning: Diagnostic| warning.in_file(&self.input);
            diagnostics.extend(left_out(&bindings, context).into_iter().map(in_header));
            bindings.text
        };
        let text = match (context.template(self.template.as_ref())?, self.target.unwrap_or(Target::Json)) {
            (Some(template), _) => template.render(&headers[0].model())?,
            (None, Target::Json) => headers[0].json(),
            (None, Target::Rust) => text_of(Header::portable_rust(&headers)?),
            (None, Target::Ctypes) => text_of(headers[0].ctypes()?),
        };
        Ok(Outcome { diagnostics, ..Output::generated(self.output.clone(), text).into() })
    }
}
