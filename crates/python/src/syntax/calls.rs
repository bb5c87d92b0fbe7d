//! Trees for statements that are only calls of names, attributes, lists, tuples and plain literals.
//!
//! A description file is nearly all such statements, and rustpython takes each literal through every level of operator
//! precedence. The tokens have been checked, so this reports nothing: it gives up, and rustpython reads the statement.

use rustpython_parser::ast::{self, Constant, Expr, ExprContext};
use rustpython_parser::text_size::TextRange;

use super::Opening;
use super::token::{Kind, Token, identifier};

/// The statement at the start of `tokens`, and how many tokens it takes.
pub(super) fn statement(text: &str, tokens: &[Token]) -> Option<(ast::Stmt, usize)> {
    let mut reader = Reader { text, tokens, at: 0 };
    let value = Box::new(reader.expression()?);
    let range = reader.range_from(0);
    reader.take(Kind::Newline)?;
    Some((ast::StmtExpr { range, value }.into(), reader.at))
}

struct Reader<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, kind: Kind) -> Option<&'a str> {
        let token = self.tokens.get(self.at).filter(|token| token.kind == kind && token.inserts == 0)?;
        self.at += 1;
        Some(token.text(self.text))
    }

    fn name(&mut self) -> Option<ast::Identifier> {
        self.take(Kind::Name).map(|name| identifier(name).into_owned().into())
    }

    fn range_from(&self, first: usize) -> TextRange {
        TextRange::new(self.tokens[first].start.into(), self.tokens[self.at - 1].end.into())
    }

    fn expression(&mut self) -> Option<Expr> {
        let first = self.at;
        let mut expr = self.atom()?;
        loop {
            expr = if self.take(Kind::Dot).is_some() {
                let (value, attr) = (Box::new(expr), self.name()?);
                ast::ExprAttribute { range: self.range_from(first), value, attr, ctx: ExprContext::Load }.into()
            } else if self.take(Kind::Lpar).is_some() {
                let (func, (args, keywords)) = (Box::new(expr), self.arguments()?);
                ast::ExprCall { range: self.range_from(first), func, args, keywords }.into()
            } else {
                return Some(expr);
            };
        }
    }

    fn atom(&mut self) -> Option<Expr> {
        let first = self.at;
        let value = match self.tokens.get(first)?.kind {
            Kind::Name => {
                let id = self.name()?;
                return Some(ast::ExprName { range: self.range_from(first), id, ctx: ExprContext::Load }.into());
            }
            Kind::Lpar => {
                self.take(Kind::Lpar)?;
                let (mut elts, ctx) = (self.items(Kind::Rpar)?, ExprContext::Load);
                let is_tuple = elts.len() != 1 || self.tokens[self.at - 2].kind == Kind::Comma;
                return if is_tuple {
                    Some(ast::ExprTuple { range: self.range_from(first), elts, ctx }.into())
                } else {
                    elts.pop()
                };
            }
            Kind::Lsqb => {
                self.take(Kind::Lsqb)?;
                let elts = self.items(Kind::Rsqb)?;
                return Some(ast::ExprList { range: self.range_from(first), elts, ctx: ExprContext::Load }.into());
            }
            Kind::Int => Constant::Int(self.take(Kind::Int)?.parse::<u64>().ok()?.into()),
            Kind::Float => Constant::Float(self.take(Kind::Float)?.parse().ok()?),
            kind @ (Kind::True | Kind::False) => self.take(kind).map(|_| Constant::Bool(kind == Kind::True))?,
            Kind::Str => Constant::Str(self.strings()?),
            _ => return None,
        };
        Some(ast::ExprConstant { range: self.range_from(first), value, kind: None }.into())
    }

    fn strings(&mut self) -> Option<String> {
        let mut joined: Option<String> = None;
        while let Some(literal) = self.take(Kind::Str) {
            let opening = Opening::of(literal);
            if opening.prefix_length > 0 || literal.contains('\\') {
                return None;
            }
            joined.get_or_insert_default().push_str(opening.contents(literal));
        }
        joined
    }

    /// From after an opening bracket to after `close`.
    fn items(&mut self, close: Kind) -> Option<Vec<Expr>> {
        let mut items = Vec::new();
        while self.take(close).is_none() {
            items.push(self.expression()?);
            self.separator(close)?;
        }
        Some(items)
    }

    fn separator(&mut self, close: Kind) -> Option<()> {
        if self.tokens.get(self.at)?.kind == close { Some(()) } else { self.take(Kind::Comma).map(drop) }
    }

    /// From after the `(` to after the `)`.
    fn arguments(&mut self) -> Option<(Vec<Expr>, Vec<ast::Keyword>)> {
        let (mut positional, mut keywords) = (Vec::new(), Vec::new());
        while self.take(Kind::Rpar).is_none() {
            let first = self.at;
            if self.tokens.get(first + 1)?.kind == Kind::Equal {
                let arg = Some(self.name()?);
                self.take(Kind::Equal)?;
                let value = self.expression()?;
                keywords.push(ast::Keyword { range: self.range_from(first), arg, value });
            } else {
                positional.push(self.expression()?);
            }
            self.separator(Kind::Rpar)?;
        }
        Some((positional, keywords))
    }
}

#[test]
fn the_trees_are_rustpythons() {
    let text = "x = 1\n(f('é' \"b\", 1, 2.5e3, k=True,)\n .g((y), '''a\nb''').h)()\nif x:\n    f(1)\nelse:\n    f()\nf(False)\n\
                f('\\n', 0x1, 1_0, -1, *a)\n@d\ndef g(): pass\n(1, 2)\nf((), (1,), [], [(a, b),])\nf(x for x in y)\nf('a' f'{x}')\nf(1); g(2)\nf(x) + 1\nf(a)";
    let file = super::CheckedFile::new(text, super::Detail::Values).unwrap();
    assert_eq!(file.tree_with_plain_calls().unwrap(), file.tree().unwrap());
    let after_first_line = file.tokens.iter().position(|token| token.kind == Kind::Lpar).unwrap();
    assert!(statement(text, &file.tokens[after_first_line..]).is_some());
}
