//! What each name of a body is bound to, at each point of it.

use std::sync::Arc;

use indexmap::IndexMap;
use lockstep_core::Span;
use rustc_hash::FxBuildHasher;

use crate::{Assign, Branch, Class, Expr, ExprKind, Function, Import, Operator, Stmt, StmtKind, TypeAlias};

/// What binds a name.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Binding {
    /// An import, other than `*`.
    Import(Arc<Import>),
    /// `class`
    Class(Arc<Class>),
    /// `def`
    Function(Arc<Function>),
    /// An assignment of which the name is a whole target, or an annotation alone.
    Assign(Arc<Assign>),
    /// `type`
    TypeAlias(Arc<TypeAlias>),
    /// Unpacking, a loop, `with ... as`, a capture or a parameter. The span is the name's.
    Other(Span),
}

impl Binding {
    /// Where it is written.
    pub fn span(&self) -> Span {
        match self {
            Self::Import(import) => import.span,
            Self::Class(class) => class.span,
            Self::Function(function) => function.span,
            Self::Assign(assign) => assign.span,
            Self::TypeAlias(alias) => alias.span,
            Self::Other(span) => *span,
        }
    }

    /// Whether it is `name: T`, which declares the name and gives it no value.
    pub fn is_annotation_only(&self) -> bool {
        matches!(self, Self::Assign(assign) if assign.value.is_none())
    }
}

/// The names that a body binds, in its branches and blocks too.
///
/// A later binding replaces an earlier one, except that the first arm of an `if` or a `try` wins over its other
/// arms, and `TYPE_CHECKING` is taken to be true.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bindings {
    names: IndexMap<Box<str>, History, FxBuildHasher>,
    pub(crate) star_imports: Vec<Arc<Import>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct History {
    bindings: Vec<Binding>,
    /// Empty while there is just one binding.
    changes: Vec<Change>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Change {
    /// The state from the end of the statement.
    state: State,
    /// The end of its arm, if it loses to an earlier one.
    until: u32,
    /// The state after `until`.
    afterwards: State,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct State {
    since: u32,
    /// An index into the bindings, or `None` after `del`.
    binding: Option<u32>,
}

impl Bindings {
    /// Every binding of `name` in source order: overloads, branches and rebindings.
    pub fn all(&self, name: &str) -> &[Binding] {
        self.names.get(name).map_or(&[], |history| &history.bindings)
    }

    /// The binding that counts at the end of the body. `None` if there is none, or after `del`.
    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.at(name, u32::MAX)
    }

    /// The names, deleted ones too, in the order of their first bindings.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(|name| &**name)
    }

    /// The binding that counts when the body has run up to `offset`.
    pub(crate) fn at(&self, name: &str, offset: u32) -> Option<&Binding> {
        let history = self.names.get(name)?;
        if history.changes.is_empty() {
            return history.bindings.first().filter(|only| only.span().end <= offset);
        }
        let passed = history.changes.partition_point(|change| change.state.since <= offset);
        let change = history.changes[..passed].last()?;
        let state = if offset < change.until { change.state } else { change.afterwards };
        history.bindings.get(state.binding? as usize)
    }

    /// `parameters` are bound before `body` runs.
    pub(crate) fn of(parameters: &[crate::Parameter], body: &[Stmt]) -> Self {
        let mut collector = Collector::default();
        for parameter in parameters {
            collector.bind(&parameter.name, Binding::Other(parameter.span));
        }
        collector.statements(body);
        collector.bindings
    }
}

/// An arm whose bindings do not replace those made at `protected` offsets.
struct Arm {
    protected: std::ops::Range<u32>,
    end: u32,
}

#[derive(Default)]
struct Collector {
    bindings: Bindings,
    arms: Vec<Arm>,
}

