//! The model libraries, one to a file. Each is known by its import, and need not be installed.
//!
//! A library turns its classes into [`Record`]s. Nothing after that asks which library it was.

mod annotated_types;
mod attrs;
mod case;
mod dataclass;
mod dataclasses_json;
mod mashumaro;
mod msgspec;
mod named_tuple;
mod pydantic;
mod typed_dict;

use std::sync::Arc;

use lockstep_core::on_large_stack;
use lockstep_python::{ClassRef, Records, Role, Slot};
use rayon::prelude::*;

pub(super) use self::dataclass::UNION_BASE;
use super::applied::Applied;
use super::forms::Form;
use super::reader::{Base, Name, Reader, Written};
use super::record::{Declared, Fallback, Model, Record, Shape};
use crate::{Code, Constraints, Keys, Value};

/// A class belongs to the first that knows it.
const LIBRARIES: &[&dyn Library] = &[
    &pydantic::Pydantic,
    &msgspec::Msgspec,
    &attrs::Attrs,
    &typed_dict::TypedDict,
    &named_tuple::NamedTuple,
    &dataclass::Dataclass,
    &dataclasses_json::DataclassesJson,
    &mashumaro::Mashumaro,
    &pydantic::types::PydanticTypes,
    &annotated_types::AnnotatedTypes,
];

/// How many classes one thread reads at a time.
const GROUP: usize = 128;

/// The modules of the standard library whose names are known without reading them.
const STANDARD_MODULES: &str = "__future__ abc builtins collections copy dataclasses datetime decimal enum functools \
    ipaddress math mypy_extensions os pathlib re sys types typing typing_extensions uuid";

/// The options that constrain a value in the same way, and by the same name, in every library.
const COMMON_CONSTRAINTS: [&str; 8] = ["ge", "gt", "le", "lt", "multiple_of", "min_length", "max_length", "pattern"];

pub(super) trait Library {
    /// The top-level packages that it is imported from. They are never read.
    fn packages(&self) -> &'static [&'static str] {
        &[]
    }

    /// What a class holds, if it is one of this library's.
    fn record(&self, _reader: &Reader<'_>, _model: &Model) -> Option<Record> {
        None
    }

    /// Adds what this library changes about a dataclass.
    fn refine(&self, _reader: &Reader<'_>, _class: &ClassRef, _record: &mut Record) {}

    /// What one of its names does in an annotation.
    fn form(&self, _name: &Name) -> Option<Form> {
        None
    }

    /// Adds what an item of `Annotated`'s metadata says, if the item is this library's.
    fn mark(&self, _reader: &Reader<'_>, _item: &Applied, _marks: &mut Marks) {}
}

/// What metadata says of a type.
#[derive(Default)]
pub(super) struct Marks {
    pub(super) constraints: Constraints,
    pub(super) code: Vec<Code>,
}

impl Marks {
    /// A constraint whose value is not known is code.
    fn constrain(&mut self, reader: &Reader<'_>, name: &str, written: Option<&Written>) {
        let Some(written) = written else { return };
        match reader.value(written) {
            Some(Value::None) => {}
            Some(value) => _ = self.constraints.insert(name.to_owned(), value),
            None => self.code.push(reader.code(name, written, false)),
        }
    }

    fn constrain_by_keywords(&mut self, reader: &Reader<'_>, item: &Applied, names: &[&str]) {
        names.iter().for_each(|name| self.constrain(reader, name, item.options.get(name)));
        self.code.extend(item.options.unread.iter().map(|unread| reader.code("options", unread, true)));
    }
}

/// The top-level packages that are never read, so that a file beside the schema does not hide them.
pub(super) fn unread_packages() -> Vec<&'static str> {
    STANDARD_MODULES.split(' ').chain(LIBRARIES.iter().flat_map(|it| it.packages()).copied()).collect()
}

pub(super) fn is_library(package: &str) -> bool {
    LIBRARIES.iter().any(|library| library.packages().contains(&package))
}

pub(super) fn is_known(name: &Name) -> bool {
    STANDARD_MODULES.split(' ').any(|module| module == name.package()) || is_library(name.package())
}

pub(super) fn form(name: &Name) -> Option<Form> {
    super::forms::standard(name).or_else(|| LIBRARIES.iter().find_map(|library| library.form(name)))
}

