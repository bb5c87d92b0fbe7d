//! Which arm of a union reads a value.

use std::collections::HashSet;

use super::read::{Outcome, PERHAPS_REFUSED, REFUSED, Refused};
use super::{Accepted, Fit, Meaning, Reader};
use crate::{Body, Definition, Pick, Reading, Type, Union, Value};

impl<'a> Reader<'a> {
    pub(super) fn choose(self, union: &Union, value: &Value, reading: Reading) -> Outcome<'a> {
        let is_scalar = !matches!(value, Value::List(_) | Value::Object(_));
        match &union.pick {
            Pick::Best => self.best(&union.arms, value, reading),
            Pick::ExactThenFirst if is_scalar => {
                let exact = union.arms.iter().filter_map(|arm| self.read(arm, value, Reading::Exact).ok());
                let mut exact = exact.filter(|read| read.fit == Fit::Exact);
                exact.next().map_or_else(|| self.first(&union.arms, value, reading), Ok)
            }
            Pick::First | Pick::ExactThenFirst => self.first(&union.arms, value, reading),
            Pick::Tag(name) => {
                let holds_tag = |definition: &Definition| {
                    let mut fields = definition.fields().iter();
                    let tag = fields.find(|field| field.name == *name || field.keys.written == *name);
                    tag.is_some_and(|tag| tag.keys.read.iter().chain([&tag.name]).any(|key| value.get(key).is_some()))
                };
                self.first(union.arms.iter().filter(|arm| self.record_of(arm).is_none_or(holds_tag)), value, reading)
            }
            Pick::Kind => {
                let tags: Vec<_> =
                    union.arms.iter().filter_map(|arm| self.record_of(arm)?.storage.tag.as_ref()).collect();
                match (value, &tags[..]) {
                    (Value::Object(_), [tag, _, ..]) if value.get(&tag.key).is_none() => Err(REFUSED),
                    _ => self.best(&union.arms, value, reading),
                }
            }
            Pick::UniqueKey if matches!(value, Value::Object(_)) => self.by_unique_key(&union.arms, value, reading),
            Pick::UniqueKey => self.best(&union.arms, value, reading),
        }
    }

    fn record_of(self, arm: &Type) -> Option<&'a Definition> {
        self.model.definition(arm.unconstrained().0).filter(|it| matches!(it.body, Body::Struct(_)))
    }

    fn first<'t>(self, arms: impl IntoIterator<Item = &'t Type>, value: &Value, reading: Reading) -> Outcome<'a> {
        let mut is_sure = true;
        for arm in arms {
            match self.read(arm, value, reading) {
                Ok(read) => return Ok(Accepted { is_sure: is_sure && read.is_sure, ..read }),
                Err(refused) => is_sure &= refused.is_sure,
            }
        }
        Err(Refused { is_sure })
    }

    fn best(self, arms: &[Type], value: &Value, reading: Reading) -> Outcome<'a> {
        let (mut best, mut is_sure) = (None::<Accepted<'a>>, true);
        for arm in arms {
            let read = match self.read(arm, value, reading) {
                Ok(read) => read,
                Err(refused) => {
                    is_sure &= refused.is_sure;
                    continue;
                }
            };
            let Some(leader) = &best else {
                best = Some(read);
                continue;
            };
            // How a struct ranks against a map, or a date against a string, varies with the input and the release.
            let kind = |read: &Accepted<'a>| std::mem::discriminant::<Meaning<'a>>(&read.meaning);
            is_sure &= leader.is_sure && read.is_sure && (kind(leader) == kind(&read) || leader.fit != read.fit);
            let wins = match leader.known_keys.zip(read.known_keys) {
                Some((leading, own)) if leading != own => own > leading,
                _ => read.fit > leader.fit,
            };
            if wins {
                best = Some(read);
            }
        }
        best.map(|best| Accepted { is_sure: is_sure && best.is_sure, ..best }).ok_or(Refused { is_sure })
    }

    fn by_unique_key(self, arms: &[Type], value: &Value, reading: Reading) -> Outcome<'a> {
        let mut open: Vec<_> = arms.iter().filter_map(|arm| Some((arm, self.record_of(arm)?))).collect();
        let has_constant =
            |definition: &Definition| definition.fields().iter().any(|it| matches!(it.ty, Type::Literal(_)));
        if open.len() < 2 || open.iter().all(|(_, definition)| has_constant(definition)) {
            return self.best(arms, value, reading);
        }
        // Larger structs choose their key first, and no longer count against the others once they have one.
        open.sort_by_key(|(_, definition)| std::cmp::Reverse(definition.fields().len()));
        let (mut chosen, mut fallback) = (None, None::<(&Type, &Definition)>);
        for (index, &(arm, definition)) in open.iter().enumerate() {
            let others = open[index + 1..].iter().chain(&fallback).flat_map(|(_, other)| other.fields());
            let shared: HashSet<_> = others.map(|field| &field.keys.written).collect();
            self.budget.spend(shared.len()).map_err(|_| PERHAPS_REFUSED)?;
            let mut own =
                definition.fields().iter().filter(|it| it.is_required() && !shared.contains(&it.keys.written));
            if own.clone().next().is_none() {
                if fallback.replace((arm, definition)).is_some() {
                    return Err(PERHAPS_REFUSED);
                }
            } else if chosen.is_none() && own.any(|field| value.get(&field.keys.written).is_some()) {
                chosen = Some(arm);
            }
        }
        self.read(chosen.or(fallback.map(|(arm, _)| arm)).ok_or(REFUSED)?, value, reading)
    }
}
