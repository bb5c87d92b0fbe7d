//! Type aliases and type variables, which are expanded where they are used.

use std::collections::{HashMap, VecDeque};

use lockstep_core::{Diagnostic, Location, Span};
use lockstep_model::{Origin, Type};
use lockstep_python::{Binding, ClassRef, Expr, Module, Symbol};

use super::reader::{Base, Written};
use super::record::Model;
use super::types::{Annotated, unsupported};
use super::{Builder, Subject};

/// What the type variables of a class stand for.
pub(super) type Variables = Vec<(String, Type)>;

/// A variable that is used as a type.
#[derive(Clone)]
pub(super) struct Alias {
    pub(super) module: Module,
    pub(super) name: String,
    pub(super) binding: Binding,
}

/// A class whose field is being read, or an alias that is being expanded.
#[derive(Default)]
pub(super) struct Expansion {
    alias: Option<Alias>,
    /// Its type variables so far, and the arguments that are left for the others.
    variables: Variables,
    arguments: VecDeque<Type>,
}

impl Alias {
    pub(super) fn location(&self) -> Location {
        self.module.source().at(self.binding.span())
    }

    pub(super) fn qualname(&self) -> String {
        format!("{}.{}", self.module.name(), self.name)
    }

    pub(super) fn value(&self) -> Option<&Expr> {
        match &self.binding {
            Binding::Assign(assign) => assign.value.as_ref(),
            Binding::TypeAlias(alias) => Some(&alias.value),
            _ => None,
        }
    }
}

