//! The types that source makes certain without an annotation. Everything else is [`Type::Unknown`].

mod annotation;
mod decorator;
mod docstring;
mod expression;
mod hook;
mod index;
mod local;
mod member;
mod parameter;
mod result;
mod standard;
mod survey;
mod types;
mod usage;
mod variable;

use lockstep_core::{Budget, Span};
use lockstep_python::{ClassRef, Function, Module, Project};

pub(super) use self::index::Index;
pub(super) use self::types::Type;
use super::meaning::ancestors;

/// How many names, attributes and calls may be followed one within another.
const MAX_DEPTH: usize = 6;
/// How many expressions may be looked at, other than those that the question is about.
const MAX_STEPS: usize = 300;

/// Where an expression is written.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) module: &'a Module,
    pub(super) class: Option<&'a ClassRef>,
    pub(super) function: Option<&'a Function>,
}

impl<'a> Place<'a> {
    pub(super) fn top(module: &'a Module) -> Self {
        Place { module, class: None, function: None }
    }

    pub(super) fn body(class: &'a ClassRef) -> Self {
        Place { module: &class.module, class: Some(class), function: None }
    }

    pub(super) fn inside(self, function: &'a Function) -> Self {
        Place { function: Some(function), ..self }
    }
}

/// One question. Its budget is its own, so the answer does not depend on what was asked before.
pub(super) struct Query<'a> {
    project: &'a Project<'a>,
    index: &'a Index,
    budget: Budget,
    /// The members whose types are being worked out, each by its class and name.
    open: Vec<(Span, String)>,
}

impl<'a> Query<'a> {
    pub(super) fn new(project: &'a Project<'a>, index: &'a Index) -> Self {
        Query { project, index, budget: Budget::new(MAX_DEPTH, MAX_STEPS), open: Vec::new() }
    }

    /// A question on the side, with steps of its own.
    fn apart(&self) -> Self {
        let budget = Budget::new(self.budget.depth_left().saturating_sub(1), MAX_STEPS);
        Query { budget, ..Query::new(self.project, self.index) }
    }

    /// Whether it is still at the declaration that the question is about.
    fn is_at_top(&self) -> bool {
        self.budget.depth_left() == MAX_DEPTH
    }

    /// Whether every value of the type `narrow` is certainly one of `wide`. Unknown type arguments fit anything.
    fn fits(&self, narrow: &Type, wide: &Type) -> bool {
        let argument_fits = |(narrow, wide): (&Type, &Type)| narrow == wide || [narrow, wide].contains(&&Type::Unknown);
        let member_fits = |narrow: &Type, wide: &Type| match (narrow, wide) {
            (Type::Unknown, _) => false,
            (_, Type::Standard("object", _)) | (Type::Standard("int", _), Type::Standard("float", _)) => true,
            (Type::Standard(name, arguments), Type::Standard(other, others)) if name == other => {
                arguments.len() == others.len() && arguments.iter().zip(others).all(argument_fits)
            }
            (Type::Instance(class) | Type::Receiver(class), Type::Instance(base)) => {
                class == base || ancestors(self.project, class).contains(base)
            }
            _ => narrow == wide,
        };
        narrow.members().iter().all(|narrow| wide.members().iter().any(|wide| member_fits(narrow, wide)))
    }

    /// Looks at another declaration, unless the question has gone too far.
    fn follow(&mut self, work: impl FnOnce(&mut Self) -> Type) -> Type {
        if self.budget.enter().is_err() {
            return Type::Unknown;
        }
        let ty = work(self);
        self.budget.leave();
        ty
    }

    /// Counts work done elsewhere, and says whether there was budget for it.
    fn spend(&mut self, steps: usize) -> bool {
        self.is_at_top() || self.budget.spend(steps).is_ok()
    }
}
