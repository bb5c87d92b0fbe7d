//! Reads a value that holds no others, and checks constraints.

use std::cmp::Ordering;

use super::read::{Outcome, PERHAPS_REFUSED, REFUSED, Refused};
use super::{Accepted, Fit, Meaning, Reader};
use crate::{Constraint, Constraints, Reading, Scalar, Type, Value, formats};

/// Words that a converting reader takes for true or false.
const TRUTH_WORDS: &[&str] = &["0", "1", "f", "false", "n", "no", "off", "on", "t", "true", "y", "yes"];

/// Bytes both as UTF-8 and in every kind of base64.
pub(super) const BYTES: &str = "YWJj";

/// A text that every reader of `scalar` takes.
pub(super) fn example(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Datetime => "2020-01-02T03:04:05+00:00",
        Scalar::Date => "2020-01-02",
        Scalar::Time => "03:04:05",
        Scalar::Duration => "PT1S",
        Scalar::Uuid => "12345678-1234-4234-8234-123456789abc",
        Scalar::Decimal => "1.5",
        Scalar::Path => "a",
    }
}

/// The same for a string with a format, if one is known.
pub(super) fn formatted_example(format: &str) -> Option<&'static str> {
    Some(match format {
        formats::URI => "https://example.com/",
        formats::EMAIL => "a@example.com",
        formats::SECRET => "a",
        formats::UTF8 | formats::BASE64 | formats::BASE64_URL => BYTES,
        formats::HEX => "61",
        formats::SIZE => "1kB",
        _ => return None,
    })
}

pub(super) fn read<'a>(ty: &Type, value: &Value, reading: Reading) -> Outcome<'a> {
    let plain = || Accepted::exactly(Meaning::Plain(value.clone()));
    match (ty, value) {
        (Type::Bool, Value::Bool(_))
        | (Type::Int, Value::Int(_))
        | (Type::Float, Value::Float(_))
        | (Type::Str, Value::Str(_)) => Ok(plain()),
        (Type::Float, Value::Int(_)) => Ok(Accepted { fit: Fit::Widened, ..plain() }),
        (Type::Literal(values), _) if values.contains(value) => Ok(plain()),
        (Type::Literal(values), _) => Err(not_among(values, value, reading)),
        (Type::Bytes, Value::Str(text)) => {
            let read = Accepted::exactly(Meaning::Decoded(formats::BASE64.into(), value.clone()));
            Ok(Accepted { is_sure: reading == Reading::Exact && text == BYTES, ..read })
        }
        (Type::Scalar(scalar), Value::Str(text)) => scalar_text(*scalar, text, reading),
        (Type::Scalar(_) | Type::Bytes, Value::Int(_) | Value::Float(_)) if reading != Reading::Exact => {
            Err(PERHAPS_REFUSED)
        }
        _ if reading <= Reading::Unchecked => Err(PERHAPS_REFUSED),
        _ => match converted(ty, value, reading) {
            Some(value) => Ok(Accepted { fit: Fit::Converted, ..Accepted::exactly(Meaning::Plain(value)) }),
            // Such a reader may make a string of anything, or a list of any container.
            None if reading == Reading::Coercing
                && !matches!((ty, value), (Type::Int | Type::Float, Value::Str(_))) =>
            {
                Err(PERHAPS_REFUSED)
            }
            None => Err(REFUSED),
        },
    }
}

/// The refusal of a value that is none of `allowed`. One that only differs in kind, as `1` and `true` do, may pass.
pub(super) fn not_among<'v>(allowed: impl IntoIterator<Item = &'v Value>, value: &Value, reading: Reading) -> Refused {
    let number = |value: &Value| match converted(&Type::Float, value, Reading::Converting) {
        Some(number) => number.as_float(),
        None => value.as_float(),
    };
    let own = number(value);
    let has_lookalike = own.is_some() && allowed.into_iter().any(|other| number(other) == own);
    Refused { is_sure: !has_lookalike && reading > Reading::Unchecked }
}

fn scalar_text<'a>(scalar: Scalar, text: &str, reading: Reading) -> Outcome<'a> {
    let is_date =
        text.len() == 10 && text.bytes().enumerate().all(|(at, c)| c.is_ascii_digit() != [4, 7].contains(&at));
    let is_valid = match scalar {
        Scalar::Path => true,
        Scalar::Decimal => text.parse::<f64>().is_ok_and(f64::is_finite),
        Scalar::Date => is_date,
        Scalar::Datetime => example(scalar).strip_prefix(text).is_some_and(|zone| matches!(zone, "" | "+00:00")),
        _ => text == example(scalar),
    };
    if !is_valid {
        let is_word = text.bytes().all(|c| c.is_ascii_lowercase()) && text.parse::<f64>().is_err();
        return Err(Refused { is_sure: is_word && reading > Reading::Unchecked });
    }
    let meaning =
        if scalar == Scalar::Path { Meaning::Plain(text.into()) } else { Meaning::Scalar(scalar, text.into()) };
    Ok(Accepted { is_sure: reading > Reading::Coercing, ..Accepted::exactly(meaning) })
}

