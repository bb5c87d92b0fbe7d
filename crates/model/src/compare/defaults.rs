//! Changes to what a missing key means.

use std::collections::HashMap;

use lockstep_guard::code;

use super::difference::Evidence;
use super::{Breaks, Comparison, Data, Difference};
use crate::{Absence, Body, Field, Type, Value, rules};

impl Comparison<'_> {
    pub(super) fn changed_default(&self, old: &Field, new: &Field) -> Option<Difference> {
        if old.absence == new.absence || self.is_same_absence(old, new) {
            return None;
        }
        // Only data that lacks the key shows a difference.
        let may_lack = |field: &Field| self.data == Data::Accepted || !field.is_always_written();
        let breaks = Breaks { backward: may_lack(old), forward: may_lack(new) };
        let (from, to) = (spelling(old), spelling(new));
        let what = format!("changed its default from {} to {}", code(shown(old)), code(shown(new)));
        let difference = match (&old.absence, &new.absence) {
            (Absence::Refused, after) => {
                let what = match after {
                    Absence::Default { .. } => format!("gained the default {}", code(shown(new))),
                    Absence::Omitted | Absence::Empty => "may now be absent".to_owned(),
                    _ => "gained a default that is computed".to_owned(),
                };
                return Some(Difference::new(&rules::DEFAULT_ADDED, Breaks { backward: false, ..breaks }, what).to(to));
            }
            (before, Absence::Refused) => {
                let what = match before {
                    Absence::Default { .. } => format!("lost its default {}", code(&from)),
                    _ => "is now required".to_owned(),
                };
                return Some(
                    Difference::new(&rules::DEFAULT_REMOVED, Breaks { forward: false, ..breaks }, what).from(from),
                );
            }
            // What was absent had no value to lose, but one that new code leaves out now has.
            (Absence::Omitted, _) if new.is_always_written() => {
                Difference::new(&rules::DEFAULT_ADDED, Breaks::NEITHER, what)
            }
            (Absence::Computed(_) | Absence::Unknown(_), _) | (_, Absence::Computed(_) | Absence::Unknown(_)) => {
                let difference = Difference::new(&rules::UNPROVEN, breaks, "changed, and its value takes running code");
                Difference { opening: "the default of ".to_owned(), ..difference.shown_by(Evidence::None) }
            }
            _ => Difference::new(&rules::DEFAULT_CHANGED, breaks, what),
        };
        Some(difference.from(from).to(to))
    }

    fn is_same_absence(&self, old: &Field, new: &Field) -> bool {
        // Where null is no value of the type, it can only stand for absence.
        let means_null = |field: &Field| match &field.absence {
            Absence::Omitted => !matches!(field.ty, Type::Optional(_) | Type::Null),
            Absence::Empty => true,
            _ => field.default() == Some(&Value::Null),
        };
        match old.default().zip(new.default()) {
            Some((before, after)) => self.is_same_value(before, after, &new.ty),
            None => means_null(old) && means_null(new),
        }
    }

    /// `ty` is the new type of the value, or one that holds it.
    fn is_same_value(&self, old: &Value, new: &Value, ty: &Type) -> bool {
        match (old, new) {
            (Value::List(old), Value::List(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.is_same_value(old, new, ty))
            }
            (Value::Object(before), Value::Object(after)) => {
                let values: HashMap<_, _> = after.iter().map(|(key, value)| (key.as_str(), value)).collect();
                let mut held = ty.references().filter_map(|name| self.new.types.get(name));
                let record = held.find(|it| {
                    matches!(it.body, Body::Struct(_))
                        && it.fields().iter().map(|it| &it.name).eq(after.iter().map(|it| &it.0))
                });
                let types: HashMap<_, _> =
                    record.iter().flat_map(|it| it.fields()).map(|it| (it.name.as_str(), &it.ty)).collect();
                // A field that only one version of a struct has is reported on that struct.
                let is_kept = |(key, old): &(String, Value)| match values.get(key.as_str()) {
                    Some(new) => self.is_same_value(old, new, types.get(key.as_str()).unwrap_or(&ty)),
                    None => record.is_some(),
                };
                (record.is_some() || before.len() == after.len()) && before.iter().all(is_kept)
            }
            _ => old.means(new),
        }
    }
}

/// What an approval calls a field's default.
fn spelling(field: &Field) -> String {
    match &field.absence {
        Absence::Default { value, text } => text.clone().unwrap_or_else(|| value.bare_text()),
        Absence::Computed(digest) | Absence::Unknown(digest) => format!("code {digest}"),
        _ => "absent".to_owned(),
    }
}

/// What a message calls it, where a string has quotes.
fn shown(field: &Field) -> String {
    match &field.absence {
        Absence::Default { value, text: None } => value.to_string(),
        _ => spelling(field),
    }
}
