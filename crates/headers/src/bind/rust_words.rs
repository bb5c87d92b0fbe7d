//! Rust's words for C's numbers, which both forms of Rust bindings use.

use lockstep_c::unit::Integer;

/// A name that starts with `c_` is in `core::ffi`.
pub(super) fn c_integer(integer: Integer) -> &'static str {
    match integer {
        Integer::Bool => "bool",
        Integer::Char => "c_char",
        Integer::SignedChar => "c_schar",
        Integer::UnsignedChar => "c_uchar",
        Integer::Short => "c_short",
        Integer::UnsignedShort => "c_ushort",
        Integer::Int => "c_int",
        Integer::UnsignedInt => "c_uint",
        Integer::Long => "c_long",
        Integer::UnsignedLong => "c_ulong",
        Integer::LongLong => "c_longlong",
        Integer::UnsignedLongLong => "c_ulonglong",
        Integer::Int128 => "i128",
        Integer::UnsignedInt128 => "u128",
    }
}

pub(super) fn real_literal(number: f64, is_single: bool) -> String {
    let ty = if is_single { "f32" } else { "f64" };
    match number {
        f64::INFINITY => format!("{ty}::INFINITY"),
        f64::NEG_INFINITY => format!("{ty}::NEG_INFINITY"),
        _ if number.is_nan() => format!("{ty}::NAN"),
        _ if is_single => format!("{:?}", number as f32),
        _ => format!("{number:?}"),
    }
}
