//! What a registry's stub calls the names in its signatures, and the imports that this takes.

use lockstep_python::{Ancestor, Binding, ClassRef, Module, Project, Symbol, is_builtin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fill::Form;
use super::scan::Registration;
use crate::imports::{self, Added, Located, Origin, locate, split_head};
use crate::print::{Namer, Printer};

/// The names of `typing` that a return type in the options may use without an import anywhere.
#[rustfmt::skip]
const TYPING: &[&str] = &[
    "Any", "AsyncIterable", "AsyncIterator", "Awaitable", "Callable", "Dict", "FrozenSet", "Generator", "Iterable",
    "Iterator", "List", "Literal", "Mapping", "NoReturn", "Optional", "Self", "Sequence", "Set", "Tuple", "Type",
    "Union",
];

pub(super) struct Names<'a> {
    project: &'a Project<'a>,
    form: Option<&'a Form>,
    /// Inside the owner these hide the globals and builtins of the same name.
    methods: FxHashSet<&'a str>,
    added: Added,
    /// What was first imported under each name, so that two paths to one thing make one import.
    meanings: FxHashMap<String, (String, String)>,
    /// Definitions taken from the module that the stub describes, which cannot be imported from itself.
    copied: Vec<(String, String)>,
    class: Option<ClassRef>,
    type_parameters: Vec<String>,
    undefined: Vec<String>,
}

impl<'a> Names<'a> {
    pub(super) fn new(project: &'a Project<'a>, form: Option<&'a Form>, registrations: &'a [Registration]) -> Self {
        Names {
            project,
            form,
            methods: registrations.iter().map(|registration| &*registration.name).collect(),
            added: Added::default(),
            meanings: FxHashMap::default(),
            copied: Vec::new(),
            class: None,
            type_parameters: Vec::new(),
            undefined: Vec::new(),
        }
    }

    /// Says in which scope the next names are written.
    pub(super) fn enter(&mut self, class: Option<&ClassRef>, type_parameters: Vec<String>) {
        (self.class, self.type_parameters) = (class.cloned(), type_parameters);
    }

    pub(super) fn take_undefined(&mut self) -> Vec<String> {
        std::mem::take(&mut self.undefined)
    }

    pub(super) fn statements(&self) -> Vec<String> {
        let mut statements = imports::statements(self.added.lines());
        statements.extend(self.copied.iter().map(|(name, value)| format!("{name} = {value}")));
        statements
    }

    pub(super) fn standard(&mut self, module: &str, name: &str) -> String {
        self.import(Origin::member(module, name), name, format!("{module}.{name}"))
    }

    /// The owner of `class`, as a return type.
    pub(super) fn owner(&mut self, class: &ClassRef, owner: &str) -> String {
        self.near(class, owner).unwrap_or_else(|| owner.to_owned())
    }

