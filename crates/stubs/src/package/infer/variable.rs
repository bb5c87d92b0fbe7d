//! The types of variables and attributes. Other code may assign to them, so a first value alone gives none.

use std::sync::Arc;

use lockstep_python::{Binding, Expr, Function, Module, Store};

use super::parameter::type_in_use;
use super::{Place, Query, Type};
use crate::imports::is_dunder;
use crate::package::meaning::{is_annotated, makes_type};

/// A variable with all that is assigned to it.
#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub(super) place: Place<'a>,
    pub(super) name: &'a str,
    /// Those in the body of its module or class.
    pub(super) bindings: &'a [Binding],
    /// Those in functions.
    pub(super) stores: &'a [(Arc<Function>, Store)],
}

impl Query<'_> {
    /// A module's variable, which its functions may assign through `global`.
    pub(in crate::package) fn global(&mut self, module: &Module, name: &str, bindings: &[Binding]) -> Type {
        let stores = self.index.globals(module).stores(name);
        let variable = Variable { place: Place::top(module), name, bindings, stores };
        self.declared(variable).unwrap_or_else(|| self.undeclared(variable))
    }

    /// The type in an annotation or a type comment.
    pub(super) fn declared(&mut self, Variable { place, bindings, stores, .. }: Variable<'_>) -> Option<Type> {
        if !self.spend((bindings.len() + stores.len()) / 8) {
            return Some(Type::Unknown);
        }
        for binding in bindings {
            let Binding::Assign(assign) = binding else { continue };
            let comment = place.module.type_comment(assign.span);
            let is_complete = |annotation: &&Expr| !matches!(annotation.last_name(), Some("Final" | "ClassVar"));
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

    /// The type of what is assigned, as far as other code can be expected to keep to it.
    pub(super) fn undeclared(&mut self, variable: Variable<'_>) -> Type {
        let assigned = self.assigned(variable);
        if matches!(assigned, Type::Unknown | Type::None) {
            return Type::Unknown;
        }
        if self.is_checked(variable) {
            return assigned;
        }
        if names_a_constant(variable.name) {
            return assigned.unless_mixed();
        }
        let is_setting = variable.bindings.iter().filter_map(value_of).all(|it| self.is_constant(variable.place, it))
            && variable
                .stores
                .iter()
                .all(|(function, store)| self.stores_constant(variable.place.inside(function), store));
        match assigned.unless_mixed() {
            ty if is_setting => self.setting(variable, ty),
            ty => ty.with_open_contents(),
        }
    }

    /// A variable that only ever gets constants is there to be set by others, unless its uses, or several values,
    /// show its type.
    fn setting(&self, variable: Variable<'_>, ty: Type) -> Type {
        let has_several = || variable.stores.len() + variable.bindings.len() > 1;
        let is_shared =
            || variable.place.class.is_some_and(|class| self.index.has_several_values(class, variable.name));
        let uses = variable.place.class.map(|class| self.index.uses_of_attribute(class, variable.name));
        match ty.clone().without_none() {
            _ if uses.and_then(|uses| type_in_use(ty.scalar(), uses)) == Some(ty.scalar()) => ty,
            _ if self.index.options.default_types => ty,
            // Whole numbers do not show that fractions are wrong.
            Type::Standard("int", _) => Type::Unknown,
            Type::Standard("list" | "set" | "dict", _) => ty.with_open_contents(),
            _ if ty.members().len() == 1 && (has_several() || is_shared()) => ty,
            _ => Type::Unknown,
        }
    }

    fn stores_constant(&mut self, place: Place<'_>, store: &Store) -> bool {
        !store.is_augmented && store.value.is_some_and(|value| self.is_constant(place, &place.module.expr(value)))
    }

    /// In annotated code the first value declares the type, and a checker holds all later ones to it.
    fn is_checked(&self, variable: Variable<'_>) -> bool {
        match variable.bindings.first() {
            Some(Binding::Assign(assign)) if assign.annotation.is_some() => true,
            Some(_) => self.index.is_annotated(variable.place.module),
            None => variable.stores.first().is_some_and(|(function, _)| is_annotated(function)),
        }
    }

    /// The union of all that is assigned.
    pub(super) fn assigned(&mut self, Variable { place, bindings, stores, .. }: Variable<'_>) -> Type {
        let project = self.project;
        let bound = |binding| value_of(binding).filter(|value| !makes_type(project, place.module, value));
        let types = bindings.iter().map(|it| bound(it).map_or(Type::Unknown, |value| self.expression(place, value)));
        let mut types: Vec<Type> = types.collect();
        let mut is_declared = false;
        for (function, store) in stores {
            let ty = self.stored(place.inside(function), store);
            is_declared |= types.is_empty() && is_annotated(function) && !matches!(ty, Type::None | Type::Unknown);
            if ty == Type::Unknown && !(is_declared && is_annotated(function)) {
                return ty;
            }
            types.extend(Some(ty).filter(|ty| *ty != Type::Unknown));
        }
        Type::union(types)
    }
}

/// Capitals mark a constant, but users do set a `TIMEOUT = 15` to a fraction or to `None`.
fn names_a_constant(name: &str) -> bool {
    let is_duration = || ["TIMEOUT", "DELAY", "INTERVAL"].iter().any(|word| name.ends_with(word));
    is_dunder(name) || (name.trim_start_matches('_').starts_with(char::is_uppercase) && !is_duration())
}

pub(super) fn value_of(binding: &Binding) -> Option<&Expr> {
    match binding {
        Binding::Assign(assign) => assign.value.as_ref(),
        _ => None,
    }
}
