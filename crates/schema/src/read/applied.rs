//! A call of a library's function, seen through a project's own wrappers of it.

use std::collections::HashMap;

use lockstep_core::Span;
use lockstep_python::{Expr, ExprKind, Function, Module, ParameterKind, Symbol};

use super::library;
use super::reader::{Name, Options, Reader, Written};

/// The most wrappers that one call is followed through.
const MAX_WRAPPERS: usize = 8;

/// A name from outside the project, with the arguments of its call if it is called.
#[derive(Clone)]
pub(super) struct Applied {
    pub(super) name: Name,
    pub(super) whole: Written,
    pub(super) options: Options,
    pub(super) positional: Vec<Written>,
}

impl Applied {
    pub(super) fn arguments(&self) -> impl Iterator<Item = Written> {
        self.positional.iter().cloned()
    }

    /// The first positional argument, or else the keyword `name`.
    pub(super) fn first(&self, name: &str) -> Option<Written> {
        self.arguments().next().or_else(|| self.options.get(name).cloned())
    }
}

impl Reader<'_> {
    pub(super) fn applied(&self, written: &Written) -> Applied {
        let plain = self.as_written(self.follow(written));
        let callee = plain.whole.expr.as_call().filter(|_| plain.name.0.is_empty());
        let first = callee.map(|call| (plain.whole.part(&call.function), plain.clone()));
        let layers = std::iter::successors(first, |(callee, outer)| self.unwrapped(callee, outer));
        let is_known = |name: &Name| library::is_library(name.package()) || name.parts() == ("dataclasses", "field");
        let inner = layers.take(MAX_WRAPPERS).map(|(_, it)| it).find(|it| is_known(&it.name));
        inner.unwrap_or(plain)
    }

    fn as_written(&self, whole: Written) -> Applied {
        let (arguments, keywords) = whole.expr.as_call().map_or((&[][..], &[][..]), |it| (&it.arguments, &it.keywords));
        let positional = arguments.iter().map(|argument| whole.part(argument)).collect();
        let (name, options) = (self.name(&whole.module, &whole.expr), self.keywords(&whole.module, keywords));
        Applied { name, whole, options, positional }
    }

    /// What `callee` calls when it is given the arguments of `outer`, and the arguments that it passes on.
    fn unwrapped(&self, callee: &Written, outer: &Applied) -> Option<(Written, Applied)> {
        let (inner, mut passed) = match self.project.resolve(&callee.module, &callee.expr) {
            Symbol::Function(module, function) => self.through_function(&module, &function, outer)?,
            _ => {
                let mut fixed = self.as_written(self.follow(callee));
                let is_partial = fixed.name.parts() == ("functools", "partial") && !fixed.positional.is_empty();
                let inner = is_partial.then(|| fixed.positional.remove(0))?;
                fixed.positional.extend(outer.arguments());
                fixed.options.extend(outer.options.clone());
                (inner, fixed)
            }
        };
        (passed.name, passed.whole) = (self.name(&inner.module, &inner.expr), outer.whole.clone());
        Some((inner, passed))
    }

    /// The call that a function returns, with the arguments of `outer` in place of its parameters.
    fn through_function(&self, module: &Module, function: &Function, outer: &Applied) -> Option<(Written, Applied)> {
        let [Some(result)] = function.body.returns[..] else { return None };
        let result = Written::new(module, &module.expr(result));
        let call = result.expr.as_call()?;
        let bound = Bound::new(module, function, outer);
        let mut passed = Applied { options: Options::default(), positional: Vec::new(), ..outer.clone() };
        for argument in &call.arguments {
            match &argument.kind {
                ExprKind::Starred(rest) if bound.is_local(rest) => {
                    passed.positional.extend(bound.rest.positional.clone())
                }
                _ => passed.positional.push(bound.value(argument)),
            }
        }
        for keyword in &call.keywords {
            match &keyword.name {
                Some(name) => _ = passed.options.entries.insert(name.clone(), bound.value(&keyword.value)),
                None if keyword.value.as_name().is_some_and(|name| bound.is_parameter(name)) => {
                    passed.options.extend(bound.rest.options.clone());
                }
                None => passed.options.extend(self.mapping(&bound.value(&keyword.value))),
            }
        }
        // Any other statement may change what is passed on.
        let start = function.docstring.map_or(function.header.end, |docstring| docstring.span.end);
        let before = module.text(Span { start, end: result.expr.span.start }).lines();
        let words = before.flat_map(|line| line.split('#').next().unwrap_or_default().split([' ', '\t', '(']));
        if function.body.falls_through || !words.filter(|word| !word.is_empty()).eq(["return"]) {
            passed.options.unread.push(outer.whole.clone());
        }
        Some((result.part(&call.function), passed))
    }
}

/// The parameters of a function in one call.
struct Bound<'a> {
    module: &'a Module,
    function: &'a Function,
    values: HashMap<&'a str, Written>,
    /// What is left for `*args` and `**kwargs`.
    rest: Applied,
}

impl<'a> Bound<'a> {
    fn new(module: &'a Module, function: &'a Function, call: &Applied) -> Self {
        let (mut values, mut rest) = (HashMap::new(), call.clone());
        for parameter in &function.parameters {
            let given = match parameter.kind {
                ParameterKind::VarPositional | ParameterKind::VarKeyword => continue,
                ParameterKind::KeywordOnly => None,
                _ => (!rest.positional.is_empty()).then(|| rest.positional.remove(0)),
            };
            let given = given.or_else(|| rest.options.entries.shift_remove(&parameter.name));
            let value = given.or_else(|| Some(Written::new(module, parameter.default.as_ref()?)));
            values.extend(value.map(|value| (parameter.name.as_str(), value)));
        }
        for store in &function.body.locals {
            values.remove(module.text(store.name));
        }
        Bound { module, function, values, rest }
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.function.parameters.iter().any(|parameter| parameter.name == name)
    }

    /// Whether it uses a parameter or a local variable.
    fn is_local(&self, expr: &Expr) -> bool {
        let is_stored = |name: &str| self.function.body.locals.iter().any(|it| self.module.text(it.name) == name);
        let mut found = expr.as_name().is_some_and(|name| self.is_parameter(name) || is_stored(name));
        expr.for_each_child(|part| found |= self.is_local(part));
        found
    }

    /// What the function computes is given as the whole call, whose value is not known.
    fn value(&self, expr: &Expr) -> Written {
        match expr.as_name().and_then(|name| self.values.get(name)) {
            Some(given) => given.clone(),
            None if self.is_local(expr) => self.rest.whole.clone(),
            None => Written::new(self.module, expr),
        }
    }
}
