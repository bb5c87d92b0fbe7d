//! One breach of a rule, before a project's policy is applied.

use lockstep_core::{Bump, Diagnostic, Location, Rule, Witness, sha256_hex};

/// A value in an approval that is longer than this keeps its start, and gets a digest for the rest.
const LONGEST_VALUE: usize = 80;
const DIGEST_DIGITS: usize = 12;
/// A value in a message is cut after this many characters.
const LONGEST_SHOWN: usize = 120;

/// One change that a guard found.
///
/// Its rule, its subject and the values given to [`from`](Change::from) and [`to`](Change::to) are what an approval
/// names. Users store those, so they must be spelled alike in every release, and against a lock or a source.
#[derive(Clone, Debug)]
#[must_use]
pub struct Change {
    pub(crate) rule: &'static str,
    pub(crate) bump: Bump,
    pub(crate) subject: String,
    pub(crate) from: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) message: String,
    pub(crate) location: Option<Location>,
    pub(crate) before: Option<Location>,
    /// What a report calls that place.
    before_label: &'static str,
    pub(crate) witness: Option<Witness>,
    pub(crate) is_always_listed: bool,
    notes: Vec<String>,
    helps: Vec<String>,
}

impl Change {
    /// A breach of `rule` at `subject`, such as `Type.field`. The message is whole, and names the subject.
    pub fn new(rule: &Rule, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Change {
            rule: rule.id,
            bump: rule.bump,
            subject: subject.into(),
            from: None,
            to: None,
            message: message.into(),
            location: None,
            before: None,
            before_label: "as it was",
            witness: None,
            is_always_listed: false,
            notes: Vec::new(),
            helps: Vec::new(),
        }
    }

    /// What was there, or what was removed.
    pub fn from(self, old: impl ToString) -> Self {
        Change { from: Some(abridged(old.to_string())), ..self }
    }

    /// What is there now, or what was added.
    pub fn to(self, new: impl ToString) -> Self {
        Change { to: Some(abridged(new.to_string())), ..self }
    }

    /// Asks for `bump` instead of the rule's own. A level that the project gives the rule still wins.
    pub fn asks(self, bump: Bump) -> Self {
        Change { bump, ..self }
    }

    /// Points at the change. By default it is reported at [`Guard::location`](crate::Guard::location).
    pub fn at(self, location: Location) -> Self {
        Change { location: Some(location), ..self }
    }

    /// Shows the same thing in the older version, if that is known.
    pub fn was_at(self, before: Option<Location>) -> Self {
        Change { before, ..self }
    }

    /// Shows a place that is no older version, under words of its own.
    pub fn beside(self, other: Option<Location>, label: &'static str) -> Self {
        Change { before: other, before_label: label, ..self }
    }

    /// Proves the break with a document.
    pub fn witness(self, witness: Witness) -> Self {
        Change { witness: Some(witness), ..self }
    }

    /// Gives it a line of its own in a report that sums up the compatible changes.
    pub fn always_listed(self) -> Self {
        Change { is_always_listed: true, ..self }
    }

    /// Adds background.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says how to fix it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }

    /// What it says.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The change as an error, with no policy applied.
    pub fn into_error(self) -> Diagnostic {
        let error = self.location.into_iter().fold(Diagnostic::error(self.rule, self.message), Diagnostic::at);
        let error = self.before.into_iter().fold(error, |error, before| error.also(before, self.before_label));
        let error = self.notes.into_iter().fold(error, Diagnostic::note);
        self.helps.into_iter().fold(error, Diagnostic::help)
    }
}

fn abridged(value: String) -> String {
    if value.chars().count() <= LONGEST_VALUE {
        return value;
    }
    let start: String = value.chars().take(LONGEST_VALUE - DIGEST_DIGITS).collect();
    format!("{start}...{}", &sha256_hex(&value)[..DIGEST_DIGITS])
}

/// A value for a message: in backticks, on one line, and cut if it is long.
pub fn code(text: impl ToString) -> String {
    let text = text.to_string();
    if text.is_empty() {
        return "the empty string".to_owned();
    }
    let shown: String = text.chars().take(LONGEST_SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST_SHOWN).is_some() { "..." } else { "" })
}
