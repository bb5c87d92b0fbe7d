//! The length that an array takes from its initializer.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::expression::{conditional, integer_constant};
use super::input::{Input, balanced, token};
use crate::lex::{Kind, sym};
use crate::unit::{Length, Shape, Type};

/// `ty` with the length that the initializer at `input` gives it, if it is an array that needs one and that is known.
pub(super) fn completed(ty: Type, input: Input<'_>) -> Type {
    let Shape::Array(element, Length::Absent) = input.unit().resolved(ty) else { return ty };
    let Some(length) = length(element, input) else { return ty };
    let mut unit = input.unit();
    let array = unit.add(Shape::Array(element, Length::Fixed(length))).with(unit.resolve(ty).qualifiers);
    if unit.layout(array).is_some_and(|layout| layout.size <= unit.largest_object()) { array } else { ty }
}

fn length(element: Type, input: Input<'_>) -> Option<u64> {
    let mut rest = if input.at(sym::OPEN_BRACE) { input.advance() } else { input };
    let is_character = input.unit().integer(element).is_some();
    if is_character
        && let Ok((_, text)) = conditional(rest)
        && let Shape::Array(_, Length::Fixed(length)) = input.unit().resolved(text.ty)
    {
        return Some(length);
    }
    if !input.at(sym::OPEN_BRACE) {
        return None;
    }
    let shape = input.unit().resolved(element);
    let (mut next, mut length) = (0_u64, 0);
    while !rest.at(sym::CLOSE_BRACE) {
        if rest.at(sym::OPEN_BRACKET) {
            let range = (integer_constant, opt(preceded(token(sym::ELLIPSIS), integer_constant)));
            let (after, (first, last)) =
                delimited(token(sym::OPEN_BRACKET), range, token(sym::CLOSE_BRACKET)).parse(rest).ok()?;
            (next, rest) =
                (last.unwrap_or(first).try_into().ok()?, if after.at(sym::ASSIGN) { after.advance() } else { after });
        }
        // Without its braces, an element takes as many values as it has members, which are not counted here.
        let is_whole = match shape {
            Shape::Array(inner, _) => {
                rest.at(sym::OPEN_BRACE) || (rest.peek().kind == Kind::String && input.unit().integer(inner).is_some())
            }
            Shape::Record(_) | Shape::Vector(..) => rest.at(sym::OPEN_BRACE),
            _ => !rest.at(sym::EMBED),
        };
        if !is_whole {
            return None;
        }
        next = next.checked_add(1)?;
        (length, rest) = (length.max(next), past_element(rest)?);
    }
    Some(length)
}

fn past_element(mut input: Input<'_>) -> Option<Input<'_>> {
    loop {
        input = match input.peek().symbol {
            sym::COMMA => return Some(input.advance()),
            sym::CLOSE_BRACE => return Some(input),
            sym::OPEN | sym::OPEN_BRACKET | sym::OPEN_BRACE => balanced(input).ok()?.0,
            sym::EMPTY => return None,
            _ => input.advance(),
        };
    }
}
