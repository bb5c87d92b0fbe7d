//! From rustpython's statements to the model.

mod expr;
mod frames;

use std::sync::Arc;

use lockstep_core::Span;
use rustpython_parser::ast;

pub use self::expr::MAX_EXPR_DEPTH;
pub(crate) use self::expr::{ExprLowering, binary_operator, boolean_operator, comparison_operator, unary_operator};
pub(crate) use self::frames::{Frames, Locals, Owner};
use crate::syntax::{Detail, Findings, span_of, statement_span};
use crate::{
    Assign, Bindings, Block, BlockKind, Branch, Class, Docstring, Expr, ExprKind, Function, Import, Stmt, StmtKind,
    Try, TypeAlias,
};

pub(crate) struct Lowered {
    pub(crate) docstring: Option<Docstring>,
    pub(crate) body: Vec<Stmt>,
    pub(crate) frames: Frames,
}

pub(crate) fn lower_module(text: &str, tree: Vec<ast::Stmt>, findings: Findings, detail: Detail) -> Lowered {
    let mut lowering = Lowering {
        text,
        expressions: ExprLowering::new(text),
        findings,
        enters_functions: detail != Detail::Declarations,
        frames: Frames::default(),
        frame: None,
        prefix: String::new(),
    };
    let (docstring, body) = lowering.documented(tree);
    Lowered { docstring, body, frames: lowering.frames }
}

/// Maps into a vector of the right size. `collect` would keep the parser's larger allocation.
fn exactly<T, U>(items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>, map: impl FnMut(T) -> U) -> Vec<U> {
    let items = items.into_iter();
    let mut mapped = Vec::with_capacity(items.len());
    mapped.extend(items.map(map));
    mapped
}

struct Lowering<'a> {
    text: &'a str,
    expressions: ExprLowering<'a>,
    findings: Findings,
    enters_functions: bool,
    frames: Frames,
    frame: Option<u32>,
    /// What stands before a name in a qualified name here.
    prefix: String,
}

