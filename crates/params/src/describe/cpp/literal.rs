//! Numbers, and the names of the standard library.

use std::f64::consts;

use super::Checked;
use super::operand::{Integer, Operand};

/// What the limit macros of a type start with.
fn limits_prefix(ty: &str) -> Option<&'static str> {
    Some(match ty.trim().trim_start_matches("std::") {
        "int" | "int32_t" => "INT32",
        "unsigned" | "unsigned int" | "uint32_t" => "UINT32",
        "long long" | "int64_t" => "INT64",
        "unsigned long long" | "uint64_t" | "size_t" => "UINT64",
        "float" => "FLT",
        "double" => "DBL",
        _ => return None,
    })
}

/// Some value of the type that is spelled `ty`.
pub(super) fn of_type(ty: &str) -> Option<Operand> {
    if ty.trim() == "bool" { Some(Operand::Bool(true)) } else { numeric_limit(ty, "max") }
}

/// `std::numeric_limits<ty>::function()`.
pub(super) fn numeric_limit(ty: &str, function: &str) -> Option<Operand> {
    match (function, limits_prefix(ty)?) {
        ("infinity", "FLT") => standard_name("INFINITY"),
        ("infinity", "DBL") => standard_name("HUGE_VAL"),
        ("quiet_NaN", "FLT") => standard_name("NAN"),
        ("quiet_NaN", "DBL") => Some(Operand::Double(f64::NAN)),
        ("lowest", "FLT") => Some(Operand::Float(f32::MIN)),
        ("lowest", "DBL") => Some(Operand::Double(f64::MIN)),
        ("lowest" | "min", "UINT32") => Some(Operand::uint32(0)),
        ("lowest" | "min", "UINT64") => Some(Operand::Integer(0, Integer::UnsignedLong)),
        ("lowest", prefix) => standard_name(&format!("{prefix}_MIN")),
        ("min" | "max" | "epsilon", prefix) => standard_name(&format!("{prefix}_{}", function.to_uppercase())),
        _ => None,
    }
}

pub(super) fn standard_name(name: &str) -> Option<Operand> {
    Some(match name {
        "true" => Operand::Bool(true),
        "false" => Operand::Bool(false),
        "INT_MIN" | "INT32_MIN" => Operand::Integer(i32::MIN.into(), Integer::Int),
        "INT_MAX" | "INT32_MAX" => Operand::Integer(i32::MAX.into(), Integer::Int),
        "UINT_MAX" | "UINT32_MAX" => Operand::uint32(u32::MAX),
        "INT64_MIN" | "LLONG_MIN" => Operand::Integer(i64::MIN.into(), Integer::Long),
        "INT64_MAX" | "LLONG_MAX" => Operand::Integer(i64::MAX.into(), Integer::Long),
        "UINT64_MAX" | "ULLONG_MAX" | "SIZE_MAX" => Operand::Integer(u64::MAX.into(), Integer::UnsignedLong),
        "FLT_MIN" => Operand::Float(f32::MIN_POSITIVE),
        "FLT_MAX" => Operand::Float(f32::MAX),
        "FLT_EPSILON" => Operand::Float(f32::EPSILON),
        "NAN" => Operand::Float(f32::NAN),
        "INFINITY" | "HUGE_VALF" => Operand::Float(f32::INFINITY),
        "DBL_MIN" => Operand::Double(f64::MIN_POSITIVE),
        "DBL_MAX" => Operand::Double(f64::MAX),
        "DBL_EPSILON" => Operand::Double(f64::EPSILON),
        "HUGE_VAL" => Operand::Double(f64::INFINITY),
        "M_E" => Operand::Double(consts::E),
        "M_LN2" => Operand::Double(consts::LN_2),
        "M_PI" => Operand::Double(consts::PI),
        "M_SQRT2" => Operand::Double(consts::SQRT_2),
        _ => return None,
    })
}

pub(super) fn number(token: &str) -> Checked<Operand> {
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
