//! Finds a whole document that one version takes, and the other refuses or misreads.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use lockstep_core::{Budget, Witness};

use super::difference::Evidence;
use super::types::Found;
use super::{Breaks, Comparison, Data, Direction};
use crate::document::{Fit, Integers, Likeness, MAX_DEPTH, Reader, Sampler, is_portable, repack, set_key};
use crate::{Body, Definition, Encoding, Field, Model, Type, Value};

/// Nobody reads more witnesses than this in one report.
const MOST_WITNESSES: usize = 300;
/// How much work may go into one.
const STEPS: usize = 60_000;
/// How many of the types that a change reaches, and how many ways up from each to a root, are tried.
const MOST_TRIED: usize = 4;

pub(super) struct Witnesses<'c, 'a> {
    comparison: &'c Comparison<'a>,
    /// The old model and the new one, as documents see them.
    models: [&'a Model; 2],
    packed_integers: Option<Integers>,
    holders: [OnceCell<Holders<'a>>; 2],
    searches_left: Cell<usize>,
}

/// Which types hold which.
struct Holders<'a> {
    of: HashMap<&'a str, BTreeSet<&'a str>>,
    roots: BTreeSet<&'a str>,
    mere_bases: BTreeSet<&'a str>,
}

/// The search for one witness.
struct Search<'s> {
    /// Whether a program would tell a type of the source from one of the target.
    is_other: &'s dyn Fn(&Definition, &Definition) -> bool,
    direction: Direction,
    data: Data,
    packed_integers: Option<Integers>,
    source: Reader<'s>,
    target: Reader<'s>,
    sampler: Sampler<'s>,
}

