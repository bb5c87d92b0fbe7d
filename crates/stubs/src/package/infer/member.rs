//! The types of variables and of class members. What is inferred for a member must suit its overrides too.

use std::sync::Arc;

use lockstep_python::{Binding, ClassRef, Function, Module, Store};

use super::{Place, Query, Type};
use crate::package::meaning::{ancestors, has_ancestor, has_decorator, is_property, makes_type};

/// A member that is overridden more often than this is left unknown.
const MAX_OVERRIDES: usize = 100;

type Stores = [(Arc<Function>, Store)];

impl Query<'_> {
    /// A module's variable, which its functions may assign through `global`.
    pub(in crate::package) fn global(&mut self, module: &Module, name: &str, bindings: &[Binding]) -> Type {
        self.variable(Place::top(module), bindings, self.index.globals(module).stores(name))
    }

    /// The annotation if there is one, or else the union of all that is assigned.
    pub(super) fn variable(&mut self, place: Place<'_>, bindings: &[Binding], stores: &Stores) -> Type {
        if let Some(declared) = self.declared(place, bindings, stores) {
            return declared;
        }
        let mut types = Vec::new();
        for binding in bindings {
            types.push(match binding {
                Binding::Assign(assign) => match assign.value.as_ref().filter(|value| !makes_type(value)) {
                    Some(value) => self.expression(place, value),
                    None => Type::Unknown,
                },
                _ => Type::Unknown,
            });
        }
        // In annotated code the first store declares the type, and a checker holds the later ones to it.
        let mut is_declared = false;
        for (function, store) in stores {
            let ty = self.stored(place.inside(function), store);
            is_declared |= types.is_empty() && is_annotated(function) && !matches!(ty, Type::None | Type::Unknown);
            if !(ty == Type::Unknown && is_declared && is_annotated(function)) {
                types.push(ty);
            }
        }
        Type::union(types)
    }

    fn declared(&mut self, place: Place<'_>, bindings: &[Binding], stores: &Stores) -> Option<Type> {
        if !self.spend((bindings.len() + stores.len()) / 8) {
            return Some(Type::Unknown);
        }
        for binding in bindings {
            let Binding::Assign(assign) = binding else { continue };
            let comment = place.module.type_comment(assign.span);
            let is_complete =
                |annotation: &&lockstep_python::Expr| !matches!(annotation.last_name(), Some("Final" | "ClassVar"));
            if let Some(annotation) = assign.annotation.as_ref().or(comment.as_ref()).filter(is_complete) {
                return Some(self.annotation(place, annotation));
            }
        }
        stores.iter().find_map(|(function, store)| {
            let written = store.annotation.map(|annotation| place.module.expr(annotation));
            let annotation = written.or_else(|| place.module.type_comment(store.value?.span))?;
            (annotation.last_name() != Some("Final")).then(|| self.annotation(place.inside(function), &annotation))
        })
    }

    /// What `class` itself declares for the attribute `name`, by an annotation or as a property.
    fn declared_member(&mut self, class: &ClassRef, name: &str) -> Option<Type> {
        let (place, bindings) = (Place::body(class), class.class.bindings.all(name));
        match bindings.first() {
            Some(Binding::Function(getter)) if is_property(getter) => Some(self.result_of_call(place.inside(getter))),
            Some(Binding::Function(_) | Binding::Class(_)) => Some(Type::Unknown),
            _ => self.declared(place, bindings, self.index.attributes(class).stores(name)),
        }
    }

    fn has_member(&self, class: &ClassRef, name: &str) -> bool {
        class.class.bindings.get(name).is_some() || !self.index.attributes(class).stores(name).is_empty()
    }

    fn assigned_member(&mut self, class: &ClassRef, name: &str) -> Type {
        // In `self.x = (self.x, 0)`, there is no end to the type.
        let member = (class.class.span, name.to_owned());
        if self.open.contains(&member) {
            return Type::Unknown;
        }
        self.open.push(member);
        let ty = self.variable(
            Place::body(class),
            class.class.bindings.all(name),
            self.index.attributes(class).stores(name),
        );
        self.open.pop();
        ty
    }

    /// The type of a variable that `class` assigns, in its body or through `self`.
    pub(in crate::package) fn member(&mut self, class: &ClassRef, name: &str) -> Type {
        if let Some(declared) = self.declared_member(class, name) {
            return declared;
        }
        let mut owners = ancestors(self.project, class);
        owners.retain(|ancestor| self.has_member(ancestor, name));
        if let Some(declared) = owners.iter().find_map(|owner| self.declared_member(owner, name)) {
            return declared.seen_through(&Type::Receiver(class.clone()));
        }
        let (own, overrides) = (self.assigned_member(class, name), self.index.overrides(class, name));
        if own == Type::Unknown || overrides.len() > MAX_OVERRIDES {
            return Type::Unknown;
        }
        let mut elsewhere =
            |other: &ClassRef| Query::new(self.project, self.index).follow(|it| it.assigned_member(other, name));
        let is_within = |narrow: &Type, wide: &Type| narrow.members().iter().all(|it| wide.members().contains(it));
        let suits_owners = owners
            .iter()
            .map(&mut elsewhere)
            .all(|ty| matches!(ty, Type::Unknown | Type::None) || is_within(&own, &ty));
        let suits_overrides = || overrides.iter().map(elsewhere).all(|ty| is_within(&ty, &own));
        if suits_owners && (own == Type::None || (self.spend(overrides.len() * 8) && suits_overrides())) {
            own
        } else {
            Type::Unknown
        }
    }

    /// The type that the ancestors of `class` give to the attribute `name`.
    pub(in crate::package) fn inherited(&mut self, class: &ClassRef, name: &str) -> Type {
        let declared = ancestors(self.project, class).iter().find_map(|owner| self.declared_member(owner, name));
        declared.map_or(Type::Unknown, |ty| ty.seen_through(&Type::Receiver(class.clone())))
    }

    /// `owner.name`, as a value.
    pub(super) fn attribute(&mut self, owner: &Type, name: &str) -> Type {
        let Some(class) = self.class_of(owner) else { return Type::Unknown };
        let mut order = [class.clone()].into_iter().chain(ancestors(self.project, &class));
        let Some(home) = order.find(|class| self.has_member(class, name)) else { return Type::Unknown };
        match self.member(&home, name) {
            Type::None => Type::Unknown,
            ty if *owner == Type::Receiver(home) => ty,
            // A descriptor gives something other than itself.
            ty if self.class_of(&ty).is_some_and(|it| self.project.lookup(&it, "__get__").is_some()) => Type::Unknown,
            ty => ty.seen_through(owner),
        }
    }

    /// `owner.name(...)`.
    pub(super) fn method_call(&mut self, owner: &Type, name: &str) -> Type {
        let member = self.class_of(owner).and_then(|class| self.project.lookup(&class, name));
        let Some(member) = member.filter(|it| it.is_certain && it.owner.class.bindings.all(name).len() == 1) else {
            return Type::Unknown;
        };
        match &member.binding {
            Binding::Function(method) if !is_property(method) => {
                self.result_of_call(Place::body(&member.owner).inside(method)).seen_through(owner)
            }
            _ => Type::Unknown,
        }
    }

    /// The result of an unannotated function: what it inherits, or else what its body and all its overrides give.
    pub(in crate::package) fn agreed_result(&mut self, place: Place<'_>) -> Type {
        let own = self.result(place);
        let (Some(class), Some(function)) = (place.class, place.function) else { return own };
        if own == Type::Unknown || super::standard::special_result(&function.name).is_some() {
            return own;
        }
        let is_container = |name: &str| name.starts_with("collections.") || name.starts_with("builtins.");
        if super::standard::is_container_method(&function.name) && has_ancestor(self.project, class, is_container) {
            return Type::Unknown;
        }
        let result_in = |other: &ClassRef, is_declared_only: bool| {
            let mut query = Query { depth: 1, ..Query::new(self.project, self.index) };
            let Binding::Function(method) = other.class.bindings.all(&function.name).first()? else {
                return Some(Type::Unknown).filter(|_| !is_declared_only);
            };
            let place = Place::body(other).inside(method);
            let declared = query
                .declared_result(place, method)
                .map(|ty| if has_decorator(method, &["overload"]) { Type::Unknown } else { ty });
            let never_returns = method.body.returns.is_empty() && !method.body.falls_through;
            let ty = declared.or_else(|| (!is_declared_only && !never_returns).then(|| query.result(place)))?;
            Some(ty.seen_through(&Type::Receiver(class.clone())))
        };
        if let Some(inherited) = ancestors(self.project, class).iter().find_map(|ancestor| result_in(ancestor, true)) {
            return if inherited == own { own } else { Type::Unknown };
        }
        let overrides = self.index.overrides(class, &function.name);
        // Only the stub's own question looks through the overrides, so that questions do not multiply.
        let can_look = overrides.is_empty() || (self.depth == 0 && overrides.len() <= MAX_OVERRIDES);
        let suits = |ty: Type| ty.members().iter().all(|member| own.members().contains(member));
        if can_look && overrides.iter().filter_map(|other| result_in(other, false)).all(suits) {
            own
        } else {
            Type::Unknown
        }
    }
}

fn is_annotated(function: &Function) -> bool {
    function.returns.is_some() || function.parameters.iter().any(|parameter| parameter.annotation.is_some())
}
