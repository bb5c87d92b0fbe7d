//! Python's operators on numbers, for constants and description files alike.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::Operator;

pub(crate) const MAX_INT_BITS: u64 = 1024;
/// Integers up to here are floats too, so dividing them as floats rounds as Python does.
const EXACT_FLOAT_BITS: u64 = f64::MANTISSA_DIGITS as u64;

pub(crate) enum Number {
    Bool(bool),
    Int(BigInt),
    Float(f64),
}

/// Why an operation has no result.
pub(crate) enum Fault {
    /// Python raises an exception.
    Raises(&'static str),
    /// Python may allow it, but its result is not worked out here.
    Unsupported(String),
    TooLarge,
}

impl Number {
    pub(crate) fn float(&self) -> Result<f64, Fault> {
        match self {
            Number::Bool(value) => Ok(f64::from(*value)),
            Number::Int(value) => value
                .to_f64()
                .filter(|float| float.is_finite())
                .ok_or(Fault::Raises("the int is too large for a float")),
            Number::Float(value) => Ok(*value),
        }
    }

    fn integer(&self) -> Option<BigInt> {
        match self {
            Number::Bool(value) => Some(u8::from(*value).into()),
            Number::Int(value) => Some(value.clone()),
            Number::Float(_) => None,
        }
    }
}

/// `+`, `-` or `~`.
pub(crate) fn unary(operator: Operator, operand: &Number) -> Result<Number, Fault> {
    match (operator, operand.integer()) {
        (Operator::UAdd, Some(value)) => Ok(Number::Int(value)),
        (Operator::USub, Some(value)) => Ok(Number::Int(-value)),
        (Operator::Invert, Some(value)) => Ok(Number::Int(!value)),
        (Operator::UAdd, None) => operand.float().map(Number::Float),
        (Operator::USub, None) => operand.float().map(|value| Number::Float(-value)),
        _ => Err(Fault::Raises("expected an integer, found `float`")),
    }
}

pub(crate) fn binary(left: &Number, operator: Operator, right: &Number) -> Result<Number, Fault> {
    match (left, operator, right) {
        (Number::Bool(left), Operator::BitAnd, Number::Bool(right)) => Ok(Number::Bool(left & right)),
        (Number::Bool(left), Operator::BitOr, Number::Bool(right)) => Ok(Number::Bool(left | right)),
        (Number::Bool(left), Operator::BitXor, Number::Bool(right)) => Ok(Number::Bool(left ^ right)),
        _ => match left.integer().zip(right.integer()) {
            Some((left, right)) => on_integers(left, operator, right),
            None => on_floats(left.float()?, operator, right.float()?),
        },
    }
}

fn on_integers(left: BigInt, operator: Operator, right: BigInt) -> Result<Number, Fault> {
    let shift = || right.to_u64().unwrap_or(u64::MAX).min(MAX_INT_BITS);
    Ok(Number::Int(match operator {
        Operator::Add => left + right,
        Operator::Sub => left - right,
        Operator::Mult => left * right,
        Operator::BitAnd => left & right,
        Operator::BitOr => left | right,
        Operator::BitXor => left ^ right,
        Operator::FloorDiv | Operator::Mod if right.is_zero() => return Err(Fault::Raises("division by zero")),
        Operator::FloorDiv => (&left - floored_remainder(&left, &right)) / right,
        Operator::Mod => floored_remainder(&left, &right),
        Operator::LShift | Operator::RShift if right.is_negative() => {
            return Err(Fault::Raises("a shift count cannot be negative"));
        }
        Operator::LShift => left << shift(),
        Operator::RShift => left >> shift(),
        Operator::Pow if !right.is_negative() => match right.to_u32() {
            Some(exponent) if left.bits().saturating_sub(1) * u64::from(exponent) <= MAX_INT_BITS => left.pow(exponent),
            _ => return Err(Fault::TooLarge),
        },
        Operator::Div if !is_exact_float(&left) || !is_exact_float(&right) => {
            return Err(Fault::Unsupported("`/` on an integer that is not exact as a float".to_owned()));
        }
        Operator::Pow | Operator::Div => {
            return on_floats(Number::Int(left).float()?, operator, Number::Int(right).float()?);
        }
        _ => return Err(Fault::Unsupported(format!("`int {} int`", operator.symbol()))),
    }))
}

fn on_floats(left: f64, operator: Operator, right: f64) -> Result<Number, Fault> {
    Ok(Number::Float(match operator {
        Operator::Add => left + right,
        Operator::Sub => left - right,
        Operator::Mult => left * right,
        Operator::Div if right == 0.0 => return Err(Fault::Raises("division by zero")),
        Operator::Div => left / right,
        Operator::Pow => Some(left.powf(right))
            .filter(|power| power.is_finite())
            .ok_or(Fault::Raises("the power is not a finite real number"))?,
        _ => return Err(Fault::Unsupported(format!("`{}` on a float", operator.symbol()))),
    }))
}

fn is_exact_float(integer: &BigInt) -> bool {
    integer.bits() - integer.trailing_zeros().unwrap_or(0) <= EXACT_FLOAT_BITS
}

/// The remainder that has the sign of the divisor.
fn floored_remainder(dividend: &BigInt, divisor: &BigInt) -> BigInt {
    let remainder = dividend % divisor;
    if !remainder.is_zero() && remainder.sign() != divisor.sign() { remainder + divisor } else { remainder }
}
