//! The standard library's dataclasses, and PyTorch's `_Union`.

use super::Library;
use crate::stage::reader::{Reader, Written};
use crate::stage::record::{Declared, Fallback, Model, Record, Shape, merged};
use crate::{Code, Storage};

/// The base class that makes a union. It is known by name, wherever it comes from.
pub(in crate::stage) const UNION_BASE: &str = "_Union";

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
        let mut storage = Storage::default();
        fields.iter_mut().for_each(|field| unwrap_specifier(reader, field, &mut storage.code));
        Some(Record { shape, fields, storage, is_dataclass: true, ..Record::default() })
    }
}

/// Reads a default that is a project's own wrapper of `field(...)`.
fn unwrap_specifier(reader: &Reader<'_>, field: &mut Declared, code: &mut Vec<Code>) {
    let is_wrapper =
        |value: &Written| value.expr.as_call().is_some() && reader.name(&value.module, &value.expr).0.is_empty();
    let Some(call) = field.assigned().filter(is_wrapper).map(|value| reader.applied(&value)) else { return };
    if call.name.parts() != ("dataclasses", "field") {
        return;
    }
    let is_given = |it: &Written| reader.name(&it.module, &it.expr).parts() != ("dataclasses", "MISSING");
    let given = |name: &str| call.options.entries.get(name).cloned().filter(is_given);
    let fallback = given("default_factory").map(Fallback::factory).or(given("default").map(Fallback::value));
    (field.fallback, field.dataclass_metadata) = (fallback.unwrap_or(Fallback::Required), given("metadata"));
    // What a wrapper computes is given as its whole call.
    let is_computed = |it: &&Written| it.location() == call.whole.location();
    let unknown = call.options.unread.first().or(field.dataclass_metadata.as_ref().filter(is_computed));
    code.extend(unknown.map(|unknown| reader.code(&field.name, unknown, true)));
}
