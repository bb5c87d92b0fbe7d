//! How messages and approvals spell types and values. Users store approvals, so the spelling must not change.

use std::fmt;

use lockstep_core::repr::{repr_float, repr_str};

use crate::{Constraints, Scalar, Type, Value};

impl Scalar {
    /// Every scalar.
    pub const ALL: [Scalar; 7] =
        [Scalar::Datetime, Scalar::Date, Scalar::Time, Scalar::Duration, Scalar::Uuid, Scalar::Decimal, Scalar::Path];

    /// How it is spelled, such as `datetime.date`.
    pub fn spelling(self) -> &'static str {
        match self {
            Scalar::Datetime => "datetime.datetime",
            Scalar::Date => "datetime.date",
            Scalar::Time => "datetime.time",
            Scalar::Duration => "datetime.timedelta",
            Scalar::Uuid => "uuid.UUID",
            Scalar::Decimal => "decimal.Decimal",
            Scalar::Path => "pathlib.Path",
        }
    }
}

impl Type {
    /// The word that its spelling starts with.
    pub fn head(&self) -> &str {
        match self {
            Type::Null => "None",
            Type::Literal(_) => "Literal",
            Type::Constrained(..) => "Annotated",
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Named(name) => name,
            Type::Scalar(scalar) => scalar.spelling(),
            Type::Str => "str",
            Type::Bytes => "bytes",
            Type::Tuple(_) | Type::OpenTuple(_) => "Tuple",
            Type::List(_) => "List",
            Type::Set(_) => "Set",
            Type::Map(_) => "Dict",
            Type::Optional(_) => "Optional",
            Type::Union(_) => "Union",
            Type::Any => "Any",
            Type::Opaque(_) => "Opaque",
        }
    }

    fn spelled_as_it_is(&self) -> String {
        let (bare, limits) = self.unconstrained();
        if let Some(name) = limits.native() {
            let name = limits.format().map_or(name.to_owned(), |format| format!("{name} ({format})"));
            return match bare.arguments() {
                [] => name,
                arguments => format!("{name}[{}]", joined(arguments.iter().map(Type::spelled_as_it_is))),
            };
        }
        let inside = match self {
            Type::Literal(values) => joined(values),
            Type::Opaque(name) => repr_str(name),
            Type::Tuple(items) if items.is_empty() => "()".to_owned(),
            Type::OpenTuple(item) => format!("{}, ...", item.spelled_as_it_is()),
            Type::Constrained(inner, constraints) => format!("{}, Field({constraints})", inner.spelled_as_it_is()),
            _ if self.arguments().is_empty() => return self.head().to_owned(),
            _ => joined(self.arguments().iter().map(Type::spelled_as_it_is)),
        };
        format!("{}[{inside}]", self.head())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_union = self.parts().any(|part| matches!(part, Type::Union(_)));
        f.write_str(&if has_union { self.sorted().spelled_as_it_is() } else { self.spelled_as_it_is() })
    }
}

/// Such as `ge=0, le=9`.
impl fmt::Display for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(self.iter().map(|constraint| format!("{}={}", constraint.name(), constraint.value()))))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.write_str("None"),
            Value::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
            Value::Int(number) => write!(f, "{number}"),
            Value::Float(number) => f.write_str(&repr_float(number.0)),
            Value::Str(text) => f.write_str(&repr_str(text)),
            Value::List(items) => write!(f, "[{}]", joined(items)),
            Value::Object(entries) => {
                write!(f, "{{{}}}", joined(entries.iter().map(|(key, value)| format!("{}: {value}", repr_str(key)))))
            }
        }
    }
}

/// The items, with commas between them.
pub(crate) fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
