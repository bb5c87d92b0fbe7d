//! Inferred types. They belong to no stub yet, so they can cross from one module to another.

use std::sync::Arc;

use lockstep_python::{ClassRef, Expr, Module};

/// A union with more members than this says less than `Incomplete` does.
const MAX_UNION: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::package) enum Type {
    Unknown,
    None,
    /// The `...` of `tuple[int, ...]`.
    Ellipsis,
    /// A class of the standard library, and its type arguments. A builtin has no module in its name.
    Standard(&'static str, Vec<Type>),
    Instance(ClassRef),
    /// `Self` in a method of this class.
    Receiver(ClassRef),
    Written(Arc<Written>),
    Union(Vec<Type>),
}

/// An annotation that is no union.
#[derive(Debug)]
pub(in crate::package) struct Written {
    pub(in crate::package) module: Module,
    pub(in crate::package) expr: Expr,
    /// Whether it names a type variable, and so means nothing outside its own class.
    pub(super) is_generic: bool,
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        self.module.text(self.expr.span) == other.module.text(other.expr.span)
    }
}

impl From<Option<Type>> for Type {
    fn from(ty: Option<Type>) -> Type {
        ty.unwrap_or(Type::Unknown)
    }
}

impl Type {
    pub(in crate::package) const fn plain(name: &'static str) -> Type {
        Type::Standard(name, Vec::new())
    }

    /// Unknown if any member is, or if there is none.
    pub(in crate::package) fn union(members: impl IntoIterator<Item = Type>) -> Type {
        let mut all = Vec::new();
        for member in members {
            for part in member.into_members() {
                if part == Type::Unknown || all.len() > MAX_UNION {
                    return Type::Unknown;
                }
                if !all.contains(&part) {
                    all.push(part);
                }
            }
        }
        all.sort_by_key(|member| *member == Type::None);
        if all.len() > 1 { Type::Union(all) } else { all.pop().unwrap_or(Type::Unknown) }
    }

    pub(super) fn or_else(self, other: impl FnOnce() -> Type) -> Type {
        if self == Type::Unknown { other() } else { self }
    }

    /// Unknown if it is a choice between types other than `None`. A caller that knows which it gets would have to
    /// prove that.
    pub(super) fn unless_mixed(self) -> Type {
        let count = |ty: &Type| ty.members().iter().filter(|member| **member != Type::None).count();
        let merged = if count(&self) > 1 { self.with_open_contents() } else { self };
        if count(&merged) > 1 { Type::Unknown } else { merged }
    }

    /// Forgets what a container holds that can be changed, since anything may be put in it later.
    pub(super) fn with_open_contents(self) -> Type {
        match self {
            Type::Standard(name @ ("list" | "set" | "dict" | "collections.deque"), arguments) => {
                Type::Standard(name, vec![Type::Unknown; arguments.len()])
            }
            Type::Union(members) => Type::union(members.into_iter().map(Type::with_open_contents)),
            other => other,
        }
    }

    fn into_members(self) -> Vec<Type> {
        match self {
            Type::Union(members) => members,
            other => vec![other],
        }
    }

    pub(in crate::package) fn members(&self) -> &[Type] {
        match self {
            Type::Union(members) => members,
            other => std::slice::from_ref(other),
        }
    }

    pub(super) fn without_none(self) -> Type {
        Type::union(self.into_members().into_iter().filter(|member| *member != Type::None))
    }

    /// The name of a builtin that takes no type arguments, or nothing.
    pub(super) fn scalar(&self) -> &'static str {
        match self {
            Type::Standard(name, arguments) if arguments.is_empty() => name,
            _ => "",
        }
    }

    /// The type of a member as it is seen through `receiver`, or from outside any class.
    pub(in crate::package) fn seen_through(self, receiver: &Type) -> Type {
        let each = |types: Vec<Type>| types.into_iter().map(|ty| ty.seen_through(receiver));
        match self {
            Type::Receiver(_) => receiver.clone(),
            Type::Written(written) if written.is_generic => Type::Unknown,
            Type::Standard(name, arguments) => Type::Standard(name, each(arguments).collect()),
            Type::Union(members) => Type::union(each(members)),
            other => other,
        }
    }
}
