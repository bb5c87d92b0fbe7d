//! `cfg` predicates that pick some of the platforms of a file.

use rustc_hash::FxHashSet;

use crate::Platform;
use lockstep_c::platform::Target;

/// One bit for each of the file's platforms.
pub(super) type PlatformSet = u128;
const _: () = assert!(Platform::ALL.len() < PlatformSet::BITS as usize);

pub(super) struct Platforms<'a>(pub(super) Vec<&'a Target>);

/// A key of `cfg`, and a target's value for it. `None` fits any.
type Key = (&'static str, fn(&Target) -> Option<&'static str>);

const OS: Key = ("target_os", |target| Some(target.cfg.os));
const ARCH: Key = ("target_arch", |target| Some(target.cfg.arch));
const WIDTH: Key = ("target_pointer_width", |target| Some(if target.pointer == 8 { "64" } else { "32" }));
const ENDIAN: Key = ("target_endian", |target| Some(if target.big_endian { "big" } else { "little" }));
const ENV: Key = ("target_env", |target| target.cfg.env);
const ABI: Key = ("target_abi", |target| target.cfg.abi);

const ALL_KEYS: &[Key] = &[OS, ARCH, WIDTH, ENDIAN, ENV, ABI];

fn differ(keys: &[Key], a: &Target, b: &Target) -> bool {
    keys.iter().any(|(_, value)| value(a).zip(value(b)).is_some_and(|(a, b)| a != b))
}

/// Whether no `cfg` of stable Rust holds on one and not on the other, as with two models of one processor.
pub(super) fn are_alike(a: &Target, b: &Target) -> bool {
    !differ(ALL_KEYS, a, b)
}

impl Platforms<'_> {
    pub(super) fn all(&self) -> PlatformSet {
        (1 << self.0.len()) - 1
    }

    /// Holds on these platforms, and on no other that Rust has.
    pub(super) fn supported(&self) -> String {
        let lines = self.0.iter().map(|target| format!("    {},\n", matching(target, ALL_KEYS)));
        let mut seen = FxHashSet::default();
        let lines = lines.filter(|line| seen.insert(line.clone()));
        format!("any(\n{})", lines.collect::<String>())
    }

    /// Writes the attribute that picks `chosen` out of `among`, if they differ.
    pub(super) fn write_attribute(&self, chosen: PlatformSet, among: PlatformSet, indent: &str, out: &mut String) {
        if chosen != among {
            out.extend([indent, "#[cfg(", &self.predicate(chosen, among), ")]\n"]);
        }
    }

    /// The shortest that one set of keys gives, as a list of the chosen or of the others.
    fn predicate(&self, chosen: PlatformSet, among: PlatformSet) -> String {
        let (inside, outside) = (self.members(chosen), self.members(among & !chosen));
        let key_sets: [&[Key]; 8] =
            [&[OS], &[ARCH], &[WIDTH], &[ENDIAN], &[OS, ARCH], &[OS, ENV, ABI], &[OS, ARCH, ENV, ABI], ALL_KEYS];

        let separating =
            key_sets.into_iter().filter(|keys| inside.iter().all(|a| outside.iter().all(|b| differ(keys, a, b))));
        let candidates =
            separating.flat_map(|keys| [any_of(&inside, keys), format!("not({})", any_of(&outside, keys))]);
        let shortest = candidates.min_by_key(|predicate| predicate.matches('=').count());
        shortest.expect("platforms that are alike have the same items")
    }

    fn members(&self, set: PlatformSet) -> Vec<&Target> {
        self.0.iter().enumerate().filter(|(index, _)| set >> index & 1 == 1).map(|(_, target)| *target).collect()
    }
}

fn any_of(targets: &[&Target], keys: &[Key]) -> String {
    let mut terms: Vec<String> = targets.iter().map(|target| matching(target, keys)).collect();
    terms.sort();
    terms.dedup();
    joined("any", terms)
}

fn matching(target: &Target, keys: &[Key]) -> String {
    joined("all", keys.iter().filter_map(|(name, value)| Some(format!("{name} = \"{}\"", value(target)?))).collect())
}

fn joined(operator: &str, mut terms: Vec<String>) -> String {
    if terms.len() == 1 { terms.remove(0) } else { format!("{operator}({})", terms.join(", ")) }
}
