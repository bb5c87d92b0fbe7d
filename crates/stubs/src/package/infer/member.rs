//! The types of class members. What is inferred for a member must suit its overrides too.

use std::sync::Arc;

use lockstep_python::{Binding, ClassRef, Function, Member};

use super::result::MAX_OVERRIDES;
use super::variable::Variable;
use super::{Place, Query, Type};
use crate::package::meaning::{ancestors, is_property};

impl<'a> Query<'a> {
    fn variable_of<'v>(&self, class: &'v ClassRef, name: &'v str) -> Variable<'v>
    where
        'a: 'v,
    {
        let (bindings, stores) = (class.class.bindings.all(name), self.index.attributes(class).stores(name));
        Variable { place: Place::body(class), name, bindings, stores }
    }

    /// What `class` itself declares for the attribute `name`, by an annotation or as a property.
    fn declared_member(&mut self, class: &ClassRef, name: &str) -> Option<Type> {
        match class.class.bindings.all(name).first() {
            Some(Binding::Function(getter)) if is_property(getter) => {
                Some(self.result_of_call(Place::body(class).inside(getter)))
            }
            Some(Binding::Function(_) | Binding::Class(_)) => Some(Type::Unknown),
            _ => self.declared(self.variable_of(class, name)),
        }
    }

    /// Runs `work` on a variable of a class, unless it is under way: in `self.x = (self.x, 0)` the type has no end.
    fn on_member(&mut self, class: &ClassRef, name: &str, work: fn(&mut Self, Variable<'_>) -> Type) -> Type {
        let member = (class.class.span, name.to_owned());
        if self.open.contains(&member) {
            return Type::Unknown;
        }
        self.open.push(member);
        let ty = work(self, self.variable_of(class, name));
        self.open.pop();
        ty
    }

    /// The type of a variable that `class` assigns, in its body or through `self`.
    pub(in crate::package) fn member(&mut self, class: &ClassRef, name: &str) -> Type {
        if let Some(declared) = self.declared_member(class, name) {
            return declared;
        }
        let mut owners = ancestors(self.project, class);
        owners.retain(|ancestor| self.index.has_member(ancestor, name));
        if let Some(declared) = owners.iter().find_map(|owner| self.declared_member(owner, name)) {
            return declared.seen_through(&Type::Receiver(class.clone()));
        }
        let own = self.on_member(class, name, Self::undeclared);
        // A variable can be set through a base, so it has the base's type and no narrower one.
        if let Some(root) = owners.last()
            && own != Type::Unknown
            && self.is_at_top()
        {
            let ty = self.apart().member(root, name);
            if ty != Type::Unknown {
                return ty.seen_through(&Type::Receiver(class.clone()));
            }
        }
        let is_agreed = own != Type::Unknown
            && owners.iter().all(|owner| self.suits_owner(&own, owner, name))
            && self.suits_overrides(&own, class, name);
        is_agreed.then_some(own).into()
    }

    /// An instance of the subclass also holds what the owner's methods store.
    fn suits_owner(&self, own: &Type, owner: &ClassRef, name: &str) -> bool {
        let inherited = self.apart().on_member(owner, name, Self::assigned).with_open_contents();
        match self.index.attributes(owner).stores(name) {
            [] => matches!(inherited, Type::Unknown | Type::None) || self.fits(own, &inherited),
            _ => inherited == own.clone().with_open_contents(),
        }
    }

    fn suits_overrides(&mut self, own: &Type, class: &ClassRef, name: &str) -> bool {
        let overrides = self.index.overrides(class, name);
        let assigned_in = |this: &Self, other| {
            let mut query = this.apart();
            query.declared_member(other, name).unwrap_or_else(|| query.on_member(other, name, Self::assigned))
        };
        overrides.len() <= MAX_OVERRIDES
            && self.spend(overrides.len() * 8)
            && overrides.iter().all(|other| self.fits(&assigned_in(self, other), own))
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
        let Some(home) = order.find(|class| self.index.has_member(class, name)) else { return Type::Unknown };
        match self.member(&home, name) {
            Type::None => Type::Unknown,
            // A descriptor gives something other than itself.
            ty if self.class_of(&ty).is_some_and(|it| self.project.lookup(&it, "__get__").is_some()) => Type::Unknown,
            ty if *owner == Type::Receiver(home) => ty,
            ty => ty.seen_through(owner),
        }
    }

    /// `owner.name(...)`.
    pub(super) fn method_call(&mut self, owner: &Type, name: &str) -> Type {
        let member = self.class_of(owner).and_then(|class| self.project.lookup(&class, name));
        let Some((home, method)) = only_method(member, name) else { return Type::Unknown };
        self.result_of_call(Place::body(&home).inside(&method)).seen_through(owner)
    }

    /// `super().name(...)`, which no override can get in front of.
    pub(super) fn super_call(&mut self, place: Place<'_>, name: &str) -> Type {
        let Some(class) = place.class else { return Type::Unknown };
        let Some((home, method)) = only_method(self.project.lookup_super(class, class, name), name) else {
            return Type::Unknown;
        };
        let result = self.call_result(Place::body(&home).inside(&method), Self::own_result);
        result.seen_through(&Type::Receiver(class.clone()))
    }
}

/// The member as a method, if it certainly is one that has a single definition.
fn only_method(member: Option<Member>, name: &str) -> Option<(ClassRef, Arc<Function>)> {
    let member = member.filter(|it| it.is_certain && it.owner.class.bindings.all(name).len() == 1)?;
    match member.binding {
        Binding::Function(method) if !is_property(&method) => Some((member.owner, method)),
        _ => None,
    }
}
