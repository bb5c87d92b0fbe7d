//! Annotated attributes, and the fields of dataclasses as `dataclasses.fields` would list them.

use std::sync::Arc;

use indexmap::IndexMap;
use lockstep_core::Span;

use super::{Ancestor, ClassRef, Decorator, Project};
use crate::model::value_when_type_checking;
use crate::{Binding, Call, Expr, ExprKind, Module, OtherExpr, Stmt, StmtKind, clean_docstring, mangle};

/// A field of a dataclass, or another annotated attribute of a class.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// The class that annotates it, in whose module the spans are.
    pub owner: ClassRef,
    /// The annotated assignment.
    pub span: Span,
    /// Its annotation, as written.
    pub annotation: Expr,
    /// The value after `=`, or the `default` of `field(...)`.
    pub default: Option<Expr>,
    /// Where `default` is written: an ancestor's module, if the field is annotated anew and keeps that value.
    pub default_module: Module,
    /// The `default_factory` of `field(...)`.
    pub default_factory: Option<Expr>,
    /// Whether `__init__` takes it.
    pub init: bool,
    /// Whether `__init__` takes it by keyword only.
    pub kw_only: bool,
    /// The call of `field(...)`, for its other arguments.
    pub specifier: Option<Call>,
    /// The string on the line below it.
    pub doc: Option<String>,
    /// Whether it stands under a condition or in a loop, and so may not exist.
    pub is_conditional: bool,
    /// What its annotation makes of it.
    pub role: Role,
}

/// What an annotation makes of a class's attribute.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// An ordinary field.
    Field,
    /// `ClassVar`
    ClassVar,
    /// `InitVar`
    InitVar,
    /// `KW_ONLY`
    KeywordOnlyMarker,
}

/// `__dataclass_fields__`, in which a `ClassVar` or an `InitVar` hides an inherited field and keeps its place.
pub(crate) type Table = IndexMap<String, Arc<Field>>;

impl Field {
    /// The attribute's name: `__x` in `A` is `_A__x`.
    pub fn attribute(&self) -> String {
        mangle(&self.owner.class.name, &self.name).into_owned()
    }
}

