//! Docstrings, written so that Python reads back the same text at any indentation.

use std::fmt::Write;

use lockstep_python::{Docstring, Module, clean_docstring};

/// The text of a docstring as `inspect.getdoc` gives it.
pub(crate) fn text(module: &Module, docstring: Docstring) -> String {
    clean_docstring(&module.docstring_value(docstring))
}

/// A triple-quoted literal for cleaned `text`, not indented.
pub(crate) fn literal(text: &str) -> String {
    // On a line of its own, the first line keeps its indentation relative to the others.
    let on_own_lines = text.contains('\n') || text.ends_with(['"', '\\']);
    let is_awkward = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}');
    let (prefix, body) = if text.contains(r#"""""#) || text.contains(is_awkward) {
        let mut escaped = String::new();
        for character in text.chars() {
            match character {
                '\\' | '"' => escaped.extend(['\\', character]),
                _ if is_awkward(character) => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
                _ => escaped.push(character),
            }
        }
        ("", escaped)
    } else {
        (if text.contains('\\') { "r" } else { "" }, text.to_owned())
    };
    let edge = if on_own_lines { "\n" } else { "" };
    format!("{prefix}\"\"\"{edge}{body}{edge}\"\"\"")
}

/// Appends each line of `text` to `out`, after `margin` unless the line is empty.
pub(crate) fn push_indented(out: &mut String, text: &str, margin: &str) {
    for line in text.lines() {
        if !line.is_empty() {
            out.push_str(margin);
            out.push_str(line);
        }
        out.push('\n');
    }
}
