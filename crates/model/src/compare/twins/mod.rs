//! Twins: two models of one JSON format, each in its own language.
//!
//! Neither continues the other, so no type has one counterpart. [`walk`] follows both from each pair of types with one
//! name, and asks the comparison of versions only about the values that hold no struct.

mod sides;
mod walk;
mod witness;

use std::collections::{BTreeMap, HashSet};

use lockstep_guard::Change;

use self::walk::Walk;
use super::{Comparing, Comparison, Compatibility, matching::Matches};
use crate::{Definition, Model, rules};

/// Where `own` cannot read what `twin` writes or, as its scope's compatibility asks, the reverse.
///
/// Types with one name are twins, and so are the two of each of `pairs`, in either order. Call it on a large stack.
pub fn compare_twins(own: &Model, twin: &Model, pairs: &[(String, String)]) -> Vec<Change> {
    let mut changes = Vec::new();
    let starts = starts(own, twin, pairs, &mut changes);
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
        for &Start { own, twin, is_stated } in &starts {
            let (written, read) = if is_own_the_reader { (twin, own) } else { (own, twin) };
            walk.start(&writer.types[written], &reader.types[read], is_stated);
        }
        changes.extend(walk.changes);
    }
    changes
}

/// Two types that are twins by their names.
struct Start<'a> {
    own: &'a str,
    twin: &'a str,
    is_stated: bool,
}

/// The stated pairs, then the namesakes of which one is a root, and then the others.
fn starts<'a>(own: &'a Model, twin: &'a Model, pairs: &[(String, String)], faults: &mut Vec<Change>) -> Vec<Start<'a>> {
    let mut unpaired = |subject: &str, message: String| {
        let change = Change::new(&rules::TWIN_NOT_FOUND, subject, message).at(own.origin.location.clone());
        faults.push(change.help("`--twin NAME=OTHER` pairs two types whose names differ"));
    };
    let (mut starts, mut is_stated) = (Vec::new(), HashSet::new());
    for (one, other) in pairs {
        let find = |one: &str, other: &str| Some((own.types.get(one)?, twin.types.get(other)?));
        match find(one, other).or(find(other, one)) {
            Some((own, twin)) => {
                is_stated.extend([one, other]);
                starts.push(Start { own: &own.name, twin: &twin.name, is_stated: true });
            }
            None => unpaired(one, format!("`{one}={other}` does not name one type of each side")),
        }
    }
    let (own_roots, twin_roots, twins) = (own.roots(), twin.roots(), by_own_name(twin));
    let mut namesakes = Vec::new();
    for (name, all) in by_own_name(own) {
        for (one, other) in all.iter().flat_map(|one| twins.get(name).into_iter().flatten().map(move |it| (one, it))) {
            // Where a side has several types of one name, only their modules can tell which belong together.
            let is_clear = one.name == other.name || all.len() + twins[name].len() == 2;
            if is_clear && !is_stated.contains(&one.name) && !is_stated.contains(&other.name) {
                namesakes.push(Start { own: &one.name, twin: &other.name, is_stated: false });
            }
        }
    }
    namesakes.sort_by_key(|start| [!own_roots.contains(start.own), !twin_roots.contains(start.twin)]);
    starts.extend(namesakes);
    if starts.is_empty() && pairs.is_empty() {
        unpaired("twins", format!("no {} type has the name of a {} type", own.language, twin.language));
    }
    let is_paired: HashSet<_> = starts.iter().map(|start| start.own).collect();
    for definition in own.types.values().filter(|it| it.is_chosen && !is_paired.contains(&*it.name)) {
        unpaired(&definition.name, format!("`{}` has no twin in {}", definition.name, twin.language));
    }
    starts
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
