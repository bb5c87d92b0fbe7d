//! Structs and unions. Where each member goes is decided in `bind::records`; this names and writes them.

use std::fmt::Write;

use super::annotations::{Accessors, Annotations};
use super::catalog::Role;
use super::file::Rank;
use super::helpers::Helper;
use super::rules::identifier;
use super::traits::UnionForm;
use super::types::needs_aligned_bytes;
use super::{Writer, keyword};
use crate::bind::Language;
use crate::bind::names::Namespace;
use crate::bind::records::{Arrangement, Content, Slot, StandIn};
use crate::style::{FoundKind, Member, TypeKind, Visibility};
use lockstep_c::unit::{Field, Item, Layout, Length, RecordId, Shape, Type};

/// A record while it is being written.
pub(super) struct Draft<'a> {
    pub(super) id: RecordId,
    pub(super) name: String,
    pub(super) kind: TypeKind,
    pub(super) visibility: Visibility,
    union_form: Option<UnionForm>,
    names: Namespace<'a>,
    pub(super) method_names: Namespace<'a>,
    /// How many anonymous members, runs of bit-fields and paddings there have been.
    counts: [usize; 3],
    lines: String,
    pub(super) methods: String,
    pub(super) parts: Vec<Part>,
}

/// A member that C has.
pub(super) struct Part {
    pub(super) name: String,
    pub(super) ty: Type,
    /// `None` for a bit-field, which has a getter of that name.
    pub(super) offset: Option<u64>,
    /// It is in a `__BindgenUnaligned`.
    pub(super) is_wrapped: bool,
}

impl<'a> Writer<'a> {
    /// Arranges every record, since one that the user supplies still decides how its holder is laid out and passed.
    pub(super) fn arrange_records(&mut self) {
        for &item in &self.unit.items {
            let Item::Record(id) = item else { continue };
            let stand_ins: Vec<_> = self.unit.records[id].fields.iter().map(|field| self.stand_in(field.ty)).collect();
            let Some(mut arrangement) = self.plan.arrange_with(id, Some(&stand_ins)) else { continue };
            arrangement.holds.align_attribute |= match self.catalog[item].role {
                Role::Written => self.has_align_attribute(id, &arrangement),
                _ => arrangement.is_raised,
            };
            self.plan.arrangements[id] = Some(arrangement);
        }
    }

    /// How a member is aligned, if Rust does not have its type as C does.
    fn stand_in(&self, mut ty: Type) -> Option<StandIn> {
        let bytes = |ty| {
            let align = self.unit.member_layout(ty).filter(|it| it.size % it.align == 0).map_or(1, |it| it.align);
            StandIn { align, is_raised: needs_aligned_bytes(align) }
        };
        loop {
            ty = match self.unit.shape(ty) {
                Shape::Typedef(id) if self.catalog[Item::Typedef(id)].is_opaque && self.is_written(id) => {
                    return Some(bytes(ty));
                }
                Shape::Typedef(id) if self.has_opaque_aliases => self.unit.typedefs[id].target,
                Shape::Typedef(_) => self.unit.resolve(ty),
                Shape::Array(inner, _) => inner,
                Shape::Atomic(inner) if self.plan.obstacle(ty).is_none() => inner,
                Shape::Vector(element, _) => {
                    return Some(StandIn { align: self.plan.alignment(element).unwrap_or(1), is_raised: false });
                }
                _ if !self.is_spelled(ty) => return Some(bytes(ty)),
                _ => return self.plan.obstacle(ty).map(|_| StandIn { is_raised: false, ..bytes(ty) }),
            };
        }
    }

    fn is_written(&self, typedef: usize) -> bool {
        self.catalog[Item::Typedef(typedef)].role == Role::Written
    }

    fn is_bytes(&self, id: RecordId) -> bool {
        self.catalog[Item::Record(id)].is_opaque || self.unit.records[id].swaps_bytes
    }

    /// Whether an empty array gives the record its alignment. Unlike the attribute, that is allowed in a packed record.
    fn has_align_member(&self, id: RecordId, arrangement: &Arrangement<'_>) -> bool {
        let has_bits = arrangement.slots.iter().any(|slot| matches!(slot.content, Content::Bits(_)));
        let most = self.unit.target.pointer.min(self.unit.target.wide_align);
        arrangement.is_raised && has_bits && arrangement.layout.align <= most && !self.is_bytes(id)
    }

