//! What the metadata of `Annotated` says of a type.

use lockstep_model::{Code, Constraint, Constraints, Effect, Pick};
use lockstep_python::Value;

use super::LIBRARIES;
use crate::read::applied::Applied;
use crate::read::reader::{Reader, Written};
use crate::read::record::Record;
use crate::values;

/// The options that constrain a value in the same way, and by the same name, in every library.
pub(super) const COMMON_CONSTRAINTS: [&str; 8] =
    ["ge", "gt", "le", "lt", "multiple_of", "min_length", "max_length", "pattern"];

#[derive(Default)]
pub(in crate::read) struct Marks {
    pub(in crate::read) constraints: Constraints,
    pub(in crate::read) pick: Option<Pick>,
    pub(in crate::read) code: Vec<Code>,
    /// The type that a serializer returns, and whether it leaves null as it is.
    pub(in crate::read) serializer: Option<(Written, bool)>,
    /// Whether a value is read without a check of its type.
    pub(in crate::read) is_unchecked: bool,
}

impl Marks {
    /// A constraint whose value is not known is code.
    pub(super) fn constrain(&mut self, reader: &Reader<'_>, name: &str, written: Option<&Written>) {
        let Some(written) = written else { return };
        let constraint = match reader.value(written) {
            Some(Value::None) => return,
            Some(value) => Some(Constraint::named(name, values::stored(&value))),
            None if name == "pattern" => compiled_pattern(reader, written),
            None => reader.scalar_value(written).map(|value| Constraint::named(name, value)),
        };
        match constraint {
            Some(constraint) => self.constraints.insert(constraint),
            None => self.code.push(reader.option_code(name, Effect::Checks, written)),
        }
    }

    pub(super) fn constrain_by_keywords(&mut self, reader: &Reader<'_>, item: &Applied, names: &[&str]) {
        for name in names {
            self.constrain(reader, name, item.options.get(name));
        }
    }
}

/// A pattern as Python's `re` reads it.
pub(super) fn pythons_pattern(pattern: String) -> Constraint {
    if pattern.contains('$') { Constraint::LinePattern(pattern) } else { Constraint::Pattern(pattern) }
}

/// `re.compile(pattern)`, without flags.
fn compiled_pattern(reader: &Reader<'_>, written: &Written) -> Option<Constraint> {
    let call = reader.applied(written);
    let is_plain = call.name.parts() == ("re", "compile") && call.arguments().count() + call.options.entries.len() == 1;
    reader.string(&call.first("pattern").filter(|_| is_plain)?).map(pythons_pattern)
}

impl Reader<'_> {
    /// `holder` is the model that reads the type, if its library is known.
    pub(in crate::read) fn marks(&self, metadata: &[Written], holder: Option<&Record>) -> Marks {
        let (mut marks, only) = (Marks::default(), holder.and_then(|holder| holder.style.only_marks_of));
        for written in metadata.iter().filter(|item| item.expr.as_literal().is_none()) {
            let item = self.applied(written);
            if only.is_some_and(|package| package != item.name.package()) {
                continue;
            }
            let is_documentation =
                matches!(item.name.parts(), ("typing", "Doc" | "deprecated") | ("warnings", "deprecated"));
            if LIBRARIES.iter().any(|library| library.mark(self, &item, &mut marks)) || is_documentation {
                continue;
            }
            // A constant, such as a field id, does nothing by itself. An instance may have hooks of its own.
            if self.value(written).is_none_or(|value| matches!(value, Value::Instance { .. })) {
                let name = written.expr.head().last_name().unwrap_or("metadata");
                marks.code.push(self.code("annotation", name, Effect::Unknown, written));
            }
        }
        marks
    }
}
