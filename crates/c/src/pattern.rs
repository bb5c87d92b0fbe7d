//! Lists of regular expressions for whole names.
//!
//! A build script runs unoptimised and may try dozens of patterns on thousands of names. Most patterns are a name or a
//! prefix, and are answered without the regular expression engine.

use lockstep_core::Diagnostic;
use regex_lite::Regex;

use crate::codes;

const SPECIAL: &[u8] = br"\.+*?()|[]{}^$";

/// A regular expression for a whole name.
pub struct Pattern {
    /// As it was given.
    pub text: String,
    test: Test,
}

enum Test {
    Equal(String),
    /// A prefix, and how many bytes must follow it.
    Prefix(String, usize),
    /// A regular expression, and text that every match holds.
    General(Regex, String),
    Either(Vec<Test>),
}

impl Pattern {
    /// Fails if `text` is no regular expression.
    pub fn new(text: &str) -> Result<Pattern, Diagnostic> {
        match Test::new(text) {
            Ok(test) => Ok(Pattern { text: text.to_owned(), test }),
            Err(cause) => {
                Err(Diagnostic::error(codes::C_OPTION, format!("`{text}` is not a regular expression: {cause}")))
            }
        }
    }

    /// Whether it matches all of `name`.
    pub fn matches(&self, name: &str) -> bool {
        self.test.passes(name)
    }
}

impl Test {
    fn new(text: &str) -> Result<Test, regex_lite::Error> {
        if let Some(tests) = text.split('|').map(Test::without_engine).collect() {
            return Ok(Test::Either(tests));
        }
        // Alone, `a)(b` is an error, which the brackets around it would hide.
        Regex::new(text)?;
        Ok(Test::General(Regex::new(&format!("^(?:{text})$"))?, required_text(text).to_owned()))
    }

    fn without_engine(text: &str) -> Option<Test> {
        let text = text.strip_prefix('^').unwrap_or(text);
        let text = text.strip_suffix('$').unwrap_or(text);
        let (literal, rest) =
            text.split_at(text.bytes().position(|byte| SPECIAL.contains(&byte)).unwrap_or(text.len()));
        match rest {
            "" => Some(Test::Equal(literal.to_owned())),
            ".*" => Some(Test::Prefix(literal.to_owned(), 0)),
            ".+" => Some(Test::Prefix(literal.to_owned(), 1)),
            _ => None,
        }
    }

    fn passes(&self, name: &str) -> bool {
        match self {
            Test::Equal(literal) => name == literal,
            Test::Prefix(prefix, more) => name.len() >= prefix.len() + more && name.starts_with(prefix.as_str()),
            Test::General(regex, required) => name.contains(required.as_str()) && regex.is_match(name),
            Test::Either(tests) => tests.iter().any(|test| test.passes(name)),
        }
    }
}

/// The longest run of plain characters that every match of `pattern` holds. It may be empty.
fn required_text(pattern: &str) -> &str {
    // Flags change what a character matches, and escapes, classes and counts hide their ends.
    let is_understood = !pattern.contains("(?") && !pattern.contains(['\\', '[', '{']) && pattern.is_ascii();
    if !is_understood {
        let end = pattern.bytes().position(|byte| SPECIAL.contains(&byte) || !byte.is_ascii());
        let start = &pattern[..end.unwrap_or(pattern.len()).saturating_sub(1)];
        return if pattern.contains('|') { "" } else { start };
    }
    let (mut longest, mut start, mut depth) = ("", 0, 0_usize);
    for (at, byte) in pattern.bytes().chain([b'$']).enumerate().filter(|(_, byte)| SPECIAL.contains(byte)) {
        let end = if matches!(byte, b'*' | b'?') { at.saturating_sub(1).max(start) } else { at };
        if depth == 0 && end - start > longest.len() {
            longest = &pattern[start..end];
        }
        match byte {
            b'|' if depth == 0 => return "",
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        start = at + 1;
    }
    longest
}

/// Matches a name if one of its patterns does.
#[derive(Default)]
pub struct Patterns(pub(crate) Vec<Pattern>);

impl Patterns {
    /// Fails if one of `texts` is no regular expression.
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a String>) -> Result<Patterns, Diagnostic> {
        texts.into_iter().map(|text| Pattern::new(text)).collect::<Result<_, _>>().map(Patterns)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of them matches all of `name`.
    pub fn matches(&self, name: &str) -> bool {
        !self.is_empty() && self.0.iter().any(|pattern| pattern.matches(name))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_shortcuts_agree_with_the_engine(
            text in r"(a|b|ab|\.\*|\.\+|\||\(|\)|\?|\*|\+|\^|\$|\[ab\]|\\w|\{0,2\}|\(\?i\)){0,6}",
            names in prop::collection::vec("[abA]{0,4}", 20),
        ) {
            let (pattern, is_valid) = (Pattern::new(&text), Regex::new(&text).is_ok());
            prop_assert_eq!(pattern.is_ok(), is_valid);
            if let Ok(pattern) = pattern {
                let engine = Regex::new(&format!("^(?:{text})$")).unwrap();
                for name in names {
                    prop_assert_eq!(pattern.matches(&name), engine.is_match(&name), "{}", name);
                }
            }
        }
    }
}
