//! pydantic 2 models, for Python 3.12 and later.

use std::collections::HashSet;

use lockstep_core::language::{Language, Renaming, python};
use lockstep_core::repr::{repr_float, repr_str};
use lockstep_core::{Diagnostic, Result, Template};
use serde::Serialize;

use super::layout::{Item, Layout, Limit, Presence, Shape, Slot, Ty};
use super::{Options, Refusals};
use crate::notation::joined;
use crate::{Absence, Field, UnknownKeys, Value, Writing, codes};

/// The names that the module uses itself, so that no class or field may have them.
const USED: &[&str] = &["bool", "dict", "float", "int", "list", "pydantic", "str", "tuple", "typing"];
/// What every model has already.
const INHERITED: &[&str] = &["construct", "copy", "json", "schema", "schema_json", "validate"];

#[derive(Serialize)]
struct File {
    banner: String,
    items: Vec<Declaration>,
}

/// A class, or an alias of `ty`.
#[derive(Default, Serialize)]
struct Declaration {
    name: String,
    doc: Vec<String>,
    ty: Option<String>,
    extra: &'static str,
    fields: Vec<String>,
}

pub(super) fn render(layout: &Layout<'_>, options: Options<'_>) -> Result<String> {
    layout.refuse_limits("pydantic", |_| None)?;
    let mut names = Vec::from_iter(layout.items.iter().map(|item| public(&item.name)));
    for item in layout.items.iter().filter(|item| item.shape == Shape::Tagged) {
        names.extend(item.slots.iter().map(|slot| public(&format!("{}_{}", item.name, slot.name))));
    }
    let mut names = Language::Python.identifiers(names, Renaming::Numbered, |name| USED.contains(&name));
    let mut arm_names = names.split_off(layout.items.len()).into_iter();
    let mut module = Module { layout, taken: names.iter().cloned().collect(), names, refusals: Refusals::default() };
    let mut items = Vec::new();
    for (index, item) in layout.items.iter().enumerate().filter(|(_, item)| item.label.is_some()) {
        let name = module.names[index].clone();
        let ty = match item.shape {
            Shape::Struct if !item.is_array => {
                items.push(module.class(name, item));
                continue;
            }
            Shape::Tagged => {
                let arms = Vec::from_iter(item.slots.iter().zip(&mut arm_names));
                for (slot, name) in &arms {
                    let attribute = &module.attributes([slot.name.as_str()])[0];
                    let (fields, doc) = (vec![module.field(attribute, slot, None)], docstring(&slot.doc.lines()));
                    items.push(Declaration { name: name.clone(), doc, ty: None, extra: "forbid", fields });
                }
                any_of(arms.into_iter().map(|(_, name)| name).collect())
            }
            _ => module.aliased(item),
        };
        items.push(Declaration { name, doc: docstring(&item.doc.lines()), ty: Some(ty), ..Declaration::default() });
    }
    let file = module.refusals.or_ok(File { banner: python::opening_comment(options.banner), items })?;
    Ok(Template::built_in("pydantic", lockstep_templates::schema::PYDANTIC).render(&file)?)
}

struct Module<'a> {
    layout: &'a Layout<'a>,
    names: Vec<String>,
    /// The same, which a field must not hide.
    taken: HashSet<String>,
    refusals: Refusals,
}

