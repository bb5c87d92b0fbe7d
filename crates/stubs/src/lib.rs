#![doc = include_str!("../README.md")]

mod banner;
pub mod codes;
mod docstring;
mod files;
mod imports;
pub mod package;
mod print;
pub mod registry;
mod signature;

pub use lockstep_core::prelude::*;
pub use lockstep_core::{Result, Template};
pub use lockstep_python::ParameterKind;
pub use signature::Parameter;
