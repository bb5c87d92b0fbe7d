//! Pairs of headers, each checked against the old header and against its lock.

use std::fmt::Write;
use std::fs;

use lockstep_tests::{cases, sandbox, snapshot};
use serde_json::Value;

use super::{check, findings};

#[test]
fn each_pair_gets_its_verdict_on_each_platform() {
    for case in [cases("abi", ""), cases("c-edits", "")].concat() {
        let sandbox = sandbox!();
        sandbox.copy(&case, "");
        let expected: Value = serde_json::from_str(&sandbox.read("expect.json")).unwrap();
        for (platform, verdict) in expected["verdicts"].as_object().unwrap() {
            check(&sandbox, &format!("old.h --platform {platform} --lock {platform}.yaml --update")).exits(0);
            for old in ["old.h", &format!("{platform}.yaml")] {
                let run = check(&sandbox, &format!("new.h --platform {platform} --against {old}"));
                assert_eq!(run.status, Some(i32::from(verdict == "breaking")), "{case:?}, {old}: {}", run.stderr);
            }
        }
    }
}

/// `=== TITLE => RULES | FLAGS`, and then a header as a diff. A rule that has another level is `RULE:LEVEL`, and
/// one that is found three times is `RULE*3`.
struct Edit<'a> {
    title: &'a str,
    rules: Vec<&'a str>,
    flags: &'a str,
    diff: &'a str,
}

impl<'a> Edit<'a> {
    fn parse(text: &'a str) -> Self {
        let (heading, diff) = text.split_once('\n').unwrap();
        let (heading, flags) = heading.split_once(" | ").unwrap_or((heading, ""));
        let (title, rules) = heading.split_once(" =>").unwrap();
        let counted = rules.split_whitespace().map(|rule| rule.split_once('*').unwrap_or((rule, "1")));
        let mut rules: Vec<_> = counted.flat_map(|(rule, count)| vec![rule; count.parse().unwrap()]).collect();
        rules.sort_unstable();
        Edit { title, rules, flags, diff }
    }

    fn without(&self, mark: char) -> String {
        self.diff.split_inclusive('\n').filter(|line| !line.starts_with(mark)).map(|line| &line[1..]).collect()
    }

    /// Gives the findings against the old header.
    fn check(&self) -> Vec<Value> {
        let (sandbox, Edit { title, flags, .. }) = (sandbox!(), self);
        sandbox.write("old.h", self.without('+')).write("new.h", self.without('-'));
        check(&sandbox, &format!("old.h {flags} --update")).exits(0);
        let [by_header, by_lock] =
            ["old.h", "old.yaml"].map(|old| findings(&sandbox, &format!("new.h {flags} --against {old}")));
        // A lock does not say where a removed declaration stood.
        let line =
            |it: &Value| it["line"].as_u64().filter(|_| !it["message"].as_str().unwrap().contains("was removed"));
        let essence = |all: &[Value]| {
            let mut all = Vec::from_iter(all.iter().map(|it| (it["approval"].to_string(), rule(it), line(it))));
            all.sort();
            all
        };
        assert_eq!(essence(&by_header), essence(&by_lock), "{title}");
        by_header
    }
}

fn rule(finding: &Value) -> String {
    let [rule, bump] = ["rule", "bump"].map(|key| finding[key].as_str().unwrap());
    let usual = lockstep_abi::RULES.iter().find(|known| known.id == rule).unwrap().bump;
    if usual.to_string() == bump { rule.to_owned() } else { format!("{rule}:{bump}") }
}

fn edits(kind: &str) {
    let text = fs::read_to_string(&cases("abi-edits", &format!("{kind}.txt"))[0]).unwrap();
    let (mut report, mut wrong) = (String::new(), Vec::new());
    for edit in text.split("=== ").skip(1).map(Edit::parse) {
        let findings = edit.check();
        let mut rules: Vec<_> = findings.iter().map(rule).collect();
        rules.sort_unstable();
        if rules != edit.rules {
            wrong.push(format!("{}: {rules:?}", edit.title));
        }
        _ = writeln!(report, "{}", edit.title);
        for finding in &findings {
            let message = finding["message"].as_str().unwrap().replace(" (against old.h)", "");
            _ = writeln!(report, "  {}: {}: {message}", finding["line"], rule(finding));
            for note in finding["notes"].as_array().unwrap() {
                _ = writeln!(report, "    {}", note.as_str().unwrap());
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    snapshot!(kind, report);
}

#[test]
fn edits_to_functions_and_variables() {
    edits("functions");
}

#[test]
fn edits_to_records_and_typedefs() {
    edits("records");
}

#[test]
fn edits_to_constants_and_macros() {
    edits("constants");
}

#[test]
fn edits_to_what_callers_compile_in() {
    edits("compiled-in");
}

#[test]
fn edits_to_exports_and_attributes() {
    edits("exports");
}

#[test]
fn edits_to_what_is_private_or_meant_to_move() {
    edits("conventions");
}

#[test]
fn edits_under_feature_macros() {
    edits("features");
}
