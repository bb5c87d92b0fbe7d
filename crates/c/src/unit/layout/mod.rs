//! Where the members of a record go, as clang places them.

mod microsoft;
mod system_v;

use super::{Doubt, Field, Item, RecordId, Shape, Unit};
use crate::limits;
use crate::platform::RecordRules;

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// As `sizeof` gives it.
    pub size: u64,
    /// As `_Alignof` gives it.
    pub align: u64,
}

/// What attributes say of a record or a member.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// It has the attribute `packed`.
    pub packed: bool,
    /// From `aligned` or `_Alignas`.
    pub aligned: Option<u64>,
    /// `ms_struct` or `gcc_struct`.
    pub(crate) ms_struct: Option<bool>,
    /// It has an attribute that is not known.
    pub(crate) is_unknown: bool,
}

impl Placement {
    pub(crate) fn and(self, other: Placement) -> Placement {
        Placement {
            packed: self.packed || other.packed,
            aligned: self.aligned.max(other.aligned),
            ms_struct: other.ms_struct.or(self.ms_struct),
            is_unknown: self.is_unknown || other.is_unknown,
        }
    }

    pub(crate) fn doubt(self) -> Option<Doubt> {
        self.is_unknown.then_some(Doubt::UnknownAttribute)
    }
}

/// Places the members of one record, in order.
trait Placer {
    /// The member's offset in bits.
    fn place(&mut self, unit: &Unit, field: &Field) -> u64;

    /// The record's layout, and the alignment that it keeps however it is packed.
    fn finish(self) -> (Layout, u64);
}

impl Unit {
    /// Lays out a record, under `#pragma pack(pack)`. It stays incomplete if it is too large.
    pub(crate) fn complete_record(&mut self, id: RecordId, mut fields: Vec<Field>, pack: Option<u64>) {
        let record = &self.records[id];
        let placed = match self.target.records {
            RecordRules::Microsoft => self.place_all(microsoft::Record::new(&self.target, record, pack), &mut fields),
            rules => self.place_all(system_v::Record::new(rules, record, pack), &mut fields),
        };
        let Some((layout, required_align)) = placed else { return };
        let record = &mut self.records[id];
        (record.fields, record.layout, record.required_align) = (fields, Some(layout), required_align);
        self.items.push(Item::Record(id));
    }

    /// Whether GCC lays a record out otherwise than clang, under `ms_struct`.
    pub(crate) fn is_disputed(&self, id: RecordId, pack: Option<u64>) -> bool {
        let record = &self.records[id];
        let is_ms_struct = record.placement.ms_struct.unwrap_or(self.target.records == RecordRules::MsStruct);
        let own_align = record.layout.map_or(1, |layout| layout.align);
        let differs = |field: &Field| {
            let declared = self.field_layout(field).align;
            let element = self.innermost(field.ty);
            let is_number = matches!(self.shape(element), Shape::Integer(_) | Shape::Real(_));
            let by_size = self.size_of(element).filter(|size| is_number && size.is_power_of_two());
            // GCC heeds a typedef's alignment, packs bit-fields, and aligns a union by its bit-fields.
            let Some(width) = field.width else { return by_size.is_some_and(|size| declared < size) };
            let is_lowered = pack.is_some_and(|pack| pack < declared);
            by_size.is_some_and(|size| declared != size)
                || record.placement.packed
                || field.placement.packed
                || (record.is_union && (declared > own_align || width == 0))
                || (width == 0 && is_lowered)
                || field.placement.aligned.is_some()
        };
        is_ms_struct && self.target.records != RecordRules::Microsoft && record.fields.iter().any(differs)
    }

    fn place_all(&self, mut placer: impl Placer, fields: &mut [Field]) -> Option<(Layout, u64)> {
        for field in fields {
            field.bit_offset = placer.place(self, field);
            if field.bit_offset / 8 > limits::OBJECT_BYTES {
                return None;
            }
        }
        Some(placer.finish()).filter(|(layout, _)| layout.size <= self.largest_object())
    }

    /// The size that no type may pass.
    pub(crate) fn largest_object(&self) -> u64 {
        limits::OBJECT_BYTES.min(u64::MAX >> (64 - 8 * self.target.pointer))
    }

    fn field_layout(&self, field: &Field) -> Layout {
        self.member_layout(field.ty).unwrap_or(Layout { size: 0, align: 1 })
    }
}
