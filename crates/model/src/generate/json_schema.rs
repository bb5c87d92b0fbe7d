//! JSON Schema, draft 2020-12.

use std::fmt::Write;

use lockstep_core::{Diagnostic, Result};
use serde_json::{Map, Value as Json, json};

use super::Options;
use super::layout::{Comparison, Item, Layout, Limit, Shape, Slot, Ty};
use crate::{UnknownKeys, codes, graph};

pub(super) fn render(layout: &Layout<'_>, Options { banner, root, .. }: Options<'_>) -> Result<String> {
    layout.refuse_limits("JSON Schema", foreign_syntax)?;
    let writer = Writer { layout, spells_infinity: layout.spells_infinity() };
    let names = || layout.items.iter().map(|item| item.name.as_str());
    let roots = match root {
        None => outermost(layout),
        Some(root) => {
            vec![layout.items.iter().position(|item| item.name == root || item.label == Some(root)).ok_or_else(
                || {
                    Diagnostic::error(codes::BAD_OPTION, format!("the schema has no type `{root}`"))
                        .suggest(root, names())
                },
            )?]
        }
    };
    let mut document = json!({ "$comment": banner, "$schema": "https://json-schema.org/draft/2020-12/schema" });
    match roots[..] {
        [] => document["not"] = json!({}),
        [only] => document["$ref"] = reference(layout, only).into(),
        _ => document["anyOf"] = roots.iter().map(|&root| writer.describe(&Ty::Item(root), &[])).collect(),
    }
    document["$defs"] =
        Json::Object(layout.items.iter().map(|item| (item.name.clone(), writer.define(item))).collect());
    super::pretty(&document)
}

/// The structs, unions and aliases that nothing outside their own cycle holds; failing those, every type.
fn outermost(layout: &Layout<'_>) -> Vec<usize> {
    let edges = layout.edges(false);
    let labels = graph::components(&edges);
    let mut is_held = vec![false; edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        for &to in targets {
            is_held[labels[to]] |= labels[to] != labels[from];
        }
    }
    let bases = layout.model.mere_bases();
    let is_document = |item: &Item<'_>| {
        matches!(item.shape, Shape::Struct | Shape::Tagged | Shape::Wrapper)
            && !item.label.is_some_and(|it| bases.contains(it))
    };
    let roots: Vec<_> =
        (0..edges.len()).filter(|&index| !is_held[labels[index]] && is_document(&layout.items[index])).collect();
    if roots.is_empty() { (0..edges.len()).collect() } else { roots }
}

struct Writer<'a> {
    layout: &'a Layout<'a>,
    spells_infinity: bool,
}

