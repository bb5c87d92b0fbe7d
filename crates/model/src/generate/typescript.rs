//! TypeScript types that describe the stored JSON.

use lockstep_core::language::{Language, Renaming, block_doc_comment};
use lockstep_core::{Result, Template};
use serde::Serialize;
use serde_json::json;

use super::layout::{Item, Layout, Shape, Slot, Ty};
use super::{Constant, Options};
use crate::notation::joined;
use crate::{UnknownKeys, Value};

#[derive(Serialize)]
struct File<'a> {
    banner: &'a str,
    version: Option<crate::Version>,
    constants: &'a [Constant],
    /// The name of the type of a float, if that is more than a `number`.
    float: Option<&'a str>,
    items: Vec<Declaration<'a>>,
}

#[derive(Serialize)]
struct Declaration<'a> {
    form: Form,
    name: &'a str,
    doc: Vec<String>,
    parts: Vec<Part>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Interface,
    Tuple,
    Union,
}

/// A property, an item of a tuple, or an alternative.
#[derive(Serialize)]
struct Part {
    doc: Vec<String>,
    text: String,
}

pub(super) fn render(layout: &Layout<'_>, options: Options<'_>) -> Result<String> {
    let names = layout.items.iter().map(|item| item.name.as_str()).chain(["Float"]);
    let mut names = Language::TypeScript.identifiers(names, Renaming::Numbered, |_| false);
    let has_floats = layout.slots().any(|slot| slot.ty.has(&|ty| *ty == Ty::Float));
    let float = names.pop().filter(|_| has_floats && layout.spells_infinity());
    let script = TypeScript { layout, names, float };
    let named = layout.items.iter().zip(&script.names).filter(|(item, _)| item.label.is_some());
    let file = File {
        banner: options.banner,
        version: layout.model.version,
        constants: options.constants,
        float: script.float.as_deref(),
        items: named.map(|(item, name)| script.declare(item, name)).collect(),
    };
    Ok(Template::built_in("typescript", lockstep_templates::schema::TYPESCRIPT).render(&file)?)
}

struct TypeScript<'a> {
    layout: &'a Layout<'a>,
    names: Vec<String>,
    float: Option<String>,
}

