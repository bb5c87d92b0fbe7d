//! What parameters say besides their types: which is which, and how long an array must be.

use rustc_hash::FxHashMap;

use super::finding::and_list;
use super::type_names::callback;
use super::{Comparison, Finding};
use crate::rules;
use crate::types::{Kind, Label, Signature, Type, shown};

impl Comparison<'_> {
    pub(super) fn compare_parameters(&mut self) {
        let (old, new) = (self.old, self.new);
        for (name, before) in &old.objects {
            let Some(after) = new.objects.get(name) else { continue };
            let is_callback = old.signature(&before.ty).is_none();
            let finding = self.relabelled(name, name, [&before.ty, &after.ty], is_callback);
            self.report_any(finding.map(|it| it.was_at(&before.at).at(&after.at)));
        }
        for (name, before) in old.typedefs.iter().filter(|(_, typedef)| !typedef.is_external) {
            let Some(after) = new.typedefs.get(name) else { continue };
            let finding = self.relabelled(name, name, [&before.target, &after.target], true);
            self.report_any(finding.map(|it| it.was_at(&before.at).at(&after.at)));
        }
        for (old_key, record) in &old.records {
            let Some((key, now)) = self.pairs.successor(old_key).and_then(|key| new.records.get_key_value(key)) else {
                continue;
            };
            let callbacks = now.fields.iter().filter(|field| callback(new, &field.ty).is_some());
            let by_name: FxHashMap<_, _> = callbacks.map(|field| (&field.name, field)).collect();
            for before in &record.fields {
                if let Some(after) = by_name.get(&before.name)
                    && self.exemption(key, before, old).is_none()
                {
                    let name = format!("{}.{}", shown(key), before.name);
                    let finding = self.relabelled(key, &name, [&before.ty, &after.ty], true);
                    self.report_any(finding.map(|it| it.was_at(&before.at).at(&after.at)));
                }
            }
        }
    }

    fn relabelled(&self, subject: &str, name: &str, [old, new]: [&Type; 2], is_callback: bool) -> Option<Finding> {
        if self.is_unchanged(old, new) {
            return None;
        }
        let mut changes = Vec::new();
        self.add_relabellings(old, new, is_callback, &mut changes);
        if changes.is_empty() {
            return None;
        }
        let message = format!("`{name}` changed: {}", and_list(changes.clone()));
        Some(Finding::new(&rules::PARAMETERS_CHANGED, subject, message).now(changes.join("; "), &None))
    }

    /// A typedef that both use has its own finding.
    fn add_relabellings(&self, old: &Type, new: &Type, is_callback: bool, changes: &mut Vec<String>) {
        let is_named = |ty: &Type| match &ty.kind {
            Kind::Pointer(target) => target.kind.name().is_some(),
            other => other.name().is_some(),
        };
        let (Some(before), Some(after)) = (callback(self.old, old), callback(self.new, new)) else { return };
        if (is_named(old) && old == new) || before.parameters.len() != after.parameters.len() {
            return;
        }
        changes.extend(self.swap(before, after));
        for (number, (old, new)) in (1..).zip(before.labels.iter().zip(&after.labels)) {
            // A callback is handed the array that a function is handed by its caller.
            if let (Some(old), Some(new)) = (old.length, new.length)
                && (if is_callback { new < old } else { new > old })
            {
                changes.push(format!("parameter {number} went from {old} to {new} elements"));
            }
        }
        for (old, new) in
            before.parameters.iter().zip(&after.parameters).filter(|(old, new)| !is_named(old) || !is_named(new))
        {
            self.add_relabellings(old, new, !is_callback, changes);
        }
    }

    /// Names that have taken one another's places, where the types do not show it.
    fn swap(&self, old: &Signature, new: &Signature) -> Option<String> {
        if old.labels == new.labels {
            return None;
        }
        let plain = |label: &Label| label.name.as_ref().map(|name| name.replace('_', "").to_lowercase());
        let places: FxHashMap<String, usize> =
            new.labels.iter().zip(0..).filter_map(|(label, at)| Some((plain(label)?, at))).collect();
        let moved_to = |from: &usize| places.get(&plain(&old.labels[*from])?).copied().filter(|to| to != from);
        let is_in_cycle = |start: &usize| {
            std::iter::successors(moved_to(start), moved_to).take(old.labels.len()).any(|place| place == *start)
        };
        let swapped: Vec<usize> = (0..old.labels.len()).filter(is_in_cycle).collect();
        let is_unseen = |&at: &usize| {
            !self.breaks(&old.parameters[at], &new.parameters[at], super::types::Position::Parameter).binary
        };
        let names =
            |side: &Signature| Vec::from_iter(swapped.iter().filter_map(|&at| side.labels[at].name.clone())).join(", ");
        (!swapped.is_empty() && swapped.iter().all(is_unseen))
            .then(|| format!("`{}` became `{}`", names(old), names(new)))
    }
}
