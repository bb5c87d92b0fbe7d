//! The fields of dataclasses, as `dataclasses.fields` would list them.

use indexmap::IndexMap;
use lockstep_core::Span;
use rustc_hash::FxHashMap;

use super::{Ancestor, ClassRef, Project};
use crate::{Binding, Call, Expr, ExprKind, Module, Stmt, StmtKind};

/// A field of a dataclass.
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
}

/// `ClassVar` and `InitVar` entries are `None`: they hide an inherited field, and keep its place.
type Table = IndexMap<String, Option<Field>>;

impl Project<'_> {
    /// The fields, inherited ones first, or `None` if neither the class nor an ancestor is a dataclass.
    ///
    /// `ClassVar`, `InitVar` and `KW_ONLY` entries are not fields.
    pub fn dataclass_fields(&self, class: &ClassRef) -> Option<Vec<Field>> {
        let order_of = |class: &ClassRef| self.search().mro_or_alone(class);
        let mut tables: FxHashMap<ClassRef, Table> = FxHashMap::default();
        // Each class's `__dataclass_fields__`, its own or inherited, as the class whose table that is.
        let mut providers: FxHashMap<ClassRef, ClassRef> = FxHashMap::default();
        for current in order_of(class).iter().rev().filter_map(Ancestor::as_class) {
            let order = order_of(current);
            let ancestors = order[1..].iter().filter_map(Ancestor::as_class);
            let decorator = self.dataclass_decorator(current);
            if decorator.is_none() {
                let nearest = ancestors.clone().find(|ancestor| tables.contains_key(ancestor));
                providers.extend(nearest.map(|nearest| (current.clone(), nearest.clone())));
                continue;
            }
            let inherited = ancestors.rev().filter_map(|ancestor| tables.get(providers.get(ancestor)?));
            let inherited: IndexMap<_, _> = inherited.flatten().collect();
            let mut table = inherited.into_iter().map(|(name, field)| (name.clone(), field.clone())).collect();
            let kw_only = decorator.and_then(|decorator| decorator.as_call()?.keyword("kw_only")?.as_bool());
            self.add_own_fields(current, &order, kw_only.unwrap_or(false), &mut table);
            tables.insert(current.clone(), table);
            providers.insert(current.clone(), current.clone());
        }
        Some(tables.remove(providers.get(class)?)?.into_values().flatten().collect())
    }

    fn dataclass_decorator<'c>(&self, class: &'c ClassRef) -> Option<&'c Expr> {
        let names = ["dataclasses.dataclass", "pydantic.dataclasses.dataclass"];
        class.class.decorators.iter().find(|decorator| self.means(class, decorator.head(), &names))
    }

    /// Whether `expr`, in or on `class`, is one of `names`.
    fn means(&self, class: &ClassRef, expr: &Expr, names: &[&str]) -> bool {
        let is_listed = |name: Option<String>| name.is_some_and(|name| names.contains(&name.as_str()));
        is_listed(class.module.qualify(expr))
            || is_listed(self.search().expr(&class.module, class.frames(), expr).full_name())
    }

    fn add_own_fields(&self, class: &ClassRef, order: &[Ancestor], mut kw_only: bool, table: &mut Table) {
        let mut annotated = IndexMap::new();
        Stmt::walk(&class.class.body, &mut |statement| {
            if let StmtKind::Assign(assign) = &statement.kind
                && let (Some(name), Some(annotation)) = (assign.name(), &assign.annotation)
            {
                annotated.insert(name, (assign.span, annotation));
            }
        });
        for (name, (span, annotation)) in annotated {
            let unquoted = annotation.as_str().and_then(|_| class.module.parse_quoted(annotation).ok());
            let head = unquoted.as_ref().unwrap_or(annotation).head();
            let markers =
                ["dataclasses.KW_ONLY", "dataclasses.InitVar", "typing.ClassVar", "typing_extensions.ClassVar"];
            // Resolving an ordinary type would read its module for nothing.
            let qualified = class.module.qualify(head).unwrap_or_default();
            let marker = markers.iter().find(|marker| {
                marker.rsplit('.').next()
                    == qualified.rsplit('.').next().filter(|last| !last.is_empty()).or(head.last_name())
                    && self.means(class, head, &[marker])
            });
            match marker {
                Some(&"dataclasses.KW_ONLY") => kw_only = true,
                Some(_) => _ = table.insert(name.to_owned(), None),
                None => {
                    let mut field = Field {
                        name: name.to_owned(),
                        owner: class.clone(),
                        span,
                        annotation: annotation.clone(),
                        default: None,
                        default_module: class.module.clone(),
                        default_factory: None,
                        init: true,
                        kw_only,
                    };
                    self.apply_class_attribute(&mut field, order);
                    table.insert(name.to_owned(), Some(field));
                }
            }
        }
    }

    /// A field's default is the class attribute of its name, which may be inherited.
    fn apply_class_attribute(&self, field: &mut Field, order: &[Ancestor]) {
        for class in order.iter().filter_map(Ancestor::as_class) {
            let bindings = class.class.bindings.all(&field.name);
            let Some(binding) = bindings.iter().rfind(|binding| !binding.is_annotation_only()) else { continue };
            let by_name = Expr { span: binding.span(), kind: ExprKind::Name(field.name.clone()) };
            let value = match binding {
                Binding::Assign(assign) => assign.value.as_ref().unwrap_or(&by_name),
                _ => &by_name,
            };
            let is_field = |call: &&Call| self.means(class, &call.function, &["dataclasses.field"]);
            let options = value.as_call().filter(is_field);
            field.default = options.map_or(Some(value), |options| options.keyword("default")).cloned();
            if let Some(options) = options.filter(|_| *class == field.owner) {
                let flag = |name| options.keyword(name).and_then(Expr::as_bool);
                field.default_factory = options.keyword("default_factory").cloned();
                field.init = flag("init").unwrap_or(true);
                field.kw_only = flag("kw_only").unwrap_or(field.kw_only);
                return;
            }
            // `field()` without a default leaves no attribute behind.
            if field.default.is_some() {
                field.default_module = class.module.clone();
                return;
            }
        }
    }
}
