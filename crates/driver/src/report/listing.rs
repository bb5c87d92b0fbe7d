//! Which messages a report shows in full and in what order, and which findings it sums up.

use std::borrow::Cow;
use std::cmp::Reverse;

use indexmap::IndexMap;
use lockstep_core::{Bump, Diagnostic, Finding, Severity, Verdict};

use super::Report;

/// A check with no more compatible changes than this has a line for each.
const FEW_CHANGES: usize = 5;
/// A check with no more accepted breaks than this shows each in full.
const FEW_ACCEPTED_BREAKS: usize = 10;
/// A longer witness is cut. JSON has all of it.
const MAX_WITNESS_BYTES: usize = 2000;

/// A run's messages, as a person should meet them.
pub(super) struct Listing<'a> {
    /// Errors first, then warnings, then notes.
    pub(super) in_full: Vec<Cow<'a, Diagnostic>>,
    pub(super) summed: Vec<Sum<'a>>,
}

/// A finding that passes, and how many more of its rule it stands for.
#[derive(Clone, Copy)]
pub(super) struct Sum<'a> {
    pub(super) first: &'a Finding,
    pub(super) more: usize,
}

impl<'a> Listing<'a> {
    pub(super) fn of(report: &'a Report) -> Self {
        let mut in_full: Vec<_> = report.diagnostics.iter().map(Cow::Borrowed).collect();
        let mut summed = Vec::new();
        for (_, verdict) in &report.checks {
            let (findings, sums) = split(verdict, report.is_verbose);
            in_full.extend(findings.into_iter().map(with_witness));
            in_full.extend(verdict.remarks.iter().map(Cow::Borrowed));
            summed.extend(sums);
        }
        in_full.sort_by_key(|diagnostic| Reverse(diagnostic.severity()));
        Listing { in_full, summed }
    }
}

impl Sum<'_> {
    /// The first finding's message, and the count of the others.
    pub(super) fn message(&self) -> String {
        let (message, kind) = (self.first.diagnostic.message(), if self.first.is_approved { " approved" } else { "" });
        match self.more {
            0 => message.to_owned(),
            more => format!("{message}, and {more} more{kind} like it"),
        }
    }
}

/// Whether a finding breaks nothing, as opposed to a break that an approval or a new version lets pass.
pub(super) fn is_compatible(finding: &Finding) -> bool {
    finding.diagnostic.severity() == Severity::Note && finding.bump < Bump::Major && !finding.is_approved
}

/// A check's findings: those to show in full, and the sums of the others.
fn split(verdict: &Verdict, is_verbose: bool) -> (Vec<&Finding>, Vec<Sum<'_>>) {
    let (mut in_full, mut accepted, mut compatible) = (Vec::new(), Vec::new(), Vec::new());
    for finding in &verdict.findings {
        if is_verbose || finding.diagnostic.severity() != Severity::Note {
            in_full.push(finding);
        } else if is_compatible(finding) {
            compatible.push(finding);
        } else {
            accepted.push(finding);
        }
    }
    if accepted.len() <= FEW_ACCEPTED_BREAKS {
        in_full.append(&mut accepted);
    }
    let mut sums = sum_up(&accepted, 0);
    sums.extend(sum_up(&compatible, FEW_CHANGES));
    (in_full, sums)
}

/// One sum for each rule or, if there are no more than `few` findings, for each finding.
pub(super) fn sum_up<'a>(findings: &[&'a Finding], few: usize) -> Vec<Sum<'a>> {
    let mut sums = IndexMap::new();
    for (index, &finding) in findings.iter().enumerate() {
        let stands_alone = findings.len() <= few || finding.is_always_listed;
        let key = (finding.diagnostic.code(), finding.is_approved, stands_alone.then_some(index));
        sums.entry(key).and_modify(|sum: &mut Sum<'_>| sum.more += 1).or_insert(Sum { first: finding, more: 0 });
    }
    sums.into_values().collect()
}

/// A finding's diagnostic, with its witness as a note.
pub(super) fn with_witness(finding: &Finding) -> Cow<'_, Diagnostic> {
    let Some(witness) = &finding.witness else { return Cow::Borrowed(&finding.diagnostic) };
    let shown = &witness.document[..witness.document.floor_char_boundary(MAX_WITNESS_BYTES)];
    let rest = if shown.len() < witness.document.len() { " ... (`--format json` has all of it)" } else { "" };
    Cow::Owned(finding.diagnostic.clone().note(format!("this `{}` shows it: `{shown}`{rest}", witness.type_name)))
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use std::path::Path;

    use lockstep_core::{Style, Witness};

    use super::super::{github, markdown, sarif, text};
    use super::*;

    #[test]
    fn every_format_shows_a_witness() {
        let mut finding = Finding::new(Bump::Major, Diagnostic::error("field-removed", "`Order.total` was removed"));
        finding.witness = Some(Witness { type_name: "Order".into(), document: "[1999]".into() });
        let (mut verdict, mut report) = (Verdict::default(), Report::new(Path::new("")));
        verdict.findings.push(finding);
        report.checks.push(("orders.py".into(), verdict));
        let all = [
            text::render(&report, Style::Plain),
            github::render(&report),
            markdown::render(&report),
            sarif::render(&report),
        ];
        for rendered in all {
            assert!(rendered.contains("this `Order` shows it: `[1999]`"), "{rendered}");
        }
    }
}
