//! The standard library's dataclasses, and PyTorch's `_Union`.

use lockstep_model::{Code, Effect};
use lockstep_python::{ClassRef, Piece, Role};

use super::Library;
use crate::read::reader::{Name, Options, Reader, Written};
use crate::read::record::{Declared, Fallback, Model, Record, Shape, merged};
use crate::read::unknown::{self, OptionTable};

/// The base class that makes a union. It is known by name, wherever it comes from.
pub(in crate::read) const UNION_BASE: &str = "_Union";

const CLASS_OPTIONS: OptionTable = OptionTable {
    // pydantic's decorator takes these too.
    handled: &["config"],
    harmless: &[
        "eq",
        "frozen",
        "kw_only",
        "match_args",
        "order",
        "repr",
        "slots",
        "unsafe_hash",
        "validate_on_init",
        "weakref_slot",
    ],
    bounded: &[("init", Effect::Unknown, "True")],
    ..OptionTable::EMPTY
};
const FIELD_OPTIONS: OptionTable = OptionTable {
    constants: &["init"],
    handled: &["default", "default_factory", "metadata"],
    harmless: &["compare", "doc", "hash", "kw_only", "repr"],
    ..OptionTable::EMPTY
};
/// The keys of a field's `metadata` that only document it.
pub(super) const DOCUMENTATION: &[&str] = &["description", "doc", "examples", "help", "title"];

pub(super) struct Dataclass;

impl Library for Dataclass {
    fn record(&self, reader: &Reader<'_>, model: &Model) -> Option<Record> {
        let is_union = |class: &_| {
            let order = reader.project.mro(class).unwrap_or_default();
            order.iter().skip(1).any(|base| base.name().rsplit('.').next() == Some(UNION_BASE))
        };
        let class = model.as_class()?;
        let shape = if is_union(class) { Shape::Union } else { Shape::Struct };
        // A union's arms are its annotations, whatever its decorator.
        let mut fields = if shape == Shape::Union && reader.project.dataclass_decorator(class).is_none() {
            merged(reader.lineage(class).iter().rev().filter(|it| is_union(it)).flat_map(|it| reader.own_fields(it)))
        } else {
            reader.project.dataclass_fields(class)?.into_iter().map(Declared::of).collect()
        };
        for field in &mut fields {
            read_specifier(reader, field);
        }
        let mut record = Record { shape, fields, is_dataclass: true, ..Record::default() };
        if shape == Shape::Struct {
            record.storage.code = class_code(reader, class);
        }
        Some(record)
    }
}

/// The options that are not understood, and each `InitVar` that data has to hold or that some code may use.
fn class_code(reader: &Reader<'_>, class: &ClassRef) -> Vec<Code> {
    let mut code = Vec::new();
    if let Some(decorator) = reader.project.dataclass_decorator(class) {
        code.extend(reader.unknown_options(&reader.decorator_options(&decorator), &CLASS_OPTIONS));
    }
    for owner in reader.lineage(class).iter().rev() {
        let mut keywords = reader.keywords(&owner.module, &owner.class.keywords);
        keywords.entries.retain(|_, value| reader.name(&value.module, &value.expr).package() != "abc");
        code.extend(reader.unknown_options(&keywords, &OptionTable::EMPTY));
        if !owner.module.text(owner.class.span).contains("InitVar") {
            continue;
        }
        let is_used = reader.project.lookup(class, "__post_init__").is_some();
        for variable in reader.project.annotated_attributes(owner).into_iter().filter(|it| it.role == Role::InitVar) {
            if is_used || variable.default.is_none() {
                let parts = [&variable.annotation]
                    .into_iter()
                    .chain(&variable.default)
                    .map(|it| Piece::expr(&owner.module, it));
                let digest = reader.digest(&Vec::from_iter(parts.chain([Piece::Label(variable.name.clone())])), None);
                code.push(unknown::code(
                    "InitVar",
                    &variable.name,
                    Effect::Unknown,
                    digest,
                    owner.module.source().at(variable.span),
                ));
            }
        }
    }
    code
}

/// Reads a field's call of `field(...)`, or of a project's own wrapper of it.
fn read_specifier(reader: &Reader<'_>, field: &mut Declared) {
    let direct =
        field.source.as_ref().and_then(|it| Some(reader.keywords(&it.owner.module, &it.specifier.as_ref()?.keywords)));
    let Some(options) = direct.or_else(|| unwrap_specifier(reader, field)) else { return };
    field.is_read = reader.flag(&options, "init") != Some(false);
    field.code.extend(reader.unknown_options(&options, &FIELD_OPTIONS));
    // A library that knows the metadata takes this back.
    let Some(metadata) = &field.dataclass_metadata else { return };
    let entries = reader.mapping(metadata);
    if !entries.unread.is_empty() || entries.entries.keys().any(|key| !DOCUMENTATION.contains(&key.as_str())) {
        field.code.push(reader.option_code("metadata", Effect::Unknown, metadata));
    }
}

fn unwrap_specifier(reader: &Reader<'_>, field: &mut Declared) -> Option<Options> {
    let is_wrapper =
        |value: &Written| value.expr.as_call().is_some() && reader.name(&value.module, &value.expr).0.is_empty();
    let mut call = Some(reader.applied(&field.assigned().filter(is_wrapper)?)).filter(|call| is_field(&call.name))?;
    let is_given = |it: &Written| reader.name(&it.module, &it.expr).parts() != ("dataclasses", "MISSING");
    let given = |name: &str| call.options.entries.get(name).cloned().filter(is_given);
    let fallback = given("default_factory").map(Fallback::factory).or(given("default").map(Fallback::value));
    (field.fallback, field.dataclass_metadata) = (fallback.unwrap_or(Fallback::Required), given("metadata"));
    // What a wrapper computes is given as its whole call.
    if let Some(computed) = field.dataclass_metadata.take_if(|it| it.location() == call.whole.location()) {
        call.options.unread = vec![computed];
    }
    Some(call.options)
}

fn is_field(name: &Name) -> bool {
    name.parts() == ("dataclasses", "field")
}

impl Declared {
    /// Takes back the digest of a field's metadata, for a library that has sorted its keys.
    pub(super) fn understand_metadata(&mut self) {
        self.code.retain(|code| code.name != "metadata");
    }
}
