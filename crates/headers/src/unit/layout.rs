//! Where the members of a record go, by the System V and AAPCS64 rules as clang applies them.

use super::{Field, Item, RecordId, Unit};
use crate::limits;

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) size: u64,
    pub(crate) align: u64,
}

/// What attributes say of a record or a member.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    pub(crate) packed: bool,
    pub(crate) aligned: Option<u64>,
}

impl Placement {
    pub(crate) fn and(self, other: Placement) -> Placement {
        Placement { packed: self.packed || other.packed, aligned: self.aligned.max(other.aligned) }
    }
}

impl Unit {
    /// Lays out a record, under `#pragma pack(pack)`. It stays incomplete if it is too large.
    pub(crate) fn complete_record(&mut self, id: RecordId, mut fields: Vec<Field>, pack: Option<u64>) {
        let record = &self.records[id];
        let (mut end, mut align) = (0_u64, record.placement.aligned.unwrap_or(1));
        for field in &mut fields {
            let ty = self.member_layout(field.ty).unwrap_or(Layout { size: 0, align: 1 });
            let placement = Placement { packed: field.placement.packed || record.placement.packed, ..field.placement };
            let start = if record.is_union { 0 } else { end };
            let (offset, mut field_align) = match field.width {
                Some(width) => place_bit_field(start, width, ty, placement, pack),
                None => {
                    let natural = if placement.packed { 1 } else { ty.align };
                    let align = natural.max(placement.aligned.unwrap_or(1)).min(pack.unwrap_or(u64::MAX));
                    (start.next_multiple_of(align * 8), align)
                }
            };
            if field.name.is_none() && field.width.is_some() && !self.platform.unnamed_bit_fields_align() {
                field_align = 1;
            }
            field.bit_offset = offset;
            end = end.max(offset + field.width.unwrap_or(ty.size * 8));
            align = align.max(field_align);
            if end / 8 > limits::OBJECT_BYTES {
                return;
            }
        }
        let record = &mut self.records[id];
        record.fields = fields;
        record.layout = Some(Layout { size: end.div_ceil(8).next_multiple_of(align), align });
        self.items.push(Item::Record(id));
    }
}

/// The offset in bits of a bit-field that may start at `start`, and the alignment that it asks of the record.
fn place_bit_field(start: u64, width: u64, ty: Layout, placement: Placement, pack: Option<u64>) -> (u64, u64) {
    let explicit = placement.aligned.map_or(0, |bytes| bytes * 8);
    let unpacked = (ty.align * 8).max(explicit);
    let align = match pack {
        _ if width == 0 => unpacked,
        Some(pack) => unpacked.min(pack * 8),
        None if placement.packed => explicit.max(1),
        None => unpacked,
    };
    let straddles = pack.is_none() && start % align + width > ty.size * 8;
    let offset = if width == 0 || straddles {
        start.next_multiple_of(align)
    } else if explicit != 0 && pack.is_none_or(|pack| explicit <= pack * 8) {
        start.next_multiple_of(explicit)
    } else {
        start
    };
    (offset, align.div_ceil(8))
}
