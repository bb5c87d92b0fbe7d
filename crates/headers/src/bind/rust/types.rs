//! C types and values, written in Rust.

use std::fmt::Write;

use crate::bind::names::legal;
use crate::bind::rust_words::{c_integer, real_literal};
use crate::bind::{Language, Plan, bytes_literal, standard_integer};
use lockstep_c::unit::{CONST, Constant, Data, Integer, Length, Origin, Real, Shape, Signature, Type};

const VOID: &str = "core::ffi::c_void";

pub(super) fn spell(plan: &Plan<'_>, ty: Type) -> String {
    let mut text = String::new();
    write_type(plan, ty, &mut text);
    text
}

/// A type that the plan has no obstacle to.
pub(super) fn write_type(plan: &Plan<'_>, ty: Type, out: &mut String) {
    let unit = plan.unit;
    match plan.shape(ty) {
        Shape::Integer(integer) => write_integer(integer, out),
        Shape::Real(real) => out.push_str(if real == Real::Float { "f32" } else { "f64" }),
        Shape::Complex(part) => wrap(plan, "support::Complex<", part, out),
        Shape::Atomic(inner) => write_type(plan, inner, out),
        Shape::Pointer(target) if is_callable(plan, ty) => wrap(plan, "core::option::Option<", target, out),
        Shape::Pointer(target) => {
            out.push_str(if unit.innermost(target).qualifiers & CONST != 0 { "*const " } else { "*mut " });
            if plan.obstacle(target).is_some() { out.push_str(VOID) } else { write_type(plan, target, out) }
        }
        Shape::Array(element, length) => {
            out.push('[');
            write_type(plan, element, out);
            _ = write!(out, "; {}]", if let Length::Fixed(length) = length { length } else { 0 });
        }
        Shape::Function(index) => {
            out.extend(["unsafe extern \"", abi(&unit.signatures[index]), "\" fn"]);
            write_signature(plan, &unit.signatures[index], out);
        }
        Shape::Record(id) => out.push_str(plan.record_name(id)),
        Shape::Enum(id) => match &plan.enum_names[id] {
            Some(name) => out.push_str(name),
            None => write_integer(unit.integer(ty).unwrap_or(Integer::Int), out),
        },
        Shape::Typedef(id) => {
            let standard = standard_integer(plan.header, id).map(|(rust, _)| rust);
            out.push_str(standard.or(plan.typedef_names[id].as_deref()).expect("a stand-in is standard or declared"));
        }
        Shape::Block(_) => out.extend(["*mut ", VOID]),
        Shape::Void | Shape::Vector(..) | Shape::BitInt { .. } | Shape::SizedPointer(..) | Shape::Unknown(_) => {
            out.push_str(VOID)
        }
    }
}

fn write_integer(integer: Integer, out: &mut String) {
    let name = c_integer(integer);
    out.extend([if name.starts_with("c_") { "core::ffi::" } else { "" }, name]);
}

fn wrap(plan: &Plan<'_>, opening: &str, inner: Type, out: &mut String) {
    out.push_str(opening);
    write_type(plan, inner, out);
    out.push('>');
}

/// The string after `extern`, for a function that the plan has no obstacle to.
pub(super) fn abi(signature: &Signature) -> &'static str {
    signature.convention.and_then(|convention| convention.rust_abi).unwrap_or("C")
}

/// Whether `ty` points to a function that Rust can call.
fn is_callable(plan: &Plan<'_>, ty: Type) -> bool {
    matches!(plan.unit.resolved(ty), Shape::Pointer(target) if plan.unit.signature(target).is_some() && plan.obstacle(target).is_none())
}

/// `(name: Type, ...) -> Type`.
pub(super) fn write_signature(plan: &Plan<'_>, signature: &Signature, out: &mut String) {
    out.push('(');
    for (index, parameter) in signature.parameters.iter().enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        out.push_str(&parameter.name.map_or("_".into(), |name| legal(plan.header.text(name).into(), Language::Rust)));
        out.push_str(": ");
        write_type(plan, plan.passed_type(parameter.ty), out);
    }
    out.push_str(match (signature.variadic, signature.parameters.is_empty()) {
        (false, _) => ")",
        (true, false) => ", ...)",
        (true, true) => "...)",
    });
    if signature.noreturn {
        out.push_str(" -> !");
    } else if plan.unit.resolved(signature.returns) != Shape::Void {
        out.push_str(" -> ");
        write_type(plan, signature.returns, out);
    }
}

/// A constant's type and value, and whether it has to be a function because no `const` may hold it.
pub(super) fn constant(plan: &Plan<'_>, constant: &Constant) -> (String, String, bool) {
    let unit = plan.unit;
    // An enumerator is an `int` in C, but Rust converts nothing, so it takes the type that it is passed as.
    let ty = match constant.origin {
        Origin::Enumerator(id) if plan.enum_names[id].is_some() => unit.enums[id].ty,
        _ => constant.value.ty,
    };
    let value = match (constant.value.data, unit.integer(ty)) {
        (Data::Text(index), _) => {
            let (bytes, literal) = (&unit.strings[index], bytes_literal(&[&unit.strings[index][..], b"\0"].concat()));
            if bytes.contains(&0) {
                return (format!("&[u8; {}]", bytes.len() + 1), literal, false);
            }
            let value = format!("unsafe {{ core::ffi::CStr::from_bytes_with_nul_unchecked({literal}) }}");
            return ("&core::ffi::CStr".to_owned(), value, false);
        }
        (Data::Integer(number), Some(Integer::Bool)) => (number != 0).to_string(),
        (Data::Integer(number), Some(Integer::UnsignedInt128)) => (number as u128).to_string(),
        (Data::Integer(number), Some(_)) => number.to_string(),
        (Data::Integer(0), None) if is_callable(plan, ty) => "core::option::Option::None".to_owned(),
        (Data::Integer(address), None) if is_callable(plan, ty) => {
            return (spell(plan, ty), format!("unsafe {{ core::mem::transmute({address:#x}_usize) }}"), true);
        }
        (Data::Integer(address), None) => format!("{address:#x}_usize as _"),
        (Data::Real(number), _) => real_literal(number, unit.resolved(ty) == Shape::Real(Real::Float)),
        (Data::Object(_) | Data::Unknown(..), _) => unreachable!("a constant has a known value"),
    };
    (spell(plan, ty), value, false)
}
