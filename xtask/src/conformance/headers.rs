//! Conformance of `lockstep-headers`.

use super::Suite;

#[derive(clap::Args)]
pub(super) struct HeadersOptions {}

pub(super) fn run(suite: &Suite<'_>, _: &HeadersOptions) {
    let _ = (suite.full, |name| suite.check(name, || anyhow::bail!("not written yet")));
}
