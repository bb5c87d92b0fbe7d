//! The `cwrap` command and job.

use std::path::PathBuf;

use lockstep_core::{Loader, Result};
use lockstep_headers::cwrap::{self, Overloads};
use serde_json::{Value, json};

use super::{Context, Job, Outcome, Output, generator_job, pairs};

generator_job! {
    pub(crate) struct CwrapJob {
        /// The file to read.
        #[cfg_attr(feature = "cli", arg(value_name = "FILE"))]
        input: PathBuf,
        /// Keep a repeated overload if making its last arguments keyword-only tells it apart.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long))]
        allow_kwarg: bool,
        /// Ignore an argument named `self` when comparing overloads.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long))]
        remove_self: bool,
        /// What a type counts as when comparing overloads.
        #[serde(default, deserialize_with = "pairs::from_mapping")]
        #[cfg_attr(feature = "cli", arg(long = "signature", value_name = "TYPE=SIG", value_parser = pairs::from_flag))]
        #[cfg_attr(feature = "cli", schemars(with = "std::collections::BTreeMap<String, String>"))]
        signatures: Vec<(String, String)>,
    }
}

impl Job for CwrapJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let mut overloads = Overloads::default();
        overloads.allow_kwarg = self.allow_kwarg;
        overloads.remove_self = self.remove_self;
        overloads.signatures = self.signatures.iter().cloned().collect();
        let declarations = Value::from(cwrap::parse(&context.loader.read(&self.input)?, &overloads)?);
        let outputs = match context.template(self.template.as_ref())? {
            Some(template) => template.outputs(&json!({ "declarations": declarations }), self.output.as_deref())?,
            None => vec![Output::generated(self.output.clone(), format!("{declarations:#}\n"))],
        };
        Ok(outputs.into())
    }
}
