use std::fs;

use lockstep_tests::{cases, expect_file, repository, sandbox};

fn without_banner(stub: &str) -> &str {
    stub.split_once('\n').filter(|(first, _)| first.contains("@generated")).unwrap().1
}

#[test]
fn cases_give_their_stubs_however_they_were_saved() {
    for case in cases("stubs", ".py") {
        let (source, expected) =
            (fs::read_to_string(&case).unwrap(), fs::read_to_string(case.with_extension("pyi")).unwrap());
        let windows = format!("\u{feff}{}", source.trim_end().replace('\n', "\r\n").replace("    ", "\t"));
        for text in [source, windows] {
            let sandbox = sandbox!();
            sandbox.write("case.py", text).run(&["stubs", "case.py", "-o", "out"]).exits(0);
            assert_eq!(without_banner(&sandbox.read("out/case.pyi")), expected, "{case:?}");
        }
    }
}

#[test]
fn a_package_keeps_what_its_modules_need_of_each_other() {
    let sandbox = sandbox!();
    sandbox
        .copy(repository().join("tests/cases/stub-package/shop"), "shop")
        .run(&["stubs", "shop", "-o", "out"])
        .exits(0);
    for expected in cases("stub-package/expected", ".pyi") {
        let found = sandbox.read(sandbox.path("out/shop").join(expected.file_name().unwrap()));
        expect_file![expected].assert_eq(without_banner(&found));
    }
}

#[test]
fn docstrings_and_private_names_are_options() {
    let sandbox = sandbox!();
    sandbox.write("m.py", "def _hidden():\n    'Ends in a quote: \"'\n");
    assert_eq!(without_banner(&sandbox.run(&["stubs", "m.py"]).exits(0).stdout), "");
    let run = sandbox.run(&["stubs", "m.py", "--include-private", "--include-docstrings"]).exits(0);
    assert_eq!(
        without_banner(&run.stdout),
        "def _hidden() -> None:\n    \"\"\"\n    Ends in a quote: \"\n    \"\"\"\n"
    );
}

#[test]
fn a_hand_written_stub_is_copied_and_never_overwritten() {
    let sandbox = sandbox!();
    sandbox.write("app/__init__.py", "").write("app/a.py", "class _Key: ...\n").write("app/b.py", "x = 1\n");
    sandbox.write("app/b.pyi", "from .a import _Key\nx: _Key\n").write("out/app/__init__.pyi", "mine: int\n");
    sandbox.run(&["stubs", "app", "-o", "out"]).exits(0).says("`out/app/__init__.pyi` was written by hand");
    assert_eq!(sandbox.read("out/app/__init__.pyi"), "mine: int\n");
    assert_eq!(without_banner(&sandbox.read("out/app/b.pyi")), sandbox.read("app/b.pyi"));
    assert_eq!(without_banner(&sandbox.read("out/app/a.pyi")), "class _Key: ...\n");
}

#[test]
fn stubs_beside_their_sources_follow_them() {
    let sandbox = sandbox!();
    sandbox.write("codegen.yaml", "jobs:\n  typed:\n    stubs: {inputs: [app], output: .}\n");
    sandbox.write("app/__init__.py", "X = 1\n").write("app/old.py", "").write("app/c.pyi", "mine: int\n");
    sandbox.run(&["codegen"]).exits(0);
    fs::remove_file(sandbox.path("app/old.py")).unwrap();
    sandbox.write("app/__init__.py", "X = ''\n").run(&["codegen"]).exits(0).says("removed app/old.pyi");
    assert_eq!(without_banner(&sandbox.read("app/__init__.pyi")), "X: str\n");
    assert_eq!(sandbox.read("app/c.pyi"), "mine: int\n");
    sandbox.run(&["codegen", "--check"]).exits(0);
}

#[test]
fn every_broken_file_is_reported_and_the_rest_may_go_on() {
    let sandbox = sandbox!();
    sandbox
        .write("app/__init__.py", "from .a import x\n")
        .write("app/a.py", "\nx = = 1\n")
        .write("app/b.py", b"# \xff\n");
    sandbox.run(&["stubs", "app", "-o", "out"]).exits(2).says("app/a.py:2:5").says("app/b.py:1:").says("--keep-going");
    assert!(!sandbox.path("out").exists());
    sandbox.run(&["stubs", "app", "-o", "out", "--keep-going"]).exits(0).says("warning").says("app/a.py:2:5");
    assert_eq!(
        without_banner(&sandbox.read("out/app/__init__.pyi")),
        "from .a import x as x  # type: ignore[import]\n"
    );
}

