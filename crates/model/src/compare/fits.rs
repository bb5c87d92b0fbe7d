//! Whether one version's type reads all that the other's writes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::arms::{Arms, has_constant, object_of};
use super::constraints::implies;
use super::{Comparison, Data, Direction};
use crate::{Body, Definition, Field, Scalar, Type, UnknownKeys, Value, endings, rules};

/// Past this many types inside one another that have no counterparts, data is taken not to fit.
const MAX_DEPTH: usize = 200;

type Question = (Direction, Type, Type);

/// What is known of the questions that may come round to themselves.
#[derive(Default)]
pub(super) struct Probes {
    /// Taken to fit until a reason against turns up, with the order in which they were.
    assumed: BTreeSet<Question>,
    order: Vec<Question>,
    refuted: BTreeSet<Question>,
    depth: usize,
    /// The values of each enum that has been asked to read one.
    enum_values: BTreeMap<(Direction, String), BTreeSet<Value>>,
    /// The one direction that matters while two types that are not counterparts are compared.
    pub(super) only: Option<Direction>,
    /// Whether two types are taken to have one shape where only unproven differences say otherwise.
    is_hopeful: bool,
}

impl Probes {
    pub(super) fn hopeful() -> Probes {
        Probes { is_hopeful: true, ..Probes::default() }
    }
}

/// The type that is asked to read.
struct Target<'t> {
    whole: &'t Type,
    arms: Arms,
    /// The arms that are the counterparts of the writer's own.
    spoken_for: HashSet<usize>,
}

impl<'a> Comparison<'a> {
    pub(super) fn fits(&mut self, direction: Direction, old: &Type, new: &Type) -> bool {
        let (written, read) = direction.order(old, new);
        self.probes.only.is_some_and(|only| only != direction) || self.reads(direction, written, read)
    }

    /// The choices of the writer's type that the reader's does not read. Each value of a literal is one.
    pub(super) fn unread_choices(&mut self, direction: Direction, old: &Type, new: &Type) -> Vec<Type> {
        let (written, read) = direction.order(old, new);
        let target = self.target(direction, written, read);
        let mut unread = self.choices(direction, written, &target).unwrap_or_else(|| vec![written.clone()]);
        unread.retain(|choice| !self.is_read_by(direction, choice, &target));
        unread
    }

    pub(super) fn reads(&mut self, direction: Direction, written: &Type, read: &Type) -> bool {
        let target = self.target(direction, written, read);
        self.is_read_by(direction, written, &target)
    }

