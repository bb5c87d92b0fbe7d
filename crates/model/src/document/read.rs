//! Reads a document as a model's own program would.

use lockstep_core::Budget;

use super::Meaning;
use crate::{Absence, Body, Code, Definition, Field, Model, Reading, Type, UnknownKeys, Value};

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) model: &'a Model,
    pub(crate) budget: &'a Budget,
    /// Whether a string is taken, unsurely, to match any pattern. No sample is made to fit one.
    pub(crate) is_hopeful: bool,
}

pub(crate) type Outcome<'a> = Result<Accepted<'a>, Refused>;

pub(crate) struct Accepted<'a> {
    pub(crate) meaning: Meaning<'a>,
    pub(crate) fit: Fit,
    /// For a value that holds structs, how many of its keys their fields took.
    pub(super) known_keys: Option<usize>,
    pub(crate) is_sure: bool,
}

pub(crate) struct Refused {
    pub(crate) is_sure: bool,
}

/// How much a reader had to do to a value, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Converted,
    /// An integer became a float, or an array a set.
    Widened,
    Exact,
}

pub(super) const REFUSED: Refused = Refused { is_sure: true };
pub(super) const PERHAPS_REFUSED: Refused = Refused { is_sure: false };

impl<'a> Accepted<'a> {
    pub(super) fn exactly(meaning: Meaning<'a>) -> Self {
        Accepted { meaning, fit: Fit::Exact, known_keys: None, is_sure: true }
    }

    pub(super) fn unsurely(meaning: Meaning<'a>) -> Self {
        Accepted { is_sure: false, ..Accepted::exactly(meaning) }
    }

    /// Counts `part` towards the whole, and gives its meaning.
    fn add(&mut self, part: Accepted<'a>) -> Meaning<'a> {
        (self.fit, self.is_sure) = (self.fit.min(part.fit), self.is_sure && part.is_sure);
        if let Some(count) = part.known_keys {
            *self.known_keys.get_or_insert(0) += count;
        }
        part.meaning
    }
}

/// `outcome`, as sure as it is once `code` has had its say.
fn after_code<'a>(outcome: Outcome<'a>, code: &[Code]) -> Outcome<'a> {
    match outcome {
        Ok(accepted) if code.iter().any(|code| code.effect.may_refuse()) => Ok(Accepted { is_sure: false, ..accepted }),
        Err(_) if code.iter().any(|code| code.effect.may_rescue()) => Err(PERHAPS_REFUSED),
        other => other,
    }
}

impl<'a> Reader<'a> {
    /// Reads a whole document of the type `root`.
    pub(crate) fn document(self, root: &'a Definition, value: &Value) -> Outcome<'a> {
        after_code(self.definition(root, value, root.storage.reading), &self.model.code)
    }

    /// Reads a value in a type whose reader treats other kinds as `reading` says.
    pub(crate) fn read(self, ty: &Type, value: &Value, reading: Reading) -> Outcome<'a> {
        self.budget.nested(|| self.read_nested(ty, value, reading)).unwrap_or(Err(PERHAPS_REFUSED))
    }

