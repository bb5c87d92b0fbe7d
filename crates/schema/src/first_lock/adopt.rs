//! Fills in what format 1 could not record, from today's schema. Whatever it did record stands.

use std::collections::{HashMap, HashSet};

use lockstep_model::{
    Absence, Body, Code, Definition, Effect, Field, Keys, Model, Origin, Pick, Reading, Type, Union, UnknownKeys,
    Writing,
};

use super::facts::{OfType, is_of_tokens, short_digest};
use super::is_computed;
use crate::Schema;
use crate::read::{BASE_CLASS, SERIALIZER, VALIDATOR};
use crate::schema::ClassFacts;

/// The options that format 1 recorded as code, and that may be understood today or go by another name.
const RECORDED_OPTIONS: &[&str] = &[
    "Config",
    "alias_generator",
    "aliases",
    "extra",
    "letter_case",
    "members",
    "options",
    "rename",
    "ser_json_temporal",
    "tag",
    "tag_field",
];

/// Adds the types that only a later release would have found.
pub(super) fn unrecorded_types(locked: &mut Model, today: &Schema) {
    let offered = today.model.types.values().filter(|it| today.facts(&it.name).is_offered_in_format_1);
    let (mut pending, mut found): (Vec<_>, _) = (offered.collect(), HashSet::new());
    while let Some(definition) = pending.pop() {
        if found.insert(&definition.name) {
            let types =
                definition.fields().iter().filter(|it| !is_computed(it)).map(|it| &it.ty).chain(definition.aliased());
            pending.extend(types.flat_map(Type::references).filter_map(|name| today.model.types.get(name)));
        }
    }
    for (name, definition) in today.model.types.iter().filter(|(name, _)| !found.contains(name)) {
        locked.types.entry(name.clone()).or_insert_with(|| definition.clone());
    }
}

pub(super) fn into_definition(locked: &mut Definition, recorded: &OfType, today: &Definition, class: &ClassFacts) {
    (locked.identity, locked.is_chosen, locked.is_generic) = (today.identity, today.is_chosen, today.is_generic);
    locked.bases.clone_from(&today.bases);
    if locked.kind() != today.kind() {
        return;
    }
    let storage = &mut locked.storage;
    storage.path.clone_from(&today.storage.path);
    storage.reading = match (recorded.is_strict, class.is_strict) {
        (true, false) => Reading::Exact,
        (false, true) if !class.exceeds_format_1 => Reading::Converting,
        _ => today.storage.reading,
    };
    if class.exceeds_format_1 && storage.unknown_keys == UnknownKeys::Ignore {
        storage.unknown_keys = today.storage.unknown_keys;
    }
    let code = Recorded { of_type: recorded, is_complete: recorded.has_library && !class.exceeds_format_1 };
    storage.code = code.adopted(&today.storage.code, "");
    storage.code.extend(code.removed(today));
    match &mut locked.body {
        Body::Struct(fields) | Body::Union(fields) => into_fields(fields, &code, today, class),
        Body::Enum(members) | Body::Flags(members) => {
            let aliases: HashMap<_, _> = today.members().iter().map(|it| (&it.name, &it.aliases)).collect();
            for member in members {
                member.aliases.extend(aliases.get(&member.name).copied().into_iter().flatten().cloned());
            }
        }
        Body::Alias(ty) => {
            let now = today.aliased().unwrap_or(&Type::Any);
            *ty = if is_explained(ty, &[now], !recorded.code.is_empty()) { now.clone() } else { aligned(ty, now) };
        }
        Body::Opaque | Body::Unreadable => {}
    }
}

fn into_fields(fields: &mut Vec<Field>, code: &Recorded<'_>, today: &Definition, class: &ClassFacts) {
    let places: HashMap<_, _> = fields.iter().enumerate().map(|(index, field)| (field.name.clone(), index)).collect();
    let mut unrecorded = Vec::new();
    for (position, now) in today.fields().iter().enumerate() {
        match places.get(&now.name) {
            Some(&index) => into_field(&mut fields[index], code, now, class),
            None if is_computed(now) || class.unrecorded_fields.contains(&now.name) => unrecorded.push((position, now)),
            None => {}
        }
    }
    for (position, field) in unrecorded {
        fields.insert(position.min(fields.len()), field.clone());
    }
}

