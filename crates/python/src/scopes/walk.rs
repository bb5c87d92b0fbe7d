//! Fills the symbol table from statements.

use lockstep_core::Span;
use rustpython_parser::ast::{self, Ranged};

use super::table::{Declaration, Scope, ScopeKind, Table};
use super::{Edits, FunctionScope, MethodStatement, Node};
use crate::lower::{ExprLowering, binary_operator, pattern_parts};
use crate::mangle;
use crate::syntax::{newer, span_of, statement_span};

pub(super) struct Walker<'a> {
    pub(super) text: &'a str,
    pub(super) table: Table,
    pub(super) edits: Edits,
    pub(super) scope: usize,
    /// The name of the nearest class, for mangling.
    class: &'a str,
    /// With `from __future__ import annotations`, an annotation refers to nothing.
    skips_annotations: bool,
}

/// What `def`, `async def` and `lambda` share.
pub(super) struct Header<'a> {
    pub(super) name: &'a str,
    pub(super) span: Span,
    pub(super) parameters: &'a ast::Arguments,
    pub(super) is_async: bool,
    pub(super) is_method: bool,
}

pub(super) fn walk_module(text: &str, tree: &[ast::Stmt]) -> (Table, Edits) {
    let skips_annotations = tree.iter().filter_map(ast::Stmt::as_import_from_stmt).any(|import| {
        import.module.as_deref() == Some("__future__") && import.names.iter().any(|name| &name.name == "annotations")
    });
    let table = Table { scopes: Vec::new(), functions: Vec::new(), uses: Vec::new() };
    let mut walker = Walker { text, table, edits: Edits::default(), scope: 0, class: "", skips_annotations };
    walker.push_scope(ScopeKind::Module, None, String::new());
    walker.statements(tree);
    (walker.table, walker.edits)
}

macro_rules! kind_name {
    ($node:expr, $type:ident: $($variant:ident)*) => {
        match $node { $(ast::$type::$variant(_) => stringify!($variant),)* }
    };
}
pub(super) use kind_name;

impl<'a> Walker<'a> {
    pub(super) fn current(&mut self) -> &mut Scope {
        &mut self.table.scopes[self.scope]
    }

    pub(super) fn function(&mut self) -> Option<&mut FunctionScope> {
        let index = self.current().function?;
        self.table.functions.get_mut(index)
    }

    pub(super) fn mangled(&self, name: &str) -> String {
        mangle(self.class, name).into_owned()
    }

    fn push_scope(&mut self, kind: ScopeKind, function: Option<usize>, prefix: String) {
        let (declared, mentioned) = Default::default();
        self.table.scopes.push(Scope { kind, parent: self.scope, function, prefix, declared, mentioned });
        self.scope = self.table.scopes.len() - 1;
    }

    /// Enters a scope whose code counts as part of the present function, and adds `part` to qualified names.
    pub(super) fn push_inner_scope(&mut self, kind: ScopeKind, part: &str) {
        let Scope { function, ref prefix, .. } = *self.current();
        let prefix = format!("{prefix}{part}");
        self.push_scope(kind, function, prefix);
    }

    pub(super) fn declare_in(&mut self, scope: usize, name: &str, declaration: Declaration) {
        let name = self.mangled(name);
        let known = self.table.scopes[scope].declared.entry(name.clone()).or_insert(declaration);
        *known = declaration.max(*known);
        if *known == Declaration::Global && declaration != Declaration::Global {
            self.table.scopes[0].declared.entry(name).or_insert(declaration);
        }
    }

    pub(super) fn declare(&mut self, name: &str, declaration: Declaration) {
        self.declare_in(self.scope, name, declaration);
    }

    pub(super) fn note(&mut self, span: Span, kind: &'static str, is_statement: bool) {
        if let Some(function) = self.function() {
            function.nodes.push(Node { span, kind, is_statement });
        }
    }

    fn statements(&mut self, nodes: &'a [ast::Stmt]) {
        for node in nodes.iter() {
            self.statement(node);
        }
    }

