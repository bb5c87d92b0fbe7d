#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "full"), allow(dead_code, unused_imports))]

mod bind;
pub mod codes;
#[cfg(feature = "full")]
pub mod cwrap;
mod header;
mod literal_macros;
#[cfg(feature = "full")]
pub mod model;
mod options;
#[cfg(feature = "full")]
mod portable;
mod select;
pub mod style;
mod tags;

pub use bind::Bindings;
pub use header::Header;
pub use lockstep_c::{Compiler, Dialect, NameKind, Platform, Standard};
pub use lockstep_core::prelude::*;
pub use options::Options;
