//! The questions that the model libraries ask of a project's source.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use lockstep_core::Location;
use lockstep_python::{
    Ancestor, Binding, Call, ClassRef, Constants, Decorator, Digests, Expr, ExprKind, Keyword, Module, Operator, Piece,
    Project, Symbol, Value,
};

use super::hooks::Hook;
use super::record::{Built, Model, Record};

/// The most variables that one expression is followed through.
const MAX_HOPS: usize = 20;

/// An expression, and the module that holds it.
#[derive(Clone)]
pub(super) struct Written {
    pub(super) module: Module,
    pub(super) expr: Expr,
}

impl Written {
    pub(super) fn new(module: &Module, expr: &Expr) -> Self {
        Written { module: module.clone(), expr: expr.clone() }
    }

    /// A part of this expression.
    pub(super) fn part(&self, expr: &Expr) -> Self {
        Written::new(&self.module, expr)
    }

    pub(super) fn piece(&self) -> Piece {
        Piece::expr(&self.module, &self.expr)
    }

    pub(super) fn location(&self) -> Location {
        self.module.source().at(self.expr.span)
    }
}

/// The name of something outside the project. A library is known by its top package and the last name alone, since
/// it offers one thing under several paths.
#[derive(Clone, Default)]
pub(super) struct Name(pub(super) String);

impl Name {
    pub(super) fn of(symbol: &Symbol) -> Name {
        match symbol {
            Symbol::External(name) => Name(name.clone()),
            _ => Name::default(),
        }
    }

    pub(super) fn package(&self) -> &str {
        match self.0.split('.').next().unwrap_or_default() {
            "typing_extensions" | "mypy_extensions" => "typing",
            "attrs" => "attr",
            "cattrs" => "cattr",
            "pydantic_core" | "pydantic_settings" => "pydantic",
            other => other,
        }
    }

    pub(super) fn last(&self) -> &str {
        self.0.rsplit('.').next().unwrap_or_default()
    }

    pub(super) fn parts(&self) -> (&str, &str) {
        (self.package(), self.last())
    }
}

/// Keyword arguments, or the entries of a dict. A later one replaces an earlier one.
#[derive(Clone, Default)]
pub(super) struct Options {
    pub(super) entries: indexmap::IndexMap<String, Written>,
    /// The parts that could not be read, such as `**computed()`.
    pub(super) unread: Vec<Written>,
}

impl Options {
    /// An option, unless it is `None`.
    pub(super) fn get(&self, name: &str) -> Option<&Written> {
        self.entries.get(name).filter(|it| it.expr.as_literal() != Some(&lockstep_python::Literal::None))
    }

    pub(super) fn extend(&mut self, later: Options) {
        self.entries.extend(later.entries);
        self.unread.extend(later.unread);
        self.unread.dedup_by_key(|it| it.location());
        self.unread.truncate(MAX_HOPS);
    }
}

/// A base as it is written.
pub(super) enum Base {
    Model(Model),
    Outside(Name),
}

/// What stands around the type in an annotation, such as `NotRequired[Annotated[T, metadata]]`.
#[derive(Default)]
pub(super) struct Wrapping {
    pub(super) qualifiers: Vec<String>,
    /// Innermost first.
    pub(super) metadata: Vec<Written>,
}

/// A class, and the library that reads it.
type ClassInLibrary = (ClassRef, Option<&'static str>);

pub(super) struct Reader<'p> {
    pub(super) project: &'p Project<'p>,
    constants: RefCell<Constants<'p>>,
    /// Whether data is stored as whole objects, so that more of a class takes part.
    pub(super) stores_objects: bool,
    /// The options of the converters that the input's modules make, which store classes that have no way of their own.
    pub(super) converter_options: Options,
    pub(super) digests: Digests<'p>,
    pub(super) own_hooks: RefCell<HashMap<ClassInLibrary, Rc<Vec<Hook>>>>,
    pub(super) records: RefCell<HashMap<Model, Option<Arc<Record>>>>,
}

impl<'p> Reader<'p> {
    pub(super) fn new(project: &'p Project<'p>) -> Self {
        Reader {
            project,
            constants: RefCell::new(Constants::new(project, None)),
            stores_objects: false,
            converter_options: Options::default(),
            digests: Digests::new(project),
            own_hooks: RefCell::default(),
            records: RefCell::default(),
        }
    }

