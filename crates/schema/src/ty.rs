//! The type of a field, in one canonical form for all its spellings.

use std::collections::BTreeSet;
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
    /// `bool`
    Bool,
    /// `int`
    Int,
    /// `float`
    Float,
    /// A type that the schema defines.
    Named(String),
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

    /// The types in its square brackets.
    pub fn arguments(&self) -> &[Type] {
        match self {
            Type::List(item) | Type::OpenTuple(item) | Type::Set(item) | Type::Optional(item) => {
                std::slice::from_ref(item)
            }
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
            _ if inside.is_empty() => Ok(()),
            _ => write!(f, "[{}]", inside.join(", ")),
        }
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("text", &self.to_string())?;
        map.serialize_entry("kind", self.words().0)?;
        map.serialize_entry("arguments", self.arguments())?;
        map.serialize_entry("values", self.values())?;
        map.end()
    }
}
