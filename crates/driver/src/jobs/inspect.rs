//! The `inspect` command and job.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lockstep_core::{Diagnostic, Diagnostics, Result};
use lockstep_python::inspect::{Options, Selection, inspect};
use lockstep_python::{Operator, Project};
use serde_json::Value;

use super::{Context, Job, Outcome, Output, generator_job};
use crate::codes;

generator_job! {
    pub(crate) struct InspectJob {
        /// The Python file to read.
        input: PathBuf,
        /// Describe only this function or class, such as `Net.construct`. The method may be inherited.
        qualname: Option<String>,
        /// Describe only the functions that start on this line, or else the innermost one around it.
        #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
        line: Option<usize>,
        /// Folders that imports are looked for in. By default, the one above the file's top package.
        #[cfg_attr(feature = "cli", arg(long = "root", value_name = "DIR"))]
        #[serde(default)]
        roots: Vec<PathBuf>,
        /// Report a symbol as mapped to another name, such as `numpy.add=ops.add`.
        #[cfg_attr(feature = "cli", arg(long, value_name = "SYMBOL=NAME"))]
        #[serde(default)]
        map: Vec<String>,
        /// Fail if a function uses this symbol, or anything in this module.
        #[cfg_attr(feature = "cli", arg(long, value_name = "SYMBOL"))]
        #[serde(default)]
        forbid: Vec<String>,
        /// Report an operator as a function, such as `+=add` or `USub=neg`.
        #[cfg_attr(feature = "cli", arg(long = "operator", value_name = "OPERATOR=NAME", allow_hyphen_values = true))]
        #[serde(default)]
        operators: Vec<String>,
        /// The methods that change their receiver, instead of `append` alone.
        #[cfg_attr(feature = "cli", arg(long, value_name = "METHOD", value_delimiter = ','))]
        #[serde(default)]
        mutating: Vec<String>,
        /// Say of each class whether it derives from this one.
        #[cfg_attr(feature = "cli", arg(long = "base", value_name = "CLASS"))]
        #[serde(default)]
        bases: Vec<String>,
        /// List every statement and expression of each function.
        #[cfg_attr(feature = "cli", arg(long))]
        #[serde(default)]
        nodes: bool,
    }
}

impl Job for InspectJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        let options = self.options()?;
        let loader = &context.loader;
        for root in &self.roots {
            lockstep_core::Loader::list(loader, root)?;
        }
        let own_root = Project::root_of(loader, &self.input);
        let project = Project::new(loader, if self.roots.is_empty() { vec![own_root] } else { self.roots.clone() });
        let (report, diagnostics) = inspect(&project, &project.load(&self.input)?, &options)?;
        if let Some(template) = context.template(self.template.as_ref())? {
            let mut model = serde_json::to_value(&report).expect("a report's keys are strings");
            let module = model["module"].clone();
            name_file(&mut model, &module, &self.input.to_string_lossy());
            return Ok(Outcome { diagnostics, ..template.outputs(&model, self.output.as_deref())?.into() });
        }
        let text = serde_json::to_string_pretty(&report).expect("a report's keys are strings") + "\n";
        Ok(Outcome { diagnostics, ..Output::generated(self.output.clone(), text).into() })
    }
}

/// Adds `file` beside each `line` of `module`, which makes a place that a template can fail at.
fn name_file(part: &mut Value, module: &Value, file: &str) {
    match part {
        Value::Array(items) => {
            for item in items.iter_mut() {
                name_file(item, module, file);
            }
        }
        // An inherited method may be from another file.
        Value::Object(keys) if keys.get("module").is_none_or(|own| own == module) => {
            for inner in keys.values_mut() {
                name_file(inner, module, file);
            }
            if keys.get("line").is_some_and(Value::is_number) {
                keys.insert("file".to_owned(), file.into());
            }
        }
        _ => {}
    }
}

impl InspectJob {
    fn options(&self) -> Result<Options> {
        let mut errors = Diagnostics::new();
        let mut options = Options::default();
        options.selection = match (&self.qualname, self.line) {
            (Some(_), Some(_)) => return Err(usage("give a qualified name or a line, not both".to_owned()).into()),
            (Some(name), None) => name.parse().map_or_else(|_| Selection::Name(name.clone()), Selection::Line),
            (None, line) => line.map_or(Selection::All, Selection::Line),
        };
        options.mapped = self.map.iter().filter_map(|entry| errors.keep(pair(entry))).collect();
        options.forbidden.clone_from(&self.forbid);
        let operators = self.operators.iter().filter_map(|entry| errors.keep(operator_entry(entry)));
        options.operators = BTreeMap::from_iter(operators);
        if !self.mutating.is_empty() {
            options.mutating_methods.clone_from(&self.mutating);
        }
        options.bases.clone_from(&self.bases);
        options.nodes = self.nodes;
        errors.or_ok(options)
    }
}

fn usage(message: String) -> Diagnostic {
    Diagnostic::error(codes::USAGE, message)
}

/// Splits at the last `=`, since an operator may hold one.
fn pair(entry: &str) -> Result<(String, String), Diagnostic> {
    match entry.rsplit_once('=') {
        Some((key, value)) if !key.is_empty() && !value.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err(usage(format!("`{entry}` is not of the form KEY=NAME"))),
    }
}

fn operator_entry(entry: &str) -> Result<(Operator, String), Diagnostic> {
    let (key, function) = pair(entry)?;
    // The binary `+` and `-` come before the unary ones.
    match Operator::ALL.iter().find(|operator| key == operator.name() || key == operator.symbol()) {
        Some(&operator) => Ok((operator, function)),
        None => Err(usage(format!("`{key}` is not an operator"))
            .suggest(&key, Operator::ALL.iter().map(|operator| operator.name()))),
    }
}
