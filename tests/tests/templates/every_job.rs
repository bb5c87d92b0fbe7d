use lockstep_tests::{Sandbox, sandbox, snapshot};

use crate::PARAMS;

const SCHEMA: &str = "from dataclasses import dataclass\n@dataclass\nclass Take:\n    count: int\n";
const PIPES: &str =
    "class Pipe: ...\n@functional_datapipe('take')\nclass Take(Pipe):\n    def __init__(self, source): ...\n";

/// A command, its input as flags and as manifest keys, a list of names in its model, and the first of them.
const JOBS: [(&str, &[&str], &str, &str, &str); 7] = [
    ("params", &["ops.py"], "inputs: [ops.py]", "params | map(attribute='name')", "MaxPool"),
    ("schema", &["model.py"], "input: model.py", "types | map(attribute='name')", "Take"),
    ("inspect", &["model.py"], "input: model.py", "classes | map(attribute='qualname')", "Take"),
    ("stubs", &["model.py"], "inputs: [model.py]", "[module]", "model"),
    (
        "registry",
        &["pipes.py", "--owner=Pipe"],
        "inputs: [pipes.py], owners: [Pipe]",
        "owners[0].methods | map(attribute='name')",
        "take",
    ),
    ("header", &["api.h"], "input: api.h", "functions | map(attribute='name')", "start"),
    ("cwrap", &["ops.cwrap"], "input: ops.cwrap", "declarations | map(attribute='name')", "add"),
];

fn inputs() -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("ops.py", PARAMS).write("model.py", SCHEMA).write("pipes.py", PIPES);
    sandbox.write("api.h", "int start(void);\n").write("ops.cwrap", "[[\n  name: add\n  arguments: []\n]]\n");
    sandbox.write("t/main.jinja", "{% include 'part.jinja' %}");
    sandbox.write("t/part.jinja", "{{ vars.word }} {{ item | upper_snake_case | lower | replace('_', '') }}");
    sandbox
}

#[test]
fn flags_give_includes_variables_filters_and_items() {
    let sandbox = inputs();
    for (command, input, _, list, first) in JOBS {
        let output = format!("{command}/{{{{ item }}}}.txt");
        let flags = ["--template=t/main.jinja", "--var=word=hello", "--for-each", list, "-o", &output];
        sandbox.run(&[&[command], input, &flags].concat()).exits(0);
        assert_eq!(sandbox.read(format!("{command}/{first}.txt")), format!("hello {}", first.to_lowercase()));
    }
}

#[test]
fn keys_give_the_same() {
    let sandbox = inputs();
    let jobs = JOBS.map(|(command, _, input, list, _)| {
        let template = format!("{{file: t/main.jinja, vars: {{word: hello}}, for-each: \"{list}\"}}");
        format!(
            "  {command}: {{{command}: {{{input}, template: {template}, output: '{command}/{{{{ item }}}}.txt'}}}}\n"
        )
    });
    sandbox.write("codegen.yaml", format!("jobs:\n{}", jobs.concat())).run(&["codegen"]).exits(0);
    for (command, .., first) in JOBS {
        assert_eq!(sandbox.read(format!("{command}/{first}.txt")), format!("hello {}", first.to_lowercase()));
    }
}

#[test]
fn a_failure_or_a_template_past_the_limit_stops_the_run() {
    let sandbox = inputs();
    let too_deep = format!("{{{{ 1{} }}}}", "+1".repeat(5_001));
    for (part, message) in [("{{ fail('not this') }}", "not this"), (too_deep.as_str(), "limit of 5000")] {
        sandbox.write("t/part.jinja", part);
        for (command, input, ..) in JOBS {
            let run = sandbox.run(&[&[command], input, &["--template=t/main.jinja"]].concat());
            run.exits(2).says(message).says("t/part.jinja:1:");
        }
    }
}

#[test]
fn variables_and_items_need_a_template() {
    let sandbox = inputs();
    for (command, input, ..) in JOBS {
        for flag in ["--var=a=b", "--for-each=[1]"] {
            sandbox.run(&[&[command], input, &[flag]].concat()).exits(2).says("--template");
        }
    }
}

#[test]
fn a_failure_points_at_a_part_of_the_input() {
    let parts = [
        ("params", "ops.py", "params[1]"),
        ("schema", "model.py", "types[0].fields[0]"),
        ("inspect", "pipes.py", "functions[0].params[1]"),
        ("header", "api.h", "functions[0]"),
    ];
    let sandbox = inputs();
    let errors = parts.map(|(command, input, part)| {
        sandbox.write("t/main.jinja", format!("{{{{ fail('not this', {part}) }}}}"));
        sandbox.run(&[command, input, "--template=t/main.jinja"]).exits(2).stderr
    });
    snapshot!("places", errors.concat());
}
