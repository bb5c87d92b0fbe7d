//! One pass over the tokens, before any tree is built.
//!
//! It follows Python's grammar, so that it can refuse a syntax error in a function body that the parser will not
//! be shown, and nesting that would overflow the stack. On the way it tells soft keywords from names, marks newer
//! syntax for [`super::feed`], and leaves a [`Note`] of each block, store and jump for [`super::outline`].

mod brackets;
mod definition;
mod expression;
mod pattern;
mod simple;
mod statement;

use std::ops::Range;

use lockstep_core::Span;

use super::token::{Kind, Token};
use super::{MAX_NESTING, Rank, SyntaxError, span};
use crate::{Deferred, Store, Yield};

type Checked<T = ()> = Result<T, Box<SyntaxError>>;

/// A construct that was read. Numbers are indices of tokens.
pub(super) enum Note {
    Block(Block),
    /// A target, and what is stored in it.
    Store(Range<usize>, Store),
    Global(Span),
    Yield(Yield),
    Return(Option<Deferred>),
    Raise(Option<Deferred>),
    Break,
    /// `continue` or `assert False`.
    Stop,
}

/// One clause of a compound statement. The notes of its header come before it.
pub(super) struct Block {
    pub(super) kind: Kind,
    pub(super) keyword: usize,
    pub(super) colon: usize,
    pub(super) end: usize,
    pub(super) notes: Vec<Note>,
}

impl Note {
    pub(super) fn as_block(&self) -> Option<&Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }
}

impl Block {
    pub(super) fn is_definition(&self) -> bool {
        matches!(self.kind, Kind::Def | Kind::Class)
    }
}

/// Returns the notes, and an upper bound on the depth of the tree.
pub(super) fn check_module(text: &str, tokens: &mut [Token]) -> Result<(Vec<Note>, u32), SyntaxError> {
    let mut checker = Checker::new(text, tokens);
    while checker.kind != Kind::End {
        checker.statement().map_err(|error| *error)?;
    }
    Ok((checker.notes, checker.depth))
}

/// Returns an upper bound on the depth of the tree.
pub(super) fn check_expression(text: &str, tokens: &mut [Token]) -> Result<u32, SyntaxError> {
    let mut checker = Checker::new(text, tokens);
    checker.value().and_then(|_| checker.expect(Kind::End, "the end of the expression")).map_err(|error| *error)?;
    Ok(checker.depth)
}

struct Checker<'a> {
    text: &'a str,
    /// Ends with [`Kind::End`], which is never passed.
    tokens: &'a mut [Token],
    at: usize,
    /// The kind of `tokens[at]`.
    kind: Kind,
    /// The depth of the present statement in the tree, where each `elif` is a level.
    level: u32,
    /// The greatest depth so far.
    depth: u32,
    open_lambdas: usize,
    /// The tokens of the expression that was read last, after which a comma may be missing.
    last_operand: Range<usize>,
    /// The parameters or keywords of the lists being read, to find repeats.
    names: Vec<Token>,
    /// Those of the innermost open block.
    notes: Vec<Note>,
}

impl<'a> Checker<'a> {
    fn new(text: &'a str, tokens: &'a mut [Token]) -> Self {
        let (kind, names, notes) = (tokens[0].kind, Vec::new(), Vec::new());
        Self { text, tokens, at: 0, kind, level: 0, depth: 0, open_lambdas: 0, last_operand: 0..0, names, notes }
    }

    fn advance(&mut self) {
        self.at += 1;
        self.kind = self.kind_at(self.at);
    }

