//! Templates of `lockstep-schema`.

/// Thrift IDL, after the banner and the checksum.
pub const THRIFT: &str = include_str!("../schema/thrift.jinja");
/// Rust types for serde.
pub const RUST: &str = include_str!("../schema/rust.jinja");
/// A C++ header for nlohmann/json.
pub const CPP: &str = include_str!("../schema/cpp.jinja");
/// The part of that header that is the same for every schema.
pub const CPP_SUPPORT: &str = include_str!("../schema/support.hpp");
/// What that header also needs for tags, arrays, limits and the rest of what model libraries store.
pub const CPP_MODEL_SUPPORT: &str = include_str!("../schema/model_support.hpp");
/// The module of support code in the Rust types.
pub const RUST_WIRE: &str = include_str!("../schema/rust_wire.jinja");
/// TypeScript types.
pub const TYPESCRIPT: &str = include_str!("../schema/typescript.jinja");
/// pydantic models.
pub const PYDANTIC: &str = include_str!("../schema/pydantic.jinja");
