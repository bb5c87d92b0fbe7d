//! Typed values, and their arithmetic and conversions.

use super::Checked;
use crate::{Type, Value};

/// In the order of the usual arithmetic conversions: two operands take the later of their types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Integer {
    Int,
    /// An `int` that comes from a shift into its sign bit. `1 << 31` is negative, but is meant as a bit.
    IntBits,
    Unsigned,
    Long,
    UnsignedLong,
}

impl Integer {
    fn bits(self) -> u32 {
        if self < Integer::Long { 32 } else { 64 }
    }

    fn is_signed(self) -> bool {
        !matches!(self, Integer::Unsigned | Integer::UnsignedLong)
    }

    fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        if self.is_signed() { value << unused >> unused } else { ((value as u128) << unused >> unused) as i128 }
    }

    pub(super) fn holds(self, value: i128) -> bool {
        self.wrap(value) == value
    }

    /// The result of arithmetic in this type.
    pub(super) fn result(self, value: i128) -> Checked<Operand> {
        if self.is_signed() && !self.holds(value) {
            return Err(format!("{value} overflows a signed {}-bit integer", self.bits()));
        }
        Ok(Operand::Integer(self.wrap(value), self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Bool(bool),
    Integer(i128, Integer),
    Float(f32),
    Double(f64),
    Dtype(u32),
}

impl Operand {
    pub(crate) fn uint32(value: u32) -> Self {
        Operand::Integer(value.into(), Integer::Unsigned)
    }

    /// A number in the first 64-bit type that holds it.
    pub(crate) fn integer(value: i128) -> Option<Self> {
        let ty = [Integer::Long, Integer::UnsignedLong].into_iter().find(|ty| ty.holds(value))?;
        Some(Operand::Integer(value, ty))
    }

    /// What naming a constant gives.
    pub(crate) fn of(ty: Type, value: Value) -> Self {
        match (ty, value) {
            (_, Value::Bool(flag)) => Operand::Bool(flag),
            (Type::Float32, Value::Float(number)) => Operand::Float(number as f32),
            (_, Value::Float(number)) => Operand::Double(number),
            (Type::Dtype, Value::Integer(number)) => Operand::Dtype(number as u32),
            (Type::Int32, Value::Integer(number)) => Operand::Integer(number, Integer::Int),
            (Type::Uint64, Value::Integer(number)) => Operand::Integer(number, Integer::UnsignedLong),
            (_, Value::Integer(number)) => Operand::Integer(number, Integer::Unsigned),
        }
    }

    pub(crate) fn convert(self, ty: Type) -> Checked<Value> {
        match (self, ty) {
            (Operand::Dtype(number), Type::Dtype) => Ok(Value::Integer(number.into())),
            (_, Type::Dtype) => Err("it is not of the form `DTypeEnum::Name`".into()),
            (_, Type::Float32) => self.to_float().map(|number| Value::Float(number.into())),
            (_, Type::Float64) => self.to_double().map(Value::Float),
            (_, Type::Bool) => self.whole(0, 1).map(|number| Value::Bool(number == 1)),
            (_, Type::Int32) => self.whole(i32::MIN.into(), i32::MAX.into()).map(Value::Integer),
            (_, Type::Uint64) => self.whole(0, u64::MAX.into()).map(Value::Integer),
            (_, Type::Uint32 | Type::Enum | Type::Bits) => self.to_uint32().map(|number| Value::Integer(number.into())),
        }
    }

    pub(crate) fn to_uint32(self) -> Checked<u32> {
        match self {
            Operand::Integer(number, Integer::IntBits) => Ok(number as u32),
            _ => self.whole(0, u32::MAX.into()).map(|number| number as u32),
        }
    }

    fn whole(self, least: i128, most: i128) -> Checked<i128> {
        let number = match (self.promoted(), self.to_double()?) {
            (Operand::Integer(number, _), _) => number,
            (_, number) if number.fract() == 0.0 && number.abs() < 1e30 => number as i128,
            (_, number) => return Err(format!("{number:?} is not a whole number that fits")),
        };
        if (least..=most).contains(&number) { Ok(number) } else { Err(format!("{number} does not fit")) }
    }

    pub(super) fn to_double(self) -> Checked<f64> {
        match self {
            Operand::Bool(flag) => Ok(f64::from(u8::from(flag))),
            Operand::Integer(number, _) => Ok(number as f64),
            Operand::Float(number) => Ok(number.into()),
            Operand::Double(number) => Ok(number),
            Operand::Dtype(_) => Err("a dtype is not a number".into()),
        }
    }

    fn to_float(self) -> Checked<f32> {
        if let Operand::Integer(number, _) = self {
            return Ok(number as f32);
        }
        let wide = self.to_double()?;
        let narrow = wide as f32;
        let is_lost = narrow.is_finite() != wide.is_finite() || (narrow == 0.0) != (wide == 0.0);
        if is_lost { Err(format!("{wide:?} does not fit")) } else { Ok(narrow) }
    }

    /// An explicit conversion to the type of `like`, which may wrap or truncate.
    pub(super) fn cast(self, like: Operand) -> Checked<Operand> {
        match (self.promoted(), like) {
            (Operand::Integer(number, _), Operand::Integer(_, ty)) => Ok(Operand::Integer(ty.wrap(number), ty)),
            (_, Operand::Integer(_, ty)) => {
                let number = Operand::Double(self.to_double()?.trunc()).whole(i128::MIN, i128::MAX)?;
                if ty.holds(number) { ty.result(number) } else { Err(format!("{number} does not fit")) }
            }
            (_, Operand::Bool(_)) => Ok(Operand::Bool(self.to_double()? != 0.0)),
            (_, Operand::Float(_)) => self.to_float().map(Operand::Float),
            _ => self.to_double().map(Operand::Double),
        }
    }

    pub(super) fn promoted(self) -> Self {
        match self {
            Operand::Bool(flag) => Operand::Integer(flag.into(), Integer::Int),
            other => other,
        }
    }
}

pub(super) fn apply(left: Operand, symbol: &str, right: Operand) -> Checked<Operand> {
    match (left, right) {
        (Operand::Integer(left, ty), Operand::Integer(count, _)) if matches!(symbol, "<<" | ">>") => {
            if !(0..i128::from(ty.bits())).contains(&count) {
                return Err(format!("a {}-bit integer cannot be shifted by {count}", ty.bits()));
            }
            let shifted = if symbol == "<<" { left << count } else { left >> count };
            if ty == Integer::Int && shifted >> 31 == 1 {
                return Ok(Operand::Integer(ty.wrap(shifted), Integer::IntBits));
            }
            ty.result(shifted)
        }
        (Operand::Integer(left, left_type), Operand::Integer(right, right_type)) => {
            let ty = left_type.max(right_type);
            let (left, right) = (ty.wrap(left), ty.wrap(right));
            ty.result(match symbol {
                "|" => left | right,
                "^" => left ^ right,
                "&" => left & right,
                "+" => left + right,
                "-" => left - right,
                "*" => left.wrapping_mul(right),
                _ if right == 0 => return Err("division by zero".into()),
                "/" => left / right,
                _ => left % right,
            })
        }
        (Operand::Double(_), _) | (_, Operand::Double(_)) => {
            real_arithmetic(left.to_double()?, symbol, right.to_double()?).map(Operand::Double)
        }
        // A double has over twice a float's digits, so rounding twice gives the same result as rounding once.
        _ => {
            let wide = real_arithmetic(left.to_float()?.into(), symbol, right.to_float()?.into())?;
            Operand::Double(wide).to_float().map(Operand::Float)
        }
    }
}

fn real_arithmetic(left: f64, symbol: &str, right: f64) -> Checked<f64> {
    let result = match symbol {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => return Err(format!("`{symbol}` needs integers")),
    };
    if result.is_finite() { Ok(result) } else { Err(format!("the result of `{symbol}` is not finite")) }
}
