//! From an annotation to a [`Type`].

use std::collections::VecDeque;

use lockstep_core::{Diagnostic, Location, Span};
use lockstep_python::{Binding, Expr, ExprKind, Literal, Module, Operator, Symbol};

use super::classes::Kind;
use super::{Pending, STANDARD_MODULES, Stager, error};
use crate::{Body, Definition, Type, Value};

pub(super) const FIND_HELP: &str =
    "if it is part of the schema, name the folder that holds its package with `--python-path`";

/// A type, and the field id that `Annotated` gives it.
type Annotated = (Type, Option<i128>);

/// A variable that is used as a type.
#[derive(Clone)]
pub(super) struct Alias {
    module: Module,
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

impl Alias {
    fn location(&self) -> Location {
        self.module.source().at(self.binding.span())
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
    pub(super) fn annotation(&mut self, module: &Module, expr: &Expr) -> Result<Annotated, Diagnostic> {
        self.nested(module, expr.span, |stager| match &expr.kind {
            ExprKind::Literal(Literal::None) => Ok((Type::None, None)),
            ExprKind::Literal(Literal::Str(_)) => stager.annotation(module, &module.parse_quoted(expr)?),
            ExprKind::Binary(_, Operator::BitOr, _) => {
                // The chain leans left, and may be longer than the limit on depth.
                let (mut operands, mut rest) = (Vec::new(), expr);
                while let ExprKind::Binary(left, Operator::BitOr, right) = &rest.kind {
                    operands.push(&**right);
                    rest = left;
                }
                operands.push(rest);
                Ok((Type::union(stager.types(module, operands.into_iter().rev())?), None))
            }
            ExprKind::Subscript(head, index) => stager.named(module, expr.span, head, Some(index)),
            ExprKind::Name(_) | ExprKind::Attribute(..) => stager.named(module, expr.span, expr, None),
            _ => Err(unsupported(module, expr.span, "is not a type that can be worked out without running Python")),
        })
    }

    fn types<'e>(
        &mut self,
        module: &Module,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Vec<Type>, Diagnostic> {
        exprs.into_iter().map(|expr| Ok(self.annotation(module, expr)?.0)).collect()
    }

    /// `head` or `head[index]`, which covers `span`.
    fn named(
        &mut self,
        module: &Module,
        span: Span,
        head: &Expr,
        index: Option<&Expr>,
    ) -> Result<Annotated, Diagnostic> {
        self.spend(head.span.range().len() / 16, module, span)?;
        if let Some(ty) = head.as_name().and_then(|name| self.bound_variable(name)) {
            self.spend(ty.parts().count(), module, span)?;
            if depth(&ty) + self.depth > super::MAX_DEPTH {
                return Err(super::too_deep().at(module.source().at(span)));
            }
            return Ok((ty, None));
        }
        match self.project.resolve_type(module, head)? {
            Symbol::External(name) if STANDARD_MODULES.contains(&name.split('.').next().unwrap_or_default()) => {
                match form(&name.replace("typing_extensions.", "typing.")) {
                    Some(form) => self.apply(module, span, form, index),
                    None => Err(unsupported(module, head.span, "has no stored form")),
                }
            }
            Symbol::Variable(home, name, binding) => {
                let arguments = self.types(module, index.map(Expr::items).unwrap_or_default())?;
                self.expand(module, span, Alias { module: home, name, binding }, arguments)
            }
            Symbol::Class(_) if index.is_some() => {
                Err(unsupported(module, span, "is a generic class, which is not supported"))
            }
            Symbol::Class(class) if self.classes.kind(&class) == Kind::Plain => {
                let definition = class.module.source().at(class.class.name_span);
                Err(unsupported(module, span, "is not a dataclass or an enum").also(definition, "defined here"))
            }
            Symbol::Class(class) => Ok((Type::Named(self.claim_class(&class)?), None)),
            Symbol::External(name) => {
                let message = format!("cannot find the module that defines `{name}`");
                Err(error(module, "unresolved-import", head.span, message).help(FIND_HELP))
            }
            // The check reports this as a dangling reference, beside its other findings.
            Symbol::Unknown if index.is_none() => Ok((Type::Named(self.dangling_name(module, head)), None)),
            Symbol::Unknown => Err(unsupported(module, head.span, "is not defined")),
            _ => Err(unsupported(module, head.span, "is not a type")),
        }
    }

    /// A name that no staged type has, even if another module defines one that is spelled the same.
    fn dangling_name(&self, module: &Module, head: &Expr) -> String {
        let name = head.dotted_name().unwrap_or_default();
        if self.claimed.contains_key(&name) { format!("{}.{name}", module.name()) } else { name }
    }

    fn apply(
        &mut self,
        module: &Module,
        span: Span,
        form: Form,
        index: Option<&Expr>,
    ) -> Result<Annotated, Diagnostic> {
        let any = || Box::new(Type::Any);
        let mut one = |expr: &Expr| self.annotation(module, expr).map(|(ty, _)| Box::new(ty));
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
            (Form::Tuple, Some(items)) => Type::Tuple(self.types(module, items)?),
            (Form::Union, Some(items @ [_, ..])) => Type::union(self.types(module, items)?),
            (Form::Literal, Some(items @ [_, ..])) => {
                Type::union(items.iter().map(|item| self.literal(module, item)).collect::<Result<Vec<_>, _>>()?)
            }
            (Form::Final, Some([inner])) => return self.annotation(module, inner),
            (Form::Annotated, Some([inner, metadata @ ..])) if !metadata.is_empty() => {
                let (ty, inner_id) = self.annotation(module, inner)?;
                return Ok((ty, if inner_id.is_some() { inner_id } else { self.field_id(module, metadata)? }));
            }
            _ => return Err(unsupported(module, span, "has the wrong number of arguments")),
        };
        Ok((ty, None))
    }

