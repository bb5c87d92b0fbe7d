//! Constant arithmetic with C's types and conversions.

use std::cmp::Ordering;

use super::{Integer, Real, Shape, Type, Unit};
use crate::lex::{Pos, Symbol, sym};

/// The result of an expression.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// Its type.
    pub ty: Type,
    /// What is known of it.
    pub data: Data,
}

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Data {
    /// An integer or an address. An `unsigned __int128` is kept as its bits.
    Integer(i128),
    /// A floating-point number.
    Real(f64),
    /// A string of `char`, as an index into the unit's strings.
    Text(usize),
    /// The object at a known address, as in `((struct s *)0)->member`.
    Object(i128),
    /// Not a constant. This is an error only if the value is needed, which under `sizeof` or `0 &&` it is not.
    Unknown(Pos, &'static str),
}

const NOT_CONSTANT: &str = "this is not a constant";

impl Value {
    pub(crate) fn integer(integer: Integer, number: i128) -> Value {
        Value { ty: integer.into(), data: Data::Integer(number) }
    }

    pub(crate) fn unknown(ty: Type, pos: Pos) -> Value {
        Value { ty, data: Data::Unknown(pos, NOT_CONSTANT) }
    }

    pub(crate) fn truth(self) -> Option<bool> {
        match self.data {
            Data::Integer(number) => Some(number != 0),
            Data::Real(number) => Some(number != 0.0),
            Data::Text(_) => Some(true),
            Data::Object(_) | Data::Unknown(..) => None,
        }
    }

    /// An unknown value of type `ty`, for the reason that this one is unknown if it is.
    pub(crate) fn spoil(self, ty: Type, pos: Pos) -> Value {
        if matches!(self.data, Data::Unknown(..)) { Value { ty, ..self } } else { Value::unknown(ty, pos) }
    }
}

impl Unit {
    /// `number` reduced to the range of `integer`.
    #[inline]
    pub fn wrap(&self, number: i128, integer: Integer) -> i128 {
        let spare = 128 - 8 * self.integer_size(integer) as u32;
        match integer {
            Integer::Bool => i128::from(number != 0),
            _ if self.is_signed(integer) => (number << spare) >> spare,
            _ => (((number as u128) << spare) >> spare) as i128,
        }
    }

    /// What an operand stands for: an array's address, or an object's content, which is unknown.
    pub(crate) fn operand(&mut self, value: Value, pos: Pos) -> Value {
        let ty = self.decay(value.ty);
        match value.data {
            Data::Object(address) if ty != value.ty => Value { ty, data: Data::Integer(address) },
            Data::Object(_) => Value::unknown(ty, pos),
            data => Value { ty, data },
        }
    }

    pub(crate) fn convert(&self, value: Value, ty: Type, pos: Pos) -> Value {
        let data = match (value.data, self.integer(ty), self.resolved(ty)) {
            (Data::Integer(number), Some(integer), _) => Data::Integer(self.wrap(number, integer)),
            (Data::Integer(number), _, Shape::Pointer(_)) => Data::Integer(self.wrap(number, self.target.size())),
            (Data::Integer(number), _, Shape::Real(real)) => Data::Real(match (real, self.integer(value.ty)) {
                (_, Some(Integer::UnsignedInt128)) => round(number as u128 as f64, real),
                (Real::Float, _) => f64::from(number as f32),
                _ => number as f64,
            }),
            (Data::Real(number), Some(Integer::Bool), _) => Data::Integer(i128::from(number != 0.0)),
            (Data::Real(number), Some(integer), _) if self.converts_exactly(value.ty, number, integer) => {
                Data::Integer(number as i128)
            }
            (Data::Real(number), _, Shape::Real(real)) => Data::Real(round(number, real)),
            (Data::Text(_), _, Shape::Pointer(target) | Shape::Array(target, _))
                if self.integer(target).is_some_and(|integer| self.integer_size(integer) == 1) =>
            {
                value.data
            }
            _ => return value.spoil(ty, pos),
        };
        Value { ty, data }
    }

    /// Whether `number` is in the range of `integer`, and was not rounded for want of a `long double`.
    fn converts_exactly(&self, from: Type, number: f64, integer: Integer) -> bool {
        let precise = !matches!(self.resolved(from), Shape::Real(real) if self.plain_real(real) > Real::Double)
            || number.abs() < 1e15;
        precise && number.abs() < 1e38 && self.wrap(number as i128, integer) == number as i128
    }

    fn promote(&self, ty: Type) -> Type {
        match self.integer(ty) {
            Some(integer) if integer < Integer::Int || self.is_cpp_enum_of_ints(ty) => Integer::Int.into(),
            _ => ty.unqualified(),
        }
    }

    /// C++ promotes an enum by its values, and C by the type in which it is stored.
    fn is_cpp_enum_of_ints(&self, ty: Type) -> bool {
        let Shape::Enum(id) = self.resolved(ty) else { return false };
        let is_int = |&index: &usize| self.constants[index].value.ty == Integer::Int.into();
        // If one value needs a wider type, all have it.
        self.standard.is_cpp && self.enums[id].fixed.is_none() && self.enums[id].enumerators.first().is_some_and(is_int)
    }

    /// The usual arithmetic conversions. A typedef name is kept if both sides have it, or it outranks an `int`.
    pub(crate) fn common_type(&self, left: Type, right: Type) -> Type {
        let (left, right) = (self.promote(left), self.promote(right));
        if left == right {
            return left;
        }
        let (Some(a), Some(b)) = (self.integer(left), self.integer(right)) else {
            return match (self.resolved(left), self.resolved(right)) {
                (Shape::Real(a), Shape::Real(b)) => a.max(b).into(),
                (Shape::Integer(_) | Shape::Enum(_), _)
                | (Shape::BitInt { .. }, Shape::Real(_))
                | (Shape::Real(_), Shape::Complex(_)) => right,
                _ => left,
            };
        };
        let (high, low) = (a.max(b), a.min(b));
        let common = if self.integer_size(high) == self.integer_size(low) && !self.is_signed(low) {
            high.unsigned()
        } else {
            high
        };
        match (left == Integer::Int.into(), right == Integer::Int.into()) {
            (true, _) if b == common && a != b => right,
            (_, true) if a == common && a != b => left,
            _ => common.into(),
        }
    }

    /// `+`, `-` or `~`.
    pub(crate) fn unary(&self, operator: Symbol, value: Value, pos: Pos) -> Value {
        let ty = self.promote(value.ty);
        let data = match (operator, value.data, self.integer(ty)) {
            (sym::PLUS, Data::Integer(_) | Data::Real(_), _) => value.data,
            (sym::MINUS, Data::Real(number), _) => Data::Real(-number),
            (sym::MINUS, Data::Integer(number), Some(integer)) => {
                Data::Integer(self.wrap(number.wrapping_neg(), integer))
            }
            (sym::TILDE, Data::Integer(number), Some(integer)) => Data::Integer(self.wrap(!number, integer)),
            _ => return value.spoil(ty, pos),
        };
        Value { ty, data }
    }

    /// Any operator with two operands. Comparisons give the type `truth`.
    pub(crate) fn binary(&self, operator: Symbol, left: Value, right: Value, truth: Integer, pos: Pos) -> Value {
        let spoiled = |ty| if matches!(left.data, Data::Unknown(..)) { left } else { right }.spoil(ty, pos);
        let answer =
            |holds: Option<bool>| holds.map_or(spoiled(truth.into()), |holds| Value::integer(truth, holds.into()));
        let is_pointer = |value: Value| matches!(self.resolved(value.ty), Shape::Pointer(_));
        match operator {
            sym::AND_AND => answer(left.truth().and_then(|holds| if holds { right.truth() } else { Some(false) })),
            sym::OR_OR => answer(left.truth().and_then(|holds| if holds { Some(true) } else { right.truth() })),
            sym::LESS | sym::GREATER | sym::LESS_EQUAL | sym::GREATER_EQUAL | sym::EQUAL | sym::NOT_EQUAL => {
                answer(self.compare(left, right, pos).map(|order| match order {
                    Some(Ordering::Less) => matches!(operator, sym::LESS | sym::LESS_EQUAL | sym::NOT_EQUAL),
                    Some(Ordering::Equal) => matches!(operator, sym::LESS_EQUAL | sym::GREATER_EQUAL | sym::EQUAL),
                    Some(Ordering::Greater) => matches!(operator, sym::GREATER | sym::GREATER_EQUAL | sym::NOT_EQUAL),
                    None => operator == sym::NOT_EQUAL,
                }))
            }
            sym::PLUS if is_pointer(right) => self.pointer_arithmetic(operator, right, left, pos),
            sym::PLUS | sym::MINUS if is_pointer(left) => self.pointer_arithmetic(operator, left, right, pos),
            sym::SHIFT_LEFT | sym::SHIFT_RIGHT => {
                let ty = self.promote(left.ty);
                match (left.data, right.data, self.integer(ty)) {
                    (Data::Integer(a), Data::Integer(b), Some(integer)) => {
                        Value { ty, data: self.shift(operator, a, b, integer, pos) }
                    }
                    _ => spoiled(ty),
                }
            }
            _ => {
                let ty = self.common_type(left.ty, right.ty);
                let operands = (self.convert(left, ty, pos).data, self.convert(right, ty, pos).data);
                let data = match (operands, self.integer(ty), self.resolved(ty)) {
                    ((Data::Integer(a), Data::Integer(b)), Some(integer), _) => {
                        self.integer_arithmetic(operator, a, b, integer, pos)
                    }
                    ((Data::Real(a), Data::Real(b)), _, Shape::Real(real)) => match operator {
                        sym::PLUS => Data::Real(round(a + b, real)),
                        sym::MINUS => Data::Real(round(a - b, real)),
                        sym::STAR => Data::Real(round(a * b, real)),
                        sym::SLASH => Data::Real(round(a / b, real)),
                        _ => Data::Unknown(pos, "this operator needs integers"),
                    },
                    _ => spoiled(ty).data,
                };
                Value { ty, data }
            }
        }
    }

    /// The order of two constants, which a NaN does not have.
    fn compare(&self, left: Value, right: Value, pos: Pos) -> Option<Option<Ordering>> {
        let ty = self.common_type(left.ty, right.ty);
        match (self.convert(left, ty, pos).data, self.convert(right, ty, pos).data) {
            (Data::Integer(a), Data::Integer(b)) if self.integer(ty) == Some(Integer::UnsignedInt128) => {
                Some(Some((a as u128).cmp(&(b as u128))))
            }
            (Data::Integer(a), Data::Integer(b)) => Some(Some(a.cmp(&b))),
            (Data::Real(a), Data::Real(b)) => Some(a.partial_cmp(&b)),
            _ => None,
        }
    }

    fn shift(&self, operator: Symbol, number: i128, count: i128, integer: Integer, pos: Pos) -> Data {
        if !(0..8 * i128::from(self.integer_size(integer))).contains(&count) {
            return Data::Unknown(pos, "this shifts by more than the width of the type, or by a negative count");
        }
        Data::Integer(match operator {
            sym::SHIFT_LEFT => self.wrap(number << count, integer),
            _ if self.is_signed(integer) => number >> count,
            _ => (number as u128 >> count) as i128,
        })
    }

    fn integer_arithmetic(&self, operator: Symbol, a: i128, b: i128, integer: Integer, pos: Pos) -> Data {
        let number = match operator {
            sym::PLUS => a.wrapping_add(b),
            sym::MINUS => a.wrapping_sub(b),
            sym::STAR => a.wrapping_mul(b),
            sym::AND => a & b,
            sym::OR => a | b,
            sym::XOR => a ^ b,
            _ if b == 0 => return Data::Unknown(pos, "this divides by zero"),
            sym::SLASH if self.is_signed(integer) => a.wrapping_div(b),
            sym::SLASH => (a as u128 / b as u128) as i128,
            _ if self.is_signed(integer) => a.wrapping_rem(b),
            _ => (a as u128 % b as u128) as i128,
        };
        Data::Integer(self.wrap(number, integer))
    }

    fn pointer_arithmetic(&self, operator: Symbol, pointer: Value, other: Value, pos: Pos) -> Value {
        let is_difference = self.integer(other.ty).is_none();
        let ty = if is_difference { self.target.ptrdiff.into() } else { pointer.ty };
        let stride = match self.resolved(pointer.ty) {
            Shape::Pointer(target) => self.size_of(target).filter(|&size| size > 0),
            _ => None,
        };
        let (Data::Integer(address), Data::Integer(number), Some(stride)) = (pointer.data, other.data, stride) else {
            return pointer.spoil(ty, pos);
        };
        let number = match operator {
            _ if is_difference => address.wrapping_sub(number).wrapping_div(stride.into()),
            sym::PLUS => address.wrapping_add(number.wrapping_mul(stride.into())),
            _ => address.wrapping_sub(number.wrapping_mul(stride.into())),
        };
        self.convert(Value::integer(Integer::Int128, number), ty, pos)
    }

    /// As `sizeof`, which in GNU C gives 1 for `void` and for functions.
    pub fn size_of(&self, ty: Type) -> Option<u64> {
        match self.resolved(ty) {
            Shape::Void | Shape::Function(_) => Some(1),
            _ => self.layout(ty).map(|layout| layout.size),
        }
    }
}

fn round(number: f64, real: Real) -> f64 {
    if real == Real::Float { f64::from(number as f32) } else { number }
}