fn converted(ty: &Type, value: &Value, reading: Reading) -> Option<Value> {
    let may_lose = reading == Reading::Coercing;
    Some(match (ty, value) {
        _ if reading == Reading::Exact => return None,
        (Type::Int | Type::Float, Value::Bool(truth)) => Value::Int((*truth).into()),
        (Type::Int, Value::Float(number)) if may_lose || number.0.fract() == 0.0 => Value::Int(number.0 as i128),
        (Type::Int, Value::Str(text)) => Value::Int(text.trim().parse().ok()?),
        (Type::Float, Value::Str(text)) => Value::float(text.trim().parse().ok()?),
        (Type::Bool, Value::Int(number @ (0 | 1))) => Value::Bool(*number == 1),
        (Type::Bool, Value::Str(word)) if TRUTH_WORDS.contains(&word.to_lowercase().as_str()) => {
            Value::Bool(word.starts_with(['1', 't', 'T', 'y', 'Y']) || word.eq_ignore_ascii_case("on"))
        }
        (Type::Str, Value::Int(_) | Value::Float(_) | Value::Bool(_)) if may_lose => Value::Str(value.to_string()),
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    pub(super) fn constrained(self, ty: &Type, limits: &Constraints, value: &Value, reading: Reading) -> Outcome<'a> {
        let reading = if limits.contains(&Constraint::Strict) { Reading::Exact } else { reading };
        let mut read = self.read(ty, value, reading)?;
        let encoding = limits.format().filter(|format| formats::is_encoding(format) || *format == formats::UTF8);
        for constraint in limits.iter() {
            let is_pattern = matches!(constraint, Constraint::Pattern(_) | Constraint::LinePattern(_));
            // A limit on an encoded value concerns what it stands for.
            let is_about_value = encoding.is_none() || matches!(constraint, Constraint::Format(_) | Constraint::Strict);
            match holds(constraint, value).filter(|_| is_about_value && read.fit != Fit::Converted) {
                Some(true) => {}
                Some(false) if !(is_pattern && self.is_hopeful) => {
                    return Err(Refused { is_sure: reading > Reading::Coercing });
                }
                _ => read.is_sure = false,
            }
        }
        if let Some(format) = encoding {
            read.meaning = Meaning::Decoded(format.to_owned(), value.clone());
        }
        Ok(read)
    }
}

/// Whether `value` meets `constraint`, if that can be told.
pub(super) fn holds(constraint: &Constraint, value: &Value) -> Option<bool> {
    let length = || match value {
        Value::Str(text) => Some(text.chars().count() as u64),
        Value::List(items) => Some(items.len() as u64),
        Value::Object(entries) => Some(entries.len() as u64),
        _ => None,
    };
    Some(match constraint {
        Constraint::AtLeast(bound) => value.order(bound)? != Ordering::Less,
        Constraint::Above(bound) => value.order(bound)? == Ordering::Greater,
        Constraint::AtMost(bound) => value.order(bound)? != Ordering::Greater,
        Constraint::Below(bound) => value.order(bound)? == Ordering::Less,
        Constraint::MultipleOf(step) => match (value, step) {
            (Value::Int(number), Value::Int(step)) => number.checked_rem(*step)? == 0,
            _ => return None,
        },
        Constraint::MinLength(least) => length()? >= *least,
        Constraint::MaxLength(most) => length()? <= *most,
        Constraint::Pattern(pattern) | Constraint::LinePattern(pattern) => {
            // Dialects agree on a line of ASCII.
            let text = value.as_str().filter(|text| text.is_ascii() && !text.contains('\n'))?;
            // They also differ in whether a match must start at the start.
            match regex_lite::Regex::new(pattern).ok()?.find(text) {
                Some(found) => (found.start() == 0).then_some(true)?,
                None => false,
            }
        }
        Constraint::Format(format) => match (value.as_str(), formatted_example(format)?) {
            _ if matches!(format.as_str(), formats::UTF8 | formats::SECRET) => true,
            (Some(text), example) if text == example => true,
            (Some(text), _) if format == formats::URI && !text.contains(':') => false,
            (Some(text), _) if format == formats::EMAIL && !text.contains('@') => false,
            _ => return None,
        },
        Constraint::OneOf(values) => values.contains(value),
        Constraint::Schemes(schemes) => {
            let (scheme, _) = value.as_str()?.split_once(':')?;
            schemes.iter().any(|allowed| allowed == scheme)
        }
        Constraint::HasZone(wanted) => value.as_str()?.contains(['+', 'Z']) == *wanted,
        Constraint::Version(version) => value.as_str()?.get(14..15)? == version.to_string(),
        Constraint::Finite => value.as_float().is_none_or(f64::is_finite),
        Constraint::Strict | Constraint::Native(_) => true,
        Constraint::Other(name, _) if name == crate::encoding::STORED_AS => true,
        Constraint::MaxDigits(_) | Constraint::DecimalPlaces(_) | Constraint::Other(..) => return None,
    })
}
