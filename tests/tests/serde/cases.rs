//! The edits in `tests/cases/serde`.

use lockstep_tests::{cases, sandbox, snapshot};
use serde_json::Value;

use crate::failures;

#[test]
fn no_break_passes_few_harmless_edits_fail_and_a_lock_judges_as_the_source_does() {
    let (mut harmless, mut false_alarms, mut listed) = (0, Vec::new(), String::new());
    for case in cases("serde", "") {
        let (sandbox, name) = (sandbox!(), case.file_name().unwrap().display().to_string());
        let expected: Value = serde_json::from_str(&sandbox.copy(&case, "").read("expect.json")).unwrap();
        let features = expected["features"].as_array().into_iter().flatten();
        let features = Vec::from_iter(features.flat_map(|name| ["--features", name.as_str().unwrap()]));
        sandbox.run(&[&["schema", "old.rs", "-t", "lock", "-o", "old.yaml"], &features[..]].concat()).exits(0);
        for (encoding, verdicts) in expected["verdicts"].as_object().unwrap() {
            for direction in ["backward", "forward"] {
                let label = format!("{name}, {encoding}, {direction}");
                let options = ["--encoding", encoding, "--compatibility", direction, "--format", "json"];
                let check = |old| {
                    let report = sandbox
                        .run(&[&["check-schema", "new.rs", "--against", old], &options[..], &features].concat())
                        .json();
                    Vec::from_iter(
                        failures(&report).iter().map(|it| ["rule", "approval", "witness"].map(|key| it[key].clone())),
                    )
                };
                let found = check("old.rs");
                assert_eq!(found, check("old.yaml"), "{label}");
                for [rule, _, witness] in &found {
                    listed += &format!("{label}: {} at {}\n", rule.as_str().unwrap(), witness["document"]);
                }
                if verdicts[direction] == "ok" {
                    harmless += 1;
                    false_alarms.extend((!found.is_empty()).then_some(label));
                } else {
                    assert!(!found.is_empty(), "{label}: a break passes");
                }
            }
        }
    }
    assert!(false_alarms.len() * 100 <= harmless * 3, "of {harmless}: {false_alarms:#?}");
    listed += &format!("\n{} of {harmless} harmless verdicts fail:\n{}\n", false_alarms.len(), false_alarms.join("\n"));
    snapshot!("findings", listed);
}
