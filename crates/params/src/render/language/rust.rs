//! Rust.

use lockstep_core::language::{Language, rust};

use super::{Level, Output};
use crate::Type;

pub(in crate::render) struct Rust;

impl Output for Rust {
    const LANGUAGE: Language = Language::Rust;

    #[rustfmt::skip]
    fn own_names(level: Level) -> Vec<&'static str> {
        match level {
            Level::Module => vec![
                "AnyParam", "DTypeEnum", "DecodeError", "Default", "Err", "None", "Ok", "Option", "Result", "Some",
                "String", "Vec", "bool", "deserialize_any", "f32", "f64", "generated", "i32", "rustfmt", "std", "str",
                "u32", "u64", "u8", "usize", "wire",
            ],
            Level::Param => vec!["NAME", "TAG", "default", "deserialize", "serialize"],
            Level::Enum => vec!["EMPTY", "contains", "from_name", "from_value", "name", "value"],
        }
    }

    fn scalar_type(ty: Type) -> &'static str {
        match ty {
            Type::Bool => "bool",
            Type::Int32 => "i32",
            Type::Uint32 | Type::Enum | Type::Bits | Type::Dtype => "u32",
            Type::Uint64 => "u64",
            Type::Float32 => "f32",
            Type::Float64 => "f64",
        }
    }

    fn finite(ty: Type, number: f64) -> String {
        if ty == Type::Float32 { format!("{:?}", number as f32) } else { format!("{number:?}") }
    }

    fn infinity(ty: Type) -> String {
        format!("{}::INFINITY", Self::scalar_type(ty))
    }

    fn nan(ty: Type) -> String {
        format!("{}::NAN", Self::scalar_type(ty))
    }

    fn member(enumeration: &str, member: &str) -> String {
        format!("{enumeration}::{member}")
    }

    /// Docs are not Markdown, so whatever rustdoc could take for a list or a test is fenced as plain text.
    fn doc_lines(lines: &[String]) -> Vec<String> {
        match lines {
            [line] if !line.contains("[^") && !line.contains("]:") => rust::doc_comment(lines),
            _ => rust::plain_doc_comment(lines),
        }
    }
}
