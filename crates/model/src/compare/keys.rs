//! Changes to the keys under which a field is written and read.

use lockstep_guard::code;

use super::difference::Evidence;
use super::fields::ByKey;
use super::{Breaks, Comparison, Data, Difference};
use crate::notation::joined;
use crate::{Definition, Field, Keys, Reading, rules};

impl Comparison<'_> {
    pub(super) fn changed_keys(
        &self,
        holders: [&Definition; 2],
        old: &Field,
        new: &Field,
        held: &ByKey<'_>,
    ) -> Option<Difference> {
        let (before, after) = (&old.keys, &new.keys);
        if before == after {
            return None;
        }
        if before.are_known != after.are_known {
            return Some(computed_keys(before, after));
        }
        let (old_places, new_places) = (places(before), places(after));
        let lost: Vec<_> = old_places.iter().copied().filter(|key| !new_places.contains(key)).collect();
        let gained: Vec<_> = new_places.iter().copied().filter(|key| !old_places.contains(key)).collect();
        // A key that both versions write and neither reads is not this change's doing.
        let is_stranded =
            |key: &str| before.stored == after.stored && !old_places.contains(&key) && !new_places.contains(&key);
        let unread_before =
            self.keys_in_data(old).into_iter().find(|key| !new_places.contains(key) && !is_stranded(key));
        let written_now = after.stored.iter().filter(|_| new.is_written());
        let unread_now = written_now.map(String::as_str).find(|key| !old_places.contains(key) && !is_stranded(key));
        let breaks = Breaks { backward: unread_before.is_some(), forward: unread_now.is_some() };

        let changed = |breaks, what: String| Difference::new(&rules::KEY_CHANGED, breaks, what);
        let difference = if before.written != after.written {
            let what = format!("changed its key from {} to {}", code(&before.written), code(&after.written));
            // Nothing shows that the old data ever went through the lenient reader that the type now names.
            let readings = holders.map(|holder| holder.storage.reading);
            let difference = if readings == [Reading::Unnamed, Reading::Unchecked] && !breaks.backward {
                let what = format!("{what}, and only the leniency of a newly named library reads the old one");
                Difference::new(&rules::UNPROVEN, Breaks { backward: true, ..breaks }, what)
            } else {
                changed(breaks, what)
            };
            difference.from(&before.written).to(&after.written)
        } else if !lost.is_empty() {
            changed(breaks, format!("no longer reads the key {}", code(joined(&lost)))).from(joined(&lost))
        } else if let Some(key) = unread_now.or(unread_before) {
            let (from, to) = (joined(&before.stored), joined(&after.stored));
            let what = format!("is now stored under {}, and one version does not read {}", code(&to), code(key));
            changed(breaks, what).from(from).to(to)
        } else if let Some(taken) = gained.iter().find_map(|key| held.get(key).filter(|other| other.name != old.name)) {
            changed(Breaks::BACKWARD, format!("now also reads the key of `{}`", taken.name)).to(joined(&gained))
        } else if !old_places.iter().eq(new_places.iter().filter(|key| old_places.contains(key))) {
            let breaks = Breaks { backward: self.data == Data::Accepted, forward: false };
            let what = "prefers its keys in another order, which matters where data holds two".to_owned();
            changed(breaks, what).from(joined(&old_places)).to(joined(&new_places))
        } else if !gained.is_empty() {
            let what = format!("now reads the key {} too", code(joined(&gained)));
            Difference::new(&rules::KEY_ADDED, Breaks::NEITHER, what).to(joined(&gained))
        } else {
            let (from, to) = (joined(&before.stored), joined(&after.stored));
            changed(Breaks::NEITHER, format!("is now stored under {}", code(&to))).from(from).to(to)
        };
        // Keys that differ only in their style come from a setting for all fields.
        let involved = lost.iter().chain(&gained).copied().chain([&*before.written, &*after.written]);
        let is_restyled = old.name == new.name && involved.map(letters).all(|key| key == letters(&new.name));
        Some(if is_restyled { difference.caused_by("the style of keys") } else { difference })
    }
}

fn computed_keys(before: &Keys, after: &Keys) -> Difference {
    let [from, to] = [before, after].map(|keys| if keys.are_known { "known" } else { "computed" });
    let when = if before.are_known { "now" } else { "no longer" };
    let what = format!("may have changed its key: a function {when} makes it");
    let difference = Difference::new(&rules::UNPROVEN, Breaks::BOTH, what).from(from).to(to);
    difference.caused_by("a function of keys").shown_by(Evidence::None)
}

fn places(keys: &Keys) -> Vec<&str> {
    keys.read.iter().chain(&keys.paths).map(String::as_str).collect()
}

fn letters(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