    /// The first integer among `Annotated`'s metadata. Calls and strings belong to other tools.
    fn field_id(&mut self, module: &Module, metadata: &[Expr]) -> Result<Option<i128>, Diagnostic> {
        for expr in metadata.iter().filter(|expr| expr.as_call().is_none()) {
            match self.constants.of(module, expr) {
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

    fn literal(&mut self, module: &Module, expr: &Expr) -> Result<Type, Diagnostic> {
        match self.constants.of(module, expr).as_ref().map(Value::stored) {
            Ok(Value::Int(number)) if i64::try_from(*number).is_err() => {
                Err(unsupported(module, expr.span, "does not fit in 64 signed bits"))
            }
            Ok(value @ (Value::None | Value::Bool(_) | Value::Int(_) | Value::Str(_))) => {
                Ok(Type::Literal(vec![value.clone()]))
            }
            Ok(_) => Err(unsupported(module, expr.span, "is not an integer, a string, a bool or `None`")),
            // Another `Literal` may stand inside this one.
            Err(error) => match self.annotation(module, expr) {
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
        module: &Module,
        span: Span,
        alias: Alias,
        arguments: Vec<Type>,
    ) -> Result<Annotated, Diagnostic> {
        let location = alias.location();
        if alias.value().and_then(|value| self.outermost_name(&alias.module, value)).as_deref()
            == Some("typing.TypeVar")
        {
            let bound = self.expansions.last_mut().and_then(|expansion| {
                let ty = expansion.arguments.pop_front()?;
                expansion.variables.push((alias.name, ty.clone()));
                Some((ty, None))
            });
            return bound
                .ok_or_else(|| unsupported(module, span, "is a type variable, so what is stored is not known"));
        }
        if let Some(start) = self.expansions.iter().position(|expansion| expansion.alias.location() == location) {
            if !arguments.is_empty() {
                return Err(unsupported(module, span, "is both generic and recursive, which is not supported"));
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
                return Err(unsupported(module, span, "has the wrong number of arguments"));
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
        let module = &alias.module;
        let mut value = alias.value().ok_or_else(|| unsupported(module, alias.location().span, "has no value"))?;
        if let Some(base) = value.as_call().and_then(|call| call.argument(1, "tp"))
            && self.outermost_name(module, value).as_deref() == Some("typing.NewType")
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
        let annotated = self.annotation(module, value);
        let unused = self.expansions.pop().map_or(0, |expansion| expansion.arguments.len());
        Ok((annotated?, unused))
    }

    /// The standard library's name for what `expr` calls or subscripts.
    fn outermost_name(&self, module: &Module, expr: &Expr) -> Option<String> {
        Some(self.project.resolve(module, expr.head()).full_name()?.replace("typing_extensions.", "typing."))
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

fn unsupported(module: &Module, span: Span, why: &str) -> Diagnostic {
    error(module, "unsupported-type", span, format!("{} {why}", super::quote(module, span)))
}
