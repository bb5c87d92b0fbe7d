//! The model of the ctypes template.

use lockstep_core::{Diagnostic, Template};
use serde::Serialize;

use super::names::Namespace;
use super::records::{Arrangement, Content};
use super::{Language, Name, Plan, bytes_literal, standard_integer};
use crate::unit::{self, CONST, Data, Integer, Item, Length, Object, Real, RecordId, Shape, Type, Value};

/// The 128-bit integers, which follow these, have no counterpart.
const INTEGERS: [&str; 12] = [
    "c_bool",
    "c_char",
    "c_byte",
    "c_ubyte",
    "c_short",
    "c_ushort",
    "c_int",
    "c_uint",
    "c_long",
    "c_ulong",
    "c_longlong",
    "c_ulonglong",
];

#[derive(Serialize)]
struct Module<'a> {
    header: &'a str,
    platform: &'static str,
    is_big_endian: bool,
    has_bit_fields: bool,
    has_unaligned: bool,
    has_complex: bool,
    classes: Vec<Class<'a>>,
    /// Each comes after what it contains.
    definitions: Vec<Definition<'a>>,
    constants: Vec<Assignment<'a>>,
    functions: Vec<External<'a>>,
    variables: Vec<External<'a>>,
    unbound_macros: Vec<String>,
}

#[derive(Serialize)]
struct Class<'a> {
    doc: Vec<String>,
    name: &'a str,
    base: &'static str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Definition<'a> {
    Alias(Assignment<'a>),
    Record(Record<'a>),
}

#[derive(Serialize)]
struct Assignment<'a> {
    doc: Vec<String>,
    name: &'a str,
    value: String,
}

#[derive(Serialize)]
struct Record<'a> {
    name: &'a str,
    size: u64,
    align: u64,
    pack: Option<u64>,
    anonymous: Vec<Name<'a>>,
    fields: Vec<Field<'a>>,
    bit_fields: Vec<BitField<'a>>,
}

#[derive(Serialize)]
struct Field<'a> {
    doc: Vec<String>,
    name: Name<'a>,
    ty: String,
}

#[derive(Serialize)]
struct BitField<'a> {
    doc: Vec<String>,
    name: Name<'a>,
    offset: u64,
    width: u64,
    is_signed: bool,
}

#[derive(Serialize)]
struct External<'a> {
    doc: Vec<String>,
    name: &'a str,
    /// A string literal.
    symbol: String,
    /// A variable's type, or a function's result and then its parameters.
    types: Vec<String>,
}

pub(super) fn render(plan: &Plan<'_>) -> Result<String, Diagnostic> {
    let unit = plan.unit;
    let classes = unit.records.iter().zip(&plan.record_names).filter_map(|(record, name)| {
        Some(Class {
            name: name.as_deref()?,
            doc: plan.doc(record.site),
            base: if record.is_union { "Union" } else { "Structure" },
        })
    });
    let enums = unit.enums.iter().zip(&plan.enum_names).filter_map(|(found, name)| {
        Some(Definition::Alias(Assignment {
            name: name.as_deref()?,
            doc: plan.doc(found.site),
            value: spell(plan, found.underlying?.into()),
        }))
    });
    let others = unit.items.iter().filter_map(|&item| match item {
        Item::Record(id) => Some(Definition::Record(record(plan, id, plan.arrangements[id].as_ref()?))),
        Item::Typedef(id) => {
            let (name, typedef) = (plan.typedef_names[id].as_deref()?, &unit.typedefs[id]);
            Some(Definition::Alias(Assignment {
                name,
                doc: plan.doc(typedef.site),
                value: spell(plan, typedef.target),
            }))
        }
        Item::Enum(_) => None,
    });
    let constants = plan.constants.iter().map(|(name, each)| Assignment {
        doc: plan.doc(each.site),
        name,
        value: literal(plan, each.value),
    });
    let externals = |are_functions: bool| {
        let chosen = plan.objects.iter().filter(|(_, object)| plan.signature(object).is_some() == are_functions);
        chosen.map(|(name, object)| external(plan, name, object)).collect()
    };
    let slots = || plan.arrangements.iter().flatten().flat_map(|arrangement| &arrangement.slots);
    let module = Module {
        header: &plan.header.file_name,
        platform: unit.target.name(),
        is_big_endian: unit.target.big_endian,
        has_bit_fields: slots().any(|slot| matches!(slot.content, Content::Bits(_))),
        has_unaligned: slots().any(|slot| matches!(slot.content, Content::Unaligned(_))),
        has_complex: unit.has_complex(),
        classes: classes.collect(),
        definitions: enums.chain(others).collect(),
        constants: constants.collect(),
        functions: externals(true),
        variables: externals(false),
        unbound_macros: super::in_lines(plan.unbound_macros()),
    };
    Template::built_in("ctypes.jinja", lockstep_templates::headers::CTYPES).render(&module)
}

