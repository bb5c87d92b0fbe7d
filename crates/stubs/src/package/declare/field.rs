//! Assignments that a class gives a meaning of its own: fields and enum members.

use lockstep_python::{Binding, Call, ClassRef, Expr, Literal, Symbol};

use super::variable::declaring;
use super::{Declarer, is_literal};
use crate::package::infer::{Place, Type};
use crate::package::meaning::has_ancestor;
use crate::package::model::{Statement, Variable};
use crate::package::scope::Definition;
use crate::print::{Namer, any_part};

const ATTRS_FIELDS: [&str; 4] = ["ib", "attrib", "attr", "field"];
/// The packages whose base classes make a field of every annotation.
const MODEL_PACKAGES: [&str; 4] = ["msgspec", "pydantic", "pydantic_settings", "sqlmodel"];
/// The arguments of a field that change `__init__`, other than by a default.
pub(super) const SHAPING: [&str; 3] = ["init", "kw_only", "alias"];

impl Declarer<'_> {
    /// A member of a class whose `__init__` is made from its variables.
    pub(super) fn field(&mut self, definition: &Definition, class: &ClassRef) -> Vec<Statement> {
        let Some(assign) = declaring(definition) else { return self.unannotated(definition, class) };
        let specifier = assign.value.as_ref().and_then(Expr::as_call).filter(|call| self.is_specifier(class, call));
        let comment = self.module.type_comment(assign.span);
        let annotation =
            assign.annotation.as_ref().or(comment.as_ref()).or(specifier.and_then(|call| call.keyword("type")));
        let mut statements = match (specifier, annotation) {
            (None, _) if assign.annotation.is_none() => return self.unannotated(definition, class),
            (_, _) if assign.annotation.is_some() => self.variable(definition, Some(class)),
            (_, annotation) => {
                let annotation = annotation.map(|it| self.annotation(it)).unwrap_or_else(|| self.names.incomplete());
                vec![Statement::Variable(Variable::annotated(&definition.name, annotation))]
            }
        };
        if let ([Statement::Variable(variable @ Variable { value: None, .. })], Some(value)) =
            (&mut statements[..], &assign.value)
        {
            variable.value = match specifier {
                Some(call) if self.is_declared_specifier(class, call) => self.declared_specifier(call),
                Some(call) => self.specifier(call, has_default_method(class, &definition.name)),
                None if annotation.is_some_and(|it| self.module.text(it.span).contains("ClassVar")) => None,
                None => Some(self.default(value, annotation, class)),
            };
        }
        statements
    }

    fn default(&mut self, value: &Expr, annotation: Option<&Expr>, class: &ClassRef) -> String {
        let is_none = value.as_literal() == Some(&Literal::None);
        let contradicts = is_none && annotation.is_some_and(|it| self.query().refuses_none(Place::body(class), it));
        if contradicts { "...".to_owned() } else { self.simple_value(value) }
    }

    pub(super) fn is_specifier(&self, class: &ClassRef, call: &Call) -> bool {
        self.is_from_attrs(&call.function, &ATTRS_FIELDS)
            || matches!(call.function.last_name(), Some("field" | "Field"))
            || self.is_declared_specifier(class, call)
    }

    /// A field's value: only whether it has a default, unless the call says more about `__init__`.
    fn specifier(&mut self, call: &Call, has_default_method: bool) -> Option<String> {
        let is_attrs = self.is_from_attrs(&call.function, &ATTRS_FIELDS);
        let default = call.argument(0, "default").filter(|it| self.module.text(it.span) != "...");
        let has_factory =
            has_default_method || ["default_factory", "factory"].iter().any(|it| call.keyword(it).is_some());
        // A converter's argument is not of the field's type.
        let default = default
            .map(|it| if call.keyword("converter").is_some() { "...".to_owned() } else { self.simple_value(it) });
        let default = default.or(has_factory.then(|| "...".to_owned()));
        let shaping = call.keywords.iter().filter_map(|keyword| Some((keyword.name.as_deref()?, &keyword.value)));
        let shaping: Vec<_> = shaping.filter(|(name, value)| SHAPING.contains(name) && is_literal(value)).collect();
        if shaping.is_empty() && !is_attrs {
            return default;
        }
        let mut arguments = Vec::from_iter(default.map(|default| format!("default={default}")));
        arguments.extend(shaping.into_iter().map(|(name, value)| format!("{name}={}", self.simple_value(value))));
        let is_vague = arguments.first().is_some_and(|first| first == "default=...");
        if is_vague {
            // As an argument, `...` has a type of its own, which is not the field's.
            let keyword = if is_attrs { "factory" } else { "default_factory" };
            let named =
                call.keyword(keyword).filter(|it| it.dotted_name().is_some() && call.keyword("converter").is_none());
            let factory = named.and_then(|factory| self.value(factory)).unwrap_or_else(|| self.names.incomplete());
            arguments[0] = format!("{keyword}={factory}");
        }
        if let Some(converter) = call.keyword("converter").filter(|it| is_attrs && it.as_literal().is_none()) {
            arguments.push(format!("converter={}", self.converter(converter)));
        }
        Some(format!("{}({})", self.value(&call.function)?, arguments.join(", ")))
    }

    /// `__init__` takes what the converter takes. Checkers read a named one, and let anything into a lambda.
    fn converter(&mut self, converter: &Expr) -> String {
        let named = match converter.as_call() {
            Some(call) if self.is_from_attrs(&call.function, &["converters.optional"]) => call.arguments.first(),
            _ => Some(converter),
        };
        let is_in_module = |name: &&Expr| {
            matches!(
                self.project.resolve(self.module, name),
                Symbol::Function(..) | Symbol::Class(_) | Symbol::External(_)
            )
        };
        let is_named = named.filter(|it| it.dotted_name().is_some()).filter(is_in_module).is_some();
        is_named.then(|| self.value(converter)).flatten().unwrap_or_else(|| "lambda value: value".to_owned())
    }

    /// pydantic's options are no field. Its plugin for mypy reads those that are literals.
    pub(super) fn model_config(&mut self, definition: &Definition) -> Variable {
        let value = declaring(definition).and_then(|assign| assign.value.as_ref());
        let is_config = |call: &&Expr| {
            call.as_call().is_some_and(|it| it.function.last_name().is_some_and(|name| name.ends_with("ConfigDict")))
        };
        match value.filter(is_config).and_then(|call| self.call_with_simple_arguments(call)) {
            Some(call) => Variable::assigned(&definition.name, call),
            None => {
                let annotation = format!("{}[{}]", self.names.external("typing.ClassVar"), self.names.incomplete());
                Variable::annotated(&definition.name, annotation)
            }
        }
    }

    pub(super) fn is_library_model(&self, class: &ClassRef) -> bool {
        has_ancestor(self.project, class, |name| MODEL_PACKAGES.contains(&name.split('.').next().unwrap_or(name)))
    }

    /// An annotation might make it a field, or contradict a base that was not read, so it keeps its value instead.
    pub(super) fn unannotated(&mut self, definition: &Definition, class: &ClassRef) -> Vec<Statement> {
        let is_named_tuple = class.class.bases.iter().any(|base| base.last_name() == Some("NamedTuple"));
        let mut statements = self.variable(definition, Some(class));
        if let [Statement::Variable(variable @ Variable { value: None, .. })] = &mut statements[..] {
            let value = declaring(definition).and_then(|assign| assign.value.as_ref());
            // A checker takes the value's type for the variable's.
            let may_show =
                is_named_tuple || self.has_fields(class) || self.inferred(definition, Some(class)) != Type::Unknown;
            let value = value.filter(|it| may_show && it.as_literal().is_some_and(|it| *it != Literal::None));
            match value.map(|it| self.simple_value(it)).filter(|text| text != "...") {
                Some(literal) => (variable.annotation, variable.value) = (None, Some(literal)),
                None if is_named_tuple => (variable.annotation, variable.value) = (None, Some("...".to_owned())),
                None if self.is_library_model(class) => {
                    let class_variable = self.names.external("typing.ClassVar");
                    let plain = variable.annotation.take_if(|it| !it.starts_with(&class_variable));
                    variable.annotation =
                        plain.map(|it| format!("{class_variable}[{it}]")).or(variable.annotation.take());
                }
                None => variable.value = self.not_an_argument(class),
            }
        }
        statements
    }

    /// What a method of a dataclass stores in `self`, declared so that `__init__` does not take it.
    pub(super) fn not_an_argument(&mut self, class: &ClassRef) -> Option<String> {
        let Some(decorator) = class.class.decorators.iter().find(|decorator| self.makes_fields(decorator)) else {
            return (self.has_fields(class) || self.is_library_model(class)).then(|| "...".to_owned());
        };
        let is_old_attrs = self.is_from_attrs(decorator.head(), &["s", "attrs", "attributes"]);
        if is_old_attrs && decorator.as_call().is_none_or(|call| call.keyword("auto_attribs").is_none()) {
            return None;
        }
        let is_attrs = self.module.qualify(decorator.head()).is_some_and(|name| name.starts_with("attr"));
        Some(self.names.external(if is_attrs { "attr.field" } else { "dataclasses.field" }) + "(init=False)")
    }

    /// Checkers tell a member of an enum by its value and its lack of an annotation.
    pub(super) fn enum_member(&mut self, definition: &Definition, class: &ClassRef) -> Vec<Statement> {
        let value = declaring(definition).and_then(|assign| assign.value.as_ref());
        let text = value.and_then(|value| self.member_value(value, class)).unwrap_or_else(|| "...".to_owned());
        vec![Statement::Variable(Variable::assigned(&definition.name, text))]
    }

    /// Whether an enum's `_ignore_` takes the name out of the class.
    pub(super) fn is_ignored(&self, class: &ClassRef, name: &str) -> bool {
        self.project.own_value(class, "_ignore_").is_some_and(|names| {
            self.module.text(names.span).split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
        })
    }

    /// A `__new__` makes the member's value of what is written, so that is not the value.
    fn member_value(&mut self, value: &Expr, class: &ClassRef) -> Option<String> {
        let is_earlier =
            |name: &&str| class.class.bindings.all(name).first().is_some_and(|it| it.span().end <= value.span.start);
        if let Some(other) = value.as_name().filter(is_earlier) {
            return Some(other.to_owned());
        }
        let is_constant = !any_part(value, &mut |part| part.as_name().is_some());
        let is_converted = || self.project.lookup(class, "__new__").is_some();
        (is_constant && !is_converted()).then(|| self.value(value)).flatten()
    }
}

/// attrs takes a default from a method under `@name.default`.
fn has_default_method(class: &ClassRef, name: &str) -> bool {
    let wanted = format!("{name}.default");
    class.module.text(class.class.span).contains(&wanted)
        && class.class.bindings.names().flat_map(|it| class.class.bindings.all(it)).any(|binding| {
            matches!(binding, Binding::Function(method) if method.decorators.iter().any(|it| class.module.text(it.span) == wanted))
        })
}
