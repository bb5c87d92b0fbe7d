use lockstep_tests::{Sandbox, snapshot};

use crate::{class, edit, generated, manifest, param, run};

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
    lockstep_tests::Run::of(shell.arg(sandbox.command(&[]).get_program()).current_dir(sandbox.path(""))).exits(0);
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

#[test]
fn approve_writes_today_s_findings_and_keeps_the_manifest_as_it_was_saved() {
    let sandbox = generated(&[SCHEMA, PARAMS], &["x: int", "y: int"]);
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let stale = "        - {rule: field-removed, at: A.old, reason: gone}\n";
    let start = "# Ours, é\njobs:\n  models:\n    check-schema:\n      input: s.py  # stored\n      approve:\n";
    let end = "\n  # Params\n  ops:\n    check-params: {inputs: [p.py]";
    sandbox.write("codegen.yaml", saved(&format!("{start}{stale}{end}}}")));
    sandbox.write("s.py", class("A", &["x: str", "y: str"])).write("p.py", param("uint32"));

    let reason = "it's #1: done, \"really\"";
    sandbox.run(&["approve", "--reason", reason, "--dry-run"]).exits(0).says("would write codegen.yaml");
    sandbox.run(&["approve", "--reason", reason, "A.x"]).exits(0).says("still need an approval: 2");
    run(&sandbox, "check").exits(1).says(&format!("approved: {reason}"));
    run(&sandbox, "approve --reason new").exits(0).says("run `lockstep check --update`");
    let models = "        - {rule: field-type-changed, at: A.x, from: int, to: str, reason: \"it's #1: done, \\\"really\\\"\"}\n        \
        - {rule: field-type-changed, at: A.y, from: int, to: str, reason: new}\n";
    let ops = ", approve: [{rule: param-field-retyped, at: Pump.rpm, from: int32, to: uint32, reason: new}]}";
    assert_eq!(sandbox.read("codegen.yaml"), saved(&format!("{start}{models}{end}{ops}")));
    assert_eq!(run(&sandbox, "approve --reason again").exits(0).stderr, "nothing needs an approval\n");
    run(&sandbox, "check --update").exits(0);
}

#[test]
fn approve_writes_nothing_without_a_reason_a_match_or_good_input() {
    let sandbox = generated(&[SCHEMA], &["x: int"]);
    let before = sandbox.write("s.py", class("A", &["x: str"])).read("codegen.yaml");
    for reason in [" ", "why it is safe", "Why it is safe.", "TEXT"] {
        sandbox.run(&["approve", "--reason", reason]).exits(2).says("bad-policy");
    }
    run(&sandbox, "approve --reason new B.*").exits(2).says("no finding that needs an approval matches `B.*`");
    run(&sandbox, "approve --reason new --against git:HEAD").exits(2);
    assert_eq!(sandbox.read("codegen.yaml"), before);
}

#[test]
fn approve_reports_what_no_approval_ends() {
    let sandbox = generated(&[PARAMS], &[]);
    edit(&sandbox, "p.yaml", "int32", "float32");
    run(&sandbox, "approve --reason new").exits(1).says("lock-edited");
}

#[test]
fn many_breaks_take_one_command_and_are_then_summed_up() {
    let fields = |ty| Vec::from_iter((0..300).map(|n| format!("f{n}: {ty}")));
    let sandbox = generated(&[SCHEMA], &Vec::from_iter(fields("int").iter().map(String::as_str)));
    sandbox.write("s.py", class("A", &Vec::from_iter(fields("str").iter().map(String::as_str))));
    run(&sandbox, "approve --reason migrated *-changed").exits(0);
    assert!(run(&sandbox, "check --update").exits(0).says("and 299 more approved like it").stderr.lines().count() < 6);
    assert!(run(&sandbox, "check").exits(0).stderr.lines().count() < 10);
    run(&sandbox, "approve --reason none").exits(0);
    assert!(!sandbox.read("codegen.yaml").contains("migrated"));
}
