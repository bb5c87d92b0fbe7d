//! One module's part of the [`super::Index`].

use std::sync::Arc;

use lockstep_core::Span;
use lockstep_python::{Binding, Bindings, ClassRef, Function, Module, Project, Store};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Type;
use super::parameter::{default_type, parameter_uses, with_literal_default};
use super::usage::{Occurrence, Uses, body_tokens};
use crate::package::meaning::{ancestors, has_decorator, is_abstract, is_annotated};

/// The stores to each name, with the function that makes each.
#[derive(Default)]
pub(in crate::package) struct Attributes {
    /// In the order of their first stores, with `__init__` read first.
    pub(in crate::package) names: Vec<String>,
    stores: FxHashMap<String, Vec<(Arc<Function>, Store)>>,
}

impl Attributes {
    pub(in crate::package) fn stores(&self, name: &str) -> &[(Arc<Function>, Store)] {
        self.stores.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.stores.contains_key(name)
    }

    fn add(&mut self, name: &str, function: &Arc<Function>, store: Store) {
        if !self.has(name) {
            self.names.push(name.to_owned());
        }
        self.stores.entry(name.to_owned()).or_default().push((function.clone(), store));
    }
}

#[derive(Default)]
pub(super) struct ClassSurvey {
    pub(super) attributes: Attributes,
    pub(super) ancestors: Vec<ClassRef>,
    /// What its methods do with each attribute.
    pub(super) uses: FxHashMap<String, Uses>,
    pub(super) enum_members: FxHashSet<String>,
    pub(super) abstract_names: Vec<String>,
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) classes: Vec<(ClassRef, ClassSurvey)>,
    pub(super) globals: Attributes,
    pub(super) functions: usize,
    pub(super) annotated_functions: usize,
    /// By the span of each parameter.
    pub(super) parameter_uses: FxHashMap<Span, Uses>,
    pub(super) name_uses: FxHashMap<String, Uses>,
}

impl Survey {
    pub(super) fn of(project: &Project<'_>, module: &Module) -> Self {
        let mut survey = Survey::default();
        survey.body(project, module, module.bindings());
        survey
    }

    fn body(&mut self, project: &Project<'_>, module: &Module, bindings: &Bindings) {
        for binding in bindings.names().flat_map(|name| bindings.all(name)) {
            match binding {
                Binding::Function(function) => self.function(module, function),
                Binding::Class(class) => self.class(project, ClassRef::new(module, class)),
                _ => {}
            }
        }
    }

    fn function(&mut self, module: &Module, function: &Arc<Function>) {
        self.functions += 1;
        self.annotated_functions += usize::from(is_annotated(function));
        let declared: FxHashSet<_> = function.body.globals.iter().map(|name| module.text(*name)).collect();
        for store in function.body.locals.iter().filter(|store| declared.contains(module.text(store.name))) {
            self.globals.add(module.text(store.name), function, *store);
        }
        let uses = parameter_uses(module, function);
        for parameter in &function.parameters {
            if let Some(&uses) = uses.get(&*parameter.name) {
                self.parameter_uses.insert(parameter.span, uses);
                self.note(&parameter.name, uses);
            } else if default_type(parameter) == Some(Type::None) {
                self.note(&parameter.name, Uses::OPTIONAL);
            }
        }
    }

    fn note(&mut self, name: &str, uses: Uses) {
        *self.name_uses.entry(name.to_owned()).or_default() |= uses;
    }

    fn class(&mut self, project: &Project<'_>, class: ClassRef) {
        let bindings = &class.class.bindings;
        let mut methods: Vec<_> = functions(bindings).collect();
        let abstract_names = methods.iter().filter(|it| is_abstract(it)).map(|method| method.name.clone()).collect();
        methods.retain(|method| !has_decorator(method, &["staticmethod"]));
        methods.sort_by_key(|method| method.name != "__init__");
        let mut attributes = Attributes::default();
        for method in &methods {
            for it in &method.body.attributes {
                attributes.add(class.module.text(it.name), method, *it);
            }
        }
        let uses = attribute_uses(&class, &methods);
        self.note_stored_parameters(&class.module, &methods, &uses);
        self.body(project, &class.module, bindings);
        let entries = if project.is_enum(&class) { project.enum_entries(&class) } else { Vec::new() };
        let enum_members = entries.into_iter().map(|entry| entry.name).collect();
        let survey =
            ClassSurvey { enum_members, attributes, ancestors: ancestors(project, &class), uses, abstract_names };
        self.classes.push((class, survey));
    }

    /// After `self.a = name`, what is done with `self.a` is done with the parameter `name`.
    fn note_stored_parameters(&mut self, module: &Module, methods: &[&Arc<Function>], uses: &FxHashMap<String, Uses>) {
        if uses.is_empty() {
            return;
        }
        for method in methods {
            let parameters: FxHashSet<&str> = with_literal_default(method).map(|it| &*it.name).collect();
            for store in &method.body.attributes {
                let source = store.value.map(|value| module.text(value.span)).filter(|it| parameters.contains(it));
                if let Some((parameter, uses)) = source.zip(uses.get(module.text(store.name))) {
                    self.note(parameter, *uses);
                }
            }
        }
    }
}

/// What the methods of a class without annotations do with each attribute of `self`, other than store to it.
fn attribute_uses(class: &ClassRef, methods: &[&Arc<Function>]) -> FxHashMap<String, Uses> {
    let mut uses = FxHashMap::<String, Uses>::default();
    let is_needed =
        methods.iter().any(|it| with_literal_default(it).next().is_some() && !it.body.attributes.is_empty())
            || !methods.iter().any(|method| is_annotated(method));
    if !is_needed {
        return uses;
    }
    for method in methods {
        let (tokens, receiver) = (body_tokens(&class.module, method), method.parameters.first().map(|it| &*it.name));
        for (index, triple) in tokens.windows(3).enumerate().filter(|(_, it)| (Some(it[0]), it[1]) == (receiver, ".")) {
            let occurrence = Occurrence { before: &tokens[..index], after: &tokens[index + 3..] };
            if !occurrence.is_store() {
                *uses.entry(triple[2].to_owned()).or_default() |= occurrence.uses();
            }
        }
    }
    uses
}

fn functions(bindings: &Bindings) -> impl Iterator<Item = &Arc<Function>> {
    bindings.names().flat_map(|name| bindings.all(name)).filter_map(|binding| match binding {
        Binding::Function(function) => Some(function),
        _ => None,
    })
}
