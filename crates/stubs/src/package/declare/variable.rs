//! Assignments: variables, aliases, type variables, and the types that calls make.

use std::sync::Arc;

use lockstep_python::{self as python, Assign, Binding, Call, ClassRef, Expr, ExprKind, Literal, Symbol};

use super::{Declarer, ignore, is_literal};
use crate::imports::{is_dunder, is_name};
use crate::package::infer::Type;
use crate::package::meaning::{callee, external, has_decorator, is_type, makes_type, typing_form};
use crate::package::model::{Class, Function, Statement, Variable};
use crate::package::scope::Definition;
use crate::print::{Namer, any_part, quoted};

/// The assignment that declares the variable: its first annotated one, or else its first.
pub(super) fn declaring(definition: &Definition) -> Option<&Assign> {
    let mut assigns = definition.bindings.iter().filter_map(|binding| match binding {
        Binding::Assign(assign) => Some(&**assign),
        _ => None,
    });
    assigns.clone().find(|assign| assign.annotation.is_some()).or_else(|| assigns.next())
}

/// Whether a class's name may start so. `item_class = Item` is a variable that subclasses set.
fn is_like_a_class(first: char) -> bool {
    first.is_alphabetic() && !first.is_ascii_lowercase()
}

impl Declarer<'_> {
    pub(super) fn variable(&mut self, definition: &Definition, owner: Option<&ClassRef>) -> Vec<Statement> {
        let name = definition.name.as_str();
        let Some(assign) = declaring(definition) else {
            return vec![Statement::Variable(Variable::annotated(name, self.names.incomplete()))];
        };
        let comment = self.module.type_comment(assign.span);
        let mut statements = match (assign.annotation.as_ref().or(comment.as_ref()), &assign.value) {
            (Some(annotation), _) => vec![Statement::Variable(self.annotated(definition, owner, annotation, assign))],
            (None, Some(value)) => self.alias(definition, owner, value).unwrap_or_else(|| {
                let ty = self.inferred(definition, owner);
                vec![Statement::Variable(self.of_inferred(owner, name, &ty))]
            }),
            (None, None) => Vec::new(),
        };
        if let [Statement::Variable(variable)] = &mut statements[..] {
            variable.comment = self.ignore_comment(assign.span);
            // Checkers take this for a bad override of `object.__hash__`, and know no better way to say it.
            if name == "__hash__" && variable.value.as_deref() == Some("None") {
                ignore(&mut variable.comment, "assignment");
            }
        }
        statements
    }

    pub(super) fn inferred(&self, definition: &Definition, owner: Option<&ClassRef>) -> Type {
        match owner {
            Some(class) => self.query().member(class, &definition.name),
            None => self.query().global(self.module, &definition.name, &definition.bindings),
        }
    }

    pub(super) fn of_inferred(&mut self, owner: Option<&ClassRef>, name: &str, ty: &Type) -> Variable {
        let mut annotation = self.names.of_type(ty);
        if owner.is_some_and(|class| self.inherits_class_variable(class, name)) {
            annotation = format!("{}[{annotation}]", self.names.external("typing.ClassVar"));
        }
        Variable::annotated(name, annotation)
    }

    fn annotated(
        &mut self,
        definition: &Definition,
        owner: Option<&ClassRef>,
        annotation: &Expr,
        assign: &Assign,
    ) -> Variable {
        let mut variable = Variable::annotated(&definition.name, self.annotation(annotation));
        let unquoted = annotation.as_str().and_then(|_| self.module.parse_quoted(annotation).ok());
        match (
            typing_form(self.project, self.module, unquoted.as_ref().unwrap_or(annotation)).as_deref(),
            &assign.value,
        ) {
            (Some("TypeAlias"), Some(value)) => variable.value = Some(self.annotation(value)),
            (Some("Final"), Some(value))
                if matches!(value.kind, ExprKind::Literal(_) | ExprKind::Unary(..)) && is_literal(value) =>
            {
                variable.value = self.value(value);
            }
            (Some("Final" | "ClassVar"), Some(_)) => {
                let ty = self.inferred(definition, owner);
                variable.annotation = Some(format!("{}[{}]", self.annotation(annotation), self.names.of_type(&ty)));
            }
            _ => {}
        }
        variable
    }

    /// The statements of an assignment whose value matters to a checker.
    fn alias(&mut self, definition: &Definition, owner: Option<&ClassRef>, value: &Expr) -> Option<Vec<Statement>> {
        let name = definition.name.as_str();
        let assigned = |value| Some(vec![Statement::Variable(Variable::assigned(name, value))]);
        if let Some(call) = value.as_call() {
            return match (callee(self.project, self.module, value)?.as_str(), owner) {
                ("property", Some(class)) => Some(self.property_call(name, call, class)),
                (kind @ ("staticmethod" | "classmethod"), Some(class)) => self.rewrapped(name, kind, call, class),
                ("namedtuple" | "NamedTuple", _) => Some(vec![Statement::Class(self.named_tuple(name, call)?)]),
                _ if makes_type(self.project, self.module, value) => assigned(self.type_call(name, call)?),
                _ => None,
            };
        }
        if any_part(value, &mut |part| part.as_name() == Some(name)) && owner.is_none() {
            return None;
        }
        match (name, &value.kind) {
            ("__hash__", ExprKind::Literal(Literal::None)) => assigned("None".to_owned()),
            ("__slots__" | "__match_args__", _) if is_literal(value) => assigned(self.value(value)?),
            (_, ExprKind::Name(_) | ExprKind::Attribute(..)) => self.other_name(definition, owner, value),
            _ if is_type(self.project, self.module, value) => assigned(self.annotation(value)),
            _ => None,
        }
    }

    /// `name = other`, for a class, a function, a module or an alias.
    fn other_name(
        &mut self,
        definition: &Definition,
        owner: Option<&ClassRef>,
        value: &Expr,
    ) -> Option<Vec<Statement>> {
        let is_type = is_type(self.project, self.module, value);
        if definition.bindings.len() > 1 && !is_type {
            return None;
        }
        let member = owner.zip(value.as_name()).and_then(|(class, name)| class.class.bindings.all(name).first());
        let text = match (self.project.resolve(self.module, value), member) {
            (Symbol::Function(..), Some(Binding::Function(method))) if method.name != definition.name => {
                return Some(self.method_copies(&definition.name, method, owner?));
            }
            // In a class body, checkers would read `Short = Nested` as a variable.
            (Symbol::Class(_), Some(Binding::Class(_))) if definition.name.starts_with(is_like_a_class) => {
                let annotation = Some(self.names.external("typing_extensions.TypeAlias"));
                let alias = Variable { annotation, ..Variable::assigned(&definition.name, self.value(value)?) };
                return Some(vec![Statement::Variable(alias)]);
            }
            (Symbol::Function(_, function), _)
                if function.name.starts_with('_') && !matches!(value.kind, ExprKind::Name(_)) =>
            {
                if !is_dunder(&function.name) {
                    return None;
                }
                self.value(value)?
            }
            (Symbol::Function(..) | Symbol::Module(_) | Symbol::External(_), _) => self.value(value)?,
            _ if is_type => self.value(value)?,
            _ => return None,
        };
        Some(vec![Statement::Variable(Variable::assigned(&definition.name, text))])
    }

    /// `method` and its overloads under another name. They are copied, since the original may be private or under
    /// another condition.
    fn method_copies(&mut self, name: &str, method: &Arc<python::Function>, owner: &ClassRef) -> Vec<Statement> {
        let overloads = owner.class.bindings.all(&method.name).iter().filter_map(|binding| match binding {
            Binding::Function(one) if one == method || has_decorator(one, &["overload"]) => Some(one),
            _ => None,
        });
        let copy = |one: &Arc<_>| Function { name: name.to_owned(), ..self.function(one, Some(owner)) };
        overloads.map(copy).map(Statement::Function).collect()
    }

    /// `name = staticmethod(function)`, as it was written before there were decorators.
    fn rewrapped(&mut self, name: &str, kind: &str, call: &Call, owner: &ClassRef) -> Option<Vec<Statement>> {
        let Symbol::Function(home, source) = self.project.resolve(self.module, call.arguments.first()?) else {
            return None;
        };
        let mut function =
            (home == *self.module).then(|| self.function(&source, (kind == "classmethod").then_some(owner)))?;
        function.name = name.to_owned();
        function.decorators.insert(0, self.names.external(kind));
        Some(vec![Statement::Function(function)])
    }

    /// The class that a call of `namedtuple` or `NamedTuple` makes.
    pub(super) fn named_tuple(&mut self, name: &str, call: &Call) -> Option<Class> {
        external(self.project, self.module, &call.function)?;
        let listed = call.argument(1, "field_names")?;
        let fields: Vec<(&str, Option<&Expr>)> = match &listed.kind {
            ExprKind::List(items) | ExprKind::Tuple(items) => {
                let fields = items.iter().map(|item| Some((item.items().first()?.as_str()?, item.items().get(1))));
                fields.collect::<Option<_>>()?
            }
            _ => listed
                .as_str()?
                .split([',', ' ', '\n', '\t'])
                .filter(|it| !it.is_empty())
                .map(|it| (it, None))
                .collect(),
        };
        let defaults = match call.keyword("defaults").map(|defaults| &defaults.kind) {
            Some(ExprKind::List(items) | ExprKind::Tuple(items)) => items.len(),
            Some(_) => fields.len(),
            None => 0,
        };
        if !fields.iter().all(|(name, _)| is_name(name) && !name.starts_with('_')) {
            return None;
        }
        let bases = vec![self.names.external("typing.NamedTuple")];
        let outer = std::mem::take(&mut self.names.members);
        self.names.members.values.extend(fields.iter().map(|(name, _)| (*name).to_owned()));
        let body = fields.iter().enumerate().map(|(position, (name, annotation))| {
            let annotation = annotation.map(|it| self.annotation(it)).unwrap_or_else(|| self.names.incomplete());
            let value = (position + defaults >= fields.len()).then(|| "...".to_owned());
            Statement::Variable(Variable { value, ..Variable::annotated(name, annotation) })
        });
        let body = body.collect();
        self.names.members = outer;
        Some(Class { name: name.to_owned(), bases, body, ..Class::default() })
    }

    /// A call of `TypeVar`, `NewType`, `TypedDict` or the like. Checkers require that it gives the variable's name.
    pub(super) fn type_call(&mut self, name: &str, call: &Call) -> Option<String> {
        let is_enum = external(self.project, self.module, &call.function).is_some_and(|it| it.starts_with("enum."));
        let mut arguments = vec![quoted(name)];
        for argument in call.arguments.get(1..)? {
            arguments.push(match &argument.kind {
                _ if is_enum && any_part(argument, &mut |it| it.as_name().is_some()) => return None,
                _ if is_enum => self.value(argument)?,
                ExprKind::Dict(entries) => {
                    let entry = |(key, value): &(Option<Expr>, Expr)| {
                        Some(format!("{}: {}", quoted(key.as_ref()?.as_str()?), self.annotation(value)))
                    };
                    format!("{{{}}}", entries.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
                }
                _ => self.annotation(argument),
            });
        }
        for keyword in &call.keywords {
            let (name, value) = (keyword.name.as_deref()?, &keyword.value);
            match name {
                "bound" | "default" if !matches!(value.kind, ExprKind::List(_)) => {
                    arguments.push(format!("{name}={}", self.annotation(value)))
                }
                "module" | "qualname" => {}
                _ => arguments.push(format!("{name}={}", self.value(value)?)),
            }
        }
        Some(format!("{}({})", self.value(&call.function)?, arguments.join(", ")))
    }
}
