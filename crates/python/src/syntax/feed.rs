//! Turns checked tokens into rustpython's, leaving out what is not needed. [`super::newer`] lists the rewrites.

use std::collections::VecDeque;

use num_bigint::BigInt;
use rustpython_parser::lexer::LexResult;
use rustpython_parser::text_size::TextRange;
use rustpython_parser::{StringKind, Tok};

use super::Opening;
use super::numbers::radix_of;
use super::outline::Outlined;
use super::token::{Kind, Token, identifier};

/// How much of a file goes into its tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Each function's body is one `pass`, and docstrings are empty.
    Declarations,
    /// Every statement, with f-strings and t-strings as lists of their fields.
    Names,
    /// Every statement, with f-strings as rustpython reads them.
    Values,
}

type Fed = (Tok, TextRange);

pub(super) struct Feed<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
    detail: Detail,
    /// The bodies still to be left out.
    cuts: &'a [Outlined],
    /// For each open f-string, whether a field's expression is being read, rather than the literals around it.
    open_strings: Vec<bool>,
    queue: VecDeque<Fed>,
}

fn range(start: u32, end: u32) -> TextRange {
    TextRange::new(start.into(), end.into())
}

impl<'a> Feed<'a> {
    pub(super) fn new(text: &'a str, tokens: &'a [Token], functions: &'a [Outlined], detail: Detail) -> Self {
        let cuts = if detail == Detail::Declarations { functions } else { &[] };
        Self { text, tokens, at: 0, detail, cuts, open_strings: Vec::new(), queue: VecDeque::new() }
    }

    /// The parser's token, unless `token` is part of a rewrite.
    fn ordinary(&self, token: Token) -> Option<Tok> {
        let text = || token.text(self.text);
        let float = || text().trim_end_matches(['j', 'J']).replace('_', "").parse().unwrap_or_default();
        Some(match token.kind {
            Kind::Name => Tok::Name { name: identifier(text()).into_owned() },
            Kind::Int => Tok::Int { value: integer(text()) },
            Kind::Float => Tok::Float { value: float() },
            Kind::Imaginary => Tok::Complex { real: 0.0, imag: float() },
            Kind::Str if self.detail != Detail::Values && self.is_beside_format_string() => return None,
            Kind::DocString if self.detail != Detail::Values => string("''"),
            Kind::Str | Kind::Bytes | Kind::DocString => string(text()),
            kind => return kind.plain_token(),
        })
    }

    /// Whether the present string is joined to an f-string. Only the first of a run looks ahead.
    fn is_beside_format_string(&self) -> bool {
        if self.open_strings.last() == Some(&false) {
            return true;
        }
        let is_first = self.at == 0 || self.tokens[self.at - 1].kind != Kind::Str;
        let after_run = || self.tokens[self.at..].iter().find(|token| token.kind != Kind::Str);
        is_first && after_run().is_some_and(|token| token.kind == Kind::FormatStart)
    }

    /// Queues what the token at `self.at` becomes, and returns the last token that this used up.
    fn rewrite(&mut self, token: Token) -> Token {
        let whole = range(token.start, token.end);
        if let Some(ordinary) = self.ordinary(token) {
            self.queue.push_back((ordinary, whole));
            return token;
        }
        match token.kind {
            Kind::TypeParameterStart => self.queue.extend([(Tok::Colon, whole), (Tok::Lsqb, whole)]),
            Kind::FormatStart if self.detail == Detail::Values => return self.whole_format_string(token),
            Kind::FieldStart | Kind::FieldEnd => {
                let is_start = token.kind == Kind::FieldStart;
                self.open_strings.pop();
                self.open_strings.push(is_start);
                if is_start {
                    self.queue.push_back((Tok::Lpar, whole));
                } else {
                    self.queue.extend([(Tok::Rpar, whole), (Tok::Comma, whole)]);
                }
            }
            Kind::Str | Kind::FormatStart | Kind::TemplateStart | Kind::FormatEnd => self.joined_string_part(token),
            _ => {}
        }
        token
    }

    fn joined_string_part(&mut self, token: Token) {
        let whole = range(token.start, token.end);
        if self.open_strings.last() != Some(&false) {
            self.open_strings.push(false);
            self.queue.push_back((Tok::Lsqb, whole));
        }
        if matches!(token.kind, Kind::Str | Kind::FormatEnd) && !self.tokens[self.at + 1].kind.starts_string() {
            self.open_strings.pop();
            self.queue.push_back((Tok::Rsqb, whole));
        }
    }

    fn whole_format_string(&mut self, first: Token) -> Token {
        let mut open = 1;
        while open > 0 {
            self.at += 1;
            open += self.tokens[self.at].kind.bracket_change();
        }
        let last = self.tokens[self.at];
        let literal = &self.text[first.start as usize..last.end as usize];
        self.queue.push_back((string(literal), range(first.start, last.end)));
        last
    }
}

impl Iterator for Feed<'_> {
    type Item = LexResult;

    fn next(&mut self) -> Option<LexResult> {
        loop {
            if let Some(queued) = self.queue.pop_front() {
                return Some(Ok(queued));
            }
            if let [cut, later @ ..] = self.cuts
                && cut.body_tokens.start == self.at
            {
                (self.at, self.cuts) = (cut.body_tokens.end, later);
                self.queue.push_back((Tok::Newline, range(cut.body_span.end, cut.body_span.end)));
                return Some(Ok((Tok::Pass, range(cut.body_span.start, cut.body_span.end))));
            }
            let token = *self.tokens.get(self.at)?;
            if token.inserts == 0
                && let Some(ordinary) = self.ordinary(token)
            {
                self.at += 1;
                return Some(Ok((ordinary, range(token.start, token.end))));
            }
            if token.inserts & Token::PAREN_BEFORE != 0 {
                self.queue.push_back((Tok::Lpar, range(token.start, token.start)));
            }
            if token.inserts & Token::TWICE != 0 {
                self.rewrite(token);
            }
            let last = self.rewrite(token);
            self.at += 1;
            for (insert, closer) in [(Token::PAREN_AFTER, Tok::Rpar), (Token::BRACKET_AFTER, Tok::Rsqb)] {
                if last.inserts & insert != 0 {
                    self.queue.push_back((closer, range(last.end, last.end)));
                }
            }
        }
    }
}

fn integer(literal: &str) -> BigInt {
    if let Ok(small) = literal.parse::<u64>() {
        return small.into();
    }
    let radix = radix_of(literal);
    let digits = if radix == 10 { literal } else { &literal[2..] };
    BigInt::parse_bytes(digits.replace('_', "").as_bytes(), radix).unwrap_or_default()
}

fn string(literal: &str) -> Tok {
    let opening = Opening::of(literal);
    let kind = match (opening.is_raw, opening.is_bytes, opening.is_format) {
        (true, true, _) => StringKind::RawBytes,
        (true, _, true) => StringKind::RawFString,
        (true, ..) => StringKind::RawString,
        (_, true, _) => StringKind::Bytes,
        (_, _, true) => StringKind::FString,
        _ if opening.prefix_length == 1 => StringKind::Unicode,
        _ => StringKind::String,
    };
    Tok::String { value: opening.contents(literal).to_owned(), kind, triple_quoted: opening.quote_length == 3 }
}
