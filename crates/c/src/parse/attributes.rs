//! `__attribute__((...))`, `[[...]]`, `__declspec(...)`, calling-convention keywords and `_Alignas`.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded, terminated};

use super::catalogue::{self, Effect};
use super::declarator::type_name;
use super::expression::{conditional, integer_constant};
use super::input::{Checked, Input, Parsed, balanced, fail, identifier, invalid, nested, parenthesised, token};
use super::literal::text;
use super::specifiers::starts_type;
use crate::codes;
use crate::lex::{Kind, Pos, Symbol, Token, sym};
use crate::platform::{Convention, Target};
use crate::unit::{Attribute, Placement, Real, Shape, Signature, TokenRange, Type, Unit};

const MAX_ALIGNMENT: i128 = 1 << 28;

/// The attributes that change a type, a layout or a symbol.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes {
    pub(super) placement: Placement,
    pub(super) mode: Option<Symbol>,
    vector: Option<Vector>,
    pub(super) call: Call,
    /// `_Noreturn` or `[[noreturn]]`.
    pub(super) says_noreturn: bool,
    pub(super) transparent: bool,
    pub(super) swaps_bytes: bool,
    pub(super) overloadable: bool,
    pub(super) must_use: bool,
    pub(super) hidden: bool,
    pub(super) thread_local: bool,
    pub(super) unbindable: Option<&'static str>,
}

/// The attributes that are part of a function's type.
#[derive(Clone, Copy, Default)]
pub(super) struct Call {
    pub(super) convention: Option<&'static Convention>,
    noreturn: bool,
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
            call: self.call.and(other.call),
            says_noreturn: self.says_noreturn || other.says_noreturn,
            transparent: self.transparent || other.transparent,
            swaps_bytes: self.swaps_bytes || other.swaps_bytes,
            overloadable: self.overloadable || other.overloadable,
            must_use: self.must_use || other.must_use,
            hidden: self.hidden || other.hidden,
            thread_local: self.thread_local || other.thread_local,
            unbindable: self.unbindable.or(other.unbindable),
        }
    }

    /// The type that a declarator starts from, after `mode` and `vector_size`.
    #[inline]
    pub(super) fn base_type(self, input: Input<'_>, mut ty: Type, pos: Pos) -> Checked<Type> {
        if let Some(mode) = self.mode {
            let mode = input.text(mode).trim_matches('_');
            let Some(changed) = with_mode(&mut input.unit(), ty, mode) else {
                return fail(
                    codes::C_UNSUPPORTED,
                    pos,
                    format!("the machine mode `{mode}` is not supported for this type"),
                );
            };
            ty = changed.with(ty.qualifiers);
        }
        let Some(vector) = self.vector else { return Ok(ty) };
        let mut unit = input.unit();
        let is_scalar = matches!(unit.resolved(ty), Shape::Integer(_) | Shape::Real(_));
        let size = match (vector, unit.size_of(ty)) {
            (Vector::Bytes(size), Some(each)) if is_scalar && u64::from(size) % each == 0 => u64::from(size),
            (Vector::Elements(count), Some(each)) if is_scalar => u64::from(count) * each,
            _ => return invalid(pos, "a vector must be a whole number of integers or floats"),
        };
        Ok(unit.add(Shape::Vector(ty.unqualified(), size.next_power_of_two())).with(ty.qualifiers))
    }
}

impl Call {
    pub(super) fn and(self, other: Call) -> Call {
        // One that Rust lacks must not be forgotten for one that it has, as in `stdcall` with `regparm`.
        let lacking = self.convention.filter(|convention| convention.rust_abi.is_none());
        Call { convention: lacking.or(other.convention).or(self.convention), noreturn: self.noreturn || other.noreturn }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.convention.is_none() && !self.noreturn
    }

    /// `ty` with these attributes on the function that it is or points to, if there is one.
    #[inline]
    pub(super) fn on(self, unit: &mut Unit, ty: Type) -> Option<Type> {
        if self.is_empty() { Some(ty) } else { self.rebuild(unit, ty, crate::limits::NESTING) }
    }

    /// Gives `ty` itself, with its typedef names, if the function has these attributes already.
    fn rebuild(self, unit: &mut Unit, ty: Type, depth: usize) -> Option<Type> {
        let old = unit.resolved(ty);
        let shape = match old {
            Shape::Pointer(inner) => Shape::Pointer(self.rebuild(unit, inner, depth.checked_sub(1)?)?),
            Shape::Block(inner) => Shape::Block(self.rebuild(unit, inner, depth.checked_sub(1)?)?),
            Shape::Array(inner, length) => Shape::Array(self.rebuild(unit, inner, depth.checked_sub(1)?)?, length),
            Shape::Function(index) => {
                let old = &unit.signatures[index];
                let Call { convention, noreturn } =
                    Call { convention: old.convention, noreturn: old.noreturn }.and(self);
                let convention = convention.filter(|convention| !(convention.callee_pops && old.variadic));
                let is_same = (convention, noreturn) == (old.convention, old.noreturn);
                return Some(if is_same {
                    ty
                } else {
                    unit.add_function(Signature { noreturn, convention, ..old.clone() })
                });
            }
            _ => return None,
        };
        Some(if shape == old { ty } else { unit.add(shape).with(unit.resolve(ty).qualifiers) })
    }
}

