//! From an annotation to a [`Type`].

use std::collections::VecDeque;

use lockstep_core::{Diagnostic, Location, Span};
use lockstep_python::{Binding, Expr, ExprKind, Literal, Operator};

use super::classes::Kind;
use super::names::{Scope, Symbol};
use super::{Pending, Stager};
use crate::{Body, Definition, Type, Value};

pub(super) const FIND_HELP: &str =
    "if it is part of the schema, name the folder that holds its package with `--python-path`";

/// A type, and the field id that `Annotated` gives it.
type Annotated = (Type, Option<i128>);

/// A variable that is used as a type.
#[derive(Clone)]
pub(super) struct Alias {
    scope: Scope,
    name: String,
    binding: Binding,
}

/// An alias that is being expanded.
pub(super) struct Expansion {
    alias: Alias,
    /// Its type variables so far, and the arguments that are left for the others.
    variables: Vec<(String, Type)>,
    arguments: VecDeque<Type>,
}

/// What a name of the standard library does in an annotation.
#[derive(Clone, Copy)]
enum Form {
    Simple(&'static Type),
    List,
    Set,
    Dict,
    Tuple,
    Optional,
    Union,
    Literal,
    Annotated,
    Final,
}

fn form(name: &str) -> Option<Form> {
    let (module, name) = name.rsplit_once('.')?;
    Some(match (module, name) {
        ("builtins", "bool") => Form::Simple(&Type::Bool),
        ("builtins", "int") => Form::Simple(&Type::Int),
        ("builtins", "float") => Form::Simple(&Type::Float),
        ("builtins", "str") | ("typing", "Text" | "LiteralString") => Form::Simple(&Type::Str),
        ("builtins", "bytes" | "bytearray") => Form::Simple(&Type::Bytes),
        ("builtins", "object") | ("typing", "Any") => Form::Simple(&Type::Any),
        ("types", "NoneType") => Form::Simple(&Type::None),
        (_, "list" | "List" | "Sequence" | "MutableSequence" | "deque" | "Deque") => Form::List,
        (_, "set" | "Set" | "frozenset" | "FrozenSet" | "AbstractSet" | "MutableSet") => Form::Set,
        (_, "dict" | "Dict" | "Mapping" | "MutableMapping" | "OrderedDict" | "defaultdict" | "DefaultDict") => {
            Form::Dict
        }
        (_, "tuple" | "Tuple") => Form::Tuple,
        ("typing", "Optional") => Form::Optional,
        ("typing", "Union") => Form::Union,
        ("typing", "Literal") => Form::Literal,
        ("typing", "Annotated") => Form::Annotated,
        ("typing", "Final") => Form::Final,
        _ => return None,
    })
}

pub(super) fn is_typing_name(name: &str) -> bool {
    let others =
        ["ClassVar", "NewType", "TypeVar", "Generic", "Protocol", "Callable", "NamedTuple", "TypedDict", "Type"];
    name.starts_with(char::is_uppercase) && (others.contains(&name) || form(&format!("typing.{name}")).is_some())
}

impl Alias {
    fn location(&self) -> Location {
        self.scope.module.source().at(self.binding.span())
    }

    fn value(&self) -> Option<&Expr> {
        match &self.binding {
            Binding::Assign(assign) => assign.value.as_ref(),
            Binding::TypeAlias(alias) => Some(&alias.value),
            _ => None,
        }
    }
}

impl Stager<'_> {
    pub(super) fn annotation(&mut self, scope: &Scope, expr: &Expr) -> Result<Annotated, Diagnostic> {
        self.nested(scope, expr.span, |stager| match &expr.kind {
            ExprKind::Literal(Literal::None) => Ok((Type::None, None)),
            ExprKind::Literal(Literal::Str(_)) => stager.annotation(scope, &scope.module.parse_quoted(expr)?),
            ExprKind::Binary(_, Operator::BitOr, _) => {
                // The chain leans left, and may be longer than the limit on depth.
                let (mut operands, mut rest) = (Vec::new(), expr);
                while let ExprKind::Binary(left, Operator::BitOr, right) = &rest.kind {
                    operands.push(&**right);
                    rest = left;
                }
                operands.push(rest);
                Ok((Type::union(stager.types(scope, operands.into_iter().rev())?), None))
            }
            ExprKind::Subscript(head, index) => stager.named(scope, expr.span, head, Some(index)),
            ExprKind::Name(_) | ExprKind::Attribute(..) => stager.named(scope, expr.span, expr, None),
            _ => Err(unsupported(scope, expr.span, "is not a type that can be worked out without running Python")),
        })
    }

