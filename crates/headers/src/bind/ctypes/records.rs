//! Structs and unions. Each is a class that declares its members, and later a definition that lays them out.

use serde::Serialize;

use super::spelling::Pointer;
use super::{Writer, docstring, lengths};
use crate::bind::names::Namespace;
use crate::bind::records::{Content, Slot};
use crate::bind::{Language, Name};
use lockstep_c::unit::{self, Integer, Length, RecordId, Shape};

#[derive(Serialize)]
pub(super) struct Class<'a> {
    doc: Vec<String>,
    pub(super) name: &'a str,
    base: &'static str,
    members: Vec<Declared<'a>>,
    /// Set if it is more than ctypes can give.
    alignment: Option<u64>,
}

#[derive(Serialize)]
struct Declared<'a> {
    doc: Vec<String>,
    name: Name<'a>,
    hint: String,
}

#[derive(Serialize)]
pub(super) struct Record<'a> {
    name: &'a str,
    size: u64,
    align: u64,
    pack: Option<u64>,
    fields: Vec<Field<'a>>,
    /// Statements for the members that ctypes alone would read or write wrongly.
    adjustments: Vec<String>,
}

#[derive(Serialize)]
struct Field<'a> {
    name: Name<'a>,
    ty: String,
}

/// A member that Python can reach, in a record or in one of its anonymous members.
struct Member<'a> {
    name: Name<'a>,
    field: &'a unit::Field,
    bit_offset: u64,
    /// The member that holds its length.
    length: Option<Name<'a>>,
}

