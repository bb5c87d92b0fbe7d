//! The shape of C++ tokens, judged by their brackets and keywords alone.

use std::ops::{Index, Range};

use crate::lex::{Interner, Kind, Pos, Symbol, Token, sym};
use crate::parse::is_convention_keyword;

pub(super) struct Outline<'a> {
    /// The last is `End`.
    pub(super) tokens: &'a [Token],
    /// For each token, the index after it, or after its partner if it opens a bracket.
    past: Vec<u32>,
}

impl Index<usize> for Outline<'_> {
    type Output = Token;

    fn index(&self, at: usize) -> &Token {
        &self.tokens[at.min(self.tokens.len() - 1)]
    }
}

impl<'a> Outline<'a> {
    /// Fails with the place of a bracket that has no partner.
    pub(super) fn new(tokens: &'a [Token]) -> Result<Self, Pos> {
        let (mut past, mut open) = (Vec::from_iter(1..=tokens.len() as u32), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            match token.symbol {
                sym::OPEN => open.push((index, sym::CLOSE)),
                sym::OPEN_BRACKET => open.push((index, sym::CLOSE_BRACKET)),
                sym::OPEN_BRACE => open.push((index, sym::CLOSE_BRACE)),
                sym::CLOSE | sym::CLOSE_BRACKET | sym::CLOSE_BRACE => match open.pop() {
                    Some((start, closing)) if closing == token.symbol => past[start] = index as u32 + 1,
                    Some((start, sym::CLOSE | sym::CLOSE_BRACKET)) => return Err(tokens[start].pos),
                    _ => return Err(token.pos),
                },
                _ => {}
            }
        }
        open.pop().map_or(Ok(Outline { tokens, past }), |(start, _)| Err(tokens[start].pos))
    }

    pub(super) fn is(&self, at: usize, symbol: Symbol) -> bool {
        self[at].symbol == symbol
    }

    pub(super) fn spelling(&self, range: Range<usize>, names: &Interner) -> String {
        Vec::from_iter(range.map(|at| names.get(self[at].symbol))).join(" ")
    }

    /// Past one token, or past a bracket and all up to its partner.
    pub(super) fn past(&self, at: usize) -> usize {
        self.past.get(at).map_or(at + 1, |&end| end as usize)
    }

