//! Whether a union still hands each document to the same arm.
//!
//! An arm that reads all that it did is not enough: another may now take its documents first. The documents that two
//! arms could both take are few, so they are made and read with both versions.

use std::collections::{BTreeSet, HashMap, HashSet};

use lockstep_guard::code;

use super::arms::{Arms, object_of};
use super::difference::Evidence;
use super::{Breaks, Comparison, Difference, Direction};
use crate::document::{Accepted, Fit, Likeness, Meaning, Reader, Sampler, set_key};
use crate::{Definition, Field, Identity, Pick, Reading, Type, Value, rules};

/// A struct with more optional fields than this has only the first ones tried alone.
const MOST_FIELDS_TRIED: usize = 24;

/// One version's side of a union.
struct Side<'a, 't> {
    reader: Reader<'a>,
    whole: &'t Type,
    arms: Arms,
    reading: Reading,
}

/// A document that the reader's union does not hand to the arm that the writer meant.
struct Stray {
    document: Value,
    meant: Type,
    /// What it is read as, unless it is refused.
    read: Option<String>,
    is_sure: bool,
}

impl<'a> Comparison<'a> {
    pub(super) fn rerouted(
        &mut self,
        direction: Direction,
        holders: [&Definition; 2],
        old: &Type,
        new: &Type,
    ) -> Option<Difference> {
        // The readers that are generated from declarations try the arms in one order, however they are declared.
        if holders.iter().all(|it| it.identity == Identity::Declaration && it.storage.reading == Reading::Unnamed) {
            return None;
        }
        let may_choose = |ty: &Type| ty.parts().any(|part| matches!(part, Type::Union(_)));
        let is_unchanged = self.is_unchanged(old, new);
        if is_unchanged && !may_choose(new) {
            return None;
        }
        let is_read_alike = holders[0].storage.reading == holders[1].storage.reading;
        if is_unchanged && is_read_alike && !new.references().any(|name| self.touched().contains(name)) {
            return None;
        }
        let (written, read) = direction.order(old, new);
        let readings = direction.order(holders[0].storage.reading, holders[1].storage.reading);
        let was_spent = self.routing_budget.is_spent();
        let Some(Stray { document, meant, read, is_sure }) = self.stray(direction, written, read, readings) else {
            let what = "has a union with too many arms that overlap to tell whether each still gets its documents";
            let unproven = Difference::new(&rules::UNPROVEN, Breaks::BOTH, what).to(new).shown_by(Evidence::None);
            return (self.routing_budget.is_spent() && !was_spent).then_some(unproven);
        };
        let (rule, may) = if is_sure { (&rules::ARM_CHOICE_CHANGED, "") } else { (&rules::UNPROVEN, "perhaps ") };
        let (version, other) = direction.order("old", "new");
        let outcome = read.as_ref().map_or("refused".to_owned(), |read| format!("read as {}", code(read)));
        let what = format!(
            "chooses its arm otherwise: what {version} code holds as {} is {may}{outcome} by {other} code",
            code(&meant)
        );
        let difference =
            Difference::new(rule, Breaks::only(direction), what).from(meant).to(read.as_deref().unwrap_or("refused"));
        Some(difference.shown_by(if is_sure { Evidence::Document(document) } else { Evidence::None }))
    }

    fn touched(&self) -> &HashSet<&'a str> {
        self.touched.get_or_init(|| {
            let (mut holders, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
            for new in self.new.types.values() {
                for held in new.references() {
                    holders.entry(held).or_default().push(new.name.as_str());
                }
                if !self.matches.old_of(&new.name).is_some_and(|old| old.has_form_of(new)) {
                    pending.push(new.name.as_str());
                }
            }
            let mut touched = HashSet::new();
            while let Some(name) = pending.pop() {
                if touched.insert(name) {
                    pending.extend(holders.get(name).into_iter().flatten());
                }
            }
            touched
        })
    }