    fn statement(&mut self, node: &'a ast::Stmt) {
        use ast::Stmt;
        let kind = kind_name!(node, Stmt: FunctionDef AsyncFunctionDef ClassDef Return Delete Assign TypeAlias AugAssign
            AnnAssign For AsyncFor While If With AsyncWith Match Raise Try TryStar Assert Import ImportFrom Global
            Nonlocal Expr Pass Break Continue);
        let span = statement_span(node, self.text);
        self.note(span, kind, true);
        self.edits.statement(node, span);
        let outer = self.scope;
        match node {
            Stmt::FunctionDef(ast::StmtFunctionDef {
                name, args, body, decorator_list, returns, type_params, ..
            })
            | Stmt::AsyncFunctionDef(ast::StmtAsyncFunctionDef {
                name,
                args,
                body,
                decorator_list,
                returns,
                type_params,
                ..
            }) => {
                let is_static = |node: &ast::Expr| node.as_name_expr().is_some_and(|name| &name.id == "staticmethod");
                let is_method = self.current().kind == ScopeKind::Class && !decorator_list.iter().any(is_static);
                let is_async = node.is_async_function_def_stmt();
                let qualname = self.define(name);
                self.expressions(decorator_list);
                self.defaults(args);
                self.type_parameters(name, type_params);
                let annotations = all_parameters(args).filter_map(|parameter| parameter.annotation.as_deref());
                for annotation in annotations.chain(returns.as_deref()) {
                    self.annotation(annotation);
                }
                self.enter_function(Header { name: &qualname, span, parameters: args, is_async, is_method });
                self.statements(body);
            }
            Stmt::ClassDef(node) => self.class(node),
            Stmt::TypeAlias(node) => {
                self.expression(&node.name);
                let name = node.name.as_name_expr().map_or("", |name| &name.id);
                self.type_parameters(name, &node.type_params);
                self.push_inner_scope(ScopeKind::Annotation, &format!("{name}.<locals>."));
                self.expression(&node.value);
            }
            Stmt::Return(node) => self.expressions(node.value.as_deref()),
            Stmt::Delete(node) => self.expressions(&node.targets),
            Stmt::Assign(node) => self.expressions(node.targets.iter().chain([&*node.value])),
            Stmt::AugAssign(node) => {
                self.operator(binary_operator(node.op), node);
                self.expressions([&*node.target, &*node.value]);
            }
            Stmt::AnnAssign(node) => {
                // `(name): T` alone neither binds nor reads the name.
                let is_bare = node.target.is_name_expr() && node.target.start() != node.start() && node.value.is_none();
                self.expressions((!is_bare).then_some(&*node.target));
                self.annotation(&node.annotation);
                self.expressions(node.value.as_deref());
            }
            Stmt::For(ast::StmtFor { target, iter, body, orelse, .. })
            | Stmt::AsyncFor(ast::StmtAsyncFor { target, iter, body, orelse, .. }) => {
                self.expressions([&**target, &**iter]);
                self.statements(body);
                self.statements(orelse);
            }
            Stmt::While(ast::StmtWhile { test, body, orelse, .. })
            | Stmt::If(ast::StmtIf { test, body, orelse, .. }) => {
                self.expression(test);
                self.statements(body);
                self.statements(orelse);
            }
            Stmt::With(ast::StmtWith { items, body, .. }) | Stmt::AsyncWith(ast::StmtAsyncWith { items, body, .. }) => {
                for item in items {
                    self.expressions([&item.context_expr].into_iter().chain(item.optional_vars.as_deref()));
                }
                self.statements(body);
            }
            Stmt::Match(node) => {
                self.expression(&node.subject);
                for case in &node.cases {
                    self.pattern(&case.pattern);
                    self.expressions(case.guard.as_deref());
                    self.statements(&case.body);
                }
            }
            Stmt::Raise(node) => self.expressions(node.exc.as_deref().into_iter().chain(node.cause.as_deref())),
            Stmt::Try(ast::StmtTry { body, handlers, orelse, finalbody, .. })
            | Stmt::TryStar(ast::StmtTryStar { body, handlers, orelse, finalbody, .. }) => {
                self.statements(body);
                for ast::ExceptHandler::ExceptHandler(handler) in handlers {
                    self.expressions(handler.type_.as_deref());
                    if let Some(name) = &handler.name {
                        self.declare(name, Declaration::Variable);
                    }
                    self.statements(&handler.body);
                }
                self.statements(orelse);
                self.statements(finalbody);
            }
            Stmt::Assert(node) => self.expressions([&*node.test].into_iter().chain(node.msg.as_deref())),
            Stmt::Import(ast::StmtImport { names, .. }) | Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => {
                for alias in names {
                    let dotted = alias.asname.as_ref().unwrap_or(&alias.name);
                    self.declare(dotted.split('.').next().unwrap_or_default(), Declaration::Definition);
                }
            }
            Stmt::Global(node) if outer != 0 => {
                for name in &node.names {
                    self.declare(name, Declaration::Global);
                }
            }
            Stmt::Nonlocal(node) => {
                for name in &node.names {
                    self.declare(name, Declaration::Nonlocal);
                    self.mention(name);
                }
            }
            Stmt::Expr(node) => self.expression_statement(&node.value),
            Stmt::Global(_) | Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
        }
        self.scope = outer;
    }

