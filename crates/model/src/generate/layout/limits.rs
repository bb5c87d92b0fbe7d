//! Constraints, as checks on a stored JSON value.

use crate::{Constraint, Scalar, Type, Value};

/// A check. It passes a value of a kind that it does not concern, `null` above all.
#[derive(Clone, PartialEq)]
pub(in crate::generate) enum Limit {
    /// The least integer.
    AtLeast(i64),
    AtMost(i64),
    MultipleOf(i64),
    Compare(Comparison, f64),
    Finite,
    /// Of characters, items or entries.
    MinLength(i64),
    MaxLength(i64),
    /// A regular expression that some part of a string matches.
    Pattern(String),
    /// A string fits one of these masks: `#` is a digit, `%` a hex digit, `?` any byte and `*` any text.
    Like(Vec<String>),
    /// JSON Schema's word for what a string spells. It checks nothing.
    Format(String),
    /// The JSON texts of the allowed values.
    OneOf(Vec<String>),
    /// An object has one of these keys.
    HasKey(Vec<String>),
    /// On each item of an array, or each value of an object.
    Each(Vec<Limit>),
    /// On one item of an array.
    At(usize, Vec<Limit>),
    /// On each key of an object.
    EachKey(Vec<Limit>),
    /// A constraint that no generated code can check, as messages spell it.
    Other(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::generate) enum Comparison {
    Ge,
    Gt,
    Le,
    Lt,
}

/// What generated code passes to the function for a limit.
pub(in crate::generate) enum Argument<'a> {
    Int(i64),
    Float(f64),
    Text(&'a str),
    Texts(&'a [String]),
    Limits(&'a [Limit]),
}

const DATETIME: &str = "####-##-##?##:##:##";
const UUID: &str = "%%%%%%%%-%%%%-%%%%-%%%%-%%%%%%%%%%%%";
/// Where a UUID's text has its version.
const UUID_VERSION: usize = 14;

impl Limit {
    /// The checks for the text of a date, a UUID or the like.
    pub(super) fn of_scalar(scalar: Scalar) -> Vec<Limit> {
        let (format, masks): (_, &[&str]) = match scalar {
            Scalar::Datetime => ("date-time", &["####-##-##?##:##*"]),
            Scalar::Date => ("date", &["####-##-##"]),
            Scalar::Time => ("time", &["##:##*"]),
            Scalar::Duration => ("duration", &["P?*", "-P?*"]),
            Scalar::Uuid => ("uuid", &[UUID]),
            Scalar::Decimal => ("decimal", &["#*", "-#*", "Infinity", "-Infinity", "*NaN*"]),
            Scalar::Path => return vec![Limit::Format("path".to_owned())],
        };
        vec![Limit::Format(format.to_owned()), like(masks.iter().copied())]
    }

    /// The checks for one constraint on `ty`.
    pub(super) fn of(constraint: &Constraint, ty: &Type) -> Vec<Limit> {
        let unchecked = || vec![Limit::Other(format!("{}={}", constraint.name(), constraint.value()))];
        Limit::known(constraint, ty).unwrap_or_else(unchecked)
    }

    fn known(constraint: &Constraint, ty: &Type) -> Option<Vec<Limit>> {
        let all = |test: fn(&Type) -> bool| ty.alternatives().iter().all(|ty| test(ty.unconstrained().0));
        let is_text = all(|ty| *ty == Type::Str);
        let limit = match constraint {
            // Generated readers convert nothing, so they are always strict.
            Constraint::Strict | Constraint::Native(_) => return Some(Vec::new()),
            Constraint::AtLeast(edge) if all(is_number) => bound(Comparison::Ge, edge, ty)?,
            Constraint::Above(edge) if all(is_number) => bound(Comparison::Gt, edge, ty)?,
            Constraint::AtMost(edge) if all(is_number) => bound(Comparison::Le, edge, ty)?,
            Constraint::Below(edge) if all(is_number) => bound(Comparison::Lt, edge, ty)?,
            Constraint::MultipleOf(Value::Int(step @ 1..)) if *ty == Type::Int => {
                Limit::MultipleOf((*step).try_into().ok()?)
            }
            Constraint::Finite if all(is_number) => Limit::Finite,
            Constraint::Finite if *ty == Type::Scalar(Scalar::Decimal) => like(["#*", "-#*"]),
            Constraint::MinLength(least) if all(has_length) => Limit::MinLength((*least).try_into().ok()?),
            Constraint::MaxLength(most) if all(has_length) => Limit::MaxLength((*most).try_into().ok()?),
            Constraint::Pattern(pattern) if is_text => Limit::Pattern(pattern.clone()),
            Constraint::LinePattern(pattern) if is_text => Limit::Pattern(with_last_line_break(pattern)),
            Constraint::Format(format) if is_text || all(is_number) => return Some(of_format(format, is_text)),
            Constraint::OneOf(values) if all(|ty| matches!(ty, Type::Str | Type::Int | Type::Bool)) => {
                Limit::OneOf(values.iter().map(Value::to_json).collect())
            }
            Constraint::Schemes(schemes) if is_text => like(schemes.iter().map(|scheme| format!("{scheme}:*"))),
            Constraint::HasZone(has_zone) if *ty == Type::Scalar(Scalar::Datetime) => {
                let ends = if *has_zone { ["*Z", "*+##:##*", "*-##:##*"] } else { ["", ".###", ".######"] };
                like(ends.map(|end| format!("{DATETIME}{end}")))
            }
            Constraint::Version(version @ 1..=9) if *ty == Type::Scalar(Scalar::Uuid) => {
                like([format!("{}{version}{}", &UUID[..UUID_VERSION], &UUID[UUID_VERSION + 1..])])
            }
            _ => return None,
        };
        Some(vec![limit])
    }

    /// Itself and every limit inside it.
    pub(in crate::generate) fn parts(&self) -> Vec<&Limit> {
        let inner = match self {
            Limit::Each(inner) | Limit::At(_, inner) | Limit::EachKey(inner) => &inner[..],
            _ => &[],
        };
        [self].into_iter().chain(inner.iter().flat_map(Limit::parts)).collect()
    }

    /// The function that checks it in generated code, and its arguments.
    pub(in crate::generate) fn call(&self) -> Option<(&'static str, Vec<Argument<'_>>)> {
        Some(match self {
            Limit::AtLeast(least) => ("at_least", vec![Argument::Int(*least)]),
            Limit::AtMost(most) => ("at_most", vec![Argument::Int(*most)]),
            Limit::MultipleOf(step) => ("multiple_of", vec![Argument::Int(*step)]),
            Limit::Compare(comparison, bound) => (comparison.name(), vec![Argument::Float(*bound)]),
            Limit::Finite => ("is_finite", Vec::new()),
            Limit::MinLength(least) => ("min_length", vec![Argument::Int(*least)]),
            Limit::MaxLength(most) => ("max_length", vec![Argument::Int(*most)]),
            Limit::Pattern(pattern) => ("pattern", vec![Argument::Text(pattern)]),
            Limit::Like(masks) => ("like", vec![Argument::Texts(masks)]),
            Limit::OneOf(values) => ("one_of", vec![Argument::Texts(values)]),
            Limit::HasKey(keys) => ("has_key", vec![Argument::Texts(keys)]),
            Limit::Each(limits) => ("each", vec![Argument::Limits(limits)]),
            Limit::At(index, limits) => ("at", vec![Argument::Int(*index as i64), Argument::Limits(limits)]),
            Limit::EachKey(limits) => ("each_key", vec![Argument::Limits(limits)]),
            Limit::Format(_) | Limit::Other(_) => return None,
        })
    }
}

impl Comparison {
    pub(in crate::generate) fn name(self) -> &'static str {
        match self {
            Comparison::Ge => "ge",
            Comparison::Gt => "gt",
            Comparison::Le => "le",
            Comparison::Lt => "lt",
        }
    }

    pub(in crate::generate) fn holds(self, value: f64, bound: f64) -> bool {
        match self {
            Comparison::Ge => value >= bound,
            Comparison::Gt => value > bound,
            Comparison::Le => value <= bound,
            Comparison::Lt => value < bound,
        }
    }
}

/// A bound past 64 bits gives none, because the field is then meant for values that generated code cannot hold.
fn bound(comparison: Comparison, value: &Value, ty: &Type) -> Option<Limit> {
    let (Type::Int, Value::Int(bound)) = (ty, value) else {
        return Some(Limit::Compare(comparison, value.as_float().filter(|bound| bound.is_finite())?));
    };
    Some(match comparison {
        Comparison::Ge => Limit::AtLeast((*bound).try_into().ok()?),
        Comparison::Gt => Limit::AtLeast(bound.checked_add(1)?.try_into().ok()?),
        Comparison::Le => Limit::AtMost((*bound).try_into().ok()?),
        Comparison::Lt => Limit::AtMost(bound.checked_sub(1)?.try_into().ok()?),
    })
}

fn of_format(format: &str, is_text: bool) -> Vec<Limit> {
    let mask = match format {
        "uri" if is_text => Some(like(["?*:*"])),
        "email" if is_text => Some(like(["?*@?*"])),
        _ => None,
    };
    [Limit::Format(format.to_owned())].into_iter().chain(mask).collect()
}

/// Lets each `$` that ends the text also match before a last line break.
fn with_last_line_break(pattern: &str) -> String {
    let (mut spelled, mut is_in_class, mut is_escaped) = (String::new(), false, false);
    for character in pattern.chars() {
        match character {
            _ if is_escaped => {}
            '$' if !is_in_class => spelled += "\\n?",
            '[' | ']' => is_in_class = character == '[',
            _ => {}
        }
        is_escaped = !is_escaped && character == '\\';
        spelled.push(character);
    }
    spelled
}

fn like(masks: impl IntoIterator<Item = impl Into<String>>) -> Limit {
    Limit::Like(masks.into_iter().map(Into::into).collect())
}

fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Float)
}

fn has_length(ty: &Type) -> bool {
    matches!(ty, Type::Str | Type::List(_) | Type::OpenTuple(_) | Type::Tuple(_) | Type::Set(_) | Type::Map(_))
}
