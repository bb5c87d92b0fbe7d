//! The constants of a schema's module: its versions, and the others that a template may use.

use lockstep_core::Location;
use lockstep_model::{Origin, Version};
use lockstep_python::{Binding, Module, Value};

use super::{Builder, error};
use crate::{Schema, codes};

pub(super) const SCHEMA_VERSION: &str = "SCHEMA_VERSION";

impl Builder<'_> {
    pub(super) fn read_versions(&mut self, module: &Module, schema: &mut Schema) {
        if let Some((version, location)) = self.constant(module, SCHEMA_VERSION, "a pair such as (1, 1)", as_version) {
            let model = std::sync::Arc::make_mut(&mut schema.model);
            (model.version, model.origin) = (Some(version), Origin::at(location));
        }
        schema.treespec = self.constant(module, "TREESPEC_VERSION", "a positive integer", as_positive);
    }

    /// The variables whose values are known.
    pub(super) fn module_constants(&mut self, module: &Module) -> Vec<(String, Value, Location)> {
        let constant = |name: &str| {
            let span = module.bindings().get(name).filter(|binding| matches!(binding, Binding::Assign(_)))?.span();
            Some((name.to_owned(), self.constants.named(module, name)?.ok()?, module.source().at(span)))
        };
        module.bindings().names().filter_map(constant).collect()
    }

    fn constant<T>(
        &mut self,
        module: &Module,
        name: &str,
        expected: &str,
        convert: fn(&Value) -> Option<T>,
    ) -> Option<(T, Location)> {
        let span = module.bindings().get(name)?.span();
        let value = self.constants.named(module, name)?.and_then(|value| {
            let message = || format!("`{name}` must be {expected}, not `{}`", value.repr());
            convert(&value).ok_or_else(|| error(module, codes::BAD_VERSION, span, message()))
        });
        Some((self.errors.keep(value)?, module.source().at(span)))
    }
}

fn as_positive(value: &Value) -> Option<u32> {
    as_count(value).filter(|&number| number > 0)
}

fn as_count(value: &Value) -> Option<u32> {
    match value {
        Value::Int(number) => u32::try_from(*number).ok(),
        _ => None,
    }
}

fn as_version(value: &Value) -> Option<Version> {
    match value {
        Value::Tuple(pair) | Value::List(pair) if pair.len() == 2 => {
            Some(Version { major: as_count(&pair[0])?, minor: as_count(&pair[1])? })
        }
        _ => Some(Version { major: as_count(value)?, minor: 0 }),
    }
}
