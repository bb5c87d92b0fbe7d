//! The `registry` command and job.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Result, Slashed};
use lockstep_stubs::registry::{self, Options, Registry};

use super::{Context, Job, Outcome, Output, generator_job, pairs};
use crate::codes;

generator_job! {
    pub(crate) struct RegistryJob {
        /// The folders to search, with everything below them, or single files.
        #[cfg_attr(feature = "cli", arg(required = true, value_name = "DIR"))]
        inputs: Vec<PathBuf>,
        /// The classes that gain the methods.
        #[cfg_attr(feature = "cli", arg(long = "owner", required = true, value_name = "CLASS"))]
        owners: Vec<String>,
        /// The decorator that registers a class [default: functional_datapipe].
        #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
        decorator: Option<String>,
        /// The owner's method that registers a class [default: register_datapipe_as_function].
        #[cfg_attr(feature = "cli", arg(long, value_name = "METHOD"))]
        register: Option<String>,
        /// Return types other than the owner, by `method` or `Owner.method`.
        #[serde(default, deserialize_with = "pairs::from_mapping")]
        #[cfg_attr(feature = "cli", arg(long, value_name = "METHOD=TYPE", value_parser = pairs::from_flag))]
        #[cfg_attr(feature = "cli", schemars(with = "std::collections::BTreeMap<String, String>"))]
        returns: Vec<(String, String)>,
        /// Files and folders not to search, by name or by the end of their path.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
        exclude: Vec<PathBuf>,
        /// Methods to leave out, as `method` or `Owner.method`.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long, value_name = "METHOD"))]
        skip: Vec<String>,
        /// More folders in which to follow imports, like entries of `sys.path`.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long = "root", value_name = "DIR"))]
        roots: Vec<PathBuf>,
        /// A `.pyi.in` file, whose `${OwnerMethods}` placeholders get the methods.
        #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
        fill: Option<PathBuf>,
        /// Other placeholders for methods, each with its owner.
        #[serde(default, deserialize_with = "pairs::from_mapping")]
        #[cfg_attr(feature = "cli", arg(long = "placeholder", value_name = "NAME=CLASS", value_parser = pairs::from_flag))]
        #[cfg_attr(feature = "cli", schemars(with = "std::collections::BTreeMap<String, String>"))]
        placeholders: Vec<(String, String)>,
        /// Placeholders that get the text of a Python file.
        #[serde(default, deserialize_with = "pairs::from_mapping")]
        #[cfg_attr(feature = "cli", arg(long = "include", value_name = "NAME=FILE", value_parser = pairs::from_flag))]
        #[cfg_attr(feature = "cli", schemars(with = "std::collections::BTreeMap<String, String>"))]
        includes: Vec<(String, String)>,
    }
}

impl RegistryJob {
    fn options(&self) -> Result<Options, Diagnostic> {
        if self.inputs.is_empty() || self.owners.is_empty() {
            return Err(Diagnostic::error(codes::USAGE, "a registry needs at least one input and one owner"));
        }
        if self.template.is_some() && self.fill.is_some() {
            return Err(Diagnostic::error(
                codes::USAGE,
                "`template` and `fill` both lay out the file: give one of them",
            ));
        }
        if self.fill.is_none() && !(self.placeholders.is_empty() && self.includes.is_empty()) {
            return Err(Diagnostic::error(
                codes::USAGE,
                "there are no placeholders without a `.pyi.in`: give it as `fill`",
            ));
        }
        let mut options = Options::new(&self.inputs, &self.owners);
        options.decorator = self.decorator.clone().unwrap_or(options.decorator);
        options.register = self.register.clone().unwrap_or(options.register);
        options.returns = self.returns.iter().cloned().collect();
        options.exclude = self.exclude.clone();
        options.skip = self.skip.clone();
        options.roots = self.roots.clone();
        options.fill = self.fill.clone();
        options.placeholders = self.placeholders.iter().cloned().collect();
        options.includes = self.includes.iter().map(|(name, file)| (name.clone(), file.into())).collect();
        Ok(options)
    }
}

impl Job for RegistryJob {
    fn is_parallel(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let registry = Registry::load(&context.loader, &self.options()?)?;
        let mut outputs = match context.template(self.template.as_ref())? {
            Some(template) => template.outputs(&registry, self.output.as_deref())?,
            None => vec![Output::generated(self.output.clone(), registry.render()?)],
        };
        for Output { path, text, .. } in &mut outputs {
            let Some(path) = path.as_ref().filter(|path| path.extension().is_some_and(|it| it == "pyi")) else {
                continue;
            };
            let previous = context.previous_output(path)?;
            if previous.is_some_and(|it| !it.text().trim().is_empty() && !registry::is_generated(it.text())) {
                let message = format!("`{}` was written by hand, and is not overwritten", path.slashed());
                let help = "delete it, or rename it to a `.pyi.in` and give that as `fill`";
                return Err(Diagnostic::error(codes::HAND_WRITTEN_STUB, message).in_file(path).help(help).into());
            }
            *text = registry::with_banner(std::mem::take(text));
        }
        let mut outcome = Outcome::from(outputs);
        outcome.diagnostics.extend(registry.warnings().iter().cloned());
        Ok(outcome)
    }
}
