//! The types of names inside a function.

use lockstep_python::{Deferred, Expr, Function, ParameterKind, Store};

use super::expression::literal_type;
use super::{Place, Query, Type};
use crate::package::meaning::{has_ancestor, has_decorator};

/// Looking for a local costs a step for this many of them.
const LOCALS_PER_STEP: usize = 16;

impl Query<'_> {
    pub(super) fn is_local(&mut self, place: Place<'_>, name: &str) -> bool {
        place.function.is_some_and(|function| {
            !self.spend(function.body.locals.len() / LOCALS_PER_STEP)
                || function.parameters.iter().any(|parameter| parameter.name == name)
                || function.body.locals.iter().any(|store| place.module.text(store.name) == name)
        })
    }

    /// The type of a local that is read at `offset`, or `None` if `name` is not one.
    pub(super) fn local(&mut self, place: Place<'_>, name: &str, offset: u32) -> Option<Type> {
        let function = place.function?;
        if !self.is_local(place, name) {
            return None;
        }
        Some(self.follow(|this| this.local_in(place, function, name, offset)))
    }

    fn local_in(&mut self, place: Place<'_>, function: &Function, name: &str, offset: u32) -> Type {
        let mut stores: Vec<&Store> = function.body.locals.iter().collect();
        stores.retain(|store| place.module.text(store.name) == name);
        if let Some(annotation) = stores.iter().find_map(|store| store.annotation) {
            return self.annotation(place, &place.module.expr(annotation));
        }
        let position = function.parameters.iter().position(|parameter| parameter.name == name);
        if let Some(position) = position
            && stores.is_empty()
        {
            return self.argument(place, function, position);
        }
        // A nested function, or any other for a global, may store to it too.
        if function.body.globals.iter().any(|it| place.module.text(*it) == name) || has_nonlocal(place, function) {
            return Type::Unknown;
        }
        let has_run = |store: &&Store| store.value.is_some_and(|value| value.span.end <= offset);
        let last_reset = stores.iter().rposition(|it| !it.is_conditional && !it.is_augmented && has_run(it));
        let initial = match (position, last_reset) {
            (Some(position), None) => Some(self.argument(place, function, position)),
            _ => None,
        };
        // A later store counts only if a loop may bring it round.
        let reaching = stores[last_reset.unwrap_or(0)..]
            .iter()
            .filter(|store| store.is_conditional || store.name.start < offset)
            .filter(|store| store.value.is_none_or(|value| !value.span.range().contains(&(offset as usize))));
        let ty = Type::union(initial.into_iter().chain(reaching.map(|store| self.stored(place, store))));
        // Which store was the last is not known, and a caller should not have to rule out one that never is.
        if ty.members().len() > 1 { Type::Unknown } else { ty.with_open_contents() }
    }

    /// What a store puts in its target. `x += 1` is taken to put an `int`, beside what `x` held.
    pub(super) fn stored(&mut self, place: Place<'_>, store: &Store) -> Type {
        let Some(value) = store.value else { return Type::Unknown };
        let ty = self.deferred(place, value);
        let operator = || &place.module.source().text()[store.name.end as usize..value.span.start as usize];
        let keeps_type = || match ty {
            Type::Standard("int" | "float" | "str" | "bytes" | "bool" | "list" | "set", _) => {
                operator().contains(['+', '-', '|', '&'])
            }
            _ => false,
        };
        if store.is_augmented && !keeps_type() { Type::Unknown } else { ty }
    }

    pub(super) fn deferred(&mut self, place: Place<'_>, value: Deferred) -> Type {
        match self.spend(value.span.range().len() / 64) {
            true => self.expression(place, &place.module.expr(value)),
            false => Type::Unknown,
        }
    }

    /// What a parameter holds when the function starts.
    fn argument(&mut self, place: Place<'_>, function: &Function, position: usize) -> Type {
        let parameter = &function.parameters[position];
        let is_receiver = position == 0 && place.class.is_some() && !has_decorator(function, &["staticmethod"]);
        let ty = match &parameter.annotation {
            Some(annotation) => self.annotation(place, annotation),
            None if is_receiver && parameter.kind <= ParameterKind::PositionalOrKeyword => {
                return if takes_class(function) { Type::Unknown } else { self.receiver(place) };
            }
            None => self.parameter_value(place, function, position),
        };
        let default = parameter.default.as_ref().and_then(Expr::as_literal).map(literal_type);
        match parameter.kind {
            ParameterKind::VarPositional => Type::Standard("tuple", vec![ty, Type::Ellipsis]),
            ParameterKind::VarKeyword => Type::Standard("dict", vec![Type::plain("str"), ty]),
            _ if default == Some(Type::None)
                && parameter.annotation.as_ref().is_some_and(|it| self.refuses_none(place, it)) =>
            {
                Type::union([ty, Type::None])
            }
            _ => ty,
        }
    }

    /// A metaclass may not use `Self`.
    fn receiver(&self, place: Place<'_>) -> Type {
        let class = place.class.filter(|class| !has_ancestor(self.project, class, |name| name == "builtins.type"));
        class.cloned().map_or(Type::Unknown, Type::Receiver)
    }

    /// What calling `name` gives, if it is the `cls` of a class method.
    pub(super) fn class_parameter(&self, place: Place<'_>, name: &str) -> Option<Type> {
        let first = place.function.filter(|function| takes_class(function))?.parameters.first()?;
        (first.name == name).then(|| self.receiver(place))
    }
}

fn has_nonlocal(place: Place<'_>, function: &Function) -> bool {
    place.module.text(function.span).contains("nonlocal ")
}

fn takes_class(function: &Function) -> bool {
    has_decorator(function, &["classmethod"])
        || matches!(function.name.as_str(), "__new__" | "__init_subclass__" | "__class_getitem__")
}
