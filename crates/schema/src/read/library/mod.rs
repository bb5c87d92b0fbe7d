//! The model libraries, one to a file. Each is known by its import, and need not be installed.
//!
//! A library turns its classes into [`Record`]s. Nothing after that asks which library it was. Each lists its options
//! in an [`OptionTable`](super::unknown::OptionTable), so that one which it does not list becomes a digest.

mod annotated_types;
mod attrs;
mod cattrs;
mod dataclass;
mod dataclasses_json;
mod marks;
mod mashumaro;
mod msgspec;
mod named_tuple;
mod naming;
mod pydantic;
mod typed_dict;

use std::sync::Arc;

use lockstep_core::on_large_stack;
use lockstep_model::{Code, Effect, Keys};
use lockstep_python::{ClassRef, Function, Module, Records, Role, Slot};
use rayon::prelude::*;

pub(super) use self::dataclass::UNION_BASE;
use self::marks::Marks;
use super::applied::Applied;
use super::forms::Form;
use super::hooks::Hook;
use super::reader::{Base, Name, Reader, Written};
use super::record::{Declared, Fallback, Holder, Model, Record, Shape};
use super::unknown::{SERIALIZER, VALIDATOR};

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
    &cattrs::Cattrs,
    &pydantic::types::PydanticTypes,
    &annotated_types::AnnotatedTypes,
];

/// How many classes one thread reads at a time.
const GROUP: usize = 128;

/// The modules of the standard library whose names are known without reading them.
const STANDARD_MODULES: &[&str] = &[
    "__future__",
    "abc",
    "builtins",
    "collections",
    "contextlib",
    "copy",
    "dataclasses",
    "datetime",
    "decimal",
    "enum",
    "functools",
    "ipaddress",
    "math",
    "mypy_extensions",
    "os",
    "pathlib",
    "re",
    "sys",
    "threading",
    "types",
    "typing",
    "typing_extensions",
    "uuid",
    "warnings",
];

pub(super) trait Library {
    /// The top-level packages that it is imported from. They are never read.
    fn packages(&self) -> &'static [&'static str] {
        &[]
    }

    /// What a class holds, if it is one of this library's.
    fn record(&self, _reader: &Reader<'_>, _model: &Model) -> Option<Record> {
        None
    }

    /// Adds what this library changes about a dataclass that asks for it.
    fn refine(&self, _reader: &Reader<'_>, _class: &ClassRef, _record: &mut Record) {}

    /// Does the same for a class that [takes its holder's way](Record::takes_holder), and says whether it did.
    fn hold(&self, _reader: &Reader<'_>, _model: &Model, _holder: Option<&Record>, _record: &mut Record) -> bool {
        false
    }

    /// What one of its names does in an annotation.
    fn form(&self, _name: &Name) -> Option<Form> {
        None
    }

    /// Adds what an item of `Annotated`'s metadata says, and says whether the item is this library's.
    fn mark(&self, _reader: &Reader<'_>, _item: &Applied, _marks: &mut Marks) -> bool {
        false
    }

    /// The hook that `decorator` makes of a method.
    fn hook(&self, _reader: &Reader<'_>, _module: &Module, _method: &Function, _decorator: &Applied) -> Option<Hook> {
        None
    }

    /// Whether `name` is a decorator that makes hooks.
    fn makes_hooks(&self, _name: &Name) -> bool {
        false
    }

    /// The methods through which `reader` reads and writes, if that is this library's name.
    fn entry_points(&self, _reader: &str) -> &'static [(&'static str, Effect)] {
        &[]
    }

    /// The type and the configuration of `call`, if it makes a reader of whole documents.
    fn adapter(&self, _reader: &Reader<'_>, _call: &Applied) -> Option<(Written, Record)> {
        None
    }

    /// One of its functions that make a key of a name.
    fn key_function(&self, _name: &Name) -> Option<fn(&str) -> String> {
        None
    }

    /// Reads what a module says outside its classes, and gives the code there that may concern any type.
    fn read_module(&self, _reader: &mut Reader<'_>, _module: &Module) -> Option<Code> {
        None
    }
}

/// The top-level packages that are never read, so that a file beside the schema does not hide them.
pub(super) fn unread_packages() -> Vec<&'static str> {
    STANDARD_MODULES.iter().chain(LIBRARIES.iter().flat_map(|it| it.packages())).copied().collect()
}

pub(super) fn is_library(package: &str) -> bool {
    LIBRARIES.iter().any(|library| library.packages().contains(&package))
}

pub(super) fn is_known(name: &Name) -> bool {
    STANDARD_MODULES.contains(&name.package()) || is_library(name.package())
}

pub(super) fn form(name: &Name) -> Option<Form> {
    super::forms::standard(name).or_else(|| LIBRARIES.iter().find_map(|library| library.form(name)))
}

pub(super) fn hook(reader: &Reader<'_>, module: &Module, method: &Function, decorator: &Applied) -> Option<Hook> {
    LIBRARIES.iter().find_map(|library| library.hook(reader, module, method, decorator))
}

pub(super) fn makes_hooks(name: &Name) -> bool {
    LIBRARIES.iter().any(|library| library.makes_hooks(name))
}

pub(super) fn entry_points(reader: Option<&str>) -> &'static [(&'static str, Effect)] {
    let mut all = LIBRARIES.iter().map(|library| library.entry_points(reader.unwrap_or_default()));
    all.find(|points| !points.is_empty()).unwrap_or_default()
}

