//! Templates of `lockstep-stubs`.

/// The methods of one owner, not indented.
pub const METHODS: &str = include_str!("../stubs/methods.pyi.jinja");

/// A registry that has no `.pyi.in`.
pub const REGISTRY: &str = include_str!("../stubs/registry.pyi.jinja");
