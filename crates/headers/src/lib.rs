//! Reads C headers without libclang, and generates Rust and ctypes bindings.
