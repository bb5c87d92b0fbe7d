//! The `params` command and job.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Slashed, Source};
use lockstep_params::{Definitions, Dtypes, RenderOptions, Target};
use serde::Deserialize;

use super::{Context, Job, Outcome, Output, generator_job};
use crate::codes;

generator_job! {
    pub(crate) struct ParamsJob {
        /// The description files, which act as one.
        #[cfg_attr(feature = "cli", arg(required = true, value_name = "FILE"))]
        inputs: Vec<PathBuf>,
        /// What to generate. By default `c++`.
        #[cfg_attr(feature = "cli", arg(short, long, visible_alias = "type", value_enum))]
        target: Option<TargetName>,
        /// The project's own dtypes and their numbers, instead of MegEngine's.
        #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=NUMBER,...", value_parser = parse_dtypes))]
        dtypes: Option<Numbering>,
        /// For `cpp-structs` and `pybind11`: the C++ namespace. By default `param`.
        #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
        namespace: Option<String>,
        /// For `pybind11`: the Python module's name. By default the output's name, or `params`.
        #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
        module: Option<String>,
        /// For `pybind11`: the `cpp-structs` header to include. Without it the bindings hold the structs.
        #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
        header: Option<String>,
        /// For `pybind11`: where the stub goes. By default `MODULE.pyi` beside the output.
        #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
        stub: Option<PathBuf>,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema), schemars(rename = "ParamsTarget"))]
#[serde(rename_all = "kebab-case")]
enum TargetName {
    /// MegEngine's `opdef` structs, as from `gen_op_defs.py`.
    #[serde(rename = "c++")]
    #[cfg_attr(feature = "cli", value(name = "c++"))]
    Cpp,
    /// Their pybind11 bindings, as from `gen_op_defs.py`.
    Py,
    /// A standalone C++17 header.
    CppStructs,
    /// A standalone Python module.
    PythonStructs,
    /// A standalone Rust module.
    RustStructs,
    /// Bindings of `cpp-structs` and, when they are written to a file, their stub.
    Pybind11,
    /// That stub alone.
    Pybind11Stub,
    /// The model, with tags, sizes and offsets.
    Json,
}

impl From<TargetName> for Target {
    fn from(name: TargetName) -> Target {
        match name {
            TargetName::Cpp => Target::MegEngineCpp,
            TargetName::Py => Target::MegEnginePybind11,
            TargetName::CppStructs => Target::CppStructs,
            TargetName::PythonStructs => Target::PythonStructs,
            TargetName::RustStructs => Target::RustStructs,
            TargetName::Pybind11 => Target::Pybind11,
            TargetName::Pybind11Stub => Target::Pybind11Stub,
            TargetName::Json => Target::Json,
        }
    }
}

/// The stored number of each dtype.
pub(super) type Numbering = BTreeMap<String, u32>;

#[cfg(feature = "cli")]
pub(super) fn parse_dtypes(text: &str) -> Result<Numbering, String> {
    let mut numbering = Numbering::new();
    for entry in text.split(',') {
        let parsed = entry.split_once('=').and_then(|(name, number)| Some((name.trim(), number.trim().parse().ok()?)));
        let (name, number) = parsed.ok_or_else(|| format!("`{entry}` is not NAME=NUMBER with a 32-bit number"))?;
        if numbering.insert(name.to_owned(), number).is_some() {
            return Err(format!("`{name}` is numbered twice"));
        }
    }
    Ok(numbering)
}

pub(super) fn evaluate(loader: &dyn Loader, inputs: &[PathBuf], dtypes: Option<&Numbering>) -> Result<Definitions> {
    if inputs.is_empty() {
        return Err(usage("`inputs` names no description file").into());
    }
    let mut numbered: Vec<_> = dtypes.into_iter().flatten().map(|(name, &number)| (name, number)).collect();
    numbered.sort_by_key(|&(_, number)| number);
    let dtypes = if dtypes.is_some() { Dtypes::new(numbered)? } else { Dtypes::default() };
    let mut errors = Diagnostics::new();
    let sources: Vec<Source> = inputs.iter().filter_map(|path| errors.keep(loader.read(path))).collect();
    Definitions::evaluate(&errors.or_ok(sources)?, dtypes)
}

/// What the jobs of one run have evaluated, since several often render one description.
#[derive(Default)]
pub(crate) struct Evaluations(Mutex<BTreeMap<Description, Arc<Evaluation>>>);

type Description = (Vec<PathBuf>, Option<Numbering>);
type Evaluation = OnceLock<Result<Arc<Definitions>>>;

impl Evaluations {
    fn get(&self, loader: &dyn Loader, inputs: &[PathBuf], dtypes: Option<&Numbering>) -> Result<Arc<Definitions>> {
        let key = (inputs.to_vec(), dtypes.cloned());
        let evaluation = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        evaluation.get_or_init(|| evaluate(loader, inputs, dtypes).map(Arc::new)).clone()
    }
}

