//! Methods that are there to be overridden. Their bodies do not show what a subclass will return.

use lockstep_python::{Deferred, Expr, ExprKind, Function};

use super::usage::body_tokens;
use super::{Place, Query};
use crate::package::meaning::has_decorator;

/// All that a body needs to do nothing, also as a generator.
const IDLE_TOKENS: [&str; 14] =
    ["\n", "(", ")", ":", "False", "NotImplementedError", "[", "]", "from", "if", "pass", "raise", "return", "yield"];
/// A longer body does something.
const MAX_IDLE_BYTES: usize = 400;

/// Whether the docstring of a method speaks of overriding it.
pub(super) fn invites_override(place: Place<'_>, function: &Function) -> bool {
    let (Some(_), Some(docstring)) = (place.class, function.docstring) else { return false };
    let text = place.module.text(docstring.span);
    // Without their first letter, so that either case matches.
    text.contains("verrid") && !text.contains("verrides")
}

impl Query<'_> {
    /// Whether the body only stands in for a subclass's: it does nothing, or always gives one constant.
    pub(super) fn is_placeholder(&mut self, place: Place<'_>, function: &Function) -> bool {
        let Some(class) = place.class else {
            return function.body.is_empty && place.module.text(function.span).ends_with("...");
        };
        let is_final = has_decorator(function, &["final"])
            || class.class.decorators.iter().any(|decorator| decorator.last_name() == Some("final"));
        !is_final && (does_nothing(place, function) || self.returns_one_constant(place, function))
    }

    fn returns_one_constant(&mut self, place: Place<'_>, Function { body, .. }: &Function) -> bool {
        let Some(&Some(first)) = body.returns.first() else { return false };
        let is_same =
            |it: &Option<Deferred>| it.is_some_and(|it| place.module.text(it.span) == place.module.text(first.span));
        body.yields.is_empty()
            && !body.falls_through
            && body.returns.iter().all(is_same)
            && self.is_constant(place, &place.module.expr(first))
    }

    /// Whether it is made of literals, empty containers and names from outside the function.
    pub(super) fn is_constant(&mut self, place: Place<'_>, expr: &Expr) -> bool {
        let mut is_constant = match &expr.kind {
            ExprKind::Name(name) => !self.is_local(place, name),
            ExprKind::Call(_) => matches!(place.module.text(expr.span), "dict()" | "list()" | "set()" | "tuple()"),
            ExprKind::Other(_) => false,
            _ => true,
        };
        expr.for_each_child(|part| is_constant = is_constant && self.is_constant(place, part));
        is_constant
    }
}

fn does_nothing(place: Place<'_>, function: &Function) -> bool {
    let body = &function.body;
    let start = function.docstring.map_or(function.header.end, |docstring| docstring.span.end);
    let may_be_idle = (body.returns == [None] || !body.yields.is_empty())
        && function.span.end.saturating_sub(start) as usize <= MAX_IDLE_BYTES;
    body.is_empty || (may_be_idle && body_tokens(place.module, function).iter().all(|it| IDLE_TOKENS.contains(it)))
}
