#![doc = include_str!("../README.md")]
// Much of what a run records is read only by the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod build_script;
mod changes;
#[cfg(feature = "cli")]
mod cli;
pub mod codes;
mod dependencies;
mod jobs;
mod ledger;
mod manifest;
mod ownership;
mod paths;
mod plan;
mod project;
mod protect;
mod report;
mod threads;
mod write;

pub use build_script::build_script;
#[cfg(feature = "cli")]
pub use cli::CommandLine;
pub use lockstep_core::prelude::*;
pub use lockstep_core::{Bump, Finding, Verdict};
pub use project::Project;
pub use report::Report;
