//! Classes, and functions whose bodies are left out.

use rustpython_parser::ast::{self, Expr, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use super::{Reader, end_of_statement, statements};
use crate::syntax::token::Kind;
use crate::syntax::{CheckedFile, SyntaxError};

impl Reader<'_> {
    pub(super) fn definition(&mut self, file: &CheckedFile<'_>) -> Option<Result<Stmt, SyntaxError>> {
        let mut decorators = Vec::new();
        while self.eat(Kind::At) {
            decorators.push(self.expression()?);
            self.take(Kind::Newline)?;
        }
        if self.is_at(Kind::Class) { self.class(file, decorators) } else { self.function(file, decorators).map(Ok) }
    }

    fn class(&mut self, file: &CheckedFile<'_>, decorator_list: Vec<Expr>) -> Option<Result<Stmt, SyntaxError>> {
        let first = self.at;
        let (_, name) = (self.take(Kind::Class)?, self.name()?);
        let (bases, keywords) = if self.eat(Kind::Lpar) { self.arguments()? } else { Default::default() };
        [Kind::Colon, Kind::Newline, Kind::Indent].into_iter().try_for_each(|kind| self.take(kind).map(drop))?;
        let (header, start) = (self.range_from(first), self.at);
        self.at = end_of_statement(self.tokens, first);
        Some(statements(file, start..self.at - 1).map(|body| {
            let range = TextRange::new(header.start(), body.last().map_or(header.end(), Ranged::end));
            ast::StmtClassDef { range, name, bases, keywords, body, decorator_list, type_params: Vec::new() }.into()
        }))
    }

    fn function(&mut self, file: &CheckedFile<'_>, decorator_list: Vec<Expr>) -> Option<Stmt> {
        let start = self.tokens[self.at].start.into();
        let (_, name, _) = (self.take(Kind::Def)?, self.name()?, self.take(Kind::Lpar)?);
        let (args, returns) = (Box::new(self.parameters()?), self.expression_after(Kind::Rarrow)?);
        self.take(Kind::Colon)?;
        let cut = file.cuts_from(self.at).first()?;
        self.at = cut.body_tokens.end;
        let body_range = TextRange::new(cut.body_span.start.into(), cut.body_span.end.into());
        let (range, body) = (TextRange::new(start, body_range.end()), vec![ast::StmtPass { range: body_range }.into()]);
        let (type_comment, type_params) = (None, Vec::new());
        Some(
            ast::StmtFunctionDef { range, name, args, body, decorator_list, returns, type_comment, type_params }.into(),
        )
    }

    /// From after the `(` to after the `)`.
    fn parameters(&mut self) -> Option<ast::Arguments> {
        let (mut all, mut is_after_star) = (ast::Arguments::empty(Default::default()), false);
        self.each_until(Kind::Rpar, |this| {
            if this.eat(Kind::Slash) {
                all.posonlyargs = std::mem::take(&mut all.args);
            } else if this.eat(Kind::DoubleStar) {
                all.kwarg = Some(Box::new(this.parameter()?));
            } else if this.eat(Kind::Star) {
                is_after_star = true;
                all.vararg = if this.is_at(Kind::Comma) { None } else { Some(Box::new(this.parameter()?)) };
            } else {
                let (def, default) = (this.parameter()?, this.expression_after(Kind::Equal)?);
                let list = if is_after_star { &mut all.kwonlyargs } else { &mut all.args };
                list.push(ast::ArgWithDefault { range: Default::default(), def, default });
            }
            Some(())
        })?;
        Some(all)
    }

    fn parameter(&mut self) -> Option<ast::Arg> {
        let first = self.at;
        let (arg, annotation) = (self.name()?, self.expression_after(Kind::Colon)?);
        Some(ast::Arg { range: self.range_from(first), arg, annotation, type_comment: None })
    }
}
