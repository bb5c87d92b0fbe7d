//! Text to preprocessing tokens.

mod comments;
mod files;
mod keywords;
mod symbol;
mod text;

use lockstep_core::Source;

pub use comments::{Comment, Comments};
pub use files::{File, FileId, Files, Pos};
pub(crate) use keywords::{C23, Keywords};
pub use symbol::{Interner, Symbol, SymbolMap, sym};
pub use text::{Include, includes_in, lines_of_tokens};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Name,
    /// A preprocessing number, which need not be a valid one.
    Number,
    /// A character constant, with its quotes.
    Character,
    /// A string literal, with its quotes.
    String,
    /// Punctuation, or a character that C has no use for.
    Punctuation,
    /// A `/*` that is never closed.
    OpenComment,
    /// The end of a file, a directive or a macro's argument.
    End,
    /// In a macro's body: the parameter whose number is in `symbol`.
    Parameter,
    /// Among pending tokens: the expansion of the macro `symbol` ends here.
    MacroEnd,
}

/// A preprocessing token.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Its spelling.
    pub symbol: Symbol,
    /// Where it is written, or where the macro that made it is used.
    pub pos: Pos,
    /// What it is.
    pub kind: Kind,
    /// White space comes before it.
    pub spaced: bool,
    pub(crate) starts_line: bool,
    /// It names a macro and was met inside that macro's expansion, so it is never expanded.
    pub(crate) frozen: bool,
}

impl Token {
    pub(crate) fn new(kind: Kind, symbol: Symbol, pos: Pos) -> Self {
        Token { symbol, pos, kind, spaced: false, starts_line: false, frozen: false }
    }

    pub(crate) fn end(pos: Pos) -> Self {
        Token::new(Kind::End, sym::EMPTY, pos)
    }

    /// Whether it is this piece of punctuation.
    pub fn is(self, punctuation: Symbol) -> bool {
        self.symbol == punctuation && self.kind == Kind::Punctuation
    }

    /// Whether it is a name and no keyword.
    pub fn is_identifier(self) -> bool {
        self.kind == Kind::Name && !self.symbol.is_keyword()
    }
}

/// The tokens' spellings, with a space wherever there was white space.
pub fn spell(tokens: &[Token], names: &Interner) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.spaced && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(names.get(token.symbol));
    }
    text
}

/// A table of the bytes that match a pattern, which is faster than the match.
macro_rules! byte_table {
    ($pattern:pat) => {{
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < 256 {
            table[byte] = matches!(byte as u8, $pattern);
            byte += 1;
        }
        table
    }};
}

const IS_ASCII_NAME_BYTE: [bool; 256] = byte_table!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$');
const IS_NAME_BYTE: [bool; 256] = byte_table!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | 0x80..);
/// A newline, and the starts of all that can hide one.
const MAY_END_A_LINE: [bool; 256] = byte_table!(b'\n' | b'\\' | b'\'' | b'"' | b'/');

/// A cursor in one file.
#[derive(Clone)]
pub(crate) struct Lexer {
    source: Source,
    base: Pos,
    at: usize,
    at_line_start: bool,
}

impl Lexer {
    pub(crate) fn new(source: Source, base: Pos) -> Self {
        Lexer { source, base, at: 0, at_line_start: true }
    }

    /// The next token. Inside a directive, the end of the line gives `End` until the directive is left.
    #[inline]
    pub(crate) fn next(&mut self, names: &mut Interner, comments: &mut Comments, in_directive: bool) -> Token {
        let text = self.source.text();
        let bytes = text.as_bytes();
        let mut at = self.at;
        let first = loop {
            match bytes.get(at) {
                Some(b' ' | b'\t' | 0x0b | 0x0c | 0) => at += 1,
                Some(b'\n') if !in_directive => {
                    self.at_line_start = true;
                    at += 1;
                }
                Some(b'\n') | None => {
                    self.at = at;
                    return Token::end(self.base + at as Pos);
                }
                Some(b'\\') if past_splice(bytes, at) > at => at = past_splice(bytes, at),
                Some(b'/') if matches!(bytes.get(at + 1), Some(b'*' | b'/')) => {
                    let Some(end) = comment_end(bytes, at) else {
                        self.at = bytes.len();
                        return Token::new(Kind::OpenComment, sym::EMPTY, self.base + at as Pos);
                    };
                    comments.record(text, self.base, at..end);
                    at = end;
                }
                Some(0x80..) if wide_space(text, at) > 0 => at += wide_space(text, at),
                Some(&first) => break first,
            }
        };
        let (kind, mut end, known) = scan(bytes, at, first);
        if kind == Kind::Number && !bytes[at..end].is_ascii() {
            end = text[at..end].find(char::is_whitespace).map_or(end, |space| at + space);
        }
        let symbol = if bytes.get(end) == Some(&b'\\') || matches!(kind, Kind::String | Kind::Character) {
            let spelling;
            (end, spelling) = scan_across_splices(text, at, kind, end);
            names.intern(&spelling)
        } else if known == sym::EMPTY {
            names.intern(&text[at..end])
        } else {
            known
        };
        let (pos, spaced) = (self.base + at as Pos, at > self.at);
        self.at = end;
        Token { symbol, pos, kind, spaced, starts_line: std::mem::take(&mut self.at_line_start), frozen: false }
    }

