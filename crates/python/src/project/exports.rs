//! `__all__`.

use indexmap::IndexSet;
use lockstep_core::Span;
use rustc_hash::FxBuildHasher;

use super::resolve::Search;
use super::{Project, Symbol};
use crate::{Binding, Call, Expr, ExprKind, Module, Operator, Stmt, StmtKind};

type Names = IndexSet<String, FxBuildHasher>;

const ALL: &str = "__all__";

/// A module's `__all__` after its edits, in whichever branch they stand.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DunderAll {
    /// The names in order, each once.
    pub names: Vec<String>,
    /// False if some edit could not be followed.
    pub is_complete: bool,
    /// The statements that make it, in order.
    pub edits: Vec<AllEdit>,
}

/// What one statement does to `__all__`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct AllEdit {
    /// The statement.
    pub span: Span,
    /// The names that it adds.
    pub added: Vec<String>,
    /// The name that it removes. That stays among the names unless the statement always runs.
    pub removed: Option<String>,
}

impl Project<'_> {
    /// `__all__` after `=`, `+=`, `append`, `extend` and `remove`, or `None` if the module has none.
    pub fn dunder_all(&self, module: &Module) -> Option<DunderAll> {
        let mut search = self.search();
        // What a star import binds depends on `__all__` in turn.
        search.follows_stars = false;
        let list = search.dunder_all(module)?;
        Some(DunderAll { names: list.names.into_iter().collect(), is_complete: !list.has_gaps, edits: list.edits })
    }
}

#[derive(Clone, Default)]
struct List {
    names: Names,
    has_gaps: bool,
    edits: Vec<AllEdit>,
}

impl List {
    fn extend(&mut self, other: Option<Self>) {
        self.has_gaps |= other.as_ref().is_none_or(|other| other.has_gaps);
        self.names.extend(other.into_iter().flat_map(|other| other.names));
    }
}

impl Search<'_, '_> {
    fn dunder_all(&mut self, module: &Module) -> Option<List> {
        self.list_variable(module, ALL, u32::MAX)
    }

    /// The strings in the top-level list `name` when the module has run up to `offset`.
    fn list_variable(&mut self, module: &Module, name: &str, offset: u32) -> Option<List> {
        module.bindings().all(name).first()?;
        self.guarded(module, offset, |this| {
            let mut list = List::default();
            for top in module.body() {
                Stmt::walk(std::slice::from_ref(top), &mut |statement| {
                    if statement.span.end <= offset {
                        this.edit(module, name, statement, std::ptr::eq(statement, top), &mut list);
                    }
                });
            }
            list
        })
    }

    fn edit(&mut self, module: &Module, name: &str, statement: &Stmt, always_runs: bool, list: &mut List) {
        let is_list = |expr: &Expr| expr.as_name() == Some(name);
        let (added, removed) = match &statement.kind {
            StmtKind::Assign(assign) if assign.targets.iter().any(is_list) => {
                let Some(value) = &assign.value else { return };
                // Copying the list for each `__all__ = __all__ + [...]` would be quadratic.
                let (keeps, value) = match &value.kind {
                    ExprKind::Binary(left, Operator::Add, right) if is_list(left) => (true, &**right),
                    _ => (false, value),
                };
                let value = self.strings(module, value, (name, list));
                if always_runs && !keeps {
                    *list = List::default();
                }
                (value, None)
            }
            StmtKind::AugAssign(target, operator, value) if is_list(target) => {
                let value = self.strings(module, value, (name, list));
                if matches!(operator, Operator::Add | Operator::BitOr) { (value, None) } else { (None, None) }
            }
            StmtKind::Import(imports) => {
                let Some(import) = imports.iter().rfind(|import| import.bound_name() == name) else { return };
                match (self.import_source(module, import), &import.name) {
                    (Symbol::Module(from), Some(name)) => (self.list_variable(&from, name, u32::MAX), None),
                    _ => (None, None),
                }
            }
            StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) => match &call.function.kind {
                ExprKind::Attribute(receiver, method) if is_list(receiver) => {
                    self.call(module, method, call, (name, list))
                }
                _ => return,
            },
            _ => return,
        };
        if always_runs && let Some(name) = &removed {
            list.names.shift_remove(name);
        }
        let names = added.iter().flat_map(|added| added.names.iter().cloned()).collect();
        list.edits.push(AllEdit { span: statement.span, added: names, removed });
        list.extend(added);
    }

    /// What a call of a method of the list adds, if that is known, and what it removes.
    fn call(
        &mut self,
        module: &Module,
        method: &str,
        call: &Call,
        current: (&str, &List),
    ) -> (Option<List>, Option<String>) {
        let only = |name: &str| List { names: Names::from_iter([name.to_owned()]), ..List::default() };
        match (method, call.arguments.last().map(|argument| (argument, argument.as_str()))) {
            ("append" | "insert" | "add", Some((_, Some(item)))) => (Some(only(item)), None),
            ("remove", Some((_, Some(item)))) => (Some(List::default()), Some(item.to_owned())),
            ("extend" | "update", Some((items, _))) => (self.strings(module, items, current), None),
            ("sort" | "reverse", _) => (Some(List::default()), None),
            _ => (None, None),
        }
    }

    /// The strings in `expr`. `current` is the list being edited.
    fn strings(&mut self, module: &Module, expr: &Expr, current: (&str, &List)) -> Option<List> {
        let mut list = List::default();
        match &expr.kind {
            ExprKind::List(items) | ExprKind::Tuple(items) | ExprKind::Set(items) => {
                for item in items {
                    match (&item.kind, item.as_str()) {
                        (_, Some(name)) => _ = list.names.insert(name.to_owned()),
                        (ExprKind::Starred(items), _) => list.extend(self.nested_strings(module, items, current)),
                        _ => list.has_gaps = true,
                    }
                }
            }
            ExprKind::Binary(..) => {
                let (mut terms, mut rest) = (Vec::new(), expr);
                while let ExprKind::Binary(left, Operator::Add, right) = &rest.kind {
                    terms.push(&**right);
                    rest = left;
                }
                terms.first()?;
                for term in [rest].into_iter().chain(terms.into_iter().rev()) {
                    list.extend(self.nested_strings(module, term, current));
                }
            }
            ExprKind::Call(call) => match (&call.function.kind, call.arguments.as_slice()) {
                (ExprKind::Name(function), [items]) if matches!(&**function, "list" | "tuple" | "sorted" | "set") => {
                    return self.nested_strings(module, items, current);
                }
                (ExprKind::Attribute(text, method), []) if method == "split" => {
                    list.names.extend(text.as_str()?.split_whitespace().map(str::to_owned));
                }
                _ => return None,
            },
            ExprKind::Name(name) if name == current.0 => return Some(current.1.clone()),
            ExprKind::Name(name) => {
                let binding = module.bindings().at(name, expr.span.start)?;
                if matches!(binding, Binding::Other(_)) {
                    return None;
                }
                return self.list_variable(module, name, expr.span.start);
            }
            ExprKind::Attribute(owner, name) => {
                let Symbol::Module(owner) = self.expr(module, module.frames(), owner) else { return None };
                return self.list_variable(&owner, name, u32::MAX);
            }
            _ => return None,
        }
        Some(list)
    }

    fn nested_strings(&mut self, module: &Module, expr: &Expr, current: (&str, &List)) -> Option<List> {
        self.deeper(|this| this.strings(module, expr, current))?
    }
}
