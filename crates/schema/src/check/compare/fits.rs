//! Whether one version's type reads all that the other's writes.

use std::collections::{BTreeMap, BTreeSet};

use super::constraints::implies;
use super::{Comparison, Direction};
use crate::{Body, Definition, Field, Type, Value};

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
    enum_values: BTreeMap<(Direction, String), BTreeSet<Type>>,
    /// The one direction that matters while two types that are not counterparts are compared.
    pub(super) only: Option<Direction>,
}

impl<'a> Comparison<'a> {
    pub(super) fn fits(&mut self, direction: Direction, old: &Type, new: &Type) -> bool {
        match direction {
            _ if self.probes.only.is_some_and(|only| only != direction) => true,
            Direction::Backward => self.reads(direction, old, new),
            Direction::Forward => self.reads(direction, new, old),
        }
    }

    fn writer(&self, direction: Direction, ty: &Type) -> Option<&'a Definition> {
        (if direction == Direction::Backward { self.old } else { self.new }).types.get(ty.name()?)
    }

    fn reader(&self, direction: Direction, ty: &Type) -> Option<&'a Definition> {
        (if direction == Direction::Backward { self.new } else { self.old }).types.get(ty.name()?)
    }

    /// Whether `read` has the counterpart of `written` as a choice. What differs between the two is found on them.
    fn has_counterpart(&self, direction: Direction, written: &Type, read: &Type) -> bool {
        let counterpart = written.name().and_then(|name| match direction {
            Direction::Backward => self.matches.new_of(name),
            Direction::Forward => self.matches.old_of(name),
        });
        counterpart.is_some_and(|it| read.alternatives().binary_search(&Type::Named(it.name.clone())).is_ok())
    }

    fn reads(&mut self, direction: Direction, written: &Type, read: &Type) -> bool {
        if *read == Type::Any || self.has_counterpart(direction, written, read) {
            return true;
        }
        let (bare, constraints) = written.unconstrained();
        let parts = match (bare, self.writer(direction, bare).map(|it| &it.body)) {
            (Type::Optional(inner), _) => vec![Type::None, (**inner).clone()],
            (Type::Union(alternatives), _) => alternatives.clone(),
            (Type::Literal(values), _) if values.len() > 1 => values.iter().map(literal).collect(),
            _ if self.has_counterpart(direction, bare, read.unconstrained().0) => {
                return self.reads_one(direction, written, read);
            }
            (_, Some(Body::Alias(ty))) => {
                let ty = ty.clone().constrained(constraints.clone());
                return self.probe((direction, written.clone(), read.clone()), |it| it.reads(direction, &ty, read));
            }
            (_, Some(Body::Enum(members))) => members.iter().map(|member| literal(&member.value)).collect(),
            _ => return self.reads_one(direction, written, read),
        };
        parts.into_iter().all(|part| self.reads(direction, &part.constrained(constraints.clone()), read))
    }

    /// The same for a type that is no choice among several.
    fn reads_one(&mut self, direction: Direction, written: &Type, read: &Type) -> bool {
        let bare = written.unconstrained().0;
        match (read, self.reader(direction, read).map(|it| &it.body)) {
            (Type::Constrained(inner, constraints), _) => {
                let holder = self.writer(direction, bare);
                implies(written, holder, constraints) && self.reads(direction, written, inner)
            }
            _ if *read == Type::Any || self.has_counterpart(direction, bare, read) => true,
            (Type::Optional(inner), _) => *bare == Type::None || self.reads_one(direction, written, inner),
            (Type::Union(choices), _) => choices.iter().any(|choice| self.reads_one(direction, written, choice)),
            (_, Some(Body::Alias(ty))) => {
                self.probe((direction, written.clone(), read.clone()), |it| it.reads(direction, written, ty))
            }
            (Type::Named(name), Some(Body::Enum(members))) => {
                let values = self.probes.enum_values.entry((direction, name.clone()));
                values.or_insert_with(|| members.iter().map(|member| literal(&member.value)).collect()).contains(bare)
            }
            _ => self.reads_plain(direction, bare, read),
        }
    }

    fn reads_plain(&mut self, direction: Direction, written: &Type, read: &Type) -> bool {
        use Type::{Bool, Dict, Float, Int, List, Literal, Named, Opaque, OpenTuple, Scalar, Set, Str, Tuple};
        let holder = self.writer(direction, written);
        let is_flags = matches!(holder.map(|it| &it.body), Some(Body::Flags(_)));
        match (written, read) {
            (Literal(values), Literal(allowed)) => values.iter().all(|value| allowed.binary_search(value).is_ok()),
            (Literal(values), _) => values.iter().all(|value| {
                matches!((value, read), (Value::Str(_), Str) | (Value::Int(_), Int | Float) | (Value::Bool(_), Bool))
                    || matches!((value, read), (Value::Float(_), Float))
            }),
            (Bool, Literal(allowed)) => [false, true].iter().all(|&it| allowed.contains(&Value::Bool(it))),
            (Int, Float) | (Scalar(_), Str) | (Str, Scalar(crate::Scalar::Path)) => true,
            (Named(_), Int | Float) => is_flags,
            (List(item) | OpenTuple(item) | Set(item), List(other) | OpenTuple(other)) | (Set(item), Set(other)) => {
                self.reads(direction, item, other)
            }
            (Tuple(items), List(other) | OpenTuple(other)) => items.iter().all(|it| self.reads(direction, it, other)),
            (Tuple(items), Tuple(others)) => {
                items.len() == others.len() && items.iter().zip(others).all(|(a, b)| self.reads(direction, a, b))
            }
            // JSON's keys are strings, whatever they stand for.
            (Dict(pair), Dict(other)) => {
                ((pair[0] == Int && other[0] == Str) || self.reads(direction, &pair[0], &other[0]))
                    && self.reads(direction, &pair[1], &other[1])
            }
            (Named(_), List(_) | OpenTuple(_) | Tuple(_)) => {
                holder.and_then(array_items).is_some_and(|(items, least)| {
                    let is_whole = least == items.len() || !matches!(read, Tuple(_));
                    let question = (direction, written.clone(), read.clone());
                    is_whole && self.probe(question, |it| it.reads(direction, &Tuple(items), read))
                })
            }
            (Tuple(own), Named(_)) => {
                self.reader(direction, read).and_then(array_items).is_some_and(|(items, least)| {
                    (least..=items.len()).contains(&own.len())
                        && own.iter().zip(&items).all(|(a, b)| self.reads(direction, a, b))
                })
            }
            (Named(_), Dict(other)) if matches!(other[0], Str | Type::Any) => holder.is_some_and(|it| {
                let is_object = matches!(it.body, Body::Struct(_)) && !it.storage.is_array;
                let has_only_fields = it.storage.tag.is_none() && it.storage.unknown_keys != crate::UnknownKeys::Keep;
                let reads_fields =
                    |this: &mut Self| it.fields().iter().all(|field| this.reads(direction, &field.ty, &other[1]));
                let question = (direction, written.clone(), read.clone());
                is_object && (other[1] == Type::Any || (has_only_fields && self.probe(question, reads_fields)))
            }),
            (Named(_), Named(_)) => match holder.zip(self.reader(direction, read)) {
                Some((writer, reader)) if has_other_constant(writer, reader) => false,
                Some((writer, reader)) => self.probe((direction, written.clone(), read.clone()), |it| {
                    it.has_same_shape(direction, writer, reader)
                }),
                None => written == read,
            },
            (Opaque(name), Opaque(other)) => is_same_name(name, other),
            _ => written == read,
        }
    }

    fn has_same_shape(&mut self, direction: Direction, writer: &'a Definition, reader: &'a Definition) -> bool {
        let (old, new) = if direction == Direction::Backward { (writer, reader) } else { (reader, writer) };
        let outer = self.probes.only.replace(direction);
        let differences = self.differences(old, new);
        self.probes.only = outer;
        !differences.iter().any(|difference| difference.breaks.includes(direction))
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
            self.probes.order.drain(first..).for_each(|later| _ = self.probes.assumed.remove(&later));
            self.probes.refuted.insert(question);
        }
        fits
    }
}

