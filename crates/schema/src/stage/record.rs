//! What a model library says of one class. Its types and defaults are still expressions.

use std::hash::{Hash, Hasher};

use lockstep_core::{Location, Span};
use lockstep_python::{self as python, ClassRef, Initial, Module, clean_docstring};

use super::reader::{Options, Written};
use crate::{Keys, Storage, Type};

/// Something that defines a class.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Model {
    Class(ClassRef),
    Built(Built),
}

/// A call that makes a class, such as `Row = TypedDict("Row", {...})`.
#[derive(Clone)]
pub(super) struct Built {
    pub(super) name: String,
    pub(super) call: Written,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shape {
    #[default]
    Struct,
    /// Exactly one field is set.
    Union,
    /// It is stored as its one field alone.
    Root,
}

#[derive(Default)]
pub(super) struct Record {
    pub(super) shape: Shape,
    pub(super) fields: Vec<Declared>,
    pub(super) storage: Storage,
    /// Whether `dataclasses.fields` lists its fields.
    pub(super) is_dataclass: bool,
    /// The library's options for the class, which its subclasses may inherit.
    pub(super) options: Options,
    /// Types that this library stores in another way, each with what it is stored as.
    pub(super) stored_as: Vec<(Type, Type)>,
    /// What this library makes of each part of a type, if that is not what the annotation says.
    pub(super) reinterpret: Option<fn(Type) -> Type>,
}

/// A field, as it is declared.
#[derive(Clone)]
pub(super) struct Declared {
    pub(super) name: String,
    /// The class whose type variables the annotation uses.
    pub(super) owner: Option<ClassRef>,
    pub(super) location: Location,
    /// Without one, it may hold anything.
    pub(super) annotation: Option<Written>,
    pub(super) doc: Option<String>,
    pub(super) fallback: Fallback,
    pub(super) keys: Keys,
    /// What constrains it from outside its annotation, as the metadata of `Annotated` would.
    pub(super) metadata: Vec<Written>,
    /// The `metadata` of a dataclass's `field(...)`.
    pub(super) dataclass_metadata: Option<Written>,
    /// The attribute as Python has it, before the library has looked at it.
    pub(super) source: Option<python::Field>,
}

/// What a field takes when data lacks it.
#[derive(Clone)]
pub(super) enum Fallback {
    Required,
    Omitted,
    Initial(Initial),
    /// What some code gives, by the digest of that code.
    Computed(String),
}

impl Fallback {
    pub(super) fn value(written: Written) -> Self {
        Fallback::Initial(Initial::Value(written.module, written.expr))
    }

    pub(super) fn factory(written: Written) -> Self {
        Fallback::Initial(Initial::Factory(written.module, written.expr))
    }
}

impl Declared {
    pub(super) fn new(name: &str, location: Location, annotation: Option<Written>) -> Self {
        Declared {
            name: name.to_owned(),
            owner: None,
            location,
            annotation,
            doc: None,
            fallback: Fallback::Required,
            keys: Keys::only(name),
            metadata: Vec::new(),
            dataclass_metadata: None,
            source: None,
        }
    }

    /// An annotated attribute, whose value is its default.
    pub(super) fn of(field: python::Field) -> Self {
        let module = &field.owner.module;
        let location = module.source().at(Span { end: field.span.start + field.name.len() as u32, ..field.span });
        Declared {
            owner: Some(field.owner.clone()),
            doc: field.doc.clone(),
            fallback: field.initial().map_or(Fallback::Required, Fallback::Initial),
            dataclass_metadata: field
                .specifier
                .as_ref()
                .and_then(|it| Some(Written::new(module, it.keyword("metadata")?))),
            source: Some(field.clone()),
            ..Declared::new(&field.attribute(), location, Some(Written::new(module, &field.annotation)))
        }
    }

    /// The expression after `=`, or the `default` of a dataclass's `field(...)`.
    pub(super) fn assigned(&self) -> Option<Written> {
        let source = self.source.as_ref()?;
        Some(Written::new(&source.default_module, source.default.as_ref()?))
    }
}

impl Record {
    pub(super) fn of_library(library: &str, fields: Vec<Declared>) -> Self {
        let mut record = Record { fields, ..Record::default() };
        record.storage.library = Some(library.to_owned());
        record
    }
}

/// Fields in order. One that has the name of an earlier one replaces it, and keeps its place.
pub(super) fn merged(fields: impl IntoIterator<Item = Declared>) -> Vec<Declared> {
    indexmap::IndexMap::<_, _>::from_iter(fields.into_iter().map(|it| (it.name.clone(), it))).into_values().collect()
}

impl Model {
    pub(super) fn as_class(&self) -> Option<&ClassRef> {
        match self {
            Model::Class(class) => Some(class),
            Model::Built(_) => None,
        }
    }

    pub(super) fn module(&self) -> &Module {
        match self {
            Model::Class(class) => &class.module,
            Model::Built(built) => &built.call.module,
        }
    }

    /// Its name in its module, such as `Outer.Inner`.
    pub(super) fn local_name(&self) -> &str {
        match self {
            Model::Class(class) => &class.class.qualname,
            Model::Built(built) => &built.name,
        }
    }

    pub(super) fn qualname(&self) -> String {
        format!("{}.{}", self.module().name(), self.local_name())
    }

    pub(super) fn location(&self) -> Location {
        match self {
            Model::Class(class) => class.module.source().at(class.class.name_span),
            Model::Built(built) => built.call.module.source().at(built.call.expr.head().span),
        }
    }

    pub(super) fn doc(&self) -> Option<String> {
        let class = self.as_class()?;
        Some(clean_docstring(&class.module.docstring_value(class.class.docstring?)))
    }
}

impl Built {
    pub(super) fn new(name: &str, call: &Written) -> Self {
        Built { name: name.to_owned(), call: call.clone() }
    }
}

impl PartialEq for Built {
    fn eq(&self, other: &Self) -> bool {
        self.call.expr.span == other.call.expr.span && self.call.module == other.call.module
    }
}

impl Eq for Built {}

impl Hash for Built {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.call.module, self.call.expr.span).hash(state);
    }
}
