//! A C++17 header for nlohmann/json.

use std::collections::HashSet;

use lockstep_core::language::cpp::{doc_comment, is_global, is_reserved, string_literal};
use lockstep_core::language::{Language, Renaming};
use lockstep_core::{Diagnostic, Result, Template};
use serde::Serialize;

use super::layout::{Argument, Doc, Init, Item, Layout, Limit, Presence, Shape, Slot, Ty};
use super::names::distinct;
use super::{Constant, Options, Refusals};
use crate::notation::joined;
use crate::{UnknownKeys, Value, codes, graph};

/// What the generated code itself names beside the types.
const USED_NAMES: [&str; 8] =
    ["SCHEMA_VERSION", "from_json", "json", "lockstep_wire", "nlohmann", "std", "to_json", "value"];

#[derive(Serialize)]
struct File<'a> {
    banner: &'a str,
    namespace: &'a str,
    version: Option<crate::Version>,
    constants: &'a [Constant],
    support: &'static str,
    model_support: Option<&'static str>,
    /// Each after those that it needs to be complete.
    items: Vec<Declaration<'a>>,
}

#[derive(Serialize)]
struct Declaration<'a> {
    shape: Shape,
    name: &'a str,
    /// The name in the model, as a string literal.
    label: String,
    doc: Vec<String>,
    parts: Vec<Part<'a>>,
    is_numbered: bool,
    is_open: bool,
    is_ranked: bool,
    is_plain: bool,
    is_array: bool,
    /// The key and the value of its tag.
    tag: Option<[String; 2]>,
    unknown_keys: UnknownKeys,
    /// The member that keeps unknown keys.
    extra: Option<&'a str>,
    reading_order: Vec<usize>,
}

/// A field, an arm or a variant.
#[derive(Default, Serialize)]
struct Part<'a> {
    name: &'a str,
    /// An arm's name after `get_` and `set_`.
    accessor: String,
    doc: Vec<String>,
    r#type: String,
    /// A field's or an arm's key, or a variant's stored value, as a literal.
    stored: String,
    initializer: String,
    presence: Presence,
    is_written: bool,
    read_keys: String,
    limits: Option<String>,
    /// The keys that tell an untagged alternative.
    known_keys: Option<String>,
    drops_keys: bool,
}

pub(super) fn render(layout: &Layout<'_>, options: Options<'_>) -> Result<String> {
    layout.refuse_limits("C++", |_| Some("`std::regex` matches bytes, not characters".to_owned()))?;
    refuse_keys_with_nul(layout)?;
    let given =
        ["cpp", "cpp2"].iter().find_map(|wanted| options.namespaces.iter().rfind(|(language, _)| language == wanted));
    let parts = given.map(|(_, name)| super::namespace_parts(name)).transpose()?.unwrap_or_default();
    let escape = |(depth, part): (usize, &&str)| {
        if is_reserved(part) || (depth == 0 && is_global(part)) { format!("{part}_") } else { (*part).to_owned() }
    };
    let cpp = Cpp::new(layout, parts.iter().enumerate().map(escape).collect::<Vec<_>>().join("::"), options.constants);

    // A member needs its type to be complete, and so does a default that builds one. The rest is a preference.
    let mut needs = layout.edges(true);
    for (item, needs) in layout.items.iter().zip(&mut needs) {
        for init in item.slots.iter().filter_map(|slot| layout.default_of(slot)) {
            built_items(&init, needs);
        }
    }
    let order = graph::postorder(&needs, graph::postorder(&layout.edges(false), 0..needs.len()));
    let file = File {
        banner: options.banner,
        namespace: &cpp.namespace,
        version: layout.model.version,
        constants: options.constants,
        support: lockstep_templates::schema::CPP_SUPPORT,
        model_support: layout.has_models().then_some(lockstep_templates::schema::CPP_MODEL_SUPPORT),
        items: order.into_iter().map(|index| cpp.declare(index)).collect(),
    };
    Ok(Template::built_in("cpp", lockstep_templates::schema::CPP).render(&file)?)
}

/// Keys are passed as C strings, which would end there.
fn refuse_keys_with_nul(layout: &Layout<'_>) -> Result<()> {
    let mut refusals = Refusals::default();
    for item in &layout.items {
        let tag = item.tag.map(|tag| tag.key.as_str());
        for slot in &item.slots {
            if slot.keys.iter().copied().chain(tag).any(|key| key.contains('\0')) {
                refusals.add(
                    Diagnostic::error(codes::UNSUPPORTED_KEY, "C++ cannot use a key that holds a NUL"),
                    slot.location,
                );
            }
        }
    }
    refusals.or_ok(())
}

fn built_items(init: &Init<'_>, items: &mut Vec<usize>) {
    if let Init::Arm(item, ..) | Init::Record(item, _) = init {
        items.push(*item);
    }
    let parts = match init {
        Init::Inside(_, inner) | Init::Arm(_, _, inner) => std::slice::from_ref(&**inner),
        Init::Items(_, inner) | Init::Record(_, inner) => inner,
        Init::Entries(_, entries) => entries.as_flattened(),
        _ => &[],
    };
    for part in parts {
        built_items(part, items);
    }
}

