//! The items of several platforms as one list, in which equal text is written once.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cfg::{PlatformSet, Platforms};
use super::items::Section;

pub(super) struct Merged<'a> {
    text: &'a str,
    pub(super) platforms: PlatformSet,
}

/// Every value once, in the order in which they first come.
pub(super) fn union<T: Copy + Eq + Hash>(lists: impl Iterator<Item = impl Iterator<Item = T>>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    lists.flatten().filter(|&value| seen.insert(value)).collect()
}

/// Takes one section of each platform that has it. The forms of one item stay together, in the first platform's order.
pub(super) fn sections<'a>(sections: &[Option<&'a Section>]) -> Vec<Merged<'a>> {
    if let [Some(only)] = sections {
        return (!only.text.is_empty()).then_some(Merged { text: &only.text, platforms: 1 }).into_iter().collect();
    }
    let mut order = FxHashMap::default();
    let mut groups: Vec<Vec<(u8, Merged<'a>)>> = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        for (name, part, text) in section.iter().flat_map(|section| section.items()) {
            let position = *order.entry(name).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            match groups[position].iter_mut().find(|(_, form)| form.text == text) {
                Some((_, form)) => form.platforms |= 1 << index,
                None => groups[position].push((part, Merged { text, platforms: 1 << index })),
            }
        }
    }
    for forms in &mut groups {
        forms.sort_by_key(|&(part, _)| part);
    }
    groups.into_iter().flatten().map(|(_, form)| form).collect()
}

/// Writes each item, with a `cfg` unless it is on all the platforms that reach this place.
pub(super) fn write(items: &[Merged<'_>], platforms: &Platforms<'_>, reaching: PlatformSet, out: &mut String) {
    for item in items {
        let lines = item.text.trim_start_matches('\n');
        out.push_str(&item.text[..item.text.len() - lines.len()]);
        let indent = &lines[..lines.len() - lines.trim_start_matches(' ').len()];
        platforms.write_attribute(item.platforms, reaching, indent, out);
        out.push_str(lines);
    }
}
