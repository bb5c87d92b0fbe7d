//! What became of each field of one record.

use lockstep_guard::code;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Comparison;
use super::internals::{Exemption, can_be_filler};
use super::types::Position;
use crate::conventions::usual;
use crate::interface::{Field, Record};
use crate::rules::Breaks;
use lockstep_c::unit::CONST;

/// One field that was added, removed or changed. A field that only moved has none.
pub(super) struct Edit<'a> {
    pub(super) old: Option<&'a Field>,
    pub(super) new: Option<&'a Field>,
    pub(super) breaks: Breaks,
    pub(super) text: String,
}

#[derive(Default)]
pub(super) struct Fields<'a> {
    pub(super) edits: Vec<Edit<'a>>,
    /// The fields that callers use in both versions, in their old order.
    pub(super) kept: Vec<(&'a Field, &'a Field)>,
    /// The edits that pass by a convention, each with its reason.
    pub(super) exempt: Vec<(Edit<'a>, &'static str)>,
}

/// The bits that the fields of a record cover.
struct Cover<'a> {
    fields: &'a [Field],
    /// For each field, the furthest end of those up to it.
    ends: Vec<u64>,
}

impl<'a> Cover<'a> {
    fn new(record: &'a Record) -> Self {
        let furthest = |end: &mut u64, field: &Field| {
            *end = field.end().max(*end);
            Some(*end)
        };
        Cover { fields: &record.fields, ends: record.fields.iter().scan(0, furthest).collect() }
    }

    fn overlaps(&self, field: &Field) -> bool {
        let starting_before = self.fields.partition_point(|other| other.offset < field.end());
        starting_before.checked_sub(1).is_some_and(|last| self.ends[last] > field.offset)
    }

    fn end(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }
}

impl<'a> Comparison<'a> {
    /// If the record `may_grow`, a field after all the old ones breaks nothing.
    pub(super) fn fields(&self, key: &str, old: &'a Record, new: &'a Record, may_grow: bool) -> Fields<'a> {
        let by_name: FxHashMap<&str, &Field> = new.fields.iter().map(|field| (field.name.as_str(), field)).collect();
        let old_names: FxHashSet<&str> = old.fields.iter().map(|field| field.name.as_str()).collect();
        let mut added: Vec<&Field> = new.fields.iter().filter(|it| !old_names.contains(it.name.as_str())).collect();
        let is_resized = old.layout.map(|it| it.size) != new.layout.map(|it| it.size);
        added.retain(|field| is_resized || self.exemption(key, field, self.new).is_none());
        let mut heirs: FxHashMap<_, _> = added.iter().map(|&field| ((field.offset, field.size), field)).collect();

        let (mut fields, mut renamed) = (Fields::default(), FxHashSet::default());
        for field in &old.fields {
            let now = by_name.get(field.name.as_str()).copied();
            match self.exemption(key, field, self.old) {
                Some(Exemption::Declared) => continue,
                // It has kept its name, and now means something.
                Some(_)
                    if now.is_some_and(|now| {
                        usual::is_reserve(&now.name) && !now.is_private && !can_be_filler(now, self.new)
                    }) && can_be_filler(field, self.old) => {}
                Some(Exemption::ByName(reason)) => {
                    fields.exempt.extend(self.edit_of_exempt(field, now).map(|edit| (edit, reason)));
                    continue;
                }
                None => {}
            }
            if let Some(now) = now {
                fields.edits.extend(self.retyped_field(field, now));
                fields.kept.push((field, now));
                continue;
            }
            let heir = heirs.remove(&(field.offset, field.size));
            let heir = heir.filter(|heir| !self.breaks(&field.ty, &heir.ty, Position::Stored).binary);
            renamed.extend(heir.map(|heir| &heir.name));
            fields.edits.push(self.lost_field(field, heir));
        }
        let cover = Cover::new(old);
        for field in added.into_iter().filter(|field| !renamed.contains(&field.name)) {
            // It is in reserved room or a union, or else pushes an old field away, which is the break.
            let has_room = cover.overlaps(field) || field.size == 0 || (may_grow && field.offset >= cover.end());
            let text = format!("{} was added", code(field.declaration()));
            fields.edits.push(Edit { old: None, new: Some(field), breaks: Breaks::BINARY.when(!has_room), text });
        }
        fields.edits.sort_by_key(|edit| edit.new.or(edit.old).map(|field| field.offset));
        fields
    }

    fn edit_of_exempt(&self, old: &'a Field, new: Option<&'a Field>) -> Option<Edit<'a>> {
        let Some(new) = new else { return Some(self.lost_field(old, None)) };
        let text = format!("`{}` moved from offset {} to {}", new.name, old.place(), new.place());
        let moved =
            (old.offset != new.offset).then_some(Edit { old: Some(old), new: Some(new), breaks: Breaks::BINARY, text });
        self.retyped_field(old, new).or(moved)
    }

    fn retyped_field(&self, old: &'a Field, new: &'a Field) -> Option<Edit<'a>> {
        let is_resized = (old.is_bit_field || new.is_bit_field) && old.size != new.size;
        let breaks = self.breaks(&old.ty, &new.ty, Position::Stored)
            | Breaks::SOURCE.when(self.requalified(&old.ty, &new.ty).0 & CONST != 0)
            | Breaks::SOURCE.when(new.is_bit_field && !old.is_bit_field)
            | Breaks::BINARY.when(is_resized);
        if !breaks.any() {
            return None;
        }
        let text = if old.is_bit_field || new.is_bit_field {
            format!("{} became {}", code(old.declaration()), code(new.declaration()))
        } else {
            let (before, after) = self.contrast(&old.ty, &new.ty);
            format!("`{}` went from {} to {}", old.name, code(before), code(after))
        };
        Some(Edit { old: Some(old), new: Some(new), breaks, text })
    }

    /// `heir` is a new field in the same place, which old binaries can use as the old one.
    fn lost_field(&self, old: &'a Field, heir: Option<&'a Field>) -> Edit<'a> {
        let (breaks, text) = match heir {
            Some(heir) => {
                let has_alias = self.macro_named(&old.name).is_some();
                (Breaks::SOURCE.when(!has_alias), format!("`{}` was renamed to `{}`", old.name, heir.name))
            }
            None => (Breaks::BOTH, format!("{} was removed", code(old.declaration()))),
        };
        Edit { old: Some(old), new: heir, breaks, text }
    }
}
