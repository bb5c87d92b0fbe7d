//! Checks of the repository itself: its dependencies, its Python, and what it keeps of the last release.

mod release;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Suite;
use crate::tools::{self, repository};

const PERMISSIVE: [&str; 13] = [
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Unicode-DFS-2016",
    "Unlicense",
    "Zlib",
];

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("repository/licences", licences);
    suite.check("repository/python-lint", python_lint);
    release::run(suite);
}

fn licences() -> Result<String> {
    let metadata = tools::run(tools::cargo().args(["metadata", "--format-version=1", "--locked", "--all-features"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;
    let others = packages.iter().filter(|package| !package["license"].as_str().is_some_and(is_permissive));
    let others: Vec<_> = others.map(|package| format!("{} is {}", package["name"], package["license"])).collect();
    ensure!(others.is_empty(), "not permissive: {}", others.join(", "));
    Ok(format!("all {} packages have a permissive licence", packages.len()))
}

/// Whether an SPDX expression can be met with permissive licences alone.
fn is_permissive(expression: &str) -> bool {
    let Some((before, after)) = expression.split_once(')') else {
        // An exception only ever grants more.
        let allows = |term: &str| term.split_whitespace().next().is_some_and(|name| PERMISSIVE.contains(&name));
        return expression.replace('/', " OR ").split(" OR ").any(|choice| choice.split(" AND ").all(allows));
    };
    before.rsplit_once('(').is_some_and(|(before, innermost)| {
        is_permissive(&format!("{before}{}{after}", if is_permissive(innermost) { "MIT" } else { "other" }))
    })
}

fn python_lint() -> Result<String> {
    let python = tools::virtualenv("3.13", &["ruff==0.17.8", "mypy==2.5.0"])?;
    let tool =
        |arguments: &[&str]| tools::run(Command::new(&python).arg("-m").args(arguments).current_dir(repository()));
    tool(&["ruff", "check"])?;
    tool(&["ruff", "format", "--check"])?;
    let mut count = 0;
    for folder in fs::read_dir(repository().join("tests/conformance/scripts"))? {
        let folder = folder?.path();
        let scripts = tools::files(&folder, "py")?.len();
        if scripts > 0 {
            // The scripts import what only their own checks install or generate, and some expect errors from it.
            tool(&[
                "mypy",
                "--strict",
                "--ignore-missing-imports",
                "--no-warn-unused-ignores",
                &folder.to_string_lossy(),
            ])?;
        }
        count += scripts;
    }
    Ok(format!("{count} scripts pass ruff and mypy --strict"))
}

#[test]
fn a_copyleft_licence_counts_unless_there_is_a_choice() {
    for allowed in
        ["MIT/Apache-2.0", "MIT OR LGPL-2.1-or-later", "(MIT OR GPL-3.0) AND Zlib", "Apache-2.0 WITH LLVM-exception"]
    {
        assert!(is_permissive(allowed), "{allowed}");
    }
    for refused in ["LGPL-3.0-only", "(MIT OR Zlib) AND MPL-2.0", "MIT AND (GPL-2.0 OR GPL-3.0)", ""] {
        assert!(!is_permissive(refused), "{refused}");
    }
}
