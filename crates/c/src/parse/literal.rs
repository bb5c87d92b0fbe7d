//! Numbers, characters and strings.

use std::borrow::Cow;

use super::input::{Checked, Input, Mode, Parsed, fail, invalid};
use crate::codes;
use crate::lex::{Kind, Symbol};
use crate::limits;
use crate::unit::{Data, Integer, Length, Real, Shape, Unit, Value};

/// The spelling of the literal at `input`. A macro can repeat a long one, so reading it is charged for.
fn spelling(input: Input<'_>) -> Checked<&str> {
    let (text, spent) = (input.text(input.peek().symbol), &mut input.unit().literal_bytes);
    if *spent + text.len() > limits::LITERAL_BYTES {
        let message = format!("literals are past the limit of {} MiB in all", limits::LITERAL_BYTES >> 20);
        return fail(codes::C_LIMIT, input.peek().pos, message);
    }
    *spent += text.len();
    Ok(text)
}

pub(super) fn number(input: Input<'_>) -> Parsed<'_, Value> {
    let (written, pos) = (spelling(input)?, input.peek().pos);
    // Most are short and decimal.
    if let (Ok(small), b'1'..=b'9', _) | (Ok(small), _, 1) =
        (written.parse::<i32>(), written.as_bytes()[0], written.len())
    {
        return Ok((input.advance(), Value::integer(input.truth_type(), small.into())));
    }
    let text = if written.contains('\'') { Cow::Owned(written.replace('\'', "")) } else { Cow::Borrowed(written) };
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', ..] => (8, &text[..]),
        _ => (10, &text[..]),
    };
    let is_real =
        body.bytes().any(|byte| byte == b'.' || byte.eq_ignore_ascii_case(if radix == 16 { &b'p' } else { &b'e' }));
    let mut unit = input.unit();
    let value = match is_real {
        // An imaginary number has a type, which `<complex.h>` may assert, and no value here.
        true if body.contains(['i', 'j']) => real(&body.replacen(['i', 'j'], "", 1), radix == 16)
            .map(|part| Value::unknown(unit.add(Shape::Complex(part.ty)), pos)),
        true => real(body, radix == 16),
        false => {
            integer(&unit, body, radix, input.cx.mode).or_else(|| sized_integer(&unit, body, radix, input.cx.mode))
        }
    };
    match value {
        Some(value) => Ok((input.advance(), value)),
        None => invalid(pos, format!("`{written:.60}` is not a number that a C type holds")),
    }
}

fn integer(unit: &Unit, body: &str, radix: u32, mode: Mode) -> Option<Value> {
    let digits = body.trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = &body[digits.len()..];
    let longs = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U'])).unwrap_or(suffix);
    let unsigned = longs.len() < suffix.len();
    let least = match longs {
        "" | "l" | "L" if mode == Mode::Condition => Integer::LongLong,
        "" => Integer::Int,
        "l" | "L" => Integer::Long,
        "ll" | "LL" => Integer::LongLong,
        _ => return None,
    };
    let number = i128::from(u64::from_str_radix(digits, radix).ok()?);
    // MSVC keeps `0x8000000000000000LL` signed.
    if unit.target.is_msvc() && longs.len() == 2 && !unsigned && mode != Mode::Condition {
        return Some(Value::integer(least, unit.wrap(number, least)));
    }
    let holds = |&integer: &Integer| {
        let allowed = if unit.is_signed(integer) { !unsigned } else { unsigned || radix != 10 };
        allowed && unit.wrap(number, integer) == number
    };
    let mut candidates = Integer::ALL.into_iter().filter(|each| (least..=Integer::UnsignedLongLong).contains(each));
    Some(Value::integer(candidates.find(holds).unwrap_or(Integer::UnsignedLongLong), number))
}

