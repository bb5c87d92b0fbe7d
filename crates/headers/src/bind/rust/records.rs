//! A record in Rust: its definition, its `Default`, its bit-fields' methods and its layout assertions.

use std::fmt::Write;

use super::items::{Section, write_doc};
use super::types::{spell, write_type};
use crate::bind::names::Namespace;
use crate::bind::records::{Arrangement, Content, Slot};
use crate::bind::{Language, Name, Plan};
use lockstep_c::unit::{Field, Integer, Item, RecordId};

const OPAQUE_BODY: &str = " {
        _opaque: [u8; 0],
        _marker: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,
    }
";

/// The opaque records, and then the others.
pub(super) fn section(plan: &Plan<'_>, setter_argument: &str) -> Section {
    let mut section = Section::default();
    let defined = || plan.record_names.iter().enumerate().filter(|&(id, _)| !plan.is_supplied(Item::Record(id)));
    let named = || defined().filter_map(|(id, name)| Some((id, name.as_deref()?)));
    for (id, name) in named().filter(|&(id, _)| plan.arrangements[id].is_none()) {
        section.text.push('\n');
        write_doc(plan, plan.unit.records[id].site, "    ", &mut section.text);
        section.text.extend(["    #[repr(C)]\n    pub struct ", name, OPAQUE_BODY]);
        section.end_item(name, 0);
    }
    for (id, name) in named() {
        let Some(arrangement) = &plan.arrangements[id] else { continue };
        let record = Record { plan, id, name, arrangement, members: member_names(plan, &arrangement.slots) };
        record.write_definition(&mut section.text);
        section.end_item(name, 0);
        record.write_default(&mut section.text);
        section.end_item(name, 1);
        if record.write_bit_fields(setter_argument, &mut section.text) {
            section.end_item(name, 2);
        }
        record.write_assertions(&mut section.text);
        section.end_item(name, 3);
    }
    section
}

/// One for each slot. The members that C names choose before those that are invented.
fn member_names<'a>(plan: &Plan<'a>, slots: &[Slot<'_>]) -> Vec<Name<'a>> {
    let (mut members, mut counts) = (Namespace::of_members(Language::Rust), [0; 4]);
    let given = slots.iter().map(|slot| match slot.content {
        Content::Member(field) | Content::Unaligned(field) => {
            field.name.map(|name| members.claim(plan.header.text(name)))
        }
        _ => None,
    });
    let given: Vec<Option<Name<'a>>> = given.collect();
    let mut invent = |slot: &Slot<'_>| {
        let (count, stem) = match slot.content {
            Content::Member(_) | Content::Unaligned(_) => (&mut counts[0], "anon"),
            Content::Bits(_) => (&mut counts[1], "_bits"),
            Content::Hidden => (&mut counts[2], "_opaque"),
            Content::Padding => (&mut counts[3], "_padding"),
        };
        *count += 1;
        members.claim(format!("{stem}{count}"))
    };
    slots.iter().zip(given).map(|(slot, name)| name.unwrap_or_else(|| invent(slot))).collect()
}

struct Record<'a> {
    plan: &'a Plan<'a>,
    id: RecordId,
    name: &'a str,
    arrangement: &'a Arrangement<'a>,
    members: Vec<Name<'a>>,
}

