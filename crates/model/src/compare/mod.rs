//! The changes from an older model to a newer one, judged by what they do to stored data.
//!
//! [`matching`] pairs the types. Each pair gives [`Difference`]s, which say in which direction data no longer reads.
//! [`findings`] makes one finding of the differences that have one cause, and [`witness`] proves it.

mod arms;
mod code;
mod constraints;
mod declared;
mod defaults;
mod difference;
mod enums;
mod fields;
mod findings;
mod fits;
mod keys;
mod matching;
mod pairing;
mod retype;
mod routing;
mod soundness;
mod storage;
mod twins;
mod types;
mod witness;
mod writing;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use lockstep_core::{Budget, Bump};
use lockstep_guard::Change;
use serde::{Deserialize, Serialize};

use self::difference::{Breaks, Difference, Direction};
use self::fits::Probes;
use self::matching::Matches;
pub use self::soundness::dangling_references;
pub use self::twins::compare_twins;
use self::witness::Witnesses;
use crate::notation::joined;
use crate::{Body, Definition, Encoding, Model, document, endings, rules};

/// How much work may go into finding out which arms of unions read which documents, beside that for each type.
const ROUTING_STEPS: usize = 3_000_000;
const ROUTING_STEPS_PER_TYPE: usize = 2_000;

/// What a comparison asks, beside the newer model's [scope](crate::Scope).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Comparing {
    /// Whether a type that nothing holds may go, because the format has only one kind of document.
    pub may_remove_roots: bool,
}

/// Which version must read the data that the other writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compatibility {
    /// New code reads old data.
    #[default]
    Backward,
    /// Old code reads new data.
    Forward,
    /// Both.
    Full,
}

/// Which data is taken to exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Data {
    /// All that a version accepts, whoever wrote it.
    #[default]
    Accepted,
    /// Only what the model itself wrote, in full.
    Written,
}

struct Comparison<'a> {
    old: &'a Model,
    new: &'a Model,
    asked: Comparing,
    data: Data,
    matches: Matches<'a>,
    probes: Probes,
    /// What stands in for `probes` while it is asked whether a break is proven.
    hopeful_probes: Probes,
    routing_budget: &'a Budget,
    /// The new types that differ from their counterparts, or hold one that does.
    touched: OnceCell<HashSet<&'a str>>,
    /// The structs of either version whose tag tells them from another arm of a union.
    in_unions: OnceCell<[HashSet<&'a str>; 2]>,
}

/// Every change from `old` to `new`. It recurses as deeply as types nest, so call it on a large stack.
pub fn compare(old: &Model, new: &Model, asked: Comparing) -> Vec<Change> {
    let new = with_synonyms(new, old);
    let encodings = new.scope.encodings_or_json();
    // A lock that was written for other features has builds that this run did not read.
    let old_builds = old.builds.keys().filter(|_| old.scope.features == new.scope.features);
    let other_builds: BTreeSet<&str> = old_builds.chain(new.builds.keys()).map(String::as_str).collect();
    let mut merged = IndexMap::<_, (findings::Finding, Vec<(&str, Encoding)>)>::new();
    for build in std::iter::once("").chain(other_builds) {
        let (old, new) = (old.in_build(build), new.in_build(build));
        for &encoding in encodings {
            for finding in findings_in(encoding, &old, &new, asked) {
                // Which types are documents is settled by the first build.
                if !build.is_empty() && [rules::TYPE_ADDED.id, rules::TYPE_REMOVED.id].contains(&finding.key.1.0) {
                    continue;
                }
                match merged.get_mut(&finding.key) {
                    Some((worst, places)) if worst.bump == finding.bump => places.push((build, encoding)),
                    Some((worst, _)) if worst.bump > finding.bump => {}
                    _ => _ = merged.insert(finding.key.clone(), (finding, vec![(build, encoding)])),
                }
            }
        }
    }
    let mut changes = Vec::new();
    for (finding, places) in merged.into_values() {
        let (builds, found_in): (BTreeSet<_>, BTreeSet<_>) = places.into_iter().unzip();
        let mut change = finding.change;
        if !builds.contains("") {
            change = change.note(format!("this is so {}", joined(builds)));
        }
        if found_in.len() < encodings.len() {
            change = change.note(format!("this is so in {}", joined(&found_in)));
        }
        let reasons = BTreeSet::from_iter(found_in.iter().map(|encoding| encoding.reason(finding.key.1.0)));
        if let (1, Some(Some(reason)), true) = (reasons.len(), reasons.first(), finding.bump >= Bump::Major) {
            change = change.note(*reason);
        }
        changes.push(change);
    }
    changes
}

