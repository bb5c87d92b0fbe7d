#![doc = include_str!("../README.md")]

pub mod codes;
mod filter;
pub mod lex;
pub mod limits;
mod options;
mod parse;
mod pattern;
pub mod platform;
mod preprocess;
mod reader;
mod translation_unit;
pub mod unit;

pub use filter::Filter;
pub use lockstep_core::prelude::*;
pub use options::{Dialect, NameKind, Options};
pub use pattern::{Pattern, Patterns};
pub use platform::{Compiler, Platform, Standard};
pub use preprocess::{Macro, Macros};
pub use reader::Reader;
pub use translation_unit::TranslationUnit;