impl Lowering<'_> {
    fn documented(&mut self, mut nodes: Vec<ast::Stmt>) -> (Option<Docstring>, Vec<Stmt>) {
        let first = nodes.first().and_then(|first| first.as_expr_stmt()?.value.as_constant_expr());
        let docstring = first.filter(|first| first.value.is_str()).map(|first| Docstring { span: span_of(first) });
        if docstring.is_some() {
            nodes.remove(0);
        }
        (docstring, self.statements(nodes))
    }

    fn statements(&mut self, mut nodes: Vec<ast::Stmt>) -> Vec<Stmt> {
        nodes.retain(|node| !node.is_pass_stmt());
        exactly(nodes, |node| {
            let span = statement_span(&node, self.text);
            Stmt { span, kind: self.kind(node, span) }
        })
    }

    fn kind(&mut self, node: ast::Stmt, span: Span) -> StmtKind {
        use ast::Stmt as Node;
        let lower = self.expressions;
        match node {
            Node::FunctionDef(node) => self.function(node, span, false),
            Node::AsyncFunctionDef(node) => {
                let ast::StmtAsyncFunctionDef { range, name, args, body, decorator_list, returns, type_params, .. } =
                    node;
                let type_comment = None;
                let node = ast::StmtFunctionDef {
                    range,
                    name,
                    args,
                    body,
                    decorator_list,
                    returns,
                    type_comment,
                    type_params,
                };
                self.function(node, span, true)
            }
            Node::ClassDef(node) => self.class(node, span),
            Node::Import(node) => StmtKind::Import(exactly(node.names, |name| import(name, 0, None))),
            Node::ImportFrom(node) => {
                let (level, module) = (node.level.map_or(0, |level| level.to_u32()), node.module.as_deref());
                StmtKind::Import(exactly(node.names, |name| import(name, level, Some(module.unwrap_or_default()))))
            }
            Node::Assign(node) => StmtKind::Assign(Arc::new(Assign {
                span,
                targets: lower.all(node.targets),
                annotation: None,
                value: Some(lower.expr(*node.value)),
            })),
            Node::AnnAssign(node) => StmtKind::Assign(Arc::new(Assign {
                span,
                targets: vec![lower.expr(*node.target)],
                annotation: Some(lower.expr(*node.annotation)),
                value: lower.optional(node.value),
            })),
            Node::AugAssign(node) => {
                StmtKind::AugAssign(lower.shared(*node.target), binary_operator(node.op), lower.shared(*node.value))
            }
            Node::TypeAlias(node) => StmtKind::TypeAlias(Arc::new(TypeAlias {
                span,
                name: node.name.name_expr().map(|name| name.id.into()).unwrap_or_default(),
                type_parameters: lower.type_parameters(node.type_params),
                value: lower.expr(*node.value),
            })),
            Node::If(node) => self.branches(node),
            Node::Try(node) => self.attempt(node.body, node.handlers, node.orelse, node.finalbody),
            Node::TryStar(node) => self.attempt(node.body, node.handlers, node.orelse, node.finalbody),
            Node::For(ast::StmtFor { target, body, orelse, .. })
            | Node::AsyncFor(ast::StmtAsyncFor { target, body, orelse, .. }) => {
                self.block(BlockKind::For, vec![lower.expr(*target)], [body, orelse])
            }
            Node::While(node) => self.block(BlockKind::While, Vec::new(), [node.body, node.orelse]),
            Node::With(ast::StmtWith { items, body, .. }) | Node::AsyncWith(ast::StmtAsyncWith { items, body, .. }) => {
                let targets = items.into_iter().filter_map(|item| lower.optional(item.optional_vars));
                self.block(BlockKind::With, targets.collect(), [body])
            }
            Node::Match(node) => {
                let mut targets = Vec::new();
                for case in &node.cases {
                    captures(&case.pattern, &mut targets);
                }
                self.block(BlockKind::Match, targets, node.cases.into_iter().map(|case| case.body))
            }
            Node::Delete(node) => StmtKind::Delete(lower.all(node.targets)),
            Node::Expr(node) => StmtKind::Expr(lower.expr(*node.value)),
            Node::Assert(node) => StmtKind::Assert(lower.expr(*node.test)),
            Node::Raise(_) => StmtKind::Raise,
            Node::Return(_)
            | Node::Global(_)
            | Node::Nonlocal(_)
            | Node::Pass(_)
            | Node::Break(_)
            | Node::Continue(_) => StmtKind::Other,
        }
    }

    fn branches(&mut self, mut node: ast::StmtIf) -> StmtKind {
        let mut branches = Vec::new();
        loop {
            branches.push(Branch { test: Some(self.expressions.expr(*node.test)), body: self.statements(node.body) });
            match <[_; 1]>::try_from(node.orelse) {
                Ok([ast::Stmt::If(next)]) => node = next,
                Err(none) if none.is_empty() => return StmtKind::If(branches),
                otherwise => {
                    let body = self.statements(otherwise.map_or_else(|several| several, Vec::from));
                    branches.push(Branch { test: None, body });
                    return StmtKind::If(branches);
                }
            }
        }
    }

    fn attempt(
        &mut self,
        body: Vec<ast::Stmt>,
        handlers: Vec<ast::ExceptHandler>,
        otherwise: Vec<ast::Stmt>,
        finally: Vec<ast::Stmt>,
    ) -> StmtKind {
        StmtKind::Try(Box::new(Try {
            body: self.statements(body),
            handlers: exactly(handlers, |ast::ExceptHandler::ExceptHandler(handler)| Branch {
                test: self.expressions.optional(handler.type_),
                body: self.statements(handler.body),
            }),
            otherwise: self.statements(otherwise),
            finally: self.statements(finally),
        }))
    }

    fn block(
        &mut self,
        kind: BlockKind,
        targets: Vec<Expr>,
        clauses: impl IntoIterator<Item = Vec<ast::Stmt>>,
    ) -> StmtKind {
        let body = self.statements(clauses.into_iter().flatten().collect());
        StmtKind::Block(Box::new(Block { kind, targets, body }))
    }

    /// Runs `work` inside the frame at `index`, with `parts` added to the prefix of qualified names.
    fn inside<T>(&mut self, index: u32, parts: [&str; 2], work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer_frame, outer_length) = (self.frame.replace(index), self.prefix.len());
        self.prefix.extend(parts);
        let result = work(self);
        self.prefix.truncate(outer_length);
        self.frame = outer_frame;
        result
    }

    fn function(&mut self, node: ast::StmtFunctionDef, span: Span, is_async: bool) -> StmtKind {
        let lower = self.expressions;
        let index = self.findings.functions.partition_point(|function| function.name.start < span.start);
        let outlined = &mut self.findings.functions[index];
        let function = Function {
            span,
            header: Span { end: outlined.header_end, ..span },
            name: node.name.into(),
            name_span: outlined.name,
            is_async,
            decorators: lower.all(node.decorator_list),
            type_parameters: lower.type_parameters(node.type_params),
            parameters: lower.parameters(*node.args),
            returns: lower.optional(node.returns),
            docstring: outlined.docstring,
            body: std::mem::take(&mut outlined.body),
        };
        let frame = self.frames.open(Span { start: function.header.end, ..span }, self.frame);
        if self.enters_functions {
            let locals = self.inside(frame, [&function.name, ".<locals>."], |this| Locals {
                prefix: this.prefix.clone(),
                bindings: Bindings::of(&function.parameters, &this.statements(node.body)),
            });
            self.frames.close(frame, Owner::Function(Some(Box::new(locals))));
        }
        StmtKind::Function(Arc::new(function))
    }

    fn class(&mut self, node: ast::StmtClassDef, span: Span) -> StmtKind {
        let lower = self.expressions;
        let index = self.findings.classes.partition_point(|(name, _)| name.start < span.start);
        let (name_span, header_end) = self.findings.classes[index];
        let frame = self.frames.open(Span { start: header_end, ..span }, self.frame);
        let (docstring, body) = self.inside(frame, [&node.name, "."], |this| this.documented(node.body));
        let class = Arc::new(Class {
            span,
            header: Span { end: header_end, ..span },
            qualname: format!("{}{}", self.prefix, node.name),
            name: node.name.into(),
            name_span,
            decorators: lower.all(node.decorator_list),
            type_parameters: lower.type_parameters(node.type_params),
            bases: lower.all(node.bases),
            keywords: lower.keywords(node.keywords),
            docstring,
            bindings: Bindings::of(&[], &body),
            body,
        });
        self.frames.close(frame, Owner::Class(class.clone()));
        StmtKind::Class(class)
    }
}

