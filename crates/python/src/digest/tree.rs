//! A piece of code as text that depends on its syntax tree alone.

use std::fmt::Write;

use lockstep_core::Span;
use lockstep_core::repr::{repr_bytes, repr_float, repr_str};
use rustc_hash::{FxHashMap, FxHashSet};
use rustpython_parser::ast::{self, Constant, Expr, Pattern, Stmt};

use crate::syntax::{self, Detail, span_of};
use crate::{Import, Module};

/// Stands in [`Tree::text`] for each of its [`Tree::names`]. Source cannot hold it, and strings are escaped.
pub(super) const NAME_MARK: char = '\0';

const LOG_LEVELS: &[&str] = &["debug", "info", "warning", "error", "exception", "critical"];
const LOGGERS: &[&str] = &["log", "logger", "logging"];

/// Without layout, comments, docstrings, logging, annotations outside classes, or the name of the outermost function.
#[derive(Default)]
pub(super) struct Tree {
    pub(super) text: String,
    /// Each name with the attributes that follow it. The first part is empty for the attributes of anything else.
    pub(super) names: Vec<Vec<String>>,
    /// The names that it binds itself.
    pub(super) locals: FxHashSet<String>,
    /// The full name of what each of its own imports binds.
    pub(super) imports: FxHashMap<String, String>,
    /// The first parameter of the outermost function.
    pub(super) receiver: Option<String>,
}

struct Writer<'a> {
    module: &'a Module,
    source: &'a str,
    tree: Tree,
    is_outermost: bool,
}

impl Tree {
    pub(super) fn of_expression(module: &Module, span: Span) -> Tree {
        let source = module.source().text();
        let tree =
            syntax::with_expression(source, span.range(), |expr| Writer::run(module, source, |it| it.expr(&expr)));
        tree.unwrap_or_else(|_| Tree::of_tokens(module, span))
    }

    pub(super) fn of_statement(module: &Module, span: Span) -> Tree {
        let source = module.text(span);
        let tree =
            syntax::with_module(source, Detail::Names, |body, _, _| Writer::run(module, source, |it| it.block(&body)));
        tree.unwrap_or_else(|_| Tree::of_tokens(module, span))
    }

    /// For what is no whole expression or statement, such as the target of a loop.
    fn of_tokens(module: &Module, span: Span) -> Tree {
        Tree { text: module.text(span).split_whitespace().collect::<Vec<_>>().join(" "), ..Tree::default() }
    }
}

impl<'a> Writer<'a> {
    fn run(module: &'a Module, source: &'a str, write: impl FnOnce(&mut Self)) -> Tree {
        let mut writer = Writer { module, source, tree: Tree::default(), is_outermost: true };
        write(&mut writer);
        writer.tree
    }

    fn word(&mut self, word: impl std::fmt::Display) {
        _ = write!(self.tree.text, "{word} ");
    }

    fn node(&mut self, kind: impl std::fmt::Debug, write: impl FnOnce(&mut Self)) {
        _ = write!(self.tree.text, "({kind:?} ");
        write(self);
        self.tree.text.push(')');
    }

