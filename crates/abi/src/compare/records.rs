//! Structs and unions. Each has at most one finding, and none if it changed only because of what it holds.

use lockstep_guard::code;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Edit, Fields};
use super::finding::and_list;
use super::handed_out::{handed_out, states_its_size};
use super::{Comparison, Finding, list};
use crate::interface::{Field, Interface, Record};
use crate::rules::{self, Breaks};
use crate::types::{Kind, shown, untagged_key};
use lockstep_c::unit::Layout;

/// How many edits a message describes. The others are notes.
const EDITS_IN_A_MESSAGE: usize = 3;
const EDITS_IN_NOTES: usize = 30;

/// One record in both versions.
#[derive(Clone, Copy)]
struct Pair<'a> {
    /// Today's key.
    key: &'a str,
    old_key: &'a str,
    old: &'a Record,
    new: &'a Record,
    /// A stable declaration that passes it by value or has an array of it, and so relies on its exact size.
    copied_by: Option<&'a str>,
}

impl<'a> Comparison<'a> {
    pub(super) fn compare_records(&mut self) {
        let copied_by = self.copies();
        let pair = |(old_key, old): (&'a String, &'a Record)| {
            let (key, new) = self.new.records.get_key_value(self.pairs.successor(old_key)?)?;
            Some(Pair { key, old_key, old, new, copied_by: copied_by.get(old_key.as_str()).copied() })
        };
        let mut pairs: Vec<_> = self.old.records.iter().filter_map(pair).collect();
        pairs.sort_by_key(|pair| pair.new.depth);
        for pair in pairs {
            let is_external = pair.old.is_external || pair.new.is_external;
            match (pair.old.layout, pair.new.layout) {
                (Some(old), Some(new)) => self.compare_layouts(pair, old, new),
                (Some(old), None) if !is_external => {
                    let message = format!("`{}` is now opaque", shown(pair.key));
                    let finding = Finding::new(&rules::RECORD_HIDDEN, pair.key, message).at(&pair.new.at);
                    self.report(finding.old(bytes(old), &pair.old.at).notes([it_was(pair.old)]));
                }
                (None, Some(new)) if !is_external => {
                    let message = format!("`{}` is no longer opaque", shown(pair.key));
                    self.report(Finding::new(&rules::RECORD_EXTENDED, pair.key, message).now(bytes(new), &pair.new.at));
                }
                _ => {}
            }
        }
    }

    /// [`Pair::copied_by`], by old key.
    fn copies(&self) -> FxHashMap<&'a str, &'a str> {
        let old = self.old;
        let arrays = old.declared_types().flat_map(|(user, ty)| {
            let arrays = ty.parts().filter(|part| matches!(part.kind, Kind::Array(..)));
            arrays.filter_map(move |array| Some((old.held(array)?, user)))
        });
        let is_stable = |(_, user): &(&str, &str)| !self.is_unstable(user) && !self.is_private(user);
        arrays.chain(old.passed_by_value()).filter(is_stable).collect()
    }

    fn compare_layouts(&mut self, pair: Pair<'a>, old: Layout, new: Layout) {
        let is_declared = self.is_chosen(&self.names.grows, pair.key);
        let is_handed_out = self.says(&self.names.grows, pair.key).is_none() && self.is_handed_out(pair);
        let may_grow = (is_declared || is_handed_out) && pair.copied_by.is_none() && new.size >= old.size;
        let is_external = pair.old.is_external || pair.new.is_external;
        let mut fields =
            if is_external { Fields::default() } else { self.fields(pair.key, pair.old, pair.new, may_grow) };
        if self.is_explained(pair, &fields) {
            self.causes.insert(pair.key);
            return;
        }
        let has_grown = may_grow && has_grown_at_its_end(pair, &fields);
        let is_relaid = old != new && !has_grown && !self.is_inner_union_that_shrank(pair, old, new);
        fields.edits.extend(moves(&fields.kept));
        fields.edits.extend(self.other_edits(pair, &fields, old, new));
        let breaks = fields.edits.iter().map(|edit| edit.breaks).collect::<Breaks>() | Breaks::BINARY.when(is_relaid);
        let is_internal = self.is_internal(pair.old_key);
        if !breaks.any() {
            self.report_exempt_fields(pair, &fields);
            if is_handed_out && has_grown && !is_internal {
                let finding = describe(&rules::LAYOUT_CHANGED, pair, [old, new], &fields.edits);
                self.report(finding.exempt("it starts with its age or size, and is only handed out by pointer"));
            }
        }
        let rule = match breaks.choose([&rules::RECORD_CHANGED, &rules::LAYOUT_CHANGED, &rules::FIELD_CHANGED]) {
            Some(rule) => rule,
            None if fields.edits.is_empty() && old.size >= new.size => return,
            None => &rules::RECORD_EXTENDED,
        };

        let is_exempt = is_declared || pair.new.is_external || is_internal || self.is_experimental(pair.key);
        let copied = if is_exempt && old != new { pair.copied_by } else { None };
        let mut finding = describe(rule, pair, [old, new], &fields.edits)
            .notes(copied.map(|user| format!("`{}` holds or passes it by value, so its size must stay", shown(user))))
            .notes(breaks.any().then(|| self.affected(pair.key)).flatten());
        if is_internal && copied.is_none() {
            return self.report_internal(finding);
        }
        finding.is_experimental = self.is_experimental(pair.key) && copied.is_none();
        if self.report_as_it_is(finding) && old != new {
            self.causes.insert(pair.key);
        }
    }

