#![doc = include_str!("../README.md")]

mod code;
pub mod codes;
mod compare;
mod constraint;
mod definition;
mod document;
mod encoding;
mod field;
mod flatten;
pub mod generate;
pub mod graph;
pub mod lock;
mod model;
mod notation;
pub mod rules;
mod ty;
mod value;

pub use code::{Code, Effect, Unrecorded};
pub use compare::{Comparing, Compatibility, Data, compare, dangling_references};
pub use constraint::{Constraint, Constraints, formats};
pub use definition::{Body, Definition, Identity, Member, Origin, Reading, Storage, Tag, UnknownKeys};
pub use encoding::Encoding;
pub use field::{Absence, Field, Keys, Writing};
pub use model::{Model, Scope, Version, endings};
pub use ty::{Pick, Scalar, Type, Union};
pub use value::{Float, Value};
