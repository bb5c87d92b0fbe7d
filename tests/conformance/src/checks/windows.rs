//! The end-to-end tests, built for Windows and run under wine.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Suite;
use crate::foreign::{self, WINDOWS};
use crate::tools::{self, repository};

pub(super) fn run(suite: &Suite<'_>) {
    if suite.full {
        suite.check("windows/tests", tests);
    }
}

/// The folder of Git for Windows' own program.
fn git() -> Result<PathBuf> {
    Ok(tools::conda("git-for-windows", &["--platform", "win-64", "--no-deps", "git"])?.join("Library/mingw64/bin"))
}

/// The tests hold their snapshots and the repository's own outputs to the bytes that Linux wrote.
fn tests() -> Result<String> {
    let wine = foreign::wine()?;
    foreign::mingw()?;
    let mut test = foreign::cargo()?;
    test.args(["test", "-Zbuild-std", "--locked", "--no-fail-fast", "--package=lockstep-tests", "--tests"]);
    test.args(["--target", WINDOWS, "--target-dir"]).arg(tools::cache().join("windows-target"));
    test.envs(wine.get_envs().filter_map(|(name, value)| Some((name, value?)))).env("WINEPATH", git()?);
    test.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", wine.get_program()).current_dir(repository());
    let printed = tools::run(&mut test)?;
    let passed = printed.lines().filter(|line| line.starts_with("test ") && line.ends_with("... ok")).count();
    ensure!(passed > 0, "no test ran:\n{printed}");
    Ok(format!("{passed} tests pass"))
}
