//! The changes from an older version to the schema, judged by what they do to stored data.
//!
//! [`matching`] pairs the types. Each pair gives [`Difference`]s, which say in which direction data no longer reads.
//! [`findings`] makes one finding of the differences that have one cause.

mod constraints;
mod defaults;
mod enums;
mod fields;
mod findings;
mod fits;
mod matching;
mod retype;
mod storage;

use std::collections::{BTreeSet, HashMap, HashSet};

use lockstep_core::{Bump, Location, Rule};
use lockstep_guard::Change;

use self::fits::Probes;
use self::matching::Matches;
use super::{Compatibility, rules};
use crate::{Body, Definition, Schema, Type};

/// Which version writes the data, and which reads it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Direction {
    /// New code reads old data.
    Backward,
    /// Old code reads new data.
    Forward,
}

/// Where data is refused or misread.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Breaks {
    backward: bool,
    forward: bool,
}

impl Breaks {
    const NEITHER: Breaks = Breaks { backward: false, forward: false };
    const BACKWARD: Breaks = Breaks { backward: true, forward: false };
    const FORWARD: Breaks = Breaks { backward: false, forward: true };
    const BOTH: Breaks = Breaks { backward: true, forward: true };

    fn includes(self, direction: Direction) -> bool {
        if direction == Direction::Backward { self.backward } else { self.forward }
    }
}

/// One way in which a type differs from its older self.
#[derive(Clone)]
struct Difference {
    rule: &'static Rule,
    breaks: Breaks,
    /// What a break asks for, if that is less than its rule does.
    at_most: Option<Bump>,
    /// The field or member, or the empty string for the type itself.
    part: String,
    /// What follows the subject in the message.
    what: String,
    /// What was there and what is there now, as a lock spells them. An approval names both.
    from: Option<String>,
    to: Option<String>,
    /// Where the part is and was, if it is not the type itself.
    at: Option<Location>,
    was_at: Option<Location>,
    /// The alias that the changed part of a type comes from.
    alias: Option<String>,
}

impl Difference {
    fn new(rule: &'static Rule, breaks: Breaks, what: impl Into<String>) -> Self {
        let (part, what) = (String::new(), what.into());
        Difference {
            rule,
            breaks,
            at_most: None,
            part,
            what,
            from: None,
            to: None,
            at: None,
            was_at: None,
            alias: None,
        }
    }

    fn from(self, old: impl ToString) -> Self {
        Difference { from: Some(old.to_string()), ..self }
    }

    fn to(self, new: impl ToString) -> Self {
        Difference { to: Some(new.to_string()), ..self }
    }

    fn of(self, part: &str, was_at: Option<&Location>, at: Option<&Location>) -> Self {
        Difference { part: part.to_owned(), was_at: was_at.cloned(), at: at.cloned(), ..self }
    }
}

/// A difference, and the type that has it.
struct Found<'a> {
    old: Option<&'a Definition>,
    new: Option<&'a Definition>,
    difference: Difference,
}

struct Comparison<'a> {
    old: &'a Schema,
    new: &'a Schema,
    /// Whether `old` was restored from a lock, and so has no places, bases or exact defaults.
    is_from_lock: bool,
    /// Whether a type may change only by gaining or losing a choice.
    is_thrift: bool,
    matches: Matches<'a>,
    /// The structs of either version whose tag tells them from another arm of a union.
    in_unions: [HashSet<&'a str>; 2],
    probes: Probes,
}

pub(super) fn compare(old: &Schema, new: &Schema, is_from_lock: bool, compatibility: Compatibility) -> Vec<Change> {
    let new = &with_synonyms(new, old);
    let is_thrift = old.is_thrift() || new.is_thrift();
    let mut comparison = Comparison {
        old,
        new,
        is_from_lock,
        is_thrift,
        matches: Matches::new(old, new, !is_thrift),
        in_unions: [old, new].map(storage::structs_in_unions),
        probes: Probes::default(),
    };
    let mut found = comparison.changed_types();
    found.extend(comparison.removed_types());
    comparison.findings(found, compatibility)
}

/// `new`, in which each alias that took the name of an old type is a type.
fn with_synonyms(new: &Schema, old: &Schema) -> Schema {
    let mut whole = new.clone();
    for (qualname, (ty, location)) in &new.synonyms {
        let is_gone = |name: &&str| !whole.types.contains_key(*name);
        let Some(before) = crate::stage::endings(qualname).filter(is_gone).find_map(|name| old.types.get(name)) else {
            continue;
        };
        let is_still_defined = |it: &Definition| crate::stage::endings(&it.qualname).any(|name| name == before.name);
        if !new.types.values().any(is_still_defined) {
            let (body, location) = (Body::Alias(ty.clone()), location.clone());
            let alias = Definition { body, location, storage: Default::default(), bases: Vec::new(), ..before.clone() };
            whole.types.insert(before.name.clone(), alias);
        }
    }
    whole
}

