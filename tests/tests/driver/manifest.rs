use lockstep_tests::{Run, sandbox};

use crate::{changes_nothing, job, manifest, project, with_bom_and_crlf};

#[test]
fn is_found_from_below_and_its_paths_start_at_its_folder() {
    let sandbox = project(&[&job("types", "gen/model.rs")]);
    sandbox.write("src/deep/main.rs", "");
    Run::of(sandbox.command(&["codegen"]).current_dir(sandbox.path("src/deep"))).exits(0).says("../../gen/model.rs");
    assert!(sandbox.read("gen/model.rs").contains("struct Old"));
    sandbox.run(&["codegen", "--check"]).exits(0);
}

#[test]
fn can_be_named_from_anywhere_with_the_same_result() {
    let (sandbox, elsewhere) = (project(&[&job("types", "model.rs")]), sandbox!());
    sandbox.run(&["codegen"]).exits(0);
    elsewhere.run(&["codegen", "--check", "--manifest", sandbox.path("codegen.yaml").to_str().unwrap()]).exits(0);
}

#[test]
fn a_missing_one_says_how_to_start() {
    sandbox!().run(&["codegen"]).exits(2).says("no `codegen.yaml`").says("init");
    sandbox!().run(&["check-schema", "--manifest", "other.yaml"]).exits(2).says("cannot read `other.yaml`");
}

#[test]
fn every_unknown_key_is_located_with_a_suggestion() {
    let first = job("first", "a.rs").replace("output:", "ouput:");
    let second = job("second", "b.rs").replace("schema:", "shema:");
    let third = job("third", "c.rs").replace("rust", "rsut");
    let run = project(&[&first, &second, &third]).run(&["codegen"]).exits(2);
    let run = run.says("codegen.yaml:6:7").says("did you mean `output`");
    run.says("codegen.yaml:8:5").says("did you mean `schema`").says("codegen.yaml:15:15").says("did you mean `rust`");
}

#[test]
fn malformed_ones_are_refused_at_their_line() {
    let twice = manifest(&[&job("types", "a.rs"), &job("types", "b.rs")]);
    let key_twice = manifest(&[&job("types", "a.rs"), "      output: b.rs\n"]);
    let two_commands = manifest(&[&job("types", "a.rs"), "    check-schema: {input: model.py}\n"]);
    let no_output = "jobs:\n  types:\n    schema: {input: model.py, target: rust}\n";
    let cases = [
        ("job: {}\n", "codegen.yaml:1:1", "did you mean `jobs`"),
        ("jobs:\n\ttypes: {}\n", "codegen.yaml:2:1", "tab"),
        ("format: 2\njobs: {}\nlater: true\n", "codegen.yaml:1:", "upgrade"),
        ("jobs:\n  types:\n    schema: {target: rust}\n", "codegen.yaml:3:", "`input`"),
        (no_output, "codegen.yaml:2:3", "needs an `output`"),
        (&twice, "codegen.yaml:7:3", "types"),
        (&key_twice, "codegen.yaml:7:7", "output"),
        (&two_commands, "codegen.yaml:", "one command"),
    ];
    let sandbox = project(&[]);
    for (text, place, cause) in cases {
        sandbox.write("codegen.yaml", text);
        changes_nothing(&sandbox, || sandbox.run(&["codegen"]).exits(2).says(place).says(cause));
    }
}

#[test]
fn a_missing_input_is_reported_where_the_manifest_names_it() {
    let sandbox = project(&[&job("types", "a.rs").replace("model.py", "modle.py")]);
    sandbox.run(&["codegen"]).exits(2).says("cannot read `modle.py`").says("codegen.yaml:4:14");
}

#[test]
fn named_jobs_run_alone() {
    let sandbox = project(&[&job("first", "a.rs"), &job("second", "b.rs")]);
    sandbox.run(&["codegen", "secnod"]).exits(2).says("did you mean `second`");
    sandbox.run(&["codegen", "second"]).exits(0);
    assert_eq!((sandbox.path("a.rs").exists(), sandbox.path("b.rs").exists()), (false, true));
}

#[test]
fn a_bom_crlf_and_any_text_in_names_change_nothing() {
    let text = format!("# größe 形状\n{}", manifest(&[&job("形状", "gén érés/a b.rs")]));
    let sandbox = project(&[]);
    sandbox.write("codegen.yaml", &text).run(&["codegen"]).exits(0);
    sandbox.write("codegen.yaml", with_bom_and_crlf(text.trim_end())).run(&["codegen", "--check"]).exits(0);
    assert!(sandbox.read("gén érés/a b.rs").contains("struct Old"));
}

#[test]
fn another_encoding_is_named() {
    let utf16: Vec<u8> = "\u{feff}jobs: {}\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox!().write("codegen.yaml", utf16).run(&["codegen"]).exits(2).says("UTF-8").says("codegen.yaml:1");
}

#[test]
fn anchors_share_keys_but_cannot_blow_up() {
    let shared = "  a:\n    schema: {input: &model model.py, target: rust, output: a.rs}\n";
    let sandbox = project(&[shared, &job("b", "b.rs").replace("model.py", "*model")]);
    sandbox.run(&["codegen"]).exits(0);
    assert_eq!(sandbox.read("a.rs"), sandbox.read("b.rs"));

    let levels = (1..12).map(|level| format!("l{level}: &l{level} [{}]\n", format!("*l{},", level - 1).repeat(9)));
    sandbox.write("codegen.yaml", format!("l0: &l0 text\n{}", levels.collect::<String>()));
    sandbox.run(&["codegen"]).exits(2).says("alias").says("codegen.yaml:");
}
