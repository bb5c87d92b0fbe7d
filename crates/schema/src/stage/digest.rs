//! Digests of code that is not run, so that a change of it is noticed.

use std::cell::RefCell;
use std::collections::HashMap;

use lockstep_core::{Diagnostic, Location, Span, sha256_hex};
use lockstep_python::{Binding, ClassRef, Function, Module, Symbol};

use super::reader::{Reader, Written};
use crate::Code;

const DIGEST_DIGITS: usize = 12;

/// What has been worked out already. Many classes inherit one method, and many fields name one function.
#[derive(Default)]
pub(super) struct Digests {
    of_functions: RefCell<HashMap<(Module, Span), String>>,
    /// By the class that defines them, and the library that asked.
    of_hooks: RefCell<HashMap<(ClassRef, &'static str), Vec<Code>>>,
}

impl Reader<'_> {
    /// The methods of a class and its ancestors that `library` calls. `reshapes` says of each such method whether it
    /// may change the stored form.
    pub(super) fn hooks(
        &self,
        class: &ClassRef,
        library: &'static str,
        reshapes: impl Fn(&Module, &Function) -> Option<bool>,
    ) -> Vec<Code> {
        let own = |owner: &ClassRef| {
            let bindings = &owner.class.bindings;
            let hook = |binding: &Binding| match binding {
                Binding::Function(method) => {
                    Some(self.method_code(&owner.module, method, reshapes(&owner.module, method)?))
                }
                _ => None,
            };
            bindings.names().flat_map(|name| bindings.all(name)).filter_map(hook).collect()
        };
        let (lineage, mut found) = (self.lineage(class), Vec::new());
        let mut known = self.digests.of_hooks.borrow_mut();
        for (distance, owner) in lineage.iter().enumerate() {
            let is_overridden =
                |code: &Code| lineage[..distance].iter().any(|it| it.class.bindings.get(&code.name).is_some());
            let hooks = known.entry((owner.clone(), library)).or_insert_with(|| own(owner));
            found.extend(hooks.iter().filter(|code| !is_overridden(code)).cloned());
        }
        found
    }

    pub(super) fn method_code(&self, module: &Module, method: &Function, reshapes: bool) -> Code {
        let location = Some(module.source().at(method.name_span));
        Code { name: method.name.clone(), reshapes, digest: self.function_digest(module, method), location }
    }

    fn function_digest(&self, module: &Module, function: &Function) -> String {
        let compute = || {
            let decorators = function.decorators.iter().map(|decorator| tokens(module, decorator.span, None));
            let own = tokens(module, function.span, function.docstring.map(|it| it.span));
            digest(&String::from_iter(decorators.chain([own])))
        };
        self.digests.of_functions.borrow_mut().entry((module.clone(), function.span)).or_insert_with(compute).clone()
    }

    /// The code of an expression, with the functions and variables that it names.
    pub(super) fn code(&self, name: &str, written: &Written, reshapes: bool) -> Code {
        let mut text = tokens(&written.module, written.expr.span, None);
        let mut pending = vec![&written.expr];
        while let Some(expr) = pending.pop() {
            match self.project.resolve(&written.module, expr) {
                Symbol::Function(module, function) => text += &self.function_digest(&module, &function),
                Symbol::Variable(module, _, binding) => text += &tokens(&module, binding.span(), None),
                _ => expr.for_each_child(|child| pending.push(child)),
            }
        }
        Code { name: name.to_owned(), reshapes, digest: digest(&text), location: Some(written.location()) }
    }

    /// A digest of `written`, and of the places that `doubt` points at.
    pub(super) fn doubtful_digest(&self, written: &Written, doubt: &Diagnostic) -> String {
        let places = doubt.location().into_iter().chain(doubt.related().iter().map(|(location, _)| location));
        let is_own = |at: &Location| at.source.path() == written.module.source().path();
        let parse = |at: &Location| if is_own(at) { Ok(written.module.clone()) } else { Module::parse(&at.source) };
        let texts = places.map(|at| match parse(at) {
            Ok(module) => tokens(&module, at.span, None),
            Err(_) => at.text().to_owned(),
        });
        digest(&(self.code("", written, false).digest + &texts.collect::<String>()))
    }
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
