#![doc = include_str!("../README.md")]

pub mod codes;
mod describe;
mod dtypes;
mod lock;
mod model;
mod render;

pub use dtypes::Dtypes;
pub use lock::{Lock, ParamsGuard, RULES};
pub use lockstep_core::prelude::*;
pub use lockstep_core::{Bump, Finding, Rule, Template, Verdict};
pub use model::{Constant, Definitions, Enum, EnumName, Field, Member, Param, Type, Value};
pub use render::{RenderOptions, Target};
