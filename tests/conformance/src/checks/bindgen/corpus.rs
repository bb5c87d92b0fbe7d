//! The C headers of bindgen's own tests, each with the flags that its first lines give.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{compare, compile};
use crate::tools;

const LEAST_PERCENT: usize = 90;

pub(super) fn check(checkout: &Path) -> Result<String> {
    let folder = std::path::absolute(checkout.join("bindgen-tests/tests/headers"))?;
    let mut kinds: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let (mut total, mut same) = (0, 0);
    for header in tools::files(&folder, "h")? {
        let (flags, for_clang) = arguments(&header)?;
        if for_clang.iter().any(|argument| argument.contains("c++") || argument.contains("objective-c")) {
            continue;
        }
        let name = header.file_name().unwrap_or_default().to_string_lossy();
        total += 1;
        match verdict(&header, &flags, &for_clang)? {
            None => same += 1,
            Some((kind, detail)) => kinds.entry(kind).or_default().push(format!("{name}{detail}")),
        }
    }
    let listed: usize = kinds.iter().filter(|(kind, _)| kind.starts_with(LISTED)).map(|(_, names)| names.len()).sum();
    let mut report =
        format!("of {total} C headers, {same} agree in every fact, and {listed} more but for what the manual lists");
    for (kind, names) in &kinds {
        write!(report, "\n  {kind} ({}):\n    {}", names.len(), names.join("\n    "))?;
    }
    ensure!(total > 0 && (same + listed) * 100 >= total * LEAST_PERCENT && !kinds.contains_key(BROKEN), "{report}");
    Ok(report)
}

const LISTED: &str = "Listed: ";
const BROKEN: &str = "Only bindgen's output compiles";

/// The kind of difference and an example of it, unless the two agree.
fn verdict(header: &Path, flags: &[String], for_clang: &[String]) -> Result<Option<(String, String)>> {
    let first_lines =
        |error: anyhow::Error| format!(": {}", format!("{error:#}").lines().take(2).collect::<Vec<_>>().join(" "));
    let outcome = match compare(header, flags, for_clang) {
        Ok(outcome) => outcome,
        Err(error) => return Ok(Some(("One of the two refuses it".to_owned(), first_lines(error)))),
    };
    if let Err(error) = compile(&outcome.ours, flags)
        && compile(&outcome.theirs, flags).is_ok()
    {
        return Ok(Some((BROKEN.to_owned(), first_lines(error))));
    }
    let unlisted = outcome.unlisted()?;
    Ok(match (unlisted.first(), outcome.differences.first().and_then(|first| first.row)) {
        (Some(first), _) if compile(&outcome.theirs, flags).is_err() && compile(&outcome.ours, flags).is_ok() => {
            Some(("Only Lockstep's output compiles".to_owned(), format!(": {first}")))
        }
        (Some(first), _) => Some(("Other".to_owned(), format!(": {} such as {first}", unlisted.len()))),
        (None, row) => row.map(|row| (format!("{LISTED}{row}"), String::new())),
    })
}

/// bindgen's flags and clang's, as its test runner gives them.
fn arguments(header: &Path) -> Result<(Vec<String>, Vec<String>)> {
    let (mut flags, mut for_clang) = (vec!["--with-derive-default".to_owned()], Vec::new());
    for line in String::from_utf8_lossy(&fs::read(header)?).lines() {
        if let Some(name) = line.strip_prefix("// bindgen-parse-callbacks: ") {
            flags.extend(["--callbacks".to_owned(), name.to_owned()]);
        } else if let Some(list) = line.strip_prefix("// bindgen-flags: ") {
            let all = shlex::split(list).with_context(|| format!("cannot read the flags of {}", header.display()))?;
            let mut parts = all.splitn(2, |argument| argument == "--");
            flags.extend_from_slice(parts.next().unwrap_or_default());
            for_clang.extend_from_slice(parts.next().unwrap_or_default());
        }
    }
    Ok((flags, for_clang))
}