fn import(node: ast::Alias, level: u32, from: Option<&str>) -> Arc<Import> {
    let span = span_of(&node);
    let (module, name) = match from {
        Some(module) => (module.to_owned(), Some(node.name.into())),
        None => (node.name.into(), None),
    };
    Arc::new(Import { span, level, module, name, alias: node.asname.map(Into::into) })
}

/// The name that `pattern` itself captures, and the patterns inside it.
pub(crate) fn pattern_parts(pattern: &ast::Pattern) -> (Option<&str>, impl Iterator<Item = &ast::Pattern>) {
    let (name, inner, more): (_, &[_], &[_]) = match pattern {
        ast::Pattern::MatchValue(_) | ast::Pattern::MatchSingleton(_) => (None, &[], &[]),
        ast::Pattern::MatchSequence(node) => (None, &node.patterns, &[]),
        ast::Pattern::MatchOr(node) => (None, &node.patterns, &[]),
        ast::Pattern::MatchMapping(node) => (node.rest.as_deref(), &node.patterns, &[]),
        ast::Pattern::MatchClass(node) => (None, &node.patterns, &node.kwd_patterns),
        ast::Pattern::MatchStar(node) => (node.name.as_deref(), &[], &[]),
        ast::Pattern::MatchAs(node) => {
            (node.name.as_deref(), node.pattern.as_deref().map_or(&[], std::slice::from_ref), &[])
        }
    };
    (name, inner.iter().chain(more))
}

fn captures(pattern: &ast::Pattern, found: &mut Vec<Expr>) {
    let (name, inner) = pattern_parts(pattern);
    for inner in inner {
        captures(inner, found);
    }
    found.extend(name.map(|name| Expr { span: span_of(pattern), kind: ExprKind::Name(name.to_owned()) }));
}
