//! What a library does on purpose: the project's own declarations, and the names that libraries usually give.

use lockstep_core::Diagnostic;

use super::types::bare;
use crate::pattern::Patterns;

/// What a project says about its header.
///
/// A pattern is a regular expression for a whole name. One that starts with `!` takes names out again, whether another
/// pattern or a default chose them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conventions {
    /// Whom a change must not break.
    pub protect: Protect,
    /// The macros that hold the version or the soname, the major number first.
    pub version_macros: Vec<String>,
    /// Patterns for constants whose values are meant to change, besides the usual names of versions.
    pub moving: Vec<String>,
    /// Patterns for constants that count others, besides the usual names such as `JOB_STATE_COUNT`.
    pub sentinels: Vec<String>,
    /// Patterns for fields that keep room for later ones, besides the usual names such as `reserved`.
    pub reserved: Vec<String>,
    /// Patterns for records that may gain fields at their end.
    pub grows: Vec<String>,
    /// Patterns for names that callers must not use. A field is matched as `field` and as `record.field`.
    pub private: Vec<String>,
    /// Patterns for names whose changes are reported, and are never breaks, besides those that say `experimental`.
    pub experimental: Vec<String>,
}

/// Whom a change must not break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protect {
    /// Programs that are already built, and their source.
    #[default]
    Both,
    /// Programs that are already built.
    Binary,
    /// Programs that are built again.
    Source,
}

/// [`Conventions`], ready to be asked.
#[derive(Default)]
pub(super) struct Names {
    pub(super) protect: Protect,
    pub(super) version_macros: Vec<String>,
    moving: Choice,
    pub(super) sentinels: Choice,
    reserved: Choice,
    pub(super) grows: Choice,
    pub(super) private: Choice,
    pub(super) experimental: Choice,
}

#[derive(Default)]
pub(super) struct Choice {
    chosen: Patterns,
    excepted: Patterns,
}

impl Choice {
    fn new(patterns: &[String]) -> Result<Choice, Diagnostic> {
        let excepted: Vec<String> = patterns.iter().filter_map(|it| Some(it.strip_prefix('!')?.to_owned())).collect();
        let chosen = Patterns::new(patterns.iter().filter(|pattern| !pattern.starts_with('!')))?;
        Ok(Choice { chosen, excepted: Patterns::new(&excepted)? })
    }

    /// What the project says of something that goes by these names or keys, if it says anything.
    pub(super) fn says(&self, names: &[&str]) -> Option<bool> {
        let any = |patterns: &Patterns| names.iter().any(|name| patterns.matches(bare(name)));
        if any(&self.excepted) { Some(false) } else { any(&self.chosen).then_some(true) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.chosen.is_empty() && self.excepted.is_empty()
    }

    pub(super) fn has(&self, names: &[&str]) -> bool {
        self.says(names) == Some(true)
    }
}

impl Names {
    pub(super) fn new(conventions: &Conventions) -> Result<Names, Diagnostic> {
        Ok(Names {
            protect: conventions.protect,
            version_macros: conventions.version_macros.clone(),
            moving: Choice::new(&conventions.moving)?,
            sentinels: Choice::new(&conventions.sentinels)?,
            reserved: Choice::new(&conventions.reserved)?,
            grows: Choice::new(&conventions.grows)?,
            private: Choice::new(&conventions.private)?,
            experimental: Choice::new(&conventions.experimental)?,
        })
    }

    /// Whether a constant is meant to change, by the project's word or else by `is_usual`.
    pub(super) fn moves(&self, name: &str, is_usual: impl FnOnce() -> bool) -> bool {
        self.version_macros.iter().any(|named| named == name) || self.moving.says(&[name]).unwrap_or_else(is_usual)
    }

    /// Whether callers leave a field alone, in a record that goes by these names.
    pub(super) fn is_reserved<'a>(&self, record: impl IntoIterator<Item = &'a str>, field: &str) -> bool {
        let qualified: Vec<_> = record.into_iter().map(|name| format!("{}.{field}", bare(name))).collect();
        let names: Vec<&str> = qualified.iter().map(String::as_str).chain([field]).collect();
        self.private.has(&names) || self.reserved.says(&names).unwrap_or_else(|| is_usual_reserve(field))
    }
}

/// The words of a name, split at underscores and at the humps of camel case, without any digits at their ends.
fn words(name: &str) -> Vec<&str> {
    let is_hump =
        |&at: &usize| name.as_bytes()[at - 1].is_ascii_lowercase() && name.as_bytes()[at].is_ascii_uppercase();
    let mut start = 0;
    let humps = (1..name.len()).filter(is_hump).chain([name.len()]);
    let pieces = humps.map(|end| &name[std::mem::replace(&mut start, end)..end]).flat_map(|piece| piece.split('_'));
    pieces.map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|word| !word.is_empty()).collect()
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| word.eq_ignore_ascii_case(known))
}

