//! Facts about a function's body. Nested functions, classes and lambdas do not count.

use lockstep_core::Span;

/// An expression that is well formed but has no tree yet: [`Module::expr`](crate::Module::expr) builds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deferred {
    /// Where it is written.
    pub span: Span,
}

/// What a function's body does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// The value of each `return`; `None` for a bare one.
    pub returns: Vec<Option<Deferred>>,
    /// Each `yield`. The function is a generator if there is any.
    pub yields: Vec<Yield>,
    /// The exception of each `raise`; `None` for a bare one.
    pub raises: Vec<Option<Deferred>>,
    /// Each store to an attribute of the first parameter, such as `self.x = x`.
    pub attributes: Vec<Store>,
    /// Each binding of a name, by assignment, loop, import, `def` and so on. Parameters are not listed.
    pub locals: Vec<Store>,
    /// The names in its `global` and `nonlocal` statements.
    pub globals: Vec<Span>,
    /// Whether the end of the body may be reached, so that `None` is returned. Calls are taken to return.
    pub falls_through: bool,
    /// Whether it holds nothing but a docstring, `pass` or `...`.
    pub is_empty: bool,
}

/// A `yield` or a `yield from`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Yield {
    /// What is yielded, or yielded from.
    pub value: Option<Deferred>,
    /// Whether it is `yield from`.
    pub is_from: bool,
    /// Whether it is a whole statement, so that what is sent in is ignored.
    pub is_statement: bool,
}

/// One store to a name or to an attribute.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Store {
    /// The name, or the attribute's name: [`Module::text`](crate::Module::text) gives it.
    pub name: Span,
    /// The annotation, in `x: T = value` or `x: T`.
    pub annotation: Option<Deferred>,
    /// What stands after `=` or `+=`. `None` for unpacking, loops, `with` and so on.
    pub value: Option<Deferred>,
    /// Whether it is `+=` or the like.
    pub is_augmented: bool,
    /// Whether it stands inside a compound statement, and so may not run.
    pub is_conditional: bool,
}