/// The size of the integer that a machine mode names.
pub(super) fn integer_mode(target: &Target, mode: &str) -> Option<u64> {
    Some(match mode.trim_matches('_') {
        "QI" | "byte" => 1,
        "HI" => 2,
        "SI" => 4,
        "DI" => 8,
        "TI" => 16,
        "word" | "pointer" | "unwind_word" => target.pointer,
        _ => return None,
    })
}

fn with_mode(unit: &mut Unit, ty: Type, mode: &str) -> Option<Type> {
    if let Some(size) = integer_mode(&unit.target, mode) {
        return unit.target.sized_integer(size, unit.is_signed(unit.integer(ty)?)).map(Type::from);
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
    match input.peek().symbol {
        sym::ATTRIBUTE | sym::DECLSPEC => true,
        sym::OPEN_BRACKET => input.advance().at(sym::OPEN_BRACKET),
        other => is_convention_keyword(other),
    }
}

#[inline]
pub(crate) fn is_convention_keyword(symbol: Symbol) -> bool {
    (sym::CDECL..=sym::PASCAL).contains(&symbol)
}

/// Any number of attribute specifiers, of any form.
#[inline]
pub(super) fn attributes(input: Input<'_>) -> Parsed<'_, Attributes> {
    if !starts_attribute(input) {
        return Ok((input, Attributes::default()));
    }
    let declspec = preceded(token(sym::DECLSPEC), cut(parenthesised(list(declspec_attribute))));
    let specifier = alt((gnu_specifier, bracketed_specifier, declspec, convention_keyword));
    fold_many0(specifier, Attributes::default, Attributes::and).parse(input)
}

/// Those after the `}` of a definition that belong to it. A `__declspec` there belongs to what is declared.
pub(super) fn closing_attributes(input: Input<'_>) -> Parsed<'_, Attributes> {
    fold_many0(gnu_specifier, Attributes::default, Attributes::and).parse(input)
}

fn gnu_specifier(input: Input<'_>) -> Parsed<'_, Attributes> {
    preceded(token(sym::ATTRIBUTE), cut(parenthesised(parenthesised(list(gnu_attribute))))).parse(input)
}

fn bracketed_specifier(input: Input<'_>) -> Parsed<'_, Attributes> {
    let (open, close) = (token(sym::OPEN_BRACKET), token(sym::CLOSE_BRACKET));
    delimited((open, open), cut(list(bracketed_attribute)), cut((close, close))).parse(input)
}

/// `__stdcall` and its kin.
fn convention_keyword(input: Input<'_>) -> Parsed<'_, Attributes> {
    if !is_convention_keyword(input.peek().symbol) {
        return input.expected("an attribute");
    }
    let mut found = Attributes::default();
    found.call.convention = input.unit().target.convention(input.text(input.peek().symbol).trim_start_matches('_'));
    Ok((input.advance(), found))
}

/// Commas may repeat, and `__declspec` needs none.
fn list<'a>(attribute: fn(Input<'a>) -> Parsed<'a, Attributes>) -> impl FnMut(Input<'a>) -> Parsed<'a, Attributes> {
    move |input| {
        let comma = token(sym::COMMA).map(|_| Attributes::default());
        fold_many0(alt((comma, attribute)), Attributes::default, Attributes::and).parse(input)
    }
}

/// A keyword may name an attribute, as `const` does.
fn word(input: Input<'_>) -> Parsed<'_, Token> {
    if input.peek().kind == Kind::Name { Ok((input.advance(), input.peek())) } else { input.expected("an attribute") }
}

fn gnu_attribute(input: Input<'_>) -> Parsed<'_, Attributes> {
    let (input, name) = word(input)?;
    attribute(input, None, name, catalogue::gnu(catalogue::bare(input.text(name.symbol))))
}

fn bracketed_attribute(input: Input<'_>) -> Parsed<'_, Attributes> {
    let (input, (scope, name)) = (opt(terminated(word, (token(sym::COLON), token(sym::COLON)))), word).parse(input)?;
    let scope = scope.map(|scope| input.text(scope.symbol));
    let (input, found) =
        attribute(input, scope, name, catalogue::bracketed(scope, catalogue::bare(input.text(name.symbol))))?;
    Ok((input, Attributes { says_noreturn: scope.is_none() && found.call.noreturn, ..found }))
}

fn declspec_attribute(input: Input<'_>) -> Parsed<'_, Attributes> {
    // Microsoft's source annotations are strings.
    let name = input.peek();
    match name.kind {
        Kind::String => attribute(input.advance(), None, name, Some(Effect::None)),
        _ => attribute(word(input)?.0, None, name, catalogue::declspec(input.text(name.symbol))),
    }
}

/// From after the attribute's name.
fn attribute<'a>(start: Input<'a>, scope: Option<&str>, name: Token, effect: Option<Effect>) -> Parsed<'a, Attributes> {
    let (mut found, spelling) = (Attributes::default(), catalogue::bare(start.text(name.symbol)));
    let convention = |attribute: &str| start.unit().target.convention(attribute);
    let number = |input| cut(parenthesised(|input| nested(input, integer_constant))).parse(input);
    let string = |input| cut(parenthesised(text)).map(|text| text.unwrap_or_default()).parse(input);
    // clang does not know `copy`, and passes over it.
    match effect.filter(|effect| !(matches!(effect, Effect::Copy) && start.cx.is_clang)) {
        None => {
            start.cx.note_unknown_attribute(scope, name);
            found.placement.is_unknown = true;
        }
        Some(Effect::None) => {}
        Some(Effect::Packed) => found.placement.packed = true,
        Some(Effect::MsStruct(is_on)) => found.placement.ms_struct = Some(is_on),
        Some(Effect::Transparent) => found.transparent = true,
        Some(Effect::Noreturn) => found.call.noreturn = true,
        Some(Effect::Overloadable) => found.overloadable = true,
        Some(Effect::MustUse) => found.must_use = true,
        Some(Effect::ThreadLocal) => found.thread_local = true,
        Some(Effect::Unbindable(reason)) => found.unbindable = Some(reason),
        Some(Effect::Convention) => found.call.convention = convention(spelling),
        Some(Effect::NamedConvention) => found.call.convention = convention(&format!("pcs({:?})", string(start)?.1)),
        Some(Effect::RegisterCount) if number(start)?.1 == 0 => {}
        Some(Effect::RegisterCount) => found.call.convention = convention(spelling),
        Some(Effect::Visibility) => found.hidden = matches!(string(start)?.1.as_str(), "hidden" | "internal"),
        Some(Effect::StorageOrder) => {
            found.swaps_bytes = (string(start)?.1 == "big-endian") != start.unit().target.big_endian;
        }
        Some(Effect::Mode) => found.mode = Some(cut(parenthesised(identifier)).parse(start)?.1.symbol),
        Some(Effect::Copy) => found = copied(start)?,
        Some(Effect::Aligned) => {
            let (_, given) = opt(parenthesised(opt(alignment))).parse(start)?;
            found.placement.aligned = given.flatten().unwrap_or(Some(start.unit().target.default_align));
        }
        Some(kind @ (Effect::VectorBytes | Effect::VectorElements)) => {
            let Ok(count @ 1..=65536) = u32::try_from(number(start)?.1) else {
                return invalid(name.pos, "this vector's size is out of range");
            };
            let is_bytes = matches!(kind, Effect::VectorBytes);
            found.vector = Some(if is_bytes { Vector::Bytes(count) } else { Vector::Elements(count) });
        }
        Some(Effect::UnknownLayout) => {
            return fail(
                codes::C_UNSUPPORTED,
                name.pos,
                format!("`{spelling}` changes layouts in a way that is not supported"),
            );
        }
    }
    let (input, ()) = if start.at(sym::OPEN) { balanced(start)? } else { (start, ()) };
    let tokens = TokenRange { start: start.index() as u32 - 1, end: input.index() as u32 };
    let attributes = &mut input.unit().attributes;
    // Some tokens are read twice.
    if input.cx.keeps_attributes && attributes.last().is_none_or(|last| last.tokens.start < tokens.start) {
        attributes.push(Attribute { tokens, is_known: effect.is_some() });
    }
    Ok((input, found))
}

/// The attributes of the type that the operand of `copy` has or points to.
fn copied(input: Input<'_>) -> Checked<Attributes> {
    let (_, operand) = nested(input, |input| cut(parenthesised(conditional)).parse(input))?;
    let (unit, mut found) = (input.unit(), Attributes::default());
    let ty = if let Shape::Pointer(target) = unit.resolved(operand.ty) { target } else { operand.ty };
    match unit.resolved(ty) {
        Shape::Record(id) => found.placement = unit.records[id].placement,
        Shape::Function(index) => {
            found.call =
                Call { convention: unit.signatures[index].convention, noreturn: unit.signatures[index].noreturn };
        }
        _ => {}
    }
    if let Shape::Typedef(id) = unit.shape(ty) {
        found.placement.aligned = unit.typedefs[id].align.or(found.placement.aligned);
    }
    Ok(found)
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
