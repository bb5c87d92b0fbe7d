//! The model libraries, against the old and new pairs in `tests/cases/models`, and a whole package.

use lockstep_tests::{Sandbox, cases, sandbox, snapshot};
use serde_json::Value;

fn verdict(report: &Value) -> &'static str {
    if report["bump"] == "major" || report["bump"] == "refused" { "breaking" } else { "ok" }
}

#[test]
fn each_pair_gets_both_verdicts_against_the_old_source_and_against_its_lock() {
    let mut findings = String::new();
    for case in cases("models", "") {
        let sandbox = sandbox!();
        sandbox.copy(&case, "").run(&["schema", "old.py", "-t", "lock", "-o", "old.yaml"]).exits(0);
        let expected: Value = serde_json::from_str(&sandbox.read("expect.json")).unwrap();
        let check = |old, direction| {
            sandbox.run(&["check-schema", "new.py", "--against", old, "--compatibility", direction, "--format", "json"])
        };
        for old in ["old.py", "old.yaml"] {
            for direction in ["backward", "forward"] {
                let report = check(old, direction).exits(i32::from(expected[direction] == "breaking")).json();
                assert_eq!(verdict(&report), expected[direction], "{case:?}: {direction} against {old}");
            }
        }
        findings += &format!("{}\n", case.file_name().unwrap().display());
        for found in check("old.py", "full").json()["findings"].as_array().unwrap() {
            let [rule, bump, message] = ["rule", "bump", "message"].map(|key| found[key].as_str().unwrap());
            findings += &format!("    {rule} at {}: {bump}: {message}\n", found["line"]);
        }
    }
    snapshot!("model_findings", findings);
}

const BASE: &str = "from pydantic import BaseModel, ConfigDict\nfrom pydantic.alias_generators import to_camel\n\
                    class Base(BaseModel):\n    model_config = ConfigDict(alias_generator=to_camel)\n";
const USER: &str = "from app.base import Base\nclass User(Base):\n    user_id: int\n";
const ORDER: &str = "from ..base import Base\nfrom .user import User\nclass Order(Base):\n    buyer: User\n";

fn committed_package() -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("src/app/__init__.py", "").write("src/app/base.py", BASE).write("src/app/models/__init__.py", "");
    sandbox.write("src/app/models/user.py", USER).write("src/app/models/order.py", ORDER).commit("");
    sandbox
}

fn check_package(sandbox: &Sandbox, flags: &[&str]) -> lockstep_tests::Run {
    sandbox.run(&[&["check-schema", "src/app/models", "--against", "git:HEAD"], flags].concat())
}

#[test]
fn moving_a_class_to_another_module_is_no_change() {
    let sandbox = committed_package();
    std::fs::remove_file(sandbox.path("src/app/models/user.py")).unwrap();
    sandbox.write("src/app/models/people/user.py", USER);
    sandbox.write("src/app/models/order.py", ORDER.replace("from .user", "from .people.user"));
    assert_eq!(check_package(&sandbox, &["--format", "json"]).exits(0).json()["findings"], serde_json::json!([]));
}

#[test]
fn a_change_in_a_base_outside_the_folder_fails_until_it_is_approved() {
    let sandbox = committed_package();
    sandbox.write("src/app/base.py", BASE.replace("alias_generator=to_camel", ""));
    snapshot!("package_break", check_package(&sandbox, &[]).exits(1).stderr);
    let approval = "{rule: key-changed, at: User.user_id, from: userId, to: user_id, reason: migrated}";
    check_package(&sandbox, &["--approve", approval]).exits(0);
    check_package(&sandbox, &["--exclude", "User"]).exits(0);
    check_package(&sandbox, &["--only", "Order"]).exits(1);
    check_package(&sandbox, &["--only", "Ordre"]).exits(2).says("no model or enum matches `Ordre`");
}

#[test]
fn the_last_line_counts_what_is_not_understood_and_strict_makes_it_an_error() {
    let sandbox = committed_package();
    let more = "    at: 'far.Place | None' = None\n    token: str = Field(default_factory=far.token)\n";
    sandbox.write("src/app/models/user.py", format!("import far\nfrom pydantic import Field\n{USER}{more}"));
    snapshot!("package_gaps", check_package(&sandbox, &[]).exits(0).stderr);
    snapshot!("package_gaps_strict", check_package(&sandbox, &["--strict"]).exits(1).stderr);
}
