//! The GitHub action's scripts, with folders in place of the server.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::Suite;
use crate::dist::binaries;
use crate::tools::{self, repository};

/// A project whose main branch has moved on since its release, and two pull requests, as actions/checkout leaves them.
const PULL_REQUESTS: &str = r#"
set -eu
git() { command git -c user.name=me -c user.email=me@example.com "$@"; }
git init -q -b main origin && cd origin
echo 'jobs: {api: {check-header: {input: api.h}}}' > codegen.yaml
echo 'int run(int id);' > api.h
git add . && git commit -qm First && git tag v1 && git branch harmless && git branch breaking
echo 'int later(void);' >> api.h && git commit -qam Later
git switch -q harmless && echo 'int stop(void);' >> api.h && git commit -qam Add
git switch -q breaking && echo 'int run(double id);' > api.h && git commit -qam Break
for branch in harmless breaking; do
    git clone -q --no-local --depth 1 --no-tags --branch $branch . ../$branch
    git clone -q --no-local --depth 1 --no-tags --branch $branch . ../$branch-push
done
"#;

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("action/install", install);
    suite.check("action/check", check);
}

fn install() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let release = scratch.path().join(format!("us/lockstep/releases/download/v{}", env!("CARGO_PKG_VERSION")));
    fs::create_dir_all(&release)?;
    fs::write(scratch.path().join("binary"), "the binary")?;
    let archive = binaries::archive(&scratch.path().join("binary"), "aarch64-unknown-linux-musl", &release)?;
    tools::program("curl", "curl")?;
    let install = |architecture: &str| {
        let mut script = Command::new(repository().join("action/install"));
        script.env("GITHUB_SERVER_URL", format!("file://{}", scratch.path().display()));
        script.envs([("LOCKSTEP_REPOSITORY", "us/lockstep"), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", architecture)]);
        tools::run(script.env("RUNNER_TEMP", scratch.path()).env("GITHUB_PATH", scratch.path().join("path")))
    };
    install("ARM64")?;
    let path = fs::read_to_string(scratch.path().join("path"))?;
    ensure!(fs::read_to_string(Path::new(path.trim()).join("lockstep"))? == "the binary", "{path} has another file");
    ensure!(install("X64").is_err(), "a missing download passes");
    fs::write(archive.with_added_extension("sha256"), format!("{:064}  {}\n", 0, archive.display()))?;
    ensure!(install("ARM64").is_err(), "a wrong checksum passes");
    Ok("installs the runner's archive, and refuses a missing or altered one".into())
}

fn check() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    tools::run(Command::new("bash").args(["-c", PULL_REQUESTS]).current_dir(&scratch))?;
    let programs = scratch.path().join("bin");
    fs::create_dir(&programs)?;
    fs::copy(tools::lockstep().get_program(), programs.join("lockstep"))?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&path)))?;
    let runs = [
        ("harmless", ("GITHUB_BASE_REF", "main"), 0, "::notice file=api.h,line=2"),
        ("breaking", ("GITHUB_BASE_REF", "main"), 1, "::error file=api.h,line=1"),
        ("harmless-push", ("LOCKSTEP_AGAINST", "git:v* git:HEAD~1"), 0, "(against git:v1 and git:HEAD~1)"),
        ("breaking-push", ("LOCKSTEP_AGAINST", "git:v*"), 1, "(against git:v1)"),
    ];
    for (clone, (variable, value), status, expected) in runs {
        let (mut script, summary) = (Command::new(repository().join("action/check")), scratch.path().join("summary"));
        fs::write(&summary, "")?;
        script.current_dir(scratch.path().join(clone)).env("PATH", &path).env("GITHUB_STEP_SUMMARY", &summary);
        let output = script.env_remove("GITHUB_BASE_REF").env(variable, value).output()?;
        let log = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() == Some(status) && log.contains(expected), "{clone}: {}\n{log}", output.status);
        let summary = fs::read_to_string(summary)?;
        ensure!(summary.contains("Breaking changes") == (status == 1), "{clone} has this summary:\n{summary}");
    }
    Ok("in a shallow clone, a branch behind main passes, and a break fails with its annotation and summary".into())
}
