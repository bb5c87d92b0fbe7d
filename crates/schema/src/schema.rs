//! What is read from Python source: the model, and what only Python's own formats need.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use lockstep_core::Location;
use lockstep_model::{Body, Model, Type};
use lockstep_python::Value;

use crate::gap::Gap;

/// The [language](Model::language) of serde's types.
pub(crate) const RUST: &str = "Rust";

/// The types of a stored format, as Python or Rust source defines them.
///
/// It serialises to what `-t json` prints and a user's template sees.
#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) model: Arc<Model>,
    /// `TREESPEC_VERSION`, if the file has one.
    pub(crate) treespec: Option<(u32, Location)>,
    /// The file or folder.
    pub(crate) input: PathBuf,
    /// By the name of the type.
    pub(crate) classes: HashMap<String, ClassFacts>,
    pub(crate) gaps: Vec<Gap>,
    /// The module's variables whose values are known, if they were asked for.
    pub(crate) constants: Vec<(String, Value, Location)>,
}

/// What the model does not say of the class behind a type.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClassFacts {
    /// The model library that defines it, unless the standard library's dataclasses and enums alone do.
    pub(crate) library: Option<&'static str>,
    /// Whether its configuration forbids conversions.
    pub(crate) is_strict: bool,
    /// What a serializer of the whole class says that it writes.
    pub(crate) written: Option<Type>,
    /// Whether the input offers it in a way that the releases which wrote format 1 followed.
    pub(crate) is_offered_in_format_1: bool,
    /// Whether its keys or types rest on something that format 1 did not record, such as its holder's configuration.
    pub(crate) exceeds_format_1: bool,
    /// In such a class, the type that each field's annotation alone gives.
    pub(crate) annotated: HashMap<String, Type>,
    /// The fields that format 1 took for none.
    pub(crate) unrecorded_fields: Vec<String>,
}

impl Schema {
    /// The types, in no language.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Whether it has PyTorch's form, and so takes PyTorch's lock and rules.
    pub(crate) fn is_pytorchs(&self) -> bool {
        let has_keyed_union = || self.model.types.values().any(|it| matches!(it.body, Body::Union(_)));
        self.treespec.is_some() || (self.model.language != RUST && has_keyed_union())
    }

    pub(crate) fn facts(&self, name: &str) -> &ClassFacts {
        &self.classes[name]
    }
}
