//! Conformance of `lockstep-python`.

use super::Suite;

#[derive(clap::Args)]
pub(super) struct PythonOptions {}

pub(super) fn run(suite: &Suite<'_>, _: &PythonOptions) {
    let _ = (suite.full, |name| suite.check(name, || anyhow::bail!("not written yet")));
}
