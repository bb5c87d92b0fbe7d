//! Strings and numbers as messages and locks spell them, which is how Python prints them.

use std::fmt::Write;

/// Python's `repr()` of a string.
pub fn repr_str(value: &str) -> String {
    quoted(value.chars(), is_printable)
}

/// Python's `repr()` of a bytes object.
pub fn repr_bytes(value: &[u8]) -> String {
    format!("b{}", quoted(value.iter().map(|&byte| char::from(byte)), |_| false))
}

fn quoted(characters: impl Iterator<Item = char> + Clone, is_printable: fn(char) -> bool) -> String {
    let has = |wanted| characters.clone().any(|character| character == wanted);
    let quote = if has('\'') && !has('"') { '"' } else { '\'' };
    let mut text = String::with_capacity(characters.size_hint().1.unwrap_or_default() + 2);
    text.push(quote);
    for character in characters {
        // Writing to a string cannot fail.
        _ = match character {
            '\n' => text.write_str("\\n"),
            '\r' => text.write_str("\\r"),
            '\t' => text.write_str("\\t"),
            _ if character == quote || character == '\\' => write!(text, "\\{character}"),
            ' '..='~' => text.write_char(character),
            _ if !character.is_ascii() && is_printable(character) => text.write_char(character),
            ..='\u{ff}' => write!(text, "\\x{:02x}", character as u32),
            '\u{100}'..='\u{ffff}' => write!(text, "\\u{:04x}", character as u32),
            _ => write!(text, "\\U{:08x}", character as u32),
        };
    }
    text.push(quote);
    text
}

/// Rust escapes the same Unicode categories as Python does, but for a combining mark that starts a string.
fn is_printable(character: char) -> bool {
    format!(" {character}").escape_debug().count() == 2
}

/// Python's `repr()` of a float.
pub fn repr_float(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let scientific = format!("{value:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse().unwrap_or(0) {
        -4..16 if value.fract() == 0.0 => format!("{value}.0"),
        -4..16 => value.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    }
}
