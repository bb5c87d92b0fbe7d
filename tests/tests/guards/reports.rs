//! What comes first in a report, what is summed up, and the formats for a code host.

use lockstep_tests::{Sandbox, sandbox, snapshot};

use crate::class;

const CHECK: [&str; 4] = ["check-schema", "my app/new.py", "--against", "old.py"];

/// One break, below `added` new fields.
fn with_additions(added: usize) -> Sandbox {
    let sandbox = sandbox!();
    let fields: Vec<_> = (0..added).map(|n| format!("f{n}: int = 0")).collect();
    let fields: Vec<_> = ["x: int"].into_iter().chain(fields.iter().map(String::as_str)).collect();
    sandbox.write("old.py", class("A", &["x: int"]) + &class("B", &["y: int"]));
    sandbox.write("my app/new.py", class("A", &fields) + &class("B", &["y: str"]));
    sandbox
}

fn report(sandbox: &Sandbox, flags: &[&str]) -> String {
    let run = sandbox.run(&[&CHECK, flags].concat()).exits(1);
    run.stdout + &run.stderr
}

#[test]
fn breaks_come_first_and_the_rest_is_summed_up() {
    let sandbox = with_additions(30);
    for format in ["text", "github", "markdown"] {
        let short = report(&sandbox, &["--format", format]);
        assert!(short.find("`B.y`").unwrap() < short.find("`A.f0`").unwrap(), "{short}");
        assert!(short.contains("and 29 more") && !short.contains("`A.f1`"), "{short}");
        let long = report(&sandbox, &["--format", format, "--verbose"]);
        assert!(long.find("`B.y`").unwrap() < long.find("`A.f29`").unwrap(), "{long}");
    }
    let findings = &sandbox.run(&[&CHECK[..], &["--format", "json"]].concat()).json()["findings"];
    assert_eq!(findings.as_array().unwrap().len(), 31);
}

#[test]
fn each_line_of_the_github_log_has_its_place() {
    let log = report(&with_additions(2), &["--format", "github"]);
    let messages: Vec<_> = log.lines().map(|line| line.splitn(3, "::").last().unwrap()).collect();
    let places: Vec<_> = messages.iter().map(|message| message.split(": ").next().unwrap()).collect();
    assert_eq!(places, ["my app/new.py:12:5", "my app/new.py:6:5", "my app/new.py:7:5"]);
}

#[test]
fn markdown_stays_below_github_s_limit_and_says_what_it_left_out() {
    let api = |result| (0..9000).map(|n| format!("{result} library_function_number_{n}(int a);\n")).collect::<String>();
    let sandbox = sandbox!();
    sandbox.write("old.h", api("int")).write("new.h", api("double"));
    let text = sandbox.run(&["check-header", "new.h", "--against", "old.h", "--format", "markdown"]).exits(1).stdout;
    let rows = text.lines().filter(|line| line.starts_with("| major")).count();
    assert!((1 << 19..1 << 20).contains(&text.len()), "{}", text.len());
    assert!(text.contains(&format!("**{0} more lines, {0} of them errors", 9000 - rows)));
}

#[test]
fn sarif_has_the_breaks_with_their_rules_and_places() {
    let sandbox = with_additions(2);
    let log: serde_json::Value = report(&sandbox, &["--format", "sarif"]).parse().unwrap();
    let (run, results) = (&log["runs"][0], log["runs"][0]["results"].as_array().unwrap());
    assert_eq!((&log["version"], results.len()), (&"2.1.0".into(), 1));
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], results[0]["ruleId"]);
    snapshot!("sarif_place", format!("{:#}\n", results[0]["locations"]));

    let failed = sandbox.run(&["codegen", "--format", "sarif"]).exits(2).json();
    let invocation = &failed["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_eq!(invocation["toolExecutionNotifications"][0]["level"], "error");
}
