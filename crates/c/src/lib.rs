#![doc = include_str!("../README.md")]

pub mod codes;
pub mod cpp;
mod filter;
pub mod lex;
pub mod limits;
mod options;
mod parse;
mod pattern;
pub mod platform;
mod preprocess;
mod project;
mod reader;
pub mod survey;
mod translation_unit;
pub mod unit;

pub use filter::Filter;
pub use lockstep_core::prelude::*;
pub use options::{Dialect, NameKind, Options, UncertainMacros};
pub use pattern::{Pattern, Patterns};
pub use platform::{Compiler, Platform, Standard};
pub use preprocess::{Checkpoints, Macro, Macros, Visibility, read_header};
pub use project::{OwnFolder, parent_folder};
pub use reader::{Reader, SurveyError};
pub use translation_unit::TranslationUnit;
