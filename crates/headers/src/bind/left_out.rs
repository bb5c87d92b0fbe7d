//! Telling the user what has no binding: one warning for each declaration, or one for them all.

use std::collections::{BTreeMap, HashSet};

use lockstep_core::{Diagnostic, Location};

use super::Bindings;
use crate::codes;

#[derive(Clone, Debug)]
pub(super) struct LeftOut {
    pub(super) what: String,
    pub(super) reason: String,
    pub(super) location: Location,
}

impl Bindings {
    /// What several platforms leave out for one reason is told once.
    pub(super) fn new(text: String, left_out: impl IntoIterator<Item = LeftOut>) -> Bindings {
        let mut seen = HashSet::new();
        let is_new = |each: &LeftOut| {
            let Location { source, span, .. } = &each.location;
            seen.insert((source.path().to_owned(), *span, each.what.clone(), each.reason.clone()))
        };
        let left_out: Vec<LeftOut> = left_out.into_iter().filter(is_new).collect();
        let warning = |LeftOut { what, reason, location }: &LeftOut| {
            Diagnostic::warning(codes::LEFT_OUT, format!("{what} is left out: {reason}")).at(location.clone())
        };
        Bindings { text, warnings: left_out.iter().map(warning).collect(), wrappers: String::new(), left_out }
    }

    /// All the [`warnings`](Bindings::warnings) as one, with a note for each reason that names up to `most_names`.
    pub fn summary(&self, most_names: usize) -> Option<Diagnostic> {
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for each in &self.left_out {
            by_reason.entry(&each.reason).or_default().push(&each.what);
        }
        let message = match self.left_out.len() {
            0 => return None,
            1 => "1 declaration is left out".to_owned(),
            count => format!("{count} declarations are left out"),
        };
        let note = |summary: Diagnostic, (reason, names): (&str, Vec<&str>)| {
            let (shown, others) = names.split_at(names.len().min(most_names));
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            summary.note(format!("{reason}: {}{more}", shown.join(", ")))
        };
        Some(by_reason.into_iter().fold(Diagnostic::warning(codes::LEFT_OUT, message), note))
    }
}
