//! PyTorch's THNN headers, and cwrap beside its script.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Suite, list, script};
use crate::tools;

/// A release, a header, and its functions, arguments and optional arguments. The first two are in CI.
const COUNTS: [(&str, &str, [usize; 3]); 6] = [
    ("1.1.0", "THNN", [99, 979, 20]),
    ("1.1.0", "THCUNN", [139, 1359, 33]),
    ("1.4.0", "THNN", [22, 126, 2]),
    ("1.4.0", "THCUNN", [36, 268, 11]),
    ("1.8.1", "THCUNN", [20, 178, 9]),
    ("1.9.1", "THCUNN", [19, 169, 9]),
];

pub(super) fn run(suite: &Suite<'_>, cwrap_script: Option<&Path>, cwrap_files: &[PathBuf]) {
    for &(release, name, expected) in &COUNTS[..if suite.full { COUNTS.len() } else { 2 }] {
        suite.check(&format!("headers/{name}-{release}"), || thnn(release, name, expected));
    }
    if let Some(reference) = cwrap_script {
        suite.check("headers/cwrap", || {
            let mut compare = Command::new(tools::virtualenv("3.13", &["PyYAML==6.0.5"])?);
            compare.arg(script("compare_cwrap.py")).arg(tools::lockstep().get_program()).arg(reference);
            Ok(tools::run(compare.args(cwrap_files))?.trim().to_owned())
        });
    }
}

fn thnn(release: &str, name: &str, expected: [usize; 3]) -> Result<String> {
    let header = tools::torch(release)?.join(format!("torch/include/{name}/generic/{name}.h"));
    let json = tools::run(tools::lockstep().arg("header").arg(header).args(["--dialect", "thnn"]))?;
    let model: Value = serde_json::from_str(&json)?;
    let functions = list(&model["functions"]);
    let arguments = || functions.iter().flat_map(|function| list(&function["params"]));
    let found = [functions.len(), arguments().count(), arguments().filter(|each| each["optional"] == true).count()];
    ensure!(found == expected, "expected {expected:?}, found {found:?}");
    Ok(format!("{} functions, {} arguments, {} optional", found[0], found[1], found[2]))
}
