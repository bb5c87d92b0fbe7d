//! Strings as one-line YAML scalars that YAML 1.1 (PyYAML) and 1.2 readers both take for strings.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` as a key or value in block style: bare if that is safe, otherwise as [`quote`] gives it.
pub fn scalar(text: &str) -> Cow<'_, str> {
    if is_safe_bare(text) { Cow::Borrowed(text) } else { Cow::Owned(quote(text)) }
}

/// `text` inside `{}` or `[]`: bare if that is safe, and otherwise in double quotes, which a shell's single ones can hold.
pub fn flow_scalar(text: &str) -> Cow<'_, str> {
    let is_bare = is_safe_bare(text) && !text.contains([',', '[', ']', '{', '}', ':', '?']);
    if is_bare { Cow::Borrowed(text) } else { Cow::Owned(double_quote(text)) }
}

/// `text` in single quotes, or in double quotes if it needs escapes.
pub fn quote(text: &str) -> String {
    if text.chars().all(is_printable) { format!("'{}'", text.replace('\'', "''")) } else { double_quote(text) }
}

fn double_quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if is_printable(c) => quoted.push(c),
            _ => _ = write!(quoted, "\\u{:04X}", u32::from(c)),
        }
    }
    quoted + "\""
}

fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn is_safe_bare(text: &str) -> bool {
    const OTHER_TYPES: [&str; 7] = ["true", "false", "yes", "no", "on", "off", "null"];
    // Numbers, dates and indicators all start with something else.
    text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '(' | '/'))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && text.chars().all(is_printable)
        && !OTHER_TYPES.iter().any(|word| text.eq_ignore_ascii_case(word))
}
