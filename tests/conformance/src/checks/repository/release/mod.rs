//! Holds today's code to the last release: its programs, its flags and keys, and the projects that it wrote.

mod interface;
mod programs;
mod projects;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Suite;
use crate::tools::{self, repository};

const COMMIT: &str = "5d51a7beabbe55ac7e2d43ad2730c013bdd4fca3";
const SEMVER_CHECKS: &str = "0.51.0";

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("release/programs", programs::compile);
    suite.check("release/flags", interface::flags);
    suite.check("release/manifest-keys", interface::manifest_keys);
    suite.check("release/json-keys", interface::json_keys);
    suite.check("release/projects", projects::upgrade);
    if suite.full {
        suite.check("release/semver", semver);
    }
}

/// The files of the release, from this repository's history.
fn checkout() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let archive = folder.path().join("release.tar");
    let mut git = tools::program("git", "git")?;
    tools::run(git.current_dir(repository()).args(["archive", COMMIT, "--output"]).arg(&archive))
        .context("this clone lacks the release's commit: run `git fetch --unshallow`")?;
    tools::run(tools::program("tar", "tar")?.current_dir(&folder).arg("-xf").arg(archive))?;
    Ok(folder)
}

fn script(name: impl AsRef<Path>) -> PathBuf {
    repository().join("tests/conformance/scripts/release").join(name)
}

/// Before 1.0 a new minor version may break anything, so the tool is told to expect no break at all.
fn semver() -> Result<String> {
    let installed = tools::cached(&format!("cargo-semver-checks-{SEMVER_CHECKS}"), |folder| {
        let install = ["install", "cargo-semver-checks", "--locked", "--debug", "--version", SEMVER_CHECKS, "--root"];
        tools::run(tools::cargo().args(install).arg(folder)).map(drop)
    })?;
    let release = checkout()?;
    let mut check = std::process::Command::new(installed.join("bin/cargo-semver-checks"));
    check.current_dir(repository()).args(["semver-checks", "--release-type", "minor", "--baseline-root"]);
    check.arg(release.path());
    let crates = ["codegen", "core", "headers", "params", "python", "schema", "stubs", "templates"];
    tools::run(check.args(crates.map(|name| format!("--package=lockstep-{name}"))))?;
    Ok(format!("cargo-semver-checks finds no break in {} crates", crates.len()))
}
