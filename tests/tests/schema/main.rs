//! `check-schema`, `schema` and `explain`, through the binary.

mod coverage;
mod edits;
mod files;
mod history;
mod manifest;
mod models;
mod rules;
mod workflow;

/// A schema with one class, whose first field is on line 6.
fn parcel(version: &str, fields: &[&str]) -> String {
    let fields: String = fields.iter().map(|field| format!("    {field}\n")).collect();
    let imports = "from dataclasses import dataclass\nfrom typing import Annotated";
    format!("{imports}\nSCHEMA_VERSION = ({version})\n@dataclass\nclass Parcel:\n{fields}")
}
