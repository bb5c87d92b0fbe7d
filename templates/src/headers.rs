//! Templates of `lockstep-headers`.

/// Rust bindings.
pub const RUST: &str = include_str!("../headers/bindings.rs.jinja");

/// A Python module over `ctypes`.
pub const CTYPES: &str = include_str!("../headers/ctypes.py.jinja");

/// The fixed parts of Rust in bindgen's style. They are plain text with `$words` to replace, so they need no Jinja.
pub mod bindgen {
    /// The storage of bit-fields.
    pub const BIT_FIELDS: &str = include_str!("../headers/bindgen/bit_fields.rs.in");
    /// Bytes that stand for a type.
    pub const BYTES: &str = include_str!("../headers/bindgen/bytes.rs.in");
    /// A complex number.
    pub const COMPLEX: &str = include_str!("../headers/bindgen/complex.rs.in");
    /// A 16-bit float.
    pub const FLOAT16: &str = include_str!("../headers/bindgen/float16.rs.in");
    /// A flexible array.
    pub const INCOMPLETE_ARRAY: &str = include_str!("../headers/bindgen/incomplete_array.rs.in");
    /// The constructors of a struct that loads a library.
    pub const LOADER: &str = include_str!("../headers/bindgen/loader.rs.in");
    /// A member that is out of alignment.
    pub const UNALIGNED: &str = include_str!("../headers/bindgen/unaligned.rs.in");
    /// A member of a union that has become a struct.
    pub const UNION_FIELD: &str = include_str!("../headers/bindgen/union_field.rs.in");
}

/// The helpers that every such module starts with. It is Python, and not a template.
pub const CTYPES_SUPPORT: &str = include_str!("../headers/ctypes_support.py");
