//! The model of the Rust template.

mod types;

use std::borrow::Cow;

use lockstep_core::language::rust::doc_comment;
use lockstep_core::{Diagnostic, Template};
use serde::Serialize;

use self::types::spell;
use super::names::{Namespace, ascii, legal};
use super::records::{Arrangement, Content};
use super::{Language, Name, Plan};
use crate::unit::{self, CONST, Integer, Object, RecordId, Shape, Site};

#[derive(Serialize)]
struct File<'a> {
    header: &'a str,
    platform: String,
    module: Name<'a>,
    /// The parameter of a setter, which no constant may shadow.
    setter_argument: Name<'a>,
    has_bit_fields: bool,
    has_unaligned: bool,
    has_complex: bool,
    constants: Vec<Constant<'a>>,
    aliases: Vec<Alias<'a>>,
    opaque: Vec<Opaque<'a>>,
    records: Vec<Record<'a>>,
    externs: Vec<Extern<'a>>,
    unbound_macros: Vec<String>,
}

/// Whole comment lines with their indentation, or nothing. Few items have one, and a loop for each costs more than the item.
type Doc = String;

#[derive(Serialize)]
struct Constant<'a> {
    doc: Doc,
    name: &'a str,
    ty: String,
    value: String,
    is_function: bool,
}

#[derive(Serialize)]
struct Alias<'a> {
    doc: Doc,
    name: &'a str,
    ty: String,
}

#[derive(Serialize)]
struct Opaque<'a> {
    doc: Doc,
    name: &'a str,
}

#[derive(Serialize)]
struct Record<'a> {
    doc: Doc,
    name: &'a str,
    keyword: &'static str,
    repr: String,
    is_debug: bool,
    size: u64,
    align: u64,
    fields: Vec<Field<'a>>,
    bit_fields: Vec<BitField<'a>>,
}

#[derive(Serialize)]
struct Field<'a> {
    doc: Doc,
    name: Name<'a>,
    ty: String,
    offset: u64,
}

#[derive(Serialize)]
struct BitField<'a> {
    doc: Doc,
    getter: Name<'a>,
    setter: Name<'a>,
    ty: String,
    storage: Name<'a>,
    offset: u64,
    width: u64,
    is_signed: bool,
    is_bool: bool,
}

#[derive(Serialize)]
struct Extern<'a> {
    doc: Doc,
    /// A string literal.
    link_name: Option<String>,
    keyword: &'static str,
    name: &'a str,
    /// A function's parameters and result, or a variable's `: Type`.
    rest: String,
}

pub(super) fn render(plan: &mut Plan<'_>) -> Result<String, Diagnostic> {
    let setter_argument = plan.values.claim("value");
    let (plan, unit) = (&*plan, plan.unit);
    let named_records = || plan.record_names.iter().enumerate().filter_map(|(id, name)| Some((id, name.as_deref()?)));
    let records: Vec<Record<'_>> =
        named_records().filter_map(|(id, _)| Some(record(plan, id, plan.arrangements[id].as_ref()?))).collect();
    let opaque = named_records().filter(|&(id, _)| plan.arrangements[id].is_none());
    let enums = unit.enums.iter().zip(&plan.enum_names).filter_map(|(found, name)| {
        Some(Alias { name: name.as_deref()?, doc: doc(plan, found.site, 1), ty: spell(plan, found.underlying?.into()) })
    });
    let typedefs = unit.typedefs.iter().zip(&plan.typedef_names).filter_map(|(typedef, name)| {
        Some(Alias { name: name.as_deref()?, doc: doc(plan, typedef.site, 1), ty: spell(plan, typedef.target) })
    });
    let constants = plan.constants.iter().map(|(name, constant)| {
        let (ty, value, is_function) = types::constant(plan, constant);
        Constant { doc: doc(plan, constant.site, 1), name, ty, value, is_function }
    });
    let mut slots = plan.arrangements.iter().flatten().flat_map(|arrangement| &arrangement.slots);
    let file = File {
        header: &plan.header.file_name,
        platform: unit.platform.name(),
        module: legal(format!("bindings_of_{}", ascii(&plan.header.file_name)).into(), Language::Rust),
        setter_argument,
        has_bit_fields: records.iter().any(|record| !record.bit_fields.is_empty()),
        has_unaligned: slots.any(|slot| matches!(slot.content, Content::Unaligned(_))),
        has_complex: unit.has_complex(),
        constants: constants.collect(),
        aliases: enums.chain(typedefs).collect(),
        opaque: opaque.map(|(id, name)| Opaque { doc: doc(plan, unit.records[id].site, 1), name }).collect(),
        records,
        externs: plan.objects.iter().map(|(name, object)| external(plan, name, object)).collect(),
        unbound_macros: plan.unbound_macros(),
    };
    Template::built_in("rust.jinja", lockstep_templates::headers::RUST).render(&file)
}

