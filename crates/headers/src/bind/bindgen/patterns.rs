//! Patterns that choose a style or a new name.

use lockstep_c::Pattern;
use lockstep_core::Diagnostic;
use regex_lite::Regex;

/// Patterns that each lead to a value.
pub(super) struct Table<'a, T>(Vec<(Pattern, &'a T)>);

impl<'a, T> Table<'a, T> {
    pub(super) fn new(rows: &'a [(String, T)]) -> Result<Self, Diagnostic> {
        rows.iter().map(|(text, value)| Ok((Pattern::new(text)?, value))).collect::<Result<_, _>>().map(Table)
    }

    /// The values whose patterns match, in order.
    pub(super) fn all(&self, name: &str) -> impl Iterator<Item = &'a T> {
        self.0.iter().filter(move |(pattern, _)| pattern.matches(name)).map(|&(_, value)| value)
    }

    /// The value of the first pattern that matches one of the names.
    pub(super) fn first(&self, names: &[&str]) -> Option<&'a T> {
        self.0.iter().find(|(pattern, _)| names.iter().any(|name| pattern.matches(name))).map(|&(_, value)| value)
    }
}

/// Patterns that each give a new name, in which `$1` is the first group.
pub(super) struct Renames<'a>(Vec<(Pattern, Regex, &'a str)>);

impl<'a> Renames<'a> {
    pub(super) fn new(rows: &'a [(String, String)]) -> Result<Self, Diagnostic> {
        let row = |(text, new): &'a (String, String)| {
            let pattern = Pattern::new(text)?;
            let regex = Regex::new(&format!("^(?:{text})$")).expect("the pattern was accepted");
            Ok((pattern, regex, new.as_str()))
        };
        rows.iter().map(row).collect::<Result<_, _>>().map(Renames)
    }

    pub(super) fn apply(&self, name: &str) -> Option<String> {
        let (_, regex, new) = self.0.iter().find(|(pattern, ..)| pattern.matches(name))?;
        Some(regex.replace(name, *new).into_owned())
    }
}
