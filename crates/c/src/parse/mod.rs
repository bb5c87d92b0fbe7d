//! C's declarations and constant expressions, in nom.
//!
//! There is no syntax tree. C cannot be parsed without knowing what each name means, so rules enter
//! what they find in the [`Unit`] as they go, and one token of look-ahead chooses between them.

mod attributes;
mod builtins;
pub(crate) mod catalogue;
mod declaration;
mod declarator;
mod enumeration;
mod expression;
mod initializer;
mod input;
mod literal;
mod record;
mod recovery;
mod specifiers;
mod thnn;

use std::cell::RefCell;

use lockstep_core::Diagnostic;
use nom::Parser;
use nom::combinator::cut;
use nom::sequence::terminated;

pub(crate) use input::Error;
pub(crate) use recovery::CPP_HELP;

use self::input::{Context, Input, Mode, Parsed};
use crate::lex::{Interner, Kind, Pos, Token, sym};
use crate::preprocess::Preprocessor;
use crate::unit::{Unit, Value};
use crate::{Dialect, codes, limits};

/// Enters every declaration in `unit`, and gives the errors and warnings.
pub(crate) fn translation_unit(
    tokens: &[Token],
    source: &Preprocessor<'_>,
    dialect: Dialect,
    unit: &RefCell<Unit>,
) -> Vec<Diagnostic> {
    let mut cx = Context::new(if dialect == Dialect::Thnn { Mode::Thnn } else { Mode::C }, tokens, &source.names, unit);
    cx.pragmas = Some(&source.pragmas);
    cx.is_clang = source.macros.get(sym::CLANG).is_some();
    cx.is_named_clang = cx.is_clang && source.options.compiler.is_some();
    cx.keeps_attributes = source.surveyor.is_some();
    let (mut input, mut errors) = (cx.input(), Vec::new());
    while input.peek().kind != Kind::End && errors.len() < limits::ERRORS {
        let error = match declaration::external_declaration(input) {
            Ok((rest, ())) => {
                input = rest;
                continue;
            }
            Err(error) => Error::of(error),
        };
        let rest = recovery::next_declaration(input);
        let failed = &input.tokens[..rest.index() - input.index()];
        if !error.is_limit()
            && let Some((diagnostic, pos)) = recovery::as_cpp(failed, &source.names)
        {
            errors.push(source.files.place(diagnostic, pos));
            break;
        }
        errors.push(source.place(recovery::advise(error.diagnostic(&source.names), failed, source), error.pos()));
        if error.is_limit() {
            break;
        }
        input = rest;
    }
    let unknown = |(name, pos): &(String, Pos)| {
        let message = format!("the attribute `{name}` is not known, so bindings leave out what has it");
        source.place(Diagnostic::warning(codes::C_UNKNOWN_ATTRIBUTE, message), *pos)
    };
    errors.extend(cx.unknown_attributes.borrow().iter().map(unknown));
    errors
}

/// Whether the expression of an `#if` holds.
pub(crate) fn condition(tokens: &[Token], names: &Interner, unit: &RefCell<Unit>) -> Result<bool, Error> {
    let cx = Context::new(Mode::Condition, tokens, names, unit);
    let holds = |input| {
        let (rest, value) = expression::expression(input)?;
        Ok((rest, expression::integer_value(input, value)? != 0))
    };
    terminated(holds, end).parse(cx.input()).map(|(_, holds)| holds).map_err(Error::of)
}

/// The value of an expanded macro, if it is one expression.
pub(crate) fn macro_value(tokens: &[Token], names: &Interner, unit: &RefCell<Unit>) -> Result<Value, Error> {
    let cx = Context::new(Mode::Macro, tokens, names, unit);
    terminated(expression::conditional, cut(end)).parse(cx.input()).map(|(_, value)| value).map_err(Error::of)
}

fn end(input: Input<'_>) -> Parsed<'_, ()> {
    if input.peek().kind == Kind::End { Ok((input, ())) } else { input.expected("an operator") }
}
