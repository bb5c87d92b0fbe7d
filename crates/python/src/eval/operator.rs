//! Arithmetic, concatenation and comparison.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use rustpython_parser::ast::{CmpOp, Operator, UnaryOp};

use super::machine::{Kind, MAX_INT_BITS, Machine, Outcome, Value};

/// Integers up to here are floats too, so dividing them as floats rounds as Python does.
const EXACT_FLOAT_BITS: u64 = f64::MANTISSA_DIGITS as u64;

impl Machine<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: &Value) -> Outcome {
        match (operator, operand) {
            (UnaryOp::Not, _) => Ok(Value::Bool(!self.is_true(operand))),
            (UnaryOp::UAdd, Value::Float(value)) => Ok(Value::Float(*value)),
            (UnaryOp::USub, Value::Float(value)) => Ok(Value::Float(-value)),
            (UnaryOp::UAdd, _) => self.int(self.integer(operand)?),
            (UnaryOp::USub, _) => self.int(-self.integer(operand)?),
            (UnaryOp::Invert, _) => self.int(!self.integer(operand)?),
        }
    }

    pub(super) fn binary(&mut self, left: &Value, operator: Operator, right: &Value) -> Outcome {
        use {Kind::*, Operator::*, Value::*};
        match (left, operator, right) {
            (Bool(left), BitAnd, Bool(right)) => Ok(Bool(left & right)),
            (Bool(left), BitOr, Bool(right)) => Ok(Bool(left | right)),
            (Bool(left), BitXor, Bool(right)) => Ok(Bool(left ^ right)),
            (Int(_) | Bool(_), _, Int(_) | Bool(_)) => {
                self.integer_arithmetic(self.integer(left)?, operator, self.integer(right)?)
            }
            (Int(_) | Bool(_) | Float(_), Add | Sub | Mult | Div | Pow, Int(_) | Bool(_) | Float(_)) => {
                self.float_arithmetic(self.float(left)?, operator, self.float(right)?)
            }
            (Str(template), Mod, _) => self.percent_format(template, right),
            (Str(left), Add, Str(right)) => {
                self.ensure_room(left.len() + right.len())?;
                self.string(&[&**left, &**right].concat())
            }
            (Container(kind @ (List | Tuple), _), Add, Container(other, _)) if kind == other => {
                let mut items = self.elements(left)?;
                items.extend(self.elements(right)?);
                self.container(*kind, items)
            }
            (Str(text), Mult, count @ (Int(_) | Bool(_))) | (count @ (Int(_) | Bool(_)), Mult, Str(text)) => {
                let count = self.index(count)?.max(0) as usize;
                self.ensure_room(text.len().saturating_mul(count))?;
                self.string(&text.repeat(count))
            }
            (Container(kind @ (List | Tuple), index), Mult, count @ (Int(_) | Bool(_)))
            | (count @ (Int(_) | Bool(_)), Mult, Container(kind @ (List | Tuple), index)) => {
                let length = self.heap[*index].len().saturating_mul(self.index(count)?.max(0) as usize);
                self.spend_items(length)?;
                let items = self.heap[*index].iter().cycle().take(length).cloned().collect();
                self.container(*kind, items)
            }
            _ => Err(self.unsupported(&format!("`{} {} {}`", left.type_name(), symbol(operator), right.type_name()))),
        }
    }

    fn integer_arithmetic(&mut self, left: BigInt, operator: Operator, right: BigInt) -> Outcome {
        self.spend_steps(1 + (left.bits() + right.bits()) as usize / 64)?;
        let result = match operator {
            Operator::Add => left + right,
            Operator::Sub => left - right,
            Operator::Mult => left * right,
            Operator::BitAnd => left & right,
            Operator::BitOr => left | right,
            Operator::BitXor => left ^ right,
            Operator::FloorDiv | Operator::Mod if right.is_zero() => return Err(self.error("division by zero")),
            Operator::FloorDiv => (&left - floored_remainder(&left, &right)) / right,
            Operator::Mod => floored_remainder(&left, &right),
            Operator::LShift | Operator::RShift if right.is_negative() => {
                return Err(self.error("a shift count cannot be negative"));
            }
            Operator::LShift => left << right.to_u64().unwrap_or(u64::MAX).min(MAX_INT_BITS),
            Operator::RShift => left >> right.to_u64().unwrap_or(u64::MAX).min(MAX_INT_BITS),
            Operator::Pow if !right.is_negative() => match right.to_u32() {
                Some(exponent) if left.bits().saturating_sub(1) * u64::from(exponent) <= MAX_INT_BITS => {
                    left.pow(exponent)
                }
                _ => return Err(self.integer_too_large()),
            },
            Operator::Div if !is_exact_float(&left) || !is_exact_float(&right) => {
                return Err(self.unsupported("`/` on an integer that is not exact as a float"));
            }
            Operator::Pow | Operator::Div => {
                return self.float_arithmetic(self.int_to_float(&left)?, operator, self.int_to_float(&right)?);
            }
            Operator::MatMult => return Err(self.unsupported("`int @ int`")),
        };
        self.int(result)
    }

    fn float_arithmetic(&self, left: f64, operator: Operator, right: f64) -> Outcome {
        Ok(Value::Float(match operator {
            Operator::Add => left + right,
            Operator::Sub => left - right,
            Operator::Mult => left * right,
            Operator::Div if right == 0.0 => return Err(self.error("division by zero")),
            Operator::Div => left / right,
            _ => Some(left.powf(right))
                .filter(|power| power.is_finite())
                .ok_or_else(|| self.error("the power is not a finite real number"))?,
        }))
    }

    pub(super) fn float(&self, value: &Value) -> Outcome<f64> {
        match (value, value.as_int()) {
            (Value::Float(value), _) => Ok(*value),
            (_, Some(integer)) => self.int_to_float(&integer),
            _ => Err(self.error(format!("expected a number, found `{}`", value.type_name()))),
        }
    }

    fn int_to_float(&self, integer: &BigInt) -> Outcome<f64> {
        integer.to_f64().filter(|float| float.is_finite()).ok_or_else(|| self.error("the int is too large for a float"))
    }

    pub(super) fn compare(&mut self, left: &Value, operator: CmpOp, right: &Value) -> Outcome<bool> {
        let mut order = |accepts: fn(Ordering) -> bool| Ok(self.order(left, right)?.is_some_and(accepts));
        match operator {
            CmpOp::Lt => order(Ordering::is_lt),
            CmpOp::LtE => order(Ordering::is_le),
            CmpOp::Gt => order(Ordering::is_gt),
            CmpOp::GtE => order(Ordering::is_ge),
            CmpOp::Eq | CmpOp::NotEq => Ok(self.equal(left, right, 0)? == (operator == CmpOp::Eq)),
            CmpOp::In | CmpOp::NotIn => Ok(self.contains(right, left)? == (operator == CmpOp::In)),
            CmpOp::Is | CmpOp::IsNot => match (left, right) {
                (Value::None, other) | (other, Value::None) => {
                    Ok(matches!(other, Value::None) == (operator == CmpOp::Is))
                }
                _ => Err(self.unsupported("`is` with anything but `None`")),
            },
        }
    }

    /// How two numbers or two strings are ordered. NaN has no order.
    fn order(&mut self, left: &Value, right: &Value) -> Outcome<Option<Ordering>> {
        match (left, left.as_int(), right, right.as_int()) {
            (Value::Str(left), _, Value::Str(right), _) => self.spend_reading(left).map(|()| Some(left.cmp(right))),
            (Value::Float(left), _, Value::Float(right), _) => Ok(left.partial_cmp(right)),
            (_, Some(left), _, Some(right)) => Ok(Some(left.cmp(&right))),
            (_, Some(left), Value::Float(right), _) => Ok(order_exactly(&left, *right)),
            (Value::Float(left), _, _, Some(right)) => Ok(order_exactly(&right, *left).map(Ordering::reverse)),
            _ => Err(self.unsupported(&format!("ordering `{}` and `{}`", left.type_name(), right.type_name()))),
        }
    }

    pub(super) fn equal(&mut self, left: &Value, right: &Value, depth: usize) -> Outcome<bool> {
        use Value::*;
        let depth = self.descend(depth)?;
        match (left, right) {
            (None, None) => Ok(true),
            (Str(_), Str(_)) | (Int(_) | Bool(_) | Float(_), Int(_) | Bool(_) | Float(_)) => {
                Ok(self.order(left, right)? == Some(Ordering::Equal))
            }
            (Object(_) | Function(_), _)
            | (_, Object(_) | Function(_))
            | (Container(Kind::Dict, _), Container(Kind::Dict, _)) => {
                Err(self.unsupported(&format!("comparing `{}` and `{}`", left.type_name(), right.type_name())))
            }
            (&Container(kind, left), &Container(other, right))
                if kind == other && self.heap[left].len() == self.heap[right].len() =>
            {
                for position in 0..self.heap[left].len() {
                    let [left, right] = [left, right].map(|index| self.heap[index][position].value.clone());
                    if !self.equal(&left, &right, depth)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn contains(&mut self, container: &Value, wanted: &Value) -> Outcome<bool> {
        match *container {
            Value::Str(ref text) => {
                self.spend_steps(text.len() / 8)?;
                Ok(text.contains(&*self.text(wanted)?))
            }
            Value::Container(Kind::Dict, dict) => Ok(self.find_value(dict, wanted)?.is_some()),
            Value::Container(_, index) => {
                for position in 0..self.heap[index].len() {
                    if self.equal(&self.heap[index][position].value.clone(), wanted, 0)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Err(self.error(format!("`{}` is not a container", container.type_name()))),
        }
    }
}

fn is_exact_float(integer: &BigInt) -> bool {
    integer.bits() - integer.trailing_zeros().unwrap_or(0) <= EXACT_FLOAT_BITS
}

/// The remainder that has the sign of the divisor.
fn floored_remainder(dividend: &BigInt, divisor: &BigInt) -> BigInt {
    let remainder = dividend % divisor;
    if !remainder.is_zero() && remainder.sign() != divisor.sign() { remainder + divisor } else { remainder }
}

/// Compares without rounding the integer.
fn order_exactly(integer: &BigInt, float: f64) -> Option<Ordering> {
    match BigInt::from_f64(float.trunc()) {
        Some(whole) => Some(integer.cmp(&whole).then(0.0.partial_cmp(&float.fract())?)),
        None => 0.0.partial_cmp(&float),
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Sub => "-",
        Operator::Mult => "*",
        Operator::MatMult => "@",
        Operator::Div => "/",
        Operator::Mod => "%",
        Operator::Pow => "**",
        Operator::LShift => "<<",
        Operator::RShift => ">>",
        Operator::BitOr => "|",
        Operator::BitXor => "^",
        Operator::BitAnd => "&",
        Operator::FloorDiv => "//",
    }
}
