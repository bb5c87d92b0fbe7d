//! The names that libraries usually give to what they change on purpose. Each list is words with spaces between them.

/// The words of a name, split at underscores and at the humps of camel case, without any digits at their ends.
fn words(name: &str) -> Vec<&str> {
    let is_hump = |&at: &usize| match name.as_bytes()[at - 1..] {
        [before, first, ..] if before.is_ascii_lowercase() => first.is_ascii_uppercase(),
        [_, first, second, ..] => first.is_ascii_uppercase() && second.is_ascii_lowercase(),
        _ => false,
    };
    let mut start = 0;
    let humps = (1..name.len()).filter(is_hump).chain([name.len()]);
    let pieces = humps.map(|end| &name[std::mem::replace(&mut start, end)..end]).flat_map(|piece| piece.split('_'));
    pieces.map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|word| !word.is_empty()).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| word.eq_ignore_ascii_case(known))
}

fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

const VERSION_WORDS: &str = "version ver vers vernum soversion sover soname revision patchlevel majorversion \
    minorversion vmajor vminor vpatch";
/// What may follow one of those.
const VERSION_PARTS: &str = "major minor patch micro tweak teeny tiny subminor fix bugfix maintenance release \
    prerelease pre rc alpha beta dev status stability build level serial num number numeric string str text hex id \
    code int value full complete suffix extra date day month year commit hash is sonum dllnum sharedlib current age \
    dotted";
/// What may follow `release` or `build` in the name of a number. Alone they name codes, such as `KEY_RELEASE`.
const RELEASE_PARTS: &str = "major minor teeny serial level number num date day month year";
/// These make a version's name right after the library's, as in `JOB_MAJOR` and `JOB_API_MINOR_NUM`.
const NUMBER_WORDS: &str = "major minor patch micro subminor";
/// A string with one of these in its name describes the release.
const RELEASE_WORDS: &str = "release copyright timestamp datetime date commit scm sourceid build authors git";
/// With one of these before it, `version` is what a code is about, as in `JOB_ERROR_VERSION`.
const CODE_WORDS: &str = "err error e bad invalid unsupported unknown wrong status opt option flag attr attribute \
    param prop property key tag field get set query cmd ctl ctrl fcntl ioctl info has have hint alert";

/// Whether a number of this name is the library's version, or a part of it.
pub(crate) fn is_version(name: &str) -> bool {
    // A name with a number in it, such as `JOB_VERSION_2` or `TLS1_2_VERSION`, stands for one version for good.
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    if name.ends_with(|c: char| c.is_ascii_digit()) || name.split('_').any(is_number) {
        return false;
    }
    let words = words(name);
    let (stem, parts) =
        words.split_at(words.iter().rposition(|it| !is_among(it, VERSION_PARTS)).map_or(0, |at| at + 1));
    let is_of_options = matches!(stem, [.., options, _] if is_among(options, "options opts"));
    let is_library = matches!(stem, [_]) || matches!(stem, [_, last] if is_among(last, "lib api abi sdk"));
    let is_named = match parts {
        _ if stem.last().is_some_and(|last| is_among(last, VERSION_WORDS)) => true,
        [release, part] if is_among(release, "release build") => is_among(part, RELEASE_PARTS),
        [number, rest @ ..] => {
            is_library && is_among(number, NUMBER_WORDS) && rest.iter().all(|it| is_among(it, "num number level"))
        }
        [] => false,
    };
    is_named && (is_of_options || !stem.iter().any(|word| is_among(word, CODE_WORDS)))
}

/// Whether a string of this name and text is the library's version, or a fact about the release.
pub(crate) fn is_version_text(name: &str, text: &[u8]) -> bool {
    let has_digit = text.iter().any(u8::is_ascii_digit);
    // `JOB_KEY_VERSION` is "version" for good.
    if has_word(name, CODE_WORDS) && !has_digit {
        return false;
    }
    let is_source_id = matches!(words(name)[..], [.., source, id] if is_among(source, "source") && is_among(id, "id"));
    let ends_in_version = has_digit && name.to_ascii_lowercase().ends_with("version");
    is_source_id || ends_in_version || has_word(name, VERSION_WORDS) || is_about_release(name) || is_version(name)
}

