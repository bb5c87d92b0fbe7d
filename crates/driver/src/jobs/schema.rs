//! The `schema` command and job.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Result};
use lockstep_guard::{Check, Mode};
use lockstep_model::codes::BAD_OPTION;
use lockstep_schema::{LoadOptions, RenderOptions, Schema, SchemaGuard, Target};
use serde::Deserialize;

use super::check_schema::{feature_list, generated_thrift, ids_in, names_folder, thrift_beside};
use super::guard::{missing_search_folders, with_next_steps};
use super::{Context, Guarded, Job, Locks, Outcome, Output, Record, TemplateOptions};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct SchemaJob {
    /// What defines the schema: a Python file or package, a Rust file, or a crate's folder or `Cargo.toml`.
    #[cfg_attr(feature = "cli", arg(value_name = "PATH"))]
    input: PathBuf,
    /// What to generate.
    #[cfg_attr(feature = "cli", arg(short, long, value_enum, required_unless_present = "template"))]
    target: Option<SchemaTarget>,
    #[cfg_attr(feature = "cli", command(flatten))]
    template: Option<TemplateOptions>,
    /// The file to write, instead of standard output.
    #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE"))]
    output: Option<PathBuf>,
    /// LANG=NAME: a namespace line for Thrift. C++ takes its namespace from `cpp` or `cpp2`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "LANG=NAME"))]
    namespace: Vec<String>,
    /// The type of a whole document, for JSON Schema. By default, any type that no other holds.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TYPE"))]
    root: Option<String>,
    /// NAME=TYPE: what a type, a field or a serializer writes, where only running could tell. TYPE may be `declared`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=TYPE"))]
    stored_form: Vec<String>,
    /// The comment on the first line.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT"))]
    banner: Option<String>,
    /// A folder to look for imports in, before the schema's own and those above it.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    python_path: Vec<PathBuf>,
    /// Read only the types that match, and those that they hold. A pattern is parts of a dotted name, with `*`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN"))]
    only: Vec<String>,
    /// Leave out the types or modules that match.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN"))]
    exclude: Vec<String>,
    /// The Cargo features that are on, with commas between them. By default, all.
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST", value_delimiter = ','))]
    features: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum, schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum SchemaTarget {
    /// The lock, such as PyTorch's schema.yaml. An existing one is replaced only if the check passes.
    Lock,
    /// Thrift IDL.
    Thrift,
    /// Rust types for serde.
    Rust,
    /// A C++17 header for nlohmann/json.
    Cpp,
    /// TypeScript types for the stored JSON.
    Typescript,
    /// pydantic 2 models, for Python 3.12 and later.
    Pydantic,
    /// JSON Schema, draft 2020-12.
    JsonSchema,
    /// The model that templates see.
    Json,
}

impl Job for SchemaJob {
    fn is_parallel(&self) -> bool {
        names_folder(&self.input)
    }

    fn run(&self, context: &Context<'_>) -> Result<Outcome> {
        if self.guarded().is_some() && !context.settings.against.is_empty() {
            return self.as_guard().run(context);
        }
        missing_search_folders(self.python_path.iter().map(PathBuf::as_path).collect(), context).or_ok(())?;
        let mut options = LoadOptions::default();
        options.python_path.clone_from(&self.python_path);
        (options.scope.only, options.scope.exclude) = (self.only.clone(), self.exclude.clone());
        options.scope.features = self.features.as_deref().map(feature_list);
        options.with_constants = matches!(self.target, None | Some(SchemaTarget::Json));
        let schema = Schema::load(&context.loader, &self.input, &options)?;
        let text = match (self.target, context.template(self.template.as_ref())?) {
            (Some(target), None) => schema.render(target.into(), &self.render_options()?)?,
            (None | Some(SchemaTarget::Json), Some(template)) => {
                let outputs = template.outputs(&schema.template_model()?, self.output.as_deref())?;
                return Ok(Outcome { diagnostics: schema.warnings().into_iter().collect(), ..outputs.into() });
            }
            _ => {
                return Err(Diagnostic::error(BAD_OPTION, "give either a `target` or a `template`").into());
            }
        };
        match &self.output {
            Some(path) if self.guarded().is_some() => self.replace_lock(context, &schema, path, text),
            _ => {
                let diagnostics = schema.warnings().into_iter().collect();
                Ok(Outcome { diagnostics, ..Output::generated(self.output.clone(), text).into() })
            }
        }
    }

    fn guarded(&self) -> Option<Guarded> {
        let lock = self.output.clone().filter(|_| self.target == Some(SchemaTarget::Lock))?;
        Some(Guarded { kind: "schema", inputs: vec![self.input.clone()], lock, names_lock: true, against: Vec::new() })
    }

    fn record(&self) -> Option<Record> {
        let is_thrift = |output: &PathBuf| {
            self.target == Some(SchemaTarget::Thrift)
                || output.extension().is_some_and(|extension| extension == "thrift")
        };
        Some(Record { input: self.input.clone(), output: self.output.clone().filter(is_thrift)? })
    }
}

impl SchemaJob {
    /// The `check-schema` job with the same lock, which can also compare with history.
    fn as_guard(&self) -> super::check_schema::CheckSchemaJob {
        let SchemaJob { input, output, python_path, only, exclude, features, .. } = self;
        let keys = serde_json::json!({ "input": input, "lock": output, "python-path": python_path, "only": only, "exclude": exclude, "features": features });
        serde_json::from_value(keys).expect("both jobs have these keys")
    }

    fn render_options(&self) -> Result<RenderOptions> {
        let mut options = RenderOptions::default();
        (options.root, options.banner) = (self.root.clone(), self.banner.clone());
        options.namespaces = pairs(&self.namespace, "namespace", "LANG=NAME")?;
        options.stored_forms = pairs(&self.stored_form, "stored form", "NAME=TYPE")?;
        Ok(options)
    }

    /// Writing over a lock is an update, and has to pass the same check.
    fn replace_lock(&self, context: &Context<'_>, schema: &Schema, path: &Path, fresh: String) -> Result<Outcome> {
        let in_manifest = context.settings.in_manifest;
        let old = if in_manifest { context.read_lock(path)? } else { context.previous_output(path)? };
        let mode = if in_manifest && context.settings.locks == Locks::Verify { Mode::Verify } else { Mode::Update };
        let guard = SchemaGuard::default();
        let mut check = Check::new(&guard, schema);
        check.lock(path, old.as_ref().filter(|old| in_manifest || !old.text().is_empty()))?;
        for ids in ids_in(generated_thrift(context, &self.input)?.or(thrift_beside(context, path)?))? {
            check.against(ids);
        }
        let checked = check.run(mode);
        let output = checked.lock_text.map(|kept| {
            let text = if self.banner.is_some() { fresh } else { kept };
            if in_manifest {
                Output::lock(path.to_owned(), text)
            } else {
                Output::generated(Some(path.to_owned()), text)
            }
        });
        let verdict = Some((self.input.clone(), with_next_steps(checked.verdict, context.settings)));
        Ok(Outcome { outputs: output.into_iter().collect(), verdict, ..Outcome::default() })
    }
}

/// Each of `given`, split at its `=`.
fn pairs(given: &[String], what: &str, form: &str) -> Result<Vec<(String, String)>, Diagnostic> {
    let split = |text: &String| match text.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Err(Diagnostic::error(BAD_OPTION, format!("the {what} `{text}` is not {form}"))),
    };
    given.iter().map(split).collect()
}

impl From<SchemaTarget> for Target {
    fn from(target: SchemaTarget) -> Self {
        match target {
            SchemaTarget::Lock => Target::Lock,
            SchemaTarget::Thrift => Target::Thrift,
            SchemaTarget::Rust => Target::Rust,
            SchemaTarget::Pydantic => Target::Pydantic,
            SchemaTarget::Cpp => Target::Cpp,
            SchemaTarget::JsonSchema => Target::JsonSchema,
            SchemaTarget::Typescript => Target::TypeScript,
            SchemaTarget::Json => Target::Json,
        }
    }
}
