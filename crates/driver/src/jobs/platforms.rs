//! Which platforms a job on a C header is for, and where each one's C library is.

use std::path::{Path, PathBuf};

use lockstep_c::{Compiler, Dialect, Options, Platform};
use lockstep_core::Diagnostic;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Context;
use crate::codes;

/// The flags that choose platforms.
pub(super) struct Platforms<'a> {
    pub(super) names: &'a [String],
    /// Each is `DIR` or `TRIPLE=DIR`, here and in `system_include`.
    pub(super) sysroots: &'a [PathBuf],
    pub(super) system_include: &'a [PathBuf],
    pub(super) cc: bool,
}

/// A manifest key that takes one value or a list.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

pub(super) fn one_or_many<'de, D: Deserializer<'de>, T: From<String>>(from: D) -> Result<Vec<T>, D::Error> {
    Ok(match Option::deserialize(from).map_err(|_| D::Error::custom("expected a string or a list of strings"))? {
        None => Vec::new(),
        Some(OneOrMany::One(value)) => vec![value.into()],
        Some(OneOrMany::Many(values)) => values.into_iter().map(T::from).collect(),
    })
}

fn usage(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::USAGE, message)
}

impl Platforms<'_> {
    /// `common` once for each platform: those named, or else the one being built for, or else the default.
    pub(super) fn options(&self, common: &Options, context: &Context<'_>) -> Result<Vec<Options>, Diagnostic> {
        let follows_build = self.names.is_empty() && common.dialect == Dialect::C;
        let built_for = context.settings.target.filter(|_| follows_build);
        if self.cc {
            return Ok(vec![self.for_compiler(common, built_for, context)?]);
        }
        let mut all: Vec<Options> = Vec::new();
        for name in self.names.iter().map(String::as_str).chain(built_for) {
            let mut options = common.clone();
            options.set_triple(name).map_err(usage)?;
            if all.iter().all(|other| other.platform != options.platform) {
                all.push(options);
            }
        }
        if all.is_empty() {
            all.push(common.clone());
        }
        all.iter_mut().for_each(|options| self.add_library(options, context));
        Ok(all)
    }

    fn add_library(&self, options: &mut Options, context: &Context<'_>) {
        options.system_include = folders_for(options.platform, self.system_include);
        options.sysroot = folders_for(options.platform, self.sysroots).pop();
        if options.sysroot.is_none() {
            // The library reads them.
            options.platform.variables().into_iter().for_each(|name| _ = context.variable(name));
        }
    }

    fn for_compiler(
        &self,
        common: &Options,
        built_for: Option<&str>,
        context: &Context<'_>,
    ) -> Result<Options, Diagnostic> {
        if !(self.names.is_empty() && self.sysroots.is_empty()) {
            return Err(usage(
                "with `cc`, the compiler chooses the platform and the sysroot: put its options in `$CC`",
            ));
        }
        // In the order in which the `cc` crate reads them.
        let for_target =
            built_for.map(|it| [format!("CC_{it}"), format!("CC_{}", it.replace('-', "_")), "TARGET_CC".into()]);
        let mut names = for_target.into_iter().flatten().chain(["CC".to_owned()]);
        let command = names.find_map(|name| context.variable(&name)).unwrap_or_else(|| "cc".to_owned());
        let mut compiler = Compiler::ask(&command)?;
        if let Some(triple) = built_for
            && !compiler.assume(triple.parse().map_err(usage)?)
        {
            let message =
                format!("the compiler `{command}` is for {}, but the build is for {triple}", compiler.platform());
            return Err(usage(message).help(format!("name a compiler for it in `CC_{}`", triple.replace('-', "_"))));
        }
        let mut options = common.clone();
        options.system_include = folders_for(compiler.platform(), self.system_include);
        options.compiler = Some(compiler);
        Ok(options)
    }
}

/// The folders that are given for every platform, and then those given for this one.
fn folders_for(platform: Platform, given: &[PathBuf]) -> Vec<PathBuf> {
    fn split(path: &Path) -> Option<(Platform, &str)> {
        let (name, folder) = path.to_str()?.split_once('=')?;
        Some((name.parse().ok()?, folder))
    }
    let own = given.iter().filter_map(|path| split(path)).filter(|&(named, _)| named == platform);
    given.iter().filter(|path| split(path).is_none()).cloned().chain(own.map(|(_, folder)| folder.into())).collect()
}
