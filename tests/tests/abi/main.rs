//! `check-header`, end to end.

mod branches;
mod cases;
mod cpp;
mod folders;
mod history;
mod locks;
mod versions;

use lockstep_tests::{Run, Sandbox};
use serde_json::Value;

/// Runs `check-header` with the arguments that `line` holds between spaces.
fn check(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(&["check-header"].into_iter().chain(line.split_whitespace()).collect::<Vec<_>>())
}

fn findings(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    let run = check(sandbox, &format!("{line} --format json"));
    assert_ne!(run.status, Some(2), "{}", run.stdout);
    run.json()["findings"].as_array().unwrap().clone()
}

fn rules(sandbox: &Sandbox, line: &str) -> Vec<String> {
    findings(sandbox, line).iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}
