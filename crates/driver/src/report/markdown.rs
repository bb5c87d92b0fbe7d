//! For a pull request: a summary of the changes.

use std::fmt::Write;

use lockstep_core::Diagnostic;

use super::{Report, conclusion, staleness};

pub(crate) fn render(report: &Report) -> String {
    let mut text = String::new();
    let place = |diagnostic: &Diagnostic| {
        let file = diagnostic.file().map(|file| report.shown(file)).unwrap_or_default();
        inline(&diagnostic.line().map_or(file.clone(), |line| format!("{file}:{line}")))
    };
    let bullet = |diagnostic: &Diagnostic| match place(diagnostic) {
        place if place.is_empty() => format!("- {}\n", explained(diagnostic)),
        place => format!("- {place}: {}\n", explained(diagnostic)),
    };
    for (path, verdict) in &report.checks {
        _ = writeln!(text, "### {}: {}\n", inline(&report.shown(path)), conclusion(verdict));
        if !verdict.findings.is_empty() {
            text += "| Bump | Rule | Change | Where |\n|---|---|---|---|\n";
            for finding in &verdict.findings {
                let (bump, change) = (finding.bump, &finding.diagnostic);
                _ = writeln!(text, "| {bump} | `{}` | {} | {} |", change.code(), explained(change), place(change));
            }
            text += "\n";
        }
        if !verdict.remarks.is_empty() {
            text.extend(verdict.remarks.iter().map(bullet));
            text += "\n";
        }
    }
    if !report.diagnostics.is_empty() {
        text += "### Inputs\n\n";
        text.extend(report.diagnostics.iter().map(bullet));
        text += "\n";
    }
    if !report.stale().is_empty() {
        _ = writeln!(text, "### Generated files: run `{}`\n", report.fix);
        text.extend(report.stale().iter().map(|change| format!("- {}\n", inline(&staleness(change).1))));
    }
    text
}

fn explained(diagnostic: &Diagnostic) -> String {
    let details = diagnostic.notes().iter().chain(diagnostic.helps()).map(String::as_str);
    std::iter::once(diagnostic.message()).chain(details).map(inline).collect::<Vec<_>>().join("<br>")
}

/// Text that stays in its table cell. Code spans are kept, and nothing outside them is markup.
fn inline(text: &str) -> String {
    let has_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let (mut escaped, mut in_code) = (String::new(), false);
    for c in text.chars() {
        match c {
            '\n' => escaped.push(' '),
            '`' if has_spans => {
                in_code = !in_code;
                escaped.push(c);
            }
            '|' => escaped.push_str("\\|"),
            '\\' | '`' | '*' | '_' | '[' | '<' | '&' | '~' if !in_code => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
