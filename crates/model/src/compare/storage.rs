//! Changes to how a struct is laid out and read.

use std::collections::HashSet;

use lockstep_guard::code;

use super::{Breaks, Comparison, Data, Difference};
use crate::{Body, Definition, Model, Reading, Tagging, Type, UnknownKeys, rules};

/// The structs that share a union with another struct.
fn structs_in_unions(model: &Model) -> HashSet<&str> {
    let is_struct = |name: &&str| model.types.get(*name).is_some_and(|it| matches!(it.body, Body::Struct(_)));
    let mut found = HashSet::new();
    for part in model.types.values().flat_map(Definition::types).flat_map(Type::parts) {
        if let Type::Union(union) = part {
            let structs: Vec<_> = union.arms.iter().filter_map(Type::name).filter(is_struct).collect();
            if structs.len() > 1 {
                found.extend(structs);
            }
        }
    }
    found
}

impl Comparison<'_> {
    pub(super) fn layout(&self, old: &Definition, new: &Definition) -> Vec<Difference> {
        let differences = [
            array_or_object(old, new),
            tagging(old, new),
            self.tag(old, new),
            self.unknown_keys(old, new),
            strictness(old, new),
        ];
        differences.into_iter().flatten().collect()
    }

    /// A reader needs the tag only to choose among the arms of a union, or to count the items of an array.
    fn tag(&self, old: &Definition, new: &Definition) -> Option<Difference> {
        let show = |it: &Definition| match &it.storage.tag {
            Some(tag) if it.storage.is_array => tag.value.to_string(),
            Some(tag) => format!("{}={}", tag.key, tag.value),
            None => "none".to_owned(),
        };
        if old.storage.tag == new.storage.tag || show(old) == show(new) {
            return None;
        }
        let [in_old_unions, in_new_unions] = self.in_unions.get_or_init(|| [self.old, self.new].map(structs_in_unions));
        let refuses_tag = |it: &Definition| it.storage.is_array || it.storage.unknown_keys == UnknownKeys::Forbid;
        let breaks = match (&old.storage.tag, &new.storage.tag) {
            (None, _) => Breaks {
                backward: new.storage.is_array || in_new_unions.contains(&*new.name),
                forward: refuses_tag(old),
            },
            (_, None) => Breaks {
                backward: refuses_tag(new),
                forward: old.storage.is_array || in_old_unions.contains(&*old.name),
            },
            _ => Breaks::BOTH,
        };
        let what = format!("changed its tag from {} to {}", code(show(old)), code(show(new)));
        Some(Difference::new(&rules::TAG_CHANGED, breaks, what).from(show(old)).to(show(new)))
    }

    fn unknown_keys(&self, old: &Definition, new: &Definition) -> Option<Difference> {
        let (before, after) = (old.storage.unknown_keys, new.storage.unknown_keys);
        if before == after {
            return None;
        }
        let has_unknown_keys =
            self.data == Data::Accepted || old.fields().iter().any(|it| it.is_written() && !it.is_read);
        let breaks = Breaks {
            backward: before == UnknownKeys::Keep || (after == UnknownKeys::Forbid && has_unknown_keys),
            forward: before == UnknownKeys::Forbid && after == UnknownKeys::Keep,
        };
        let what = format!("changed what it does with unknown keys from `{}` to `{}`", before.word(), after.word());
        Some(Difference::new(&rules::UNKNOWN_KEYS_CHANGED, breaks, what).from(before.word()).to(after.word()))
    }
}

fn tagging(old: &Definition, new: &Definition) -> Option<Difference> {
    let [before, after] = [old, new].map(|it| match &it.storage.tagging {
        Tagging::Around => "external".to_owned(),
        Tagging::Inside { key } => format!("tag={key}"),
        Tagging::Beside { key, content } => format!("tag={key}, content={content}"),
        Tagging::Untagged => "untagged".to_owned(),
    });
    let what = format!("changed how it names its arms from {} to {}", code(&before), code(&after));
    (before != after).then(|| Difference::new(&rules::TAG_CHANGED, Breaks::BOTH, what).from(before).to(after))
}

fn array_or_object(old: &Definition, new: &Definition) -> Option<Difference> {
    let [before, after] = [old, new].map(|it| if it.storage.is_array { "array" } else { "object" });
    let what = format!("is now stored as an {after}, and not as an {before}");
    (before != after).then(|| Difference::new(&rules::KIND_CHANGED, Breaks::BOTH, what).from(before).to(after))
}

/// Data that only a conversion lets in is not taken to exist, so neither change is a break.
fn strictness(old: &Definition, new: &Definition) -> Option<Difference> {
    match (old.storage.reading, new.storage.reading) {
        (Reading::Converting, Reading::Exact) => {
            Some(Difference::new(&rules::CONSTRAINT_TIGHTENED, Breaks::NEITHER, "is now strict").to("strict"))
        }
        (Reading::Exact, Reading::Converting) => {
            Some(Difference::new(&rules::CONSTRAINT_LOOSENED, Breaks::NEITHER, "is no longer strict").from("strict"))
        }
        _ => None,
    }
}
