//! One parsed file.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use lockstep_core::{Diagnostic, Source, Span};

use crate::lower::{ExprLowering, Frames, lower_module};
use crate::scopes::Edit;
use crate::syntax::{self, Detail, Opening, SyntaxError, TypeComments};
use crate::{
    Binding, Bindings, Deferred, Docstring, Expr, ExprKind, Function, Import, OtherExpr, Scopes, Stmt, cache, codes,
    is_builtin,
};

/// A parsed file. Clones share it, and two are equal if they have the same name, path and text.
#[derive(Clone)]
pub struct Module(Arc<Named>);

struct Named {
    source: Source,
    name: String,
    is_package: bool,
    parsed: Arc<Parsed>,
}

/// Everything that depends on the text alone.
pub(crate) struct Parsed {
    docstring: Option<Docstring>,
    body: Vec<Stmt>,
    bindings: Bindings,
    frames: Frames,
    comments: TypeComments,
    scopes: OnceLock<Result<Scopes, SyntaxError>>,
}

impl Parsed {
    fn new(text: &str) -> Result<Self, SyntaxError> {
        syntax::with_module(text, Detail::Declarations, |tree, findings, comments| {
            let lowered = lower_module(text, tree, findings, Detail::Declarations);
            Self {
                docstring: lowered.docstring,
                bindings: Bindings::of(&[], &lowered.body),
                body: lowered.body,
                frames: lowered.frames,
                comments,
                scopes: OnceLock::new(),
            }
        })
    }
}

