//! Functions, overloads and properties.

use lockstep_python::{self as python, Binding, ClassRef, Expr, ExprKind, Literal, ParameterKind};

use super::Declarer;
use crate::Parameter;
use crate::package::infer::Place;
use crate::package::meaning::{has_decorator, is_abstract, is_accessor, names_a_property};
use crate::package::model::{Function, Statement, Variable};
use crate::package::scope::Definition;
use crate::print::Namer;

impl Declarer<'_> {
    pub(super) fn functions(&mut self, definition: &Definition, owner: Option<&ClassRef>) -> Vec<Statement> {
        let sources = definition.bindings.iter().filter_map(|binding| match binding {
            Binding::Function(function) => Some(&**function),
            _ => None,
        });
        let sources: Vec<&python::Function> = sources.collect();
        // `@Base.size.setter` extends a property that is declared elsewhere.
        if is_accessor(sources[0]) {
            let ty = owner.map(|class| self.query().inherited(class, &definition.name));
            let ty = ty.and_then(|ty| self.known(&ty)).unwrap_or_else(|| self.names.incomplete());
            return vec![Statement::Variable(Variable::annotated(&definition.name, ty))];
        }
        let mut functions: Vec<Function> = sources.iter().map(|source| self.function(source, owner)).collect();
        if sources.iter().any(|source| is_accessor(source)) {
            // Checkers know the accessors of `property` alone.
            let others = sources[0].decorators.iter().filter(|decorator| !names_a_property(decorator));
            let property = self.names.external("property");
            functions[0].decorators =
                [property].into_iter().chain(others.filter_map(|it| self.decorator(it))).collect();
        }
        if let (Some(implementation), Some(first)) = (&definition.implementation, functions.first_mut()) {
            first.docstring = first.docstring.take().or(self.docstring(implementation.docstring));
            if is_abstract(implementation) && !is_abstract(sources[0]) {
                for overload in &mut functions {
                    overload.decorators.push(self.names.external("abc.abstractmethod"));
                }
            }
        }
        functions.into_iter().map(Statement::Function).collect()
    }

    pub(super) fn function(&mut self, source: &python::Function, owner: Option<&ClassRef>) -> Function {
        let (decorators, place) = (self.function_decorators(source), self.place(owner).inside(source));
        let (commented, commented_result) = self.module.signature_comment(source).unzip();
        self.with_type_parameters(&source.type_parameters, |this, type_parameters| Function {
            name: source.name.clone(),
            decorators,
            is_async: source.is_async && source.body.yields.is_empty(),
            type_parameters,
            parameters: this.parameters(place, source, commented.as_deref().unwrap_or_default()),
            returns: this.returns(place, source, commented_result.as_ref()),
            docstring: this.docstring(source.docstring),
            comment: this.ignore_comment(source.header),
        })
    }

    fn function_decorators(&mut self, source: &python::Function) -> Vec<String> {
        let decorators = source.decorators.iter().filter_map(|decorator| match &decorator.kind {
            ExprKind::Attribute(_, kind) if matches!(kind.as_str(), "setter" | "deleter" | "getter") => {
                Some(format!("{}.{kind}{}", source.name, self.ignore_comment(decorator.span)))
            }
            _ => self.decorator(decorator),
        });
        decorators.collect()
    }

    fn returns(&mut self, place: Place<'_>, source: &python::Function, commented: Option<&Expr>) -> Option<String> {
        match source.returns.as_ref().or(commented) {
            Some(annotation) => Some(self.annotation(annotation)),
            None if has_decorator(source, &["overload"]) && source.name != "__init__" => None,
            None => self.known(&self.query().result(place, source)),
        }
    }

    /// `commented` has the types of a signature comment, which may leave out `self`.
    fn parameters(&mut self, place: Place<'_>, source: &python::Function, commented: &[Expr]) -> Vec<Parameter> {
        let count = source.parameters.len();
        let parameters = (0..count).map(|position| {
            let in_comment = (position + commented.len()).checked_sub(count).map(|index| &commented[index]);
            self.parameter(place, source, position, in_comment.filter(|it| it.as_literal() != Some(&Literal::Ellipsis)))
        });
        parameters.collect()
    }

    fn parameter(
        &mut self,
        place: Place<'_>,
        function: &python::Function,
        position: usize,
        commented: Option<&Expr>,
    ) -> Parameter {
        let source = &function.parameters[position];
        let beside = self.module.type_comment(source.span);
        let annotation = match source.annotation.as_ref().or(beside.as_ref()).or(commented) {
            Some(annotation) => {
                let is_none = source.default.as_ref().and_then(Expr::as_literal) == Some(&Literal::None);
                // Early typing let a default of `None` make the type optional.
                let is_implicit = is_none && self.query().refuses_none(place, annotation);
                Some(self.annotation(annotation) + if is_implicit { " | None" } else { "" })
            }
            None => self.known(&self.query().parameter(place, function, position)),
        };
        let default = source.default.as_ref().map(|default| self.simple_value(default));
        // Without an annotation, pyright would take the default's type for the parameter's.
        let shows_a_type =
            default.as_deref().is_some_and(|it| !matches!(it, "..." | "None") && !it.starts_with(['(', '[', '{']));
        let annotation = annotation.or_else(|| shows_a_type.then(|| self.names.incomplete()));
        Parameter { name: source.name.clone(), kind: source.kind, annotation, default }
    }

    /// `name = property(get, set, delete)`, as the methods that it stands for.
    pub(super) fn property_call(&mut self, name: &str, call: &python::Call, owner: &ClassRef) -> Vec<Statement> {
        let part = |position, keyword| call.argument(position, keyword).filter(|it| it.as_literal().is_none());
        let getter = part(0, "fget").and_then(|getter| owner.class.bindings.all(getter.as_name()?).first());
        let returns = match getter {
            Some(Binding::Function(getter)) => self.function(getter, Some(owner)).returns,
            _ => None,
        };
        let receiver = Parameter::bare("self", ParameterKind::PositionalOrKeyword);
        let value =
            Parameter { annotation: returns.clone(), ..Parameter::bare("value", ParameterKind::PositionalOrKeyword) };
        let none = || Some("None".to_owned());
        let methods = [
            Some((self.names.external("property"), vec![receiver.clone()], returns)),
            part(1, "fset").map(|_| (format!("{name}.setter"), vec![receiver.clone(), value], none())),
            part(2, "fdel").map(|_| (format!("{name}.deleter"), vec![receiver], none())),
        ];
        let method = |(decorator, parameters, returns)| {
            let name = name.to_owned();
            Statement::Function(Function {
                name,
                decorators: vec![decorator],
                parameters,
                returns,
                ..Function::default()
            })
        };
        methods.into_iter().flatten().map(method).collect()
    }
}
