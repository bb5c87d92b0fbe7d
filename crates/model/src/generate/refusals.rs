//! Errors for what an output cannot hold.

use std::collections::HashSet;

use lockstep_core::{Diagnostic, Diagnostics, Location, Result};

use crate::{Code, Definition, codes};

/// Errors, each given once, however many types inherit its cause.
#[derive(Debug, Default)]
pub struct Refusals {
    errors: Diagnostics,
    seen: HashSet<(std::path::PathBuf, lockstep_core::Span, String)>,
}

impl Refusals {
    /// Adds `error` at `location`, unless it is there already.
    pub fn add(&mut self, error: Diagnostic, location: &Location) {
        if self.seen.insert((location.source.path().to_owned(), location.span, error.message().to_owned())) {
            self.errors.push(error.at(location.clone()));
        }
    }

    /// Refuses the code that may make `definition` write something other than its fields say.
    pub fn add_unknown_form(&mut self, definition: &Definition) {
        self.add_hiding(&definition.storage.code);
        for field in definition.fields() {
            for code in field.code.iter().filter(|code| code.hides_form.0) {
                let cause = format!("the {} `{}` may change what `{}` writes", code.kind, code.name, field.name);
                self.add(not_known(cause, &format!("{}.{}", definition.name, field.name)), &code.origin.location);
            }
        }
    }

    pub(super) fn add_hiding(&mut self, all: &[Code]) {
        for code in all.iter().filter(|code| code.hides_form.0) {
            let message =
                format!("the {} `{}` may change what is written, so no type is generated", code.kind, code.name);
            let help = format!(
                "if the fields are written as they are declared, say so with `--stored-form '{}=declared'`, or else give \
                 the type's form with `--stored-form 'NAME=TYPE'`",
                code.name
            );
            self.add(Diagnostic::error(codes::NOT_KNOWN, message).help(help), &code.origin.location);
        }
    }

    /// `value`, if nothing was refused.
    pub fn or_ok<T>(self, value: T) -> Result<T> {
        self.errors.or_ok(value)
    }
}

/// An error for what only running code could tell of `subject`.
pub(super) fn not_known(cause: String, subject: &str) -> Diagnostic {
    Diagnostic::error(codes::NOT_KNOWN, format!("{cause}, so no type is generated")).help(how_to_state(subject))
}

pub(super) fn how_to_state(subject: &str) -> String {
    format!(
        "state what it writes with `--stored-form '{subject}=TYPE'`, where TYPE is such as `str` or `Dict[str, Any]`"
    )
}