    fn read_nested(self, ty: &Type, value: &Value, reading: Reading) -> Outcome<'a> {
        match (ty, value) {
            (Type::Any, _) | (Type::Null | Type::Optional(_), Value::Null) => {
                Ok(Accepted::exactly(Meaning::Plain(value.clone())))
            }
            (Type::Opaque(name), _) => Ok(Accepted::unsurely(Meaning::Decoded(name.clone(), value.clone()))),
            (Type::Optional(inner), _) => self.read(inner, value, reading),
            (Type::Constrained(inner, constraints), _) => self.constrained(inner, constraints, value, reading),
            (Type::Union(union), _) => self.choose(union, value, reading),
            (Type::Named(_), _) => self.definition(self.model.definition(ty).ok_or(PERHAPS_REFUSED)?, value, reading),
            (Type::List(item) | Type::OpenTuple(item), Value::List(items)) => {
                self.items(std::iter::repeat(&**item), items, reading)
            }
            (Type::Set(item), Value::List(items)) => {
                let mut distinct = items.clone();
                distinct.dedup();
                let read = self.items(std::iter::repeat(&**item), &distinct, reading)?;
                // Which order a set has is not known.
                Ok(Accepted { fit: read.fit.min(Fit::Widened), is_sure: read.is_sure && distinct.len() < 2, ..read })
            }
            (Type::Tuple(types), Value::List(items)) if types.len() == items.len() => {
                self.items(types.iter(), items, reading)
            }
            (Type::Tuple(_), Value::List(_)) if reading <= Reading::Coercing => Err(PERHAPS_REFUSED),
            (Type::Map(pair), Value::Object(entries)) => self.entries(pair, entries, reading),
            _ => super::leaf::read(ty, value, reading),
        }
    }

    fn items<'t>(self, types: impl Iterator<Item = &'t Type>, items: &[Value], reading: Reading) -> Outcome<'a> {
        let (mut whole, mut meanings) = (Accepted::exactly(Meaning::Absent), Vec::new());
        for (ty, item) in types.zip(items) {
            meanings.push(whole.add(self.read(ty, item, reading)?));
        }
        Ok(Accepted { meaning: Meaning::List(meanings), ..whole })
    }

    fn entries(self, [keys, values]: &[Type; 2], entries: &[(String, Value)], reading: Reading) -> Outcome<'a> {
        let (mut whole, mut meanings) = (Accepted::exactly(Meaning::Absent), Vec::new());
        for (key, value) in entries {
            // JSON's keys are strings, whatever they stand for.
            let as_text = self.read(keys, &key.as_str().into(), reading.max(Reading::Converting));
            let as_number = || self.read(keys, &Value::Int(key.parse().ok()?), reading).ok();
            whole.is_sure &= as_text.or_else(|refused| as_number().ok_or(refused))?.is_sure;
            meanings.push((key.clone(), whole.add(self.read(values, value, reading)?)));
        }
        Ok(Accepted { meaning: Meaning::Map(meanings), ..whole })
    }

    /// `outer` is how the holder reads, which goes for a type that has no reader of its own.
    fn definition(self, definition: &'a Definition, value: &Value, outer: Reading) -> Outcome<'a> {
        let own = definition.storage.reading;
        let reading = if own == Reading::Unnamed { outer } else { own };
        let outcome = match &definition.body {
            Body::Struct(fields) => self.record(definition, fields, value),
            Body::Union(arms) => self.keyed_arm(definition, arms, value),
            Body::Enum(members) => match members.iter().find(|member| member.value == *value) {
                Some(member) => Ok(Accepted::exactly(Meaning::Member(definition, member))),
                None => Err(super::leaf::not_among(members.iter().map(|member| &member.value), value, reading)),
            },
            Body::Flags(members) => match members.iter().find(|member| member.value == *value) {
                Some(member) => Ok(Accepted::exactly(Meaning::Member(definition, member))),
                None => Err(PERHAPS_REFUSED),
            },
            Body::Alias(ty) => self.read(ty, value, reading),
            Body::Opaque | Body::Unreadable => Ok(Accepted::unsurely(Meaning::Plain(value.clone()))),
        };
        after_code(outcome, &definition.storage.code)
    }

    fn keyed_arm(self, definition: &'a Definition, arms: &'a [Field], value: &Value) -> Outcome<'a> {
        let (arm, held) = super::tagged::arm_of(&definition.storage.tagging, arms, value)?;
        let mut whole = Accepted::exactly(Meaning::Absent);
        let fields = vec![(arm, whole.add(self.field(definition, arm, &held)?))];
        Ok(Accepted { meaning: Meaning::Struct { definition, fields, kept: Vec::new() }, ..whole })
    }

    fn field(self, holder: &Definition, field: &Field, value: &Value) -> Outcome<'a> {
        after_code(self.read(&field.ty, value, holder.storage.reading), &field.code)
    }

    fn record(self, definition: &'a Definition, fields: &'a [Field], value: &Value) -> Outcome<'a> {
        let storage = &definition.storage;
        let Parts { found, unknown } = Parts::of(definition, value)?;
        let is_reshaped = !storage.is_array && matches!(value, Value::List(_));
        self.budget.spend(fields.len()).map_err(|_| PERHAPS_REFUSED)?;
        let mut whole = Accepted { known_keys: Some(0), ..Accepted::exactly(Meaning::Absent) };
        if is_reshaped {
            whole.fit = Fit::Converted;
        }
        let (mut meanings, mut doubt) = (Vec::new(), None);
        for (field, found) in fields.iter().zip(found) {
            let is_key_certain = field.keys.are_known && field.keys.paths.is_empty();
            let outcome = match (found, &field.absence) {
                _ if field.keys.read.is_empty() && !field.is_read => continue,
                (_, Absence::Refused) if !field.is_read => Ok(Accepted::exactly(Meaning::Computed(""))),
                (Some(value), _) => self.field(definition, field, value),
                (None, Absence::Refused) => Err(REFUSED),
                (None, Absence::Empty) if is_reshaped => Err(REFUSED),
                (None, Absence::Default { value, .. }) => Ok(Accepted::exactly(self.default(field, value))),
                (None, Absence::Omitted) => Ok(Accepted::exactly(Meaning::Absent)),
                (None, Absence::Empty) => Ok(Accepted::exactly(Meaning::Plain(Value::Null))),
                (None, Absence::Computed(digest) | Absence::Unknown(digest)) => {
                    Ok(Accepted::exactly(Meaning::Computed(digest)))
                }
            };
            match outcome {
                Ok(part) => {
                    *whole.known_keys.get_or_insert(0) += usize::from(found.is_some());
                    whole.is_sure &= is_key_certain;
                    meanings.push((field, whole.add(part)));
                }
                Err(Refused { is_sure: true }) if is_key_certain => return Err(REFUSED),
                // A later field may still refuse it for sure.
                Err(_) => doubt = Some(PERHAPS_REFUSED),
            }
        }
        if (storage.unknown_keys == UnknownKeys::Forbid || is_reshaped) && !unknown.is_empty() {
            return Err(Refused {
                is_sure: fields.iter().all(|field| field.keys.are_known && field.keys.paths.is_empty()),
            });
        }
        let kept = if storage.unknown_keys == UnknownKeys::Keep { unknown } else { Vec::new() };
        doubt.map_or(Ok(Accepted { meaning: Meaning::Struct { definition, fields: meanings, kept }, ..whole }), Err)
    }

    /// A default means what the same value would in a document, unless it is not of the field's type.
    fn default(self, field: &Field, value: &Value) -> Meaning<'a> {
        match self.read(&field.ty, value, Reading::Exact) {
            Ok(read) if !matches!(value, Value::Object(_) | Value::List(_)) => read.meaning,
            _ => Meaning::Plain(value.clone()),
        }
    }
}

