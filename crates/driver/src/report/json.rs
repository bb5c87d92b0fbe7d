//! For programs: one JSON object.

use lockstep_core::{Bump, Diagnostic};
use serde_json::{Value, json};

use super::{Report, first_difference, staleness};
use crate::paths::displayed;

pub(crate) fn render(report: &Report) -> String {
    let verdicts = || report.checks.iter().map(|(_, verdict)| verdict);
    let broken_rules = verdicts().flat_map(|verdict| &verdict.findings).map(|finding| {
        let rule = finding.diagnostic.code();
        let witness = finding
            .witness
            .as_ref()
            .map(|witness| json!({ "type": witness.type_name, "document": witness.document.parse::<Value>().ok() }));
        describe(
            report,
            &finding.diagnostic,
            json!({ "rule": rule, "bump": finding.bump, "approval": finding.approval, "witness": witness }),
        )
    });
    let stale_files = report.stale().iter().map(|change| {
        let (rule, message) = staleness(change);
        json!({
            "rule": rule, "bump": Bump::None, "approval": null, "witness": null,
            "severity": "error", "message": message,
            "file": displayed(&change.shown), "line": first_difference(change), "column": 1,
            "notes": [], "help": [format!("run `{}`", report.fix)],
        })
    });
    let others = report.diagnostics.iter().chain(verdicts().flat_map(|verdict| &verdict.remarks));
    let checks = report.checks.iter().map(|(path, verdict)| {
        json!({
            "file": report.shown(path), "passed": verdict.passed(),
            "bump": verdict.bump(), "required_version": verdict.required_version,
            "guarded": verdict.guarded.map(|guarded| guarded.count()),
        })
    });
    // The first check that asks for the most speaks for the run.
    let gravest = verdicts().find(|verdict| verdict.bump() == report.bump());
    let required_version = gravest.and_then(|verdict| verdict.required_version.as_ref());
    let is_bad_input = report.exit_status() == 2;
    let object = json!({
        "passed": report.passed(),
        "bump": if is_bad_input { Bump::Refused } else { report.bump() },
        "required_version": if is_bad_input { None } else { required_version },
        "findings": broken_rules.chain(stale_files).collect::<Value>(),
        "diagnostics": others.map(|other| describe(report, other, json!({ "code": other.code() }))).collect::<Value>(),
        "checks": checks.collect::<Value>(),
        "changed": report.changed().map(displayed).collect::<Value>(),
    });
    format!("{object:#}\n")
}

fn describe(report: &Report, diagnostic: &Diagnostic, mut object: Value) -> Value {
    object["severity"] = json!(diagnostic.severity());
    object["message"] = json!(diagnostic.message());
    object["file"] = json!(diagnostic.file().map(|file| report.shown(file)));
    object["line"] = json!(diagnostic.line());
    object["column"] = json!(diagnostic.location().map(|location| location.start().column));
    object["notes"] = json!(diagnostic.notes());
    object["help"] = json!(diagnostic.helps());
    object
}
