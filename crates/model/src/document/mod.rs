//! Documents: what a model makes of one, and how to make one that it takes.
//!
//! A comparison uses them for two things: to prove a break with a witness, and to see which arm of a union reads a
//! value. Each answer says whether it is sure, which it is not wherever code that is not run could change it.

mod choose;
mod leaf;
mod meaning;
mod packed;
mod read;
mod sample;
mod tagged;

pub(crate) use self::meaning::{Likeness, Meaning};
pub(crate) use self::packed::{Integers, repack};
pub(crate) use self::read::{Accepted, Fit, Reader};
pub(crate) use self::sample::{Sampler, set_key};
use crate::Value;

/// Whether every reader of JSON takes the integers in `value` as they are. Most make a float of one past 64 bits.
pub(crate) fn is_portable(value: &Value) -> bool {
    match value {
        Value::Int(number) => (i64::MIN.into()..=u64::MAX.into()).contains(number),
        Value::List(items) => items.iter().all(is_portable),
        Value::Object(entries) => entries.iter().all(|(_, held)| is_portable(held)),
        _ => true,
    }
}

/// How deeply a document that is made or read may nest.
pub(crate) const MAX_DEPTH: usize = 80;
