//! The text of a lock.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use lockstep_core::yaml::{flow_scalar, scalar};

use super::entries::{Entry, Style};
use crate::Snapshot;
use crate::interface::{Interface, Record};
use crate::types::Type;
use crate::variant::Overlay;

/// YAML needs a `?` before a longer key.
const LONGEST_PLAIN_KEY: usize = 1000;

/// One section's name, and its entries by name. Each is the lines that it takes, not yet indented.
pub(super) type Section<'a> = (&'static str, BTreeMap<&'a str, String>);

pub(crate) fn body(snapshot: &Snapshot) -> String {
    let style =
        Style { spell: &Type::with_labels, is_for_checksum: false, is_first_format: snapshot.is_first_format() };
    let mut text = format!("format: {}\nplatforms: {}\n", snapshot.format, flow(snapshot.platforms.keys()));
    if let Some(version) = &snapshot.version {
        _ = writeln!(text, "version: {:?}", version.numbers());
    }
    text += &scope_and_files(snapshot);
    text += &by_platform(snapshot.platforms.iter().map(|(&triple, it)| (triple, sections(&it.plain, style))).collect());

    let mut variants = BTreeMap::<_, Vec<_>>::new();
    for (&triple, interfaces) in &snapshot.platforms {
        for (variant, overlay) in &interfaces.variants {
            variants.entry(variant).or_default().push((triple, overlay_sections(overlay, style)));
        }
    }
    let mut lines = String::new();
    for (variant, each) in variants {
        let platforms = format!("platforms: {}\n", flow(each.iter().map(|(triple, _)| triple)));
        lines += &block(&variant.to_string(), &(platforms + &by_platform(each)));
    }
    text + &block("variants", &lines) + &lists("skipped", &snapshot.skipped)
}

/// What the checksum takes as it is written.
pub(super) fn scope_and_files(snapshot: &Snapshot) -> String {
    let headers: String = snapshot.headers.iter().map(|name| item(name)).collect();
    lists("options", &snapshot.scope.0) + &block("headers", &headers) + &lists("unreadable", &snapshot.unreadable)
}

/// Those of the first format come first.
pub(super) fn sections<'a>(interface: &'a Interface, style: Style<'_>) -> Vec<Section<'a>> {
    fn lines<'a>(entries: &'a BTreeMap<String, impl Entry>, style: Style<'_>) -> BTreeMap<&'a str, String> {
        entries.iter().map(|(name, entry)| (name.as_str(), pair(name, &entry.write(style)))).collect()
    }
    let records = interface.records.iter().map(|(key, record)| (key.as_str(), record_lines(key, record, style)));
    let mut sections = vec![
        ("symbols", lines(&interface.objects, style)),
        ("typedefs", lines(&interface.typedefs, style)),
        ("records", records.collect()),
        ("enums", lines(&interface.enums, style)),
        ("constants", lines(&interface.constants, style)),
        ("macros", lines(&interface.macros, style)),
    ];
    if !style.is_first_format {
        sections.extend([
            ("code", lines(&interface.code, style)),
            ("attributes", lines(&interface.attributes, style)),
            ("used", items(&interface.used)),
            ("private", items(&interface.private_macros)),
        ]);
    }
    sections
}

pub(super) fn overlay_sections<'a>(overlay: &'a Overlay, style: Style<'_>) -> Vec<Section<'a>> {
    let mut sections = sections(&overlay.different, style);
    sections.push(("absent", items(&overlay.absent)));
    sections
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

fn item(name: &str) -> String {
    format!("- {}\n", scalar(name))
}

fn items(names: &BTreeSet<String>) -> BTreeMap<&str, String> {
    names.iter().map(|name| (name.as_str(), item(name))).collect()
}

fn flow(values: impl Iterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", values.map(|value| flow_scalar(value.as_ref()).to_string()).collect::<Vec<_>>().join(", "))
}

fn lists(heading: &str, lists: &BTreeMap<String, BTreeSet<String>>) -> String {
    let line = |(name, values): (&String, &BTreeSet<String>)| format!("{} {}\n", key(name), flow(values.iter()));
    block(heading, &lists.iter().map(line).collect::<String>())
}

/// Nothing, if there are no lines.
fn block(heading: &str, lines: &str) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = key(heading) + "\n";
    text.extend(lines.split_inclusive('\n').flat_map(|line| ["  ", line]));
    text
}

fn record_lines(name: &str, record: &Record, style: Style<'_>) -> String {
    let fields: String = record.fields.iter().map(|field| pair(&field.name, &field.write(style))).collect();
    block(name, &(pair("layout", &record.write(style)) + &block("fields", &fields)))
}

/// `everywhere`, and `only` with the rest of each platform.
fn by_platform(each: Vec<(&str, Vec<Section<'_>>)>) -> String {
    let text = |sections: &[Section<'_>]| -> String {
        sections
            .iter()
            .map(|(title, entries)| block(title, &entries.values().map(String::as_str).collect::<String>()))
            .collect()
    };
    let (triples, mut each): (Vec<_>, Vec<_>) = each.into_iter().unzip();
    let everywhere = block("everywhere", &text(&take_common(&mut each)));
    let only: String = triples.iter().zip(&each).map(|(triple, own)| block(triple, &text(own))).collect();
    everywhere + &block("only", &only)
}

/// Takes the entries that are the same on every platform out of each.
fn take_common<'a>(each: &mut [Vec<Section<'a>>]) -> Vec<Section<'a>> {
    let Some((first, others)) = each.split_first_mut() else { return Vec::new() };
    let mut sections = Vec::new();
    for (index, (title, entries)) in first.iter_mut().enumerate() {
        let is_common = |name: &&str, lines: &mut String| others.iter().all(|it| it[index].1.get(name) == Some(lines));
        let common: BTreeMap<_, _> = entries.extract_if(.., is_common).collect();
        for other in others.iter_mut() {
            other[index].1.retain(|name, _| !common.contains_key(name));
        }
        sections.push((*title, common));
    }
    sections
}
