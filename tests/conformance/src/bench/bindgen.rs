//! `lockstep-bindgen` beside bindgen, each as the dependency of one small program in Cargo's unoptimised profile.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Bench;
use crate::checks::headers::libraries;
use crate::tools;

/// No formatter runs, since rustfmt would cost both the same.
const MAIN: &str = "fn main() {
    let builder = bindgen::builder().header(std::env::args().nth(1).unwrap()).formatter(bindgen::Formatter::None);
    print!(\"{}\", builder.generate().unwrap());
}";

pub(super) fn run(bench: &Bench<'_>) {
    bench.group("bindgen/cold-build", || {
        let folder = tempfile::tempdir()?;
        let [ours, theirs] = programs(folder.path())?;
        let cold = |program: &Path| {
            if program.join("target").exists() {
                fs::remove_dir_all(program.join("target"))?;
            }
            Ok(build(program))
        };
        bench.compare("cargo build", &|| cold(&ours), &[("bindgen", &|| cold(&theirs))])
    });
    bench.group("bindgen/generating", || {
        let folder = tempfile::tempdir()?;
        let [ours, theirs] = programs(folder.path())?;
        tools::run(&mut build(&ours))?;
        tools::run(&mut build(&theirs))?;
        for library in libraries::ALL {
            let header = library.subject()?.path;
            let generate = |program: &Path| {
                let mut command = Command::new(program.join("target/debug/generate"));
                command.arg(&header);
                Ok(command)
            };
            bench.compare(library.name, &|| generate(&ours), &[("bindgen", &|| generate(&theirs))])?;
        }
        Ok(())
    });
}

/// Two packages that differ in one line, with their dependencies downloaded.
fn programs(folder: &Path) -> Result<[PathBuf; 2]> {
    let ours = format!("{{ package = \"lockstep-bindgen\", path = {:?} }}", tools::repository().join("crates/bindgen"));
    let package = |name: &str, dependency: &str| -> Result<PathBuf> {
        let package = folder.join(name);
        fs::create_dir_all(package.join("src"))?;
        // A build script's dependencies get no debug information.
        let manifest = "[package]\nname = \"generate\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\ndebug = false";
        fs::write(package.join("Cargo.toml"), format!("{manifest}\n[dependencies]\nbindgen = {dependency}\n"))?;
        fs::write(package.join("src/main.rs"), MAIN)?;
        tools::run(tools::cargo().arg("fetch").current_dir(&package))?;
        Ok(package)
    };
    Ok([package("ours", &ours)?, package("theirs", "\"0.73\"")?])
}

fn build(package: &Path) -> Command {
    let mut command = tools::cargo();
    command.args(["build", "--offline", "--target-dir", "target"]).env("CARGO_INCREMENTAL", "0").current_dir(package);
    command
}
