//! What can be generated from a schema.

mod cpp;
mod json_schema;
mod layout;
mod names;
mod refusals;
mod rust;
pub(crate) mod thrift;
mod typescript;

use lockstep_core::{Diagnostic, Diagnostics, Result, Template, on_large_stack};

use self::layout::Layout;
use crate::Schema;
use crate::check::soundness;
use crate::codes;
use crate::lock::{BANNER, Lock};

/// A built-in output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// PyTorch's `schema.yaml`.
    Lock,
    /// Thrift IDL in PyTorch's layout.
    Thrift,
    /// Rust types for serde.
    Rust,
    /// A C++17 header for nlohmann/json.
    Cpp,
    /// JSON Schema, draft 2020-12.
    JsonSchema,
    /// The model itself.
    Json,
    /// TypeScript types for the stored JSON.
    TypeScript,
}

/// Choices about generated text. A target ignores those that do not concern it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RenderOptions {
    /// Languages and names. Thrift gets a line for each; C++ uses that of `cpp`, or else of `cpp2`.
    pub namespaces: Vec<(String, String)>,
    /// The type of a whole document, for JSON Schema. By default, any struct or union that no other holds.
    pub root: Option<String>,
    /// The comment on the first line.
    pub banner: Option<String>,
}

impl Schema {
    /// Generates the text of a built-in output.
    pub fn render(&self, target: Target, options: &RenderOptions) -> Result<String> {
        let banner = options.banner.as_deref().unwrap_or(BANNER);
        if banner.contains(char::is_control) || banner.contains("checksum<<") || banner.ends_with('\\') {
            return Err(
                Diagnostic::error(codes::BAD_OPTION, "the banner must be one plain line, without a checksum").into()
            );
        }
        self.refuse_faults(matches!(target, Target::Lock | Target::Thrift))?;
        on_large_stack(|| match target {
            Target::Lock => Ok(Lock::of(self).text(&format!("# {banner}"))),
            Target::Thrift => thrift::render(self, banner, &options.namespaces),
            Target::Rust => rust::render(&Layout::of(self)?, banner),
            Target::Cpp => cpp::render(&Layout::of(self)?, banner, &options.namespaces),
            Target::JsonSchema => json_schema::render(&Layout::of(self)?, banner, options.root.as_deref()),
            Target::TypeScript => typescript::render(&Layout::of(self)?, banner),
            Target::Json => pretty(self),
        })
    }

    /// Renders a user's template over the model.
    pub fn render_template(&self, template: &Template) -> Result<String> {
        let model = self.template_model()?;
        Ok(on_large_stack(|| template.render(&model))?)
    }

    /// What a template sees, unless the schema has a fault that would spoil any output.
    pub fn template_model(&self) -> Result<impl serde::Serialize + Sync> {
        self.refuse_faults(false).map(|()| self)
    }

    fn refuse_faults(&self, ids_matter: bool) -> Result<()> {
        let mut faults = soundness::dangling_references(self);
        if ids_matter {
            faults.extend(soundness::bad_ids(self));
        }
        faults.into_iter().map(|fault| fault.into_error()).collect::<Diagnostics>().or_ok(())
    }
}

fn pretty(value: &impl serde::Serialize) -> Result<String> {
    let text =
        serde_json::to_string_pretty(value).map_err(|error| Diagnostic::error(codes::JSON, error.to_string()))?;
    Ok(text + "\n")
}

/// `name` split at `.` or `::`, if each part is an ASCII identifier.
fn namespace_parts(name: &str) -> Result<Vec<&str>, Diagnostic> {
    let parts: Vec<&str> = name.split("::").flat_map(|part| part.split('.')).collect();
    if parts.iter().all(|part| part.is_ascii() && lockstep_python::is_identifier(part)) {
        return Ok(parts);
    }
    Err(Diagnostic::error(codes::BAD_OPTION, format!("`{name}` is not a namespace such as `runtime.graph`")))
}

fn comma_separated(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