/// Microsoft's `1i64`, `255ui8` and so on.
fn sized_integer(unit: &Unit, body: &str, radix: u32, mode: Mode) -> Option<Value> {
    if !unit.target.microsoft_c {
        return None;
    }
    let (rest, bits) = body.rsplit_once(['i', 'I'])?;
    let digits = rest.strip_suffix(['u', 'U']).unwrap_or(rest);
    let signed = match bits {
        "8" | "16" | "32" if mode == Mode::Condition => Integer::LongLong,
        "8" => Integer::Char,
        "16" => Integer::Short,
        "32" => Integer::Int,
        "64" => Integer::LongLong,
        _ => return None,
    };
    let integer = if digits.len() < rest.len() { signed.unsigned() } else { signed };
    Some(Value::integer(integer, unit.wrap(u64::from_str_radix(digits, radix).ok()?.into(), integer)))
}

fn real(body: &str, hexadecimal: bool) -> Option<Value> {
    const SUFFIXES: [(&str, Real); 9] = [
        ("f16", Real::Half),
        ("f32", Real::Float),
        ("f32x", Real::Double),
        ("f64", Real::Double),
        ("f64x", Real::LongDouble),
        ("f128", Real::Quad),
        ("f", Real::Float),
        ("l", Real::LongDouble),
        ("q", Real::Quad),
    ];
    let body = body.to_ascii_lowercase();
    let suffixed = SUFFIXES.iter().find_map(|&(suffix, real)| Some((body.strip_suffix(suffix)?, real)));
    let (digits, real) = suffixed.unwrap_or((&body, Real::Double));
    let number = match (hexadecimal, real) {
        (true, Real::Float) => f64::from(hexadecimal_real(digits)? as f32),
        (true, _) => hexadecimal_real(digits)?,
        (false, Real::Float) => digits.parse::<f32>().ok()?.into(),
        (false, _) => digits.parse().ok()?,
    };
    Some(Value { ty: real.into(), data: Data::Real(number) })
}

fn hexadecimal_real(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()? as f64;
    let exponent = exponent.parse::<i64>().ok()?.saturating_sub(4 * fraction.len() as i64).clamp(-2000, 2000) as i32;
    // In two steps, since the whole power of two may be out of range when the product is not.
    Some(mantissa * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2))
}

/// The type of a literal's elements, and the text between its quotes.
fn split_prefix<'a>(input: Input<'a>) -> (Integer, &'a str) {
    let text = input.text(input.peek().symbol);
    let quoted = text.trim_start_matches(['L', 'u', 'U', '8']);
    let element = match &text[..text.len() - quoted.len()] {
        "L" => input.unit().target.wchar,
        "u8" if input.peek().kind == Kind::Character => Integer::UnsignedChar,
        "U" => Integer::UnsignedInt,
        "u" => Integer::UnsignedShort,
        _ => Integer::Char,
    };
    (element, &quoted[1..quoted.len() - 1])
}

/// Appends the code units of a literal whose elements have `size` bytes.
fn decode(text: &str, size: u64, units: &mut Vec<u32>) -> Option<()> {
    let mut characters = text.chars().peekable();
    while let Some(mut character) = characters.next() {
        if character == '\\' {
            let octal = characters.peek()?.is_digit(8);
            let escape = if octal { '0' } else { characters.next()? };
            let mut digits = |radix, most| {
                let digits: String =
                    std::iter::from_fn(|| characters.next_if(|digit| digit.is_digit(radix))).take(most).collect();
                u32::from_str_radix(&digits, radix).ok()
            };
            character = match escape {
                '0' | 'x' => {
                    let unit = if octal { digits(8, 3) } else { digits(16, usize::MAX) };
                    units.push(unit.filter(|&unit| u64::from(unit) >> (8 * size) == 0)?);
                    continue;
                }
                'u' => char::from_u32(digits(16, 4)?)?,
                'U' => char::from_u32(digits(16, 8)?)?,
                'a' => '\x07',
                'b' => '\x08',
                'e' | 'E' => '\x1b',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\x0b',
                other => other,
            };
        } else if character == char::REPLACEMENT_CHARACTER {
            // It stands for bytes that were not UTF-8, so the value is lost.
            return None;
        }
        match size {
            1 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
            2 => units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
            _ => units.push(character.into()),
        }
    }
    Some(())
}

