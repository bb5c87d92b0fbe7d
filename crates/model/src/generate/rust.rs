//! Rust types for serde.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use lockstep_core::language::rust::doc_comment;
use lockstep_core::language::{Language, Renaming};
use lockstep_core::{Diagnostic, Result, Template};
use serde::Serialize;

use super::layout::{Argument, Doc, Init, Item, Layout, Limit, Presence, Shape, Slot, Ty};
use super::refusals::Refusals;
use super::{Constant, Options};
use crate::notation::joined;
use crate::{UnknownKeys, Value, codes};

/// What the generated code itself names where a type could hide it.
const USED_NAMES: [&str; 14] =
    ["__D", "bool", "core", "f64", "generated", "i64", "serde", "serde_json", "std", "str", "u32", "u64", "u8", "wire"];
/// The standard library derives its traits for tuples up to this length.
const LONGEST_TUPLE: usize = 12;

#[derive(Serialize)]
struct File<'a> {
    banner: &'a str,
    version: Option<crate::Version>,
    constants: &'a [Constant],
    /// The module of support code, if any is needed.
    wire: String,
    uses_patterns: bool,
    items: Vec<Declaration<'a>>,
}

/// The support code that a model needs.
#[derive(Serialize)]
struct Wire {
    uses_floats: bool,
    uses_bytes: bool,
    uses_untagged: bool,
    uses_models: bool,
    uses_patterns: bool,
}

#[derive(Serialize)]
struct Declaration<'a> {
    shape: Shape,
    name: &'a str,
    doc: Vec<String>,
    parts: Vec<Part<'a>>,
    /// For an enum, the type of its stored value.
    carrier: &'static str,
    has_all_defaults: bool,
    is_open: bool,
    is_ranked: bool,
    /// Whether serde's derive reads and writes it.
    is_derived: bool,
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
    doc: Vec<String>,
    r#type: String,
    /// What goes inside `#[serde(...)]`.
    attributes: String,
    /// A field's default, or a variant's stored value.
    value: Option<String>,
    /// The keys that tell an untagged alternative.
    known_keys: Option<String>,
    drops_keys: bool,
    /// The key that is written, if one is.
    key: Option<String>,
    read_keys: String,
    presence: Presence,
    limits: String,
}

pub(super) fn render(layout: &Layout<'_>, options: Options<'_>) -> Result<String> {
    refuse_long_tuples(layout)?;
    layout.refuse_limits("Rust", |pattern| regex_lite::Regex::new(pattern).err().map(|error| error.to_string()))?;

    let uses = |wanted: Ty| layout.slots().any(|slot| slot.ty.has(&|ty| *ty == wanted));
    let mut limits = layout.slots().flat_map(|slot| &slot.limits).flat_map(Limit::parts);
    let wire = Wire {
        uses_floats: uses(Ty::Float),
        uses_bytes: uses(Ty::Bytes),
        uses_untagged: layout.items.iter().any(|item| item.shape == Shape::Untagged),
        uses_models: layout.has_models(),
        uses_patterns: limits.any(|limit| matches!(limit, Limit::Pattern(_))),
    };
    let rust = Rust::new(layout);
    let file = File {
        banner: options.banner,
        version: layout.model.version,
        constants: options.constants,
        wire: Template::built_in("rust-wire", lockstep_templates::schema::RUST_WIRE).render(&wire)?,
        uses_patterns: wire.uses_patterns,
        items: (0..layout.items.len()).map(|index| rust.declare(index)).collect(),
    };
    Ok(Template::built_in("rust", lockstep_templates::schema::RUST).render(&file)?)
}

fn refuse_long_tuples(layout: &Layout<'_>) -> Result<()> {
    let mut refusals = Refusals::default();
    for slot in
        layout.slots().filter(|slot| slot.ty.has(&|ty| matches!(ty, Ty::Tuple(all) if all.len() > LONGEST_TUPLE)))
    {
        let message = format!("Rust cannot compare or print a tuple of more than {LONGEST_TUPLE} items");
        refusals.add(Diagnostic::error(codes::UNSUPPORTED_TYPE, message), slot.location);
    }
    refusals.or_ok(())
}

struct Rust<'a> {
    layout: &'a Layout<'a>,
    type_names: Vec<String>,
    /// For each item, the names of its slots or variants.
    part_names: Vec<Vec<String>>,
    /// The prelude's types that a type of the model hides.
    hidden: HashSet<&'a str>,
}

