//! One declaration as a line of a lock: its type or value, and then its other facts, each after `; `.

use std::fmt::{Display, Write};

use super::spelling;
use crate::interface::{Attributes, Code, Constant, Enum, Export, Field, Link, Macro, Object, Record, Typedef};
use crate::types::Type;
use lockstep_c::unit::Layout;

/// Stands for the value of a constant that is meant to change.
const MOVING: &str = "<any>";

/// Comes between that and its present value.
const PRESENT: &str = " now ";

/// What entries are written for.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub(super) spell: &'a dyn Fn(&Type) -> String,
    /// It is for the checksum, which leaves out what a respelling or a new version number changes.
    pub(super) is_for_checksum: bool,
    /// A macro's text is all that the lock has of it.
    pub(super) is_first_format: bool,
}

/// What a lock has a section of.
pub(super) trait Entry: Sized {
    fn write(&self, style: Style<'_>) -> String;

    fn read(text: &str) -> Result<Self, String>;
}

fn line(head: impl Display, facts: impl IntoIterator<Item = Option<String>>) -> String {
    facts.into_iter().flatten().fold(head.to_string(), |mut line, fact| {
        _ = write!(line, "; {fact}");
        line
    })
}

fn flag(holds: bool, word: &str) -> Option<String> {
    holds.then(|| word.to_owned())
}

fn fact(word: &str, value: Option<impl Display>) -> Option<String> {
    value.map(|value| format!("{word} {value}"))
}

/// The facts of a line that are yet to be read.
struct Facts<'a>(Vec<&'a str>);

impl<'a> Facts<'a> {
    /// Has `read` make an entry of the line's head and its facts, all of which it must use.
    fn read<T>(text: &'a str, read: impl FnOnce(&'a str, &mut Self) -> Result<T, String>) -> Result<T, String> {
        let mut parts = text.split("; ");
        let (head, mut facts) = (parts.next().unwrap_or_default(), Facts(parts.collect()));
        let entry = read(head, &mut facts)?;
        facts.0.first().map_or(Ok(entry), |unknown| Err(format!("`{unknown}` has no meaning here")))
    }

    fn flag(&mut self, word: &str) -> bool {
        self.0.iter().position(|fact| *fact == word).map(|index| self.0.remove(index)).is_some()
    }

    fn text(&mut self, word: &str) -> Option<&'a str> {
        let index = self.0.iter().position(|fact| fact.split_once(' ').is_some_and(|(first, _)| first == word))?;
        Some(&self.0.remove(index)[word.len() + 1..])
    }

    fn number(&mut self, word: &str) -> Result<Option<u64>, String> {
        self.text(word).map(number).transpose()
    }
}

fn number(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("expected a number, found `{text}`"))
}

const EXPORTS: [(Export, &str); 2] = [(Export::Marked, "marked"), (Export::HiddenByPragma, "hidden-by-pragma")];

impl Entry for Object {
    fn write(&self, style: Style<'_>) -> String {
        let link = flag(self.link != Link::Exported, self.link.word());
        let export = EXPORTS.iter().find(|(export, _)| *export == self.export).map(|(_, word)| (*word).to_owned());
        let facts = [
            link,
            flag(self.noreturn, "noreturn"),
            fact("symbol", self.symbol.as_ref()),
            export,
            flag(self.has_c_linkage, "extern-c"),
        ];
        line((style.spell)(&self.ty), facts)
    }

    fn read(text: &str) -> Result<Self, String> {
        Facts::read(text, |head, facts| {
            Ok(Object {
                ty: spelling::parse(head)?,
                link: Link::ALL.into_iter().find(|link| facts.flag(link.word())).unwrap_or(Link::Exported),
                noreturn: facts.flag("noreturn"),
                export: EXPORTS
                    .into_iter()
                    .find(|(_, word)| facts.flag(word))
                    .map_or(Export::Unmarked, |(export, _)| export),
                has_c_linkage: facts.flag("extern-c"),
                symbol: facts.text("symbol").map(str::to_owned),
                at: None,
            })
        })
    }
}

impl Entry for Typedef {
    fn write(&self, style: Style<'_>) -> String {
        line((style.spell)(&self.target), [fact("align", self.align), flag(self.is_external, "external")])
    }

    fn read(text: &str) -> Result<Self, String> {
        Facts::read(text, |head, facts| {
            let (target, align) = (spelling::parse(head)?, facts.number("align")?);
            Ok(Typedef { target, align, is_external: facts.flag("external"), at: None })
        })
    }
}

fn size_text(size: Option<u64>) -> String {
    fact("size", size).unwrap_or_else(|| "opaque".to_owned())
}

fn read_size(head: &str) -> Result<Option<u64>, String> {
    match head.strip_prefix("size ") {
        Some(size) => number(size).map(Some),
        None if head == "opaque" => Ok(None),
        None => Err(format!("expected `size N` or `opaque`, found `{head}`")),
    }
}

