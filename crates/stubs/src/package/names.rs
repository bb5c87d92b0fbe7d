//! What one module's stub calls things, and what each of its definitions needs.

use lockstep_python::{Binding, ClassRef, Module, Project, Symbol, is_builtin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::infer::Type;
use super::scope::Scope;
use crate::imports::{Added, Origin, comes_from_star, is_name, locate, split_head};
use crate::print::{Namer, Printer};

/// The members of the class whose body is being written.
#[derive(Default)]
pub(super) struct Members {
    /// Nested classes and aliases, which an annotation may mean.
    pub(super) types: FxHashSet<String>,
    /// Methods and variables, which hide a type of the same name.
    pub(super) values: FxHashSet<String>,
}

pub(super) struct Names<'a> {
    project: &'a Project<'a>,
    module: &'a Module,
    /// The names that the stub's top level may bind, each with whether it is a function.
    globals: FxHashMap<&'a str, bool>,
    pub(super) added: Added,
    pub(super) members: Members,
    pub(super) type_parameters: Vec<String>,
    /// Whether a value is being spelled, for which a function is no mistake.
    pub(super) is_value: bool,
    /// The dotted names spelled since this was last emptied.
    pub(super) used: FxHashSet<String>,
}

impl<'a> Names<'a> {
    pub(super) fn new(project: &'a Project<'a>, module: &'a Module, scope: &'a Scope) -> Self {
        let globals = scope.definitions.iter().map(|it| (&*it.name, matches!(it.bindings[0], Binding::Function(_))));
        Names {
            project,
            module,
            globals: globals.collect(),
            added: Added::default(),
            members: Members::default(),
            type_parameters: Vec::new(),
            is_value: false,
            used: FxHashSet::default(),
        }
    }

    fn is_hidden(&self, name: &str) -> bool {
        self.members.values.contains(name) || self.members.types.contains(name)
    }

    fn is_from_star(&self, name: &str) -> bool {
        self.project.star_source(self.module, name).is_some()
    }

    fn note(&mut self, dotted: String) -> String {
        if !self.used.contains(&dotted) {
            self.used.insert(dotted.clone());
        }
        dotted
    }

    /// `origin` followed by `rest`, through the source's own import of it if there is one.
    fn import(&mut self, origin: Origin, wanted: &str, rest: &str) -> String {
        let head = split_head(wanted).0;
        if origin.is_builtin() {
            let name = origin.name.as_deref().unwrap_or_default();
            if self.globals.contains_key(name) || self.is_hidden(name) || self.is_from_star(name) {
                return self.import(Origin::module("builtins"), "builtins", &format!(".{name}{rest}"));
            }
            return format!("{name}{rest}");
        }
        // A folder such as `my-tools` gives its modules a name that no import can spell.
        if !origin.module.split('.').all(is_name) {
            return self.incomplete();
        }
        let is_at_hand = self.globals.contains_key(head)
            && !self.is_hidden(head)
            && locate(self.project, self.module, wanted).is_some_and(|own| own.origin == origin && own.rest.is_empty());
        let local = if is_at_hand {
            wanted.to_owned()
        } else {
            let (globals, members) = (&self.globals, &self.members);
            let is_taken = |name: &str| {
                globals.contains_key(name) || members.values.contains(name) || members.types.contains(name)
            };
            self.added.add(origin, wanted, &is_taken)
        };
        self.note(local + rest)
    }

    /// Something from outside the package, such as `typing.Self`.
    pub(super) fn external(&mut self, full_name: &str) -> String {
        let (module, name) = full_name.rsplit_once('.').unwrap_or(("builtins", full_name));
        if self.globals.contains_key(module) && !self.globals.contains_key(name) && module != "builtins" {
            return self.import(Origin::module(module), module, &format!(".{name}"));
        }
        self.import(Origin::member(module, name), name, "")
    }

    pub(super) fn sys(&mut self) -> String {
        self.import(Origin::module("sys"), "sys", "")
    }

    pub(super) fn class(&mut self, class: &ClassRef) -> String {
        let (head, rest) = split_head(&class.class.qualname);
        let means_it = |module| matches!(self.project.resolve_name(module, &class.class.qualname), Symbol::Class(found) if found == *class);
        if self.globals.contains_key(head) && !self.is_hidden(head) && means_it(self.module) {
            self.note(class.class.qualname.clone())
        } else if means_it(&class.module) {
            self.import(Origin::member(class.module.name(), head), head, rest)
        } else {
            self.incomplete()
        }
    }

    /// A name for a class that exists only in the stub.
    pub(super) fn invent(&mut self, wanted: &str) -> String {
        let name = self.added.reserve(wanted, &|name| self.globals.contains_key(name));
        self.note(name)
    }

    pub(super) fn of_type(&mut self, ty: &Type) -> String {
        match ty {
            Type::Unknown => self.incomplete(),
            Type::None => "None".to_owned(),
            Type::Ellipsis => "...".to_owned(),
            Type::Receiver(_) => self.external("typing_extensions.Self"),
            Type::Instance(class) => self.class(class),
            Type::Standard(name, arguments) if arguments.is_empty() => self.external(name),
            Type::Standard(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.of_type(argument)).collect();
                format!("{}[{}]", self.external(name), arguments.join(", "))
            }
            Type::Written(written) => {
                Printer { module: &written.module, namer: self, keeps_quotes: false }.annotation(&written.expr)
            }
            Type::Union(members) => {
                let mut seen = FxHashSet::default();
                let spelled = members.iter().map(|member| self.of_type(member));
                spelled.filter(|member| seen.insert(member.clone())).collect::<Vec<_>>().join(" | ")
            }
        }
    }

    /// A name in another module's annotation.
    fn foreign(&mut self, module: &Module, dotted: &str) -> Option<String> {
        let head = split_head(dotted).0;
        let meaning = |module| self.project.resolve_name(module, dotted);
        if self.globals.contains_key(head) && !self.is_hidden(head) && meaning(module) == meaning(self.module) {
            return Some(self.note(dotted.to_owned()));
        }
        let located = locate(self.project, module, dotted)?;
        Some(self.import(located.origin, located.local, located.rest))
    }
}

impl Namer for Names<'_> {
    fn spell(&mut self, module: &Module, dotted: &str) -> Option<String> {
        if module != self.module {
            return self.foreign(module, dotted);
        }
        let (head, rest) = split_head(dotted);
        if self.members.types.contains(head) || self.type_parameters.iter().any(|name| name == head) {
            return Some(dotted.to_owned());
        }
        let is_no_namespace =
            || matches!(self.project.resolve_name(module, head), Symbol::Variable(..) | Symbol::Function(..));
        // `P.args` is the one type that is an attribute of a variable.
        if !self.is_value && !matches!(rest, "" | ".args" | ".kwargs") && is_no_namespace() {
            return None;
        }
        match self.globals.get(head) {
            // In `def list() -> list[int]`, the annotation is read before the function is bound.
            Some(true) if !self.is_value && is_builtin(head) => {}
            Some(_) if self.is_hidden(head) => return self.foreign(module, dotted),
            Some(_) => return Some(self.note(dotted.to_owned())),
            None if is_builtin(head) => {}
            None => return comes_from_star(self.project, module, head).then(|| self.note(dotted.to_owned())),
        }
        Some(self.import(Origin::member("builtins", head), head, rest))
    }

    fn incomplete(&mut self) -> String {
        self.external("_typeshed.Incomplete")
    }
}
