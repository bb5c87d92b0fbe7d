//! Names, literals, lists, tuples and dicts, with attributes, calls, subscripts, `-` and `|`.

use rustpython_parser::ast::{self, Constant, Expr, ExprContext::Load};

use super::Reader;
use crate::syntax::Opening;
use crate::syntax::token::Kind;

impl Reader<'_> {
    pub(super) fn expression(&mut self) -> Option<Expr> {
        let first = self.at;
        let mut expr = self.signed()?;
        while self.eat(Kind::Vbar) {
            let (left, right) = (Box::new(expr), Box::new(self.signed()?));
            expr = ast::ExprBinOp { range: self.range_from(first), left, op: ast::Operator::BitOr, right }.into();
        }
        Some(expr)
    }

    /// The expression after `mark`, if `mark` is next.
    pub(super) fn expression_after(&mut self, mark: Kind) -> Option<Option<Box<Expr>>> {
        Some(if self.eat(mark) { Some(Box::new(self.expression()?)) } else { None })
    }

    fn signed(&mut self) -> Option<Expr> {
        let first = self.at;
        if !self.eat(Kind::Minus) {
            return self.primary();
        }
        let operand = Box::new(self.primary()?);
        Some(ast::ExprUnaryOp { range: self.range_from(first), op: ast::UnaryOp::USub, operand }.into())
    }

    fn primary(&mut self) -> Option<Expr> {
        let first = self.at;
        let mut expr = self.atom()?;
        loop {
            expr = if self.eat(Kind::Dot) {
                let (value, attr) = (Box::new(expr), self.name()?);
                ast::ExprAttribute { range: self.range_from(first), value, attr, ctx: Load }.into()
            } else if self.eat(Kind::Lpar) {
                let (func, (args, keywords)) = (Box::new(expr), self.arguments()?);
                ast::ExprCall { range: self.range_from(first), func, args, keywords }.into()
            } else if self.eat(Kind::Lsqb) {
                let (value, slice) = (Box::new(expr), Box::new(self.one_or_tuple(Kind::Rsqb)?));
                ast::ExprSubscript { range: self.range_from(first), value, slice, ctx: Load }.into()
            } else {
                return Some(expr);
            };
        }
    }

    fn atom(&mut self) -> Option<Expr> {
        let (first, kind) = (self.at, self.kind());
        let value = match kind {
            Kind::Name => {
                let id = self.name()?;
                return Some(ast::ExprName { range: self.range_from(first), id, ctx: Load }.into());
            }
            Kind::Lpar | Kind::Lsqb | Kind::Lbrace => return self.bracketed(kind),
            Kind::Str => Constant::Str(self.strings()?),
            _ => match (kind, self.take(kind)?) {
                (Kind::Int, digits) => Constant::Int(digits.parse::<u64>().ok()?.into()),
                (Kind::Float, digits) => Constant::Float(digits.parse().ok()?),
                (Kind::True | Kind::False, _) => Constant::Bool(kind == Kind::True),
                (Kind::None, _) => Constant::None,
                (Kind::Ellipsis, _) => Constant::Ellipsis,
                _ => return None,
            },
        };
        Some(ast::ExprConstant { range: self.range_from(first), value, kind: None }.into())
    }

    fn bracketed(&mut self, open: Kind) -> Option<Expr> {
        let first = self.at;
        self.take(open)?;
        if open == Kind::Lpar {
            return self.one_or_tuple(Kind::Rpar);
        }
        if open == Kind::Lsqb {
            let elts = self.items(Kind::Rsqb)?;
            return Some(ast::ExprList { range: self.range_from(first), elts, ctx: Load }.into());
        }
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        self.each_until(Kind::Rbrace, |this| {
            keys.push(Some(this.expression()?));
            this.take(Kind::Colon)?;
            this.expression().map(|value| values.push(value))
        })?;
        Some(ast::ExprDict { range: self.range_from(first), keys, values }.into())
    }

    /// From after an opening bracket to after `close`. Only parentheses belong to a tuple.
    fn one_or_tuple(&mut self, close: Kind) -> Option<Expr> {
        let first = self.at;
        let mut elts = self.items(close)?;
        let last = self.tokens[self.at - 2];
        if elts.len() == 1 && last.kind != Kind::Comma {
            return elts.pop();
        }
        let range = match close {
            Kind::Rpar => self.range_from(first - 1),
            _ => (self.tokens[first].start.into()..last.end.into()).into(),
        };
        Some(ast::ExprTuple { range, elts, ctx: Load }.into())
    }

    fn items(&mut self, close: Kind) -> Option<Vec<Expr>> {
        let mut items = Vec::new();
        self.each_until(close, |this| this.expression().map(|item| items.push(item)))?;
        Some(items)
    }

    fn strings(&mut self) -> Option<String> {
        let mut joined = String::new();
        while let Some(literal) = self.take(Kind::Str) {
            let opening = Opening::of(literal);
            if opening.prefix_length > 0 || literal.contains('\\') {
                return None;
            }
            joined.push_str(opening.contents(literal));
        }
        Some(joined)
    }

    /// From after the `(` to after the `)`.
    pub(super) fn arguments(&mut self) -> Option<(Vec<Expr>, Vec<ast::Keyword>)> {
        let (mut positional, mut keywords) = (Vec::new(), Vec::new());
        self.each_until(Kind::Rpar, |this| {
            let first = this.at;
            if this.tokens.get(first + 1)?.kind != Kind::Equal {
                return this.expression().map(|value| positional.push(value));
            }
            let (arg, _, value) = (Some(this.name()?), this.take(Kind::Equal)?, this.expression()?);
            keywords.push(ast::Keyword { range: this.range_from(first), arg, value });
            Some(())
        })?;
        Some((positional, keywords))
    }
}
