//! Splits Python 3.14 text into tokens, without allocating for any of them.

use std::ops::Range;

use super::token::{Kind, Token, is_identifier};
use super::{MAX_BRACKETS, MAX_INDENTS, Rank, SyntaxError, TypeComments};

pub(super) type Lexed<T = ()> = Result<T, SyntaxError>;

pub(super) struct Lexer<'a> {
    /// The text up to the end of what is read, so that offsets are those of the file.
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) tokens: Vec<Token>,
    /// The offsets of the open brackets.
    pub(super) brackets: Vec<usize>,
    /// The open blocks' columns, with a tab counted up to a multiple of 8 and as 1: both must agree.
    indents: Vec<(usize, usize)>,
    comments: TypeComments,
}

/// Where [`Lexer::code`] stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    FileEnds,
    /// Line breaks are blanks, as within brackets.
    TextEnds,
    /// Before the `}`, `:`, `!` or `=` that ends the expression of a replacement field.
    FieldCloses,
}

pub(super) const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// After an error, the tokens are those before it.
pub(super) fn lex_module(text: &str) -> (Vec<Token>, Lexed<TypeComments>) {
    let mut lexer = Lexer::new(text, 0..text.len());
    let outcome = lexer.line_start().and_then(|()| lexer.code(Until::FileEnds));
    if outcome.is_ok() {
        if lexer.tokens.last().is_some_and(|last| last.kind != Kind::Newline) {
            lexer.push(Kind::Newline, lexer.at);
        }
        for _ in 0..lexer.indents.len() {
            lexer.push(Kind::Dedent, lexer.at);
        }
    }
    lexer.at = text.len();
    lexer.push(Kind::End, lexer.at);
    (lexer.tokens, outcome.map(|()| lexer.comments))
}

