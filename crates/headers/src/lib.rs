#![doc = include_str!("../README.md")]

mod bind;
pub mod cwrap;
mod header;
mod lex;
mod limits;
pub mod model;
mod options;
mod parse;
mod platform;
mod preprocess;
mod select;
mod tags;
mod unit;

pub use bind::Bindings;
pub use header::Header;
pub use lockstep_core::{
    Diagnostic, Diagnostics, Entry, EntryKind, FsLoader, Loader, Location, MemoryLoader, Position, Result, Severity,
    Source, Span, Style,
};
pub use options::{Dialect, Options};
pub use platform::{Compiler, Platform, Standard};