    /// Looks at the union that the two types are, and then at those in their containers.
    fn stray(
        &mut self,
        direction: Direction,
        written: &Type,
        read: &Type,
        readings: (Reading, Reading),
    ) -> Option<Stray> {
        let counterpart = written.without_null().name().and_then(|name| self.counterpart(direction, name));
        // An alias is compared with its counterpart on its own.
        if counterpart.is_some_and(|it| read.without_null().name() == Some(&it.name)) {
            return None;
        }
        let side = |model, whole, reading| Side {
            reader: Reader { model, budget: self.routing_budget, is_hopeful: true },
            whole,
            arms: Arms::of(model, whole),
            reading,
        };
        let (source, target) =
            (side(self.writer(direction), written, readings.0), side(self.reader(direction), read, readings.1));
        let is_tagged = matches!(read.without_null(), Type::Union(union) if matches!(union.pick, Pick::Tag(_)));
        if (target.arms.all.len() > 1 || is_tagged)
            && let Some(stray) = self.stray_among(direction, &source, &target)
        {
            return Some(stray);
        }
        for own in source.arms.all.iter().map(|arm| arm.unconstrained().0).filter(|arm| !arm.arguments().is_empty()) {
            let is_alike = |other: &&Type| {
                container_kind(other) == container_kind(own) && other.arguments().len() == own.arguments().len()
            };
            let Some(other) = target.arms.all.iter().map(|arm| arm.unconstrained().0).find(is_alike) else { continue };
            for (position, (inner, other)) in own.arguments().iter().zip(other.arguments()).enumerate() {
                // An alias that holds itself has no end.
                let is_alias =
                    self.writer(direction).definition(inner.without_null()).is_some_and(|it| it.aliased().is_some());
                if is_alias && source.arms.names.contains_key(inner.without_null().head()) {
                    continue;
                }
                let budget = self.routing_budget;
                if let Some(stray) = budget.nested(|| self.stray(direction, inner, other, readings)).ok()? {
                    let document =
                        Sampler::new(source.reader, self.data).container_with(own, position, stray.document.clone());
                    return Some(Stray {
                        is_sure: stray.is_sure && document.is_some(),
                        document: document.unwrap_or(Value::Null),
                        ..stray
                    });
                }
            }
        }
        None
    }

    fn stray_among(&mut self, direction: Direction, source: &Side<'a, '_>, target: &Side<'a, '_>) -> Option<Stray> {
        let place_of = |arm: &Type| *target.arms.names.get(&self.counterpart(direction, arm.name()?)?.name)?;
        let places: Vec<_> = source.arms.all.iter().map(place_of).collect();
        let is_rearranged = picks(source.whole) != picks(target.whole)
            || source.reading != target.reading
            || !places.iter().flatten().is_sorted();
        let mut unsure = None;
        for (arm, place) in source.arms.all.iter().zip(places) {
            let documents = match object_of(source.reader.model, arm) {
                Some(definition) => self.contested(direction, definition, [source, target], is_rearranged),
                None => {
                    let mut documents = BTreeSet::from_iter(Sampler::new(source.reader, self.data).samples(arm));
                    if container_kind(arm.unconstrained().0) == "List" {
                        documents.extend(self.arrays_of_fixed_length(target));
                    }
                    documents
                }
            };
            if documents.is_empty() {
                continue;
            }
            let expected = place.or_else(|| {
                let mut candidates = target.arms.candidates(source.reader.model, arm, &|_| false);
                // The arm of the very same kind comes before one that only widens it.
                candidates.sort_by_key(|&index| target.arms.all[index].unconstrained().0 != arm.unconstrained().0);
                candidates.into_iter().find(|&index| self.reads(direction, arm, &target.arms.all[index]))
            });
            let Some(expected) = expected.map(|index| &target.arms.all[index]) else { continue };
            for document in documents {
                match stray_document(source, arm, target, expected, document) {
                    Some(stray) if stray.is_sure => return Some(stray),
                    stray => unsure = unsure.or(stray),
                }
            }
        }
        unsure
    }

