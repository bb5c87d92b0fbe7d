//! Rust types for serde.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use lockstep_core::language::rust::{doc_comment, is_raw_keyword, is_reserved};
use lockstep_core::{Diagnostic, Diagnostics, Result, Template};
use serde::Serialize;

use super::comma_separated;
use super::layout::{Init, Item, Layout, Shape, Slot, Ty};
use super::names::distinct;
use crate::Value;

/// What the generated code itself names where a type could hide it.
const USED_NAMES: [&str; 13] =
    ["__D", "bool", "core", "f64", "generated", "i64", "serde", "serde_json", "std", "str", "u32", "u8", "wire"];
/// The standard library derives its traits for tuples up to this length.
const LONGEST_TUPLE: usize = 12;

#[derive(Serialize)]
struct File<'a> {
    banner: &'a str,
    version: Option<crate::Version>,
    treespec_version: Option<u32>,
    uses_floats: bool,
    uses_bytes: bool,
    uses_untagged: bool,
    items: Vec<Declaration<'a>>,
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
    keys: Option<String>,
}

pub(super) fn render(layout: &Layout<'_>, banner: &str) -> Result<String> {
    let has = |item: &Item<'_>, test: fn(&Ty) -> bool| item.slots.iter().any(|slot| slot.ty.has(&test));
    let too_long =
        layout.items.iter().filter(|item| has(item, |ty| matches!(ty, Ty::Tuple(all) if all.len() > LONGEST_TUPLE)));
    let refuse = |item: &Item<'_>| {
        let message = format!(
            "`{}` has a tuple of more than {LONGEST_TUPLE} items, which Rust cannot compare or print",
            item.name
        );
        Diagnostic::error("unsupported-type", message).at(item.location.clone())
    };
    too_long.map(refuse).collect::<Diagnostics>().or_ok(())?;

    let rust = Rust::new(layout);
    let file = File {
        banner,
        version: layout.schema.version,
        treespec_version: layout.schema.treespec_version,
        uses_floats: layout.items.iter().any(|item| has(item, |ty| *ty == Ty::Float)),
        uses_bytes: layout.items.iter().any(|item| has(item, |ty| *ty == Ty::Bytes)),
        uses_untagged: layout.items.iter().any(|item| item.shape == Shape::Untagged),
        items: (0..layout.items.len()).map(|index| rust.declare(index)).collect(),
    };
    Ok(Template::built_in("rust", lockstep_templates::schema::RUST).render(&file)?)
}

struct Rust<'a> {
    layout: &'a Layout<'a>,
    type_names: Vec<String>,
    /// For each item, the names of its slots or variants.
    part_names: Vec<Vec<String>>,
    /// The prelude's types that a type of the schema hides.
    hidden: HashSet<&'a str>,
}

impl<'a> Rust<'a> {
    fn new(layout: &'a Layout<'a>) -> Self {
        let part_names = |item: &Item<'_>| {
            let written =
                item.slots.iter().map(|slot| &slot.name).chain(item.variants.iter().map(|variant| &variant.name));
            let (case, prefix): (fn(&str) -> String, _) = match item.shape {
                Shape::Struct | Shape::Wrapper => (str::to_snake_case, "field_"),
                _ => (str::to_upper_camel_case, "Value"),
            };
            let cased = written.map(|name| case(name));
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
        let (carrier, spell): (_, fn(&Value) -> String) = match (item.is_numbered(), item.is_textual()) {
            (true, _) => ("i64", scalar),
            (_, true) => ("::std::string::String", scalar),
            _ => ("serde_json::Value", |value| match value {
                Value::Int(number) => format!("serde_json::Value::from({number}_i64)"),
                _ => format!("serde_json::Value::from({})", scalar(value)),
            }),
        };
        let names = &self.part_names[index];
        let variants = item.variants.iter().zip(names).map(|(variant, name)| Part {
            name,
            doc: rustdoc(variant.doc),
            value: Some(spell(variant.value)),
            ..Part::default()
        });
        Declaration {
            shape: item.shape,
            name: &self.type_names[index],
            doc: rustdoc(item.doc),
            parts: item
                .slots
                .iter()
                .zip(names)
                .map(|(slot, name)| self.slot(index, slot, name))
                .chain(variants)
                .collect(),
            carrier,
            has_all_defaults: item.slots.iter().all(|slot| slot.default.is_some()),
            is_open: self.layout.is_open(item),
        }
    }

