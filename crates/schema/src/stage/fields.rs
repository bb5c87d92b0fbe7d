//! The fields of a dataclass, as `dataclasses.fields` would give them.

use std::rc::Rc;

use indexmap::IndexMap;
use lockstep_core::{Diagnostic, Span};
use lockstep_python::{Assign, Binding, ClassRef, Expr, ExprKind, Stmt, StmtKind, clean_docstring, mangle};

use super::Stager;
use super::classes::Kind;
use super::names::{Scope, Symbol};
use crate::{Field, Value};

/// By name. A `ClassVar` or `InitVar` is `None`: it keeps its place, and hides an inherited field.
pub(super) type Declarations = IndexMap<String, Option<Rc<Declaration>>>;

/// A field whose type and default are still expressions.
pub(super) struct Declaration {
    scope: Scope,
    name_span: Span,
    annotation: Expr,
    doc: Option<String>,
    default: Option<Initial>,
    /// Whether the constructor takes it by position.
    pub(super) is_positional: bool,
}

struct Initial {
    scope: Scope,
    expr: Expr,
    is_factory: bool,
}

/// An assignment in a class body, and the string below it.
pub(super) type Documented<'a> = (&'a Assign, Option<String>);

/// The assignments of a class body. One that `matters` may not depend on a condition or a loop.
pub(super) fn assignments(class: &ClassRef, matters: fn(&Assign) -> bool) -> Result<Vec<Documented<'_>>, Diagnostic> {
    let body = &class.class.body;
    let mut found = Vec::new();
    for (index, statement) in body.iter().enumerate() {
        if let StmtKind::Assign(assign) = &statement.kind {
            let doc = body.get(index + 1).and_then(|next| match &next.kind {
                StmtKind::Expr(expr) => expr.as_str().map(clean_docstring),
                _ => None,
            });
            found.extend(matters(assign).then_some((&**assign, doc)));
            continue;
        }
        let mut conditional = None;
        Stmt::walk(std::slice::from_ref(statement), &mut |inner| match &inner.kind {
            StmtKind::Assign(assign) if matters(assign) => _ = conditional.get_or_insert(inner.span),
            _ => {}
        });
        if let Some(span) = conditional {
            let message = format!("whether `{}` has this is decided only when Python runs", class.class.name);
            return Err(Scope::of_class(class).error("conditional-definition", span, message));
        }
    }
    Ok(found)
}

