//! Follows a name through imports and aliases to its definition.

use std::ops::Range;
use std::sync::Arc;

use lockstep_core::{Budget, Diagnostic};

use super::{ClassRef, Member, Project};
use crate::lower::{Frames, Owner};
use crate::{Binding, Class, Expr, ExprKind, Function, Import, Module, codes, is_builtin};

/// The most imports, aliases and bases that one question may have open at once.
const MAX_DEPTH: usize = 150;
/// The most that it may follow in all.
const MAX_STEPS: usize = 20_000;

/// What a name means.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Symbol {
    /// A module under the roots.
    Module(Module),
    /// A class under the roots.
    Class(ClassRef),
    /// A function or a method under the roots.
    Function(Module, Arc<Function>),
    /// Any other name that is bound under the roots: its module, its name there, and what binds it.
    Variable(Module, String, Binding),
    /// Something outside the roots, or in a file that does not parse, such as `typing.List` or `builtins.int`.
    External(String),
    /// Nothing that can be found without running the code.
    Unknown,
}

impl Symbol {
    /// Its module's name and its own, such as `package.module.Class`.
    pub fn full_name(&self) -> Option<String> {
        Some(match self {
            Self::Module(module) => module.name().to_owned(),
            Self::Class(class) => class.full_name(),
            Self::Function(module, function) => member_name(module, function.span.start, &function.name),
            Self::Variable(module, name, binding) => member_name(module, binding.span().start, name),
            Self::External(name) => name.clone(),
            Self::Unknown => return None,
        })
    }
}

fn member_name(module: &Module, offset: u32, name: &str) -> String {
    let is_local = module.frames().around(offset).any(|owner| matches!(owner, Owner::Function(_)));
    let frames = if is_local { module.local_frames() } else { module.frames() };
    match frames.around(offset).next() {
        Some(Owner::Class(class)) => format!("{}.{}.{name}", module.name(), class.qualname),
        Some(Owner::Function(Some(locals))) => format!("{}.{}{name}", module.name(), locals.prefix),
        _ => format!("{}.{name}", module.name()),
    }
}

impl<'a> Project<'a> {
    /// What a name or a chain of attributes in `module` means, following imports and `Alias = Name`.
    ///
    /// It is looked up where it is written: in the class body around it, then in the module, by the binding in
    /// force there or else the final one. A function's locals are not seen.
    pub fn resolve(&self, module: &Module, expr: &Expr) -> Symbol {
        self.search().expr(module, module.frames(), expr)
    }

    /// The same, but among the locals of the functions around it too.
    pub(crate) fn resolve_local(&self, module: &Module, expr: &Expr) -> Symbol {
        self.search().expr(module, module.local_frames(), expr)
    }

    /// What `dotted` means in `module` once that has run.
    pub fn resolve_name(&self, module: &Module, dotted: &str) -> Symbol {
        let mut search = self.search();
        let mut parts = dotted.split('.');
        let first = search.global(module, parts.next().unwrap_or_default(), u32::MAX);
        parts.fold(first, |owner, name| search.member(&owner, name))
    }

    /// What a full name such as `package.module.Class` means.
    pub fn resolve_absolute(&self, dotted: &str) -> Symbol {
        let mut search = self.search();
        let mut parts = dotted.split('.');
        let first = search.module(parts.next().unwrap_or_default());
        parts.fold(first, |owner, name| match &owner {
            // A package may bind the name of its submodule to something else.
            Symbol::Module(package) if dotted.len() > package.name().len() + 1 + name.len() => {
                search.submodule(package, name).unwrap_or_else(|| search.member(&owner, name))
            }
            _ => search.member(&owner, name),
        })
    }

    /// An attribute of a module, or of a class by its method resolution order.
    pub fn member(&self, owner: &Symbol, name: &str) -> Symbol {
        self.search().member(owner, name)
    }

    pub(super) fn search(&self) -> Search<'_, 'a> {
        self.exact_search(Lookup::Lenient)
    }

    pub(crate) fn exact_search(&self, lookup: Lookup) -> Search<'_, 'a> {
        Search {
            project: self,
            lookup,
            doubt: None,
            trail: Vec::new(),
            open: Vec::new(),
            open_classes: Vec::new(),
            budget: Budget::new(MAX_DEPTH, MAX_STEPS),
            cuts: 0,
            follows_stars: true,
        }
    }
}

