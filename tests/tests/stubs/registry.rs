use std::fs;

use lockstep_tests::{Sandbox, cases, repository, sandbox};
use serde_json::Value;

const TAKE: &str = r#"from pipes import Pipe, functional_datapipe
from sizes import Size


@functional_datapipe("take")
class Take(Pipe):
    """Stops early. Größe."""

    def __init__(self, source, count: Size = 1):
        pass
"#;
const FORM: &str = "import typing\n\nclass Pipe:\n    ${PipeMethods}\n";

fn with_take(source: &str) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("my pipes/take.py", source).write("pipe.pyi.in", FORM);
    sandbox
}

fn arguments<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&["registry", "my pipes", "--owner", "Pipe"], more].concat()
}

#[test]
fn cases_give_their_methods() {
    let sandbox = sandbox!();
    sandbox.write("model.jinja", "{{ owners[0].methods | tojson }}");
    let meta: Value =
        serde_json::from_slice(&fs::read(repository().join("tests/cases/registry/meta.json")).unwrap()).unwrap();
    for case in cases("registry", ".py") {
        let command = ["registry", case.to_str().unwrap(), "--owner", "IterDataPipe"];
        let stub = sandbox.run(&command).exits(0).stdout;
        let found: Vec<_> = stub.lines().filter(|it| it.starts_with("def ")).map(|it| &it[..it.len() - 1]).collect();
        let expected = fs::read_to_string(case.with_extension("expect")).unwrap();
        assert_eq!(found, expected.lines().collect::<Vec<_>>(), "{}", case.display());

        if let Some(expected) = meta.get(case.file_stem().unwrap().to_str().unwrap()) {
            let method = &sandbox.run(&[&command[..], &["--template", "model.jinja"]].concat()).exits(0).json()[0];
            assert_eq!((&method["class"], &method["docstring"]), (&expected["class"], &expected["docstring"]));
        }
    }
}

#[test]
fn a_form_gets_methods_at_its_indentation_and_the_imports_it_lacks() {
    let stub = with_take(TAKE).run(&arguments(&["--fill", "pipe.pyi.in"])).exits(0).stdout;
    let expected = "import typing\nfrom sizes import Size\n\nclass Pipe:\n    # Functional form of 'Take'\n    \
        def take(self, count: Size = 1) -> Pipe:\n        \"\"\"Stops early. Größe.\"\"\"\n";
    assert_eq!(stub, expected);
}

#[test]
fn how_a_file_is_saved_makes_no_difference() {
    let command = arguments(&["--fill", "pipe.pyi.in"]);
    let clean = with_take(TAKE).run(&command).exits(0).stdout;
    let windows = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let sandbox = with_take(&windows(&TAKE.replace("    ", "\t")));
    assert_eq!(sandbox.write("pipe.pyi.in", windows(FORM)).run(&command).exits(0).stdout, clean);
}

#[test]
fn a_hand_written_stub_is_not_overwritten() {
    let sandbox = with_take(TAKE);
    let command = arguments(&["--fill", "pipe.pyi.in", "-o", "pipe.pyi"]);
    sandbox.run(&command).exits(0);
    sandbox.write("my pipes/take.py", TAKE.replace("count", "limit")).run(&command).exits(0);
    assert!(sandbox.read("pipe.pyi").contains("limit"));

    let adopted = sandbox.read("pipe.pyi").split_once('\n').unwrap().1.replace("# Functional form", "# Mine");
    sandbox.write("pipe.pyi", &adopted).run(&command).exits(2).says("written by hand");
    assert_eq!(sandbox.read("pipe.pyi"), adopted);
}

#[test]
fn bases_and_constructors_are_followed_across_modules() {
    let sandbox = sandbox!();
    sandbox.write("lib/__init__.py", "").write("lib/other.py", "class Other: ...\n");
    sandbox.write(
        "lib/base.py",
        "class Pipe: ...\nclass Depth: ...\nclass Deep(Pipe):\n def __init__(s, x, d: Depth): ...",
    );
    sandbox.write(
        "lib/pipes.py",
        "from .base import Deep\nfrom .other import Other\n\
         @step('deep')\nclass A(Deep): ...\n@step('other')\nclass B(Other): ...\n",
    );
    let command = ["registry", "lib", "--owner=Pipe", "--decorator=step", "--returns=deep=List[Pipe]"];
    let expected = "from lib.base import Depth, Pipe\nfrom typing import List\n\n\
        # Functional form of 'A'\ndef deep(self, d: Depth) -> List[Pipe]:\n    ...\n";
    assert_eq!(sandbox.run(&command).exits(0).stdout, expected);
}

#[test]
fn every_mistake_is_reported_at_its_line() {
    let sandbox = with_take(TAKE);
    sandbox.write("my pipes/twice.py", TAKE.replace("Take", "Again"));
    sandbox.write("my pipes/keyword.py", TAKE.replace("take", "class"));
    sandbox.write("my pipes/computed.py", TAKE.replace("\"take\"", "name()"));
    sandbox.write("my pipes/broken.py", "x = 1\ndef (");
    let run = sandbox.run(&arguments(&[])).exits(2);
    run.says("twice.py:5:").says("keyword.py:5:").says("computed.py:5:").says("broken.py:2:");

    let sandbox = with_take(TAKE);
    sandbox.write("pipe.pyi.in", FORM.replace("PipeMethods", "PipeMethod"));
    sandbox.run(&arguments(&["--fill", "pipe.pyi.in"])).exits(2).says("pipe.pyi.in:4:5").says("PipeMethods");
}
