use std::fs;

use lockstep_tests::{repository, sandbox, snapshot};

use crate::{class, generated, manifest, param};

const SCHEMA: &str = "check-schema: {input: s.py}";
const PARAMS: &str = "check-params: {inputs: [p.py]}";
const THRIFT: &str = "schema: {input: ./s.py, target: thrift, output: gen/ids.thrift}";

#[test]
fn an_edited_params_lock_is_refused_but_another_layout_is_no_edit() {
    let sandbox = generated(&[PARAMS], &[]);
    let lock = sandbox.read("p.yaml");
    let reformatted = format!("---\n{lock}").replace("- {name", "- { name").replace("params:", "# A comment.\nparams:");
    sandbox.write("p.yaml", &reformatted).run(&["codegen", "--check"]).exits(0);

    let edited = lock.replace("int32", "float32");
    let unsealed: String = edited.split_inclusive('\n').filter(|line| !line.starts_with("# checksum")).collect();
    for text in [edited, unsealed] {
        sandbox.write("p.py", param("float32")).write("p.yaml", text).run(&["codegen"]).exits(1).says("lock-edited");
    }
}

#[test]
fn a_params_lock_from_before_checksums_passes_and_gets_one_from_an_update() {
    let sandbox = sandbox!();
    sandbox.copy(repository().join("tests/cases/stored/0.1.0"), "");
    sandbox.run(&["check-params", "ops.py"]).exits(0).says("has no checksum yet");
    let body = sandbox.read("ops.yaml").split_once('\n').unwrap().1.to_owned();
    sandbox.run(&["check-schema", "--update"]).exits(0).says("wrote ops.yaml");
    assert_eq!(sandbox.read("ops.yaml").split_once(">>\n").unwrap().1, body);
    assert!(!sandbox.run(&["check-params", "ops.py"]).exits(0).stderr.contains("checksum"));
}

#[test]
fn ids_are_checked_against_the_manifests_own_thrift_output() {
    for guard in [SCHEMA, "schema: {input: s.py, target: lock, output: s.yaml}"] {
        let sandbox = generated(&[guard, THRIFT], &["x: Annotated[int, 1]"]);
        sandbox.write("s.py", class("A", &["x: Annotated[int, 2]"]));
        for command in [&["codegen"][..], &["codegen", "job1"], &["check-schema"]] {
            sandbox.run(command).exits(1).says("changed id from 1 to 2 (against s.yaml and gen/ids.thrift)");
        }
    }
}

#[test]
fn a_thrift_key_must_name_a_file_or_an_output() {
    let sandbox =
        generated(&["check-schema: {input: s.py, thrift: gen/ids.thrift}", THRIFT], &["x: Annotated[int, 1]"]);
    sandbox.write("codegen.yaml", manifest(&["check-schema: {input: s.py, thrift: typo.thrift}", THRIFT]));
    sandbox.run(&["codegen"]).exits(2).says("no job writes it").says("codegen.yaml:3:");
}

#[test]
fn a_lost_lock_is_an_error_until_an_update() {
    for (job, lock) in
        [(SCHEMA, "s.yaml"), (PARAMS, "p.yaml"), ("check-schema: {input: s.py, against: [old.py]}", "s.yaml")]
    {
        let sandbox = generated(&[], &["x: int"]);
        sandbox.write("old.py", sandbox.read("s.py")).write("codegen.yaml", manifest(&[job]));
        sandbox.run(&["check-schema", "s.py", "--update"]).exits(0);
        sandbox.run(&["codegen"]).exits(0);
        fs::remove_file(sandbox.path(lock)).unwrap();
        for command in [&["codegen"][..], &["codegen", "job0"], &["codegen", "--check"], &["check-schema"]] {
            sandbox.run(command).exits(1).says("lock-lost");
        }
        sandbox.run(&["check", "job0", "--update"]).exits(0);
        sandbox.run(&["codegen", "--check"]).exits(0);
    }
}

#[test]
fn a_lock_that_a_rename_leaves_behind_is_an_error_until_it_follows() {
    let sandbox = generated(&[SCHEMA], &["x: int"]);
    sandbox.write("t.py", class("A", &["x: str"])).write("codegen.yaml", manifest(&["check-schema: {input: t.py}"]));
    snapshot!("lock_left_behind", sandbox.run(&["codegen"]).exits(1).stderr);
    fs::rename(sandbox.path("s.yaml"), sandbox.path("t.yaml")).unwrap();
    sandbox.run(&["codegen"]).exits(1).says("field-type-changed");
    sandbox.write("t.py", class("A", &["x: int"])).run(&["codegen"]).exits(0);
    assert!(sandbox.read("codegen.ledger").ends_with("locks:\n- t.yaml\n"));
}

#[test]
fn so_is_one_that_a_new_first_input_or_a_rename_in_two_steps_leaves_behind() {
    let sandbox = generated(&[PARAMS], &[]);
    sandbox.write("codegen.yaml", "jobs: {}").run(&["codegen"]).exits(0).says("guards nothing");
    sandbox.write("common.py", "pdef('Q')").write("p.py", param("float32"));
    sandbox.write("codegen.yaml", manifest(&["check-params: {inputs: [common.py, p.py]}"]));
    sandbox.run(&["codegen"]).exits(1).says("lock-left-behind");
    sandbox.run(&["check", "job0", "--update"]).exits(0);
    fs::remove_file(sandbox.path("p.yaml")).unwrap();
    sandbox.run(&["check", "--update"]).exits(0);
    assert_eq!(sandbox.run(&["codegen"]).exits(0).stderr, "common.py: ok (no bump needed), 2 params guarded\n");
}

#[test]
fn a_ledger_from_before_it_listed_locks_is_not_stale() {
    let sandbox = generated(&[SCHEMA, THRIFT], &["x: Annotated[int, 1]"]);
    let ledger = sandbox.read("codegen.ledger");
    sandbox.write("codegen.ledger", ledger.split_once("locks:").unwrap().0).run(&["codegen", "--check"]).exits(0);
    sandbox.run(&["codegen"]).exits(0);
    assert_eq!(sandbox.read("codegen.ledger"), ledger);
}

#[test]
fn watch_writes_outputs_but_moves_neither_a_lock_nor_the_ids() {
    let rust = "schema: {input: s.py, target: rust, output: s.rs}";
    let sandbox = generated(&[SCHEMA, THRIFT, rust], &["x: Annotated[int, 1]"]);
    let stored = || [sandbox.read("s.yaml"), sandbox.read("gen/ids.thrift")];
    let (before, watcher) = (stored(), sandbox.watch());
    watcher.wait_for("ok");
    sandbox.write("s.py", class("A", &["x: Annotated[int, 1]", "y: Annotated[int, 2] = 0"]));
    watcher.wait_for("`--watch` leaves it as it is");
    assert_eq!((stored(), sandbox.read("s.rs").contains("pub y")), (before, true));
    drop(watcher);
    assert!(!sandbox.run(&["codegen"]).exits(0).says("wrote s.yaml").stderr.contains("warning"));
}

#[test]
fn the_command_that_updates_a_lock_names_the_same_manifest() {
    let sandbox = sandbox!();
    sandbox.write("my app/s.py", class("A", &["x: int"])).write("my app/jobs.yaml", manifest(&[SCHEMA]));
    let run = sandbox.run(&["check-schema", "--manifest", "my app/jobs.yaml"]).exits(1);
    run.says("run `lockstep check --update --manifest 'my app/jobs.yaml'`");
}
