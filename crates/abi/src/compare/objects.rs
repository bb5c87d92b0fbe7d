//! Functions and variables.

use lockstep_guard::code;
use rustc_hash::FxHashMap;

use super::finding::and_list;
use super::types::Position;
use super::{Comparison, Finding};
use crate::interface::{Export, Link, Object};
use crate::rules::{self, Breaks};
use crate::types::Signature;
use lockstep_c::unit::CONST;

/// One thing that differs in a declaration.
pub(super) struct Difference {
    breaks: Breaks,
    text: String,
}

pub(super) fn sentence(differences: Vec<Difference>) -> String {
    and_list(differences.into_iter().map(|difference| difference.text).collect())
}

impl Comparison<'_> {
    pub(super) fn compare_objects(&mut self) {
        let labelled: FxHashMap<&str, &Object> =
            self.new.objects.values().filter_map(|object| Some((object.symbol.as_deref()?, object))).collect();
        for (name, old) in &self.old.objects {
            let findings = match self.new.objects.get(name) {
                Some(new) => {
                    [self.relinked(name, old, new), self.retyped(name, old, new), self.mangled(name, old, new)]
                }
                None => {
                    let heir = labelled.get(old.symbol.as_deref().unwrap_or(name));
                    [self.removed_object(name, old, heir.copied()), None, None]
                }
            };
            for finding in findings {
                self.report_any(finding);
            }
        }
        for (name, new) in self.own.objects.iter().filter(|(name, _)| !self.old.objects.contains_key(*name)) {
            let rule =
                if self.own.signature(&new.ty).is_some() { &rules::FUNCTION_ADDED } else { &rules::VARIABLE_ADDED };
            let message = format!("{} was added", code(new.ty.declaring(name)));
            self.report(Finding::new(rule, name, message).now(&new.ty, &new.at));
        }
    }

    /// `heir` has the old symbol under another name.
    fn removed_object(&self, name: &str, old: &Object, heir: Option<&Object>) -> Option<Finding> {
        let heir = heir.filter(|heir| !self.breaks(&old.ty, &heir.ty, Position::Exact).binary);
        let needs_symbol = old.link.uses_symbol() && heir.is_none();
        let constant = self.new.constants.get(name).and_then(|constant| constant.at.clone());
        let (rule, fate, at) = match (self.macro_named(name), constant) {
            (None, None) => {
                let is_function = self.old.signature(&old.ty).is_some();
                let gone = if is_function { &rules::FUNCTION_REMOVED } else { &rules::VARIABLE_REMOVED };
                (if needs_symbol { gone } else { &rules::NAME_REMOVED }, "was removed", None)
            }
            _ if !needs_symbol => return None,
            (None, constant) => (&rules::SYMBOL_REMOVED, "is now a constant, and has no symbol", constant),
            (at, _) => (&rules::SYMBOL_REMOVED, "is now a macro, and has no symbol", at),
        };
        let finding = Finding::new(rule, name, format!("`{name}` {fate}"));
        Some(finding.old(&old.ty, &old.at).at(&at).notes([it_was(name, old)]))
    }

    fn relinked(&self, name: &str, old: &Object, new: &Object) -> Option<Finding> {
        let [old_symbol, new_symbol] = [old, new].map(|side| side.symbol.as_deref().unwrap_or(name));
        let (before, after) = (old.link.word(), new.link.word());
        let (rule, message, from, to) = match (old.link, new.link) {
            (link, _) if !link.uses_symbol() => return None,
            (_, Link::Static | Link::Hidden) | (Link::Exported, Link::Inline) => {
                (&rules::SYMBOL_REMOVED, format!("`{name}` is now {after}, so its symbol may be gone"), before, after)
            }
            _ if old.export == Export::Marked && new.export != Export::Marked => {
                let message = format!("`{name}` is no longer marked as exported, so its symbol may be gone");
                (&rules::SYMBOL_REMOVED, message, "exported", "unmarked")
            }
            _ if new.export == Export::HiddenByPragma && old.export != new.export && !self.is_first_format => (
                &rules::SYMBOL_REMOVED,
                format!("`{name}` is now hidden by a pragma, so its symbol is gone"),
                before,
                "hidden",
            ),
            _ if old_symbol != new_symbol => {
                let message = format!("the symbol of `{name}` changed from `{old_symbol}` to `{new_symbol}`");
                (&rules::SYMBOL_CHANGED, message, old_symbol, new_symbol)
            }
            (Link::ThreadLocal, Link::Exported) | (Link::Exported, Link::ThreadLocal) => {
                (&rules::SYMBOL_CHANGED, format!("`{name}` changed from {before} to {after}"), before, after)
            }
            _ => return None,
        };
        Some(Finding::new(rule, name, message).old(from, &old.at).now(to, &new.at).notes([it_was(name, old)]))
    }

    /// C++ does not mangle the name of a variable, other than on Windows.
    fn mangled(&self, name: &str, old: &Object, new: &Object) -> Option<Finding> {
        let is_mangled = self.new.signature(&new.ty).is_some() || self.header.unit.target.has_dlls;
        if !old.has_c_linkage || new.has_c_linkage || !new.link.uses_symbol() || !is_mangled {
            return None;
        }
        let finding =
            Finding::new(&rules::LINKAGE_CHANGED, name, format!("`{name}` is no longer `extern \"C\"` for C++"));
        Some(finding.old("C", &old.at).now("C++", &new.at))
    }

    fn retyped(&self, name: &str, old: &Object, new: &Object) -> Option<Finding> {
        if old.noreturn == new.noreturn && self.is_unchanged(&old.ty, &new.ty) {
            return None;
        }
        let (mut differences, [both, binary]) = match self.old.signature(&old.ty).zip(self.new.signature(&new.ty)) {
            Some((old, new)) => (
                self.signature_differences(old, new, [Position::Parameter, Position::Result]),
                [&rules::FUNCTION_CHANGED, &rules::CALL_CHANGED],
            ),
            None => (vec![self.variable_difference(old, new)], [&rules::VARIABLE_CHANGED, &rules::STORAGE_CHANGED]),
        };
        if old.noreturn && !new.noreturn {
            differences.push(Difference { breaks: Breaks::BINARY, text: "it is no longer `noreturn`".to_owned() });
        }
        differences.retain(|difference| difference.breaks.any());
        let mut breaks: Breaks = differences.iter().map(|difference| difference.breaks).collect();
        // An old binary has its own copy of what has no symbol.
        breaks.binary &= old.link.uses_symbol();
        let rule = breaks.choose([both, binary, &rules::DECLARATION_CHANGED])?;
        let message = format!("`{name}` changed: {}", sentence(differences));
        let (from, to) = self.contrast(&old.ty, &new.ty);
        Some(Finding::new(rule, name, message).old(from, &old.at).now(to, &new.at).notes([it_was(name, old)]))
    }

    pub(super) fn signature_differences(
        &self,
        old: &Signature,
        new: &Signature,
        [of_parameter, of_result]: [Position; 2],
    ) -> Vec<Difference> {
        let mut differences = Vec::new();
        let mut compare = |what: &dyn Fn() -> String, old, new, position| {
            let breaks = self.breaks(old, new, position);
            if breaks.any() {
                let (old, new) = self.contrast(old, new);
                differences
                    .push(Difference { breaks, text: format!("{} went from {} to {}", what(), code(old), code(new)) });
            }
        };
        compare(&|| "its result".to_owned(), &old.returns, &new.returns, of_result);
        let (before, after) = (old.parameters.len(), new.parameters.len());
        if before == after {
            for (number, (old, new)) in (1..).zip(old.parameters.iter().zip(&new.parameters)) {
                compare(&|| format!("parameter {number}"), old, new, of_parameter);
            }
        } else {
            let text = format!("it takes {after} parameter{} instead of {before}", if after == 1 { "" } else { "s" });
            differences.push(Difference { breaks: Breaks::BOTH, text });
        }
        if old.variadic != new.variadic {
            let text = format!("it is {} variadic", if new.variadic { "now" } else { "no longer" });
            differences.push(Difference { breaks: Breaks::BINARY | Breaks::SOURCE.when(old.variadic), text });
        }
        if old.convention != new.convention {
            let [old, new] = [old, new].map(|side| side.convention.as_ref().map_or("the default".to_owned(), code));
            let text = format!("its calling convention went from {old} to {new}");
            differences.push(Difference { breaks: Breaks::BINARY, text });
        }
        differences
    }

    fn variable_difference(&self, old: &Object, new: &Object) -> Difference {
        let (added, _) = self.requalified(&old.ty, &new.ty);
        // A `const` variable may be in memory that an old binary cannot write.
        let breaks = self.breaks(&old.ty, &new.ty, Position::Stored) | Breaks::BOTH.when(added & CONST != 0);
        let (old, new) = self.contrast(&old.ty, &new.ty);
        Difference { breaks, text: format!("its type went from {} to {}", code(old), code(new)) }
    }
}

fn it_was(name: &str, old: &Object) -> String {
    format!("it was `{}`", old.ty.declaring(name))
}
