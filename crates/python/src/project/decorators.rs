//! What is applied to a class, seen through a project's own aliases and wrappers.

use std::sync::Arc;

use lockstep_core::Span;

use super::{ClassRef, Project, Symbol};
use crate::{Binding, Expr, Function, Keyword, Module};

/// The most aliases and wrappers that one decorator is followed through.
const MAX_WRAPPERS: usize = 8;

/// A decorator of a class, or the `f` of a later `Class = f(Class)`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Decorator {
    /// What it leads to: `dataclasses.dataclass` for `record`, after `record = dataclass(frozen=True)`.
    pub target: Symbol,
    /// The keyword arguments on the way there, the class's own first, each with the module that holds it.
    pub keywords: Vec<(Module, Keyword)>,
    /// Where it is written, in the class's module.
    pub span: Span,
}

impl Decorator {
    /// The argument `name`, and the module that holds it.
    pub fn keyword(&self, name: &str) -> Option<(&Module, &Expr)> {
        let (module, keyword) = self.keywords.iter().find(|(_, keyword)| keyword.name.as_deref() == Some(name))?;
        Some((module, &keyword.value))
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        self.keyword(name)?.1.as_bool()
    }
}

impl Project<'_> {
    /// The decorators of a class. A wrapper that applies several gives one entry for each.
    pub fn decorators(&self, class: &ClassRef) -> Vec<Decorator> {
        self.decorators.get_or(class, || self.find_decorators(class))
    }

    fn find_decorators(&self, class: &ClassRef) -> Vec<Decorator> {
        let later = class.module.bindings().all(&class.class.qualname).iter();
        let later = later.filter(|binding| binding.span().start >= class.class.span.end);
        let mut found = Vec::new();
        for expr in class.class.decorators.iter().chain(later.map_while(|binding| rewrapping(binding, class))) {
            let decorator = Decorator { target: Symbol::Unknown, keywords: Vec::new(), span: expr.span };
            let resolve = |callee: &Expr| self.search().expr(&class.module, class.frames(), callee);
            self.follow(&class.module, expr, &resolve, (decorator, MAX_WRAPPERS), &mut found);
        }
        found
    }

    fn follow(
        &self,
        module: &Module,
        mut expr: &Expr,
        resolve: &dyn Fn(&Expr) -> Symbol,
        (mut decorator, room): (Decorator, usize),
        found: &mut Vec<Decorator>,
    ) {
        let outer = decorator.clone();
        while let Some(call) = expr.as_call() {
            decorator.keywords.extend(call.keywords.iter().map(|keyword| (module.clone(), keyword.clone())));
            let is_partial = resolve(&call.function).full_name().as_deref() == Some("functools.partial");
            // `outer(inner(cls))` applies both.
            if let Some(inner) = call.arguments.first().filter(|inner| inner.as_call().is_some() && room > 0) {
                self.follow(module, inner, resolve, (outer.clone(), room / 2), found);
            }
            expr = match call.arguments.first() {
                Some(wrapped) if is_partial => wrapped,
                _ => &call.function,
            };
        }
        decorator.target = resolve(expr);
        let (home, inner): (_, Arc<[Expr]>) = match &decorator.target {
            Symbol::Variable(home, _, Binding::Assign(assign)) => (home, assign.value.iter().cloned().collect()),
            Symbol::Function(home, function) => {
                let key = (home.clone(), function.span.start);
                (home, self.wrappers.get_or(&key, || applications(home, function).into()))
            }
            _ => (module, Default::default()),
        };
        if room == 0 || inner.is_empty() || found.len() > MAX_WRAPPERS * MAX_WRAPPERS {
            return found.push(decorator);
        }
        for expr in inner.iter() {
            self.follow(home, expr, &|callee| self.resolve(home, callee), (decorator.clone(), room - 1), found);
        }
    }
}

/// The call, if `binding` is `Class = f(Class)`.
fn rewrapping<'b>(binding: &'b Binding, class: &ClassRef) -> Option<&'b Expr> {
    let Binding::Assign(assign) = binding else { return None };
    let value = assign.value.as_ref()?;
    let innermost = std::iter::successors(Some(value), |outer| outer.as_call()?.arguments.first()).skip(1).last()?;
    (innermost.as_name() == Some(&class.class.name)).then_some(value)
}

/// The calls in a wrapper such as `def record(cls): return dataclass(cls)`, if it always makes them.
fn applications(module: &Module, function: &Function) -> Vec<Expr> {
    let [Some(result)] = function.body.returns[..] else { return Vec::new() };
    let subject = function.parameters.first().map(|parameter| parameter.name.as_str());
    let stores = function.body.locals.iter().filter(|store| Some(module.text(store.name)) == subject);
    if stores.clone().any(|store| store.is_conditional) {
        return Vec::new();
    }
    let values = stores.filter_map(|store| store.value).chain([result]);
    values.map(|value| module.expr(value)).filter(|value| value.as_call().is_some()).collect()
}
