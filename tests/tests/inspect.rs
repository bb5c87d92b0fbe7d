//! `lockstep inspect`.

use lockstep_tests::{Sandbox, sandbox};
use serde_json::json;

fn project() -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("pkg/__init__.py", "").write("pkg/nn.py", "class Cell:\n    def bprop(self, dout, /, k=1): ...\n");
    sandbox.write(
        "pkg/net.py",
        "from .nn import Cell\nclass Net(Cell):\n    def construct(self, x):\n        return eval(x) + 1\n",
    );
    sandbox
}

#[test]
fn the_json_has_the_promised_keys() {
    let report = project().run(&["inspect", "pkg/net.py"]).exits(0).json();
    let (function, class) = (&report["functions"][0], &report["classes"][0]);
    assert_eq!(json!([function["qualname"], function["line"], function["closure"]]), json!(["Net.construct", 3, []]));
    assert_eq!(
        json!([class["qualname"], class["mro"], class["fields"]]),
        json!(["Net", ["Net", "pkg.nn.Cell", "object"], []])
    );
}

#[test]
fn an_inherited_method_is_found_through_the_package() {
    let report = project().run(&["inspect", "pkg/net.py", "Net.bprop"]).exits(0).json();
    let params = report["functions"][0]["params"].as_array().unwrap();
    let params: Vec<_> = params.iter().map(|param| json!([param["name"], param["kind"], param["default"]])).collect();
    assert_eq!(params[1..], [json!(["dout", "positional_only", null]), json!(["k", "positional_or_keyword", "1"])]);
}

#[test]
fn the_tables_are_flags() {
    let sandbox = project();
    let report = sandbox.run(&["inspect", "pkg/net.py", "--operator", "+=add", "--base", "Cell"]).exits(0).json();
    assert_eq!(report["functions"][0]["operators"][0]["function"], "add");
    assert_eq!(report["classes"][0]["derives_from"]["Cell"], "yes");
    sandbox.run(&["inspect", "pkg/net.py", "--forbid", "eval"]).exits(2).says("pkg/net.py:4:16");
    sandbox.run(&["inspect", "pkg/net.py", "--operator", "Addd=add"]).exits(2).says("`Add`");
}

#[test]
fn a_broken_import_is_a_warning_and_a_broken_input_is_an_error() {
    let sandbox = project();
    sandbox.write("pkg/nn.py", "\nclass Cell(:\n");
    sandbox.run(&["inspect", "pkg/net.py"]).exits(0).says("warning").says("nn.py:2:");
    sandbox.run(&["inspect", "pkg/nn.py"]).exits(2).says("nn.py:2:");
}
