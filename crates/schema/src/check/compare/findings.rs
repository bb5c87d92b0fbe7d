//! Makes one finding of the differences that have one cause, and gives it its level.

use std::collections::{BTreeMap, HashMap};

use lockstep_core::{Bump, Location};
use lockstep_guard::Change;

use super::{Breaks, Comparison, Compatibility, Difference, Found};
use crate::Definition;

/// How many of the other places that a change reaches are named.
const NAMED: usize = 5;

/// What two differences of one rule and with the same values share, if they are one change.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cause<'a> {
    /// An alias that several fields use.
    Alias(String),
    /// One line, which several types inherit.
    Line(std::path::PathBuf, u32, String),
    /// A class, all of whose subclasses changed alike.
    Class(&'a str, String),
}

type Sameness = (&'static str, Option<String>, Option<String>);

fn sameness(difference: &Difference) -> Sameness {
    (difference.rule.id, difference.from.clone(), difference.to.clone())
}

impl<'a> Found<'a> {
    fn owner(&self) -> &'a Definition {
        self.new.or(self.old).expect("a difference belongs to one version or both")
    }

    fn subject(&self) -> String {
        let (owner, part) = (&self.owner().name, &self.difference.part);
        if part.is_empty() { owner.clone() } else { format!("{owner}.{part}") }
    }

    /// The type itself, and then its ancestors.
    fn lineage(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        lineage(self.owner())
    }
}

/// A use of a generic class counts as its subclass.
fn lineage(definition: &Definition) -> impl DoubleEndedIterator<Item = &str> {
    let generic = definition.name.split_once('[').map(|(generic, _)| generic);
    [&*definition.name].into_iter().chain(generic).chain(definition.bases.iter().map(String::as_str))
}

impl<'a> Comparison<'a> {
    pub(super) fn findings(&self, found: Vec<Found<'a>>, compatibility: Compatibility) -> Vec<Change> {
        let mut family_sizes = HashMap::<&str, usize>::new();
        let continued = self.new.types.values().filter(|new| self.matches.old_of(&new.name).is_some());
        continued.flat_map(lineage).for_each(|class| *family_sizes.entry(class).or_default() += 1);
        let mut affected = BTreeMap::<_, usize>::new();
        for one in found.iter().filter(|one| one.old.is_some() && one.new.is_some()) {
            for class in one.lineage() {
                *affected.entry((class, one.difference.part.clone(), sameness(&one.difference))).or_default() += 1;
            }
        }
        let cause = |one: &Found<'a>| {
            let Difference { part, alias, at, .. } = &one.difference;
            let is_wholly_affected = |class: &&str| {
                affected
                    .get(&(*class, part.clone(), sameness(&one.difference)))
                    .is_some_and(|count| Some(count) == family_sizes.get(class))
            };
            match (alias, at) {
                (Some(alias), _) => Cause::Alias(alias.clone()),
                (_, Some(at)) => Cause::Line(at.source.path().to_owned(), at.span.start, part.clone()),
                _ => Cause::Class(
                    one.lineage().rev().find(is_wholly_affected).unwrap_or(&one.owner().name),
                    part.clone(),
                ),
            }
        };
        let mut groups = indexmap::IndexMap::<usize, Vec<&Found<'a>>>::new();
        let mut firsts = BTreeMap::new();
        for (index, one) in found.iter().enumerate() {
            let first = *firsts.entry((cause(one), sameness(&one.difference))).or_insert(index);
            groups.entry(first).or_default().push(one);
        }
        groups.into_values().map(|group| self.finding(group, compatibility)).collect()
    }

    fn finding(&self, mut group: Vec<&Found<'a>>, compatibility: Compatibility) -> Change {
        group.sort_by_key(|one| one.lineage().count());
        let (first, difference) = (group[0], &group[0].difference);
        let breaks = Breaks {
            backward: compatibility != Compatibility::Forward && group.iter().any(|it| it.difference.breaks.backward),
            forward: compatibility != Compatibility::Backward && group.iter().any(|it| it.difference.breaks.forward),
        };
        let bump = match breaks {
            Breaks::NEITHER => difference.rule.bump.min(Bump::Minor),
            _ => difference.at_most.unwrap_or(difference.rule.bump).max(Bump::Major),
        };
        let location = difference.at.as_ref().or(first.new.map(|new| &new.location)).unwrap_or(&self.new.location);
        let mut change =
            Change::new(difference.rule, first.subject(), format!("`{}` {}", first.subject(), difference.what));
        change = change.asks(bump).at(location.clone()).was_at(self.was_at(first));
        change = difference.to.iter().fold(difference.from.iter().fold(change, Change::from), Change::to);
        notes(&group, breaks).into_iter().fold(change, Change::note)
    }

    fn was_at(&self, found: &Found<'a>) -> Option<Location> {
        let whole = found.old.filter(|_| found.difference.part.is_empty()).map(|old| &old.location);
        found.difference.was_at.as_ref().or(whole).filter(|_| !self.is_from_lock).cloned()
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
        notes.push(format!("the same change reaches {}", Vec::from_iter(named.chain(more)).join(", ")));
    }
    if breaks == Breaks::FORWARD {
        notes.push("old code cannot read all that new code writes".to_owned());
    }
    notes
}