    /// Has the directive whose `#` is at `hash` read again.
    pub(crate) fn go_back_to_directive(&mut self, hash: Pos) {
        (self.at, self.at_line_start) = ((hash - self.base) as usize, true);
    }

    /// A header name in angle brackets, inside which there are no comments or escapes, and its place.
    pub(crate) fn angled_name(&mut self) -> Option<(String, Pos)> {
        let rest = self.source.text()[self.at..].trim_start_matches([' ', '\t']);
        let (name, _) = rest.strip_prefix('<')?.split('\n').next()?.split_once('>')?;
        let start = self.source.text().len() - rest.len();
        self.at = start + name.len() + 2;
        Some((name.to_owned(), self.base + start as Pos))
    }

    /// Passes over the rest of the line, and gives its text.
    pub(crate) fn rest_of_line(&mut self) -> &str {
        let start = self.at;
        self.at = line_end(self.source.text().as_bytes(), start);
        &self.source.text()[start..self.at]
    }

    /// Passes over lines up to and including the `#` of the next directive, and gives its place.
    pub(crate) fn skip_to_directive(&mut self) -> Option<Pos> {
        let text = self.source.text();
        let bytes = text.as_bytes();
        let mut at = self.at;
        while at < bytes.len() {
            at = line_end(bytes, at);
            loop {
                match bytes.get(at) {
                    Some(b' ' | b'\t' | b'\n' | 0x0b | 0x0c) => at += 1,
                    Some(b'/') if bytes.get(at + 1) == Some(&b'*') => {
                        at = comment_end(bytes, at).unwrap_or(bytes.len())
                    }
                    Some(0x80..) if wide_space(text, at) > 0 => at += wide_space(text, at),
                    Some(b'#') => {
                        self.at = at + 1;
                        self.at_line_start = false;
                        return Some(self.base + at as Pos);
                    }
                    _ => break,
                }
            }
        }
        self.at = bytes.len();
        None
    }
}

/// The length of the space at `at`, if there is one. Text from a web page has no-break spaces, which clang accepts too.
#[cold]
fn wide_space(text: &str, at: usize) -> usize {
    text.get(at..).and_then(|rest| rest.chars().next()).filter(|c| c.is_whitespace()).map_or(0, char::len_utf8)
}

/// The kind and length of the token that `text` starts with.
pub(crate) fn first_token(text: &str) -> (Kind, usize) {
    text.bytes().next().map_or((Kind::End, 0), |first| {
        let (kind, end, _) = scan(text.as_bytes(), 0, first);
        (kind, end)
    })
}