const VERSION_WORDS: &[&str] = &["version", "ver", "vernum", "soversion", "sover", "soname", "revision", "patchlevel"];
/// What may follow one of those.
const VERSION_PARTS: &[&str] = &[
    "major",
    "minor",
    "patch",
    "micro",
    "tweak",
    "subminor",
    "release",
    "prerelease",
    "build",
    "level",
    "serial",
    "num",
    "number",
    "string",
    "str",
    "text",
    "hex",
    "id",
    "code",
    "int",
    "full",
    "complete",
    "suffix",
    "extra",
    "date",
    "is",
    "sonum",
    "dllnum",
    "sharedlib",
    "current",
    "age",
    "dotted",
];
/// These alone make a name a version's.
const NUMBER_WORDS: &[&str] = &["major", "minor", "patch", "micro"];
/// A string with one of these in its name describes the release.
const RELEASE_WORDS: &[&str] =
    &["release", "copyright", "timestamp", "datetime", "date", "commit", "scm", "sourceid", "build", "authors"];
/// A number with one of these in its name is a code that is about a version, as `JOB_ERROR_VERSION` is.
const CODE_WORDS: &[&str] = &[
    "err",
    "error",
    "e",
    "bad",
    "invalid",
    "unsupported",
    "unknown",
    "wrong",
    "status",
    "opt",
    "option",
    "flag",
    "attr",
    "attribute",
    "param",
    "prop",
    "property",
    "key",
    "tag",
    "field",
    "get",
    "set",
    "query",
    "cmd",
    "ctl",
    "ctrl",
    "fcntl",
    "ioctl",
    "info",
    "has",
    "have",
];

/// Whether libraries usually give this name to their version, or to a fact about the release.
pub(super) fn is_usual_version(name: &str, is_text: bool) -> bool {
    let words = words(name);
    let has = |list| words.iter().any(|word| is_among(word, list));
    if is_text {
        let is_source_id =
            matches!(words[..], [.., source, id] if is_among(source, &["source"]) && is_among(id, &["id"]));
        if has(VERSION_WORDS) || has(RELEASE_WORDS) || is_source_id {
            return true;
        }
    }
    // A name that ends in a number, as `JOB_VERSION_2` does, stands for one version for good.
    if name.ends_with(|c: char| c.is_ascii_digit()) || has(CODE_WORDS) {
        return false;
    }
    let before_parts = words.iter().rfind(|word| !is_among(word, VERSION_PARTS));
    let is_bare_part = matches!(words[..], [_, last] if is_among(last, NUMBER_WORDS));
    is_bare_part || before_parts.is_some_and(|word| is_among(word, VERSION_WORDS))
}

/// The last words of a name that counts others, as in `JOB_STATE_COUNT`.
const CLOSING_WORDS: &[&str] = &["count", "cnt", "lastone", "lastentry", "end", "sentinel", "total"];
/// These may also come before what is counted, as in `JOB_NUM_STATES`.
const COUNT_WORDS: &[&str] = &["max", "last", "num", "nb", "n", "nr", "force"];

/// The start of a name that libraries usually give to a count of other constants, up to the word that says so.
pub(super) fn usual_sentinel_stem(name: &str) -> Option<&str> {
    let words = words(name);
    let closing = words.last().filter(|word| is_among(word, CLOSING_WORDS) || word.starts_with("NUM"));
    let word = closing.or_else(|| words.iter().rfind(|word| is_among(word, COUNT_WORDS)))?;
    Some(&name[..word.as_ptr().addr() - name.as_ptr().addr()])
}

const RESERVE_WORDS: &[&str] = &["reserved", "rsvd", "rsv", "resv", "unused", "spare"];
/// These are also the first words of ordinary names, such as `pad_token`.
const PADDING_WORDS: &[&str] = &["pad", "padding", "dummy", "filler", "future"];

fn is_usual_reserve(field: &str) -> bool {
    let words = words(field);
    let is_last = |list| words.last().is_some_and(|word| is_among(word, list));
    is_last(RESERVE_WORDS)
        || words.first().is_some_and(|word| is_among(word, RESERVE_WORDS))
        || (is_last(PADDING_WORDS) && (words.len() == 1 || field.starts_with('_')))
}

/// Whether a name says itself that it may change, as `JOB_EXPERIMENTAL_MODE` does.
pub(super) fn is_usual_experiment(name: &str) -> bool {
    name.contains(['x', 'X']) && words(name).iter().any(|word| is_among(word, &["experimental"]))
}

/// Whether a macro that is the first in its file has the name of an include guard.
pub(super) fn is_usual_include_guard(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, &["h", "included", "header"]))
}
