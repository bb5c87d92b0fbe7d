//! This repository's own manifest.

use std::fs;

use lockstep_codegen::Project;
use lockstep_tests::{Sandbox, repository, sandbox};

use crate::{changes_nothing, snapshot, with_bom_and_crlf};

fn copy() -> Sandbox {
    let sandbox = sandbox!();
    for name in ["codegen.yaml", "codegen.ledger", "schemas"] {
        sandbox.copy(repository().join(name), name);
    }
    sandbox
}

#[test]
fn its_outputs_and_locks_are_fresh() {
    let report = Project::load(repository().join("codegen.yaml")).unwrap().check().unwrap();
    assert!(report.passed() && report.outputs().count() > 0, "{report}");
}

#[test]
fn the_types_of_lockstep_s_own_ledger_and_locks_are_as_their_locks_say() {
    let report = Project::load(repository().join("schemas/formats/codegen.yaml")).unwrap().check().unwrap();
    assert!(report.passed(), "{report}");
}

#[test]
fn the_manifest_s_json_schema_is_fresh() {
    let committed = fs::read_to_string(repository().join("docs/codegen.schema.json")).unwrap();
    let is_fresh = sandbox!().run(&["manifest-schema"]).exits(0).stdout == committed;
    assert!(is_fresh, "run `cargo xtask manifest-schema > docs/codegen.schema.json`");
}

#[test]
fn its_outputs_do_not_depend_on_threads_folders_or_how_files_were_saved() {
    let sandbox = copy();
    let outputs = sandbox.run(&["codegen", "--list-outputs"]).exits(0).stdout;
    for path in snapshot(&sandbox).into_keys() {
        sandbox.write(&path, with_bom_and_crlf(&sandbox.read(&path)));
    }
    changes_nothing(&sandbox, || sandbox.run(&["codegen"]).exits(0));
    for threads in ["1", "7"] {
        outputs.lines().for_each(|output| fs::remove_file(sandbox.path(output)).unwrap());
        lockstep_tests::Run::of(sandbox.command(&["codegen"]).env("RAYON_NUM_THREADS", threads)).exits(0);
        for output in outputs.lines() {
            assert!(sandbox.read(output) == fs::read_to_string(repository().join(output)).unwrap(), "{output}");
        }
    }
}