fn record<'a>(plan: &'a Plan<'a>, id: RecordId, arrangement: &Arrangement<'a>) -> Record<'a> {
    let (unit, layout) = (plan.unit, arrangement.layout);
    let doc = |field: &unit::Field| plan.doc(unit.records[id].site.and(Some(field.site)));
    let mut members = Namespace::of_members(Language::Ctypes);
    let (mut fields, mut anonymous) = (Vec::new(), Vec::new());
    for (index, slot) in arrangement.slots.iter().enumerate() {
        // An anonymous member's fields become its parent's, so an invented name must be one that C cannot have.
        let invented = |what: &str| Name::from(format!("({what} {index})"));
        let bytes =
            |what| Field { doc: Vec::new(), name: invented(what), ty: format!("ctypes.c_ubyte * {}", slot.size) };
        fields.push(match slot.content {
            Content::Member(field) | Content::Unaligned(field) => {
                let mut name =
                    field.name.map_or_else(|| invented("anonymous"), |name| members.claim(plan.header.text(name)));
                let (mut ty, is_unaligned) = (spell(plan, field.ty), matches!(slot.content, Content::Unaligned(_)));
                if is_unaligned {
                    (ty, name) = (format!("_unaligned(\"{name}\", {ty})"), invented("unaligned"));
                }
                if is_unaligned || field.name.is_none() {
                    anonymous.push(name.clone());
                }
                Field { doc: doc(field), name, ty }
            }
            Content::Bits(_) => bytes("bits"),
            Content::Hidden => bytes("opaque"),
            Content::Padding => bytes("padding"),
        });
    }
    if arrangement.is_raised {
        let element =
            if layout.align == 16 { "c_longdouble".to_owned() } else { format!("c_uint{}", layout.align * 8) };
        fields.push(Field { doc: Vec::new(), name: "(alignment)".into(), ty: format!("ctypes.{element} * 0") });
    }
    let visible = if unit.records[id].swaps_bytes || plan.header.blocks(Item::Record(id)) {
        Vec::new()
    } else {
        unit.members(id)
    };
    let bit_fields = visible.into_iter().filter_map(|(field, offset)| {
        let (width, is_signed) = (field.width?, unit.is_signed(unit.integer(field.ty)?));
        Some(BitField { doc: doc(field), name: members.claim(plan.header.text(field.name?)), offset, width, is_signed })
    });
    let (name, bit_fields) = (plan.record_name(id), bit_fields.collect());
    Record { name, size: layout.size, align: layout.align, pack: arrangement.pack, anonymous, fields, bit_fields }
}

fn external<'a>(plan: &Plan<'_>, name: &'a str, object: &Object) -> External<'a> {
    let variable = || vec![spell(plan, plan.unit.linkages[object.linkage].ty)];
    let types = plan.signature(object).map_or_else(variable, |signature| signature_types(plan, signature, argument));
    // Python reads JSON's strings alike.
    External {
        doc: plan.doc(object.site),
        name,
        symbol: serde_json::Value::from(plan.header.symbol(object)).to_string(),
        types,
    }
}

