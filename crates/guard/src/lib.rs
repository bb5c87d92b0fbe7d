#![doc = include_str!("../README.md")]

mod baseline;
mod change;
mod check;
pub mod codes;
mod dropped;
mod guard;
pub mod lock;
mod policy;
pub mod rules;
mod verdict;
mod version;

pub use baseline::Baseline;
pub use change::{Change, code};
pub use check::{Check, Mode, Outcome};
pub use dropped::judge_dropped_guards;
pub use guard::Guard;
pub use lockstep_core::{Bump, Diagnostic, Finding, Location, Rule, Severity, Source, Verdict, Witness, sha256_hex};
pub use policy::{Approval, Policy, with_reason};
pub use version::{Numbering, Version};
