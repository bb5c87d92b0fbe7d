//! The verdict on guards that a project no longer has.

use lockstep_core::{Bump, Finding, Severity, Verdict};

use crate::policy::{PLACEHOLDER_REASON, approval_text, unused_note};
use crate::{Approval, Change};

/// Fails each breach of [`GUARD_DROPPED`](crate::rules::GUARD_DROPPED) that none of `approvals` covers.
pub fn judge_dropped_guards(changes: Vec<Change>, approvals: &[Approval]) -> Verdict {
    let mut verdict = Verdict::default();
    for (index, approval) in approvals.iter().enumerate() {
        if !changes.iter().any(|change| change.subject == approval.subject) {
            verdict.unused_approvals.push(index);
        }
    }
    verdict.remarks.extend(unused_note(approvals, &verdict.unused_approvals));
    for mut change in changes {
        let (subject, to_paste) = (change.subject.clone(), approval_text(&change, PLACEHOLDER_REASON));
        let mut finding;
        if let Some(approval) = approvals.iter().find(|approval| approval.subject == subject) {
            change.message += &format!("; approved: {}", approval.reason);
            finding = Finding::new(Bump::None, change.into_error().with_severity(Severity::Note));
            finding.is_approved = true;
        } else {
            finding = Finding::new(change.bump, change.into_error());
            finding.approval = Some(to_paste);
        }
        finding.subject = subject;
        verdict.findings.push(finding);
    }
    verdict
}