impl<'c, 'a> Witnesses<'c, 'a> {
    /// `declared` are the two models before `encoding` was applied.
    pub(super) fn new(comparison: &'c Comparison<'a>, encoding: Encoding, declared: [&'a Model; 2]) -> Self {
        let (packed_integers, searches_left) = (encoding.packed_integers(), Cell::new(MOST_WITNESSES));
        let models = if packed_integers.is_some() { declared } else { [comparison.old, comparison.new] };
        Witnesses { comparison, models, packed_integers, holders: Default::default(), searches_left }
    }

    /// A witness of a change, which reaches each type of `group`.
    pub(super) fn find(&self, group: &[&Found<'a>], breaks: Breaks) -> Option<Witness> {
        if breaks == Breaks::NEITHER || matches!(group[0].difference.evidence, Evidence::None) {
            return None;
        }
        self.searches_left.set(self.searches_left.get().checked_sub(1)?);
        for direction in Direction::BOTH.into_iter().filter(|direction| breaks.includes(*direction)) {
            let model = direction.order(self.models[0], self.models[1]).0;
            let holders = direction.order(&self.holders[0], &self.holders[1]).0.get_or_init(|| Holders::of(model));
            let mut places: Vec<_> = group.iter().filter(|one| one.difference.breaks.includes(direction)).collect();
            places.sort_by_key(|one| {
                direction.order(one.old, one.new).0.is_some_and(|it| holders.mere_bases.contains(&*it.name))
            });
            for found in places.into_iter().take(MOST_TRIED) {
                if let Some(witness) = self.find_at(found, direction, holders) {
                    return Some(witness);
                }
            }
        }
        None
    }

    fn find_at(&self, found: &Found<'a>, direction: Direction, holders: &Holders<'a>) -> Option<Witness> {
        let (comparison, budget) = (self.comparison, Budget::new(MAX_DEPTH, STEPS));
        let [old, new] = self.models;
        let (own, other) = direction.order(old.types.get(&found.old?.name)?, new.types.get(&found.new?.name)?);
        let reader = |model| Reader { model, budget: &budget, is_hopeful: false };
        let (source, target) = direction.order(reader(old), reader(new));
        let is_other = |meant: &Definition, read: &Definition| {
            let is_elsewhere = |direction, one: &Definition, other: &Definition| {
                let is_arm = |name| matches!(other.body, Body::Union(_)) && other.references().any(|it| it == name);
                let counterpart = comparison.counterpart(direction, &one.name);
                counterpart.is_some_and(|it| it.name != other.name && it.aliased().is_none() && !is_arm(&it.name))
            };
            is_elsewhere(direction, meant, read) || is_elsewhere(direction.reversed(), read, meant)
        };
        // Without keys, nothing can be left out.
        let data = if self.packed_integers.is_some() { Data::Written } else { comparison.data };
        let mut search = Search {
            is_other: &is_other,
            direction,
            data,
            packed_integers: self.packed_integers,
            source,
            target,
            sampler: Sampler::new(source, data),
        };
        let candidates = search.candidates(found, own, other);
        (search.sampler.wanted, search.sampler.foreign_limits) = (None, Vec::new());
        for path in holders.paths(source.model, own) {
            let root = path.last().copied().unwrap_or(own);
            // A user loads the document by the one name in both versions.
            if comparison.counterpart(direction, &root.name).is_none_or(|it| it.name != root.name) {
                continue;
            }
            let other_root = &target.model.types[&root.name];
            for candidate in &candidates {
                let Some(document) = search.lifted(own, &path, candidate.clone()) else { continue };
                if is_portable(&document) && search.shows_break(root, other_root, &document) && !budget.is_spent() {
                    return Some(Witness { type_name: root.name.clone(), document: document.to_json() });
                }
            }
        }
        None
    }
}

impl<'a> Holders<'a> {
    fn of(model: &'a Model) -> Self {
        let mut of = HashMap::<_, BTreeSet<_>>::new();
        for holder in model.types.values() {
            for held in holder.references() {
                of.entry(held).or_default().insert(holder.name.as_str());
            }
        }
        Holders { of, roots: model.roots(), mere_bases: model.mere_bases() }
    }

    /// The shortest ways from `start` up to a root. Each lists the holders, from the innermost.
    fn paths(&self, model: &'a Model, start: &'a Definition) -> Vec<Vec<&'a Definition>> {
        let (mut paths, mut seen) = (Vec::new(), HashSet::from([start.name.as_str()]));
        let mut pending = VecDeque::from([(start, Vec::new())]);
        while let Some((definition, path)) = pending.pop_front() {
            if self.roots.contains(&*definition.name) && !definition.is_instance() {
                paths.push(path.clone());
            }
            if paths.len() == MOST_TRIED || path.len() == MAX_DEPTH {
                break;
            }
            for &name in self.of.get(&*definition.name).into_iter().flatten().filter(|name| seen.insert(name)) {
                let holder = &model.types[name];
                pending.push_back((holder, path.iter().copied().chain([holder]).collect()));
            }
        }
        paths
    }
}

impl<'s> Search<'s> {
    fn shows_break(&self, root: &'s Definition, other_root: &'s Definition, document: &Value) -> bool {
        let Ok(meant) = self.source.document(root, document) else { return false };
        if !meant.is_sure || meant.fit == Fit::Converted {
            return false;
        }
        let read = match self.packed_integers {
            Some(integers) => repack(integers, (self.source.model, root), &meant.meaning, (self.target, other_root)),
            None => self.target.document(other_root, document),
        };
        match read {
            Err(refused) => refused.is_sure,
            Ok(read) => {
                read.is_sure
                    && meant.meaning.likeness(&read.meaning, self.is_other, self.may_drop()) == Likeness::Different
            }
        }
    }

    /// Old code may pass over a field that it does not know, and new code may not.
    fn may_drop(&self) -> bool {
        self.direction == Direction::Forward
    }

