//! The arms of a type, indexed so that a struct is compared only with those that could read it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::{Body, Definition, Field, Model, Type, Value};

/// All that a type may be, through unions inside unions and through aliases.
pub(super) struct Arms {
    /// In order, and none of them null, a union or an alias.
    pub(super) all: Vec<Type>,
    pub(super) has_null: bool,
    /// The place in `all` of each definition that is an arm as it is. An alias has none.
    pub(super) names: HashMap<String, Option<usize>>,
    /// The arms that any value has to be tried against.
    others: Vec<usize>,
    /// The structs that have no key to be found by.
    keyless: Vec<usize>,
    /// The structs that need a key, by one such key.
    by_key: HashMap<String, Vec<usize>>,
    /// The structs that have a constant, by its key and value.
    by_constant: HashMap<String, BTreeMap<Value, Vec<usize>>>,
    /// Those of them whose constant may be absent, by its key.
    with_default: BTreeMap<String, Vec<usize>>,
}

/// The definition of `ty`, if that is a struct that is stored as an object.
pub(super) fn object_of<'m>(model: &'m Model, ty: &Type) -> Option<&'m Definition> {
    model.definition(ty.unconstrained().0).filter(|it| matches!(it.body, Body::Struct(_)) && !it.storage.is_array)
}

/// Whether its documents say what they are.
pub(super) fn has_constant(definition: &Definition) -> bool {
    definition.storage.tag.is_some() || definition.fields().iter().any(|field| matches!(field.ty, Type::Literal(_)))
}

impl Arms {
    pub(super) fn of(model: &Model, ty: &Type) -> Arms {
        let (all, has_null, names, others, keyless, by_key, by_constant, with_default) = Default::default();
        let mut arms = Arms { all, has_null, names, others, keyless, by_key, by_constant, with_default };
        let (mut pending, mut expanded) = (vec![ty.clone()], HashSet::new());
        while let Some(ty) = pending.pop() {
            let (bare, limits) = ty.unconstrained();
            let aliased = model.definition(bare).and_then(|it| Some((it.name.as_str(), it.aliased()?)));
            if let Type::Named(name) = &ty {
                arms.names.entry(name.clone()).or_insert(aliased.is_none().then_some(arms.all.len()));
            }
            match (bare, aliased) {
                (Type::Null, _) => arms.has_null = true,
                (Type::Optional(inner), _) => pending.extend([Type::Null, (**inner).clone()]),
                (Type::Union(union), _) => {
                    pending.extend(union.arms.iter().rev().map(|arm| arm.clone().constrained(limits)))
                }
                (_, Some((name, aliased))) if expanded.insert(name) => {
                    pending.push(aliased.clone().constrained(limits))
                }
                (_, Some(_)) => {}
                _ => arms.all.push(ty),
            }
        }
        arms.index(model);
        arms
    }

    fn index(&mut self, model: &Model) {
        let mut holders = HashMap::<&str, usize>::new();
        for field in self.all.iter().filter_map(|arm| object_of(model, arm)).flat_map(Definition::fields) {
            *holders.entry(&field.keys.written).or_default() += 1;
        }
        for (index, arm) in self.all.iter().enumerate() {
            let Some(definition) = object_of(model, arm) else {
                self.others.push(index);
                continue;
            };
            let is_findable = |field: &&Field| field.is_read && field.keys.are_known && field.keys.paths.is_empty();
            let fields = || definition.fields().iter().filter(is_findable);
            // A constant that only some arms have, such as a method's name, tells more than one that all share.
            let constant = fields().filter(|it| it.ty.constant().is_some()).min_by_key(|it| !it.is_required());
            let rarest = fields().filter(|it| it.is_required()).min_by_key(|it| holders[it.keys.written.as_str()]);
            let mut add_constant = |key: &String, value: &Value, may_be_absent: bool| {
                self.by_constant.entry(key.clone()).or_default().entry(value.clone()).or_default().push(index);
                if may_be_absent {
                    self.with_default.entry(key.clone()).or_default().push(index);
                }
            };
            match (&definition.storage.tag, constant.and_then(|it| Some((it, it.ty.constant()?))), rarest) {
                (Some(tag), ..) => add_constant(&tag.key, &tag.value, true),
                (_, Some((field, value)), _) if rarest.is_none_or(|it| holders[it.keys.written.as_str()] > 1) => {
                    for key in &field.keys.read {
                        add_constant(key, value, !field.is_required());
                    }
                }
                (.., Some(field)) => {
                    for key in &field.keys.read {
                        self.by_key.entry(key.clone()).or_default().push(index);
                    }
                }
                _ => self.keyless.push(index),
            }
        }
    }

    /// The places of the arms that may read a value of `written`, in order.
    ///
    /// `may_lack` tells a field whose key the value need not hold.
    pub(super) fn candidates(&self, model: &Model, written: &Type, may_lack: &dyn Fn(&Field) -> bool) -> Vec<usize> {
        let Some(definition) = object_of(model, written) else {
            let is_object = matches!(written.unconstrained().0, Type::Map(_) | Type::Named(_) | Type::Any);
            return if is_object { (0..self.all.len()).collect() } else { self.others.clone() };
        };
        let mut found = BTreeSet::from_iter(self.others.iter().chain(&self.keyless));
        let mut sure_keys = HashSet::new();
        let tag = definition.storage.tag.iter().map(|tag| (&tag.key, Some(std::slice::from_ref(&tag.value)), false));
        let fields = definition.fields().iter().flat_map(|field| {
            let values = if let Type::Literal(values) = &field.ty { Some(&values[..]) } else { None };
            field.keys.read.iter().chain(&field.keys.stored).map(move |key| (key, values, may_lack(field)))
        });
        for (key, values, may_lack) in tag.chain(fields) {
            found.extend(self.by_key.get(key).into_iter().flatten());
            match (self.by_constant.get(key), values) {
                (Some(by_value), Some(values)) => {
                    found.extend(values.iter().filter_map(|it| by_value.get(it)).flatten())
                }
                (Some(by_value), None) => found.extend(by_value.values().flatten()),
                (None, _) => {}
            }
            if !may_lack {
                sure_keys.insert(key);
            }
        }
        for (key, arms) in &self.with_default {
            if !sure_keys.contains(key) {
                found.extend(arms);
            }
        }
        found.into_iter().copied().collect()
    }
}
