//! What a project declares that it does on purpose, and what names usually say.

pub(crate) mod table;
pub(crate) mod usual;

use lockstep_core::Diagnostic;

use crate::types::bare;

use lockstep_c::Patterns;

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
pub(crate) struct Names {
    pub(crate) protect: Protect,
    pub(crate) version_macros: Vec<String>,
    moving: Choice,
    pub(crate) sentinels: Choice,
    reserved: Choice,
    pub(crate) grows: Choice,
    pub(crate) private: Choice,
    pub(crate) experimental: Choice,
    /// As the project gave them, for the lock.
    pub(crate) given: Conventions,
}

#[derive(Default)]
pub(crate) struct Choice {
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
    #[inline]
    pub(crate) fn says(&self, names: &[&str]) -> Option<bool> {
        if self.is_empty() {
            return None;
        }
        let any = |patterns: &Patterns| names.iter().any(|name| patterns.matches(bare(name)));
        if any(&self.excepted) { Some(false) } else { any(&self.chosen).then_some(true) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.chosen.is_empty() && self.excepted.is_empty()
    }

    pub(crate) fn has(&self, names: &[&str]) -> bool {
        self.says(names) == Some(true)
    }
}

impl Names {
    pub(crate) fn new(conventions: &Conventions) -> Result<Names, Diagnostic> {
        Ok(Names {
            protect: conventions.protect,
            version_macros: conventions.version_macros.clone(),
            moving: Choice::new(&conventions.moving)?,
            sentinels: Choice::new(&conventions.sentinels)?,
            reserved: Choice::new(&conventions.reserved)?,
            grows: Choice::new(&conventions.grows)?,
            private: Choice::new(&conventions.private)?,
            experimental: Choice::new(&conventions.experimental)?,
            given: conventions.clone(),
        })
    }

    /// Whether a constant is meant to change, if the project says.
    pub(crate) fn says_moving(&self, name: &str) -> Option<bool> {
        if self.version_macros.iter().any(|named| named == name) { Some(true) } else { self.moving.says(&[name]) }
    }

    /// Whether callers leave a field alone, in a record that goes by these names, if the project says.
    pub(crate) fn says_reserved<'a>(&self, record: impl IntoIterator<Item = &'a str>, field: &str) -> Option<bool> {
        if self.private.is_empty() && self.reserved.is_empty() {
            return None;
        }
        let qualified: Vec<_> = record.into_iter().map(|name| format!("{}.{field}", bare(name))).collect();
        let names: Vec<&str> = qualified.iter().map(String::as_str).chain([field]).collect();
        self.private.says(&names).max(self.reserved.says(&names))
    }
}
