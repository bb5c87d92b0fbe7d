#![doc = include_str!("../README.md")]

mod check;
pub mod codes;
mod first_lock;
mod gap;
mod read;
mod render;
#[cfg(feature = "rust")]
mod rust;
mod schema;
mod thrift;
mod values;
mod view;

pub use check::{Baseline, Check, SchemaGuard, Snapshot};
pub use lockstep_core::prelude::*;
pub use lockstep_core::{Bump, Finding, Verdict};
pub use lockstep_guard::Mode;
pub use read::LoadOptions;
pub use render::{RenderOptions, Target};
pub use schema::Schema;
