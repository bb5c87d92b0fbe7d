//! The System V rules, with ARM's change to them and with `ms_struct`, which is MinGW's default.

use super::{Layout, Placement, Placer};
use crate::platform::RecordRules;
use crate::unit::{self, Field, Shape, Unit};

pub(super) struct Record {
    rules: RecordRules,
    is_union: bool,
    packed: bool,
    pack: Option<u64>,
    /// In bits.
    end: u64,
    align: u64,
    /// Under `ms_struct`, the size in bits of the last member's type if it was a bit-field, and how many are unused.
    open_unit: Option<(u64, u64)>,
}

impl Record {
    pub(super) fn new(rules: RecordRules, record: &unit::Record, pack: Option<u64>) -> Self {
        let Placement { packed, aligned, ms_struct, .. } = record.placement;
        let rules = match (ms_struct, rules) {
            (Some(true), _) => RecordRules::MsStruct,
            (Some(false), RecordRules::MsStruct) => RecordRules::SystemV,
            _ => rules,
        };
        Record { rules, is_union: record.is_union, packed, pack, end: 0, align: aligned.unwrap_or(1), open_unit: None }
    }

    fn start(&self) -> u64 {
        if self.is_union { 0 } else { self.end }
    }

    fn occupy(&mut self, offset: u64, bits: u64, align: u64) -> u64 {
        (self.end, self.align) = (self.end.max(offset + bits), self.align.max(align));
        offset
    }

    fn member(&mut self, unit: &Unit, field: &Field, placement: Placement) -> u64 {
        let mut ty = unit.field_layout(field);
        let element = unit.innermost(field.ty);
        // Microsoft aligns every number by its size.
        if self.rules == RecordRules::MsStruct && matches!(unit.shape(element), Shape::Integer(_) | Shape::Real(_)) {
            ty.align = ty.align.max(unit.size_of(element).filter(|size| size.is_power_of_two()).unwrap_or(1));
        }
        let natural = if placement.packed { 1 } else { ty.align };
        let align = natural.max(placement.aligned.unwrap_or(1)).min(self.pack.unwrap_or(u64::MAX));
        self.open_unit = None;
        self.occupy(self.start().next_multiple_of(align * 8), ty.size * 8, align)
    }

    fn bit_field(&mut self, width: u64, ty: Layout, placement: Placement, is_named: bool) -> u64 {
        let (start, explicit) = (self.start(), placement.aligned.map_or(0, |bytes| bytes * 8));
        let unpacked = (ty.align * 8).max(explicit);
        let align = match self.pack {
            _ if width == 0 => unpacked,
            Some(pack) => unpacked.min(pack * 8),
            None if placement.packed => explicit.max(1),
            None => unpacked,
        };
        let straddles = self.pack.is_none() && start % align + width > ty.size * 8;
        let offset = if width == 0 || straddles {
            start.next_multiple_of(align)
        } else if explicit != 0 && self.pack.is_none_or(|pack| explicit <= pack * 8) {
            start.next_multiple_of(explicit)
        } else {
            start
        };
        let aligns_record = is_named || self.rules == RecordRules::Aapcs;
        self.occupy(offset, width, if aligns_record { align.div_ceil(8) } else { 1 })
    }

    /// Each takes its type's whole size, which it shares only with neighbours whose types have that size.
    fn microsoft_bit_field(&mut self, width: u64, ty: Layout, placement: Placement) -> u64 {
        let bits = ty.size * 8;
        if self.is_union {
            return self.occupy(0, if width == 0 { 8 } else { bits }, 1);
        }
        let before = self.open_unit.take();
        let natural = if width == 0 && before.is_none() { 1 } else { ty.size };
        let align = natural.max(placement.aligned.unwrap_or(1));
        let unused = before.filter(|&(size, _)| size == bits).map_or(0, |(_, unused)| unused);
        if width == 0 {
            self.end = (self.end - unused).next_multiple_of(align * 8);
            return self.occupy(self.end, 0, align);
        }
        let align = align.min(self.pack.unwrap_or(u64::MAX));
        let (offset, room) =
            if width <= unused { (self.end - unused, unused) } else { (self.end.next_multiple_of(align * 8), bits) };
        self.open_unit = Some((bits, room - width));
        self.occupy(offset, room, align)
    }
}

impl Placer for Record {
    fn place(&mut self, unit: &Unit, field: &Field) -> u64 {
        let placement = Placement { packed: field.placement.packed || self.packed, ..field.placement };
        match (field.width, self.rules) {
            (None, _) => self.member(unit, field, placement),
            (Some(width), RecordRules::MsStruct) => {
                self.microsoft_bit_field(width, unit.field_layout(field), placement)
            }
            (Some(width), _) => self.bit_field(width, unit.field_layout(field), placement, field.name.is_some()),
        }
    }

    fn finish(self) -> (Layout, u64) {
        (Layout { size: self.end.div_ceil(8).next_multiple_of(self.align), align: self.align }, 1)
    }
}