/// Whether their tags, or their first constant fields, differ. This tells most arms of a large union apart at once.
fn has_other_constant(writer: &Definition, reader: &Definition) -> bool {
    fn constant(definition: &Definition) -> Option<(&str, &Value)> {
        let tag = definition.storage.tag.as_ref().map(|tag| (tag.key.as_str(), &tag.value));
        let mut fields = definition.fields().iter().filter(|_| !definition.storage.is_array);
        tag.or_else(|| {
            fields.find_map(|field| match &field.ty {
                Type::Literal(values) if values.len() == 1 => Some((field.keys.written.as_str(), &values[0])),
                _ => None,
            })
        })
    }
    constant(writer).zip(constant(reader)).is_some_and(|(written, read)| written.0 == read.0 && written.1 != read.1)
}

/// The items of a struct that is stored as an array, and how many of them data must hold.
fn array_items(definition: &Definition) -> Option<(Vec<Type>, usize)> {
    let (storage, fields) = (&definition.storage, definition.fields());
    let tag = storage.tag.iter().map(|tag| literal(&tag.value));
    let least = tag.len() + fields.iter().rposition(Field::is_required).map_or(0, |last| last + 1);
    storage.is_array.then(|| (tag.chain(fields.iter().map(|field| field.ty.clone())).collect(), least))
}

pub(super) fn literal(value: &Value) -> Type {
    Type::Literal(vec![value.clone()])
}

/// A class has its module in its name only where its source was not found.
fn is_same_name(name: &str, other: &str) -> bool {
    crate::stage::endings(name).any(|ending| ending == other)
        || crate::stage::endings(other).any(|ending| ending == name)
}
