//! What a name usually means, by the [table](super::table) of conventions.

use super::table::{self, Words};

/// The words of a name, with any digits at their ends.
fn whole_words(mut name: &str) -> impl Iterator<Item = &str> {
    let is_separator = |byte: u8| matches!(byte, b'_' | b'-' | b'.' | b'/' | b' ');
    std::iter::from_fn(move || {
        name = &name[name.bytes().position(|byte| !is_separator(byte))?..];
        let ends_before = |&at: &usize| match name.as_bytes()[at - 1..] {
            [_, next, ..] if is_separator(next) => true,
            [last, next, ..] if last.is_ascii_lowercase() => next.is_ascii_uppercase(),
            [_, next, after, ..] => next.is_ascii_uppercase() && after.is_ascii_lowercase(),
            _ => false,
        };
        let word;
        (word, name) = name.split_at((1..name.len()).find(ends_before).unwrap_or(name.len()));
        Some(word)
    })
}

/// The same without those digits.
pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    whole_words(name).map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|word| !word.is_empty())
}

pub(crate) fn has_word(name: &str, list: Words) -> bool {
    words(name).any(|word| list.has(word))
}

pub(crate) fn ends_in(name: &str, list: Words) -> bool {
    last_word(name).is_some_and(|word| list.has(word))
}

fn last_word(name: &str) -> Option<&str> {
    name.rsplit('_').find_map(|part| words(part).last())
}

/// Whether a number of this name is the library's version, or a part of it.
pub(crate) fn is_version(name: &str) -> bool {
    if !last_word(name).is_some_and(|last| table::VERSION.has(last) || table::VERSION_PART.has(last)) {
        return false;
    }
    // A name with a number in it, such as `JOB_VERSION_2` or `TLS1_2_VERSION`, stands for one version for good.
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    if name.ends_with(|c: char| c.is_ascii_digit()) || name.split('_').any(is_number) {
        return false;
    }
    let words: Vec<&str> = words(name).collect();
    let (stem, parts) =
        words.split_at(words.iter().rposition(|it| !table::VERSION_PART.has(it)).map_or(0, |at| at + 1));
    let is_library = matches!(stem, [_]) || matches!(stem, [_, last] if table::LIBRARY.has(last));
    let is_named = match parts {
        _ if stem.last().is_some_and(|last| table::VERSION.has(last)) => true,
        [release, part] if table::RELEASE.has(release) => table::RELEASE_PART.has(part),
        [number, rest @ ..] => {
            is_library && table::VERSION_NUMBER.has(number) && rest.iter().all(|it| table::NUMBER_SUFFIX.has(it))
        }
        [] => false,
    };
    let is_of_options = matches!(stem, [.., options, _] if table::OPTIONS.has(options));
    is_named && (is_of_options || !stem.iter().any(|word| table::CODE.has(word)))
}

/// Whether a string of this name and text is the library's version, or a fact about the release.
pub(crate) fn is_version_text(name: &str, text: &[u8]) -> bool {
    let has_digit = text.iter().any(u8::is_ascii_digit);
    // `JOB_KEY_VERSION` is "version" for good.
    if has_word(name, table::CODE) && !has_digit {
        return false;
    }
    let lowercase = name.to_ascii_lowercase();
    lowercase.ends_with("source_id")
        || (has_digit && lowercase.ends_with("version"))
        || has_word(name, table::VERSION)
        || has_word(name, table::ABOUT_RELEASE)
        || is_version(name)
}

/// Whether a macro's body is a date, as `20240131` and `2024-01-31` are.
pub(crate) fn is_date(body: &str) -> bool {
    let digits = body.trim_matches(['(', ')', 'L', 'l', 'U', 'u']).replace('-', "");
    let is_within = |range: std::ops::Range<usize>, least, most| {
        digits.get(range).and_then(|part| part.parse::<u32>().ok()).is_some_and(|it| (least..=most).contains(&it))
    };
    digits.len() == 8 && is_within(0..4, 1970, 2199) && is_within(4..6, 1, 12) && is_within(6..8, 1, 31)
}

/// A type such as `job_version_1_6`, which only lets a build check that it has the right header, without its numbers.
pub(crate) fn version_stamp(name: &str) -> Option<&str> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    (stem != name && words(stem).last()?.eq_ignore_ascii_case("version")).then_some(stem)
}

/// A name that libraries usually give to a count of other constants.
pub(crate) struct Count<'a> {
    /// It says that it is the last or is no value, wherever it stands.
    pub(crate) is_outspoken: bool,
    /// The other words, which say what is counted.
    subject: Vec<&'a str>,
    /// One of those comes after the word that counts, as in `JOB_MAX_STATES`.
    pub(crate) has_subject_last: bool,
}

