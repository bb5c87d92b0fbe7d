//! Types written as clang writes them.

use std::fmt::Write;

use super::{CONST, Integer, Length, RESTRICT, Shape, Type, TypedefId, Unit, VOLATILE};
use crate::lex::{Interner, Symbol};

/// Writes the types of one unit.
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    /// The unit that the types are from.
    pub unit: &'a Unit,
    /// The spellings of its names.
    pub names: &'a Interner,
    /// `<stdbool.h>` is in force.
    pub has_bool: bool,
}

impl Speller<'_> {
    /// `ty` as a cast writes it.
    pub fn spell(&self, ty: Type) -> String {
        self.around(ty, String::new())
    }

    /// A declaration of `name`.
    pub fn declare(&self, ty: Type, name: &str) -> String {
        self.around(ty, name.to_owned())
    }

    /// Writes `ty` around a declarator, from the inside out.
    fn around(&self, ty: Type, mut declarator: String) -> String {
        let words = [(CONST, "const"), (VOLATILE, "volatile"), (RESTRICT, "restrict")];
        let qualifiers: Vec<&str> =
            words.iter().filter(|(bit, _)| ty.qualifiers & bit != 0).map(|(_, word)| *word).collect();
        let base = match self.unit.shape(ty) {
            shape @ (Shape::Pointer(target) | Shape::Block(target) | Shape::SizedPointer(target, _)) => {
                let mark = match shape {
                    Shape::Block(_) => "^".to_owned(),
                    Shape::SizedPointer(_, size) => {
                        format!("* __ptr{}{}", size * 8, if qualifiers.is_empty() { "" } else { " " })
                    }
                    _ => "*".to_owned(),
                };
                let gap = if !qualifiers.is_empty() && declarator.starts_with(['*', '^', '(']) { " " } else { "" };
                let pointer = format!("{mark}{}{gap}{declarator}", qualifiers.join(" "));
                let binds_looser = matches!(self.unit.shape(target), Shape::Array(..) | Shape::Function(_));
                return self.around(target, if binds_looser { format!("({pointer})") } else { pointer });
            }
            Shape::Array(element, length) => {
                _ = match length {
                    Length::Fixed(length) => write!(declarator, "[{length}]"),
                    Length::Absent => write!(declarator, "[]"),
                    Length::Variable(name) => write!(declarator, "[{}]", self.names.get(name)),
                };
                return self.around(element.with(ty.qualifiers), declarator);
            }
            Shape::Function(index) => {
                let signature = &self.unit.signatures[index];
                let mut list: Vec<String> = signature.parameters.iter().map(|each| self.spell(each.ty)).collect();
                if signature.variadic {
                    list.push("...".to_owned());
                } else if list.is_empty() && signature.prototyped {
                    list.push("void".to_owned());
                }
                _ = write!(declarator, "({})", list.join(", "));
                if let Some(convention) = signature.convention {
                    _ = write!(declarator, " __attribute__(({}))", convention.attribute);
                }
                if signature.noreturn {
                    declarator.push_str(" __attribute__((noreturn))");
                }
                return self.around(signature.returns, declarator);
            }
            Shape::Void => "void".to_owned(),
            Shape::Integer(Integer::Bool) if self.has_bool => "bool".to_owned(),
            Shape::Integer(integer) => integer.spelling().to_owned(),
            Shape::Real(real) => real.spelling().to_owned(),
            Shape::BitInt { bits, signed } => format!("{}_BitInt({bits})", if signed { "" } else { "unsigned " }),
            Shape::Complex(part) => format!("_Complex {}", self.spell(part)),
            Shape::Atomic(inner) => format!("_Atomic({})", self.spell(inner)),
            Shape::Vector(element, size) => {
                let (count, element) =
                    (size / self.unit.layout(element).map_or(1, |each| each.size), self.spell(element));
                format!("__attribute__((__vector_size__({count} * sizeof({element})))) {element}")
            }
            Shape::Record(id) => {
                let record = &self.unit.records[id];
                self.tagged(if record.is_union { "union" } else { "struct" }, record.tag, record.typedef)
            }
            Shape::Enum(id) => self.tagged("enum", self.unit.enums[id].tag, self.unit.enums[id].typedef),
            Shape::Typedef(id) => self.names.get(self.unit.typedefs[id].name).to_owned(),
            Shape::Unknown(index) => String::from_utf8_lossy(&self.unit.strings[index]).into_owned(),
        };
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        qualifiers.into_iter().flat_map(|word| [word, " "]).chain([base.as_str(), gap, &declarator]).collect()
    }

    fn tagged(&self, keyword: &str, tag: Option<Symbol>, typedef: Option<TypedefId>) -> String {
        let name = tag.or(typedef.map(|id| self.unit.typedefs[id].name));
        format!("{keyword} {}", name.map_or("(unnamed)", |name| self.names.get(name)))
    }
}
