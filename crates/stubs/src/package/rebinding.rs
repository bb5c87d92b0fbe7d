//! What a stub declares for a name that is bound more than once.

use std::sync::Arc;

use lockstep_python::{Binding, Expr, Function, Import, Literal, Module};

use super::meaning::{has_decorator, is_accessor};
use super::scope::{Definition, Flags, Path};
use crate::imports::is_private;
use crate::print::any_part;

/// What a further binding of a name does to an earlier definition whose branch overlaps its own.
enum Effect {
    /// It is one more overload, accessor, assignment or import of the definition.
    Joins,
    /// It is the function behind the overloads.
    Implements(Arc<Function>),
    /// Both are declared.
    StandsBeside,
    GivesWay,
    Replaces,
}

/// A binding of a name that is already defined.
pub(super) struct Rebinding<'a> {
    pub(super) module: &'a Module,
    pub(super) binding: &'a Binding,
    pub(super) flags: Flags,
    pub(super) path: &'a Path,
}

impl Definition {
    /// Whether it now stands for `new` too. If not, it is emptied unless the two can stand side by side.
    pub(super) fn absorbs(&mut self, new: &Rebinding<'_>) -> bool {
        self.flags.is_for_checkers &= new.flags.is_for_checkers;
        let effect = self.effect_of_continuation(new).unwrap_or_else(|| {
            self.flags.has_substitute |= !matches!(new.binding, Binding::Import(_));
            let is_other_arm = self.flags.is_undecided && new.flags.is_fallback && !new.flags.is_hidden;
            self.flags.is_ambiguous |= is_other_arm && differ_in_shape(new.module, &self.bindings[0], new.binding);
            self.effect_of_conflict(new)
        });
        match &effect {
            Effect::Joins => self.bindings.push(new.binding.clone()),
            Effect::Implements(function) => self.implementation = Some(function.clone()),
            Effect::Replaces => self.bindings.clear(),
            Effect::StandsBeside | Effect::GivesWay => {}
        }
        !matches!(effect, Effect::StandsBeside | Effect::Replaces)
    }

    /// The effect of a binding that belongs with this definition, if `new` does.
    fn effect_of_continuation(&self, new: &Rebinding<'_>) -> Option<Effect> {
        let is_overload = |function: &Function| has_decorator(function, &["overload"]);
        let is_plain = |import: &Import| import.name.is_none() && import.alias.is_none();
        let in_its_branch = || if self.path == *new.path { Effect::Joins } else { Effect::StandsBeside };
        match (&self.bindings[0], new.binding) {
            (Binding::Function(first), Binding::Function(next))
                if is_overload(first) && self.implementation.is_none() =>
            {
                let is_other_arm = self.path == *new.path && new.flags.is_fallback && !self.flags.is_fallback;
                if is_overload(next) {
                    (!is_other_arm).then(in_its_branch)
                } else {
                    Some(Effect::Implements(next.clone()))
                }
            }
            (Binding::Function(_), Binding::Function(next)) => is_accessor(next).then_some(Effect::Joins),
            (Binding::Import(first), Binding::Import(next)) => (is_plain(first) && is_plain(next)).then(in_its_branch),
            (Binding::Assign(_) | Binding::Other(_), Binding::Assign(_) | Binding::Other(_)) => {
                (!new.flags.is_hidden && new.path.starts_with(&self.path)).then_some(Effect::Joins)
            }
            _ => None,
        }
    }

    /// Which of two unrelated bindings is declared.
    fn effect_of_conflict(&self, new: &Rebinding<'_>) -> Effect {
        let (first, is_narrower) = (&self.bindings[0], new.path.len() > self.path.len());
        let is_declaration = first.is_annotation_only() && !matches!(new.binding, Binding::Class(_));
        let stays = match new.binding {
            _ if is_narrower && is_placeholder(first) => return Effect::Joins,
            _ if is_narrower || is_declaration || new.flags.is_hidden => true,
            _ if is_placeholder(first) && !is_placeholder(new.binding) => false,
            Binding::Assign(assign) => {
                new.flags.is_conditional
                    || is_placeholder(new.binding)
                    || assign.value.as_ref().is_none_or(|value| wraps(value, &self.name))
            }
            Binding::Other(_) => true,
            _ => new.flags.is_fallback,
        };
        if stays { Effect::GivesWay } else { Effect::Replaces }
    }
}

/// Whether a caller can do something with the class or function `other` that `first` does not allow.
fn differ_in_shape(module: &Module, first: &Binding, other: &Binding) -> bool {
    match (first, other) {
        (Binding::Function(first), Binding::Function(other)) => {
            let parameters = |function: &Function| {
                Vec::from_iter(function.parameters.iter().map(|it| (it.name.clone(), it.kind, it.default.is_some())))
            };
            parameters(first) != parameters(other)
        }
        (Binding::Class(first), Binding::Class(other)) => {
            let is_lacking = |name: &str| match (first.bindings.get(name), other.bindings.get(name)) {
                _ if is_private(name) => false,
                (Some(ours), Some(theirs)) => differ_in_shape(module, ours, theirs),
                (ours, _) => ours.is_none(),
            };
            let has_base = |base: &Expr| first.bases.iter().any(|it| module.text(it.span) == module.text(base.span));
            other.bindings.names().any(is_lacking) || !other.bases.iter().all(has_base)
        }
        _ => false,
    }
}

/// `name = None`, with no annotation.
fn is_placeholder(binding: &Binding) -> bool {
    matches!(binding, Binding::Assign(assign)
        if assign.annotation.is_none() && assign.value.as_ref().and_then(Expr::as_literal) == Some(&Literal::None))
}

/// `name = wrap(name)` keeps the shape of what it wraps, unless it makes a method of another kind.
fn wraps(value: &Expr, name: &str) -> bool {
    let is_descriptor = matches!(value.head().as_name(), Some("property" | "staticmethod" | "classmethod"));
    !is_descriptor && any_part(value, &mut |part| part.as_name() == Some(name))
}
