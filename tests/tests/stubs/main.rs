//! `lockstep registry` and `lockstep stubs`.

mod package;
mod registry;
