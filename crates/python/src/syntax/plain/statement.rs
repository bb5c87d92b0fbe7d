//! Expressions, assignments to one name, and imports.

use rustpython_parser::ast::{self, ExprContext, Stmt};

use super::Reader;
use crate::syntax::token::Kind;
use crate::syntax::{CheckedFile, SyntaxError};

impl Reader<'_> {
    /// An error can only come from the part of a class that rustpython read.
    pub(super) fn statement(&mut self, file: &CheckedFile<'_>) -> Option<Result<Stmt, SyntaxError>> {
        let statement = match (self.kind(), self.tokens.get(self.at + 1)?.kind) {
            (Kind::At | Kind::Def | Kind::Class, _) => return self.definition(file),
            (Kind::From, _) => self.import_from(),
            (Kind::Import, _) => self.import(),
            (Kind::Name, Kind::Equal | Kind::Colon) => self.assignment(),
            _ => self.expression_statement(),
        };
        statement.filter(|_| self.eat(Kind::Newline)).map(Ok)
    }

    fn expression_statement(&mut self) -> Option<Stmt> {
        let first = self.at;
        let value = Box::new(self.expression()?);
        Some(ast::StmtExpr { range: self.range_from(first), value }.into())
    }

    fn assignment(&mut self) -> Option<Stmt> {
        let first = self.at;
        let id = self.name()?;
        let target = ast::ExprName { range: self.range_from(first), id, ctx: ExprContext::Store }.into();
        let (annotation, value) = (self.expression_after(Kind::Colon)?, self.expression_after(Kind::Equal)?);
        let range = self.range_from(first);
        Some(match annotation {
            Some(annotation) => {
                ast::StmtAnnAssign { range, target: Box::new(target), annotation, value, simple: true }.into()
            }
            None => ast::StmtAssign { range, targets: vec![target], value: value?, type_comment: None }.into(),
        })
    }

    fn import(&mut self) -> Option<Stmt> {
        let first = self.at;
        self.take(Kind::Import)?;
        let names = self.aliases()?;
        Some(ast::StmtImport { range: self.range_from(first), names }.into())
    }

    fn import_from(&mut self) -> Option<Stmt> {
        let (first, mut dots) = (self.at, 0);
        self.take(Kind::From)?;
        while self.eat(Kind::Dot) {
            dots += 1;
        }
        let module = if self.is_at(Kind::Name) { self.dotted_name() } else { None };
        self.take(Kind::Import)?;
        let (_, names, _) = (self.eat(Kind::Lpar), self.aliases()?, self.eat(Kind::Rpar));
        let level = Some(ast::Int::new(dots));
        Some(ast::StmtImportFrom { range: self.range_from(first), module, names, level }.into())
    }

    fn aliases(&mut self) -> Option<Vec<ast::Alias>> {
        let mut aliases = Vec::new();
        while self.is_at(Kind::Name) {
            let (first, name) = (self.at, self.dotted_name()?);
            let asname = if self.eat(Kind::As) { self.name() } else { None };
            aliases.push(ast::Alias { range: self.range_from(first), name, asname });
            self.eat(Kind::Comma);
        }
        Some(aliases)
    }

    fn dotted_name(&mut self) -> Option<ast::Identifier> {
        let mut dotted = String::from(self.name()?);
        while self.eat(Kind::Dot) {
            dotted.extend([".", &self.name()?]);
        }
        Some(dotted.into())
    }
}
