//! Follows what one twin writes and what the other reads, side by side.

use std::collections::{BTreeSet, HashMap, HashSet};

use lockstep_core::Rule;
use lockstep_guard::{Change, code};

use super::witness::Sample;
use crate::compare::arms::Arms;
use crate::compare::{Comparison, Direction};
use crate::notation::joined;
use crate::{Absence, Body, Code, Constraints, Definition, Field, Model, Origin, Type, UnknownKeys, Value, rules};

/// Past this many types inside one another, the rest is unproven.
const MAX_DEPTH: usize = 1_000;
/// Nobody reads more witnesses of one rule than this in one report.
const MOST_WITNESSES: usize = 300;

/// One step from a root towards a value that the writer writes.
pub(super) enum Step<'a> {
    Field(&'a Definition, &'a Field),
    Argument(Type, usize),
}

/// A type or a field, on the writer's side and on the reader's.
#[derive(Clone)]
struct Place<'a> {
    names: [String; 2],
    origins: [&'a Origin; 2],
}

pub(super) struct Walk<'a> {
    pub(super) writer: &'a Model,
    pub(super) reader: &'a Model,
    /// Says whether a value that holds no struct is read.
    leaves: Comparison<'a>,
    is_own_the_reader: bool,
    pub(super) roots: Option<[&'a Definition; 2]>,
    /// The reader's limits at the place in hand, whose edges a witness may need.
    pub(super) read_limits: Vec<Constraints>,
    steps: Vec<Step<'a>>,
    visited: BTreeSet<(Type, Type)>,
    /// The writer's types that have been met, and the reader's.
    pub(super) reached: [HashSet<&'a str>; 2],
    reported: HashSet<String>,
    /// How many findings each rule has.
    counts: HashMap<&'static str, usize>,
    pub(super) changes: Vec<Change>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(leaves: Comparison<'a>, is_own_the_reader: bool) -> Self {
        let (writer, reader) = (leaves.old, leaves.new);
        let (roots, read_limits, steps, visited, reached, reported, counts, changes) = Default::default();
        Walk {
            writer,
            reader,
            leaves,
            is_own_the_reader,
            roots,
            read_limits,
            steps,
            visited,
            reached,
            reported,
            counts,
            changes,
        }
    }

    /// A type that has been met inside another has the twin that it met there, whatever shares its name.
    pub(super) fn start(&mut self, written: &'a Definition, read: &'a Definition, is_stated: bool) {
        if !is_stated && (self.reached[0].contains(&*written.name) || self.reached[1].contains(&*read.name)) {
            return;
        }
        let place = Place::of(written, read);
        if self.roots.replace([written, read]).is_none() {
            self.unproven(&place, [&self.writer.code, &self.reader.code]);
        }
        self.value(&Type::Named(written.name.clone()), &Type::Named(read.name.clone()), &place);
    }

    fn value(&mut self, written: &Type, read: &Type, place: &Place<'a>) {
        let is_named = |ty: &Type| ty.references().next().is_some();
        if is_named(written) && is_named(read) && !self.visited.insert((written.clone(), read.clone())) {
            return;
        }
        let (own, arms) = (Arms::of(self.writer, written), Arms::of(self.reader, read));
        if arms.all.contains(&Type::Any) {
            return;
        }
        let mut has_code = self.steps.len() > MAX_DEPTH;
        for (side, (model, arms)) in [(self.writer, &own), (self.reader, &arms)].into_iter().enumerate() {
            let mut named = Vec::from_iter(arms.names.keys().filter_map(|name| model.types.get(name)));
            named.sort_by_key(|definition| &definition.name);
            // The code of a struct is found with its fields.
            for definition in named.into_iter().filter(|it| !matches!(it.body, Body::Struct(_))) {
                self.reached[side].insert(&definition.name);
                let mut sides: [&[Code]; 2] = [&[], &[]];
                sides[side] = &definition.storage.code;
                let mut at = place.clone();
                (at.names[side], at.origins[side]) = (definition.name.clone(), &definition.origin);
                self.unproven(&at, sides);
                has_code |= matches!(definition.body, Body::Opaque | Body::Unreadable);
            }
            has_code |= arms.all.iter().any(|arm| matches!(arm.unconstrained().0, Type::Opaque(_)));
        }

        let mut unread = Vec::from_iter((own.has_null && !arms.has_null).then_some(Type::Null));
        for choice in own.all.iter().filter(|_| self.steps.len() <= MAX_DEPTH).collect::<Vec<_>>() {
            if !self.descend(choice, &arms, place) {
                unread.extend(self.leaves.unread_choices(Direction::Backward, choice, read));
            }
        }
        if unread.is_empty() && self.steps.len() <= MAX_DEPTH {
            return;
        }
        let ([writer, reader], read_text) = (self.named(place), self.described_arms(read, &arms));
        if has_code {
            let message =
                format!("only running could show that {reader} reads {}, which {writer} writes", code(written));
            return self.report(&rules::UNPROVEN, place, message, [written.to_string(), read.to_string()], None);
        }
        self.read_limits = arms.all.iter().map(|arm| arm.unconstrained().1.clone()).collect();
        let is_integer = |ty: &Type| *ty.unconstrained().0 == Type::Int;
        let reads_integers = arms.all.iter().any(is_integer);
        let (too_wide, others) = unread.into_iter().partition(|choice| reads_integers && is_integer(choice));
        for (rule, unread) in [(&rules::TWIN_TYPE, others), (&rules::TWIN_RANGE, too_wide)] {
            let unread: Vec<Type> = unread;
            if !unread.is_empty() {
                let shown = joined(unread.iter().map(|choice| code(describe(self.writer, choice))));
                let message =
                    format!("{writer} may be written as {shown}, and {reader} reads only {}", code(&read_text));
                let sample = Type::union(unread);
                self.report(rule, place, message, [sample.to_string(), read.to_string()], Some(Sample::Of(&sample)));
            }
        }
    }

    /// Follows a struct or a container into the arm that is meant to read it. Gives whether there is one.
    fn descend(&mut self, written: &Type, arms: &Arms, place: &Place<'a>) -> bool {
        let (bare, limits) = written.unconstrained();
        if let Some(own) = self.writer.definition(bare).filter(|it| matches!(it.body, Body::Struct(_))) {
            let Some(other) = self.meant_for(own, arms) else { return false };
            if self.visited.insert((Type::Named(format!("{} as a struct", own.name)), Type::Named(other.name.clone())))
            {
                self.record(own, other);
            }
            return true;
        }
        // Only what is inside may differ, so the outside is compared with the inside left open.
        let hollow = |ty: &Type| match ty.unconstrained() {
            (Type::List(_) | Type::OpenTuple(_), limits) => Some(Type::List(Box::new(Type::Any)).constrained(limits)),
            (Type::Set(_), limits) => Some(Type::Set(Box::new(Type::Any)).constrained(limits)),
            (Type::Map(pair), limits) => Some(Type::Map(Box::new([pair[0].clone(), Type::Any])).constrained(limits)),
            (Type::Tuple(items), limits) => Some(Type::Tuple(vec![Type::Any; items.len()]).constrained(limits)),
            _ => None,
        };
        let Some(outside) = hollow(&bare.clone().constrained(limits)) else { return false };
        let mut fitting = arms
            .all
            .iter()
            .filter(|arm| hollow(arm).is_some_and(|it| self.leaves.reads(Direction::Backward, &outside, &it)));
        let (Some(other), more) = (fitting.next(), Vec::from_iter(fitting)) else { return false };
        if !more.is_empty()
            && [other].iter().chain(&more).any(|arm| self.leaves.reads(Direction::Backward, written, arm))
        {
            return true;
        }
        let inside = other.unconstrained().0.arguments();
        for (position, own) in bare.arguments().iter().enumerate().skip(usize::from(matches!(bare, Type::Map(_)))) {
            self.steps.push(Step::Argument(bare.clone(), position));
            self.value(own, &inside[position.min(inside.len() - 1)], place);
            self.steps.pop();
        }
        true
    }

    /// Of the structs whose constants allow it, the one with most in common with `own`.
    fn meant_for(&self, own: &Definition, arms: &Arms) -> Option<&'a Definition> {
        let structs = arms.all.iter().filter_map(|arm| self.reader.definition(arm.unconstrained().0));
        let structs =
            structs.filter(|it| matches!(it.body, Body::Struct(_)) && it.storage.is_array == own.storage.is_array);
        let structs = Vec::from_iter(structs);
        if let [only] = structs[..] {
            return Some(only);
        }
        let likeness = |other: &Definition| {
            let (mut constants, mut shared, mut is_complete) = (0, 0, true);
            for (position, field) in other.fields().iter().enumerate().filter(|(_, field)| field.is_read) {
                let source = source_of(own, position, field);
                match (source.map(|it| &it.ty), field.ty.without_null()) {
                    (Some(Type::Literal(own)), Type::Literal(read)) if !own.iter().any(|it| read.contains(it)) => {
                        return None;
                    }
                    (Some(Type::Literal(_)), Type::Literal(_)) => constants += 1,
                    _ => {}
                }
                shared += usize::from(source.is_some());
                is_complete &= source.is_some() || !field.is_required();
            }
            let is_namesake = own.name.rsplit('.').next() == other.name.rsplit('.').next();
            (shared > 0 || is_namesake || own.fields().is_empty()).then_some((
                constants,
                is_namesake,
                is_complete,
                shared,
            ))
        };
        structs.into_iter().rev().filter_map(|it| Some((likeness(it)?, it))).max_by_key(|it| it.0).map(|it| it.1)
    }

    fn record(&mut self, own: &'a Definition, other: &'a Definition) {
        self.reached[0].insert(&own.name);
        self.reached[1].insert(&other.name);
        for (reached, whole) in self.reached.iter_mut().zip([own, other]) {
            reached.extend(whole.bases.iter().map(String::as_str));
        }
        let (whole, own_type) = (Place::of(own, other), Type::Named(own.name.clone()));
        self.unproven(&whole, [&own.storage.code, &other.storage.code]);
        // Such code may write or read keys that no field has.
        let is_open = |it: &Definition| it.storage.code.iter().any(|code| code.hides_form.0);
        let mut taken = HashSet::new();
        for (position, field) in other.fields().iter().enumerate().filter(|(_, field)| field.is_read) {
            let place = whole.clone().within(1, field);
            let Some(source) = source_of(own, position, field) else {
                if field.is_required() && !is_open(own) {
                    let [writer, reader] = self.named(&place);
                    let message =
                        format!("{reader} needs the key {}, which {writer} does not write", code(&field.keys.written));
                    let values = ["absent".to_owned(), field.keys.written.clone()];
                    self.report(&rules::TWIN_KEY_MISSING, &place, message, values, Some(Sample::Of(&own_type)));
                }
                continue;
            };
            taken.insert(&source.name);
            let place = place.within(0, source);
            self.unproven(&place, [&source.code, &field.code]);
            if !own.storage.is_array {
                self.other_keys(source, field, &place);
            }
            self.absence(&own_type, source, field, &place);
            // Where code decides the form, the declared types say nothing.
            if !source.code.iter().chain(&field.code).any(|code| code.effect.may_rescue() || code.hides_form.0) {
                self.steps.push(Step::Field(own, source));
                self.value(&source.ty, &field.ty, &place);
                self.steps.pop();
            }
        }
        if other.storage.unknown_keys == UnknownKeys::Keep || is_open(other) {
            return;
        }
        let is_refused = other.storage.unknown_keys == UnknownKeys::Forbid;
        // A constant says nothing that is lost.
        for field in
            own.fields().iter().filter(|it| !taken.contains(&it.name) && (is_refused || it.ty.constant().is_none()))
        {
            let place = whole.clone().within(0, field);
            let (rule, verb) =
                if is_refused { (&rules::TWIN_KEY_REFUSED, "refuses") } else { (&rules::TWIN_KEY_DROPPED, "drops") };
            let ([writer, reader], key) = (self.named(&place), field.keys.written.clone());
            let message = format!("{writer} is written under the key {}, which {reader} {verb}", code(&key));
            self.steps.push(Step::Field(own, field));
            self.report(rule, &place, message, [key, "absent".to_owned()], Some(Sample::Of(&field.ty)));
            self.steps.pop();
        }
    }

    /// A model may be written with its aliases or without. One finding says so, since one setting mends all.
    fn other_keys(&mut self, source: &Field, field: &Field, place: &Place<'a>) {
        let Some(key) = source.keys.stored.iter().find(|key| !field.keys.read.contains(key)) else { return };
        if self.reported.insert("other keys".to_owned()) {
            let [writer, reader] = self.named(place);
            let message = format!(
                "unless aliases are asked for, {writer} is written under {}, which {reader} does not read, and so may other fields be",
                code(key)
            );
            self.report(&rules::TWIN_KEY_DROPPED, place, message, [key.clone(), source.keys.written.clone()], None);
        }
    }

    /// What the writer means by leaving a key out must be what the reader takes it for.
    fn absence(&mut self, holder: &Type, source: &Field, field: &Field, place: &Place<'a>) {
        let meaning = |field: &Field| match &field.absence {
            Absence::Empty => Some(Value::Null),
            _ => {
                field.default().filter(|value| !matches!(value, Value::Object(entries) if !entries.is_empty())).cloned()
            }
        };
        let [writer, reader] = self.named(place);
        let (message, values) = match (meaning(source), meaning(field)) {
            _ if source.is_required() => return,
            _ if field.is_required() => (
                format!("{writer} may be left out, and {reader} needs its key"),
                ["absent".to_owned(), "required".to_owned()],
            ),
            // Null stands for no value, so the reader's default is as good as any.
            (Some(meant), Some(read)) if meant != Value::Null && !meant.means(&read) => (
                format!("{writer} is left out when it is {}, which {reader} takes for {}", code(&meant), code(&read)),
                [meant.to_string(), read.to_string()],
            ),
            _ => return,
        };
        self.report(&rules::TWIN_KEY_MISSING, place, message, values, Some(Sample::Without(holder, source)));
    }

    fn unproven(&mut self, place: &Place<'a>, code: [&'a [Code]; 2]) {
        for (side, verb) in ["writes", "reads"].into_iter().enumerate() {
            for code in code[side] {
                // Code of a base class is met once for each type that inherits it.
                if !self.reported.insert(format!("{verb} {}", code.digest)) {
                    continue;
                }
                let mut at = place.clone();
                at.origins[side] = &code.origin;
                let owner = &self.named(place)[side];
                let message = format!("the {} `{}` decides what {owner} {verb}, and is not run", code.kind, code.name);
                self.report(&rules::UNPROVEN, &at, message, [verb.to_owned(), code.digest.clone()], None);
            }
        }
    }

    fn named(&self, place: &Place<'_>) -> [String; 2] {
        [(self.writer, 0), (self.reader, 1)]
            .map(|(model, side)| format!("{}'s `{}`", model.language, place.names[side]))
    }

    fn described_arms(&self, whole: &Type, arms: &Arms) -> String {
        match arms.all.len() {
            2..=12 if whole.references().next().is_some() => {
                joined(arms.all.iter().map(|arm| describe(self.reader, arm)))
            }
            1 if matches!(arms.all[0].unconstrained().0, Type::Int) => arms.all[0].to_string(),
            _ => whole.to_string(),
        }
    }

    fn report(
        &mut self,
        rule: &Rule,
        place: &Place<'_>,
        message: String,
        [from, to]: [String; 2],
        sample: Option<Sample<'_>>,
    ) {
        if !self.reported.insert(message.clone()) {
            return;
        }
        let own = usize::from(self.is_own_the_reader);
        let mut change = Change::new(rule, &place.names[own], message).from(from).to(to);
        change =
            change.at(place.origins[own].location.clone()).beside(place.origins[1 - own].place().cloned(), "its twin");
        let count = self.counts.entry(rule.id).or_default();
        *count += 1;
        if *count <= MOST_WITNESSES
            && let Some(witness) = sample.and_then(|sample| self.witness(&self.steps, sample))
        {
            change = change.witness(witness);
        }
        self.changes.push(change);
    }
}

impl<'a> Place<'a> {
    fn of(written: &'a Definition, read: &'a Definition) -> Self {
        Place { names: [written.name.clone(), read.name.clone()], origins: [&written.origin, &read.origin] }
    }

    fn within(mut self, side: usize, field: &'a Field) -> Self {
        self.names[side] += &format!(".{}", field.name);
        self.origins[side] = &field.origin;
        self
    }
}

/// The field of `writer` whose value `field` reads, however that is written.
fn source_of<'d>(writer: &'d Definition, position: usize, field: &Field) -> Option<&'d Field> {
    if writer.storage.is_array {
        return writer.fields().get(position);
    }
    writer.fields().iter().find(|own| field.keys.read.contains(&own.keys.written))
}

/// A struct with its constant, since that is what a union goes by.
fn describe(model: &Model, ty: &Type) -> String {
    let fields = model.definition(ty).map_or(&[][..], Definition::fields);
    match (ty.constant(), fields.iter().find_map(|field| Some((&field.keys.written, field.ty.constant()?)))) {
        (Some(value), _) => value.to_string(),
        (_, Some((key, value))) => format!("{ty}({key}={value})"),
        _ => ty.to_string(),
    }
}
