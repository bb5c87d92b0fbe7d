//! Changes to how a struct is laid out and read, and to the code around it.

use std::collections::{BTreeSet, HashSet};

use lockstep_guard::code;

use super::{Breaks, Comparison, Difference, rules};
use crate::{Body, Definition, Schema, Type, UnknownKeys};

/// The structs that share a union with another struct.
pub(super) fn structs_in_unions(schema: &Schema) -> HashSet<&str> {
    let is_struct = |name: &&str| schema.types.get(*name).is_some_and(|it| matches!(it.body, Body::Struct(_)));
    let types = schema.types.values().flat_map(|it| it.fields().iter().map(|field| &field.ty).chain(it.aliased()));
    let unions = types.flat_map(Type::parts).filter(|part| matches!(part, Type::Union(_)));
    let arms = unions.map(|union| Vec::from_iter(union.alternatives().iter().filter_map(Type::name).filter(is_struct)));
    arms.filter(|arms| arms.len() > 1).flatten().collect()
}

impl Comparison<'_> {
    pub(super) fn layout(&self, old: &Definition, new: &Definition) -> Vec<Difference> {
        let differences = [
            array_or_object(old, new),
            self.tag(old, new),
            unknown_keys(old, new),
            strictness(old, new),
            mixins(old, new),
        ];
        differences.into_iter().flatten().collect()
    }

    /// A reader needs the tag only to choose among the arms of a union, or to count the items of an array.
    fn tag(&self, old: &Definition, new: &Definition) -> Option<Difference> {
        let show = |it: &Definition| match &it.storage.tag {
            Some(tag) if it.storage.is_array => tag.value.repr(),
            Some(tag) => format!("{}={}", tag.key, tag.value.repr()),
            None => "none".to_owned(),
        };
        let needs_tag = |side: usize, it: &Definition| it.storage.is_array || self.in_unions[side].contains(&*it.name);
        let refuses_tag = |it: &Definition| it.storage.is_array || it.storage.unknown_keys == UnknownKeys::Forbid;
        let breaks = match (&old.storage.tag, &new.storage.tag) {
            _ if show(old) == show(new) => return None,
            (None, _) => Breaks { backward: needs_tag(1, new), forward: refuses_tag(old) },
            (_, None) => Breaks { backward: refuses_tag(new), forward: needs_tag(0, old) },
            _ => Breaks::BOTH,
        };
        let what = format!("changed its tag from {} to {}", code(show(old)), code(show(new)));
        Some(Difference::new(&rules::TAG_CHANGED, breaks, what).from(show(old)).to(show(new)))
    }
}

fn array_or_object(old: &Definition, new: &Definition) -> Option<Difference> {
    let [before, after] = [old, new].map(|it| if it.storage.is_array { "array" } else { "object" });
    let what = format!("is now stored as an {after}, and not as an {before}");
    (before != after).then(|| Difference::new(&rules::KIND_CHANGED, Breaks::BOTH, what).from(before).to(after))
}

fn unknown_keys(old: &Definition, new: &Definition) -> Option<Difference> {
    let (before, after) = (old.storage.unknown_keys, new.storage.unknown_keys);
    let breaks = Breaks {
        backward: after == UnknownKeys::Forbid || before == UnknownKeys::Keep,
        forward: before == UnknownKeys::Forbid && after == UnknownKeys::Keep,
    };
    let what = format!("changed what it does with unknown keys from `{}` to `{}`", before.word(), after.word());
    (before != after)
        .then(|| Difference::new(&rules::UNKNOWN_KEYS_CHANGED, breaks, what).from(before.word()).to(after.word()))
}

fn strictness(old: &Definition, new: &Definition) -> Option<Difference> {
    match (old.storage.is_strict, new.storage.is_strict) {
        (false, true) => {
            Some(Difference::new(&rules::CONSTRAINT_TIGHTENED, Breaks::BACKWARD, "is now strict").to("strict"))
        }
        (true, false) => {
            Some(Difference::new(&rules::CONSTRAINT_LOOSENED, Breaks::FORWARD, "is no longer strict").from("strict"))
        }
        _ => None,
    }
}

fn mixins(old: &Definition, new: &Definition) -> Option<Difference> {
    let [before, after] = [old, new].map(|it| Some(it.storage.mixins.join(", ")).filter(|it| !it.is_empty()));
    let [before, after] = [before, after].map(|names| names.unwrap_or("none".to_owned()));
    let what = format!("changed its bases that cannot be read from {} to {}", code(&before), code(&after));
    (before != after).then(|| Difference::new(&rules::MIXIN_CHANGED, Breaks::BOTH, what).from(before).to(after))
}

/// Code is known by its digest, so that a method or a field that is only renamed is no change.
pub(super) fn changed_code(old: &Definition, new: &Definition) -> Vec<Difference> {
    let [before, after] = [old, new].map(|it| BTreeSet::from_iter(it.storage.code.iter().map(|code| &code.digest)));
    let has = |it: &Definition, name: &str| it.storage.code.iter().any(|code| code.name == name);
    let has_field = |it: &Definition, name: &str| it.fields().iter().any(|field| field.name == name);
    // The code of a field comes and goes with it.
    let is_own_change = |name: &str| has_field(old, name) == has_field(new, name);
    let note = |what| Difference::new(&rules::CODE_CHANGED, Breaks::NEITHER, what);
    let written =
        new.storage.code.iter().filter(|it| !before.contains(&it.digest) && is_own_change(&it.name)).map(|it| {
            let what = if has(old, &it.name) {
                "has code that changed, which is not run"
            } else {
                "has new code, which is not run"
            };
            note(what).to(&it.digest).of(&it.name, None, it.location.as_ref())
        });
    let dropped = old.storage.code.iter().filter(|it| !after.contains(&it.digest) && !has(new, &it.name));
    let dropped = dropped.filter(|it| is_own_change(&it.name));
    written
        .chain(dropped.map(|it| note("lost code that was not run").from(&it.digest).of(&it.name, None, None)))
        .collect()
}