    pub(super) fn mention(&mut self, name: &str) {
        let name = self.mangled(name);
        self.current().mentioned.insert(name);
    }

    fn expression_statement(&mut self, value: &'a ast::Expr) {
        if let Some(method) = value.as_call_expr().and_then(|call| call.func.as_attribute_expr())
            && let Some(function) = self.function()
        {
            let (span, receiver) = (span_of(value), span_of(&*method.value));
            function.method_statements.push(MethodStatement { span, receiver, method: method.attr.to_string() });
        }
        self.expression(value);
    }

    fn annotation(&mut self, node: &'a ast::Expr) {
        if !self.skips_annotations {
            self.expression(node);
        }
    }

    /// Binds the name of a `def` or a `class`, and returns its qualified name.
    fn define(&mut self, name: &str) -> String {
        self.declare(name, Declaration::Definition);
        let mangled = self.mangled(name);
        let scope = self.current();
        if scope.declared[&mangled] == Declaration::Global { name.to_owned() } else { scope.prefix.clone() + name }
    }

    fn class(&mut self, node: &'a ast::StmtClassDef) {
        let qualname = self.define(&node.name);
        self.expressions(&node.decorator_list);
        let outer_class = std::mem::replace(&mut self.class, &node.name);
        self.type_parameters(&node.name, &node.type_params);
        self.class = outer_class;
        self.expressions(node.bases.iter().chain(node.keywords.iter().map(|keyword| &keyword.value)));
        self.class = &node.name;
        self.push_scope(ScopeKind::Class, None, qualname + ".");
        self.statements(&node.body);
        self.class = outer_class;
    }

    /// Enters their scope, if there are any.
    fn type_parameters(&mut self, owner: &str, nodes: &'a [ast::TypeParam]) {
        if nodes.is_empty() {
            return;
        }
        self.push_inner_scope(ScopeKind::Annotation, "");
        let scope = self.scope;
        let parameters: Vec<_> = nodes.iter().map(|node| newer::type_parameter(node, self.text)).collect();
        for parameter in parameters.iter() {
            self.declare(parameter.name, Declaration::Variable);
        }
        self.push_inner_scope(ScopeKind::Annotation, &format!("<generic parameters of {owner}>."));
        self.expressions(parameters.iter().flat_map(|parameter| parameter.bound.into_iter().chain(parameter.default)));
        self.scope = scope;
    }

    pub(super) fn defaults(&mut self, list: &'a ast::Arguments) {
        let named = list.posonlyargs.iter().chain(&list.args).chain(&list.kwonlyargs);
        self.expressions(named.filter_map(|parameter| parameter.default.as_deref()));
    }

    pub(super) fn enter_function(&mut self, header: Header<'_>) {
        self.push_scope(ScopeKind::Function, Some(self.table.functions.len()), format!("{}.<locals>.", header.name));
        let list = header.parameters;
        for parameter in all_parameters(list) {
            self.declare(&parameter.arg, Declaration::Variable);
        }
        if let Some(first) = list.posonlyargs.first().or(list.args.first())
            && header.is_method
        {
            self.declare(&first.def.arg, Declaration::Receiver);
        }
        self.table.functions.push(FunctionScope {
            qualname: header.name.to_owned(),
            span: header.span,
            is_async: header.is_async,
            parameters: ExprLowering::new(self.text).parameters(list.clone()),
            closure: Vec::new(),
            class: None,
            names: Vec::new(),
            super_calls: Vec::new(),
            method_statements: Vec::new(),
            operators: Vec::new(),
            nodes: Vec::new(),
        });
    }

    fn pattern(&mut self, node: &'a ast::Pattern) {
        match node {
            ast::Pattern::MatchValue(node) => self.expression(&node.value),
            ast::Pattern::MatchMapping(node) => self.expressions(&node.keys),
            ast::Pattern::MatchClass(node) => self.expression(&node.cls),
            _ => {}
        }
        let (capture, inner) = pattern_parts(node);
        if let Some(name) = capture {
            self.declare(name, Declaration::Variable);
        }
        for inner in inner {
            self.pattern(inner);
        }
    }
}

fn all_parameters(list: &ast::Arguments) -> impl Iterator<Item = &ast::Arg> {
    let positional = list.posonlyargs.iter().chain(&list.args).map(|parameter| &parameter.def);
    let keyword_only = list.kwonlyargs.iter().map(|parameter| &parameter.def);
    positional.chain(list.vararg.as_deref()).chain(keyword_only).chain(list.kwarg.as_deref())
}
