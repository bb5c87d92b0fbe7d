//! Benchmarks of `lockstep-stubs`.

use super::Bench;

#[derive(clap::Args)]
pub(super) struct StubsOptions {}

pub(super) fn run(_: &Bench<'_>, _: &StubsOptions) {
    let _ = Bench::scale;
}