impl Builder<'_> {
    pub(super) fn bound_variable(&self, name: &str) -> Option<Type> {
        let variables = &self.expansions.last()?.variables;
        variables.iter().find(|(variable, _)| variable == name).map(|(_, ty)| ty.clone())
    }

    /// Runs `work` where `variables` are bound.
    pub(super) fn within<T>(&mut self, variables: Variables, work: impl FnOnce(&mut Self) -> T) -> T {
        self.expansions.push(Expansion { variables, ..Expansion::default() });
        let result = work(self);
        self.expansions.pop();
        result
    }

    /// A use of `alias` at `span`. One that refers to itself stays a name, and is defined as a type of its own.
    pub(super) fn expand(
        &mut self,
        module: &Module,
        span: Span,
        alias: Alias,
        arguments: Vec<Type>,
    ) -> Result<Annotated, Diagnostic> {
        let (location, is_generic) = (alias.location(), !arguments.is_empty());
        if alias.value().is_some_and(|value| self.is_type_variable(&alias.module, value)) {
            return Ok((self.type_variable(&alias)?, None));
        }
        let is_open = |expansion: &Expansion| expansion.alias.as_ref().is_some_and(|it| it.location() == location);
        if let Some(start) = self.expansions.iter().position(is_open) {
            if !arguments.is_empty() {
                return Err(unsupported(module, span, "is both generic and recursive, which is not supported"));
            }
            let cycle: Vec<_> = self.expansions[start..].iter().filter_map(|it| it.alias.clone()).collect();
            for alias in cycle {
                self.claim(Subject::Alias(alias), Vec::new());
            }
        }
        if !self.is_claimed(&alias) {
            let (expanded, unused_arguments) = self.aliased(&alias, arguments)?;
            if unused_arguments > 0 {
                return Err(unsupported(module, span, "has the wrong number of arguments"));
            }
            if !self.is_claimed(&alias) {
                if !self.synonyms.contains_key(&alias.qualname()) || is_generic {
                    self.remember_name(&expanded.0, &alias.name);
                }
                self.synonyms.entry(alias.qualname()).or_insert_with(|| (expanded.0.clone(), Origin::at(location)));
                return Ok(expanded);
            }
        }
        Ok((Type::Named(self.claim(Subject::Alias(alias), Vec::new()).to_string()), None))
    }

    fn is_claimed(&self, alias: &Alias) -> bool {
        self.claimed(&Subject::Alias(alias.clone())).next().is_some()
    }

    fn is_type_variable(&self, module: &Module, value: &Expr) -> bool {
        value.as_call().is_some() && self.reader.name(module, value).parts() == ("typing", "TypeVar")
    }

    /// The next argument of the alias in hand. Without one it is its default, its bound, its constraints or `Any`.
    fn type_variable(&mut self, variable: &Alias) -> Result<Type, Diagnostic> {
        if let Some(expansion) = self.expansions.last_mut()
            && let Some(ty) = expansion.arguments.pop_front()
        {
            expansion.variables.push((variable.name.clone(), ty.clone()));
            return Ok(ty);
        }
        let Some(call) = variable.value().and_then(Expr::as_call) else { return Ok(Type::Any) };
        let stated = call.keyword("default").or(call.keyword("bound")).map(std::slice::from_ref);
        match stated.or(call.arguments.get(1..)) {
            Some(choices @ [_, ..]) => Ok(Type::union(self.types(&variable.module, choices)?)),
            _ => Ok(Type::Any),
        }
    }

    /// What `alias` stands for, and how many of the arguments it has no use for.
    pub(super) fn aliased(&mut self, alias: &Alias, arguments: Vec<Type>) -> Result<(Annotated, usize), Diagnostic> {
        let module = &alias.module;
        let mut value = alias.value().ok_or_else(|| unsupported(module, alias.binding.span(), "has no value"))?;
        let adapted = self.adapter(alias).map(|(ty, _)| ty.expr);
        if let Some(call) = value.as_call() {
            value = match self.reader.name(module, value).parts() {
                ("typing", "NewType") => call.argument(1, "tp"),
                ("typing", "TypeAliasType") => call.argument(1, "value"),
                _ => adapted.as_ref(),
            }
            .unwrap_or(value);
        }
        let mut expansion =
            Expansion { alias: Some(alias.clone()), variables: Vec::new(), arguments: arguments.into() };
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

    fn remember_name(&mut self, ty: &Type, name: &str) {
        match ty {
            Type::Optional(inner) | Type::Constrained(inner, _) => self.remember_name(inner, name),
            Type::Union(_) | Type::Literal(_) => self.alias_names.push((ty.clone(), name.to_owned())),
            _ => {}
        }
    }

    /// Binds the type variables of `class` to `arguments`, and those of its ancestors to what it passes to them.
    pub(super) fn bind_variables(
        &mut self,
        class: &ClassRef,
        arguments: Vec<Type>,
        bound: &mut HashMap<ClassRef, Variables>,
    ) -> Result<(), Diagnostic> {
        let bases = self.reader.bases(class);
        let mut arguments = arguments.into_iter();
        let mut variables = Variables::new();
        for parameter in &class.class.type_parameters {
            let stated = parameter.default.iter().chain(&parameter.bound).take(1).flat_map(Expr::items);
            let ty = match arguments.next() {
                Some(argument) => argument,
                None if stated.clone().next().is_none() => Type::Any,
                None => Type::union(self.types(&class.module, stated)?),
            };
            variables.push((parameter.name.clone(), ty));
        }
        variables.extend(self.variables_in(&bases).into_iter().zip(arguments));
        bound.insert(class.clone(), variables.clone());
        for (base, passed) in bases {
            let Base::Model(Model::Class(base)) = base else { continue };
            if !bound.contains_key(&base) {
                let read = |builder: &mut Self| {
                    passed.iter().map(|it| Ok(builder.annotation(&it.module, &it.expr)?.0)).collect::<Result<_, _>>()
                };
                let arguments = self.within(variables.clone(), read)?;
                self.bind_variables(&base, arguments, bound)?;
            }
        }
        Ok(())
    }

    pub(super) fn has_type_parameters(&self, class: &ClassRef) -> bool {
        !class.class.type_parameters.is_empty() || !self.variables_in(&self.reader.bases(class)).is_empty()
    }

    /// The type variables that `Generic[...]` lists, or else those in the bases, in the order of their first use.
    fn variables_in(&self, bases: &[(Base, Vec<Written>)]) -> Vec<String> {
        let generic = bases.iter().find(|(base, _)| matches!(base, Base::Outside(name) if name.last() == "Generic"));
        let mut names = Vec::new();
        for argument in generic.map_or(bases, std::slice::from_ref).iter().flat_map(|(_, arguments)| arguments) {
            self.add_variables(&argument.module, &argument.expr, &mut names);
        }
        names
    }

    fn add_variables(&self, module: &Module, expr: &Expr, names: &mut Vec<String>) {
        let Some(name) = expr.as_name().filter(|name| !names.iter().any(|known| known == name)) else {
            return expr.for_each_child(|part| self.add_variables(module, part, names));
        };
        if let Symbol::Variable(home, _, Binding::Assign(assign)) = self.reader.project.resolve(module, expr)
            && assign.value.as_ref().is_some_and(|value| self.is_type_variable(&home, value))
        {
            names.push(name.to_owned());
        }
    }
}
