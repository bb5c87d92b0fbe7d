//! Whether every value of a type meets some constraints.

use std::cmp::Ordering;

use crate::encoding::stored_as;
use crate::{Constraint, Constraints, Type, Value, formats, natives};

/// Whether every value of `written` meets `wanted`, and means the same under them.
pub(super) fn implies(written: &Type, wanted: &Constraints) -> bool {
    let (bare, own) = written.unconstrained();
    let encoding = |limits: &'_ Constraints| limits.format().filter(|it| formats::is_encoding(it)).map(str::to_owned);
    encoding(own) == encoding(wanted)
        && stored_as(own) == stored_as(wanted)
        && wanted.iter().all(|limit| own.contains(limit) || meets(bare, own, limit))
}

fn meets(ty: &Type, own: &Constraints, wanted: &Constraint) -> bool {
    let length = match (ty, ty.constant()) {
        (Type::Tuple(items), _) => Some(items.len() as u64),
        (_, Some(Value::Str(text))) => Some(text.chars().count() as u64),
        _ => None,
    };
    let has = |test: &dyn Fn(&Constraint) -> bool| own.iter().any(test);
    match wanted {
        // Data that only a conversion lets in is not taken to exist.
        Constraint::Strict => true,
        Constraint::Native(name) => own.native().is_none_or(|own| keeps_digits(own, name)),
        // Any string is some bytes.
        Constraint::Format(format) => *ty == Type::Str && format == formats::UTF8,
        Constraint::AtLeast(limit) => is_within(ty, own, Ordering::Greater, limit, false),
        Constraint::Above(limit) => is_within(ty, own, Ordering::Greater, limit, true),
        Constraint::AtMost(limit) => is_within(ty, own, Ordering::Less, limit, false),
        Constraint::Below(limit) => is_within(ty, own, Ordering::Less, limit, true),
        Constraint::Finite => *ty == Type::Int || ty.constant().is_some(),
        Constraint::MinLength(least) => {
            length.unwrap_or(0) >= *least || has(&|it| matches!(it, Constraint::MinLength(own) if own >= least))
        }
        Constraint::MaxLength(most) => {
            length.is_some_and(|length| length <= *most)
                || has(&|it| matches!(it, Constraint::MaxLength(own) if own <= most))
        }
        Constraint::MaxDigits(most) => has(&|it| matches!(it, Constraint::MaxDigits(own) if own <= most)),
        // With a limit on all the digits, more decimal places leave fewer before the point.
        Constraint::DecimalPlaces(most) => {
            !has(&|it| matches!(it, Constraint::MaxDigits(_)))
                && has(&|it| matches!(it, Constraint::DecimalPlaces(own) if own <= most))
        }
        Constraint::MultipleOf(Value::Int(step)) => {
            let is_multiple = |value: &Value| matches!(value, Value::Int(own) if own.checked_rem(*step) == Some(0));
            (*ty == Type::Int && *step == 1)
                || ty.constant().is_some_and(is_multiple)
                || has(&|it| matches!(it, Constraint::MultipleOf(own) if is_multiple(own)))
        }
        Constraint::LinePattern(pattern) => has(&|it| matches!(it, Constraint::Pattern(own) if own == pattern)),
        Constraint::Schemes(all) => {
            has(&|it| matches!(it, Constraint::Schemes(own) if own.iter().all(|it| all.contains(it))))
        }
        Constraint::OneOf(all) => {
            ty.constant().is_some_and(|only| all.contains(only))
                || has(&|it| matches!(it, Constraint::OneOf(own) if own.iter().all(|it| all.contains(it))))
        }
        _ => false,
    }
}

/// Whether the machine type `wanted` holds each number of `own` without rounding it.
fn keeps_digits(own: &str, wanted: &str) -> bool {
    let digits = |name| match name {
        "f32" => Some(f32::MANTISSA_DIGITS),
        "f64" => Some(f64::MANTISSA_DIGITS),
        _ => None,
    };
    let needed = digits(own).or(natives::integer(own).map(|(_, bits)| bits));
    needed.zip(digits(wanted)).is_none_or(|(needed, held)| needed <= held)
}

/// Whether every value lies on `side` of `limit`, or on the limit itself unless that `is_exclusive`.
fn is_within(ty: &Type, own: &Constraints, side: Ordering, limit: &Value, is_exclusive: bool) -> bool {
    let is_reached =
        |bound: &Value| bound.order(limit).is_some_and(|order| order == side || (order.is_eq() && !is_exclusive));
    let is_approached = |bound: &Value| match (ty, bound) {
        (Type::Int, Value::Int(bound)) => is_reached(&Value::Int(bound.saturating_add(side as i128))),
        _ => bound.order(limit).is_some_and(|order| order != side.reverse()),
    };
    ty.constant().is_some_and(is_reached)
        || own.iter().any(|constraint| match (constraint, side) {
            (Constraint::AtLeast(bound), Ordering::Greater) | (Constraint::AtMost(bound), Ordering::Less) => {
                is_reached(bound)
            }
            (Constraint::Above(bound), Ordering::Greater) | (Constraint::Below(bound), Ordering::Less) => {
                is_approached(bound)
            }
            _ => false,
        })
}
