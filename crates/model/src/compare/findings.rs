//! Makes one finding of the differences that have one cause, and gives it its level.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use indexmap::IndexMap;
use lockstep_core::Bump;
use lockstep_guard::Change;

use super::difference::Cause;
use super::types::Found;
use super::witness::Witnesses;
use super::{Breaks, Comparison, Difference};
use crate::notation::joined;
use crate::{Definition, rules};

/// How many of the other places that a change reaches are named.
const NAMED: usize = 5;
/// The subject of a change to code that concerns every type.
const WHOLE_MODEL: &str = "models";

pub(super) struct Finding {
    /// The same for one change in every encoding.
    pub(super) key: (String, Sameness),
    pub(super) bump: Bump,
    pub(super) change: Change,
}

/// What two differences share, if they are one change.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Source<'a> {
    /// An alias that several fields use.
    Alias(&'a str),
    /// One line, which several types inherit.
    Line(PathBuf, u32, &'a str),
    /// A part of a type, which its subtypes inherit.
    Type(&'a str, &'a str),
}

type Sameness = (&'static str, Option<String>, Option<String>);

/// The rule and the values, or for a setting, the rule and that.
fn sameness(difference: &Difference) -> Sameness {
    match difference.cause {
        Some(Cause::Setting(setting)) => (difference.rule.id, Some(setting.to_owned()), None),
        _ => (difference.rule.id, difference.from.clone(), difference.to.clone()),
    }
}

/// The part that subtypes share a difference in. A setting has one difference for all parts.
fn shared_part(difference: &Difference) -> &str {
    if matches!(difference.cause, Some(Cause::Setting(_))) { "" } else { &difference.part }
}

/// The type itself, and then its ancestors. A use of a generic type counts as its subtype.
fn lineage(definition: &Definition) -> impl DoubleEndedIterator<Item = &str> {
    let generic = definition.name.split_once('[').map(|(generic, _)| generic);
    [&*definition.name].into_iter().chain(generic).chain(definition.bases.iter().map(String::as_str))
}

impl<'a> Found<'a> {
    fn lineage(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.new.or(self.old).into_iter().flat_map(lineage)
    }

    fn subject(&self) -> String {
        let (owner, part) = (self.lineage().next().unwrap_or(WHOLE_MODEL), &self.difference.part);
        if part.is_empty() { owner.to_owned() } else { format!("{owner}.{part}") }
    }
}

impl<'a> Comparison<'a> {
    pub(super) fn findings(&self, found: &[Found<'a>], witnesses: Option<&Witnesses<'_, 'a>>) -> Vec<Finding> {
        self.groups(found).into_iter().map(|group| self.finding(group, witnesses)).collect()
    }

    fn groups<'f>(&self, found: &'f [Found<'a>]) -> Vec<Vec<&'f Found<'a>>> {
        let mut family_sizes = HashMap::<&str, usize>::new();
        for ancestor in self.new.types.values().filter(|new| self.matches.old_of(&new.name).is_some()).flat_map(lineage)
        {
            *family_sizes.entry(ancestor).or_default() += 1;
        }
        // For each ancestor and difference: how many of its family have it, and whether the ancestor itself does.
        let mut affected = BTreeMap::<_, (usize, bool)>::new();
        for one in found.iter().filter(|one| one.old.is_some() && one.new.is_some()) {
            for (distance, ancestor) in one.lineage().enumerate() {
                let entry =
                    affected.entry((ancestor, shared_part(&one.difference), sameness(&one.difference))).or_default();
                *entry = (entry.0 + 1, entry.1 || distance == 0);
            }
        }
        let source = |one: &'f Found<'a>| {
            let (difference, part) = (&one.difference, shared_part(&one.difference));
            let is_source = |ancestor: &&str| match affected.get(&(*ancestor, part, sameness(difference))) {
                Some(_) if matches!(difference.cause, Some(Cause::Setting(_))) => true,
                Some(&(count, is_own)) => {
                    // What a base that is not guarded did shows only in its subtypes.
                    let most = if self.new.types.contains_key(*ancestor) { count } else { 2 * count - 1 };
                    is_own || family_sizes.get(ancestor).is_some_and(|size| most >= *size)
                }
                None => false,
            };
            match (&difference.cause, &difference.at) {
                (Some(Cause::Alias(alias)), _) => Source::Alias(alias),
                (None, Some(at)) => {
                    // Code in an alias of a type reaches fields of many names.
                    let part = if difference.opening.is_empty() { part } else { "" };
                    Source::Line(at.source.path().to_owned(), at.span.start, part)
                }
                _ => {
                    Source::Type(one.lineage().rev().find(is_source).or(one.lineage().next()).unwrap_or_default(), part)
                }
            }
        };
        let (mut groups, mut firsts) = (IndexMap::<usize, Vec<_>>::new(), BTreeMap::new());
        for (index, one) in found.iter().enumerate() {
            let first = *firsts.entry((source(one), sameness(&one.difference))).or_insert(index);
            groups.entry(first).or_default().push(one);
        }
        groups.into_values().collect()
    }

    fn finding(&self, mut group: Vec<&Found<'a>>, witnesses: Option<&Witnesses<'_, 'a>>) -> Finding {
        let breaks_of = |one: &Found<'a>| one.difference.breaks.within(self.new.scope.compatibility);
        group.sort_by_key(|one| one.lineage().count());
        // The keys of a setting differ from field to field, so the one that is shown must be one that breaks.
        if let Some(Cause::Setting(_)) = group[0].difference.cause {
            group.sort_by_key(|one| breaks_of(one) == Breaks::NEITHER);
        }
        let (first, difference, subject) = (group[0], &group[0].difference, group[0].subject());
        let breaks = Breaks::of_all(group.iter().map(|one| &one.difference)).within(self.new.scope.compatibility);
        let (rule, bump) = match breaks {
            Breaks::NEITHER if difference.is(&rules::UNPROVEN) && difference.opening.is_empty() => {
                (&rules::CODE_CHANGED, Bump::Minor)
            }
            Breaks::NEITHER if difference.is(&rules::UNPROVEN) => (&rules::CODE_CHANGED, Bump::None),
            Breaks::NEITHER => (difference.rule, difference.rule.bump.min(Bump::Minor)),
            _ => (difference.rule, difference.at_most.unwrap_or(difference.rule.bump).max(Bump::Major)),
        };
        let owner = if first.lineage().next().is_some() { format!("`{subject}`") } else { format!("the {subject}") };
        let message = format!("{}{owner} {}", difference.opening, difference.what);
        let location = difference.at.as_ref().or(first.new.and_then(|new| new.origin.place()));
        let was_whole = first.old.filter(|_| difference.part.is_empty()).and_then(|old| old.origin.place());
        let mut change =
            Change::new(rule, &subject, message).asks(bump).was_at(difference.was_at.as_ref().or(was_whole).cloned());
        change = change.at(location.unwrap_or(&self.new.origin.location).clone());
        if let Some(from) = &difference.from {
            change = change.from(from);
        }
        if let Some(to) = &difference.to {
            change = change.to(to);
        }
        if let Some(witness) = witnesses.and_then(|witnesses| witnesses.find(&group, breaks)) {
            change = change.witness(witness);
        }
        for note in notes(&group, breaks) {
            change = change.note(note);
        }
        Finding { key: (subject, (rule.id, difference.from.clone(), difference.to.clone())), bump, change }
    }
}

fn notes(group: &[&Found<'_>], breaks: Breaks) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((old, new)) = group[0].old.zip(group[0].new).filter(|(old, new)| old.name != new.name) {
        notes.push(format!("`{}` is taken to be what was `{}`", new.name, old.name));
    }
    if group.len() > 1 {
        let named = group[1..].iter().take(NAMED).map(|other| format!("`{}`", other.subject()));
        let more = (group.len() - 1 > NAMED).then(|| format!("and {} more", group.len() - 1 - NAMED));
        notes.push(format!("the same change reaches {}", joined(named.chain(more))));
    }
    if breaks != Breaks::NEITHER && group[0].difference.is(&rules::UNPROVEN) {
        notes.push("the source does not show whether stored data still reads: check that yourself".to_owned());
    } else if breaks == Breaks::FORWARD {
        notes.push("old code cannot read all that new code writes".to_owned());
    }
    notes
}
