//! A stub as plain data. Names, types and values are Python text, spelled for the stub that holds them.

use std::path::PathBuf;

use serde::Serialize;

use crate::Parameter;

/// The stub of one module. `to_string` gives its text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stub {
    /// The module's dotted name.
    pub module: String,
    /// Where the stub belongs, below the folder of stubs.
    pub path: PathBuf,
    /// The text of the module's own `.pyi`, if it has one. The other fields are then empty.
    pub hand_written: Option<String>,
    /// The module's docstring, if docstrings were asked for.
    pub docstring: Option<String>,
    /// Its statements, imports first.
    pub body: Vec<Statement>,
}

/// One statement of a stub.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Statement {
    /// An import statement.
    Import {
        /// All of it.
        text: String,
    },
    /// A variable, a field, an enum member, an alias or a type variable.
    Variable(Variable),
    /// A function or a method. Each overload and accessor is one.
    Function(Function),
    /// A class.
    Class(Class),
    /// Branches on the platform or the version.
    If {
        /// `if`, each `elif`, and any `else`.
        arms: Vec<Arm>,
    },
    /// A `type` statement, an edit of `__all__`, or an assertion of the platform.
    Other {
        /// All of it.
        text: String,
    },
}

/// `name: annotation = value`, with at least one of the two.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub annotation: Option<String>,
    /// Its value.
    pub value: Option<String>,
    /// A `# type: ignore` with the spaces before it, or nothing.
    pub comment: String,
}

/// A function.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// Its decorators, without the `@`.
    pub decorators: Vec<String>,
    /// Whether the stub says `async def`. That of an async generator does not.
    pub is_async: bool,
    /// Such as `[T]`, or nothing.
    pub type_parameters: String,
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// The type of its result.
    pub returns: Option<String>,
    /// Its docstring, if docstrings were asked for.
    pub docstring: Option<String>,
    /// A `# type: ignore` with the spaces before it, or nothing.
    pub comment: String,
}

/// A class.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Class {
    /// Its name.
    pub name: String,
    /// Its decorators, without the `@`.
    pub decorators: Vec<String>,
    /// Such as `[T]`, or nothing.
    pub type_parameters: String,
    /// Its bases, and then keywords such as `metaclass=M`.
    pub bases: Vec<String>,
    /// Its docstring, if docstrings were asked for.
    pub docstring: Option<String>,
    /// Its members.
    pub body: Vec<Statement>,
    /// A `# type: ignore` with the spaces before it, or nothing.
    pub comment: String,
}

/// One branch.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Arm {
    /// The test, or `None` for `else`.
    pub condition: Option<String>,
    /// Its statements.
    pub body: Vec<Statement>,
}

impl Variable {
    pub(super) fn annotated(name: &str, annotation: String) -> Self {
        Variable { name: name.to_owned(), annotation: Some(annotation), ..Variable::default() }
    }

    pub(super) fn assigned(name: &str, value: String) -> Self {
        Variable { name: name.to_owned(), value: Some(value), ..Variable::default() }
    }
}
