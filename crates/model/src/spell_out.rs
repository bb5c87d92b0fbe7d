//! Spells keyed unions out as enums, literals and structs, which is how languages without such unions hold them.

use std::borrow::Cow;

use crate::{Arm, Body, Definition, Field, Keys, Member, Model, Pick, Tagging, Type, UnknownKeys, Value};

/// What a model is spelled out for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// What it writes, for generated types. A union whose arms each hold a value under their key stays.
    ForTypes,
    /// What it writes.
    Written,
    /// What it reads.
    Read,
}

impl Model {
    /// The model without keyed unions. It may have flattened fields.
    pub(crate) fn spelled_out(&self, spelling: Spelling) -> Cow<'_, Model> {
        let mut model = Cow::Borrowed(self);
        for union in self.types.values() {
            let Body::Union(arms) = &union.body else { continue };
            let is_plain = union.storage.tagging == Tagging::Around && arms.iter().all(|arm| arm.arm == Arm::Holding);
            if !(is_plain && spelling == Spelling::ForTypes) {
                spell_out(model.to_mut(), union, spelling);
            }
        }
        model
    }
}

fn spell_out(model: &mut Model, union: &Definition, spelling: Spelling) {
    let is_read = spelling == Spelling::Read;
    let arms = Vec::from_iter(union.fields().iter().filter(|arm| if is_read { arm.is_read } else { arm.is_written() }));
    let names = |arm: &Field| -> Vec<Value> {
        let keys = if is_read { &arm.keys.read } else { &arm.keys.stored };
        keys.iter().map(|key| key.as_str().into()).collect()
    };
    let tag_type =
        |arm: &Field| if is_read && arm.arm == Arm::Fallback { Type::Str } else { Type::Literal(names(arm)) };
    let tagging = &union.storage.tagging;

    let body = if *tagging == Tagging::Around
        && arms.iter().all(|arm| arm.arm != Arm::Holding && tag_type(arm) != Type::Str)
    {
        let mut members = Vec::new();
        for arm in arms {
            for (index, value) in names(arm).into_iter().enumerate() {
                let name = if index == 0 { arm.name.clone() } else { format!("{}_{index}", arm.name) };
                members.push(Member { name, value, aliases: Vec::new(), origin: arm.origin.clone() });
            }
        }
        Body::Enum(members)
    } else {
        let mut alternatives = Vec::new();
        for arm in arms {
            if *tagging == Tagging::Around && arm.arm != Arm::Holding {
                alternatives.push(tag_type(arm));
                continue;
            }
            let record = record_of(model, union, arm, tag_type(arm));
            alternatives.push(Type::Named(record.name.clone()));
            model.types.insert(record.name.clone(), record);
        }
        Body::Alias(Type::union_picking(
            alternatives,
            match tagging {
                Tagging::Inside { key } | Tagging::Beside { key, .. } => Pick::Tag(key.clone()),
                _ => Pick::First,
            },
        ))
    };
    let mut spelled = Definition { body, ..union.clone() };
    spelled.storage.tagging = Tagging::Around;
    model.types.insert(spelled.name.clone(), spelled);
}

/// The struct that holds the key of `arm`, and its value.
fn record_of(model: &Model, union: &Definition, arm: &Field, tag_type: Type) -> Definition {
    let name = format!("{}.{}", union.name, arm.name);
    let own = model.types.get(&name);
    let tag = |key: &str| Field { origin: arm.origin.clone(), ..Field::new(key, tag_type.clone()) };
    let mut unknown_keys = UnknownKeys::Ignore;
    let fields = match (&union.storage.tagging, own) {
        (Tagging::Inside { key }, Some(own)) => {
            return Definition { body: Body::Struct([&[tag(key)], own.fields()].concat()), ..own.clone() };
        }
        (Tagging::Inside { key }, None) => {
            unknown_keys = model.definition(&arm.ty).map_or(unknown_keys, |held| held.storage.unknown_keys);
            vec![tag(key), Field { is_flattened: true, ..arm.clone() }]
        }
        (Tagging::Beside { key, .. }, _) if arm.arm != Arm::Holding => vec![tag(key)],
        (Tagging::Beside { key, content }, _) => {
            vec![tag(key), Field { name: content.clone(), keys: Keys::only(content), ..arm.clone() }]
        }
        _ => {
            unknown_keys = UnknownKeys::Forbid;
            vec![arm.clone()]
        }
    };
    let name = if own.is_some() { format!("{name}.tagged") } else { name };
    let mut record = Definition::new(&name, Body::Struct(fields), arm.origin.clone());
    (record.storage.reading, record.storage.unknown_keys) = (union.storage.reading, unknown_keys);
    Definition { order: union.order, ..record }
}
