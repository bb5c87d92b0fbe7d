//! The recipes on small inputs of our own. `cargo xtask conformance recipes` compares them with the real scripts.

use lockstep_tests::{Sandbox, repository, sandbox, snapshot};

fn checkout(recipe: &str) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.copy(repository().join("tests/cases/recipes").join(recipe), "");
    sandbox.copy(repository().join("examples").join(recipe), "");
    sandbox
}

/// Each output that the ledger lists, under its path.
fn outputs(sandbox: &Sandbox) -> String {
    let ledger = sandbox.read("codegen.ledger");
    let paths = ledger.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split_once(':')?.0));
    paths.map(|path| format!("==> {path} <==\n{}\n", sandbox.read(path))).collect()
}

fn edit(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    assert!(sandbox.read(path).contains(old), "{path} has no `{old}`");
    sandbox.write(path, sandbox.read(path).replacen(old, new, 1));
}

const DNN: &str = "dnn/scripts/opr_param_defs.py";

#[test]
fn megengine_makes_its_files() {
    let sandbox = checkout("megengine");
    sandbox.run(&["codegen"]).exits(0);
    snapshot!("megengine", outputs(&sandbox));
}

#[test]
fn megengine_guards_the_layouts_of_both_files() {
    for (path, old, new) in
        [(DNN, "'TANH = 1'", "'TANH = 7'"), ("tools/param_defs/mgb_opr_param_defs.py", "'float32'", "'float64'")]
    {
        let sandbox = checkout("megengine");
        sandbox.run(&["codegen"]).exits(0);
        let before = outputs(&sandbox);
        edit(&sandbox, path, old, new);
        sandbox.run(&["codegen"]).exits(1).says(path);
        assert_eq!(outputs(&sandbox), before);
    }
}

#[test]
fn megengine_refuses_a_member_that_flatbuffers_cannot_hold() {
    let sandbox = checkout("megengine");
    edit(&sandbox, "tools/param_defs/mgb_opr_param_defs.py", "'CACHED = 1 << 2'", "'CACHED = 3'");
    snapshot!("megengine_two_bits", sandbox.run(&["codegen"]).exits(2).stderr);
}

const SCHEMA: &str = "torch/_export/serde/schema.py";

#[test]
fn pytorch_makes_its_files() {
    let sandbox = checkout("pytorch");
    sandbox.run(&["codegen"]).exits(0);
    snapshot!("pytorch", outputs(&sandbox));
}

#[test]
fn pytorch_guards_its_stable_abi() {
    let sandbox = checkout("pytorch");
    sandbox.run(&["codegen"]).exits(0);
    edit(&sandbox, "torch/csrc/inductor/aoti_torch/c/shim.h", "int64_t *rank", "int32_t *rank");
    sandbox.run(&["check", "stable-abi"]).exits(1).says("`aoti_torch__rank` changed");
}

#[test]
fn pytorch_has_converters_for_all_enums_or_for_none() {
    let sandbox = checkout("pytorch");
    edit(&sandbox, SCHEMA, "LAYOUT_TO_C10", "LAYOUTS");
    sandbox.run(&["codegen"]).exits(2).says("LAYOUT_TO_C10");
    sandbox.write(SCHEMA, sandbox.read(SCHEMA).replace("_TO_C10", "S")).run(&["codegen"]).exits(0);
    assert!(!sandbox.path("torch/csrc/inductor/aoti_torch/generated_enum_converters.h").exists());
    assert!(sandbox.path("torch/csrc/utils").exists());
}

#[test]
fn pytorch_writes_nothing_for_a_schema_that_it_refuses() {
    let edits = [
        ("unmapped", "    FLOAT = 7\n", "    FLOAT = 7\n    HALF = 8\n"),
        ("unsupported_type", "    notes:", "    raw: Annotated[bytes | None, 45] = None\n    notes:"),
        ("unsupported_default", "    notes:", "    scale: Annotated[float, 45] = 0.5\n    notes:"),
    ];
    let sandbox = checkout("pytorch");
    sandbox.run(&["codegen"]).exits(0);
    let (schema, before) = (sandbox.read(SCHEMA), outputs(&sandbox));
    for (name, old, new) in edits {
        edit(sandbox.write(SCHEMA, schema.replace("(1, 1)", "(1, 2)")), SCHEMA, old, new);
        snapshot!(format!("pytorch_{name}"), sandbox.run(&["codegen"]).exits(2).stderr);
    }
    edit(sandbox.write(SCHEMA, schema), SCHEMA, "dict[str, Operand]", "list[Operand]");
    sandbox.run(&["codegen"]).exits(1).says("field-type-changed");
    assert_eq!(outputs(&sandbox), before);
}
