//! Whether one version's type reads all that the other's writes.

use std::collections::BTreeSet;

use super::constraints::implies;
use super::{Comparison, Direction};
use crate::{Body, Definition, Type, Value};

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
            (_, Some(Body::Enum(members))) => members.iter().any(|member| literal(&member.value) == *bare),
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
            (Int, Float) | (Scalar(_), Str) => true,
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
            (Named(_), Dict(other)) if matches!(other[0], Str | Type::Any) => holder.is_some_and(|it| {
                let is_object = matches!(it.body, Body::Struct(_)) && !it.storage.is_array;
                let has_only_fields = it.storage.tag.is_none() && it.storage.unknown_keys != crate::UnknownKeys::Keep;
                let reads_fields =
                    |this: &mut Self| it.fields().iter().all(|field| this.reads(direction, &field.ty, &other[1]));
                let question = (direction, written.clone(), read.clone());
                is_object && (other[1] == Type::Any || (has_only_fields && self.probe(question, reads_fields)))
            }),
            (Named(_), Named(_)) => match holder.zip(self.reader(direction, read)) {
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

pub(super) fn literal(value: &Value) -> Type {
    Type::Literal(vec![value.clone()])
}

/// A class has its module in its name only where its source was not found.
fn is_same_name(name: &str, other: &str) -> bool {
    crate::stage::endings(name).any(|ending| ending == other)
        || crate::stage::endings(other).any(|ending| ending == name)
}