/// Whether a name could be that of a fact about the release. Its value must tell.
pub(crate) fn is_about_release(name: &str) -> bool {
    has_word(name, RELEASE_WORDS)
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
    (stem != name && is_among(words(stem).last()?, "version")).then_some(stem)
}

/// The last words of a name that counts others, as in `JOB_STATE_COUNT`.
const CLOSING_WORDS: &str = "count cnt end sentinel total now latest newest highest";
/// These may also come before what is counted, as in `JOB_NUM_STATES`.
const COUNT_WORDS: &str = "max last num nb n nr force";
/// These may be run together with what is counted, as in `JOB_NUMSTATES`.
const COUNT_PREFIXES: [&str; 4] = ["MAX", "LAST", "NUM", "N"];
/// Words that say nothing about what is counted.
const FILLERS: &str = "k of enum entry entries one value values val type types kind kinds code codes id ids item \
    items marker mark list int uint bit size valid plus";

/// A name that libraries usually give to a count of other constants.
pub(crate) struct Count<'a> {
    /// The word that says so, such as `MAX`, and all that follows it.
    pub(crate) ending: &'a str,
    /// The other words, which say what is counted.
    subject: Vec<&'a str>,
    /// One of those comes after it, as in `JOB_MAX_STATES`.
    pub(crate) leads: bool,
}

impl<'a> Count<'a> {
    pub(crate) fn of(name: &'a str) -> Option<Self> {
        let mut words = words(name);
        let counts = |&at: &usize| {
            let (word, rest) = (words[at], &words[at + 1..]);
            is_among(word, COUNT_WORDS)
                || (is_among(word, CLOSING_WORDS) && rest.iter().all(|it| is_filler(it)))
                || (is_among(word, "number") && rest.first().is_some_and(|it| is_among(it, "of")))
        };
        let apart = (0..words.len()).rfind(counts);
        let at = apart.or(words.len().checked_sub(1))?;
        let word = words.remove(at);
        if apart.is_none() {
            words.push(counted_by(word)?);
        }
        let leads = !words[at..].iter().all(|it| is_filler(it));
        words.retain(|word| !is_filler(word));
        Some(Count { ending: &name[word.as_ptr().addr() - name.as_ptr().addr()..], subject: words, leads })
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

fn is_filler(word: &str) -> bool {
    is_among(word, FILLERS)
}

/// `STATES` for `NUMSTATES`, and nothing for words such as `NUMBER`, `MAXIMIZED` and `NONE`.
fn counted_by(word: &str) -> Option<&str> {
    let (prefix, rest) = COUNT_PREFIXES.into_iter().find_map(|prefix| Some((prefix, word.strip_prefix(prefix)?)))?;
    let is_counted =
        is_filler(rest) || prefix == "LAST" || (prefix == "NUM" && !is_among(rest, "ber eric eral lock pad"));
    (is_counted && !is_among(word, "none nid")).then_some(rest)
}

/// Whether two names start with the same word.
pub(crate) fn share_prefix(a: &str, b: &str) -> bool {
    words(a).first() == words(b).first()
}

const RESERVE_WORDS: &str = "reserved rsvd rsv resv unused spare";
/// These are also the first words of ordinary names, such as `pad_token`.
const PADDING_WORDS: &str = "pad padding dummy filler future";

pub(crate) fn is_reserve(field: &str) -> bool {
    let words = words(field);
    let is_last = |list| words.last().is_some_and(|word| is_among(word, list));
    is_last(RESERVE_WORDS)
        || words.first().is_some_and(|word| is_among(word, RESERVE_WORDS))
        || (is_last(PADDING_WORDS) && (words.len() == 1 || field.starts_with('_')))
}

/// Whether a name says itself that it may change, as `JOB_EXPERIMENTAL_MODE` does.
pub(crate) fn is_experiment(name: &str) -> bool {
    name.contains(['x', 'X']) && has_word(name, "experimental")
}

/// Whether a macro that is the first in its file has the name of an include guard.
pub(crate) fn is_include_guard(name: &str) -> bool {
    has_word(name, "h included header guard")
}
