//! The `header` command and job.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Diagnostics, Result};
use lockstep_headers::{Bindings, Header, Options};
use serde::Deserialize;

use super::reading::{on_each_platform, reading_job};
use super::shaping::shaping_job;
use super::{Context, Job, Outcome, Output, TemplateOptions};
use crate::codes;

reading_job! {
    shaping_job,
    pub(crate) struct HeaderJob {
        /// The header to read.
        #[cfg_attr(feature = "cli", arg(value_name = "FILE.h"))]
        input: PathBuf,
        /// What to generate [default: json].
        #[cfg_attr(feature = "cli", arg(short, long))]
        target: Option<Target>,
        #[cfg_attr(feature = "cli", command(flatten))]
        template: Option<TemplateOptions>,
        /// The file to write, instead of standard output.
        #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE"))]
        output: Option<PathBuf>,
    }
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

/// Up to this many declarations that are left out get a warning each, outside a build script.
const MOST_SINGLE_WARNINGS: usize = 10;
/// How many of them a build script names for each reason. Cargo repeats its warnings on every build.
const MOST_NAMES_IN_A_BUILD: usize = 5;

impl HeaderJob {
    /// The options for each platform.
    fn options(&self, context: &Context<'_>) -> Result<Vec<Options>, Diagnostic> {
        let usage = |message: &str| Diagnostic::error(codes::USAGE, message);
        if self.template.is_some() && self.target.is_some() {
            return Err(usage("`template` and `target` both choose what to generate: give one of them"));
        }
        let mut all: Vec<Options> = self.reading().options(context)?.into_iter().map(Options::from).collect();
        for options in &mut all {
            self.shape(options)?;
        }
        if all.iter().any(|options| options.style.is_some()) && !matches!(self.target, Some(Target::Rust)) {
            return Err(usage("bindgen's style is for Rust bindings: add `-t rust`"));
        }
        if all.len() > 1 && !matches!(self.target, Some(Target::Rust)) {
            return Err(usage("only Rust bindings can be for several platforms: use `-t rust`, or one job for each"));
        }
        Ok(all)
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
        let headers =
            on_each_platform(&self.options(context)?, |options| Header::parse(&self.input, options, &context.loader))?;
        let mut diagnostics: Diagnostics = headers.iter().flat_map(Header::warnings).cloned().collect();
        if let Some(template) = context.template(self.template.as_ref())? {
            let outputs = template.outputs(&headers[0].model_with_places(), self.output.as_deref())?;
            return Ok(Outcome { diagnostics, ..outputs.into() });
        }
        let mut text_of = |bindings: Bindings| {
            let in_header = |warning: Diagnostic| warning.in_file(&self.input);
            diagnostics.extend(left_out(&bindings, context).into_iter().map(in_header));
            bindings.text
        };
        let text = match self.target.unwrap_or(Target::Json) {
            Target::Json => headers[0].json(),
            Target::Rust => text_of(Header::portable_rust(&headers)?),
            Target::Ctypes => text_of(headers[0].ctypes()?),
        };
        Ok(Outcome { diagnostics, ..Output::generated(self.output.clone(), text).into() })
    }
}