impl Reader<'_> {
    /// What a class holds, if some library knows it.
    pub(super) fn record(&self, model: &Model) -> Option<Arc<Record>> {
        if let Some(known) = self.records.borrow().get(model) {
            return known.clone();
        }
        // Bases are read by recursion, which only a class with a method resolution order keeps finite.
        model.as_class().map_or(Some(()), |class| self.project.mro(class).ok().map(drop))?;
        self.records.borrow_mut().insert(model.clone(), None);
        let mut record = LIBRARIES.iter().find_map(|library| library.record(self, model))?;
        if let Some(class) = model.as_class().filter(|_| record.is_dataclass) {
            LIBRARIES.iter().for_each(|library| library.refine(self, class, &mut record));
        }
        record.storage.code.extend(record.options.unread.iter().map(|unread| self.code("options", unread, true)));
        let record = Arc::new(record);
        self.records.borrow_mut().insert(model.clone(), Some(record.clone()));
        Some(record)
    }

    /// Reads many classes on all threads. The groups are fixed, so that what a limit cuts off does not vary.
    pub(super) fn read_ahead(&self, models: &[Model]) {
        let project = self.project;
        let read = |group: &[Model]| {
            on_large_stack(|| {
                let reader = Reader::new(project);
                group.iter().for_each(|model| _ = reader.record(model));
                reader.records.into_inner()
            })
        };
        if models.len() > GROUP {
            self.records
                .borrow_mut()
                .extend(Vec::from_par_iter(models.par_chunks(GROUP).map(read)).into_iter().flatten());
        }
    }

    pub(super) fn marks(&self, metadata: &[Written]) -> Marks {
        let mut marks = Marks::default();
        for item in metadata.iter().filter(|item| item.expr.as_literal().is_none()).map(|item| self.applied(item)) {
            LIBRARIES.iter().for_each(|library| library.mark(self, &item, &mut marks));
        }
        marks
    }

    /// The records of the direct bases that belong to `library`.
    fn inherited(&self, class: &ClassRef, library: &str) -> Vec<Arc<Record>> {
        let records = self.bases(class).into_iter().filter_map(|(base, _)| match base {
            Base::Model(model) => self.record(&model),
            Base::Outside(_) => None,
        });
        records.filter(|record| record.storage.library.as_deref() == Some(library)).collect()
    }

    fn derives_from(&self, class: &ClassRef, package: &str, names: &[&str]) -> bool {
        self.outside_bases(class).iter().any(|base| base.package() == package && names.contains(&base.last()))
    }

    /// The attributes that the class itself annotates, other than class variables.
    fn own_fields(&self, class: &ClassRef) -> Vec<Declared> {
        let attributes = self.project.annotated_attributes(class).into_iter();
        attributes.filter(|attribute| attribute.role == Role::Field).map(Declared::of).collect()
    }

    /// The keys of a field whose one key is written as `key`.
    fn keys(&self, field: &str, key: &Written, code: &mut Vec<Code>) -> Keys {
        self.string(key).map(|key| Keys::only(&key)).unwrap_or_else(|| {
            code.push(self.code(field, key, true));
            Keys::unknown(field)
        })
    }
}

/// An instance is known if it is stored under the names of its fields, with no code in between.
impl Records for Reader<'_> {
    fn slots(&self, class: &ClassRef) -> Option<Vec<Slot>> {
        let record = self.record(&Model::Class(class.clone()))?;
        let storage = &record.storage;
        let is_plain = record.shape == Shape::Struct && !storage.is_array && storage.tag.is_none();
        let slot = |field: &Declared| {
            let source =
                field.source.as_ref().filter(|it| !it.is_conditional && field.keys == Keys::only(&field.name))?;
            let initial = match &field.fallback {
                Fallback::Required => None,
                Fallback::Initial(initial) => Some(initial.clone()),
                Fallback::Omitted | Fallback::Computed(_) => return None,
            };
            Some(Slot::new(field.name.clone(), source.init && !source.kw_only, initial))
        };
        (is_plain && !storage.code.iter().any(|code| code.reshapes))
            .then(|| record.fields.iter().map(slot).collect())?
    }

    fn makes_union(&self, class: &ClassRef, method: &str, arm: &str) -> bool {
        let union = self.record(&Model::Class(class.clone())).filter(|record| record.shape == Shape::Union);
        method == "create" && union.is_some_and(|union| union.fields.iter().any(|field| field.name == arm))
    }
}