    /// What is between the bracket at `at` and its partner.
    pub(super) fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.past(at) - 1
    }

    /// The indices in `range` that are in no bracket of its own.
    pub(super) fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.past(at))).take_while(move |&at| at < range.end)
    }

    pub(super) fn has(&self, range: Range<usize>, symbol: Symbol) -> bool {
        self.outermost(range).any(|at| self.is(at, symbol))
    }

    /// The lexer makes two tokens of `::`.
    pub(super) fn is_scope_operator(&self, at: usize) -> bool {
        self.is(at, sym::COLON) && self.is(at + 1, sym::COLON) && !self[at + 1].spaced
    }

    pub(super) fn starts_path(&self, at: usize) -> bool {
        self[at].is_identifier() || self.is_scope_operator(at)
    }

    /// The end of the attribute at `at`, if one starts there.
    pub(super) fn attribute_end(&self, at: usize) -> Option<usize> {
        match self[at].symbol {
            sym::ATTRIBUTE | sym::DECLSPEC | sym::ALIGNAS if self.is(at + 1, sym::OPEN) => Some(self.past(at + 1)),
            sym::OPEN_BRACKET if self.is(at + 1, sym::OPEN_BRACKET) => Some(self.past(at)),
            _ => None,
        }
    }

    pub(super) fn past_attributes(&self, at: usize) -> usize {
        std::iter::successors(Some(at), |&at| self.attribute_end(at)).last().unwrap_or(at)
    }

    /// Past the template arguments whose `<` is at `start`, or else at `end`.
    pub(super) fn past_angles(&self, start: usize, end: usize) -> usize {
        let mut depth = 0_i64;
        for at in self.outermost(start..end) {
            match self[at].symbol {
                sym::LESS => depth += 1,
                sym::GREATER => depth -= 1,
                sym::SHIFT_RIGHT => depth -= 2,
                _ => continue,
            }
            if depth <= 0 {
                return at + 1;
            }
        }
        end
    }

    /// Whether the `(` at `at` surely groups a declarator, as in `(*callback)`.
    pub(super) fn groups_declarator(&self, at: usize) -> bool {
        let next = self[self.past_attributes(at + 1)].symbol;
        matches!(next, sym::STAR | sym::XOR | sym::AND | sym::AND_AND | sym::OPEN) || is_convention_keyword(next)
    }

    /// Where the body is of the record or enum whose keyword is at `keyword`, if it has one before `end`.
    pub(super) fn body_of_tag(&self, keyword: usize, end: usize) -> Option<usize> {
        let is_scoped = self.is(keyword, sym::ENUM) && matches!(self[keyword + 1].symbol, sym::CLASS | sym::STRUCT);
        let mut at = self.past_attributes(keyword + 1 + usize::from(is_scoped));
        while self[at].is_identifier() && !self.is(at, sym::FINAL) {
            at = if self.is(at + 1, sym::LESS) { self.past_angles(at + 1, end) } else { at + 1 };
            if !self.is_scope_operator(at) {
                break;
            }
            at += 2;
        }
        at += usize::from(self.is(at, sym::FINAL));
        if self.is(at, sym::COLON) {
            at = self.outermost(at..end).find(|&at| matches!(self[at].symbol, sym::OPEN_BRACE | sym::SEMICOLON))?;
        }
        (at < end && self.is(at, sym::OPEN_BRACE)).then_some(at)
    }

    fn past_template_heads(&self, mut at: usize, end: usize) -> usize {
        while self.is(at, sym::TEMPLATE) && self.is(at + 1, sym::LESS) && at < end {
            at = self.past_angles(at + 1, end);
        }
        at
    }

    /// The end of the declaration that starts at `start`: past its `;` or its function's body.
    pub(super) fn declaration_end(&self, start: usize, end: usize) -> usize {
        let mut at = start;
        while at < end {
            at = match self[at].symbol {
                sym::SEMICOLON => return at + 1,
                sym::STRUCT | sym::UNION | sym::CLASS | sym::ENUM => self.past(self.body_in_statement(at, end)),
                sym::OPEN_BRACE => {
                    let next = self[self.past(at)];
                    let starts_another = matches!(next.symbol, sym::TILDE | sym::OPEN_BRACKET | sym::COLON);
                    if next.kind != Kind::Punctuation || starts_another {
                        return self.past(at);
                    }
                    self.past(at)
                }
                _ => self.past(at),
            };
        }
        end
    }

    /// The body of a tag, or else its keyword. A `<` that is never closed must not lead the search through the file.
    fn body_in_statement(&self, keyword: usize, end: usize) -> usize {
        let mut head = self.outermost(keyword + 1..end).take(MOST_HEAD_TOKENS);
        let brace = head.find(|&at| matches!(self[at].symbol, sym::OPEN_BRACE | sym::SEMICOLON));
        brace.and_then(|brace| self.body_of_tag(keyword, brace + 1)).unwrap_or(keyword)
    }

    /// The name that a declaration seems to declare, for one that is not respelled.
    pub(super) fn name_in(&self, range: Range<usize>) -> Option<usize> {
        let (mut at, mut name) = (self.past_template_heads(range.start, range.end), None);
        while at < range.end {
            at = match self[at].symbol {
                _ if self.attribute_end(at).is_some() => self.past_attributes(at),
                _ if self.is_scope_operator(at) => at + 2,
                sym::OPERATOR => return Some(at),
                sym::DECLTYPE | sym::TYPEOF => self.past(at + 1),
                sym::LESS => self.past_angles(at, range.end),
                sym::OPEN if self.groups_declarator(at) => at + 1,
                sym::OPEN | sym::OPEN_BRACE | sym::OPEN_BRACKET | sym::ASSIGN | sym::COLON | sym::COMMA => break,
                sym::FINAL => at + 1,
                _ => {
                    name = if self[at].is_identifier() { Some(at) } else { name };
                    at + 1
                }
            };
        }
        name
    }
}

/// How many tokens a record's name and bases may have.
const MOST_HEAD_TOKENS: usize = 500;
