//! Typedefs, the sizes of enums, and the names of types that come and go.

use std::ops::Bound;

use lockstep_guard::code;

use super::objects::sentence;
use super::types::Position;
use super::{Comparison, Finding};
use crate::conventions::usual;
use crate::interface::{Enum, Interface, Typedef};
use crate::rules::{self, Breaks};
use crate::types::{Kind, Signature, Type, bare, has_tag, shown};
use lockstep_c::unit::CONST;

impl<'a> Comparison<'a> {
    pub(super) fn compare_type_names(&mut self) {
        for (name, old) in self.old.typedefs.iter().filter(|(_, typedef)| !typedef.is_external) {
            let finding = match self.new.typedefs.get(name) {
                Some(new) => self.retargeted(name, old, new),
                None => self.removed_typedef(name, old),
            };
            self.report_cause(name, finding);
        }
        for (key, old) in &self.old.enums {
            if let Some(new_key) = self.pairs.successor(key) {
                self.report_cause(new_key, self.resized_enum(new_key, old));
            }
        }
        self.report_removed_tags();
        self.report_added_types();
    }

    fn report_cause(&mut self, name: &'a str, finding: Option<Finding>) {
        if finding.is_some_and(|finding| self.report(finding)) {
            self.causes.insert(name);
        }
    }

    fn retargeted(&self, name: &'a str, old: &Typedef, new: &Typedef) -> Option<Finding> {
        let (added, removed) = self.requalified(&old.target, &new.target);
        let is_realigned = old.align != new.align && !new.is_external && self.new.held(&new.target).is_none();
        let breaks = self.breaks(&old.target, &new.target, Position::Stored)
            | Breaks::SOURCE.when((added | removed) & CONST != 0)
            | Breaks::BINARY.when(is_realigned);
        let callbacks = callback(self.old, &old.target).zip(callback(self.new, &new.target));
        let both = if callbacks.is_some() { &rules::CALLBACK_CHANGED } else { &rules::TYPEDEF_CHANGED };
        let rule = breaks.choose([both, &rules::STORAGE_CHANGED, &rules::DECLARATION_CHANGED])?;
        let (from, to) = match is_realigned {
            true => (aligned(old), aligned(new)),
            false => self.contrast(&old.target, &new.target),
        };
        let differences = callbacks.map(|(old, new)| self.signature_differences(old, new, [Position::Exact; 2]));
        let (message, it_was) = match differences.filter(|differences| !differences.is_empty()) {
            Some(all) => (format!("`{name}` changed: {}", sentence(all)), Some(format!("it was `{from}`"))),
            None => (format!("`{name}` changed from {} to {}", code(&from), code(&to)), None),
        };
        let notes = it_was.into_iter().chain(self.affected(name));
        Some(Finding::new(rule, name, message).old(from, &old.at).now(to, &new.at).notes(notes))
    }

    fn removed_typedef(&self, name: &str, old: &Typedef) -> Option<Finding> {
        let is_reported = old.target.kind.name().is_some_and(|key| self.removed_enums.contains(key));
        if is_reported || self.macro_named(name).is_some() {
            return None;
        }
        let finding = Finding::new(&rules::TYPE_REMOVED, name, format!("the type `{name}` was removed"));
        let finding = finding.old(&old.target, &old.at).notes([format!("it was {}", code(&old.target))]);
        Some(if self.is_restamped(name) { finding.exempt("it is named for the version") } else { finding })
    }

    /// Whether a type is named for the version, and today's header has one for its own.
    fn is_restamped(&self, name: &str) -> bool {
        usual::version_stamp(name).is_some_and(|stem| {
            let mut later = self.new.typedefs.range::<str, _>((Bound::Excluded(stem), Bound::Unbounded));
            later.next().is_some_and(|(other, _)| usual::version_stamp(other) == Some(stem) && !self.old.has(other))
        })
    }