    fn kind_at(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    fn next_kind(&self) -> Kind {
        self.kind_at(self.at + 1)
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind == kind;
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, kind: Kind, description: &str) -> Checked {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(description)) }
    }

    /// Reads the bracket that ends a list of expressions.
    fn close(&mut self, bracket: Kind, description: &str) -> Checked {
        if self.eat(bracket) {
            return Ok(());
        }
        let operand = &self.last_operand;
        let may_be_prefix = operand.len() == 1 && self.kind_at(operand.start) == Kind::Name && self.kind == Kind::Str;
        if operand.end == self.at && self.kind.starts_expression() && !may_be_prefix {
            return Err(self.error_from(operand.start, &format!("expected {description} after this")));
        }
        Err(self.expected(description))
    }

    /// `item, item, ...` up to `closer`, which is left unread. A comma may follow the last.
    fn items(&mut self, closer: Kind, mut item: impl FnMut(&mut Self) -> Checked) -> Checked {
        item(self)?;
        while self.eat(Kind::Comma) && self.kind != closer {
            item(self)?;
        }
        Ok(())
    }

    /// Reads a name, and returns its token's index.
    fn name(&mut self) -> Checked<usize> {
        self.expect(Kind::Name, "a name").map(|()| self.at - 1)
    }

    fn is_at_word(&self, word: &str) -> bool {
        self.kind == Kind::Name && self.tokens[self.at].text(self.text) == word
    }

    /// Takes the present token for a `kind`.
    fn read_as(&mut self, kind: Kind) {
        (self.tokens[self.at].kind, self.kind) = (kind, kind);
    }

    /// From token `first` to the last token read.
    fn span_from(&self, first: usize) -> Span {
        span(self.tokens[first].start, self.tokens[first.max(self.at.saturating_sub(1))].end)
    }

    /// Reads an expression with `read`, and says where it is.
    fn deferred<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<Option<Deferred>> {
        let first = self.at;
        read(self)?;
        Ok(Some(Deferred { span: self.span_from(first) }))
    }

    #[cold]
    fn expected(&self, description: &str) -> Box<SyntaxError> {
        let token = self.tokens[self.at];
        let found = match self.kind {
            Kind::Indent => return Box::new(self.error_from(self.at, "unexpected indentation").ranked(Rank::Decisive)),
            Kind::End | Kind::Dedent if token.start as usize == self.text.len() => "the end of the file".to_owned(),
            Kind::End => "the end of the text".to_owned(),
            Kind::Dedent => "the end of the block".to_owned(),
            Kind::Newline => "the end of the line".to_owned(),
            Kind::FieldEnd => "the end of the field".to_owned(),
            Kind::Int | Kind::Float | Kind::Imaginary => "a number".to_owned(),
            kind if kind.starts_string() => "a string".to_owned(),
            _ => format!("`{}`", token.text(self.text)),
        };
        let end = if self.kind == Kind::Newline { token.start } else { token.end };
        Box::new(SyntaxError::new(token.start as usize..end as usize, format!("expected {description}, found {found}")))
    }

    #[cold]
    fn error_from(&self, first: usize, message: &str) -> Box<SyntaxError> {
        Box::new(SyntaxError::new(self.span_from(first).range(), message))
    }

    /// Records that the tree reaches `depth` levels below the present statement.
    fn reach(&mut self, depth: u32) -> Checked {
        let depth = self.level + depth;
        if depth > self.depth {
            if depth > MAX_NESTING {
                let message = format!("operators, calls and `elif`s nest more than {MAX_NESTING} deep");
                return Err(Box::new(self.error_from(self.at - 1, &message).over_limit()));
            }
            self.depth = depth;
        }
        Ok(())
    }

    /// Refuses a repeat among `self.names[first..]`, and removes them.
    fn distinct_names(&mut self, first: usize, what: &str) -> Checked {
        let text = self.text;
        let names = &mut self.names[first..];
        if names.len() > 1 {
            names.sort_by_key(|name| (name.end - name.start, name.text(text)));
            if let Some(&[_, repeat]) = names.windows(2).find(|pair| pair[0].text(text) == pair[1].text(text)) {
                let message = format!("the {what} `{}` is repeated", repeat.text(text));
                return Err(Box::new(SyntaxError::new(repeat.start as usize..repeat.end as usize, message)));
            }
        }
        self.names.truncate(first);
        Ok(())
    }

    /// Notes that the name at `index` is bound to something.
    fn bind(&mut self, index: usize) {
        self.notes.push(Note::Store(index..index + 1, Store::default()));
    }
}
