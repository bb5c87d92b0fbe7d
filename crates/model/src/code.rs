//! The parts of a definition that are not understood.

use serde::{Deserialize, Serialize};

use crate::Origin;

/// A validator, an unknown option, or anything else whose effect only running could show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Code {
    /// What messages call it, such as `validator` or `option`.
    pub kind: String,
    /// Its name in the source.
    pub name: String,
    /// The most that it can do.
    pub effect: Effect,
    /// Changes with the code, but not with its name, comments or layout.
    pub digest: String,
    /// Whether it may make what is written differ from the declared types, so that no type can be generated.
    #[serde(skip)]
    pub hides_form: Unrecorded<bool>,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}

/// The most that some [`Code`] can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// It only picks one of the ways of writing that the model holds, so a change to it is told and breaks nothing.
    Picks,
    /// It turns the stored type into the one in memory, or back, and cannot fail. So adding it refuses nothing.
    Maps,
    /// It sees a value that has been read, and may refuse or change it.
    Checks,
    /// It sees a value before it is read, and may also let in what the declared type refuses.
    Converts,
    /// It sees only what the declared type refuses, and may let that in.
    Rescues,
    /// It points into the input, and so refuses text that has an escape there. Losing it breaks nothing.
    Borrows,
    /// It takes part only in writing.
    Writes,
    /// Anything.
    Unknown,
}

impl Effect {
    /// Whether it may refuse or change what the declared type takes.
    pub(crate) fn may_refuse(self) -> bool {
        matches!(self, Effect::Checks | Effect::Converts | Effect::Borrows | Effect::Unknown)
    }

    /// Whether it may take what the declared type refuses.
    pub(crate) fn may_rescue(self) -> bool {
        matches!(self, Effect::Converts | Effect::Rescues | Effect::Unknown)
    }
}

/// Something that a lock does not hold, and that therefore never makes two models differ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unrecorded<T>(pub T);

impl<T> PartialEq for Unrecorded<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
