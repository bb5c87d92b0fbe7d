//! What [`inspect`](super::inspect) returns. It serialises to the JSON of `lockstep inspect`.

use indexmap::IndexMap;
use serde::Serialize;

use crate::{Answer, NameScope, ParameterKind};

/// Functions and classes, each in source order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The name of the inspected module.
    pub module: String,
    /// Functions, methods and lambdas.
    pub functions: Vec<FunctionReport>,
    /// Classes.
    pub classes: Vec<ClassReport>,
}

/// A range of source. Lines and columns start at 1, and the end is just past the last character.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Extent {
    /// The first line.
    pub line: usize,
    /// The first column, in characters.
    pub column: usize,
    /// The first column, in UTF-8 bytes.
    pub byte_column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column after the last, in characters.
    pub end_column: usize,
    /// The column after the last, in UTF-8 bytes.
    pub end_byte_column: usize,
}

/// A function, a method or a lambda.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FunctionReport {
    /// Its `__qualname__`.
    pub qualname: String,
    /// The module that defines it: another one, for an inherited or imported function.
    pub module: String,
    /// From `def`, `async` or `lambda` to the end.
    #[serde(flatten)]
    pub extent: Extent,
    /// Whether it is `async def`.
    pub is_async: bool,
    /// Its parameters, in the order written.
    pub params: Vec<ParameterReport>,
    /// CPython's `co_freevars`.
    pub closure: Vec<String>,
    /// Each name that it uses, at its first use.
    pub names: Vec<NameReport>,
    /// Each chain such as `np.linalg.norm` that starts at a name with a target, at its first use.
    pub attributes: Vec<NameReport>,
    /// Each `self.x`, at its first read and at its first store.
    pub members: Vec<MemberReport>,
    /// Each call of `super`.
    pub super_calls: Vec<SuperReport>,
    /// Each statement that calls a mutating method.
    pub mutations: Vec<MutationReport>,
    /// Each operator that it uses, at its first use.
    pub operators: Vec<OperatorReport>,
    /// Each statement and expression, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<NodeReport>>,
}

/// A parameter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ParameterReport {
    /// Its name as written, without mangling.
    pub name: String,
    /// How arguments reach it.
    pub kind: ParameterKind,
    /// The source text of its default.
    pub default: Option<String>,
    /// The source text of its annotation.
    pub annotation: Option<String>,
    /// From the name to the end of the default.
    #[serde(flatten)]
    pub extent: Extent,
}

/// A name, or a chain of attributes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NameReport {
    /// The name, mangled if it is private to a class.
    pub name: String,
    /// Where it, or the chain's first name, is bound.
    pub scope: NameScope,
    /// The full name of what it refers to, after following imports.
    pub target: Option<String>,
    /// What the symbol table maps it to.
    pub mapped: Option<String>,
    /// Its first use.
    #[serde(flatten)]
    pub extent: Extent,
}

/// An attribute of a method's first parameter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MemberReport {
    /// The attribute, mangled if it is private.
    pub name: String,
    /// Whether it is assigned to or deleted.
    pub is_store: bool,
    /// The full name of the class attribute or method that it finds, if there is one.
    pub target: Option<String>,
    /// Its first use of this kind.
    #[serde(flatten)]
    pub extent: Extent,
}

/// A call of `super`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SuperReport {
    /// The full name of the class after which the search starts.
    pub after: Option<String>,
    /// The attribute that is looked up.
    pub attribute: Option<String>,
    /// The full name of what is found. `None` if a class that was not read might supply it.
    pub target: Option<String>,
    /// The call.
    #[serde(flatten)]
    pub extent: Extent,
}

/// A statement such as `xs.append(x)`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MutationReport {
    /// The source text of what is changed.
    pub receiver: String,
    /// The method.
    pub method: String,
    /// The call.
    #[serde(flatten)]
    pub extent: Extent,
}

/// An operator.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OperatorReport {
    /// The name of its class in Python's `ast` module.
    pub name: &'static str,
    /// How it is written.
    pub symbol: &'static str,
    /// What the operator table maps it to.
    pub function: Option<String>,
    /// Its first operation.
    #[serde(flatten)]
    pub extent: Extent,
}

/// A statement or an expression.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NodeReport {
    /// The name of its class in Python's `ast` module.
    pub kind: &'static str,
    /// `statement` or `expression`.
    pub category: &'static str,
    /// Where it is written.
    #[serde(flatten)]
    pub extent: Extent,
}

/// A class.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClassReport {
    /// Its `__qualname__`.
    pub qualname: String,
    /// From `class` to the end.
    #[serde(flatten)]
    pub extent: Extent,
    /// Its method resolution order, from itself to `object`, or `None` if it has none. Classes of the same module and
    /// builtins have no module name before theirs, and a computed base is its source text.
    pub mro: Option<Vec<String>>,
    /// Whether it or an ancestor is a dataclass.
    pub is_dataclass: bool,
    /// Its dataclass fields, inherited ones first.
    pub fields: Vec<FieldReport>,
    /// The full name of each method that it has or inherits.
    pub methods: IndexMap<String, String>,
    /// The attributes that its methods and its ancestors' store on their first parameter, sorted.
    pub members: Vec<String>,
    /// Whether it derives from each base that was asked about.
    pub derives_from: IndexMap<String, Answer>,
}

/// A dataclass field.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FieldReport {
    /// Its name.
    pub name: String,
    /// The source text of its annotation.
    pub annotation: String,
    /// The source text of its default.
    pub default: Option<String>,
    /// The source text of its `default_factory`.
    pub default_factory: Option<String>,
    /// Whether `__init__` takes it.
    pub init: bool,
    /// Whether `__init__` takes it by keyword only.
    pub kw_only: bool,
}
