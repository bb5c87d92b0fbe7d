//! Conformance of `check-header`.

mod abidiff;
mod edits;
mod histories;
pub(crate) mod releases;
mod rewritten;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Suite;
use super::headers::libraries;

#[derive(clap::Args)]
pub(super) struct AbiOptions {
    /// A clone of github.com/libuv/libuv, whose releases `check-header` is to judge.
    #[arg(long, value_name = "DIR")]
    libuv: Option<PathBuf>,
    /// The same of github.com/nghttp2/nghttp2.
    #[arg(long, value_name = "DIR")]
    nghttp2: Option<PathBuf>,
}

pub(super) fn run(suite: &Suite<'_>, options: &AbiOptions) {
    for (clone, history) in [(&options.libuv, &histories::LIBUV), (&options.nghttp2, &histories::NGHTTP2)] {
        if let Some(clone) = clone {
            suite.check(&format!("abi/history-{}", history.name), || history.check(clone));
        }
    }
    // The largest takes as long as all the others.
    for library in libraries::ALL.iter().filter(|library| suite.full || library.name != "vulkan") {
        suite.check(&format!("abi/itself-{}", library.name), || rewritten::is_silent(library));
    }
    for upgrade in releases::ALL.iter().filter(|upgrade| suite.full || !upgrade.is_large) {
        suite.check(&format!("abi/release-{}", upgrade.name), || upgrade.check());
    }
    suite.check("abi/abidiff", || abidiff::agrees(if suite.full { 20 } else { 1 }));
}

#[derive(Deserialize, Debug, PartialEq)]
struct Finding {
    rule: String,
    bump: String,
    message: String,
}

impl Finding {
    fn is_break(&self) -> bool {
        matches!(self.bump.as_str(), "major" | "refused")
    }
}

/// The findings of a `check-header` command by message, without the name of what it was compared with.
fn findings(check: &mut Command) -> Result<Vec<Finding>> {
    #[derive(Deserialize)]
    struct Report {
        findings: Vec<Finding>,
    }
    let output = check.args(["--format", "json"]).output()?;
    let text = String::from_utf8(output.stdout)?;
    ensure!(matches!(output.status.code(), Some(0 | 1)), "{check:?} failed ({}):\n{text}", output.status);
    let mut findings = serde_json::from_str::<Report>(&text)?.findings;
    for finding in &mut findings {
        finding.message.truncate(finding.message.rfind(" (against ").unwrap_or(finding.message.len()));
    }
    findings.sort_by(|a, b| a.message.cmp(&b.message));
    Ok(findings)
}
