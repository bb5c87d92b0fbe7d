//! Overrides that a checker would fault. The source is so, and the stub says so too, with a comment that silences it.

use lockstep_python::{Binding, ClassRef, Function, Parameter, ParameterKind};

use super::{Declarer, ignore};
use crate::imports::is_dunder;
use crate::package::infer::Place;
use crate::package::meaning::{ancestors, has_ancestor, has_decorator, is_property};
use crate::package::model::Statement;
use crate::signature::is_positional;

const METHOD: Fault = Fault::Pyright("reportIncompatibleMethodOverride");
const VARIABLE: Fault = Fault::Pyright("reportIncompatibleVariableOverride");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    /// One for mypy and pyright alike, by mypy's code.
    Both(&'static str),
    /// One for pyright alone, by its rule. mypy would report a `# type: ignore` there as unused.
    Pyright(&'static str),
}

/// What a class body makes of a name.
enum Member<'a> {
    Method(&'a Function),
    Property {
        has_setter: bool,
    },
    /// With the text of its annotation.
    Variable(Option<&'a str>),
}

impl Declarer<'_> {
    /// Marks the statements that declare the member `name`, if it does not suit some base.
    pub(super) fn mark_override(&self, class: &ClassRef, name: &str, statements: &mut [Statement]) {
        let Some(fault) = self.fault(class, name) else { return };
        for statement in statements {
            let comment = match statement {
                Statement::Function(function) => &mut function.comment,
                Statement::Variable(variable) => &mut variable.comment,
                _ => continue,
            };
            match fault {
                Fault::Both(code) => ignore(comment, code),
                // pyright obeys any `# type: ignore`.
                Fault::Pyright(rule) if comment.is_empty() => *comment = format!("  # pyright: ignore[{rule}]"),
                Fault::Pyright(_) => {}
            }
        }
    }

    fn fault(&self, class: &ClassRef, name: &str) -> Option<Fault> {
        if matches!(name, "__init__" | "__new__" | "__init_subclass__" | "__post_init__" | "__slots__") {
            return None;
        }
        let own = self.member_kind(class, name)?;
        let is_unhashable = |base: &str| matches!(base, "builtins.dict" | "builtins.list" | "builtins.set");
        if name == "__hash__" && matches!(own, Member::Method(_)) && has_ancestor(self.project, class, is_unhashable) {
            return Some(Fault::Both("override"));
        }
        if matches!((name, &own), ("__eq__" | "__ne__", Member::Method(method)) if self.refuses_some_objects(class, method))
        {
            return Some(Fault::Both("override"));
        }
        ancestors(self.project, class).iter().filter_map(|base| clash(&own, &self.member_kind(base, name)?)).min()
    }

    /// Whether the operand of a comparison is annotated more narrowly than in `object`.
    fn refuses_some_objects(&self, class: &ClassRef, method: &Function) -> bool {
        let annotation = method.parameters.get(1).and_then(|operand| operand.annotation.as_ref());
        annotation.is_some_and(|it| self.query().refuses_none(Place::body(class).inside(method), it))
    }

    fn member_kind<'c>(&self, class: &'c ClassRef, name: &str) -> Option<Member<'c>> {
        let bindings = class.class.bindings.all(name);
        Some(match bindings.first() {
            Some(Binding::Function(getter)) if is_property(getter) => {
                let is_setter = |it: &Binding| matches!(it, Binding::Function(it) if has_decorator(it, &["setter"]));
                Member::Property { has_setter: bindings.iter().any(is_setter) }
            }
            Some(Binding::Function(method)) if has_decorator(method, &["overload"]) => return None,
            Some(Binding::Function(method)) => Member::Method(method),
            Some(Binding::Assign(assign)) => match (&assign.value, &assign.annotation) {
                (Some(value), None) if value.head().last_name() == Some("property") => {
                    Member::Property { has_setter: value.as_call()?.argument(1, "fset").is_some() }
                }
                // It may be another name for a method.
                (Some(value), None) if value.dotted_name().is_some() && bindings.len() == 1 => {
                    match self.project.resolve(&class.module, value) {
                        lockstep_python::Symbol::Function(..) => return None,
                        _ => Member::Variable(None),
                    }
                }
                _ => Member::Variable(assign.annotation.as_ref().map(|it| class.module.text(it.span))),
            },
            Some(_) => return None,
            None => self.index.has_member(class, name).then_some(Member::Variable(None))?,
        })
    }
}

