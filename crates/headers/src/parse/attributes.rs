//! `__attribute__((...))`, `[[...]]` and `_Alignas`.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};

use super::declarator::type_name;
use super::expression::integer_constant;
use super::input::{Checked, Input, Parsed, balanced, fail, identifier, invalid, nested, parenthesised, token};
use super::specifiers::starts_type;
use crate::lex::{Kind, Pos, Symbol, sym};
use crate::unit::{Integer, Placement, Real, Shape, Signature, Type, Unit};

/// What `aligned` means without a number, on both targets.
const BIGGEST_ALIGNMENT: u64 = 16;
const MAX_ALIGNMENT: i128 = 1 << 28;

/// The attributes that change a type, a layout or a symbol. The others are passed over.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes {
    pub(super) placement: Placement,
    pub(super) mode: Option<Symbol>,
    vector: Option<Vector>,
    convention: Option<Symbol>,
    pub(super) noreturn: bool,
    pub(super) transparent: bool,
    pub(super) overloadable: bool,
}

#[derive(Clone, Copy)]
enum Vector {
    Bytes(u32),
    Elements(u32),
}

impl Attributes {
    pub(super) fn and(self, other: Attributes) -> Attributes {
        Attributes {
            placement: self.placement.and(other.placement),
            mode: other.mode.or(self.mode),
            vector: other.vector.or(self.vector),
            convention: other.convention.or(self.convention),
            noreturn: self.noreturn || other.noreturn,
            transparent: self.transparent || other.transparent,
            overloadable: self.overloadable || other.overloadable,
        }
    }

    /// The type that a declarator starts from, after `mode` and `vector_size`.
    #[inline]
    pub(super) fn base_type(self, input: Input<'_>, mut ty: Type, pos: Pos) -> Checked<Type> {
        if let Some(mode) = self.mode {
            let mode = input.text(mode).trim_matches('_');
            let Some(changed) = with_mode(&mut input.unit(), ty, mode) else {
                return fail("c-unsupported", pos, format!("the machine mode `{mode}` is not supported for this type"));
            };
            ty = changed.with(ty.qualifiers);
        }
        let Some(vector) = self.vector else { return Ok(ty) };
        let mut unit = input.unit();
        let is_scalar = matches!(unit.resolved(ty), Shape::Integer(_) | Shape::Real(_));
        let size = match (vector, unit.size_of(ty).filter(|_| is_scalar)) {
            (Vector::Bytes(size), Some(each)) if u64::from(size) % each == 0 => u64::from(size),
            (Vector::Elements(count), Some(each)) => u64::from(count) * each,
            _ => return invalid(pos, "a vector must be a whole number of integers or floats"),
        };
        Ok(unit.add(Shape::Vector(ty.unqualified(), size.next_power_of_two())).with(ty.qualifiers))
    }

    /// `ty` with these attributes on the function that it is or points to.
    #[inline]
    pub(super) fn on_function(self, unit: &mut Unit, ty: Type) -> Type {
        if self.convention.is_none() && !self.noreturn {
            return ty;
        }
        self.rebuild(unit, ty, crate::limits::NESTING).unwrap_or(ty)
    }

    fn rebuild(self, unit: &mut Unit, ty: Type, depth: usize) -> Option<Type> {
        let shape = match unit.resolved(ty) {
            Shape::Pointer(inner) => Shape::Pointer(self.rebuild(unit, inner, depth.checked_sub(1)?)?),
            Shape::Array(inner, length) => Shape::Array(self.rebuild(unit, inner, depth.checked_sub(1)?)?, length),
            Shape::Function(index) => {
                let old = unit.signatures[index].clone();
                let (noreturn, convention) = (old.noreturn || self.noreturn, self.convention.or(old.convention));
                return Some(unit.add_function(Signature { noreturn, convention, ..old }));
            }
            _ => return None,
        };
        Some(unit.add(shape).with(ty.qualifiers))
    }
}

/// The size of the integer that a machine mode names.
pub(super) fn integer_mode(mode: &str) -> Option<u64> {
    Some(match mode.trim_matches('_') {
        "QI" | "byte" => 1,
        "HI" => 2,
        "SI" => 4,
        "DI" | "word" | "pointer" | "unwind_word" => 8,
        "TI" => 16,
        _ => return None,
    })
}

