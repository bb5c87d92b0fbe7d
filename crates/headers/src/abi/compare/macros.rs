//! The macros that are not constants.

use lockstep_guard::code;

use super::{Comparison, Finding};
use crate::abi::interface::Macro;
use crate::abi::rules;

impl Comparison<'_> {
    pub(super) fn compare_macros(&mut self) {
        for (name, old) in &self.old.macros {
            let finding = match self.new.macros.get(name) {
                Some(new) => redefined(name, old, new),
                None if self.is_still_defined(name) => None,
                None => {
                    let finding = Finding::new(&rules::NAME_REMOVED, name, format!("the macro `{name}` was removed"));
                    Some(finding.old(text(old), &old.at).notes(it_was(old)))
                }
            };
            finding.into_iter().for_each(|finding| _ = self.report(finding));
        }
        for (name, new) in self.own.macros.iter().filter(|(name, _)| !self.old.has(name)) {
            let finding = Finding::new(&rules::MACRO_ADDED, name, format!("the macro `{name}` was added"));
            self.report(finding.now(text(new), &new.at));
        }
    }
}

fn redefined(name: &str, old: &Macro, new: &Macro) -> Option<Finding> {
    let (before, after) = old.definition.as_ref().zip(new.definition.as_ref())?;
    // Most often a change of parentheses alone only makes a macro safer to use.
    if before.replace(['(', ')', ' '], "") == after.replace(['(', ')', ' '], "") {
        return None;
    }
    let finding = Finding::new(&rules::MACRO_CHANGED, name, format!("the macro `{name}` has another definition"));
    Some(finding.old(before, &old.at).now(after, &new.at).notes(it_was(old)))
}

fn text(definition: &Macro) -> &str {
    definition.definition.as_deref().unwrap_or("a version")
}

fn it_was(old: &Macro) -> Option<String> {
    old.definition.as_ref().map(|definition| format!("it was {}", code(definition)))
}
