use lockstep_tests::{Sandbox, cases, sandbox};

use crate::{GUARD, changes_nothing, job, manifest, project, with_bom_and_crlf};

/// A project that has generated `kept.rs`, `gen/deep/gone.rs` and a lock, and now only makes the first.
fn after_dropping_jobs() -> Sandbox {
    let kept = job("kept", "kept.rs");
    let sandbox = project(&[GUARD, &kept, &job("gone", "gen/deep/gone.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    sandbox.write("codegen.yaml", manifest(&[&kept]));
    sandbox
}

#[test]
fn an_orphan_is_reported_and_removed_but_a_lock_stays() {
    let sandbox = after_dropping_jobs();
    sandbox.write("gen/mine.rs", "");
    changes_nothing(&sandbox, || sandbox.run(&["codegen", "--check"]).exits(1).says("no job makes `gen/deep/gone.rs`"));
    sandbox.run(&["codegen"]).exits(0).says("removed gen/deep/gone.rs");
    assert!(!sandbox.path("gen/deep").exists() && !sandbox.read("codegen.ledger").contains("gone.rs"));
    assert!(sandbox.path("model.yaml").exists() && sandbox.path("gen/mine.rs").exists());
    sandbox.run(&["codegen", "--check"]).exits(0);
}

#[test]
fn an_edited_orphan_stays() {
    let sandbox = after_dropping_jobs();
    sandbox.write("gen/deep/gone.rs", "my work");
    sandbox.run(&["codegen", "--check"]).exits(1).says("it was edited");
    sandbox.run(&["codegen"]).exits(0).says("it was edited");
    assert_eq!(sandbox.read("gen/deep/gone.rs"), "my work");
    sandbox.run(&["codegen", "--check"]).exits(0);
}

#[test]
fn line_ends_are_no_edit() {
    let sandbox = after_dropping_jobs();
    sandbox.write("gen/deep/gone.rs", with_bom_and_crlf(&sandbox.read("gen/deep/gone.rs")));
    sandbox.run(&["codegen"]).exits(0).says("removed gen/deep/gone.rs");
}

#[test]
fn a_run_of_named_jobs_removes_and_forgets_nothing() {
    let sandbox = after_dropping_jobs();
    changes_nothing(&sandbox, || sandbox.run(&["codegen", "kept"]).exits(0));
}

#[test]
fn an_output_that_became_an_input_stays() {
    let sandbox = after_dropping_jobs();
    let uses_it = job("kept", "kept.rs").replace("target: rust", "template: gen/deep/gone.rs");
    sandbox.write("codegen.yaml", manifest(&[&uses_it])).run(&["codegen"]).exits(0);
    assert_eq!(sandbox.read("gen/deep/gone.rs"), sandbox.read("kept.rs"));
}

#[test]
fn a_lock_made_as_a_target_is_never_pruned() {
    let sandbox = project(&[&job("lock", "stored.yaml").replace("rust", "lock")]);
    sandbox.run(&["codegen"]).exits(0);
    sandbox.write("codegen.yaml", "jobs: {}").run(&["codegen"]).exits(0);
    assert!(sandbox.read("stored.yaml").contains("Old"));
}

#[test]
fn a_damaged_or_newer_ledger_stops_the_run() {
    let sandbox = after_dropping_jobs();
    for (text, cause) in [("format: 2\n", "upgrade"), ("format: 1\n<<<<<<< HEAD\noutputs: {}\n", "restore the ledger")]
    {
        sandbox.write("codegen.ledger", text);
        changes_nothing(&sandbox, || sandbox.run(&["codegen"]).exits(2).says("codegen.ledger:").says(cause));
    }
}

/// Each folder is frozen as a release wrote it: add one for a new format, and never edit one.
#[test]
fn what_the_first_release_stored_still_opens() {
    for stored in cases("stored", "0.1.0") {
        let sandbox = sandbox!();
        sandbox.copy(&stored, "");
        changes_nothing(&sandbox, || sandbox.run(&["check-schema"]).exits(0).says("model.py: ok").says("ops.py: ok"));
        sandbox.run(&["codegen"]).exits(0).says("removed orphan.txt");
    }
}
