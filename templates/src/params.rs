//! Templates of `lockstep-params`.

/// The structs of MegEngine's `gen_op_defs.py -t c++`.
pub const MEGENGINE_CPP: &str = include_str!("../params/megengine.h.jinja");
/// The bindings of MegEngine's `gen_op_defs.py -t py`.
pub const MEGENGINE_PYBIND11: &str = include_str!("../params/megengine.inl.jinja");
/// A standalone C++ header.
pub const CPP: &str = include_str!("../params/structs.h.jinja");
/// A standalone Python module.
pub const PYTHON: &str = include_str!("../params/structs.py.jinja");
/// A standalone Rust module.
pub const RUST: &str = include_str!("../params/structs.rs.jinja");
/// pybind11 bindings of the C++ header.
pub const PYBIND11: &str = include_str!("../params/bindings.cpp.jinja");
/// The stub of those bindings.
pub const PYBIND11_STUB: &str = include_str!("../params/bindings.pyi.jinja");
/// The layout lock.
pub const LOCK: &str = include_str!("../params/lock.yaml.jinja");
