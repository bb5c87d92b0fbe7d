//! The symbol table, with the rules of CPython 3.13's.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FunctionScope, NameScope, NameUse};
use crate::is_builtin;
use crate::lower::{Frames, Owner};

/// Names that the import system gives every module.
const MODULE_ATTRIBUTES: &[&str] = &[
    "__annotations__",
    "__builtins__",
    "__cached__",
    "__doc__",
    "__file__",
    "__loader__",
    "__name__",
    "__package__",
    "__path__",
    "__spec__",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Module,
    Class,
    /// A `def` or a lambda.
    Function,
    /// A list, set or dict comprehension.
    Comprehension,
    Generator,
    /// Type parameters, or the value of a `type` statement.
    Annotation,
}

/// How a scope declares a name. A later variant overrides an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Declaration {
    Variable,
    /// An import, a `def` or a `class`.
    Definition,
    /// The first parameter of a method.
    Receiver,
    Nonlocal,
    Global,
}

pub(super) struct Scope {
    pub(super) kind: ScopeKind,
    pub(super) parent: usize,
    /// The index of the function that its code counts as part of.
    pub(super) function: Option<usize>,
    /// What stands before the names of its definitions in their qualified names.
    pub(super) prefix: String,
    pub(super) declared: FxHashMap<String, Declaration>,
    /// What it refers to, beyond the functions' [`NameUse`]s.
    pub(super) mentioned: FxHashSet<String>,
}

/// The module's scope is the first.
pub(super) struct Table {
    pub(super) scopes: Vec<Scope>,
    pub(super) functions: Vec<FunctionScope>,
    /// Each with the scope that it is written in.
    pub(super) uses: Vec<(usize, NameUse)>,
}

impl Table {
    /// `scope` and those around it, up to but without the module.
    pub(super) fn outwards(&self, scope: usize) -> impl Iterator<Item = (usize, &Scope)> {
        std::iter::successors(Some(scope), |&index| Some(self.scopes[index].parent))
            .take_while(|&index| index != 0)
            .map(|index| (index, &self.scopes[index]))
    }

    /// The scope that binds `name` as `scope` sees it, or `None` for a global or a builtin.
    fn binder(&self, scope: usize, name: &str) -> Option<usize> {
        // Only a class's own code and its annotation scopes see its names.
        let mut sees_class = true;
        for (index, outer) in self.outwards(scope) {
            if outer.kind == ScopeKind::Class && !sees_class {
                if name == "__class__" || name == "__classdict__" {
                    return Some(index);
                }
                continue;
            }
            match outer.declared.get(name) {
                Some(Declaration::Global) => return None,
                Some(Declaration::Nonlocal) | None => sees_class &= outer.kind == ScopeKind::Annotation,
                Some(_) => return Some(index),
            }
        }
        None
    }

    pub(super) fn resolve(mut self, frames: &Frames) -> Vec<FunctionScope> {
        let mut closures = vec![BTreeSet::new(); self.functions.len()];
        let mut capture = |table: &Self, scope: usize, name: &str| {
            let binder = table.binder(scope, name)?;
            for (_, between) in table.outwards(scope).take_while(|&(index, _)| index != binder) {
                if let (ScopeKind::Function, Some(function)) = (between.kind, between.function)
                    && !closures[function].contains(name)
                {
                    closures[function].insert(name.to_owned());
                }
            }
            Some(binder)
        };
        for (index, scope) in self.scopes.iter().enumerate() {
            for name in &scope.mentioned {
                capture(&self, index, name);
            }
        }
        for (scope, mut name_use) in std::mem::take(&mut self.uses) {
            let Some(function) = self.scopes[scope].function else { continue };
            let name = name_use.name.as_str();
            let binder = capture(&self, scope, name).map(|binder| &self.scopes[binder]);
            let declaration = binder.and_then(|binder| binder.declared.get(name));
            name_use.is_receiver = declaration == Some(&Declaration::Receiver);
            name_use.is_local_definition = declaration == Some(&Declaration::Definition);
            name_use.scope = match binder {
                Some(binder) if binder.function == Some(function) => NameScope::Local,
                Some(_) => NameScope::Closure,
                None if self.scopes[0].declared.contains_key(name) => NameScope::Module,
                None if MODULE_ATTRIBUTES.contains(&name) => NameScope::Module,
                None if is_builtin(name) => NameScope::Builtin,
                None => NameScope::Unknown,
            };
            self.functions[function].names.push(name_use);
        }
        for (function, closure) in self.functions.iter_mut().zip(closures) {
            function.closure = closure.into_iter().collect();
            function.names.sort_by_key(|name_use| name_use.span);
            function.class = frames.around(function.span.start).find_map(|owner| match owner {
                Owner::Class(class) => Some(class.clone()),
                Owner::Function(_) => None,
            });
        }
        self.functions.sort_by_key(|function| function.span);
        self.functions
    }
}
