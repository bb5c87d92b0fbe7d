//! Arithmetic, concatenation and comparison.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::FromPrimitive;
use rustpython_parser::ast::{CmpOp, Operator, UnaryOp};

use super::machine::{Kind, Machine, Outcome, Stop, Value};
use crate::arithmetic::{self, Fault, Number};
use crate::lower::{binary_operator, unary_operator};

impl Machine<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: &Value) -> Outcome {
        if operator == UnaryOp::Not {
            return Ok(Value::Bool(!self.is_true(operand)));
        }
        self.computed(arithmetic::unary(unary_operator(operator), &self.number(operand)?))
    }

    pub(super) fn binary(&mut self, left: &Value, operator: Operator, right: &Value) -> Outcome {
        use {Kind::*, Operator::*, Value::*};
        match (left, operator, right) {
            (Int(_) | Bool(_) | Float(_), _, Int(_) | Bool(_) | Float(_)) => {
                let bits = |value: &Value| if let Int(integer) = value { integer.bits() as usize } else { 0 };
                self.spend_steps(1 + (bits(left) + bits(right)) / 64)?;
                self.computed(arithmetic::binary(&self.number(left)?, binary_operator(operator), &self.number(right)?))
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
            _ => Err(self.unsupported(&format!(
                "`{} {} {}`",
                left.type_name(),
                binary_operator(operator).symbol(),
                right.type_name()
            ))),
        }
    }

    fn number(&self, value: &Value) -> Outcome<Number> {
        match value {
            Value::Bool(value) => Ok(Number::Bool(*value)),
            Value::Int(value) => Ok(Number::Int(BigInt::clone(value))),
            Value::Float(value) => Ok(Number::Float(*value)),
            _ => Err(self.error(format!("expected a number, found `{}`", value.type_name()))),
        }
    }

    fn computed(&mut self, result: Result<Number, Fault>) -> Outcome {
        match result.map_err(|fault| self.stop(fault))? {
            Number::Bool(value) => Ok(Value::Bool(value)),
            Number::Int(value) => self.int(value),
            Number::Float(value) => Ok(Value::Float(value)),
        }
    }

    fn stop(&self, fault: Fault) -> Stop {
        match fault {
            Fault::Raises(message) => self.error(message),
            Fault::Unsupported(what) => self.unsupported(&what),
            Fault::TooLarge => self.integer_too_large(),
        }
    }

    pub(super) fn float(&self, value: &Value) -> Outcome<f64> {
        self.number(value)?.float().map_err(|fault| self.stop(fault))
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

/// Compares without rounding the integer.
fn order_exactly(integer: &BigInt, float: f64) -> Option<Ordering> {
    match BigInt::from_f64(float.trunc()) {
        Some(whole) => Some(integer.cmp(&whole).then(0.0.partial_cmp(&float.fract())?)),
        None => 0.0.partial_cmp(&float),
    }
}