impl TypeScript<'_> {
    fn declare<'n>(&self, item: &Item<'_>, name: &'n str) -> Declaration<'n> {
        let (form, parts) = match item.shape {
            Shape::Struct if item.is_array => (Form::Tuple, self.positions(item)),
            Shape::Struct => (Form::Interface, self.properties(item)),
            _ => (Form::Union, self.alternatives(item)),
        };
        Declaration { form, name, doc: block_doc_comment(&item.doc.lines()), parts }
    }

    fn properties(&self, item: &Item<'_>) -> Vec<Part> {
        let tag = item.tag.map(|tag| Part::bare(format!("{}: {}", property(&tag.key), literal(&tag.value))));
        let fields = item.slots.iter().map(|slot| {
            let mark = if slot.is_required() { "" } else { "?" };
            self.documented(slot, format!("{}{mark}: {}", property(slot.key), self.spell(slot.stored_ty())))
        });
        let mut parts: Vec<Part> = tag.into_iter().chain(fields).collect();
        // An interface with no members would also take a number or a string.
        if item.keeps_unknown_keys() || parts.is_empty() {
            let rest = if item.unknown_keys == UnknownKeys::Forbid { "never" } else { "unknown" };
            parts.push(Part::bare(format!("[key: string]: {rest}")));
        }
        parts
    }

    fn positions(&self, item: &Item<'_>) -> Vec<Part> {
        let labels = item.slots.iter().map(|slot| {
            if slot.name.starts_with(char::is_alphabetic) { slot.name.clone() } else { format!("_{}", slot.name) }
        });
        let mut labels =
            Language::TypeScript.identifiers(labels.chain(["tag".to_owned()]), Renaming::Numbered, |_| false);
        let tag =
            item.tag.zip(labels.pop()).map(|(tag, label)| Part::bare(format!("{label}: {}", literal(&tag.value))));
        let fields = item.slots.iter().zip(labels).enumerate();
        let required = item.required_items();
        let fields = fields.map(|(index, (slot, label))| {
            let mark = if index < required { "" } else { "?" };
            self.documented(slot, format!("{label}{mark}: {}", self.spell(slot.stored_ty())))
        });
        tag.into_iter().chain(fields).collect()
    }

    fn alternatives(&self, item: &Item<'_>) -> Vec<Part> {
        let arms = item.slots.iter().flat_map(|slot| match (item.shape, self.unnamed(&slot.ty)) {
            (Shape::Tagged, _) => {
                vec![self.documented(slot, format!("{{ {}: {} }}", property(slot.key), self.spell(&slot.ty)))]
            }
            (_, Some(choice)) => self.alternatives(choice),
            _ => vec![self.documented(slot, self.spell(&slot.ty))],
        });
        let variants = item.variants.iter().map(|variant| {
            let name =
                (!matches!(variant.value, Value::Str(_)) && self.is_enum_class(item)).then(|| variant.name.clone());
            let doc = Vec::from_iter(name.into_iter().chain(variant.doc.lines()));
            Part { doc: block_doc_comment(&doc), text: literal(variant.value) }
        });
        arms.chain(variants).collect()
    }

    fn is_enum_class(&self, item: &Item<'_>) -> bool {
        item.label.is_some_and(|label| self.layout.model.types.contains_key(label))
    }

    fn documented(&self, slot: &Slot<'_>, text: String) -> Part {
        let mut lines = slot.doc.lines();
        lines.extend(slot.keys.iter().filter(|key| **key != slot.key).map(|key| format!("Also read from {key:?}.")));
        let default = self.layout.default_of(slot).map(|init| self.layout.stored(&init));
        lines.extend(default.filter(|default| !default.is_null()).map(|default| format!("@default {default}")));
        let clean = |line: &String| line.replace(lockstep_core::language::breaks_comment, " ");
        Part { doc: block_doc_comment(&Vec::from_iter(lines.iter().map(clean))), text }
    }

    /// A choice that no alias names, which is written out where it is used.
    fn unnamed(&self, ty: &Ty) -> Option<&Item<'_>> {
        Some(&self.layout.items[ty.item()?]).filter(|item| item.label.is_none())
    }

    fn spell(&self, ty: &Ty) -> String {
        if let Some(choice) = self.unnamed(ty) {
            return Vec::from_iter(self.alternatives(choice).into_iter().map(|part| part.text)).join(" | ");
        }
        match ty {
            Ty::Null => "null".to_owned(),
            Ty::Bool => "boolean".to_owned(),
            Ty::Int | Ty::Unsigned => "number".to_owned(),
            Ty::Float => self.float.as_deref().unwrap_or("number").to_owned(),
            Ty::Str | Ty::Bytes | Ty::Utf8 => "string".to_owned(),
            Ty::Any => "unknown".to_owned(),
            Ty::List(item) | Ty::Set(item) if matches!(**item, Ty::Optional(_)) || self.unnamed(item).is_some() => {
                format!("({})[]", self.spell(item))
            }
            Ty::List(item) | Ty::Set(item) => format!("{}[]", self.spell(item)),
            Ty::Tuple(items) => format!("[{}]", joined(items.iter().map(|item| self.spell(item)))),
            // `Record` would not let an alias refer to itself.
            Ty::Map(key, value) => match **key {
                Ty::Int => format!("{{ [key: number]: {} }}", self.spell(value)),
                Ty::Str | Ty::Utf8 => format!("{{ [key: string]: {} }}", self.spell(value)),
                Ty::Bool => format!("{{ [key in \"true\" | \"false\"]?: {} }}", self.spell(value)),
                _ => format!("{{ [_ in {}]?: {} }}", self.spell(key), self.spell(value)),
            },
            Ty::Optional(inner) => format!("{} | null", self.spell(inner)),
            Ty::Item(index) => self.names[*index].clone(),
            Ty::Boxed(inner) => self.spell(inner),
        }
    }
}

impl Part {
    fn bare(text: String) -> Self {
        Part { doc: Vec::new(), text }
    }
}

fn property(key: &str) -> String {
    if super::is_identifier(key) { key.to_owned() } else { literal(key) }
}

/// JSON, with the two line ends escaped that only it allows in a string.
fn literal(value: impl Serialize) -> String {
    json!(value).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}
