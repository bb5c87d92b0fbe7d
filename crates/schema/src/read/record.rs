//! What a model library says of one class. Its types and defaults are still expressions.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use lockstep_core::{Location, Span};
use lockstep_model::{Code, Keys, Pick, Reading, Storage, Type, Union, Writing};
use lockstep_python::{self as python, ClassRef, Initial, Module, clean_docstring};

use super::reader::{Options, Written};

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

#[derive(Clone, Default)]
pub(super) struct Record {
    pub(super) shape: Shape,
    pub(super) fields: Vec<Declared>,
    pub(super) storage: Storage,
    /// The model library that defines it, unless the standard library's dataclasses alone do.
    pub(super) library: Option<&'static str>,
    pub(super) style: Style,
    /// The library's options for the class, which its subclasses and the classes that it holds may inherit.
    pub(super) options: Options,
    /// Whether `dataclasses.fields` lists its fields.
    pub(super) is_dataclass: bool,
    /// Whether an instance is no more than a dict.
    pub(super) is_plain_map: bool,
    /// Whether the model that holds it decides how it is stored.
    pub(super) takes_holder: bool,
    pub(super) is_strict: bool,
    /// Whether its keys or types rest on something that format 1 of the lock did not record.
    pub(super) exceeds_format_1: bool,
}

/// What the library that reads and writes a class makes of the types in it.
#[derive(Clone, Default)]
pub(super) struct Style {
    /// That library, if the source shows one.
    pub(super) reader: Option<&'static str>,
    /// Equal for two classes whose options do the same to the classes that they hold.
    pub(super) configuration: String,
    /// Types that it reads in another way, each with what it reads.
    pub(super) read_as: Vec<(Type, Type)>,
    /// Types that it writes otherwise than it reads them.
    pub(super) written_as: Vec<(Type, Type)>,
    /// How it chooses among the arms of a union, unless the field says.
    pub(super) pick: Pick,
    /// What it makes of each part of a type besides.
    pub(super) reinterpret: Option<fn(Type) -> Type>,
    /// The only package whose metadata it obeys, if it passes over all other.
    pub(super) only_marks_of: Option<&'static str>,
}

/// The nearest model around a class whose library is known.
#[derive(Clone)]
pub(super) struct Holder {
    pub(super) record: Arc<Record>,
    /// Its name.
    pub(super) label: String,
}

impl Style {
    pub(super) fn of(reader: &'static str, pick: Pick) -> Style {
        Style { reader: Some(reader), pick, ..Style::default() }
    }

    pub(super) fn key(&self) -> String {
        format!("{} {}", self.reader.unwrap_or_default(), self.configuration)
    }

    /// What the library reads for the declared type `ty`.
    pub(super) fn read(&self, ty: &Type) -> Type {
        self.applied(ty, &[])
    }

    /// What it writes.
    pub(super) fn written(&self, ty: &Type) -> Type {
        self.applied(ty, &self.written_as)
    }

    fn applied(&self, ty: &Type, first: &[(Type, Type)]) -> Type {
        if self.reader.is_none() {
            return ty.clone();
        }
        let replace = |part: Type| {
            first.iter().chain(&self.read_as).find(|(from, _)| *from == part).map_or(part, |it| it.1.clone())
        };
        ty.map(&|part| {
            let part = match replace(part) {
                Type::Union(Union { arms, pick: Pick::Best }) => Type::Union(Union { arms, pick: self.pick.clone() }),
                other => other,
            };
            match self.reinterpret {
                Some(reinterpret) => reinterpret(part),
                None => part,
            }
        })
    }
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
    pub(super) writing: Writing,
    pub(super) is_read: bool,
    /// The code that its options name.
    pub(super) code: Vec<Code>,
    /// Whether format 1 of the lock took it for no field.
    pub(super) exceeds_format_1: bool,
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
    /// It stays absent, which is the same as `None`.
    Empty,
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
            writing: Writing::Always,
            is_read: true,
            code: Vec::new(),
            exceeds_format_1: false,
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

    /// Settles the keys that data holds, for a library that writes names unless it is asked for aliases.
    ///
    /// A way of writing counts if the field can read it back, or if it is all that the class does.
    pub(super) fn settle_stored_keys(&mut self, writes_aliases: bool) {
        let keys = &mut self.keys;
        let ways = [Some(&keys.written), (!writes_aliases && keys.written != self.name).then_some(&self.name)];
        let readable: Vec<_> = ways.into_iter().flatten().filter(|key| keys.read.contains(key)).cloned().collect();
        keys.stored = if readable.is_empty() { vec![keys.written.clone()] } else { readable };
    }

    /// The expression after `=`, or the `default` of a dataclass's `field(...)`.
    pub(super) fn assigned(&self) -> Option<Written> {
        let source = self.source.as_ref()?;
        Some(Written::new(&source.default_module, source.default.as_ref()?))
    }
}

impl Record {
    pub(super) fn of_library(library: &'static str, fields: Vec<Declared>) -> Self {
        Record { fields, library: Some(library), ..Record::default() }
    }

    /// Has it read and written in `style`.
    pub(super) fn read_by(&mut self, style: Style, reading: Reading) {
        (self.style, self.storage.reading) = (style, reading);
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
