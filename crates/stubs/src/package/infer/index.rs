//! What inference has to know of a whole package: who stores to each variable, who overrides each member, and how
//! names are used.

use std::sync::{Mutex, PoisonError};

use lockstep_core::Span;
use lockstep_python::{ClassRef, Module, Parameter, Project};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{Attributes, ClassSurvey, Survey};
use super::usage::Uses;
use crate::package::Options;
use crate::package::documented::Documented;

/// What is worked out once for a part of a module, when it is first needed.
#[derive(Default)]
pub(super) struct Memo<T>(Mutex<FxHashMap<(Module, Span), T>>);

impl<T: Clone> Memo<T> {
    pub(super) fn get_or(&self, module: &Module, span: Span, work: impl FnOnce() -> T) -> T {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry((module.clone(), span)).or_insert_with(work).clone()
    }
}

#[derive(Default)]
pub(in crate::package) struct Index {
    pub(super) options: Options,
    pub(super) docstrings: Memo<std::sync::Arc<Documented>>,
    /// Whether each decorator passes a result on.
    pub(super) wrappers: Memo<bool>,
    modules: FxHashMap<Module, Survey>,
    classes: FxHashMap<ClassRef, ClassSurvey>,
    /// The descendants that bind each name of a class again, or store to it.
    overrides: FxHashMap<ClassRef, FxHashMap<String, Vec<ClassRef>>>,
    abstract_names: FxHashSet<String>,
    /// Classes by their names in lower case. A name that several share has `None`.
    class_names: FxHashMap<String, Option<ClassRef>>,
    uses: FxHashMap<String, Uses>,
    /// For each topmost base, the first value that a class below it gives to each name, or `None` once there is another.
    class_values: FxHashMap<ClassRef, FxHashMap<String, Option<String>>>,
    nothing: ClassSurvey,
}

impl Index {
    pub(in crate::package) fn new(project: &Project<'_>, modules: &[&Module], options: &Options) -> Self {
        let survey = |module: &&Module| lockstep_core::on_large_stack(|| Survey::of(project, module));
        let mut index = Index { options: options.clone(), ..Index::default() };
        for (module, mut survey) in modules.iter().zip(modules.par_iter().map(survey).collect::<Vec<_>>()) {
            for (name, uses) in survey.name_uses.drain() {
                *index.uses.entry(name).or_default() |= uses;
            }
            for (class, found) in survey.classes.drain(..) {
                index.add_class(class, found);
            }
            index.modules.insert((*module).clone(), survey);
        }
        index.overrides = index.find_overrides();
        index
    }

    fn add_class(&mut self, class: ClassRef, survey: ClassSurvey) {
        self.abstract_names.extend(survey.abstract_names.iter().cloned());
        let named = self.class_names.entry(class.class.name.to_lowercase());
        named.and_modify(|shared| *shared = None).or_insert_with(|| Some(class.clone()));
        let values = self.class_values.entry(survey.ancestors.last().unwrap_or(&class).clone()).or_default();
        for name in class.class.bindings.names() {
            let Some(value) = class.class.bindings.get(name).and_then(super::variable::value_of) else { continue };
            let value = class.module.text(value.span);
            match values.get_mut(name) {
                _ if value == "None" => {}
                Some(first) => _ = first.take_if(|first| first != value),
                None => _ = values.insert(name.to_owned(), Some(value.to_owned())),
            }
        }
        self.classes.insert(class, survey);
    }

    fn find_overrides(&self) -> FxHashMap<ClassRef, FxHashMap<String, Vec<ClassRef>>> {
        let mut overrides = FxHashMap::<_, FxHashMap<_, Vec<_>>>::default();
        for (class, survey) in &self.classes {
            let bindings = &class.class.bindings;
            let stored = survey.attributes.names.iter().map(String::as_str).filter(|it| bindings.get(it).is_none());
            let names: Vec<&str> = bindings.names().chain(stored).filter(|name| *name != "__init__").collect();
            for ancestor in &survey.ancestors {
                let (attributes, members) = (self.attributes(ancestor), overrides.entry(ancestor.clone()).or_default());
                let is_member = |name: &&&str| ancestor.class.bindings.get(name).is_some() || attributes.has(name);
                for name in names.iter().filter(is_member) {
                    members.entry((*name).to_owned()).or_default().push(class.clone());
                }
            }
        }
        overrides
    }

    fn class(&self, class: &ClassRef) -> &ClassSurvey {
        self.classes.get(class).unwrap_or(&self.nothing)
    }

    /// What the methods of `class` store in `self`.
    pub(in crate::package) fn attributes(&self, class: &ClassRef) -> &Attributes {
        &self.class(class).attributes
    }

    /// Whether `class` itself binds `name`, or stores to it.
    pub(in crate::package) fn has_member(&self, class: &ClassRef, name: &str) -> bool {
        class.class.bindings.get(name).is_some() || self.attributes(class).has(name)
    }

    /// Whether some class has an abstract method of this name. A mixin may supply it without deriving from that class.
    pub(in crate::package) fn is_abstract_somewhere(&self, name: &str) -> bool {
        self.abstract_names.contains(name)
    }

    pub(in crate::package) fn is_enum_member(&self, class: &ClassRef, name: &str) -> bool {
        self.class(class).enum_members.contains(name)
    }

    /// The abstract methods that `class` itself declares.
    pub(in crate::package) fn abstract_names(&self, class: &ClassRef) -> &[String] {
        &self.class(class).abstract_names
    }

    /// What the functions of `module` store through `global`.
    pub(super) fn globals(&self, module: &Module) -> &Attributes {
        self.modules.get(module).map_or(&self.nothing.attributes, |survey| &survey.globals)
    }

    /// Whether most functions of the module have annotations, so that it is written for a checker.
    pub(super) fn is_annotated(&self, module: &Module) -> bool {
        self.modules.get(module).is_some_and(|survey| 2 * survey.annotated_functions > survey.functions)
    }

    pub(super) fn overrides(&self, class: &ClassRef, name: &str) -> &[ClassRef] {
        self.overrides.get(class).and_then(|members| members.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The one class of this name, in any case.
    pub(super) fn class_named(&self, name: &str) -> Option<&ClassRef> {
        self.class_names.get(&name.to_lowercase())?.as_ref()
    }

    /// Whether the bodies of `class` and its relatives give `name` different values.
    pub(super) fn has_several_values(&self, class: &ClassRef, name: &str) -> bool {
        let values = self.class_values.get(self.class(class).ancestors.last().unwrap_or(class));
        values.and_then(|values| values.get(name)).is_some_and(Option::is_none)
    }

    pub(super) fn uses_of_parameter(&self, module: &Module, parameter: &Parameter) -> Uses {
        let known = self.modules.get(module).and_then(|survey| survey.parameter_uses.get(&parameter.span));
        known.copied().unwrap_or(Uses::OTHER)
    }

    pub(super) fn uses_of_attribute(&self, class: &ClassRef, name: &str) -> Uses {
        self.class(class).uses.get(name).copied().unwrap_or_default()
    }

    /// How all parameters of this name are used, and the attributes that they are stored in.
    pub(super) fn uses_of_name(&self, name: &str) -> Uses {
        self.uses.get(name).copied().unwrap_or_default()
    }
}