impl Collector {
    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Import(imports) => {
                    for import in imports {
                        if import.is_star() {
                            self.bindings.star_imports.push(import.clone());
                        } else {
                            self.bind(import.bound_name(), Binding::Import(import.clone()));
                        }
                    }
                }
                StmtKind::Assign(assign) => {
                    for target in &assign.targets {
                        match target.as_name() {
                            Some(name) => self.bind(name, Binding::Assign(assign.clone())),
                            None => self.bind_unpacked(target, assign.span.end),
                        }
                    }
                }
                StmtKind::TypeAlias(alias) => self.bind(&alias.name, Binding::TypeAlias(alias.clone())),
                StmtKind::Function(function) => self.bind(&function.name, Binding::Function(function.clone())),
                StmtKind::Class(class) => self.bind(&class.name, Binding::Class(class.clone())),
                StmtKind::If(branches) => self.branches(branches, statement.span.start),
                StmtKind::Try(attempt) => {
                    self.statements(&attempt.body);
                    for handler in &attempt.handlers {
                        self.arm(&handler.body, statement.span.start);
                    }
                    self.statements(&attempt.otherwise);
                    self.statements(&attempt.finally);
                }
                StmtKind::Block(block) => {
                    for target in &block.targets {
                        self.bind_unpacked(target, statement.span.start);
                    }
                    self.statements(&block.body);
                }
                StmtKind::Delete(targets) => {
                    for target in targets {
                        for_each_name(target, &mut |name, _| self.change(name, None, statement.span.end));
                    }
                }
                _ => {}
            }
        }
    }

    fn branches(&mut self, branches: &[Branch], mut protected_from: u32) {
        for branch in branches {
            let value = branch.test.as_ref().and_then(value_when_type_checking);
            if value == Some(false) {
                self.arm(&branch.body, 0);
                if protected_from != 0 {
                    protected_from = branch.body.last().map_or(protected_from, |last| last.span.end + 1);
                }
            } else {
                self.arm(&branch.body, protected_from);
            }
            if value == Some(true) {
                protected_from = 0;
            }
        }
    }

    fn arm(&mut self, body: &[Stmt], protected_from: u32) {
        let (Some(first), Some(last)) = (body.first(), body.last()) else { return };
        self.arms.push(Arm { protected: protected_from..first.span.start, end: last.span.end });
        self.statements(body);
        self.arms.pop();
    }

    fn bind_unpacked(&mut self, target: &Expr, since: u32) {
        for_each_name(target, &mut |name, span| self.change(name, Some(Binding::Other(span)), since));
    }

    fn bind(&mut self, name: &str, binding: Binding) {
        let since = binding.span().end;
        self.change(name, Some(binding), since);
    }

    fn change(&mut self, name: &str, binding: Option<Binding>, since: u32) {
        let Some(history) = self.bindings.names.get_mut(name) else {
            if let Some(binding) = binding {
                self.bindings.names.insert(name.into(), History { bindings: vec![binding], changes: Vec::new() });
            }
            return;
        };
        if history.changes.is_empty() {
            let state = State { since: history.bindings[0].span().end, binding: Some(0) };
            history.changes.push(Change { state, until: 0, afterwards: state });
        }
        let state = State { since, binding: binding.is_some().then_some(history.bindings.len() as u32) };
        let winner = history.changes[history.changes.len() - 1].afterwards;
        let lost_in =
            self.arms.iter().rev().find(|arm| winner.binding.is_some() && arm.protected.contains(&winner.since));
        history.changes.push(match lost_in {
            Some(arm) => Change { state, until: arm.end, afterwards: winner },
            None => Change { state, until: 0, afterwards: state },
        });
        history.bindings.extend(binding);
    }
}

pub(crate) fn for_each_name(target: &Expr, visit: &mut impl FnMut(&str, Span)) {
    match &target.kind {
        ExprKind::Name(name) => visit(name, target.span),
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            for item in items.iter() {
                for_each_name(item, visit);
            }
        }
        ExprKind::Starred(inner) => for_each_name(inner, visit),
        _ => {}
    }
}

pub(crate) fn value_when_type_checking(test: &Expr) -> Option<bool> {
    match &test.kind {
        ExprKind::Unary(Operator::Not, operand) => value_when_type_checking(operand).map(|value| !value),
        _ => (test.last_name() == Some("TYPE_CHECKING")).then_some(true),
    }
}
