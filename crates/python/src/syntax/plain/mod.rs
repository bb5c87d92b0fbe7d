//! Builds rustpython's trees for the commonest statements and expressions, without its parser.
//!
//! That parser takes each operand through every level of operator precedence, which is a third of the cost of stubs and
//! of params. The tokens have been checked, so a [`Reader`] reports nothing: it gives up, and rustpython reads the
//! statement. The trees are equal either way.

mod definition;
mod expression;
mod statement;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rustpython_parser::ast;
use rustpython_parser::text_size::TextRange;

use super::token::{Kind, Token, identifier};
use super::{CheckedFile, SyntaxError};

/// The tree of `tokens`, if they are one plain expression and then their end.
pub(super) fn expression(text: &str, tokens: &[Token]) -> Option<ast::Expr> {
    let mut reader = Reader { text, tokens, at: 0 };
    reader.expression().filter(|_| reader.is_at(Kind::End))
}

/// The statements that `block` of the file's tokens spell.
pub(super) fn statements(file: &CheckedFile<'_>, block: Range<usize>) -> Result<Vec<ast::Stmt>, SyntaxError> {
    let mut reader = Reader { text: file.text, tokens: &file.tokens, at: block.start };
    let (mut statements, mut unread) = (Vec::new(), block.start);
    while reader.at < block.end {
        let first = reader.at;
        let Some(statement) = reader.statement(file) else {
            reader.at = end_of_statement(&file.tokens, first);
            continue;
        };
        if unread < first {
            statements.extend(file.parse(unread..first)?);
        }
        statements.push(statement?);
        unread = reader.at;
    }
    if unread < block.end {
        statements.extend(file.parse(unread..block.end)?);
    }
    Ok(statements)
}

/// Where the line that starts at `first` ends, with any block of its own, or with the definition that it decorates.
fn end_of_statement(tokens: &[Token], first: usize) -> usize {
    let (mut indents, mut line) = (0, first);
    for (at, pair) in tokens.windows(2).enumerate().skip(first) {
        indents += i32::from(pair[0].kind == Kind::Indent) - i32::from(pair[0].kind == Kind::Dedent);
        if indents == 0 && matches!(pair[0].kind, Kind::Newline | Kind::Dedent) && pair[1].kind != Kind::Indent {
            if tokens[line].kind != Kind::At {
                return at + 1;
            }
            line = at + 1;
        }
    }
    tokens.len()
}

struct Reader<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
}

impl<'a> Reader<'a> {
    fn kind(&self) -> Kind {
        self.tokens.get(self.at).filter(|token| token.inserts == 0).map_or(Kind::Hidden, |token| token.kind)
    }

    fn is_at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.is_at(kind);
        self.at += usize::from(is_there);
        is_there
    }

    fn take(&mut self, kind: Kind) -> Option<&'a str> {
        self.eat(kind).then(|| self.tokens[self.at - 1].text(self.text))
    }

    fn name(&mut self) -> Option<ast::Identifier> {
        self.take(Kind::Name).map(|name| identifier(name).into_owned().into())
    }

    /// From token `first` to the last token read.
    fn range_from(&self, first: usize) -> TextRange {
        TextRange::new(self.tokens[first].start.into(), self.tokens[self.at - 1].end.into())
    }

    /// Reads items with commas between them, up to and with `close`.
    fn each_until(&mut self, close: Kind, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        while !self.eat(close) {
            item(self)?;
            (self.is_at(close) || self.eat(Kind::Comma)).then_some(())?;
        }
        Some(())
    }
}
