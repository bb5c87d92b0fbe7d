//! One spelling for each number, type and local variable.

use std::fmt;

use rustc_hash::FxHashMap;

use super::Resolve;

/// What a name in code stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    /// Nothing that the header declares.
    Undeclared,
    /// Something that is compared under its own name.
    Itself,
    /// A value, or the digest of a private function.
    Spelled(String),
    /// A type, in C's words.
    Type(String),
}

/// An integer, with as much of its type as arithmetic shows.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) value: i128,
    pub(crate) is_unsigned: bool,
    pub(crate) is_long: bool,
}

/// No token of C starts with it.
pub(super) const TYPE_MARK: char = '@';

const WARNINGS: &[&str] = &["deprecated", "unused", "fallthrough"];
const TYPE_KEYWORDS: &[&str] =
    &["void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool", "const", "volatile"];

impl Number {
    /// Of a literal, or of what a number displays as.
    pub(super) fn parse(text: &str) -> Option<Number> {
        if let [b'\'', byte, b'\''] = text.as_bytes() {
            return Some(Number { value: (*byte).into(), is_unsigned: false, is_long: false });
        }
        if !text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let text = text.to_ascii_lowercase().replace('\'', "");
        let digits = text.trim_end_matches(['u', 'l']);
        let (radix, figures) = match digits.as_bytes() {
            [b'0', b'x', ..] => (16, &digits[2..]),
            [b'0', b'b', ..] => (2, &digits[2..]),
            [b'0', _, ..] => (8, digits),
            _ => (10, digits),
        };
        let (value, suffix) = (i128::from_str_radix(figures, radix).ok()?, &text[digits.len()..]);
        let is_past_int = i32::try_from(value).is_err();
        let is_unsigned_int = radix != 10 && !suffix.contains('l') && is_past_int && u32::try_from(value).is_ok();
        let is_unsigned = suffix.contains('u') || is_unsigned_int;
        let is_long = suffix.contains('l') || if is_unsigned { u32::try_from(value).is_err() } else { is_past_int };
        Some(Number { value, is_unsigned, is_long })
    }

    /// The result of an operator, unless that depends on the platform or overflows.
    pub(super) fn apply(self, operator: &str, other: Number) -> Option<Number> {
        let (a, b) = (u32::try_from(self.value).ok()?, u32::try_from(other.value).ok()?);
        let (a, b, typed) = (i128::from(a), i128::from(b), if matches!(operator, "<<" | ">>") { self } else { other });
        let value = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a.checked_div(b)?,
            "%" => a.checked_rem(b)?,
            "&" => a & b,
            "|" => a | b,
            "^" => a ^ b,
            "<<" if b < 64 => a << b,
            ">>" if b < 32 => a >> b,
            _ => return None,
        };
        let (is_unsigned, is_long) = (self.is_unsigned || typed.is_unsigned, self.is_long || typed.is_long);
        let fits = match (is_unsigned, is_long) {
            (false, false) => i32::try_from(value).is_ok(),
            (true, false) => u32::try_from(value).is_ok(),
            (false, true) => i64::try_from(value).is_ok(),
            (true, true) => u64::try_from(value).is_ok(),
        };
        fits.then_some(Number { value, is_unsigned, is_long })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.value, if self.is_unsigned { "u" } else { "" }, if self.is_long { "l" } else { "" })
    }
}

/// The tokens with each type as one word that starts with [`TYPE_MARK`], and each local variable as its number.
pub(super) fn normalise(tokens: &[&str], resolve: Resolve<'_>) -> Vec<String> {
    let tokens = &without_warnings(tokens)[..];
    let (mut words, mut locals) = (Vec::<String>::new(), FxHashMap::<&str, usize>::default());
    let (mut type_words, mut declared) = (Vec::<String>::new(), 0);
    for (index, &token) in tokens.iter().enumerate() {
        let previous = index.checked_sub(1).map_or("", |before| tokens[before]);
        let is_name = token.starts_with(|c: char| c.is_alphabetic() || c == '_') && !token.ends_with(['"', '\'']);
        let is_member = matches!(previous, "." | "->");
        let meaning = match token {
            "struct" | "union" | "enum" => continue,
            _ if matches!(previous, "struct" | "union" | "enum") && is_name => {
                Meaning::Type(format!("{previous}:{token}"))
            }
            _ if TYPE_KEYWORDS.contains(&token) => Meaning::Type(token.to_owned()),
            "NULL" | "nullptr" | "false" => Meaning::Spelled("0".to_owned()),
            "true" => Meaning::Spelled("1".to_owned()),
            _ if is_name && !is_member && !locals.contains_key(token) => resolve(token),
            _ => Meaning::Itself,
        };
        if let Meaning::Type(spelling) = meaning {
            type_words.extend(spelling.split_whitespace().map(str::to_owned));
            continue;
        }
        if !type_words.is_empty() {
            words.push(type_word(std::mem::take(&mut type_words)));
        }
        if matches!(previous, "struct" | "union" | "enum") {
            words.push(previous.to_owned());
        }
        let follows_type = words.iter().rfind(|word| *word != "*").is_some_and(|word| word.starts_with(TYPE_MARK));
        if is_name && follows_type && matches!(tokens.get(index + 1), Some(&("=" | ";" | "," | "["))) {
            declared += 1;
            locals.insert(token, declared);
        }
        match (locals.get(token), meaning, words.last_mut()) {
            (Some(number), ..) if !is_member => words.push(format!("local.{number}")),
            (_, Meaning::Spelled(text), _) => words.push(text),
            (.., Some(last)) if last.starts_with('"') && token.starts_with('"') && !last.contains('\\') => {
                last.pop();
                last.push_str(&token[1..]);
            }
            _ => words.push(real_number(token).unwrap_or_else(|| token.to_owned())),
        }
    }
    if !type_words.is_empty() {
        words.push(type_word(type_words));
    }
    words
}

/// Without what only steers a compiler's warnings.
fn without_warnings<'a>(mut tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::with_capacity(tokens.len());
    loop {
        tokens = match tokens {
            [] => return kept,
            ["__extension__", rest @ ..] => rest,
            ["__attribute__", "(", "(", name, ")", ")", rest @ ..] if WARNINGS.contains(&name.trim_matches('_')) => {
                rest
            }
            ["__attribute__", "(", "(", name, "(", rest @ ..] if WARNINGS.contains(&name.trim_matches('_')) => {
                let message = rest.iter().take_while(|token| token.ends_with('"')).count();
                rest[message..].strip_prefix(&[")"; 3]).unwrap_or(rest)
            }
            [first, rest @ ..] => {
                kept.push(*first);
                rest
            }
        };
    }
}

fn type_word(mut parts: Vec<String>) -> String {
    let has = |word: &str| parts.iter().any(|part| part == word);
    let (is_char, is_integer) = (has("char"), ["int", "signed", "unsigned", "short", "long"].into_iter().any(has));
    if is_integer && !is_char && !has("double") {
        parts.retain(|part| part != "int" && part != "signed");
        parts.push("int".to_owned());
    }
    parts.sort();
    format!("{TYPE_MARK}{}", parts.join("+"))
}

fn real_number(token: &str) -> Option<String> {
    if !token.starts_with(|c: char| c.is_ascii_digit() || c == '.') || Number::parse(token).is_some() {
        return None;
    }
    let digits = token.trim_end_matches(['f', 'F', 'l', 'L']);
    Some(format!("{:?}{}", digits.parse::<f64>().ok()?, token[digits.len()..].to_ascii_lowercase()))
}
