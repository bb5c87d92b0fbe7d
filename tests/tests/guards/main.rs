//! What every guard shares, through the binary: approvals, history, and locks.

mod approvals;
mod baselines;
mod history;
mod init;
mod locks;
mod moves;
mod reports;
mod scope;
mod stored;
mod story;

use lockstep_tests::{Run, Sandbox, sandbox};

/// A schema with no version, and one class whose first field is on line 5.
fn class(name: &str, fields: &[&str]) -> String {
    let fields: String = fields.iter().map(|field| format!("    {field}\n")).collect();
    format!("from dataclasses import dataclass\nfrom typing import *\n@dataclass\nclass {name}:\n{fields}")
}

fn param(ty: &str) -> String {
    format!("pdef('Pump').add_fields('{ty}', 'rpm', 900)\n")
}

/// A manifest of jobs that are each given as one line.
fn manifest(jobs: &[&str]) -> String {
    let jobs = jobs.iter().enumerate().map(|(index, job)| format!("  job{index}:\n    {job}\n"));
    format!("jobs:\n{}", jobs.collect::<String>())
}

/// A project with `s.py` and `p.py`, after its first `codegen`.
fn generated(jobs: &[&str], fields: &[&str]) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("s.py", class("A", fields)).write("p.py", param("int32")).write("codegen.yaml", manifest(jobs));
    sandbox.run(&["codegen"]).exits(0);
    sandbox
}

/// Runs `lockstep` with the words of `line`.
fn run(sandbox: &Sandbox, line: &str) -> Run {
    run_in(sandbox, "", line)
}

fn run_in(sandbox: &Sandbox, folder: &str, line: &str) -> Run {
    Run::of(sandbox.command(&Vec::from_iter(line.split(' '))).current_dir(sandbox.path(folder)))
}

#[track_caller]
fn git(sandbox: &Sandbox, line: &str) {
    sandbox.git("", &Vec::from_iter(line.split(' ')));
}

/// Replaces text that the file must hold.
#[track_caller]
fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "`{old}` is not in {file}:\n{text}");
    sandbox.write(file, text.replace(old, new));
}

/// Moves a file or a folder without telling git.
fn rename(sandbox: &Sandbox, old: &str, new: &str) {
    std::fs::create_dir_all(sandbox.path(new).parent().unwrap()).unwrap();
    std::fs::rename(sandbox.path(old), sandbox.path(new)).unwrap();
}

/// A repository whose branch `main` has these files.
fn repository(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = sandbox!();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox.git("", &["init", "--initial-branch=main"]).commit("");
    sandbox
}

/// Asserts that the command passes, and fails once `x: int` in `file` is `x: str`.
#[track_caller]
fn sees_a_break_in(sandbox: &Sandbox, file: &str, check: impl Fn() -> Run) -> Run {
    let passed = check().exits(0);
    edit(sandbox, file, "x: int", "x: str");
    check().exits(1).says("from `int` to `str`");
    edit(sandbox, file, "x: str", "x: int");
    passed
}
