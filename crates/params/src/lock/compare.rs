//! Compares definitions with a lock, tag by tag.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use lockstep_core::{Location, Rule, Span};
use lockstep_guard::Change;

use super::rules::*;
use super::{Lock, LockedField, LockedParam, enum_key};
use crate::{Definitions, Field, Member, Param};

/// How many of the params that store an enum a finding names.
const PARAMS_NAMED: usize = 4;

struct Comparison<'a> {
    lock: &'a Lock,
    definitions: &'a Definitions,
    /// For each old and new enum that one field holds, the params with such a field. An enum is compared once,
    /// however many params borrow it.
    enum_uses: IndexMap<(&'a str, &'a str), Vec<(&'a Param, &'a Field)>>,
    changes: Vec<Change>,
}

pub(super) fn changes(lock: &Lock, definitions: &Definitions) -> Vec<Change> {
    let mut comparison = Comparison { lock, definitions, enum_uses: IndexMap::new(), changes: Vec::new() };
    let params = definitions.params.iter();
    let current: HashMap<_, _> = params.clone().map(|param| ((&param.base_name, param.version), param)).collect();
    let live: HashMap<_, _> = params.filter(|param| !param.is_legacy).map(|param| (&param.base_name, param)).collect();
    let tag_lines = tag_lines(lock);
    for old in &lock.contents.params {
        match current.get(&(&old.name, old.version)) {
            Some(new) => comparison.fields(old, new),
            None => comparison.removed(old, live.get(&old.name).copied(), tag_lines.get(&old.tag)),
        }
    }
    for ((old, new), uses) in std::mem::take(&mut comparison.enum_uses) {
        comparison.members(old, new, &uses);
    }
    comparison.changes
}

/// Where the lock's file gives each tag.
fn tag_lines(lock: &Lock) -> HashMap<u32, Location> {
    let Some(source) = &lock.source else { return HashMap::new() };
    let entries = source.text().match_indices("tag: ").filter_map(|(start, key)| {
        let rest = &source.text()[start + key.len()..];
        let digits = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
        Some((digits.parse().ok()?, source.at(Span::new(start, start + key.len() + digits.len()))))
    });
    entries.collect()
}

fn versioning_help(name: &str, version: u32) -> String {
    format!(
        "keep the old definition as `pdef('{name}', version={version}, is_legacy=True)`, and make the change in \
         `pdef('{name}', version={})`",
        u64::from(version) + 1
    )
}

fn param_help(param: &Param) -> String {
    if param.is_legacy {
        format!(
            "`{}` is kept as `is_legacy=True` to read stored data: restore it, and make the change in the next `version`",
            param.name
        )
    } else {
        versioning_help(&param.base_name, param.version)
    }
}

/// A breach of `rule` at a field of `param`. `what` follows the field's name in the message.
fn field_change(rule: &Rule, param: &Param, field: &str, location: &Location, what: &str) -> Change {
    // A param's own name changes when it becomes legacy, and is then given to its successor.
    let subject = format!("{}.{field}", versioned_name(&param.base_name, param.version));
    Change::new(rule, subject, format!("`{}.{field}` {what}", param.name)).at(location.clone()).help(param_help(param))
}

/// What an approval calls one version of a param.
fn versioned_name(name: &str, version: u32) -> String {
    if version == 0 { name.to_owned() } else { format!("{name}V{version}") }
}

impl<'a> Comparison<'a> {
    fn removed(&mut self, old: &LockedParam, successor: Option<&Param>, in_lock: Option<&Location>) {
        let message =
            format!("version {} of `{}` was removed, so its stored data cannot be read", old.version, old.name);
        let change = Change::new(&PARAM_REMOVED, versioned_name(&old.name, old.version), message);
        let change = change.help(versioning_help(&old.name, old.version));
        let location = successor.map(|param| &param.location).or(in_lock);
        self.changes.push(location.into_iter().cloned().fold(change, Change::at));
    }