impl Project<'_> {
    /// The fields, inherited ones first, or `None` if neither the class nor an ancestor is a dataclass.
    ///
    /// `ClassVar`, `InitVar` and `KW_ONLY` entries are not fields.
    pub fn dataclass_fields(&self, class: &ClassRef) -> Option<Vec<Field>> {
        let table = self.dataclass_table(class)?;
        Some(table.values().filter(|field| field.role == Role::Field).map(|field| (**field).clone()).collect())
    }

    /// The decorator that makes this very class a dataclass.
    pub fn dataclass_decorator(&self, class: &ClassRef) -> Option<Decorator> {
        let is_dataclass = |name: String| name == "dataclasses.dataclass" || name.ends_with(".dataclasses.dataclass");
        self.decorators(class).into_iter().find(|decorator| decorator.target.full_name().is_some_and(is_dataclass))
    }

    /// The table that the class has of its own, or inherits.
    pub(crate) fn dataclass_table(&self, class: &ClassRef) -> Option<Arc<Table>> {
        self.search().mro_or_alone(class).iter().filter_map(Ancestor::as_class).find_map(|it| self.own_table(it))
    }

    fn own_table(&self, class: &ClassRef) -> Option<Arc<Table>> {
        self.dataclasses.get_or(class, || {
            let mut kw_only = self.dataclass_decorator(class)?.flag("kw_only").unwrap_or(false);
            let order = self.search().mro_or_alone(class);
            let mut table = Table::new();
            for inherited in order[1..].iter().rev().filter_map(|base| self.dataclass_table(base.as_class()?)) {
                table.extend(inherited.iter().map(|(name, field)| (name.clone(), field.clone())));
            }
            for mut field in self.annotated_attributes(class) {
                kw_only |= field.role == Role::KeywordOnlyMarker;
                if field.role != Role::KeywordOnlyMarker {
                    field.kw_only = kw_only;
                    self.apply_specifier(&mut field);
                    self.inherit_default(&mut field, &order[1..]);
                    table.insert(field.attribute(), Arc::new(field));
                }
            }
            Some(Arc::new(table))
        })
    }

    /// The class's own `__annotations__`, each with the value that its body leaves under that name as `default`.
    pub fn annotated_attributes(&self, class: &ClassRef) -> Vec<Field> {
        let mut found = IndexMap::new();
        self.add_annotated(class, &class.class.body, false, &mut found);
        found.into_values().collect()
    }

    fn add_annotated(&self, class: &ClassRef, body: &[Stmt], is_conditional: bool, all: &mut IndexMap<String, Field>) {
        for (index, statement) in body.iter().enumerate() {
            match &statement.kind {
                // `(name): T` is not recorded as an annotation.
                StmtKind::Assign(assign) if assign.targets[0].span.start == assign.span.start => {
                    let (Some(name), Some(annotation)) = (assign.name(), &assign.annotation) else { continue };
                    let field = Field {
                        name: name.to_owned(),
                        owner: class.clone(),
                        span: assign.span,
                        annotation: annotation.clone(),
                        default: self.own_value(class, name),
                        default_module: class.module.clone(),
                        default_factory: None,
                        init: true,
                        kw_only: false,
                        specifier: None,
                        doc: doc_below(body, index),
                        is_conditional,
                        role: self.role(class, annotation),
                    };
                    all.insert(name.to_owned(), field);
                }
                StmtKind::If(branches) => {
                    let for_checkers = branches[0].test.as_ref().and_then(value_when_type_checking);
                    let runs = |&(place, _): &(usize, _)| for_checkers.is_none_or(|holds| holds != (place == 0));
                    for (_, branch) in branches.iter().enumerate().filter(runs) {
                        self.add_annotated(class, &branch.body, is_conditional || for_checkers.is_none(), all);
                    }
                }
                StmtKind::Try(attempt) => {
                    let handlers = attempt.handlers.iter().map(|handler| &handler.body);
                    let bodies = [&attempt.body, &attempt.otherwise, &attempt.finally].into_iter().chain(handlers);
                    for body in bodies {
                        self.add_annotated(class, body, true, all);
                    }
                }
                StmtKind::Block(block) => self.add_annotated(class, &block.body, true, all),
                _ => {}
            }
        }
    }

    /// What the body of a class leaves under `name`. Anything but a plain assignment gives an expression of no form.
    pub fn own_value(&self, class: &ClassRef, name: &str) -> Option<Expr> {
        let formless = |span| Some(Expr { span, kind: ExprKind::Other(OtherExpr::Invalid) });
        match self.writes(&class.module, Some(&class.class)).last(name) {
            Ok(None) => None,
            Ok(Some(Binding::Assign(assign))) => assign.value.clone(),
            Ok(Some(other)) => formless(other.span()),
            Err(span) => formless(span),
        }
    }

    fn role(&self, class: &ClassRef, annotation: &Expr) -> Role {
        let unquoted = annotation.as_str().and_then(|_| class.module.parse_quoted(annotation).ok());
        let head = unquoted.as_ref().unwrap_or(annotation).head();
        // Resolving an ordinary type would read its module for nothing.
        let qualified = class.module.qualify(head);
        let (role, module) = match qualified.as_deref().and_then(|name| name.rsplit('.').next()).or(head.last_name()) {
            Some("ClassVar") => (Role::ClassVar, "typing"),
            Some("InitVar") => (Role::InitVar, "dataclasses."),
            Some("KW_ONLY") => (Role::KeywordOnlyMarker, "dataclasses."),
            _ => return Role::Field,
        };
        if self.full_name(class, head).starts_with(module) { role } else { Role::Field }
    }

    /// What a name in or on `class` leads to, or the empty string.
    pub(super) fn full_name(&self, class: &ClassRef, expr: &Expr) -> String {
        self.search().expr(&class.module, class.frames(), expr).full_name().unwrap_or_default()
    }

    fn specifier<'e>(&self, class: &ClassRef, value: &'e Expr) -> Option<(&'e Call, [Option<&'e Expr>; 2])> {
        let call = value.as_call().filter(|call| self.full_name(class, &call.function) == "dataclasses.field")?;
        let given = |name| call.keyword(name).filter(|value| self.full_name(class, value) != "dataclasses.MISSING");
        // `field(**options)` may hold a default.
        let hidden = call.keywords.iter().any(|keyword| keyword.name.is_none()).then_some(value);
        Some((call, [given("default").or(hidden), given("default_factory")]))
    }

    fn apply_specifier(&self, field: &mut Field) {
        let Some(value) = field.default.clone() else { return };
        let Some((call, [default, factory])) = self.specifier(&field.owner, &value) else { return };
        let flag = |name| call.keyword(name).and_then(Expr::as_bool);
        (field.default, field.default_factory) = (default.cloned(), factory.cloned());
        (field.init, field.kw_only) = (flag("init").unwrap_or(true), flag("kw_only").unwrap_or(field.kw_only));
        field.specifier = Some(call.clone());
    }

    /// A field's default is the class attribute of its name, which may be inherited.
    fn inherit_default(&self, field: &mut Field, ancestors: &[Ancestor]) {
        let attribute = field.attribute();
        let is_settled = |field: &Field| field.default.is_some() || field.specifier.is_some();
        for base in ancestors.iter().filter_map(Ancestor::as_class) {
            if is_settled(field) {
                return;
            }
            let has_slots = self.dataclass_decorator(base).and_then(|it| it.flag("slots")) == Some(true);
            if has_slots
                && self
                    .own_table(base)
                    .is_some_and(|table| table.get(&attribute).is_some_and(|it| it.role == Role::Field))
            {
                return;
            }
            let value = if attribute == field.name { self.own_value(base, &field.name) } else { None };
            // `field()` leaves only its plain default behind.
            let left = |value: Expr| self.specifier(base, &value).map_or(Some(&value), |(_, [it, _])| it).cloned();
            field.default = value.and_then(left);
            field.default_module = if field.default.is_some() { &base.module } else { &field.owner.module }.clone();
        }
    }
}

/// The string that follows the statement at `index`.
pub(super) fn doc_below(body: &[Stmt], index: usize) -> Option<String> {
    match &body.get(index + 1)?.kind {
        StmtKind::Expr(expr) => expr.as_str().map(clean_docstring),
        _ => None,
    }
}
