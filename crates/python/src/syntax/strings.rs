//! The lexer's part for string literals, f-strings (PEP 701) and t-strings (PEP 750).

use super::SyntaxError;
use super::lexer::{Lexed, Lexer, Until};
use super::token::Kind;

/// How a literal opens.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub(crate) is_raw: bool,
    pub(crate) is_bytes: bool,
    pub(crate) is_format: bool,
    pub(crate) is_template: bool,
    pub(crate) prefix_length: usize,
    /// 1 or 3.
    pub(crate) quote_length: usize,
    pub(crate) quote: u8,
}

impl Opening {
    /// `text` starts with a literal.
    pub(crate) fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let prefix_length = bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (prefix, rest) = bytes.split_at(prefix_length);
        let has = |letter: u8| prefix.iter().any(|byte| byte.to_ascii_lowercase() == letter);
        let quote = rest.first().copied().unwrap_or(b'"');
        Self {
            is_raw: has(b'r'),
            is_bytes: has(b'b'),
            is_format: has(b'f'),
            is_template: has(b't'),
            prefix_length,
            quote_length: if rest.starts_with(&[quote; 3]) { 3 } else { 1 },
            quote,
        }
    }

    /// The length of the prefix and the opening quote.
    pub(crate) fn length(self) -> usize {
        self.prefix_length + self.quote_length
    }

    /// What stands between the quotes of `literal`.
    pub(crate) fn contents(self, literal: &str) -> &str {
        &literal[self.length()..literal.len() - self.quote_length]
    }
}

pub(super) fn is_prefix(word: &[u8]) -> bool {
    let letter = |index: usize| word.get(index).map(u8::to_ascii_lowercase);
    matches!(
        (letter(0), letter(1)),
        (Some(b'r' | b'u' | b'b' | b'f' | b't'), None)
            | (Some(b'r'), Some(b'b' | b'f' | b't'))
            | (Some(b'b' | b'f' | b't'), Some(b'r'))
    )
}

impl Lexer<'_> {
    /// Reads the literal whose prefix or quote is at `start`.
    pub(super) fn string(&mut self, start: usize) -> Lexed {
        let opening = Opening::of(&self.text[start..]);
        self.at = start + opening.length();
        if opening.is_format || opening.is_template {
            self.push(if opening.is_format { Kind::FormatStart } else { Kind::TemplateStart }, start);
            self.format_text(opening, start, false)?;
            self.at += opening.quote_length;
            self.push(Kind::FormatEnd, self.at - opening.quote_length);
            return Ok(());
        }
        let line_end = if opening.quote_length == 1 { b'\n' } else { b'\\' };
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            let Some(offset) = memchr::memchr3(opening.quote, b'\\', line_end, rest) else {
                return Err(unterminated(opening, start));
            };
            self.at += offset;
            match rest[offset] {
                b'\\' => self.escape(opening)?,
                b'\n' => return Err(unterminated(opening, start)),
                _ if self.is_at_closing_quote(opening) => break,
                _ => self.at += 1,
            }
        }
        self.at += opening.quote_length;
        if opening.is_bytes
            && let Some(offset) = self.text[start..self.at].find(|character: char| !character.is_ascii())
        {
            return Err(self.error_at(start + offset, "a bytes literal can hold only ASCII characters"));
        }
        self.push(if opening.is_bytes { Kind::Bytes } else { Kind::Str }, start);
        Ok(())
    }

    fn is_at_closing_quote(&self, opening: Opening) -> bool {
        (0..opening.quote_length).all(|offset| self.byte(self.at + offset) == opening.quote)
    }

    /// Skips a backslash and what it escapes.
    fn escape(&mut self, opening: Opening) -> Lexed {
        let start = self.at;
        let letter = self.byte(start + 1);
        self.at = self.text.len().min(start + 2);
        let digits = match letter {
            _ if opening.is_raw => return Ok(()),
            b'x' => 2,
            b'u' if !opening.is_bytes => 4,
            b'U' if !opening.is_bytes => 8,
            b'N' if !opening.is_bytes => {
                let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'-');
                let length = self.text.as_bytes()[self.at..].iter().skip(1).take_while(is_name_byte).count();
                if self.byte(self.at) != b'{' || length == 0 || self.byte(self.at + 1 + length) != b'}' {
                    return Err(SyntaxError::new(start..self.at, "`\\N` needs a character's name in braces"));
                }
                let name = &self.text[self.at + 1..][..length];
                self.at += length + 2;
                return match unicode_names2::character(name) {
                    Some(_) => Ok(()),
                    None => Err(SyntaxError::new(start..self.at, "no Unicode character has this name")),
                };
            }
            _ => return Ok(()),
        };
        let code = (self.at..self.at + digits)
            .try_fold(0u32, |code, offset| Some(code << 4 | (self.byte(offset) as char).to_digit(16)?));
        if code.is_none_or(|code| code > char::MAX as u32) {
            let message = format!("`\\{}` needs a character code of {digits} hexadecimal digits", letter as char);
            return Err(SyntaxError::new(start..self.at, message));
        }
        Ok(())
    }

    /// Reads text and fields up to the closing quote, or up to the `}` that ends a format specification.
    fn format_text(&mut self, opening: Opening, start: usize, is_specification: bool) -> Lexed {
        loop {
            let next = self.byte(self.at + 1);
            match self.byte(self.at) {
                _ if self.at == self.text.len() => return Err(unterminated(opening, start)),
                b'\n' if opening.quote_length == 1 && !is_specification => return Err(unterminated(opening, start)),
                b'\\' if !matches!(next, b'{' | b'}') => self.escape(opening)?,
                b'}' if is_specification => return Ok(()),
                brace @ (b'{' | b'}') if brace == next && !is_specification => self.at += 2,
                b'{' => self.field(opening, start)?,
                b'}' => return Err(self.error_at(self.at, "a `}` in an f-string must be doubled")),
                _ if self.is_at_closing_quote(opening) => return Ok(()),
                _ => self.at += 1,
            }
        }
    }

    fn field(&mut self, opening: Opening, start: usize) -> Lexed {
        let brace = self.at;
        self.open(Kind::FieldStart)?;
        self.code(Until::FieldCloses)?;
        self.push(Kind::FieldEnd, self.at);
        if self.byte(self.at) == b'=' {
            self.at += 1;
            self.skip_blanks();
        }
        if self.byte(self.at) == b'!' {
            if !matches!(self.byte(self.at + 1), b's' | b'r' | b'a') {
                return Err(self.error_at(self.at, "a conversion must be `!s`, `!r` or `!a`"));
            }
            self.at += 2;
            self.skip_blanks();
        }
        if self.byte(self.at) == b':' {
            self.at += 1;
            self.format_text(opening, start, true)?;
        }
        if self.byte(self.at) != b'}' {
            return Err(self.error_at(brace, "expected `}` to end this field"));
        }
        self.at += 1;
        self.brackets.pop();
        Ok(())
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.byte(self.at) {
                b'#' => self.comment(),
                b' ' | b'\t' | b'\n' | b'\x0c' => self.at += 1,
                _ => return,
            }
        }
    }
}

fn unterminated(opening: Opening, start: usize) -> SyntaxError {
    SyntaxError::new(start..start + opening.length(), "this string is never closed")
}
