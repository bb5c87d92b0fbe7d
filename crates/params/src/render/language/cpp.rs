//! C++17.

use lockstep_core::language::{Language, cpp};

use super::{Level, Output};
use crate::Type;

pub(in crate::render) struct Cpp;

impl Output for Cpp {
    const LANGUAGE: Language = Language::Cpp;
    const MEMBERS_HIDE_TYPES: bool = true;
    const MEMBER_MAY_BE_NAMED_AS_CLASS: bool = false;

    #[rustfmt::skip]
    fn own_names(level: Level) -> Vec<&'static str> {
        match level {
            Level::Module => vec![
                "AnyParam", "ByteView", "DTypeEnum", "NAME", "TAG", "a", "bytes", "deserialize", "deserialize_any",
                "detail", "from_string", "serialize", "std", "to_string", "visit_any",
            ],
            Level::Param => vec!["ByteView", "DTypeEnum", "NAME", "TAG", "deserialize", "detail", "serialize", "std"],
            Level::Enum => vec![],
        }
    }

    fn scalar_type(ty: Type) -> &'static str {
        match ty {
            Type::Bool => "bool",
            Type::Int32 => "std::int32_t",
            Type::Uint32 | Type::Enum | Type::Bits | Type::Dtype => "std::uint32_t",
            Type::Uint64 => "std::uint64_t",
            Type::Float32 => "float",
            Type::Float64 => "double",
        }
    }

    fn integer(ty: Type, number: i128) -> String {
        if ty == Type::Uint64 { format!("{number}ull") } else { number.to_string() }
    }

    fn finite(ty: Type, number: f64) -> String {
        if ty == Type::Float32 { format!("{:?}f", number as f32) } else { format!("{number:?}") }
    }

    fn infinity(ty: Type) -> String {
        format!("std::numeric_limits<{}>::infinity()", Self::scalar_type(ty))
    }

    fn nan(ty: Type) -> String {
        format!("std::numeric_limits<{}>::quiet_NaN()", Self::scalar_type(ty))
    }

    fn member(enumeration: &str, member: &str) -> String {
        format!("{enumeration}::{member}")
    }

    fn combination(enumeration: &str, mask: i128) -> String {
        format!("{enumeration}{{{mask}}}")
    }

    fn doc_lines(lines: &[String]) -> Vec<String> {
        cpp::doc_comment(lines)
    }
}
