//! Templates of `lockstep-headers`.

/// Rust bindings.
pub const RUST: &str = include_str!("../headers/bindings.rs.jinja");

/// A Python module over `ctypes`.
pub const CTYPES: &str = include_str!("../headers/ctypes.py.jinja");