    /// Spells the names of a type that the options give for the method of `class`.
    pub(super) fn for_option<'n>(&'n mut self, class: &'n ClassRef) -> impl Namer + use<'n, 'a> {
        OptionNames { names: self, class }
    }

    /// A name as the `.pyi.in`, the module of `class` or one of its ancestors has it.
    fn near(&mut self, class: &ClassRef, dotted: &str) -> Option<String> {
        if self.form_binds(split_head(dotted).0) {
            return Some(dotted.to_owned());
        }
        let order = self.project.mro(class).ok()?;
        let modules = order.iter().filter_map(|ancestor| match ancestor {
            Ancestor::Class(ancestor) => Some(&ancestor.module),
            _ => None,
        });
        let module = modules.into_iter().find(|module| locate(self.project, module, dotted).is_some())?;
        self.spell(module, dotted)
    }

    fn form_binds(&self, name: &str) -> bool {
        self.form.is_some_and(|form| form.binds(name))
    }

    fn import(&mut self, origin: Origin, wanted: &str, meaning: String) -> String {
        let is_hidden = self.methods.contains(split_head(wanted).0);
        if origin.is_builtin() {
            let is_rebound = is_hidden || self.added.binds(wanted);
            return if is_rebound {
                self.import(Origin::module("builtins"), "builtins", String::new()) + "." + wanted
            } else {
                wanted.to_owned()
            };
        }
        if !is_hidden && self.form.is_some_and(|form| form.provides(wanted)) {
            return wanted.to_owned();
        }
        if let Some((_, local)) = self.meanings.get(wanted).filter(|(known, _)| *known == meaning) {
            return local.clone();
        }
        // `import a.b` may stand beside the `.pyi.in`'s own `import a`.
        let form = if wanted.contains('.') { None } else { self.form };
        let methods = &self.methods;
        let local =
            self.added.add(origin, wanted, &|name| methods.contains(name) || form.is_some_and(|it| it.binds(name)));
        self.meanings.entry(wanted.to_owned()).or_insert((meaning, local.clone()));
        local
    }

    /// A text that is equal for two names of one thing. Type variables of one name are all alike.
    fn meaning(&self, module: &Module, local: &str) -> String {
        match self.project.resolve_name(module, local) {
            Symbol::Class(class) => class.full_name(),
            Symbol::External(name) => {
                name.replace("collections.abc.", "typing.").replace("typing_extensions.", "typing.")
            }
            Symbol::Variable(_, _, binding) if is_type_variable(&binding) => "TypeVar".to_owned(),
            Symbol::Variable(home, name, _) => format!("{}.{name}", home.name()),
            Symbol::Function(home, function) => format!("{}.{}", home.name(), function.name),
            Symbol::Module(home) => home.name().to_owned(),
            _ => format!("{}.{local}", module.name()),
        }
    }

    /// Copies a type variable, an alias or a constant out of the module that the stub stands for.
    fn copy(&mut self, module: &Module, name: &str) -> Option<()> {
        if self.copied.iter().any(|(copied, _)| copied == name) {
            return Some(());
        }
        let Binding::Assign(assign) = module.bindings().get(name)? else { return None };
        // The entry comes first so that a value that mentions its own name ends here.
        self.copied.push((name.to_owned(), String::new()));
        let value = assign.value.as_ref().and_then(|it| Printer { module, namer: self, keeps_quotes: true }.value(it));
        self.copied.retain(|(copied, _)| copied != name);
        self.copied.push((name.to_owned(), value?));
        Some(())
    }
}

fn is_type_variable(binding: &Binding) -> bool {
    matches!(binding, Binding::Assign(assign) if assign.value.as_ref().is_some_and(|it| it.head().last_name() == Some("TypeVar")))
}

impl Namer for Names<'_> {
    fn spell(&mut self, module: &Module, dotted: &str) -> Option<String> {
        let head = split_head(dotted).0;
        if self.type_parameters.iter().any(|parameter| parameter == head) {
            return Some(dotted.to_owned());
        }
        let in_class = self.class.as_ref().filter(|it| {
            matches!(it.class.bindings.get(head), Some(Binding::Class(_)))
                || (it.class.bindings.get(head).is_some() && module.bindings().get(head).is_none() && !is_builtin(head))
        });
        let dotted = &in_class.map_or_else(|| dotted.to_owned(), |it| format!("{}.{dotted}", it.class.qualname));
        let spelled = locate(self.project, module, dotted).and_then(|Located { origin, local, rest }| {
            let is_own = origin.module == module.name() && self.form.is_some_and(|form| form.describes(module));
            if is_own && !self.form_binds(local) {
                return self.copy(module, local).map(|()| dotted.clone());
            }
            Some(self.import(origin, local, self.meaning(module, local)) + rest)
        });
        let spelled = spelled.or_else(|| self.form_binds(head).then(|| dotted.clone()));
        if spelled.is_none() {
            self.undefined.push(dotted.clone());
        }
        spelled
    }

    fn incomplete(&mut self) -> String {
        self.standard("_typeshed", "Incomplete")
    }
}

struct OptionNames<'n, 'a> {
    names: &'n mut Names<'a>,
    class: &'n ClassRef,
}

impl Namer for OptionNames<'_, '_> {
    fn spell(&mut self, _: &Module, dotted: &str) -> Option<String> {
        if let Some(spelled) = self.names.near(self.class, dotted) {
            return Some(spelled);
        }
        Some(match dotted.rsplit_once('.') {
            Some((module, name)) => self.names.import(Origin::module(module), module, module.to_owned()) + "." + name,
            None if TYPING.contains(&dotted) => self.names.standard("typing", dotted),
            None => {
                self.names.undefined.push(dotted.to_owned());
                dotted.to_owned()
            }
        })
    }

    fn incomplete(&mut self) -> String {
        self.names.incomplete()
    }
}