    fn fields(&mut self, old: &'a LockedParam, new: &'a Param) {
        let old_positions: HashMap<_, _> = old.fields.iter().enumerate().map(|(at, field)| (&field.name, at)).collect();
        let new_names: HashSet<_> = new.fields.iter().map(|field| &field.name).collect();
        // The fields at this position, if one has simply taken the place of the other.
        let replacement = |position: usize| {
            let (before, after) = (old.fields.get(position)?, new.fields.get(position)?);
            let are_unmatched = !new_names.contains(&before.name) && !old_positions.contains_key(&after.name);
            (are_unmatched && before.ty == after.ty && before.offset == after.offset).then_some(before)
        };
        let is_kept = |&at: &usize| old_positions.contains_key(&new.fields[at].name) || replacement(at).is_some();
        let last_kept = (0..new.fields.len()).rev().find(is_kept);
        let mut previous: Option<usize> = None;
        for (position, field) in new.fields.iter().enumerate() {
            let change = |rule, what: &str| field_change(rule, new, &field.name, &field.location, what);
            if let Some(&old_position) = old_positions.get(&field.name) {
                let before = &old.fields[old_position];
                if let Some(earlier) = previous.replace(old_position).filter(|&earlier| earlier > old_position) {
                    let what = format!("is stored before `{}`, not after", old.fields[earlier].name);
                    self.changes.push(change(&FIELD_REORDERED, &what).from(before.offset).to(field.offset));
                }
                if before.ty == field.ty {
                    self.note_enums(before, new, field);
                } else {
                    let what = format!("changed its type from {} to {}", before.ty, field.ty);
                    self.changes.push(change(&FIELD_RETYPED, &what).from(before.ty).to(field.ty));
                }
            } else if let Some(before) = replacement(position) {
                let what = format!("takes the place of `{}`", before.name);
                self.changes.push(change(&FIELD_RENAMED, &what).from(&before.name).to(&field.name));
                self.note_enums(before, new, field);
            } else if last_kept.is_some_and(|last| position < last) {
                self.changes
                    .push(change(&FIELD_INSERTED, "was inserted, but stored data does not have it").to(field.ty));
            } else {
                self.changes
                    .push(change(&FIELD_APPENDED, "was appended, but stored data does not have it").to(field.ty));
            }
        }
        for (position, field) in old.fields.iter().enumerate() {
            if !new_names.contains(&field.name) && replacement(position).is_none() {
                let what = "was removed, but stored data has it";
                self.changes.push(field_change(&FIELD_REMOVED, new, &field.name, &new.location, what).from(field.ty));
            }
        }
    }

    fn note_enums(&mut self, before: &'a LockedField, param: &'a Param, field: &'a Field) {
        if let Some(keys) = before.enum_key.as_deref().zip(enum_key(field)) {
            self.enum_uses.entry(keys).or_default().push((param, field));
        }
    }

    fn members(&mut self, old_key: &str, new_key: &str, uses: &[(&Param, &Field)]) {
        let (param, field) = uses[0];
        let model = self.definitions.enum_of(field);
        // A dtype has no line of its own. Nor is an enum at fault when a field switches to it from another.
        let is_edited = model.is_some() && old_key == new_key;
        let fallback = match model {
            Some(model) if is_edited => &model.location,
            _ => &field.location,
        };
        let place = |member: &'a Member| if is_edited { &member.location } else { fallback };
        let names: Vec<(&str, u32, &Location)> = match model {
            Some(model) => model.members.iter().chain(&model.aliases).map(|m| (&*m.name, m.value, place(m))).collect(),
            None => self.definitions.dtypes.iter().map(|(name, number)| (name, number, fallback)).collect(),
        };
        let by_name: HashMap<_, _> = names.iter().map(|&(name, number, at)| (name, (number, at))).collect();
        let by_number: HashMap<_, _> = names.iter().rev().map(|&(name, number, at)| (number, (name, at))).collect();
        let owner = uses.iter().find(|(param, _)| model.is_some_and(|model| model.param == param.name));
        let (note, help) = (stored_in(uses), param_help(owner.map_or(param, |&(owner, _)| owner)));
        let locked = &self.lock.contents.enums[old_key];
        for (name, &number) in locked {
            let (rule, what, location, hint) = match (by_name.get(name.as_str()), by_number.get(&number)) {
                (Some(&(now, _)), _) if now == number => continue,
                (Some(&(now, at)), _) => {
                    let hint = format!("or give it its number back, as in `{name} = {number}`");
                    (MEMBER_RENUMBERED, format!("was renumbered from {number} to {now}"), at, Some(hint))
                }
                (None, Some(&(heir, at))) if model.is_some() && !locked.contains_key(heir) => {
                    let hint = format!("if it was only renamed, add `member_alias=[('{heir}', '{name}')]`");
                    (MEMBER_REMOVED, format!("was removed, and its number {number} now means `{heir}`"), at, Some(hint))
                }
                (None, _) => (
                    MEMBER_REMOVED,
                    format!("was removed, but stored data may hold its number {number}"),
                    fallback,
                    None,
                ),
            };
            let subject = format!("{new_key}.{name}");
            let change = Change::new(&rule, &subject, format!("`{subject}` {what}")).from(number);
            let change = by_name.get(name.as_str()).into_iter().fold(change, |change, (now, _)| change.to(now));
            let change = change.at(location.clone()).note(&note).help(&help);
            self.changes.push(hint.into_iter().fold(change, Change::help));
        }
    }
}

fn stored_in(uses: &[(&Param, &Field)]) -> String {
    let name = |(param, field): &(&Param, &Field)| format!("`{}.{}`", param.name, field.name);
    let named = uses.iter().take(PARAMS_NAMED).map(name).collect::<Vec<_>>().join(", ");
    match uses.len().saturating_sub(PARAMS_NAMED) {
        0 => format!("it is stored in {named}"),
        more => format!("it is stored in {named} and {more} more fields"),
    }
}
