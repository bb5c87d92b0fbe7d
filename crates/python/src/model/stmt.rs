//! The statements of module and class bodies.

use std::sync::Arc;

use lockstep_core::Span;

use crate::{Class, Expr, Function, Operator, TypeParameter};

/// A statement of a module or class body. `pass` and docstrings are left out.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Stmt {
    /// Where it is written. A definition starts after its decorators.
    pub span: Span,
    /// What it is.
    pub kind: StmtKind,
}

/// The forms of statement.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum StmtKind {
    /// `import a.b, c as d` or `from .m import x, y`: one entry for each name.
    Import(Vec<Arc<Import>>),
    /// `a = b = value`, `a: T = value` or `a: T`.
    Assign(Arc<Assign>),
    /// `target += value`, and the like.
    AugAssign(Arc<Expr>, Operator, Arc<Expr>),
    /// `type Name[T] = value`
    TypeAlias(Arc<TypeAlias>),
    /// `def` or `async def`.
    Function(Arc<Function>),
    /// `class`
    Class(Arc<Class>),
    /// `if`, each `elif`, and `else`, side by side.
    If(Vec<Branch>),
    /// `try`
    Try(Box<Try>),
    /// `with`, `for`, `while` or `match`.
    Block(Box<Block>),
    /// `del a, b`
    Delete(Vec<Expr>),
    /// An expression alone: a call such as `__all__.append("x")`, or a string that documents the line above.
    Expr(Expr),
    /// `assert test`
    Assert(Expr),
    /// `raise`
    Raise,
    /// `global`, `break`, and so on.
    Other,
}

/// One imported name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import {
    /// The span of `name as alias`.
    pub span: Span,
    /// The number of leading dots.
    pub level: u32,
    /// `a.b` in `import a.b` and in `from ..a.b import x`. Empty in `from . import x`.
    pub module: String,
    /// `x` or `*` in `from m import x`. `None` in `import m`.
    pub name: Option<String>,
    /// The name after `as`.
    pub alias: Option<String>,
}

/// An assignment, an annotation, or both.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Assign {
    /// The whole statement.
    pub span: Span,
    /// One target for each `=`. An annotated assignment has exactly one.
    pub targets: Vec<Expr>,
    /// The annotation, as written: see [`Module::parse_quoted`](crate::Module::parse_quoted).
    pub annotation: Option<Expr>,
    /// `None` only in `a: T`.
    pub value: Option<Expr>,
}

/// `type Name[T] = value`
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TypeAlias {
    /// The whole statement.
    pub span: Span,
    /// The alias.
    pub name: String,
    /// What stands in square brackets after the name.
    pub type_parameters: Vec<TypeParameter>,
    /// The type it names.
    pub value: Expr,
}

/// One arm of an `if`, or one `except` clause.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// The condition, or the exception type. `None` for `else` and for a bare `except`.
    pub test: Option<Expr>,
    /// Its statements.
    pub body: Vec<Stmt>,
}

/// A `try` statement.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Try {
    /// What is tried.
    pub body: Vec<Stmt>,
    /// The `except` clauses.
    pub handlers: Vec<Branch>,
    /// The `else` clause.
    pub otherwise: Vec<Stmt>,
    /// The `finally` clause.
    pub finally: Vec<Stmt>,
}

/// A compound statement whose header is not modelled.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Which statement it is.
    pub kind: BlockKind,
    /// What its header binds: loop variables, `as` targets, captures.
    pub targets: Vec<Expr>,
    /// The statements of all its clauses, in order.
    pub body: Vec<Stmt>,
}

/// The kinds of [`Block`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockKind {
    /// `with`: its body runs once.
    With,
    /// `for`
    For,
    /// `while`
    While,
    /// `match`
    Match,
}

impl Import {
    /// The name that it binds: `a` for `import a.b`, and `*` for a star import.
    pub fn bound_name(&self) -> &str {
        let first_part = || self.module.split('.').next().unwrap_or_default();
        self.alias.as_deref().or(self.name.as_deref()).unwrap_or_else(first_part)
    }

    /// Whether it is `from m import *`.
    pub fn is_star(&self) -> bool {
        self.name.as_deref() == Some("*")
    }
}

impl Assign {
    /// The target, if there is just one and it is a bare name.
    pub fn name(&self) -> Option<&str> {
        match self.targets.as_slice() {
            [target] => target.as_name(),
            _ => None,
        }
    }
}

impl Stmt {
    /// Calls `visit` on each of `statements` and on those in their branches and blocks, in source order.
    /// It does not enter classes.
    pub fn walk<'a>(statements: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for statement in statements {
            visit(statement);
            match &statement.kind {
                StmtKind::If(branches) => {
                    for branch in branches.iter() {
                        Self::walk(&branch.body, visit);
                    }
                }
                StmtKind::Try(attempt) => {
                    Self::walk(&attempt.body, visit);
                    for handler in &attempt.handlers {
                        Self::walk(&handler.body, visit);
                    }
                    Self::walk(&attempt.otherwise, visit);
                    Self::walk(&attempt.finally, visit);
                }
                StmtKind::Block(block) => Self::walk(&block.body, visit),
                _ => {}
            }
        }
    }
}
