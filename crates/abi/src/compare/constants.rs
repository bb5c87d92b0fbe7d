//! Constants and enumerators.

use std::collections::BTreeMap;

use lockstep_guard::code;
use rustc_hash::FxHashSet;

use super::sentinels::{Sentinels, only_widens};
use super::{Comparison, Finding, list};
use crate::conventions::usual;
use crate::interface::Constant;
use crate::rules;
use crate::types::shown;

/// A constant that has another value.
#[derive(Clone, Copy)]
struct Revalued<'a> {
    name: &'a str,
    old: &'a Constant,
    new: &'a Constant,
}

impl Revalued<'_> {
    /// Whether it is the enumerator after `earlier`, and has only followed it to its new value.
    fn follows(&self, earlier: &Self) -> bool {
        let is_next = |own: &Constant, other: &Constant| {
            own.integer()
                .is_some_and(|value| other.integer().is_some_and(|before| before.checked_add(1) == Some(value)))
        };
        earlier.new.position.is_some_and(|(id, index)| self.new.position == Some((id, index + 1)))
            && is_next(self.old, earlier.old)
            && is_next(self.new, earlier.new)
    }
}

fn value(constant: &Constant) -> &str {
    constant.value.as_deref().unwrap_or("a version")
}

fn changed(name: &str, [old, new]: [&Constant; 2], [before, after]: [&str; 2]) -> Finding {
    let message = format!("`{name}` changed from {} to {}", code(before), code(after));
    Finding::new(&rules::CONSTANT_CHANGED, name, message).old(before, &old.at).now(after, &new.at)
}

impl<'a> Comparison<'a> {
    pub(super) fn compare_constants(&mut self) {
        let (mut revalued, mut removed) = (Vec::new(), Vec::new());
        for (name, old) in &self.old.constants {
            match self.new.constants.get(name) {
                _ if self.is_private(name) => {}
                Some(new) if old.value.is_none() || new.value.is_none() => {
                    self.report_any(self.moved_version(name, old, new))
                }
                Some(new) if old.value == new.value => {}
                Some(new) => revalued.push(Revalued { name, old, new }),
                None if self.names.says_reserved([], name) == Some(true) && old.owner.is_some() => {}
                None => match self.why_unused(name, old) {
                    Some(reason) => {
                        let finding = Finding::new(&rules::CONSTANT_REMOVED, name, format!("`{name}` was removed"));
                        self.report(finding.old(value(old), &old.at).exempt(reason));
                    }
                    None => removed.push((name.as_str(), old)),
                },
            }
        }
        let renumbered = self.report_revalued(revalued);
        self.report_removed(removed, &renumbered);
        self.report_added();
    }

    /// A constant that is meant to change in one version or both.
    fn moved_version(&self, name: &str, old: &Constant, new: &Constant) -> Option<Finding> {
        let [before, after] = [old, new].map(|side| side.value.as_deref().or(side.present_value.as_deref()));
        let (before, after) = before.zip(after).filter(|(before, after)| before != after)?;
        let finding = changed(name, [old, new], [before, after]);
        Some(if old.value.is_some() { finding } else { finding.exempt("it is named as a version") })
    }

