#![doc = include_str!("../README.md")]

mod arithmetic;
mod cache;
mod classes;
pub mod codes;
mod constant;
mod digest;
mod docstring;
pub mod eval;
pub mod inspect;
mod lower;
mod model;
mod module;
mod project;
mod scopes;
mod standard;
mod syntax;

pub use lockstep_core::prelude::*;
pub use num_bigint::BigInt;

pub use classes::{mangle, merge_orders};
pub use constant::{Constants, EnumMember, Float, Initial, Records, Slot, Value};
pub use digest::{Digest, Digests, Piece};
pub use docstring::clean_docstring;
pub use lower::MAX_EXPR_DEPTH;
pub use model::*;
pub use module::Module;
pub use project::{
    AllEdit, Ancestor, Answer, ClassRef, Decorator, DunderAll, EnumEntry, Field, MAX_ANCESTORS, Member, Project, Role,
    Symbol,
};
pub use scopes::{FunctionScope, MethodStatement, NameScope, NameUse, Node, Scopes, SuperCall};
pub use standard::is_builtin;
pub use syntax::{MAX_NESTING, is_identifier, is_keyword};
