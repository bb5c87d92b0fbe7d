//! Which of the bindings in a module or class body a stub declares, and in which branch.
//!
//! A stub may define a name once for each platform and version. Every other branch is flattened.

use std::sync::Arc;

use lockstep_core::Span;
use lockstep_python::{Binding, Branch, Expr, ExprKind, Function, Literal, Module, Operator, Project, Stmt, StmtKind};
use rustc_hash::FxHashMap;

use super::conditions::Condition;
use super::model::{Arm, Statement};
use super::rebinding::Rebinding;
use crate::imports::is_dunder;

/// The tests that lead to a statement, each as an index into the scope's conditions and whether it held.
pub(super) type Path = Vec<(usize, bool)>;

pub(super) struct Definition {
    pub(super) name: String,
    /// One binding, or else the overloads or accessors of a function, the assignments of a variable, or the
    /// imports of one package's modules.
    pub(super) bindings: Vec<Binding>,
    pub(super) path: Path,
    pub(super) flags: Flags,
    /// The function behind overloads.
    pub(super) implementation: Option<Arc<Function>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    /// Under `if TYPE_CHECKING`, with no other binding for run time.
    pub(super) is_for_checkers: bool,
    /// In a `try`, or under a test that only running can settle. An import there may be of something optional.
    pub(super) is_conditional: bool,
    /// In an arm of an `if` that only running can settle.
    pub(super) is_undecided: bool,
    /// Another such arm defines it in another shape, so that either would reject correct callers.
    pub(super) is_ambiguous: bool,
    /// An import for which an assignment stands in when it fails.
    pub(super) has_substitute: bool,
    /// In an `else` or an `except`, which gives way to an earlier binding.
    pub(super) is_fallback: bool,
    /// Under `if not TYPE_CHECKING`.
    pub(super) is_hidden: bool,
}

#[derive(Default)]
pub(super) struct Scope {
    pub(super) definitions: Vec<Definition>,
    pub(super) conditions: Vec<Condition>,
    /// The tests that lead to each statement that is under any.
    pub(super) paths: FxHashMap<Span, Path>,
    /// A module's `assert sys.platform == ...`.
    pub(super) assertion: Option<Condition>,
}

impl Scope {
    pub(super) fn of(project: &Project<'_>, module: &Module, body: &[Stmt]) -> Scope {
        let (scope, by_name, path) = (Scope::default(), FxHashMap::default(), Vec::new());
        let mut walker = Walker { project, module, scope, by_name, path };
        walker.statements(body, Flags::default());
        walker.scope.definitions.retain(|definition| !definition.bindings.is_empty());
        walker.scope
    }
}

/// Puts statements, which are in source order, back under their tests.
pub(super) fn nest(placed: Vec<(&[(usize, bool)], Statement)>, conditions: &[Condition], sys: &str) -> Vec<Statement> {
    let (mut nested, mut placed) = (Vec::with_capacity(placed.len()), placed.into_iter().peekable());
    while let Some((path, statement)) = placed.next() {
        let Some(&(test, _)) = path.first() else {
            nested.push(statement);
            continue;
        };
        let is_under_test = |(path, _): &(&[(usize, bool)], _)| path.first().is_some_and(|step| step.0 == test);
        let (mut held, mut failed) = (Vec::new(), Vec::new());
        for (path, statement) in
            [(path, statement)].into_iter().chain(std::iter::from_fn(|| placed.next_if(is_under_test)))
        {
            if path[0].1 { &mut held } else { &mut failed }.push((&path[1..], statement));
        }
        let (held, mut failed) = (nest(held, conditions, sys), nest(failed, conditions, sys));
        let condition = conditions[test].clone();
        let mut arms = vec![match held.is_empty() {
            true => Arm { condition: Some(condition.negated().text(sys)), body: std::mem::take(&mut failed) },
            false => Arm { condition: Some(condition.text(sys)), body: held },
        }];
        match &mut failed[..] {
            [] => {}
            [Statement::If { arms: more }] => arms.append(more),
            _ => arms.push(Arm { condition: None, body: failed }),
        }
        nested.push(Statement::If { arms });
    }
    nested
}

/// More branches than this are flattened, so that the cost of a definition does not grow with them.
const MAX_PATH: usize = 24;

struct Walker<'a> {
    project: &'a Project<'a>,
    module: &'a Module,
    scope: Scope,
    by_name: FxHashMap<String, Vec<usize>>,
    path: Path,
}

