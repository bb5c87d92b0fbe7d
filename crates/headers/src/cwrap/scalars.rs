//! A block's YAML as PyYAML reads it.
//!
//! PyYAML follows YAML 1.1, where `yes` is true, `010` is 8 and `1e-5` is a string; serde_yaml follows 1.2. So a block is
//! loaded once for its shape, and again for the text of each scalar.

use std::fmt;

use lockstep_core::{Diagnostic, Source, Span, yaml};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::codes;

pub(super) fn load(source: &Source, block: Span) -> Result<Value, Diagnostic> {
    let (shape, text): (Shape, _) = (yaml::load_part(source, block)?, source.slice(block));
    if !matches!(shape, Shape::Mapping(_)) {
        return Ok(Value::Null);
    }
    Node { shape: &shape, text }.deserialize(serde_yaml::Deserializer::from_str(text)).map_err(|error| {
        let start = block.start as usize + error.location().map_or(0, |location| location.index());
        let message = error.to_string();
        Diagnostic::error(codes::CWRAP, message.split(" at line ").next().unwrap_or_default())
            .at(source.at(Span::new(start, start + 1)))
    })
}

/// Where the scalars are. Unlike `serde_yaml::Value` it takes a repeated key, whose last value PyYAML keeps.
enum Shape {
    Null,
    Scalar,
    Sequence(Vec<Shape>),
    /// The shapes of its values.
    Mapping(Vec<Shape>),
}

impl Shape {
    fn children(&self) -> &[Shape] {
        match self {
            Shape::Sequence(children) | Shape::Mapping(children) => children,
            Shape::Null | Shape::Scalar => &[],
        }
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Shape, D::Error> {
        deserializer.deserialize_any(ShapeVisitor)
    }
}

struct ShapeVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, _: $type) -> Result<Shape, E> {
            Ok(Shape::Scalar)
        }
    )*};
}

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a tag")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Shape::Sequence)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Shape, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry::<IgnoredAny, Shape>().transpose());
        entries.map(|entry| Ok(entry?.1)).collect::<Result<_, _>>().map(Shape::Mapping)
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    shape: &'a Shape,
    text: &'a str,
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.shape {
            Shape::Scalar => deserializer.deserialize_str(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a tag")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_str<E: de::Error>(self, scalar: &str) -> Result<Value, E> {
        Ok(scalar.into())
    }

    /// A scalar is borrowed if it is written as it reads, so what comes before it tells whether it is quoted.
    fn visit_borrowed_str<E: de::Error>(self, scalar: &str) -> Result<Value, E> {
        let before = self.text.get(..scalar.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()));
        let is_plain = before.is_some_and(|before| !before.ends_with(['"', '\'']) && !before.ends_with("!!str "));
        Ok(is_plain.then(|| resolve(scalar)).flatten().unwrap_or_else(|| scalar.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let shapes = self.shape.children().iter();
        shapes.filter_map(|shape| items.next_element_seed(Node { shape, ..self }).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        for shape in self.shape.children() {
            let Some(key) = entries.next_key::<String>()? else { break };
            let merged = match entries.next_value_seed(Node { shape, ..self })? {
                Value::Array(several) if key == "<<" => several,
                one if key == "<<" => vec![one],
                value => {
                    map.insert(key, value);
                    continue;
                }
            };
            for other in merged {
                let Value::Object(other) = other else { return Err(de::Error::custom("`<<` merges only mappings")) };
                for (key, value) in other {
                    map.entry(key).or_insert(value);
                }
            }
        }
        Ok(map.into())
    }
}

/// What an unquoted scalar is in YAML 1.1, if it is not a string.
fn resolve(scalar: &str) -> Option<Value> {
    match scalar {
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => return Some(true.into()),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => return Some(false.into()),
        _ => {}
    }
    let unsigned = scalar.strip_prefix(['-', '+']).unwrap_or(scalar);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) && !scalar.starts_with('.') {
        return None;
    }
    let digits = unsigned.replace('_', "");
    if digits.contains('.') {
        let exponent_has_sign =
            digits.split_once(['e', 'E']).is_none_or(|(_, exponent)| exponent.starts_with(['-', '+']));
        if !exponent_has_sign {
            return None;
        }
        let number: f64 = scalar.replace('_', "").parse().ok()?;
        return serde_json::Number::from_f64(number).map(Value::Number);
    }
    let magnitude = match digits.as_bytes() {
        _ if digits.contains(['-', '+']) => None,
        [b'0', b'x', ..] => i128::from_str_radix(&digits[2..], 16).ok(),
        [b'0', b'b', ..] => i128::from_str_radix(&digits[2..], 2).ok(),
        [b'0', ..] => i128::from_str_radix(&digits, 8).ok(),
        _ => digits.split(':').enumerate().try_fold(0_i128, |sum, (index, part)| {
            let part = part.parse().ok().filter(|&number| index == 0 || (number < 60 && part.len() <= 2))?;
            sum.checked_mul(60)?.checked_add(part)
        }),
    }?;
    serde_json::Number::from_i128(if scalar.starts_with('-') { -magnitude } else { magnitude }).map(Value::Number)
}
