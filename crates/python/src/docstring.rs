//! The text of a docstring.

use std::borrow::Cow;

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