    /// Before Rust 1.77, `u128` was aligned to 8.
    fn has_align_attribute(&self, id: RecordId, arrangement: &Arrangement<'_>) -> bool {
        let is_raised = arrangement.is_raised && !self.has_align_member(id, arrangement);
        self.is_bytes(id) || is_raised || (arrangement.layout.align >= 16 && arrangement.pack.is_none())
    }

    /// Its `packed`: where the layout needs one, and where C has one and Rust allows it.
    fn packing(&self, id: RecordId) -> Option<u64> {
        let (record, arrangement) = (&self.unit.records[id], self.plan.arrangements[id].as_ref()?);
        let align = arrangement.layout.align;
        let is_lowered = |field: &Field| {
            field.width.is_none() && self.unit.member_layout(field.ty).is_some_and(|own| own.align > align)
        };
        let is_packed_in_c = record.placement.packed || record.fields.iter().any(is_lowered);
        let wanted = (is_packed_in_c && !arrangement.is_raised && !arrangement.holds.align_attribute).then_some(align);
        if self.is_bytes(id) { None } else { arrangement.pack.or(wanted) }
    }

    /// Whether a member may be out of alignment.
    pub(super) fn is_packed(&self, id: RecordId) -> bool {
        let mut slots = self.plan.arrangements[id].iter().flat_map(|arrangement| &arrangement.slots);
        self.packing(id).is_some()
            || (!self.is_bytes(id) && slots.any(|it| matches!(it.content, Content::Unaligned(_))))
    }

    pub(super) fn write_record(&mut self, id: RecordId) {
        let item = Item::Record(id);
        let mut draft = self.draft(id);
        self.announce_type(item, FoundKind::Type(draft.kind));
        let mut repr = self.packing(id).map_or("C".to_owned(), |pack| match pack {
            1 => "C, packed".to_owned(),
            _ => format!("C, packed({pack})"),
        });
        match &self.plan.arrangements[id] {
            None if self.catalog.has_address[id] => draft.lines.push_str("    pub _address: u8,\n"),
            None => draft.lines.push_str("    _unused: [u8; 0],\n"),
            Some(arrangement) => {
                self.add_members(&mut draft, arrangement);
                if self.has_align_attribute(id, arrangement) {
                    _ = write!(repr, ")]\n#[repr(align({})", arrangement.layout.align);
                }
            }
        }
        let is_rust_union = draft.union_form.is_some_and(|form| form != UnionForm::Wrapper);
        let (kind, word) = if is_rust_union { (TypeKind::Union, "union") } else { (TypeKind::Struct, "struct") };
        let text = format!("{}pub {word} {} {{\n{}}}\n", self.heading(item, kind, &repr), draft.name, draft.lines);
        self.file.push(if is_rust_union { Rank::Union } else { Rank::Struct }, text);
        self.write_layout_test(&draft);
        self.write_trait_impls(&draft);
        if !draft.methods.is_empty() {
            let allow = "#[allow(unknown_lints, unnecessary_transmutes, unused_unsafe, clippy::useless_transmute)]";
            self.file.push(Rank::Impl, format!("{allow}\nimpl {} {{\n{}}}\n", draft.name, draft.methods));
        }
    }

