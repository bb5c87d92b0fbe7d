//! What a compatibility check concludes, for every guard alike.

use std::fmt;

use crate::Diagnostic;

/// What a change asks of the version, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Bump {
    /// Stored data is not affected.
    #[default]
    None,
    /// Stored data still reads the same.
    Minor,
    /// Stored data may not read the same.
    Major,
    /// No version makes the change safe.
    Refused,
}

impl fmt::Display for Bump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Bump::None => "none",
            Bump::Minor => "minor",
            Bump::Major => "major",
            Bump::Refused => "refused",
        })
    }
}

/// One kind of change that a check recognises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Rule {
    /// The stable kebab-case name.
    pub id: &'static str,
    /// What the change asks for, unless a project says otherwise.
    pub bump: Bump,
    /// The change, in a line.
    pub summary: &'static str,
    /// Why it matters to stored data, and what to do.
    pub explanation: &'static str,
}

/// One change that a check found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What it asks of the version.
    pub bump: Bump,
    /// What and where. The code is the rule's id, and the severity is `Error` if it fails the check.
    pub diagnostic: Diagnostic,
    /// For a break that a project may approve: that approval, as one line of YAML.
    pub approval: Option<String>,
    /// For a break of stored data: a document that shows it.
    pub witness: Option<Witness>,
    /// What changed, such as `Type.field`. It is empty if the finding is about the check as a whole.
    pub subject: String,
    /// Whether one of the project's approvals covers it.
    pub is_approved: bool,
    /// Whether it keeps a line of its own in a report that sums up the compatible changes.
    pub is_always_listed: bool,
}

/// A document that one version takes, and the other refuses or misreads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The type of the whole document.
    pub type_name: String,
    /// The document, as JSON on one line.
    pub document: String,
}

impl Finding {
    /// A finding whose `diagnostic` has the rule's id as its code.
    pub fn new(bump: Bump, diagnostic: Diagnostic) -> Self {
        Finding {
            bump,
            diagnostic,
            approval: None,
            witness: None,
            subject: String::new(),
            is_approved: false,
            is_always_listed: false,
        }
    }
}

/// The result of comparing definitions with a lock or with history.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Every change.
    pub findings: Vec<Finding>,
    /// The version that the changes ask for, if they ask for one.
    pub required_version: Option<Vec<u64>>,
    /// Remarks on the check as a whole, such as a wrong version or a stale lock. An error fails the check.
    pub remarks: Vec<Diagnostic>,
    /// The positions, among the project's approvals, of those that match no finding.
    pub unused_approvals: Vec<usize>,
    /// How much the check covered.
    pub guarded: Option<Guarded>,
    /// More words for the line that concludes the check, such as the platforms that it covered.
    pub summary: Vec<String>,
}

/// How many things a check covered. It displays as `12 types`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guarded {
    count: usize,
    unit: &'static str,
}

impl Guarded {
    /// `unit` is singular, and an `s` makes its plural.
    pub fn new(count: usize, unit: &'static str) -> Self {
        Guarded { count, unit }
    }

    /// How many.
    pub fn count(self) -> usize {
        self.count
    }
}

impl fmt::Display for Guarded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.count, self.unit, if self.count == 1 { "" } else { "s" })
    }
}

impl Verdict {
    /// The most that any finding asks for.
    pub fn bump(&self) -> Bump {
        self.findings.iter().map(|finding| finding.bump).max().unwrap_or_default()
    }

    /// The findings, then the remarks.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().map(|finding| &finding.diagnostic).chain(&self.remarks)
    }

    /// Whether no finding or remark is an error.
    pub fn passed(&self) -> bool {
        !self.diagnostics().any(Diagnostic::is_error)
    }
}
