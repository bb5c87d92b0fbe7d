//! The code of a class that takes part in reading or writing it: its methods, decorators, bases and stray statements.

use std::rc::Rc;

use lockstep_core::{Location, Span};
use lockstep_model::{Code, Effect};
use lockstep_python::{Assign, ClassRef, ExprKind, Function, Module, Piece, Role, Stmt, StmtKind, Symbol};

use super::library::{self, UNION_BASE};
use super::reader::{Name, Reader, Written};
use super::unknown::{self, hiding};

/// The methods that Python or any library calls while it makes, reads or writes an instance.
const COMMON_ENTRY_POINTS: &[(&str, Effect)] = &[
    ("__new__", Effect::Converts),
    ("__init__", Effect::Converts),
    ("__post_init__", Effect::Checks),
    ("__attrs_pre_init__", Effect::Checks),
    ("__attrs_post_init__", Effect::Checks),
    ("__init_subclass__", Effect::Unknown),
    ("__attrs_init_subclass__", Effect::Unknown),
    ("__setattr__", Effect::Checks),
    ("__getattribute__", Effect::Unknown),
    ("_missing_", Effect::Rescues),
];
/// Those that a library calls on any class that one of its models holds, with the name of that library.
pub(super) const HOLDERS_ENTRY_POINTS: &[(&str, Effect, &str)] = &[
    ("__get_pydantic_core_schema__", Effect::Writes, "pydantic"),
    ("__get_validators__", Effect::Converts, "pydantic"),
    ("_serialize", Effect::Writes, "mashumaro"),
    ("_deserialize", Effect::Converts, "mashumaro"),
];
/// Those that an encoding which stores whole objects calls too.
const OBJECT_ENTRY_POINTS: &[&str] = &[
    "__getstate__",
    "__setstate__",
    "__reduce__",
    "__reduce_ex__",
    "__getnewargs__",
    "__getnewargs_ex__",
    "__slots__",
];
/// What a module may do to a class afterwards without changing its data.
const HARMLESS_CHANGES: &[&str] = &[".model_rebuild(", ".update_forward_refs(", ".__doc__", ".register("];

/// A piece of a class that takes part in reading or writing.
#[derive(Clone)]
pub(super) struct Hook {
    pub(super) kind: &'static str,
    pub(super) name: String,
    pub(super) effect: Effect,
    /// The only fields that it concerns, if it names any.
    pub(super) fields: Vec<String>,
    /// The type that it writes, if it says.
    pub(super) writes: Option<Written>,
    /// Whether it leaves null as it is.
    pub(super) keeps_null: bool,
    pub(super) pieces: Vec<Piece>,
    pub(super) location: Location,
}

impl Hook {
    pub(super) fn new(kind: &'static str, name: &str, effect: Effect, pieces: Vec<Piece>, location: Location) -> Hook {
        Hook {
            kind,
            name: name.to_owned(),
            effect,
            fields: Vec::new(),
            writes: None,
            keeps_null: false,
            pieces,
            location,
        }
    }

    /// A whole method, with its decorators.
    pub(super) fn of_method(kind: &'static str, effect: Effect, module: &Module, method: &Function) -> Hook {
        let pieces =
            method.decorators.iter().filter(|it| !matches!(it.as_name(), Some("classmethod" | "staticmethod")));
        let pieces = pieces.map(|it| Piece::expr(module, it)).chain([Piece::Statement(module.clone(), method.span)]);
        Hook::new(kind, &method.name, effect, pieces.collect(), module.source().at(method.name_span))
    }

    fn of_statement(name: &str, effect: Effect, module: &Module, span: Span) -> Hook {
        Hook::new("statement", name, effect, vec![Piece::Statement(module.clone(), span)], module.source().at(span))
    }
}

