#![doc = include_str!("../README.md")]

mod arguments;
mod bindings;
mod builder;
pub mod callbacks;
mod choices;
mod error;
mod files;
mod generate;
mod hooks;
mod release;

pub use bindings::Bindings;
pub use builder::{Builder, builder};
#[allow(deprecated)]
pub use callbacks::cargo::CargoCallbacks;
pub use choices::{
    Abi, AliasVariation, CodegenConfig, EnumVariation, FieldVisibilityKind, Formatter, MacroTypeVariation,
    NonCopyUnionStyle,
};
pub use error::{BindgenError, CodegenError};
pub use release::{InvalidRustEdition, InvalidRustTarget, LATEST_STABLE_RUST, RustEdition, RustTarget};

/// What comes before the number of an anonymous member, unless [`Builder::anon_fields_prefix`] says otherwise.
pub const DEFAULT_ANON_FIELDS_PREFIX: &str = "__bindgen_anon_";

/// A release of clang.
#[derive(Debug)]
pub struct ClangVersion {
    /// Its major and minor numbers.
    pub parsed: Option<(u32, u32)>,
    /// Its whole name.
    pub full: String,
}

/// The release of clang whose macros are predefined. No clang is loaded.
pub fn clang_version() -> ClangVersion {
    ClangVersion { parsed: Some((14, 0)), full: "clang version 14.0.0, as Lockstep reads C".to_owned() }
}
