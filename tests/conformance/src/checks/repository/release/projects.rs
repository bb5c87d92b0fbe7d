//! The release's example project, whose locks, ledger and outputs its binary wrote, taken over by today's.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::programs::Compiler;
use super::{checkout, script};
use crate::tools;

const LOCKS: [&str; 2] = ["schemas/schema/graph.yaml", "schemas/params/operators.yaml"];

pub(super) fn upgrade() -> Result<String> {
    let (release, compiler) = (checkout()?, Compiler::new()?);
    let root = release.path();
    let lockstep = |arguments: &[&str]| tools::run(tools::lockstep().args(arguments).current_dir(root));
    let locks = || LOCKS.map(|lock| fs::read(root.join(lock)).ok());
    let (old_locks, old_bytes) = (locks(), run_callers(root, &compiler)?);

    lockstep(&["check-schema"])?;
    let report = lockstep(&["codegen", "--format", "json"])?;
    ensure!(!report.contains("replaced-foreign-text"), "the ledger's digests were not recognised:\n{report}");
    lockstep(&["codegen", "--check"])?;
    ensure!(locks() == old_locks, "a lock was rewritten, though its input had not changed");
    ensure!(run_callers(root, &compiler)? == old_bytes, "the generated Python stores other bytes");

    // The released locks must still guard.
    let breaks = [
        ("schemas/schema/graph.py", "= \"unknown\"", "= \"other\""),
        ("schemas/params/operators.py", "'uint64', 'seed'", "'uint32', 'seed'"),
    ];
    for (file, old, new) in breaks {
        let text = fs::read_to_string(root.join(file))?;
        fs::write(root.join(file), text.replace(old, new))?;
        let status = tools::lockstep().arg("codegen").current_dir(root).output()?.status;
        ensure!(status.code() == Some(1), "a break in {file} ended with {status}");
        fs::write(root.join(file), text)?;
    }

    let cmake = root.join("examples/cmake");
    tools::run(tools::lockstep().arg("codegen").current_dir(&cmake))?;
    tools::run(tools::program("g++", "g++")?.args(["-std=c++17", "-fsyntax-only", "main.cpp"]).current_dir(cmake))?;
    Ok("its locks and ledger hold, and its callers in Rust, Python and C++ work with today's outputs".into())
}

/// Compiles the Rust caller, and returns what the Python one prints.
fn run_callers(root: &Path, compiler: &Compiler) -> Result<String> {
    fs::copy(script("caller.rs"), root.join("caller.rs"))?;
    compiler.check(&root.join("caller.rs"), "--crate-type=lib", root)?;
    let mut python = Command::new(tools::python("3.12")?);
    tools::run(python.arg("-B").arg(script("caller.py")).env("PYTHONPATH", root.join("schemas/params")))
}