impl Writer<'_> {
    fn define(&self, item: &Item<'_>) -> Json {
        let bare = |slot: &Slot<'_>| self.describe(&slot.ty, &slot.limits);
        let schema = match item.shape {
            Shape::Struct if item.is_array => self.array(item),
            Shape::Struct => self.object(item),
            Shape::Tagged => json!({
                "type": "object", "properties": self.properties(item), "additionalProperties": false,
                "minProperties": 1, "maxProperties": 1,
            }),
            Shape::Untagged => json!({ "anyOf": item.slots.iter().map(bare).collect::<Json>() }),
            Shape::Enum => json!({ "enum": item.variants.iter().map(|variant| variant.value).collect::<Vec<_>>() }),
            Shape::Wrapper => bare(&item.slots[0]),
        };
        documented(schema, item.doc.text)
    }

    fn object(&self, item: &Item<'_>) -> Json {
        let (single, several): (Vec<_>, Vec<_>) =
            item.slots.iter().filter(|slot| slot.is_required()).partition(|slot| slot.keys.len() == 1);
        let required: Json = single.iter().map(|slot| slot.key).collect();
        let mut schema = json!({ "type": "object", "properties": self.properties(item), "required": required });
        for slot in several {
            merge(&mut schema, has_key(&slot.keys));
        }
        if item.unknown_keys != UnknownKeys::Ignore {
            schema["additionalProperties"] = item.keeps_unknown_keys().into();
        }
        schema
    }

    fn properties(&self, item: &Item<'_>) -> Map<String, Json> {
        let tag = item.tag.map(|tag| (tag.key.clone(), json!({ "const": tag.value })));
        let fields = item.slots.iter().flat_map(|slot| slot.keys.iter().map(|key| (key.to_string(), self.field(slot))));
        tag.into_iter().chain(fields).collect()
    }

    fn array(&self, item: &Item<'_>) -> Json {
        let tag = item.tag.map(|tag| json!({ "const": tag.value }));
        let mut schema = json!({ "type": "array", "minItems": tag.iter().len() + item.required_items() });
        let items: Vec<Json> = tag.into_iter().chain(item.slots.iter().map(|slot| self.field(slot))).collect();
        if !items.is_empty() {
            schema["prefixItems"] = items.into();
        }
        if item.unknown_keys == UnknownKeys::Forbid {
            schema["items"] = false.into();
        }
        schema
    }

    fn field(&self, slot: &Slot<'_>) -> Json {
        let mut schema = documented(self.describe(slot.stored_ty(), &slot.limits), slot.doc.text);
        if let Some(default) = self.layout.default_of(slot) {
            schema["default"] = self.layout.stored(&default);
        }
        if !slot.is_written {
            schema["writeOnly"] = true.into();
        }
        schema
    }

    fn describe(&self, ty: &Ty, limits: &[Limit]) -> Json {
        let each = inner_limits(limits, |limit| if let Limit::Each(inner) = limit { inner } else { &[] });
        let mut schema = match ty {
            Ty::Null => json!({ "type": "null" }),
            Ty::Bool => json!({ "type": "boolean" }),
            Ty::Int => integer(limits),
            Ty::Unsigned => {
                let mut schema = integer(limits);
                schema["maximum"] = u64::MAX.into();
                schema
            }
            Ty::Float => self.float(limits),
            Ty::Str | Ty::Utf8 => json!({ "type": "string" }),
            Ty::Bytes => json!({ "type": "string", "contentEncoding": "base64", "pattern": "^[A-Za-z0-9+/]*={0,2}$" }),
            Ty::Any => json!({}),
            Ty::List(item) | Ty::Set(item) => json!({ "type": "array", "items": self.describe(item, each) }),
            Ty::Tuple(items) => self.tuple(items, limits),
            Ty::Map(key, value) => {
                let mut schema = json!({ "type": "object", "additionalProperties": self.describe(value, each) });
                let limits = inner_limits(limits, |limit| if let Limit::EachKey(inner) = limit { inner } else { &[] });
                if let Some(names) = self.property_names(key, limits) {
                    schema["propertyNames"] = names;
                }
                schema
            }
            Ty::Optional(value) => return json!({ "anyOf": [self.describe(value, limits), { "type": "null" }] }),
            Ty::Item(index) => json!({ "$ref": reference(self.layout, *index) }),
            Ty::Boxed(held) => return self.describe(held, limits),
        };
        for keywords in limits.iter().filter_map(|limit| keywords(limit, ty)) {
            merge(&mut schema, keywords);
        }
        schema
    }

    fn tuple(&self, items: &[Ty], limits: &[Limit]) -> Json {
        if items.is_empty() {
            return json!({ "type": "array", "maxItems": 0 });
        }
        let item = |(index, item)| {
            let limits = inner_limits(limits, |limit| match limit {
                Limit::At(at, inner) if *at == index => inner,
                _ => &[],
            });
            self.describe(item, limits)
        };
        let described: Json = items.iter().enumerate().map(item).collect();
        json!({ "type": "array", "prefixItems": described, "minItems": items.len(), "items": false })
    }

    fn float(&self, limits: &[Limit]) -> Json {
        let allows = |value: f64| {
            limits.iter().all(|limit| match limit {
                Limit::Compare(comparison, bound) => comparison.holds(value, *bound),
                _ => *limit != Limit::Finite,
            })
        };
        let spelled = [("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY), ("NaN", f64::NAN)];
        let words = Vec::from_iter(spelled.iter().filter(|it| self.spells_infinity && allows(it.1)).map(|it| it.0));
        if words.is_empty() {
            json!({ "type": "number" })
        } else {
            json!({ "anyOf": [{ "type": "number" }, { "enum": words }] })
        }
    }

    fn property_names(&self, key: &Ty, limits: &[Limit]) -> Option<Json> {
        Some(match key {
            Ty::Int => json!({ "pattern": "^-?(0|[1-9][0-9]*)$" }),
            Ty::Bool => json!({ "enum": ["true", "false"] }),
            Ty::Item(index) => {
                json!({ "enum": self.layout.items[*index].variants.iter().map(|it| it.value.bare_text()).collect::<Json>() })
            }
            _ if limits.is_empty() => return None,
            _ => self.describe(key, limits),
        })
    }
}

fn documented(mut schema: Json, doc: Option<&str>) -> Json {
    if let Some(doc) = doc {
        schema["description"] = doc.into();
    }
    schema
}

/// Integers have 64 bits, as in the other outputs.
fn integer(limits: &[Limit]) -> Json {
    let (mut least, mut most) = (i64::MIN, i64::MAX);
    for limit in limits {
        match limit {
            Limit::AtLeast(bound) => least = least.max(*bound),
            Limit::AtMost(bound) => most = most.min(*bound),
            _ => {}
        }
    }
    json!({ "type": "integer", "minimum": least, "maximum": most })
}

fn inner_limits<'a>(limits: &'a [Limit], inside: impl Fn(&'a Limit) -> &'a [Limit]) -> &'a [Limit] {
    limits.iter().map(inside).find(|inner| !inner.is_empty()).unwrap_or_default()
}