    /// An array for each arm that takes only some lengths. A list may be of just that length.
    fn arrays_of_fixed_length(&self, side: &Side<'a, '_>) -> Vec<Value> {
        let (sampler, mut arrays) = (Sampler::new(side.reader, self.data), Vec::new());
        for arm in &side.arms.all {
            let items = match side.reader.model.definition(arm) {
                Some(it) if it.storage.is_array || it.storage.reads_array => {
                    it.fields().iter().filter(|field| field.is_read).map(|field| field.ty.clone()).collect()
                }
                _ if matches!(arm, Type::Tuple(_)) => arm.arguments().to_vec(),
                _ => continue,
            };
            arrays.extend(sampler.simplest(&Type::Tuple(items)));
        }
        arrays
    }

    /// The documents of `own` that another arm may take as well, in either version.
    fn contested(
        &self,
        direction: Direction,
        own: &'a Definition,
        sides: [&Side<'a, '_>; 2],
        is_rearranged: bool,
    ) -> BTreeSet<Value> {
        let [source, target] = sides;
        let (sampler, own_type) = (Sampler::new(source.reader, self.data), Type::Named(own.name.clone()));
        let is_touched = |side: &Side<'a, '_>, name: &str| match std::ptr::eq(side.reader.model, self.new) {
            true => self.touched().contains(name),
            false => self.matches.new_of(name).is_none_or(|new| self.touched().contains(&*new.name)),
        };
        let is_tagged = |side: &Side<'a, '_>| matches!(picks(side.whole)[..], [Pick::Tag(_) | Pick::Kind]);
        let may_lack = |field: &Field| !sampler.is_always_present(field) && !is_tagged(source);
        let (counterpart, is_own_touched) =
            (self.counterpart(direction, &own.name), is_rearranged || is_touched(source, &own.name));

        let mut documents = BTreeSet::new();
        if picks(source.whole) != picks(target.whole) {
            documents.extend(blends(&sampler, own, None));
        }
        for (side, own_name) in [(source, Some(&own.name)), (target, counterpart.map(|it| &it.name))] {
            let rivals = match picks(side.whole)[..] {
                [Pick::UniqueKey] => (0..side.arms.all.len()).collect(),
                _ => side.arms.candidates(source.reader.model, &own_type, &may_lack),
            };
            for rival in rivals.into_iter().map(|index| &side.arms.all[index]) {
                match object_of(side.reader.model, rival) {
                    _ if self.routing_budget.is_spent() => return documents,
                    Some(other) if Some(&other.name) == own_name => {}
                    Some(other) if is_own_touched || is_touched(side, &other.name) => {
                        documents.extend(blends(&sampler, own, Some((other, side.reader))));
                    }
                    None if matches!(rival.unconstrained().0, Type::Map(_) | Type::Any) => {
                        documents.extend(blends(&sampler, own, None))
                    }
                    _ => {}
                }
            }
        }
        documents
    }
}

/// The rules by which the unions at the top of a type choose.
fn picks(ty: &Type) -> Vec<&Pick> {
    let Type::Union(union) = ty.without_null().unconstrained().0 else { return Vec::new() };
    let mut all: Vec<_> = [&union.pick].into_iter().chain(union.arms.iter().flat_map(picks)).collect();
    all.dedup();
    all
}

fn container_kind(ty: &Type) -> &str {
    if matches!(ty, Type::List(_) | Type::OpenTuple(_) | Type::Set(_)) { "List" } else { ty.head() }
}

