//! Types in other languages, which read what a model writes.

mod cpp;
mod json_schema;
mod layout;
mod names;
mod pydantic;
mod refusals;
mod rust;
mod stated;
mod typescript;

use lockstep_core::{Diagnostic, Result};
use serde::Serialize;

use self::layout::Layout;
pub use self::names::{is_identifier, type_identifiers};
pub use self::refusals::Refusals;
pub use self::stated::StoredForm;
use crate::{Model, codes};

/// A language that types are generated in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Rust types for serde.
    Rust,
    /// A C++17 header for nlohmann/json.
    Cpp,
    /// JSON Schema, draft 2020-12.
    JsonSchema,
    /// TypeScript types for the stored JSON.
    TypeScript,
    /// pydantic 2 models.
    Pydantic,
}

/// Choices about generated text. An output ignores those that do not concern it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The comment on the first line.
    pub banner: &'a str,
    /// Languages and names. C++ uses that of `cpp`, or else of `cpp2`.
    pub namespaces: &'a [(String, String)],
    /// The type of a whole document, for JSON Schema. By default, any struct or union that no other holds.
    pub root: Option<&'a str>,
    /// Numbers to declare beside the model's version.
    pub constants: &'a [Constant],
}

/// A number that generated code declares.
#[derive(Clone, Debug, Serialize)]
pub struct Constant {
    /// An identifier.
    pub name: &'static str,
    /// One line.
    pub doc: &'static str,
    /// Its value.
    pub value: u32,
}

/// The types of `model`. It recurses as deeply as types nest, so call it on a large stack.
pub fn render(model: &Model, output: Output, options: Options<'_>) -> Result<String> {
    let written = layout::as_written(model);
    let layout = Layout::of(&written)?;
    match output {
        Output::Rust => rust::render(&layout, options),
        Output::Pydantic => pydantic::render(&layout, options),
        Output::Cpp => cpp::render(&layout, options),
        Output::JsonSchema => json_schema::render(&layout, options),
        Output::TypeScript => typescript::render(&layout, options),
    }
}

/// `value` as indented JSON.
pub fn pretty(value: &impl Serialize) -> Result<String> {
    let text =
        serde_json::to_string_pretty(value).map_err(|error| Diagnostic::error(codes::JSON, error.to_string()))?;
    Ok(text + "\n")
}

/// `name` split at `.` or `::`, if each part is an ASCII identifier.
pub fn namespace_parts(name: &str) -> Result<Vec<&str>, Diagnostic> {
    let parts: Vec<&str> = name.split("::").flat_map(|part| part.split('.')).collect();
    if parts.iter().all(|part| is_identifier(part)) {
        return Ok(parts);
    }
    Err(Diagnostic::error(codes::BAD_OPTION, format!("`{name}` is not a namespace such as `runtime.graph`")))
}
