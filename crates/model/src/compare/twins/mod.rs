//! Twins: two models of one JSON format, each in its own language.
//!
//! Neither continues the other, so no type has one counterpart. [`walk`] follows both from each pair of types with one
//! name, and asks the comparison of versions only about the values that hold no struct.

mod sides;
mod walk;
mod witness;

use std::collections::{BTreeMap, HashMap, HashSet};

use lockstep_guard::{Change, code};

use self::walk::Walk;
use super::{Comparing, Comparison, Compatibility, matching::Matches};
use crate::notation::joined;
use crate::{Body, Definition, Model, Origin, Tagging, rules};

/// Where `own` cannot read what `twin` writes or, as its scope's compatibility asks, the reverse.
///
/// Types with one name are twins, and so are the two of each of `pairs`, in either order. Call it on a large stack.
pub fn compare_twins(own: &Model, twin: &Model, pairs: &[(String, String)]) -> Vec<Change> {
    let mut changes = Vec::new();
    let (starts, mut unclear) = starts(own, twin, pairs, &mut changes);
    for is_own_the_reader in [true, false] {
        let skipped = if is_own_the_reader { Compatibility::Forward } else { Compatibility::Backward };
        if own.scope.compatibility == skipped {
            continue;
        }
        let (writer, reader) = if is_own_the_reader { (twin, own) } else { (own, twin) };
        let (writer, reader) = (sides::written(writer), sides::read(reader));
        let budget = super::routing_budget(&reader);
        let leaves = Comparison::new(Matches::none(&writer, &reader), Comparing::default(), &budget);
        let mut walk = Walk::new(leaves, is_own_the_reader);
        for Start { own, twin, is_stated } in &starts {
            let (written, read) = if is_own_the_reader { (twin, own) } else { (own, twin) };
            // An arm that a side never writes, or never reads, has no struct there.
            if let Some((written, read)) = writer.types.get(written).zip(reader.types.get(read)) {
                walk.start(written, read, *is_stated);
            }
        }
        unclear.retain(|(own, _)| !walk.reached[usize::from(is_own_the_reader)].contains(&*own.name));
        changes.extend(walk.changes);
    }
    for (one, namesakes) in unclear {
        let names = joined(namesakes.iter().map(|it| code(&it.name)));
        let message = format!("nothing shows whether the twin of `{}` is {names}, or none", one.name);
        changes.push(not_found(&one.name, message, &one.origin));
    }
    changes
}

/// Two types that are twins by their names.
struct Start {
    own: String,
    twin: String,
    is_stated: bool,
}

/// A type, and its namesakes of which any could be its twin.
type Unclear<'a> = (&'a Definition, Vec<&'a Definition>);

fn not_found(subject: &str, message: String, origin: &Origin) -> Change {
    let change = Change::new(&rules::TWIN_NOT_FOUND, subject, message).at(origin.location.clone());
    change.help("`--twin NAME=OTHER` pairs two types, and `--exclude` leaves one out")
}

/// The stated pairs, then the namesakes of which one is a root, and then the others.
fn starts<'a>(
    own: &'a Model,
    twin: &'a Model,
    pairs: &[(String, String)],
    faults: &mut Vec<Change>,
) -> (Vec<Start>, Vec<Unclear<'a>>) {
    let mut unpaired = |subject: &str, message: String| faults.push(not_found(subject, message, &own.origin));
    let (mut found, mut is_stated) = (Vec::new(), HashSet::new());
    for (one, other) in pairs {
        let find = |one: &str, other: &str| Some((own.types.get(one)?, twin.types.get(other)?));
        match find(one, other).or(find(other, one)) {
            Some(pair) => {
                is_stated.extend([one, other]);
                found.push(pair);
            }
            None => unpaired(one, format!("`{one}={other}` does not name one type of each side")),
        }
    }
    let (stated_count, twins, mut unclear) = (found.len(), by_own_name(twin), Vec::new());
    for (name, all) in by_own_name(own) {
        let mut namesakes = twins.get(name).cloned().unwrap_or_default();
        namesakes.retain(|other| !is_stated.contains(&other.name));
        for &one in all.iter().filter(|one| !is_stated.contains(&one.name) && !namesakes.is_empty()) {
            // Where a side has several types of one name, only their modules can tell which belong together.
            match namesakes.iter().find(|other| one.name == other.name || all.len() + namesakes.len() == 2) {
                Some(other) => found.push((one, other)),
                None => unclear.push((one, namesakes.clone())),
            }
        }
    }
    let (own_roots, twin_roots) = (own.roots(), twin.roots());
    found[stated_count..]
        .sort_by_key(|(one, other)| [!own_roots.contains(&*one.name), !twin_roots.contains(&*other.name)]);
    if found.is_empty() && pairs.is_empty() && unclear.is_empty() {
        unpaired("twins", format!("no {} type has the name of a {} type", own.language, twin.language));
    }
    let is_paired: HashSet<_> =
        found.iter().map(|(one, _)| &one.name).chain(unclear.iter().map(|it| &it.0.name)).collect();
    for definition in own.types.values().filter(|it| it.is_chosen && !is_paired.contains(&it.name)) {
        unpaired(&definition.name, format!("`{}` has no twin in {}", definition.name, twin.language));
    }
    let (own_arms, twin_arms) = (stored_only_as_arms(own), stored_only_as_arms(twin));
    let stored = |arms: &HashMap<&str, String>, it: &Definition| arms.get(&*it.name).unwrap_or(&it.name).clone();
    let starts = found.iter().enumerate().map(|(index, (one, other))| Start {
        own: stored(&own_arms, one),
        twin: stored(&twin_arms, other),
        is_stated: index < stated_count,
    });
    (starts.collect(), unclear)
}

/// The structs that are stored only with the tag of a union among their keys, each with the name of such an arm.
fn stored_only_as_arms(model: &Model) -> HashMap<&str, String> {
    let (mut arms, mut held_otherwise) = (HashMap::new(), HashSet::new());
    for holder in model.types.values() {
        if !matches!((&holder.body, &holder.storage.tagging), (Body::Union(_), Tagging::Inside { .. })) {
            held_otherwise.extend(holder.references());
            continue;
        }
        for arm in holder.fields() {
            if let Some(held) = model.definition(&arm.ty).filter(|it| !it.is_chosen) {
                arms.entry(held.name.as_str()).or_insert_with(|| format!("{}.{}", holder.name, arm.name));
            }
        }
    }
    arms.retain(|name, _| !held_otherwise.contains(name));
    arms
}

/// The types by their names without modules. A generic type, and the struct of an arm, are reached through others.
fn by_own_name(model: &Model) -> BTreeMap<&str, Vec<&Definition>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for definition in model.types.values().filter(|it| !it.is_generic && !it.is_instance()) {
        let (holder, name) = definition.name.rsplit_once('.').unwrap_or(("", &definition.name));
        if !model.types.contains_key(holder) {
            all.entry(name).or_default().push(definition);
        }
    }
    all
}
