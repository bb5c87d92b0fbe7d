//! Names that the THNN dialect never sees declared, since it follows no includes.

use nom::Parser;
use nom::combinator::opt;
use nom::multi::many0_count;

use super::input::{Input, Parsed, identifier, token};
use super::specifiers::{is_type_keyword, qualifiers};
use crate::lex::{Kind, spell, sym};
use crate::unit::{Shape, Type};

/// An undeclared name before any type: an export macro such as `TH_API` if a type follows it, or else a type.
pub(super) fn undeclared_name(input: Input<'_>) -> Parsed<'_, Option<Type>> {
    let (rest, ()) = qualified_name(input)?;
    let (next, _) = qualifiers(rest)?;
    let is_specifier =
        is_type_keyword(next.peek().symbol) || matches!(next.peek().symbol, sym::EXTERN | sym::STATIC | sym::INLINE);
    let is_type_name =
        qualified_name(next).is_ok_and(|(after, ())| after.peek().kind == Kind::Name || after.at(sym::STAR));
    if is_specifier || is_type_name {
        return Ok((rest, None));
    }
    let spelling = spell(&input.tokens[..rest.index() - input.index()], input.cx.names);
    let mut unit = input.unit();
    let index = unit.add_string(spelling.into_bytes());
    Ok((rest, Some(unit.add(Shape::Unknown(index)))))
}

/// Later headers have a few C++ types, such as `c10::optional<at::Generator>`.
fn qualified_name(input: Input<'_>) -> Parsed<'_, ()> {
    let scopes = many0_count((token(sym::COLON), token(sym::COLON), identifier));
    (identifier, scopes, opt(template_arguments)).map(drop).parse(input)
}

fn template_arguments(input: Input<'_>) -> Parsed<'_, ()> {
    let (mut input, _) = token(sym::LESS)(input)?;
    let mut depth = 1;
    while depth > 0 {
        match input.peek().symbol {
            sym::LESS => depth += 1,
            sym::GREATER => depth -= 1,
            sym::SHIFT_RIGHT => depth -= 2,
            sym::SEMICOLON | sym::EMPTY => return input.expected("`>`"),
            _ => {}
        }
        input = input.advance();
    }
    Ok((input, ()))
}
