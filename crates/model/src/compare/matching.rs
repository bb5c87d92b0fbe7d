//! Pairs each old type with what it has become. A type's name and module are not stored, so either may change.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::types::has_instances;
use crate::{Definition, Identity, Model, Type, endings};

/// A trait that more types than this have says nothing about which is which.
const COMMON: usize = 50;

pub(super) struct Matches<'a> {
    pub(super) old: &'a Model,
    pub(super) new: &'a Model,
    new_by_old: HashMap<&'a str, &'a Definition>,
    old_by_new: HashMap<&'a str, &'a Definition>,
    /// Pairs whose fields have not been looked at yet.
    pending: Vec<(&'a Definition, &'a Definition)>,
}

impl<'a> Matches<'a> {
    /// Pairs by name, then by the fields that hold a type, and then by what the type holds.
    pub(super) fn new(old: &'a Model, new: &'a Model) -> Self {
        let mut matches = Matches::none(old, new);
        for before in old.types.values() {
            matches.pair(before, new.types.get(&before.name));
        }
        if !matches.unpaired_old().is_empty() {
            matches.follow_fields();
            matches.pair_namesakes();
            matches.follow_fields();
            matches.pair_lookalikes();
            matches.follow_fields();
        }
        matches
    }

    /// No pairs, so that types are compared only by what they store.
    pub(super) fn none(old: &'a Model, new: &'a Model) -> Self {
        Matches { old, new, new_by_old: HashMap::new(), old_by_new: HashMap::new(), pending: Vec::new() }
    }

    pub(super) fn new_of(&self, old: &str) -> Option<&'a Definition> {
        self.new_by_old.get(old).copied()
    }

    pub(super) fn old_of(&self, new: &str) -> Option<&'a Definition> {
        self.old_by_new.get(new).copied()
    }

    /// An old type in the new version's names. A name that is gone keeps a mark, so that it equals no new one.
    pub(super) fn translate(&self, old: &Type) -> Type {
        old.renamed(&|name| match self.new_of(name) {
            Some(new) => new.name.clone(),
            None if self.new.types.contains_key(name) => format!("{name}'"),
            None => name.to_owned(),
        })
    }

    fn pair(&mut self, old: &'a Definition, new: Option<&'a Definition>) {
        let Some(new) = new.filter(|new| self.old_of(&new.name).is_none() && self.new_of(&old.name).is_none()) else {
            return;
        };
        self.new_by_old.insert(&old.name, new);
        self.old_by_new.insert(&new.name, old);
        self.pending.push((old, new));
    }

    fn unpaired_old(&self) -> Vec<&'a Definition> {
        self.old.types.values().filter(|it| may_be_renamed(it) && self.new_of(&it.name).is_none()).collect()
    }

    fn unpaired_new(&self) -> Vec<&'a Definition> {
        self.new.types.values().filter(|it| may_be_renamed(it) && self.old_of(&it.name).is_none()).collect()
    }

    /// Where a field lost one type and gained one of the same kind, the one has become the other.
    fn follow_fields(&mut self) {
        while let Some((old, new)) = self.pending.pop() {
            let after: HashMap<_, _> = new.fields().iter().map(|field| (&field.keys.written, &field.ty)).collect();
            let fields = old.fields().iter().filter_map(|field| Some((&field.ty, *after.get(&field.keys.written)?)));
            for (before, after) in fields.chain(old.aliased().zip(new.aliased())) {
                let lost = only(before.references().filter(|name| self.new_of(name).is_none()), self.old);
                let gained = only(after.references().filter(|name| self.old_of(name).is_none()), self.new);
                let is_an_arm = before.parts().chain(after.parts()).any(|part| matches!(part, Type::Union(_)));
                if let Some((lost, gained)) = lost.zip(gained)
                    && lost.kind() == gained.kind()
                    && (!is_an_arm || is_alike(&traits(lost), &traits(gained)))
                {
                    self.pair(lost, Some(gained));
                }
            }
        }
    }

    /// A type's name grows a module when a namesake appears, loses it when the namesake goes, and changes with the module.
    fn pair_namesakes(&mut self) {
        let class_name = |it: &'a Definition| it.name.rsplit('.').next().unwrap_or_default();
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        for new in self.unpaired_new() {
            namesakes.entry(class_name(new)).or_default().push(new);
        }
        let mut candidates = Vec::new();
        for old in self.unpaired_old() {
            let own = traits(old);
            for &new in namesakes.get(class_name(old)).into_iter().flatten().take(COMMON) {
                let theirs = traits(new);
                let is_related =
                    endings(&new.name).any(|it| it == old.name) || endings(&old.name).any(|it| it == new.name);
                let common_end = old.name.bytes().rev().zip(new.name.bytes().rev()).take_while(|(a, b)| a == b).count();
                let closeness = (is_related, own.intersection(&theirs).count(), common_end, Reverse(theirs.len()));
                if is_related || (old.kind() == new.kind() && is_alike(&own, &theirs)) {
                    candidates.push((Reverse(closeness), old, new));
                }
            }
        }
        candidates.sort_by_key(|(distance, ..)| *distance);
        for (_, old, new) in candidates {
            self.pair(old, Some(new));
        }
    }

    /// A removed type and an added one that have most of their keys in common are one type with a new name.
    fn pair_lookalikes(&mut self) {
        let added: Vec<_> = self.unpaired_new().into_iter().map(|new| (new, traits(new))).collect();
        let mut holders = HashMap::<_, Vec<_>>::new();
        for (index, (_, traits)) in added.iter().enumerate() {
            for one in traits {
                holders.entry(one).or_default().push(index);
            }
        }
        let mut candidates = Vec::new();
        for old in self.unpaired_old() {
            let own = traits(old);
            let rare = own.iter().filter_map(|it| holders.get(it)).filter(|all| all.len() <= COMMON);
            for (new, theirs) in BTreeSet::from_iter(rare.flatten()).into_iter().map(|&index| &added[index]) {
                let is_same_kind =
                    old.kind() == new.kind() && has_instances(self.old, old) == has_instances(self.new, new);
                if is_same_kind && is_alike(&own, theirs) {
                    candidates.push((own.symmetric_difference(theirs).count(), old, *new));
                }
            }
        }
        candidates.sort_by_key(|(distance, ..)| *distance);
        for (_, old, new) in candidates {
            self.pair(old, Some(new));
        }
    }
}