    /// The outside name that an expression is, calls or subscripts.
    pub(super) fn name(&self, module: &Module, expr: &Expr) -> Name {
        Name::of(&self.project.resolve(module, expr.head()))
    }

    pub(super) fn value(&self, written: &Written) -> Option<Value> {
        Some(self.constants.borrow_mut().of(&written.module, &written.expr).ok()?.stored().clone())
    }

    pub(super) fn string(&self, written: &Written) -> Option<String> {
        match self.value(written)? {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn flag(&self, options: &Options, name: &str) -> Option<bool> {
        Some(self.value(options.get(name)?)? == Value::Bool(true))
    }

    /// What a variable was assigned, through any number of others. Anything else is given back.
    pub(super) fn follow(&self, written: &Written) -> Written {
        let step = |at: &Written| match self.project.resolve_exactly(&at.module, &at.expr).ok()? {
            Symbol::Variable(module, _, Binding::Assign(assign)) => Some(Written::new(&module, assign.value.as_ref()?)),
            Symbol::Variable(module, _, Binding::TypeAlias(alias)) => Some(Written::new(&module, &alias.value)),
            _ => None,
        };
        std::iter::successors(step(written), step).take(MAX_HOPS).last().unwrap_or_else(|| written.clone())
    }

    pub(super) fn keywords(&self, module: &Module, keywords: &[Keyword]) -> Options {
        let mut options = Options::default();
        self.add_keywords(module, keywords, &mut 0, &mut options);
        options
    }

    pub(super) fn decorator_options(&self, decorator: &Decorator) -> Options {
        let mut options = Options::default();
        for (module, keyword) in decorator.keywords.iter().rev() {
            self.add_keywords(module, std::slice::from_ref(keyword), &mut 0, &mut options);
        }
        options
    }

    /// The entries of a dict, or the keywords of a call that makes one, such as `ConfigDict(...)`.
    pub(super) fn mapping(&self, written: &Written) -> Options {
        let mut options = Options::default();
        self.add_mapping(written, &mut 0, &mut options);
        options
    }

    fn add_keywords(&self, module: &Module, keywords: &[Keyword], hops: &mut usize, options: &mut Options) {
        for Keyword { name, value, .. } in keywords {
            match name {
                Some(name) => _ = options.entries.insert(name.clone(), Written::new(module, value)),
                None => self.add_mapping(&Written::new(module, value), hops, options),
            }
        }
    }

    fn add_mapping(&self, written: &Written, hops: &mut usize, options: &mut Options) {
        let at = self.follow(written);
        *hops += 1;
        if let Symbol::Variable(module, name, _) = self.project.resolve(&written.module, &written.expr)
            && !self.digests.changes(&module, &name).is_empty()
        {
            options.unread.push(written.clone());
        }
        match &at.expr.kind {
            _ if *hops > MAX_HOPS => options.unread.push(at),
            ExprKind::Dict(entries) => {
                for (key, value) in entries {
                    match key.as_ref().map(|key| self.string(&at.part(key))) {
                        Some(Some(key)) => _ = options.entries.insert(key, at.part(value)),
                        Some(None) => options.unread.push(at.part(value)),
                        None => self.add_mapping(&at.part(value), hops, options),
                    }
                }
            }
            ExprKind::Binary(left, Operator::BitOr, right) => {
                for side in [left, right] {
                    self.add_mapping(&at.part(side), hops, options);
                }
            }
            ExprKind::Call(call) if self.makes_mapping(&at.module, call) => {
                for inner in &call.arguments {
                    self.add_mapping(&at.part(inner), hops, options);
                }
                self.add_keywords(&at.module, &call.keywords, hops, options);
            }
            _ => options.unread.push(at),
        }
    }

    fn makes_mapping(&self, module: &Module, call: &Call) -> bool {
        let name = self.name(module, &call.function);
        name.last() == "dict" || super::library::is_library(name.package())
    }

    /// The attributes of a nested class of options, such as `Config`, with those that it inherits.
    pub(super) fn nested_options(&self, class: &ClassRef, name: &str) -> Option<Options> {
        let nested = match class.class.bindings.get(name)? {
            Binding::Class(nested) => ClassRef::new(&class.module, nested),
            _ => match self.project.member(&Symbol::Class(class.clone()), name) {
                Symbol::Class(aliased) => aliased,
                _ => return None,
            },
        };
        let mut options = Options::default();
        for owner in self.lineage(&nested).iter().rev() {
            for name in owner.class.bindings.names() {
                let value = self.project.own_value(owner, name);
                options.entries.extend(value.map(|value| (name.to_owned(), Written::new(&owner.module, &value))));
            }
        }
        Some(options)
    }

    /// The class and its ancestors under the roots, in method resolution order.
    pub(super) fn lineage(&self, class: &ClassRef) -> Vec<ClassRef> {
        let order = self.project.mro(class).unwrap_or_default();
        order.iter().filter_map(Ancestor::as_class).cloned().collect()
    }

    /// The ancestors that are outside the roots.
    pub(super) fn outside_bases(&self, class: &ClassRef) -> Vec<Name> {
        let order = self.project.mro(class).unwrap_or_default();
        order.iter().filter(|it| it.as_class().is_none()).map(|it| Name(it.name())).collect()
    }

    /// Each direct base, and what stands in its square brackets.
    pub(super) fn bases(&self, class: &ClassRef) -> Vec<(Base, Vec<Written>)> {
        let base = |expr: &Expr| {
            let at = self.follow(&Written::new(&class.module, expr));
            let (head, arguments) = match &at.expr.kind {
                ExprKind::Subscript(head, index) => (&**head, index.items().iter().map(|it| at.part(it)).collect()),
                _ => (&at.expr, Vec::new()),
            };
            let base = match (self.project.resolve(&at.module, head), head.as_call()) {
                (Symbol::Class(class), _) => Base::Model(Model::Class(class)),
                (_, Some(_)) => Base::Model(Model::Built(Built::new(expr.last_name().unwrap_or_default(), &at))),
                (other, None) => Base::Outside(Name::of(&other)),
            };
            (base, arguments)
        };
        class.class.bases.iter().map(base).collect()
    }

    /// Whether the annotation plainly allows `None`.
    pub(super) fn is_optional(&self, annotation: &Written) -> bool {
        let Written { module, expr } = annotation;
        match (&expr.kind, self.name(module, expr).parts()) {
            (ExprKind::Literal(lockstep_python::Literal::None), _) | (_, ("typing", "Optional" | "Any")) => true,
            (ExprKind::Literal(_), _) => {
                module.parse_quoted(expr).is_ok_and(|it| self.is_optional(&annotation.part(&it)))
            }
            (ExprKind::Binary(left, Operator::BitOr, right), _) => {
                [left, right].iter().any(|side| self.is_optional(&annotation.part(side)))
            }
            (ExprKind::Subscript(_, index), ("typing", "Union")) => {
                index.items().iter().any(|item| self.is_optional(&annotation.part(item)))
            }
            _ => false,
        }
    }

    pub(super) fn wrapping(&self, annotation: &Written) -> Wrapping {
        let (mut wrapping, mut at) = (Wrapping::default(), annotation.clone());
        for _ in 0..MAX_HOPS {
            let inner = match &at.expr.kind {
                ExprKind::Literal(_) => at.module.parse_quoted(&at.expr).ok().map(|inner| at.part(&inner)),
                ExprKind::Name(_) | ExprKind::Attribute(..) if at.expr.last_name() == Some("Final") => {
                    wrapping.qualifiers.push("Final".to_owned());
                    None
                }
                ExprKind::Name(_) | ExprKind::Attribute(..) => match self.project.resolve_type(&at.module, &at.expr) {
                    Ok(Symbol::Variable(module, _, Binding::Assign(it))) => {
                        it.value.as_ref().map(|value| Written::new(&module, value))
                    }
                    _ => None,
                },
                ExprKind::Subscript(head, index) => match (self.name(&at.module, head).parts(), index.items()) {
                    (("typing", "Annotated"), [inner, metadata @ ..]) => {
                        wrapping.metadata.splice(0..0, metadata.iter().map(|it| at.part(it)));
                        Some(at.part(inner))
                    }
                    (("typing", last @ ("Required" | "NotRequired" | "ReadOnly" | "Final")), [inner]) => {
                        wrapping.qualifiers.push(last.to_owned());
                        Some(at.part(inner))
                    }
                    _ => None,
                },
                _ => None,
            };
            let Some(inner) = inner else { break };
            at = inner;
        }
        wrapping
    }
}
