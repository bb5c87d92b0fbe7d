//! Classes: their headers, and which members they show.

use lockstep_python::{Ancestor, Binding, ClassRef, Expr, ExprKind, Symbol};

use super::variable::declaring;
use super::{Declarer, ignore, is_literal};
use crate::imports::{is_name, is_private};
use crate::package::meaning::{callee, has_ancestor, is_type, makes_type, typing_form};
use crate::package::model::{Class, Statement, Variable};
use crate::package::names::Members;
use crate::package::scope::{Definition, Scope, nest};

/// Every class has these, and checkers know their types.
const IMPLICIT: [&str; 9] = [
    "__annotations__",
    "__class__",
    "__dict__",
    "__doc__",
    "__metaclass__",
    "__module__",
    "__name__",
    "__qualname__",
    "__weakref__",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    Enum,
    /// A dataclass or an attrs class.
    Generated,
    /// A `NamedTuple`, which can have no other attributes.
    Tuple,
    /// A protocol or a `TypedDict`, whose members are all part of its type.
    Structural,
    /// Its base or metaclass may make fields of its annotations.
    Foreign,
}

impl Declarer<'_> {
    /// The class, after any that has to be invented as its base.
    pub(super) fn class(&mut self, class: &ClassRef) -> Vec<Statement> {
        let (source, mut statements) = (&class.class, Vec::new());
        let decorators = source.decorators.iter().filter_map(|decorator| self.decorator(decorator)).collect();
        let declared = self.with_type_parameters(&source.type_parameters, |this, type_parameters| {
            let written = source
                .bases
                .iter()
                .flat_map(|base| by_six(base, "with_metaclass").map_or(std::slice::from_ref(base), |it| it.1));
            let mut bases: Vec<String> = written.filter_map(|base| this.base(class, base, &mut statements)).collect();
            bases.dedup();
            bases.extend(this.keywords(class));
            let (kind, mut comment) = (this.kind(class), this.ignore_comment(source.header));
            if kind != Kind::Structural
                && !bases.iter().any(|base| base.starts_with("metaclass="))
                && this.is_silently_abstract(class)
            {
                match this.has_abc_metaclass(class) {
                    true => bases.push(format!("metaclass={}", this.names.external("abc.ABCMeta"))),
                    false => ignore(&mut comment, "misc"),
                }
            }
            let (name, docstring, body) =
                (source.name.clone(), this.docstring(source.docstring), this.members(class, kind));
            Class { name, decorators, type_parameters, bases, docstring, body, comment }
        });
        statements.push(Statement::Class(declared));
        statements
    }

    fn base(&mut self, class: &ClassRef, base: &Expr, invented: &mut Vec<Statement>) -> Option<String> {
        let is_tuple = matches!(callee(self.project, self.module, base).as_deref(), Some("namedtuple" | "NamedTuple"));
        if let Some(call) = base.as_call()
            && is_tuple
        {
            let name = self.names.invent(&format!("_{}Base", class.class.name.trim_start_matches('_')));
            if let Some(tuple) = self.named_tuple(&name, call) {
                invented.push(Statement::Class(tuple));
                return Some(name);
            }
        }
        Some(match self.project.resolve(self.module, base) {
            Symbol::External(name) if name == "builtins.object" => return None,
            // In `class Path(Path)`, the base is what the name meant before.
            Symbol::External(name) if base.as_name() == Some(&class.class.name) => self.names.external(&name),
            Symbol::Class(earlier) if base.as_name() == Some(&class.class.name) => self.names.class(&earlier),
            _ => self.annotation(base),
        })
    }

    fn keywords(&mut self, class: &ClassRef) -> Vec<String> {
        let in_bases = class.class.bases.iter().filter_map(|base| by_six(base, "with_metaclass"));
        let by_six = in_bases.chain(class.class.decorators.iter().filter_map(|it| by_six(it, "add_metaclass")));
        let written =
            class.class.keywords.iter().filter_map(|keyword| Some((keyword.name.as_deref()?, &keyword.value)));
        let keywords =
            written.chain(by_six.take(1).map(|(metaclass, _)| ("metaclass", metaclass))).filter_map(|(name, value)| {
                let is_shown = (name == "metaclass" && is_type(self.project, self.module, value)) || is_literal(value);
                Some(format!("{name}={}", is_shown.then(|| self.value(value))??))
            });
        keywords.collect()
    }

    fn kind(&self, class: &ClassRef) -> Kind {
        let forms: Vec<String> =
            class.class.bases.iter().filter_map(|base| typing_form(self.project, self.module, base.head())).collect();
        let order = self.project.mro(class).unwrap_or_default();
        let is_foreign = |ancestor: &Ancestor| match ancestor {
            Ancestor::Class(own) => own.class.keyword("metaclass").is_some_and(|it| it.last_name() != Some("ABCMeta")),
            Ancestor::External(name) => {
                !["builtins.", "typing.", "abc.", "collections."].iter().any(|it| name.starts_with(it))
            }
            _ => true,
        };
        if self.has_fields(class) {
            Kind::Generated
        } else if self.project.is_enum(class) {
            Kind::Enum
        } else if forms.iter().any(|form| form == "NamedTuple") {
            Kind::Tuple
        } else if forms.iter().any(|form| form == "Protocol") || order.iter().any(|it| it.name() == "typing.TypedDict")
        {
            Kind::Structural
        } else if order.iter().any(is_foreign) {
            Kind::Foreign
        } else {
            Kind::Plain
        }
    }

    fn members(&mut self, class: &ClassRef, kind: Kind) -> Vec<Statement> {
        let mut scope = Scope::of(self.project, self.module, &class.class.body);
        let attributes = self.attribute_names(class, kind, &scope);
        scope.definitions.retain(|definition| self.is_shown(definition, class, kind));
        let mut members = Members::default();
        members.values.extend(attributes.iter().cloned());
        for definition in &scope.definitions {
            let names = if self.is_type_member(definition) && kind != Kind::Enum {
                &mut members.types
            } else {
                &mut members.values
            };
            names.insert(definition.name.clone());
        }
        let outer = std::mem::replace(&mut self.names.members, members);
        let mut placed = Vec::new();
        for definition in &scope.definitions {
            placed.extend(self.member(definition, class, kind).into_iter().map(|it| (&definition.path[..], it)));
        }
        let first_method =
            placed.iter().position(|(path, it)| !path.is_empty() || matches!(it, Statement::Function(_)));
        let first_method = first_method.unwrap_or(placed.len());
        let attributes: Vec<_> = attributes.iter().map(|name| (&[][..], self.attribute(class, name))).collect();
        placed.splice(first_method..first_method, attributes);
        let sys = if placed.iter().all(|(path, _)| path.is_empty()) { String::new() } else { self.names.sys() };
        self.names.members = outer;
        nest(placed, &scope.conditions, &sys)
    }

    fn member(&mut self, definition: &Definition, class: &ClassRef, kind: Kind) -> Vec<Statement> {
        let is_variable = matches!(definition.bindings[0], Binding::Assign(_) | Binding::Other(_));
        let is_annotated = declaring(definition).is_some_and(|assign| assign.annotation.is_some());
        let mut statements = match kind {
            Kind::Enum if is_variable && self.index.is_enum_member(class, &definition.name) => {
                self.enum_member(definition, class)
            }
            Kind::Foreign if is_variable && !is_annotated && definition.name == "model_config" => {
                vec![Statement::Variable(self.model_config(definition))]
            }
            Kind::Generated | Kind::Tuple if is_variable => self.field(definition, class),
            Kind::Structural | Kind::Foreign if is_annotated => self.field(definition, class),
            Kind::Foreign
                if is_variable
                    && (self.is_library_model(class) || !self.inherits_variable(class, &definition.name)) =>
            {
                self.unannotated(definition, class)
            }
            _ => self.definition(definition, Some(class)),
        };
        self.mark_override(class, &definition.name, &mut statements);
        // Python allows these in a `NamedTuple`, and mypy does not.
        if kind == Kind::Tuple {
            for statement in &mut statements {
                match statement {
                    Statement::Class(nested) => ignore(&mut nested.comment, "misc"),
                    Statement::Variable(variable) if variable.annotation.is_none() => {
                        ignore(&mut variable.comment, "misc")
                    }
                    _ => {}
                }
            }
        }
        statements
    }

    fn is_type_member(&self, definition: &Definition) -> bool {
        match (&definition.bindings[0], declaring(definition)) {
            (Binding::Class(_) | Binding::TypeAlias(_), _) => true,
            (_, Some(assign)) => match (&assign.annotation, &assign.value) {
                (Some(annotation), _) => annotation.last_name() == Some("TypeAlias"),
                (None, Some(value)) if value.as_name() == Some(&definition.name) => false,
                (None, Some(value)) => {
                    makes_type(self.project, self.module, value) || is_type(self.project, self.module, value)
                }
                (None, None) => false,
            },
            _ => false,
        }
    }

    /// A private member stays if the class's type, constructor or annotations depend on it.
    fn is_shown(&self, definition: &Definition, class: &ClassRef, kind: Kind) -> bool {
        let name = definition.name.as_str();
        let value = declaring(definition).and_then(|assign| assign.value.as_ref());
        if IMPLICIT.contains(&name) && !matches!(definition.bindings[0], Binding::Function(_))
            || class.class.bindings.get(name).is_none()
            || (kind == Kind::Enum && (name == "__new__" || self.is_ignored(class, name)))
            || (name == "__slots__" && !value.is_some_and(is_literal))
        {
            return false;
        }
        let is_field = || {
            declaring(definition).is_some_and(|assign| assign.annotation.is_some())
                || value.and_then(Expr::as_call).is_some_and(|call| self.is_specifier(class, call))
        };
        !is_private(name)
            || self.options.private
            || self.is_type_member(definition)
            || self.index.is_abstract_somewhere(name)
            || match (&definition.bindings[0], kind) {
                (_, Kind::Structural) => true,
                (Binding::Function(_), _) => false,
                (_, Kind::Enum) => name == "_value_" || self.index.is_enum_member(class, name),
                (_, Kind::Generated | Kind::Tuple) => is_field(),
                (_, Kind::Foreign) => is_field() && has_ancestor(self.project, class, |it| it == "msgspec.Struct"),
                _ => false,
            }
    }

    /// What is stored in `self` or named in `__slots__`, and not bound in the body.
    fn attribute_names(&self, class: &ClassRef, kind: Kind, scope: &Scope) -> Vec<String> {
        if matches!(kind, Kind::Tuple | Kind::Structural) {
            return Vec::new();
        }
        let slots =
            scope.definitions.iter().filter(|it| it.name == "__slots__").filter_map(|it| declaring(it)?.value.as_ref());
        let slots = slots.flat_map(|value| match &value.kind {
            ExprKind::List(items) | ExprKind::Set(items) => &items[..],
            _ => value.items(),
        });
        let stored = self.index.attributes(class).names.iter().map(String::as_str);
        let mut seen = rustc_hash::FxHashSet::default();
        let is_shown = |name: &&str| {
            let is_wanted = self.options.private || !is_private(name) || self.index.is_abstract_somewhere(name);
            is_wanted && is_name(name) && !IMPLICIT.contains(name) && class.class.bindings.get(name).is_none()
        };
        stored
            .chain(slots.filter_map(Expr::as_str))
            .filter(is_shown)
            .filter(|name| seen.insert(*name))
            .map(str::to_owned)
            .collect()
    }

    fn attribute(&mut self, class: &ClassRef, name: &str) -> Statement {
        let ty = self.query().member(class, name);
        let variable = Variable { value: self.not_an_argument(class), ..self.of_inferred(Some(class), name, &ty) };
        let mut statement = Statement::Variable(variable);
        self.mark_override(class, name, std::slice::from_mut(&mut statement));
        statement
    }
}

/// The metaclass, and any bases, in a call of one of the helpers that served both Python 2 and 3.
fn by_six<'a>(expr: &'a Expr, helper: &str) -> Option<(&'a Expr, &'a [Expr])> {
    expr.as_call().filter(|call| call.function.last_name() == Some(helper))?.arguments.split_first()
}