/// The keywords for a limit, unless the description of `ty` has seen to it.
fn keywords(limit: &Limit, ty: &Ty) -> Option<Json> {
    let lengths = |end: &str, length: i64| {
        let units: &[&str] = match ty {
            Ty::Str => &["Length"],
            Ty::List(_) | Ty::Set(_) | Ty::Tuple(_) => &["Items"],
            Ty::Map(..) => &["Properties"],
            _ => &["Length", "Items", "Properties"],
        };
        units.iter().map(|unit| (format!("{end}{unit}"), length)).collect()
    };
    Some(match limit {
        Limit::MultipleOf(step) => json!({ "multipleOf": step }),
        Limit::Compare(Comparison::Ge, bound) => json!({ "minimum": bound }),
        Limit::Compare(Comparison::Gt, bound) => json!({ "exclusiveMinimum": bound }),
        Limit::Compare(Comparison::Le, bound) => json!({ "maximum": bound }),
        Limit::Compare(Comparison::Lt, bound) => json!({ "exclusiveMaximum": bound }),
        Limit::Finite if matches!(ty, Ty::Item(_)) => json!({ "type": "number" }),
        Limit::MinLength(least) => lengths("min", *least),
        Limit::MaxLength(most) => lengths("max", *most),
        Limit::Pattern(pattern) => json!({ "pattern": for_javascript(pattern) }),
        Limit::Like(masks) => json!({ "pattern": pattern_of(masks) }),
        Limit::Format(format) => json!({ "format": format }),
        Limit::OneOf(texts) => {
            json!({ "enum": texts.iter().filter_map(|text| text.parse::<Json>().ok()).collect::<Json>() })
        }
        Limit::HasKey(keys) => has_key(keys),
        _ => return None,
    })
}

fn has_key(keys: &[impl serde::Serialize]) -> Json {
    match keys {
        [key] => json!({ "required": [key] }),
        _ => json!({ "anyOf": keys.iter().map(|key| json!({ "required": [key] })).collect::<Json>() }),
    }
}

/// Adds keywords to a schema, under `allOf` if it has one of them already.
fn merge(schema: &mut Json, keywords: Json) {
    let (Json::Object(schema), Json::Object(keywords)) = (schema, keywords) else { return };
    if !keywords.keys().any(|keyword| schema.contains_key(keyword)) {
        schema.extend(keywords);
    } else if let Json::Array(all) = schema.entry("allOf").or_insert(json!([])) {
        all.push(keywords.into());
    }
}

fn pattern_of(masks: &[String]) -> String {
    let part = |character: char| match character {
        '#' => "[0-9]".to_owned(),
        '%' => "[0-9a-fA-F]".to_owned(),
        '?' => ".".to_owned(),
        '*' => ".*".to_owned(),
        _ => regex_lite::escape(&character.to_string()).replace("\\-", "-"),
    };
    let counted =
        |run: &[char]| if run.len() == 1 { part(run[0]) } else { format!("{}{{{}}}", part(run[0]), run.len()) };
    let pattern = |mask: &String| Vec::from_iter(mask.chars()).chunk_by(char::eq).map(counted).collect::<String>();
    format!("^(?:{})$", Vec::from_iter(masks.iter().map(pattern)).join("|"))
}

/// Why a pattern would mean something else in JSON Schema, whose patterns are JavaScript's.
fn foreign_syntax(pattern: &str) -> Option<String> {
    let unescaped = pattern.replace("\\\\", "").replace("\\(", "").replace("\\[", "").replace("(?P<", "(");
    let groups = unescaped.match_indices("(?").map(|(at, _)| &unescaped[at..]);
    let foreign_group = groups.filter(|group| !group[2..].starts_with([':', '=', '!', '<'])).find_map(|it| it.get(..3));
    let found = foreign_group.or(["\\A", "\\Z", "\\z", "\\x{", "\\U", "\\a", "\\<", "\\>", "[[:"]
        .into_iter()
        .find(|mark| unescaped.contains(mark)))?;
    Some(format!("JavaScript has no `{found}`"))
}

/// JavaScript refuses a backslash before punctuation that needs none, and names groups in its own way.
fn for_javascript(pattern: &str) -> String {
    let (mut plain, mut is_in_class, mut characters) = (String::new(), false, pattern.chars());
    while let Some(character) = characters.next() {
        if character != '\\' {
            is_in_class = character == '[' || (is_in_class && character != ']');
            plain.push(character);
            let named = characters.as_str().strip_prefix("?P<").and_then(|rest| rest.split_once('>'));
            if let Some((_, rest)) = named.filter(|_| character == '(' && !is_in_class) {
                characters = rest.chars();
            }
        } else if let Some(escaped) = characters.next() {
            if escaped.is_ascii_alphanumeric()
                || "^$\\.*+?()[]{}|/".contains(escaped)
                || (is_in_class && escaped == '-')
            {
                plain.push('\\');
            }
            plain.push(escaped);
        }
    }
    plain
}

/// A reference is a URI, so a name outside ASCII is percent-encoded.
fn reference(layout: &Layout<'_>, index: usize) -> String {
    let mut uri = String::from("#/$defs/");
    for byte in layout.items[index].name.bytes() {
        _ = if byte.is_ascii() { write!(uri, "{}", char::from(byte)) } else { write!(uri, "%{byte:02X}") };
    }
    uri
}
