//! Looks at a template's tags before minijinja does, to bound how deep its syntax tree can be.
//!
//! minijinja limits nested brackets and blocks. But `1 + 1 + 1` and a chain of `elif` also add a level with each link,
//! and it recurses over those without a limit.

/// The most operators in one tag, and the most `elif` in the `if` blocks that are open at one place.
pub(super) const MAX_LINKS: usize = 5_000;

const WORD_OPERATORS: [&str; 6] = ["and", "or", "not", "if", "in", "is"];

/// A `{{ }}` or `{% %}` that is not in a comment or in raw text.
struct Tag<'a> {
    start: usize,
    inside: &'a str,
    /// The first word of a `{% %}`.
    keyword: Option<&'a str>,
    operators: usize,
}

/// The offset of the first tag that is past the limit, and what it has too many of.
pub(super) fn too_deep(text: &str) -> Option<(usize, &'static str)> {
    let (mut elifs, mut elifs_around) = (0, Vec::new());
    for tag in tags(text) {
        match tag.keyword {
            Some("if") => elifs_around.push(elifs),
            Some("elif") => elifs += 1,
            Some("endif") => elifs = elifs_around.pop().unwrap_or(0),
            _ => {}
        }
        if tag.operators.max(elifs) > MAX_LINKS {
            return Some((tag.start, if elifs > MAX_LINKS { "`elif` in one chain" } else { "operators in one tag" }));
        }
    }
    None
}

/// The offset of an `extends` that is the template's first tag, and the name that it gives as a plain string.
pub(super) fn extends(text: &str) -> Option<(usize, &str)> {
    let tag = tags(text).next().filter(|tag| tag.keyword == Some("extends"))?;
    let argument = tag.inside.split_once("extends")?.1.trim_end_matches(['-', '+']).trim();
    let name = argument.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (!name.contains(['"', '\'', '\\'])).then_some((tag.start, name))
}

/// For each tag such as `{% set ns.total = 1 %}`: the offset at which its expression ends, and what it assigns to.
pub(super) fn attribute_assignments(text: &str) -> impl Iterator<Item = (usize, String)> {
    tags(text).filter(|tag| tag.keyword == Some("set")).filter_map(|tag| {
        let (targets, _) = tag.inside.split_once("set")?.1.split_once('=')?;
        let end = tag.start + 2 + tag.inside.trim_end_matches(['-', '+']).len();
        let is_closed = tag.start + 2 + tag.inside.len() < text.len();
        // After a `|` comes the filter of a block, which gives text.
        (is_closed && targets.contains('.') && !targets.contains('|')).then(|| (end, targets.replace('\n', " ")))
    })
}

fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let start = offset + text[offset..].find('{')?;
            let rest = text.get(start + 2..).unwrap_or_default();
            match text.as_bytes().get(start + 1) {
                Some(b'#') => offset = start + 2 + rest.find("#}")?,
                Some(opener @ (b'{' | b'%')) => {
                    let (length, operators) = scan_tag(rest, if *opener == b'{' { b"}}" } else { b"%}" });
                    let keyword = if *opener == b'%' { first_word(rest) } else { None };
                    offset = start + 2 + length;
                    if keyword == Some("raw") {
                        offset += end_of_raw(&text[offset..])?;
                    }
                    return Some(Tag { start, inside: &rest[..length], keyword, operators });
                }
                _ => offset = start + 1,
            }
        }
    })
}

fn first_word(inside: &str) -> Option<&str> {
    inside.trim_start_matches(['-', '+']).trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()
}

fn end_of_raw(text: &str) -> Option<usize> {
    text.match_indices("{%").map(|(start, _)| start).find(|start| first_word(&text[start + 2..]) == Some("endraw"))
}

/// The length of a tag up to its `closer`, and how many operators it holds.
fn scan_tag(inside: &str, closer: &[u8]) -> (usize, usize) {
    let bytes = inside.as_bytes();
    let (mut at, mut operators, mut brackets) = (0, 0, 0usize);
    while at < bytes.len() && !(brackets == 0 && bytes[at..].starts_with(closer)) {
        let (byte, rest) = (bytes[at], &bytes[at..]);
        let word = rest.iter().take_while(|byte| byte.is_ascii_alphabetic() || **byte == b'_').count();
        operators += usize::from(b"+-*/%~|.<>=([".contains(&byte));
        operators += usize::from(WORD_OPERATORS.iter().any(|operator| operator.as_bytes() == &rest[..word]));
        match byte {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        at += if matches!(byte, b'"' | b'\'') { string_length(rest) } else { word.max(1) };
    }
    (at, operators)
}

/// The length of the literal that `bytes` starts with, quotes included.
fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}
