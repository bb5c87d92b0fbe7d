//! The manifest, the writing of files and the commands around them.

mod build_systems;
mod commands;
#[cfg(unix)]
mod faults;
mod ledger;
mod manifest;
mod manual;
mod outputs;
mod own_project;
mod protection;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use lockstep_tests::{Sandbox, sandbox};

/// A schema with one class.
fn schema(class: &str) -> String {
    format!("from dataclasses import dataclass\n\nSCHEMA_VERSION = (1, 1)\n\n@dataclass\nclass {class}:\n    x: int\n")
}

/// A job that makes Rust from `model.py`.
fn job(name: &str, output: &str) -> String {
    format!("  {name}:\n    schema:\n      input: model.py\n      target: rust\n      output: {output}\n")
}

const GUARD: &str = "  guard:\n    check-schema:\n      input: model.py\n";

fn manifest(jobs: &[&str]) -> String {
    format!("jobs:\n{}", jobs.concat())
}

/// A folder with `model.py`, which defines `Old`, and a manifest of these jobs.
fn project(jobs: &[&str]) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("model.py", schema("Old")).write("codegen.yaml", manifest(jobs));
    sandbox
}

/// Every file in the sandbox, with its bytes.
fn snapshot(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    fn visit(root: &Path, folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                visit(root, &path, files);
            } else {
                files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
            }
        }
    }
    let mut files = BTreeMap::new();
    visit(&sandbox.path(""), &sandbox.path(""), &mut files);
    files
}

/// Asserts that no file is made, changed or removed by `action`.
#[track_caller]
fn changes_nothing<T>(sandbox: &Sandbox, action: impl FnOnce() -> T) -> T {
    let before = snapshot(sandbox);
    let result = action();
    let after = snapshot(sandbox);
    assert!(before == after, "{:?} became {:?}", before.keys(), after.keys());
    result
}

/// As an editor on Windows saves it.
fn with_bom_and_crlf(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}
