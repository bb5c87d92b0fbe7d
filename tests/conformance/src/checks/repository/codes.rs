//! Finds the diagnostic codes in the source, and asks `explain` about each.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::tools::{self, repository};

/// How the names end of the functions that take a code as their first string.
const MAKERS: [&str; 7] = ["Diagnostic::new(", "error(", "error_at(", "warning(", "fail(", "refuse(", "fault("];

pub(super) fn explained() -> Result<String> {
    let mut codes = BTreeSet::new();
    for package in fs::read_dir(repository().join("crates"))? {
        collect(&package?.path().join("src"), &mut codes)?;
    }
    ensure!(codes.contains("python-syntax") && codes.contains("output-clash"), "the search for codes is broken");
    let is_known = |code: &&String| tools::run(tools::lockstep().args(["explain", code])).is_ok();
    let unknown: Vec<_> = codes.iter().filter(|code| !is_known(code)).collect();
    ensure!(unknown.is_empty(), "add these to crates/driver/src/jobs/codes.txt: {unknown:?}");
    Ok(format!("`explain` knows all {} codes in the source", codes.len()))
}

fn collect(path: &Path, codes: &mut BTreeSet<String>) -> Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| collect(&entry?.path(), codes));
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        let text = fs::read_to_string(path)?;
        let calls = MAKERS.iter().flat_map(|maker| text.split(maker).skip(1));
        codes.extend(calls.filter_map(code_in).map(str::to_owned));
    }
    Ok(())
}

/// The first string among `arguments`, if it is in kebab case and a message follows it.
fn code_in(arguments: &str) -> Option<&str> {
    let (before, rest) = arguments.split_once('"')?;
    let (code, after) = rest.split_once('"')?;
    let is_kebab = !code.is_empty() && code.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    (is_kebab && !before.contains(['(', ')', ';']) && after.starts_with(',')).then_some(code)
}
