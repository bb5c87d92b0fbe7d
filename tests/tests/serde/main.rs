//! `check-schema` and `schema` on Rust's serde types, through the binary.

mod cases;
mod crates;
mod edits;
mod limits;
mod twins;

use serde_json::Value;

/// `text`, in which `#[stored]` stands for both derives.
fn rust(text: &str) -> String {
    text.replace("#[stored]", "#[derive(Serialize, Deserialize)]")
}

/// The findings of a report that fail.
fn failures(report: &Value) -> Vec<&Value> {
    let findings = report["findings"].as_array().unwrap_or_else(|| panic!("{report:#}")).iter();
    findings.filter(|found| found["bump"] == "major" || found["bump"] == "refused").collect()
}

fn rules(report: &Value) -> Vec<&str> {
    let mut rules = Vec::from_iter(failures(report).iter().map(|found| found["rule"].as_str().unwrap()));
    rules.sort_unstable();
    rules
}
