//! Parameters as a stub spells them.

use std::fmt;

use lockstep_python::ParameterKind;
use serde::Serialize;

/// One parameter of a function in a stub.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, without stars.
    pub name: String,
    /// How arguments reach it.
    pub kind: ParameterKind,
    /// Its annotation, as Python text.
    pub annotation: Option<String>,
    /// Its default, as Python text.
    pub default: Option<String>,
}

impl Parameter {
    pub(crate) fn bare(name: &str, kind: ParameterKind) -> Self {
        Parameter { name: name.to_owned(), kind, annotation: None, default: None }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            ParameterKind::VarPositional => "*",
            ParameterKind::VarKeyword => "**",
            _ => "",
        })?;
        f.write_str(&self.name)?;
        match (&self.annotation, &self.default) {
            (Some(annotation), Some(default)) => write!(f, ": {annotation} = {default}"),
            (Some(annotation), None) => write!(f, ": {annotation}"),
            (None, Some(default)) => write!(f, "={default}"),
            (None, None) => Ok(()),
        }
    }
}

/// What stands between the commas of a parameter list, `/` and `*` included.
pub(crate) fn items(parameters: &[Parameter]) -> Vec<String> {
    use ParameterKind::{KeywordOnly, PositionalOnly, VarPositional};
    let mut items = Vec::with_capacity(parameters.len() + 1);
    for (index, parameter) in parameters.iter().enumerate() {
        let previous = index.checked_sub(1).map(|previous| parameters[previous].kind);
        if parameter.kind == KeywordOnly && previous.is_none_or(|kind| kind < VarPositional) {
            items.push("*".to_owned());
        }
        items.push(parameter.to_string());
        if parameter.kind == PositionalOnly && parameters.get(index + 1).is_none_or(|next| next.kind != PositionalOnly)
        {
            items.push("/".to_owned());
        }
    }
    items
}

/// Whether an argument may reach a parameter of this kind by position alone.
pub(crate) fn is_positional(kind: ParameterKind) -> bool {
    kind <= ParameterKind::PositionalOrKeyword
}
