//! The release's example project, whose locks, ledger and outputs its binary wrote, taken over by today's.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::programs::Compiler;
use super::{Release, script};
use crate::tools;

/// A file of the project, text in it, and what breaks it there.
const BREAKS: &[[&str; 3]] = &[
    ["schemas/schema/graph.py", "= \"unknown\"", "= \"other\""],
    ["schemas/params/operators.py", "'uint64', 'seed'", "'uint32', 'seed'"],
    ["schemas/models/orders.py", "user_id: int", "user_id: str"],
    ["schemas/headers/runtime.h", "int rt_run(", "double rt_run("],
];

pub(super) fn upgrade(release: &Release) -> Result<String> {
    let (release, compiler) = (release.checkout()?, Compiler::new()?);
    let root = release.path();
    let lockstep = |arguments: &[&str]| tools::run(tools::lockstep().args(arguments).current_dir(root));
    let old_bytes = run_callers(root, &compiler)?;

    lockstep(&["check-schema"])?;
    let stopped = stop_breaks(root)?;
    let report = lockstep(&["codegen", "--format", "json"])?;
    ensure!(!report.contains("replaced-foreign-text"), "the ledger's digests were not recognised:\n{report}");
    lockstep(&["codegen", "--check"])?;
    ensure!(run_callers(root, &compiler)? == old_bytes, "the generated Python stores other bytes");
    lockstep(&["check-schema", "--update"])?;
    stop_breaks(root)?;

    let cmake = root.join("examples/cmake");
    tools::run(tools::lockstep().arg("codegen").current_dir(&cmake))?;
    tools::run(tools::program("g++", "g++")?.args(["-std=c++17", "-fsyntax-only", "main.cpp"]).current_dir(cmake))?;
    Ok(format!("its locks stop {stopped} breaks, and its callers in Rust, Python and C++ work with today's outputs"))
}

/// Breaks each input that has a lock, one at a time, and counts them.
fn stop_breaks(root: &Path) -> Result<usize> {
    let mut count = 0;
    for [file, old, new] in BREAKS.iter().filter(|[file, ..]| root.join(file).with_extension("yaml").exists()) {
        let text = fs::read_to_string(root.join(file))?;
        fs::write(root.join(file), text.replace(old, new))?;
        let status = tools::lockstep().arg("check").current_dir(root).output()?.status;
        ensure!(status.code() == Some(1), "a break in {file} ended with {status}");
        fs::write(root.join(file), text)?;
        count += 1;
    }
    ensure!(count > 0, "the release has no lock");
    Ok(count)
}

/// Compiles the Rust caller, and returns what the Python one prints.
fn run_callers(root: &Path, compiler: &Compiler) -> Result<String> {
    fs::copy(script("caller.rs"), root.join("caller.rs"))?;
    compiler.check(&root.join("caller.rs"), "--crate-type=lib", root)?;
    let mut python = Command::new(tools::python("3.12")?);
    tools::run(python.arg("-B").arg(script("caller.py")).env("PYTHONPATH", root.join("schemas/params")))
}
