//! The code that callers compile in: macros, inline functions and `static` data.

use lockstep_c::lex::lines_of_tokens;
use lockstep_guard::code;

use super::{Comparison, Finding};
use crate::code::{Meaning, canonical, has_only_gained, list_entries};
use crate::interface::{Code, Interface, Macro, SKIPPED_CPP};
use crate::rules;

impl Comparison<'_> {
    pub(super) fn compare_code(&mut self) {
        let (old, new) = (self.old, self.new);
        for (key, before) in &old.code {
            if let Some(name) = key.strip_prefix(SKIPPED_CPP) {
                self.report_any(self.changed_cpp(name, before, new.code.get(key)));
                continue;
            }
            // `NAME()` is the key of a function while a macro hides it.
            let name = key.trim_end_matches("()");
            let hidden = if old.macros.contains_key(key) { None } else { new.code.get(&format!("{name}()")) };
            match hidden.or(new.code.get(name)) {
                Some(after) if is_same(before, after) => {}
                _ if self.refused_calls(name).is_some() => {}
                Some(after) if !self.only_follows(name) => {
                    self.report(self.rewritten(key, before, after));
                }
                None if !new.has(name) => self.report_any(self.emptied(name, before)),
                _ => {}
            }
        }
        if self.is_first_format {
            for (name, before) in &old.macros {
                let Some(after) = new.macros.get(name) else { continue };
                if new.code.contains_key(name) && self.refused_calls(name).is_none() {
                    self.report_any(self.redefined(name, before, after));
                }
            }
        }
    }

    fn changed_cpp(&self, name: &str, old: &Code, new: Option<&Code>) -> Option<Finding> {
        if new.is_some_and(|new| is_same(old, new)) {
            return None;
        }
        let skipped = self.skipped.get_or_init(|| {
            self.header.cpp.skipped.iter().rev().map(|skipped| (self.header.text(skipped.name), skipped)).collect()
        });
        let (fate, at, why) = match skipped.get(name).filter(|_| new.is_some()) {
            Some(now) => ("has changed", Some(self.header.files.locate(now.pos)), Some(now.reason.clone())),
            None if new.is_some() => ("has changed", None, None),
            None => ("is gone or is C now", self.new.location_of(name).cloned(), None),
        };
        let finding = Finding::new(&rules::UNPROVEN, name, format!("`{name}` is C++ that is not read, and {fate}"));
        Some(finding.old(&old.by_value, &None).now(new.map_or("nothing", |new| &new.by_value), &at).notes(why))
    }

    /// Whether a macro reads as it did, and has changed only through public ones, which have their own findings.
    fn only_follows(&self, name: &str) -> bool {
        let [before, after] = [self.old, self.new].map(|side| side.macros.get(name)?.definition.as_ref());
        let Some(definition) = before.filter(|&before| Some(before) == after) else { return false };
        let words = lines_of_tokens(definition).concat();
        let is_reported = |word: &String| {
            let code = self.old.code.get(word).zip(self.new.code.get(word));
            word != name && !self.is_unstable(word) && code.is_some_and(|(old, new)| !is_same(old, new))
        };
        let is_unguarded = |word: &String| {
            self.is_unstable(word)
                || self.is_private(word)
                || (word.starts_with('_') && self.macro_definition(word).is_some())
        };
        words.iter().any(is_reported) && !words.iter().any(is_unguarded)
    }

    fn rewritten(&self, key: &str, old: &Code, new: &Code) -> Finding {
        let name = key.trim_end_matches("()");
        let definition = |side: &Interface| side.macros.get(key)?.definition.clone();
        let place = |side: &Interface| match side.objects.get(name) {
            Some(object) if !self.old.macros.contains_key(key) => object.at.clone(),
            _ => side.location_of(name).cloned(),
        };
        let (mut from, mut to, mut notes) = (old.by_value.clone(), new.by_value.clone(), Vec::new());
        let (rule, message) = match (definition(self.old), definition(self.new)) {
            (Some(before), Some(after)) if before == after => (
                &rules::MACRO_CHANGED,
                format!("the macro `{name}` stands for other code, through a name that it uses"),
            ),
            (Some(before), after) => {
                notes.push(format!("it was {}", code(&before)));
                (from, to) = (before, after.unwrap_or(to));
                (&rules::MACRO_CHANGED, format!("the macro `{name}` has another definition"))
            }
            _ if self.old.objects.get(name).is_some_and(|object| self.old.signature(&object.ty).is_none()) => {
                (&rules::BODY_CHANGED, format!("`{name}` has another value"))
            }
            _ => (&rules::BODY_CHANGED, format!("the inline function `{name}` has other code")),
        };
        Finding::new(rule, name, message).old(from, &place(self.old)).now(to, &place(self.new)).notes(notes)
    }

    /// A macro that did something, and now stands for nothing.
    fn emptied(&self, name: &str, old: &Code) -> Option<Finding> {
        let definition = self.macro_definition(name)?;
        let before = self.old.macros.get(name)?;
        let finding = Finding::new(&rules::MACRO_CHANGED, name, format!("the macro `{name}` now stands for nothing"));
        let finding = finding
            .old(before.definition.as_ref().unwrap_or(&old.by_value), &before.at)
            .now("nothing", &self.macro_named(name));
        self.header.macros.body(definition).is_empty().then_some(finding)
    }

    /// The first format of locks has only each macro's own text.
    fn redefined(&self, name: &str, old: &Macro, new: &Macro) -> Option<Finding> {
        let (before, after) = old.definition.as_ref().zip(new.definition.as_ref()).filter(|(old, new)| old != new)?;
        let read = |side: &Interface, definition: &Macro, text: &str| {
            let body = definition.parameters().map_or(text, |list| &text[list.len() + 2..]);
            // `#$1` is one operand.
            let tokens = lines_of_tokens(&body.replace("#$", "$$")).concat();
            let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
            let meaning = |name: &str| match side.constants.get(name).and_then(|constant| constant.value.clone()) {
                Some(value) => Meaning::Spelled(value),
                None if side.has(name) => Meaning::Itself,
                None => Meaning::Undeclared,
            };
            (canonical(&tokens, &meaning), list_entries(&tokens, &meaning))
        };
        let ((old_code, old_entries), (new_code, new_entries)) =
            (read(self.old, old, before), read(self.new, new, after));
        if old_code == new_code || has_only_gained(&old_entries, &new_entries) {
            return None;
        }
        let finding = Finding::new(&rules::MACRO_CHANGED, name, format!("the macro `{name}` has another definition"));
        Some(finding.old(before, &old.at).now(after, &new.at).notes([format!("it was {}", code(before))]))
    }
}

fn is_same(old: &Code, new: &Code) -> bool {
    old.by_value == new.by_value || old.by_name == new.by_name || has_only_gained(&old.entries, &new.entries)
}
