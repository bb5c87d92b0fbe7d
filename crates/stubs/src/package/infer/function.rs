//! The types of a function's parameters, locals and result.

use lockstep_python::{Deferred, Expr, ExprKind, Function, Module, Operator, Parameter, ParameterKind, Store};

use super::expression::literal_type;
use super::{Place, Query, Type, standard};
use crate::package::meaning::{has_ancestor, has_decorator, is_abstract, names_a_property};

/// Looking for a local costs a step for this many of them.
const LOCALS_PER_STEP: usize = 16;
/// The most text that is searched for the uses of a parameter.
const MAX_BODY_BYTES: usize = 64 << 10;

/// The type of an unannotated parameter whose default is a literal, unless the body expects other kinds of value.
pub(in crate::package) fn default_type(module: &Module, function: &Function, parameter: &Parameter) -> Type {
    let literal = parameter.default.as_ref().and_then(|default| match &default.kind {
        ExprKind::Unary(Operator::USub, operand) => operand.as_literal(),
        _ => default.as_literal(),
    });
    let Some(ty @ Type::Standard(..)) = literal.map(literal_type) else { return Type::Unknown };
    let body = &module.source().text()[function.header.end as usize..function.span.end as usize];
    let asks_its_kind = |(start, name): (usize, &str)| {
        let (before, after) = (&body[..start], &body[start + name.len()..]);
        let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        let is_examined = ["isinstance(", "callable(", "hasattr(", "type("].iter().any(|call| before.ends_with(call));
        (is_whole && after.starts_with(" is ")) || (is_examined && after.starts_with([',', ')']))
    };
    let is_varied = body.len() > MAX_BODY_BYTES || body.match_indices(&parameter.name).any(asks_its_kind);
    if is_varied { Type::Unknown } else { ty }
}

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
        let function = place.function.filter(|_| self.is_local(place, name))?;
        Some(self.follow(|this| {
            let mut stores: Vec<&Store> = function.body.locals.iter().collect();
            stores.retain(|store| place.module.text(store.name) == name);
            if let Some(annotation) = stores.iter().find_map(|store| store.annotation) {
                return this.annotation(place, &place.module.expr(annotation));
            }
            let has_run = |store: &&Store| store.value.is_some_and(|value| value.span.end <= offset);
            let last_reset =
                stores.iter().rposition(|store| !store.is_conditional && !store.is_augmented && has_run(store));
            let position = function.parameters.iter().position(|parameter| parameter.name == name);
            let initial =
                position.filter(|_| last_reset.is_none()).map(|position| this.parameter(place, function, position));
            // A later store counts only if a loop may bring it round.
            let reaching = stores[last_reset.unwrap_or(0)..]
                .iter()
                .filter(|store| store.is_conditional || store.name.start < offset);
            let reaching = reaching
                .filter(|store| store.value.is_none_or(|value| !value.span.range().contains(&(offset as usize))));
            Type::union(initial.into_iter().chain(reaching.map(|store| this.stored(place, store))))
        }))
    }

    /// What a store puts in its target. `x += 1` is taken to put an `int`, beside what `x` held.
    pub(super) fn stored(&mut self, place: Place<'_>, store: &Store) -> Type {
        let ty = store.value.map_or(Type::Unknown, |value| self.deferred(place, value));
        let is_addition = || {
            let gap = store
                .value
                .map(|value| &place.module.source().text()[store.name.end as usize..value.span.start as usize]);
            gap.is_some_and(|gap| gap.contains(['+', '-', '|', '&']))
        };
        let keeps_type = || matches!(ty.scalar(), "int" | "float" | "str" | "bytes" | "bool") && is_addition();
        if store.is_augmented && !keeps_type() { Type::Unknown } else { ty }
    }

    fn deferred(&mut self, place: Place<'_>, value: Deferred) -> Type {
        match self.spend(value.span.range().len() / 64) {
            true => self.expression(place, &place.module.expr(value)),
            false => Type::Unknown,
        }
    }

    fn parameter(&mut self, place: Place<'_>, function: &Function, position: usize) -> Type {
        let parameter = &function.parameters[position];
        let is_receiver = position == 0 && place.class.is_some() && !has_decorator(function, &["staticmethod"]);
        let ty = match &parameter.annotation {
            Some(annotation) => self.annotation(place, annotation),
            None if is_receiver && parameter.kind <= ParameterKind::PositionalOrKeyword => {
                return if takes_class(function) { Type::Unknown } else { self.receiver(place) };
            }
            None => default_type(place.module, function, parameter),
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

    /// The result of the function at `place`, going by its body alone.
    pub(in crate::package) fn result(&mut self, place: Place<'_>) -> Type {
        let Some(function) = place.function else { return Type::Unknown };
        if let Some(required) = standard::special_result(&function.name).filter(|_| place.class.is_some()) {
            return required;
        }
        let body = &function.body;
        let is_placeholder = body.is_empty && place.module.text(function.span).ends_with("...");
        if is_abstract(function) || is_placeholder {
            return Type::Unknown;
        }
        let mut value = |value: Option<Deferred>| value.map_or(Type::None, |value| self.deferred(place, value));
        let returned =
            Type::union(body.returns.iter().copied().chain(body.falls_through.then_some(None)).map(&mut value));
        if body.yields.is_empty() {
            return returned;
        }
        let yielded = Type::union(
            body.yields.iter().map(|it| if it.is_from { standard::element(value(it.value)) } else { value(it.value) }),
        );
        let sent = if body.yields.iter().all(|it| it.is_statement) { Type::None } else { Type::Unknown };
        match function.is_async {
            true => Type::Standard("collections.abc.AsyncGenerator", vec![yielded, sent]),
            false if body.returns.is_empty() => {
                Type::Standard("collections.abc.Generator", vec![yielded, sent, Type::None])
            }
            false => Type::Standard("collections.abc.Generator", vec![yielded, sent, returned]),
        }
    }

    /// What a caller gets, unless a decorator or `async` stands in between.
    pub(super) fn result_of_call(&mut self, place: Place<'_>) -> Type {
        let is_transparent = |decorator: &Expr| {
            let known = ["abstractmethod", "cache", "classmethod", "final", "lru_cache", "override", "staticmethod"];
            names_a_property(decorator) || decorator.head().last_name().is_some_and(|name| known.contains(&name))
        };
        match place.function.filter(|it| !it.is_async && it.decorators.iter().all(is_transparent)) {
            Some(function) => self.declared_result(place, function).unwrap_or_else(|| self.agreed_result(place)),
            None => Type::Unknown,
        }
    }

    pub(super) fn declared_result(&mut self, place: Place<'_>, function: &Function) -> Option<Type> {
        match &function.returns {
            Some(annotation) => Some(self.annotation(place, annotation)),
            None => place.module.signature_comment(function).map(|(_, result)| self.annotation(place, &result)),
        }
    }
}

fn takes_class(function: &Function) -> bool {
    has_decorator(function, &["classmethod"])
        || matches!(function.name.as_str(), "__new__" | "__init_subclass__" | "__class_getitem__")
}
