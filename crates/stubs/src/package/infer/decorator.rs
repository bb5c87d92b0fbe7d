//! Whether a decorated function still gives what its body returns.

use lockstep_python::{Binding, Expr, Function, Module, Symbol};

use super::Query;
use super::usage::body_tokens;
use crate::package::meaning::{is_accessor, names_a_property};

/// The decorators from outside a package that keep a result, or that a stub shows with their own effect.
#[rustfmt::skip]
const TRANSPARENT_DECORATORS: &[&str] = &[
    "abstractclassmethod", "abstractmethod", "abstractstaticmethod", "asynccontextmanager", "cache", "classmethod",
    "contextmanager", "deprecated", "final", "lru_cache", "no_type_check", "overload", "override",
    "singledispatchmethod", "staticmethod", "wraps",
];

impl Query<'_> {
    pub(super) fn keeps_result(&self, module: &Module, function: &Function) -> bool {
        is_accessor(function) || function.decorators.iter().all(|decorator| self.is_transparent(module, decorator))
    }

    fn is_transparent(&self, module: &Module, decorator: &Expr) -> bool {
        let name = decorator.head().last_name().unwrap_or_default().trim_start_matches('_');
        if names_a_property(decorator) || TRANSPARENT_DECORATORS.contains(&name) {
            return true;
        }
        let (home, wrapper) = match self.project.resolve(module, decorator.head()) {
            Symbol::Function(home, function) => (home, function),
            Symbol::Class(class) => match self.project.lookup(&class, "__call__").map(|it| (it.owner, it.binding)) {
                Some((owner, Binding::Function(call))) => (owner.module, call),
                _ => return false,
            },
            _ => return false,
        };
        self.index.wrappers.get_or(&home, wrapper.span, || passes_result_on(&body_tokens(&home, &wrapper)))
    }
}

/// Whether a decorator has a statement `return f(*args)`, or else makes no such call and so wraps nothing.
fn passes_result_on(tokens: &[&str]) -> bool {
    let forwards =
        |line: &&[&str]| !line.contains(&"def") && line.windows(2).any(|pair| matches!(pair, ["(" | ",", "*" | "**"]));
    let mut forwarding = tokens.split(|token| *token == "\n").filter(forwards).peekable();
    match forwarding.peek() {
        Some(_) => forwarding.any(is_returned_call),
        // A wrapper that spells out its arguments ends in a call, too.
        None => !tokens.contains(&"yield") && !tokens.contains(&"lambda") && wrappers_end_in_calls(tokens),
    }
}

fn wrappers_end_in_calls(tokens: &[&str]) -> bool {
    let mut returns = tokens.split(|token| *token == "\n").filter(|line| line.first() == Some(&"return"));
    returns.all(|line| line.len() == 2 || is_returned_call(line))
}

/// `return a.b(...)` or `return await a.b(...)`, with no call among the arguments.
fn is_returned_call(line: &[&str]) -> bool {
    line.first() == Some(&"return") && line.last() == Some(&")") && line.iter().filter(|it| **it == "(").count() == 1
}
