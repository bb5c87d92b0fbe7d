//! The type of a parameter that has no annotation. A default alone gives none: it is one value of many.

use lockstep_python::{Binding, Expr, ExprKind, Function, Module, Operator, Parameter, ParameterKind};
use rustc_hash::FxHashMap;

use super::expression::literal_type;
use super::usage::{Occurrence, Uses, body_tokens};
use super::{Place, Query, Type, standard};
use crate::package::meaning::{ancestors, has_decorator};
use crate::signature::is_positional;

/// The type of a literal default, if the parameter has one and no annotation.
pub(super) fn default_type(parameter: &Parameter) -> Option<Type> {
    if parameter.annotation.is_some() {
        return None;
    }
    let default = parameter.default.as_ref()?;
    match &default.kind {
        ExprKind::Unary(Operator::USub, operand) => operand.as_literal(),
        _ => default.as_literal(),
    }
    .map(literal_type)
}

/// The parameters that have no annotation, and a literal other than `None` as their default.
pub(super) fn with_literal_default(function: &Function) -> impl Iterator<Item = &Parameter> {
    function.parameters.iter().filter(|parameter| matches!(default_type(parameter), Some(Type::Standard(..))))
}

/// How a function uses each of those.
pub(super) fn parameter_uses<'f>(module: &'f Module, function: &'f Function) -> FxHashMap<&'f str, Uses> {
    let mut uses: FxHashMap<&str, Uses> = with_literal_default(function).map(|it| (&*it.name, Uses::NONE)).collect();
    let tokens = if uses.is_empty() { Vec::new() } else { body_tokens(module, function) };
    for (index, token) in tokens.iter().enumerate() {
        if let Some(known) = uses.get_mut(token) {
            *known |= Occurrence { before: &tokens[..index], after: &tokens[index + 1..] }.uses();
        }
    }
    uses
}

/// The type that all of `uses` agree on with a default of the type `default`.
pub(super) fn type_in_use(default: &str, uses: Uses) -> Option<&'static str> {
    let (ordinary, arithmetic) = (Uses::PASSED | Uses::COMMON, Uses::NUMBER | Uses::SUM);
    let (ty, evidence, allowed) = match default {
        "bool" => ("bool", Uses::TRUTH, Uses::PASSED),
        "int" if uses.has(Uses::INTEGER | Uses::BOUND) => ("int", Uses::INTEGER | arithmetic, Uses::BOUND | ordinary),
        "int" | "float" => ("float", arithmetic, ordinary),
        "str" => ("str", Uses::TEXT | Uses::SUM, ordinary),
        _ => return None,
    };
    (uses.has(evidence) && uses.is_within(evidence | allowed)).then_some(ty)
}

