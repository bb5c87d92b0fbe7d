//! All that one module's stub could say. What it does say depends on what the other stubs ask of it.

use std::path::PathBuf;

use lockstep_python::{Binding, DunderAll, ExprKind, Import, Module, Project, Symbol};
use rustc_hash::FxHashSet;

use super::Options;
use super::conditions::Condition;
use super::declare::{Declarer, ignore};
use super::dynamic::Openness;
use super::infer::Index;
use super::model::{Function, Statement, Variable};
use super::names::Names;
use super::scope::{Definition, Path, Scope};
use crate::imports::{ImportLine, LINE_WIDTH, Origin, is_dunder, is_private, is_within, split_head};
use crate::print::{Namer, quoted};
use crate::{Parameter, ParameterKind};

/// The dunder names of a module that are part of its interface, whatever `__all__` says.
const EXPORTED: [&str; 5] = ["__getattr__", "__dir__", "__version__", "__version_info__", "__author__"];
/// Every module has these, and checkers know their types.
const IMPLICIT: [&str; 8] =
    ["__all__", "__annotations__", "__doc__", "__file__", "__name__", "__package__", "__path__", "__spec__"];

/// A name that one stub needs another to have.
#[derive(Clone)]
pub(super) struct Demand {
    pub(super) module: String,
    pub(super) name: String,
    /// It is written `module.name`, and so even a submodule must be bound there.
    pub(super) is_attribute: bool,
}

pub(super) enum Content {
    Import(ImportLine),
    Statements(Vec<Statement>),
}

/// One top-level definition or import.
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) content: Content,
    pub(super) path: Path,
    pub(super) is_exported: bool,
    pub(super) is_kept: bool,
    /// The top-level names that it mentions.
    pub(super) uses: Vec<String>,
    pub(super) demands: Vec<Demand>,
}

pub(super) struct Draft {
    pub(super) module: Module,
    pub(super) path: PathBuf,
    pub(super) is_hand_written: bool,
    pub(super) docstring: Option<String>,
    pub(super) entries: Vec<Entry>,
    /// What a complete `__all__` lists.
    pub(super) listed: FxHashSet<String>,
    pub(super) conditions: Vec<Condition>,
    pub(super) assertion: Option<Condition>,
    /// What the stub calls `sys` and `Incomplete`, should it come to need them.
    pub(super) sys: String,
    pub(super) incomplete: String,
}

/// What the drafts of all modules are made from.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) project: &'a Project<'a>,
    pub(super) index: &'a Index,
    pub(super) openness: &'a Openness,
    pub(super) options: &'a Options,
}

impl Draft {
    pub(super) fn new(
        Shared { project, index, openness, options }: Shared<'_>,
        module: &Module,
        path: PathBuf,
    ) -> Draft {
        let mut scope = Scope::of(project, module, module.body());
        scope.definitions.retain(|definition| !IMPLICIT.contains(&definition.name.as_str()));
        let all = project.dunder_all(module);
        let listed = all.iter().flat_map(|all| all.names.iter().cloned()).collect();
        let declarer = Declarer { project, index, options, module, names: Names::new(project, module, &scope) };
        let mut drafter = Drafter { declarer, openness, all: all.as_ref(), listed: &listed, entries: Vec::new() };
        drafter.dunder_all(&scope);
        for definition in &scope.definitions {
            drafter.definition(definition);
        }
        drafter.any_name();
        let (sys, incomplete) = (drafter.declarer.names.sys(), drafter.declarer.names.incomplete());
        drafter.added_imports();
        let Drafter { declarer, entries, .. } = drafter;
        Draft {
            module: module.clone(),
            path,
            is_hand_written: module.source().path().extension().is_some_and(|extension| extension == "pyi"),
            docstring: declarer.docstring(module.docstring()),
            entries,
            listed: if all.is_some_and(|all| all.is_complete) { listed } else { FxHashSet::default() },
            conditions: scope.conditions.clone(),
            assertion: scope.assertion.clone(),
            sys,
            incomplete,
        }
    }
}

impl Entry {
    pub(super) fn new(name: &str, content: Content) -> Entry {
        let (path, uses, demands) = (Path::new(), Vec::new(), Vec::new());
        Entry { name: name.to_owned(), content, path, is_exported: false, is_kept: false, uses, demands }
    }
}

