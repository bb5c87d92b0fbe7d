//! The items of one platform, as text. Platforms are merged by comparing that text, so no template lays it out.

use std::collections::BTreeMap;
use std::fmt::Write;

use lockstep_core::language::rust::doc_comment;

use super::{records, types};
use crate::bind::Plan;
use crate::bind::records::Content;
use lockstep_c::platform::Target;
use lockstep_c::unit::{CONST, Item, Object, RESTRICT, Shape, Site, Type};

/// Items of one kind, end to end.
#[derive(Default)]
pub(super) struct Section {
    pub(super) text: String,
    names: String,
    /// Where each item ends in `text` and in `names`, and its place among the items of that name.
    ends: Vec<(usize, usize, u8)>,
}

impl Section {
    /// Makes one item of the text since the last one.
    pub(super) fn end_item(&mut self, name: &str, part: u8) {
        self.names.push_str(name);
        self.ends.push((self.text.len(), self.names.len(), part));
    }

    /// Each item's name, its place among those of that name, and its text.
    pub(super) fn items(&self) -> impl Iterator<Item = (&str, u8, &str)> {
        let starts = [(0, 0, 0)].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| (&self.names[start.1..end.1], end.2, &self.text[start.0..end.0]))
    }
}

pub(in crate::bind) struct Module<'a> {
    pub(super) target: &'a Target,
    pub(super) constants: Section,
    pub(super) aliases: Section,
    pub(super) records: Section,
    /// By ABI string.
    pub(super) externs: BTreeMap<&'static str, Section>,
    pub(super) has_bit_fields: bool,
    pub(super) has_unaligned: bool,
    pub(super) has_complex: bool,
    /// It names a type that the user supplies.
    pub(super) has_supplied: bool,
    pub(super) unbound_macros: Vec<&'a str>,
}

impl<'a> Module<'a> {
    /// Whether either would do for both platforms.
    pub(in crate::bind) fn is_same_as(&self, other: &Module<'_>) -> bool {
        let [own, other_texts] = [self, other].map(|module| {
            let sections =
                [&module.constants, &module.aliases, &module.records].into_iter().chain(module.externs.values());
            sections.map(|section| &*section.text).chain(module.externs.keys().copied()).collect::<Vec<&str>>()
        });
        own == other_texts && (!self.has_bit_fields || self.target.big_endian == other.target.big_endian)
    }

    pub(in crate::bind) fn of(plan: &mut Plan<'a>) -> Self {
        // No constant may shadow it.
        let setter_argument = plan.values.claim("value");
        let (plan, unit) = (&*plan, plan.unit);
        let slots = || plan.arrangements.iter().flatten().flat_map(|arrangement| &arrangement.slots);
        Module {
            target: &unit.target,
            constants: constants(plan),
            aliases: aliases(plan),
            records: records::section(plan, &setter_argument),
            externs: externs(plan),
            has_bit_fields: slots().any(|slot| matches!(slot.content, Content::Bits(_))),
            has_unaligned: slots().any(|slot| matches!(slot.content, Content::Unaligned(_))),
            has_complex: unit.has_complex(),
            has_supplied: plan.names_supplied_type(),
            unbound_macros: plan.unbound_macros(),
        }
    }
}

pub(super) fn write_doc(plan: &Plan<'_>, site: impl Into<Option<Site>>, indent: &str, out: &mut String) {
    for line in doc_comment(&plan.doc(site)) {
        out.push_str(indent);
        out.push_str(&line);
        out.push('\n');
    }
}

fn constants(plan: &Plan<'_>) -> Section {
    let mut section = Section::default();
    for (name, constant) in &plan.constants {
        let (ty, value, is_function) = types::constant(plan, constant);
        write_doc(plan, constant.site, "    ", &mut section.text);
        section.text.extend(match is_function {
            true => ["    pub fn ", name, "() -> ", &ty, " { ", &value, " }\n"],
            false => ["    pub const ", name, ": ", &ty, " = ", &value, ";\n"],
        });
        section.end_item(name, 0);
    }
    section
}

fn aliases(plan: &Plan<'_>) -> Section {
    let (unit, mut section) = (plan.unit, Section::default());
    let enums = unit.enums.iter().zip(&plan.enum_names).enumerate();
    let enums = enums.filter(|&(id, _)| !plan.is_supplied(Item::Enum(id))).map(|(_, each)| each);
    let enums =
        enums.filter_map(|(found, name)| Some((name.as_deref()?, Some(found.site), Type::from(found.underlying?))));
    let typedefs = unit.typedefs.iter().zip(&plan.typedef_names).enumerate();
    let typedefs = typedefs.filter(|&(id, _)| !plan.is_supplied(Item::Typedef(id))).map(|(_, each)| each);
    let typedefs = typedefs.filter_map(|(typedef, name)| Some((name.as_deref()?, typedef.site, typedef.target)));
    for (name, site, ty) in enums.chain(typedefs) {
        write_doc(plan, site, "    ", &mut section.text);
        section.text.extend(["    pub type ", name, " = "]);
        types::write_type(plan, ty, &mut section.text);
        section.text.push_str(";\n");
        section.end_item(name, 0);
    }
    section
}

fn externs(plan: &Plan<'_>) -> BTreeMap<&'static str, Section> {
    let mut sections: BTreeMap<_, Section> = BTreeMap::new();
    for (name, object) in &plan.objects {
        let linked = plan.unit.signature(plan.unit.linkages[object.linkage].ty);
        let section = sections.entry(linked.map_or("C", types::abi)).or_default();
        write_extern(plan, name, object, &mut section.text);
        section.end_item(name, 0);
    }
    sections
}

fn write_extern(plan: &Plan<'_>, name: &str, object: &Object, out: &mut String) {
    let (linkage, symbol) = (&plan.unit.linkages[object.linkage], plan.header.parsed.symbol(object));
    write_doc(plan, object.site, "        ", out);
    if symbol != name {
        _ = writeln!(out, "        #[link_name = {symbol:?}]");
    }
    if let Some(signature) = plan.signature(object) {
        if linkage.must_use && plan.unit.resolved(signature.returns) != Shape::Void {
            out.push_str("        #[must_use]\n");
        }
        out.extend(["        pub fn ", name]);
        types::write_signature(plan, signature, out);
    } else {
        let element = plan.unit.innermost(linkage.ty);
        let is_fixed = element.qualifiers & !RESTRICT == CONST && !matches!(plan.unit.shape(element), Shape::Atomic(_));
        out.extend([if is_fixed { "        pub static " } else { "        pub static mut " }, name, ": "]);
        types::write_type(plan, linkage.ty, out);
    }
    out.push_str(";\n");
}