fn with_mode(unit: &mut Unit, ty: Type, mode: &str) -> Option<Type> {
    if let Some(size) = integer_mode(mode) {
        return Integer::sized(size, unit.is_signed(unit.integer(ty)?)).map(Type::from);
    }
    let real = match mode.get(..1)? {
        "H" => Real::Half,
        "S" => Real::Float,
        "D" => Real::Double,
        "X" => Real::LongDouble,
        "T" | "K" => Real::Quad,
        _ => return None,
    };
    match &mode[1..] {
        "F" => Some(real.into()),
        "C" => Some(unit.add(Shape::Complex(real.into()))),
        _ => None,
    }
}

#[inline]
pub(super) fn starts_attribute(input: Input<'_>) -> bool {
    input.at(sym::ATTRIBUTE) || (input.at(sym::OPEN_BRACKET) && input.advance().at(sym::OPEN_BRACKET))
}

/// Any number of attribute specifiers.
#[inline]
pub(super) fn attributes(input: Input<'_>) -> Parsed<'_, Attributes> {
    if !starts_attribute(input) {
        return Ok((input, Attributes::default()));
    }
    let gnu = preceded(token(sym::ATTRIBUTE), cut(parenthesised(parenthesised(attribute_list))));
    let (open, close) = (token(sym::OPEN_BRACKET), token(sym::CLOSE_BRACKET));
    let standard = delimited((open, open), cut(attribute_list), cut((close, close)));
    fold_many0(alt((gnu, standard)), Attributes::default, Attributes::and).parse(input)
}

fn attribute_list(input: Input<'_>) -> Parsed<'_, Attributes> {
    // Commas may repeat, and the `gnu::` of `[[gnu::packed]]` reads as an unknown attribute and two colons.
    let separator = alt((token(sym::COMMA), token(sym::COLON))).map(|_| Attributes::default());
    fold_many0(alt((separator, attribute)), Attributes::default, Attributes::and).parse(input)
}

fn attribute(input: Input<'_>) -> Parsed<'_, Attributes> {
    let name = input.peek();
    if name.kind != Kind::Name {
        return input.expected("an attribute");
    }
    let (input, mut found) = (input.advance(), Attributes::default());
    match input.text(name.symbol).trim_matches('_') {
        "packed" => found.placement.packed = true,
        "noreturn" => found.noreturn = true,
        "transparent_union" => found.transparent = true,
        "overloadable" => found.overloadable = true,
        "ms_abi" | "vectorcall" | "regcall" | "swiftcall" | "preserve_most" | "preserve_all" | "aarch64_vector_pcs"
        | "interrupt" => found.convention = Some(name.symbol),
        "aligned" => {
            let (input, given) = opt(parenthesised(opt(alignment))).parse(input)?;
            found.placement.aligned = given.flatten().unwrap_or(Some(BIGGEST_ALIGNMENT));
            return Ok((input, found));
        }
        "mode" => {
            let (input, mode) = cut(parenthesised(identifier)).parse(input)?;
            return Ok((input, Attributes { mode: Some(mode.symbol), ..found }));
        }
        kind @ ("vector_size" | "ext_vector_type" | "neon_vector_type" | "neon_polyvector_type") => {
            let (input, number) = cut(parenthesised(|input| nested(input, integer_constant))).parse(input)?;
            let Ok(number @ 1..=65536) = u32::try_from(number) else {
                return invalid(name.pos, "this vector's size is out of range");
            };
            found.vector = Some(if kind == "vector_size" { Vector::Bytes(number) } else { Vector::Elements(number) });
            return Ok((input, found));
        }
        kind @ ("ms_struct" | "scalar_storage_order" | "randomize_layout") => {
            return fail("c-unsupported", name.pos, format!("`{kind}` changes layouts in a way that is not supported"));
        }
        _ => {}
    }
    let (input, _) = if input.at(sym::OPEN) { balanced(input)? } else { (input, ()) };
    Ok((input, found))
}

/// The operand of `_Alignas` or `aligned`. Zero asks for nothing.
pub(super) fn alignment(input: Input<'_>) -> Parsed<'_, Option<u64>> {
    let pos = input.peek().pos;
    if starts_type(input) {
        let (input, ty) = nested(input, type_name)?;
        let layout = input.unit().member_layout(ty);
        return layout
            .map_or_else(|| invalid(pos, "this type is incomplete"), |layout| Ok((input, Some(layout.align))));
    }
    match nested(input, integer_constant)? {
        (input, 0) => Ok((input, None)),
        (input, bytes @ 1..=MAX_ALIGNMENT) if bytes.count_ones() == 1 => Ok((input, Some(bytes as u64))),
        (_, bytes) => invalid(pos, format!("an alignment must be a power of two up to {MAX_ALIGNMENT}, not {bytes}")),
    }
}