impl Module {
    /// Checks the syntax of the whole file, and builds its declarations. The module is named after the file.
    ///
    /// A text that this process has parsed lately is not parsed again.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let path = source.path();
        let is_package = path.file_stem().is_some_and(|stem| stem == "__init__");
        let name = match path.parent().and_then(|folder| folder.file_name()) {
            Some(folder) if is_package => Some(folder),
            _ => path.file_stem(),
        };
        Self::parse_as(source, name.unwrap_or_default().to_string_lossy(), is_package)
    }

    /// The same, for a module whose dotted name is known.
    pub(crate) fn parse_as(source: &Source, name: impl Into<String>, is_package: bool) -> Result<Self, Diagnostic> {
        let parsed = cache::get_or_parse(source.text(), || Parsed::new(source.text()));
        let parsed = parsed.map_err(|error| error.in_source(source))?;
        Ok(Self(Arc::new(Named { source: source.clone(), name: name.into(), is_package, parsed })))
    }

    /// Its path and text.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// Its name, dotted if it is in a package of a [`Project`](crate::Project).
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it is a package's `__init__`.
    pub fn is_package(&self) -> bool {
        self.0.is_package
    }

    /// The text of a span.
    pub fn text(&self, span: Span) -> &str {
        self.source().slice(span)
    }

    /// Its statements. [`Stmt::walk`] enters their branches.
    pub fn body(&self) -> &[Stmt] {
        &self.0.parsed.body
    }

    /// Its docstring.
    pub fn docstring(&self) -> Option<Docstring> {
        self.0.parsed.docstring
    }

    /// The value of a docstring in this file, with escapes decoded and the margin kept.
    pub fn docstring_value(&self, docstring: Docstring) -> String {
        let literal = self.text(docstring.span);
        let opening = Opening::of(literal);
        let quotes = &literal[opening.prefix_length..opening.length()];
        let contents = opening.contents(literal);
        if !contents.contains(quotes) && literal.ends_with(quotes) && (opening.is_raw || !contents.contains('\\')) {
            return contents.to_owned();
        }
        self.expr(Deferred { span: docstring.span }).as_str().unwrap_or(contents).to_owned()
    }

    /// The names that it binds, other than through `import *`.
    pub fn bindings(&self) -> &Bindings {
        &self.0.parsed.bindings
    }

    /// Its `from m import *` statements.
    pub fn star_imports(&self) -> &[Arc<Import>] {
        &self.bindings().star_imports
    }

    /// Every function and lambda, with its names. The first call parses the bodies of functions.
    pub fn scopes(&self) -> Result<&Scopes, Diagnostic> {
        let scopes = self.0.parsed.scopes.get_or_init(|| Scopes::new(self.source().text()));
        scopes.as_ref().map_err(|error| error.clone().in_source(self.source()))
    }

    /// The places that may change the variable `name`. One that is written only once spares the parse of bodies.
    pub(crate) fn edits(&self, name: &str) -> Result<&[Edit], Diagnostic> {
        if self.0.parsed.scopes.get().is_none() && self.source().text().matches(name).nth(1).is_none() {
            return Ok(&[]);
        }
        Ok(self.scopes()?.edits.of(name))
    }

    /// Like [`Self::frames`], with the locals of functions.
    pub(crate) fn local_frames(&self) -> &Frames {
        self.scopes().map_or(self.frames(), |scopes| &scopes.frames)
    }

    pub(crate) fn frames(&self) -> &Frames {
        &self.0.parsed.frames
    }

    /// Builds the tree of an expression in a function's body. This takes a parse: ask only for what is needed.
    pub fn expr(&self, deferred: Deferred) -> Expr {
        let Deferred { span } = deferred;
        self.parse_span(span).unwrap_or(Expr { span, kind: ExprKind::Other(OtherExpr::Invalid) })
    }

    fn parse_span(&self, span: Span) -> Result<Expr, SyntaxError> {
        let text = self.source().text();
        syntax::with_expression(text, span.range(), |tree| ExprLowering::new(text).expr(tree))
    }

    /// The expression inside a string literal of this file: a forward reference.
    ///
    /// Spans point inside the literal. If it has escapes or several parts, every span is the whole literal's.
    pub fn parse_quoted(&self, literal: &Expr) -> Result<Expr, Diagnostic> {
        let (source, written) = (self.source(), self.text(literal.span));
        let Some(value) = literal.as_str() else {
            return Err(Diagnostic::error(codes::PYTHON_SYNTAX, "expected a string").at(source.at(literal.span)));
        };
        let opening = Opening::of(written);
        let start = literal.span.start as usize + opening.length();
        if written.len() == opening.length() + value.len() + opening.quote_length && opening.contents(written) == value
        {
            return self.parse_span(Span::new(start, start + value.len())).map_err(|error| error.in_source(source));
        }
        let lowering = ExprLowering::new(value).with_fixed_span(literal.span);
        syntax::with_expression(value, 0..value.len(), |tree| lowering.expr(tree))
            .map_err(|error| error.shown_at(source, literal.span))
    }

    /// The `# type: ignore[...]` comments on the lines that `span` touches, each up to its closing bracket.
    pub fn type_ignores(&self, span: Span) -> &[Span] {
        let ignores = &self.0.parsed.comments.ignores;
        let from = &ignores[ignores.partition_point(|comment| comment.start < span.start)..];
        let inside = from.partition_point(|comment| comment.start < span.end);
        let is_on_last_line = |comment: &Span| !self.text(Span { start: span.end, end: comment.start }).contains('\n');
        &from[..inside + usize::from(from.get(inside).is_some_and(is_on_last_line))]
    }

    /// The first type comment after `offset`, and the text before it.
    fn type_comment_after(&self, offset: u32) -> Option<(&str, Span)> {
        let types = &self.0.parsed.comments.types;
        let &(start, annotation) = types.get(types.partition_point(|&(start, _)| start < offset))?;
        Some((self.text(Span { start: offset, end: start }), annotation))
    }

    /// The type in a `# type: T` comment that directly follows a statement, a parameter or a value.
    pub fn type_comment(&self, span: Span) -> Option<Expr> {
        let (gap, annotation) = self.type_comment_after(span.end)?;
        gap.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b',')).then(|| self.parse_span(annotation).ok())?
    }

    /// The parameter types and the result in a function's `# type: (A, *B) -> C` comment, without the stars.
    pub fn signature_comment(&self, function: &Function) -> Option<(Vec<Expr>, Expr)> {
        let (gap, signature) = self.type_comment_after(function.header.end)?;
        if !gap.lines().all(|line| matches!(line.trim_start().bytes().next(), None | Some(b'#'))) {
            return None;
        }
        let text = self.source().text();
        let pair = syntax::with_signature(text, signature.range(), |tree| ExprLowering::new(text).expr(tree)).ok()?;
        let ExprKind::Tuple(pair) = pair.kind else { return None };
        match <[Expr; 2]>::try_from(pair) {
            Ok([Expr { kind: ExprKind::List(parameters), .. }, result]) => Some((parameters, result)),
            _ => None,
        }
    }

    /// The binding that a name written at `offset` of the top level means: the one in force, else the final one.
    pub(crate) fn binding_at(&self, name: &str, offset: u32) -> Option<&Binding> {
        let in_force = self.bindings().at(name, offset);
        // In `class int(int)` or `open = open`, a builtin comes before the final binding.
        let is_being_bound = |binding: &&Binding| binding.span().range().contains(&(offset as usize));
        let in_class_body = || self.frames().around(offset).next().is_some();
        in_force.or_else(|| {
            self.bindings().get(name).filter(|last| !is_being_bound(last) || !is_builtin(name) || in_class_body())
        })
    }

    /// The dotted name that a name or a chain of attributes stands for, going by this file alone.
    ///
    /// After `import typing as t`, `t.List` is `typing.List`. `int` is `builtins.int`, and a name that the file
    /// defines starts with the module's own. A name that is bound nowhere can only come from a lone `import *`.
    pub fn qualify(&self, expr: &Expr) -> Option<String> {
        let name = match &expr.kind {
            ExprKind::Attribute(value, name) => return Some(self.qualify(value)? + "." + name),
            ExprKind::Name(name) => name,
            _ => return None,
        };
        match (self.binding_at(name, expr.span.start), self.star_imports()) {
            (Some(Binding::Import(import)), _) => Some(match (&import.name, &import.alias) {
                (Some(name), _) => self.imported_name(import, name),
                (None, Some(_)) => import.module.clone(),
                (None, None) => name.clone(),
            }),
            (Some(_), _) => Some(format!("{}.{name}", self.name())),
            (None, _) if is_builtin(name) => Some(format!("builtins.{name}")),
            (None, [only]) => Some(self.imported_name(only, name)),
            (None, _) => None,
        }
    }

    /// The dotted name of `name` in the module of `import`. It keeps its dots if it has no absolute form.
    pub(crate) fn imported_name(&self, import: &Import, name: &str) -> String {
        let module = self.absolute_module(import);
        let module = module.unwrap_or_else(|| ".".repeat(import.level as usize) + &import.module);
        if module.ends_with('.') { module + name } else { module + "." + name }
    }

    /// The absolute name of the module that `import` names. `None` if its dots climb out of the top package.
    pub fn absolute_module(&self, import: &Import) -> Option<String> {
        if import.level == 0 {
            return Some(import.module.clone());
        }
        let mut package = self.name();
        for _ in u32::from(self.is_package())..import.level {
            package = package.rsplit_once('.')?.0;
        }
        Some(if import.module.is_empty() { package.to_owned() } else { format!("{package}.{}", import.module) })
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.name() == other.name() && self.source() == other.source())
    }
}

impl Eq for Module {}

impl Hash for Module {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Module({:?})", self.name())
    }
}
