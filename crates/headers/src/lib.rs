#![doc = include_str!("../README.md")]
#![cfg_attr(not(feature = "full"), allow(dead_code, unused_imports))]

#[cfg(feature = "abi")]
pub mod abi;
mod bind;
pub mod codes;
#[cfg(feature = "full")]
pub mod cwrap;
mod filter;
mod header;
mod lex;
mod limits;
mod literal_macros;
#[cfg(feature = "full")]
pub mod model;
mod options;
mod parse;
mod pattern;
mod platform;
mod preprocess;
mod select;
pub mod style;
mod tags;
mod unit;

pub use bind::Bindings;
pub use header::Header;
pub use lockstep_core::prelude::*;
pub use options::{Dialect, NameKind, Options};
pub use platform::{Compiler, Platform, Standard};
