//! The type of a field, in one canonical form for all its spellings.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::Value;

/// The type of a field. It displays as the lock spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Type {
    // A reader tries a union's alternatives in this order, so narrow ones come before wide ones.
    /// `None`
    None,
    /// `Literal[...]`, with its values sorted.
    Literal(Vec<Value>),
    /// A type of which only some values are allowed. It is never `None` or an `Optional`.
    Constrained(Box<Type>, Constraints),
    /// `bool`
    Bool,
    /// `int`
    Int,
    /// `float`
    Float,
    /// A type that the schema defines.
    Named(String),
    /// A value of the standard library that is stored as a string.
    Scalar(Scalar),
    /// `str`
    Str,
    /// `bytes`
    Bytes,
    /// `Tuple[A, B]` or `Tuple[()]`.
    Tuple(Vec<Type>),
    /// `List[T]`
    List(Box<Type>),
    /// `Tuple[T, ...]`
    OpenTuple(Box<Type>),
    /// `Set[T]`
    Set(Box<Type>),
    /// `Dict[K, V]`
    Dict(Box<[Type; 2]>),
    /// `Optional[T]`
    Optional(Box<Type>),
    /// `Union[A, B]`: two or more sorted alternatives, none of them a union or `None`.
    Union(Vec<Type>),
    /// `Any`
    Any,
    /// A type whose stored form is not known, by its name.
    Opaque(String),
}

/// Limits on a value, by pydantic's names for them: `ge`, `gt`, `le`, `lt`, `multiple_of`, `min_length`, `max_length`,
/// `pattern`, `strict`, `discriminator` and others. `format` says what a string or a number spells, such as `uri`.
pub type Constraints = BTreeMap<String, Value>;

/// A value that is stored as a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Scalar {
    /// `datetime.datetime`, in ISO 8601.
    Datetime,
    /// `datetime.date`, in ISO 8601.
    Date,
    /// `datetime.time`, in ISO 8601.
    Time,
    /// `datetime.timedelta`, as an ISO 8601 duration.
    Timedelta,
    /// `uuid.UUID`
    Uuid,
    /// `decimal.Decimal`
    Decimal,
    /// `pathlib.Path`
    Path,
}

impl Scalar {
    /// Each, with the word for it in the model and its name in Python.
    const ALL: [(Scalar, &str, &str); 7] = [
        (Scalar::Datetime, "datetime", "datetime.datetime"),
        (Scalar::Date, "date", "datetime.date"),
        (Scalar::Time, "time", "datetime.time"),
        (Scalar::Timedelta, "timedelta", "datetime.timedelta"),
        (Scalar::Uuid, "uuid", "uuid.UUID"),
        (Scalar::Decimal, "decimal", "decimal.Decimal"),
        (Scalar::Path, "path", "pathlib.Path"),
    ];

    pub(crate) fn named(dotted: &str) -> Option<Scalar> {
        Scalar::ALL.iter().find(|(.., name)| *name == dotted).map(|(scalar, ..)| *scalar)
    }

    fn words(self) -> (&'static str, &'static str) {
        Scalar::ALL.iter().find(|(scalar, ..)| *scalar == self).map_or(("", ""), |(_, word, name)| (word, name))
    }
}

impl Type {
    /// The canonical form of a union of one or more types.
    pub(crate) fn union(types: impl IntoIterator<Item = Type>) -> Type {
        let (mut alternatives, mut literals, mut is_optional) = (BTreeSet::new(), BTreeSet::new(), false);
        let mut pending: Vec<Type> = types.into_iter().collect();
        while let Some(ty) = pending.pop() {
            match ty {
                Type::None => is_optional = true,
                Type::Optional(inner) => pending.extend([Type::None, *inner]),
                Type::Union(inner) => pending.extend(inner),
                Type::Literal(values) => literals.extend(values),
                other => _ = alternatives.insert(other),
            }
        }
        is_optional |= literals.remove(&Value::None);
        if !literals.is_empty() {
            alternatives.insert(Type::Literal(literals.into_iter().collect()));
        }
        let inner = match alternatives.len() {
            0 | 1 => alternatives.pop_first(),
            _ => Some(Type::Union(alternatives.into_iter().collect())),
        };
        match inner {
            Some(inner) if is_optional => Type::Optional(Box::new(inner)),
            Some(inner) => inner,
            None => Type::None,
        }
    }

    /// The type with more constraints, which replace those of the same names.
    pub(crate) fn constrained(self, more: Constraints) -> Type {
        match self {
            ty if more.is_empty() || ty == Type::None => ty,
            Type::Optional(inner) => Type::Optional(Box::new(inner.constrained(more))),
            Type::Constrained(inner, own) => Type::Constrained(inner, own.into_iter().chain(more).collect()),
            ty => Type::Constrained(Box::new(ty), more),
        }
    }

    /// The type with one more constraint.
    pub(crate) fn with(self, name: &str, value: Value) -> Type {
        self.constrained([(name.to_owned(), value)].into())
    }

