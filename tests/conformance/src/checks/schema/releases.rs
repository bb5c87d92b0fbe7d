//! PyTorch's releases: the files that each one ships, and what changed between them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Suite, generate};
use crate::tools;

/// Each release, and the bump that it needs over the one before.
const ALL: [(&str, &str); 14] = [
    ("2.3.1", ""),
    ("2.4.1", "refused"),
    ("2.5.1", "major"),
    ("2.6.0", "refused"),
    ("2.7.1", "minor"),
    ("2.8.0", "minor"),
    ("2.9.1", "minor"),
    ("2.10.0", "minor"),
    ("2.11.0", "minor"),
    ("2.12.0", "minor"),
    ("2.13.0", "none"),
    ("2.14.0", "none"),
    ("2.15.0", "none"),
    ("2.16.0", "none"),
];
const FEW: [(&str, &str); 2] = [("2.7.1", ""), ("2.13.0", "minor")];

pub(super) fn run(suite: &Suite<'_>) {
    let releases = if suite.full { &ALL[..] } else { &FEW };
    for (release, _) in releases {
        suite.check(&format!("schema/torch-{release}"), || shipped_files(release));
    }
    for ((older, _), (newer, bump)) in releases.iter().zip(&releases[1..]) {
        suite.check(&format!("schema/history-{newer}"), || history(older, newer, bump));
    }
}

pub(super) fn schema_of(release: &str) -> Result<PathBuf> {
    Ok(tools::torch(release)?.join("torch/_export/serde/schema.py"))
}

fn shipped_files(release: &str) -> Result<String> {
    let schema = schema_of(release)?;
    equals_after_banner(&generate(&schema, &["lock"])?, &schema.with_extension("yaml"))?;
    tools::run(tools::lockstep().arg("check-schema").arg(&schema))?;
    let file = match release {
        "2.3.1" | "2.4.1" | "2.5.1" => return Ok("the lock is equal, and the check passes".to_owned()),
        "2.6.0" => "schema.thrift",
        _ => "export_schema.thrift",
    };
    let thrift =
        generate(&schema, &["thrift", "--namespace=py3=torch._export", "--namespace=cpp2=torch._export.schema"])?;
    equals_after_banner(&thrift, &schema.with_file_name(file))?;
    Ok("the lock and the Thrift file are equal, and the check passes".to_owned())
}

fn equals_after_banner(ours: &str, shipped: &Path) -> Result<()> {
    let theirs = fs::read_to_string(shipped)?;
    ensure!(ours.split('\n').skip(1).eq(theirs.split('\n').skip(1)), "ours differs from {}", shipped.display());
    Ok(())
}

fn history(older: &str, newer: &str, bump: &str) -> Result<String> {
    for old in ["py", "yaml"] {
        let mut check = tools::lockstep();
        check.args(["check-schema", "--format", "json"]).arg(schema_of(newer)?);
        let output = check.arg("--against").arg(schema_of(older)?.with_extension(old)).output()?;
        let report: Value = serde_json::from_slice(&output.stdout)?;
        let status = Some(i32::from(bump == "refused"));
        ensure!(report["bump"] == bump && output.status.code() == status, "expected {bump}, got {report:#}");
    }
    Ok(format!("{bump} against the source and the lock of {older}"))
}
