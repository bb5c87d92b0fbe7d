//! For a pull request or a release's notes: the changes, the breaking ones first.

use std::fmt::Write;

use lockstep_core::{Bump, Diagnostic, Finding};

use super::{Report, conclusion, staleness};

const SECTIONS: [(&str, &[Bump]); 3] = [
    ("Breaking changes", &[Bump::Refused, Bump::Major]),
    ("Additions and minor changes", &[Bump::Minor]),
    ("Other changes", &[Bump::None]),
];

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
        let baseline = shared_baseline(&verdict.findings);
        if let Some(baseline) = baseline {
            _ = writeln!(text, "Changes {}.\n", inline(baseline.trim_matches([' ', '(', ')'])));
        }
        for (heading, bumps) in SECTIONS {
            let mut findings = verdict.findings.iter().filter(|finding| bumps.contains(&finding.bump)).peekable();
            if findings.peek().is_none() {
                continue;
            }
            _ = writeln!(text, "#### {heading}\n\n| Bump | Rule | Change | Where |\n|---|---|---|---|");
            for Finding { bump, diagnostic: change, .. } in findings {
                let message = change.message().replacen(baseline.unwrap_or_default(), "", 1);
                _ = writeln!(
                    text,
                    "| {bump} | `{}` | {} | {} |",
                    change.code(),
                    with_details(&message, change),
                    place(change)
                );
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

/// The ` (against OLD)` that every message has, if they all have the same one. It is then said once.
fn shared_baseline(findings: &[Finding]) -> Option<&str> {
    let first = findings.first()?.diagnostic.message();
    let baseline = &first[first.find(" (against ")?..];
    let baseline = baseline.split_once("; approved: ").map_or(baseline, |(before, _)| before);
    findings.iter().all(|finding| finding.diagnostic.message().contains(baseline)).then_some(baseline)
}

fn explained(diagnostic: &Diagnostic) -> String {
    with_details(diagnostic.message(), diagnostic)
}

fn with_details(message: &str, diagnostic: &Diagnostic) -> String {
    let details = diagnostic.notes().iter().chain(diagnostic.helps()).map(String::as_str);
    std::iter::once(message).chain(details).map(inline).collect::<Vec<_>>().join("<br>")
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
