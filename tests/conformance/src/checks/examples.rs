//! Builds and runs each example, in a copy that it may edit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::Suite;
use crate::tools::{self, repository};

/// Each crate that is used alone, and what its example prints.
const ALONE: [(&str, &str); 4] = [
    ("schema", "pub shape: Vec<i64>"),
    ("params", "Pad takes 16 bytes"),
    ("stubs", "def scale(factor: Incomplete = 2.0) -> None: ..."),
    ("headers", "pub fn area("),
];

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("examples/own-xtask", own_xtask);
    suite.check("examples/build-script", build_script);
    for (name, expected) in ALONE {
        suite.check(&format!("examples/alone-{name}"), || alone(name, expected));
    }
    suite.check("examples/cmake", cmake);
    suite.check("examples/own-template", own_template);
}

/// A fresh copy of the examples, with this repository's versions of every dependency.
fn copy() -> Result<tempfile::TempDir> {
    let copy = tempfile::Builder::new().prefix("lockstep examples ").tempdir()?;
    tools::copy(&repository().join("examples"), copy.path())?;
    fs::copy(repository().join("Cargo.lock"), copy.path().join("Cargo.lock"))?;
    edit(copy.path().join("Cargo.toml"), "\"../", &format!("\"{}/", repository().display()))?;
    Ok(copy)
}

fn edit(path: PathBuf, old: &str, new: &str) -> Result<()> {
    let text = fs::read_to_string(&path)?;
    ensure!(text.contains(old), "`{old}` is not in {}", path.display());
    Ok(fs::write(path, text.replace(old, new))?)
}

fn cargo(folder: &Path) -> Command {
    let mut cargo = tools::cargo();
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", repository().join("target/examples"));
    cargo
}

fn prints(command: &mut Command, expected: &str) -> Result<()> {
    let printed = tools::run(command)?;
    ensure!(printed.contains(expected), "{command:?} did not print `{expected}`:\n{printed}");
    Ok(())
}

fn own_xtask() -> Result<String> {
    let copy = copy()?;
    let folder = copy.path().join("own-xtask");
    tools::run(cargo(&folder).args(["xtask", "codegen"]))?;
    tools::run(cargo(&folder).args(["xtask", "check-schema"]))?;
    ensure!(fs::read_to_string(folder.join("generated/checkpoint.rs"))?.contains("pub struct Checkpoint"));
    edit(folder.join("checkpoint.py"), "step: int", "step: str")?;
    let broken = cargo(&folder).args(["xtask", "check-schema"]).output()?;
    ensure!(broken.status.code() == Some(1), "a changed type ended with {}", broken.status);
    Ok("generates, and refuses a changed type".into())
}

fn build_script() -> Result<String> {
    let copy = copy()?;
    let folder = copy.path().join("build-script");
    let sources = fs::read_dir(&folder)?.count();
    prints(cargo(&folder).arg("run"), "window 2")?;
    let again = tools::run(cargo(&folder).args(["build", "--message-format=json"]))?;
    ensure!(again.contains(r#""fresh":true"#) && !again.contains(r#""fresh":false"#), "a second build did work");
    edit(folder.join("pool.py"), ", 2)", ", 3)")?;
    prints(cargo(&folder).arg("run"), "window 3")?;
    ensure!(fs::read_dir(&folder)?.count() == sources, "the build wrote beside its sources");
    Ok("a second build does nothing, and an edit is seen".into())
}

fn alone(name: &str, expected: &str) -> Result<String> {
    let copy = copy()?;
    let folder = copy.path().join("alone").join(name);
    prints(cargo(&folder).arg("run"), expected)?;
    let tree = tools::run(cargo(&folder).args(["tree", "--edges=normal", "--prefix=none", "--format={p}"]))?;
    let packages: std::collections::BTreeSet<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    let others = ALONE.iter().filter(|(other, _)| *other != name).map(|(other, _)| format!("lockstep-{other}"));
    let python = (name == "headers").then_some("rustpython-parser");
    for needless in others.chain(["clap", "anyhow"].into_iter().chain(python).map(String::from)) {
        ensure!(!packages.contains(needless.as_str()), "it pulls in {needless}");
    }
    Ok(format!("runs with {} dependencies", packages.len() - 1))
}

fn cmake() -> Result<String> {
    let copy = copy()?;
    let (source, build) = (copy.path().join("cmake"), copy.path().join("build"));
    let mut configure = tools::program("cmake", "cmake")?;
    configure.args(["-G", "Ninja", "-S"]).arg(&source).arg("-B").arg(&build);
    let mut ninja = tools::program("ninja", "ninja-build")?;
    ninja.current_dir(&build);
    tools::run(configure.arg(format!("-DLOCKSTEP={}", tools::lockstep().get_program().display())))?;

    tools::run(&mut ninja)?;
    prints(&mut Command::new(build.join("example")), "window 2")?;
    prints(&mut ninja, "no work to do")?;

    fs::write(source.join("plugins/added.py"), "LIMIT = 1\n")?;
    ensure!(!tools::run(&mut ninja)?.contains("main.cpp"), "an unchanged header was compiled again");
    ensure!(build.join("generated/stubs/plugins/added.pyi").exists(), "a new input was not seen");
    fs::remove_file(source.join("plugins/added.py"))?;
    tools::run(&mut ninja)?;
    ensure!(!build.join("generated/stubs/plugins/added.pyi").exists(), "a removed input was not seen");

    edit(source.join("pool.py"), ", 2)", ", 3)")?;
    tools::run(&mut ninja)?;
    prints(&mut Command::new(build.join("example")), "window 3")?;
    prints(&mut ninja, "no work to do")?;
    Ok("a second build does nothing; new, removed and edited inputs are seen".into())
}

fn own_template() -> Result<String> {
    let copy = copy()?;
    let folder = copy.path().join("own-template");
    tools::run(tools::lockstep().arg("codegen").current_dir(&folder))?;
    let page = fs::read_to_string(folder.join("generated/reference.md"))?;
    ensure!(page == "# Format 1.1\n\n## Checkpoint\n\n- `step`\n- `loss`\n", "it rendered:\n{page}");
    Ok("renders a page from the schema's model".into())
}
