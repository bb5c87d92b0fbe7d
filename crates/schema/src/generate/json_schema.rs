//! JSON Schema, draft 2020-12.

use std::fmt::Write;

use lockstep_core::{Diagnostic, Result};
use serde_json::{Map, Value as Json, json};

use super::layout::{Item, Layout, Shape, Slot, Ty};
use crate::graph;

pub(super) fn render(layout: &Layout<'_>, banner: &str, root: Option<&str>) -> Result<String> {
    let names = || layout.items.iter().map(|item| item.name.as_str());
    let roots = match root {
        None => outermost(layout),
        Some(root) => vec![names().position(|name| name == root).ok_or_else(|| {
            Diagnostic::error("bad-option", format!("the schema has no type `{root}`")).suggest(root, names())
        })?],
    };
    let mut document = json!({ "$comment": banner, "$schema": "https://json-schema.org/draft/2020-12/schema" });
    match roots[..] {
        [] => document["not"] = json!({}),
        [only] => document["$ref"] = reference(layout, only).into(),
        _ => document["anyOf"] = roots.iter().map(|&root| describe(layout, &Ty::Item(root))).collect(),
    }
    document["$defs"] =
        Json::Object(layout.items.iter().map(|item| (item.name.clone(), define(layout, item))).collect());
    super::pretty(&document)
}

/// The structs and unions that nothing outside their own cycle holds; failing those, every type.
fn outermost(layout: &Layout<'_>) -> Vec<usize> {
    let edges = layout.edges(false);
    let labels = graph::components(&edges);
    let mut is_held = vec![false; edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().filter(|&&to| labels[to] != labels[from]).for_each(|&to| is_held[labels[to]] = true);
    }
    let bases = layout.schema.mere_bases();
    let is_document =
        |item: &Item<'_>| matches!(item.shape, Shape::Struct | Shape::Tagged) && !bases.contains(&*item.name);
    let roots: Vec<_> =
        (0..edges.len()).filter(|&index| !is_held[labels[index]] && is_document(&layout.items[index])).collect();
    if roots.is_empty() { (0..edges.len()).collect() } else { roots }
}

fn define(layout: &Layout<'_>, item: &Item<'_>) -> Json {
    let property = |slot: &Slot<'_>| {
        let mut schema = documented(describe(layout, &slot.ty), slot.doc);
        if let Some(default) = slot.default.and_then(|default| serde_json::to_value(default).ok()) {
            schema["default"] = default;
        }
        (slot.name.clone(), schema)
    };
    let properties = || item.slots.iter().map(property).collect::<Map<_, _>>();
    let schema = match item.shape {
        Shape::Struct => {
            let required: Vec<_> =
                item.slots.iter().filter(|slot| slot.default.is_none()).map(|slot| &slot.name).collect();
            json!({ "type": "object", "properties": properties(), "required": required })
        }
        Shape::Tagged => json!({
            "type": "object", "properties": properties(), "additionalProperties": false, "minProperties": 1, "maxProperties": 1,
        }),
        Shape::Untagged => {
            json!({ "anyOf": item.slots.iter().map(|slot| describe(layout, &slot.ty)).collect::<Json>() })
        }
        Shape::Enum => json!({ "enum": item.variants.iter().map(|variant| variant.value).collect::<Vec<_>>() }),
        Shape::Wrapper => describe(layout, &item.slots[0].ty),
    };
    documented(schema, item.doc)
}

fn documented(mut schema: Json, doc: Option<&str>) -> Json {
    if let Some(doc) = doc {
        schema["description"] = doc.into();
    }
    schema
}

fn describe(layout: &Layout<'_>, ty: &Ty) -> Json {
    let inner = |ty| describe(layout, ty);
    match ty {
        Ty::Null => json!({ "type": "null" }),
        Ty::Bool => json!({ "type": "boolean" }),
        Ty::Int => json!({ "type": "integer" }),
        Ty::Float => json!({ "anyOf": [{ "type": "number" }, { "enum": ["Infinity", "-Infinity", "NaN"] }] }),
        Ty::Str => json!({ "type": "string" }),
        Ty::Bytes => json!({ "type": "string", "contentEncoding": "base64", "pattern": "^[A-Za-z0-9+/]*={0,2}$" }),
        Ty::Any => json!({}),
        Ty::List(item) | Ty::Set(item) => json!({ "type": "array", "items": inner(item) }),
        Ty::Tuple(items) if items.is_empty() => json!({ "type": "array", "maxItems": 0 }),
        Ty::Tuple(items) => json!({
            "type": "array", "prefixItems": items.iter().map(inner).collect::<Json>(), "minItems": items.len(), "items": false,
        }),
        Ty::Map(key, value) => {
            let mut schema = json!({ "type": "object", "additionalProperties": inner(value) });
            match **key {
                Ty::Int => schema["propertyNames"] = json!({ "pattern": "^-?(0|[1-9][0-9]*)$" }),
                Ty::Bool => schema["propertyNames"] = json!({ "enum": ["true", "false"] }),
                Ty::Item(index) => {
                    let keys: Json = layout.items[index].variants.iter().map(|variant| variant.value.str()).collect();
                    schema["propertyNames"] = json!({ "enum": keys });
                }
                _ => {}
            }
            schema
        }
        Ty::Optional(value) => json!({ "anyOf": [inner(value), { "type": "null" }] }),
        Ty::Item(index) => json!({ "$ref": reference(layout, *index) }),
        Ty::Boxed(held) => inner(held),
    }
}

/// A reference is a URI, so a name outside ASCII is percent-encoded.
fn reference(layout: &Layout<'_>, index: usize) -> String {
    let mut uri = String::from("#/$defs/");
    for byte in layout.items[index].name.bytes() {
        _ = if byte.is_ascii() { write!(uri, "{}", char::from(byte)) } else { write!(uri, "%{byte:02X}") };
    }
    uri
}
