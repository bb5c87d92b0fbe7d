//! The built-in templates of Lockstep's generators.
//!
//! They are a crate of their own so that they sit in one folder and are still packaged. This is an
//! implementation detail of the generator crates, and its contents may change in any release.

pub mod headers;
pub mod params;
pub mod schema;
pub mod stubs;