fn record<'a>(plan: &'a Plan<'a>, id: RecordId, arrangement: &Arrangement<'a>) -> Record<'a> {
    let source = &plan.unit.records[id];
    let field_doc = |field: &unit::Field| doc(plan, source.site.and(Some(field.site)), 2);
    let (mut members, mut methods) = (Namespace::of_members(Language::Rust), Namespace::of_members(Language::Rust));
    // The members that C names choose before those that are invented.
    let given = arrangement.slots.iter().map(|slot| match slot.content {
        Content::Member(field) | Content::Unaligned(field) => {
            field.name.map(|name| members.claim(plan.header.text(name)))
        }
        _ => None,
    });
    let given: Vec<Option<Name<'a>>> = given.collect();
    let (mut fields, mut bit_fields, mut counts) = (Vec::with_capacity(given.len()), Vec::new(), [0; 4]);
    for (slot, given) in arrangement.slots.iter().zip(given) {
        let bytes = || format!("[u8; {}]", slot.size);
        let (kind, doc, ty) = match slot.content {
            Content::Member(field) => (0, field_doc(field), spell(plan, field.ty)),
            Content::Unaligned(field) => {
                (0, field_doc(field), format!("support::Unaligned<{}>", spell(plan, field.ty)))
            }
            Content::Bits(_) => (1, Doc::new(), bytes()),
            Content::Hidden => (2, Doc::new(), bytes()),
            Content::Padding => (3, Doc::new(), bytes()),
        };
        let name = given.unwrap_or_else(|| {
            counts[kind] += 1;
            members.claim(format!("{}{}", ["anon", "_bits", "_opaque", "_padding"][kind], counts[kind]))
        });
        if let Content::Bits(run) = &slot.content {
            bit_fields.extend(run.iter().filter_map(|field| {
                let (c_name, integer) = (plan.header.text(field.name?), plan.unit.integer(field.ty)?);
                Some(BitField {
                    doc: field_doc(field),
                    getter: methods.claim(c_name),
                    setter: Cow::Owned(format!("set_{c_name}")),
                    ty: spell(plan, field.ty),
                    storage: name.clone(),
                    offset: field.bit_offset - slot.offset * 8,
                    width: field.width?,
                    is_signed: plan.unit.is_signed(integer),
                    is_bool: integer == Integer::Bool,
                })
            }));
        }
        fields.push(Field { doc, name, ty, offset: slot.offset });
    }
    for bit_field in &mut bit_fields {
        bit_field.setter = methods.claim(std::mem::take(&mut bit_field.setter));
    }
    Record {
        doc: doc(plan, source.site, 1),
        name: plan.record_name(id),
        keyword: if source.is_union { "union" } else { "struct" },
        repr: match arrangement.pack {
            Some(1) => "C, packed".to_owned(),
            Some(pack) => format!("C, packed({pack})"),
            None if arrangement.is_raised => format!("C, align({})", arrangement.layout.align),
            None => "C".to_owned(),
        },
        is_debug: !arrangement.holds.union,
        size: arrangement.layout.size,
        align: arrangement.layout.align,
        fields,
        bit_fields,
    }
}

fn external<'a>(plan: &Plan<'_>, name: &'a str, object: &Object) -> Extern<'a> {
    let (ty, symbol, mut rest) = (plan.unit.linkages[object.linkage].ty, plan.header.symbol(object), String::new());
    let keyword = if let Some(signature) = plan.signature(object) {
        types::write_signature(plan, signature, &mut rest);
        "fn"
    } else {
        rest = format!(": {}", spell(plan, ty));
        let element = plan.unit.innermost(ty);
        let is_fixed =
            element.qualifiers & !unit::RESTRICT == CONST && !matches!(plan.unit.shape(element), Shape::Atomic(_));
        if is_fixed { "static" } else { "static mut" }
    };
    Extern {
        doc: doc(plan, object.site, 2),
        link_name: (symbol != name).then(|| format!("{symbol:?}")),
        keyword,
        name,
        rest,
    }
}

fn doc(plan: &Plan<'_>, site: impl Into<Option<Site>>, depth: usize) -> Doc {
    let indent = &"        "[..4 * depth];
    doc_comment(&plan.doc(site)).iter().flat_map(|line| [indent, line, "\n"]).collect()
}
