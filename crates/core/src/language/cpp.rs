//! C++ names, literals and comments.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::LazyLock;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "alignas", "alignof", "and", "and_eq", "asm", "auto", "bitand", "bitor", "bool", "break", "case", "catch", "char",
    "char8_t", "char16_t", "char32_t", "class", "compl", "concept", "const", "consteval", "constexpr", "constinit",
    "const_cast", "continue", "co_await", "co_return", "co_yield", "decltype", "default", "delete", "do", "double",
    "dynamic_cast", "else", "enum", "explicit", "export", "extern", "false", "float", "for", "friend", "goto", "if",
    "inline", "int", "long", "mutable", "namespace", "new", "noexcept", "not", "not_eq", "nullptr", "operator", "or",
    "or_eq", "private", "protected", "public", "register", "reinterpret_cast", "requires", "return", "short", "signed",
    "sizeof", "static", "static_assert", "static_cast", "struct", "switch", "template", "this", "thread_local", "throw",
    "true", "try", "typedef", "typeid", "typename", "typeof", "union", "unsigned", "using", "virtual", "void",
    "volatile", "wchar_t", "while", "xor", "xor_eq",
];

/// The object-like macros that generated headers see on Linux, and those of `<cmath>`, `<climits>` and `<cfloat>`.
const MACROS: &str = include_str!("cpp_macros.txt");

/// The functions, types and variables that those headers declare outside any namespace.
const GLOBALS: &str = include_str!("cpp_globals.txt");

/// Whether `name` is a keyword of C++20 or of its GNU dialect.
pub fn is_keyword(name: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.iter().copied().collect());
    WORDS.contains(name)
}

/// Whether `name` is a keyword, or a macro such as `EINVAL` that the standard headers define.
pub fn is_reserved(name: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| MACROS.split_whitespace().collect());
    is_keyword(name) || WORDS.contains(name)
}

/// Whether the standard headers declare `name` outside any namespace, as they do `FILE` and `time`.
pub fn is_global(name: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| GLOBALS.split_whitespace().collect());
    WORDS.contains(name)
}

/// A literal that means the same in any source encoding, and holds no trigraph.
pub fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'\n' => literal.push_str("\\n"),
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            b'?' if literal.ends_with('?') => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(byte.into()),
            _ => _ = write!(literal, "\\{byte:03o}"),
        }
    }
    literal + "\""
}

/// Each line as a `///` comment.
pub fn doc_comment(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| super::doc_line(line) + splice_guard(line)).collect()
}

/// What to end a comment's line with. A last backslash, or the trigraph for one, would draw the next line into it.
pub(crate) fn splice_guard(line: &str) -> &'static str {
    if line.ends_with('\\') || line.ends_with("??/") { " //" } else { "" }
}
