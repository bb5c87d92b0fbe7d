//! Every function and lambda of a file, with what its names refer to.

mod edits;
mod expressions;
mod table;
mod walk;

use std::sync::Arc;

use lockstep_core::{Source, Span};
use serde::Serialize;

pub(crate) use self::edits::{Edit, EditKind, Edits};
use crate::lower::{Frames, lower_module};
use crate::syntax::{self, Detail, SyntaxError};
use crate::{Class, Expr, Operator, Parameter};

/// The functions, lambdas and classes of a file, nested ones included. [`Module::scopes`](crate::Module::scopes)
/// gives it.
#[derive(Debug)]
pub struct Scopes {
    functions: Vec<FunctionScope>,
    pub(crate) frames: Frames,
    pub(crate) edits: Edits,
}

/// A function or a lambda, and what its body does. Comprehensions count as part of it; nested definitions do not.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FunctionScope {
    /// Its `__qualname__`, such as `Net.construct` or `outer.<locals>.<lambda>`.
    pub qualname: String,
    /// From `def`, `async` or `lambda` to the end.
    pub span: Span,
    /// Whether it is `async def`.
    pub is_async: bool,
    /// Its parameters, in the order written.
    pub parameters: Vec<Parameter>,
    /// CPython's `co_freevars`: what it, or anything inside it, takes from functions around it. Sorted and mangled.
    pub closure: Vec<String>,
    /// The nearest class around it, which `super()` starts after.
    pub class: Option<Arc<Class>>,
    /// Each name that it reads, writes or deletes, in source order.
    pub names: Vec<NameUse>,
    /// Each call of `super`.
    pub super_calls: Vec<SuperCall>,
    /// Each statement of the form `receiver.method(...)`.
    pub method_statements: Vec<MethodStatement>,
    /// Each operator, with the span of its operation. `+=` counts as `+`.
    pub operators: Vec<(Operator, Span)>,
    /// Each statement and expression, before its parts.
    pub nodes: Vec<Node>,
}

/// One occurrence of a name, with any attributes after it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NameUse {
    /// The name, mangled if it is private to a class.
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    /// `b` and `c` in `a.b.c`, mangled likewise, each with the span from the name up to it.
    pub attributes: Vec<(String, Span)>,
    /// Whether the whole chain is assigned to or deleted, rather than read.
    pub is_store: bool,
    /// Where the name is bound. What only an `import *` binds is unknown here: [`inspect`](crate::inspect) follows it.
    pub scope: NameScope,
    /// Whether it is the first parameter of a method, as `self` is.
    pub is_receiver: bool,
    /// Whether an import, a `def` or a `class` inside a function binds it.
    pub(crate) is_local_definition: bool,
}

/// Where a name is bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NameScope {
    /// In the function itself, or in one of its comprehensions.
    Local,
    /// In a function around it, or as a type parameter.
    Closure,
    /// At the top level of the module.
    Module,
    /// In `builtins`.
    Builtin,
    /// Nowhere that can be seen.
    Unknown,
}

/// `super()` or `super(Class, instance)`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SuperCall {
    /// The call.
    pub span: Span,
    /// Its first argument.
    pub class: Option<Expr>,
    /// The attribute that is taken from it, mangled.
    pub attribute: Option<String>,
}

/// A statement that calls a method and drops the result, such as `xs.append(x)`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MethodStatement {
    /// The call.
    pub span: Span,
    /// What stands before the dot.
    pub receiver: Span,
    /// The method's name.
    pub method: String,
}

/// A statement or an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// Where it is written.
    pub span: Span,
    /// The name of its class in Python's `ast` module, such as `AugAssign` or `Subscript`.
    pub kind: &'static str,
    /// Whether it is a statement.
    pub is_statement: bool,
}

impl Scopes {
    pub(crate) fn new(text: &str) -> Result<Self, SyntaxError> {
        syntax::with_module(text, Detail::Names, |tree, findings, _| {
            let (table, edits) = walk::walk_module(text, &tree);
            let frames = lower_module(text, tree, findings, Detail::Names).frames;
            Self { functions: table.resolve(&frames), frames, edits }
        })
    }

    /// The functions and lambdas, in source order.
    pub fn functions(&self) -> &[FunctionScope] {
        &self.functions
    }

    /// The classes, in source order.
    pub fn classes(&self) -> impl Iterator<Item = &Arc<Class>> {
        self.frames.classes()
    }

    /// The functions called `qualname`, with or without its `<locals>` parts. Overloads and lambdas share names.
    pub fn named<'a>(&'a self, qualname: &str) -> impl Iterator<Item = &'a FunctionScope> {
        self.functions.iter().filter(move |function| is_same_name(&function.qualname, qualname))
    }

    /// The functions that start on `line` of this file's `source`, or else the innermost one around it.
    pub fn at_line(&self, source: &Source, line: usize) -> Vec<&FunctionScope> {
        let lines = |function: &FunctionScope| source.line(function.span.start)..=source.line(function.span.end);
        let mut around: Vec<_> = self.functions.iter().filter(|function| lines(function).contains(&line)).collect();
        let first_on_line = around.partition_point(|function| *lines(function).start() < line);
        around.split_off(first_on_line.min(around.len().saturating_sub(1)))
    }
}

pub(crate) fn is_same_name(qualname: &str, wanted: &str) -> bool {
    qualname == wanted || qualname.split('.').filter(|&part| part != "<locals>").eq(wanted.split('.'))
}
