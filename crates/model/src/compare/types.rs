//! The types that were added, changed and removed.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Breaks, Comparison, Difference, code, difference::Evidence};
use crate::{Body, Definition, Identity, Type, rules};

/// A difference, and the type that has it. One of the whole model has neither version of a type.
pub(super) struct Found<'a> {
    pub(super) old: Option<&'a Definition>,
    pub(super) new: Option<&'a Definition>,
    pub(super) difference: Difference,
}

impl<'a> Comparison<'a> {
    pub(super) fn all_differences(&mut self) -> Vec<Found<'a>> {
        let mut found = self.changed_types();
        found.extend(self.removed_types());
        let shared = code::changes(&self.old.code, &self.new.code).into_iter();
        found.extend(shared.map(|difference| Found { old: None, new: None, difference }));
        found
    }

    fn changed_types(&mut self) -> Vec<Found<'a>> {
        let (mere_bases, old_bases) = (self.new.mere_bases(), self.old.mere_bases());
        let mut heirs = HashMap::<_, Vec<_>>::new();
        for definition in self.new.types.values() {
            for base in definition.bases.iter().filter(|base| mere_bases.contains(base.as_str())) {
                heirs.entry(base.as_str()).or_default().push(definition);
            }
        }
        let mut found = Vec::new();
        for new in self.new.types.values() {
            let (old, is_base) = (self.matches.old_of(&new.name), mere_bases.contains(&*new.name));
            let differences = match old {
                None if is_base || new.is_instance() => continue,
                None => vec![Difference::new(&rules::TYPE_ADDED, Breaks::NEITHER, "was added").to(new.kind())],
                Some(old) if !is_base || !old_bases.contains(&*old.name) => self.differences(old, new),
                // No document has the bounds of its parameters for types. Its subclasses show what matters.
                Some(_) if new.is_generic => continue,
                Some(old) => {
                    let mut differences = self.differences(old, new);
                    if !differences.is_empty() {
                        let kept = self.kept_by(&heirs[&*new.name]);
                        differences.retain(|difference| !is_move(difference, &kept));
                    }
                    differences
                }
            };
            found.extend(differences.into_iter().map(|difference| Found { old, new: Some(new), difference }));
        }
        found
    }

    /// The fields, and the digests of the code, that one of these subclasses had and still has.
    fn kept_by(&self, heirs: &[&'a Definition]) -> BTreeSet<&'a str> {
        let parts = |it: &'a Definition| {
            it.fields().iter().map(|field| field.name.as_str()).chain(it.storage.code.iter().map(|code| &*code.digest))
        };
        let mut kept = BTreeSet::new();
        for heir in heirs {
            let before: HashSet<_> = self.matches.old_of(&heir.name).into_iter().flat_map(parts).collect();
            kept.extend(parts(heir).filter(|part| before.contains(part)));
        }
        kept
    }

    fn removed_types(&self) -> Vec<Found<'a>> {
        let gone = self.old.types.values().filter(|old| self.matches.new_of(&old.name).is_none() && !old.is_instance());
        let gone: Vec<_> = gone.collect();
        if gone.is_empty() {
            return Vec::new();
        }
        let (referenced, old_bases, roots) = (self.new.referenced(), self.old.mere_bases(), self.old.roots());
        let mut found = Vec::new();
        for old in gone {
            let name = old.name.as_str();
            // One that is still referred to is reported as dangling.
            if old_bases.contains(name) || referenced.contains(name) {
                continue;
            }
            let is_document = roots.contains(name) && !self.asked.may_remove_roots && !has_instances(self.old, old);
            let difference = match is_document {
                true => Difference::new(
                    &rules::TYPE_REMOVED,
                    Breaks::BACKWARD,
                    "was removed, so its documents have no reader",
                ),
                false => Difference::new(&rules::TYPE_REMOVED, Breaks::NEITHER, "was removed"),
            };
            found.push(Found { old: Some(old), new: None, difference: difference.from(old.kind()) });
        }
        found
    }

    pub(super) fn differences(&mut self, old: &'a Definition, new: &'a Definition) -> Vec<Difference> {
        let identity = old.identity.max(new.identity);
        let whole = |it: &Definition| it.aliased().cloned().unwrap_or_else(|| Type::Named(it.name.clone()));
        let mut differences = match (&old.body, &new.body) {
            (Body::Struct(_), Body::Struct(_)) | (Body::Union(_), Body::Union(_)) => {
                [self.layout(old, new), self.fields(old, new)].concat()
            }
            (Body::Enum(before), Body::Enum(after)) | (Body::Flags(before), Body::Flags(after)) => {
                [self.layout(old, new), super::enums::members(before, after, identity)].concat()
            }
            (Body::Opaque, Body::Opaque) | (Body::Unreadable, Body::Unreadable) => Vec::new(),
            (Body::Unreadable, _) | (_, Body::Unreadable) => return vec![unreadable(old, new)],
            // The digest that came or went is the finding.
            (Body::Opaque, _) | (_, Body::Opaque) if old.storage.code != new.storage.code => Vec::new(),
            (Body::Alias(_), Body::Alias(_)) => self.retyped([old, new], &whole(old), &whole(new)),
            (Body::Alias(_), _) | (_, Body::Alias(_)) if identity == Identity::Shape => {
                // The type that the alias names is compared with the other, code and all.
                let own_code = |it: &'a Definition| if it.aliased().is_some() { &it.storage.code[..] } else { &[] };
                return [
                    self.retyped([old, new], &whole(old), &whole(new)),
                    code::changes(own_code(old), own_code(new)),
                ]
                .concat();
            }
            _ => {
                let what = format!("changed from {} to {}", old.kind(), new.kind());
                return vec![Difference::new(&rules::KIND_CHANGED, Breaks::BOTH, what).from(old.kind()).to(new.kind())];
            }
        };
        differences.extend(code::changes(&old.storage.code, &new.storage.code));
        differences
    }
}

/// Whether some field holds a generic type with arguments.
pub(super) fn has_instances(model: &crate::Model, definition: &Definition) -> bool {
    let prefix = format!("{}[", definition.name);
    model.types.range(prefix.clone()..).next().is_some_and(|(name, _)| name.starts_with(&prefix))
}

fn unreadable(old: &Definition, new: &Definition) -> Difference {
    let [from, to] = [old, new].map(|it| if it.body == Body::Unreadable { "unreadable" } else { "readable" });
    let when = if old.body == Body::Unreadable { "in the older version" } else { "now" };
    let what = format!("cannot be compared, because a base class of it cannot be read {when}");
    Difference::new(&rules::MIXIN_CHANGED, Breaks::BOTH, what).from(from).to(to).shown_by(Evidence::None)
}

/// Whether a field or some code came to or left a mere base while its subclasses kept it.
fn is_move(difference: &Difference, kept: &BTreeSet<&str>) -> bool {
    use rules::{ARM_ADDED, ARM_REMOVED, FIELD_ADDED, FIELD_REMOVED, REQUIRED_FIELD_ADDED};
    match (&difference.from, &difference.to) {
        (Some(digest), None) | (None, Some(digest)) if difference.is(&rules::UNPROVEN) => kept.contains(&**digest),
        _ => {
            let moves = [FIELD_ADDED, REQUIRED_FIELD_ADDED, FIELD_REMOVED, ARM_ADDED, ARM_REMOVED];
            let is_whole_field = matches!(difference.evidence, Evidence::Presence);
            is_whole_field && moves.iter().any(|rule| difference.is(rule)) && kept.contains(&*difference.part)
        }
    }
}