    fn resized_enum(&self, key: &'a str, old: &Enum) -> Option<Finding> {
        let new = self.new.enums.get(key)?;
        let (before, after) = old.size.zip(new.size).filter(|(before, after)| before != after)?;
        let message = format!("`{}` changed from {before} to {after} bytes", shown(key));
        let finding = Finding::new(&rules::STORAGE_CHANGED, key, message);
        Some(finding.old(before, &old.at).now(after, &new.at).notes(self.affected(key)))
    }

    /// Source may mention any tag of an opaque record, and leaves one that starts with `_` to its typedef.
    fn report_removed_tags(&mut self) {
        let records = self.old.records.iter().filter(|(_, it)| !it.is_external);
        let records = records.filter(|(key, it)| it.layout.is_some() || self.is_renamed_and_bare(key));
        let enums = self.old.enums.iter().filter(|(_, it)| !it.is_external).map(|(key, it)| (key, &it.at));
        let mut findings = Vec::new();
        for (key, at) in records.map(|(key, it)| (key, &it.at)).chain(enums) {
            let aliases = self.aliases.get(key.as_str()).map_or(&[][..], Vec::as_slice);
            let is_reported =
                self.removed_enums.contains(key.as_str()) || aliases.iter().any(|alias| !self.is_still_defined(alias));
            let is_internal = bare(key).starts_with('_') && !aliases.is_empty();
            if !has_tag(key)
                || self.new.has_tag(key)
                || is_reported
                || is_internal
                || self.macro_named(bare(key)).is_some()
            {
                continue;
            }
            let successor = self.pairs.successor(key);
            let fate = successor.map_or("was removed".to_owned(), |new| format!("is now `{}`", shown(new)));
            let rule = if aliases.iter().any(|alias| self.has_become_alias(alias)) {
                &rules::TAG_RENAMED
            } else {
                &rules::TYPE_REMOVED
            };
            let finding = Finding::new(rule, key, format!("`{key}` {fate}")).old(key, at);
            findings.push(finding.at(&successor.and_then(|new| self.new.location_of(new).cloned())));
        }
        for finding in findings {
            self.report(finding);
        }
    }

    /// Whether a typedef now stands for another that is new, as it does once its type has been renamed.
    fn has_become_alias(&self, name: &str) -> bool {
        let target = self.new.typedefs.get(name).map(|typedef| &typedef.target);
        let mut meanings = target.into_iter().flat_map(|target| self.new.expansions(target));
        meanings.any(|ty| matches!(&ty.kind, Kind::Typedef(other) if !self.old.has(other)))
    }

    /// Whether callers had to write a tag that the functions no longer take.
    fn is_renamed_and_bare(&self, key: &str) -> bool {
        self.pairs.successor(key).is_some() && !self.aliases.contains_key(key)
    }

    fn report_added_types(&mut self) {
        let typedefs = self.own.typedefs.iter().filter(|(name, it)| !it.is_external && !self.old.has(name));
        let mut added: Vec<_> = typedefs.map(|(name, it)| (name, &it.at)).collect();
        let records = self.own.records.iter().filter(|(_, it)| !it.is_external && it.layout.is_some());
        let enums = self.own.enums.iter().filter(|(_, it)| !it.is_external).map(|(key, it)| (key, &it.at));
        let is_new = |key: &str| has_tag(key) && !self.pairs.is_successor(key) && !self.aliases.contains_key(key);
        added.extend(records.map(|(key, it)| (key, &it.at)).chain(enums).filter(|(key, _)| is_new(key)));
        for (name, at) in added {
            self.report(Finding::new(&rules::TYPE_ADDED, name, format!("the type `{name}` was added")).now(name, at));
        }
    }
}

pub(super) fn callback<'a>(side: &'a Interface, ty: &'a Type) -> Option<&'a Signature> {
    match side.resolve(ty).0 {
        Kind::Pointer(target) => side.signature(target),
        _ => side.signature(ty),
    }
}

fn aligned(typedef: &Typedef) -> String {
    let align = typedef.align.map(|align| format!(", aligned to {align}")).unwrap_or_default();
    format!("{}{align}", typedef.target)
}
