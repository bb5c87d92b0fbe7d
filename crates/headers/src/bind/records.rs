//! How to declare a record so that a language's own layout rules put each member where C does.

use super::{Language, Obstacle, Plan};
use crate::unit::{Field, Item, Layout, Length, Real, RecordId, Shape, Type};

/// Before Python 3.13, nothing in ctypes is aligned more than a `long double`.
const MAX_CTYPES_ALIGNMENT: u64 = 16;

pub(super) struct Arrangement<'a> {
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) layout: Layout,
    /// The most that a member may be aligned.
    pub(super) pack: Option<u64>,
    /// The members alone would give a lower alignment.
    pub(super) is_raised: bool,
    pub(super) holds: Holds,
    /// The language is sure to pass it to a function as C does.
    pub(super) passable: bool,
}

/// What a record has, itself or in a record that it contains.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds {
    pub(super) union: bool,
    raised_alignment: bool,
    packing: bool,
    /// Bytes that C does not have as members. They count as integers when registers are chosen.
    filler: bool,
    /// Something that may belong in a floating-point register.
    floats: bool,
    bit_fields: bool,
    /// A member of no size, or a record of unnamed bit-fields alone, which compilers pass in different ways.
    empty_member: bool,
    /// A typedef with an alignment of its own, by which C judges whether the member may go in a register.
    typedef_alignment: bool,
    long_double: bool,
}

impl Holds {
    fn add(&mut self, other: Holds) {
        self.union |= other.union;
        self.raised_alignment |= other.raised_alignment;
        self.packing |= other.packing;
        self.filler |= other.filler;
        self.floats |= other.floats;
        self.bit_fields |= other.bit_fields;
        self.empty_member |= other.empty_member;
        self.typedef_alignment |= other.typedef_alignment;
        self.long_double |= other.long_double;
    }
}

pub(super) struct Slot<'a> {
    pub(super) content: Content<'a>,
    pub(super) offset: u64,
    pub(super) size: u64,
    align: u64,
}

