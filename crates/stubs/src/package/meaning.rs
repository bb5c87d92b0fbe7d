//! What the names in a declaration stand for.

use lockstep_python::{
    Ancestor, Binding, ClassRef, Expr, ExprKind, Function, Literal, Module, Operator, Project, Symbol,
};

/// How many aliases of aliases are followed in telling a type from a value.
const MAX_ALIASES: usize = 8;

const BUILTIN_TYPES: [&str; 17] = [
    "bool",
    "bytearray",
    "bytes",
    "complex",
    "dict",
    "float",
    "frozenset",
    "int",
    "list",
    "memoryview",
    "object",
    "range",
    "set",
    "slice",
    "str",
    "tuple",
    "type",
];

/// The full name of something outside the package. `typing_extensions` counts as `typing`.
pub(super) fn external(project: &Project<'_>, module: &Module, expr: &Expr) -> Option<String> {
    match project.resolve(module, expr) {
        Symbol::External(name) => Some(without_backport(name)),
        _ => None,
    }
}

pub(super) fn without_backport(name: String) -> String {
    name.strip_prefix("typing_extensions.").map(|member| format!("typing.{member}")).unwrap_or(name)
}

/// `Optional` for `typing.Optional`, however it is imported.
pub(super) fn typing_form(project: &Project<'_>, module: &Module, expr: &Expr) -> Option<String> {
    Some(external(project, module, expr)?.strip_prefix("typing.")?.to_owned())
}

/// The name of what `value` calls, as it is defined. A project's own copies of such functions have an underscore.
pub(super) fn callee(project: &Project<'_>, module: &Module, value: &Expr) -> Option<String> {
    let function = &value.as_call()?.function;
    let name = external(project, module, function).or_else(|| function.last_name().map(str::to_owned))?;
    Some(name.rsplit('.').next()?.trim_start_matches('_').to_owned())
}

const TYPE_VARIABLES: [&str; 3] = ["TypeVar", "ParamSpec", "TypeVarTuple"];
const OTHER_FACTORIES: [&str; 10] = [
    "NewType",
    "TypeAliasType",
    "namedtuple",
    "NamedTuple",
    "TypedDict",
    "Enum",
    "IntEnum",
    "StrEnum",
    "Flag",
    "IntFlag",
];

/// Whether `value` is a call of `TypeVar`, `ParamSpec` or `TypeVarTuple`.
pub(super) fn makes_type_variable(project: &Project<'_>, module: &Module, value: &Expr) -> bool {
    callee(project, module, value).is_some_and(|name| TYPE_VARIABLES.contains(&&*name))
}

/// Whether `value` is a call that checkers read as the definition of a type.
pub(super) fn makes_type(project: &Project<'_>, module: &Module, value: &Expr) -> bool {
    callee(project, module, value)
        .is_some_and(|name| TYPE_VARIABLES.contains(&&*name) || OTHER_FACTORIES.contains(&&*name))
}

/// Whether `value` is a type, so that assigning it makes an alias. Outside the package, the spelling has to tell.
pub(super) fn is_type(project: &Project<'_>, module: &Module, value: &Expr) -> bool {
    is_type_within(project, module, value, MAX_ALIASES)
}

fn is_type_within(project: &Project<'_>, module: &Module, value: &Expr, aliases: usize) -> bool {
    match &value.kind {
        ExprKind::Subscript(generic, index) => {
            let is_enum =
                || matches!(project.resolve(module, generic), Symbol::Class(class) if project.is_enum(&class));
            let is_key = matches!(index.kind, ExprKind::Slice(_)) || (index.as_str().is_some() && is_enum());
            !is_key && is_type_within(project, module, generic, aliases)
        }
        ExprKind::Binary(left, Operator::BitOr, right) => {
            let side = if right.as_literal() == Some(&Literal::None) { left } else { right };
            is_type_within(project, module, side, aliases)
        }
        _ => match project.resolve(module, value) {
            Symbol::Class(_) | Symbol::Variable(_, _, Binding::TypeAlias(_)) => true,
            Symbol::Variable(home, _, Binding::Assign(assign)) => match (&assign.annotation, &assign.value) {
                (Some(annotation), _) => annotation.last_name() == Some("TypeAlias"),
                (None, Some(value)) => {
                    makes_type(project, &home, value)
                        || (aliases > 0 && is_type_within(project, &home, value, aliases - 1))
                }
                (None, None) => false,
            },
            Symbol::External(name) => {
                let (owner, last) = name.rsplit_once('.').unwrap_or_default();
                let is_camel_case = last.trim_start_matches('_').starts_with(char::is_uppercase)
                    && (last.contains(char::is_lowercase) || last == "IO");
                is_camel_case
                    || (owner == "builtins" && BUILTIN_TYPES.contains(&last))
                    || matches!(owner, "collections" | "datetime" | "ctypes")
                    || last == "ndarray"
            }
            _ => false,
        },
    }
}

/// The classes from outside the package that `class` derives from, by their full names.
pub(super) fn has_ancestor(project: &Project<'_>, class: &ClassRef, test: impl Fn(&str) -> bool) -> bool {
    let is_match = |ancestor: &Ancestor| matches!(ancestor, Ancestor::External(name) if test(name));
    project.mro(class).is_ok_and(|order| order.iter().any(is_match))
}

/// The classes of the package that `class` derives from, nearest first.
pub(super) fn ancestors(project: &Project<'_>, class: &ClassRef) -> Vec<ClassRef> {
    let order = project.mro(class).ok();
    order.iter().flat_map(|order| order[1..].iter().filter_map(Ancestor::as_class)).cloned().collect()
}

pub(super) fn has_decorator(function: &Function, names: &[&str]) -> bool {
    let mut written = function.decorators.iter().filter_map(|decorator| decorator.head().last_name());
    written.any(|name| names.contains(&name.trim_start_matches('_')))
}

pub(super) fn is_annotated(function: &Function) -> bool {
    function.returns.is_some() || function.parameters.iter().any(|parameter| parameter.annotation.is_some())
}

pub(super) fn is_abstract(function: &Function) -> bool {
    has_decorator(function, &["abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"])
}

/// Whether it is `@name.setter` or the like.
pub(super) fn is_accessor(function: &Function) -> bool {
    let is_accessor = |decorator: &Expr| matches!(&decorator.kind, ExprKind::Attribute(_, name) if matches!(name.as_str(), "setter" | "deleter" | "getter"));
    function.decorators.iter().any(is_accessor)
}

/// Projects write many kinds of property, and their names say so.
pub(super) fn names_a_property(decorator: &Expr) -> bool {
    decorator.head().last_name().is_some_and(|name| name.ends_with("property") || name.ends_with("Property"))
}

pub(super) fn is_property(function: &Function) -> bool {
    function.decorators.iter().any(names_a_property)
}
