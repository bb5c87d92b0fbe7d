//! Users' names as identifiers that are legal and distinct.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::{cpp, python, rust, thrift, typescript};

/// A language that identifiers are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++20, with the macros of its standard headers.
    Cpp,
    /// Python 3.
    Python,
    /// Rust, in any edition.
    Rust,
    /// Thrift IDL.
    Thrift,
    /// TypeScript.
    TypeScript,
}

/// How a name that cannot be used is changed. A generator keeps to one for good, since users' code holds the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Renaming {
    /// A reserved name gets `_`. A repeated one gets a number, from 2 up.
    Numbered,
    /// `_` is added until the name is free. A name such as `__x`, `_X` or `_x_`, which one of the languages keeps for
    /// itself, gets an `x` before it in all of them.
    Underscored,
}

impl Language {
    /// Whether `name` cannot be declared, however it is written.
    pub fn is_reserved(self, name: &str) -> bool {
        match self {
            Language::Cpp => cpp::is_reserved(name),
            Language::Python => python::is_reserved(name),
            Language::Rust => rust::is_reserved(name),
            Language::Thrift => thrift::is_reserved(name),
            Language::TypeScript => typescript::is_reserved(name),
        }
    }

    /// One name, with `_` for each character that no identifier holds, and `_` after it if it is any kind of keyword.
    pub fn legal(self, mut name: Cow<'_, str>) -> Cow<'_, str> {
        if !name.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric()) {
            name = name.replace(|c: char| !(c == '_' || c.is_ascii_digit() || c.is_alphabetic()), "_").into();
        }
        if self.is_reserved(&name) || self.needs_raw_form(&name) {
            name.to_mut().push('_');
        }
        name
    }

    /// Distinct identifiers for the `names` of one scope, none of which `is_taken`.
    ///
    /// A name that can be used is kept, wherever it stands in the list. In Rust, a keyword is kept as `r#name`.
    pub fn identifiers(
        self,
        names: impl IntoIterator<Item = impl Into<String>>,
        renaming: Renaming,
        is_taken: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let is_usable = |name: &str| !self.is_reserved(name) && !is_taken(name) && !renaming.avoids(name);
        let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
        let mut used = HashSet::with_capacity(names.len());
        let are_kept: Vec<bool> = names.iter().map(|name| is_usable(name) && used.insert(name.clone())).collect();
        // Many names may be equal, and each goes on from where the last one stopped.
        let mut attempts = HashMap::<String, usize>::new();
        for (name, is_kept) in names.iter_mut().zip(are_kept) {
            if !is_kept {
                let skips_underscore = renaming == Renaming::Numbered && is_usable(name);
                let attempt = attempts.entry(name.clone()).or_insert(usize::from(skips_underscore));
                *name = loop {
                    *attempt += 1;
                    let candidate = renaming.candidate(name, *attempt);
                    if is_usable(&candidate) && used.insert(candidate.clone()) {
                        break candidate;
                    }
                };
            } else if self.needs_raw_form(name) {
                name.insert_str(0, "r#");
            }
        }
        names
    }

    fn needs_raw_form(self, name: &str) -> bool {
        self == Language::Rust && rust::is_raw_keyword(name)
    }
}

impl Renaming {
    /// C++ reserves `_Upper` and `__name`, Python mangles `__name`, its enums refuse `_name_`, and `_` is no name in Rust.
    fn avoids(self, name: &str) -> bool {
        let is_private = |rest: &str| name.ends_with('_') || rest.starts_with(|c: char| c == '_' || c.is_uppercase());
        self == Renaming::Underscored && name.strip_prefix('_').is_some_and(is_private)
    }

    /// What to try for `name`. Attempts count from 1.
    fn candidate(self, name: &str, attempt: usize) -> String {
        match self {
            Renaming::Numbered if attempt == 1 => format!("{name}_"),
            Renaming::Numbered => format!("{name}{attempt}"),
            Renaming::Underscored if name.starts_with('_') => format!("x{name}{}", "_".repeat(attempt - 1)),
            Renaming::Underscored => format!("{name}{}", "_".repeat(attempt)),
        }
    }
}
