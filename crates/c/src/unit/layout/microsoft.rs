//! MSVC's rules. Packing never lowers an alignment that was asked for, and bit-fields fill units of one size.

use super::{Layout, Placer};
use crate::platform::Target;
use crate::unit::{self, Field, Shape, Type, Unit};

/// The size of a record without members.
const EMPTY_SIZE: u64 = 4;

pub(super) struct Record {
    is_union: bool,
    /// The most that a member is aligned without asking.
    pack: u64,
    size: u64,
    align: u64,
    /// The greatest alignment that the record or a member has asked for.
    required: u64,
    /// The size in bytes of the last member's type if it was a bit-field, and how many of its bits are unused.
    open_unit: Option<(u64, u64)>,
}

impl Record {
    pub(super) fn new(target: &Target, record: &unit::Record, pack: Option<u64>) -> Self {
        let pack = if record.placement.packed { Some(1) } else { pack.filter(|&pack| pack <= target.pointer) };
        Record {
            is_union: record.is_union,
            pack: pack.unwrap_or(u64::MAX),
            size: 0,
            align: 1,
            required: record.placement.aligned.unwrap_or(1),
            open_unit: None,
        }
    }

    /// Gives the offset in bits.
    fn append(&mut self, size: u64, align: u64) -> u64 {
        let offset = if self.is_union { 0 } else { self.size.next_multiple_of(align) };
        (self.size, self.align) = (self.size.max(offset + size), self.align.max(align));
        offset * 8
    }

    fn bit_field(&mut self, width: u64, Layout { size, align }: Layout) -> u64 {
        let before = self.open_unit;
        self.open_unit = (width > 0).then_some((size, size * 8 - width));
        match before {
            None if width == 0 => self.append(0, 1),
            _ if self.is_union => self.append(size, 1),
            _ if width == 0 => self.append(0, align),
            Some((unit, unused)) if unit == size && width <= unused => {
                self.open_unit = Some((size, unused - width));
                self.size * 8 - unused
            }
            _ => self.append(size, align),
        }
    }
}

impl Placer for Record {
    fn place(&mut self, unit: &Unit, field: &Field) -> u64 {
        let written = unit.field_layout(field);
        let natural = unit.member_layout(unit.resolve(field.ty)).unwrap_or(written).align;
        let of_type = if asks_for_alignment(unit, field.ty) { written.align } else { 1 };
        let mut asked = of_type.max(field.placement.aligned.unwrap_or(1));
        if let Shape::Record(id) = unit.shape(unit.innermost(field.ty)) {
            asked = asked.max(unit.records[id].required_align);
        }
        let align = if field.placement.packed { 1 } else { natural.min(self.pack) }.max(asked);
        if let Some(width) = field.width {
            return self.bit_field(width, Layout { align, ..written });
        }
        (self.open_unit, self.required) = (None, self.required.max(asked));
        self.append(written.size, align)
    }

    fn finish(self) -> (Layout, u64) {
        let align = self.align.max(self.required);
        let size = match self.size.next_multiple_of(align) {
            0 if self.required >= EMPTY_SIZE => align,
            0 => EMPTY_SIZE,
            size => size,
        };
        (Layout { size, align }, self.required)
    }
}

/// Whether a type has its alignment from an attribute.
fn asks_for_alignment(unit: &Unit, ty: Type) -> bool {
    match unit.shape(ty) {
        Shape::Typedef(id) => unit.typedefs[id].align.is_some() || asks_for_alignment(unit, unit.resolve(ty)),
        Shape::Array(element, _) => asks_for_alignment(unit, element),
        Shape::Record(id) => unit.records[id].placement.aligned.is_some(),
        Shape::Enum(id) => unit.enums[id].align.is_some(),
        _ => false,
    }
}
