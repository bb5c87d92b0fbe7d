//! The text of a lock.

use std::collections::BTreeMap;
use std::fmt::Write;

use lockstep_core::yaml::scalar;

use super::FORMAT;
use super::entries::{Entry, Spell};
use crate::Snapshot;
use crate::interface::{Interface, Record};

/// YAML needs a `?` before a longer key.
const LONGEST_PLAIN_KEY: usize = 1000;

/// One section's name, and its entries by name. Each is the lines that it takes, not yet indented.
type Section<'a> = (&'static str, BTreeMap<&'a str, String>);

pub(crate) fn body(snapshot: &Snapshot) -> String {
    let triples: Vec<_> = snapshot.platforms.keys().copied().collect();
    let mut text = format!("format: {FORMAT}\nplatforms: [{}]\n", triples.join(", "));
    if let Some(version) = &snapshot.version {
        _ = writeln!(text, "version: {:?}", version.numbers());
    }
    let mut each: Vec<_> = snapshot.platforms.values().map(|it| sections(it, &ToString::to_string)).collect();
    write_sections(&mut text, "", "everywhere", &take_common(&mut each));
    let mut only = String::new();
    triples.iter().zip(&each).for_each(|(triple, own)| write_sections(&mut only, "  ", triple, own));
    if only.is_empty() { text } else { text + "only:\n" + &only }
}

pub(super) fn sections<'a>(interface: &'a Interface, spell: Spell<'_>) -> Vec<Section<'a>> {
    fn lines<'a>(entries: &'a BTreeMap<String, impl Entry>, spell: Spell<'_>) -> BTreeMap<&'a str, String> {
        entries.iter().map(|(name, entry)| (name.as_str(), pair(name, &entry.write(spell)))).collect()
    }
    let records = interface.records.iter().map(|(key, record)| (key.as_str(), record_lines(key, record, spell)));
    vec![
        ("symbols", lines(&interface.objects, spell)),
        ("typedefs", lines(&interface.typedefs, spell)),
        ("records", records.collect()),
        ("enums", lines(&interface.enums, spell)),
        ("constants", lines(&interface.constants, spell)),
        ("macros", lines(&interface.macros, spell)),
    ]
}

fn key(name: &str) -> String {
    if name.len() > LONGEST_PLAIN_KEY { format!("? {}\n:", scalar(name)) } else { format!("{}:", scalar(name)) }
}

fn pair(name: &str, value: &str) -> String {
    // The reader asks for a string, and gets the digits as they are written.
    let is_number = value.starts_with(|c: char| c.is_ascii_digit())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.; <>".contains(&byte));
    format!("{} {}\n", key(name), if is_number { value.into() } else { scalar(value) })
}

fn record_lines(name: &str, record: &Record, spell: Spell<'_>) -> String {
    let mut text = format!("{}\n  {}", key(name), pair("layout", &record.write(spell)));
    if !record.fields.is_empty() {
        text += "  fields:\n";
        record.fields.iter().for_each(|field| indent(&mut text, "    ", &pair(&field.name, &field.write(spell))));
    }
    text
}

/// Takes the entries that are the same on every platform out of each.
fn take_common<'a>(each: &mut [Vec<Section<'a>>]) -> Vec<Section<'a>> {
    let Some((first, others)) = each.split_first_mut() else { return Vec::new() };
    let take = |(index, (title, entries)): (usize, &mut Section<'a>)| {
        let is_common = |name: &&str, lines: &mut String| others.iter().all(|it| it[index].1.get(name) == Some(lines));
        let common: BTreeMap<_, _> = entries.extract_if(.., is_common).collect();
        others.iter_mut().for_each(|other| other[index].1.retain(|name, _| !common.contains_key(name)));
        (*title, common)
    };
    first.iter_mut().enumerate().map(take).collect()
}

fn write_sections(text: &mut String, margin: &str, heading: &str, sections: &[Section<'_>]) {
    let mut filled = sections.iter().filter(|(_, entries)| !entries.is_empty()).peekable();
    if filled.peek().is_some() {
        _ = writeln!(text, "{margin}{heading}:");
    }
    let entry_margin = format!("{margin}    ");
    for (title, entries) in filled {
        _ = writeln!(text, "{margin}  {title}:");
        entries.values().for_each(|lines| indent(text, &entry_margin, lines));
    }
}

fn indent(text: &mut String, margin: &str, lines: &str) {
    text.extend(lines.split_inclusive('\n').flat_map(|line| [margin, line]));
}
