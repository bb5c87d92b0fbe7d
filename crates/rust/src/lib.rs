#![doc = include_str!("../README.md")]

mod cfg;
pub mod codes;
mod digest;
mod files;
mod load;
mod locals;
mod macros;
mod manifest;
mod project;
mod resolve;
mod sketch;
mod syntax;
mod tokens;
mod types;

pub use cfg::{Build, Features, Platform};
pub use digest::Reach;
pub use files::Files;
pub use project::{Function, Implementation, ItemId, ModuleId, Project};
pub use resolve::{Namespace, Resolved};
pub use tokens::{name_of, segments};
pub use types::{Scope, Ty};
pub use {proc_macro2, quote, syn};