fn findings_in(encoding: Encoding, old: &Model, new: &Model, asked: Comparing) -> Vec<findings::Finding> {
    let declared = [&*with_paths(old, new, encoding), new];
    let [old, new] = declared.map(|model| encoding.apply(model));
    let budget = routing_budget(&new);
    let mut comparison = Comparison::new(Matches::new(&old, &new), asked, &budget);
    let found = comparison.all_differences();
    let witnesses = encoding.has_witnesses().then(|| Witnesses::new(&comparison, encoding, declared));
    comparison.findings(&found, witnesses.as_ref())
}

fn routing_budget(new: &Model) -> Budget {
    Budget::new(document::MAX_DEPTH, ROUTING_STEPS + ROUTING_STEPS_PER_TYPE * new.types.len())
}

/// `old` with the paths of `new`, if `encoding` stores paths and `old` is a lock that was written without it.
fn with_paths<'a>(old: &'a Model, new: &Model, encoding: Encoding) -> Cow<'a, Model> {
    let mut whole = Cow::Borrowed(old);
    if encoding.names_types() && !old.scope.encodings.contains(&encoding) {
        for definition in whole.to_mut().types.values_mut() {
            definition.storage.path = new.types.get(&definition.name).and_then(|it| it.storage.path.clone());
        }
    }
    whole
}

/// `new`, in which each synonym that took the name of an old type is a type.
fn with_synonyms<'a>(new: &'a Model, old: &Model) -> Cow<'a, Model> {
    let mut whole = Cow::Borrowed(new);
    for (qualname, (ty, origin)) in &new.synonyms {
        let Some(before) =
            endings(qualname).filter(|name| !whole.types.contains_key(*name)).find_map(|name| old.types.get(name))
        else {
            continue;
        };
        let is_still_defined = |it: &Definition| endings(&it.qualname).any(|name| name == before.name);
        if !new.types.values().any(is_still_defined) {
            let alias = Definition::new(&before.name, Body::Alias(ty.clone()), origin.clone());
            whole.to_mut().types.insert(before.name.clone(), Definition { identity: before.identity, ..alias });
        }
    }
    whole
}

impl<'a> Comparison<'a> {
    fn new(matches: Matches<'a>, asked: Comparing, routing_budget: &'a Budget) -> Self {
        let (old, new, data) = (matches.old, matches.new, matches.new.scope.data);
        let ((probes, touched, in_unions), hopeful_probes) = (Default::default(), Probes::hopeful());
        Comparison { old, new, asked, data, matches, probes, hopeful_probes, routing_budget, touched, in_unions }
    }

    /// The version whose data is read in `direction`.
    fn writer(&self, direction: Direction) -> &'a Model {
        direction.order(self.old, self.new).0
    }

    /// The version that reads it.
    fn reader(&self, direction: Direction) -> &'a Model {
        direction.order(self.old, self.new).1
    }

    /// What the writer's type `name` is in the reader's version.
    fn counterpart(&self, direction: Direction, name: &str) -> Option<&'a Definition> {
        match direction {
            Direction::Backward => self.matches.new_of(name),
            Direction::Forward => self.matches.old_of(name),
        }
    }
}
