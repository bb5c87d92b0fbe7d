//! The result of a function that has no annotation. That of a method has to suit its overrides too.

use lockstep_python::{Binding, ClassRef, Deferred, Function};

use super::hook::invites_override;
use super::{Place, Query, Type, standard};
use crate::package::meaning::{ancestors, has_ancestor, has_decorator, is_abstract, is_property};

/// A member that is overridden more often than this is left unknown.
pub(super) const MAX_OVERRIDES: usize = 100;

impl Query<'_> {
    /// What a caller gets, unless `async` or a decorator stands in between.
    pub(super) fn result_of_call(&mut self, place: Place<'_>) -> Type {
        self.call_result(place, Self::result)
    }

    pub(super) fn call_result(&mut self, place: Place<'_>, infer: fn(&mut Self, Place<'_>, &Function) -> Type) -> Type {
        let is_direct = |it: &&Function| !it.is_async && !has_decorator(it, &["contextmanager", "overload"]);
        match place.function.filter(is_direct).filter(|function| self.keeps_result(place.module, function)) {
            Some(function) => self.declared_result(place, function).unwrap_or_else(|| infer(self, place, function)),
            None => Type::Unknown,
        }
    }

    fn declared_result(&mut self, place: Place<'_>, function: &Function) -> Option<Type> {
        match &function.returns {
            Some(annotation) => Some(self.annotation(place, annotation)),
            None => place.module.signature_comment(function).map(|(_, result)| self.annotation(place, &result)),
        }
    }

    /// The type that the stub gives to the result of the function at `place`.
    pub(in crate::package) fn result(&mut self, place: Place<'_>, function: &Function) -> Type {
        let of_accessor = has_decorator(function, &["setter", "deleter"]).then_some(Type::None);
        let required =
            if place.class.is_some() { standard::special_result(&function.name).or(of_accessor) } else { None };
        let only_raises = function.body.returns.is_empty() && !function.body.falls_through;
        match (required, place.class) {
            (Some(required), _) if only_raises && required != Type::None => Type::Unknown,
            (Some(required), _) => required,
            (None, None) => self.own_result(place, function),
            (None, Some(class)) => {
                let own = self.own_result(place, function);
                let is_agreed = own != Type::Unknown && self.suits_relatives(class, function, &own);
                Type::from(is_agreed.then_some(own)).or_else(|| standard::least_result(&function.name))
            }
        }
    }

    /// What the body gives, or else what the docstring says.
    pub(super) fn own_result(&mut self, place: Place<'_>, function: &Function) -> Type {
        if !self.keeps_result(place.module, function) {
            return Type::Unknown;
        }
        let is_hook = is_abstract(function) || self.is_placeholder(place, function);
        let given = if is_hook { Type::Unknown } else { self.given(place, function) };
        // A property is there for its value, so one that only gives `None` waits for an override, too.
        let is_open = if given == Type::None { is_property(function) } else { invites_override(place, function) };
        Type::from((!is_open).then_some(given)).or_else(|| self.described_result(place, function))
    }

    fn described_result(&mut self, place: Place<'_>, function: &Function) -> Type {
        let ty = self.documented_result(place, function);
        if ty == Type::Unknown || !function.body.yields.is_empty() || self.overrides_outside(place, function) {
            return Type::Unknown;
        }
        let returned =
            function.body.returns.iter().map(|value| value.map_or(Type::None, |it| self.deferred(place, it)));
        let returned: Vec<Type> = returned.filter(|ty| *ty != Type::Unknown).collect();
        Type::from(returned.iter().all(|it| self.fits(it, &ty)).then_some(ty)).unless_mixed()
    }

    /// What the `return` and `yield` statements give.
    fn given(&mut self, place: Place<'_>, function: &Function) -> Type {
        let body = &function.body;
        // Python turns `NotImplemented` into a call of the other operand's method.
        let is_seen = |it: &Option<Deferred>| it.is_none_or(|it| place.module.text(it.span) != "NotImplemented");
        let exits = body.returns.iter().copied().filter(is_seen).chain(body.falls_through.then_some(None));
        let returned = Type::union(exits.map(|value| self.leaving(place, function, value))).unless_mixed();
        if body.yields.is_empty() {
            let may_swallow = returned.scalar() == "bool" && matches!(&*function.name, "__exit__" | "__aexit__");
            let never_swallows = || body.returns.iter().flatten().all(|it| place.module.text(it.span) == "False");
            // To a checker, `bool` here means that an exception may not leave the `with` statement.
            return if may_swallow && never_swallows() { Type::Unknown } else { returned };
        }
        let yielded = body.yields.iter().map(|it| match self.leaving(place, function, it.value) {
            iterable if it.is_from => standard::element(iterable),
            item => item,
        });
        let yielded = Type::union(yielded).unless_mixed();
        let sent = if body.yields.iter().all(|it| it.is_statement) { Type::None } else { Type::Unknown };
        let returned = if body.returns.is_empty() { Type::None } else { returned };
        match function.is_async {
            true => Type::Standard("collections.abc.AsyncGenerator", vec![yielded, sent]),
            // An override may give any iterator.
            false if standard::least_result(&function.name) != Type::Unknown => {
                Type::Standard("collections.abc.Iterator", vec![yielded])
            }
            false => Type::Standard("collections.abc.Generator", vec![yielded, sent, returned]),
        }
    }

    /// A value that may be `None` is often tested first, and then never leaves the function as `None`.
    fn leaving(&mut self, place: Place<'_>, function: &Function, value: Option<Deferred>) -> Type {
        let Some(value) = value else { return Type::None };
        let ty = self.deferred(place, value);
        let before = &place.module.source().text()[function.header.end as usize..value.span.start as usize];
        let may_be_tested = || !self.spend(before.len() / 1024) || before.contains(place.module.text(value.span));
        if ty.members().len() > 1 && { may_be_tested }() { Type::Unknown } else { ty }
    }

    /// Whether a method may override one of the standard library, whose types are not known here.
    pub(super) fn overrides_outside(&self, place: Place<'_>, function: &Function) -> bool {
        let is_concrete = |name: &str| !matches!(name, "abc.ABC" | "typing.Generic" | "typing.Protocol");
        standard::is_common_method(&function.name)
            && place.class.is_some_and(|class| has_ancestor(self.project, class, is_concrete))
    }

    fn suits_relatives(&mut self, class: &ClassRef, method: &Function, own: &Type) -> bool {
        if self.overrides_outside(Place::body(class), method) && standard::has_varied_result(&method.name) {
            return false;
        }
        let seen = |ty: Type| ty.seen_through(&Type::Receiver(class.clone()));
        let bases = ancestors(self.project, class);
        if let Some(inherited) = bases.iter().find_map(|base| self.apart().declared_in(base, &method.name)) {
            return seen(inherited) == *own;
        }
        let overrides = self.index.overrides(class, &method.name);
        // Only the stub's own question looks through the overrides, so that questions do not multiply.
        let can_look = overrides.is_empty() || (self.is_at_top() && overrides.len() <= MAX_OVERRIDES);
        let mut results = overrides.iter().filter_map(|other| self.apart().override_result(other, &method.name));
        can_look && results.all(|ty| self.fits(&seen(ty), own))
    }

    fn declared_in(&mut self, class: &ClassRef, name: &str) -> Option<Type> {
        let Binding::Function(method) = class.class.bindings.all(name).first()? else { return None };
        let declared = self.declared_result(Place::body(class).inside(method), method)?;
        Some(if has_decorator(method, &["overload"]) { Type::Unknown } else { declared })
    }

    /// `None` if the override never returns.
    fn override_result(&mut self, class: &ClassRef, name: &str) -> Option<Type> {
        let Some(Binding::Function(method)) = class.class.bindings.all(name).first() else {
            return Some(Type::Unknown);
        };
        let (place, body) = (Place::body(class).inside(method), &method.body);
        let may_return = !body.returns.is_empty() || !body.yields.is_empty() || body.falls_through;
        self.declared_in(class, name).or_else(|| match may_return && self.keeps_result(place.module, method) {
            true => Some(self.given(place, method).or_else(|| self.described_result(place, method))),
            false => Some(self.described_result(place, method)).filter(|ty| may_return || *ty != Type::Unknown),
        })
    }
}
