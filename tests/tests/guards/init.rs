//! What `init` finds.

use lockstep_tests::sandbox;

use crate::{class, param, run};

const MODEL: &str = "from pydantic import BaseModel\nclass Order(BaseModel):\n    x: int\n";

#[test]
fn check_without_a_manifest_says_what_init_then_guards() {
    let sandbox = sandbox!();
    run(&sandbox, "check").exits(2).says("would find no models");
    for file in ["src/app/__init__.py", "src/app/db/__init__.py", "src/app/db/old/__init__.py", ".venv/pyvenv.cfg"] {
        sandbox.write(file, "");
    }
    for file in ["src/app/db/order.py", "src/app/db/old/first.py", "settings.py", "tests/test_order.py", ".venv/dep.py"]
    {
        sandbox.write(file, MODEL);
    }
    sandbox.write("settings.yaml", "mine: true\n").write("src/app/cache.py", class("Entry", &["x: int"]));
    sandbox.write("ops.py", param("int32")).write("broken.py", format!("{MODEL}def ("));

    let report = run(&sandbox, "check --format json").exits(2).json();
    let expected =
        ["settings.py", "src/app/db", "ops.py"].map(|input| format!("`lockstep init` would guard `{input}`"));
    assert_eq!(report["diagnostics"][0]["notes"], serde_json::json!(expected));
    run(&sandbox, "init").exits(0).says("db: guards src/app/db").says("broken.py cannot be guarded yet");
    run(&sandbox, "check --update").exits(0).says("wrote settings.lock.yaml");
    assert_eq!(run(&sandbox, "check --format json").exits(0).json()["checks"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.read("settings.yaml"), "mine: true\n");
}