/// How names are looked up. All but `Lenient` note where the answer is in doubt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// As a type checker does, which picks one of several definitions.
    Lenient,
    Value,
    /// In an annotation.
    Type,
    /// In a lambda, once the module has run.
    Deferred,
}

/// One question, with what it needs to end on cyclic or huge input.
pub(crate) struct Search<'p, 'a> {
    pub(super) project: &'p Project<'a>,
    pub(super) lookup: Lookup,
    pub(super) doubt: Option<Diagnostic>,
    /// The names that an exact lookup has passed through.
    pub(crate) trail: Vec<(Module, String)>,
    /// The bindings being followed, each by its module and offset.
    pub(super) open: Vec<(Module, u32)>,
    pub(super) open_classes: Vec<ClassRef>,
    budget: Budget,
    /// How often it has stopped at a limit, or at a class that derives from itself.
    pub(super) cuts: usize,
    pub(super) follows_stars: bool,
}

impl Search<'_, '_> {
    /// Runs `work` on what is at `offset`, unless that would go round in a circle or too far.
    pub(super) fn guarded<T>(&mut self, module: &Module, offset: u32, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.open.iter().any(|(open, start)| *start == offset && open == module) {
            return None;
        }
        self.open.push((module.clone(), offset));
        let result = self.deeper(work);
        self.open.pop();
        result
    }

    /// Counts a step, and says whether the search may take it.
    pub(super) fn step(&mut self) -> bool {
        self.deeper(|_| ()).is_some()
    }

