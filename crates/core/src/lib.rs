#![doc = include_str!("../README.md")]

mod budget;
mod code;
pub mod codes;
mod diagnostic;
mod hash;
pub mod language;
mod loader;
mod paths;
mod render;
pub mod repr;
mod source;
mod stack;
#[cfg(feature = "templates")]
mod template;
mod verdict;
mod walk;
#[cfg(feature = "yaml")]
pub mod yaml;

/// The types that every generator's signatures use. Each generator re-exports them, so that it is the only dependency
/// that a program needs.
pub mod prelude {
    pub use crate::{
        Diagnostic, Diagnostics, Entry, EntryKind, FsLoader, Loader, Location, MemoryLoader, Position, Severity,
        Source, Span, Style,
    };
}

pub use budget::{Budget, Exhausted};
pub use code::Code;
pub use diagnostic::{Diagnostic, Diagnostics, Result, Severity, closest};
pub use hash::{sha256, sha256_hex};
pub use loader::{Accesses, Entry, EntryKind, FsLoader, Loader, MAX_FILE_BYTES, MemoryLoader};
pub use paths::{Canonical, Slashed};
pub use render::Style;
pub use source::{Location, Position, Source, Span};
pub use stack::{LARGE_STACK_BYTES, declare_large_stack, on_large_stack};
#[cfg(feature = "templates")]
pub use template::Template;
pub use verdict::{Bump, Finding, Guarded, Rule, Verdict, Witness};
pub use walk::{files_below, has_extension, is_folder_or_has_extension};
