//! What the names of the standard library do in an annotation.

use lockstep_model::{Effect, Scalar, Type};

use super::reader::Name;

#[derive(Clone)]
pub(super) enum Form {
    Simple(Type),
    /// It is stored as this type, and has an effect besides.
    Coded(Type, Effect),
    /// It reads the first type, and writes the second.
    Uneven(Type, Type),
    List,
    Set,
    Dict,
    Tuple,
    Optional,
    Union,
    Literal,
    Annotated,
    /// It stands for its one argument, as `Final[T]` does.
    Transparent,
    /// It reads anything, and writes its one argument.
    Unchecked,
    /// It stands for its one argument, and has this effect besides.
    Wrapper(Effect),
    /// `Self`
    Own,
}

pub(super) fn standard(name: &Name) -> Option<Form> {
    let is_container = matches!(name.package(), "builtins" | "typing" | "collections");
    Some(match name.parts() {
        ("builtins", "bool") => Form::Simple(Type::Bool),
        ("builtins", "int") => Form::Simple(Type::Int),
        ("builtins", "float") => Form::Simple(Type::Float),
        ("builtins", "str") | ("typing", "Text" | "LiteralString") => Form::Simple(Type::Str),
        ("builtins", "bytes" | "bytearray") => Form::Simple(Type::Bytes),
        ("builtins", "object") | ("typing", "Any") => Form::Simple(Type::Any),
        ("types", "NoneType") => Form::Simple(Type::Null),
        ("pathlib", last) if last.ends_with("Path") => Form::Simple(Type::Scalar(Scalar::Path)),
        ("ipaddress", last) if last.starts_with("IPv") => Form::Simple(Type::Str.formatted(last)),
        ("typing", "Optional") => Form::Optional,
        ("typing", "Union") => Form::Union,
        ("typing", "Literal") => Form::Literal,
        ("typing", "Annotated") => Form::Annotated,
        ("typing", "Final" | "Required" | "NotRequired" | "ReadOnly") => Form::Transparent,
        ("typing", "Self") => Form::Own,
        (_, last) if is_container => container(last)?,
        _ => Form::Simple(Type::Scalar(Scalar::ALL.into_iter().find(|scalar| scalar.spelling() == name.0)?)),
    })
}

fn container(name: &str) -> Option<Form> {
    Some(match name {
        "list" | "List" | "Sequence" | "MutableSequence" | "deque" | "Deque" | "Iterable" | "Collection" => Form::List,
        "set" | "Set" | "frozenset" | "FrozenSet" | "AbstractSet" | "MutableSet" => Form::Set,
        "dict" | "Dict" | "Mapping" | "MutableMapping" | "OrderedDict" | "defaultdict" | "DefaultDict" => Form::Dict,
        "tuple" | "Tuple" => Form::Tuple,
        _ => return None,
    })
}