    /// Runs `work`, unless the search has gone too far.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.budget.enter().is_err() {
            self.cuts += 1;
            let message = format!("this leads through more than {MAX_DEPTH} imports and aliases");
            self.doubt.get_or_insert(Diagnostic::error(codes::TOO_DEEP, message));
            return None;
        }
        let result = work(self);
        self.budget.leave();
        Some(result)
    }

    pub(crate) fn expr(&mut self, module: &Module, frames: &Frames, expr: &Expr) -> Symbol {
        let mut attributes = Vec::new();
        let mut root = expr;
        while let ExprKind::Attribute(value, name) = &root.kind {
            attributes.push(name);
            root = value;
        }
        let Some(name) = root.as_name() else { return Symbol::Unknown };
        let first = self.name(module, frames, name, root.span.start);
        attributes.into_iter().rev().fold(first, |owner, name| self.member(&owner, name))
    }

    fn name(&mut self, module: &Module, frames: &Frames, name: &str, offset: u32) -> Symbol {
        if self.lookup == Lookup::Deferred {
            self.lookup = Lookup::Value;
            return self.global(module, name, u32::MAX);
        }
        // What has run when the name is looked up: a function runs after what is around it.
        let mut run_up_to = offset;
        for (distance, owner) in frames.around(offset).enumerate() {
            let binding = match owner {
                Owner::Class(class) if distance == 0 => self.in_class_body(module, class, name, offset),
                Owner::Class(_) => None,
                Owner::Function(locals) => {
                    let offset = std::mem::replace(&mut run_up_to, u32::MAX);
                    let bindings = locals.as_ref().map(|locals| &locals.bindings);
                    bindings.and_then(|all| all.at(name, offset).or(all.all(name).last())).cloned()
                }
            };
            if let Some(binding) = binding {
                return self.binding(module, frames, name, &binding).unwrap_or(Symbol::Unknown);
            }
        }
        match self.global(module, name, run_up_to) {
            Symbol::Unknown if self.lookup == Lookup::Type => nested_class(module, frames, name, offset),
            symbol => symbol,
        }
    }

    fn in_class_body(&mut self, module: &Module, class: &Class, name: &str, offset: u32) -> Option<Binding> {
        if self.lookup == Lookup::Type {
            return class.bindings.all(name).iter().rfind(|binding| may_be_type(binding, offset)).cloned();
        }
        let chosen = class.bindings.at(name, offset).filter(|binding| !binding.is_annotation_only());
        self.settle((module, Some(class)), name, offset, chosen)
    }

    fn global(&mut self, module: &Module, name: &str, offset: u32) -> Symbol {
        if let Some(symbol) = self.bound_in(module, name, offset) {
            return symbol;
        }
        if is_builtin(name) {
            return Symbol::External(format!("builtins.{name}"));
        }
        self.submodule(module, name).or_else(|| self.through_unread_star(module, name)).unwrap_or(Symbol::Unknown)
    }

    /// What `module` binds `name` to, itself or through `import *`.
    fn bound_in(&mut self, module: &Module, name: &str, offset: u32) -> Option<Symbol> {
        let own = module.binding_at(name, offset);
        if self.follows_stars && !module.star_imports().is_empty() {
            let own_start = own.map(|binding| binding.span().start).filter(|&start| start < offset).unwrap_or(0);
            let overriding = if own.is_some() { own_start..offset } else { 0..u32::MAX };
            if let Some(symbol) = self.through_star(module, name, &overriding) {
                return Some(symbol);
            }
            if matches!(own, Some(Binding::Assign(_))) {
                self.doubt_unread_star(module, name, &overriding);
            }
        }
        let own = self.settle((module, None), name, offset, own)?;
        self.binding(module, module.frames(), name, &own)
    }

    /// What the last of the star imports at `offsets` that binds `name` binds it to.
    fn through_star(&mut self, module: &Module, name: &str, offsets: &Range<u32>) -> Option<Symbol> {
        let stars = self.project.stars(module);
        for index in stars.candidates(name) {
            let (start, source) = (module.star_imports()[index].span.start, &stars.sources[index]);
            let Some(origin) = offsets.contains(&start).then(|| self.project.star_origin(source, name)).flatten()
            else {
                continue;
            };
            let found = match (source, origin) {
                (_, Symbol::External(from)) => Some(Symbol::External(format!("{from}.{name}"))),
                (Symbol::Module(from), _) => self.guarded(module, start, |this| this.attribute(from, name)).flatten(),
                _ => None,
            };
            if found.is_some() {
                self.doubt_star(module, name, index);
                return found;
            }
        }
        None
    }

    /// A name that nothing else binds must come from the one `import *` that cannot be read, if there is just one.
    fn through_unread_star(&mut self, module: &Module, name: &str) -> Option<Symbol> {
        let stars = (self.follows_stars && !module.star_imports().is_empty()).then(|| self.project.stars(module))?;
        match stars.unread[..] {
            [only] => Some(Symbol::External(format!("{}.{name}", stars.sources[only].full_name()?))),
            _ => None,
        }
    }

    /// `None` if the binding is already being followed.
    pub(super) fn binding(
        &mut self,
        module: &Module,
        frames: &Frames,
        name: &str,
        binding: &Binding,
    ) -> Option<Symbol> {
        let variable = || Symbol::Variable(module.clone(), name.to_owned(), binding.clone());
        Some(match binding {
            Binding::Class(class) => Symbol::Class(ClassRef::new(module, class)),
            Binding::Function(function) => Symbol::Function(module.clone(), function.clone()),
            Binding::Import(import) => self.guarded(module, import.span.start, |this| this.import(module, import))?,
            Binding::Assign(assign) => {
                let is_alias = assign.annotation.as_ref().is_none_or(|hint| hint.last_name() == Some("TypeAlias"));
                let target = assign.value.as_ref().filter(|value| is_alias && value.last_name().is_some());
                let follow = |value| self.guarded(module, assign.span.start, |this| this.expr(module, frames, value));
                // An exact lookup stops at each variable, whose value may be an enum's member or may be changed.
                let found = target.and_then(follow);
                let stops = |it: &Symbol| self.lookup != Lookup::Lenient && matches!(it, Symbol::Variable(..));
                found.filter(|symbol| *symbol != Symbol::Unknown && !stops(symbol)).unwrap_or_else(variable)
            }
            Binding::TypeAlias(_) | Binding::Other(_) => variable(),
        })
    }

    fn import(&mut self, module: &Module, import: &Import) -> Symbol {
        let Some(name) = &import.name else {
            let dotted = if import.alias.is_some() { &import.module } else { import.bound_name() };
            return self.nearby(module, 0, dotted).unwrap_or_else(|| self.module(dotted));
        };
        let is_sibling = import.module.is_empty() && module.absolute_module(import).is_none();
        if is_sibling && is_beside_root(module, import) && self.project.nearby.is_none() {
            return self.module(name);
        }
        match self.import_source(module, import) {
            Symbol::External(_) => Symbol::External(module.imported_name(import, name)),
            from => self.member(&from, name),
        }
    }

    /// The module after `from`.
    pub(super) fn import_source(&mut self, module: &Module, import: &Import) -> Symbol {
        if let Some(found) = self.nearby(module, import.level, &import.module) {
            return found;
        }
        match module.absolute_module(import) {
            Some(name) => self.module(&name),
            None if is_beside_root(module, import) => self.module(&import.module),
            None => Symbol::External(".".repeat(import.level as usize) + &import.module),
        }
    }

    fn module(&self, dotted: &str) -> Symbol {
        self.project.import(dotted).ok().flatten().map_or_else(|| Symbol::External(dotted.to_owned()), Symbol::Module)
    }

    /// `None` unless the project looks for imports around the importer.
    fn nearby(&mut self, importer: &Module, level: u32, dotted: &str) -> Option<Symbol> {
        let found = self.project.nearby.as_ref()?.import(self.project, importer, level, dotted);
        let found = found.map_err(|error| self.doubt.get_or_insert(error)).ok().flatten();
        Some(found.map_or_else(|| Symbol::External(".".repeat(level as usize) + dotted), Symbol::Module))
    }

    fn submodule(&mut self, package: &Module, name: &str) -> Option<Symbol> {
        let dotted = package.is_package().then(|| format!("{}.{name}", package.name()))?;
        if let Some(found) = self.nearby(package, 1, name) {
            return matches!(found, Symbol::Module(_)).then_some(found);
        }
        self.project.import(&dotted).map_or(Some(Symbol::External(dotted)), |found| found.map(Symbol::Module))
    }

    fn attribute(&mut self, module: &Module, name: &str) -> Option<Symbol> {
        self.bound_in(module, name, u32::MAX)
            .or_else(|| self.submodule(module, name))
            .or_else(|| self.through_unread_star(module, name))
    }

    fn member(&mut self, owner: &Symbol, name: &str) -> Symbol {
        let found = match owner {
            // A package may have parts that are not Python source, and any module may make names as it runs.
            Symbol::Module(module) => {
                self.attribute(module, name).or_else(|| Some(Symbol::External(format!("{}.{name}", module.name()))))
            }
            Symbol::Class(class) => self.lookup(class, name).and_then(|Member { owner, binding, is_certain }| {
                let is_exact = self.lookup != Lookup::Lenient;
                let binding = self.settle((&owner.module, Some(&owner.class)), name, u32::MAX, Some(&binding));
                if is_exact && !is_certain {
                    return None;
                }
                self.binding(&owner.module, owner.frames(), name, &binding?)
            }),
            Symbol::External(owner) => Some(Symbol::External(format!("{owner}.{name}"))),
            _ => None,
        };
        found.unwrap_or(Symbol::Unknown)
    }
}

/// Whether an annotation at `offset` of a class body may mean this binding, which a field or a method is not.
fn may_be_type(binding: &Binding, offset: u32) -> bool {
    let is_constant = |hint: &Expr| matches!(hint.head().last_name(), Some("ClassVar" | "Final" | "TypeAlias"));
    match binding {
        Binding::Assign(it) => it.span.end <= offset && it.value.is_some() && it.annotation.iter().all(is_constant),
        other => matches!(other, Binding::Class(_) | Binding::TypeAlias(_) | Binding::Import(_)),
    }
}

/// A class that one of the classes around `offset` defines, as a quoted annotation may name.
fn nested_class(module: &Module, frames: &Frames, name: &str, offset: u32) -> Symbol {
    let found = frames.around(offset).find_map(|owner| match owner {
        Owner::Class(class) => class.bindings.get(name),
        Owner::Function(_) => None,
    });
    match found {
        Some(Binding::Class(class)) => Symbol::Class(ClassRef::new(module, class)),
        _ => Symbol::Unknown,
    }
}

/// Whether the dots lead to the root itself, which is then a package without an `__init__.py`.
fn is_beside_root(module: &Module, import: &Import) -> bool {
    import.level as usize == module.name().split('.').count() + usize::from(module.is_package())
}