#[test]
fn a_module_that_breaks_keeps_its_last_stub() {
    let sandbox = sandbox!();
    sandbox.write("codegen.yaml", "jobs:\n  typed:\n    stubs: {inputs: [app], output: out, keep-going: true}\n");
    sandbox.write("app/__init__.py", "").write("app/m.py", "X = 1\n").run(&["codegen"]).exits(0);
    sandbox.write("app/m.py", "def f(:\n").run(&["codegen"]).exits(0);
    assert_eq!(without_banner(&sandbox.read("out/app/m.pyi")), "X: int\n");
}

#[test]
fn folders_roots_and_exclusions_decide_the_paths() {
    let sandbox = sandbox!();
    sandbox.write("src/space/one/__init__.py", "").write("src/space/one/tests/t.py", "").write("src/lone.py", "");
    sandbox.run(&["stubs", "src", "-o", "all", "--exclude", "tests"]).exits(0);
    assert!(sandbox.path("all/lone.pyi").exists() && sandbox.path("all/space/one/__init__.pyi").exists());
    assert!(!sandbox.path("all/space/one/tests").exists());
    sandbox.run(&["stubs", "src/space/one", "-o", "rooted", "--root", "src"]).exits(0);
    assert!(sandbox.path("rooted/space/one/tests/t.pyi").exists());
    sandbox.run(&["stubs", "src"]).exits(2).says("need a folder");
    sandbox.run(&["stubs", "missing", "-o", "out"]).exits(2).says("does not exist");
}

#[test]
fn a_module_that_no_import_can_name_is_not_imported() {
    let sandbox = sandbox!();
    sandbox.write("my-tool.py", "class Box: ...\nclass A:\n    def Box(self) -> Box: ...\n");
    assert!(sandbox.run(&["stubs", "my-tool.py"]).exits(0).stdout.ends_with("def Box(self) -> Incomplete: ...\n"));
}

#[test]
fn a_compiled_module_gets_a_warning_and_a_stub_that_has_any_name() {
    let sandbox = sandbox!();
    sandbox.write("app/__init__.py", "from ._fast import add\nfrom .native import *\n").write("app/_fast.pyx", "");
    sandbox.write("app/_fast.cpython-312-darwin.so", "").write("app/native.cp312-win_amd64.pyd", "");
    sandbox.write("app/libhelper.so", "").write("app/known.abi3.so", "").write("app/known.pyi", "X: int\n");
    let run = sandbox.run(&["stubs", "app", "-o", "out"]).exits(0);
    let stubs = ["__init__", "_fast", "native", "known"].map(|name| sandbox.read(format!("out/app/{name}.pyi")));
    expect_file!["../../cases/stub-package/compiled.txt"].assert_eq(&(run.stderr + &stubs.concat()));
    assert!(!sandbox.path("out/app/libhelper.pyi").exists());
}

#[test]
fn py_typed_is_carried_over_unless_it_is_already_there() {
    let sandbox = sandbox!();
    sandbox.write("app/__init__.py", "").write("app/py.typed", "partial\n");
    sandbox.run(&["stubs", "app", "-o", "out"]).exits(0);
    assert_eq!(sandbox.read("out/app/py.typed"), "partial\n");
    sandbox.write("codegen.yaml", "jobs:\n  typed:\n    stubs: {inputs: [app], output: .}\n");
    sandbox.run(&["codegen"]).exits(0);
    assert!(!sandbox.read("codegen.ledger").contains("py.typed"));
}

#[test]
fn types_from_docstrings_and_defaults_are_options() {
    let sandbox = sandbox!();
    sandbox.write("m.py", "def f(a, b=1):\n    ':param str a: text'\n    return g(a, b)\n");
    let run = sandbox.run(&["stubs", "m.py", "--docstring-types", "--default-types"]).exits(0);
    assert_eq!(without_banner(&run.stdout), "def f(a: str, b: int = 1): ...\n");
}

#[test]
fn a_template_sees_each_stub() {
    let sandbox = sandbox!();
    sandbox
        .write("m.py", "def f(a: int): ...\n")
        .write("t.jinja", "{{ module }} {{ body[0].kind }} {{ body[0].parameters[0].annotation }}");
    assert_eq!(
        without_banner(&sandbox.run(&["stubs", "m.py", "--template", "t.jinja"]).exits(0).stdout),
        "m function int"
    );
}

#[test]
fn a_virtual_environment_in_the_folder_is_passed_over() {
    let sandbox = sandbox!();
    sandbox.write("project/app/__init__.py", "def f(a: int): ...").write("project/venv/pyvenv.cfg", "");
    sandbox.write("project/venv/lib/site-packages/dep/__init__.py", "def g(): ...");
    assert_eq!(sandbox.run(&["stubs", "project", "-o", "out"]).exits(0).stderr, "wrote out/app/__init__.pyi\n");
}