fn clash(own: &Member<'_>, base: &Member<'_>) -> Option<Fault> {
    match (own, base) {
        (Member::Method(method), Member::Method(base)) if !accepts_calls_of(method, base) => {
            Some(Fault::Both("override"))
        }
        (Member::Method(method), Member::Method(base)) => (!keeps_names_and_defaults(method, base)).then_some(METHOD),
        (Member::Method(_), Member::Property { .. }) | (Member::Property { .. }, Member::Method(_)) => {
            Some(Fault::Both("override"))
        }
        (Member::Property { has_setter: false }, Member::Property { has_setter: true }) => Some(METHOD),
        (Member::Variable(_), Member::Property { .. }) => Some(METHOD),
        (Member::Property { .. }, Member::Variable(Some(_))) => Some(VARIABLE),
        (Member::Variable(Some(own)), Member::Variable(Some(base))) => (own != base).then_some(VARIABLE),
        _ => None,
    }
}

fn has(function: &Function, kind: ParameterKind) -> bool {
    function.parameters.iter().any(|parameter| parameter.kind == kind)
}

fn takes_anything(function: &Function) -> bool {
    has(function, ParameterKind::VarPositional) && has(function, ParameterKind::VarKeyword)
}

fn positional(function: &Function) -> impl Iterator<Item = &Parameter> + Clone {
    let receiver = usize::from(!has_decorator(function, &["staticmethod"]));
    function.parameters.iter().skip(receiver).filter(|parameter| is_positional(parameter.kind))
}

fn named<'f>(function: &'f Function, name: &str) -> Option<&'f Parameter> {
    function.parameters.iter().find(|parameter| parameter.name == name)
}

/// Whether every call that suits `base` suits `method`, going by the number and the kinds of their parameters.
fn accepts_calls_of(method: &Function, base: &Function) -> bool {
    // Checkers read a base's lone `*args, **kwargs` as "any signature".
    if takes_anything(base) && base.parameters.len() <= 3 {
        return true;
    }
    let required = |function| positional(function).filter(|parameter| parameter.default.is_none()).count();
    let is_kept = |parameter: &Parameter| match parameter.kind {
        ParameterKind::KeywordOnly => {
            named(method, &parameter.name).is_some() || has(method, ParameterKind::VarKeyword)
        }
        kind @ (ParameterKind::VarPositional | ParameterKind::VarKeyword) => has(method, kind),
        _ => true,
    };
    let is_new_demand = |it: &Parameter| {
        let was_required = named(base, &it.name).is_some_and(|old| old.default.is_none());
        it.kind == ParameterKind::KeywordOnly && it.default.is_none() && !was_required
    };
    required(method) <= required(base)
        && (positional(method).count() >= positional(base).count() || takes_anything(method))
        && base.parameters.iter().all(is_kept)
        && !moves_a_parameter(method, base)
        && !method.parameters.iter().any(is_new_demand)
}

/// Whether a parameter of `base` has another position in `method`.
fn moves_a_parameter(method: &Function, base: &Function) -> bool {
    let is_elsewhere = |(at, old): (usize, &Parameter)| {
        let position = positional(method).position(|own| own.name == old.name);
        old.kind == ParameterKind::PositionalOrKeyword && position.is_some_and(|position| position != at)
    };
    !is_dunder(&base.name) && positional(base).enumerate().any(is_elsewhere)
}

/// pyright also asks that an argument may still be given by the same keyword, and left out as before.
fn keeps_names_and_defaults(method: &Function, base: &Function) -> bool {
    let is_kept = |(own, old): (&Parameter, &Parameter)| {
        let has_keyword =
            old.kind != ParameterKind::PositionalOnly && !old.name.starts_with('_') && !is_dunder(&base.name);
        let keeps_keyword = own.name == old.name && own.kind != ParameterKind::PositionalOnly;
        (keeps_keyword || !has_keyword) && (own.default.is_some() || old.default.is_none())
    };
    positional(method).zip(positional(base)).all(is_kept)
}
