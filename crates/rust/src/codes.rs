//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// The file is not valid Rust, or a `mod` names a file that is not there.
    RUST_SYNTAX = "rust-syntax";
    /// The Rust source nests, or its macros or generics expand, past the limit that the message names.
    RUST_LIMIT = "rust-limit";
    /// A `Cargo.toml` is not valid, names no crate with a source file, or lacks a feature that was asked for.
    BAD_CRATE = "bad-crate";
}
