//! Errors for what an output cannot hold.

use std::collections::HashSet;

use lockstep_core::{Diagnostic, Diagnostics, Location, Result};

use crate::Definition;
use crate::codes;

/// Errors, each given once, however many types inherit its cause.
#[derive(Default)]
pub(super) struct Refusals {
    errors: Diagnostics,
    seen: HashSet<(std::path::PathBuf, lockstep_core::Span, String)>,
}

impl Refusals {
    pub(super) fn add(&mut self, error: Diagnostic, location: &Location) {
        if self.seen.insert((location.source.path().to_owned(), location.span, error.message().to_owned())) {
            self.errors.push(error.at(location.clone()));
        }
    }

    /// Refuses what makes the stored form of `definition` other than its fields say.
    pub(super) fn add_unknown_form(&mut self, definition: &Definition) {
        let (storage, location) = (&definition.storage, &definition.location);
        for mixin in &storage.mixins {
            self.add(not_known(format!("`{}` may inherit fields from `{mixin}`", definition.name)), location);
        }
        for code in storage.code.iter().filter(|code| code.reshapes) {
            let error = not_known(format!("`{}` may change the stored form", code.name));
            self.add(error, code.location.as_ref().unwrap_or(location));
        }
    }

    pub(super) fn or_ok<T>(self, value: T) -> Result<T> {
        self.errors.or_ok(value)
    }
}

/// An error for what only running Python could tell.
pub(super) fn not_known(cause: String) -> Diagnostic {
    Diagnostic::error(codes::NOT_KNOWN, format!("{cause}, so no type is generated"))
        .help("`--only` and `--exclude` choose the types to generate")
}
