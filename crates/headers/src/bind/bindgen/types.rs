//! C types, written as bindgen writes them.

use std::fmt::Write;

use super::Writer;
use super::catalog::{Role, item_of};
use super::helpers::Helper;
use super::rules::{identifier, since};
use super::traits::Traits;
use crate::bind::Obstacle;
use crate::bind::rust_words::c_integer;
use crate::style::{AliasStyle, EnumStyle};
use lockstep_c::unit::{CONST, EnumId, Integer, Item, Layout, Length, Parameter, Real, Shape, Signature, Type};

/// The longest array that has `Default`.
pub(super) const LONGEST_DEFAULT_ARRAY: u64 = 32;

/// Whether bytes of this alignment need `repr(align)`.
pub(super) fn needs_aligned_bytes(align: u64) -> bool {
    align > 4
}

impl Writer<'_> {
    pub(super) fn spell(&self, ty: Type) -> String {
        self.spell_named(ty, "")
    }

    /// `owner` is the name of what is declared, by which a function type may get another ABI.
    pub(super) fn spell_named(&self, ty: Type, owner: &str) -> String {
        let mut text = String::new();
        self.write_type(ty, owner, &mut text);
        text
    }

    /// It loops over pointers and arrays, because hooks keep this code on the caller's stack.
    fn write_type(&self, mut ty: Type, owner: &str, out: &mut String) {
        let (unit, mut lengths) = (self.unit, Vec::new());
        loop {
            ty = match unit.shape(ty) {
                Shape::Typedef(_) if self.resolves_integers.get() && unit.integer(ty).is_some() => unit.resolve(ty),
                Shape::Atomic(inner) if self.plan.obstacle(ty).is_none() => inner,
                Shape::Pointer(target) if unit.signature(target).is_some() => target,
                Shape::Pointer(target) => {
                    let is_const = unit.innermost(target).qualifiers & CONST != 0;
                    out.push_str(if is_const { "*const " } else { "*mut " });
                    let hides_const = is_const && target.qualifiers & CONST == 0;
                    if hides_const { unit.resolve(target) } else { target }
                }
                Shape::Array(element, length @ (Length::Fixed(_) | Length::Absent)) => {
                    out.push('[');
                    lengths.push(if let Length::Fixed(length) = length { length } else { 0 });
                    element
                }
                Shape::Vector(element, size) => {
                    out.push('[');
                    lengths.push(size / unit.size_of(element).unwrap_or(1));
                    element
                }
                _ => break,
            };
        }
        self.write_plain_type(ty, owner, out);
        for length in lengths.iter().rev() {
            _ = write!(out, "; {length}usize]");
        }
    }

    fn write_plain_type(&self, ty: Type, owner: &str, out: &mut String) {
        match self.unit.shape(ty) {
            Shape::Integer(integer) => out.push_str(&self.integer(integer)),
            Shape::Real(real) if self.is_spelled(ty) => out.push_str(&self.real(real)),
            Shape::Complex(part) if self.is_spelled(ty) => {
                _ = write!(out, "{}<{}>", self.helper(Helper::Complex), self.spell(part));
            }
            Shape::Function(index) => self.write_function_pointer(&self.unit.signatures[index], owner, out),
            Shape::Block(_) => _ = write!(out, "*mut {}", self.void()),
            Shape::Record(id) => out.push_str(&self.catalog[Item::Record(id)].name),
            Shape::Enum(id) => out.push_str(&self.enum_type(id)),
            Shape::Typedef(id) => match self.catalog[Item::Typedef(id)].role {
                Role::Primitive(name) => out.push_str(name),
                Role::Repeat => self.write_type(self.unit.typedefs[id].target, owner, out),
                Role::Written => out.push_str(&self.catalog[Item::Typedef(id)].name),
                Role::Supplied => match self.catalog.replacing_enum(Item::Typedef(id)) {
                    Some(found) => out.push_str(&self.enum_type(found)),
                    None => out.push_str(&self.catalog[Item::Typedef(id)].name),
                },
            },
            _ => out.push_str(&self.unit.layout(ty).map_or_else(|| self.void(), |layout| self.bytes(layout, true))),
        }
    }

    /// Whether a number, or any type that is neither named nor built from another, is more than bytes in Rust.
    pub(super) fn is_spelled(&self, ty: Type) -> bool {
        match self.unit.shape(ty) {
            Shape::Real(real) => matches!(self.unit.plain_real(real), Real::Half | Real::Float | Real::Double),
            Shape::Complex(part) => self.is_spelled(self.unit.resolve(part)),
            Shape::Integer(_) | Shape::Block(_) | Shape::Vector(..) => true,
            Shape::Atomic(_) | Shape::BitInt { .. } | Shape::SizedPointer(..) => false,
            _ => true,
        }
    }

    fn void(&self) -> String {
        [self.rules.c_void, "::c_void"].concat()
    }

    pub(super) fn integer(&self, integer: Integer) -> String {
        self.c_type(c_integer(integer))
    }

    /// `name`, with its module if it is one of `c_int` and its kin.
    pub(super) fn c_type(&self, name: &str) -> String {
        if name.starts_with("c_") { [self.rules.c_types, "::", name].concat() } else { name.to_owned() }
    }

    /// `i32` or the like.
    pub(super) fn sized_integer(&self, integer: Integer) -> String {
        format!("{}{}", if self.unit.is_signed(integer) { 'i' } else { 'u' }, self.unit.integer_size(integer) * 8)
    }

    pub(super) fn real(&self, real: Real) -> String {
        match (real, self.style.rust_floats) {
            (Real::Half, _) => self.helper(Helper::Float16),
            (Real::Float, true) => "f32".to_owned(),
            (Real::Float, false) => self.c_type("c_float"),
            (Real::Double, false) => self.c_type("c_double"),
            _ => "f64".to_owned(),
        }
    }

    fn enum_type(&self, id: EnumId) -> String {
        let (unit, name) = (self.unit, &self.catalog[Item::Enum(id)].name);
        let differs = |typedef: usize| unit.size_of(unit.typedefs[typedef].ty) != unit.size_of(unit.enums[id].ty);
        match (self.catalog.enum_styles[id], unit.enums[id].underlying) {
            (EnumStyle::Module, _) => format!("{name}::Type"),
            (_, Some(integer)) if self.catalog.namesakes[id].is_some_and(differs) => self.integer(integer),
            _ => name.clone(),
        }
    }

    /// A type that has this layout and no meaning. An array cannot be a parameter, so `as_value` wraps it.
    pub(super) fn bytes(&self, layout: Layout, as_value: bool) -> String {
        let Layout { size, align } = layout;
        let align = if size % align == 0 { align } else { 1 };
        if needs_aligned_bytes(align) {
            return format!("{}<[u8; {size}usize]>", self.helper(Helper::Bytes(align)));
        }
        let (unit, count) = (format!("u{}", align * 8), size / align);
        match count {
            1 => unit,
            ..=LONGEST_DEFAULT_ARRAY if !as_value => format!("[{unit}; {count}usize]"),
            _ => format!("{}<[{unit}; {count}usize]>", self.helper(Helper::Bytes(1))),
        }
    }

    fn write_function_pointer(&self, signature: &Signature, owner: &str, out: &mut String) {
        match self.abi(signature, owner) {
            Ok(abi) => {
                _ = write!(out, "{}::option::Option<unsafe extern \"{abi}\" fn", self.rules.std);
                out.push_str(&self.signature(signature, signature.noreturn));
                out.push('>');
            }
            Err(_) => _ = write!(out, "*mut {}", self.void()),
        }
    }

    /// The ABI string with which Rust calls a function as C does, or what Rust lacks for that.
    pub(super) fn abi(&self, signature: &Signature, owner: &str) -> Result<&str, Obstacle> {
        let own = signature
            .convention
            .map_or(Some("C"), |it| it.rust_abi.or(Some(it.attribute).filter(|name| *name == "vectorcall")));
        let abi = self.rules.abis.first(&[owner]).map(String::as_str).or(own).ok_or("such calling convention")?;
        if since::ABIS.iter().any(|&(name, minor)| name == abi && self.style.rust_minor < minor) {
            return Err("such calling convention in the release that is asked for");
        }
        if signature.variadic && signature.convention.is_some() {
            return Err("variadic function with such a calling convention");
        }
        let mut types = signature.parameters.iter().map(|parameter| parameter.ty).chain([signature.returns]);
        types.find_map(|ty| self.passing_obstacle(signature, ty)).map_or(Ok(abi), Err)
    }

    fn passing_obstacle(&self, signature: &Signature, ty: Type) -> Option<Obstacle> {
        if matches!(self.unit.resolved(ty), Shape::Pointer(_) | Shape::Void) {
            return None;
        }
        let traits = self.traits_of(ty);
        match item_of(self.unit.shape(ty)) {
            Some(item) if self.catalog[item].role == Role::Supplied => None,
            _ if !traits.has(Traits::SHOWS_FLOATS) && self.plan.fits_registers(self.unit.size_of(ty).unwrap_or(0)) => {
                Some("way to pass floats that have become plain bytes")
            }
            _ => self.plan.passing_obstacle(signature, ty),
        }
    }

    /// Each parameter's name and type.
    pub(super) fn parameters(&self, signature: &Signature) -> Vec<(String, String)> {
        let mut unnamed = 0;
        let describe = |parameter: &Parameter| {
            let own = parameter.name.map_or("", |name| self.header.text(name));
            unnamed += usize::from(own.is_empty());
            let name = if own.is_empty() { format!("arg{unnamed}") } else { identifier(own).into_owned() };
            (name, self.parameter_type(parameter, own))
        };
        signature.parameters.iter().map(describe).collect()
    }

    fn parameter_type(&self, parameter: &Parameter, name: &str) -> String {
        let Shape::Array(element, _) = self.unit.resolved(parameter.declared) else {
            return self.spell_named(parameter.ty, name);
        };
        let is_const = self.unit.innermost(parameter.declared).qualifiers & CONST != 0;
        let target = if self.style.array_pointers { parameter.declared } else { element };
        format!("*{} {}", if is_const { "const" } else { "mut" }, self.spell(target))
    }

    /// `(name: Type, ...) -> Type`.
    pub(super) fn signature(&self, signature: &Signature, diverges: bool) -> String {
        let list = parameter_list(&self.parameters(signature), signature.variadic);
        format!("({list}){}", self.result(signature, diverges))
    }

    pub(super) fn result(&self, signature: &Signature, diverges: bool) -> String {
        match self.unit.resolved(signature.returns) {
            _ if diverges => " -> !".to_owned(),
            Shape::Void => String::new(),
            _ => [" -> ", &self.spell(signature.returns)].concat(),
        }
    }

    /// `value` inside the tuple structs that the typedefs of `ty` have become.
    pub(super) fn wrap_in_newtypes(&self, mut ty: Type, value: &str) -> String {
        let (mut opening, mut closing) = (String::new(), String::new());
        while let Shape::Typedef(id) = self.unit.shape(ty) {
            let entry = &self.catalog[Item::Typedef(id)];
            if matches!(entry.role, Role::Primitive(_)) {
                break;
            }
            if entry.role == Role::Written && self.catalog.alias_styles[id] != AliasStyle::Plain {
                opening.extend([&entry.name, "("]);
                closing.push(')');
            }
            ty = self.unit.typedefs[id].target;
        }
        [&opening, value, &closing].concat()
    }

    /// The C name of a type, unless it is a pointer or an array.
    pub(super) fn type_name(&self, ty: Type) -> Option<&str> {
        match self.unit.shape(ty) {
            Shape::Integer(integer) => Some(integer.spelling()),
            Shape::Real(real) => Some(real.spelling()),
            shape => item_of(shape).map(|item| &self.catalog[item]).filter(|it| !it.is_anonymous).map(|it| &*it.c_name),
        }
    }
}

pub(super) fn parameter_list(parameters: &[(String, String)], variadic: bool) -> String {
    let mut list = String::new();
    for (name, ty) in parameters {
        list.extend([if list.is_empty() { "" } else { ", " }, name, ": ", ty]);
    }
    if variadic && !list.is_empty() {
        list.push_str(", ...");
    }
    list
}