impl<'a> Writer<'a> {
    pub(super) fn classes(&self) -> Vec<Class<'a>> {
        let (plan, unit) = (self.plan, self.plan.unit);
        let mut handles: Vec<_> = self.strings.handles.iter().copied().collect();
        handles.sort_unstable();
        let handles = handles.into_iter().filter_map(|id| {
            let (name, doc) = (plan.typedef_names[id].as_deref()?, docstring(plan, unit.typedefs[id].site));
            Some(Class { doc, name, base: "ctypes.c_char_p", members: Vec::new(), alignment: None })
        });
        handles.chain((0..unit.records.len()).filter_map(|id| self.class_of(id))).collect()
    }

    fn class_of(&self, id: RecordId) -> Option<Class<'a>> {
        let (plan, record) = (self.plan, &self.plan.unit.records[id]);
        let name = plan.record_names[id].as_deref()?;
        let declare = |Member { name, field, .. }| {
            let doc = docstring(plan, record.site.and(Some(field.site)));
            Declared { doc, name, hint: self.member_hint(field) }
        };
        let given = plan.arrangements[id].as_ref().map(|arrangement| arrangement.layout.align);
        Some(Class {
            doc: docstring(plan, record.site),
            name,
            base: if record.is_union { "_py_Union" } else { "_py_Structure" },
            members: self.members(id).into_iter().map(declare).collect(),
            alignment: record.layout.map(|layout| layout.align).filter(|wanted| given.is_some_and(|it| it < *wanted)),
        })
    }

    fn member_hint(&self, field: &unit::Field) -> String {
        let (read, written) = (self.read_hint(field.ty), self.write_hint(field.ty));
        match field.width {
            Some(_) => "int".to_owned(),
            None if self.is_flexible(field) => self.object_hint(field.ty),
            None if read == written => read,
            None => format!("_py_Field[{read}, {written}]"),
        }
    }

    fn is_flexible(&self, field: &unit::Field) -> bool {
        matches!(self.plan.unit.resolved(field.ty), Shape::Array(_, Length::Absent | Length::Fixed(0)))
    }

    fn slots(&self, id: RecordId) -> &'a [Slot<'a>] {
        self.plan.arrangements[id].as_ref().map_or(&[], |arrangement| &arrangement.slots)
    }

    /// The name of each slot that is a named member.
    fn slot_names(&self, id: RecordId, names: &mut Namespace<'a>) -> Vec<Option<Name<'a>>> {
        let name = |slot: &Slot<'a>| Some(names.claim(self.plan.header.text(whole_field(slot)?.name?)));
        self.slots(id).iter().map(name).collect()
    }

    fn members(&self, id: RecordId) -> Vec<Member<'a>> {
        let (mut names, mut members) = (Namespace::of_members(Language::Ctypes), Vec::new());
        let (slots, slot_names) = (self.slots(id), self.slot_names(id, &mut names));
        let item = |field: &unit::Field| lengths::Item { name: field.name, ty: field.ty };
        let nothing = lengths::Item { name: None, ty: Integer::Char.into() };
        let items: Vec<_> = slots.iter().map(|slot| whole_field(slot).map_or(nothing, item)).collect();
        for (index, slot) in slots.iter().enumerate() {
            match (&slot.content, whole_field(slot), &slot_names[index]) {
                (Content::Bits(run), ..) => members.extend(run.iter().filter_map(|&field| {
                    let name = names.claim(self.plan.header.text(field.name?));
                    Some(Member { name, field, bit_offset: field.bit_offset, length: None })
                })),
                (_, Some(field), Some(name)) => {
                    let length = self.length_slot(id, &items, index).and_then(|at| slot_names[at].clone());
                    members.push(Member { name: name.clone(), field, bit_offset: field.bit_offset, length });
                }
                (_, Some(field), None) => {
                    let Shape::Record(inner) = self.plan.unit.resolved(field.ty) else { continue };
                    let moved = |it: Member<'a>| Member { bit_offset: it.bit_offset + field.bit_offset, ..it };
                    members.extend(self.members(inner).into_iter().map(moved));
                }
                _ => {}
            }
        }
        members
    }

    /// The slot that holds the length of the string in the slot at `index`. A bare `len` before it may be anything's.
    fn length_slot(&self, id: RecordId, items: &[lengths::Item], index: usize) -> Option<usize> {
        let is_plain =
            !self.plan.unit.records[id].is_union && self.strings.handle(self.plan, items[index].ty).is_none();
        let [length] = lengths::of_item(self.plan, items, index)[..] else { return None };
        let is_named_after_it =
            || items[length].name.is_some_and(|name| self.plan.header.text(name).len() > "length".len());
        (is_plain && (length > index || is_named_after_it())).then_some(length)
    }

    pub(super) fn record(&self, id: RecordId) -> Option<Record<'a>> {
        let (arrangement, name) = (self.plan.arrangements[id].as_ref()?, self.plan.record_name(id));
        let (layout, names) = (arrangement.layout, self.slot_names(id, &mut Namespace::of_members(Language::Ctypes)));
        let slots = arrangement.slots.iter().zip(names).enumerate();
        let mut fields: Vec<_> = slots.map(|(index, (slot, name))| self.field(index, slot, name)).collect();
        if arrangement.is_raised {
            let element =
                if layout.align == 16 { "c_longdouble".to_owned() } else { format!("c_uint{}", layout.align * 8) };
            fields.push(Field { name: "(alignment)".into(), ty: format!("ctypes.{element} * 0") });
        }
        let adjustments = self.members(id).iter().filter_map(|member| self.adjustment(name, member)).collect();
        Some(Record { name, size: layout.size, align: layout.align, pack: arrangement.pack, fields, adjustments })
    }

    fn field(&self, index: usize, slot: &Slot<'a>, name: Option<Name<'a>>) -> Field<'a> {
        // An anonymous member's fields become its parent's, so an invented name must be one that C cannot have.
        let invented = |what: &str| Name::from(format!("({what} {index})"));
        let bytes = |what| Field { name: invented(what), ty: format!("ctypes.c_ubyte * {}", slot.size) };
        let name = name.unwrap_or_else(|| invented("anonymous"));
        match slot.content {
            Content::Member(field) => Field { name, ty: self.spell(field.ty) },
            Content::Unaligned(field) => {
                Field { name: invented("unaligned"), ty: format!("_unaligned(\"{name}\", {})", self.spell(field.ty)) }
            }
            Content::Bits(_) => bytes("bits"),
            Content::Hidden => bytes("opaque"),
            Content::Padding => bytes("padding"),
        }
    }

    fn adjustment(&self, record: &str, Member { name, field, bit_offset, length }: &Member<'_>) -> Option<String> {
        let unit = self.plan.unit;
        let (helper, more) = match (field.width, length, self.enums.class(self.plan, field.ty)) {
            (Some(width), ..) => {
                let is_signed = if unit.is_signed(unit.integer(field.ty)?) { "True" } else { "False" };
                ("bits", format!(", {bit_offset}, {width}, signed={is_signed}"))
            }
            (_, Some(length), _) => {
                let is_said = lengths::zero_ends_at_nul(self.plan, field.site);
                ("text_member", format!(", \"{length}\"{}", if is_said { ", zero_ends_at_nul=True" } else { "" }))
            }
            _ if self.is_text(field.ty) => ("text_member", String::new()),
            _ if self.takes_buffer(field.ty) && matches!(self.as_pointer(field.ty), Some(Pointer::To(_))) => {
                ("buffer_member", if self.points_to_const(field.ty) { ", const=True" } else { "" }.to_owned())
            }
            (.., Some(members)) => ("enum_member", format!(", {members}")),
            _ if self.is_flexible(field) => ("flexible_member", String::new()),
            _ if matches!(self.as_pointer(field.ty), Some(Pointer::Function(_))) => ("callback_member", String::new()),
            _ => return None,
        };
        Some(format!("_py_{helper}({record}, \"{name}\"{more})"))
    }
}

/// The member that a slot holds, unless it is for bit-fields or for what is left out.
fn whole_field<'a>(slot: &Slot<'a>) -> Option<&'a unit::Field> {
    match slot.content {
        Content::Member(field) | Content::Unaligned(field) => Some(field),
        _ => None,
    }
}
