//! For people: rustc-style messages and capped diffs.

use std::fmt::Write;
use std::time::Duration;

use lockstep_core::{Diagnostic, Severity, Style};

use super::listing::Listing;
use super::{Report, conclusion, staleness};
use crate::changes::{Change, Mode};
use crate::paths::displayed;

const MAX_DIAGNOSTICS: usize = 500;
const MAX_FILES: usize = 20;
const MAX_DIFFS: usize = 5;
const MAX_DIFF_LINES: usize = 40;
const MAX_DIFF_COLUMNS: usize = 200;
/// After this the diff is coarser, but still right.
const DIFF_TIME: Duration = Duration::from_millis(200);

pub(crate) fn render(report: &Report, style: Style) -> String {
    let mut text = String::new();
    let Listing { in_full, summed } = Listing::of(report);
    for diagnostic in in_full.iter().take(MAX_DIAGNOSTICS) {
        _ = writeln!(text, "{}\n", report.render(diagnostic, style));
    }
    if in_full.len() > MAX_DIAGNOSTICS {
        _ = writeln!(text, "... and {} more, which `--format json` lists\n", in_full.len() - MAX_DIAGNOSTICS);
    }
    for sum in &summed {
        let place = report.place(&sum.first.diagnostic).map(|place| place + ": ").unwrap_or_default();
        let line = Diagnostic::new(Severity::Note, sum.first.diagnostic.code(), place + &sum.message());
        _ = writeln!(text, "{}", line.render(&report.root, style));
    }
    if summed.iter().any(|sum| sum.more > 0) {
        text += "help: `--verbose` shows each change\n";
    }
    for (path, verdict) in &report.checks {
        _ = writeln!(text, "{}: {}", report.shown(path), conclusion(verdict));
    }
    for (index, change) in report.changes.iter().enumerate().take(MAX_FILES) {
        text += &heading(report, change, style);
        if report.mode != Mode::Write && index < MAX_DIFFS {
            text += &diff(change);
        }
    }
    if report.changes.len() > MAX_FILES {
        _ = writeln!(text, "... and {} more files", report.changes.len() - MAX_FILES);
    }
    text.extend(report.lines.iter().map(|line| format!("{line}\n")));
    if !report.stale().is_empty() {
        _ = writeln!(text, "help: run `{}`", report.fix);
    } else if report.fails_on_change && !report.changes.is_empty() {
        text += "help: review these files, and add them to the commit\n";
    }
    text
}

fn heading(report: &Report, change: &Change, style: Style) -> String {
    let verb = match (report.mode, &change.new) {
        (Mode::Check, _) => {
            let (code, message) = staleness(change);
            return Diagnostic::error(code, message).render(&report.root, style) + "\n";
        }
        (Mode::Write, Some(_)) => "wrote",
        (Mode::Write, None) => "removed",
        (Mode::DryRun, Some(_)) => "would write",
        (Mode::DryRun, None) => "would remove",
    };
    format!("{verb} {}\n", displayed(&change.shown))
}

fn diff(change: &Change) -> String {
    let Some(new) = &change.new else { return String::new() };
    let path = displayed(&change.shown);
    let diff = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(change.old.as_deref().unwrap_or(""), new);
    let whole = diff.unified_diff().context_radius(2).header(&path, &format!("{path} (generated)")).to_string();
    let mut text = String::new();
    for line in whole.lines().take(MAX_DIFF_LINES) {
        let shown = &line[..line.floor_char_boundary(MAX_DIFF_COLUMNS)];
        _ = writeln!(text, "{shown}{}", if shown.len() < line.len() { " ..." } else { "" });
    }
    if let more @ 1.. = whole.lines().count().saturating_sub(MAX_DIFF_LINES) {
        _ = writeln!(text, "... and {more} more lines");
    }
    text + "\n"
}
