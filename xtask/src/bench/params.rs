//! Benchmarks of `lockstep-params`.

use super::Bench;

#[derive(clap::Args)]
pub(super) struct ParamsOptions {}

pub(super) fn run(_: &Bench<'_>, _: &ParamsOptions) {
    let _ = Bench::scale;
}
