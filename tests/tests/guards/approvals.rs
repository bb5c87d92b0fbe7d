use lockstep_tests::{Run, Sandbox, snapshot};

use crate::{class, generated, manifest, param};

const SCHEMA: &str = "check-schema: {input: s.py}";
const PARAMS: &str = "check-params: {inputs: [p.py]}";

/// The approvals that the findings of a failing `codegen` print.
fn printed(sandbox: &Sandbox) -> String {
    let report = sandbox.run(&["codegen", "--format", "json"]).exits(1).json();
    let approvals = report["findings"].as_array().unwrap().iter().filter_map(|finding| finding["approval"].as_str());
    approvals.collect::<Vec<_>>().join(", ").replace("why it is safe", "never stored")
}

fn approve(sandbox: &Sandbox, job: &str, approvals: &str) {
    sandbox.write("codegen.yaml", manifest(&[&job.replace('}', &format!(", approve: [{approvals}]}}"))]));
}

#[test]
fn a_printed_approval_lets_its_change_pass_and_no_other() {
    let sandbox = generated(&[SCHEMA], &["x: int"]);
    sandbox.write("s.py", class("A", &["x: str"]));
    snapshot!("approval_offered", sandbox.run(&["codegen"]).exits(1).stderr);
    approve(&sandbox, SCHEMA, &printed(&sandbox));
    snapshot!("approval_used", sandbox.run(&["codegen"]).exits(0).stderr);
    sandbox.write("s.py", class("A", &["x: bytes"])).run(&["codegen"]).exits(1);
}

#[test]
fn any_value_can_be_pasted_back() {
    let long = format!("x: str = '{}'", "long ".repeat(50));
    let changes = [
        ("x: Dict[str, int]", "x: Literal['a, b', \"it's\", '{', '#']"),
        ("x: Any = None", "x: Any = 'null'"),
        ("x: str = ''", "x: str = 'a: \"b\"\\n\\\\ é'"),
        ("x: bool = True", "y: float"),
        ("x: str = '~'", &long),
    ];
    for (old, new) in changes {
        let sandbox = generated(&[SCHEMA], &[old]);
        sandbox.write("s.py", class("A", &[new]));
        approve(&sandbox, SCHEMA, &printed(&sandbox));
        if new == long {
            sandbox.write("s.py", class("A", &[&long.replace("g '", "g!'")])).run(&["codegen"]).exits(1);
            sandbox.write("s.py", class("A", &[new]));
        }
        assert!(!sandbox.run(&["codegen"]).exits(0).stderr.contains("warning"), "{new}");
    }
}

#[cfg(unix)]
#[test]
fn the_command_line_prints_a_flag_that_a_shell_takes() {
    let sandbox = generated(&[SCHEMA], &["x: int"]);
    sandbox.write("s.py", class("A", &["x: Literal['$a', 'b']"]));
    let failure = sandbox.run(&["check-schema", "s.py"]).exits(1).stderr;
    let flag = failure.lines().find_map(|line| line.split_once("add --approve")).unwrap().1;
    let pasted =
        sandbox.run(&["check-schema", "s.py", "--approve", "{rule: field-removed, at: A.x, reason: why it is safe}"]);
    pasted.exits(2).says("still has the placeholder");
    let flag = flag.replace("why it is safe", "never stored");
    let mut shell = std::process::Command::new("sh");
    shell.arg("-c").arg(format!("\"$0\" check-schema s.py --update --approve {flag}"));
    Run::of(shell.arg(sandbox.command(&[]).get_program()).current_dir(sandbox.path(""))).exits(0);
    sandbox.run(&["check-schema", "s.py", "--approve", "{rule: x}"]).exits(2).says("missing field `at`");
}

#[test]
fn an_open_ended_approval_works_with_a_warning() {
    let sandbox = generated(&[SCHEMA], &["x: int"]);
    approve(&sandbox, SCHEMA, "{rule: field-type-changed, at: A.x, reason: never stored}");
    sandbox.write("s.py", class("A", &["x: str"]));
    snapshot!("approval_open_ended", sandbox.run(&["codegen"]).exits(0).stderr);
}

#[test]
fn params_have_approvals_and_levels() {
    let sandbox = generated(&[PARAMS], &[]);
    sandbox.write("p.py", param("uint32"));
    sandbox.run(&["check-params", "p.py", "--rules", "param-field-retyped=minor"]).exits(0);
    sandbox.run(&["check-params", "p.py", "--rules", "param-field-retyped=major"]).exits(1);
    sandbox.run(&["check-params", "p.py", "--rules", "field-removed=none"]).exits(2).says("no params rule");
    approve(&sandbox, PARAMS, &printed(&sandbox));
    snapshot!("approval_of_params", sandbox.run(&["codegen"]).exits(0).stderr);
    sandbox.write("p.py", param("float32")).run(&["codegen"]).exits(1);
}