struct Cpp<'a> {
    layout: &'a Layout<'a>,
    namespace: String,
    type_names: Vec<String>,
    /// For each item, the names of its slots or variants.
    part_names: Vec<Vec<String>>,
    /// Names that a member somewhere has, so that a type of that name must be qualified.
    member_names: HashSet<String>,
}

impl<'a> Cpp<'a> {
    fn new(layout: &'a Layout<'a>, namespace: String, constants: &[Constant]) -> Self {
        let part_names = |item: &Item<'_>| {
            let legal =
                |name: &str| if name.starts_with(char::is_numeric) { format!("_{name}") } else { name.to_owned() };
            Language::Cpp.identifiers(item.part_names().map(legal), Renaming::Numbered, |_| false)
        };
        let part_names: Vec<_> = layout.items.iter().map(part_names).collect();
        let fields = layout.items.iter().zip(&part_names).filter(|(item, _)| item.shape == Shape::Struct);
        let member_names =
            fields.flat_map(|(_, names)| names.iter().cloned()).chain(["Tag".into(), "tag".into()]).collect();
        let written = layout.items.iter().map(|item| match (item.shape, item.name.as_str()) {
            // A member may not be named after its class.
            (Shape::Tagged | Shape::Untagged, "Tag" | "tag") => format!("{}_", item.name),
            _ => item.name.clone(),
        });
        let is_taken = |name: &str| {
            USED_NAMES.contains(&name)
                || constants.iter().any(|it| it.name == name)
                || (namespace.is_empty() && is_global(name))
        };
        let type_names = Language::Cpp.identifiers(written, Renaming::Numbered, is_taken);
        Cpp { layout, namespace, type_names, part_names, member_names }
    }

    fn declare(&self, index: usize) -> Declaration<'_> {
        let (item, names) = (&self.layout.items[index], &self.part_names[index]);
        let variants = item.variants.iter().zip(names).map(|(variant, name)| Part {
            name,
            doc: comment(&variant.doc),
            stored: scalar(variant.value),
            ..Part::default()
        });
        let accessors = distinct(item.slots.iter().map(|slot| slot.name.clone()));
        let slots = item.slots.iter().zip(names).zip(accessors);
        let slots = slots.map(|((slot, name), accessor)| Part { name, accessor, ..self.slot(item, slot) });
        Declaration {
            shape: item.shape,
            name: &self.type_names[index],
            label: string_literal(&item.name),
            doc: comment(&item.doc),
            parts: slots.chain(variants).collect(),
            is_numbered: item.is_numbered(),
            is_open: self.layout.is_open(item),
            is_ranked: self.layout.is_ranked(item),
            is_plain: item.is_plain(),
            is_array: item.is_array,
            tag: item.tag.map(|tag| [string_literal(&tag.key), scalar(&tag.value)]),
            unknown_keys: item.unknown_keys,
            extra: names.last().map(String::as_str).filter(|_| item.keeps_unknown_keys()),
            reading_order: self.layout.reading_order(item),
        }
    }

    fn slot(&self, item: &Item<'_>, slot: &'a Slot<'a>) -> Part<'static> {
        let is_plain = match slot.ty {
            Ty::Item(index) => self.layout.items[index].shape == Shape::Enum,
            _ => matches!(slot.ty, Ty::Null | Ty::Bool | Ty::Int | Ty::Unsigned | Ty::Float),
        };
        let initializer = match self.layout.default_of(slot) {
            // Saying nothing leaves these empty, and does not need their items to be complete.
            Some(Init::Scalar(Ty::Optional(_), _)) => String::new(),
            Some(Init::Items(_, items)) if items.is_empty() => String::new(),
            Some(Init::Entries(_, entries)) if entries.is_empty() => String::new(),
            Some(init) => format!(" = {}", self.expression(&init)),
            None => if is_plain { "{}" } else { "" }.to_owned(),
        };
        Part {
            doc: comment(&slot.doc),
            r#type: self.spell(&slot.ty),
            stored: string_literal(slot.key),
            initializer,
            presence: slot.presence,
            is_written: slot.is_written,
            read_keys: texts(&slot.keys),
            limits: (!slot.limits.is_empty()).then(|| limits(&slot.limits)),
            known_keys: (item.shape == Shape::Untagged).then(|| self.layout.keys(&slot.ty)).flatten().map(texts),
            drops_keys: self.layout.drops_keys(&slot.ty),
            ..Part::default()
        }
    }

    fn type_name(&self, index: usize) -> String {
        let name = &self.type_names[index];
        match self.namespace.as_str() {
            _ if !self.member_names.contains(name) => name.clone(),
            "" => format!("::{name}"),
            namespace => format!("::{namespace}::{name}"),
        }
    }

    fn spell(&self, ty: &Ty) -> String {
        let head = match ty {
            Ty::Null => return "std::nullptr_t".to_owned(),
            Ty::Bool => return "bool".to_owned(),
            Ty::Unsigned => return "std::uint64_t".to_owned(),
            Ty::Int => return "std::int64_t".to_owned(),
            Ty::Float => return "double".to_owned(),
            Ty::Str | Ty::Utf8 => return "std::string".to_owned(),
            Ty::Bytes => return "lockstep_wire::Bytes".to_owned(),
            Ty::Any => return "nlohmann::json".to_owned(),
            Ty::Item(index) => return self.type_name(*index),
            Ty::Tuple(_) => "std::tuple",
            Ty::List(_) => "std::vector",
            Ty::Set(_) => "std::set",
            Ty::Map(..) => "std::map",
            Ty::Optional(_) => "std::optional",
            Ty::Boxed(_) => "lockstep_wire::Box",
        };
        format!("{head}<{}>", joined(ty.parts().into_iter().map(|part| self.spell(part))))
    }

    fn expression(&self, init: &Init<'_>) -> String {
        let all = |inits: &[Init<'_>]| joined(inits.iter().map(|init| self.expression(init)));
        match init {
            Init::Scalar(Ty::Null, _) => "nullptr".to_owned(),
            Init::Scalar(ty, Value::Null) => format!("{}()", self.spell(ty)),
            Init::Bytes(bytes) => {
                format!("lockstep_wire::Bytes{{{}}}", joined(bytes.iter().map(u8::to_string)))
            }
            Init::Scalar(_, value) => scalar(value),
            Init::Float(value) => float(*value),
            Init::Any(json) => format!("nlohmann::json::parse({})", string_literal(&json.to_string())),
            Init::Inside(ty @ Ty::Optional(_), inner) => {
                format!("{}(std::in_place, {})", self.spell(ty), self.expression(inner))
            }
            Init::Inside(ty, inner) => format!("{}({})", self.spell(ty), self.expression(inner)),
            Init::Items(ty @ Ty::Tuple(_), items) => format!("{}({})", self.spell(ty), all(items)),
            Init::Items(ty, items) => format!("{}{{{}}}", self.spell(ty), all(items)),
            Init::Entries(ty, entries) => {
                let pair = |pair: &[Init<'_>; 2]| format!("{}::value_type({})", self.spell(ty), all(pair));
                format!("{}{{{}}}", self.spell(ty), joined(entries.iter().map(pair)))
            }
            Init::Variant(item, variant) => format!("{}::{}", self.type_name(*item), self.part_names[*item][*variant]),
            Init::Arm(item, arm, value) => {
                let name = self.type_name(*item);
                format!("{name}{{decltype({name}::value)(std::in_place_index<{arm}>, {})}}", self.expression(value))
            }
            Init::Record(item, values) => {
                let extra =
                    self.layout.items[*item].keeps_unknown_keys().then(|| "nlohmann::json::object_t()".to_owned());
                let members = values.iter().map(|init| self.expression(init)).chain(extra);
                format!("{}{{{}}}", self.type_name(*item), joined(members))
            }
        }
    }
}

/// A `lockstep_wire::Limits`.
fn limits(all: &[Limit]) -> String {
    let argument = |argument: &Argument<'_>| match argument {
        Argument::Int(number) => scalar(&Value::Int((*number).into())),
        Argument::Float(number) => float(*number),
        Argument::Text(text) => string_literal(text),
        Argument::Texts(all) => texts(*all),
        Argument::Limits(all) => limits(all),
    };
    let limit = |(name, arguments): (&str, Vec<_>)| {
        format!("lockstep_wire::limit::{name}({})", joined(arguments.iter().map(argument)))
    };
    format!("{{{}}}", joined(all.iter().filter_map(Limit::call).map(limit)))
}

fn texts(all: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("lockstep_wire::Keys{{{}}}", joined(all.into_iter().map(|text| string_literal(text.as_ref()))))
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        // Its digits alone do not fit the type.
        Value::Int(number) if *number == i64::MIN.into() => "std::numeric_limits<std::int64_t>::min()".to_owned(),
        Value::Str(text) if text.contains('\0') => format!("std::string({}, {})", string_literal(text), text.len()),
        Value::Str(text) => format!("std::string({})", string_literal(text)),
        Value::Float(value) => float(value.0),
        _ => value.to_string(),
    }
}

fn float(value: f64) -> String {
    let sign = if value < 0.0 { "-" } else { "" };
    match value {
        _ if value.is_nan() => "std::numeric_limits<double>::quiet_NaN()".to_owned(),
        _ if value.is_infinite() => format!("{sign}std::numeric_limits<double>::infinity()"),
        _ => format!("{value:?}"),
    }
}

fn comment(doc: &Doc<'_>) -> Vec<String> {
    doc_comment(&doc.lines())
}