impl Stager<'_> {
    /// The fields that could be staged. The errors of the others are kept.
    pub(super) fn fields(&mut self, class: &ClassRef) -> Result<Vec<Field>, Diagnostic> {
        let mut fields = Vec::new();
        for (name, declaration) in self.declarations(class)?.iter() {
            let Some(declaration) = declaration.as_ref().filter(|_| !self.has_given_up()) else { continue };
            let Declaration { scope, name_span, annotation, doc, .. } = &**declaration;
            self.spend((name.len() + doc.as_ref().map_or(0, String::len)) / 32, scope, *name_span)?;
            let (annotated, default) = (self.annotation(scope, annotation), self.default(declaration));
            if let (Some((ty, id)), Some(default)) = (self.errors.keep(annotated), self.errors.keep(default)) {
                let location = scope.module.source().at(*name_span);
                fields.push(Field { name: name.clone(), doc: doc.clone(), ty, id, default, location });
            }
        }
        Ok(fields)
    }

    pub(super) fn default(&mut self, declaration: &Declaration) -> Result<Option<Value>, Diagnostic> {
        let Some(Initial { scope, expr, is_factory }) = &declaration.default else { return Ok(None) };
        let value = match &expr.kind {
            ExprKind::Lambda(parameters, body) if *is_factory && parameters.is_empty() => {
                self.value(&Scope::of_module(&scope.module), body)
            }
            _ if *is_factory => self.call(scope, expr.span, expr, &[], &[]),
            _ => self.value(scope, expr),
        };
        value.map(Some)
    }

    pub(super) fn declarations(&mut self, class: &ClassRef) -> Result<Rc<Declarations>, Diagnostic> {
        if let Some(known) = self.declarations.get(class) {
            return Ok(known.clone());
        }
        let lineage = self.lineage(class)?;
        if let Some(error) = &lineage.unknown_base {
            return Err(error.clone());
        }
        let scope = Scope::of_class(class);
        let mut bases = Vec::new();
        for ancestor in &lineage.ancestors {
            if self.lineage(ancestor)?.kind != Kind::Plain {
                bases.push(self.declarations(ancestor)?);
            }
        }
        // Without the decorator, a class only sees the fields of the nearest base that has any.
        bases.truncate(if lineage.is_dataclass { bases.len() } else { 1 });
        let mut all = Declarations::new();
        for inherited in bases.iter().rev() {
            self.spend(inherited.len(), &scope, class.class.name_span)?;
            all.extend(inherited.iter().map(|(name, declaration)| (name.clone(), declaration.clone())));
        }
        if lineage.is_dataclass {
            self.declare_own(class, &lineage.ancestors, &mut all)?;
        }
        let all = Rc::new(all);
        self.declarations.insert(class.clone(), all.clone());
        Ok(all)
    }

    fn declare_own(
        &mut self,
        class: &ClassRef,
        ancestors: &[ClassRef],
        all: &mut Declarations,
    ) -> Result<(), Diagnostic> {
        let scope = Scope::of_class(class);
        let mut options = class.class.decorators.iter().filter_map(Expr::as_call);
        let mut is_keyword_only = options.find_map(|call| call.keyword("kw_only")?.as_bool()).unwrap_or(false);
        for (assign, doc) in assignments(class, |assign| assign.annotation.is_some())? {
            let (Some(name), Some(annotation)) = (assign.name(), &assign.annotation) else { continue };
            let key = mangle(&class.class.name, name).into_owned();
            match self.outermost_name(&scope, annotation).as_deref() {
                Some("dataclasses.KW_ONLY") => is_keyword_only = true,
                Some("typing.ClassVar" | "dataclasses.InitVar") => _ = all.insert(key, None),
                _ => {
                    let mut declaration = Declaration {
                        scope: scope.clone(),
                        name_span: assign.targets[0].span,
                        annotation: annotation.clone(),
                        doc,
                        default: None,
                        is_positional: !is_keyword_only,
                    };
                    self.find_default(class, ancestors, name, &mut declaration)?;
                    all.insert(key, Some(Rc::new(declaration)));
                }
            }
        }
        Ok(())
    }

    /// A default is the class attribute of the same name, which may be inherited.
    fn find_default(
        &mut self,
        class: &ClassRef,
        ancestors: &[ClassRef],
        name: &str,
        declaration: &mut Declaration,
    ) -> Result<(), Diagnostic> {
        for owner in std::iter::once(class).chain(ancestors) {
            let has_value = |binding: &&Binding| !matches!(binding, Binding::Assign(assign) if assign.value.is_none());
            let Some(binding) = owner.class.bindings.all(name).iter().rfind(has_value) else { continue };
            let scope = Scope::of_class(owner);
            let expr = match binding {
                Binding::Assign(assign) => assign.value.as_ref(),
                _ => None,
            };
            let Some(expr) = expr else {
                let message = format!("this becomes the default of the field `{name}`, and is not a constant");
                return Err(scope.error("not-constant", binding.span(), message));
            };
            let initial = |expr: &Expr, is_factory| Initial { scope: scope.clone(), expr: expr.clone(), is_factory };
            let is_field =
                |stager: &mut Self| stager.outermost_name(&scope, expr).as_deref() == Some("dataclasses.field");
            let Some(call) = expr.as_call().filter(|_| is_field(self)) else {
                declaration.default = Some(initial(expr, false));
                break;
            };
            if !call.arguments.is_empty() || call.keywords.iter().any(|keyword| keyword.name.is_none()) {
                return Err(scope.error(
                    "not-constant",
                    expr.span,
                    "the options of `field` must be written as keywords",
                ));
            }
            declaration.default = call.keyword("default").map(|expr| initial(expr, false));
            // A base keeps only the plain default of its `field(...)` as an attribute.
            if owner == class {
                let flag = |name| call.keyword(name).and_then(Expr::as_bool);
                declaration.is_positional = flag("kw_only").map_or(declaration.is_positional, |is_set| !is_set);
                declaration.is_positional &= flag("init") != Some(false);
                if let Some(factory) = call.keyword("default_factory") {
                    declaration.default = Some(initial(factory, true));
                }
            }
            if owner == class || declaration.default.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// The standard library's name for what `expr` calls or subscripts, inside quotes or not.
    pub(super) fn outermost_name(&mut self, scope: &Scope, expr: &Expr) -> Option<String> {
        let unquoted = expr.as_str().and_then(|_| scope.module.parse_quoted(expr).ok());
        match self.names.resolve(scope, unquoted.as_ref().unwrap_or(expr).head()) {
            Ok(Symbol::Standard(name)) => Some(name),
            _ => None,
        }
    }
}
