//! The changes from an older version to the schema.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use lockstep_core::{Location, Rule};
use lockstep_guard::{Change, code};

use super::snapshot::Old;
use super::{change, rules};
use crate::lock::{ALIAS_FIELD, Entry, Locked};
use crate::{Body, Definition, Field, Schema, Type, Value};

pub(super) fn compare(old: Old<'_>, new: &Schema) -> Vec<Change> {
    let mere_bases = new.mere_bases();
    let mut heirs = HashMap::<_, Vec<_>>::new();
    for definition in new.types.values() {
        let lenders = definition.bases.iter().map(String::as_str).filter(|base| mere_bases.contains(base));
        lenders.for_each(|base| heirs.entry(base).or_default().push(definition));
    }
    let old_bases = old.schema.map(Schema::mere_bases);
    let mut comparison = Comparison { old, changes: Vec::new() };
    let old_types = &comparison.old.lock.types;

    for (name, definition) in &new.types {
        let site = Site { owner: name, name: "", location: &definition.location };
        match old_types.get(name) {
            None if mere_bases.contains(name.as_str()) => {}
            None => comparison.report(&rules::TYPE_ADDED, site, "was added", added(definition.kind())),
            Some(locked) if locked.kind != definition.kind() => {
                let change = format!("changed from {} to {}", locked.kind, definition.kind());
                comparison.report(&rules::KIND_CHANGED, site, &change, changed(&locked.kind, definition.kind()));
            }
            Some(locked) => {
                let was_base = old_bases.as_ref().is_none_or(|bases| bases.contains(name.as_str()));
                let heirs = heirs.get(name.as_str()).filter(|_| was_base).map_or(&[][..], Vec::as_slice);
                comparison.definition(locked, definition, heirs);
            }
        }
    }
    let referenced = new.referenced();
    for (name, locked) in old_types.iter().filter(|(name, _)| !new.types.contains_key(*name)) {
        let was_base = old_bases.as_ref().is_some_and(|bases| bases.contains(name.as_str()));
        // One that is still referred to is reported as dangling.
        if !was_base && !referenced.contains(name.as_str()) {
            comparison.report(
                &rules::TYPE_REMOVED,
                Site { owner: name, name: "", location: &new.location },
                "was removed",
                removed(&locked.kind),
            );
        }
    }
    comparison.changes
}

/// A type, or with a `name` one of its parts, and the line to report it at.
#[derive(Clone, Copy)]
struct Site<'a> {
    owner: &'a str,
    name: &'a str,
    location: &'a Location,
}

/// What was there and what is there now, as a lock spells them. An approval names both.
type Values = (Option<String>, Option<String>);

fn added(new: impl ToString) -> Values {
    (None, Some(new.to_string()))
}

fn removed(old: impl ToString) -> Values {
    (Some(old.to_string()), None)
}

fn changed(old: impl ToString, new: impl ToString) -> Values {
    (Some(old.to_string()), Some(new.to_string()))
}

struct Comparison<'a> {
    old: Old<'a>,
    changes: Vec<Change>,
}

impl<'a> Comparison<'a> {
    fn report(&mut self, rule: &'static Rule, site: Site<'_>, what: &str, (from, to): Values) {
        let before = self.old.location(site.owner, site.name);
        let found = change(rule, site.owner, site.name, site.location, what).was_at(before);
        self.changes.push(to.into_iter().fold(from.into_iter().fold(found, Change::from), Change::to));
    }

    /// `heirs` are the subclasses of a type that is nothing but their base.
    fn definition(&mut self, old: &'a Locked, new: &'a Definition, heirs: &[&Definition]) {
        match &new.body {
            Body::Struct(_) | Body::Union(_) => self.fields(old, new, heirs),
            Body::Enum(_) | Body::Flags(_) => self.members(old, new),
            Body::Alias(ty) => {
                if let Some(Entry::Field { ty: old_type, .. }) = old.fields.get(ALIAS_FIELD) {
                    self.field_type(Site { owner: &new.name, name: "", location: &new.location }, old_type, ty);
                }
            }
        }
    }

