//! Declarations at file scope: typedefs, functions and variables.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::preceded;

use super::attributes::{Attributes, attributes};
use super::declarator::{Declared, Naming, declared};
use super::expression::{conditional, integer_constant};
use super::initializer::completed;
use super::input::{Checked, Input, Mode, Parsed, balanced, fail, invalid, parenthesised, token};
use super::literal::text;
use super::specifiers::{Specifiers, qualifiers, specifiers};
use crate::codes;
use crate::lex::{Kind, Token, sym};
use crate::limits;
use crate::preprocess::Reach;
use crate::unit::{
    Binding, CONST, Constant, Data, Item, Length, Linkage, Object, Origin, Shape, Site, TokenRange, Type, Unlinkable,
    Value,
};

const HAS_UNKNOWN_ATTRIBUTE: &str = "it has an attribute that is not known";

pub(super) fn external_declaration(input: Input<'_>) -> Parsed<'_, ()> {
    match input.peek().symbol {
        sym::SEMICOLON => return Ok((input.advance(), ())),
        sym::EXTENSION if input.advance().at(sym::STATIC_ASSERT) => return static_assert(input.advance()),
        sym::STATIC_ASSERT => return static_assert(input),
        sym::ASM => return (qualifiers, balanced).map(drop).parse(input.advance()),
        // Attributes may stand alone, as in `[[deprecated]];`.
        sym::OPEN_BRACKET if attributes(input)?.0.at(sym::SEMICOLON) => return Ok((attributes(input)?.0, ())),
        _ => {}
    }
    let first = input;
    let (mut input, base) = specifiers(first)?;
    let shared = first.up_to(input);
    if input.at(sym::SEMICOLON) {
        return Ok((input.advance(), ()));
    }
    let mut start = base.start;
    loop {
        let (rest, mut one) = declared(input, &base, Naming::Required)?;
        let Some(name) = one.name else { return input.expected("a name") };
        let has_body = rest.at(sym::OPEN_BRACE) && matches!(rest.unit().shape(one.ty), Shape::Function(_));
        let after_declarator = rest;
        let (rest, value) = opt(preceded(token(sym::ASSIGN), cut(initializer))).parse(rest)?;
        let code = match value {
            Some(_) => Some(after_declarator.advance().up_to(rest)),
            None if has_body => Some(rest.up_to(balanced(rest)?.0)),
            None => None,
        };
        // A string that is `static const` stays a constant.
        let is_text = value.flatten().is_some_and(|value| {
            matches!(value.data, Data::Text(_)) && constant_value(rest, one.ty, value, name).is_some()
        });
        if value.is_some() && !(is_text && (base.storage == sym::STATIC || base.constexpr)) {
            one.ty = completed(one.ty, after_declarator.advance());
        }
        if base.inferred {
            one.ty = inferred_type(rest, &base, name, value.flatten())?;
        }
        let site = Site {
            pos: name.pos,
            extent: (start, rest.previous_pos()),
            tokens: [shared, input.up_to(after_declarator)],
        };
        if let Some(Item::Record(id)) = base.defined {
            rest.unit().records[id].first_use.1.get_or_insert(name.symbol);
        }
        if base.storage == sym::TYPEDEF {
            declare_typedef(rest, &base, &one, name, site)?;
        } else {
            declare_object(rest, &base, &one, name, site, value.flatten(), code)?;
        }
        match rest.peek().symbol {
            _ if has_body => return balanced(rest),
            sym::SEMICOLON => return Ok((rest.advance(), ())),
            sym::COMMA => input = past_stray_qualifiers(rest.advance())?,
            _ => return rest.expected("`;`"),
        }
        start = input.peek().pos;
    }
}

/// MSVC ignores qualifiers after a comma, as in `typedef struct s S, __unaligned *PS;`.
fn past_stray_qualifiers(input: Input<'_>) -> Checked<Input<'_>> {
    let is_allowed = input.unit().target.microsoft_c;
    Ok(if is_allowed { qualifiers(input)?.0 } else { input })
}

pub(super) fn static_assert(input: Input<'_>) -> Parsed<'_, ()> {
    let pos = input.peek().pos;
    let operands = parenthesised((integer_constant, opt(preceded(token(sym::COMMA), text))));
    let (input, (_, (holds, message), _)) =
        (token(sym::STATIC_ASSERT), cut(operands), cut(token(sym::SEMICOLON))).parse(input)?;
    if holds != 0 {
        return Ok((input, ()));
    }
    let reason = message.flatten().map(|message| format!(": {message}")).unwrap_or_default();
    fail(codes::C_STATIC_ASSERT, pos, format!("this static assertion fails{reason}"))
}

/// Passes over an initializer, and gives its value if it is one expression that can be worked out.
fn initializer(mut input: Input<'_>) -> Parsed<'_, Option<Value>> {
    let is_end = |input: Input<'_>| input.at(sym::COMMA) || input.at(sym::SEMICOLON) || input.peek().kind == Kind::End;
    match conditional(input) {
        Ok((rest, value)) if is_end(rest) => return Ok((rest, Some(value))),
        Err(nom::Err::Failure(error)) if error.is_limit() => return Err(nom::Err::Failure(error)),
        _ if is_end(input) => return input.expected("a value"),
        _ => {}
    }
    while !is_end(input) {
        input =
            opt(balanced).parse(input).map(|(rest, skipped)| if skipped.is_some() { rest } else { rest.advance() })?;
    }
    Ok((input, None))
}

fn declare_typedef(input: Input<'_>, base: &Specifiers, one: &Declared, name: Token, site: Site) -> Checked<()> {
    let binding = input.unit().bindings.get(name.symbol);
    match binding {
        Binding::Undeclared => {}
        Binding::Typedef(id) if input.unit().typedefs[id as usize].site.is_none() => {}
        Binding::Typedef(id) => {
            let old = input.unit().typedefs[id as usize].target;
            return check_same_type(input, name, old, one.ty);
        }
        _ => return redeclared(input, name),
    }
    let mut unit = input.unit();
    let id = unit.add_typedef(name.symbol, one.ty, one.attributes.placement.aligned, Some(site));
    let doubt = one.attributes.placement.doubt();
    unit.typedefs[id].doubt = unit.typedefs[id].doubt.or(doubt);
    match (base.defined, unit.shape(one.ty)) {
        (Some(Item::Record(record)), Shape::Record(_)) => {
            let record = &mut unit.records[record];
            (record.typedef, record.doubt) = (record.typedef.or(Some(id)), record.doubt.or(doubt));
        }
        (Some(Item::Enum(enumeration)), Shape::Enum(_)) => _ = unit.enums[enumeration].typedef.get_or_insert(id),
        _ => {}
    }
    if let Shape::Record(record) = unit.resolved(one.ty) {
        unit.records[record].transparent |= one.attributes.transparent && unit.can_be_transparent(record);
    }
    Ok(())
}

fn declare_object(
    input: Input<'_>,
    base: &Specifiers,
    one: &Declared,
    name: Token,
    site: Site,
    value: Option<Value>,
    code: Option<TokenRange>,
) -> Checked<()> {
    let is_static = base.storage == sym::STATIC || base.constexpr;
    if is_static && let Some(value) = value.and_then(|value| constant_value(input, one.ty, value, name)) {
        input.unit().add_constant(Constant { name: name.symbol, value, origin: Origin::Static, site });
        return Ok(());
    }
    let Attributes { must_use, hidden, overloadable, says_noreturn, .. } = one.attributes;
    let is_unknown = one.attributes.placement.is_unknown || input.pragma_reach() == Reach::Everything;
    let unlinkable =
        unlinkable(base, one, is_static).or(is_unknown.then_some(Unlinkable::Attribute(HAS_UNKNOWN_ATTRIBUTE)));
    let (ty, symbol) = (one.ty, one.symbol);
    let new = Linkage {
        ty,
        symbol,
        unlinkable,
        must_use,
        hidden,
        overloaded: overloadable,
        previous_overload: None,
        value: None,
    };
    let linkage = link(input, name, new)?;
    let mut unit = input.unit();
    let value = value.map(|value| unit.convert(value, ty.unqualified(), name.pos));
    let value = value.filter(|value| !matches!(value.data, Data::Unknown(..) | Data::Object(_)));
    if unit.resolve(ty).qualifiers == CONST && !matches!(unit.resolved(ty), Shape::Array(..)) {
        unit.linkages[linkage].value = value.or(unit.linkages[linkage].value);
    }
    let is_inline = base.inline;
    unit.objects.push(Object {
        name: name.symbol,
        ty,
        site,
        is_static,
        is_inline,
        says_noreturn,
        value,
        code,
        linkage,
    });
    Ok(())
}

fn unlinkable(base: &Specifiers, one: &Declared, is_static: bool) -> Option<Unlinkable> {
    match () {
        () if is_static && base.inline => Some(Unlinkable::StaticInline),
        () if is_static => Some(Unlinkable::Static),
        () if one.attributes.thread_local => Some(Unlinkable::ThreadLocal),
        () if one.attributes.overloadable && one.symbol.is_none() => Some(Unlinkable::Overloaded),
        () if base.inline && base.storage != sym::EXTERN => Some(Unlinkable::OnlyInline),
        () => one.attributes.unbindable.map(Unlinkable::Attribute),
    }
}

/// Enters what one declaration says of `name`, and gives the index of its linkage.
fn link(input: Input<'_>, name: Token, new: Linkage) -> Checked<usize> {
    let binding = input.unit().bindings.get(name.symbol);
    let last = match binding {
        Binding::Undeclared => None,
        Binding::Linkage(index) => Some(index as usize),
        _ => return redeclared(input, name),
    };
    let mut unit = input.unit();
    let overloads =
        || std::iter::successors(last, |&index| unit.linkages[index].previous_overload).take(limits::NESTING);
    let is_same = |&index: &usize| {
        let old = &unit.linkages[index];
        match (old.overloaded, new.overloaded) {
            (false, false) => true,
            (true, true) => unit.compatible(old.ty, new.ty),
            _ => false,
        }
    };
    let Some(index) = overloads().find(is_same) else {
        *unit.bindings.at(name.symbol) = Binding::Linkage(unit.linkages.len() as u32);
        unit.linkages.push(Linkage { previous_overload: last, ..new });
        return Ok(unit.linkages.len() - 1);
    };
    let old = unit.linkages[index].ty;
    let was_vague = unit.signature(old).is_some_and(|signature| !signature.prototyped)
        || matches!(unit.resolved(old), Shape::Array(_, Length::Absent));
    let linkage = &mut unit.linkages[index];
    linkage.ty = if was_vague { new.ty } else { old };
    linkage.symbol = linkage.symbol.or(new.symbol);
    (linkage.must_use, linkage.hidden) = (linkage.must_use || new.must_use, linkage.hidden || new.hidden);
    if linkage.unlinkable == Some(Unlinkable::OnlyInline) || matches!(new.unlinkable, Some(Unlinkable::Attribute(_))) {
        linkage.unlinkable = new.unlinkable;
    }
    drop(unit);
    if input.cx.mode != Mode::Thnn {
        check_same_type(input, name, old, new.ty)?;
    }
    Ok(index)
}

/// The type that `auto` stands for.
fn inferred_type(input: Input<'_>, base: &Specifiers, name: Token, value: Option<Value>) -> Checked<Type> {
    let Some(value) = value else { return invalid(name.pos, "the type of this initializer cannot be worked out") };
    Ok(input.unit().decay(value.ty).unqualified().with(base.ty.qualifiers))
}

/// The value of a `static` variable, if it is `const` and its initializer is a constant.
fn constant_value(input: Input<'_>, ty: Type, value: Value, name: Token) -> Option<Value> {
    let unit = input.unit();
    if unit.innermost(ty).qualifiers != CONST {
        return None;
    }
    match (unit.convert(value, ty.unqualified(), name.pos), unit.resolved(ty)) {
        (Value { data: Data::Unknown(..) | Data::Object(_), .. }, _) => None,
        (_, Shape::Array(_, Length::Absent)) => Some(value),
        (_, Shape::Array(..)) => None,
        (converted, _) => Some(converted),
    }
}

fn check_same_type(input: Input<'_>, name: Token, old: Type, new: Type) -> Checked<()> {
    if input.unit().compatible(old, new) {
        return Ok(());
    }
    invalid(name.pos, format!("`{}` is declared again with another type", input.text(name.symbol)))
}

pub(super) fn redeclared<T>(input: Input<'_>, name: Token) -> Checked<T> {
    invalid(name.pos, format!("`{}` is already declared", input.text(name.symbol)))
}
