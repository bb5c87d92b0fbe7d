//! The macros that are not constants.

use std::collections::BTreeSet;

use lockstep_guard::code;

use super::{Comparison, Finding};
use crate::interface::{Interface, Macro};
use crate::rules;

/// How many macros that only stand for another name are followed.
const MOST_ALIASES: usize = 16;

impl Comparison<'_> {
    pub(super) fn compare_macros(&mut self) {
        let names: BTreeSet<&String> = self.old.macros.keys().chain(self.new.macros.keys()).collect();
        for name in names {
            // Only a macro that stands for another name can take other arguments without a change of its own.
            if self
                .old
                .macros
                .get(name)
                .is_some_and(|old| old.parameters().is_some() && Some(old) == self.new.macros.get(name))
            {
                continue;
            }
            let finding = self.refused_calls(name).or_else(|| self.changed_macro(name));
            self.report_any(finding);
        }
    }

    fn changed_macro(&self, name: &str) -> Option<Finding> {
        let Some(old) = self.old.macros.get(name) else {
            let new = self.own.macros.get(name)?;
            let finding = Finding::new(&rules::MACRO_ADDED, name, format!("the macro `{name}` was added"));
            return (!self.old.has(name)).then(|| finding.now(text(new), &new.at));
        };
        if self.is_still_defined(name) {
            return None;
        }
        let finding = Finding::new(&rules::NAME_REMOVED, name, format!("the macro `{name}` was removed"));
        Some(finding.old(text(old), &old.at).notes(it_was(old)))
    }

    /// A finding if old calls of a name, which is or was a macro, have the wrong number of arguments now.
    pub(super) fn refused_calls(&self, name: &str) -> Option<Finding> {
        let (old, new) = (Call::of(self.old, name)?, Call::of(self.new, name)?);
        let is_accepted =
            if new.is_variadic { new.count <= old.count } else { new.count == old.count && !old.is_variadic };
        // A function's own change has its own finding, as does a symbol that is gone.
        let is_reported = (old.function.is_some() && old.function == new.function)
            || (self.old.objects.get(name).is_some_and(|it| it.link.uses_symbol())
                && !self.new.objects.contains_key(name));
        if is_accepted || is_reported {
            return None;
        }
        let place = |side: &Interface| side.location_of(name).cloned();
        let message = format!("`{name}` took {old}, and now takes {new}");
        let finding = Finding::new(&rules::DECLARATION_CHANGED, name, message);
        Some(finding.old(old, &place(self.old)).now(new, &place(self.new)))
    }
}

/// How source calls a name.
struct Call<'a> {
    count: usize,
    is_variadic: bool,
    /// The function that the name is or stands for.
    function: Option<&'a str>,
}

impl<'a> Call<'a> {
    fn of(side: &'a Interface, mut name: &'a str) -> Option<Self> {
        for _ in 0..MOST_ALIASES {
            let Some(found) = side.macros.get(name) else {
                let signature = side.signature(&side.objects.get(name)?.ty)?;
                let (count, is_variadic) = (signature.parameters.len(), signature.variadic);
                return Some(Call { count, is_variadic, function: Some(name) });
            };
            name = found.definition.as_deref()?;
            if let Some(parameters) = found.parameters() {
                let is_variadic = parameters.ends_with("...");
                let count = parameters.matches('$').count().saturating_sub(usize::from(is_variadic));
                return Some(Call { count, is_variadic, function: None });
            }
        }
        None
    }
}

impl std::fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let at_least = if self.is_variadic { "at least " } else { "" };
        write!(f, "{at_least}{} argument{}", self.count, if self.count == 1 { "" } else { "s" })
    }
}

fn text(definition: &Macro) -> &str {
    definition.definition.as_deref().unwrap_or("a version")
}

fn it_was(old: &Macro) -> Option<String> {
    old.definition.as_ref().map(|definition| format!("it was {}", code(definition)))
}