fn signature_types(
    plan: &Plan<'_>,
    signature: &unit::Signature,
    parameter: fn(&Plan<'_>, Type) -> String,
) -> Vec<String> {
    let parameters = signature.parameters.iter().map(|each| parameter(plan, plan.passed_type(each.ty)));
    [spell(plan, signature.returns)].into_iter().chain(parameters).collect()
}

/// ctypes alone would refuse `None` for a callback, and `bytes` for a `const unsigned char *`.
fn argument(plan: &Plan<'_>, ty: Type) -> String {
    let (unit, spelling) = (plan.unit, spell(plan, ty));
    let Shape::Pointer(target) = unit.resolved(ty) else { return spelling };
    match unit.resolved(target) {
        Shape::Function(_) => format!("_Either({spelling}, None)"),
        Shape::Integer(Integer::SignedChar | Integer::UnsignedChar) if unit.resolve(target).qualifiers & CONST != 0 => {
            format!("_Either({spelling}, b\"\")")
        }
        _ => spelling,
    }
}

/// A type that the plan has no obstacle to.
fn spell(plan: &Plan<'_>, ty: Type) -> String {
    let unit = plan.unit;
    let built_in = |name: &str| format!("ctypes.{name}");
    match plan.shape(ty) {
        Shape::Integer(integer) => built_in(INTEGERS[integer as usize]),
        Shape::Real(Real::Float) => built_in("c_float"),
        Shape::Real(Real::Double) => built_in("c_double"),
        Shape::Real(_) => built_in("c_longdouble"),
        Shape::Complex(part) if unit.resolved(part) == Shape::Real(Real::Float) => "_complex_float".to_owned(),
        Shape::Complex(_) => "_complex_double".to_owned(),
        Shape::Atomic(inner) => spell(plan, inner),
        Shape::Pointer(target) => pointer(plan, target),
        Shape::Array(element, Length::Fixed(length)) => format!("{} * {length}", spell(plan, element)),
        Shape::Array(element, _) => format!("{} * 0", spell(plan, element)),
        Shape::Function(index) => {
            format!("ctypes.CFUNCTYPE({})", signature_types(plan, &unit.signatures[index], spell).join(", "))
        }
        Shape::Record(id) => plan.record_name(id).to_owned(),
        Shape::Enum(id) => match &plan.enum_names[id] {
            Some(name) => name.to_string(),
            None => spell(plan, unit.integer(ty).unwrap_or(Integer::Int).into()),
        },
        Shape::Typedef(id) => match standard_integer(plan.header, id) {
            Some((_, name)) => built_in(name),
            None => plan.typedef_names[id].as_deref().expect("a stand-in is standard or declared").to_owned(),
        },
        Shape::Block(_) => built_in("c_void_p"),
        Shape::Void | Shape::Vector(..) | Shape::BitInt { .. } | Shape::SizedPointer(..) | Shape::Unknown(_) => {
            "None".to_owned()
        }
    }
}

/// `c_char_p` turns a result into `bytes` and loses its address, so it does not serve for a `char *` that may need freeing.
fn pointer(plan: &Plan<'_>, target: Type) -> String {
    let unit = plan.unit;
    let is_char = |ty| unit.resolved(ty) == Shape::Integer(Integer::Char);
    match unit.resolved(target) {
        shape if shape == Shape::Void || plan.obstacle(target).is_some() => "ctypes.c_void_p".to_owned(),
        Shape::Function(_) => spell(plan, target),
        _ if is_char(target) && unit.resolve(target).qualifiers & CONST != 0 => "ctypes.c_char_p".to_owned(),
        Shape::Pointer(inner) if is_char(inner) => "ctypes.POINTER(ctypes.c_char_p)".to_owned(),
        _ => format!("ctypes.POINTER({})", spell(plan, target)),
    }
}

fn literal(plan: &Plan<'_>, value: Value) -> String {
    match (value.data, plan.unit.integer(value.ty)) {
        (Data::Text(index), _) => bytes_literal(&plan.unit.strings[index]),
        (Data::Integer(number), Some(Integer::UnsignedInt128)) => (number as u128).to_string(),
        (Data::Integer(number), Some(_)) => number.to_string(),
        (Data::Integer(address), None) => format!("ctypes.cast({address:#x}, {})", spell(plan, value.ty)),
        (Data::Real(number), _) if number.is_finite() => format!("{number:?}"),
        (Data::Real(number), _) => format!("_builtins.float(\"{number}\")"),
        (Data::Object(_) | Data::Unknown(..), _) => unreachable!("a constant has a known value"),
    }
}