/// A stored struct, taken apart.
struct Parts<'v> {
    /// What it holds for each field.
    found: Vec<Option<&'v Value>>,
    unknown: Vec<(String, Value)>,
}

impl<'v> Parts<'v> {
    fn of(definition: &Definition, value: &'v Value) -> Result<Self, Refused> {
        let (storage, fields) = (&definition.storage, definition.fields());
        match (value, storage.is_array) {
            (Value::Object(entries), false) => {
                let tag = storage.tag.as_ref();
                if tag.is_some_and(|tag| value.get(&tag.key).is_some_and(|found| *found != tag.value)) {
                    return Err(REFUSED);
                }
                let key_of = |field: &'_ Field| -> Option<&'v (String, Value)> {
                    let keys = if field.is_read { &field.keys.read[..] } else { &[] };
                    keys.iter().find_map(|key| entries.iter().find(|(own, _)| own == key))
                };
                let taken: Vec<_> = fields.iter().map(key_of).collect();
                let is_known = |key: &str| {
                    tag.is_some_and(|tag| tag.key == key) || taken.iter().flatten().any(|(own, _)| own == key)
                };
                let unknown = entries.iter().filter(|(key, _)| !is_known(key)).cloned().collect();
                Ok(Parts { found: taken.iter().map(|entry| entry.map(|(_, value)| value)).collect(), unknown })
            }
            (Value::List(items), is_array) if is_array || storage.reads_array => {
                let mut items = items.iter();
                if storage.tag.as_ref().is_some_and(|tag| items.next() != Some(&tag.value)) {
                    return Err(REFUSED);
                }
                let found = fields.iter().map(|it| if it.is_read || is_array { items.next() } else { None }).collect();
                Ok(Parts { found, unknown: items.map(|item| (String::new(), item.clone())).collect() })
            }
            // Some readers take a struct in either form, and some take any container for one that needs no key.
            (Value::Object(_), true) => {
                Err(Refused { is_sure: storage.reading == Reading::Exact && !storage.reads_array })
            }
            _ => Err(Refused { is_sure: storage.reading > Reading::Coercing }),
        }
    }
}
