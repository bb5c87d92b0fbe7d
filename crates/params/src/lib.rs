//! Generates small versioned structs with the same bytes in C++, Python and Rust.
