//! Classes that work like dataclasses because a decorator, a base or a metaclass says so with `dataclass_transform`.

use lockstep_python::{Binding, Call, ClassRef, Expr, Module, Symbol};

use super::field::SHAPING;
use super::{Declarer, is_literal};
use crate::package::meaning::{ancestors, typing_form};
use crate::print::Namer;

const DEFAULTS: [&str; 3] = ["default", "default_factory", "factory"];

/// A `dataclass_transform(...)` decorator, in its module.
pub(super) struct Transform(Module, Expr);

impl Declarer<'_> {
    /// Whether a checker makes an `__init__` from the class's annotations.
    pub(super) fn has_fields(&self, class: &ClassRef) -> bool {
        class.class.decorators.iter().any(|it| self.makes_fields(it)) || self.inherited_transform(class).is_some()
    }

    pub(super) fn transform_of_decorator(&self, decorator: &Expr) -> Option<Transform> {
        let Symbol::Function(home, function) = self.project.resolve(self.module, decorator.head()) else { return None };
        home.bindings().all(&function.name).iter().find_map(|binding| match binding {
            Binding::Function(overload) => self.transform_among(&home, &overload.decorators),
            _ => None,
        })
    }

    fn transform_among(&self, module: &Module, decorators: &[Expr]) -> Option<Transform> {
        let is_transform =
            |it: &&Expr| typing_form(self.project, module, it.head()).as_deref() == Some("dataclass_transform");
        decorators.iter().find(is_transform).map(|decorator| Transform(module.clone(), decorator.clone()))
    }

    fn inherited_transform(&self, class: &ClassRef) -> Option<Transform> {
        let bases = ancestors(self.project, class);
        let metaclass = |owner: &ClassRef| match self.project.resolve(&owner.module, owner.class.keyword("metaclass")?)
        {
            Symbol::Class(metaclass) => Some(metaclass),
            _ => None,
        };
        let mut marked = bases.iter().cloned().chain(bases.iter().filter_map(metaclass));
        marked.find_map(|it| self.transform_among(&it.module, &it.class.decorators))
    }

    /// Whether `call` calls one of the `field_specifiers` that apply to `class`.
    pub(super) fn is_declared_specifier(&self, class: &ClassRef, call: &Call) -> bool {
        let by_decorator = class.class.decorators.iter().find_map(|it| self.transform_of_decorator(it));
        let Some(Transform(home, transform)) = by_decorator.or_else(|| self.inherited_transform(class)) else {
            return false;
        };
        let listed = transform.as_call().and_then(|call| call.keyword("field_specifiers")).map_or(&[][..], Expr::items);
        let called = self.project.resolve(self.module, &call.function);
        matches!(called, Symbol::Function(..) | Symbol::Class(_))
            && listed.iter().any(|specifier| self.project.resolve(&home, specifier) == called)
    }

    /// The call with the arguments that a checker reads.
    pub(super) fn declared_specifier(&mut self, call: &Call) -> Option<String> {
        let mut arguments: Vec<String> = call.arguments.iter().map(|argument| self.argument(argument)).collect();
        for keyword in &call.keywords {
            let name = keyword.name.as_deref().filter(|name| SHAPING.contains(name) || DEFAULTS.contains(name));
            arguments.extend(name.map(|name| format!("{name}={}", self.argument(&keyword.value))));
        }
        Some(format!("{}({})", self.value(&call.function)?, arguments.join(", ")))
    }

    /// `Incomplete` as a value fits any parameter, which `...` does not.
    fn argument(&mut self, value: &Expr) -> String {
        is_literal(value).then(|| self.value(value)).flatten().unwrap_or_else(|| self.names.incomplete())
    }
}
