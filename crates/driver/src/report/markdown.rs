//! For a pull request or a release's notes: the changes, the breaking ones first.

use std::fmt::Write;

use lockstep_core::{Bump, Diagnostic, Finding, Verdict};

use super::listing::{Sum, is_compatible, sum_up, with_witness};
use super::{Report, conclusion, staleness};

const SECTIONS: [(&str, &[Bump]); 3] = [
    ("Breaking changes", &[Bump::Refused, Bump::Major]),
    ("Additions and minor changes", &[Bump::Minor]),
    ("Other changes", &[Bump::None]),
];
/// A section with no more compatible changes than this has a row for each.
const FEW_CHANGES: usize = 20;
/// GitHub drops a step's summary of more than 1 MiB. The rest is room for the last line, and for the step's own text.
const MAX_BYTES: usize = 1000 << 10;

/// The report in pieces, so that one that is too long can lose those that matter least.
#[derive(Default)]
struct Pieces(Vec<(Rank, String)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Heading,
    Error,
    Other,
}

pub(crate) fn render(report: &Report) -> String {
    let mut pieces = Pieces::default();
    let mut checks: Vec<_> = report.checks.iter().collect();
    checks.sort_by_key(|(_, verdict)| verdict.passed());
    for (path, verdict) in checks {
        pieces.heading(format!("### {}: {}\n\n", inline(&report.shown(path)), conclusion(verdict)));
        pieces.tables(report, verdict);
        pieces.bullets(report, &verdict.remarks);
    }
    if !report.diagnostics.is_empty() {
        pieces.heading("### Inputs\n\n");
        pieces.bullets(report, &report.diagnostics);
    }
    if !report.stale().is_empty() {
        pieces.heading(format!("### Generated files: run `{}`\n\n", report.fix));
        pieces.0.extend(report.stale().iter().map(|it| (Rank::Error, format!("- {}\n", inline(&staleness(it).1)))));
    }
    pieces.within_limit()
}

impl Pieces {
    fn heading(&mut self, text: impl Into<String>) {
        self.0.push((Rank::Heading, text.into()));
    }

    fn item(&mut self, about: &Diagnostic, text: String) {
        self.0.push((if about.is_error() { Rank::Error } else { Rank::Other }, text));
    }

    fn tables(&mut self, report: &Report, verdict: &Verdict) {
        let baseline = shared_baseline(&verdict.findings);
        if let Some(baseline) = baseline {
            self.heading(format!("Changes {}.\n\n", inline(baseline.trim_matches([' ', '(', ')']))));
        }
        for (heading, bumps) in SECTIONS {
            let findings = verdict.findings.iter().filter(|finding| bumps.contains(&finding.bump));
            let (compatible, others): (Vec<_>, Vec<_>) =
                findings.partition(|it| is_compatible(it) && !report.is_verbose);
            let mut rows = sum_up(&others, usize::MAX);
            rows.extend(sum_up(&compatible, FEW_CHANGES));
            if rows.is_empty() {
                continue;
            }
            self.heading(format!("#### {heading}\n\n| Bump | Rule | Change | Where |\n|---|---|---|---|\n"));
            for row @ Sum { first: Finding { bump, diagnostic, .. }, .. } in rows {
                let change =
                    explained(&row.message().replacen(baseline.unwrap_or_default(), "", 1), &with_witness(row.first));
                let place = inline(&report.place(diagnostic).unwrap_or_default());
                self.item(diagnostic, format!("| {bump} | `{}` | {change} | {place} |\n", diagnostic.code()));
            }
            self.heading("\n");
        }
    }

    fn bullets(&mut self, report: &Report, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            let place = report.place(diagnostic).map(|place| inline(&place) + ": ").unwrap_or_default();
            self.item(diagnostic, format!("- {place}{}\n", explained(diagnostic.message(), diagnostic)));
        }
        if !diagnostics.is_empty() {
            self.heading("\n");
        }
    }

    fn within_limit(mut self) -> String {
        let mut by_rank: Vec<_> = self.0.iter_mut().collect();
        by_rank.sort_by_key(|(rank, _)| *rank);
        let (mut bytes, mut left_out, mut errors) = (0, 0, 0);
        for (rank, text) in by_rank {
            bytes += text.len();
            if bytes > MAX_BYTES {
                text.clear();
                left_out += 1;
                errors += usize::from(*rank == Rank::Error);
            }
        }
        let mut text: String = self.0.into_iter().map(|(_, text)| text).collect();
        if left_out > 0 {
            _ = writeln!(
                text,
                "\n**{left_out} more lines, {errors} of them errors, are left out to stay below 1 MiB. `--format json` lists all.**"
            );
        }
        text
    }
}

/// The ` (against OLD)` that every message has, if they all have the same one. It is then said once.
fn shared_baseline(findings: &[Finding]) -> Option<&str> {
    let first = findings.first()?.diagnostic.message();
    let baseline = &first[first.find(" (against ")?..];
    let baseline = baseline.split_once("; approved: ").map_or(baseline, |(before, _)| before);
    findings.iter().all(|finding| finding.diagnostic.message().contains(baseline)).then_some(baseline)
}

fn explained(message: &str, diagnostic: &Diagnostic) -> String {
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
