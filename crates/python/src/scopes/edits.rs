//! The places that may change a variable without being an assignment to it in its own body.

use lockstep_core::Span;
use rustc_hash::FxHashMap;
use rustpython_parser::ast::{self, Expr, Stmt};

use crate::syntax::span_of;

/// Methods that leave a list, a set or a dict as it is.
#[rustfmt::skip]
const READING_METHODS: &[&str] = &[
    "copy", "count", "difference", "get", "index", "intersection", "isdisjoint", "issubset", "issuperset", "items",
    "keys", "union", "values",
];
/// Functions and methods that leave their arguments as they are.
#[rustfmt::skip]
const READING_CALLS: &[&str] = &[
    "Field", "all", "any", "bool", "copy", "debug", "deepcopy", "dict", "difference", "dumps", "enumerate", "error",
    "extend", "field", "format", "frozenset", "info", "int", "intersection", "isinstance", "issubset", "join", "len",
    "list", "max", "min", "print", "repr", "reversed", "set", "sorted", "str", "sum", "tuple", "union", "update",
    "warning", "zip",
];

/// By the name of the variable or attribute, in whichever scope. That can only make a known value unknown.
#[derive(Debug, Default)]
pub(crate) struct Edits(FxHashMap<String, Vec<Edit>>);

#[derive(Debug)]
pub(crate) struct Edit {
    pub(crate) span: Span,
    pub(crate) kind: EditKind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum EditKind {
    /// `global K`, `(K := 1)`, `module.K = 1` or `globals()["K"] = 1`.
    Rebinds,
    /// `D.append(1)`, `D[k] = 1`, or `change(D)`. It matters only if the value is mutable.
    Mutates,
    /// `E = D` or `E = [D]`, after which a change of `E` is one of `D`.
    SharedWith(String),
}

impl Edits {
    pub(crate) fn of(&self, name: &str) -> &[Edit] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, name: &str, span: Span, kind: EditKind) {
        self.0.entry(name.to_owned()).or_default().push(Edit { span, kind });
    }

    pub(super) fn statement(&mut self, node: &Stmt, span: Span) {
        match node {
            Stmt::Global(node) => {
                for name in &node.names {
                    self.add(name, span, EditKind::Rebinds);
                }
            }
            Stmt::Assign(node) => {
                for target in &node.targets {
                    self.assignment(target, &node.value, span);
                }
            }
            Stmt::AnnAssign(node) => {
                if let Some(value) = &node.value {
                    self.assignment(&node.target, value, span);
                }
            }
            Stmt::For(node) => self.assignment(&node.target, &node.iter, span_of(&*node.iter)),
            Stmt::AugAssign(node) => {
                self.mutation(&node.target, span);
                self.assignment(&node.target, &node.value, span);
            }
            Stmt::Delete(node) => {
                for target in &node.targets {
                    self.store(target, span);
                }
            }
            _ => {}
        }
    }

    pub(super) fn expression(&mut self, node: &Expr) {
        match node {
            Expr::NamedExpr(named) => {
                named.target.as_name_expr().inspect(|name| self.add(&name.id, span_of(node), EditKind::Rebinds));
            }
            Expr::Call(call) => self.call(call),
            _ => {}
        }
    }

    fn call(&mut self, call: &ast::ExprCall) {
        let span = span_of(call);
        let callee = match &*call.func {
            Expr::Attribute(method) => {
                if !READING_METHODS.contains(&method.attr.as_str()) {
                    self.mutation(&method.value, span);
                }
                &method.attr
            }
            Expr::Name(function) => function.id.as_str(),
            _ => "",
        };
        if let ("setattr", Some(name)) = (callee, call.args.get(1).and_then(string)) {
            self.add(name, span, EditKind::Rebinds);
        }
        if !READING_CALLS.contains(&callee) {
            let keywords = call.keywords.iter().filter(|keyword| keyword.arg.is_some()).map(|keyword| &keyword.value);
            for argument in call.args.iter().chain(keywords) {
                self.mutation(argument, span);
            }
        }
    }

    fn assignment(&mut self, target: &Expr, value: &Expr, span: Span) {
        self.store(target, span);
        holders(target, &mut |alias| {
            holders(value, &mut |name| self.add(name, span, EditKind::SharedWith(alias.to_owned())));
        });
    }

    fn store(&mut self, target: &Expr, span: Span) {
        let (owner, name) = match target {
            Expr::Attribute(node) => (&node.value, Some(node.attr.as_str())),
            Expr::Subscript(node) if node.value.is_call_expr() => (&node.value, string(&node.slice)),
            Expr::Subscript(node) => (&node.value, None),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                for item in elts {
                    self.store(item, span);
                }
                return;
            }
            _ => return,
        };
        if owner.as_name_expr().is_none_or(|owner| owner.id.as_str() != "self") {
            if let Some(name) = name {
                self.add(name, span, EditKind::Rebinds);
            }
            self.mutation(owner, span);
        }
    }

    fn mutation(&mut self, changed: &Expr, span: Span) {
        holders(changed, &mut |name| self.add(name, span, EditKind::Mutates));
    }
}

/// Visits each name whose value, or a part of it, the expression may give without copying it.
fn holders(node: &Expr, visit: &mut dyn FnMut(&str)) {
    match node {
        Expr::Name(node) => visit(&node.id),
        Expr::Attribute(node) => {
            visit(&node.attr);
            holders(&node.value, visit);
        }
        Expr::Subscript(node) => holders(&node.value, visit),
        Expr::Call(call) => {
            let lookup = call.func.as_attribute_expr().filter(|method| ["get", "values"].contains(&&*method.attr));
            if let Some(method) = lookup {
                holders(&method.value, visit);
            }
        }
        Expr::IfExp(node) => {
            for part in [&node.body, &node.orelse] {
                holders(part, visit);
            }
        }
        Expr::Tuple(ast::ExprTuple { elts: parts, .. })
        | Expr::List(ast::ExprList { elts: parts, .. })
        | Expr::Dict(ast::ExprDict { values: parts, .. })
        | Expr::BoolOp(ast::ExprBoolOp { values: parts, .. }) => {
            for part in parts.iter() {
                holders(part, visit);
            }
        }
        _ => {}
    }
}

fn string(node: &Expr) -> Option<&str> {
    node.as_constant_expr()?.value.as_str().map(String::as_str)
}