    fn is_handed_out(&self, pair: Pair<'_>) -> bool {
        states_its_size(pair.old, self.old)
            && self.handed_out.get_or_init(|| handed_out(self.old)).contains(pair.old_key)
    }

    /// No caller can name such a union, so only the record that holds it can tell that it has given up room.
    fn is_inner_union_that_shrank(&self, pair: Pair<'_>, old: Layout, new: Layout) -> bool {
        let Some((holder, _)) = pair.key.strip_prefix("union <").and_then(|name| name.rsplit_once('.')) else {
            return false;
        };
        let keys = ["struct", "union"]
            .into_iter()
            .flat_map(|keyword| [format!("{keyword} {holder}"), untagged_key(keyword, holder)]);
        let mut fields = keys.filter_map(|key| self.new.records.get(&key)).flat_map(|record| &record.fields);
        new.size <= old.size
            && new.align <= old.align
            && pair.copied_by.is_none()
            && fields.any(|field| field.ty.kind.name() == Some(pair.key))
    }

    fn report_exempt_fields(&mut self, pair: Pair<'a>, fields: &Fields<'a>) {
        for run in fields.exempt.chunk_by(|(_, a), (_, b)| a == b) {
            let (first, reason) = &run[0];
            let mut texts: Vec<_> = run.iter().take(EDITS_IN_NOTES).map(|(edit, _)| edit.text.clone()).collect();
            texts.extend((run.len() > EDITS_IN_NOTES).then(|| format!("{} more", run.len() - EDITS_IN_NOTES)));
            let message = format!("in `{}`, {}", shown(pair.key), and_list(texts));
            let names: Vec<_> = run.iter().filter_map(|(edit, _)| Some(edit.old?.declaration())).collect();
            let finding = Finding::new(&rules::FIELD_CHANGED, pair.key, message)
                .old(names.join("; "), &first.old.and_then(|it| it.at.clone()));
            self.report(finding.at(first.new.map_or(&pair.new.at, |field| &field.at)).exempt(reason));
        }
    }

    /// Whether all that happened is that something which it holds changed, and moved the fields from there on.
    fn is_explained(&self, pair: Pair<'_>, fields: &Fields<'_>) -> bool {
        let is_cause = |field: &Field| {
            self.new.layers(&field.ty).any(|it| it.kind.name().is_some_and(|it| self.causes.contains(it)))
        };
        let Some(first) = pair.new.fields.iter().find(|field| is_cause(field)) else { return false };
        fields.edits.is_empty()
            && pair.old.attributes == pair.new.attributes
            && fields.kept.iter().all(|(old, new)| old.offset == new.offset || new.offset >= first.offset)
            && fields.kept.iter().all(|(old, new)| old.size == new.size || is_cause(new))
            && fields.kept.is_sorted_by_key(|(_, new)| new.offset)
    }

    /// What changed in the record as a whole, or within a field.
    fn other_edits(&self, pair: Pair<'a>, fields: &Fields<'a>, old: Layout, new: Layout) -> Vec<Edit<'a>> {
        let whole = |text: String| Edit { old: None, new: None, breaks: Breaks::BINARY, text };
        let is_resized = |(old, new): &&(&Field, &Field)| old.size != new.size && old.ty == new.ty && !new.is_bit_field;
        let resized = fields.kept.iter().filter(is_resized).map(|&(old, new)| {
            let text = format!("`{}` went from {} to {} bytes", new.name, old.size / 8, new.size / 8);
            Edit { old: Some(old), new: Some(new), breaks: Breaks::NOTHING, text }
        });
        let mut edits: Vec<_> = resized.collect();
        if old.align != new.align {
            let text = format!("its alignment went from {} to {}", old.align, new.align);
            edits.push(Edit { breaks: Breaks::NOTHING, ..whole(text) });
        }
        if pair.old.attributes != pair.new.attributes && !pair.old.is_external && !pair.new.is_external {
            let [old, new] = [pair.old, pair.new]
                .map(|it| if it.attributes.is_empty() { "none".into() } else { list(&it.attributes) });
            edits.push(whole(format!("its attributes went from {old} to {new}")));
        }
        if old == new && !fields.edits.iter().any(|edit| edit.breaks.binary) && self.takes_other_registers(pair, new) {
            edits.push(whole("it may be passed in other registers".to_owned()));
        }
        edits
    }

    /// A small record that is passed by value goes in integer or floating-point registers, as its fields say.
    fn takes_other_registers(&self, pair: Pair<'_>, layout: Layout) -> bool {
        let Some(limit) = self.header.unit.target.passing.most_by_content() else { return false };
        let is_real =
            |side: &Interface, field: &Field| side.layers(&field.ty).any(|it| matches!(it.kind, Kind::Real(_)));
        let real_words = |side: &Interface, record: &Record| -> Vec<bool> {
            let in_word =
                |word: u64| record.fields.iter().filter(move |it| it.offset < word * 64 + 64 && it.end() > word * 64);
            (0..layout.size.div_ceil(8)).map(|word| in_word(word).all(|field| is_real(side, field))).collect()
        };
        pair.copied_by.is_some()
            && layout.size <= limit
            && !(pair.old.is_external || pair.new.is_external)
            && real_words(self.old, pair.old) != real_words(self.new, pair.new)
    }
}

