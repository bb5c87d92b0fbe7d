//! Which record or enum of the new version each old one has become.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::{Interface, Record};
use crate::types::{Kind, Signature, Type};

/// A type keeps its key, or else is the type that took its place in a typedef, a function, a variable or a field.
pub(super) struct Pairs<'a> {
    old: &'a Interface,
    new: &'a Interface,
    new_of: FxHashMap<&'a str, &'a str>,
    successors: FxHashSet<&'a str>,
    /// The pairs of records whose fields are yet to be looked at.
    pending: Vec<(&'a Record, &'a Record)>,
    seen: FxHashSet<(*const Signature, *const Signature)>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(old: &'a Interface, new: &'a Interface) -> Self {
        let (new_of, successors, pending, seen) = Default::default();
        let mut pairs = Pairs { old, new, new_of, successors, pending, seen };
        for key in old.records.keys().chain(old.enums.keys()).filter(|key| new.has_tag(key)) {
            pairs.add(key, key);
        }
        if pairs.new_of.len() < old.records.len() + old.enums.len() {
            pairs.follow_uses();
        }
        pairs
    }

    pub(super) fn successor(&self, old: &str) -> Option<&'a str> {
        self.new_of.get(old).copied()
    }

    pub(super) fn is_successor(&self, new: &str) -> bool {
        self.successors.contains(new)
    }

    pub(super) fn are_one(&self, old: &str, new: &str) -> bool {
        let identity = |key: &str| self.new.records.get(key)?.identity;
        self.successor(old).is_some_and(|key| key == new || (identity(key).is_some() && identity(key) == identity(new)))
    }

    fn add(&mut self, old: &'a str, new: &'a str) {
        self.new_of.insert(old, new);
        self.successors.insert(new);
        self.pending.extend(self.old.records.get(old).zip(self.new.records.get(new)));
    }

    fn follow_uses(&mut self) {
        let (old, new) = (self.old, self.new);
        for (name, typedef) in &old.typedefs {
            if let Some(now) = new.typedefs.get(name) {
                self.follow(&typedef.target, &now.target, true);
            }
        }
        for (name, object) in &old.objects {
            if let Some(now) = new.objects.get(name) {
                self.follow(&object.ty, &now.ty, false);
            }
        }
        while let Some((old, new)) = self.pending.pop() {
            let by_name: FxHashMap<_, _> = new.fields.iter().map(|field| (&field.name, field)).collect();
            for field in &old.fields {
                let in_its_place =
                    || new.fields.get(new.fields.binary_search_by_key(&field.offset, |it| it.offset).ok()?);
                if let Some(now) = by_name.get(&field.name).copied().or_else(in_its_place) {
                    self.follow(&field.ty, &now.ty, false);
                }
            }
        }
    }

    /// Only a typedef, which `is_alias`, can say that a type has become one that was there before.
    fn follow(&mut self, old: &'a Type, new: &'a Type, is_alias: bool) {
        match (self.old.resolve(old).0, self.new.resolve(new).0) {
            (Kind::Tag(old), Kind::Tag(new)) => {
                let is_same_kind = self.old.enums.contains_key(old) == self.new.enums.contains_key(new);
                if is_same_kind && self.successor(old).is_none() && (is_alias || !self.old.has_tag(new)) {
                    self.add(old, new);
                }
            }
            (Kind::Function(a), Kind::Function(b)) if !self.seen.insert((&raw const **a, &raw const **b)) => {}
            (old, new) if std::mem::discriminant(old) == std::mem::discriminant(new) => {
                let is_alias = is_alias && !matches!(old, Kind::Function(_));
                for (old, new) in old.children().zip(new.children()) {
                    self.follow(old, new, is_alias);
                }
            }
            _ => {}
        }
    }
}