/// Without its fields.
impl Entry for Record {
    fn write(&self, _: Style<'_>) -> String {
        let facts = [fact("align", self.layout.map(|it| it.align)), flag(self.is_external, "external")];
        let attributes = self.attributes.iter().map(|attribute| fact("with", Some(attribute)));
        line(size_text(self.layout.map(|it| it.size)), facts.into_iter().chain(attributes))
    }

    fn read(text: &str) -> Result<Self, String> {
        Facts::read(text, |head, facts| {
            Ok(Record {
                layout: read_size(head)?.zip(facts.number("align")?).map(|(size, align)| Layout { size, align }),
                is_external: facts.flag("external"),
                attributes: std::iter::from_fn(|| facts.text("with")).map(str::to_owned).collect(),
                ..Record::default()
            })
        })
    }
}

/// Without its name.
impl Entry for Field {
    fn write(&self, style: Style<'_>) -> String {
        let size = if self.is_bit_field { fact("bits", Some(self.size)) } else { fact("size", Some(self.size / 8)) };
        line((style.spell)(&self.ty), [fact("at", Some(self.place())), size, flag(self.is_private, "private")])
    }

    fn read(text: &str) -> Result<Self, String> {
        Facts::read(text, |head, facts| {
            let place = facts.text("at").ok_or("a field needs `at`")?;
            let (bytes, bits) = place.split_once('.').unwrap_or((place, "0"));
            let offset = number(bytes)?.saturating_mul(8).saturating_add(number(bits)?);
            let (width, bytes) = (facts.number("bits")?, facts.number("size")?);
            let size = width.or(bytes.map(|it| it.saturating_mul(8))).ok_or("a field needs `size` or `bits`")?;
            let ty = spelling::parse(head)?;
            Ok(Field {
                name: String::new(),
                ty,
                offset,
                size,
                is_bit_field: width.is_some(),
                is_private: facts.flag("private"),
                at: None,
            })
        })
    }
}

impl Entry for Enum {
    fn write(&self, _: Style<'_>) -> String {
        line(size_text(self.size), [flag(self.is_external, "external")])
    }

    fn read(text: &str) -> Result<Self, String> {
        Facts::read(text, |head, facts| {
            Ok(Enum { size: read_size(head)?, is_external: facts.flag("external"), at: None })
        })
    }
}

fn unless_moving(text: &str) -> Option<String> {
    (text != MOVING).then(|| text.to_owned())
}

impl Entry for Constant {
    fn write(&self, style: Style<'_>) -> String {
        let value = match (&self.value, &self.present_value) {
            (Some(value), _) => value.clone(),
            (None, Some(present)) if !style.is_for_checksum => [MOVING, PRESENT, present].concat(),
            (None, _) => MOVING.to_owned(),
        };
        line(value, [fact("in", self.owner.as_ref())])
    }

    fn read(text: &str) -> Result<Self, String> {
        let constant = |value: &str, owner| {
            let present_value =
                value.strip_prefix(MOVING).and_then(|rest| rest.strip_prefix(PRESENT)).map(str::to_owned);
            let value = if present_value.is_some() { None } else { unless_moving(value) };
            Constant { value, present_value, owner, position: None, at: None }
        };
        // A string may hold `; `, and has no other facts.
        if text.ends_with('"') {
            return Ok(constant(text, None));
        }
        Facts::read(text, |head, facts| Ok(constant(head, facts.text("in").map(str::to_owned))))
    }
}

impl Entry for Macro {
    fn write(&self, style: Style<'_>) -> String {
        match &self.definition {
            Some(_) if style.is_for_checksum && !style.is_first_format => format!("{:?}", self.parameters()),
            Some(definition) => definition.clone(),
            None => MOVING.to_owned(),
        }
    }

    fn read(text: &str) -> Result<Self, String> {
        Ok(Macro { definition: unless_moving(text), at: None })
    }
}

impl Entry for Code {
    fn write(&self, style: Style<'_>) -> String {
        if style.is_for_checksum {
            return self.by_value.clone();
        }
        let by_name = (self.by_name != self.by_value).then_some(&self.by_name);
        let entries = (!self.entries.is_empty()).then(|| self.entries.join(" "));
        line(&self.by_value, [fact("named", by_name), fact("entries", entries)])
    }

    fn read(text: &str) -> Result<Self, String> {
        Facts::read(text, |head, facts| {
            let entries = facts.text("entries").unwrap_or_default().split_whitespace().map(str::to_owned).collect();
            Ok(Code { by_value: head.to_owned(), by_name: facts.text("named").unwrap_or(head).to_owned(), entries })
        })
    }
}

impl Entry for Attributes {
    fn write(&self, _: Style<'_>) -> String {
        Vec::from_iter(self.0.iter().map(String::as_str)).join("; ")
    }

    fn read(text: &str) -> Result<Self, String> {
        Ok(Attributes(text.split("; ").map(str::to_owned).collect()))
    }
}