    /// Why no caller is taken to miss an enumerator, if none is.
    fn why_unused(&self, name: &str, old: &Constant) -> Option<&'static str> {
        let is_enumerator = old.owner.is_some();
        if !is_enumerator || self.is_used(name) || self.names.says_reserved([], name).is_some() {
            return None;
        }
        if only_widens(name, old) {
            return Some("it only made its enum as wide as an `int`");
        }
        usual::is_reserved_value(name).then_some("it is named as unused")
    }

    /// Gives the keys of today's enums in which a value has changed.
    fn report_revalued(&mut self, mut revalued: Vec<Revalued<'a>>) -> FxHashSet<&'a str> {
        if revalued.is_empty() {
            return FxHashSet::default();
        }
        let sentinels = Sentinels::new(self.old, self.new);
        revalued.retain(|&Revalued { name, old, new }| {
            let reason = match self.names.sentinels.says(&[name]) {
                Some(is_declared) => return !is_declared,
                None if self.is_internal(name) => "its name says that it is private",
                None if self.is_used(name) => return true,
                None if sentinels.has(name) => "it is named as the end of a list",
                None => return true,
            };
            self.report_as_it_is(changed(name, [old, new], [value(old), value(new)]).exempt(reason));
            false
        });
        revalued.sort_by_key(|each| each.new.position);
        let mut findings = Vec::new();
        let is_same_run = |a: &Revalued<'_>, b: &Revalued<'_>| {
            b.follows(a) && self.is_experimental(a.name) == self.is_experimental(b.name)
        };
        for run in revalued.chunk_by(is_same_run) {
            let Revalued { name, old, new } = run[0];
            let followers: Vec<_> = run[1..].iter().map(|follower| follower.name).collect();
            let from = [value(old)].into_iter().chain(followers.iter().copied()).collect::<Vec<_>>().join(", ");
            let note = (!followers.is_empty()).then(|| format!("{} moved with it", list(&followers)));
            let used = self
                .is_used(name)
                .then(|| "the header's own code uses it as a value, so its name does not exempt it".to_owned());
            findings
                .push(changed(name, [old, new], [value(old), value(new)]).old(from, &old.at).notes(note).notes(used));
        }
        for finding in findings {
            self.report(finding);
        }
        revalued.iter().filter_map(|each| each.new.owner.as_deref()).collect()
    }

    fn report_removed(&mut self, removed: Vec<(&'a str, &'a Constant)>, renumbered: &FxHashSet<&str>) {
        if removed.is_empty() {
            return;
        }
        let added = self.new.constants.iter().filter(|(name, _)| !self.old.constants.contains_key(*name));
        let heirs: BTreeMap<_, _> =
            added.map(|(name, new)| ((new.owner.as_deref(), value(new)), name.as_str())).collect();
        let mut by_removed_enum = BTreeMap::<&str, Vec<&str>>::new();
        for (name, old) in removed {
            let successor = old.owner.as_deref().and_then(|owner| self.pairs.successor(owner));
            // Where values have moved, an equal one is chance.
            let heir =
                successor.filter(|key| !renumbered.contains(key)).and_then(|_| heirs.get(&(successor, value(old))));
            match &old.owner {
                Some(owner) if successor.is_none() && !self.is_still_defined(name) => {
                    by_removed_enum.entry(owner).or_default().push(name);
                }
                _ => self.report_any(self.removed_constant(name, old, heir.copied())),
            }
        }
        for (key, names) in by_removed_enum {
            let at = self.old.enums.get(key).and_then(|old| old.at.clone());
            let message = format!("`{}` was removed, with its enumerators", shown(key));
            let finding = Finding::new(&rules::CONSTANT_REMOVED, key, message).old(names.join(", "), &at);
            self.report(finding.notes([format!("it had {}", list(&names))]));
            self.removed_enums.insert(key);
        }
    }

    /// `heir` is a new enumerator of the same enum with the same value.
    fn removed_constant(&self, name: &str, old: &Constant, heir: Option<&str>) -> Option<Finding> {
        let was = code(value(old));
        let (rule, message, at) = match heir {
            _ if self.is_still_defined(name) => {
                if old.value.is_none() || self.names.says_moving(name) == Some(true) {
                    return None;
                }
                let at = self.macro_named(name).or_else(|| self.new.objects.get(name)?.at.clone());
                (&rules::CONSTANT_CHANGED, format!("`{name}` was {was}, and is no longer a constant"), at)
            }

            Some(heir) => {
                (&rules::NAME_REMOVED, format!("`{name}` was renamed to `{heir}`"), self.new.constants[heir].at.clone())
            }
            None if old.value.is_none() => (&rules::NAME_REMOVED, format!("`{name}` was removed"), None),
            None => {
                let owner = old.owner.as_deref().and_then(|owner| self.new.enums.get(self.pairs.successor(owner)?));
                let message = format!("`{name}`, which was {was}, was removed");
                (&rules::CONSTANT_REMOVED, message, owner.and_then(|owner| owner.at.clone()))
            }
        };
        Some(Finding::new(rule, name, message).old(value(old), &old.at).at(&at))
    }

    /// The enumerators of a new enum come with its own finding.
    fn report_added(&mut self) {
        let old_owners: FxHashSet<_> = self.old.constants.values().filter_map(|it| it.owner.as_deref()).collect();
        for (name, new) in self.own.constants.iter().filter(|(name, _)| !self.old.has(name)) {
            if new.owner.as_deref().is_none_or(|key| self.pairs.is_successor(key) || old_owners.contains(key)) {
                let with = new.value.as_ref().map(|value| format!(", as {}", code(value))).unwrap_or_default();
                let finding = Finding::new(&rules::CONSTANT_ADDED, name, format!("`{name}` was added{with}"));
                self.report(finding.now(value(new), &new.at));
            }
        }
    }
}