impl Job for ParamsJob {
    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        self.check_options()?;
        let (inputs, output) = match &self.inputs[..] {
            [_, last] if self.is_script_form(context, last) => (&self.inputs[..1], Some(last)),
            inputs => (inputs, self.output.as_ref()),
        };
        let template = context.template(self.template.as_ref())?;
        let definitions = context.evaluations.get(&context.loader, inputs, self.dtypes.as_ref())?;
        let outputs = match template {
            Some(template) => template.outputs(&*definitions, output.map(PathBuf::as_path))?,
            None => self.target_outputs(&definitions, output)?,
        };
        // A user's template may well write about `pdef`.
        let mut paths = outputs.iter().filter_map(|output| output.path.as_deref());
        let may_be_description = |path: &Path| self.template.is_none() || is_python(path);
        if let Some(path) = paths
            .find(|path| may_be_description(path) && old_text(context, path).is_some_and(|old| is_description(&old)))
        {
            let message = format!("`{}` is a description file, and would be overwritten", path.slashed());
            return Err(Diagnostic::error(codes::OUTPUT_IS_INPUT, message).in_file(path).into());
        }
        Ok(outputs.into())
    }
}

impl ParamsJob {
    fn target_outputs(&self, definitions: &Definitions, output: Option<&PathBuf>) -> Result<Vec<Output>> {
        let options = self.render_options();
        let text = definitions.render(self.target.unwrap_or(TargetName::Cpp).into(), &options)?;
        let mut outputs = vec![Output::generated(output.cloned(), text)];
        let beside_output = || output.map(|path| path.with_file_name(format!("{}.pyi", options.module)));
        if self.is(TargetName::Pybind11)
            && let Some(path) = self.stub.clone().or_else(beside_output)
        {
            outputs.push(Output::generated(Some(path), definitions.render(Target::Pybind11Stub, &options)?));
        }
        Ok(outputs)
    }

    fn is(&self, target: TargetName) -> bool {
        self.template.is_none() && self.target.unwrap_or(TargetName::Cpp) == target
    }

    fn check_options(&self) -> Result<(), Diagnostic> {
        if self.template.is_some() && self.target.is_some() {
            return Err(usage("give either a `target` or a `template`"));
        }
        let is_pybind11 = self.is(TargetName::Pybind11) || self.is(TargetName::Pybind11Stub);
        if self.namespace.is_some() && !is_pybind11 && !self.is(TargetName::CppStructs) {
            return Err(usage("`namespace` applies only to the targets `cpp-structs` and `pybind11`"));
        }
        if (self.module.is_some() || self.header.is_some() || self.stub.is_some()) && !is_pybind11 {
            return Err(usage("`module`, `header` and `stub` apply only to the target `pybind11`"));
        }
        Ok(())
    }

    /// Whether two paths are `gen_op_defs.py`'s `INPUT OUTPUT`, rather than two inputs.
    fn is_script_form(&self, context: &Context<'_>, last: &Path) -> bool {
        let has_script_target = self.is(TargetName::Cpp) || self.is(TargetName::Py);
        if context.settings.in_manifest || self.output.is_some() || !has_script_target {
            return false;
        }
        match old_text(context, last) {
            Some(old) => is_generated(&old) || !(is_python(last) || is_description(&old)),
            None if last.exists() => ["/dev/null", "/dev/stdout"].iter().any(|stream| last == Path::new(stream)),
            // Unless `-t py` explains its name, a missing Python file is a misspelt input.
            None => !is_python(last) || self.is(TargetName::Py),
        }
    }

    fn render_options(&self) -> RenderOptions {
        let mut options = RenderOptions::default();
        let output_name = self.output.as_ref().and_then(|path| path.file_prefix()?.to_str());
        let output_name = output_name.map(|name| name.replace('-', "_"));
        options.module = self.module.clone().or(output_name).unwrap_or(options.module);
        options.namespace = self.namespace.clone().unwrap_or(options.namespace);
        options.header = self.header.clone();
        options
    }
}

fn usage(message: &str) -> Diagnostic {
    Diagnostic::error(lockstep_params::codes::PARAM_OPTION, message)
}

/// What is now at an output's path, unless it is a stream, which reading would block or drain.
fn old_text(context: &Context<'_>, path: &Path) -> Option<Source> {
    context.settings.output_root().join(path).is_file().then(|| context.previous_output(path).ok().flatten())?
}

fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}

/// Whether it starts with our banner or the script's. JSON has none, but no description starts with a brace.
fn is_generated(file: &Source) -> bool {
    ["// generated by ", "// Generated by Lockstep", "# Generated by Lockstep", "{"]
        .iter()
        .any(|banner| file.text().starts_with(banner))
}

fn is_description(file: &Source) -> bool {
    const CALLS: [&str; 5] = ["pdef", "add_fields", "add_const", "add_enum", "add_bit_combination_enum"];
    let text = file.text();
    // The `opdef` of generated C++ is no such call.
    let starts_word = |start: usize| !text[..start].ends_with(char::is_alphanumeric);
    !is_generated(file) && CALLS.iter().any(|call| text.match_indices(call).any(|(start, _)| starts_word(start)))
}