    /// Documents of `own` that may show the difference from `other`.
    fn candidates(&mut self, found: &'s Found<'s>, own: &'s Definition, other: &'s Definition) -> Vec<Value> {
        let difference = &found.difference;
        let (name, other_name) =
            self.direction.order(difference.old_part.as_ref().unwrap_or(&difference.part), &difference.part);
        let field_of =
            |definition: &'s Definition, name: &String| definition.fields().iter().find(|it| it.name == *name);
        let (field, other_field) = (field_of(own, name), field_of(other, other_name));
        let other_types = other_field.map(|it| &it.ty).into_iter().chain(other.aliased());
        self.sampler.foreign_limits =
            other_types.flat_map(Type::parts).flat_map(|part| part.unconstrained().1.iter()).collect();
        if let Evidence::Values(choice) = &difference.evidence {
            self.sampler.wanted = choice.as_ref();
        }
        let Some(field) = field else {
            return match (&difference.evidence, own.members().iter().find(|member| member.name == *name)) {
                (Evidence::Document(value), _) => vec![value.clone()],
                (_, Some(member)) => vec![member.value.clone()],
                _ => self.sampler.samples(&Type::Named(own.name.clone())),
            };
        };
        let values = match (&difference.evidence, other_field) {
            (Evidence::Document(value), _) => vec![value.clone()],
            (Evidence::Values(_), Some(_)) if self.packed_integers.is_some() => self.sampler.samples(&field.ty),
            (Evidence::Values(_), Some(other_field)) => {
                let mut values = self.sampler.samples(&field.ty);
                values.retain(|value| self.is_unread(value, (own, field), (other, other_field)));
                values
            }
            _ => return self.with_and_without(own, field),
        };
        values.into_iter().filter_map(|value| self.sampler.record_with(own, field, Some(value))).collect()
    }

    /// Whether one version's field takes `value`, and the other's does not take it as the same.
    fn is_unread(&self, value: &Value, own: (&Definition, &Field), other: (&Definition, &Field)) -> bool {
        let Ok(meant) = self.source.read(&own.1.ty, value, own.0.storage.reading) else { return false };
        match self.target.read(&other.1.ty, value, other.0.storage.reading) {
            Ok(read) => meant.meaning.likeness(&read.meaning, self.is_other, self.may_drop()) == Likeness::Different,
            Err(_) => true,
        }
    }

    /// Documents that hold `field` under each of its keys, under two of them, and not at all.
    fn with_and_without(&self, own: &Definition, field: &Field) -> Vec<Value> {
        let mut values = self.sampler.samples(&field.ty);
        values.retain(|value| {
            Some(value) != field.default() && self.source.read(&field.ty, value, own.storage.reading).is_ok()
        });
        values.truncate(MOST_TRIED);
        let is_in_data = |key: &&String| self.data == Data::Accepted || field.keys.stored.contains(key);
        let keys: Vec<_> = field.keys.read.iter().filter(is_in_data).collect();

        let mut all = Vec::new();
        if !self.sampler.is_always_present(field) {
            all.extend(self.sampler.record_with(own, field, None));
        }
        all.extend(values.iter().filter_map(|value| self.sampler.record_with(own, field, Some(value.clone()))));
        if let (Some(bare @ Value::Object(_)), [first, ..]) = (self.sampler.record_with(own, field, None), &values[..])
        {
            for key in &keys {
                all.push(bare.clone());
                set_key(all.last_mut().expect("one was pushed"), key, Some(first.clone()));
            }
            if self.data == Data::Accepted {
                let mut with_all = bare;
                for (key, value) in keys.iter().zip(&values) {
                    set_key(&mut with_all, key, Some(value.clone()));
                }
                all.push(with_all);
            }
        }
        all
    }

    /// `value`, which is of the type `own`, inside each holder of `path` in turn.
    fn lifted(&self, own: &Definition, path: &[&Definition], mut value: Value) -> Option<Value> {
        let mut held = own;
        for holder in path {
            let holds = |ty: &Type| ty.references().any(|name| name == held.name);
            value = match &holder.body {
                Body::Alias(ty) => self.placed(ty, &holds, value)?,
                _ => {
                    let field = holder.fields().iter().find(|field| field.is_read && holds(&field.ty))?;
                    self.sampler.record_with(holder, field, Some(self.placed(&field.ty, &holds, value)?))?
                }
            };
            held = holder;
        }
        Some(value)
    }

    /// A value of `ty` with `value` at the first place that `holds` its type.
    fn placed(&self, ty: &Type, holds: &dyn Fn(&Type) -> bool, value: Value) -> Option<Value> {
        let Some(position) = ty.arguments().iter().position(holds) else { return Some(value) };
        let inner = self.placed(&ty.arguments()[position], holds, value)?;
        match ty {
            Type::Optional(_) | Type::Union(_) | Type::Constrained(..) => Some(inner),
            _ => self.sampler.container_with(ty, position, inner),
        }
    }
}