impl Module<'_> {
    fn attributes<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
        let is_taken = |name: &str| USED.contains(&name) || INHERITED.contains(&name) || self.taken.contains(name);
        let own = |name: &str| if name.starts_with("model_") { format!("field_{name}") } else { public(name) };
        Language::Python.identifiers(names.into_iter().map(own), Renaming::Numbered, is_taken)
    }

    fn class(&mut self, name: String, item: &Item<'_>) -> Declaration {
        let declared =
            item.label.and_then(|label| self.layout.model.types.get(label)).map_or(&[][..], |it| it.fields());
        let mut attributes = self.attributes(item.slots.iter().map(|slot| slot.name.as_str()).chain(["tag"]));
        let mut fields = Vec::new();
        if let Some((tag, attribute)) = item.tag.zip(attributes.pop()) {
            let (key, value) = (repr_str(&tag.key), &tag.value);
            fields.push(format!("{attribute}: typing.Literal[{value}] = pydantic.Field(default={value}, alias={key})"));
        }
        for (index, (slot, attribute)) in item.slots.iter().zip(&attributes).enumerate() {
            fields.push(self.field(attribute, slot, declared.get(index)));
            fields.extend(docstring(&slot.doc.lines()));
        }
        let extra = match item.unknown_keys {
            UnknownKeys::Ignore => "ignore",
            UnknownKeys::Forbid => "forbid",
            UnknownKeys::Keep => "allow",
        };
        Declaration { name, doc: docstring(&item.doc.lines()), ty: None, extra, fields }
    }

    fn field(&mut self, attribute: &str, slot: &Slot<'_>, declared: Option<&Field>) -> String {
        let (mut ty, mut options) = (self.spell(slot.stored_ty(), &slot.limits, slot), Vec::new());
        let writing = declared.map_or(Writing::Always, |field| field.writing);
        let mut is_none_left_out = writing == Writing::UnlessNull;
        let default = self.layout.default_of(slot).map(|init| self.layout.stored(&init));
        match default.and_then(|json| serde_json::from_value::<Value>(json).ok()) {
            Some(value) => {
                // A scalar is held as it is stored. Anything larger is read as a document is.
                let is_plain = match (&value, slot.stored_ty()) {
                    (Value::List(items), ty) => items.is_empty() && matches!(ty, Ty::List(_) | Ty::Set(_)),
                    (Value::Object(entries), ty) => entries.is_empty() && matches!(ty, Ty::Map(..)),
                    (_, ty) => !ty.has(&|part| *part == Ty::Float) || value.as_str().is_none(),
                };
                options.push(match is_plain {
                    true => format!("default={value}"),
                    false => format!("default_factory=lambda: _read({ty}, {})", repr_str(&value.to_json())),
                });
                let is_empty = [Value::List(Vec::new()), Value::Object(Vec::new()), "".into()].contains(&value);
                match value {
                    _ if writing != Writing::UnlessDefault => {}
                    Value::List(_) | Value::Object(_) if !is_empty => {}
                    _ => options.push(format!("exclude_if=lambda value: value == {value}")),
                }
            }
            None if slot.presence == Presence::Omissible => {
                is_none_left_out |= declared.is_none_or(|field| field.absence != Absence::Empty);
                if !matches!(slot.stored_ty(), Ty::Optional(_) | Ty::Any | Ty::Null) {
                    ty += " | None";
                }
                options.push("default=None".to_owned());
            }
            None => {}
        }
        if !slot.is_written {
            options.push("exclude=True".to_owned());
        } else if is_none_left_out {
            options.push("exclude_if=lambda value: value is None".to_owned());
        }
        if slot.keys != [attribute] {
            options.push(format!(
                "validation_alias=pydantic.AliasChoices({})",
                joined(slot.keys.iter().map(|key| repr_str(key)))
            ));
            options.push(format!("serialization_alias={}", repr_str(slot.key)));
        }
        match &options[..] {
            [] => format!("{attribute}: {ty}"),
            [only] if only.starts_with("default=") => format!("{attribute}: {ty} = {}", &only["default=".len()..]),
            _ => format!("{attribute}: {ty} = pydantic.Field({})", joined(options)),
        }
    }

    /// The type of an item that is no class.
    fn aliased(&mut self, item: &Item<'_>) -> String {
        let mut parts = Vec::from_iter(item.slots.iter().map(|slot| self.spell(slot.stored_ty(), &slot.limits, slot)));
        match item.shape {
            Shape::Enum if item.variants.is_empty() => any_of(Vec::new()),
            Shape::Enum => format!("typing.Literal[{}]", joined(item.variants.iter().map(|variant| variant.value))),
            Shape::Struct => {
                let tag = Vec::from_iter(item.tag.map(|tag| format!("typing.Literal[{}]", tag.value)));
                let lengths = item.required_items()..=parts.len();
                any_of(lengths.rev().map(|length| tuple(&[&tag[..], &parts[..length]].concat())).collect())
            }
            _ => {
                parts.dedup();
                any_of(parts)
            }
        }
    }

    fn spell(&mut self, ty: &Ty, limits: &[Limit], slot: &Slot<'_>) -> String {
        let inner =
            |pick: &dyn Fn(&Limit) -> Option<Vec<Limit>>| Vec::from_iter(limits.iter().filter_map(pick).flatten());
        let of_each = inner(&|limit| if let Limit::Each(all) = limit { Some(all.clone()) } else { None });
        let bare = match ty {
            Ty::Optional(held) => return format!("{} | None", self.spell(held, limits, slot)),
            Ty::Boxed(held) => return self.spell(held, limits, slot),
            Ty::Null => "None".to_owned(),
            Ty::Bool => "bool".to_owned(),
            Ty::Int | Ty::Unsigned => "int".to_owned(),
            Ty::Float => "float".to_owned(),
            Ty::Str | Ty::Bytes | Ty::Utf8 => "str".to_owned(),
            Ty::Any => "typing.Any".to_owned(),
            Ty::List(item) | Ty::Set(item) => format!("list[{}]", self.spell(item, &of_each, slot)),
            Ty::Map(key, value) => {
                let of_keys = inner(&|limit| if let Limit::EachKey(all) = limit { Some(all.clone()) } else { None });
                format!("dict[{}, {}]", self.spell(key, &of_keys, slot), self.spell(value, &of_each, slot))
            }
            Ty::Tuple(items) => {
                let at = |index| {
                    inner(&|it| if let Limit::At(own, all) = it { (*own == index).then(|| all.clone()) } else { None })
                };
                tuple(&Vec::from_iter(items.iter().enumerate().map(|(index, item)| self.spell(item, &at(index), slot))))
            }
            Ty::Item(index) if self.layout.items[*index].label.is_some() => self.names[*index].clone(),
            Ty::Item(index) => self.aliased(&self.layout.items[*index]),
        };
        let mut checks = Vec::from_iter((*ty == Ty::Unsigned).then(|| format!("le={}", u64::MAX)));
        for limit in limits {
            checks.push(match limit {
                Limit::AtLeast(least) => format!("ge={least}"),
                Limit::AtMost(most) => format!("le={most}"),
                Limit::MultipleOf(step) => format!("multiple_of={step}"),
                Limit::Compare(comparison, bound) => format!("{}={}", comparison.name(), repr_float(*bound)),
                Limit::Finite => "allow_inf_nan=False".to_owned(),
                Limit::MinLength(least) => format!("min_length={least}"),
                Limit::MaxLength(most) => format!("max_length={most}"),
                Limit::Pattern(pattern) => format!("pattern={}", repr_str(pattern)),
                // Each later mask of a type is a closer one.
                Limit::Like(_) if limits.iter().rfind(|it| matches!(it, Limit::Like(_))) != Some(limit) => continue,
                Limit::Like(masks) => format!("pattern={}", repr_str(&pattern_of(masks))),
                Limit::OneOf(_) => {
                    let error = Diagnostic::error(codes::UNSUPPORTED_CONSTRAINT, "pydantic cannot check `one_of`");
                    self.refusals.add(error, slot.location);
                    continue;
                }
                _ => continue,
            });
        }
        let options = HashSet::<_>::from_iter(checks.iter().map(|check| check.split('=').next()));
        if options.len() < checks.len() {
            let error =
                Diagnostic::error(codes::UNSUPPORTED_CONSTRAINT, "pydantic cannot check two limits of one kind");
            self.refusals.add(error, slot.location);
        }
        if checks.is_empty() { bare } else { format!("typing.Annotated[{bare}, pydantic.Field({})]", joined(checks)) }
    }
}