    fn exprs<'e>(&mut self, kind: impl std::fmt::Debug, exprs: impl IntoIterator<Item = &'e Expr>) {
        self.node(kind, |this| {
            for expr in exprs {
                this.expr(expr);
            }
        });
    }

    fn bind(&mut self, name: Option<&ast::Identifier>) {
        self.word(name.map_or("_", ast::Identifier::as_str));
        self.tree.locals.extend(name.map(ToString::to_string));
    }

    fn block(&mut self, body: &[Stmt]) {
        self.node("block", |this| {
            for statement in body {
                this.statement(statement);
            }
        });
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Pass(_) => {}
            Stmt::Expr(it) if matches!(*it.value, Expr::Constant(_)) || only_logs(&it.value) => {}
            Stmt::Expr(it) => self.exprs("do", [&*it.value]),
            Stmt::FunctionDef(it) => self.function("def", &it.name, &it.decorator_list, &it.args, &it.body),
            Stmt::AsyncFunctionDef(it) => self.function("async def", &it.name, &it.decorator_list, &it.args, &it.body),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Return(it) => self.exprs("return", it.value.as_deref()),
            Stmt::Delete(it) => self.exprs("del", &it.targets),
            Stmt::Assign(it) => self.exprs("=", it.targets.iter().chain([&*it.value])),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                self.exprs("=", [&**target, value])
            }
            Stmt::AnnAssign(_) => {}
            Stmt::AugAssign(it) => self.exprs((it.op, "="), [&*it.target, &it.value]),
            Stmt::TypeAlias(it) => self.exprs("type", [&*it.name, &it.value]),
            Stmt::For(it) => self.compound("for", [&*it.target, &it.iter], [&it.body, &it.orelse]),
            Stmt::AsyncFor(it) => self.compound("async for", [&*it.target, &it.iter], [&it.body, &it.orelse]),
            Stmt::While(it) => self.compound("while", [&*it.test], [&it.body, &it.orelse]),
            Stmt::If(it) => self.compound("if", [&*it.test], [&it.body, &it.orelse]),
            Stmt::With(it) => self.with("with", &it.items, &it.body),
            Stmt::AsyncWith(it) => self.with("async with", &it.items, &it.body),
            Stmt::Try(it) => self.attempt("try", &it.handlers, [&it.body, &it.orelse, &it.finalbody]),
            Stmt::TryStar(it) => self.attempt("try*", &it.handlers, [&it.body, &it.orelse, &it.finalbody]),
            Stmt::Match(it) => self.node("match", |this| {
                this.expr(&it.subject);
                for case in &it.cases {
                    this.pattern(&case.pattern);
                    this.compound("case", case.guard.as_deref(), [&case.body]);
                }
            }),
            Stmt::Raise(it) => self.exprs("raise", it.exc.as_deref().into_iter().chain(it.cause.as_deref())),
            Stmt::Assert(it) => self.exprs("assert", [&*it.test].into_iter().chain(it.msg.as_deref())),
            Stmt::Import(it) => self.imports(0, None, &it.names),
            Stmt::ImportFrom(it) => {
                let from = it.module.as_ref().map_or("", ast::Identifier::as_str);
                self.imports(it.level.map_or(0, |level| level.to_u32()), Some(from), &it.names);
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.node(("outer", Vec::from_iter(names.iter().map(ast::Identifier::as_str))), |_| {});
            }
            Stmt::Break(_) => self.word("break"),
            Stmt::Continue(_) => self.word("continue"),
        }
    }

    fn compound<'e>(
        &mut self,
        kind: &str,
        heads: impl IntoIterator<Item = &'e Expr>,
        blocks: impl IntoIterator<Item = &'e Vec<Stmt>>,
    ) {
        self.exprs(kind, heads);
        for block in blocks {
            self.block(block);
        }
    }

    fn with(&mut self, kind: &str, items: &[ast::WithItem], body: &Vec<Stmt>) {
        for item in items {
            self.exprs("as", [&item.context_expr].into_iter().chain(item.optional_vars.as_deref()));
        }
        self.compound(kind, [], [body]);
    }

    fn attempt(&mut self, kind: &str, handlers: &[ast::ExceptHandler], blocks: [&Vec<Stmt>; 3]) {
        self.compound(kind, [], blocks);
        for ast::ExceptHandler::ExceptHandler(handler) in handlers {
            self.compound("except", handler.type_.as_deref(), [&handler.body]);
            self.bind(handler.name.as_ref());
        }
    }

    /// An import counts through the names that it binds.
    fn imports(&mut self, level: u32, from: Option<&str>, names: &[ast::Alias]) {
        for one in names {
            let (name, alias) = (one.name.to_string(), one.asname.as_ref().map(ToString::to_string));
            let module = from.unwrap_or(&name).to_owned();
            let import = Import { span: Span::default(), level, module, name: from.map(|_| name), alias };
            let full_name = match (&import.name, &import.alias) {
                (Some(name), _) => self.module.imported_name(&import, name),
                (None, Some(_)) => import.module.clone(),
                (None, None) => import.bound_name().to_owned(),
            };
            self.tree.imports.insert(import.bound_name().to_owned(), full_name);
        }
    }

    fn function(
        &mut self,
        kind: &str,
        name: &ast::Identifier,
        decorators: &[Expr],
        parameters: &ast::Arguments,
        body: &Vec<Stmt>,
    ) {
        if std::mem::take(&mut self.is_outermost) {
            self.tree.receiver =
                parameters.posonlyargs.iter().chain(&parameters.args).next().map(|it| it.def.arg.to_string());
        } else {
            self.bind(Some(name));
        }
        self.parameters(parameters);
        self.compound(kind, decorators, [body]);
    }

    fn parameters(&mut self, all: &ast::Arguments) {
        for group in [&all.posonlyargs, &all.args, &all.kwonlyargs] {
            self.word("/");
            for parameter in group {
                self.bind(Some(&parameter.def.arg));
                self.exprs("default", parameter.default.as_deref());
            }
        }
        for rest in [&all.vararg, &all.kwarg] {
            self.bind(rest.as_ref().map(|it| &it.arg));
        }
    }

    fn class(&mut self, class: &ast::StmtClassDef) {
        self.is_outermost = false;
        self.bind(Some(&class.name));
        self.arguments(&class.bases, &class.keywords);
        // The annotations of a class may make its fields.
        for statement in &class.body {
            if let Stmt::AnnAssign(field) = statement {
                self.exprs(":", [&*field.target, &field.annotation]);
            }
        }
        self.compound("class", &class.decorator_list, [&class.body]);
    }

    fn arguments(&mut self, positional: &[Expr], keywords: &[ast::Keyword]) {
        self.exprs("arguments", positional);
        for keyword in keywords {
            self.exprs(keyword.arg.as_ref().map(ast::Identifier::as_str), [&keyword.value]);
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        let all = |this: &mut Self, kind: &str, patterns: &[Pattern]| {
            this.node(kind, |this| {
                for pattern in patterns {
                    this.pattern(pattern);
                }
            });
        };
        match pattern {
            Pattern::MatchValue(it) => self.expr(&it.value),
            Pattern::MatchSingleton(it) => self.constant(&it.value),
            Pattern::MatchSequence(it) => all(self, "sequence", &it.patterns),
            Pattern::MatchOr(it) => all(self, "or", &it.patterns),
            Pattern::MatchMapping(it) => {
                self.exprs("keys", &it.keys);
                all(self, "mapping", &it.patterns);
                self.bind(it.rest.as_ref());
            }
            Pattern::MatchClass(it) => {
                self.exprs(Vec::from_iter(it.kwd_attrs.iter().map(ast::Identifier::as_str)), [&*it.cls]);
                all(self, "positional", &it.patterns);
                all(self, "named", &it.kwd_patterns);
            }
            Pattern::MatchStar(it) => self.node("*", |this| this.bind(it.name.as_ref())),
            Pattern::MatchAs(it) => {
                all(self, "as", it.pattern.as_deref().map(std::slice::from_ref).unwrap_or_default());
                self.bind(it.name.as_ref());
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Name(_) | Expr::Attribute(_) => self.dotted(expr),
            Expr::Constant(it) => self.constant(&it.value),
            Expr::BoolOp(it) => self.exprs(it.op, &it.values),
            Expr::NamedExpr(it) => self.exprs(":=", [&*it.target, &it.value]),
            Expr::BinOp(it) => self.exprs(it.op, [&*it.left, &it.right]),
            Expr::UnaryOp(it) => self.exprs(it.op, [&*it.operand]),
            Expr::Compare(it) => self.exprs(&it.ops, [&*it.left].into_iter().chain(&it.comparators)),
            Expr::IfExp(it) => self.exprs("if", [&*it.test, &it.body, &it.orelse]),
            Expr::Lambda(it) => self.node("lambda", |this| {
                this.parameters(&it.args);
                this.expr(&it.body);
            }),
            Expr::Dict(it) => self.node("dict", |this| {
                for (key, value) in it.keys.iter().zip(&it.values) {
                    this.exprs(":", key.iter().chain([value]));
                }
            }),
            Expr::Set(it) => self.exprs("set", &it.elts),
            Expr::Tuple(it) => self.exprs("tuple", &it.elts),
            Expr::List(it) => self.list_or_format_string(expr, &it.elts),
            Expr::ListComp(it) => self.comprehension("list", [&*it.elt], &it.generators),
            Expr::SetComp(it) => self.comprehension("set", [&*it.elt], &it.generators),
            Expr::DictComp(it) => self.comprehension("dict", [&*it.key, &it.value], &it.generators),
            Expr::GeneratorExp(it) => self.comprehension("generator", [&*it.elt], &it.generators),
            Expr::Await(it) => self.exprs("await", [&*it.value]),
            Expr::Yield(it) => self.exprs("yield", it.value.as_deref()),
            Expr::YieldFrom(it) => self.exprs("yield from", [&*it.value]),
            Expr::Call(it) => self.node("call", |this| {
                this.expr(&it.func);
                this.arguments(&it.args, &it.keywords);
            }),
            Expr::FormattedValue(it) => {
                self.exprs(it.conversion, [&*it.value].into_iter().chain(it.format_spec.as_deref()))
            }
            Expr::JoinedStr(it) => self.exprs("joined", &it.values),
            Expr::Subscript(it) => self.exprs("[]", [&*it.value, &it.slice]),
            Expr::Starred(it) => self.exprs("*", [&*it.value]),
            Expr::Slice(it) => self.node("slice", |this| {
                for part in [&it.lower, &it.upper, &it.step] {
                    this.exprs("part", part.as_deref());
                }
            }),
        }
    }

    /// The parser is shown an f-string as a list of its fields, so its own text is taken from the source.
    fn list_or_format_string(&mut self, whole: &Expr, items: &[Expr]) {
        let source = self.source.get(span_of(whole).range()).unwrap_or_default();
        if source.starts_with('[') {
            return self.exprs("list", items);
        }
        self.exprs(repr_str(&joined_pieces(source)), items);
    }

    fn comprehension<'e>(
        &mut self,
        kind: &str,
        results: impl IntoIterator<Item = &'e Expr>,
        loops: &[ast::Comprehension],
    ) {
        self.node(kind, |this| {
            this.exprs("of", results);
            for each in loops {
                this.exprs(("for", each.is_async), [&each.target, &each.iter].into_iter().chain(&each.ifs));
            }
        });
    }

    fn dotted(&mut self, mut expr: &Expr) {
        let mut parts = Vec::new();
        while let Expr::Attribute(attribute) = expr {
            parts.push(attribute.attr.to_string());
            expr = &attribute.value;
        }
        match expr {
            Expr::Name(name) => {
                if name.ctx != ast::ExprContext::Load && parts.is_empty() {
                    self.tree.locals.insert(name.id.to_string());
                }
                parts.push(name.id.to_string());
            }
            other => {
                self.exprs(".", [other]);
                parts.push(String::new());
            }
        }
        parts.reverse();
        self.tree.names.push(parts);
        self.word(NAME_MARK);
    }

    fn constant(&mut self, constant: &Constant) {
        match constant {
            Constant::None => self.word("None"),
            Constant::Ellipsis => self.word("..."),
            Constant::Bool(value) => self.word(value),
            Constant::Int(value) => self.word(value),
            Constant::Float(value) => self.word(repr_float(*value)),
            Constant::Complex { imag, .. } => self.word(repr_float(*imag) + "j"),
            Constant::Str(text) => self.word(repr_str(text)),
            Constant::Bytes(bytes) => self.word(repr_bytes(bytes)),
            Constant::Tuple(items) => self.node("tuple", |this| {
                for item in items {
                    this.constant(item);
                }
            }),
        }
    }
}