/// The kind and end of the token at `start`, and its symbol if that needs no look-up.
#[inline(always)]
fn scan(bytes: &[u8], start: usize, first: u8) -> (Kind, usize, Symbol) {
    let peek = |offset: usize| bytes.get(start + offset).copied().unwrap_or(0);
    if IS_NAME_BYTE[first as usize] && !first.is_ascii_digit() {
        let rest = &bytes[start..];
        let end = start + rest.iter().position(|&byte| !IS_ASCII_NAME_BYTE[byte as usize]).unwrap_or(rest.len());
        return match bytes.get(end) {
            Some(b'"' | b'\'') if matches!(&bytes[start..end], b"L" | b"u" | b"U" | b"u8") => scan_quoted(bytes, end),
            Some(b'"') if matches!(&bytes[start..end], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
                raw_string_end(bytes, end)
                    .map_or((Kind::Name, end, sym::EMPTY), |end| (Kind::Punctuation, end, sym::EMPTY))
            }
            Some(0x80..) => (Kind::Name, wide_name_end(bytes, start), sym::EMPTY),
            _ => (Kind::Name, end, sym::EMPTY),
        };
    }
    let (length, symbol) = match (first, peek(1)) {
        (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => return (Kind::Number, number_end(bytes, start), sym::EMPTY),
        (b'"' | b'\'', _) => return scan_quoted(bytes, start),
        (b'#', b'#') => (2, sym::PASTE),
        (b'.', b'.') if peek(2) == b'.' => (3, sym::ELLIPSIS),
        (b'<', b'<') | (b'>', b'>') if peek(2) == b'=' => (3, sym::EMPTY),
        (b'<', b':') => (2, sym::OPEN_BRACKET),
        (b':', b'>') => (2, sym::CLOSE_BRACKET),
        (b'<', b'%') => (2, sym::OPEN_BRACE),
        (b'%', b'>') => (2, sym::CLOSE_BRACE),
        (b'&', b'&') => (2, sym::AND_AND),
        (b'|', b'|') => (2, sym::OR_OR),
        (b'<' | b'>' | b'+' | b'-', second) if second == first => (2, sym::EMPTY),
        (b'-', b'>') => (2, sym::ARROW),
        (b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=') => (2, sym::EMPTY),
        _ => (1, symbol::OF_ONE_BYTE[first as usize]),
    };
    (Kind::Punctuation, start + length, symbol)
}

/// The end of the raw string of C++ and GNU C whose quote is at `quote`. Nothing needs its value.
#[cold]
fn raw_string_end(bytes: &[u8], quote: usize) -> Option<usize> {
    // The most that compilers must accept.
    let rest = &bytes[quote + 1..bytes.len().min(quote + (1 << 16))];
    let delimiter = &rest[..rest.iter().take(17).position(|&byte| byte == b'(')?];
    if delimiter.iter().any(|byte| !byte.is_ascii_graphic() || b")\\\"".contains(byte)) {
        return None;
    }
    let closing = [b")", delimiter, b"\""].concat();
    Some(quote + 1 + memchr::memmem::find(rest, &closing)? + closing.len())
}

/// The end of a name that is not all ASCII.
#[cold]
fn wide_name_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while bytes.get(at).is_some_and(|&byte| IS_NAME_BYTE[byte as usize]) {
        let character = bytes[at..bytes.len().min(at + 4)].utf8_chunks().next().map(|chunk| chunk.valid());
        if character.is_some_and(|text| text.starts_with(char::is_whitespace)) {
            break;
        }
        at += 1;
    }
    at
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit),
        byte => byte == b'.' || IS_NAME_BYTE[byte as usize],
    };
    (start + 1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

/// A literal whose opening quote is at `quote`. One that is never closed takes the rest of its line.
fn scan_quoted(bytes: &[u8], quote: usize) -> (Kind, usize, Symbol) {
    let mut at = quote + 1;
    loop {
        match bytes.get(at) {
            None | Some(b'\n') => return (Kind::Punctuation, at.min(bytes.len()), sym::EMPTY),
            Some(b'\\') => at += 2,
            Some(&byte) if byte == bytes[quote] => {
                return (if byte == b'"' { Kind::String } else { Kind::Character }, at + 1, sym::EMPTY);
            }
            Some(_) => at += 1,
        }
    }
}

/// Scans again a token that a backslash and a newline may interrupt, and gives its spelling without them.
#[cold]
fn scan_across_splices(text: &str, start: usize, kind: Kind, mut end: usize) -> (usize, String) {
    if matches!(kind, Kind::String | Kind::Character) {
        return (end, text[start..end].replace("\\\n", ""));
    }
    let bytes = text.as_bytes();
    let mut joined = bytes[start..end].to_vec();
    let mut at = end;
    loop {
        while bytes.get(at) == Some(&b'\\') && past_splice(bytes, at) > at {
            at = past_splice(bytes, at);
        }
        let Some(&byte) = bytes.get(at) else { break };
        joined.push(byte);
        let continues = match kind {
            Kind::Name => IS_NAME_BYTE[byte as usize],
            Kind::Number => number_end(&joined, joined.len() - 2) == joined.len(),
            _ => joined.len() <= 3 && scan(&joined, 0, joined[0]).1 == joined.len(),
        };
        if !continues {
            joined.pop();
            break;
        }
        at += 1;
        end = at;
    }
    (end, String::from_utf8_lossy(&joined).into_owned())
}

/// Where the text goes on if the backslash at `at` joins two lines, or else `at`.
fn past_splice(bytes: &[u8], at: usize) -> usize {
    // Compilers allow blanks after the backslash, since nobody can see them.
    let blanks = bytes[at + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    if bytes.get(at + 1 + blanks) == Some(&b'\n') { at + blanks + 2 } else { at }
}

fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    if bytes[start + 1] == b'/' {
        let mut newlines = memchr::memchr_iter(b'\n', &bytes[start..]).map(|offset| start + offset);
        return Some(newlines.find(|&newline| bytes[newline - 1] != b'\\').unwrap_or(bytes.len()));
    }
    let mut slashes = memchr::memchr_iter(b'/', bytes.get(start + 3..)?).map(|offset| start + 3 + offset);
    slashes.find(|&slash| bytes[slash - 1] == b'*').map(|slash| slash + 1)
}

/// Whether the `'` at `at` is the first in a number such as `1'000`.
fn separates_digits(bytes: &[u8], at: usize) -> bool {
    let first = bytes[..at].iter().rev().take_while(|&&byte| IS_NAME_BYTE[byte as usize]).last();
    first.is_some_and(u8::is_ascii_digit) && bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit)
}

/// The newline that ends the logical line in which `at` is.
fn line_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at += bytes[at..].iter().position(|&byte| MAY_END_A_LINE[byte as usize]).unwrap_or(bytes.len() - at);
        match bytes.get(at) {
            None => return bytes.len(),
            Some(b'\n') => return at,
            Some(b'\\') => at = past_splice(bytes, at).max(at + 1),
            Some(b'\'') if separates_digits(bytes, at) => at = number_end(bytes, at),
            Some(b'"' | b'\'') => at = scan_quoted(bytes, at).1,
            Some(b'/') if matches!(bytes.get(at + 1), Some(b'*' | b'/')) => {
                at = comment_end(bytes, at).unwrap_or(bytes.len());
            }
            Some(_) => at += 1,
        }
    }
}
