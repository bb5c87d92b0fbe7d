#![doc = include_str!("../README.md")]

mod check;
pub mod codes;
mod gap;
mod generate;
mod graph;
mod lock;
mod model;
mod stage;
mod storage;
mod ty;
mod view;

pub use check::{Approval, Baseline, Check, Compatibility, Mode, Outcome, Policy, RULES, SchemaGuard, Snapshot};
pub use generate::{RenderOptions, Target};
pub use lockstep_core::prelude::*;
pub use lockstep_core::{Bump, Finding, Rule, Template, Verdict};
pub use lockstep_python::{Float, Value};
pub use model::{Body, Definition, Field, Member, Schema, Version};
pub use stage::LoadOptions;
pub use storage::{Absence, Code, Keys, Storage, Tag, UnknownKeys};
pub use ty::{Constraints, Scalar, Type};
