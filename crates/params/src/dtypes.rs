//! The numbers that `dtype` fields store.

use std::collections::HashMap;

use indexmap::IndexMap;
use lockstep_core::Diagnostic;
use serde::Serialize;

use crate::codes;
use crate::model::is_identifier;

/// What description files and generated code call the enum of dtypes.
pub(crate) const DTYPE_ENUM: &str = "DTypeEnum";

/// Names of dtypes and their stored numbers. The default is MegEngine's numbering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Dtypes(IndexMap<String, u32>);

impl Dtypes {
    /// A project's own numbering. It needs at least one dtype, and no name or number may be repeated.
    pub fn new(numbering: impl IntoIterator<Item = (impl Into<String>, u32)>) -> Result<Self, Diagnostic> {
        let refuse = |message: String| Err(Diagnostic::error(codes::PARAM_DTYPES, message));
        let (mut numbers, mut names) = (IndexMap::new(), HashMap::new());
        for (name, number) in numbering {
            let name = name.into();
            if !is_identifier(&name) {
                return refuse(format!("the dtype name `{name}` is not an identifier"));
            }
            if numbers.insert(name.clone(), number).is_some() {
                return refuse(format!("the dtype `{name}` is numbered twice"));
            }
            if let Some(other) = names.insert(number, name.clone()) {
                return refuse(format!("the dtypes `{other}` and `{name}` both have the number {number}"));
            }
        }
        if numbers.is_empty() { refuse("the dtype numbering is empty".into()) } else { Ok(Dtypes(numbers)) }
    }

    /// Each name with its number.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.0.iter().map(|(name, &number)| (name.as_str(), number))
    }

    pub(crate) fn number(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    pub(crate) fn name(&self, number: i128) -> Option<&str> {
        self.iter().find(|&(_, candidate)| i128::from(candidate) == number).map(|(name, _)| name)
    }
}

/// MegEngine's dtypes, in the order of their numbers.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "Float32", "Uint8", "Int8", "Int16", "Int32", "IntB1", "IntB2", "IntB4", "Byte", "Float16", "UintB4", "BFloat16",
    "Bool", "Uint16", "Complex64",
];
#[rustfmt::skip]
const QUANTIZED: &[&str] = &[
    "Quantized8Asymm", "QuantizedS32", "QuantizedS8", "Quantized4Asymm", "QuantizedS4", "QuantizedS16", "QuantizedS1",
];

impl Default for Dtypes {
    fn default() -> Self {
        let numbered = PLAIN.iter().copied().zip(0..).chain(QUANTIZED.iter().copied().zip(100_000..));
        Dtypes(numbered.map(|(name, number)| (name.to_owned(), number)).collect())
    }
}
