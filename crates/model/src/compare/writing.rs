//! Changes to what a field writes, and when.

use lockstep_guard::code;

use super::difference::Evidence;
use super::{Breaks, Comparison, Data, Difference, Direction};
use crate::{Absence, Definition, Field, Type, UnknownKeys, Value, Writing, rules};

impl Comparison<'_> {
    /// `known` is where the types that are read already break.
    pub(super) fn changed_written_type(&mut self, old: &Field, new: &Field, known: Breaks) -> Option<Difference> {
        if old.written.is_none() && new.written.is_none() {
            return None;
        }
        let (before, after) = (old.written_type(), new.written_type());
        // A version is taken to read what it writes itself.
        let mut is_read = |direction: Direction, reads: &Type| {
            let (old_side, new_side) = direction.order(direction.order(before, after).0, reads);
            self.fits(direction, old_side, new_side) || self.fits(direction, before, after)
        };
        let breaks = Breaks {
            backward: !known.backward && !is_read(Direction::Backward, &new.ty),
            forward: !known.forward && !is_read(Direction::Forward, &old.ty),
        };
        if breaks == Breaks::NEITHER && (old.ty != new.ty || before == after) {
            return None;
        }
        let what = format!("is now written as {}, and not as {}", code(after), code(before));
        Some(Difference::new(&rules::WRITING_CHANGED, breaks, what).from(before).to(after).shown_by(Evidence::None))
    }

    pub(super) fn changed_writing(&self, old_holder: &Definition, old: &Field, new: &Field) -> Option<Difference> {
        let forward = |forward| Breaks { backward: false, forward };
        let difference = match (old.writing, new.writing) {
            (before, after) if before == after => return None,
            (_, Writing::Never) => {
                Difference::new(&rules::KEY_CHANGED, Breaks::FORWARD, "is no longer written").to("excluded")
            }
            (Writing::Never, _) => {
                let is_unknown = !new.keys.stored.iter().all(|key| old.keys.read.contains(key));
                let is_refused = is_unknown && old_holder.storage.unknown_keys == UnknownKeys::Forbid;
                Difference::new(&rules::KEY_CHANGED, forward(is_refused), "is now written").to("written")
            }
            _ if old.is_always_written() && new.is_always_written() => return None,
            (before, after) => {
                let reads_null = matches!(old.absence, Absence::Empty) || old.default() == Some(&Value::Null);
                let is_lost = match after {
                    Writing::UnlessNull => !reads_null,
                    Writing::Sometimes => true,
                    _ => old.is_required(),
                };
                let what = format!("is now written {}", when(after));
                let breaks = forward(is_lost && !new.is_always_written());
                let difference =
                    Difference::new(&rules::WRITING_CHANGED, breaks, what).from(when(before)).to(when(after));
                difference.caused_by("when fields are written")
            }
        };
        Some(difference)
    }

    /// One version, or both, does not read the field.
    pub(super) fn changed_unread_field(&mut self, old: &Field, new: &Field) -> Option<Difference> {
        let (before, after) = (old.written_type(), new.written_type());
        let is_same_key = old.keys.stored == new.keys.stored;
        Some(match (old.is_read, new.is_read) {
            (true, _) => {
                let is_still_stored = new.is_written() && is_same_key && self.fits(Direction::Forward, &old.ty, after);
                let breaks = Breaks { backward: !self.keys_in_data(old).is_empty(), forward: !is_still_stored };
                Difference::new(&rules::KEY_CHANGED, breaks, "is no longer read").to("unread")
            }
            (_, true) => {
                let is_stored = old.is_written() && old.keys.stored.iter().all(|key| new.keys.read.contains(key));
                let is_present = is_stored && old.is_always_written() && self.data == Data::Written;
                let is_refused = is_stored && !self.fits(Direction::Backward, before, &new.ty);
                let breaks = Breaks { backward: is_refused || (new.is_required() && !is_present), forward: false };
                Difference::new(&rules::KEY_CHANGED, breaks, "is now read").to("read")
            }
            _ if is_same_key && self.matches.translate(before) == *after => return None,
            _ => {
                let what =
                    format!("is not read, and is now written as {} under {}", code(after), code(&new.keys.written));
                Difference::new(&rules::WRITING_CHANGED, Breaks::NEITHER, what).from(before).to(after)
            }
        })
    }
}

fn when(writing: Writing) -> &'static str {
    match writing {
        Writing::Always => "always",
        Writing::UnlessDefault => "unless it has its default",
        Writing::UnlessNull => "unless it is null",
        Writing::Sometimes => "only sometimes",
        Writing::Never => "never",
    }
}
