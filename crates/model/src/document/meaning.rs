//! What a program holds once it has read a document.

use crate::formats::bits_per_character;
use crate::{Body, Definition, Field, Member, Scalar, Value};

#[derive(Clone, Debug)]
pub(crate) enum Meaning<'a> {
    /// The value as it is.
    Plain(Value),
    /// The date, UUID or the like that a string spells.
    Scalar(Scalar, Value),
    /// What a value stands for in an encoding, such as bytes in base64.
    Decoded(String, Value),
    Member(&'a Definition, &'a Member),
    List(Vec<Meaning<'a>>),
    Map(Vec<(String, Meaning<'a>)>),
    Struct {
        definition: &'a Definition,
        fields: Vec<(&'a Field, Meaning<'a>)>,
        kept: Vec<(String, Value)>,
    },
    /// A field that stays absent.
    Absent,
    /// What some code gives, by the digest of that code.
    Computed(&'a str),
}

/// How two meanings compare, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Same,
    Unsure,
    Different,
}

impl Likeness {
    fn of(is_same: bool) -> Likeness {
        if is_same { Likeness::Same } else { Likeness::Different }
    }

    fn worst(all: impl IntoIterator<Item = Likeness>) -> Likeness {
        all.into_iter().max().unwrap_or(Likeness::Same)
    }
}

impl<'a> Meaning<'a> {
    /// Whether `read` holds what this means.
    ///
    /// `is_other` tells two types that a program would tell apart. With `may_drop`, `read` need not know every field.
    pub(crate) fn likeness(
        &self,
        read: &Meaning<'a>,
        is_other: &dyn Fn(&Definition, &Definition) -> bool,
        may_drop: bool,
    ) -> Likeness {
        let compare = |meant: &Meaning<'a>, read: &Meaning<'a>| meant.likeness(read, is_other, may_drop);
        match (self, read) {
            (Meaning::Absent, Meaning::Absent) => Likeness::Same,
            (Meaning::Computed(meant), Meaning::Computed(read)) if meant == read => Likeness::Same,
            (Meaning::Computed(_) | Meaning::Absent, _) | (_, Meaning::Computed(_)) => Likeness::Unsure,
            (_, Meaning::Absent) => Likeness::Different,
            (Meaning::Member(_, meant), Meaning::Member(definition, read)) => {
                let has_moved = |other: &Member| other.name == meant.name && other.value != read.value;
                Likeness::of(meant.value.means(&read.value) && !definition.members().iter().any(has_moved))
            }
            (Meaning::Scalar(kind, meant), Meaning::Scalar(other, read)) if kind == other => {
                Likeness::of(meant == read)
            }
            (Meaning::Decoded(kind, meant), Meaning::Decoded(other, read)) if kind == other => {
                Likeness::of(meant == read)
            }
            // One text gives bytes of another length in each of these encodings.
            (Meaning::Decoded(kind, meant), Meaning::Decoded(other, read))
                if meant == read
                    && meant.as_str().is_some_and(|text| !text.is_empty())
                    && bits_per_character(kind).zip(bits_per_character(other)).is_some_and(|(a, b)| a != b) =>
            {
                Likeness::Different
            }
            (Meaning::List(meant), Meaning::List(read)) if meant.len() == read.len() => {
                Likeness::worst(meant.iter().zip(read).map(|(meant, read)| compare(meant, read)))
            }
            (Meaning::Map(meant), Meaning::Map(read)) if meant.len() == read.len() => {
                Likeness::worst(meant.iter().zip(read).map(|(meant, read)| compare(&meant.1, &read.1)))
            }
            (Meaning::Struct { definition, .. }, Meaning::Struct { definition: other, .. })
                if is_other(definition, other) =>
            {
                Likeness::Different
            }
            (Meaning::Struct { .. }, Meaning::Struct { .. }) if self.is_other_arm(read) => Likeness::Different,
            (Meaning::Struct { .. }, Meaning::Struct { .. }) => {
                let (meant, read) = (self.entries(), read.entries());
                let find = |entries: &[(&str, Meaning<'a>)], name| entries.iter().position(|(own, _)| *own == name);
                let mut worst = Likeness::Same;
                for (position, (name, held)) in meant.iter().enumerate() {
                    // A new name in the place of a lost one is taken for the same field, renamed.
                    let renamed = read.get(position).filter(|(other, _)| find(&meant, *other).is_none());
                    let renamed = renamed.filter(|_| meant.len() == read.len());
                    worst = worst.max(match find(&read, *name).map(|index| &read[index]).or(renamed) {
                        Some((_, found)) => compare(held, found),
                        None if may_drop || matches!(held, Meaning::Absent) => Likeness::Same,
                        // A field with another name may still hold it.
                        None if read.iter().any(|(other, found)| {
                            find(&meant, *other).is_none() && compare(held, found) != Likeness::Different
                        }) =>
                        {
                            Likeness::Unsure
                        }
                        None => Likeness::Different,
                    });
                }
                worst
            }
            _ => match (self.plain(), read.plain()) {
                (Some(meant), Some(read)) => Likeness::of(is_same_value(&meant, &read)),
                _ => Likeness::Unsure,
            },
        }
    }

    /// Whether the two are arms of keyed unions, and one is not just the other under a new name.
    fn is_other_arm(&self, read: &Meaning<'a>) -> bool {
        let arm_of = |meaning: &Meaning<'a>| match meaning {
            Meaning::Struct { definition: Definition { body: Body::Union(arms), .. }, fields, .. } => {
                Some((arms, &fields.first()?.0.name))
            }
            _ => None,
        };
        let has = |arms: &[Field], name: &String| arms.iter().any(|arm| arm.name == *name);
        arm_of(self).zip(arm_of(read)).is_some_and(|((own_arms, meant), (other_arms, read))| {
            meant != read && (has(other_arms, meant) || has(own_arms, read))
        })
    }

    /// The fields of a struct by name, and then the unknown keys that it keeps.
    fn entries(&self) -> Vec<(&str, Meaning<'a>)> {
        let Meaning::Struct { fields, kept, .. } = self else { return Vec::new() };
        let own = fields.iter().map(|(field, meaning)| (field.name.as_str(), meaning.clone()));
        own.chain(kept.iter().map(|(key, value)| (key.as_str(), Meaning::Plain(value.clone())))).collect()
    }

    /// The same as a JSON value, if it is no more than one.
    fn plain(&self) -> Option<Value> {
        Some(match self {
            Meaning::Plain(value) => value.clone(),
            Meaning::Member(_, member) => member.value.clone(),
            Meaning::List(items) => Value::List(items.iter().map(Meaning::plain).collect::<Option<_>>()?),
            Meaning::Map(entries) => {
                let plain = |(key, meaning): &(String, Meaning<'a>)| Some((key.clone(), meaning.plain()?));
                Value::Object(entries.iter().map(plain).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

fn is_same_value(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same_value(one, other))
        }
        (Value::Object(entries), Value::Object(others)) => {
            let is_kept = |(key, value): &(String, Value)| other.get(key).is_some_and(|it| is_same_value(value, it));
            entries.len() == others.len() && entries.iter().all(is_kept)
        }
        _ => one.means(other),
    }
}
