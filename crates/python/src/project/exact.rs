//! Whether a name's meaning is certain. A type checker may pick one of two definitions, and a guard may not.

use std::ops::Range;
use std::sync::Arc;

use lockstep_core::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::resolve::{Lookup, Search};
use super::{Project, Symbol};
use crate::model::{for_each_name, value_when_type_checking};
use crate::{Assign, Binding, BlockKind, Branch, Class, Expr, ExprKind, Module, Stmt, StmtKind, codes};

/// The most definitions that a diagnostic points at.
const MAX_SHOWN: usize = 20;

/// Each statement of a body that binds or deletes a name, in source order.
#[derive(Default)]
pub(super) struct Writes(FxHashMap<String, Vec<Write>>);

pub(super) struct Write {
    span: Span,
    /// `None` for `del`. `K += 1` is given as `K = K + 1`.
    binding: Option<Binding>,
    context: Context,
}

#[derive(Clone, Copy, Default)]
struct Context {
    /// The innermost block around it that may not run.
    arm: Option<Span>,
    in_loop: bool,
    /// Whether it stands in for an import: in an `except`, or on either side of `if TYPE_CHECKING`.
    is_fallback: bool,
}

impl Writes {
    fn add(&mut self, name: &str, span: Span, binding: Option<Binding>, context: Context) {
        self.0.entry(name.to_owned()).or_default().push(Write { span, binding, context });
    }

    fn unpack(&mut self, target: &Expr, span: Span, context: Context) {
        for_each_name(target, &mut |name, at| self.add(name, span, Some(Binding::Other(at)), context));
    }

    fn statements(&mut self, statements: &[Stmt], context: Context) {
        for statement in statements.iter() {
            self.statement(statement, context);
        }
    }

    fn arm(&mut self, body: &[Stmt], is_fallback: bool, context: Context) {
        let arm = body.first().zip(body.last()).map(|(first, last)| first.span.to(last.span));
        self.statements(body, Context { arm, is_fallback: is_fallback || context.is_fallback, ..context });
    }

    /// The two sides of `if TYPE_CHECKING`. The one that runs wins, unless it only stands in for an import.
    fn either(&mut self, checked: &[Stmt], run: &[Stmt], context: Context) {
        let (mut for_checkers, mut running) = (Writes::default(), Writes::default());
        for_checkers.arm(checked, true, context);
        running.statements(run, context);
        for (name, writes) in running.0 {
            let is_import = |write: &Write| matches!(write.binding, Some(Binding::Import(_)));
            let is_stand_in = |write: &Write| match &write.binding {
                Some(Binding::Assign(assign)) => assign.value.as_ref().is_some_and(|value| {
                    matches!(value.last_name(), Some("Any" | "object")) || value.as_literal().is_some()
                }),
                _ => false,
            };
            if !(for_checkers.0.get(&name).is_some_and(|all| all.iter().any(is_import))
                && writes.iter().all(is_stand_in))
            {
                for_checkers.0.insert(name, writes);
            }
        }
        for (name, writes) in for_checkers.0 {
            self.0.entry(name).or_default().extend(writes);
        }
    }

