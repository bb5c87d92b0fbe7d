//! Conformance of `lockstep-schema`.

use super::Suite;

#[derive(clap::Args)]
pub(super) struct SchemaOptions {}

pub(super) fn run(suite: &Suite<'_>, _: &SchemaOptions) {
    let _ = (suite.full, |name| suite.check(name, || anyhow::bail!("not written yet")));
}
