//! Conformance of `lockstep-stubs`.

pub(crate) mod packages;
mod registry;
mod soundness;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Suite;
use crate::tools::{self, repository};

#[derive(clap::Args)]
pub(super) struct StubsOptions {
    /// A TorchData checkout, such as v0.7.1 or v0.9.0, whose own `.pyi.in` files are to be filled.
    #[arg(long, value_name = "DIR")]
    torchdata: Option<PathBuf>,
}

pub(super) fn run(suite: &Suite<'_>, options: &StubsOptions) {
    packages::run(suite);
    soundness::run(suite);
    registry::run(suite, options.torchdata.as_deref());
    suite.check("stubs/model-callers", model_callers);
}

fn model_callers() -> Result<String> {
    let python = tools::virtualenv("3.12", &["mypy==2.5.0", "pydantic==2.14.4", "attrs==26.1.0", "msgspec==0.23.0"])?;
    let mut compare = Command::new(python);
    compare
        .arg(repository().join("tests/conformance/scripts/stubs/compare_callers.py"))
        .arg(tools::lockstep().get_program());
    let cases = tools::files(&repository().join("tests/cases/stub-callers"), "py")?;
    Ok(tools::run(compare.args(cases))?.trim().to_owned())
}

/// Python 3.12, which the scores are for, with the checkers.
pub(crate) fn python() -> Result<Command> {
    Ok(Command::new(tools::virtualenv("3.12", &["mypy==2.5.0", "pyflakes==3.4.0"])?))
}

fn script(name: &str) -> Result<Command> {
    let mut command = python()?;
    command.arg(repository().join("tests/conformance/scripts/stubs").join(name));
    Ok(command)
}

fn lockstep_in(folder: &Path) -> Command {
    let mut command = tools::lockstep();
    command.current_dir(folder);
    command
}