    fn slot<'n>(&self, index: usize, slot: &'a Slot<'a>, name: &'n str) -> Part<'n> {
        let (shape, bare_name) = (self.layout.items[index].shape, name.trim_start_matches("r#"));
        let value = self.layout.default_of(slot).map(|init| self.expression(&init));
        let mut attributes = Vec::new();
        if matches!(shape, Shape::Struct | Shape::Tagged) && bare_name != slot.name {
            attributes.push(format!("rename = {:?}", slot.name));
        }
        if value.is_some() {
            attributes.push(format!("default = \"{}::default_{bare_name}\"", self.type_names[index]));
        } else if shape == Shape::Struct
            && matches!(slot.ty, Ty::Optional(_) | Ty::Item(_) | Ty::Boxed(_))
            && self.may_be_null(&slot.ty)
        {
            // Left to itself, serde would take a missing key for `None`.
            attributes.push("deserialize_with = \"serde::Deserialize::deserialize\"".to_owned());
        }
        let keys = self.layout.keys(&slot.ty).filter(|_| shape == Shape::Untagged);
        Part {
            name,
            doc: rustdoc(slot.doc),
            r#type: self.spell(&slot.ty),
            attributes: comma_separated(attributes),
            value,
            keys: keys.map(|keys| comma_separated(keys.iter().map(|key| format!("{:?}", key.name)))),
        }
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
            Ty::Int => return "i64".to_owned(),
            Ty::Float => return "wire::Float".to_owned(),
            Ty::Str => return self.prelude("string", "String"),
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
        format!("{head}<{}>", comma_separated(ty.parts().into_iter().map(|part| self.spell(part))))
    }

    fn expression(&self, init: &Init<'_>) -> String {
        let all = |inits: &[Init<'_>]| inits.iter().map(|init| self.expression(init)).collect::<Vec<_>>();
        let path = |item: usize, part: usize| format!("{}::{}", self.type_names[item], self.part_names[item][part]);
        match init {
            Init::Scalar(Ty::Null, _) => "()".to_owned(),
            Init::Scalar(_, value @ Value::Str(_)) => format!("{}.to_owned()", scalar(value)),
            Init::Scalar(_, Value::Bytes(bytes)) => format!("wire::Bytes(b\"{}\".to_vec())", bytes.escape_ascii()),
            Init::Scalar(_, value) => scalar(value),
            Init::Float(value) => format!("wire::Float({})", float(*value)),
            Init::Any(json) => format!("serde_json::from_str({json:?}).expect(\"this is JSON\")"),
            Init::Inside(Ty::Optional(_), inner) => format!("Some({})", self.expression(inner)),
            Init::Inside(_, inner) => format!("{}::new({})", self.prelude("boxed", "Box"), self.expression(inner)),
            Init::Items(Ty::Tuple(_), items) if items.is_empty() => "[]".to_owned(),
            Init::Items(Ty::Tuple(_), items) => tuple(all(items)),
            Init::Items(Ty::List(_), items) => format!("vec![{}]", all(items).join(", ")),
            Init::Items(_, items) => format!("[{}].into()", all(items).join(", ")),
            Init::Entries(_, entries) => {
                format!("[{}].into()", comma_separated(entries.iter().map(|pair| tuple(all(pair)))))
            }
            Init::Variant(item, variant) => path(*item, *variant),
            Init::Arm(item, arm, value) => format!("{}({})", path(*item, *arm), self.expression(value)),
            Init::Record(item, values) => {
                let fields =
                    self.part_names[*item].iter().zip(all(values)).map(|(name, value)| format!("{name}: {value}"));
                format!("{} {{ {} }}", self.type_names[*item], comma_separated(fields))
            }
        }
    }
}

fn identifiers(names: impl Iterator<Item = String>, used: &[&str]) -> Vec<String> {
    let names = distinct(names, |name| is_reserved(name) || used.contains(&name));
    names.into_iter().map(|name| if is_raw_keyword(&name) { format!("r#{name}") } else { name }).collect()
}

fn tuple(items: Vec<String>) -> String {
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Str(text) => format!("{text:?}"),
        Value::Float(value) => float(value.0),
        _ => value.repr(),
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

fn rustdoc(doc: Option<&str>) -> Vec<String> {
    doc_comment(&super::doc_lines(doc))
}
