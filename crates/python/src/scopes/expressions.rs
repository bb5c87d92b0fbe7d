//! Fills the symbol table from expressions.

use lockstep_core::Span;
use rustpython_parser::ast::{self, Expr, Ranged};

use super::table::{Declaration, ScopeKind};
use super::walk::{Header, Walker, kind_name};
use super::{NameScope, NameUse, SuperCall};
use crate::lower::{ExprLowering, binary_operator, boolean_operator, comparison_operator, unary_operator};
use crate::syntax::{newer, span_of};
use crate::{Operator, OtherExpr};

impl<'a> Walker<'a> {
    pub(super) fn expressions(&mut self, nodes: impl IntoIterator<Item = &'a Expr>) {
        for node in nodes {
            self.expression(node);
        }
    }

    pub(super) fn operator(&mut self, operator: Operator, operation: &impl Ranged) {
        if let Some(function) = self.function() {
            function.operators.push((operator, span_of(operation)));
        }
    }

    fn note_expression(&mut self, node: &Expr) {
        let kind = match node.as_list_expr().and_then(|list| newer::string_kind(list, self.text)) {
            Some(OtherExpr::TemplateString) => "TemplateStr",
            Some(_) => "JoinedStr",
            None => {
                kind_name!(node, Expr: BoolOp NamedExpr BinOp UnaryOp Lambda IfExp Dict Set ListComp SetComp DictComp
                GeneratorExp Await Yield YieldFrom Compare Call FormattedValue JoinedStr Constant Attribute Subscript
                Starred Name List Tuple Slice)
            }
        };
        self.note(self.extent(node), kind, false);
        self.edits.expression(node);
    }

    /// rustpython gives a `match` statement's tuple the whole statement, an f-string's tuple the brace before it, and
    /// `x := (y)` no last parenthesis.
    fn extent(&self, node: &Expr) -> Span {
        let span = span_of(node);
        match node {
            Expr::Tuple(ast::ExprTuple { elts, .. }) if !elts.is_empty() => {
                let (first, last) = (self.extent(&elts[0]), self.extent(&elts[elts.len() - 1]));
                let before = &self.text[span.start.min(first.start) as usize..first.start as usize];
                match before.bytes().next() {
                    Some(b'{') => Span { start: span.start + 1, ..span },
                    Some(b'm') => first.to(last),
                    _ => span,
                }
            }
            Expr::NamedExpr(named) => {
                let value = self.extent(&named.value);
                let opened = self.text[span.start as usize..value.start as usize].matches('(').count();
                let closing = self.text[value.end as usize..].match_indices(')').take(opened).last();
                Span { end: value.end + closing.map_or(0, |(offset, _)| offset as u32 + 1), ..span }
            }
            _ => span,
        }
    }

