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
mod spell_out;
mod ty;
mod value;

pub use code::{Code, Effect, Unrecorded};
pub use compare::{Comparing, Compatibility, Data, compare, compare_twins, dangling_references};
pub use constraint::{Constraint, Constraints, formats, natives};
pub use definition::{Body, Definition, Identity, Member, Origin, Reading, Storage, Tag, Tagging, UnknownKeys};
pub use encoding::{Encoding, unencodable};
pub use field::{Absence, Arm, Field, Keys, Writing};
pub use model::{Model, Scope, Version, endings};
pub use ty::{Pick, Scalar, Type, Union};
pub use value::{Float, Value};
