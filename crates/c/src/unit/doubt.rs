//! Types whose layout here may not be the compiler's.

use super::{Shape, Type, Unit};

/// Why a layout may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It has an attribute that no compiler documents.
    UnknownAttribute,
    /// It comes under a pragma that is not known to be harmless.
    UnknownPragma,
    /// GCC and clang disagree on it under Microsoft's rules.
    CompilersDiffer,
}

impl Unit {
    /// Any doubt about a type, or about what a value of it consists of.
    pub fn doubt(&self, ty: Type) -> Option<Doubt> {
        match self.shape(ty) {
            Shape::Typedef(id) => self.typedefs[id].doubt.or_else(|| self.doubt(self.resolve(ty))),
            Shape::Array(element, _) | Shape::Atomic(element) => self.doubt(element),
            Shape::Record(id) => self.records[id].doubt,
            Shape::Enum(id) => self.enums[id].doubt,
            _ => None,
        }
    }
}
