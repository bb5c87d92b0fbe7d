//! Whether every value of a type meets some constraints.

use std::cmp::Ordering;

use crate::{Constraints, Definition, Type, Value};

/// `holder` is the definition of `written`, if it is a name.
pub(super) fn implies(written: &Type, holder: Option<&Definition>, wanted: &Constraints) -> bool {
    let (bare, own) = written.unconstrained();
    wanted
        .iter()
        .all(|(name, value)| own.get(name) == Some(value) || meets(bare, own, holder, name, value) == Some(true))
}

/// `None` if it cannot be told.
fn meets(ty: &Type, own: &Constraints, holder: Option<&Definition>, name: &str, wanted: &Value) -> Option<bool> {
    let only = if let Type::Literal(values) = ty { values.first() } else { None };
    let length = match (ty, only) {
        (Type::Tuple(items), _) => Some(Value::Int(items.len() as i128)),
        (_, Some(Value::Str(text))) => Some(Value::Int(text.chars().count() as i128)),
        _ => None,
    };
    Some(match name {
        // In JSON nothing is converted to a string, and any string is some bytes or some secret.
        "strict" => *ty == Type::Str,
        "format" => *ty == Type::Str && matches!(wanted.str().as_str(), "binary" | "password"),
        "ge" | "gt" => is_within(ty, only, own, ["ge", "gt"], Ordering::Greater, (wanted, name == "gt"))?,
        "le" | "lt" => is_within(ty, only, own, ["le", "lt"], Ordering::Less, (wanted, name == "lt"))?,
        "min_length" => order(length.as_ref().or(own.get(name)).unwrap_or(&Value::Int(0)), wanted)?.is_ge(),
        "max_length" | "max_digits" => order(length.as_ref().or(own.get(name))?, wanted)?.is_le(),
        // With a limit on all the digits, more decimal places leave fewer before the point.
        "decimal_places" => !own.contains_key("max_digits") && order(own.get(name)?, wanted)?.is_le(),
        "multiple_of" => match (only.or(own.get(name))?, wanted) {
            (Value::Int(step), Value::Int(wanted)) => step.checked_rem(*wanted)? == 0,
            _ => false,
        },
        "schemes" | "one_of" => {
            own.get(name)?.items()?.iter().all(|it| wanted.items().is_some_and(|all| all.contains(it)))
        }
        // A reader looks at the tag before any default can stand in for it.
        "discriminator" => {
            let is_tag = |field: &&crate::Field| field.name == wanted.str() || field.keys.written == wanted.str();
            holder?.fields().iter().find(is_tag)?.is_required()
        }
        _ => false,
    })
}

/// Whether every value lies on `side` of a limit, or on the limit itself unless that is exclusive.
fn is_within(
    ty: &Type,
    only: Option<&Value>,
    own: &Constraints,
    [inclusive, exclusive]: [&str; 2],
    side: Ordering,
    (limit, is_exclusive): (&Value, bool),
) -> Option<bool> {
    let next_integer = match (ty, own.get(exclusive)) {
        (Type::Int, Some(Value::Int(bound))) => bound.checked_add(side as i128).map(Value::Int),
        _ => None,
    };
    let reached = [only, own.get(inclusive), next_integer.as_ref()].into_iter().flatten();
    let mut orders = reached.filter_map(|bound| order(bound, limit));
    let approached = own.get(exclusive).and_then(|bound| order(bound, limit));
    Some(orders.any(|it| it == side || (it.is_eq() && !is_exclusive)) || approached? != side.reverse())
}

fn order(value: &Value, other: &Value) -> Option<Ordering> {
    match (value, other) {
        (Value::Int(value), Value::Int(other)) => Some(value.cmp(other)),
        _ => value.as_float()?.partial_cmp(&other.as_float()?),
    }
}