    fn fields(&mut self, old: &'a Locked, new: &'a Definition, heirs: &[&Definition]) {
        let is_union = matches!(new.body, Body::Union(_));
        // What a subclass had and still has was only moved to or from this base.
        let old_types = &self.old.lock.types;
        let old_heirs = heirs.iter().filter_map(|heir| Some((heir, old_types.get(&heir.name)?)));
        let moved: HashSet<&str> = old_heirs
            .flat_map(|(heir, before)| heir.fields().iter().filter(|field| before.fields.contains_key(&field.name)))
            .map(|field| field.name.as_str())
            .collect();

        for field in new.fields() {
            let site = Site { owner: &new.name, name: &field.name, location: &field.location };
            match old.fields.get(&field.name) {
                Some(Entry::Field { ty, default }) => {
                    self.field_type(site, ty, &field.ty);
                    if !is_union {
                        self.default(site, default.as_deref(), field);
                    }
                }
                _ if moved.contains(site.name) => {}
                _ if is_union => self.report(&rules::ARM_ADDED, site, "was added", added(&field.ty)),
                _ if field.default.is_some() => {
                    self.report(&rules::FIELD_ADDED, site, "was added, with a default", added(&field.ty))
                }
                _ => self.report(&rules::REQUIRED_FIELD_ADDED, site, "was added without a default", added(&field.ty)),
            }
        }
        let kept: HashSet<&str> = new.fields().iter().map(|field| field.name.as_str()).chain(moved).collect();
        for (name, entry) in old.fields.iter().filter(|(name, _)| !kept.contains(name.as_str())) {
            let Entry::Field { ty, .. } = entry else { continue };
            let rule = if is_union { &rules::ARM_REMOVED } else { &rules::FIELD_REMOVED };
            self.report(rule, Site { owner: &new.name, name, location: &new.location }, "was removed", removed(ty));
        }
    }

    fn field_type(&mut self, site: Site<'_>, old_text: &'a str, new: &Type) {
        if new.to_string() == old_text {
            return;
        }
        let mut edits = Vec::new();
        if self.old.ty(old_text).is_some_and(|old| differs_in_choices(&old, new, &mut edits)) {
            edits.into_iter().for_each(|(rule, what, values)| self.report(rule, site, &what, values));
        } else {
            self.report(
                &rules::FIELD_TYPE_CHANGED,
                site,
                &format!("changed type from {} to {}", code(old_text), code(new)),
                changed(old_text, new),
            );
        }
    }

    fn default(&mut self, site: Site<'a>, old_text: Option<&str>, field: &Field) {
        match (old_text, &field.default) {
            (None, None) => {}
            (None, Some(new)) => self.report(
                &rules::DEFAULT_ADDED,
                site,
                &format!("gained the default {}", code(new.repr())),
                added(new.str()),
            ),
            (Some(old), None) => {
                self.report(&rules::DEFAULT_REMOVED, site, &format!("lost its default {}", code(old)), removed(old))
            }
            (Some(old_text), Some(new)) => {
                let (is_same, from, to) = match self.old.exact_default(site.owner, site.name) {
                    Some(old) => (same_when_stored(old, new), old.repr(), new.repr()),
                    None => (self.is_locked_as(old_text, new), old_text.to_owned(), new.str()),
                };
                if !is_same {
                    let what = format!("changed its default from {} to {}", code(from), code(to));
                    self.report(&rules::DEFAULT_CHANGED, site, &what, changed(old_text, new.str()));
                }
            }
        }
    }

    fn is_locked_as(&self, old_text: &str, new: &Value) -> bool {
        let reads_back = || self.old.default_from_text(old_text).is_some_and(|old| same_when_stored(&old, new));
        new.str() == old_text || (!matches!(new, Value::Str(_)) && reads_back())
    }

