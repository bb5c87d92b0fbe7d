//! The model as JSON readers in typed languages need it: every choice has a name, cycles go through a box,
//! defaults are checked against their types, and what only running code could tell is refused.

mod choices;
mod defaults;
mod limits;
mod lower;
mod written;

use std::collections::BTreeMap;

use lockstep_core::{Diagnostic, Location, Result};

pub(super) use self::defaults::Init;
pub(super) use self::limits::{Argument, Comparison, Limit};
pub(super) use self::written::as_written;
use super::refusals::{Refusals, how_to_state};
use crate::{Model, Tag, UnknownKeys, Value, codes, graph};

pub(super) struct Layout<'a> {
    pub(super) model: &'a Model,
    /// The model's types in source order, and then those made for a `Union[...]` or a `Literal[...]`.
    pub(super) items: Vec<Item<'a>>,
}

pub(super) struct Item<'a> {
    /// An identifier, which may still be a keyword.
    pub(super) name: String,
    /// Its name in the model, such as `Page[int]`. A choice that no alias names has none.
    pub(super) label: Option<&'a str>,
    pub(super) doc: Doc<'a>,
    pub(super) shape: Shape,
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) variants: Vec<Variant<'a>>,
    /// For each stored value, the index of its variant.
    variant_indices: BTreeMap<&'a Value, usize>,
    pub(super) is_array: bool,
    pub(super) tag: Option<&'a Tag>,
    pub(super) unknown_keys: UnknownKeys,
    /// Whether its source names what reads it.
    has_reader: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shape {
    /// An object with a key for each slot, or an array with an item for each.
    Struct,
    /// An object with the key of one slot.
    Tagged,
    /// The bare value of one slot.
    Untagged,
    /// The value of one variant.
    Enum,
    /// The bare value of its only slot.
    Wrapper,
}

pub(super) struct Slot<'a> {
    /// Letters, digits and underscores.
    pub(super) name: String,
    /// The field's name in the source.
    attribute: &'a str,
    pub(super) doc: Doc<'a>,
    /// The type in memory. That of an omissible slot is an `Optional` around the stored one.
    pub(super) ty: Ty,
    /// What a reader checks in the stored value.
    pub(super) limits: Vec<Limit>,
    pub(super) presence: Presence,
    default: Option<&'a Value>,
    /// The key that is written.
    pub(super) key: &'a str,
    /// The keys that are read, in order of preference. The written one is among them.
    pub(super) keys: Vec<&'a str>,
    pub(super) is_written: bool,
    pub(super) location: &'a Location,
}

/// What it means when data lacks a slot.
#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Presence {
    #[default]
    Required,
    Defaulted,
    /// It stays absent.
    Omissible,
}

pub(super) struct Variant<'a> {
    pub(super) name: String,
    pub(super) doc: Doc<'a>,
    pub(super) value: &'a Value,
}

/// A docstring, and what else a user of the generated code should know.
#[derive(Default)]
pub(super) struct Doc<'a> {
    pub(super) text: Option<&'a str>,
    notes: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Ty {
    Null,
    Bool,
    Int,
    /// An integer from 0 to the greatest that has 64 bits.
    Unsigned,
    Float,
    Str,
    /// Bytes that are stored as base64.
    Bytes,
    /// Bytes that are stored, and held, as the text that they spell.
    Utf8,
    Any,
    List(Box<Ty>),
    /// Only of what can be a key. Any other set is a list.
    Set(Box<Ty>),
    Map(Box<Ty>, Box<Ty>),
    Tuple(Vec<Ty>),
    Optional(Box<Ty>),
    Item(usize),
    Boxed(Box<Ty>),
}

impl<'a> Layout<'a> {
    pub(super) fn of(model: &'a Model) -> Result<Self> {
        let mut layout = Layout { model, items: lower::items(model)? };
        layout.order_alternatives();
        layout.box_cycles();
        layout.refuse_bad_defaults()?;
        Ok(layout)
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot<'a>> {
        self.items.iter().flat_map(|item| &item.slots)
    }

    /// For each item, those that it mentions, or with `by_value` only those that it holds in place.
    pub(super) fn edges(&self, by_value: bool) -> Vec<Vec<usize>> {
        self.items.iter().map(|item| item.slots.iter().flat_map(|slot| slot.ty.items(by_value)).collect()).collect()
    }

    /// Whether a float may be stored as `"Infinity"`, `"-Infinity"` or `"NaN"`. Named readers write only numbers.
    pub(super) fn spells_infinity(&self) -> bool {
        self.items.iter().any(|item| matches!(item.shape, Shape::Struct | Shape::Tagged) && !item.has_reader)
    }

    /// Whether a reader needs more than plain structs do.
    pub(super) fn has_models(&self) -> bool {
        self.items.iter().any(|item| !item.is_plain() || self.is_ranked(item))
    }