    pub(super) fn expression(&mut self, node: &'a Expr) {
        self.note_expression(node);
        let outer = self.scope;
        match node {
            Expr::Name(name) => self.name(name, &[]),
            Expr::Attribute(attribute) => self.attributes(attribute),
            Expr::Call(call) => self.call(call, None),
            Expr::NamedExpr(node) => {
                let is_comprehension = |kind| matches!(kind, ScopeKind::Comprehension | ScopeKind::Generator);
                let binder = self.table.outwards(outer).find(|(_, scope)| !is_comprehension(scope.kind));
                self.scope = binder.map_or(0, |(index, _)| index);
                self.expression(&node.target);
                self.scope = outer;
                self.expression(&node.value);
            }
            Expr::Lambda(node) => {
                self.defaults(&node.args);
                let name = &(self.current().prefix.clone() + "<lambda>");
                let (span, parameters) = (span_of(node), &node.args);
                self.enter_function(Header { name, span, parameters, is_async: false, is_method: false });
                self.expression(&node.body);
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. }) => {
                self.comprehension(ScopeKind::Comprehension, generators, &[elt]);
            }
            Expr::DictComp(node) => {
                self.comprehension(ScopeKind::Comprehension, &node.generators, &[&node.key, &node.value]);
            }
            Expr::GeneratorExp(node) => self.comprehension(ScopeKind::Generator, &node.generators, &[&node.elt]),
            Expr::BoolOp(node) => {
                self.operator(boolean_operator(node.op), node);
                self.expressions(&node.values);
            }
            Expr::BinOp(node) => {
                self.operator(binary_operator(node.op), node);
                self.expressions([&*node.left, &*node.right]);
            }
            Expr::UnaryOp(node) => {
                self.operator(unary_operator(node.op), node);
                self.expression(&node.operand);
            }
            Expr::Compare(node) => {
                for &operator in &node.ops {
                    self.operator(comparison_operator(operator), node);
                }
                self.expressions([&*node.left].into_iter().chain(&node.comparators));
            }
            Expr::IfExp(node) => self.expressions([&*node.body, &*node.test, &*node.orelse]),
            Expr::Dict(node) => {
                self.expressions(node.keys.iter().zip(&node.values).flat_map(|(key, value)| key.iter().chain([value])));
            }
            Expr::Set(ast::ExprSet { elts, .. })
            | Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::JoinedStr(ast::ExprJoinedStr { values: elts, .. }) => self.expressions(elts),
            Expr::Await(ast::ExprAwait { value, .. })
            | Expr::YieldFrom(ast::ExprYieldFrom { value, .. })
            | Expr::Starred(ast::ExprStarred { value, .. })
            | Expr::FormattedValue(ast::ExprFormattedValue { value, .. }) => self.expression(value),
            Expr::Yield(node) => self.expressions(node.value.as_deref()),
            Expr::Subscript(node) => self.expressions([&*node.value, &*node.slice]),
            Expr::Slice(node) => {
                self.expressions([&node.lower, &node.upper, &node.step].into_iter().filter_map(Option::as_deref));
            }
            Expr::Constant(_) => {}
        }
        self.scope = outer;
    }

    fn comprehension(&mut self, kind: ScopeKind, clauses: &'a [ast::Comprehension], elements: &[&'a Expr]) {
        // The first iterable is evaluated outside.
        self.expressions(clauses.first().map(|clause| &clause.iter));
        self.push_inner_scope(kind, if kind == ScopeKind::Generator { "<genexpr>." } else { "" });
        for (index, clause) in clauses.iter().enumerate() {
            self.expression(&clause.target);
            self.expressions((index > 0).then_some(&clause.iter).into_iter().chain(&clause.ifs));
        }
        self.expressions(elements.iter().copied());
    }

    fn attributes(&mut self, outermost: &'a ast::ExprAttribute) {
        let mut chain = vec![outermost];
        let mut root = &*outermost.value;
        while let Expr::Attribute(inner) = root {
            self.note_expression(root);
            chain.push(inner);
            root = &inner.value;
        }
        chain.reverse();
        match root {
            Expr::Name(name) => {
                self.note_expression(root);
                self.name(name, &chain);
            }
            Expr::Call(call) => {
                self.note_expression(root);
                self.call(call, Some(&chain[0].attr));
            }
            _ => self.expression(root),
        }
    }

    fn call(&mut self, call: &'a ast::ExprCall, attribute: Option<&str>) {
        if call.func.as_name_expr().is_some_and(|name| &name.id == "super") {
            let class = call.args.first().map(|class| ExprLowering::new(self.text).expr(class.clone()));
            let attribute = attribute.map(|attribute| self.mangled(attribute));
            if let Some(function) = self.function() {
                function.super_calls.push(SuperCall { span: span_of(call), class, attribute });
            }
        }
        let keywords = call.keywords.iter().map(|keyword| &keyword.value);
        self.expressions([&*call.func].into_iter().chain(&call.args).chain(keywords));
    }

    fn name(&mut self, node: &ast::ExprName, attributes: &[&ast::ExprAttribute]) {
        if !node.ctx.is_load() {
            self.declare(&node.id, Declaration::Variable);
        } else if &node.id == "super" && self.current().kind != ScopeKind::Class {
            self.mention("__class__");
        }
        if self.current().function.is_none() {
            return self.mention(&node.id);
        }
        let name_use = NameUse {
            name: self.mangled(&node.id),
            span: span_of(node),
            attributes: attributes.iter().map(|&link| (self.mangled(&link.attr), span_of(link))).collect(),
            is_store: !attributes.last().map_or(node.ctx, |last| last.ctx).is_load(),
            scope: NameScope::Unknown,
            is_receiver: false,
            is_local_definition: false,
        };
        self.table.uses.push((self.scope, name_use));
    }
}
