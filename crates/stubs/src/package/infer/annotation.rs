//! From an annotation to a type that can be spelled somewhere else.

use std::sync::Arc;

use lockstep_python::{Binding, ClassRef, Expr, ExprKind, Literal, Operator, Symbol, is_builtin};

use super::types::Written;
use super::{Place, Query, Type};
use crate::imports::split_head;
use crate::package::meaning::{external, makes_type_variable};

const SCALARS: [&str; 6] = ["bool", "bytes", "complex", "float", "int", "str"];

impl Query<'_> {
    pub(in crate::package) fn annotation(&mut self, place: Place<'_>, expr: &Expr) -> Type {
        let form = external(self.project, place.module, expr.head());
        let form = form.as_deref().unwrap_or_default();
        match (&expr.kind, form) {
            (ExprKind::Literal(Literal::None), _) => Type::None,
            (ExprKind::Literal(Literal::Str(_)), _) => {
                place.module.parse_quoted(expr).map_or(Type::Unknown, |inner| self.annotation(place, &inner))
            }
            (ExprKind::Binary(left, Operator::BitOr, right), _) => {
                Type::union([self.annotation(place, left), self.annotation(place, right)])
            }
            (ExprKind::Subscript(_, index), "typing.Optional") => {
                Type::union([self.annotation(place, index), Type::None])
            }
            (ExprKind::Subscript(_, index), "typing.Union") => {
                Type::union(index.items().iter().map(|item| self.annotation(place, item)))
            }
            (ExprKind::Subscript(_, index), "typing.ClassVar" | "typing.Final" | "dataclasses.InitVar") => {
                self.annotation(place, index)
            }
            (_, "typing.TypeGuard" | "typing.TypeIs") => Type::plain("bool"),
            (_, "typing.Self") => place.class.cloned().map_or(Type::Unknown, Type::Receiver),
            (_, "typing.ClassVar" | "typing.Final" | "typing.NoReturn" | "typing.Never" | "typing.TypeAlias") => {
                Type::Unknown
            }
            (_, "typing.Unpack") => Type::Unknown,
            (ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Subscript(..), _) => {
                let scalar = SCALARS.into_iter().find(|name| form.strip_prefix("builtins.") == Some(name));
                scalar.map_or_else(|| self.written(place, expr), Type::plain)
            }
            _ => Type::Unknown,
        }
    }

    fn written(&mut self, place: Place<'_>, expr: &Expr) -> Type {
        let mut is_generic = false;
        if self.is_portable(place, expr, &mut is_generic) {
            return Type::Written(Arc::new(Written { module: place.module.clone(), expr: expr.clone(), is_generic }));
        }
        match self.project.resolve(place.module, expr) {
            Symbol::Class(class) => Type::Instance(class),
            _ => Type::Unknown,
        }
    }

    /// Whether each name in `expr` means the same at the top of its module, or is a type variable of the class.
    fn is_portable(&mut self, place: Place<'_>, expr: &Expr, is_generic: &mut bool) -> bool {
        if expr.as_str().is_some() {
            return place.module.parse_quoted(expr).is_ok_and(|inner| self.is_portable(place, &inner, is_generic));
        }
        let Some(dotted) = expr.dotted_name() else {
            if expr.head().last_name() == Some("Literal") {
                return true;
            }
            let mut all = self.spend(1);
            expr.for_each_child(|part| all = all && self.is_portable(place, part, is_generic));
            return all;
        };
        let head = split_head(&dotted).0;
        if place.function.is_some_and(|function| function.type_parameters.iter().any(|it| it.name == head)) {
            return false;
        }
        let is_type_variable = match self.project.resolve_name(place.module, head) {
            _ if place.class.is_some_and(|it| it.class.type_parameters.iter().any(|it| it.name == head)) => true,
            Symbol::Variable(home, _, Binding::Assign(assign)) => {
                assign.value.as_ref().is_some_and(|value| makes_type_variable(self.project, &home, value))
            }
            Symbol::Unknown => return false,
            Symbol::Function(..) => return is_builtin(head),
            _ => matches!(expr.last_name(), Some("AnyStr" | "Self")),
        };
        *is_generic |= is_type_variable;
        let is_nested = |class: &ClassRef| matches!(class.class.bindings.get(head), Some(Binding::Class(_)));
        match is_type_variable {
            true => head == dotted && place.class.is_some_and(|class| is_generic_in(class, head)),
            false => !place.class.is_some_and(is_nested),
        }
    }

    /// The class of the package whose instance a value is.
    pub(super) fn class_of(&self, ty: &Type) -> Option<ClassRef> {
        match ty {
            Type::Instance(class) | Type::Receiver(class) => Some(class.clone()),
            Type::Written(written) => match self.project.resolve(&written.module, written.expr.head()) {
                Symbol::Class(class) => Some(class),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether a parameter with this annotation certainly does not take `None`.
    pub(in crate::package) fn refuses_none(&mut self, place: Place<'_>, annotation: &Expr) -> bool {
        let ty = self.annotation(place, annotation);
        ty.members().iter().all(|member| match member {
            Type::Unknown | Type::None => false,
            Type::Written(written) => match external(self.project, &written.module, written.expr.head()) {
                Some(name)
                    if matches!(
                        name.rsplit('.').next(),
                        Some("Any" | "object" | "Hashable" | "Literal" | "Annotated")
                    ) =>
                {
                    false
                }
                Some(name) => ["builtins.", "typing", "collections."].iter().any(|module| name.starts_with(module)),
                None => self.class_of(member).is_some(),
            },
            _ => true,
        })
    }
}

fn is_generic_in(class: &ClassRef, variable: &str) -> bool {
    let mentions = |base| crate::print::any_part(base, &mut |part| part.as_name() == Some(variable));
    class.class.type_parameters.iter().any(|it| it.name == variable) || class.class.bases.iter().any(mentions)
}