/// Whether it is a call such as `_logger.info(...)`.
fn only_logs(expr: &Expr) -> bool {
    let Expr::Call(call) = expr else { return false };
    let Expr::Attribute(method) = &*call.func else { return false };
    let Expr::Name(logger) = &*method.value else { return false };
    LOG_LEVELS.contains(&method.attr.as_str()) && LOGGERS.contains(&&*logger.id.trim_start_matches('_').to_lowercase())
}

/// The text between the quotes of adjacent strings. A formatter changes those quotes, and splits a string at any place.
fn joined_pieces(mut source: &str) -> String {
    let mut text = String::new();
    while let Some(start) = source.find(['"', '\'', '#']) {
        let (prefix, rest) = source.split_at(start);
        if rest.starts_with('#') {
            source = rest.split_once('\n').map_or("", |(_, next)| next);
            continue;
        }
        let quote = &rest[..if rest.starts_with(&rest[..1].repeat(3)) { 3 } else { 1 }];
        let mut characters = rest[quote.len()..].chars();
        while !characters.as_str().starts_with(quote)
            && let Some(character) = characters.next()
        {
            text.push(character);
            if character == '\\' {
                text.extend(prefix.contains(['r', 'R']).then_some('\\'));
                text.extend(characters.next());
            }
        }
        source = characters.as_str().get(quote.len()..).unwrap_or_default();
    }
    text
}