    fn draft(&self, id: RecordId) -> Draft<'a> {
        let (entry, record) = (&self.catalog[Item::Record(id)], &self.unit.records[id]);
        Draft {
            id,
            name: entry.name.clone(),
            kind: if record.is_union { TypeKind::Union } else { TypeKind::Struct },
            visibility: entry.annotations.visibility.unwrap_or(self.style.visibility),
            union_form: (record.is_union && self.plan.arrangements[id].is_some()).then(|| self.union_form(id)),
            names: Namespace::of_members(Language::Rust),
            method_names: Namespace::of_members(Language::Rust),
            counts: [0; 3],
            lines: String::new(),
            methods: String::new(),
            parts: Vec::new(),
        }
    }

    fn add_members(&self, draft: &mut Draft<'a>, arrangement: &Arrangement<'a>) {
        let layout = arrangement.layout;
        if self.is_bytes(draft.id) {
            _ = writeln!(draft.lines, "    pub _bindgen_opaque_blob: {},", self.bytes(layout, false));
            return;
        }
        if self.has_align_member(draft.id, arrangement) {
            _ = writeln!(draft.lines, "    pub _bindgen_align: [u{}; 0],", layout.align * 8);
        }
        let (is_packed, mut end, mut needs_padding) = (self.packing(draft.id).is_some(), 0, false);
        let shows_padding = self.shows_padding(arrangement);
        for slot in &arrangement.slots {
            let is_bits = matches!(slot.content, Content::Bits(_));
            if matches!(slot.content, Content::Padding) {
                needs_padding = true;
                continue;
            }
            if std::mem::take(&mut needs_padding) || (shows_padding && (is_bits || !is_packed)) {
                self.add_padding(draft, slot.offset.saturating_sub(end), 1);
            }
            self.add_slot(draft, slot);
            end = end.max(slot.offset + slot.size);
        }
        let last = arrangement.slots.iter().rfind(|slot| !matches!(slot.content, Content::Padding));
        let ends_in_bits = last.is_some_and(|slot| matches!(slot.content, Content::Bits(_)));
        let rest = layout.size - end;
        match draft.union_form {
            Some(UnionForm::Wrapper) => {
                _ = writeln!(draft.lines, "    pub bindgen_union_field: {},", self.bytes(layout, false));
            }
            Some(_) if needs_padding => self.add_padding(draft, layout.size, 1),
            None if shows_padding => self.add_padding(draft, rest, 1),
            None if needs_padding || ends_in_bits => {
                let most = if is_packed { 1 } else { layout.align.min(self.unit.target.pointer) };
                self.add_padding(draft, rest, (1 << rest.trailing_zeros().min(3)).min(most));
            }
            _ => {}
        }
    }

    /// Padding beside a float would move that to an integer register, if the record is passed in any.
    fn shows_padding(&self, arrangement: &Arrangement<'_>) -> bool {
        self.style.explicit_padding && !(arrangement.holds.floats && self.plan.fits_registers(arrangement.layout.size))
    }

    fn add_padding(&self, draft: &mut Draft<'a>, size: u64, align: u64) {
        if size > 0 {
            // Such bytes would bring `repr(align)`, which no packed record may hold.
            let align = if needs_aligned_bytes(align) { 1 } else { align };
            let (name, ty) = (draft.number(2, "__bindgen_padding_", 0), self.bytes(Layout { size, align }, false));
            _ = writeln!(draft.lines, "    {}{name}: {ty},", keyword(draft.visibility));
        }
    }

    fn add_slot(&self, draft: &mut Draft<'a>, slot: &Slot<'a>) {
        match &slot.content {
            Content::Member(field) => self.add_member(draft, field, slot.offset, false),
            Content::Unaligned(field) => self.add_member(draft, field, slot.offset, true),
            Content::Bits(run) => {
                let name = draft.number(1, "_bitfield_", 1);
                let unit = format!("{}<[u8; {}usize]>", self.helper(Helper::BitFields), slot.size);
                let visibility = self.add_bit_fields(draft, run, slot, &name, &unit);
                _ = writeln!(draft.lines, "    {}{name}: {},", keyword(visibility), self.in_union(draft, unit));
            }
            Content::Hidden | Content::Padding => self.add_padding(draft, slot.size, 1),
        }
    }

    fn add_member(&self, draft: &mut Draft<'a>, field: &Field, offset: u64, is_unaligned: bool) {
        let name = match self.member_name(draft, field) {
            Some(name) => draft.names.claim(name).into_owned(),
            None => draft.number(0, &self.style.anonymous_prefix, 1),
        };
        let mut ty = match self.unit.shape(field.ty) {
            Shape::Array(element, Length::Absent | Length::Fixed(0)) if draft.union_form.is_none() => {
                format!("{}<{}>", self.helper(Helper::IncompleteArray), self.spell(element))
            }
            _ => self.spell_named(field.ty, &name),
        };
        if is_unaligned {
            ty = format!("{}<{ty}>", self.helper(Helper::Unaligned));
        }
        let ty = self.in_union(draft, ty);
        let site = self.unit.records[draft.id].site.and(field.name).map(|_| field.site);
        let (notes, member) = (self.annotator.at(site), self.member(draft, &name, field));
        let visibility = keyword(self.member_visibility(draft, &member, &notes));
        let attributes: String =
            self.member_attributes(&member, &notes).iter().map(|it| format!("    #[{it}]\n")).collect();
        _ = writeln!(draft.lines, "{}{attributes}    {visibility}{name}: {ty},", self.doc(site, 1));
        let accessors = notes.accessors.or(self.catalog[Item::Record(draft.id)].annotations.accessors);
        draft.add_accessors(&name, &ty, accessors.unwrap_or(Accessors::None));
        draft.parts.push(Part { name, ty: field.ty, offset: Some(offset), is_wrapped: is_unaligned });
    }

    fn in_union(&self, draft: &Draft<'_>, ty: String) -> String {
        match draft.union_form {
            None | Some(UnionForm::Plain) => ty,
            Some(UnionForm::ManuallyDrop) => format!("{}::mem::ManuallyDrop<{ty}>", self.rules.std),
            Some(UnionForm::Wrapper) => format!("{}<{ty}>", self.helper(Helper::UnionField)),
        }
    }

    pub(super) fn member<'m>(&'m self, draft: &'m Draft<'_>, name: &'m str, field: &Field) -> Member<'m> {
        Member { parent: &draft.name, parent_kind: draft.kind, name, type_name: self.type_name(field.ty) }
    }

    /// Its name, which may still be a keyword.
    pub(super) fn plain_member_name(&self, draft: &Draft<'_>, field: &Field) -> Option<String> {
        // The names in the built-in headers are not clang's.
        let name = match (self.catalog[Item::Record(draft.id)].c_name.as_str(), self.header.text(field.name?)) {
            ("max_align_t" | "struct_max_align_t", "__integer") => "__clang_max_align_nonce1",
            ("max_align_t" | "struct_max_align_t", "__real") => "__clang_max_align_nonce2",
            ("atomic_flag" | "struct_atomic_flag", "__is_set") => "_Value",
            (_, name) => name,
        };
        Some(self.rules.hooks.member_name(&self.member(draft, name, field)).unwrap_or_else(|| name.to_owned()))
    }

    fn member_name(&self, draft: &Draft<'_>, field: &Field) -> Option<String> {
        self.plain_member_name(draft, field).map(|name| identifier(&name).into_owned())
    }

    pub(super) fn member_visibility(&self, draft: &Draft<'_>, member: &Member<'_>, notes: &Annotations) -> Visibility {
        self.rules.hooks.member_visibility(member).or(notes.visibility).unwrap_or(draft.visibility)
    }

    pub(super) fn member_attributes(&self, member: &Member<'_>, notes: &Annotations) -> Vec<String> {
        notes.attributes.iter().cloned().chain(self.rules.hooks.member_attributes(member)).collect()
    }
}

impl Draft<'_> {
    /// The next name of a kind that is numbered from `first`.
    fn number(&mut self, kind: usize, prefix: &str, first: usize) -> String {
        self.counts[kind] += 1;
        self.names.claim(format!("{prefix}{}", first + self.counts[kind] - 1)).into_owned()
    }

    fn add_accessors(&mut self, name: &str, ty: &str, accessors: Accessors) {
        let safety = if accessors == Accessors::BothUnsafe { "unsafe " } else { "" };
        let forms: &[_] = match accessors {
            Accessors::None => &[],
            Accessors::ReadOnly => &[("", "&")],
            Accessors::Both | Accessors::BothUnsafe => &[("", "&"), ("_mut", "&mut ")],
        };
        for (suffix, borrow) in forms {
            let heading = format!("pub {safety}fn get_{name}{suffix}({borrow}self) -> {borrow}{ty}");
            self.add_method("", &heading, &format!("{borrow}self.{name}"));
        }
    }

    pub(super) fn add_method(&mut self, doc: &str, heading: &str, body: &str) {
        _ = writeln!(self.methods, "{doc}    #[inline]\n    {heading} {{\n        {body}\n    }}");
    }
}
