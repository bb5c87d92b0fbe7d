//! Conformance of `lockstep-params`.

use super::Suite;

#[derive(clap::Args)]
pub(super) struct ParamsOptions {}

pub(super) fn run(suite: &Suite<'_>, _: &ParamsOptions) {
    let _ = (suite.full, |name| suite.check(name, || anyhow::bail!("not written yet")));
}