impl Record<'_> {
    fn is_union(&self) -> bool {
        self.plan.unit.records[self.id].is_union
    }

    fn slots(&self) -> impl Iterator<Item = (&Slot<'_>, &str)> {
        self.arrangement.slots.iter().zip(self.members.iter().map(|name| &**name))
    }

    /// The members of the compiler's own records have no place, and so no comment.
    fn write_member_doc(&self, field: &Field, out: &mut String) {
        write_doc(self.plan, self.plan.unit.records[self.id].site.and(Some(field.site)), "        ", out);
    }

    fn write_definition(&self, out: &mut String) {
        let (plan, arrangement) = (self.plan, self.arrangement);
        out.push('\n');
        write_doc(plan, plan.unit.records[self.id].site, "    ", out);
        _ = match arrangement.pack {
            Some(1) => writeln!(out, "    #[repr(C, packed)]"),
            Some(pack) => writeln!(out, "    #[repr(C, packed({pack}))]"),
            None if arrangement.is_raised => writeln!(out, "    #[repr(C, align({}))]", arrangement.layout.align),
            None => writeln!(out, "    #[repr(C)]"),
        };
        out.extend(["    #[derive(Clone, Copy", if arrangement.holds.union { "" } else { ", Debug" }, ")]\n"]);
        out.extend(["    pub ", if self.is_union() { "union " } else { "struct " }, self.name, " {\n"]);
        for (slot, name) in self.slots() {
            if let Content::Member(field) | Content::Unaligned(field) = slot.content {
                self.write_member_doc(field, out);
            }
            out.extend(["        pub ", name, ": "]);
            match slot.content {
                Content::Member(field) => write_type(plan, field.ty, out),
                Content::Unaligned(field) => out.extend(["support::Unaligned<", &spell(plan, field.ty), ">"]),
                Content::Bits(_) | Content::Hidden | Content::Padding => _ = write!(out, "[u8; {}]", slot.size),
            }
            out.push_str(",\n");
        }
        out.push_str("    }\n");
    }

    fn write_default(&self, out: &mut String) {
        out.extend(["    impl core::default::Default for ", self.name, " {\n"]);
        out.push_str("        fn default() -> Self { unsafe { core::mem::zeroed() } }\n    }\n");
    }

    /// Gives whether it has any. Getters choose their names before setters.
    fn write_bit_fields(&self, argument: &str, out: &mut String) -> bool {
        let (plan, mut methods, mut found) = (self.plan, Namespace::of_members(Language::Rust), Vec::new());
        for (slot, storage) in self.slots() {
            let Content::Bits(run) = &slot.content else { continue };
            found.extend(run.iter().filter_map(|&field| {
                let (c_name, integer) = (plan.header.text(field.name?), plan.unit.integer(field.ty)?);
                let place = format!("{}, {}", field.bit_offset - slot.offset * 8, field.width?);
                Some((field, c_name, methods.claim(c_name), integer, storage, place))
            }));
        }
        if found.is_empty() {
            return false;
        }
        let (qualifier, open, close) = if self.is_union() { ("unsafe ", "unsafe { ", " }") } else { ("", "", "") };
        out.extend(["    impl ", self.name, " {\n"]);
        for (field, c_name, getter, integer, storage, place) in found {
            let (ty, setter) = (spell(plan, field.ty), methods.claim(format!("set_{c_name}")));
            let (signed, convert) =
                (plan.unit.is_signed(integer), if integer == Integer::Bool { "!= 0" } else { "as _" });
            self.write_member_doc(field, out);
            _ = writeln!(out, "        pub {qualifier}fn {getter}(&self) -> {ty} {{");
            _ = writeln!(out, "            support::bits({open}&self.{storage}{close}, {place}, {signed}) {convert}");
            _ = writeln!(out, "        }}\n        pub {qualifier}fn {setter}(&mut self, {argument}: {ty}) {{");
            _ = writeln!(
                out,
                "            support::set_bits({open}&mut self.{storage}{close}, {place}, {argument} as u128)"
            );
            out.push_str("        }\n");
        }
        out.push_str("    }\n");
        true
    }

    fn write_assertions(&self, out: &mut String) {
        let (name, layout) = (self.name, self.arrangement.layout);
        out.push_str("    const _: () = {\n");
        _ = writeln!(out, "        assert!(core::mem::size_of::<{name}>() == {});", layout.size);
        _ = writeln!(out, "        assert!(core::mem::align_of::<{name}>() == {});", layout.align);
        for (slot, member) in self.slots() {
            _ = writeln!(out, "        assert!(core::mem::offset_of!({name}, {member}) == {});", slot.offset);
        }
        out.push_str("    };\n");
    }
}