    /// Refuses each limit that `language` cannot check. `fault` says why it cannot use a pattern, if it cannot.
    pub(super) fn refuse_limits(&self, language: &str, fault: impl Fn(&str) -> Option<String>) -> Result<()> {
        let mut refusals = Refusals::default();
        for (item, slot) in self.items.iter().flat_map(|item| item.slots.iter().map(move |slot| (item, slot))) {
            for limit in slot.limits.iter().flat_map(Limit::parts) {
                let cause = match limit {
                    Limit::Other(text) => Some(format!("`{text}` on this type")),
                    Limit::Pattern(pattern) => fault(pattern).map(|fault| format!("the pattern `{pattern}`: {fault}")),
                    _ => None,
                };
                let Some(cause) = cause else { continue };
                let error =
                    Diagnostic::error(codes::UNSUPPORTED_CONSTRAINT, format!("{language} cannot check {cause}"));
                let subject =
                    item.label.filter(|_| !slot.attribute.is_empty()).map(|it| format!("{it}.{}", slot.attribute));
                refusals
                    .add(subject.as_deref().map(how_to_state).into_iter().fold(error, Diagnostic::help), slot.location);
            }
        }
        refusals.or_ok(())
    }

    fn box_cycles(&mut self) {
        fn box_in(ty: &mut Ty, closes_cycle: &dyn Fn(usize) -> bool) {
            match ty {
                Ty::Item(index) if closes_cycle(*index) => *ty = Ty::Boxed(Box::new(ty.clone())),
                Ty::Optional(inner) => box_in(inner, closes_cycle),
                Ty::Tuple(items) => {
                    for item in items {
                        box_in(item, closes_cycle);
                    }
                }
                _ => {}
            }
        }
        let labels = graph::components(&self.edges(true));
        for (item, label) in self.items.iter_mut().zip(&labels) {
            for slot in &mut item.slots {
                box_in(&mut slot.ty, &|held| labels[held] == *label);
            }
        }
    }
}

impl Item<'_> {
    pub(super) fn is_numbered(&self) -> bool {
        self.variants.iter().all(|variant| matches!(variant.value, Value::Int(_)))
    }

    pub(super) fn is_textual(&self) -> bool {
        self.variants.iter().all(|variant| matches!(variant.value, Value::Str(_)))
    }

    pub(super) fn keeps_unknown_keys(&self) -> bool {
        self.unknown_keys == UnknownKeys::Keep
    }

    /// Whether it is stored as a plain struct is, but for the spelling of its keys.
    pub(super) fn is_plain(&self) -> bool {
        let is_plain = |slot: &Slot<'_>| {
            slot.keys.len() <= 1 && slot.is_written && slot.limits.is_empty() && slot.presence != Presence::Omissible
        };
        !self.is_array
            && self.tag.is_none()
            && self.unknown_keys == UnknownKeys::Ignore
            && self.slots.iter().all(is_plain)
    }

    /// How many of its slots an array must hold: those up to the last required one.
    pub(super) fn required_items(&self) -> usize {
        self.slots.iter().rposition(Slot::is_required).map_or(0, |last| last + 1)
    }

    /// The names of its slots or variants, and then `extra` if it needs a member for unknown keys.
    pub(super) fn part_names(&self) -> impl Iterator<Item = &str> {
        let (slots, variants) = (self.slots.iter().map(|it| &*it.name), self.variants.iter().map(|it| &*it.name));
        slots.chain(variants).chain(self.keeps_unknown_keys().then_some("extra"))
    }
}

impl Slot<'_> {
    /// The type of the value in a document.
    pub(super) fn stored_ty(&self) -> &Ty {
        match &self.ty {
            Ty::Optional(inner) if self.presence == Presence::Omissible => inner,
            ty => ty,
        }
    }

    pub(super) fn is_required(&self) -> bool {
        self.presence == Presence::Required
    }
}

impl<'a> Doc<'a> {
    fn of(text: Option<&'a str>) -> Self {
        Doc { text, notes: Vec::new() }
    }

    /// The lines of a comment, without the characters that compilers refuse or warn about.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines: Vec<&str> = self.text.unwrap_or_default().trim().lines().collect();
        lines.extend((!lines.is_empty() && !self.notes.is_empty()).then_some(""));
        lines.extend(self.notes.iter().map(String::as_str));
        let clean = |line: &str| line.replace(lockstep_core::language::breaks_comment, " ").trim_end().to_owned();
        lines.into_iter().map(clean).collect()
    }
}

impl Ty {
    pub(super) fn parts(&self) -> Vec<&Ty> {
        match self {
            Ty::List(inner) | Ty::Set(inner) | Ty::Optional(inner) | Ty::Boxed(inner) => vec![inner],
            Ty::Map(key, value) => vec![key, value],
            Ty::Tuple(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it or a part of it passes `test`.
    pub(super) fn has(&self, test: &impl Fn(&Ty) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.has(test))
    }

    pub(super) fn items(&self, by_value: bool) -> Vec<usize> {
        match self {
            Ty::Item(index) => vec![*index],
            Ty::List(_) | Ty::Set(_) | Ty::Map(..) | Ty::Boxed(_) if by_value => Vec::new(),
            _ => self.parts().into_iter().flat_map(|part| part.items(by_value)).collect(),
        }
    }

    /// The item that it is, in a box or not.
    pub(super) fn item(&self) -> Option<usize> {
        match self {
            Ty::Boxed(inner) => inner.item(),
            Ty::Item(index) => Some(*index),
            _ => None,
        }
    }
}