pub(super) enum Content<'a> {
    Member(&'a Field),
    /// A member in a packed wrapper of its own, since the record as a whole cannot be packed.
    Unaligned(&'a Field),
    /// The bytes that hold neighbouring bit-fields.
    Bits(Vec<&'a Field>),
    /// The bytes of what is left out.
    Hidden,
    Padding,
}

impl<'a> Plan<'a> {
    /// The alignment that the language gives a type, which no attribute on a typedef changes.
    pub(super) fn alignment(&self, ty: Type) -> Option<u64> {
        let element = self.unit.innermost(ty);
        match self.unit.shape(element) {
            Shape::Record(id) => self.arrangements[id].as_ref().map(|arrangement| arrangement.layout.align),
            Shape::Enum(id) => self.unit.enums[id].underlying.map(|integer| integer.size()),
            _ => self.unit.layout(element).map(|layout| layout.align),
        }
    }

    /// The records that this one contains must have been arranged.
    pub(super) fn arrange(&mut self, id: RecordId) -> Option<Arrangement<'a>> {
        let (unit, record) = (self.unit, &self.unit.records[id]);
        let own = record.layout?;
        let named = unit.layout(unit.named_type(id)).filter(|named| own.size % named.align == 0);
        let layout = named.unwrap_or(own);
        if self.language == Language::Ctypes && layout.align > MAX_CTYPES_ALIGNMENT {
            let name = record.tag.or(record.typedef.map(|id| unit.typedefs[id].name)).or(record.first_use.1);
            let what = format!("the content of `{}`", name.map_or("(unnamed)", |name| self.header.text(name)));
            self.leave_out(&what, record.site?, &self.lacks("alignment above 16 bytes"));
            return None;
        }
        let mut holds = Holds { union: record.is_union, ..Holds::default() };
        let mut slots = if self.header.blocks(Item::Record(id)) {
            (holds.filler, holds.floats) = (true, true);
            vec![Slot { content: Content::Hidden, offset: 0, size: layout.size, align: 1 }]
        } else {
            self.slots(&record.fields, &mut holds)
        };
        let can_pack = !(self.language == Language::Rust && holds.raised_alignment);
        let pack = lower_alignments(&mut slots, layout.align, can_pack);
        let is_raised = slots.iter().all(|slot| slot.align < layout.align) && layout.align > 1;
        let slots = with_padding(slots, layout, record.is_union);
        holds.raised_alignment |= is_raised;
        holds.packing |= pack.is_some() || slots.iter().any(|slot| matches!(slot.content, Content::Unaligned(_)));
        holds.filler |= slots.iter().any(|slot| matches!(slot.content, Content::Padding));
        let passable = layout == own && self.is_passable(layout, holds);
        Some(Arrangement { slots, layout, pack, is_raised, holds, passable })
    }

    fn slots(&mut self, fields: &'a [Field], holds: &mut Holds) -> Vec<Slot<'a>> {
        let mut slots: Vec<Slot<'a>> = Vec::with_capacity(fields.len());
        for field in fields {
            let offset = field.bit_offset / 8;
            if let Some(width) = field.width {
                let end = (field.bit_offset + width).div_ceil(8);
                holds.bit_fields = true;
                match slots.last_mut() {
                    _ if field.name.is_none() => holds.filler = true,
                    Some(Slot { content: Content::Bits(run), offset, size, .. }) => {
                        run.push(field);
                        *size = (*size).max(end - *offset);
                    }
                    _ => slots.push(Slot { content: Content::Bits(vec![field]), offset, size: end - offset, align: 1 }),
                }
                continue;
            }
            let size = self.unit.member_layout(field.ty).map_or(0, |layout| layout.size);
            holds.empty_member |= size == 0;
            slots.push(match self.member_alignment(field.ty) {
                Ok(align) => {
                    holds.add(self.holds(field.ty));
                    holds.typedef_alignment |= self.unit.member_layout(field.ty).is_some_and(|own| own.align != align);
                    Slot { content: Content::Member(field), offset, size, align }
                }
                Err(obstacle) => {
                    (holds.filler, holds.floats) = (true, true);
                    let what =
                        format!("the member `{}`", field.name.map_or("(unnamed)", |name| self.header.text(name)));
                    self.leave_out(&what, field.site, &self.lacks(obstacle));
                    Slot { content: Content::Hidden, offset, size, align: 1 }
                }
            });
        }
        holds.empty_member |= slots.is_empty();
        slots
    }

    fn member_alignment(&self, ty: Type) -> Result<u64, Obstacle> {
        self.obstacle(ty).map_or_else(|| self.alignment(ty).ok_or("alignment above 16 bytes"), Err)
    }

    fn holds(&self, ty: Type) -> Holds {
        let is_flexible = matches!(self.unit.resolved(ty), Shape::Array(_, Length::Absent));
        let mut holds = match self.unit.shape(self.unit.innermost(ty)) {
            Shape::Record(id) => self.arrangements[id].as_ref().map(|inner| inner.holds).unwrap_or_default(),
            Shape::Real(real) => Holds { floats: true, long_double: real == Real::LongDouble, ..Holds::default() },
            Shape::Complex(_) => Holds { floats: true, ..Holds::default() },
            Shape::Atomic(inner) => self.holds(inner),
            _ => Holds::default(),
        };
        holds.empty_member |= is_flexible;
        holds
    }

    fn is_passable(&self, layout: Layout, holds: Holds) -> bool {
        let in_memory = layout.size > self.unit.platform.max_record_in_registers();
        match self.language {
            Language::Rust => {
                let changes_registers = holds.filler && (holds.floats || layout.size > 8);
                let changes_alignment = holds.raised_alignment && layout.align >= 16;
                let hides_misalignment = (holds.packing && holds.bit_fields) || holds.typedef_alignment;
                in_memory || !(changes_registers || changes_alignment || hides_misalignment || holds.empty_member)
            }
            // libffi knows only structs whose members follow one another by their own alignments.
            Language::Ctypes => {
                let is_irregular =
                    holds.union || holds.bit_fields || holds.packing || holds.raised_alignment || holds.filler;
                layout.size > 0 && !(is_irregular || holds.empty_member || (holds.long_double && !in_memory))
            }
        }
    }
}

/// Makes every member fit its offset and the record's alignment. Gives the packing, if that does it.
fn lower_alignments(slots: &mut [Slot<'_>], align: u64, can_pack: bool) -> Option<u64> {
    let fits = |slot: &Slot<'_>| slot.offset.is_multiple_of(slot.align) && slot.align <= align;
    if slots.iter().all(fits) {
        return None;
    }
    let packing_fits = slots.iter().all(|slot| slot.offset.is_multiple_of(slot.align.min(align)));
    if can_pack && packing_fits {
        slots.iter_mut().for_each(|slot| slot.align = slot.align.min(align));
        return Some(align);
    }
    for slot in slots.iter_mut().filter(|slot| !fits(slot)) {
        if let Content::Member(field) = slot.content {
            (slot.content, slot.align) = (Content::Unaligned(field), 1);
        }
    }
    None
}

/// Adds padding only where the language would not.
fn with_padding(slots: Vec<Slot<'_>>, layout: Layout, is_union: bool) -> Vec<Slot<'_>> {
    let padding = |offset, end: u64| Slot { content: Content::Padding, offset, size: end - offset, align: 1 };
    let (mut padded, mut end) = (Vec::with_capacity(slots.len()), 0_u64);
    for slot in slots {
        if !is_union && end.next_multiple_of(slot.align) != slot.offset {
            padded.push(padding(end, slot.offset));
        }
        end = end.max(slot.offset + slot.size);
        padded.push(slot);
    }
    if end.next_multiple_of(layout.align) != layout.size || padded.is_empty() {
        padded.push(padding(if is_union { 0 } else { end }, layout.size));
    }
    padded
}
