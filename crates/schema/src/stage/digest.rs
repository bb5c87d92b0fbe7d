//! Digests of code that is not run, so that a change of it is noticed.

use lockstep_core::{Diagnostic, Span, sha256_hex};
use lockstep_python::{Function, Module, Symbol};

use super::reader::{Reader, Written};
use crate::Code;

const DIGEST_DIGITS: usize = 12;

impl Reader<'_> {
    /// The code of an expression, with the functions and variables that it names.
    pub(super) fn code(&self, name: &str, written: &Written, reshapes: bool) -> Code {
        let mut text = tokens(&written.module, written.expr.span, None);
        let mut pending = vec![&written.expr];
        while let Some(expr) = pending.pop() {
            match self.project.resolve(&written.module, expr) {
                Symbol::Function(module, function) => text += &function_tokens(&module, &function),
                Symbol::Variable(module, _, binding) => text += &tokens(&module, binding.span(), None),
                _ => expr.for_each_child(|child| pending.push(child)),
            }
        }
        Code { name: name.to_owned(), reshapes, digest: digest(&text), location: Some(written.location()) }
    }

    /// A digest of `written`, and of the places that `doubt` points at.
    pub(super) fn doubtful_digest(&self, written: &Written, doubt: &Diagnostic) -> String {
        let places = doubt.location().into_iter().chain(doubt.related().iter().map(|(location, _)| location));
        let texts = places.map(|at| match Module::parse(&at.source) {
            Ok(module) => tokens(&module, at.span, None),
            Err(_) => at.text().to_owned(),
        });
        digest(&(self.code("", written, false).digest + &texts.collect::<String>()))
    }
}

pub(super) fn method_code(module: &Module, method: &Function, reshapes: bool) -> Code {
    let location = Some(module.source().at(method.name_span));
    Code { name: method.name.clone(), reshapes, digest: digest(&function_tokens(module, method)), location }
}

fn function_tokens(module: &Module, function: &Function) -> String {
    let decorators = function.decorators.iter().map(|decorator| tokens(module, decorator.span, None));
    decorators.chain([tokens(module, function.span, function.docstring.map(|it| it.span))]).collect()
}

/// The tokens in `span`, without what a formatter or a writer of docstrings changes.
pub(super) fn tokens(module: &Module, span: Span, docstring: Option<Span>) -> String {
    let kept = module.tokens(span).into_iter().filter(|token| Some(*token) != docstring);
    let texts = kept.map(|token| module.text(token)).filter(|text| !matches!(text.trim(), "" | "," | "(" | ")"));
    texts.map(|text| text.replace('\'', "\"") + " ").collect()
}

pub(super) fn digest(text: &str) -> String {
    sha256_hex(text)[..DIGEST_DIGITS].to_owned()
}
