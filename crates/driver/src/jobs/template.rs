//! The `template` key and its flags, which every job that generates text shares.

use std::fmt;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Template};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Context, Output};
use crate::codes;

/// What a template sees as `vars`.
pub(crate) type Variables = serde_json::Map<String, Value>;

// A manifest gives either the path alone, or a mapping with the keys of `Keys`.
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct TemplateOptions {
    /// A Jinja template of your own, to render over the model.
    #[cfg_attr(feature = "cli", arg(id = "template", long, value_name = "FILE", required = false))]
    file: PathBuf,
    /// A string that the template sees as `vars.NAME`.
    #[cfg_attr(feature = "cli", arg(long = "var", value_name = "NAME=TEXT", requires = "template"))]
    #[cfg_attr(feature = "cli", arg(value_parser = variable_from_flag))]
    vars: Vec<(String, Value)>,
    /// Render the template for each `item` of this list. The output's path is then a template too.
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST", requires = "template"))]
    for_each: Option<String>,
}

#[cfg(feature = "cli")]
fn variable_from_flag(text: &str) -> Result<(String, Value), &'static str> {
    super::pairs::from_flag(text).map(|(name, text)| (name, text.into()))
}

/// A template and how to render it.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "TemplateKeys"))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Keys {
    /// The Jinja template.
    file: PathBuf,
    /// What the template sees as `vars`, over the manifest's own `vars`.
    #[serde(default)]
    vars: Variables,
    /// Render the template for each `item` of this list. The output's path is then a template too.
    for_each: Option<String>,
}

impl<'de> Deserialize<'de> for TemplateOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PathOrKeys)
    }
}

struct PathOrKeys;

impl<'de> Visitor<'de> for PathOrKeys {
    type Value = TemplateOptions;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path, or a mapping with the key `file`")
    }

    fn visit_str<E: Error>(self, path: &str) -> Result<TemplateOptions, E> {
        Ok(TemplateOptions { file: path.into(), vars: Vec::new(), for_each: None })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<TemplateOptions, A::Error> {
        let Keys { file, vars, for_each } = Keys::deserialize(MapAccessDeserializer::new(map))?;
        Ok(TemplateOptions { file, vars: vars.into_iter().collect(), for_each })
    }
}

#[cfg(feature = "cli")]
impl schemars::JsonSchema for TemplateOptions {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Template".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A Jinja template of your own, to render over the model: its path, or a mapping.",
            "anyOf": [{ "type": "string" }, generator.subschema_for::<Keys>()],
        })
    }
}

/// A job's template, ready to render.
pub(crate) struct JobTemplate<'a> {
    template: Template,
    for_each: Option<&'a str>,
}

impl TemplateOptions {
    pub(super) fn load(&self, context: &Context<'_>) -> Result<JobTemplate<'_>, Diagnostic> {
        let mut variables = context.settings.manifest.map(|manifest| manifest.vars.clone()).unwrap_or_default();
        variables.extend(self.vars.iter().cloned());
        let template = Template::load(context.loader.clone(), &self.file)?.with_variables(&variables);
        Ok(JobTemplate { template, for_each: self.for_each.as_deref() })
    }
}

impl JobTemplate<'_> {
    /// Whether a job's `output` is a template for paths, rather than a path.
    pub(crate) fn is_for_each(&self) -> bool {
        self.for_each.is_some()
    }

    /// The text, when there is no list.
    pub(crate) fn text(&self, model: &impl Serialize) -> Result<String, Diagnostic> {
        self.template.render(model)
    }

    /// The one output, or one for each item.
    pub(crate) fn outputs(&self, model: &impl Serialize, output: Option<&Path>) -> Result<Vec<Output>, Diagnostic> {
        let Some(items) = self.for_each else {
            return Ok(vec![Output::generated(output.map(Path::to_owned), self.text(model)?)]);
        };
        let Some(pattern) = output.and_then(Path::to_str).filter(|pattern| pattern.contains('{')) else {
            let error = Diagnostic::error(codes::USAGE, "`for-each` needs an output whose path differs for each item");
            return Err(error.help("write it as a template, such as `docs/{{ item.name }}.md`"));
        };
        let output = |(path, text)| Output { has_computed_path: true, ..Output::generated(Some(path), text) };
        Ok(self.template.render_each(model, items, pattern)?.into_iter().map(output).collect())
    }
}