    fn statement(&mut self, statement: &Stmt, context: Context) {
        let span = statement.span;
        let mut bind = |name: &str, binding| self.add(name, span, Some(binding), context);
        match &statement.kind {
            StmtKind::Import(all) => {
                for one in all.iter() {
                    bind(one.bound_name(), Binding::Import(one.clone()));
                }
            }
            StmtKind::TypeAlias(alias) => bind(&alias.name, Binding::TypeAlias(alias.clone())),
            StmtKind::Function(function) => bind(&function.name, Binding::Function(function.clone())),
            StmtKind::Class(class) => bind(&class.name, Binding::Class(class.clone())),
            StmtKind::AugAssign(target, operator, operand) => {
                let value = Some(Expr { span, kind: ExprKind::Binary(target.clone(), *operator, operand.clone()) });
                let assign = Assign { span, targets: vec![(**target).clone()], annotation: None, value };
                target.as_name().inspect(|name| bind(name, Binding::Assign(Arc::new(assign))));
            }
            StmtKind::Assign(assign) if assign.value.is_some() => {
                for target in &assign.targets {
                    match target.as_name() {
                        Some(name) => self.add(name, span, Some(Binding::Assign(assign.clone())), context),
                        None => self.unpack(target, span, context),
                    }
                }
            }
            StmtKind::Delete(targets) => {
                for it in targets.iter() {
                    for_each_name(it, &mut |name, _| self.add(name, span, None, context));
                }
            }
            StmtKind::If(branches) => {
                match (branches[0].test.as_ref().and_then(value_when_type_checking), &branches[..]) {
                    (Some(true), [checked, Branch { test: None, body }]) => self.either(&checked.body, body, context),
                    (Some(false), [run, Branch { test: None, body }]) => self.either(body, &run.body, context),
                    (for_checkers, _) => {
                        for branch in branches {
                            self.arm(&branch.body, for_checkers.is_some(), context);
                        }
                    }
                }
            }
            StmtKind::Try(attempt) => {
                self.arm(&attempt.body, false, context);
                for handler in &attempt.handlers {
                    self.arm(&handler.body, true, context);
                }
                self.arm(&attempt.otherwise, false, context);
                self.statements(&attempt.finally, context);
            }
            StmtKind::Block(block) => {
                let context = Context { in_loop: context.in_loop || block.kind != BlockKind::With, ..context };
                for target in &block.targets {
                    self.unpack(target, target.span, context);
                }
                self.statements(&block.body, context);
            }
            _ => {}
        }
    }

    /// The writes that may be the last to have run at `offset`, latest first.
    fn live(&self, name: &str, offset: u32) -> Vec<&Write> {
        let all = self.0.get(name).map_or(&[][..], Vec::as_slice);
        let (before, after) = all.split_at(all.partition_point(|write| write.span.end <= offset));
        let mut live = Vec::from_iter(after.first().filter(|next| next.context.in_loop && !before.is_empty()));
        for write in before.iter().rev().take(MAX_SHOWN) {
            live.push(write);
            if !write.context.in_loop && write.context.arm.is_none_or(|arm| arm.range().contains(&(offset as usize))) {
                break;
            }
        }
        live
    }

    /// What a class body leaves under `name`: the one binding that may, or else where it is in doubt.
    pub(super) fn last(&self, name: &str) -> Result<Option<&Binding>, Span> {
        match self.live(name, u32::MAX)[..] {
            [] => Ok(None),
            [only] if only.context.arm.is_none() && !only.context.in_loop => Ok(only.binding.as_ref()),
            [latest, ..] => Err(latest.span),
        }
    }
}

impl Project<'_> {
    /// Like [`Project::resolve`], but an error if only running the code would settle it, or a file does not parse.
    pub fn resolve_exactly(&self, module: &Module, expr: &Expr) -> Result<Symbol, Diagnostic> {
        self.exact_search(Lookup::Value).finish(module, expr.span, |search| search.expr(module, module.frames(), expr))
    }

    /// The same for a name in an annotation, where a field or a method does not hide a type of its name.
    pub fn resolve_type(&self, module: &Module, expr: &Expr) -> Result<Symbol, Diagnostic> {
        self.exact_search(Lookup::Type).finish(module, expr.span, |search| search.expr(module, module.frames(), expr))
    }

    pub(super) fn writes(&self, module: &Module, class: Option<&Class>) -> Arc<Writes> {
        self.writes.get_or(&(module.clone(), class.map(|class| class.span.start)), || {
            let mut writes = Writes::default();
            writes.statements(class.map_or(module.body(), |class| &class.body), Context::default());
            Arc::new(writes)
        })
    }
}

impl Search<'_, '_> {
    pub(crate) fn finish(
        &mut self,
        module: &Module,
        span: Span,
        work: impl FnOnce(&mut Self) -> Symbol,
    ) -> Result<Symbol, Diagnostic> {
        let symbol = work(self);
        match self.doubt.take() {
            Some(doubt) if doubt.file().is_some() => Err(doubt),
            Some(doubt) => Err(doubt.at(module.source().at(span))),
            None => Ok(symbol),
        }
    }