impl Walker<'_> {
    fn statements(&mut self, statements: &[Stmt], flags: Flags) {
        for statement in statements {
            if !self.path.is_empty() {
                self.scope.paths.insert(statement.span, self.path.clone());
            }
            match &statement.kind {
                StmtKind::Import(imports) => {
                    for one in imports.iter() {
                        self.bind(one.bound_name(), Binding::Import(one.clone()), flags);
                    }
                }
                StmtKind::Assign(assign) => {
                    for target in &assign.targets {
                        match target.as_name() {
                            Some(name) => self.bind(name, Binding::Assign(assign.clone()), flags),
                            None => self.unpack(target, flags),
                        }
                    }
                }
                StmtKind::TypeAlias(alias) => self.bind(&alias.name, Binding::TypeAlias(alias.clone()), flags),
                StmtKind::Function(function) => self.bind(&function.name, Binding::Function(function.clone()), flags),
                StmtKind::Class(class) => self.bind(&class.name, Binding::Class(class.clone()), flags),
                StmtKind::If(branches) => self.branches(branches, flags),
                StmtKind::Try(attempt) => {
                    let tried = Flags { is_conditional: flags.is_conditional || !attempt.handlers.is_empty(), ..flags };
                    self.statements(&attempt.body, tried);
                    self.statements(&attempt.otherwise, tried);
                    for handler in &attempt.handlers {
                        self.statements(&handler.body, Flags { is_fallback: true, ..tried });
                    }
                    self.statements(&attempt.finally, flags);
                }
                StmtKind::Block(block) => {
                    for target in &block.targets {
                        self.unpack(target, flags);
                    }
                    self.statements(&block.body, flags);
                }
                StmtKind::Assert(test) if self.path.is_empty() && !flags.is_fallback => {
                    let condition = Condition::of(self.project, self.module, test);
                    self.scope.assertion = self.scope.assertion.take().or(condition);
                }
                _ => {}
            }
        }
    }

    fn unpack(&mut self, target: &Expr, flags: Flags) {
        match &target.kind {
            ExprKind::Name(name) => self.bind(name, Binding::Other(target.span), flags),
            ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Starred(_) => {
                target.for_each_child(|part| self.unpack(part, flags));
            }
            _ => {}
        }
    }

    fn branches(&mut self, branches: &[Branch], mut flags: Flags) {
        let depth = self.path.len();
        for Branch { test, body, .. } in branches {
            let Some(test) = test else {
                self.statements(body, flags);
                break;
            };
            match (self.never_holds(test), when_checking(test)) {
                (true, _) => {}
                (_, Some(true)) => {
                    self.statements(body, Flags { is_for_checkers: true, ..flags });
                    flags = Flags { is_fallback: true, is_hidden: true, ..flags };
                }
                (_, Some(false)) => self.statements(body, Flags { is_fallback: true, is_hidden: true, ..flags }),
                _ => match Condition::of(self.project, self.module, test) {
                    Some(condition) if self.path.len() < MAX_PATH => {
                        self.scope.conditions.push(condition);
                        let index = self.scope.conditions.len() - 1;
                        self.path.push((index, true));
                        self.statements(body, flags);
                        self.path.pop();
                        self.path.push((index, false));
                    }
                    _ => {
                        (flags.is_conditional, flags.is_undecided) = (true, true);
                        self.statements(body, flags);
                        flags.is_fallback = true;
                    }
                },
            }
        }
        self.path.truncate(depth);
    }

    /// `if __name__ == "__main__"`, which an import does not enter.
    fn never_holds(&self, test: &Expr) -> bool {
        let (left, rest) = match &test.kind {
            ExprKind::Boolean(Operator::And, parts) => return parts.iter().any(|part| self.never_holds(part)),
            ExprKind::Compare(left, rest) => (left, rest),
            _ => return false,
        };
        let [(Operator::Eq, right)] = &rest[..] else { return false };
        [(&**left, right), (right, left)]
            .iter()
            .any(|(a, b)| a.as_name() == Some("__name__") && b.as_str() == Some("__main__"))
    }

    fn bind(&mut self, name: &str, binding: Binding, mut flags: Flags) {
        let definitions = &mut self.scope.definitions;
        let earlier = match self.by_name.get_mut(name) {
            Some(earlier) => earlier,
            None if flags.is_hidden && is_dunder(name) => return,
            None => self.by_name.entry(name.to_owned()).or_default(),
        };
        let overlaps = |path: &Path| path.starts_with(&self.path) || self.path.starts_with(path);
        // One star import does not replace another.
        let compared = if name == "*" { 0 } else { MAX_PATH };
        for &index in earlier.iter().rev().take(compared) {
            let old = &mut definitions[index];
            flags.has_substitute |= matches!(old.bindings.first(), Some(Binding::Assign(_)));
            if !old.bindings.is_empty()
                && overlaps(&old.path)
                && old.absorbs(&Rebinding { module: self.module, binding: &binding, flags, path: &self.path })
            {
                return;
            }
        }
        earlier.push(definitions.len());
        let path = self.path.clone();
        definitions.push(Definition {
            name: name.to_owned(),
            bindings: vec![binding],
            path,
            flags,
            implementation: None,
        });
    }
}

fn when_checking(test: &Expr) -> Option<bool> {
    match &test.kind {
        ExprKind::Unary(Operator::Not, inner) => when_checking(inner).map(|holds| !holds),
        ExprKind::Boolean(operator, parts) => {
            let deciding = *operator == Operator::Or;
            parts.iter().any(|part| when_checking(part) == Some(deciding)).then_some(deciding)
        }
        // Code for Python 2 hid its imports for type comments so.
        ExprKind::Literal(Literal::Bool(false)) => Some(true),
        _ => matches!(test.last_name(), Some("TYPE_CHECKING" | "MYPY")).then_some(true),
    }
}
