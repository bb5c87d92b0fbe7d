//! Limits on the values of a type.

use serde::{Deserialize, Serialize};

use crate::Value;

/// One limit. A bound is a number, or for a date or a time its stored text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Constraint {
    /// The least value.
    AtLeast(Value),
    /// Every value is greater.
    Above(Value),
    /// The greatest value.
    AtMost(Value),
    /// Every value is less.
    Below(Value),
    /// Every value is a multiple of this number.
    MultipleOf(Value),
    /// No infinity, and no NaN.
    Finite,
    /// The fewest characters, items or entries.
    MinLength(u64),
    /// The most characters, items or entries.
    MaxLength(u64),
    /// A regular expression that some part of a string matches.
    Pattern(String),
    /// The same, where `$` also matches before a last line break.
    LinePattern(String),
    /// What a string or a number spells, such as `uri`. See [`formats`].
    Format(String),
    /// The only values.
    OneOf(Vec<Value>),
    /// The schemes that a URL may have.
    Schemes(Vec<String>),
    /// The most digits of a decimal.
    MaxDigits(u64),
    /// The most digits after a decimal's point.
    DecimalPlaces(u64),
    /// Whether a time must have a zone, or must have none.
    HasZone(bool),
    /// The version of a UUID.
    Version(u64),
    /// A value of another kind is refused, and not converted.
    Strict,
    /// The machine type that holds the value, such as `u32`. Messages call the type so, and an encoding may store each
    /// in its own way. See [`natives`].
    Native(String),
    /// A limit that is only compared with itself.
    Other(String, Value),
}

/// The formats that the model itself knows.
pub mod formats {
    /// Bytes, as the UTF-8 text that they spell.
    pub const UTF8: &str = "binary";
    /// Text that is written as asterisks.
    pub const SECRET: &str = "password";
    /// Bytes, as base64.
    pub const BASE64: &str = "base64";
    /// Bytes, as base64 for URLs.
    pub const BASE64_URL: &str = "base64url";
    /// Bytes, as base64 in lines that each end in a line break.
    pub const BASE64_LINES: &str = "base64-lines";
    /// Bytes, as base85.
    pub const BASE85: &str = "base85";
    /// Bytes, as hex digits.
    pub const HEX: &str = "hex";
    /// A duration, as a number of seconds.
    pub const SECONDS: &str = "seconds";
    /// A point in time, as the seconds since 1970.
    pub const TIMESTAMP: &str = "timestamp";
    /// A duration, or a point in time since 1970, as a number of milliseconds.
    pub const MILLISECONDS: &str = "milliseconds";
    /// A URL.
    pub const URI: &str = "uri";
    /// A number of bytes, with its unit.
    pub const SIZE: &str = "size";
    /// An email address.
    pub const EMAIL: &str = "email";

    /// How many bits one character stands for, if it spells bytes.
    pub(crate) fn bits_per_character(format: &str) -> Option<u8> {
        match format {
            UTF8 => Some(8),
            BASE64 | BASE64_URL => Some(6),
            HEX => Some(4),
            _ => None,
        }
    }

    /// Whether what is stored stands for another value, so that a reader without the format misreads it.
    pub(crate) fn is_encoding(format: &str) -> bool {
        [SECRET, BASE64, BASE64_URL, BASE64_LINES, BASE85, HEX, SECONDS, TIMESTAMP, MILLISECONDS].contains(&format)
    }
}

/// The [machine types](Constraint::Native) that the model itself knows.
pub mod natives {
    /// A list of bytes that an encoding may store as one string of them.
    pub const BYTES: &str = "bytes";
    /// A UUID that an encoding may store as its 16 bytes.
    pub const UUID: &str = "Uuid";

    /// Whether an integer such as `u8`, `isize` or `NonZeroU32` has a sign, and its bits as it is stored.
    pub fn integer(name: &str) -> Option<(bool, u32)> {
        let name = name.strip_prefix("NonZero").map_or_else(|| name.to_owned(), str::to_lowercase);
        let (sign, bits) = name.split_at_checked(1)?;
        let bits =
            if bits == "size" { 64 } else { bits.parse().ok().filter(|it| [8, 16, 32, 64, 128].contains(it))? };
        matches!(sign, "i" | "u").then_some((sign == "i", bits))
    }
}

