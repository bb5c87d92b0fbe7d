//! Writes the approvals of today's findings into the manifest.

use std::fs;

use anyhow::{Context, Result};
use indexmap::IndexSet;
use lockstep_core::{Diagnostic, Finding, Slashed, Source, Verdict};
use lockstep_guard::{Approval, rules, with_reason};
use regex_lite::Regex;

use super::{Caller, Project};
use crate::changes::{Change, Mode};
use crate::jobs::guard::Repositories;
use crate::jobs::{Kind, Locks};
use crate::manifest::edit::edit_approvals;
use crate::report::Report;
use crate::{codes, write};

impl Project {
    /// Approves each failing finding whose job, rule or subject matches `pattern`, and removes the unused approvals.
    pub(crate) fn approve(
        &self,
        reason: &str,
        pattern: Option<&str>,
        mode: Mode,
        caller: Caller<'_>,
    ) -> Result<Report> {
        Approval::check_reason(reason)
            .map_err(|why| Diagnostic::error(lockstep_guard::codes::BAD_POLICY, format!("an approval {why}")))?;
        let matcher = compile(pattern.unwrap_or("*"))?;
        let (repositories, _turn) = (Repositories::default(), self.take_turn()?);
        let settings = self.settings(Locks::Verify, caller, &repositories);
        let mut plan = self.plan_guards(&self.ledger(settings)?, settings);
        if plan.report.exit_status() == 2 {
            return Ok(plan.report);
        }

        let mut report = Report::new(self.root());
        let (mut text, mut added, mut left) = (self.manifest.source.text().to_owned(), 0, 0);
        for (index, (input, mut verdict)) in std::mem::take(&mut plan.report.checks).into_iter().enumerate() {
            // The one verdict that belongs to no job is that on dropped guards.
            let job = plan.guards.iter().find(|guard| guard.check == index).map(|guard| guard.job.as_str());
            if !job.is_some_and(|job| matches!(self.manifest.jobs[job], Kind::Schema(_))) {
                let mut approvals = IndexSet::new();
                for finding in verdict.findings.extract_if(.., |it| it.approval.is_some() && it.diagnostic.is_error()) {
                    let Finding { approval: Some(printed), subject, diagnostic, .. } = finding else { continue };
                    if [job.unwrap_or_default(), diagnostic.code(), &subject].iter().any(|it| matcher.is_match(it)) {
                        approvals.insert(with_reason(&printed, reason.trim()));
                    } else {
                        left += 1;
                    }
                }
                let approvals = Vec::from_iter(approvals);
                let removed;
                (text, removed) = edit_approvals(
                    &Source::new(self.manifest.source.path(), text),
                    job,
                    &verdict.unused_approvals,
                    &approvals,
                )?;
                let owner = job.unwrap_or("manifest");
                report.lines.extend(approvals.iter().map(|approval| format!("{owner}: added {approval}")));
                report.lines.extend(
                    removed
                        .iter()
                        .map(|what| format!("{owner}: removed the approval of {what}, which matches nothing")),
                );
                added += approvals.len();
            }
            if let Some(verdict) = beyond_approval(verdict) {
                report.checks.push((input, verdict));
            }
        }
        if let (Some(pattern), 0) = (pattern, added) {
            let message = format!("no finding that needs an approval matches `{pattern}`");
            return Err(Diagnostic::error(codes::USAGE, message)
                .help("a pattern names a job, a rule, or what changed")
                .into());
        }
        report.lines.extend(match (added, left) {
            (0, _) => Some("nothing needs an approval".to_owned()),
            (_, 1..) => Some(format!("findings that still need an approval: {left}")),
            _ if plan.guards.iter().any(|guard| self.resolve(&guard.lock).exists()) => {
                Some(format!("help: to record the change in the locks, {}", settings.how_to_update()))
            }
            _ => None,
        });
        report.mode = mode;
        report.changes.extend(self.manifest_change(text)?);
        if mode == Mode::Write {
            write::apply(&report.changes)?;
        }
        Ok(report)
    }

    /// The change that gives the manifest `text`, with the byte-order mark and the line ends that it has.
    fn manifest_change(&self, mut text: String) -> Result<Option<Change>> {
        if text == self.manifest.source.text() {
            return Ok(None);
        }
        let shown = self.root().join(self.manifest.source.path());
        let old = fs::read_to_string(&shown).with_context(|| format!("cannot read `{}`", shown.slashed()))?;
        anyhow::ensure!(
            Source::new("", &*old).text() == self.manifest.source.text(),
            "`{}` has changed meanwhile",
            shown.slashed()
        );
        if old.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        if old.starts_with('\u{feff}') {
            text.insert(0, '\u{feff}');
        }
        let resolved = self.resolve(self.manifest.source.path());
        Ok(Some(Change { shown, resolved, old: Some(old), new: Some(text), is_lock: true, own_folders: 0 }))
    }
}

/// A pattern matches any run of whole parts of a dotted name, and `*` stands for any text.
fn compile(pattern: &str) -> Result<Regex> {
    let literal = Vec::from_iter(pattern.split('*').map(regex_lite::escape)).join(".*");
    Ok(Regex::new(&format!(r"(^|\.){literal}(\.|$)"))?)
}

/// The errors that neither an approval nor an update of the lock will end, if there are any.
fn beyond_approval(mut verdict: Verdict) -> Option<Verdict> {
    let follows = [rules::LOCK_MISSING.id, rules::LOCK_STALE.id, rules::VERSION_MISMATCH.id];
    verdict.findings.retain(|finding| finding.diagnostic.is_error());
    verdict.remarks.retain(|remark| remark.is_error() && !follows.contains(&remark.code()));
    (!verdict.passed()).then_some(verdict)
}
