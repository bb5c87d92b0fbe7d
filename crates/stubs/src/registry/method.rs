//! Turning a registered class's constructor into a method.

use std::sync::Arc;

use lockstep_core::{Diagnostic, Diagnostics, Source};
use lockstep_python::{
    Ancestor, Binding, ClassRef, Expr, Field, Function, Module, ParameterKind, Project, StmtKind, TypeParameter,
};
use rustc_hash::FxHashSet;

use super::names::Names;
use super::scan::Registration;
use super::{Method, Options, Owner};
use crate::imports::is_private;
use crate::print::{Printer, any_part};
use crate::signature::{self, is_positional};
use crate::{Parameter, codes, docstring};

pub(super) fn owners(
    project: &Project<'_>,
    names: &mut Names<'_>,
    registrations: &[Registration],
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Owner> {
    let mut owners: Vec<Owner> =
        options.owners.iter().map(|name| Owner { name: short(name), methods: Vec::new() }).collect();
    let mut used = FxHashSet::default();
    for registration in registrations {
        let owner = &mut owners[registration.owner];
        let keys = [format!("{}.{}", owner.name, registration.name), registration.name.clone()];
        let returns = keys.iter().find_map(|key| options.returns.get(key));
        used.extend(keys);
        let mut builder = Builder { project, names, registration, diagnostics };
        owner.methods.extend(builder.methods(&options.owners[registration.owner], returns));
    }
    for key in options.returns.keys().filter(|key| !used.contains(*key)) {
        let message = format!("a return type is given for `{key}`, but there is no such method");
        diagnostics
            .push(Diagnostic::warning(codes::UNKNOWN_METHOD, message).suggest(key, used.iter().map(String::as_str)));
    }
    for owner in owners.iter().filter(|owner| owner.methods.is_empty()) {
        let message = format!("no class is registered with `{}` by `@{}`", owner.name, options.decorator);
        diagnostics.push(Diagnostic::warning(codes::EMPTY_REGISTRY, message));
    }
    owners
}

fn short(dotted: &str) -> String {
    dotted.rsplit('.').next().unwrap_or(dotted).to_owned()
}

/// What a call of a class takes.
enum Constructor {
    /// One function, or its overloads, and the class that defines it.
    Functions(ClassRef, Vec<Arc<Function>>),
    Fields(Vec<Field>),
    Nothing,
    /// It is inherited from this base, whose source is not at hand.
    Unknown(String),
}

struct Builder<'a, 'p> {
    project: &'a Project<'a>,
    names: &'a mut Names<'p>,
    registration: &'a Registration,
    diagnostics: &'a mut Diagnostics,
}

impl Builder<'_, '_> {
    fn methods(&mut self, owner: &str, returns: Option<&String>) -> Vec<Method> {
        let Registration { name, class, .. } = self.registration;
        let signatures = self.signatures(owner);
        self.names.enter(None, Vec::new());
        let returns = match returns {
            Some(text) => self.given_type(text),
            None => self.names.owner(class, &short(owner)),
        };
        for name in self.names.take_undefined() {
            let message = format!("`{name}`, in the signature of `{}`, is not defined", self.registration.name);
            self.diagnostics
                .push(Diagnostic::warning(codes::UNDEFINED_NAME, message).at(self.registration.location.clone()));
        }
        let decorators =
            if signatures.len() > 1 { vec![self.names.standard("typing", "overload")] } else { Vec::new() };
        let docstring = class.class.docstring.map(|it| docstring::text(&class.module, it));
        let method = |(type_parameters, parameters): (String, Vec<Parameter>)| Method {
            name: name.clone(),
            class: class.class.name.clone(),
            module: class.module.name().to_owned(),
            decorators: decorators.clone(),
            type_parameters,
            signature: with_receiver(&parameters),
            parameters,
            returns: returns.clone(),
            docstring_literal: docstring.as_deref().map(docstring::literal),
            docstring: docstring.clone(),
        };
        signatures.into_iter().map(method).collect()
    }

    /// The type parameters and the parameters of each overload.
    fn signatures(&mut self, owner: &str) -> Vec<(String, Vec<Parameter>)> {
        let Registration { name, class, .. } = self.registration;
        match self.constructor(owner) {
            Constructor::Functions(definer, functions) => {
                functions.iter().map(|it| self.of_function(&definer, it)).collect()
            }
            Constructor::Fields(fields) => vec![self.of_fields(&fields)],
            Constructor::Nothing => vec![(String::new(), Vec::new())],
            Constructor::Unknown(base) => {
                let message = format!("`{name}` takes any arguments, as the constructor of `{base}` cannot be found");
                self.diagnostics.push(
                    Diagnostic::warning(codes::UNKNOWN_CONSTRUCTOR, message)
                        .at(class.module.source().at(class.class.name_span))
                        .help("add the folder that holds its package as a root"),
                );
                let any = [("args", ParameterKind::VarPositional), ("kwargs", ParameterKind::VarKeyword)];
                vec![(String::new(), any.map(|(name, kind)| Parameter::bare(name, kind)).into())]
            }
        }
    }

    fn constructor(&mut self, owner: &str) -> Constructor {
        let class = &self.registration.class;
        let Some(order) = self.diagnostics.keep(self.project.mro(class)) else { return Constructor::Nothing };
        for ancestor in order.iter() {
            let Ancestor::Class(definer) = ancestor else {
                let name = ancestor.name();
                let has_none = short(&name) == short(owner) || name.starts_with("typing") || name.starts_with("abc.");
                if has_none {
                    continue;
                }
                return Constructor::Unknown(name.to_string());
            };
            let (init, new) = (overloads(definer, "__init__"), overloads(definer, "__new__"));
            let says_more = |functions: &[Arc<Function>]| functions.iter().any(|function| !passes_all_on(function));
            if !init.is_empty() && (says_more(&init) || !says_more(&new)) {
                return Constructor::Functions(definer.clone(), init);
            }
            let is_dataclass = definer.class.decorators.iter().any(|it| it.head().last_name() == Some("dataclass"));
            if let Some(fields) = is_dataclass.then(|| self.project.dataclass_fields(definer)).flatten() {
                return Constructor::Fields(fields);
            }
            if says_more(&new) {
                return Constructor::Functions(definer.clone(), new);
            }
        }
        Constructor::Nothing
    }

    fn of_function(&mut self, definer: &ClassRef, function: &Function) -> (String, Vec<Parameter>) {
        let module = &definer.module;
        let all_generic = definer.class.type_parameters.iter().chain(&function.type_parameters);
        self.names.enter(Some(definer), all_generic.clone().map(|it| it.name.clone()).collect());
        let dropped = function.parameters.iter().take(2).take_while(|it| is_positional(it.kind)).count();
        let kept = &function.parameters[dropped..];
        let parameter = |it: &lockstep_python::Parameter| {
            let annotation = it.annotation.clone().or_else(|| module.type_comment(it.span));
            self.parameter(module, &it.name, it.kind, annotation.as_ref(), it.default.as_ref())
        };
        let parameters: Vec<Parameter> = kept.iter().map(parameter).collect();
        (self.type_parameters(module, all_generic, &parameters), parameters)
    }

    fn of_fields(&mut self, fields: &[Field]) -> (String, Vec<Parameter>) {
        let (keyword, positional): (Vec<&Field>, Vec<&Field>) =
            fields.iter().filter(|it| it.init).partition(|it| it.kw_only);
        let mut parameters = Vec::new();
        for field in positional.into_iter().skip(1).chain(keyword) {
            let generic = field.owner.class.type_parameters.iter();
            self.names.enter(Some(&field.owner), generic.map(|it| it.name.clone()).collect());
            let kind = if field.kw_only { ParameterKind::KeywordOnly } else { ParameterKind::PositionalOrKeyword };
            let module = &field.owner.module;
            let default = if field.default_module == *module { field.default.as_ref() } else { None };
            let mut parameter = self.parameter(module, &field.name, kind, Some(&field.annotation), default);
            if field.default_factory.is_some() || (field.default.is_some() && default.is_none()) {
                parameter.default = Some("...".to_owned());
            }
            parameters.push(parameter);
        }
        let class = &self.registration.class;
        (self.type_parameters(&class.module, class.class.type_parameters.iter(), &parameters), parameters)
    }

    /// Those of `declared` that the parameters still mention: the method has to declare them itself.
    fn type_parameters<'t>(
        &mut self,
        module: &Module,
        declared: impl Iterator<Item = &'t TypeParameter>,
        parameters: &[Parameter],
    ) -> String {
        let annotations = parameters.iter().filter_map(|it| it.annotation.as_deref());
        let words: FxHashSet<&str> =
            annotations.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let used: Vec<TypeParameter> = declared.filter(|it| words.contains(&*it.name)).cloned().collect();
        Printer { module, namer: self.names, keeps_quotes: true }.type_parameters(&used)
    }

    fn parameter(
        &mut self,
        module: &Module,
        name: &str,
        kind: ParameterKind,
        annotation: Option<&Expr>,
        default: Option<&Expr>,
    ) -> Parameter {
        let mut printer = Printer { module, namer: self.names, keeps_quotes: true };
        let is_bare_callable = annotation.is_some_and(|it| it.last_name() == Some("Callable"));
        let annotation = annotation.map(|annotation| printer.annotation(annotation));
        let default = default.map(|default| {
            let is_hidden = is_bare_callable || any_part(default, &mut |part| part.last_name().is_some_and(is_private));
            (!is_hidden).then(|| printer.value(default)).flatten().unwrap_or_else(|| "...".to_owned())
        });
        Parameter { name: name.to_owned(), kind, annotation, default }
    }

    /// A return type from the options, with its names imported.
    fn given_type(&mut self, text: &str) -> String {
        let parsed = Module::parse(&Source::new("returns", format!("_: {}\n", text.trim())));
        if let Ok(module) = &parsed
            && let [statement] = module.body()
            && let StmtKind::Assign(assign) = &statement.kind
            && let (Some(annotation), None) = (&assign.annotation, &assign.value)
        {
            let namer = &mut self.names.for_option(&self.registration.class);
            return Printer { module, namer, keeps_quotes: true }.annotation(annotation);
        }
        let message = format!("the return type of `{}` is not a Python type: `{text}`", self.registration.name);
        self.diagnostics.push(Diagnostic::error(codes::BAD_RETURN_TYPE, message));
        String::new()
    }
}