/// Whether it has a field after all the old ones, or its last field has grown.
fn has_grown_at_its_end(pair: Pair<'_>, fields: &Fields<'_>) -> bool {
    let end = |record: &Record| record.fields.iter().map(Field::end).max();
    end(pair.new) > end(pair.old) && fields.kept.iter().all(|(old, new)| old.offset == new.offset)
}

fn moves<'a>(kept: &[(&'a Field, &'a Field)]) -> Option<Edit<'a>> {
    let mut moved = kept.iter().filter(|(old, new)| old.offset != new.offset);
    let &(old, new) = moved.next()?;
    let others = match moved.count() {
        0 => String::new(),
        1 => ", with one more field".to_owned(),
        count => format!(", with {count} more fields"),
    };
    let text = format!("`{}` moved from offset {} to {}{others}", new.name, old.place(), new.place());
    Some(Edit { old: Some(old), new: Some(new), breaks: Breaks::BINARY, text })
}

fn describe(rule: &'static rules::HeaderRule, pair: Pair<'_>, [old, new]: [Layout; 2], edits: &[Edit<'_>]) -> Finding {
    let mut message = match old.size.cmp(&new.size) {
        std::cmp::Ordering::Less => format!("`{}` grew from {} to {}", shown(pair.key), old.size, bytes(new)),
        std::cmp::Ordering::Greater => format!("`{}` shrank from {} to {}", shown(pair.key), old.size, bytes(new)),
        std::cmp::Ordering::Equal => format!("`{}` changed", shown(pair.key)),
    };
    let (first, others) = edits.split_at(if edits.len() > EDITS_IN_A_MESSAGE { 0 } else { edits.len() });
    if !first.is_empty() {
        message += &format!(": {}", and_list(first.iter().map(|edit| edit.text.clone()).collect()));
    }
    let notes = others.iter().take(EDITS_IN_NOTES).map(|edit| edit.text.clone());
    let more = (others.len() > EDITS_IN_NOTES).then(|| format!("{} more changes", others.len() - EDITS_IN_NOTES));

    // The finding points at the first field that is new or different, or else at where a field was removed from.
    let lead = edits.first();
    let place = |field: Option<&Field>, record: &Record| field.map_or(&record.at, |field| &field.at).clone();
    let (was_at, at) = (place(lead.and_then(|it| it.old), pair.old), place(lead.and_then(|it| it.new), pair.new));
    let from = summary(old, edits.iter().filter_map(|edit| edit.old));
    let to = summary(new, edits.iter().filter_map(|edit| edit.new));
    let has_no_source = pair.old.at.is_none() && !pair.old.fields.is_empty();
    let notes = notes.chain(more).chain(has_no_source.then(|| it_was(pair.old)));
    Finding::new(rule, pair.key, message).old(from, &was_at).now(to, &at).notes(notes)
}

/// One side of a change, as an approval names it.
fn summary<'a>(layout: Layout, fields: impl Iterator<Item = &'a Field>) -> String {
    // A field that was retyped may also be the first that moved.
    let mut seen = FxHashSet::default();
    let fields = fields.filter(|field| seen.insert(&field.name));
    let fields = fields.map(|field| format!("; {} at {}", field.declaration(), field.place()));
    format!("size {}; align {}{}", layout.size, layout.align, fields.collect::<String>())
}

fn bytes(layout: Layout) -> String {
    format!("{} bytes", layout.size)
}

fn it_was(old: &Record) -> String {
    let fields: String = old.fields.iter().map(|field| field.declaration() + "; ").collect();
    format!("it was {}", code(format!("{{ {fields}}}")))
}