impl<'a> Rust<'a> {
    fn new(layout: &'a Layout<'a>) -> Self {
        let part_names = |item: &Item<'_>| {
            let (case, prefix): (fn(&str) -> String, _) = match item.shape {
                Shape::Struct | Shape::Wrapper => (str::to_snake_case, "field_"),
                _ => (str::to_upper_camel_case, "Value"),
            };
            let cased = item.part_names().map(case);
            identifiers(
                cased.map(|name| if name.starts_with(char::is_alphabetic) { name } else { format!("{prefix}{name}") }),
                &[],
            )
        };
        let type_names = layout.items.iter().map(|item| item.name.as_str());
        Rust {
            layout,
            type_names: identifiers(type_names.clone().map(str::to_owned), &USED_NAMES),
            part_names: layout.items.iter().map(part_names).collect(),
            hidden: type_names.filter(|name| ["Box", "Option", "String", "Vec"].contains(name)).collect(),
        }
    }

    fn declare(&self, index: usize) -> Declaration<'_> {
        let item = &self.layout.items[index];
        let has_derive = is_derived(item);
        let (carrier, spell): (_, fn(&Value) -> String) = match (item.is_numbered(), item.is_textual()) {
            (true, _) => ("i64", scalar),
            (_, true) => ("::std::string::String", scalar),
            _ => ("serde_json::Value", json_value),
        };
        let names = &self.part_names[index];
        let variants = item.variants.iter().zip(names).map(|(variant, name)| Part {
            name,
            doc: rustdoc(&variant.doc),
            value: Some(spell(variant.value)),
            ..Part::default()
        });
        Declaration {
            shape: item.shape,
            name: &self.type_names[index],
            doc: rustdoc(&item.doc),
            parts: item
                .slots
                .iter()
                .zip(names)
                .map(|(slot, name)| self.slot(index, slot, name, has_derive))
                .chain(variants)
                .collect(),
            carrier,
            has_all_defaults: item.required_items() == 0,
            is_open: self.layout.is_open(item),
            is_ranked: self.layout.is_ranked(item),
            is_derived: is_derived(item),
            is_array: item.is_array,
            tag: item.tag.map(|tag| [format!("{:?}", tag.key), json_value(&tag.value)]),
            unknown_keys: item.unknown_keys,
            extra: names.last().map(String::as_str).filter(|_| item.keeps_unknown_keys()),
            reading_order: self.layout.reading_order(item),
        }
    }

    fn slot<'n>(&self, index: usize, slot: &'a Slot<'a>, name: &'n str, has_derive: bool) -> Part<'n> {
        let item = &self.layout.items[index];
        Part {
            name,
            doc: rustdoc(&slot.doc),
            r#type: self.spell(&slot.ty),
            attributes: if has_derive { self.attributes(index, slot, name) } else { String::new() },
            value: self.layout.default_of(slot).map(|init| self.expression(&init)),
            known_keys: (item.shape == Shape::Untagged).then(|| self.layout.keys(&slot.ty)).flatten().map(texts),
            drops_keys: self.layout.drops_keys(&slot.ty),
            key: slot.is_written.then(|| format!("{:?}", slot.key)),
            read_keys: texts(&slot.keys),
            presence: slot.presence,
            limits: limits(&slot.limits),
        }
    }

    fn attributes(&self, index: usize, slot: &Slot<'_>, name: &str) -> String {
        let (shape, owner) = (self.layout.items[index].shape, &self.type_names[index]);
        let name = name.trim_start_matches("r#");
        let mut attributes = Vec::new();
        if matches!(shape, Shape::Struct | Shape::Tagged) && name != slot.key {
            attributes.push(format!("rename = {:?}", slot.key));
        }
        if !slot.limits.is_empty() && shape != Shape::Untagged {
            attributes.push(format!("deserialize_with = \"{owner}::read_{name}\""));
        } else if slot.presence == Presence::Defaulted {
            attributes.push(format!("default = \"{owner}::default_{name}\""));
        } else if shape == Shape::Struct && self.may_be_null(&slot.ty) {
            // Left to itself, serde would take a missing key for `None`.
            attributes.push("deserialize_with = \"serde::Deserialize::deserialize\"".to_owned());
        }
        joined(attributes)
    }

    fn may_be_null(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Boxed(inner) => self.may_be_null(inner),
            Ty::Item(index) => self.layout.items[*index].shape == Shape::Wrapper,
            _ => matches!(ty, Ty::Optional(_)),
        }
    }

    fn prelude(&self, module: &str, name: &str) -> String {
        if self.hidden.contains(name) { format!("::std::{module}::{name}") } else { name.to_owned() }
    }

    fn spell(&self, ty: &Ty) -> String {
        let head = match ty {
            Ty::Null => return "()".to_owned(),
            Ty::Bool => return "bool".to_owned(),
            Ty::Unsigned => return "u64".to_owned(),
            Ty::Int => return "i64".to_owned(),
            Ty::Float => return "wire::Float".to_owned(),
            Ty::Str | Ty::Utf8 => return self.prelude("string", "String"),
            Ty::Bytes => return "wire::Bytes".to_owned(),
            Ty::Any => return "serde_json::Value".to_owned(),
            Ty::Item(index) => return self.type_names[*index].clone(),
            // `()` would be stored as null.
            Ty::Tuple(items) if items.is_empty() => return "[(); 0]".to_owned(),
            Ty::Tuple(items) => return tuple(items.iter().map(|item| self.spell(item)).collect()),
            Ty::List(_) => self.prelude("vec", "Vec"),
            Ty::Set(_) => "std::collections::BTreeSet".to_owned(),
            Ty::Map(..) => "std::collections::BTreeMap".to_owned(),
            Ty::Optional(_) => self.prelude("option", "Option"),
            Ty::Boxed(_) => self.prelude("boxed", "Box"),
        };
        format!("{head}<{}>", joined(ty.parts().into_iter().map(|part| self.spell(part))))
    }

    fn expression(&self, init: &Init<'_>) -> String {
        let all = |inits: &[Init<'_>]| inits.iter().map(|init| self.expression(init)).collect::<Vec<_>>();
        let path = |item: usize, part: usize| format!("{}::{}", self.type_names[item], self.part_names[item][part]);
        match init {
            Init::Scalar(Ty::Null, _) => "()".to_owned(),
            Init::Scalar(_, value @ Value::Str(_)) => format!("{}.to_owned()", scalar(value)),
            Init::Bytes(bytes) => format!("wire::Bytes(b\"{}\".to_vec())", bytes.escape_ascii()),
            Init::Scalar(_, value) => scalar(value),
            Init::Float(value) => format!("wire::Float({})", float(*value)),
            Init::Any(json) => format!("serde_json::from_str({:?}).expect(\"this is JSON\")", json.to_string()),
            Init::Inside(Ty::Optional(_), inner) => format!("Some({})", self.expression(inner)),
            Init::Inside(_, inner) => format!("{}::new({})", self.prelude("boxed", "Box"), self.expression(inner)),
            Init::Items(Ty::Tuple(_), items) if items.is_empty() => "[]".to_owned(),
            Init::Items(Ty::Tuple(_), items) => tuple(all(items)),
            Init::Items(Ty::List(_), items) => format!("vec![{}]", all(items).join(", ")),
            Init::Items(_, items) => format!("[{}].into()", all(items).join(", ")),
            Init::Entries(_, entries) => {
                format!("[{}].into()", joined(entries.iter().map(|pair| tuple(all(pair)))))
            }
            Init::Variant(item, variant) => path(*item, *variant),
            Init::Arm(item, arm, value) => format!("{}({})", path(*item, *arm), self.expression(value)),
            Init::Record(item, values) => {
                // The member for unknown keys, if there is one, is empty.
                let values = all(values).into_iter().chain(["serde_json::Map::new()".to_owned()]);
                let fields = self.part_names[*item].iter().zip(values).map(|(name, value)| format!("{name}: {value}"));
                format!("{} {{ {} }}", self.type_names[*item], joined(fields))
            }
        }
    }
}

