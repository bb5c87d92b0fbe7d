//! `lockstep registry` and `lockstep stubs`.

mod registry;
