//! Conformance of `lockstep-stubs`.

use super::Suite;

#[derive(clap::Args)]
pub(super) struct StubsOptions {}

pub(super) fn run(suite: &Suite<'_>, _: &StubsOptions) {
    let _ = (suite.full, |name| suite.check(name, || anyhow::bail!("not written yet")));
}
