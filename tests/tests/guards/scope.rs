//! A run never guards less than its lock or its manifest does without saying so.

use std::fs;

use lockstep_tests::sandbox;

use crate::{class, edit, generated, manifest, run, run_in};

const FULL: &str = "check-schema: {input: s.py, compatibility: full}";

#[test]
fn naming_an_input_uses_its_job_s_options() {
    let sandbox = generated(&[FULL], &["x: int"]);
    let lock = sandbox.read("s.yaml");
    sandbox.write("s.py", class("A", &["x: Optional[int]"])).write("sub/notes.txt", "");
    run(&sandbox, "check-schema ./s.py --update").exits(1);
    run_in(&sandbox, "sub", "check-schema ../s.py --update").exits(1);
    run(&sandbox, "check-schema s.py --compatibility backward --update").exits(1);
    assert_eq!(sandbox.read("s.yaml"), lock);
}

#[test]
fn a_manifest_beside_the_input_counts_and_flags_keep_their_own_paths() {
    let sandbox = sandbox!();
    let job = "check-header: {input: api.h, define: [PUBLIC], approve: [{rule: c-function-removed, at: stop, reason: unused}]}";
    let api = |functions| format!("#include <id.h>\n#ifdef PUBLIC\n{functions}\n#endif\n");
    sandbox.write("lib/codegen.yaml", manifest(&[job])).write("ids/id.h", "typedef int id;\n");
    sandbox.write("lib/api.h", api("id run(void);")).write("old.h", api("id run(void); int stop(void);"));
    let line = "check-header lib/api.h -I ids --against old.h";
    run(&sandbox, line).exits(0).says("approved: unused");
    run(&sandbox, &format!("{line} --lock mine.yaml --update")).exits(0);
    assert!(sandbox.path("mine.yaml").exists() && !sandbox.path("lib/codegen.ledger").exists());
}

#[test]
fn a_job_s_lock_is_written_with_the_job_s_options() {
    let sandbox = generated(&[FULL], &["x: int"]);
    sandbox.write("s.py", class("A", &["x: int", "y: int = 0"]));
    run(&sandbox, "check-schema s.py --strict --update").exits(0).says("follows the job's keys and not `--strict`");
    run(&sandbox, "check").exits(0);
}

#[test]
fn another_tool_s_manifest_is_passed_over_and_a_broken_one_is_not() {
    let sandbox = generated(&[FULL], &["x: int"]);
    edit(&sandbox, "codegen.yaml", "full", "ful");
    run(&sandbox, "check-schema s.py").exits(2).says("did you mean `full`");
    sandbox.write("codegen.yaml", "schema: api.graphql\ngenerates: {}\n");
    run(&sandbox, "check-schema s.py --compatibility full").exits(0);
}

#[test]
fn a_routine_update_does_not_restart_another_job_s_lost_lock() {
    let sandbox = generated(&["check-schema: {input: s.py}", "check-params: {inputs: [p.py]}"], &["x: int"]);
    fs::remove_file(sandbox.path("p.yaml")).unwrap();
    sandbox.write("s.py", class("A", &["x: int", "y: int = 0"]));
    for line in ["check-schema --update", "check --update"] {
        run(&sandbox, line).exits(1).says("lock-lost").says("run `lockstep check job1 --update`");
    }
    run(&sandbox, "check job0 --update").exits(0);
    run(&sandbox, "check --update").exits(1).says("lock-lost");
    run(&sandbox, "check job1 --update").exits(0).says("wrote p.yaml");

    let sandbox = generated(&["check-schema: {input: s.py}"], &["x: int"]);
    fs::remove_file(sandbox.path("s.yaml")).unwrap();
    run(&sandbox, "check --update").exits(0).says("warning[lock-lost]: the lock `s.yaml` starts anew");
}

#[test]
fn guarding_nothing_is_an_error() {
    let sandbox = sandbox!();
    sandbox.write("m/a.py", "X = 1\n").write("v.py", "SCHEMA_VERSION = (1, 1)\n");
    sandbox.write("api.h", "#ifdef __NEVER__\n#endif\n").commit("");
    for command in
        ["check-schema m", "check-schema m/a.py", "check-schema v.py", "check-header api.h", "check-params m/a.py"]
    {
        run(&sandbox, &format!("{command} --against git:HEAD")).exits(2);
        run(&sandbox, &format!("{command} --update")).exits(2);
    }
    sandbox.write("codegen.yaml", manifest(&["inspect: {input: v.py, output: v.json}"]));
    run(&sandbox, "check").exits(2).says("the manifest has no guard");
    run(&sandbox, "check job0").exits(2).says("the job `job0` is no guard");
}

#[test]
fn so_is_a_search_folder_that_does_not_exist() {
    let sandbox = sandbox!();
    sandbox.write("s.py", class("A", &["x: int"])).write("api.h", "int run(void);\n").write("libs/notes.txt", "");
    for command in ["check-schema s.py --python-path", "check-header api.h -I", "check-header api.h --isystem"] {
        run(&sandbox, &format!("{command} lbis --update")).exits(2).says("the search folder `lbis` does not exist");
        run(&sandbox, &format!("{command} libs --update --dry-run")).exits(0);
    }
}
