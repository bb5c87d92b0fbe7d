//! The lexer's part for numbers.

use super::SyntaxError;
use super::lexer::{IS_WORD_BYTE, Lexed, Lexer};
use super::token::Kind;

/// CPython's own limit on a decimal literal. Converting one takes quadratic time.
const MAX_DECIMAL_DIGITS: usize = 4300;
const MAX_DIGITS: usize = 100_000;

impl Lexer<'_> {
    /// Skips digits that single underscores may separate, and says whether there were any.
    fn digits(&mut self, radix: u32) -> bool {
        let start = self.at;
        let is_digit = |byte: u8| (byte as char).is_digit(radix);
        while is_digit(self.byte(self.at))
            || (self.byte(self.at) == b'_' && is_digit(self.byte(self.at + 1)) && (self.at > start || radix != 10))
        {
            self.at += 1;
        }
        self.at > start
    }

    pub(super) fn number(&mut self) -> Lexed {
        let start = self.at;
        let radix = radix_of(&self.text[start..]);
        let mut kind = Kind::Int;
        let mut is_valid = true;
        if radix == 10 {
            self.digits(10);
            if self.byte(self.at) == b'.' {
                self.at += 1;
                self.digits(10);
                kind = Kind::Float;
            }
            if matches!(self.byte(self.at), b'e' | b'E') {
                let digits = self.at + 1 + usize::from(matches!(self.byte(self.at + 1), b'+' | b'-'));
                if self.byte(digits).is_ascii_digit() {
                    self.at = digits;
                    self.digits(10);
                    kind = Kind::Float;
                }
            }
            if matches!(self.byte(self.at), b'j' | b'J') {
                self.at += 1;
                kind = Kind::Imaginary;
            }
        } else {
            self.at += 2;
            is_valid = self.digits(radix);
        }
        let (literal, rest) = self.text[start..].split_at(self.at - start);
        let error = |message: &str| SyntaxError::new(start..self.at, message);
        // CPython still accepts `1if x else 2`.
        let keyword_follows =
            || ["and", "else", "for", "if", "in", "is", "not", "or"].iter().any(|word| rest.starts_with(word));
        if !is_valid || (IS_WORD_BYTE[self.byte(self.at) as usize] && !keyword_follows()) {
            return Err(error("invalid number"));
        }
        if kind == Kind::Int {
            if radix == 10 && literal.starts_with('0') && literal.contains(|digit| !matches!(digit, '0' | '_')) {
                return Err(error("a decimal integer cannot start with 0; an octal one starts with `0o`"));
            }
            let limit = if radix == 10 { MAX_DECIMAL_DIGITS } else { MAX_DIGITS };
            if literal.len() > limit {
                return Err(error(&format!("this integer has more than {limit} digits")).over_limit());
            }
        }
        self.push(kind, start);
        Ok(())
    }
}

/// The radix of the number that `text` starts with.
pub(super) fn radix_of(text: &str) -> u32 {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    }
}