pub(super) fn lex_expression(text: &str, range: Range<usize>) -> Lexed<Vec<Token>> {
    let mut lexer = Lexer::new(text, range);
    lexer.code(Until::TextEnds)?;
    lexer.push(Kind::End, lexer.at);
    Ok(lexer.tokens)
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, range: Range<usize>) -> Self {
        Self {
            text: &text[..range.end],
            at: range.start,
            tokens: Vec::with_capacity(range.len() / 5 + 4),
            brackets: Vec::new(),
            indents: Vec::new(),
            comments: TypeComments::default(),
        }
    }

    /// The byte at `offset`, or 0 past the end.
    pub(super) fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    /// Adds a token that ends at the present offset.
    pub(super) fn push(&mut self, kind: Kind, start: usize) {
        self.tokens.push(Token { start: start as u32, end: self.at as u32, kind, inserts: 0 });
    }

    /// An error at the character that starts at `offset`.
    #[cold]
    pub(super) fn error_at(&self, offset: usize, message: impl Into<String>) -> SyntaxError {
        let width = self.text[offset..].chars().next().map_or(0, char::len_utf8);
        SyntaxError::new(offset..offset + width, message)
    }

    fn layout_error(&self, offset: usize, message: impl Into<String>) -> SyntaxError {
        self.error_at(offset, message).ranked(Rank::Layout)
    }

    pub(super) fn code(&mut self, until: Until) -> Lexed {
        let outer_brackets = self.brackets.len();
        let bytes = self.text.as_bytes();
        loop {
            while bytes.get(self.at) == Some(&b' ') {
                self.at += 1;
            }
            let start = self.at;
            let Some(&first) = bytes.get(start) else {
                return match self.brackets.last() {
                    Some(&open) => Err(self.layout_error(open, format!("`{}` is never closed", bytes[open] as char))),
                    None => Ok(()),
                };
            };
            match first {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | 128.. => self.word()?,
                b'\n' => {
                    self.at += 1;
                    if until == Until::FileEnds && self.brackets.is_empty() {
                        self.end_line(start)?;
                    }
                }
                b'\t' | b'\x0c' => self.at += 1,
                b'#' => self.comment(),
                b'"' | b'\'' => self.string(start)?,
                b'0'..=b'9' => self.number()?,
                b'.' if self.byte(start + 1).is_ascii_digit() => self.number()?,
                b'\\' => self.continuation()?,
                b'}' | b':' if until == Until::FieldCloses && self.brackets.len() == outer_brackets => return Ok(()),
                b'!' | b'='
                    if until == Until::FieldCloses
                        && self.brackets.len() == outer_brackets
                        && self.byte(start + 1) != b'=' =>
                {
                    return Ok(());
                }
                b'(' => self.open(Kind::Lpar)?,
                b'[' => self.open(Kind::Lsqb)?,
                b'{' => self.open(Kind::Lbrace)?,
                b')' => self.close(Kind::Rpar, b'(')?,
                b']' => self.close(Kind::Rsqb, b'[')?,
                b'}' => self.close(Kind::Rbrace, b'{')?,
                _ => self.operator(first)?,
            }
        }
    }

    fn end_line(&mut self, newline: usize) -> Lexed {
        self.push(Kind::Newline, newline);
        self.line_start()
    }

    /// Skips blank and comment lines, and turns the next line's indentation into tokens.
    fn line_start(&mut self) -> Lexed {
        let (mut wide, mut narrow) = (0, 0);
        // The indentation before a backslash is the one that counts, unless there is none.
        let mut continued = None;
        loop {
            let spaces = self.text.as_bytes()[self.at..].iter().take_while(|&&byte| byte == b' ').count();
            self.at += spaces;
            (wide, narrow) = (wide + spaces, narrow + spaces);
            match self.byte(self.at) {
                b'\t' => (wide, narrow) = (wide / 8 * 8 + 8, narrow + 1),
                b'\x0c' => (wide, narrow) = (0, 0),
                b'\n' => (wide, narrow, continued) = (0, 0, None),
                b'#' => {
                    self.comment();
                    continue;
                }
                b'\\' => {
                    continued = continued.or((wide > 0).then_some((wide, wide)));
                    self.continuation()?;
                    continue;
                }
                _ if self.at == self.text.len() => return Ok(()),
                _ => return self.indent_to(continued.unwrap_or((wide, narrow))),
            }
            self.at += 1;
        }
    }

    fn indent_to(&mut self, (wide, narrow): (usize, usize)) -> Lexed {
        let innermost = |lexer: &Self| lexer.indents.last().copied().unwrap_or_default();
        let is_consistent = if wide > innermost(self).0 {
            if self.indents.len() == MAX_INDENTS {
                return Err(self.error_at(self.at, format!("blocks nest more than {MAX_INDENTS} deep")).over_limit());
            }
            let is_deeper = narrow > innermost(self).1;
            self.indents.push((wide, narrow));
            self.push(Kind::Indent, self.at);
            is_deeper
        } else {
            while wide < innermost(self).0 {
                self.indents.pop();
                self.push(Kind::Dedent, self.at);
            }
            if wide != innermost(self).0 {
                return Err(self.layout_error(self.at, "this indentation matches no outer block"));
            }
            narrow == innermost(self).1
        };
        if is_consistent {
            Ok(())
        } else {
            Err(self.layout_error(self.at, "tabs and spaces are mixed in the indentation"))
        }
    }

    fn continuation(&mut self) -> Lexed {
        if self.byte(self.at + 1) != b'\n' || self.at + 2 == self.text.len() {
            return Err(self.layout_error(self.at, "a backslash must end its line, and another line must follow"));
        }
        self.at += 2;
        Ok(())
    }

    pub(super) fn comment(&mut self) {
        let rest = &self.text[self.at..];
        let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        self.comments.note(&rest[..length], self.at);
        self.at += length;
    }

    fn word(&mut self) -> Lexed {
        let start = self.at;
        let rest = &self.text.as_bytes()[start..];
        let (mut length, mut all_bits) = (0, 0);
        while let Some(&byte) = rest.get(length).filter(|&&byte| IS_WORD_BYTE[byte as usize]) {
            all_bits |= byte;
            length += 1;
        }
        self.at += length;
        let word = &rest[..length];
        if length <= 2 && matches!(rest.get(length), Some(b'"' | b'\'')) && super::strings::is_prefix(word) {
            return self.string(start);
        }
        if !all_bits.is_ascii() && !is_identifier(&self.text[start..self.at]) {
            let mut characters = self.text[start..self.at].char_indices();
            let invalid = characters.find(|&(_, character)| !unicode_ident::is_xid_continue(character));
            return Err(self.invalid_character(start + invalid.map_or(0, |(offset, _)| offset)));
        }
        self.push(Kind::of_word(word), start);
        Ok(())
    }

    #[cold]
    fn invalid_character(&self, offset: usize) -> SyntaxError {
        let character = self.text[offset..].chars().next().unwrap_or_default();
        self.error_at(offset, format!("invalid character {character:?} (U+{:04X})", character as u32))
    }

    pub(super) fn open(&mut self, kind: Kind) -> Lexed {
        if self.brackets.len() == MAX_BRACKETS {
            return Err(self.error_at(self.at, format!("brackets nest more than {MAX_BRACKETS} deep")).over_limit());
        }
        self.brackets.push(self.at);
        self.at += 1;
        self.push(kind, self.at - 1);
        Ok(())
    }

    fn close(&mut self, kind: Kind, opener: u8) -> Lexed {
        let closer = self.byte(self.at) as char;
        match self.brackets.pop() {
            Some(open) if self.byte(open) == opener => {
                self.at += 1;
                self.push(kind, self.at - 1);
                Ok(())
            }
            Some(open) => {
                let line = self.text[..open].matches('\n').count() + 1;
                let opener = self.byte(open) as char;
                Err(self.error_at(self.at, format!("`{closer}` does not match the `{opener}` on line {line}")))
            }
            None => Err(self.error_at(self.at, format!("`{closer}` closes nothing"))),
        }
    }

    fn operator(&mut self, first: u8) -> Lexed {
        use Kind::*;
        let start = self.at;
        let (kind, length) = match (first, self.byte(start + 1), self.byte(start + 2)) {
            (b',', ..) => (Comma, 1),
            (b';', ..) => (Semi, 1),
            (b'~', ..) => (Tilde, 1),
            (b'.', b'.', b'.') => (Ellipsis, 3),
            (b'.', ..) => (Dot, 1),
            (b':', b'=', _) => (ColonEqual, 2),
            (b':', ..) => (Colon, 1),
            (b'=', b'=', _) => (EqEqual, 2),
            (b'=', ..) => (Equal, 1),
            (b'!', b'=', _) => (NotEqual, 2),
            (b'+', b'=', _) => (PlusEqual, 2),
            (b'+', ..) => (Plus, 1),
            (b'-', b'>', _) => (Rarrow, 2),
            (b'-', b'=', _) => (MinusEqual, 2),
            (b'-', ..) => (Minus, 1),
            (b'*', b'*', b'=') => (DoubleStarEqual, 3),
            (b'*', b'*', _) => (DoubleStar, 2),
            (b'*', b'=', _) => (StarEqual, 2),
            (b'*', ..) => (Star, 1),
            (b'/', b'/', b'=') => (DoubleSlashEqual, 3),
            (b'/', b'/', _) => (DoubleSlash, 2),
            (b'/', b'=', _) => (SlashEqual, 2),
            (b'/', ..) => (Slash, 1),
            (b'<', b'<', b'=') => (LeftShiftEqual, 3),
            (b'<', b'<', _) => (LeftShift, 2),
            (b'<', b'=', _) => (LessEqual, 2),
            (b'<', ..) => (Less, 1),
            (b'>', b'>', b'=') => (RightShiftEqual, 3),
            (b'>', b'>', _) => (RightShift, 2),
            (b'>', b'=', _) => (GreaterEqual, 2),
            (b'>', ..) => (Greater, 1),
            (b'%', b'=', _) => (PercentEqual, 2),
            (b'%', ..) => (Percent, 1),
            (b'@', b'=', _) => (AtEqual, 2),
            (b'@', ..) => (At, 1),
            (b'|', b'=', _) => (VbarEqual, 2),
            (b'|', ..) => (Vbar, 1),
            (b'&', b'=', _) => (AmperEqual, 2),
            (b'&', ..) => (Amper, 1),
            (b'^', b'=', _) => (CircumflexEqual, 2),
            (b'^', ..) => (CircumFlex, 1),
            _ => return Err(self.invalid_character(start).ranked(Rank::Layout)),
        };
        self.at += length;
        self.push(kind, start);
        Ok(())
    }
}
