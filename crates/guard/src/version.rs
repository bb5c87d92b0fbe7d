//! Version numbers, and how they must follow changes.

use std::fmt;

use lockstep_core::Bump;

/// A version as its numbers, the major one first. It displays as `8.2`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(Vec<u64>);

impl Version {
    /// The version with these numbers.
    pub fn new(numbers: impl IntoIterator<Item = impl Into<u64>>) -> Self {
        Version(numbers.into_iter().map(Into::into).collect())
    }

    /// Its numbers.
    pub fn numbers(&self) -> &[u64] {
        &self.0
    }

    /// The number at `index`, where a missing one counts as 0.
    pub fn number(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(u64::to_string).collect::<Vec<_>>().join("."))
    }
}

/// How a version must follow the changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbering {
    /// A major change needs a higher first number. Other changes need nothing.
    MajorOnly,
    /// `x.y` becomes `x.(y+1)` after a minor change and `(x+1).1` after a major one. Against the lock it must be
    /// exactly that. A first version declares all the changes before it.
    Counted,
}

impl Numbering {
    /// The lowest version that declares a change of this size since `old`, if the change needs declaring.
    pub(crate) fn next(self, old: &Version, bump: Bump) -> Option<Version> {
        let raised = |index| old.number(index).saturating_add(1);
        match (self, bump) {
            (Numbering::Counted, Bump::Minor) => Some(Version(vec![old.number(0), raised(1)])),
            (Numbering::Counted, Bump::Major) => Some(Version(vec![raised(0), 1])),
            (Numbering::MajorOnly, Bump::Major) => Some(Version(vec![raised(0)])),
            _ => None,
        }
    }

    /// Whether going from version `old` to `new` tells users of a change of this size.
    pub(crate) fn declares(self, old: Option<&Version>, new: Option<&Version>, bump: Bump) -> bool {
        match (old, new) {
            (Some(old), Some(new)) => self.next(old, bump).is_none_or(|needed| *new >= needed),
            (None, Some(_)) if self == Numbering::Counted => true,
            _ => bump < Bump::Major,
        }
    }
}
