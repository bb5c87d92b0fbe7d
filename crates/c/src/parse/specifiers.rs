//! What comes before the declarators: storage class, qualifiers and the base type.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::cut;
use nom::multi::fold_many0;

use super::attributes::{Attributes, alignment, attributes, starts_attribute};
use super::declarator::type_name;
use super::input::{Checked, Input, Mode, Parsed, fail, invalid, nested, parenthesised};
use super::{enumeration, expression, record, thnn};
use crate::codes;
use crate::lex::{Pos, Symbol, sym};
use crate::unit::{Binding, CONST, Integer, Item, RESTRICT, Real, Shape, Type, VOLATILE};

/// The most that any compiler allows.
const MAX_BIT_INT: u32 = 1 << 23;

#[derive(Clone, Copy)]
pub(super) struct Specifiers {
    pub(super) ty: Type,
    /// `typedef`, `extern`, `static` and so on, or the empty symbol.
    pub(super) storage: Symbol,
    pub(super) inline: bool,
    pub(super) constexpr: bool,
    /// `auto` or `__auto_type`: the initializer gives the type.
    pub(super) inferred: bool,
    pub(super) attributes: Attributes,
    /// The record or enum whose body is here.
    pub(super) defined: Option<Item>,
    pub(super) start: Pos,
}

/// The words of a base type, which may come in any order.
#[derive(Default)]
struct Words {
    /// A typedef name, a tag, or a keyword that takes no size or sign.
    whole: Option<Type>,
    /// `char`, `int`, `__int128`, `_BitInt` or `double`.
    base: Option<Symbol>,
    /// The width of a `_BitInt`.
    bits: u32,
    sign: Option<Symbol>,
    short: bool,
    longs: usize,
    complex: bool,
    clash: bool,
}

impl Words {
    fn is_empty(&self) -> bool {
        self.whole.is_none() && self.base.is_none() && self.sign.is_none() && !self.short && self.longs == 0
    }

    fn set_whole(&mut self, ty: Type) {
        self.clash |= self.whole.replace(ty).is_some();
    }

    fn to_type(&self, input: Input<'_>) -> Option<Type> {
        let integer = match (self.whole, self.base, self.short, self.longs) {
            _ if self.clash => return None,
            (Some(ty), None, false, 0) if self.sign.is_none() => return Some(ty),
            (Some(_), ..) => return None,
            (_, None, false, 0) if self.complex && self.sign.is_none() => return Some(Real::Double.into()),
            (_, Some(sym::DOUBLE), false, 0) if self.sign.is_none() => return Some(Real::Double.into()),
            (_, Some(sym::DOUBLE), false, 1) if self.sign.is_none() => return Some(Real::LongDouble.into()),
            (_, Some(sym::CHAR), false, 0) if self.sign.is_none() => Integer::Char,
            (_, Some(sym::CHAR), false, 0) => Integer::SignedChar,
            (_, Some(sym::BIT_INT), false, 0) => {
                return Some(
                    input.unit().add(Shape::BitInt { bits: self.bits, signed: self.sign != Some(sym::UNSIGNED) }),
                );
            }
            (_, Some(sym::INT128), false, 0) => Integer::Int128,
            (_, None | Some(sym::INT), true, 0) => Integer::Short,
            (_, None | Some(sym::INT), false, longs @ 0..=2) => [Integer::Int, Integer::Long, Integer::LongLong][longs],
            _ => return None,
        };
        Some(if self.sign == Some(sym::UNSIGNED) { integer.unsigned() } else { integer }.into())
    }
}

pub(crate) fn is_type_keyword(symbol: Symbol) -> bool {
    use sym::*;
    matches!(symbol, VOID | CHAR | SHORT | INT | LONG | FLOAT | DOUBLE | SIGNED | UNSIGNED | BOOL | COMPLEX | INT128)
        || matches!(symbol, STRUCT | UNION | ENUM | TYPEOF | TYPEOF_UNQUAL | ATOMIC | BIT_INT | INT64)
}

/// Whether a type name starts here, rather than an expression or a declarator.
#[inline]
pub(super) fn starts_type(input: Input<'_>) -> bool {
    let symbol = input.peek().symbol;
    if symbol.is_keyword() {
        return is_type_keyword(symbol)
            || qualifier(input).is_ok()
            || matches!(symbol, sym::ATTRIBUTE | sym::ALIGNAS | sym::DECLSPEC);
    }
    matches!(input.unit().bindings.get(symbol), Binding::Typedef(_))
}

