//! The type of a stored value.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Constraint, Constraints, Value};

/// The type of a stored value. It displays in the notation of messages and approvals, such as `List[int]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    // Messages list a union's arms in this order, and generated readers try them so. Narrow ones come first.
    /// Only null.
    #[serde(rename = "none")]
    Null,
    /// Only these values, sorted.
    Literal(Vec<Value>),
    /// A type of which only some values are allowed. It is never null or optional.
    Constrained(Box<Type>, Constraints),
    /// True or false.
    Bool,
    /// An integer. Its range is a pair of constraints.
    Int,
    /// A number.
    Float,
    /// A type that the model defines.
    Named(String),
    /// A string that spells a date, a UUID or the like.
    Scalar(Scalar),
    /// A string.
    Str,
    /// Bytes, which JSON stores as base64.
    Bytes,
    /// An array with one item of each type.
    Tuple(Vec<Type>),
    /// An array of any length.
    List(Box<Type>),
    /// The same, which a program cannot change.
    OpenTuple(Box<Type>),
    /// An array whose order and repeats mean nothing.
    Set(Box<Type>),
    /// An object with keys of the first type and values of the second.
    Map(Box<[Type; 2]>),
    /// A value or null.
    Optional(Box<Type>),
    /// A value of one of several types.
    Union(Union),
    /// Any value.
    Any,
    /// A type whose stored form is not known, by its name.
    Opaque(String),
}

/// Types of which a value has one. None of them is null.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Union {
    /// In the order in which they are declared.
    pub arms: Vec<Type>,
    /// Which of them reads a value.
    #[serde(default, skip_serializing_if = "Pick::is_best")]
    pub pick: Pick,
}

/// How a reader chooses among the arms of a union.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    /// The arm that knows the most of an object's keys, and then the one that converts the least, and then the first.
    #[default]
    Best,
    /// The first arm that takes the value, even by converting it.
    First,
    /// The same, but an arm that takes a scalar as it is comes before any that would convert it.
    ExactThenFirst,
    /// The arm whose field of this name is the constant that an object holds there. The object must hold it.
    Tag(String),
    /// The one arm that has the value's kind. Structs are told apart by their tags.
    Kind,
    /// For an object, the arm with its constant, or else the one with a required key that no other arm has.
    UniqueKey,
}

impl Pick {
    fn is_best(&self) -> bool {
        *self == Pick::Best
    }
}

/// A value that is stored as a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    /// A date and a time, in ISO 8601.
    Datetime,
    /// A date, in ISO 8601.
    Date,
    /// A time of day, in ISO 8601.
    Time,
    /// A duration, in ISO 8601.
    Duration,
    /// A UUID, with hyphens.
    Uuid,
    /// A decimal number.
    Decimal,
    /// The path of a file.
    Path,
}

impl Type {
    /// The union of one or more types, whose reader takes the [best](Pick::Best) arm.
    pub fn union(types: impl IntoIterator<Item = Type>) -> Type {
        Type::union_picking(types, Pick::Best)
    }

