//! Users' templates, which every job that generates text takes alike, and the recipes that are made of them.

mod every_job;
mod files;
mod items;
mod recipes;

use lockstep_tests::{Run, Sandbox, sandbox};

const PARAMS: &str = "pdef('MaxPool').add_enum('Mode', 'FAST', 'EXACT')\npdef('Conv', is_legacy=True)\n";

/// A folder with the description `ops.py` and the template `t/main.jinja`.
fn with_template(text: &str) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("ops.py", PARAMS).write("t/main.jinja", text);
    sandbox
}

fn render(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["params", "ops.py", "--template", "t/main.jinja"], flags].concat())
}

/// A manifest whose one job has `template` and `output` as those keys.
fn manifest(template: &str, output: &str) -> String {
    format!(
        "jobs:\n  pages:\n    params:\n      inputs: [ops.py]\n      template: {template}\n      output: {output}\n"
    )
}
