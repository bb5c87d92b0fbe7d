//! Names that are legal and distinct in a generated file.

use std::collections::{HashMap, HashSet};

/// `names`, with a number after each that repeats an earlier one. No language's keywords are avoided.
pub(super) fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let names: Vec<String> = names.into_iter().collect();
    let (mut taken, mut counts) = (HashSet::<_>::from_iter(names.clone()), HashMap::new());
    let number = |name: String| {
        let count = counts.entry(name.clone()).or_insert(0);
        loop {
            *count += 1;
            let candidate = if *count == 1 { name.clone() } else { format!("{name}{count}") };
            if *count == 1 || taken.insert(candidate.clone()) {
                break candidate;
            }
        }
    };
    names.into_iter().map(number).collect()
}

/// Distinct identifiers for the names of a model's types: `AskMeta` for `Ask.Meta`, and `PageInt` for `Page[int]`.
/// A name that is one already is kept.
pub fn type_identifiers<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let is_plain = |name: &&str| name.chars().all(|c| c == '_' || !c.is_ascii() || c.is_ascii_alphanumeric());
    let made = names.clone().filter(|name| !is_plain(name)).map(|name| {
        let capitalized = |word: &str| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        name.split(|c| !is_letter(c)).map(capitalized).collect::<String>()
    });
    let plain: Vec<String> = names.clone().filter(is_plain).map(str::to_owned).collect();
    let count = plain.len();
    let mut made = distinct(plain.into_iter().chain(made)).into_iter().skip(count);
    names.filter_map(|name| if is_plain(&name) { Some(name.to_owned()) } else { made.next() }).collect()
}

/// `name` with only what an identifier may hold. The name of a field may be any text.
pub(super) fn word(name: &str) -> String {
    let words: Vec<&str> = name.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "field".to_owned() } else { words.join("_") }
}

/// Whether an identifier may hold `character` after its first.
fn is_letter(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

/// Whether `name` is an identifier of ASCII letters, digits and underscores.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