    /// The union of one or more types. Null makes it optional, and all literals take the place of the first.
    pub fn union_picking(types: impl IntoIterator<Item = Type>, pick: Pick) -> Type {
        let (mut arms, mut seen, mut literals) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        let (mut is_optional, mut literal_place) = (false, None);
        let mut pending: Vec<Type> = types.into_iter().collect();
        pending.reverse();
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Null => is_optional = true,
                Type::Optional(inner) => pending.extend([Type::Null, *inner]),
                Type::Union(inner) if inner.pick == pick || inner.pick == Pick::Best => {
                    pending.extend(inner.arms.into_iter().rev());
                }
                Type::Literal(values) => {
                    literal_place.get_or_insert(arms.len());
                    literals.extend(values);
                }
                other if seen.insert(other.clone()) => arms.push(other),
                _ => {}
            }
        }
        is_optional |= literals.remove(&Value::Null);
        if let Some(place) = literal_place
            && !literals.is_empty()
        {
            arms.insert(place, Type::Literal(literals.into_iter().collect()));
        }
        let inner = match (arms.len(), &pick) {
            (0, _) => return Type::Null,
            (2.., _) | (_, Pick::Tag(_)) => Type::Union(Union { arms, pick }),
            _ => arms.remove(0),
        };
        if is_optional { Type::Optional(Box::new(inner)) } else { inner }
    }

    /// Only `value`.
    pub fn literal(value: &Value) -> Type {
        Type::Literal(vec![value.clone()])
    }

    /// The type with more constraints, which replace those of the same names.
    #[must_use]
    pub fn constrained(self, more: &Constraints) -> Type {
        match self {
            ty if more.is_empty() || ty == Type::Null => ty,
            Type::Optional(inner) => Type::Optional(Box::new(inner.constrained(more))),
            Type::Constrained(inner, mut own) => {
                own.extend(more.iter().cloned());
                Type::Constrained(inner, own)
            }
            ty => Type::Constrained(Box::new(ty), more.clone()),
        }
    }

    /// The type with one more constraint.
    #[must_use]
    pub fn with(self, constraint: Constraint) -> Type {
        self.constrained(&vec![constraint].into())
    }

    /// A string or a number that spells something in particular.
    #[must_use]
    pub fn formatted(self, format: &str) -> Type {
        self.with(Constraint::Format(format.to_owned()))
    }

    /// The type without its outermost constraints, and those.
    pub fn unconstrained(&self) -> (&Type, &Constraints) {
        static NONE: Constraints = Constraints::NONE;
        match self {
            Type::Constrained(inner, constraints) => (inner, constraints),
            _ => (self, &NONE),
        }
    }

    /// The type in which `change` has replaced each part, innermost first.
    #[must_use]
    pub fn map(&self, change: &dyn Fn(Type) -> Type) -> Type {
        let one = |ty: &Type| Box::new(ty.map(change));
        let all = |types: &[Type]| types.iter().map(|ty| ty.map(change)).collect::<Vec<_>>();
        change(match self {
            Type::Constrained(inner, constraints) => inner.map(change).constrained(constraints),
            Type::List(item) => Type::List(one(item)),
            Type::OpenTuple(item) => Type::OpenTuple(one(item)),
            Type::Set(item) => Type::Set(one(item)),
            Type::Map(pair) => Type::Map(Box::new([*one(&pair[0]), *one(&pair[1])])),
            Type::Tuple(items) => Type::Tuple(all(items)),
            Type::Optional(inner) => match inner.map(change) {
                allows_null @ (Type::Null | Type::Optional(_)) => allows_null,
                inner => Type::Optional(Box::new(inner)),
            },
            Type::Union(union) => Type::union_picking(all(&union.arms), union.pick.clone()),
            leaf => leaf.clone(),
        })
    }

    /// The same type, with each name of the model replaced.
    #[must_use]
    pub fn renamed(&self, name_of: &dyn Fn(&str) -> String) -> Type {
        self.map(&|ty| ty.name().map(name_of).map_or(ty, Type::Named))
    }

    /// The type with the arms of each union sorted, and a tag as the constraint `discriminator`. It displays alike.
    #[must_use]
    pub fn sorted(&self) -> Type {
        self.map(&|ty| match ty {
            Type::Union(Union { mut arms, pick }) => {
                arms.sort();
                let sorted = Type::union(arms);
                match pick {
                    Pick::Tag(name) => sorted.with(Constraint::Other("discriminator".to_owned(), Value::Str(name))),
                    _ => sorted,
                }
            }
            other => other,
        })
    }

    /// The types directly inside it.
    pub fn arguments(&self) -> &[Type] {
        match self {
            Type::List(item)
            | Type::OpenTuple(item)
            | Type::Set(item)
            | Type::Optional(item)
            | Type::Constrained(item, _) => std::slice::from_ref(item),
            Type::Map(pair) => &pair[..],
            Type::Tuple(items) | Type::Union(Union { arms: items, .. }) => items,
            _ => &[],
        }
    }

    /// The type itself and every type inside it.
    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        let (mut next, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let ty = next.take().or_else(|| pending.pop())?;
            pending.extend(ty.arguments().iter().rev());
            Some(ty)
        })
    }

    /// Its name, if the model defines it.
    pub fn name(&self) -> Option<&str> {
        match self {
            Type::Named(name) => Some(name),
            _ => None,
        }
    }

    /// The names in it.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(Type::name)
    }

    /// What a value may be besides null.
    pub fn alternatives(&self) -> &[Type] {
        match self {
            Type::Optional(inner) => inner.alternatives(),
            Type::Union(union) => &union.arms,
            _ => std::slice::from_ref(self),
        }
    }

    /// The type without its outermost `Optional`.
    pub fn without_null(&self) -> &Type {
        if let Type::Optional(inner) = self { inner } else { self }
    }

    /// Its one value, if it has no other.
    pub fn constant(&self) -> Option<&Value> {
        match self {
            Type::Literal(values) if values.len() == 1 => values.first(),
            _ => None,
        }
    }
}