/// pydantic keeps a name that starts with an underscore to itself.
fn public(name: &str) -> String {
    if name.starts_with(char::is_alphabetic) {
        name.to_owned()
    } else {
        format!("field_{}", name.trim_start_matches('_'))
    }
}

fn docstring(lines: &[String]) -> Vec<String> {
    if lines.is_empty() { Vec::new() } else { python::docstring(lines) }
}

fn tuple(items: &[String]) -> String {
    if items.is_empty() { "tuple[()]".to_owned() } else { format!("tuple[{}]", joined(items)) }
}

/// pydantic has no type without values, so a length that no list has stands for one.
fn any_of(types: Vec<String>) -> String {
    match types.is_empty() {
        true => "typing.Annotated[list[None], pydantic.Field(min_length=1, max_length=0)]".to_owned(),
        false => types.join(" | "),
    }
}

fn pattern_of(masks: &[String]) -> String {
    let part = |character: char| match character {
        '#' => "[0-9]".to_owned(),
        '%' => "[0-9a-fA-F]".to_owned(),
        '?' => ".".to_owned(),
        '*' => ".*".to_owned(),
        other => regex_lite::escape(&other.to_string()),
    };
    format!(
        "(?s)^(?:{})$",
        Vec::from_iter(masks.iter().map(|mask| String::from_iter(mask.chars().map(part)))).join("|")
    )
}
