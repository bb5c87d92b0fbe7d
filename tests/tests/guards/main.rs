//! What every guard shares, through the binary: approvals, history, and locks.

mod approvals;
mod history;
mod locks;
mod reports;

use lockstep_tests::{Sandbox, sandbox};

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
