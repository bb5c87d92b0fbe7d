//! For code scanning: SARIF 2.1.0.

use std::borrow::Cow;
use std::path::Path;

use indexmap::IndexSet;
use lockstep_core::{Diagnostic, Location, Severity};
use serde_json::{Value, json};

use super::checkout::Checkout;
use super::listing::with_witness;
use super::{Report, first_difference, staleness, with_details};
use crate::jobs::explain;

struct Results<'a> {
    report: &'a Report,
    checkout: Checkout,
    rules: IndexSet<&'static str>,
    list: Vec<Value>,
}

pub(crate) fn render(report: &Report) -> String {
    let checkout = Checkout::around(&report.root);
    let mut results = Results { report, checkout, rules: IndexSet::new(), list: Vec::new() };
    let (mut notifications, mut reported) = (Vec::new(), Vec::new());
    for diagnostic in &report.diagnostics {
        match diagnostic.file() {
            Some(file) => reported.push((Cow::Borrowed(diagnostic), file)),
            // Code scanning refuses a result that has no file.
            None => notifications.push(json!({ "level": diagnostic.severity(), "message": message(diagnostic) })),
        }
    }
    for (input, verdict) in &report.checks {
        reported.extend(verdict.findings.iter().map(|finding| (with_witness(finding), input.as_path())));
        reported.extend(verdict.remarks.iter().map(|remark| (Cow::Borrowed(remark), input.as_path())));
    }
    // Each result becomes an alert that someone has to close, which a change that passes should not be.
    reported.retain(|(diagnostic, _)| report.is_verbose || diagnostic.severity() != Severity::Note);
    reported.sort_by_key(|(diagnostic, _)| !diagnostic.is_error());
    for (diagnostic, input) in reported {
        let place = results.place(diagnostic.file().unwrap_or(input), diagnostic.location());
        results.add(&diagnostic, place);
    }
    for change in report.stale() {
        let (rule, message) = staleness(change);
        let region = json!({ "startLine": first_difference(change) });
        let place = physical_location(&results.checkout.name(&change.shown), region);
        results.add(&Diagnostic::error(rule, message).help(format!("run `{}`", report.fix)), place);
    }

    let rules: Value = results.rules.iter().map(|id| rule(id)).collect();
    let run = json!({
        "tool": { "driver": { "name": "Lockstep", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{ "executionSuccessful": report.exit_status() != 2, "toolExecutionNotifications": notifications }],
        "columnKind": "unicodeCodePoints",
        "results": results.list,
    });
    format!(
        "{:#}\n",
        json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] })
    )
}

impl Results<'_> {
    fn add(&mut self, diagnostic: &Diagnostic, place: Value) {
        let (index, _) = self.rules.insert_full(diagnostic.code());
        self.list.push(json!({
            "ruleId": diagnostic.code(), "ruleIndex": index, "level": diagnostic.severity(),
            "message": message(diagnostic), "locations": [place],
        }));
    }

    fn place(&mut self, file: &Path, location: Option<&Location>) -> Value {
        let region = match location.map(Location::start) {
            Some(start) => json!({ "startLine": start.line, "startColumn": start.column }),
            None => json!({ "startLine": 1 }),
        };
        physical_location(&self.checkout.name(&self.report.root.join(file)), region)
    }
}

fn physical_location(path: &str, region: Value) -> Value {
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri(path) }, "region": region } })
}

/// In a message, single braces mark a placeholder.
fn message(diagnostic: &Diagnostic) -> Value {
    json!({ "text": with_details(diagnostic).replace('{', "{{").replace('}', "}}") })
}

fn rule(id: &str) -> Value {
    let (summary, explanation) = explain::describe(id).unwrap_or((id, id));
    json!({
        "id": id, "shortDescription": { "text": summary },
        "fullDescription": { "text": explanation }, "help": { "text": explanation },
    })
}

/// A path as a URI reference, which is relative unless the file lies outside the checkout.
fn uri(path: &str) -> String {
    let mut uri = String::new();
    if Path::new(path).is_absolute() {
        uri += if path.starts_with('/') { "file://" } else { "file:///" };
    }
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    if uri.is_empty() { ".".to_owned() } else { uri }
}
