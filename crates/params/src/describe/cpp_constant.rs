//! C++ constant expressions with C++'s types and conversions, where `int` has 32 bits and `long` 64.
//!
//! What C++ leaves undefined is refused, and so is a conversion to a field's type that would change a number.

use crate::{Type, Value};

const MAX_NESTING: usize = 64;

/// From the loosest to the tightest.
const BINARY_OPERATORS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

/// A value, or why there is none.
type Checked<T> = Result<T, String>;

/// In the order of the usual arithmetic conversions: two operands take the later of their types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Integer {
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

    fn holds(self, value: i128) -> bool {
        self.wrap(value) == value
    }

    /// The result of arithmetic in this type.
    fn result(self, value: i128) -> Checked<Operand> {
        if self.is_signed() && !self.holds(value) {
            return Err(format!("{value} overflows a signed {}-bit integer", self.bits()));
        }
        Ok(Operand::Integer(self.wrap(value), self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Bool(bool),
    Integer(i128, Integer),
    Float(f32),
    Double(f64),
    Dtype(u32),
}

impl Operand {
    pub(super) fn uint32(value: u32) -> Self {
        Operand::Integer(value.into(), Integer::Unsigned)
    }

    /// A number in the first 64-bit type that holds it.
    pub(super) fn integer(value: i128) -> Option<Self> {
        let ty = [Integer::Long, Integer::UnsignedLong].into_iter().find(|ty| ty.holds(value))?;
        Some(Operand::Integer(value, ty))
    }

    /// What naming a constant gives.
    pub(super) fn of(ty: Type, value: Value) -> Self {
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

    pub(super) fn convert(self, ty: Type) -> Checked<Value> {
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

    pub(super) fn to_uint32(self) -> Checked<u32> {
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

    fn to_double(self) -> Checked<f64> {
        match self {
            Operand::Bool(flag) => Ok(f64::from(u8::from(flag))),
            Operand::Integer(number, _) => Ok(number as f64),
            Operand::Float(number) => Ok(number.into()),
            Operand::Double(number) if number.is_nan() => Err("NaN equals nothing, not even itself".into()),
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

    fn promoted(self) -> Self {
        match self {
            Operand::Bool(flag) => Operand::Integer(flag.into(), Integer::Int),
            other => other,
        }
    }
}

/// The value of `text`, where `lookup` gives the values of names.
pub(super) fn evaluate(text: &str, lookup: &dyn Fn(&str) -> Option<Operand>) -> Checked<Operand> {
    let mut parser = Parser { rest: text, lookup };
    let value = parser.binary(0, 0)?;
    match parser.rest.trim_ascii().chars().next() {
        None => Ok(value),
        Some(extra) => Err(format!("unexpected `{}`", extra.escape_debug())),
    }
}

struct Parser<'a> {
    rest: &'a str,
    lookup: &'a dyn Fn(&str) -> Option<Operand>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        self.rest = self.rest.trim_ascii_start();
        // These are tokens of their own in C++, not two signs.
        if self.rest.starts_with("--") || self.rest.starts_with("++") {
            return None;
        }
        let symbol = symbols.iter().find(|&symbol| self.rest.starts_with(symbol))?;
        self.rest = &self.rest[symbol.len()..];
        Some(symbol)
    }

    fn binary(&mut self, level: usize, depth: usize) -> Checked<Operand> {
        let Some(symbols) = BINARY_OPERATORS.get(level) else { return self.unary(depth) };
        let mut left = self.binary(level + 1, depth)?;
        while let Some(symbol) = self.eat(symbols) {
            left = apply(left.promoted(), symbol, self.binary(level + 1, depth)?.promoted())?;
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Checked<Operand> {
        if depth > MAX_NESTING {
            return Err(format!("it is nested past the limit of {MAX_NESTING} levels"));
        }
        let Some(symbol) = self.eat(&["(", "-", "+", "~", "!"]) else { return self.atom() };
        if symbol == "(" {
            let value = self.binary(0, depth + 1)?;
            return self.eat(&[")"]).map(|_| value).ok_or_else(|| "a `(` is not closed".into());
        }
        match (symbol, self.unary(depth + 1)?.promoted()) {
            ("!", operand) => Ok(Operand::Bool(operand.to_double()? == 0.0)),
            ("+", operand) => operand.to_double().map(|_| operand),
            ("-", Operand::Integer(number, ty)) => ty.result(-number),
            ("-", Operand::Float(number)) => Ok(Operand::Float(-number)),
            ("-", Operand::Double(number)) => Ok(Operand::Double(-number)),
            ("~", Operand::Integer(number, ty)) => ty.result(!number),
            _ => Err(format!("`{symbol}` does not apply to its operand")),
        }
    }

    fn atom(&mut self) -> Checked<Operand> {
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let mut previous = ' ';
            return number(self.take_while(|c| {
                let follows_exponent = matches!(std::mem::replace(&mut previous, c), 'e' | 'E');
                c.is_alphanumeric() || "._'".contains(c) || (follows_exponent && "+-".contains(c))
            }));
        }
        let name = self.take_while(|c| c == ':' || unicode_ident::is_xid_continue(c));
        if name.is_empty() {
            return Err("expected a number or a name".into());
        }
        if name.trim_start_matches("::") == "std::numeric_limits" {
            return self.numeric_limit().ok_or_else(|| "this use of `std::numeric_limits` is not known".into());
        }
        (self.lookup)(name).or_else(|| standard_name(name)).ok_or_else(|| format!("`{name}` is not defined"))
    }

    /// What follows `std::numeric_limits`, such as `<float>::max()`.
    fn numeric_limit(&mut self) -> Option<Operand> {
        let (ty, rest) = self.rest.strip_prefix('<')?.split_once(">::")?;
        let function;
        (function, self.rest) = rest.split_once("()")?;
        let prefix = match ty.trim().trim_start_matches("std::") {
            "int" | "int32_t" => "INT32",
            "unsigned" | "uint32_t" => "UINT32",
            "int64_t" => "INT64",
            "uint64_t" => "UINT64",
            "float" => "FLT",
            "double" => "DBL",
            _ => return None,
        };
        match (function, prefix) {
            ("infinity", "FLT" | "DBL") => standard_name(if prefix == "FLT" { "INFINITY" } else { "HUGE_VAL" }),
            ("lowest", "FLT") => Some(Operand::Float(f32::MIN)),
            ("lowest", "DBL") => Some(Operand::Double(f64::MIN)),
            ("lowest", _) => standard_name(&format!("{prefix}_MIN")),
            ("min" | "max" | "epsilon", _) => standard_name(&format!("{prefix}_{}", function.to_uppercase())),
            _ => None,
        }
    }

    fn take_while(&mut self, mut accepts: impl FnMut(char) -> bool) -> &'a str {
        let token;
        (token, self.rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        token
    }
}

fn standard_name(name: &str) -> Option<Operand> {
    Some(match name {
        "true" => Operand::Bool(true),
        "false" => Operand::Bool(false),
        "INT_MIN" | "INT32_MIN" => Operand::Integer(i32::MIN.into(), Integer::Int),
        "INT_MAX" | "INT32_MAX" => Operand::Integer(i32::MAX.into(), Integer::Int),
        "UINT_MAX" | "UINT32_MAX" => Operand::uint32(u32::MAX),
        "INT64_MIN" => Operand::Integer(i64::MIN.into(), Integer::Long),
        "INT64_MAX" => Operand::Integer(i64::MAX.into(), Integer::Long),
        "UINT64_MAX" => Operand::Integer(u64::MAX.into(), Integer::UnsignedLong),
        "FLT_MIN" => Operand::Float(f32::MIN_POSITIVE),
        "FLT_MAX" => Operand::Float(f32::MAX),
        "FLT_EPSILON" => Operand::Float(f32::EPSILON),
        "INFINITY" => Operand::Float(f32::INFINITY),
        "DBL_MIN" => Operand::Double(f64::MIN_POSITIVE),
        "DBL_MAX" => Operand::Double(f64::MAX),
        "DBL_EPSILON" => Operand::Double(f64::EPSILON),
        "HUGE_VAL" => Operand::Double(f64::INFINITY),
        _ => return None,
    })
}

fn number(token: &str) -> Checked<Operand> {
    let not_a_literal = || format!("`{token}` is not a C++ literal");
    let digit_at = |offset: usize| token.as_bytes().get(offset).is_some_and(u8::is_ascii_hexdigit);
    if token.match_indices('\'').any(|(offset, _)| !digit_at(offset - 1) || !digit_at(offset + 1)) {
        return Err(not_a_literal());
    }
    let text = token.replace('\'', "").to_ascii_lowercase();
    let (radix, body) = match text.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0b", body)) => (2, body),
        _ if text.contains(['.', 'e']) => {
            let operand = match text.strip_suffix('f') {
                Some(digits) => digits.parse().map(Operand::Float),
                None => text.strip_suffix('l').unwrap_or(&text).parse().map(Operand::Double),
            };
            let operand = operand.map_err(|_| not_a_literal())?;
            let (value, mantissa) = (operand.to_double()?, text.split('e').next().unwrap_or_default());
            let is_lost = value.is_infinite() || (value == 0.0 && mantissa.contains(|c| ('1'..='9').contains(&c)));
            return if is_lost { Err(format!("`{token}` does not fit its type")) } else { Ok(operand) };
        }
        _ => (if text.starts_with('0') { 8 } else { 10 }, text.as_str()),
    };
    let (digits, suffix) = body.split_at(body.find(|c: char| !c.is_digit(radix)).unwrap_or(body.len()));
    if digits.is_empty() || !["", "u", "l", "ul", "lu", "ll", "ull", "llu"].contains(&suffix) {
        let hint = if suffix == "f" { format!("; a float needs a point, as in `{digits}.f`") } else { String::new() };
        return Err(not_a_literal() + &hint);
    }
    let too_large = || format!("`{token}` does not fit 64 bits");
    let value = i128::from(u64::from_str_radix(digits, radix).map_err(|_| too_large())?);
    let allows = |ty: &Integer| match ty {
        Integer::Int => suffix.is_empty(),
        Integer::Unsigned => suffix == "u" || (suffix.is_empty() && radix != 10),
        Integer::Long => !suffix.contains('u'),
        _ => true,
    };
    let mut types = [Integer::Int, Integer::Unsigned, Integer::Long, Integer::UnsignedLong].into_iter().filter(allows);
    types.find(|ty| ty.holds(value)).map(|ty| Operand::Integer(value, ty)).ok_or_else(too_large)
}

fn apply(left: Operand, symbol: &str, right: Operand) -> Checked<Operand> {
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
