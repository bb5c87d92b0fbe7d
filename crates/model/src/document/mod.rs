//! Documents: what a model makes of one, and how to make one that it takes.
//!
//! A comparison uses them for two things: to prove a break with a witness, and to see which arm of a union reads a
//! value. Each answer says whether it is sure, which it is not wherever code that is not run could change it.

mod choose;
mod leaf;
mod meaning;
mod read;
mod sample;
mod tagged;

pub(crate) use self::meaning::{Likeness, Meaning};
pub(crate) use self::read::{Accepted, Fit, Reader};
pub(crate) use self::sample::{Sampler, set_key};

/// How deeply a document that is made or read may nest.
pub(crate) const MAX_DEPTH: usize = 80;
