//! Declarators: the pointers, arrays and parameter lists around a name.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::attributes::{Attributes, attributes, starts_attribute};
use super::expression::{conditional, integer_value};
use super::input::{Checked, Input, Mode, Parsed, fail, identifier, invalid, nested, parenthesised, token};
use super::literal::string;
use super::specifiers::{Specifiers, qualifier, qualifiers, specifiers, starts_type};
use crate::lex::{Pos, Symbol, Token, sym};
use crate::limits;
use crate::unit::{Binding, Data, Length, Parameter, Shape, Signature, Type};

/// Whether a declarator has a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    Optional,
    Absent,
}

/// A declarator, applied to its specifiers.
pub(super) struct Declared {
    pub(super) name: Option<Token>,
    pub(super) ty: Type,
    /// Its own and those of the specifiers.
    pub(super) attributes: Attributes,
    /// From `__asm__`, as an index into the unit's strings.
    pub(super) symbol: Option<usize>,
    /// The `const` of `int a[const]`, which belongs to the pointer that a parameter decays to.
    decayed_qualifiers: u8,
}

enum Derivation {
    Pointer { qualifiers: u8, atomic: bool },
    Array { length: Length, qualifiers: u8 },
    Function(Signature),
}

#[derive(Default)]
struct Declarator {
    name: Option<Token>,
    /// From the name outwards.
    derivations: Vec<Derivation>,
    attributes: Attributes,
}

/// A declarator, with the `__asm__` name and attributes after it.
pub(super) fn declared<'a>(input: Input<'a>, base: &Specifiers, naming: Naming) -> Parsed<'a, Declared> {
    let pos = input.peek().pos;
    let mut parts = Declarator { attributes: base.attributes, ..Declarator::default() };
    let (mut input, ()) = declarator(input, naming, &mut parts)?;
    let mut symbol = None;
    if input.at(sym::ASM) || starts_attribute(input) {
        let label = preceded(token(sym::ASM), cut(parenthesised(string)));
        let (rest, (before, label, after)) = (attributes, opt(label), attributes).parse(input)?;
        (input, parts.attributes) = (rest, parts.attributes.and(before).and(after));
        symbol = label.and_then(|label| if let Data::Text(index) = label.data { Some(index) } else { None });
    }
    let Declarator { name, derivations, attributes } = parts;
    let pos = name.map_or(pos, |name| name.pos);
    let decayed_qualifiers =
        if let Some(Derivation::Array { qualifiers, .. }) = derivations.first() { *qualifiers } else { 0 };
    let mut ty = attributes.base_type(input, base.ty, pos)?;
    for derivation in derivations.into_iter().rev() {
        ty = derive(input, ty, derivation, pos)?;
    }
    let ty = attributes.on_function(&mut input.unit(), ty);
    let total = input.cx.type_parts.get() + input.unit().parts(ty);
    input.cx.type_parts.set(total);
    if total > limits::TOTAL_TYPE_PARTS {
        return fail(
            "c-limit",
            pos,
            format!("the types are past the limit of {} parts in all", limits::TOTAL_TYPE_PARTS),
        );
    }
    Ok((input, Declared { name, ty, attributes, symbol, decayed_qualifiers }))
}

/// A type as it is written in a cast.
pub(super) fn type_name(input: Input<'_>) -> Parsed<'_, Type> {
    let (input, base) = specifiers(input)?;
    declared(input, &base, Naming::Absent).map(|(input, declared)| (input, declared.ty))
}

fn derive(input: Input<'_>, inner: Type, derivation: Derivation, pos: Pos) -> Checked<Type> {
    let mut unit = input.unit();
    let ty = match derivation {
        Derivation::Pointer { qualifiers, atomic } => {
            let pointer = unit.add(Shape::Pointer(inner));
            if atomic { unit.add(Shape::Atomic(pointer)) } else { pointer }.with(qualifiers)
        }
        Derivation::Array { length, .. } => {
            let is_variable = matches!(unit.resolved(inner), Shape::Array(_, Length::Variable(_) | Length::Fixed(_)));
            if unit.layout(inner).is_none() && !is_variable && input.cx.mode != Mode::Thnn {
                return invalid(pos, "the elements of this array have an incomplete type");
            }
            let element =
                |ty: &Type| if let Shape::Array(element, _) = unit.resolved(*ty) { Some(element) } else { None };
            if std::iter::successors(Some(inner), element).nth(limits::NESTING).is_some() {
                return fail("c-limit", pos, format!("this array is past the limit of {} dimensions", limits::NESTING));
            }
            let array = unit.add(Shape::Array(inner, length));
            if unit.layout(array).is_some_and(|layout| layout.size > limits::OBJECT_BYTES) {
                return invalid(pos, "this array is too large");
            }
            array
        }
        Derivation::Function(_) if matches!(unit.resolved(inner), Shape::Array(..) | Shape::Function(_)) => {
            return invalid(pos, "a function cannot return an array or a function");
        }
        Derivation::Function(signature) => unit.add_function(Signature { returns: inner, ..signature }),
    };
    if unit.parts(ty) > limits::TYPE_PARTS {
        return fail("c-limit", pos, format!("this type is past the limit of {} parts", limits::TYPE_PARTS));
    }
    Ok(ty)
}

fn declarator<'a>(mut input: Input<'a>, naming: Naming, parts: &mut Declarator) -> Parsed<'a, ()> {
    let mut pointers = Vec::new();
    loop {
        match (input.peek().symbol, pointers.last_mut()) {
            (sym::STAR, _) => pointers.push(Derivation::Pointer { qualifiers: 0, atomic: false }),
            (sym::ATOMIC, Some(Derivation::Pointer { atomic, .. })) => *atomic = true,
            _ if starts_attribute(input) => {
                let (rest, more) = attributes(input)?;
                (input, parts.attributes) = (rest, parts.attributes.and(more));
                continue;
            }
            (_, Some(Derivation::Pointer { qualifiers, .. })) => match qualifier(input) {
                Ok((_, bits)) => *qualifiers |= bits,
                Err(_) => break,
            },
            _ => break,
        }
        input = input.advance();
    }
    if input.at(sym::OPEN) && (naming == Naming::Required || opens_declarator(input.advance(), naming)?) {
        (input, ()) = nested(input, |input| parenthesised(|input| declarator(input, naming, parts)).parse(input))?;
    } else if naming == Naming::Required || (naming == Naming::Optional && input.peek().is_identifier()) {
        (input, parts.name) = identifier.map(Some).parse(input)?;
    }
    loop {
        let (rest, suffix) = match input.peek().symbol {
            sym::OPEN => nested(input, |input| parenthesised(parameters).map(Derivation::Function).parse(input))?,
            sym::OPEN_BRACKET if !starts_attribute(input) => {
                nested(input.advance(), |input| cut(array_suffix).parse(input))?
            }
            _ => break,
        };
        parts.derivations.push(suffix);
        input = rest;
    }
    if parts.derivations.is_empty() && pointers.len() == 1 {
        parts.derivations = pointers;
    } else {
        parts.derivations.extend(pointers.into_iter().rev());
    }
    Ok((input, ()))
}