/// The overloads of a method that `class` itself defines, or else its one definition.
fn overloads(class: &ClassRef, name: &str) -> Vec<Arc<Function>> {
    let function = |binding: &Binding| match binding {
        Binding::Function(function) => Some(function.clone()),
        _ => None,
    };
    let is_overload =
        |it: &Expr| class.module.qualify(it).or_else(|| it.dotted_name()).is_some_and(|it| short(&it) == "overload");
    let all = class.class.bindings.all(name).iter().filter_map(function);
    let overloads: Vec<_> = all.filter(|function| function.decorators.iter().any(is_overload)).collect();
    if overloads.is_empty() {
        class.class.bindings.get(name).and_then(function).into_iter().collect()
    } else {
        overloads
    }
}

/// Whether a constructor is `(self, *args, **kwargs)`, which says nothing about the arguments.
fn passes_all_on(function: &Function) -> bool {
    let kinds = function.parameters.iter().skip(1).map(|parameter| (parameter.kind, parameter.annotation.is_none()));
    kinds.eq([(ParameterKind::VarPositional, true), (ParameterKind::VarKeyword, true)])
}

fn with_receiver(parameters: &[Parameter]) -> String {
    let receiver = if parameters.iter().any(|parameter| parameter.name == "self") { "_self" } else { "self" };
    std::iter::once(receiver.to_owned()).chain(signature::items(parameters)).collect::<Vec<_>>().join(", ")
}
