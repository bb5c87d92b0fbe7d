//! Every change to a library: on each platform, in each variant, and to its files.

use lockstep_guard::{Change, code};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::finding::Essence;
use super::{Finding, Sides, list, merge};
use crate::conventions::{Names, table, usual};
use crate::extract;
use crate::interface::Interface;
use crate::library::Reading;
use crate::variant::{Interfaces, Variant};
use crate::{Api, Snapshot, rules};

pub(crate) fn changes(old: &Snapshot, new: &Api, names: &Names) -> Vec<Change> {
    let each = findings(old, new, names);
    if each.is_empty() {
        let message = format!(
            "nothing was compared, since the older version is for {}",
            list(&Vec::from_iter(old.platforms.keys()))
        );
        let ours: Vec<_> = new.readings.keys().copied().collect();
        return vec![Change::new(&rules::NOTHING_COMPARED.rule, "platforms", message).to(ours.join(", "))];
    }
    let mut changes = merge(each, names.protect, &new.start);
    changes.extend(merge(vec![("", of_files(old, new))], names.protect, &new.start));
    changes
}

/// Whether all that `old` holds is as it was, but for what is meant to change.
pub(crate) fn is_unchanged(old: &Snapshot, new: &Api, names: &Names) -> bool {
    findings(old, new, names).iter().flat_map(|(_, findings)| findings).all(Finding::is_exempt)
}

fn findings(old: &Snapshot, new: &Api, names: &Names) -> Vec<(&'static str, Vec<Finding>)> {
    let mut each = Vec::new();
    for (&triple, reading) in &new.readings {
        let Some(interfaces) = old.platforms.get(triple) else { continue };
        let mut findings = on_one_platform(interfaces, old.is_first_format(), reading, names);
        if old.is_first_format() {
            // It left out the included headers, whose declarations are not new.
            let is_in_input =
                |finding: &Finding| finding.at.as_ref().is_some_and(|at| at.source.path() == new.start.source.path());
            findings.retain(|finding| !finding.is_addition() || is_in_input(finding));
        }
        each.push((triple, findings));
    }
    each
}

fn on_one_platform(old: &Interfaces, is_first_format: bool, reading: &Reading, names: &Names) -> Vec<Finding> {
    let (new, header) = (&reading.interfaces, &reading.header);
    let compare = |old: &Interface, own: &Interface, wider: &Interface, known: &FxHashSet<Essence>| {
        Sides { old, new: wider, own, is_first_format }.findings(header, names, known)
    };
    // What seems to be gone may only have moved to another library's header, or be reached no more.
    let mut wider = None;
    if old.plain.names().any(|name| !new.plain.has(name)) {
        wider = Some(extract::interface(header, &reading.skipped, names, &Default::default(), Some(&old.plain)))
            .filter(|it| it.too_deep().is_none());
    }
    let mut findings = compare(&old.plain, &new.plain, wider.as_ref().unwrap_or(&new.plain), &FxHashSet::default());
    if is_first_format {
        return findings;
    }

    let elsewhere = wider.unwrap_or_default().without(&new.plain);
    let mut known: FxHashSet<_> = findings.iter().map(Finding::essence).collect();
    let of_variant = |variant: &&Variant| {
        let (before, after) = (old.nearest(variant), new.nearest(variant));
        if is_settled(old, new, variant) {
            return Vec::new();
        }
        let (old_whole, own) = (old.whole(&before), new.whole(&after));
        let wider = widened(&own, &elsewhere);
        let mut findings = compare(&old_whole, &own, wider.as_ref().unwrap_or(&own), &known);
        // No old caller has asked for a variant that is new.
        findings.retain(|finding| old.variants.contains_key(*variant) || finding.is_addition());
        findings.retain(|finding| !variant.defines.contains_key(&finding.subject));
        findings
    };
    let mut variants: Vec<&Variant> = old.variants.keys().collect();
    variants.extend(new.variants.keys().filter(|variant| !old.variants.contains_key(*variant)));
    let each: Vec<_> =
        variants.par_iter().map(|variant| lockstep_core::on_large_stack(|| of_variant(variant))).collect();
    for (variant, found) in variants.into_iter().zip(each) {
        let is_unstable = |name: &String| {
            names.experimental.says(&[name]).unwrap_or_else(|| usual::has_word(name, table::UNSTABLE_FEATURE))
        };
        for mut finding in found.into_iter().filter(|finding| known.insert(finding.essence())) {
            finding.is_experimental |= variant.defines.keys().any(is_unstable);
            if !variant.defines.is_empty() {
                finding.message += &format!(", with {} defined", list(&Vec::from_iter(variant.definitions())));
            }
            finding.variant = variant.clone();
            findings.push(finding);
        }
    }
    findings
}

/// `own` with the declarations that have moved `elsewhere`, if there are any.
fn widened(own: &Interface, elsewhere: &Interface) -> Option<Interface> {
    elsewhere.names().next()?;
    let mut wider = elsewhere.clone();
    wider.extend(own.clone());
    wider.too_deep().is_none().then_some(wider)
}

/// Whether a variant adds the same declarations to both versions, so that it has no changes of its own.
fn is_settled(old: &Interfaces, new: &Interfaces, variant: &Variant) -> bool {
    match (old.variants.get(variant), new.variants.get(variant)) {
        (Some(before), Some(after)) => {
            before == after && before.only_adds_to(&old.plain) && after.only_adds_to(&new.plain)
        }
        _ => false,
    }
}

/// The headers that are gone, and the text that could not be read and has changed.
fn of_files(old: &Snapshot, new: &Api) -> Vec<Finding> {
    let (mut findings, unread, today) = (Vec::new(), new.unread(), new.snapshot());
    let failure = |label: &str| unread.iter().find(|part| part.label == label && part.cause.is_some());
    for name in &old.headers {
        let finding = |message| Finding::new(&rules::HEADER_REMOVED, &name.replace(' ', "_"), message).old(name, &None);
        if !new.readings.values().any(|reading| reading.listed.contains_key(name)) {
            findings.push(finding(format!("the header `{name}` was removed")));
        } else if let Some(cause) = failure(name).and_then(|part| part.cause.as_ref())
            && !old.unreadable.contains_key(name)
        {
            let message = format!("the header `{name}` can no longer be read: {}", cause.message());
            findings.push(finding(message).at(&cause.location().cloned()));
        }
    }
    for (label, before) in &old.unreadable {
        if let (Some(after), Some(part)) = (today.unreadable.get(label), failure(label))
            && before != after
        {
            let message = format!("{} has changed, and cannot be read", code(label));
            let [before, after] = [before, after].map(|digests| Vec::from_iter(digests.iter().cloned()).join(" "));
            let finding = Finding::new(&rules::UNPROVEN, &label.replace(' ', "_"), message);
            findings.push(finding.old(before, &None).now(after, &Some(part.at.clone())));
        }
    }
    findings
}