impl<'a> Count<'a> {
    pub(crate) fn of(name: &'a str) -> Option<Self> {
        if let Some(stem) = table::NO_VALUE_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)) {
            return Some(Count { is_outspoken: true, subject: words(stem).collect(), has_subject_last: false });
        }
        let mut words: Vec<&str> = words(name).collect();
        let counts = |&at: &usize| match &words[at..] {
            [word, ..] if table::COUNTING.has(word) => true,
            [word, rest @ ..] if table::CLOSING.has(word) => rest.iter().all(|it| table::FILLER.has(it)),
            [number, of, ..] => number.eq_ignore_ascii_case("number") && of.eq_ignore_ascii_case("of"),
            _ => false,
        };
        let own_word = (0..words.len()).rfind(counts);
        let at = own_word.or(words.len().checked_sub(1))?;
        let word = words.remove(at);
        if own_word.is_none() {
            words.push(counted_by(word)?);
        }
        let has_subject_last = !words[at..].iter().all(|it| table::FILLER.has(it));
        words.retain(|word| !table::FILLER.has(word));
        Some(Count { is_outspoken: word.starts_with("LAST"), subject: words, has_subject_last })
    }

    /// Whether `names` between them have the start of each word of its subject.
    pub(crate) fn is_about(&self, names: &[&str]) -> bool {
        let names = names.join(" ").to_ascii_lowercase();
        let mut singulars = self.subject.iter().map(|word| word.strip_suffix(['s', 'S']).unwrap_or(word));
        singulars.all(|word| names.contains(&word.get(..3).unwrap_or(word).to_ascii_lowercase()))
    }

    pub(crate) fn has_subject(&self) -> bool {
        !self.subject.is_empty()
    }
}

/// `STATES` for `NUMSTATES`, and nothing for words such as `NUMBER`, `MAXIMIZED` and `NONE`.
fn counted_by(word: &str) -> Option<&str> {
    let (prefix, rest) = table::COUNT_PREFIXES.iter().find_map(|&prefix| Some((prefix, word.strip_prefix(prefix)?)))?;
    let is_counted = table::FILLER.has(rest) || matches!(prefix, "LAST" | "NUM");
    (is_counted && !table::NOT_COUNTS.has(word)).then_some(rest)
}

/// Whether two names start with the same word.
pub(crate) fn share_prefix(a: &str, b: &str) -> bool {
    words(a).next() == words(b).next()
}

/// Whether an enumerator is named as one that nothing uses, as `JOB_RESERVED115` is and `JOB_ERR_RESERVED_NAME` is not.
pub(crate) fn is_reserved_value(name: &str) -> bool {
    ends_in(name, table::RESERVED)
}

/// Whether a field is named as one that nothing uses.
pub(crate) fn is_reserve(name: &str) -> bool {
    let words: Vec<&str> = words(name).collect();
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
    table::RESERVED.has(first)
        || table::RESERVED.has(last)
        || (table::PADDING.has(last) && (words.len() == 1 || name.starts_with('_')))
}

/// How a name says that it is private.
#[derive(Clone, Copy)]
pub(crate) enum PrivateMark<'a> {
    /// As in `_owner`.
    LeadingUnderscore,
    /// As in `job__io`, after this prefix.
    DoubleUnderscore(&'a str),
    /// As in `JOB_PRIVATE_FIELDS`.
    PrivateFields,
}

pub(crate) fn private_mark(name: &str) -> Option<PrivateMark<'_>> {
    if name.starts_with('_') {
        // `_11` and `_0` are only names that cannot start with a digit.
        return name.trim_start_matches('_').starts_with(char::is_alphabetic).then_some(PrivateMark::LeadingUnderscore);
    }
    match name.as_bytes().windows(2).position(|pair| pair == b"__") {
        Some(at) if at + 2 < name.len() => Some(PrivateMark::DoubleUnderscore(&name[..at])),
        _ => is_private_fields(name).then_some(PrivateMark::PrivateFields),
    }
}

pub(crate) fn is_private_fields(name: &str) -> bool {
    name.ends_with(['S', 's']) && ends_in(name, table::FIELDS) && has_word(name, table::PRIVATE)
}

/// Whether a name says itself that it may change, as `JOB_EXPERIMENTAL_MODE` does.
pub(crate) fn is_experiment(name: &str) -> bool {
    name.contains(['x', 'X']) && has_word(name, table::EXPERIMENTAL)
}

/// The macro of the system that a macro's or a header's name mentions, without underscores and in lower case.
pub(crate) fn system_in(name: &str) -> Option<String> {
    let word = whole_words(name).chain(words(name)).find(|word| table::SYSTEM.has(word))?;
    let known = table::SYSTEM_MACROS.iter().find(|(_, words)| words.has(word));
    Some(known.map_or(word, |(name, _)| name).trim_matches('_').to_ascii_lowercase())
}