fn demand(module: &str, name: &str, is_attribute: bool) -> Demand {
    Demand { module: module.to_owned(), name: name.to_owned(), is_attribute }
}

struct Drafter<'a> {
    declarer: Declarer<'a>,
    openness: &'a Openness,
    all: Option<&'a DunderAll>,
    listed: &'a FxHashSet<String>,
    entries: Vec<Entry>,
}

impl Drafter<'_> {
    /// The names that are always listed, and then each edit under its test of the platform.
    fn dunder_all(&mut self, scope: &Scope) {
        let Some(all) = self.all.filter(|all| all.is_complete) else { return };
        let (tested, untested): (Vec<_>, Vec<_>) = all.edits.iter().partition(|it| scope.paths.contains_key(&it.span));
        let always: FxHashSet<&String> = untested.iter().flat_map(|edit| &edit.added).collect();
        let names: Vec<&String> = all.names.iter().filter(|name| always.contains(name)).collect();
        let is_tuple = tested.is_empty()
            && matches!(self.declarer.module.bindings().get("__all__"), Some(Binding::Assign(assign))
                if assign.value.as_ref().is_some_and(|value| matches!(value.kind, ExprKind::Tuple(_))));
        let annotation = names.is_empty().then(|| self.declarer.names.external("list") + "[str]");
        let variable = Variable { annotation, ..Variable::assigned("__all__", display(&names, is_tuple)) };
        let demands = all.names.iter().map(|name| demand(self.declarer.module.name(), name, true)).collect();
        let entry = |statements| Entry { is_exported: true, ..Entry::new("__all__", Content::Statements(statements)) };
        self.push(Entry { demands, ..entry(vec![Statement::Variable(variable)]) });
        for edit in tested {
            let added: Vec<&String> =
                edit.added.iter().filter(|it| !always.contains(it) && self.listed.contains(*it)).collect();
            let adding = (!added.is_empty()).then(|| format!("__all__ += {}", display(&added, false)));
            let removing = edit.removed.as_ref().map(|name| format!("__all__.remove({})", quoted(name)));
            let statements = adding.into_iter().chain(removing).map(|text| Statement::Other { text }).collect();
            self.push(Entry { path: scope.paths[&edit.span].clone(), ..entry(statements) });
        }
    }

    /// A module's `__getattr__` tells checkers that it may have names which the stub does not show.
    fn any_name(&mut self) {
        let Declarer { module, names, .. } = &mut self.declarer;
        if self.openness.is_open(module.name()) && module.bindings().get("__getattr__").is_none() {
            let name = Parameter::bare("name", ParameterKind::PositionalOrKeyword);
            let parameters = vec![Parameter { annotation: Some(names.external("str")), ..name }];
            let returns = Some(names.incomplete());
            let function = Function { name: "__getattr__".to_owned(), parameters, returns, ..Function::default() };
            let content = Content::Statements(vec![Statement::Function(function)]);
            self.push(Entry { is_exported: true, ..Entry::new("__getattr__", content) });
        }
    }

    /// The imports that the stub needs beyond those of its source.
    fn added_imports(&mut self) {
        for line in self.declarer.names.added.lines() {
            let name = line.alias.as_ref().or(line.origin.name.as_ref()).unwrap_or(&line.origin.module);
            let name = split_head(name).0.to_owned();
            let demands = Vec::from_iter(line.origin.name.as_ref().map(|it| demand(&line.origin.module, it, false)));
            self.entries.push(Entry { demands, ..Entry::new(&name, Content::Import(line)) });
        }
    }

    /// Whether users of the module are meant to have a name that it defines.
    fn is_public(&self, name: &str) -> bool {
        let Declarer { module, options, .. } = self.declarer;
        let is_closed = self.all.is_some_and(|all| all.is_complete);
        module.bindings().get(name).is_some()
            && (options.private
                || self.listed.contains(name)
                || EXPORTED.contains(&name)
                || !(is_closed || is_private(name)))
    }

    fn definition(&mut self, definition: &Definition) {
        if matches!(definition.bindings[0], Binding::Import(_)) {
            for binding in &definition.bindings {
                if let Binding::Import(import) = binding {
                    self.import(import, definition);
                }
            }
            return;
        }
        let content = Content::Statements(self.declarer.definition(definition, None));
        // Callers catch, derive from and are given classes that `__all__` does not list.
        let is_class = matches!(self.declarer.module.bindings().get(&definition.name), Some(Binding::Class(_)));
        let is_exported = self.is_public(&definition.name) || (is_class && !is_private(&definition.name));
        self.push(Entry { path: definition.path.clone(), is_exported, ..Entry::new(&definition.name, content) });
    }

    fn import(&mut self, import: &Import, definition: &Definition) {
        let mut comment = self.declarer.ignore_comment(import.span);
        if self.may_be_missing(import, definition) {
            ignore(&mut comment, "import");
        }
        let line = ImportLine { origin: Origin::as_written(import), alias: import.alias.clone(), comment };
        let source = if import.is_star() { None } else { self.declarer.module.absolute_module(import) };
        let demands = source.zip(import.name.as_ref()).map(|(source, name)| demand(&source, name, false));
        self.push(Entry {
            path: definition.path.clone(),
            is_exported: self.is_reexport(import, definition),
            demands: Vec::from_iter(demands),
            ..Entry::new(import.bound_name(), Content::Import(line))
        });
    }

    /// Whether it imports from the package itself.
    fn is_own(&self, import: &Import) -> bool {
        import.level > 0 || is_within(&import.module, split_head(self.declarer.module.name()).0)
    }

    fn is_reexport(&self, import: &Import, Definition { flags, .. }: &Definition) -> bool {
        let name = import.bound_name();
        let is_explicit =
            self.listed.contains(name) || import.alias.as_ref() == import.name.as_ref().or(Some(&import.module));
        let is_gathered = self.is_own(import)
            && import.name.is_some()
            && (self.declarer.module.is_package() || is_dunder(name))
            && !flags.is_for_checkers;
        let is_implied = (flags.has_substitute || is_gathered) && self.is_public(name) && !is_private(name);
        import.is_star() || is_explicit || is_implied
    }

    /// An optional dependency may not be installed, and a file that does not parse gets no stub.
    fn may_be_missing(&self, import: &Import, definition: &Definition) -> bool {
        let Declarer { project, module, .. } = self.declarer;
        let has_stub =
            |source: String| self.openness.is_compiled(&source) || matches!(project.import(&source), Ok(Some(_)));
        match self.is_own(import) {
            true => !module.absolute_module(import).is_some_and(has_stub),
            false => definition.flags.is_conditional && !is_typing(&import.module),
        }
    }

    /// Adds an entry, with the names that were spelled for it.
    fn push(&mut self, mut entry: Entry) {
        let Declarer { project, module, .. } = self.declarer;
        for dotted in std::mem::take(&mut self.declarer.names.used) {
            let (head, mut rest) = split_head(&dotted);
            if !rest.is_empty() && !self.declarer.names.added.binds(head) {
                let mut owner = project.resolve_name(module, head);
                while let (Symbol::Module(home), Some(path)) = (&owner, rest.strip_prefix('.')) {
                    let name;
                    (name, rest) = split_head(path);
                    entry.demands.push(demand(home.name(), name, true));
                    owner = project.member(&owner, name);
                }
            }
            entry.uses.push(head.to_owned());
        }
        self.entries.push(entry);
    }
}

/// A list or tuple of strings, with one on each line if they are too many for one.
fn display(names: &[&String], is_tuple: bool) -> String {
    let items: Vec<String> = names.iter().map(|name| quoted(name)).collect();
    let (open, close) = if is_tuple && !items.is_empty() { ('(', ')') } else { ('[', ']') };
    let line = format!("{open}{}{close}", items.join(", "));
    let fits = line.len() <= LINE_WIDTH - "__all__ = ".len() && !(is_tuple && items.len() == 1);
    if fits { line } else { format!("{open}\n    {},\n{close}", items.join(",\n    ")) }
}

/// Checkers bring their own stubs of these.
fn is_typing(module: &str) -> bool {
    matches!(module, "typing" | "typing_extensions" | "collections.abc")
}