fn into_field(locked: &mut Field, code: &Recorded<'_>, today: &Field, class: &ClassFacts) {
    let had_code = code.has(&today.name);
    (locked.id, locked.is_read, locked.is_flattened) = (today.id, today.is_read, today.is_flattened);
    locked.code = code.adopted(&today.code, &today.name);

    let spellings: Vec<_> =
        [&today.ty].into_iter().chain(&today.written).chain(class.annotated.get(&today.name)).collect();
    if is_explained(&locked.ty, &spellings, had_code) {
        (locked.ty, locked.written) = (today.ty.clone(), today.written.clone());
    } else {
        locked.ty = aligned(&locked.ty, &today.ty);
    }

    let keys = &mut locked.keys;
    let is_unrecorded = !keys.are_known || (class.exceeds_format_1 && *keys == Keys::only(&today.name));
    // It recorded the keys that a library names, and not that it falls back on the field's own name.
    let read_too = || keys.read.iter().chain([&today.name]).eq(&today.keys.read) && class.exceeds_format_1;
    if is_unrecorded || (keys.written == today.keys.written && read_too()) {
        keys.clone_from(&today.keys);
    } else if keys.written == today.keys.written {
        keys.stored.clone_from(&today.keys.stored);
    }

    // Of the ways to leave a field out, it recorded only the plainest.
    if locked.is_written() && (today.writing != Writing::Never || !today.is_read || had_code || class.exceeds_format_1)
    {
        locked.writing = today.writing;
    }
    match (&locked.absence, &today.absence) {
        (Absence::Computed(digest) | Absence::Unknown(digest), now)
            if is_of_tokens(digest)
                && (class.exceeds_format_1 || matches!(now, Absence::Computed(_) | Absence::Unknown(_))) =>
        {
            locked.absence = now.clone();
        }
        (Absence::Omitted, Absence::Empty) => locked.absence = Absence::Empty,
        _ => {}
    }
}

/// Whether the recorded type is one of today's `spellings`. With `had_code`, it lacked what that code stood for.
fn is_explained(locked: &Type, spellings: &[&Type], had_code: bool) -> bool {
    let text = locked.to_string();
    let bare =
        |ty: &Type| ty.map(&|part| if let Type::Constrained(inner, _) = part { *inner } else { part }).to_string();
    let is_opaque = |ty: &Type| ty.parts().any(|part| matches!(part, Type::Opaque(_)));
    let constraints = |ty: &Type| {
        Vec::from_iter(
            ty.parts().flat_map(|it| it.unconstrained().1.iter().map(|it| (it.name().to_owned(), it.value()))),
        )
    };
    let only_gained =
        |now: &Type| bare(locked) == bare(now) && constraints(locked).iter().all(|it| constraints(now).contains(it));
    spellings.iter().any(|now| {
        now.to_string() == text || (had_code && (only_gained(now) || (is_opaque(locked) && !is_opaque(now))))
    })
}

/// `locked`, whose unions have the order and the rule of today's. It recorded only a tag.
fn aligned(locked: &Type, today: &Type) -> Type {
    let places: HashMap<_, _> = today.parts().enumerate().map(|(place, part)| (part.head(), place)).collect();
    let pick = today.parts().find_map(|part| match part {
        Type::Union(union) if !matches!(union.pick, Pick::Tag(_)) => Some(&union.pick),
        _ => None,
    });
    locked.map(&|part| match part {
        Type::Union(Union { mut arms, pick: recorded }) => {
            arms.sort_by_key(|arm| places.get(arm.head()).copied().unwrap_or(usize::MAX));
            Type::Union(Union { arms, pick: pick.filter(|_| recorded == Pick::Best).cloned().unwrap_or(recorded) })
        }
        other => other,
    })
}

/// The code that a lock names.
struct Recorded<'a> {
    of_type: &'a OfType,
    /// Whether it names every validator and serializer of the type.
    is_complete: bool,
}

impl Recorded<'_> {
    fn has(&self, name: &str) -> bool {
        self.of_type.code.iter().any(|(own, _)| own == name)
    }

    /// Today's code of the type or of its `field`, but for what the lock shows to be new or changed.
    fn adopted(&self, today: &[Code], field: &str) -> Vec<Code> {
        let mut adopted = Vec::new();
        for code in today {
            let mut digests = self.of_type.code.iter().filter(|(name, _)| *name == code.name).map(|(_, digest)| digest);
            let is_new = match code.kind.as_str() {
                BASE_CLASS => !self.of_type.mixins.contains(&code.name) && code.hides_form.0,
                VALIDATOR | SERIALIZER => {
                    self.is_complete && !self.has(&code.name) && !self.has(field) && !self.has("root")
                }
                _ => false,
            };
            let is_same = digests.clone().any(|digest| is_of_tokens(digest) || *digest == short_digest(&code.digest));
            match digests.next() {
                _ if is_new => {}
                Some(digest) if !is_same => adopted.push(Code { digest: digest.clone(), ..code.clone() }),
                _ => adopted.push(code.clone()),
            }
        }
        adopted
    }

    /// The code and the bases that the lock names, and that `today` no longer has.
    fn removed(&self, today: &Definition) -> Vec<Code> {
        let names = today.all_code().map(|code| &*code.name).chain(today.fields().iter().map(|field| &*field.name));
        let names: HashSet<_> = names.chain(RECORDED_OPTIONS.iter().copied()).collect();
        let code =
            self.of_type.code.iter().filter(|_| today.aliased().is_none()).map(|(name, digest)| ("code", name, digest));
        let bases = self.of_type.mixins.iter().map(|name| (BASE_CLASS, name, name));
        let gone = code.chain(bases).filter(|(_, name, _)| !names.contains(name.as_str()));
        gone.map(|(kind, name, digest)| Code {
            kind: kind.to_owned(),
            name: name.clone(),
            effect: Effect::Unknown,
            digest: digest.clone(),
            hides_form: Default::default(),
            origin: Origin::default(),
        })
        .collect()
    }
}