#[inline]
pub(super) fn qualifier(input: Input<'_>) -> Parsed<'_, u8> {
    let bits = match input.peek().symbol {
        sym::CONST => CONST,
        sym::VOLATILE => VOLATILE,
        sym::RESTRICT => RESTRICT,
        sym::NONNULL | sym::NULLABLE | sym::NULL_UNSPECIFIED | sym::UNALIGNED => 0,
        _ => return input.expected("a qualifier"),
    };
    Ok((input.advance(), bits))
}

pub(super) fn qualifiers(input: Input<'_>) -> Parsed<'_, u8> {
    fold_many0(qualifier, || 0, |all, one| all | one).parse(input)
}

pub(super) fn specifiers(mut input: Input<'_>) -> Parsed<'_, Specifiers> {
    let mut found = Specifiers {
        ty: Type::VOID,
        storage: sym::EMPTY,
        inline: false,
        constexpr: false,
        inferred: false,
        attributes: Attributes::default(),
        defined: None,
        start: input.peek().pos,
    };
    let (mut words, mut qualified, mut atomic) = (Words::default(), 0, false);
    // A `__declspec(align(N))` before a definition belongs to that definition.
    let mut declspec_align = None;
    loop {
        let (token, mut rest) = (input.peek(), input.advance());
        match token.symbol {
            sym::INT128 if input.unit().target.int128_align.is_none() => {
                return invalid(token.pos, format!("{} has no `__int128`", input.unit().target.triple));
            }
            sym::BIT_INT => {
                (rest, words.bits) = bit_count(rest)?;
                words.clash |= words.base.replace(token.symbol).is_some();
            }
            sym::CHAR | sym::INT | sym::INT128 | sym::DOUBLE => {
                words.clash |= words.base.replace(token.symbol).is_some()
            }
            sym::SIGNED | sym::UNSIGNED => {
                words.clash |= words.sign.replace(token.symbol).is_some_and(|old| old != token.symbol)
            }
            sym::SHORT => words.short = true,
            sym::LONG => words.longs += 1,
            sym::INT64 => words.longs = 2,
            sym::COMPLEX => words.complex = true,
            sym::VOID => words.set_whole(Type::VOID),
            sym::BOOL => words.set_whole(Integer::Bool.into()),
            sym::FLOAT => words.set_whole(Real::Float.into()),
            sym::TYPEDEF | sym::EXTERN | sym::STATIC | sym::REGISTER => found.storage = token.symbol,
            sym::INLINE => found.inline = true,
            sym::THREAD_LOCAL => found.attributes.thread_local = true,
            sym::CONSTEXPR => (found.constexpr, qualified) = (true, qualified | CONST),
            sym::AUTO | sym::AUTO_TYPE => found.inferred = true,
            sym::NORETURN => found.attributes.says_noreturn = true,
            sym::EXTENSION => {}
            sym::STRUCT | sym::UNION | sym::ENUM => {
                let ty;
                let specifier = if token.symbol == sym::ENUM { enumeration::specifier } else { record::specifier };
                (rest, (ty, found.defined)) = cut(|input| specifier(input, declspec_align)).parse(input)?;
                if found.defined.is_some() {
                    declspec_align = None;
                }
                words.set_whole(ty);
            }
            sym::ATOMIC if !rest.at(sym::OPEN) => atomic = true,
            sym::ATOMIC | sym::TYPEOF | sym::TYPEOF_UNQUAL => {
                let mut ty;
                (rest, ty) = nested(rest, |input| cut(parenthesised(type_or_expression)).parse(input))?;
                atomic |= token.symbol == sym::ATOMIC;
                if token.symbol == sym::TYPEOF_UNQUAL {
                    ty = input.unit().without_qualifiers(ty);
                }
                words.set_whole(ty);
            }
            sym::ALIGNAS => {
                let bytes;
                (rest, bytes) = cut(parenthesised(alignment)).parse(rest)?;
                found.attributes.placement.aligned = found.attributes.placement.aligned.max(bytes);
            }
            _ if starts_attribute(input) => {
                let mut more;
                (rest, more) = attributes(input)?;
                if token.symbol == sym::DECLSPEC {
                    declspec_align = declspec_align.max(more.placement.aligned.take());
                }
                found.attributes = found.attributes.and(more);
            }
            _ if token.is_identifier() && words.is_empty() => {
                let binding = input.unit().bindings.get(token.symbol);
                match binding {
                    Binding::Typedef(id) => words.set_whole(input.unit().typedefs[id as usize].ty),
                    _ if input.cx.mode == Mode::Thnn => (rest, words.whole) = thnn::undeclared_name(input)?,
                    _ => break,
                }
            }
            _ => match qualifier(input) {
                Ok((_, bits)) => qualified |= bits,
                Err(_) => break,
            },
        }
        input = rest;
    }
    found.attributes.placement.aligned = found.attributes.placement.aligned.max(declspec_align);
    found.inferred &= words.is_empty();
    if words.is_empty() && !words.complex && !found.inferred {
        implicit_int(input, found.storage != sym::EMPTY || found.inline || qualified != 0)?;
    }
    let Some(mut ty) = words.to_type(input) else { return invalid(found.start, "these words do not make one type") };
    if words.complex {
        ty = derived(input, ty, Shape::Complex, found.start)?;
    }
    if atomic {
        ty = derived(input, ty, Shape::Atomic, found.start)?;
    }
    found.ty = ty.with(qualified);
    Ok((input, found))
}

/// The `(N)` of `_BitInt`.
fn bit_count(input: Input<'_>) -> Parsed<'_, u32> {
    let (rest, bits) = nested(input, |input| cut(parenthesised(expression::integer_constant)).parse(input))?;
    match u32::try_from(bits) {
        Ok(bits @ 1..=MAX_BIT_INT) => Ok((rest, bits)),
        _ => invalid(input.peek().pos, format!("a `_BitInt` must have from 1 to {MAX_BIT_INT} bits, not {bits}")),
    }
}

/// `_Complex` or `_Atomic` of `inner`, which may be neither an array nor one of those already.
fn derived(input: Input<'_>, inner: Type, shape: fn(Type) -> Shape, pos: Pos) -> Checked<Type> {
    let mut unit = input.unit();
    match (shape(inner), unit.resolved(inner)) {
        (Shape::Atomic(_), Shape::Atomic(_)) => Ok(inner),
        (Shape::Atomic(_), Shape::Array(..) | Shape::Function(_)) => {
            invalid(pos, "an array or a function cannot be `_Atomic`")
        }
        (Shape::Atomic(_), _) | (_, Shape::Integer(_) | Shape::Real(_)) => Ok(unit.add(shape(inner))),
        _ => invalid(pos, "only numbers can be `_Complex`"),
    }
}

/// Old headers write `extern count;` for `extern int count;`. Outside C89, a missing type is likelier a missing macro.
fn implicit_int(input: Input<'_>, has_other_specifier: bool) -> Checked<()> {
    let (name, next) = (input.peek(), input.advance());
    let is_c89 = input.unit().standard.version.is_none();
    let is_outermost = input.cx.prototypes.get() == 0 && input.cx.open_record.get().is_none();
    let is_allowed = is_c89 && (has_other_specifier || is_outermost);
    if !name.is_identifier() {
        let starts_declarator = matches!(name.symbol, sym::STAR | sym::OPEN);
        let is_abstract = has_other_specifier && matches!(name.symbol, sym::COMMA | sym::CLOSE | sym::COLON);
        return if is_allowed && (starts_declarator || is_abstract) { Ok(()) } else { input.expected("a type") };
    }
    let opens_parameters = next.at(sym::OPEN) && !next.advance().at(sym::STAR);
    let ends_declarator = opens_parameters || matches!(next.peek().symbol, sym::SEMICOLON | sym::ASSIGN);
    let goes_on = matches!(next.peek().symbol, sym::COMMA | sym::CLOSE | sym::OPEN_BRACKET | sym::COLON);
    if (is_allowed && (ends_declarator || goes_on))
        || (has_other_specifier && ends_declarator && input.cx.prototypes.get() == 0 && !input.unit().standard.is_cpp)
    {
        return Ok(());
    }
    fail(codes::C_UNKNOWN_TYPE, name.pos, format!("unknown type name `{}`", input.text(name.symbol)))
}

fn type_or_expression(input: Input<'_>) -> Parsed<'_, Type> {
    let of_type = |input| if starts_type(input) { cut(type_name).parse(input) } else { input.expected("a type") };
    alt((of_type, expression::expression.map(|value| value.ty))).parse(input)
}