    fn target<'t>(&self, direction: Direction, written: &Type, read: &'t Type) -> Target<'t> {
        let arms = Arms::of(self.reader(direction), read);
        let own = Arms::of(self.writer(direction), written).names;
        let counterparts = own.keys().filter_map(|name| self.counterpart(direction, name));
        let spoken_for = counterparts.filter_map(|it| *arms.names.get(&it.name)?).collect();
        Target { whole: read, arms, spoken_for }
    }

    /// Whether `target` has the counterpart of `written` as a choice. What differs between the two is found on them.
    fn has_counterpart(&self, direction: Direction, written: &Type, target: &Target<'_>) -> bool {
        let counterpart = written.unconstrained().0.name().and_then(|name| self.counterpart(direction, name));
        counterpart.is_some_and(|it| target.arms.names.contains_key(&it.name))
    }

    /// The parts of a type that is a choice among several.
    fn choices(&self, direction: Direction, written: &Type, target: &Target<'_>) -> Option<Vec<Type>> {
        let (bare, limits) = written.unconstrained();
        let parts = match (bare, self.writer(direction).definition(bare).map(|it| &it.body)) {
            (Type::Optional(inner), _) => vec![(**inner).clone(), Type::Null],
            (Type::Union(union), _) => union.arms.clone(),
            (Type::Literal(values), _) if values.len() > 1 => values.iter().map(Type::literal).collect(),
            (_, Some(Body::Enum(members))) if !self.has_counterpart(direction, bare, target) => {
                members.iter().map(|member| Type::literal(&member.value)).collect()
            }
            (_, Some(Body::Union(arms))) if !self.has_counterpart(direction, bare, target) => {
                let words = self.writer(direction).definition(bare)?.bare_arms();
                if words.len() < arms.len() || arms.is_empty() {
                    return None;
                }
                let is_accepted = direction == Direction::Backward && self.data == Data::Accepted;
                let keys = words
                    .into_iter()
                    .flat_map(|arm| if is_accepted { self.keys_in_data(arm) } else { vec![&*arm.keys.written] });
                BTreeSet::from_iter(keys).into_iter().map(|key| Type::literal(&key.into())).collect()
            }
            _ => return None,
        };
        let mut all = Vec::new();
        for part in parts.into_iter().map(|part| part.constrained(limits)) {
            match part {
                Type::Named(_) => all.push(part),
                _ => all.extend(self.choices(direction, &part, target).unwrap_or_else(|| vec![part])),
            }
        }
        Some(all)
    }

    fn is_read_by(&mut self, direction: Direction, written: &Type, target: &Target<'_>) -> bool {
        if *target.whole == Type::Any || self.has_counterpart(direction, written, target) {
            return true;
        }
        if let Some(choices) = self.choices(direction, written, target) {
            return choices.iter().all(|choice| self.is_read_by(direction, choice, target));
        }
        let (writer, (bare, limits)) = (self.writer(direction), written.unconstrained());
        if let Some(aliased) = writer.definition(bare).and_then(Definition::aliased) {
            let (question, aliased) =
                ((direction, written.clone(), target.whole.clone()), aliased.clone().constrained(limits));
            return self.probe(question, |this| this.is_read_by(direction, &aliased, target));
        }
        if *bare == Type::Null && target.arms.has_null {
            return true;
        }
        // Read as another arm of its own union, a struct loses what it is, unless a constant says that.
        let is_nameless = object_of(writer, bare).is_some_and(|definition| !has_constant(definition));
        let mut candidates = target.arms.candidates(writer, written, &|_| false).into_iter();
        candidates.any(|index| {
            !(is_nameless && target.spoken_for.contains(&index))
                && self.reads_arm(direction, written, &target.arms.all[index])
        })
    }

    /// Neither type is a choice among several.
    fn reads_arm(&mut self, direction: Direction, written: &Type, read: &Type) -> bool {
        use Type::{Any, Bool, Float, Int, List, Literal, Map, Named, Opaque, OpenTuple, Set, Str, Tuple};
        let (read, limits) = read.unconstrained();
        if *read == Any && limits.is_empty() {
            return true;
        }
        if !implies(written, limits) {
            return false;
        }
        let written = written.unconstrained().0;
        let (writer, reader) = (self.writer(direction).definition(written), self.reader(direction).definition(read));
        let question = || (direction, written.clone(), read.clone());
        match (written, read) {
            (_, Any) => true,
            (Literal(values), Literal(allowed)) => values.iter().all(|value| allowed.binary_search(value).is_ok()),
            (Literal(values), Named(name)) => {
                let members = reader.filter(|it| matches!(it.body, Body::Enum(_))).map_or(&[][..], Definition::members);
                let allowed = self.probes.enum_values.entry((direction, name.clone()));
                let allowed = allowed.or_insert_with(|| {
                    let words = reader.into_iter().flat_map(Definition::bare_arms).flat_map(|arm| &arm.keys.read);
                    members
                        .iter()
                        .map(|member| member.value.clone())
                        .chain(words.map(|it| it.as_str().into()))
                        .collect()
                });
                values.iter().all(|value| allowed.contains(value))
            }
            (Literal(values), _) => values.iter().all(|value| {
                matches!((value, read), (Value::Str(_), Str) | (Value::Int(_), Int | Float) | (Value::Bool(_), Bool))
                    || matches!((value, read), (Value::Float(_), Float))
            }),
            (Bool, Literal(allowed)) => [false, true].iter().all(|&it| allowed.contains(&Value::Bool(it))),
            (Int, Float) | (Type::Scalar(_), Str) | (Str, Type::Scalar(Scalar::Path)) => true,
            (Named(_), Int | Float) => writer.is_some_and(|it| matches!(it.body, Body::Flags(_))),
            (List(item) | OpenTuple(item) | Set(item), List(other) | OpenTuple(other)) | (Set(item), Set(other)) => {
                self.reads(direction, item, other)
            }
            (Tuple(items), List(other) | OpenTuple(other)) => items.iter().all(|it| self.reads(direction, it, other)),
            (Tuple(items), Tuple(others)) => {
                items.len() == others.len() && items.iter().zip(others).all(|(a, b)| self.reads(direction, a, b))
            }
            // JSON's keys are strings, whatever they stand for.
            (Map(pair), Map(other)) => {
                ((pair[0] == Int && other[0] == Str) || self.reads(direction, &pair[0], &other[0]))
                    && self.reads(direction, &pair[1], &other[1])
            }
            (Named(_), List(_) | OpenTuple(_) | Tuple(_)) => {
                writer.and_then(array_items).is_some_and(|(items, least)| {
                    let is_whole = least == items.len() || !matches!(read, Tuple(_));
                    is_whole && self.probe(question(), |this| this.reads(direction, &Tuple(items), read))
                })
            }
            (Tuple(own), Named(_)) => reader.and_then(array_items).is_some_and(|(items, least)| {
                (least..=items.len()).contains(&own.len())
                    && own.iter().zip(&items).all(|(a, b)| self.reads(direction, a, b))
            }),
            (Named(_), Map(other)) if matches!(other[0], Str | Any) => object_of(self.writer(direction), written)
                .is_some_and(|it| {
                    let has_only_fields = it.storage.tag.is_none() && it.storage.unknown_keys != UnknownKeys::Keep;
                    let reads_fields = |this: &mut Self| {
                        it.fields().iter().all(|field| this.reads(direction, field.written_type(), &other[1]))
                    };
                    other[1] == Any || (has_only_fields && self.probe(question(), reads_fields))
                }),
            (Named(name), Named(other)) => match writer.zip(reader) {
                _ if self.counterpart(direction, name).is_some_and(|it| it.name == *other) => true,
                Some((writer, reader)) => {
                    self.probe(question(), |this| this.has_same_shape(direction, writer, reader, None))
                }
                None => name == other,
            },
            (Opaque(name), Opaque(other)) => is_same_name(name, other),
            _ => written == read,
        }
    }

    /// Whether `reader` reads what `writer` writes, in every field but the one that is `spared`.
    pub(super) fn has_same_shape(
        &mut self,
        direction: Direction,
        writer: &'a Definition,
        reader: &'a Definition,
        spared: Option<&str>,
    ) -> bool {
        let (old, new) = direction.order(writer, reader);
        let outer = self.probes.only.replace(direction);
        let differences = self.differences(old, new);
        self.probes.only = outer;
        let mut breaking = differences.iter().filter(|difference| difference.breaks.includes(direction));
        breaking.all(|it| Some(&*it.part) == spared || (self.probes.is_hopeful && it.is(&rules::UNPROVEN)))
    }

    /// Answers a question that may depend on itself, as those about recursive types do.
    fn probe(&mut self, question: Question, answer: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.probes.refuted.contains(&question) || self.probes.depth == MAX_DEPTH {
            return false;
        }
        if !self.probes.assumed.insert(question.clone()) {
            return true;
        }
        let first = self.probes.order.len();
        self.probes.order.push(question.clone());
        self.probes.depth += 1;
        let fits = answer(self);
        self.probes.depth -= 1;
        if !fits {
            // What was found to fit since then may have relied on this.
            for later in self.probes.order.drain(first..) {
                self.probes.assumed.remove(&later);
            }
            self.probes.refuted.insert(question);
        }
        fits
    }
}

/// The items of a struct that is stored as an array, and how many of them data must hold.
fn array_items(definition: &Definition) -> Option<(Vec<Type>, usize)> {
    let (storage, fields) = (&definition.storage, definition.fields());
    let tag = storage.tag.iter().map(|tag| Type::literal(&tag.value));
    let least = tag.len() + fields.iter().rposition(Field::is_required).map_or(0, |last| last + 1);
    (storage.is_array && matches!(definition.body, Body::Struct(_)))
        .then(|| (tag.chain(fields.iter().map(|field| field.ty.clone())).collect(), least))
}

/// A type has its module in its name only where its source was not found.
fn is_same_name(name: &str, other: &str) -> bool {
    endings(name).any(|ending| ending == other) || endings(other).any(|ending| ending == name)
}