    /// The binding that Python would use, where `chosen` is the one that a type checker would.
    pub(super) fn settle(
        &mut self,
        (module, class): (&Module, Option<&Class>),
        name: &str,
        offset: u32,
        chosen: Option<&Binding>,
    ) -> Option<Binding> {
        if self.lookup == Lookup::Lenient {
            return chosen.cloned();
        }
        let writes = self.project.writes(module, class);
        let mut live = writes.live(name, offset);
        if live.is_empty() && chosen.is_some() {
            live = writes.live(name, u32::MAX);
        }
        self.trail.extend(live.first().map(|_| (module.clone(), name.to_owned())));
        match live[..] {
            [] => return None,
            // In a class body, a name that may not have been bound falls back on the module's.
            [only] if !only.context.in_loop && (class.is_none() || writes.last(name).is_ok()) => {
                return only.binding.clone();
            }
            _ => {}
        }
        if !chosen.is_some_and(|chosen| self.import_wins(module, name, chosen, &live)) {
            let message = format!("which definition of `{name}` holds is decided only when Python runs");
            let doubt = Diagnostic::error(codes::CONDITIONAL_DEFINITION, message).at(module.source().at(live[0].span));
            let others = live[1..].iter().map(|write| module.source().at(write.span));
            self.doubt.get_or_insert(others.fold(doubt, |doubt, at| doubt.also(at, "or this")).help("define it once"));
        }
        chosen.cloned()
    }

    /// Notes a doubt if the star import at `index`, which gave `name`, may not run or may not give it.
    pub(super) fn doubt_star(&mut self, module: &Module, name: &str, index: usize) {
        if self.lookup == Lookup::Lenient {
            return;
        }
        self.trail.push((module.clone(), name.to_owned()));
        let (stars, writes) = (self.project.stars(module), self.project.writes(module, None));
        let is_certain = !matches!(&stars.sources[index], Symbol::Module(it) if self.project.exports(it).is_uncertain)
            && writes.0["*"][index].context.arm.is_none();
        let is_earlier_source =
            |other: usize| other < index && self.project.star_origin(&stars.sources[other], name).is_some();
        if !is_certain && (writes.0.contains_key(name) || stars.candidates(name).into_iter().any(is_earlier_source)) {
            self.doubt.get_or_insert(may_replace(module, name, index));
        }
    }

    /// Notes a doubt if a star import at `offsets` that cannot be read may have replaced the variable `name`.
    pub(super) fn doubt_unread_star(&mut self, module: &Module, name: &str, offsets: &Range<u32>) {
        let is_later = |&&index: &&usize| offsets.contains(&module.star_imports()[index].span.start);
        if let Some(&index) = self.project.stars(module).unread.iter().find(is_later) {
            self.doubt.get_or_insert(may_replace(module, name, index));
        }
    }

    /// Whether `chosen` is an import, and the other definitions only stand in for it or lead to the same thing.
    fn import_wins(&mut self, module: &Module, name: &str, chosen: &Binding, live: &[&Write]) -> bool {
        let mut follow = |binding| match binding {
            &Binding::Import(_) => self.binding(module, module.frames(), name, binding),
            _ => None,
        };
        let Some(symbol) = follow(chosen) else { return false };
        let agrees = |write: &&Write| {
            let is_placeholder = matches!(&write.binding, Some(Binding::Assign(assign))
                if assign.value.as_ref().and_then(Expr::as_literal) == Some(&crate::Literal::None));
            write.context.is_fallback || is_placeholder
        };
        matches!(symbol, Symbol::External(_))
            || live.iter().all(|it| agrees(it) || it.binding.as_ref().and_then(&mut follow).as_ref() == Some(&symbol))
    }
}

fn may_replace(module: &Module, name: &str, star: usize) -> Diagnostic {
    let message = format!("whether this import replaces `{name}` is decided only when Python runs");
    Diagnostic::error(codes::CONDITIONAL_DEFINITION, message).at(module.source().at(module.star_imports()[star].span))
}
