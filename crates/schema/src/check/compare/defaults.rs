//! Changes to what a missing key means.

use std::collections::{BTreeMap, HashMap};

use lockstep_guard::code;

use super::{Breaks, Comparison, Difference, rules};
use crate::lock::parse_default;
use crate::{Absence, Field, Value};

impl Comparison<'_> {
    pub(super) fn changed_default(&self, old: &Field, new: &Field) -> Option<Difference> {
        let (from, to) = (spelling(old, Value::str), spelling(new, Value::str));
        let show = if self.is_from_lock { Value::str } else { Value::repr };
        let what = format!("changed its default from {} to {}", code(spelling(old, show)), code(spelling(new, show)));
        let difference = match (&old.absence, &new.absence) {
            (Absence::Default, Absence::Default)
                if self.is_same_default(old.default.as_ref()?, new.default.as_ref()?) =>
            {
                return None;
            }
            (before, after) if before == after && *after != Absence::Default => return None,
            (Absence::Refused, after) => {
                let what = match &new.default {
                    Some(default) => format!("gained the default {}", code(default.repr())),
                    None if *after == Absence::Omitted => "may now be absent".to_owned(),
                    None => "gained a default that is computed".to_owned(),
                };
                return Some(Difference::new(&rules::DEFAULT_ADDED, Breaks::FORWARD, what).to(to));
            }
            (before, Absence::Refused) => {
                let what = if *before == Absence::Default {
                    format!("lost its default {}", code(&from))
                } else {
                    "is now required".into()
                };
                return Some(Difference::new(&rules::DEFAULT_REMOVED, Breaks::BACKWARD, what).from(from));
            }
            (Absence::Omitted, _) | (_, Absence::Omitted) if from == "None" || to == "None" => return None,
            (Absence::Omitted, _) => Difference::new(&rules::DEFAULT_ADDED, Breaks::NEITHER, what),
            (Absence::Unknown(_), _) | (_, Absence::Unknown(_)) => {
                let what = "has a default that may have changed: its value takes running Python";
                Difference::new(&rules::DEFAULT_CHANGED, Breaks::BOTH, what)
            }
            (Absence::Computed(_), _) | (_, Absence::Computed(_)) => {
                Difference::new(&rules::CODE_CHANGED, Breaks::NEITHER, "has a computed default whose code changed")
            }
            _ => Difference::new(&rules::DEFAULT_CHANGED, Breaks::BOTH, what),
        };
        Some(difference.from(from).to(to))
    }

    fn is_same_default(&self, old: &Value, new: &Value) -> bool {
        let (true, Value::Str(text)) = (self.is_from_lock, old) else { return same_when_stored(old, new) };
        let member = |owner: &str, name: &str| {
            let is_owner = |it: &&crate::Definition| it.name.rsplit('.').next() == Some(owner);
            let mut members = self.old.types.values().filter(is_owner).flat_map(|it| it.members());
            members.find(|member| member.name == name).map(|member| member.value.clone())
        };
        let reads_back = || parse_default(text, &member).filter(|old| same_when_stored(old, new));
        match new.stored() {
            _ if new.str() == *text => true,
            // The text of a string may read as another value, and only a member's may stand for a string.
            Value::Str(stored) => stored == text || reads_back().is_some_and(|_| !text.starts_with(['\'', '"'])),
            _ => reads_back().is_some(),
        }
    }
}

fn spelling(field: &Field, show: fn(&Value) -> String) -> String {
    match (&field.default, &field.absence) {
        (Some(default), _) => show(default),
        (_, Absence::Computed(digest) | Absence::Unknown(digest)) => format!("code {digest}"),
        _ => "absent".to_owned(),
    }
}

/// Whether a missing key means the same with either default.
fn same_when_stored(old: &Value, new: &Value) -> bool {
    match (old.stored(), new.stored()) {
        (Value::Int(whole), Value::Float(float)) | (Value::Float(float), Value::Int(whole)) => *whole as f64 == float.0,
        (Value::Dict(old), Value::Dict(new)) => {
            let new: BTreeMap<_, _> = new.iter().map(|(key, value)| (key.stored(), value)).collect();
            let is_kept =
                |(key, old): &(Value, Value)| new.get(key.stored()).is_some_and(|new| same_when_stored(old, new));
            old.len() == new.len() && old.iter().all(is_kept)
        }
        // A field that only one of them has is reported on its own class.
        (Value::Instance { owner: was, fields: old, .. }, Value::Instance { owner, fields: new, is_union, .. }) => {
            let new: HashMap<_, _> = new.iter().map(|(name, value)| (name, value)).collect();
            (was == owner || !is_union)
                && old.iter().all(|(name, old)| new.get(name).map_or(!is_union, |new| same_when_stored(old, new)))
        }
        (old, new) => match (old.items(), new.items()) {
            (Some(old), Some(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(a, b)| same_when_stored(a, b))
            }
            _ => old == new,
        },
    }
}
