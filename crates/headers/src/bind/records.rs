//! How to declare a record so that a language's own layout rules put each member where C does.

use super::{Language, Obstacle, Plan};
use lockstep_c::platform::Passing;
use lockstep_c::unit::{Field, Item, Layout, Length, Real, RecordId, Shape, Type};

const TOO_ALIGNED: Obstacle = "alignment above that of `long double`";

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
    /// It is declared with just the members that C has, so every convention passes it alike.
    pub(super) is_regular: bool,
}

/// What a record has, itself or in a record that it contains.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds {
    pub(super) union: bool,
    raised_alignment: bool,
    /// `repr(align)`, which Rust allows in no packed record.
    pub(super) align_attribute: bool,
    packing: bool,
    /// Bytes that C does not have as members. They count as integers when registers are chosen.
    filler: bool,
    /// Something that may belong in a floating-point register.
    pub(super) floats: bool,
    /// A named member that surely does not.
    integers: bool,
    pointers: bool,
    arrays: bool,
    /// How many numbers, pointers and hidden members it has.
    scalars: u64,
    bit_fields: bool,
    /// A member of no size, or a record of unnamed bit-fields alone, which compilers pass in different ways.
    empty_member: bool,
    /// A typedef with an alignment of its own, by which C judges whether the member may go in a register.
    typedef_alignment: bool,
    long_double: bool,
}

impl Holds {
    /// Bytes that stand for what is left out, which may be anything.
    fn hidden() -> Holds {
        Holds { filler: true, floats: true, scalars: 1, ..Holds::default() }
    }

    fn is_regular(self) -> bool {
        let is_misplaced = self.raised_alignment || self.packing || self.typedef_alignment;
        !(is_misplaced || self.filler || self.bit_fields || self.empty_member)
    }

    fn add(&mut self, other: Holds) {
        self.union |= other.union;
        self.raised_alignment |= other.raised_alignment;
        self.align_attribute |= other.align_attribute;
        self.packing |= other.packing;
        self.filler |= other.filler;
        self.floats |= other.floats;
        self.integers |= other.integers;
        self.pointers |= other.pointers;
        self.arrays |= other.arrays;
        self.scalars = self.scalars.saturating_add(other.scalars);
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

/// A type that a member is declared with in place of its own.
#[derive(Clone, Copy)]
pub(super) struct StandIn {
    pub(super) align: u64,
    /// It has `repr(align)`.
    pub(super) is_raised: bool,
}

impl<'a> Plan<'a> {
    /// The alignment that the language gives a type, which no attribute on a typedef changes.
    pub(super) fn alignment(&self, ty: Type) -> Option<u64> {
        let element = self.unit.innermost(ty);
        match self.unit.shape(element) {
            Shape::Record(id) => self.arrangements[id].as_ref().map(|arrangement| arrangement.layout.align),
            Shape::Enum(id) => self.unit.enums[id].underlying.and_then(|integer| self.alignment(integer.into())),
            _ => self.unit.layout(element).map(|layout| layout.align),
        }
    }

    /// The records that this one contains must have been arranged.
    pub(super) fn arrange(&mut self, id: RecordId) -> Option<Arrangement<'a>> {
        let mut arrangement = self.arrange_with(id, None)?;
        arrangement.holds.align_attribute |= arrangement.is_raised;
        Some(arrangement)
    }

    /// With `stand_ins`, which has an entry for each field, no member is hidden, and unnamed bit-fields join the others.
    pub(super) fn arrange_with(
        &mut self,
        id: RecordId,
        stand_ins: Option<&[Option<StandIn>]>,
    ) -> Option<Arrangement<'a>> {
        let (unit, record) = (self.unit, &self.unit.records[id]);
        let own = record.layout?;
        if let Some(doubt) = record.doubt {
            self.leave_content_out(id, super::sure_layout(doubt));
            return None;
        }
        let named = unit.layout(unit.named_type(id)).filter(|named| own.size % named.align == 0);
        let mut layout = named.unwrap_or(own);
        // MSVC's empty records can be smaller than their alignment, which no other language allows.
        layout.align = layout.align.min(1 << layout.size.trailing_zeros().min(63));
        // Before Python 3.13, nothing in ctypes is aligned more than its numbers are.
        let most_in_ctypes = unit.target.long_double.layout.align.max(unit.target.wide_align);
        let most = if self.language == Language::Ctypes { most_in_ctypes } else { layout.align };
        let layout = Layout { align: layout.align.min(most), ..layout };
        if record.swaps_bytes {
            self.leave_content_out(id, "record in the other byte order");
        }
        let mut holds = Holds { union: record.is_union, ..Holds::default() };
        let mut slots = if record.swaps_bytes || (stand_ins.is_none() && self.is_opaque(id)) {
            holds.add(Holds::hidden());
            vec![Slot { content: Content::Hidden, offset: 0, size: layout.size, align: 1 }]
        } else {
            self.slots(&record.fields, stand_ins, &mut holds)
        };
        let can_pack = !(self.language == Language::Rust && holds.align_attribute);
        let pack = lower_alignments(&mut slots, layout.align, can_pack);
        let is_raised = slots.iter().all(|slot| slot.align < layout.align) && layout.align > 1;
        let slots = with_padding(slots, layout, record.is_union);
        holds.raised_alignment |= is_raised;
        holds.packing |= pack.is_some() || slots.iter().any(|slot| matches!(slot.content, Content::Unaligned(_)));
        holds.filler |= slots.iter().any(|slot| matches!(slot.content, Content::Padding));
        let passable = layout == own && self.is_passable(layout, holds, record.placement.aligned.is_some());
        let is_regular = layout == own && holds.is_regular();
        Some(Arrangement { slots, layout, pack, is_raised, holds, passable, is_regular })
    }

