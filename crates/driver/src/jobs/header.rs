//! The `header` command and job.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Diagnostics, Result};
use lockstep_headers::{Compiler, Header, Options};
use serde::Deserialize;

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
    /// Whose macros and layouts apply: x86_64-linux or aarch64-linux [default: x86_64-linux].
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    platform: Option<String>,
    /// The folder that holds the platform's `usr/include` [default: /].
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    sysroot: Option<PathBuf>,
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
    /// C17 with GNU extensions.
    C,
    /// PyTorch's generic THNN headers.
    Thnn,
}

impl HeaderJob {
    fn options(&self) -> Result<Options, Diagnostic> {
        let usage = |message: &str| Diagnostic::error("usage", message);
        if self.template.is_some() && self.target.is_some() {
            return Err(usage("`template` and `target` both choose what to generate: give one of them"));
        }
        if self.cc && (self.platform.is_some() || self.sysroot.is_some()) {
            return Err(usage(
                "with `cc`, the compiler chooses the platform and the sysroot: put its options in `$CC`",
            ));
        }
        let mut options = Options::default();
        if let Some(Dialect::Thnn) = self.dialect {
            options.dialect = lockstep_headers::Dialect::Thnn;
        }
        if let Some(name) = &self.platform {
            options.platform = name.parse().map_err(|message: String| usage(&message))?;
        }
        if self.cc {
            options.compiler = Some(Compiler::ask(std::env::var("CC").as_deref().unwrap_or("cc"))?);
        }
        options.sysroot = self.sysroot.clone();
        options.include = self.include.clone();
        options.define = self.define.clone();
        options.undefine = self.undefine.clone();
        options.pre_include = self.pre_include.clone();
        options.also = self.also.clone();
        options.allow = self.allow.clone();
        options.block = self.block.clone();
        Ok(options)
    }
}

impl Job for HeaderJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let header = Header::parse(&self.input, &self.options()?, &context.loader)?;
        let mut diagnostics: Diagnostics = header.warnings().iter().cloned().collect();
        let mut text_of = |bindings: lockstep_headers::Bindings| {
            diagnostics.extend(bindings.warnings);
            bindings.text
        };
        let text = match (context.template(self.template.as_ref())?, self.target.unwrap_or(Target::Json)) {
            (Some(template), _) => template.render(&header.model())?,
            (None, Target::Json) => header.json(),
            (None, Target::Rust) => text_of(header.rust()?),
            (None, Target::Ctypes) => text_of(header.ctypes()?),
        };
        Ok(Outcome { diagnostics, ..Output::generated(self.output.clone(), text).into() })
    }
}
