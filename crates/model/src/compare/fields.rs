//! The fields that were added, changed, moved and removed.

use std::collections::HashMap;

use super::difference::Evidence;
use super::pairing::{self, Origins};
use super::{Breaks, Comparison, Data, Difference, Direction, code};
use crate::{Absence, Arm, Body, Definition, Field, Tagging, Type, UnknownKeys, rules};

/// The fields of the older version, by each key under which its data may hold them.
pub(super) type ByKey<'a> = HashMap<&'a str, &'a Field>;

impl<'a> Comparison<'a> {
    pub(super) fn fields(&mut self, old: &'a Definition, new: &'a Definition) -> Vec<Difference> {
        let (before, after) = (old.fields(), new.fields());
        let is_array = old.storage.is_array && new.storage.is_array;
        let (mut differences, mut held) = (Vec::new(), ByKey::new());
        let origins = if is_array { pairing::by_position(before, after) } else { pairing::by_key(before, after) };
        if is_array {
            differences.extend(moved(before, after, &origins, matches!(new.body, Body::Union(_))));
        } else if before != after {
            for field in before {
                held.extend(self.keys_in_data(field).into_iter().map(|key| (key, field)));
            }
        }
        let mut is_kept = vec![false; before.len()];
        for (field, origin) in after.iter().zip(origins) {
            let Some(origin) = origin else {
                differences.push(self.added(old, field, &held).of(&field.name, None, Some(&field.origin)));
                continue;
            };
            is_kept[origin] = true;
            let earlier = &before[origin];
            let mut own = Vec::new();
            if !is_array && earlier.is_read && field.is_read {
                own.extend(self.changed_keys([old, new], earlier, field, &held));
            }
            own.extend(self.changed_field([old, new], earlier, field));
            for difference in own {
                let old_part = (earlier.name != field.name).then(|| earlier.name.clone());
                differences.push(Difference {
                    old_part,
                    ..difference.of(&field.name, Some(&earlier.origin), Some(&field.origin))
                });
            }
        }
        for (field, _) in before.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            differences.push(self.removed(old, new, field).of(&field.name, Some(&field.origin), None));
        }
        differences
    }

    fn changed_field(&mut self, holders: [&'a Definition; 2], old: &'a Field, new: &'a Field) -> Vec<Difference> {
        if !(old.is_read && new.is_read) {
            let mut differences = code::changes(&old.code, &new.code);
            // Code that only works out what to write has no say in how old data is read.
            if old.keys.read.is_empty() && new.keys.read.is_empty() {
                for difference in &mut differences {
                    difference.breaks.backward = false;
                }
            }
            return self.changed_unread_field(old, new).into_iter().chain(differences).collect();
        }
        let mut differences = Vec::from_iter(self.changed_arm(holders[1], old, new));
        if Breaks::of_all(&differences) != Breaks::BOTH {
            differences.extend(self.retyped(holders, &old.ty, &new.ty));
        }
        if Breaks::of_all(&differences).backward && self.is_taken_over(holders, old, new) {
            for difference in &mut differences {
                difference.breaks.backward = false;
            }
        }
        differences.extend(self.changed_written_type(old, new, Breaks::of_all(&differences)));
        differences.extend(self.changed_writing(holders[0], old, new));
        if !matches!(holders[1].body, Body::Union(_)) {
            differences.extend(self.changed_default(old, new));
        }
        differences.extend(code::changes(&old.code, &new.code));
        differences
    }

    fn changed_arm(&self, holder: &Definition, old: &Field, new: &Field) -> Option<Difference> {
        let [before, after] = [old, new].map(|arm| match holder.storage.tagging.holds_value(arm) {
            true => arm.ty.to_string(),
            false => "no value".to_owned(),
        });
        if holder.storage.tagging.holds_value(old) != holder.storage.tagging.holds_value(new) {
            let what =
                format!("now holds {}, and held {}", lockstep_guard::code(&after), lockstep_guard::code(&before));
            return Some(Difference::new(&rules::FIELD_TYPE_CHANGED, Breaks::BOTH, what).from(before).to(after));
        }
        (old.arm == Arm::Fallback && new.arm != Arm::Fallback).then(|| {
            let breaks = Breaks { backward: self.data == Data::Accepted, forward: false };
            let what = "no longer reads the arms that are not known";
            Difference::new(&rules::UNKNOWN_KEYS_CHANGED, breaks, what)
                .from("ignore")
                .to("forbid")
                .shown_by(Evidence::None)
        })
    }

    /// Whether each constant that a field lost now belongs to a new struct, which stands beside its holder everywhere.
    fn is_taken_over(&mut self, [old, new]: [&'a Definition; 2], before: &Field, after: &Field) -> bool {
        let lost = self.unread_choices(Direction::Backward, &before.ty, &after.ty);
        let has_lost_constants = !lost.is_empty() && lost.iter().all(|choice| choice.constant().is_some());
        if self.probes.only.is_some() || old.is_chosen || !has_lost_constants {
            return false;
        }
        let continued = self.new.types.values().filter(|it| self.matches.old_of(&it.name).is_some());
        let places: Vec<&'a Type> =
            continued.flat_map(Definition::types).filter(|ty| ty.references().any(|name| name == new.name)).collect();
        let mut takes = |name: &str, choice: &Type| {
            let Some(heir) = self.new.types.get(name).filter(|heir| heir.name != new.name) else { return false };
            let field = heir.fields().iter().find(|field| field.keys.read.contains(&before.keys.written));
            field.is_some_and(|field| {
                self.fits(Direction::Backward, choice, &field.ty)
                    && self.has_same_shape(Direction::Backward, old, heir, Some(&field.name))
            })
        };
        !places.is_empty()
            && places.iter().all(|ty| lost.iter().all(|choice| ty.references().any(|name| takes(name, choice))))
    }

    fn added(&mut self, old: &Definition, field: &Field, held: &ByKey<'a>) -> Difference {
        let forward = old.storage.unknown_keys == UnknownKeys::Forbid && field.is_written();
        let earlier = field.keys.read.iter().filter(|_| field.is_read).find_map(|key| held.get(key.as_str()));
        let added =
            |rule, backward, what: &str| Difference::new(rule, Breaks { backward, forward }, what).to(&field.ty);
        match earlier {
            _ if matches!(old.body, Body::Union(_)) => {
                let is_passed_over = old.fields().iter().any(|arm| arm.arm == Arm::Fallback)
                    && (field.arm != Arm::Holding || matches!(old.storage.tagging, Tagging::Inside { .. }));
                let breaks = Breaks { backward: false, forward: field.is_written() && !is_passed_over };
                Difference { breaks, ..added(&rules::ARM_ADDED, false, "was added") }
            }
            _ if !field.is_read => added(&rules::FIELD_ADDED, false, "was added, and is not read"),
            _ if field.is_required() => added(&rules::REQUIRED_FIELD_ADDED, true, "was added without a default"),
            Some(earlier) if !self.fits(Direction::Backward, earlier.written_type(), &field.ty) => added(
                &rules::FIELD_ADDED,
                true,
                &format!("was added under the key of `{}`, which has another type", earlier.name),
            ),
            _ if old.storage.unknown_keys == UnknownKeys::Keep
                && self.data == Data::Accepted
                && field.ty != Type::Any =>
            {
                let what = "was added to a type that kept unknown keys, so old data may hold a value of any type there";
                added(&rules::UNPROVEN, true, what).shown_by(Evidence::None)
            }
            _ if matches!(field.absence, Absence::Omitted | Absence::Empty) => {
                added(&rules::FIELD_ADDED, false, "was added, and may be absent")
            }
            _ => added(&rules::FIELD_ADDED, false, "was added, with a default"),
        }
    }

    fn removed(&self, old: &Definition, new: &Definition, field: &Field) -> Difference {
        if let Body::Union(_) = old.body {
            return Difference::new(&rules::ARM_REMOVED, Breaks::BACKWARD, "was removed").from(&field.ty);
        }
        let is_in_data = !self.keys_in_data(field).is_empty();
        let (backward, what) = match new.storage.unknown_keys {
            UnknownKeys::Keep if field.is_read => (false, "was removed, and its key is kept as an unknown one"),
            UnknownKeys::Forbid => {
                (is_in_data && (field.is_read || old.storage.unknown_keys != UnknownKeys::Forbid), "was removed")
            }
            _ => (is_in_data && field.is_read, "was removed"),
        };
        Difference::new(&rules::FIELD_REMOVED, Breaks { backward, forward: field.is_required() }, what).from(&field.ty)
    }

    /// The keys under which data may hold `field`.
    pub(super) fn keys_in_data<'f>(&self, field: &'f Field) -> Vec<&'f str> {
        let mut keys: Vec<&str> = Vec::new();
        if field.is_written() {
            keys.extend(field.keys.stored.iter().map(String::as_str));
        }
        if field.is_read && self.data == Data::Accepted {
            keys.extend(field.keys.read.iter().chain(&field.keys.paths).map(String::as_str));
        }
        keys
    }
}

/// One difference for all the fields of an array that changed places.
fn moved(before: &[Field], after: &[Field], origins: &Origins, are_arms: bool) -> Option<Difference> {
    let mut moves = origins.iter().enumerate().filter_map(|(to, from)| Some((from.filter(|&from| from != to)?, to)));
    let (from, to) = moves.next()?;
    let others = match moves.count() {
        0 => String::new(),
        1 => ", and 1 more field moved too".to_owned(),
        count => format!(", and {count} more fields moved too"),
    };
    let what = match are_arms {
        true => format!("is now stored as the number {to}, and not as {from}{}", others.replace("field", "arm")),
        false => format!("moved from position {from} to {to} of the stored array{others}"),
    };
    let difference = Difference::new(&rules::FIELD_MOVED, Breaks::BOTH, what).from(from).to(to);
    Some(difference.of(&after[to].name, Some(&before[from].origin), Some(&after[to].origin)))
}
