//! Rust names and comments.

/// Whether `name` is a keyword that can be written `r#name`, in any edition.
#[rustfmt::skip]
pub fn is_raw_keyword(name: &str) -> bool {
    matches!(
        name,
        "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const" | "continue" | "do" | "dyn"
            | "else" | "enum" | "extern" | "false" | "final" | "fn" | "for" | "gen" | "if" | "impl" | "in" | "let"
            | "loop" | "macro" | "match" | "mod" | "move" | "mut" | "override" | "priv" | "pub" | "ref" | "return"
            | "static" | "struct" | "trait" | "true" | "try" | "type" | "typeof" | "unsafe" | "unsized" | "use"
            | "virtual" | "where" | "while" | "yield"
    )
}

/// Whether `name` cannot be declared at all, even as `r#name`.
pub fn is_reserved(name: &str) -> bool {
    matches!(name, "_" | "Self" | "crate" | "self" | "super")
}

/// Whether rustdoc could take `line` for code, and so run it as a test.
fn looks_like_code(line: &str) -> bool {
    // The search for two bytes is far quicker, and mostly fails.
    ["    ", "```", "~~~"].iter().any(|mark| line.contains(&mark[..2]) && line.contains(mark))
}

/// Each line as a `///` comment, in a fence of plain text from the first paragraph that rustdoc could take for code.
pub fn doc_comment(lines: &[String]) -> Vec<String> {
    let paragraph = |first| lines[..first].iter().rposition(String::is_empty).map_or(0, |blank| blank + 1);
    let (prose, rest) =
        lines.split_at(lines.iter().position(|line| looks_like_code(line)).map_or(lines.len(), paragraph));
    prose.iter().map(|line| super::doc_line(line)).chain(plain_doc_comment(rest)).collect()
}

/// Each line as a `///` comment, all in a fence of plain text.
pub fn plain_doc_comment(lines: &[String]) -> Vec<String> {
    if lines.is_empty() {
        return Vec::new();
    }
    let runs = lines.iter().filter(|line| line.contains("``")).flat_map(|line| line.split(|c| c != '`'));
    let fence = "`".repeat(runs.map(str::len).max().unwrap_or(2) + 1);
    let opening = format!("{fence}text");
    [&opening].into_iter().chain(lines).chain([&fence]).map(|line| super::doc_line(line)).collect()
}