    /// A string or a number that spells something in particular.
    pub(crate) fn formatted(self, format: &str) -> Type {
        self.with("format", Value::Str(format.to_owned()))
    }

    /// The type without its outermost constraints, and those.
    pub(crate) fn unconstrained(&self) -> (&Type, &Constraints) {
        static NONE: Constraints = Constraints::new();
        match self {
            Type::Constrained(inner, constraints) => (inner, constraints),
            _ => (self, &NONE),
        }
    }

    /// The canonical type in which `change` has replaced each part, innermost first.
    pub(crate) fn map(&self, change: &dyn Fn(Type) -> Type) -> Type {
        let one = |ty: &Type| Box::new(ty.map(change));
        let all = |types: &[Type]| types.iter().map(|ty| ty.map(change)).collect::<Vec<_>>();
        change(match self {
            Type::Constrained(inner, constraints) => inner.map(change).constrained(constraints.clone()),
            Type::List(item) => Type::List(one(item)),
            Type::OpenTuple(item) => Type::OpenTuple(one(item)),
            Type::Set(item) => Type::Set(one(item)),
            Type::Dict(pair) => Type::Dict(Box::new([*one(&pair[0]), *one(&pair[1])])),
            Type::Tuple(items) => Type::Tuple(all(items)),
            Type::Optional(inner) => Type::union([*one(inner), Type::None]),
            Type::Union(alternatives) => Type::union(all(alternatives)),
            leaf => leaf.clone(),
        })
    }

    /// The same type, with each name of the schema replaced.
    pub(crate) fn renamed(&self, name_of: &dyn Fn(&str) -> String) -> Type {
        self.map(&|ty| ty.name().map(name_of).map_or(ty, Type::Named))
    }

    /// The types in its square brackets.
    pub fn arguments(&self) -> &[Type] {
        match self {
            Type::List(item)
            | Type::OpenTuple(item)
            | Type::Set(item)
            | Type::Optional(item)
            | Type::Constrained(item, _) => std::slice::from_ref(item),
            Type::Dict(pair) => &pair[..],
            Type::Tuple(items) | Type::Union(items) => items,
            _ => &[],
        }
    }

    /// The type itself and every type inside it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Type> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|ty| pending.extend(ty.arguments().iter().rev())))
    }

    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Type::Named(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(Type::name)
    }

    /// What a value may be besides `None`.
    pub(crate) fn alternatives(&self) -> &[Type] {
        match self {
            Type::Optional(inner) => inner.alternatives(),
            Type::Union(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    /// The word for it in the model, and the word that the lock starts with.
    fn words(&self) -> (&'static str, &str) {
        match self {
            Type::None => ("none", "None"),
            Type::Literal(_) => ("literal", "Literal"),
            Type::Bool => ("bool", "bool"),
            Type::Int => ("int", "int"),
            Type::Float => ("float", "float"),
            Type::Named(name) => ("named", name),
            Type::Str => ("str", "str"),
            Type::Bytes => ("bytes", "bytes"),
            Type::Tuple(_) => ("tuple", "Tuple"),
            Type::List(_) => ("list", "List"),
            Type::OpenTuple(_) => ("open_tuple", "Tuple"),
            Type::Set(_) => ("set", "Set"),
            Type::Dict(_) => ("dict", "Dict"),
            Type::Optional(_) => ("optional", "Optional"),
            Type::Union(_) => ("union", "Union"),
            Type::Any => ("any", "Any"),
            Type::Scalar(scalar) => scalar.words(),
            Type::Constrained(..) => ("constrained", "Annotated"),
            Type::Opaque(_) => ("opaque", "Opaque"),
        }
    }

    pub(crate) fn head(&self) -> &str {
        self.words().1
    }

    fn values(&self) -> &[Value] {
        match self {
            Type::Literal(values) => values,
            _ => &[],
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.head())?;
        let mut inside: Vec<String> = self.arguments().iter().map(Type::to_string).collect();
        inside.extend(self.values().iter().map(Value::repr));
        match self {
            Type::Tuple(items) if items.is_empty() => f.write_str("[()]"),
            Type::OpenTuple(_) => write!(f, "[{}, ...]", inside[0]),
            Type::Opaque(name) => write!(f, "[{}]", lockstep_python::repr_str(name)),
            Type::Constrained(_, constraints) => write!(f, "[{}, Field({})]", inside[0], spell(constraints)),
            _ if inside.is_empty() => Ok(()),
            _ => write!(f, "[{}]", inside.join(", ")),
        }
    }
}

/// Such as `ge=0, le=9`.
pub(crate) fn spell(constraints: &Constraints) -> String {
    Vec::from_iter(constraints.iter().map(|(name, value)| format!("{name}={}", value.repr()))).join(", ")
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("text", &self.to_string())?;
        map.serialize_entry("kind", self.words().0)?;
        map.serialize_entry("arguments", self.arguments())?;
        map.serialize_entry("values", self.values())?;
        map.serialize_entry("constraints", self.unconstrained().1)?;
        map.end()
    }
}
