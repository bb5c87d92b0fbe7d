//! Python names, docstrings and comments.

/// Whether `name` is a keyword, or otherwise cannot be assigned to.
#[rustfmt::skip]
pub fn is_reserved(name: &str) -> bool {
    matches!(
        name,
        "False" | "None" | "True" | "__debug__" | "and" | "as" | "assert" | "async" | "await" | "break" | "class"
            | "continue" | "def" | "del" | "elif" | "else" | "except" | "finally" | "for" | "from" | "global" | "if"
            | "import" | "in" | "is" | "lambda" | "nonlocal" | "not" | "or" | "pass" | "raise" | "return" | "try"
            | "while" | "with" | "yield"
    )
}

/// The lines of a docstring that holds `lines`.
pub fn docstring(lines: &[String]) -> Vec<String> {
    let mut text = lines.join("\n").replace('\\', "\\\\");
    if text.contains("\"\"\"") || text.ends_with('"') {
        text = text.replace('"', "\\\"");
    }
    let last_break = if lines.len() > 1 { "\n" } else { "" };
    format!("\"\"\"{text}{last_break}\"\"\"").lines().map(str::to_owned).collect()
}

/// `text` for a comment on a file's first two lines, where Python would take `coding=NAME` for the file's encoding.
pub fn opening_comment(text: &str) -> String {
    text.replace(super::breaks_comment, " ").replace("coding=", "coding =").replace("coding:", "coding :")
}
