use lockstep_tests::{repository, sandbox};

use crate::{class, generated, manifest, param};

const SCHEMA: &str = "check-schema: {input: s.py}";
const PARAMS: &str = "check-params: {inputs: [p.py]}";
const THRIFT: &str = "schema: {input: ./s.py, target: thrift, output: gen/ids.thrift}";

#[test]
fn an_edited_params_lock_is_refused_but_another_layout_is_no_edit() {
    let sandbox = generated(&[PARAMS], &[]);
    let lock = sandbox.read("p.yaml");
    let reformatted = lock.replace("- {name", "- { name").replace("params:", "# A comment.\nparams:");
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
        for command in ["codegen", "check-schema"] {
            sandbox.run(&[command]).exits(1).says("changed id from 1 to 2 (against gen/ids.thrift)");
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
