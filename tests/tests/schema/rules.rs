//! Every rule against its old and new pair in `tests/cases/schema`, and its explanation.

use std::fs;

use lockstep_tests::{cases, repository, sandbox};
use serde_json::{Value, json};

fn findings(report: &Value) -> Value {
    let place = |found: &Value| format!("{} at {}:{}", found["rule"].as_str().unwrap(), found["line"], found["column"]);
    report["findings"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn each_pair_gets_its_verdict_and_an_old_schema_agrees_with_itself() {
    for case in cases("schema", "") {
        let sandbox = sandbox!();
        sandbox.copy(&case, "");
        let expected: Value = serde_json::from_str(&sandbox.read("expect.json")).unwrap();
        let check = |new| sandbox.run(&["check-schema", new, "--against", "old.py", "--format", "json"]);
        // No pair raises its version, so any bump fails.
        let report = check("new.py").exits(i32::from(expected["bump"] != "none")).json();
        assert_eq!((&report["bump"], &findings(&report)), (&expected["bump"], &expected["findings"]), "{case:?}");
        assert_eq!(findings(&check("old.py").exits(0).json()), json!([]), "{case:?}");
    }
}

#[test]
fn each_rule_about_a_change_has_a_pair() {
    let mut expected: String =
        cases("schema", "").iter().map(|case| fs::read_to_string(case.join("expect.json")).unwrap()).collect();
    expected += include_str!("snapshots/model_findings.txt");
    expected += include_str!("snapshots/edit_findings.txt");
    expected += include_str!("../serde/snapshots/findings.txt");
    expected += include_str!("../serde/snapshots/twin_findings.txt");
    // These are about no change, and are each named in a test.
    for id in ["twin-key-refused", "twin-not-found", "not-encodable"] {
        assert!([include_str!("../serde/twins.rs"), include_str!("../serde/edits.rs")].concat().contains(id));
        expected += &format!("{id} at ");
    }
    let without_pair =
        lockstep_model::rules::RULES.iter().map(|rule| rule.id).filter(|id| !expected.contains(&format!("{id} at ")));
    // These are about the lock and the version: see `workflow`.
    assert_eq!(Vec::from_iter(without_pair), ["version-mismatch", "lock-missing", "lock-stale", "lock-edited"]);
}

#[test]
fn explain_knows_every_rule_and_suggests_a_near_one() {
    let sandbox = sandbox!();
    for line in sandbox.run(&["explain"]).exits(0).stdout.lines() {
        let id = line.split(' ').next().unwrap();
        let text = sandbox.run(&["explain", id]).exits(0).stdout;
        assert!(text.starts_with(id) && text.lines().count() > 2, "{text}");
    }
    sandbox.run(&["explain", "default-chnaged"]).exits(2).says("did you mean `default-changed`");
}

#[test]
fn the_page_of_rules_is_fresh() {
    let page = fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    let fresh = sandbox!().run(&["explain", "--page"]).exits(0).stdout;
    assert!(page == fresh, "run `cargo xtask explain --page > docs/rules.md`");
}
