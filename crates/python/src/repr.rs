//! Values as Python prints them.

use std::borrow::Cow;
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

/// Python's `inspect.cleandoc`: a docstring without its margin and its blank first and last lines.
pub fn clean_docstring(value: &str) -> String {
    let lines: Vec<_> = value.split('\n').map(expand_tabs).collect();
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let filled = lines[1..].iter().filter(|line| indentation(line) < line.len());
    let margin = filled.map(|line| indentation(line)).min().unwrap_or(0);
    let rest = lines[1..].iter().map(|line| &line[margin.min(line.len())..]);
    let lines: Vec<&str> = [lines[0].trim_start_matches(' ')].into_iter().chain(rest).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

fn expand_tabs(line: &str) -> Cow<'_, str> {
    if !line.contains('\t') {
        return line.into();
    }
    let mut expanded = String::with_capacity(line.len());
    let mut column = 0;
    for character in line.chars() {
        let (shown, width) = if character == '\t' { (' ', 8 - column % 8) } else { (character, 1) };
        expanded.extend(std::iter::repeat_n(shown, width));
        column = if character == '\r' { 0 } else { column + width };
    }
    expanded.into()
}