pub(super) fn adapter(reader: &Reader<'_>, call: &Written) -> Option<(Written, Record)> {
    // `Adapter[T](T)` is `Adapter(T)`.
    let name = reader.name(&call.module, call.expr.head());
    let call = is_library(name.package()).then(|| Applied { name, ..reader.applied(call) })?;
    LIBRARIES.iter().find_map(|library| library.adapter(reader, &call))
}

pub(super) fn read_modules(reader: &mut Reader<'_>, modules: &[Module]) -> Vec<Code> {
    let mut code = Vec::new();
    for module in modules {
        code.extend(LIBRARIES.iter().filter_map(|library| library.read_module(reader, module)));
    }
    code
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
            for library in LIBRARIES {
                library.refine(self, class, &mut record);
            }
        }
        record.takes_holder = record.style.reader.is_none() && record.shape != Shape::Union;
        let record = Arc::new(record);
        self.records.borrow_mut().insert(model.clone(), Some(record.clone()));
        Some(record)
    }

    /// What a class holds inside `holder`, or as a document of its own.
    pub(super) fn held(&self, model: &Model, holder: Option<&Holder>) -> Option<Arc<Record>> {
        let alone = self.record(model)?;
        if !alone.takes_holder {
            return Some(alone);
        }
        let mut record = Record::clone(&alone);
        record.exceeds_format_1 |=
            LIBRARIES.iter().any(|it| it.hold(self, model, holder.map(|it| &*it.record), &mut record));
        Some(Arc::new(record))
    }

    /// Reads many classes on all threads. The groups are fixed, so that what a limit cuts off does not vary.
    pub(super) fn read_ahead(&self, models: &[Model]) {
        let (project, converter_options) = (self.project, &self.converter_options);
        let read = |group: &[Model]| {
            on_large_stack(|| {
                let mut reader = Reader::new(project);
                reader.converter_options = converter_options.clone();
                for model in group {
                    reader.record(model);
                }
                reader.records.into_inner()
            })
        };
        if models.len() > GROUP {
            self.records
                .borrow_mut()
                .extend(Vec::from_par_iter(models.par_chunks(GROUP).map(read)).into_iter().flatten());
        }
    }

    /// The records of the direct bases that belong to `library`.
    fn inherited(&self, class: &ClassRef, library: &str) -> Vec<Arc<Record>> {
        let records = self.bases(class).into_iter().filter_map(|(base, _)| match base {
            Base::Model(model) => self.record(&model),
            Base::Outside(_) => None,
        });
        records.filter(|record| record.library == Some(library)).collect()
    }

    fn derives_from(&self, class: &ClassRef, package: &str, names: &[&str]) -> bool {
        self.outside_bases(class).iter().any(|base| base.package() == package && names.contains(&base.last()))
    }

    /// The attributes that the class itself annotates, other than class variables.
    fn own_fields(&self, class: &ClassRef) -> Vec<Declared> {
        let attributes = self.project.annotated_attributes(class).into_iter();
        attributes.filter(|attribute| attribute.role == Role::Field).map(Declared::of).collect()
    }

    /// Gives `field` the one key that the option `name` spells as `key`.
    fn set_key(&self, field: &mut Declared, name: &str, key: &Written) {
        field.keys = self.string(key).map(|key| Keys::only(&key)).unwrap_or_else(|| {
            field.code.push(self.hiding_option(name, key));
            Keys::unknown(&field.name)
        });
    }
}

/// An instance is known if it is stored under the names of its fields, with no code in between.
impl Records for Reader<'_> {
    fn slots(&self, class: &ClassRef) -> Option<Vec<Slot>> {
        let record = self.record(&Model::Class(class.clone()))?;
        let storage = &record.storage;
        let is_plain = record.shape == Shape::Struct && !storage.is_array && storage.tag.is_none();
        let reshapes = |hook: &Hook| [VALIDATOR, SERIALIZER].contains(&hook.kind) && hook.effect != Effect::Checks;
        let mut code = storage.code.iter().chain(record.fields.iter().flat_map(|field| &field.code));
        if !is_plain
            || code.any(|it| it.hides_form.0 || it.kind == "converter")
            || self.hooks(class, record.style.reader).iter().any(reshapes)
        {
            return None;
        }
        let slot = |field: &Declared| {
            let has_own_key =
                field.keys.written == field.name && field.keys.read == [field.name.clone()] && field.keys.are_known;
            let source = field.source.as_ref().filter(|it| !it.is_conditional && has_own_key)?;
            let initial = match &field.fallback {
                Fallback::Required => None,
                Fallback::Initial(initial) => Some(initial.clone()),
                Fallback::Omitted | Fallback::Empty | Fallback::Computed(_) => return None,
            };
            Some(Slot::new(field.name.clone(), source.init && !source.kw_only, initial))
        };
        record.fields.iter().map(slot).collect()
    }

    fn makes_union(&self, class: &ClassRef, method: &str, arm: &str) -> bool {
        let union = self.record(&Model::Class(class.clone())).filter(|record| record.shape == Shape::Union);
        method == "create" && union.is_some_and(|union| union.fields.iter().any(|field| field.name == arm))
    }

    fn is_plain_mixin(&self, name: &str) -> bool {
        is_library(Name(name.to_owned()).package())
    }
}