    fn members(&mut self, old: &'a Locked, new: &Definition) {
        let mut by_name = HashMap::new();
        for member in new.members() {
            by_name.extend(member.aliases.iter().chain([&member.name]).map(|name| (name.as_str(), member)));
        }
        let mut accounted_for = HashSet::new();
        for (name, entry) in &old.fields {
            let Entry::Member(value) = entry else { continue };
            let Some(member) = by_name.get(name.as_str()) else {
                let site = Site { owner: &new.name, name, location: &new.location };
                self.report(&rules::ENUM_MEMBER_REMOVED, site, "was removed", removed(value.repr()));
                continue;
            };
            let site = Site { owner: &new.name, name, location: &member.location };
            if member.value != *value {
                let what = format!("changed value from {} to {}", code(value.repr()), code(member.value.repr()));
                self.report(&rules::ENUM_VALUE_CHANGED, site, &what, changed(value.repr(), member.value.repr()));
            } else if member.name != *name {
                self.report(
                    &rules::ENUM_ALIAS_FIRST,
                    site,
                    &format!("is now a later name for `{}`", member.name),
                    added(&member.name),
                );
                accounted_for.insert(&member.name);
            }
        }
        for member in new.members() {
            if !old.fields.contains_key(&member.name) && !accounted_for.contains(&member.name) {
                let site = Site { owner: &new.name, name: &member.name, location: &member.location };
                self.report(&rules::ENUM_MEMBER_ADDED, site, "was added", added(member.value.repr()));
            }
        }
    }
}

/// Whether two types differ in nothing but the alternatives of a `Union` or the values of a `Literal`.
/// Those differences go to `edits`.
fn differs_in_choices(old: &Type, new: &Type, edits: &mut Vec<(&'static Rule, String, Values)>) -> bool {
    match (old, new) {
        (Type::Literal(old), Type::Literal(new)) => {
            let (old, new) = (BTreeSet::from_iter(old), BTreeSet::from_iter(new));
            let edit = |rule, verb, value: &Value, values: fn(String) -> Values| {
                (rule, format!("{verb} the value {}", code(value.repr())), values(value.repr()))
            };
            edits.extend(new.difference(&old).map(|value| edit(&rules::ENUM_MEMBER_ADDED, "gained", value, added)));
            edits.extend(old.difference(&new).map(|value| edit(&rules::ENUM_MEMBER_REMOVED, "lost", value, removed)));
            true
        }
        (Type::Union(old), Type::Union(new)) => {
            // A union has at most one `Literal`, and it sorts first.
            let has_literals = matches!((&old[0], &new[0]), (Type::Literal(_), Type::Literal(_)));
            let skipped = usize::from(has_literals && differs_in_choices(&old[0], &new[0], edits));
            let (old, new) = (BTreeSet::from_iter(&old[skipped..]), BTreeSet::from_iter(&new[skipped..]));
            let edit = |rule, verb, ty: &Type, values: fn(String) -> Values| {
                (rule, format!("{verb} the alternative {}", code(ty)), values(ty.to_string()))
            };
            edits.extend(new.difference(&old).map(|ty| edit(&rules::ARM_ADDED, "gained", ty, added)));
            edits.extend(old.difference(&new).map(|ty| edit(&rules::ARM_REMOVED, "lost", ty, removed)));
            true
        }
        _ => {
            let same_head = std::mem::discriminant(old) == std::mem::discriminant(new) && old.name() == new.name();
            let (old, new) = (old.arguments(), new.arguments());
            same_head
                && old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| differs_in_choices(old, new, edits))
        }
    }
}

/// Whether a missing key means the same with either default.
fn same_when_stored(old: &Value, new: &Value) -> bool {
    match (old.stored(), new.stored()) {
        (Value::Int(whole), Value::Float(float)) | (Value::Float(float), Value::Int(whole)) => *whole as f64 == float.0,
        (Value::Dict(old), Value::Dict(new)) => {
            let new: BTreeMap<_, _> = new.iter().map(|(key, value)| (key.stored(), value)).collect();
            let is_kept =
                |(key, old): &(Value, Value)| new.get(key.stored()).is_some_and(|new| same_when_stored(old, new));
            old.len() == new.len() && old.iter().all(is_kept)
        }
        // A field that only one of them has is reported on its own class.
        (Value::Instance { owner: was, fields: old, .. }, Value::Instance { owner, fields: new, is_union, .. }) => {
            let new: HashMap<_, _> = new.iter().map(|(name, value)| (name, value)).collect();
            was == owner
                && old.iter().all(|(name, old)| new.get(name).map_or(!is_union, |new| same_when_stored(old, new)))
        }
        (old, new) => match (old.items(), new.items()) {
            (Some(old), Some(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(a, b)| same_when_stored(a, b))
            }
            _ => old == new,
        },
    }
}