/// Documents of `own` that come as close to `rival` as they can: with the fewest keys, with all, and with each alone.
fn blends(sampler: &Sampler<'_>, own: &Definition, rival: Option<(&Definition, Reader<'_>)>) -> Vec<Value> {
    let (Some(mut least), Some(mut full)) = (sampler.record(own, &|_| false), sampler.record(own, &|_| true)) else {
        return Vec::new();
    };
    let (mut shared, mut optional) = (least.clone(), Vec::new());
    for field in own.fields().iter().filter(|field| field.is_read) {
        let Some(key) = sampler.key_of(field) else { continue };
        let other = rival.and_then(|(definition, reader)| {
            Some((
                definition.fields().iter().find(|other| other.is_read && other.keys.read.iter().any(|it| it == key))?,
                definition,
                reader,
            ))
        });
        let common = other.and_then(|(other, definition, reader)| {
            sampler.shared_value(&field.ty, &other.ty, reader, definition.storage.reading)
        });
        let is_needed = sampler.is_always_present(field) || other.is_some_and(|(other, ..)| other.is_required());
        let value = common.clone().or_else(|| full.get(key).cloned());
        set_key(&mut full, key, value.clone());
        set_key(&mut shared, key, value.clone().filter(|_| is_needed || common.is_some()));
        set_key(&mut least, key, value.clone().filter(|_| is_needed));
        if !is_needed {
            optional.push((key, value));
        }
    }
    let mut all = Vec::new();
    for (key, value) in optional.into_iter().take(MOST_FIELDS_TRIED) {
        all.push(least.clone());
        set_key(all.last_mut().expect("one was pushed"), key, value);
    }
    all.extend([least, shared, full]);
    all
}

/// `document`, if the writer's union hands it to `arm`, and the reader's does not hand it to `expected`, which takes it.
fn stray_document(
    source: &Side<'_, '_>,
    arm: &Type,
    target: &Side<'_, '_>,
    expected: &Type,
    document: Value,
) -> Option<Stray> {
    fn likeness<'a>(one: &Accepted<'a>, other: &Accepted<'a>) -> Likeness {
        match (&one.meaning, &other.meaning) {
            // In one version these are two types, though in two one may have become the other.
            (Meaning::List(_), Meaning::Struct { .. }) | (Meaning::Struct { .. }, Meaning::List(_)) => {
                Likeness::Different
            }
            (one, other) => one.likeness(other, &|one, other| one.name != other.name, false),
        }
    }
    let meant = source.reader.read(arm, &document, source.reading).ok().filter(|read| read.fit != Fit::Converted)?;
    let alone = target.reader.read(expected, &document, target.reading).ok()?;
    let read = target.reader.read(target.whole, &document, target.reading);
    let (found, is_sure) = match &read {
        Ok(read) => (likeness(&alone, read), read.is_sure),
        Err(refused) => (Likeness::Different, refused.is_sure),
    };
    if found == Likeness::Same || target.reader.budget.is_spent() {
        return None;
    }
    let held = source
        .reader
        .read(source.whole, &document, source.reading)
        .ok()
        .filter(|held| likeness(&meant, held) == Likeness::Same)?;
    let read = read.ok().map(|read| match read.meaning {
        Meaning::Struct { definition, .. } | Meaning::Member(definition, _) => definition.name.clone(),
        Meaning::Scalar(scalar, _) => scalar.spelling().to_owned(),
        Meaning::Plain(value) => value.to_string(),
        _ => "another arm".to_owned(),
    });
    let is_sure = is_sure && held.is_sure && found == Likeness::Different && !is_ambiguous(source, arm, &document);
    Some(Stray { document, meant: arm.clone(), read, is_sure })
}

/// Whether `document` leaves out the constant of `arm`, and its own version could as well take it for another arm.
fn is_ambiguous(source: &Side<'_, '_>, arm: &Type, document: &Value) -> bool {
    let is_left_out = |field: &Field| field.ty.constant().is_some() && document.get(&field.keys.written).is_none();
    let takes = |other: &Type| other != arm && source.reader.read(other, document, source.reading).is_ok();
    object_of(source.reader.model, arm).is_some_and(|own| own.fields().iter().any(is_left_out))
        && source.arms.all.iter().any(takes)
}
