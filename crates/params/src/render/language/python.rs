//! Python, which also names what pybind11 exports.

use lockstep_core::language::{Language, python};

use super::{Level, Output};
use crate::Type;

/// What generated Python names inside a class body.
const IN_CLASSES: &[&str] = &["bool", "float", "int", "self", "staticmethod", "typing", "typing_extensions"];

pub(in crate::render) struct Python;

impl Output for Python {
    const LANGUAGE: Language = Language::Python;
    const MEMBERS_HIDE_TYPES: bool = true;

    #[rustfmt::skip]
    fn own_names(level: Level) -> Vec<&'static str> {
        match level {
            Level::Module => [IN_CLASSES, &[
                "DTypeEnum", "OverflowError", "PARAMS", "Param", "ValueError", "bytearray", "bytes", "classmethod",
                "dataclasses", "deserialize_any", "dict", "enum", "from_string", "getattr", "isinstance", "issubclass",
                "memoryview", "object", "property", "setattr", "str", "struct", "to_string", "tuple", "type", "zip",
                "_declared_members", "_stored_value", "_stored_values", "_tag_of",
            ]].concat(),
            Level::Param => [IN_CLASSES, &["DTypeEnum", "NAME", "TAG", "deserialize", "serialize"]].concat(),
            Level::Enum => [IN_CLASSES, &[
                "as_integer_ratio", "bit_count", "bit_length", "conjugate", "denominator", "from_bytes", "imag",
                "is_integer", "mro", "name", "numerator", "property", "real", "to_bytes", "value",
            ]].concat(),
        }
    }

    fn scalar_type(ty: Type) -> &'static str {
        match ty {
            Type::Bool => "bool",
            Type::Int32 | Type::Uint32 | Type::Uint64 | Type::Enum | Type::Bits | Type::Dtype => "int",
            Type::Float32 | Type::Float64 => "float",
        }
    }

    fn boolean(flag: bool) -> String {
        if flag { "True" } else { "False" }.into()
    }

    fn finite(_: Type, number: f64) -> String {
        format!("{number:?}")
    }

    fn infinity(_: Type) -> String {
        r#"float("inf")"#.into()
    }

    fn nan(_: Type) -> String {
        r#"float("nan")"#.into()
    }

    fn member(enumeration: &str, member: &str) -> String {
        format!("{enumeration}.{member}")
    }

    fn doc_lines(lines: &[String]) -> Vec<String> {
        python::docstring(lines)
    }
}
