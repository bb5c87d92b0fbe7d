//! `params` and `check-params`, end to end.

use std::fs;

use lockstep_tests::{cases, repository, sandbox};

const TARGETS: [&str; 7] = ["c++", "py", "cpp-structs", "python-structs", "rust-structs", "pybind11", "json"];
const PUMP: &str = "pdef('Pump').add_fields('uint32', 'rpm', 900)\n";

/// `NAME.h` and `NAME.inl` are what `gen_op_defs.py` wrote for `NAME.py`.
#[test]
fn the_scripts_targets_equal_its_output() {
    for case in cases("params/ok", ".py") {
        for (target, extension) in [("c++", "h"), ("py", "inl")] {
            let expected = fs::read_to_string(case.with_extension(extension)).unwrap();
            let run = sandbox!().run(&["params", "-t", target, case.to_str().unwrap()]).exits(0);
            assert_eq!(run.stdout, expected.replacen("gen_op_defs.py", "lockstep", 1), "{case:?}");
        }
    }
}

#[test]
fn later_forms_work_in_every_target() {
    for case in cases("params/later", ".py") {
        let text = fs::read_to_string(&case).unwrap();
        let name = text.split_once("pdef('").and_then(|(_, rest)| rest.split('\'').next()).unwrap();
        for target in TARGETS {
            let run = sandbox!().run(&["params", "-t", target, case.to_str().unwrap()]).exits(0);
            assert!(run.stdout.contains(name), "{case:?} {target}");
        }
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line_and_the_old_output_stays() {
    for case in cases("params/bad", ".py") {
        let text = fs::read_to_string(&case).unwrap();
        let line = text.strip_prefix("# error at line ").unwrap().split(':').next().unwrap();
        let sandbox = sandbox!();
        sandbox.write("bad.py", &text).write("out.h", "old");
        sandbox.run(&["params", "-t", "c++", "bad.py", "out.h"]).exits(2).says(&format!("--> bad.py:{line}:"));
        assert_eq!(sandbox.read("out.h"), "old");
    }
}

#[test]
fn the_scripts_form_writes_its_second_path_unless_that_is_a_description() {
    let sandbox = sandbox!();
    let more = "pdef ('Fan')";
    sandbox.write("a.py", PUMP).write("b.py", more).write("b.defs", more).write("out.h", "opdef(old)");
    sandbox.run(&["params", "a.py", "out.h"]).exits(0);
    assert!(sandbox.read("out.h").contains("struct PumpDef"));
    for second in ["b.py", "b.defs"] {
        assert!(sandbox.run(&["params", "-t", "py", "a.py", second]).exits(0).stdout.contains("FanDef"));
        sandbox.run(&["params", "a.py", "-o", second]).exits(2).says("is a description file");
        assert_eq!(sandbox.read(second), more);
    }
    sandbox.run(&["params", "a.py", "misspelt.py"]).exits(2).says("cannot read `misspelt.py`");
}

#[cfg(unix)]
#[test]
fn the_scripts_form_can_print() {
    let run = sandbox!().write("a.py", PUMP).run(&["params", "a.py", "/dev/stdout"]).exits(0);
    assert!(run.stdout.contains("struct PumpDef"));
}

#[test]
fn several_inputs_act_as_one_file() {
    let sandbox = sandbox!();
    let (first, second) = ("RPM = 3\n", "pdef('Pump').add_fields('uint32', 'rpm', RPM)\n");
    sandbox.write("a.py", first).write("b.py", second).write("both.py", [first, second].concat());
    assert_eq!(sandbox.run(&["params", "a.py", "b.py"]).exits(0).stdout, sandbox.run(&["params", "both.py"]).stdout);
}

#[test]
fn how_files_are_saved_changes_no_output_or_checksum() {
    let clean = fs::read_to_string(repository().join("tests/cases/params/ok/empty_and_docs.py")).unwrap();
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sandbox = sandbox!();
    sandbox.write("clean.py", &clean).write("saved ünder windows.py", as_saved(&clean));
    for target in TARGETS {
        // The model says which file each part is from.
        let output = |input| sandbox.run(&["params", input, "-t", target]).exits(0).stdout.replace(input, "FILE");
        assert_eq!(output("saved ünder windows.py"), output("clean.py"), "{target}");
    }
    sandbox.run(&["check-params", "clean.py", "--update"]).exits(0);
    let lock = as_saved(&sandbox.read("clean.yaml"));
    sandbox.write("clean.yaml", &lock).run(&["check-params", "clean.py", "--update"]).exits(0);
    assert_eq!(sandbox.read("clean.yaml"), lock);
}

#[test]
fn a_template_sees_the_model() {
    let sandbox = sandbox!();
    let template = "{% for p in params %}{{ p.name }} {{ p.size }} {{ p.fields[0].default + 1 }}{% endfor %}";
    sandbox.write("a.py", PUMP).write("sizes.jinja", template).write("bad.jinja", "\n{{ params[0].sise }}");
    assert_eq!(sandbox.run(&["params", "a.py", "--template", "sizes.jinja"]).exits(0).stdout, "Pump 4 901");
    sandbox.run(&["params", "a.py", "--template", "bad.jinja"]).exits(2).says("bad.jinja:2:");
}

#[test]
fn bindings_come_with_their_stub() {
    let sandbox = sandbox!();
    sandbox.write("a.py", PUMP).run(&["params", "a.py", "-t", "pybind11", "-o", "out/ops.cpp"]).exits(0);
    assert!(sandbox.read("out/ops.cpp").contains("PYBIND11_MODULE(ops,"));
    assert!(sandbox.read("out/ops.pyi").contains("class Pump("));
    let bindings = ["params", "a.py", "-t", "pybind11", "-o", "out/ops.cpp"];
    sandbox.run(&bindings).exits(0);
    sandbox.write("out/ops.pyi", "def mine(): ...").run(&bindings).exits(2).says("hand-written");
    sandbox.run(&[&bindings[..], &["--stub", "out/ops.pyi"]].concat()).exits(0);
}

#[test]
fn the_lock_is_written_only_for_changes_that_keep_stored_data() {
    let sandbox = sandbox!();
    let check = |flags: &[&str]| sandbox.run(&[&["check-params", "a.py"], flags].concat());
    sandbox.write("a.py", PUMP);
    check(&[]).exits(1).says("there is no lock");
    check(&["--update"]).exits(0);
    let lock = sandbox.read("a.yaml");

    sandbox.write("a.py", format!("{PUMP}pdef('Fan')"));
    check(&[]).exits(0).says("--update");
    sandbox.write("a.py", PUMP.replace("uint32", "float32"));
    let report = check(&["--update", "--format", "json"]).exits(1).json();
    let finding = &report["findings"][0];
    assert_eq!([&report["bump"], &finding["rule"], &finding["file"]], ["refused", "param-field-retyped", "a.py"]);
    assert_eq!(sandbox.read("a.yaml"), lock);

    check(&["--update", "--force-unsafe"]).exits(0);
    check(&[]).exits(0);
}

#[test]
fn a_broken_layout_stops_a_manifests_outputs() {
    let sandbox = sandbox!();
    let manifest = "jobs:\n  layout:\n    check-params: {inputs: [a.py]}\n  \
                    header:\n    params: {inputs: [a.py], target: cpp-structs, output: a.h}\n";
    sandbox.write("a.py", PUMP).write("codegen.yaml", manifest).run(&["codegen"]).exits(0);
    sandbox.run(&["check-schema"]).exits(0);
    let before = [sandbox.read("a.h"), sandbox.read("a.yaml")];
    sandbox.write("a.py", PUMP.replace("900", "900, 'more', 1"));
    sandbox.run(&["check-schema"]).exits(1).says("is_legacy=True");
    sandbox.run(&["codegen"]).exits(1);
    assert_eq!([sandbox.read("a.h"), sandbox.read("a.yaml")], before);
}