    fn types<'e>(&mut self, scope: &Scope, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Type>, Diagnostic> {
        exprs.into_iter().map(|expr| Ok(self.annotation(scope, expr)?.0)).collect()
    }

    /// `head` or `head[index]`, which covers `span`.
    fn named(&mut self, scope: &Scope, span: Span, head: &Expr, index: Option<&Expr>) -> Result<Annotated, Diagnostic> {
        self.spend(head.span.range().len() / 16, scope, span)?;
        if let Some(ty) = head.as_name().and_then(|name| self.bound_variable(name)) {
            self.spend(ty.parts().count(), scope, span)?;
            if depth(&ty) + self.depth > super::MAX_DEPTH {
                return Err(super::too_deep().at(scope.module.source().at(span)));
            }
            return Ok((ty, None));
        }
        match self.names.resolve(scope, head)? {
            Symbol::Standard(name) => match form(&name) {
                Some(form) => self.apply(scope, span, form, index),
                None => Err(unsupported(scope, head.span, "has no stored form")),
            },
            Symbol::Variable(home, name, binding) => {
                let arguments = self.types(scope, index.map(Expr::items).unwrap_or_default())?;
                self.expand(scope, span, Alias { scope: home, name, binding }, arguments)
            }
            Symbol::Class(_) if index.is_some() => {
                Err(unsupported(scope, span, "is a generic class, which is not supported"))
            }
            Symbol::Class(class) if self.lineage(&class)?.kind == Kind::Plain => {
                let definition = class.module.source().at(class.class.name_span);
                Err(unsupported(scope, span, "is not a dataclass or an enum").also(definition, "defined here"))
            }
            Symbol::Class(class) => Ok((Type::Named(self.claim_class(&class)?), None)),
            Symbol::Foreign(name) => {
                let message = format!("cannot find the module that defines `{name}`");
                Err(scope.error("unresolved-import", head.span, message).help(FIND_HELP))
            }
            // The check reports this as a dangling reference, beside its other findings.
            Symbol::Undefined if index.is_none() => Ok((Type::Named(self.dangling_name(scope, head)), None)),
            Symbol::Undefined => Err(unsupported(scope, head.span, "is not defined")),
            Symbol::Attribute(..) | Symbol::Opaque => Err(unsupported(scope, head.span, "is not a type")),
        }
    }

    /// A name that no staged type has, even if another module defines one that is spelled the same.
    fn dangling_name(&self, scope: &Scope, head: &Expr) -> String {
        let name = head.dotted_name().unwrap_or_default();
        if self.claimed.contains_key(&name) { format!("{}.{name}", scope.module.name()) } else { name }
    }

    fn apply(&mut self, scope: &Scope, span: Span, form: Form, index: Option<&Expr>) -> Result<Annotated, Diagnostic> {
        let any = || Box::new(Type::Any);
        let mut one = |expr: &Expr| self.annotation(scope, expr).map(|(ty, _)| Box::new(ty));
        let ty = match (form, index.map(Expr::items)) {
            (Form::Simple(ty), None) => ty.clone(),
            (Form::List, None) => Type::List(any()),
            (Form::Set, None) => Type::Set(any()),
            (Form::Tuple, None) => Type::OpenTuple(any()),
            (Form::Dict, None) => Type::Dict(Box::new([Type::Any, Type::Any])),
            (Form::List, Some([item])) => Type::List(one(item)?),
            (Form::Set, Some([item])) => Type::Set(one(item)?),
            (Form::Dict, Some([key, value])) => Type::Dict(Box::new([*one(key)?, *one(value)?])),
            (Form::Optional, Some([inner])) => Type::union([*one(inner)?, Type::None]),
            (Form::Tuple, Some([item, last])) if last.as_literal() == Some(&Literal::Ellipsis) => {
                Type::OpenTuple(one(item)?)
            }
            (Form::Tuple, Some(items)) => Type::Tuple(self.types(scope, items)?),
            (Form::Union, Some(items @ [_, ..])) => Type::union(self.types(scope, items)?),
            (Form::Literal, Some(items @ [_, ..])) => {
                Type::union(items.iter().map(|item| self.literal(scope, item)).collect::<Result<Vec<_>, _>>()?)
            }
            (Form::Final, Some([inner])) => return self.annotation(scope, inner),
            (Form::Annotated, Some([inner, metadata @ ..])) if !metadata.is_empty() => {
                let (ty, inner_id) = self.annotation(scope, inner)?;
                return Ok((ty, if inner_id.is_some() { inner_id } else { self.field_id(scope, metadata)? }));
            }
            _ => return Err(unsupported(scope, span, "has the wrong number of arguments")),
        };
        Ok((ty, None))
    }

    /// The first integer among `Annotated`'s metadata. Calls and strings belong to other tools.
    fn field_id(&mut self, scope: &Scope, metadata: &[Expr]) -> Result<Option<i128>, Diagnostic> {
        for expr in metadata.iter().filter(|expr| expr.as_call().is_none()) {
            match self.value(scope, expr) {
                Ok(value) => {
                    if let Value::Int(id) = value.stored() {
                        return Ok(Some(*id));
                    }
                }
                Err(error) if matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Binary(..)) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(None)
    }

    fn literal(&mut self, scope: &Scope, expr: &Expr) -> Result<Type, Diagnostic> {
        match self.value(scope, expr).as_ref().map(Value::stored) {
            Ok(Value::Int(number)) if i64::try_from(*number).is_err() => {
                Err(unsupported(scope, expr.span, "does not fit in 64 signed bits"))
            }
            Ok(value @ (Value::None | Value::Bool(_) | Value::Int(_) | Value::Str(_))) => {
                Ok(Type::Literal(vec![value.clone()]))
            }
            Ok(_) => Err(unsupported(scope, expr.span, "is not an integer, a string, a bool or `None`")),
            // Another `Literal` may stand inside this one.
            Err(error) => match self.annotation(scope, expr) {
                Ok((ty, _)) if matches!(ty.alternatives(), [Type::Literal(_)]) => Ok(ty),
                _ => Err(error.clone()),
            },
        }
    }

    fn bound_variable(&self, name: &str) -> Option<Type> {
        let variables = &self.expansions.last()?.variables;
        variables.iter().find(|(variable, _)| variable == name).map(|(_, ty)| ty.clone())
    }

    /// A use of `alias` at `span`. One that refers to itself stays a name, and is staged as a type of its own.
    fn expand(
        &mut self,
        scope: &Scope,
        span: Span,
        alias: Alias,
        arguments: Vec<Type>,
    ) -> Result<Annotated, Diagnostic> {
        let location = alias.location();
        if alias.value().and_then(|value| self.outermost_name(&alias.scope, value)).as_deref() == Some("typing.TypeVar")
        {
            let bound = self.expansions.last_mut().and_then(|expansion| {
                let ty = expansion.arguments.pop_front()?;
                expansion.variables.push((alias.name, ty.clone()));
                Some((ty, None))
            });
            return bound.ok_or_else(|| unsupported(scope, span, "is a type variable, so what is stored is not known"));
        }
        if let Some(start) = self.expansions.iter().position(|expansion| expansion.alias.location() == location) {
            if !arguments.is_empty() {
                return Err(unsupported(scope, span, "is both generic and recursive, which is not supported"));
            }
            let cycle: Vec<Alias> = self.expansions[start..].iter().map(|expansion| expansion.alias.clone()).collect();
            for alias in cycle {
                self.claim(&alias.name.clone(), alias.location(), || Pending::Alias(alias))?;
            }
        }
        let is_recursive = |stager: &Self| stager.claimed.get(&alias.name) == Some(&location);
        if !is_recursive(self) {
            let (expanded, unused_arguments) = self.aliased(&alias, arguments)?;
            if unused_arguments > 0 {
                return Err(unsupported(scope, span, "has the wrong number of arguments"));
            }
            if !is_recursive(self) {
                self.remember_name(&expanded.0, &alias.name);
                return Ok(expanded);
            }
        }
        Ok((Type::Named(alias.name), None))
    }

    /// What `alias` stands for, and how many of the arguments it has no use for.
    fn aliased(&mut self, alias: &Alias, arguments: Vec<Type>) -> Result<(Annotated, usize), Diagnostic> {
        let scope = &alias.scope;
        let mut value = alias.value().ok_or_else(|| unsupported(scope, alias.location().span, "has no value"))?;
        if let Some(base) = value.as_call().and_then(|call| call.argument(1, "tp"))
            && self.outermost_name(scope, value).as_deref() == Some("typing.NewType")
        {
            value = base;
        }
        let mut expansion = Expansion { alias: alias.clone(), variables: Vec::new(), arguments: arguments.into() };
        if let Binding::TypeAlias(statement) = &alias.binding {
            for parameter in &statement.type_parameters {
                expansion
                    .variables
                    .push((parameter.name.clone(), expansion.arguments.pop_front().unwrap_or(Type::Any)));
            }
        }
        self.expansions.push(expansion);
        let annotated = self.annotation(scope, value);
        let unused = self.expansions.pop().map_or(0, |expansion| expansion.arguments.len());
        Ok((annotated?, unused))
    }

    fn remember_name(&mut self, ty: &Type, name: &str) {
        match ty {
            Type::Optional(inner) => self.remember_name(inner, name),
            Type::Union(_) | Type::Literal(_) if !self.alias_names.contains_key(ty) => {
                self.alias_names.insert(ty.clone(), name.to_owned());
            }
            _ => {}
        }
    }

    pub(super) fn define_alias(&mut self, alias: &Alias) -> Result<Definition, Diagnostic> {
        let ((ty, _), _) = self.aliased(alias, Vec::new())?;
        let (name, location) = (alias.name.clone(), alias.location());
        Ok(Definition { name, doc: None, body: Body::Alias(ty), bases: Vec::new(), order: 0, location })
    }
}

fn depth(ty: &Type) -> usize {
    1 + ty.arguments().iter().map(depth).max().unwrap_or(0)
}

fn unsupported(scope: &Scope, span: Span, why: &str) -> Diagnostic {
    scope.error("unsupported-type", span, format!("{} {why}", super::quote(scope, span)))
}
