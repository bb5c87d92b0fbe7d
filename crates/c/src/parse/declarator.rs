//! Declarators: the pointers, arrays and parameter lists around a name.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::attributes::{Attributes, Call, attributes, is_convention_keyword, starts_attribute};
use super::expression::{conditional, integer_value};
use super::input::{Checked, Input, Mode, Parsed, balanced, fail, identifier, invalid, nested, parenthesised, token};
use super::literal::string;
use super::specifiers::{Specifiers, qualifier, qualifiers, specifiers, starts_type};
use crate::codes;
use crate::lex::{Pos, Symbol, Token, sym};
use crate::limits;
use crate::platform::Convention;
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
    /// `size` is from `__ptr32` or `__ptr64`.
    Pointer {
        qualifiers: u8,
        atomic: bool,
        is_block: bool,
        size: Option<u64>,
    },
    /// Attributes among the pointers, which belong to the function on their left if there is one, or else the next.
    Call(Call),
    Array {
        length: Length,
        qualifiers: u8,
    },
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
pub(super) fn declared<'a>(mut input: Input<'a>, base: &Specifiers, naming: Naming) -> Parsed<'a, Declared> {
    let pos = input.peek().pos;
    let mut parts = Declarator { attributes: base.attributes, ..Declarator::default() };
    if starts_attribute(input) {
        let (rest, leading) = attributes(input)?;
        (input, parts.attributes) = (rest, parts.attributes.and(leading));
    }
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
    let mut waiting = Call::default();
    for derivation in derivations.into_iter().rev() {
        if let Derivation::Call(call) = derivation {
            waiting = waiting.and(call);
        }
        ty = derive(input, ty, derivation, pos)?;
        if let Some(changed) = waiting.on(&mut input.unit(), ty) {
            (ty, waiting) = (changed, Call::default());
        }
    }
    let ty = attributes.call.on(&mut input.unit(), ty).unwrap_or(ty);
    let total = input.cx.type_parts.get() + input.unit().parts(ty);
    input.cx.type_parts.set(total);
    if total > limits::TOTAL_TYPE_PARTS {
        return fail(
            codes::C_LIMIT,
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
        Derivation::Call(_) => inner,
        Derivation::Pointer { is_block: true, .. } if unit.signature(inner).is_none() => {
            return invalid(pos, "a block must have a function's type");
        }
        Derivation::Pointer { qualifiers, atomic, is_block, size } => {
            let shape = match size.filter(|&size| size != unit.target.pointer) {
                Some(size) => Shape::SizedPointer(inner, size),
                None if is_block => Shape::Block(inner),
                None => Shape::Pointer(inner),
            };
            let pointer = unit.add(shape);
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
                return fail(
                    codes::C_LIMIT,
                    pos,
                    format!("this array is past the limit of {} dimensions", limits::NESTING),
                );
            }
            let array = unit.add(Shape::Array(inner, length));
            if unit.layout(array).is_some_and(|layout| layout.size > unit.largest_object()) {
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
        return fail(codes::C_LIMIT, pos, format!("this type is past the limit of {} parts", limits::TYPE_PARTS));
    }
    Ok(ty)
}

/// The pointers before a name, from the left, with their qualifiers and attributes.
fn pointers<'a>(mut input: Input<'a>, declared: &mut Attributes) -> Parsed<'a, Vec<Derivation>> {
    let mut found = Vec::new();
    loop {
        let symbol = input.peek().symbol;
        if starts_attribute(input) {
            let (rest, more) = attributes(input)?;
            // These belong to a parameter or to the declaration, wherever they stand.
            let is_declared = more.says_noreturn || more.call.convention.is_some_and(|it| it.is_of_parameter);
            let mut kept = more;
            if !is_declared && !more.call.is_empty() {
                found.push(Derivation::Call(std::mem::take(&mut kept.call)));
            }
            (input, *declared) = (rest, declared.and(kept));
            continue;
        }
        if symbol == sym::STAR || (symbol == sym::XOR && input.unit().target.blocks) {
            found.push(Derivation::Pointer { qualifiers: 0, atomic: false, is_block: symbol == sym::XOR, size: None });
        } else {
            let last = found.iter_mut().rev().take(limits::NESTING).find(|it| !matches!(it, Derivation::Call(_)));
            let Some(Derivation::Pointer { qualifiers, atomic, size, .. }) = last else { return Ok((input, found)) };
            match (symbol, qualifier(input)) {
                (_, Ok((_, bits))) => *qualifiers |= bits,
                (sym::ATOMIC, _) => *atomic = true,
                (sym::PTR32, _) => *size = Some(4),
                (sym::PTR64, _) => *size = Some(8),
                _ => return Ok((input, found)),
            }
        }
        input = input.advance();
    }
}

fn declarator<'a>(input: Input<'a>, naming: Naming, parts: &mut Declarator) -> Parsed<'a, ()> {
    let (mut input, pointers) = pointers(input, &mut parts.attributes)?;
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
            // C23 allows them between a name and its parameters or lengths.
            sym::OPEN_BRACKET => {
                let (rest, more) = attributes(input)?;
                (input, parts.attributes) = (rest, parts.attributes.and(more));
                continue;
            }
            _ => break,
        };
        parts.derivations.push(suffix);
        input = rest;
    }
    if parts.derivations.is_empty() && pointers.len() == 1 {
        parts.derivations = pointers;
    } else if !pointers.is_empty() {
        parts.derivations.extend(pointers.into_iter().rev());
    }
    Ok((input, ()))
}

/// After a `(` where no name need be: whether it groups a declarator, rather than opening parameters.
fn opens_declarator(mut input: Input<'_>, naming: Naming) -> Checked<bool> {
    loop {
        input = match input.peek().symbol {
            sym::ATTRIBUTE => balanced(input.advance())?.0,
            symbol if is_convention_keyword(symbol) => input.advance(),
            _ => break,
        };
    }
    let is_name = naming == Naming::Optional && input.peek().is_identifier() && !starts_type(input);
    Ok(is_name || matches!(input.peek().symbol, sym::STAR | sym::XOR | sym::OPEN | sym::OPEN_BRACKET))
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
        prototyped: !input.at(sym::CLOSE) || input.unit().standard.is_c23(),
        noreturn: false,
        convention: None,
    };
    if input.at(sym::CLOSE) {
        return Ok((input, signature));
    }
    if input.at(sym::ELLIPSIS) {
        return Ok((input.advance(), Signature { variadic: true, ..signature }));
    }
    // A parameter's name hides a typedef or a constant up to the closing parenthesis.
    let mut hidden: Vec<(Symbol, Binding)> = Vec::new();
    let in_scope = |input| {
        let (input, (parameter, convention)) = parameter(input)?;
        signature.convention = signature.convention.or(convention);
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

/// Also gives the convention that a parameter's attribute forces on its function, as `pass_object_size` does.
fn parameter(input: Input<'_>) -> Parsed<'_, (Parameter, Option<&'static Convention>)> {
    if input.at(sym::ELLIPSIS) {
        return input.expected("a parameter");
    }
    let (input, base) = cut(specifiers).parse(input)?;
    let (input, declared) = cut(|input| declared(input, &base, Naming::Optional)).parse(input)?;
    let ty = input.unit().decay(declared.ty).with(declared.decayed_qualifiers);
    let (name, end) = (declared.name.map(|name| name.symbol), input.previous_pos());
    let convention = declared.attributes.call.convention.filter(|convention| convention.is_of_parameter);
    Ok((input, (Parameter { name, ty, declared: declared.ty, end }, convention)))
}