fn may_be_renamed(definition: &Definition) -> bool {
    definition.identity == Identity::Shape && !definition.is_instance()
}

fn only<'a, 'n>(names: impl Iterator<Item = &'n str>, model: &'a Model) -> Option<&'a Definition> {
    let found: BTreeMap<_, _> = names.filter_map(|name| model.types.get_key_value(name)).collect();
    found.values().next().copied().filter(|only| found.len() == 1 && may_be_renamed(only))
}

/// Its keys, the constants that tell it from other arms of a union, and its members or arms.
fn traits(definition: &Definition) -> BTreeSet<String> {
    let keys = definition.fields().iter().map(|field| match &field.ty {
        Type::Literal(values) if values.len() == 1 => format!("{}={}", field.keys.written, values[0]),
        _ => field.keys.written.clone(),
    });
    let members = definition.members().iter().map(|member| format!("{}={}", member.name, member.value));
    let arms = definition.aliased().into_iter().flat_map(|ty| ty.unconstrained().0.alternatives());
    let arms = arms.map(|arm| arm.renamed(&|name| endings(name).next().unwrap_or(name).to_owned()).to_string());
    let mut traits: BTreeSet<_> = keys.chain(members).chain(arms).collect();
    if traits.is_empty() {
        traits.extend(definition.storage.code.iter().map(|code| code.digest.clone()));
        traits.insert(definition.storage.tag.as_ref().map(|tag| tag.value.to_string()).unwrap_or_default());
    }
    traits
}

/// Whether they have at least half of their traits in common.
fn is_alike(old: &BTreeSet<String>, new: &BTreeSet<String>) -> bool {
    2 * old.intersection(new).count() >= old.union(new).count()
}
