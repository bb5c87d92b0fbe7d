//! The standard library's dataclasses, and PyTorch's `_Union`.

use super::Library;
use crate::stage::reader::Reader;
use crate::stage::record::{Declared, Model, Record, Shape, merged};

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
        let fields = if shape == Shape::Union && reader.project.dataclass_decorator(class).is_none() {
            merged(reader.lineage(class).iter().rev().filter(|it| is_union(it)).flat_map(|it| reader.own_fields(it)))
        } else {
            reader.project.dataclass_fields(class)?.into_iter().map(Declared::of).collect()
        };
        Some(Record { shape, fields, is_dataclass: true, ..Record::default() })
    }
}
