//! Functions that make a key of a field's name: Python's own, the libraries', and a project's small ones.

use lockstep_python::eval::{self, title};
use lockstep_python::{Binding, ExprKind, Module, Project, Symbol};

use super::LIBRARIES;
use crate::read::reader::{Name, Reader, Written};

/// How many of a project's own functions may call one another to make one key.
const MAX_CALLS: usize = 4;

/// Rewrites each character, given the one before it and the one after it. NUL stands for either end.
pub(super) fn rewrite(text: &str, mut write: impl FnMut([char; 3], &mut String)) -> String {
    let padded: Vec<char> = std::iter::once('\0').chain(text.chars()).chain(['\0']).collect();
    let mut out = String::new();
    for window in padded.windows(3) {
        write([window[0], window[1], window[2]], &mut out);
    }
    out
}

impl Reader<'_> {
    /// What `function` returns for `name`, if that can be worked out.
    pub(super) fn apply_to_name(&self, function: &Written, name: &str) -> Option<String> {
        let Written { module, expr } = self.follow(function);
        match expr.kind {
            ExprKind::Lambda(..) => apply_text(self.project, &module, module.text(expr.span), name, MAX_CALLS),
            _ => apply_symbol(self.project, &self.project.resolve_exactly(&module, &expr).ok()?, name, MAX_CALLS),
        }
    }
}

fn apply_symbol(project: &Project<'_>, function: &Symbol, name: &str, calls_left: usize) -> Option<String> {
    match function {
        Symbol::Function(module, function) if function.decorators.is_empty() => {
            apply_text(project, module, module.text(function.span), name, calls_left.checked_sub(1)?)
        }
        Symbol::Variable(module, _, Binding::Assign(assign)) => {
            let lambda = assign.value.as_ref().filter(|value| matches!(value.kind, ExprKind::Lambda(..)))?;
            apply_text(project, module, module.text(lambda.span), name, calls_left.checked_sub(1)?)
        }
        Symbol::External(dotted) => match dotted.as_str() {
            "builtins.str.lower" => Some(name.to_lowercase()),
            "builtins.str.upper" => Some(name.to_uppercase()),
            "builtins.str.title" => Some(title(name)),
            _ => LIBRARIES
                .iter()
                .find_map(|library| library.key_function(&Name(dotted.clone())))
                .map(|apply| apply(name)),
        },
        _ => None,
    }
}

fn apply_text(project: &Project<'_>, module: &Module, text: &str, name: &str, calls_left: usize) -> Option<String> {
    eval::apply(text, name, &|helper, argument| {
        apply_symbol(project, &project.resolve_name(module, helper), argument, calls_left)
    })
}