impl Constraint {
    /// The constraint that messages spell `name=value`.
    pub fn named(name: &str, value: Value) -> Constraint {
        let count = match value {
            Value::Int(number) => u64::try_from(number).ok(),
            _ => None,
        };
        match (name, value, count) {
            ("ge", bound, _) => Constraint::AtLeast(bound),
            ("gt", bound, _) => Constraint::Above(bound),
            ("le", bound, _) => Constraint::AtMost(bound),
            ("lt", bound, _) => Constraint::Below(bound),
            ("multiple_of", step, _) => Constraint::MultipleOf(step),
            ("allow_inf_nan", Value::Bool(false), _) => Constraint::Finite,
            ("min_length", _, Some(count)) => Constraint::MinLength(count),
            ("max_length", _, Some(count)) => Constraint::MaxLength(count),
            ("pattern", Value::Str(pattern), _) => Constraint::Pattern(pattern),
            ("format", Value::Str(format), _) => Constraint::Format(format),
            ("one_of", Value::List(values), _) => Constraint::OneOf(values),
            ("schemes", Value::List(schemes), _) => Constraint::Schemes(schemes.iter().map(Value::bare_text).collect()),
            ("max_digits", _, Some(count)) => Constraint::MaxDigits(count),
            ("decimal_places", _, Some(count)) => Constraint::DecimalPlaces(count),
            ("timezone", Value::Str(zone), _) => Constraint::HasZone(zone == "aware"),
            ("version", _, Some(version)) => Constraint::Version(version),
            ("strict", Value::Bool(true), _) => Constraint::Strict,
            (name, value, _) => Constraint::Other(name.to_owned(), value),
        }
    }

    /// What messages call it. A type has at most one constraint of each name.
    pub fn name(&self) -> &str {
        match self {
            Constraint::AtLeast(_) => "ge",
            Constraint::Above(_) => "gt",
            Constraint::AtMost(_) => "le",
            Constraint::Below(_) => "lt",
            Constraint::MultipleOf(_) => "multiple_of",
            Constraint::Finite => "allow_inf_nan",
            Constraint::MinLength(_) => "min_length",
            Constraint::MaxLength(_) => "max_length",
            Constraint::Pattern(_) | Constraint::LinePattern(_) => "pattern",
            Constraint::Format(_) => "format",
            Constraint::OneOf(_) => "one_of",
            Constraint::Schemes(_) => "schemes",
            Constraint::MaxDigits(_) => "max_digits",
            Constraint::DecimalPlaces(_) => "decimal_places",
            Constraint::HasZone(_) => "timezone",
            Constraint::Version(_) => "version",
            Constraint::Strict => "strict",
            Constraint::Native(_) => "native",
            Constraint::Other(name, _) => name,
        }
    }

    /// What follows its name in messages.
    pub fn value(&self) -> Value {
        match self {
            Constraint::AtLeast(value)
            | Constraint::Above(value)
            | Constraint::AtMost(value)
            | Constraint::Below(value)
            | Constraint::MultipleOf(value)
            | Constraint::Other(_, value) => value.clone(),
            Constraint::MinLength(count)
            | Constraint::MaxLength(count)
            | Constraint::MaxDigits(count)
            | Constraint::DecimalPlaces(count)
            | Constraint::Version(count) => Value::Int((*count).into()),
            Constraint::Pattern(text)
            | Constraint::LinePattern(text)
            | Constraint::Format(text)
            | Constraint::Native(text) => text.as_str().into(),
            Constraint::OneOf(values) => Value::List(values.clone()),
            Constraint::Schemes(schemes) => Value::List(schemes.iter().map(|scheme| scheme.as_str().into()).collect()),
            Constraint::HasZone(has_zone) => if *has_zone { "aware" } else { "naive" }.into(),
            Constraint::Finite => Value::Bool(false),
            Constraint::Strict => Value::Bool(true),
        }
    }
}

/// The limits on one type, in the order of their names.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Vec<Constraint>")]
pub struct Constraints(Vec<Constraint>);

impl Constraints {
    /// No limits.
    pub const NONE: Constraints = Constraints(Vec::new());

    /// Adds a constraint, in place of any that has its name.
    pub fn insert(&mut self, constraint: Constraint) {
        match self.0.binary_search_by(|own| own.name().cmp(constraint.name())) {
            Ok(index) => self.0[index] = constraint,
            Err(index) => self.0.insert(index, constraint),
        }
    }

    /// Drops those that `is_kept` refuses.
    pub fn retain(&mut self, is_kept: impl FnMut(&Constraint) -> bool) {
        self.0.retain(is_kept);
    }

    /// Its [machine type](Constraint::Native), if it has one.
    pub fn native(&self) -> Option<&str> {
        self.iter().find_map(|it| if let Constraint::Native(name) = it { Some(name.as_str()) } else { None })
    }

    /// Its [format](Constraint::Format), if it has one.
    pub fn format(&self) -> Option<&str> {
        self.iter().find_map(|constraint| match constraint {
            Constraint::Format(format) => Some(format.as_str()),
            _ => None,
        })
    }
}

impl std::ops::Deref for Constraints {
    type Target = [Constraint];

    fn deref(&self) -> &[Constraint] {
        &self.0
    }
}

impl Extend<Constraint> for Constraints {
    fn extend<I: IntoIterator<Item = Constraint>>(&mut self, more: I) {
        for constraint in more {
            self.insert(constraint);
        }
    }
}

impl From<Vec<Constraint>> for Constraints {
    fn from(list: Vec<Constraint>) -> Self {
        let mut constraints = Constraints::default();
        constraints.extend(list);
        constraints
    }
}