const UNDECODABLE: &str = "this literal has a bad escape, or bytes that are not UTF-8";

pub(super) fn character(input: Input<'_>) -> Parsed<'_, Value> {
    let ((element, text), pos) = (split_prefix(input), input.peek().pos);
    let (mut units, size) = (Vec::new(), input.unit().integer_size(element));
    spelling(input)?;
    if decode(text, size, &mut units).is_none() {
        return invalid(pos, UNDECODABLE);
    }
    let unit = input.unit();
    let (ty, number) = match (element, &units[..]) {
        (Integer::Char, &[only]) => (Integer::Int, unit.wrap(only.into(), element)),
        (Integer::Char, [_, ..]) => (Integer::Int, (units.iter().fold(0_u32, |all, one| all << 8 | one) as i32).into()),
        (_, &[only]) => (element, unit.wrap(only.into(), element)),
        _ => return invalid(pos, "a character constant must hold one character"),
    };
    // In `#if` it is as wide as any integer, and has the sign of its characters' type.
    let widest = if unit.is_signed(element) || units.len() > 1 { Integer::LongLong } else { Integer::UnsignedLongLong };
    Ok((input.advance(), Value::integer(if input.cx.mode == Mode::Condition { widest } else { ty }, number)))
}

/// Adjacent strings, joined.
pub(super) fn string(start: Input<'_>) -> Parsed<'_, Value> {
    let pieces = || {
        std::iter::successors(Some(start), |input| Some(input.advance()))
            .take_while(|input| input.peek().kind == Kind::String)
    };
    let (Some(element), Some(last)) = (pieces().map(|piece| split_prefix(piece).0).max(), pieces().last()) else {
        return start.expected("a string");
    };
    let key: Vec<Symbol> = pieces().map(|piece| piece.peek().symbol).collect();
    let known = start.unit().decoded_strings.get(&key).copied();
    let mut value = match known {
        Some(value) => value,
        None => decode_all(start, pieces(), element)?,
    };
    if let Data::Unknown(pos, _) = &mut value.data {
        *pos = start.peek().pos;
    }
    start.unit().decoded_strings.insert(key, value);
    Ok((last.advance(), value))
}

fn decode_all<'a>(start: Input<'a>, pieces: impl Iterator<Item = Input<'a>>, element: Integer) -> Checked<Value> {
    let (mut bytes, mut length, size) = (Vec::new(), 0, start.unit().integer_size(element));
    for piece in pieces {
        let (text, mut units) = (spelling(piece).map(|_| split_prefix(piece).1)?, Vec::new());
        if size == 1 && text.is_ascii() && memchr::memchr(b'\\', text.as_bytes()).is_none() {
            bytes.extend_from_slice(text.as_bytes());
            length += text.len();
        } else if decode(text, size, &mut units).is_some() {
            bytes.extend(units.iter().map(|&unit| unit as u8));
            length += units.len();
        } else {
            return invalid(piece.peek().pos, UNDECODABLE);
        }
    }
    let mut unit = start.unit();
    let ty = unit.add(Shape::Array(element.into(), Length::Fixed(length as u64 + 1)));
    let data = match element {
        Integer::Char => Data::Text(unit.add_string(bytes)),
        _ => Data::Unknown(start.peek().pos, "a wide string is not supported here"),
    };
    Ok(Value { ty, data })
}

/// The start of a string, for a message or a keyword, unless it is wide.
pub(super) fn text(input: Input<'_>) -> Parsed<'_, Option<String>> {
    let (input, value) = string(input)?;
    let Data::Text(index) = value.data else { return Ok((input, None)) };
    let bytes = &input.unit().strings[index];
    Ok((input, Some(String::from_utf8_lossy(&bytes[..bytes.len().min(1000)]).into_owned())))
}