/// After a `(` where no name need be: whether it groups a declarator, rather than opening parameters.
fn opens_declarator(mut input: Input<'_>, naming: Naming) -> Checked<bool> {
    while input.at(sym::ATTRIBUTE) {
        (input, ()) = super::input::balanced(input.advance())?;
    }
    let is_name = naming == Naming::Optional && input.peek().is_identifier() && !starts_type(input);
    Ok(is_name || matches!(input.peek().symbol, sym::STAR | sym::OPEN | sym::OPEN_BRACKET))
}

/// From after the `[`.
fn array_suffix(input: Input<'_>) -> Parsed<'_, Derivation> {
    let keyword = || opt(token(sym::STATIC));
    let (start, (_, qualifiers, _)) = (keyword(), qualifiers, keyword()).parse(input)?;
    let (input, length) = if start.at(sym::CLOSE_BRACKET) {
        (start, Length::Absent)
    } else if start.at(sym::STAR) && start.advance().at(sym::CLOSE_BRACKET) {
        (start.advance(), Length::Variable(sym::STAR))
    } else {
        let (input, value) = conditional(start)?;
        if matches!(value.data, Data::Unknown(..)) && input.cx.prototypes.get() > 0 {
            (input, Length::Variable(if input.index() == start.index() + 1 { start.peek().symbol } else { sym::STAR }))
        } else {
            match u64::try_from(integer_value(start, value)?) {
                Ok(length) => (input, Length::Fixed(length)),
                Err(_) => return invalid(start.peek().pos, "the length of this array is negative"),
            }
        }
    };
    token(sym::CLOSE_BRACKET).map(|_| Derivation::Array { length, qualifiers }).parse(input)
}

/// What is between a function's parentheses. The return type is filled in later.
fn parameters(input: Input<'_>) -> Parsed<'_, Signature> {
    let mut signature = Signature {
        returns: Type::VOID,
        parameters: Vec::new(),
        variadic: false,
        prototyped: !input.at(sym::CLOSE),
        noreturn: false,
        convention: None,
    };
    if !signature.prototyped {
        return Ok((input, signature));
    }
    // A parameter's name hides a typedef or a constant up to the closing parenthesis.
    let mut hidden: Vec<(Symbol, Binding)> = Vec::new();
    let in_scope = |input| {
        let (input, parameter) = parameter(input)?;
        if let Some(name) = parameter.name {
            hidden.push((name, std::mem::replace(input.unit().bindings.at(name), Binding::Parameter(parameter.ty))));
        }
        Ok((input, parameter))
    };
    let ellipsis = opt((token(sym::COMMA), token(sym::ELLIPSIS)));
    input.cx.prototypes.update(|open| open + 1);
    let parsed = (separated_list1(token(sym::COMMA), in_scope), ellipsis).parse(input);
    input.cx.prototypes.update(|open| open - 1);
    for (name, binding) in hidden.into_iter().rev() {
        *input.unit().bindings.at(name) = binding;
    }
    let (input, (list, ellipsis)) = parsed?;
    match list.iter().find(|parameter| input.unit().resolved(parameter.ty) == Shape::Void) {
        None => (signature.parameters, signature.variadic) = (list, ellipsis.is_some()),
        Some(Parameter { name: None, .. }) if list.len() == 1 && ellipsis.is_none() => {}
        Some(void) => return invalid(void.end, "a parameter cannot have the type `void`"),
    }
    Ok((input, signature))
}

fn parameter(input: Input<'_>) -> Parsed<'_, Parameter> {
    if input.at(sym::ELLIPSIS) {
        return input.expected("a parameter");
    }
    let (input, base) = cut(specifiers).parse(input)?;
    let (input, declared) = cut(|input| declared(input, &base, Naming::Optional)).parse(input)?;
    let ty = input.unit().decay(declared.ty).with(declared.decayed_qualifiers);
    Ok((
        input,
        Parameter { name: declared.name.map(|name| name.symbol), ty, declared: declared.ty, end: input.previous_pos() },
    ))
}
