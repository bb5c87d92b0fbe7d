use lockstep_tests::sandbox;

use crate::{changes_nothing, project};

#[test]
fn init_writes_a_manifest_that_runs_and_never_replaces_one() {
    let sandbox = sandbox!();
    sandbox.run(&["init"]).exits(0).says("wrote codegen.yaml");
    sandbox.run(&["codegen"]).exits(0).says("no jobs");
    changes_nothing(&sandbox, || sandbox.run(&["init"]).exits(2).says("exists already"));
}

#[test]
fn the_starter_s_jobs_are_valid_once_uncommented() {
    let sandbox = sandbox!();
    sandbox.run(&["init"]).exits(0);
    let starter = sandbox.read("codegen.yaml").replace("\n  # ", "\n  ");
    let report = sandbox.write("codegen.yaml", starter).run(&["codegen", "--format", "json"]).exits(2).json();
    let diagnostics = report["diagnostics"].as_array().unwrap();
    assert!(diagnostics.len() >= 4, "{report:#}");
    assert!(diagnostics.iter().all(|diagnostic| diagnostic["code"] == "unreadable"), "{report:#}");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox!().run(&["completions", shell]).exits(0).stdout;
        assert!(script.contains("check-schema") && script.contains("list-outputs"), "{shell}");
    }
}

#[test]
fn bad_usage_exits_2() {
    sandbox!().run(&[]).exits(2).says("Usage: lockstep");
    sandbox!().run(&["codgen"]).exits(2).says("codegen");
    sandbox!().run(&["codegen", "--depfile", "x.d"]).exits(2).says("--stamp");
}

#[test]
fn bad_input_is_reported_as_json_too() {
    let sandbox = project(&[]);
    let report = sandbox.write("model.py", "\nx = = 1").run(&["check-schema", "model.py", "--format", "json"]).exits(2);
    let report = report.json();
    assert_eq!((&report["passed"], &report["diagnostics"][0]["line"]), (&false.into(), &2.into()));
}

#[test]
fn explain_knows_codes_that_are_no_rules() {
    lockstep_tests::snapshot!("explain_code", sandbox!().run(&["explain", "lock-lost"]).exits(0).stdout);
    sandbox!().run(&["explain", "output-clahs"]).exits(2).says("did you mean `output-clash`");
}
