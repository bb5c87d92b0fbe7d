//! What inference has to know of a whole package: who stores to each variable, and who overrides each member.

use std::sync::Arc;

use lockstep_python::{Binding, Bindings, ClassRef, Function, Module, Project, Store};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::package::meaning::{ancestors, has_decorator, is_abstract};

/// The stores to each name, with the function that makes each.
#[derive(Default)]
pub(in crate::package) struct Attributes {
    /// In the order of their first stores, with `__init__` read first.
    pub(in crate::package) names: Vec<String>,
    stores: FxHashMap<String, Vec<(Arc<Function>, Store)>>,
}

impl Attributes {
    pub(super) fn stores(&self, name: &str) -> &[(Arc<Function>, Store)] {
        self.stores.get(name).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, name: &str, function: &Arc<Function>, store: Store) {
        if !self.stores.contains_key(name) {
            self.names.push(name.to_owned());
        }
        self.stores.entry(name.to_owned()).or_default().push((function.clone(), store));
    }

    fn of_class(class: &ClassRef) -> Self {
        let mut methods: Vec<_> = functions(&class.class.bindings).collect();
        methods.retain(|method| !has_decorator(method, &["staticmethod"]));
        methods.sort_by_key(|method| method.name != "__init__");
        let mut attributes = Attributes::default();
        for method in methods {
            method
                .body
                .attributes
                .iter()
                .for_each(|store| attributes.add(class.module.text(store.name), method, *store));
        }
        attributes
    }
}

#[derive(Default)]
pub(in crate::package) struct Index {
    attributes: FxHashMap<ClassRef, Attributes>,
    globals: FxHashMap<Module, Attributes>,
    /// The descendants that bind each name of a class again.
    overrides: FxHashMap<ClassRef, FxHashMap<String, Vec<ClassRef>>>,
    abstract_names: FxHashSet<String>,
    nothing: Attributes,
}

impl Index {
    pub(in crate::package) fn new(project: &Project<'_>, modules: &[&Module]) -> Self {
        let survey = |module: &&Module| lockstep_core::on_large_stack(|| Survey::of(project, module));
        let mut index = Index::default();
        for (module, survey) in modules.iter().zip(modules.par_iter().map(survey).collect::<Vec<_>>()) {
            index.globals.insert((*module).clone(), survey.globals);
            for (class, attributes, ancestors) in survey.classes {
                for ancestor in ancestors {
                    let rebound =
                        class.class.bindings.names().filter(|name| ancestor.class.bindings.get(name).is_some());
                    for name in rebound {
                        let members = index.overrides.entry(ancestor.clone()).or_default();
                        members.entry(name.to_owned()).or_default().push(class.clone());
                    }
                }
                let abstract_methods = functions(&class.class.bindings).filter(|method| is_abstract(method));
                index.abstract_names.extend(abstract_methods.map(|method| method.name.clone()));
                index.attributes.insert(class, attributes);
            }
        }
        index
    }

    /// What the methods of `class` store in `self`.
    pub(in crate::package) fn attributes(&self, class: &ClassRef) -> &Attributes {
        self.attributes.get(class).unwrap_or(&self.nothing)
    }

    /// Whether some class has an abstract method of this name. A mixin may supply it without deriving from that class.
    pub(in crate::package) fn is_abstract_somewhere(&self, name: &str) -> bool {
        self.abstract_names.contains(name)
    }

    /// What the functions of `module` store through `global`.
    pub(super) fn globals(&self, module: &Module) -> &Attributes {
        self.globals.get(module).unwrap_or(&self.nothing)
    }

    pub(super) fn overrides(&self, class: &ClassRef, name: &str) -> &[ClassRef] {
        self.overrides.get(class).and_then(|members| members.get(name)).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
struct Survey {
    classes: Vec<(ClassRef, Attributes, Vec<ClassRef>)>,
    globals: Attributes,
}

impl Survey {
    fn of(project: &Project<'_>, module: &Module) -> Self {
        let mut survey = Survey::default();
        survey.enter(project, module, module.bindings());
        survey
    }

    fn enter(&mut self, project: &Project<'_>, module: &Module, bindings: &Bindings) {
        for function in functions(bindings).filter(|function| !function.body.globals.is_empty()) {
            let declared: FxHashSet<_> = function.body.globals.iter().map(|name| module.text(*name)).collect();
            for store in function.body.locals.iter().filter(|store| declared.contains(module.text(store.name))) {
                self.globals.add(module.text(store.name), function, *store);
            }
        }
        for binding in bindings.names().flat_map(|name| bindings.all(name)) {
            if let Binding::Class(definition) = binding {
                let class = ClassRef::new(module, definition);
                self.classes.push((class.clone(), Attributes::of_class(&class), ancestors(project, &class)));
                self.enter(project, module, &definition.bindings);
            }
        }
    }
}

fn functions(bindings: &Bindings) -> impl Iterator<Item = &Arc<Function>> {
    bindings.names().flat_map(|name| bindings.all(name)).filter_map(|binding| match binding {
        Binding::Function(function) => Some(function),
        _ => None,
    })
}
