//! Benchmarks of `lockstep-headers`.

use super::Bench;

#[derive(clap::Args)]
pub(super) struct HeadersOptions {}

pub(super) fn run(_: &Bench<'_>, _: &HeadersOptions) {
    let _ = Bench::scale;
}