/// Whether it is a use of a generic class, which comes and goes with the field that has it.
fn is_instance(definition: &Definition) -> bool {
    definition.name.contains('[')
}

impl<'a> Comparison<'a> {
    fn changed_types(&mut self) -> Vec<Found<'a>> {
        let (mere_bases, old_bases) = (self.new.mere_bases(), self.old.mere_bases());
        let mut heirs = HashMap::<_, Vec<_>>::new();
        for definition in self.new.types.values() {
            let lenders = definition.bases.iter().map(String::as_str).filter(|base| mere_bases.contains(base));
            lenders.for_each(|base| heirs.entry(base).or_default().push(definition));
        }
        let mut found = Vec::new();
        for new in self.new.types.values() {
            let old = self.matches.old_of(&new.name);
            let differences = match old {
                None if mere_bases.contains(&*new.name) || is_instance(new) => continue,
                None => vec![Difference::new(&rules::TYPE_ADDED, Breaks::NEITHER, "was added").to(new.kind())],
                Some(old) => {
                    let was_base = self.is_from_lock || old_bases.contains(&*old.name);
                    let moved = heirs.get(&*new.name).filter(|_| was_base).map(|heirs| self.kept_by(heirs));
                    let mut differences = self.differences(old, new);
                    differences.retain(|it| !is_move(it, moved.as_ref()));
                    differences
                }
            };
            found.extend(differences.into_iter().map(|difference| Found { old, new: Some(new), difference }));
        }
        found
    }

    /// The fields that one of these subclasses had and still has.
    fn kept_by(&self, heirs: &[&'a Definition]) -> BTreeSet<&'a str> {
        let kept = |heir: &&'a Definition| {
            let before = self.matches.old_of(&heir.name).map_or(&[][..], Definition::fields);
            let before: HashSet<_> = before.iter().map(|field| &field.name).collect();
            heir.fields().iter().filter(move |field| before.contains(&field.name)).map(|field| field.name.as_str())
        };
        heirs.iter().flat_map(kept).collect()
    }

    fn removed_types(&self) -> Vec<Found<'a>> {
        let (referenced, old_bases) = (self.new.referenced(), self.old.mere_bases());
        // One that is still referred to is reported as dangling.
        let is_removed = |old: &&Definition| {
            let name = old.name.as_str();
            self.matches.new_of(name).is_none()
                && !is_instance(old)
                && !old_bases.contains(name)
                && !referenced.contains(name)
        };
        let removed = |old: &'a Definition| {
            let difference = Difference::new(&rules::TYPE_REMOVED, Breaks::NEITHER, "was removed").from(old.kind());
            Found { old: Some(old), new: None, difference }
        };
        self.old.types.values().filter(is_removed).map(removed).collect()
    }

    fn differences(&mut self, old: &'a Definition, new: &'a Definition) -> Vec<Difference> {
        let body = |it: &Definition| it.aliased().cloned().unwrap_or_else(|| Type::Named(it.name.clone()));
        let mut differences = match (&old.body, &new.body) {
            (Body::Struct(_), Body::Struct(_)) | (Body::Union(_), Body::Union(_)) => {
                [self.layout(old, new), self.fields(old, new)].concat()
            }
            (Body::Enum(before), Body::Enum(after)) | (Body::Flags(before), Body::Flags(after)) => {
                self.members(before, after)
            }
            (Body::Opaque, Body::Opaque | Body::Enum(_) | Body::Flags(_))
            | (Body::Enum(_) | Body::Flags(_), Body::Opaque) => {
                return enums::unknown_members(old, new);
            }
            (Body::Alias(_), Body::Alias(_)) => self.retyped(&body(old), &body(new)),
            (Body::Alias(_), _) | (_, Body::Alias(_)) if !self.is_thrift => self.retyped(&body(old), &body(new)),
            _ => {
                let what = format!("changed from {} to {}", old.kind(), new.kind());
                return vec![Difference::new(&rules::KIND_CHANGED, Breaks::BOTH, what).from(old.kind()).to(new.kind())];
            }
        };
        differences.extend(storage::changed_code(old, new));
        differences
    }
}

/// Whether a field came to or left a mere base while its subclasses kept it.
fn is_move(difference: &Difference, kept: Option<&BTreeSet<&str>>) -> bool {
    use rules::{ARM_ADDED, ARM_REMOVED, FIELD_ADDED, FIELD_REMOVED, REQUIRED_FIELD_ADDED};
    let is_whole_field = difference.at.is_none() != difference.was_at.is_none();
    let moves = [FIELD_ADDED, REQUIRED_FIELD_ADDED, FIELD_REMOVED, ARM_ADDED, ARM_REMOVED];
    is_whole_field
        && moves.iter().any(|rule| rule.id == difference.rule.id)
        && kept.is_some_and(|kept| kept.contains(&*difference.part))
}