    fn is_opaque(&self, id: RecordId) -> bool {
        self.header.blocks(Item::Record(id)) && !self.is_supplied(Item::Record(id))
    }

    fn leave_content_out(&mut self, id: RecordId, obstacle: Obstacle) {
        let record = &self.unit.records[id];
        let name = record.tag.or(record.typedef.map(|id| self.unit.typedefs[id].name)).or(record.first_use.1);
        let what = format!("the content of `{}`", name.map_or("(unnamed)", |name| self.header.text(name)));
        self.leave_out(&what, record.site.unwrap_or_default(), &self.lacks(obstacle));
    }

    fn slots(
        &mut self,
        fields: &'a [Field],
        stand_ins: Option<&[Option<StandIn>]>,
        holds: &mut Holds,
    ) -> Vec<Slot<'a>> {
        let mut slots: Vec<Slot<'a>> = Vec::with_capacity(fields.len());
        for (index, field) in fields.iter().enumerate() {
            match field.width {
                Some(width) => {
                    (holds.bit_fields, holds.filler) = (true, holds.filler || field.name.is_none());
                    if field.name.is_some() {
                        holds.add(self.holds(field.ty));
                    }
                    if field.name.is_some() || stand_ins.is_some() {
                        self.add_bit_field(field, width, &mut slots);
                    }
                }
                None => slots.push(self.member_slot(field, stand_ins.and_then(|all| all[index]), holds)),
            }
        }
        holds.empty_member |= fields.iter().all(|field| field.width.is_some() && field.name.is_none());
        slots
    }

    fn add_bit_field(&mut self, field: &'a Field, width: u64, slots: &mut Vec<Slot<'a>>) {
        let (offset, end) = (field.bit_offset / 8, (field.bit_offset + width).div_ceil(8));
        if field.name.is_some()
            && self.unit.integer(field.ty).is_none()
            && let Some(obstacle) = self.obstacle(field.ty)
        {
            self.leave_member_out(field, obstacle);
        }
        match slots.last_mut() {
            Some(Slot { content: Content::Bits(run), offset, size, .. }) => {
                run.push(field);
                *size = (*size).max(end - *offset);
            }
            _ if width == 0 => {}
            _ => slots.push(Slot { content: Content::Bits(vec![field]), offset, size: end - offset, align: 1 }),
        }
    }

    fn member_slot(&mut self, field: &'a Field, stand_in: Option<StandIn>, holds: &mut Holds) -> Slot<'a> {
        let (own, offset) = (self.unit.member_layout(field.ty), field.bit_offset / 8);
        let size = own.map_or(0, |layout| layout.size);
        let natural = self.member_alignment(field.ty);
        holds.empty_member |= size == 0;
        match natural {
            Ok(align) => {
                holds.add(self.holds(field.ty));
                holds.typedef_alignment |= own.is_some_and(|own| own.align != align);
            }
            Err(_) => holds.add(Holds::hidden()),
        }
        holds.align_attribute |= stand_in.is_some_and(|it| it.is_raised);
        match stand_in.map_or(natural, |it| Ok(it.align)) {
            Ok(align) => Slot { content: Content::Member(field), offset, size, align },
            Err(obstacle) => {
                self.leave_member_out(field, obstacle);
                Slot { content: Content::Hidden, offset, size, align: 1 }
            }
        }
    }

    fn leave_member_out(&mut self, field: &Field, obstacle: Obstacle) {
        let what = format!("the member `{}`", field.name.map_or("(unnamed)", |name| self.header.text(name)));
        self.leave_out(&what, field.site, &self.lacks(obstacle));
    }

    fn member_alignment(&self, ty: Type) -> Result<u64, Obstacle> {
        if let Shape::Array(element, Length::Fixed(length)) = self.unit.resolved(ty)
            && self.unit.size_of(ty) != self.unit.size_of(element).map(|each| each * length)
        {
            return Err("array that is larger than its elements");
        }
        self.obstacle(ty).map_or_else(|| self.alignment(ty).ok_or(TOO_ALIGNED), Err)
    }

    fn holds(&self, ty: Type) -> Holds {
        let is_flexible = matches!(self.unit.resolved(ty), Shape::Array(_, Length::Absent));
        let (element, one) = (self.unit.innermost(ty), Holds { scalars: 1, ..Holds::default() });
        let mut holds = match self.unit.shape(element) {
            Shape::Record(id) => self.arrangements[id].as_ref().map(|inner| inner.holds).unwrap_or_default(),
            Shape::Real(real) => {
                Holds { floats: true, long_double: self.unit.plain_real(real) == Real::LongDouble, ..one }
            }
            Shape::Complex(_) => Holds { floats: true, scalars: 2, ..one },
            Shape::Atomic(inner) => self.holds(inner),
            shape => Holds { integers: true, pointers: matches!(shape, Shape::Pointer(_) | Shape::Block(_)), ..one },
        };
        if let Shape::Array(..) = self.unit.resolved(ty) {
            let length =
                self.unit.size_of(ty).zip(self.unit.size_of(element)).and_then(|(all, each)| all.checked_div(each));
            holds.scalars = holds.scalars.saturating_mul(length.unwrap_or(0));
            (holds.arrays, holds.integers) = (true, holds.integers && holds.scalars > 0);
        }
        holds.empty_member |= is_flexible;
        holds
    }

    /// Whether what a value of this size holds decides the registers in which it is passed.
    pub(super) fn fits_registers(&self, size: u64) -> bool {
        size <= self.unit.target.passing.most_by_content().unwrap_or(8)
    }

    fn is_passable(&self, layout: Layout, holds: Holds, has_own_alignment: bool) -> bool {
        let passing = self.unit.target.passing;
        let in_memory = !self.fits_registers(layout.size) && !matches!(passing, Passing::BySize);
        let may_be_floats = holds.floats && !holds.integers && !in_memory;
        let changes_alignment = holds.raised_alignment && layout.align >= 16;
        match (self.language, passing) {
            (Language::Rust, Passing::BySize) => !(changes_alignment || holds.empty_member),
            // rustc takes a pointer for an integer here, and C compilers do not.
            (Language::Rust, Passing::ByPair(_)) if holds.floats && holds.pointers && holds.scalars == 2 => false,
            (Language::Rust, Passing::ByPair(_)) if !holds.floats && holds.scalars > 0 => !holds.typedef_alignment,
            (Language::Rust, Passing::ByMember(_) | Passing::ByPair(_)) => {
                holds.is_regular()
                    || (in_memory && !(holds.raised_alignment || holds.packing || holds.typedef_alignment))
            }
            (Language::Rust, Passing::BySizeOrFloats(_)) => {
                // Both start it in an even register if its members need 8, whatever the record's own attribute says.
                let is_realigned = layout.align >= 8 && (holds.raised_alignment || has_own_alignment);
                !(is_realigned || holds.typedef_alignment)
                    && holds.scalars > 0
                    && (!may_be_floats || holds.is_regular())
            }
            (Language::Rust, Passing::BySizeOrOneFloat) if may_be_floats => {
                // rustc looks through a union or an array of one float, and C compilers do not.
                holds.is_regular() && !(holds.scalars == 1 && (holds.union || holds.arrays))
            }
            (Language::Rust, Passing::BySizeOrOneFloat) => holds.scalars > 0,
            (Language::Rust, Passing::ByClass(_)) => {
                let changes_registers = holds.filler && (holds.floats || layout.size > 8);
                let hides_misalignment = (holds.packing && holds.bit_fields) || holds.typedef_alignment;
                in_memory || !(changes_registers || changes_alignment || hides_misalignment || holds.empty_member)
            }
            // libffi knows only structs whose members follow one another by their own alignments.
            (Language::Ctypes, _) => {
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
        for slot in slots {
            slot.align = slot.align.min(align);
        }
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
