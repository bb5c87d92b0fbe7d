//! Functions and classes.

use lockstep_core::Span;
use serde::Serialize;

use crate::{Bindings, Body, Expr, Keyword, Stmt};

/// A function or method that a module or class body defines.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Function {
    /// From `def` or `async` to the end of the body.
    pub span: Span,
    /// From `def` or `async` to the colon, inclusive.
    pub header: Span,
    /// Its name.
    pub name: String,
    /// Where the name is written.
    pub name_span: Span,
    /// Whether it is `async def`.
    pub is_async: bool,
    /// Its decorators, outermost first, without the `@`.
    pub decorators: Vec<Expr>,
    /// What stands in square brackets after the name.
    pub type_parameters: Vec<TypeParameter>,
    /// All its parameters, in the order written.
    pub parameters: Vec<Parameter>,
    /// The annotation after `->`.
    pub returns: Option<Expr>,
    /// Its docstring.
    pub docstring: Option<Docstring>,
    /// What its body does.
    pub body: Body,
}

/// A parameter of a function or a lambda.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// From the name to the end of the default, without any `*`.
    pub span: Span,
    /// Its name, as written.
    pub name: String,
    /// How arguments reach it.
    pub kind: ParameterKind,
    /// Its annotation.
    pub annotation: Option<Expr>,
    /// Its default.
    pub default: Option<Expr>,
}

/// The kinds of `inspect.Parameter`, in the order in which they may appear.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    /// Before `/`.
    PositionalOnly,
    /// An ordinary parameter.
    PositionalOrKeyword,
    /// `*args`
    VarPositional,
    /// After `*` or `*args`.
    KeywordOnly,
    /// `**kwargs`
    VarKeyword,
}

/// `T`, `T: bound = default`, `*Ts` or `**P`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TypeParameter {
    /// All of it, with stars, bound and default.
    pub span: Span,
    /// Its name.
    pub name: String,
    /// 0 for a `TypeVar`, 1 for a `TypeVarTuple`, 2 for a `ParamSpec`.
    pub stars: u8,
    /// Its bound, or the tuple of its constraints.
    pub bound: Option<Expr>,
    /// Its default.
    pub default: Option<Expr>,
}

/// A class that a module or class body defines.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Class {
    /// From `class` to the end of the body.
    pub span: Span,
    /// From `class` to the colon, inclusive.
    pub header: Span,
    /// Its name.
    pub name: String,
    /// Where the name is written.
    pub name_span: Span,
    /// Its `__qualname__`, such as `Outer.Inner`.
    pub qualname: String,
    /// Its decorators, outermost first, without the `@`.
    pub decorators: Vec<Expr>,
    /// What stands in square brackets after the name.
    pub type_parameters: Vec<TypeParameter>,
    /// Its bases, as written.
    pub bases: Vec<Expr>,
    /// `metaclass=...` and the like.
    pub keywords: Vec<Keyword>,
    /// Its docstring.
    pub docstring: Option<Docstring>,
    /// Its statements.
    pub body: Vec<Stmt>,
    /// The names that its body binds or annotates.
    pub bindings: Bindings,
}

/// A docstring. [`Module::docstring_value`](crate::Module::docstring_value) decodes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Docstring {
    /// The literal, with its prefix and quotes.
    pub span: Span,
}

impl Class {
    /// The value of the class keyword `name`.
    pub fn keyword(&self, name: &str) -> Option<&Expr> {
        Keyword::find(&self.keywords, name)
    }
}
