//! Which decorators a stub keeps: those that tell a checker something.

use lockstep_python::{Expr, ExprKind, Function, Module, Symbol};

use super::{Declarer, is_literal};
use crate::package::meaning::{external, has_ancestor, names_a_property, typing_form, without_backport};

/// `lru_cache` is not here, since to a checker it erases the signature.
const KEPT: [&str; 26] = [
    "abc.abstractclassmethod",
    "abc.abstractmethod",
    "abc.abstractproperty",
    "abc.abstractstaticmethod",
    "builtins.classmethod",
    "builtins.property",
    "builtins.staticmethod",
    "contextlib.asynccontextmanager",
    "contextlib.contextmanager",
    "dataclasses.dataclass",
    "enum.member",
    "enum.property",
    "enum.unique",
    "functools.cached_property",
    "functools.singledispatch",
    "functools.singledispatchmethod",
    "functools.total_ordering",
    "pydantic.dataclasses.dataclass",
    "typing.dataclass_transform",
    "typing.deprecated",
    "typing.final",
    "typing.overload",
    "typing.override",
    "typing.runtime_checkable",
    "typing.type_check_only",
    "warnings.deprecated",
];
const ATTRS_DECORATORS: [&str; 7] = ["s", "attrs", "attributes", "define", "mutable", "frozen", "dataclass"];

impl Declarer<'_> {
    /// The text of a decorator, or `None` if the stub is truer without it.
    pub(super) fn decorator(&mut self, decorator: &Expr) -> Option<String> {
        // A project's own `overload` is meant as the standard one, and must agree with how the overloads were grouped.
        let is_overload = decorator.last_name().is_some_and(|name| name.trim_start_matches('_') == "overload");
        if is_overload && typing_form(self.project, self.module, decorator).is_none() {
            return Some(self.names.external("typing.overload"));
        }
        let is_kept = match self.project.resolve(self.module, decorator.head()) {
            _ if self.makes_fields(decorator) => true,
            Symbol::External(name) => KEPT.contains(&without_backport(name).as_str()),
            Symbol::Function(home, function) => {
                changes_type(&home, &function)
                    && decorator.as_call().is_none_or(|call| call.arguments.iter().all(is_literal))
            }
            Symbol::Class(class) => {
                let is_descriptor = self.project.lookup(&class, "__get__").is_some()
                    || has_ancestor(self.project, &class, |name| name.ends_with("property"));
                if is_descriptor && !has_ancestor(self.project, &class, |name| name == "typing.Generic") {
                    return names_a_property(decorator).then(|| self.names.external("property"));
                }
                is_descriptor
            }
            _ => false,
        };
        // A member of the class, as in `@size.validator`, is in the stub under another form or not at all.
        let is_member =
            |name: &str| self.names.members.values.contains(name) && self.module.bindings().get(name).is_none();
        let is_kept = is_kept
            && !decorator.head().as_name().is_some_and(|name| is_member(name) && !lockstep_python::is_builtin(name));
        let text = match is_kept {
            true => self.call_with_simple_arguments(decorator)?,
            false if names_a_property(decorator) => self.names.external("property"),
            false => return None,
        };
        Some(text + &self.ignore_comment(decorator.span))
    }

    /// Whether it makes a dataclass or an attrs class, or says that it does the like.
    pub(super) fn makes_fields(&self, decorator: &Expr) -> bool {
        self.is_from_attrs(decorator.head(), &ATTRS_DECORATORS)
            || external(self.project, self.module, decorator.head())
                .is_some_and(|it| it.ends_with("dataclasses.dataclass"))
            || self.transform_of_decorator(decorator).is_some()
    }

    pub(super) fn is_from_attrs(&self, expr: &Expr, names: &[&str]) -> bool {
        self.module.qualify(expr).is_some_and(|name| {
            name.split_once('.')
                .is_some_and(|(package, name)| matches!(package, "attr" | "attrs") && names.contains(&name))
        })
    }

    /// Checkers read only the literal arguments of a decorator, and the field specifiers.
    pub(super) fn call_with_simple_arguments(&mut self, decorator: &Expr) -> Option<String> {
        let Some(call) = decorator.as_call() else { return self.value(decorator) };
        let function = self.value(&call.function)?;
        let is_deprecation = call.function.last_name() == Some("deprecated");
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            match is_literal(argument) {
                true => arguments.push(self.value(argument)?),
                false if is_deprecation => arguments.push("\"deprecated\"".to_owned()),
                false => break,
            }
        }
        for keyword in &call.keywords {
            if let Some(name) =
                keyword.name.as_ref().filter(|name| is_literal(&keyword.value) || *name == "field_specifiers")
            {
                arguments.extend(self.value(&keyword.value).map(|value| format!("{name}={value}")));
            }
        }
        Some(format!("{function}({})", arguments.join(", ")))
    }
}

/// Whether a decorator's annotations say that it gives something other than what it takes.
fn changes_type(home: &Module, decorator: &Function) -> bool {
    let Some(returns) = &decorator.returns else { return false };
    let unquoted = home.parse_quoted(returns).ok();
    let returns = unquoted.as_ref().unwrap_or(returns);
    let text = |expr: &Expr| home.text(expr.span).trim_matches(['"', '\'']);
    let takes = decorator.parameters.first().and_then(|first| first.annotation.as_ref());
    if takes.is_some_and(|takes| text(takes) == text(returns)) || home.bindings().all(&decorator.name).len() > 1 {
        return false;
    }
    // A `Callable` with no `ParamSpec` would lose the signature, and a bare `Any` everything.
    match &returns.kind {
        ExprKind::Subscript(generic, index) if generic.last_name() == Some("Callable") => match index.items() {
            [Expr { kind: ExprKind::List(takes), .. }, gives] => {
                matches!(&takes[..], [takes] if text(takes) != text(gives))
                    && !text(gives).contains("...")
                    && text(gives).contains('[')
            }
            [parameters, _] => parameters.as_literal().is_none(),
            _ => false,
        },
        ExprKind::Binary(..) => false,
        _ => !matches!(
            returns.head().last_name(),
            None | Some("Any" | "Callable" | "object" | "Union" | "Optional" | "type" | "Type")
        ),
    }
}
