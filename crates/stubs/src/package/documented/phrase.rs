//! The grammar of a type in a docstring, such as `list of str or None, optional` or `Dict[str, int]`.

/// A longer text is a description.
const MAX_BYTES: usize = 200;

/// One alternative of a type: some words that name it, and the alternatives of each type argument.
#[derive(Debug)]
pub(in crate::package) struct Phrase {
    pub(in crate::package) name: String,
    pub(in crate::package) arguments: Vec<Vec<Phrase>>,
}

impl Phrase {
    /// The alternatives in `text`, or `None` if any part of it is not understood.
    pub(in crate::package) fn parse(text: &str) -> Option<Vec<Phrase>> {
        let text = (text.len() <= MAX_BYTES).then(|| without_markup(text))?;
        let text = without_remarks(&text);
        let listed = split(text, &[","]).into_iter().map(|part| part.trim().strip_prefix("or ").unwrap_or(part));
        Some(listed.map(alternatives).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn plain(name: &str) -> Phrase {
        Phrase { name: name.to_owned(), arguments: Vec::new() }
    }
}

/// Drops the roles and quotes of reStructuredText: ``:class:`~a.B` `` is `a.B`.
fn without_markup(text: &str) -> String {
    let is_role = |word: &str| word.chars().all(|letter| letter.is_ascii_lowercase() || letter == ':');
    let before_role = |part| -> &str {
        let part: &str = part;
        let start = part.strip_suffix(':').and_then(|it| it.match_indices(':').find(|(at, _)| is_role(&it[*at..])));
        start.map_or(part, |(at, _)| &part[..at])
    };
    text.split('`').map(before_role).collect::<String>().replace('~', "")
}

/// Drops `, optional` and `(default: 1)`, which say that an argument may be left out.
fn without_remarks(text: &str) -> &str {
    let lower = text.to_ascii_lowercase();
    let starts_remark = |at: &usize| text[..*at].trim_end().ends_with([',', '(']);
    let remarks = ["optional", "default", "required"].into_iter().flat_map(|word| lower.match_indices(word));
    let remarks = remarks.filter(|(at, word)| !lower[at + word.len()..].starts_with(['[', 'd']));
    let end = remarks.map(|(at, _)| at).filter(starts_remark).min().unwrap_or(text.len());
    text[..end].trim_end_matches([',', '(', ' ', '.']).trim()
}

/// Splits at the separators that stand outside all brackets.
fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut open) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        open += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        if let Some(separator) = separators.iter().find(|it| open == 0 && at >= start && text[at..].starts_with(**it)) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

fn alternatives(text: &str) -> Option<Vec<Phrase>> {
    let parts = split(text, &[" or ", "|"]);
    // `list of int or str` has two readings, but `list of int or None` is meant one way.
    let is_ambiguous = parts.windows(2).any(|pair| pair[0].contains(" of ") && pair[1].trim() != "None");
    let parts = parts.into_iter().map(|part| alternative(part.trim())).collect::<Option<Vec<_>>>()?;
    (!is_ambiguous).then(|| parts.into_iter().flatten().collect())
}

fn alternative(text: &str) -> Option<Vec<Phrase>> {
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    if let Some(listed) = inside('(', ')') {
        return alternatives(listed);
    }
    if let Some(choices) = inside('{', '}') {
        return Phrase::parse(choices);
    }
    if inside('"', '"').or(inside('\'', '\'')).is_some() {
        return Some(vec![Phrase::plain("str")]);
    }
    let (name, arguments) = match (text.split_once(['[', '(']), text.split_once(" of ")) {
        (Some((name, rest)), _) if !name.contains(' ') => (name, split(rest.strip_suffix([']', ')'])?, &[","])),
        (_, Some((name @ ("tuple" | "tuples"), item))) => (name, vec![item, "..."]),
        (_, Some((name, items))) => (name, split(items, &[" to "])),
        _ => (text, Vec::new()),
    };
    let arguments = arguments.into_iter().map(alternatives).collect::<Option<Vec<_>>>()?;
    Some(match name.trim_start_matches("typing.") {
        "Union" => arguments.into_iter().flatten().collect(),
        "Optional" => arguments.into_iter().flatten().chain([Phrase::plain("None")]).collect(),
        name => vec![Phrase { name: name.to_owned(), arguments }],
    })
}