impl Reader<'_> {
    /// The hooks of a class and its ancestors, bases first. `library` is the one that reads the class.
    pub(super) fn hooks(&self, class: &ClassRef, library: Option<&'static str>) -> Vec<Hook> {
        let mut lineage = self.lineage(class);
        lineage.truncate(lineage.iter().position(|owner| owner.class.name == UNION_BASE).unwrap_or(lineage.len()));
        let mut found = Vec::new();
        for (distance, owner) in lineage.iter().enumerate().rev() {
            let known = self.own_hooks.borrow().get(&(owner.clone(), library)).cloned();
            let own = known.unwrap_or_else(|| Rc::new(self.find_own_hooks(owner, library)));
            self.own_hooks.borrow_mut().insert((owner.clone(), library), own.clone());
            let is_overridden =
                |hook: &Hook| lineage[..distance].iter().any(|it| it.class.bindings.get(&hook.name).is_some());
            found.extend(own.iter().filter(|hook| !is_overridden(hook)).cloned());
        }
        found
    }

    pub(super) fn hook_code(&self, hook: &Hook, class: &ClassRef) -> Code {
        let code = unknown::code(
            hook.kind,
            &hook.name,
            hook.effect,
            self.digest(&hook.pieces, Some(class)),
            hook.location.clone(),
        );
        hiding(code, hook.effect == Effect::Writes && hook.writes.is_none())
    }

    fn find_own_hooks(&self, class: &ClassRef, library: Option<&'static str>) -> Vec<Hook> {
        let (module, mut hooks) = (&class.module, Vec::new());
        Stmt::walk(&class.class.body, &mut |statement| {
            hooks.extend(match &statement.kind {
                StmtKind::Function(method) => self.method_hook(module, method, library),
                StmtKind::Assign(assign) => self.assignment_hook(module, assign),
                StmtKind::Expr(expr) if expr.as_literal().is_some() => None,
                StmtKind::Expr(_) | StmtKind::AugAssign(..) | StmtKind::Delete(_) => {
                    let name = module.text(statement.span).split(['(', ' ', '\n']).next().unwrap_or_default();
                    Some(Hook::of_statement(name, Effect::Unknown, module, statement.span))
                }
                _ => None,
            });
        });
        for span in self.digests.changes(module, &class.class.qualname) {
            let text = module.text(span);
            if !HARMLESS_CHANGES.iter().any(|harmless| text.contains(harmless)) {
                hooks.push(Hook::of_statement(
                    text.split(['(', ' ', '\n']).next().unwrap_or_default(),
                    Effect::Unknown,
                    module,
                    span,
                ));
            }
        }
        hooks
    }

    fn method_hook(&self, module: &Module, method: &Function, library: Option<&'static str>) -> Option<Hook> {
        let mut has_unknown_decorator = false;
        for decorator in method.decorators.iter().map(|it| Written::new(module, it)) {
            let applied = self.applied(&decorator);
            if let Some(hook) = library::hook(self, module, method, &applied) {
                return Some(hook);
            }
            has_unknown_decorator |= match self.project.resolve(module, decorator.expr.head()) {
                Symbol::External(_) => !library::is_known(&applied.name),
                // A project's own decorator matters only if it hands the method to a library.
                _ => self.uses_library(&decorator),
            };
        }
        let entry_points = COMMON_ENTRY_POINTS.iter().chain(library::entry_points(library)).copied();
        let mut entry_points = entry_points.chain(HOLDERS_ENTRY_POINTS.iter().map(|&(name, effect, _)| (name, effect)));
        let effect = match entry_points.find(|(name, _)| *name == method.name) {
            Some((_, effect)) => effect,
            None if self.stores_objects && OBJECT_ENTRY_POINTS.contains(&method.name.as_str()) => Effect::Unknown,
            None if has_unknown_decorator => Effect::Unknown,
            None => return None,
        };
        let mut hook = Hook::of_method("method", effect, module, method);
        // Such a method is found by its name, so that is part of what it does.
        hook.pieces.push(Piece::Label(method.name.clone()));
        Some(hook)
    }

    fn assignment_hook(&self, module: &Module, assign: &Assign) -> Option<Hook> {
        let Some(name) = assign.name() else {
            let changes_something = |target: &lockstep_python::Expr| {
                matches!(target.kind, ExprKind::Subscript(..) | ExprKind::Attribute(..))
            };
            let target = assign.targets.iter().find(|target| changes_something(target))?;
            return Some(Hook::of_statement(module.text(target.span), Effect::Unknown, module, assign.span));
        };
        let value = assign.value.as_ref().map(|value| Written::new(module, value));
        let is_entry_point = COMMON_ENTRY_POINTS.iter().any(|(own, _)| *own == name);
        let effect = match &value {
            _ if name == "__pydantic_extra__" => Effect::Checks,
            _ if is_entry_point || (self.stores_objects && OBJECT_ENTRY_POINTS.contains(&name)) => Effect::Unknown,
            // Such as `_check = field_validator("x")(check)`.
            Some(call) if assign.annotation.is_none() && call.expr.as_call().is_some() && self.uses_library(call) => {
                Effect::Unknown
            }
            _ => return None,
        };
        let pieces = assign.annotation.iter().chain(&assign.value).map(|part| Piece::expr(module, part));
        Some(Hook::new("attribute", name, effect, pieces.collect(), module.source().at(assign.span)))
    }

    fn uses_library(&self, written: &Written) -> bool {
        let used = self.digests.of(&[written.piece()], None).outside_names;
        used.into_iter().any(|name| library::makes_hooks(&Name(name)))
    }

    /// A digest of all that could make the data of a class that no library explains.
    pub(super) fn declaration_code(&self, class: &ClassRef) -> Code {
        let mut pieces = Vec::new();
        for owner in self.lineage(class) {
            let (module, own) = (&owner.module, &owner.class);
            let heads =
                own.decorators.iter().chain(&own.bases).chain(own.keywords.iter().map(|keyword| &keyword.value));
            pieces.extend(heads.map(|expr| Piece::expr(module, expr)));
            for field in self.project.annotated_attributes(&owner).into_iter().filter(|field| field.role == Role::Field)
            {
                pieces.extend([Piece::Label(field.name), Piece::expr(module, &field.annotation)]);
                pieces.extend(field.default.iter().map(|default| Piece::expr(module, default)));
            }
            for options in ["model_config", "Config"].into_iter().flat_map(|name| own.bindings.all(name)) {
                pieces.push(Piece::Statement(module.clone(), options.span()));
            }
        }
        pieces.extend(self.hooks(class, None).into_iter().flat_map(|hook| hook.pieces));
        let location = class.module.source().at(class.class.name_span);
        unknown::code("class", &class.class.name, Effect::Unknown, self.digest(&pieces, Some(class)), location)
    }
}