fn is_derived(item: &Item<'_>) -> bool {
    item.shape != Shape::Struct || item.is_plain()
}

fn identifiers(names: impl Iterator<Item = String>, used: &[&str]) -> Vec<String> {
    Language::Rust.identifiers(names, Renaming::Numbered, |name| used.contains(&name))
}

/// A slice of `wire::Limit`.
fn limits(all: &[Limit]) -> String {
    let argument = |argument: &Argument<'_>| match argument {
        Argument::Int(number) => number.to_string(),
        Argument::Float(number) => float(*number),
        Argument::Text(text) => format!("{text:?}"),
        Argument::Texts(all) => texts(*all),
        Argument::Limits(all) => limits(all),
    };
    let limit = |(name, arguments): (&str, Vec<_>)| {
        let arguments =
            if arguments.is_empty() { String::new() } else { format!("({})", joined(arguments.iter().map(argument))) };
        format!("wire::Limit::{}{arguments}", name.to_upper_camel_case())
    };
    format!("&[{}]", joined(all.iter().filter_map(Limit::call).map(limit)))
}

fn texts(all: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("&[{}]", joined(all.into_iter().map(|text| format!("{:?}", text.as_ref()))))
}

fn json_value(value: &Value) -> String {
    match value {
        Value::Int(number) => format!("serde_json::Value::from({number}_i64)"),
        _ => format!("serde_json::Value::from({})", scalar(value)),
    }
}

fn tuple(items: Vec<String>) -> String {
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Str(text) => format!("{text:?}"),
        Value::Float(value) => float(value.0),
        _ => value.to_string(),
    }
}

fn float(value: f64) -> String {
    match value {
        f64::INFINITY => "f64::INFINITY".to_owned(),
        f64::NEG_INFINITY => "f64::NEG_INFINITY".to_owned(),
        _ if value.is_nan() => "f64::NAN".to_owned(),
        _ => format!("{value:?}"),
    }
}

fn rustdoc(doc: &Doc<'_>) -> Vec<String> {
    doc_comment(&doc.lines())
}