impl Query<'_> {
    /// The type of a parameter of the function at `place`, if it takes all that the methods it overrides take.
    pub(in crate::package) fn parameter(&mut self, place: Place<'_>, function: &Function, position: usize) -> Type {
        let own = self.own_parameter(place, function, position);
        let Some(class) = place.class else { return own };
        if own == Type::Unknown || function.name == "__init__" {
            return own;
        }
        let suits = ancestors(self.project, class).iter().all(|ancestor| {
            let Some(Binding::Function(base)) = ancestor.class.bindings.all(&function.name).first() else {
                return true;
            };
            let Some(position) = counterpart(&function.parameters[position], position, base) else { return true };
            let place = Place::body(ancestor).inside(base);
            match &base.parameters[position].annotation {
                Some(annotation) => self.annotation(place, annotation) == own,
                None => matches!(self.own_parameter(place, base, position), ty if ty == Type::Unknown || ty == own),
            }
        });
        if suits { own } else { Type::Unknown }
    }

    /// What the body finds in a parameter. A type that is wide on purpose says nothing of that.
    pub(super) fn parameter_value(&mut self, place: Place<'_>, function: &Function, position: usize) -> Type {
        let ty = self.parameter(place, function, position);
        let is_widened =
            ty.scalar() == "float" && default_type(&function.parameters[position]) == Some(Type::plain("int"));
        if is_widened || matches!(ty.scalar(), "object" | "_typeshed.StrOrBytesPath") { Type::Unknown } else { ty }
    }

    fn own_parameter(&mut self, place: Place<'_>, function: &Function, position: usize) -> Type {
        let parameter = &function.parameters[position];
        let is_method = place.class.is_some() && !has_decorator(function, &["staticmethod"]);
        let is_variadic = matches!(parameter.kind, ParameterKind::VarPositional | ParameterKind::VarKeyword);
        if is_variadic || (is_method && position == 0) {
            return Type::Unknown;
        }
        let found = if is_method && parameter.default.is_none() {
            standard::special_parameter(&function.name, position).unwrap_or(Type::Unknown)
        } else {
            Type::Unknown
        };
        found
            .or_else(|| self.described_parameter(place, function, parameter))
            .or_else(|| self.used_parameter(place.module, parameter))
    }

    /// What the docstring says, if the default fits it. A default of `None` is taken to be allowed as well.
    fn described_parameter(&mut self, place: Place<'_>, function: &Function, parameter: &Parameter) -> Type {
        let ty = self.documented_parameter(place, function, &parameter.name);
        if ty == Type::Unknown || self.overrides_outside(place, function) {
            return Type::Unknown;
        }
        let ty = as_the_body_allows(ty, &body_tokens(place.module, function), &parameter.name);
        let outside = Place { function: None, ..place };
        match parameter.default.as_ref().map(|default: &Expr| self.expression(outside, default)) {
            Some(Type::None) if ty != Type::None => Type::union([ty, Type::None]),
            Some(default) if default == Type::None || !self.fits(&default, &ty) => Type::Unknown,
            _ => ty,
        }
    }

    /// A parameter that is handed on is judged together with all that share its name, since they may receive it.
    fn used_parameter(&self, module: &Module, parameter: &Parameter) -> Type {
        let Some(default @ Type::Standard(..)) = default_type(parameter) else { return Type::Unknown };
        let own = self.index.uses_of_parameter(module, parameter);
        let all = if own.has(Uses::PASSED) { own | self.index.uses_of_name(&parameter.name) } else { own };
        // That a namesake takes `None` says nothing of a parameter whose own uses show its type.
        let all = if type_in_use(default.scalar(), own).is_some() { all.without(Uses::OPTIONAL) } else { all };
        match type_in_use(default.scalar(), all) {
            Some(ty) => Type::plain(ty),
            None if self.index.options.default_types && !own.has(Uses::OTHER) => default,
            None => Type::Unknown,
        }
    }
}

/// Docstrings often name the usual argument only, where the body shows that there are others.
fn as_the_body_allows(mut ty: Type, tokens: &[&str], name: &str) -> Type {
    let is_one_type = ty.clone().without_none().members().len() == 1;
    for (at, _) in tokens.iter().enumerate().filter(|(_, token)| **token == name) {
        ty = match (&tokens[..at], &tokens[at + 1..]) {
            ([.., "."], _) => ty,
            (_, ["is", "None", ..] | ["is", "not", "None", ..]) => Type::union([ty, Type::None]),
            ([.., "isinstance" | "callable", "("], ["," | ")", ..]) if is_one_type => Type::Unknown,
            ([.., before, "open", "("], ["," | ")", ..]) if *before != "." && ty.scalar() == "str" => {
                Type::plain("_typeshed.StrOrBytesPath")
            }
            _ => ty,
        };
    }
    ty
}

/// The position in `base` of the parameter that gets the same argument.
fn counterpart(parameter: &Parameter, position: usize, base: &Function) -> Option<usize> {
    let by_position = base.parameters.get(position).is_some_and(|it| is_positional(it.kind));
    if by_position && is_positional(parameter.kind) {
        return Some(position);
    }
    base.parameters.iter().position(|other| other.name == parameter.name)
}
