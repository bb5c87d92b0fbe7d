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

pub(crate) use attributes::is_convention_keyword;
pub(crate) use input::Error;
pub(crate) use recovery::CPP_HELP;
pub(crate) use specifiers::is_type_keyword;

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
    let cx = context(if dialect == Dialect::Thnn { Mode::Thnn } else { Mode::C }, tokens, source, unit);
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
    errors.extend(attribute_warnings(&cx.unknown_attributes.borrow(), source));
    errors
}

fn context<'a>(mode: Mode, tokens: &'a [Token], source: &'a Preprocessor<'_>, unit: &'a RefCell<Unit>) -> Context<'a> {
    let mut cx = Context::new(mode, tokens, &source.names, unit);
    cx.pragmas = Some(&source.pragmas);
    cx.is_clang = source.macros.get(sym::CLANG).is_some();
    cx.is_named_clang = cx.is_clang && source.options.compiler.is_some();
    cx.keeps_attributes = source.surveyor.is_some();
    cx
}

fn attribute_warnings(unknown: &[(String, Pos)], source: &Preprocessor<'_>) -> Vec<Diagnostic> {
    let warning = |(name, pos): &(String, Pos)| {
        let message = format!("the attribute `{name}` is not known, so bindings leave out what has it");
        source.place(Diagnostic::warning(codes::C_UNKNOWN_ATTRIBUTE, message), *pos)
    };
    unknown.iter().map(warning).collect()
}

/// The parser between two declarations, for a caller that makes each only once the last has been parsed.
#[derive(Default)]
pub(crate) struct OneByOne {
    records_begun: usize,
    type_parts: usize,
    unknown_attributes: Vec<(String, Pos)>,
}

impl OneByOne {
    /// Enters the one declaration from `start` to `End` in `unit`. See [`Context::origins`].
    pub(crate) fn parse(
        &mut self,
        tokens: &[Token],
        start: usize,
        origins: &[u32],
        source: &Preprocessor<'_>,
        unit: &RefCell<Unit>,
    ) -> Result<(), Error> {
        let mut cx = context(Mode::C, tokens, source, unit);
        cx.origins = origins;
        cx.records_begun.set(self.records_begun);
        cx.type_parts.set(self.type_parts);
        cx.unknown_attributes.replace(std::mem::take(&mut self.unknown_attributes));
        let mut parsed = Ok((Input { tokens: &tokens[start..], cx: &cx }, ()));
        while let Ok((rest, ())) = parsed
            && rest.peek().kind != Kind::End
        {
            parsed = declaration::external_declaration(rest);
        }
        (self.records_begun, self.type_parts) = (cx.records_begun.get(), cx.type_parts.get());
        self.unknown_attributes = cx.unknown_attributes.take();
        parsed.map(drop).map_err(Error::of)
    }

    pub(crate) fn warnings(&self, source: &Preprocessor<'_>) -> Vec<Diagnostic> {
        attribute_warnings(&self.unknown_attributes, source)
    }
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
