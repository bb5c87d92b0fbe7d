//! The edits in `tests/cases/model-edits`. `cargo xtask conformance schema/witnesses` loads their witnesses.

use lockstep_tests::{cases, sandbox, snapshot};
use serde_json::Value;

#[derive(Default)]
struct Tally {
    harmless: usize,
    false_alarms: Vec<String>,
    backward_breaks: usize,
    witnesses: usize,
}

/// Each failing finding's rule, approval and witness.
fn failures(report: &Value) -> Vec<[&Value; 3]> {
    let findings = report["findings"].as_array().unwrap().iter();
    let failing = findings.filter(|found| found["bump"] == "major" || found["bump"] == "refused");
    failing.map(|found| [&found["rule"], &found["approval"], &found["witness"]]).collect()
}

#[test]
fn no_break_passes_few_harmless_edits_fail_and_a_lock_judges_as_the_source_does() {
    let (mut tally, mut listed) = (Tally::default(), String::new());
    for case in cases("model-edits", "") {
        let (sandbox, name) = (sandbox!(), case.file_name().unwrap().display().to_string());
        sandbox.copy(&case, "").run(&["schema", "old.py", "-t", "lock", "-o", "old.yaml"]).exits(0);
        let expected: Value = serde_json::from_str(&sandbox.read("expect.json")).unwrap();
        for direction in ["backward", "forward"] {
            let data = expected["data"].as_str().unwrap_or("accepted");
            let options = ["--compatibility", direction, "--data", data, "--format", "json"];
            let check =
                |old| sandbox.run(&[&["check-schema", "new.py", "--against", old][..], &options].concat()).json();
            let (by_source, by_lock) = (check("old.py"), check("old.yaml"));
            let found = failures(&by_source);
            assert_eq!(found, failures(&by_lock), "{name}: {direction}");
            for [rule, _, witness] in &found {
                listed += &format!("{name}, {direction}: {} at {}\n", rule.as_str().unwrap(), witness["document"]);
            }

            if expected["either"].as_array().is_some_and(|either| either.contains(&direction.into())) {
                continue;
            }
            if expected[direction] == "ok" {
                tally.harmless += 1;
                tally.false_alarms.extend((!found.is_empty()).then(|| format!("{name}, {direction}")));
                continue;
            }
            assert!(!found.is_empty(), "{name}: a {direction} break passes");
            if direction == "backward" {
                tally.backward_breaks += 1;
                tally.witnesses += usize::from(found.iter().any(|[.., witness]| !witness.is_null()));
            }
        }
    }
    let Tally { harmless, false_alarms, backward_breaks, witnesses } = tally;
    assert!(false_alarms.len() * 10 <= harmless && witnesses * 2 > backward_breaks, "{witnesses}: {false_alarms:?}");
    listed += &format!("\n{witnesses} of {backward_breaks} backward breaks have a witness.\n");
    listed += &format!("{} of {harmless} harmless directions fail:\n{}\n", false_alarms.len(), false_alarms.join("\n"));
    snapshot!("edit_findings", listed);
}
