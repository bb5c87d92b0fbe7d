//! Benchmarks of `lockstep-schema`.

use super::Bench;

#[derive(clap::Args)]
pub(super) struct SchemaOptions {}

pub(super) fn run(_: &Bench<'_>, _: &SchemaOptions) {
    let _ = Bench::scale;
}
