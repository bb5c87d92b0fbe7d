//! C's types, in an arena. Every question about one is answered without walking it.

use super::{EnumId, Layout, RecordId, TypedefId, Unit};
use crate::lex::Symbol;

pub(crate) const CONST: u8 = 1;
pub(crate) const VOLATILE: u8 = 2;
pub(crate) const RESTRICT: u8 = 4;

/// A type and its qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    node: u32,
    pub(crate) qualifiers: u8,
}

impl Type {
    pub(crate) const VOID: Type = Type { node: 0, qualifiers: 0 };

    pub(crate) fn with(self, qualifiers: u8) -> Type {
        Type { qualifiers: self.qualifiers | qualifiers, ..self }
    }

    pub(crate) fn unqualified(self) -> Type {
        Type { qualifiers: 0, ..self }
    }
}

/// In order of rank, each signed type before its unsigned one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Integer {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
}

impl Integer {
    pub(crate) const ALL: [Integer; 14] = {
        use Integer::*;
        [
            Bool,
            Char,
            SignedChar,
            UnsignedChar,
            Short,
            UnsignedShort,
            Int,
            UnsignedInt,
            Long,
            UnsignedLong,
            LongLong,
            UnsignedLongLong,
            Int128,
            UnsignedInt128,
        ]
    };

    pub(crate) fn size(self) -> u64 {
        [1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 8, 8, 16, 16][self as usize]
    }

    pub(crate) fn unsigned(self) -> Integer {
        if self == Integer::Char { Integer::UnsignedChar } else { Integer::ALL[self as usize | 1] }
    }

    /// The type that compilers choose for a size and a sign.
    pub(crate) fn sized(size: u64, signed: bool) -> Option<Integer> {
        let found = Integer::ALL[2..].iter().copied().find(|integer| integer.size() == size)?;
        Some(if signed { found } else { found.unsigned() })
    }
}

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Real {
    Half,
    Float,
    Double,
    LongDouble,
    Quad,
}

impl Real {
    const ALL: [Real; 5] = [Real::Half, Real::Float, Real::Double, Real::LongDouble, Real::Quad];

    pub(crate) fn size(self) -> u64 {
        [2, 4, 8, 16, 16][self as usize]
    }
}

impl From<Integer> for Type {
    fn from(integer: Integer) -> Type {
        Type { node: 1 + integer as u32, qualifiers: 0 }
    }
}

impl From<Real> for Type {
    fn from(real: Real) -> Type {
        Type { node: 1 + Integer::ALL.len() as u32 + real as u32, qualifiers: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    Fixed(u64),
    Absent,
    /// Known only at run time. The symbol is the first token of its expression.
    Variable(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Void,
    Integer(Integer),
    Real(Real),
    Complex(Type),
    Pointer(Type),
    Array(Type, Length),
    /// An element type and a size in bytes.
    Vector(Type, u64),
    Atomic(Type),
    /// An index into the unit's signatures.
    Function(usize),
    Record(RecordId),
    Enum(EnumId),
    Typedef(TypedefId),
    /// A name that the THNN dialect takes for a type, as an index into the unit's strings.
    Unknown(usize),
}

#[derive(Clone)]
pub(crate) struct Signature {
    pub(crate) returns: Type,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) variadic: bool,
    pub(crate) prototyped: bool,
    pub(crate) noreturn: bool,
    /// The attribute that gives it a calling convention other than the target's.
    pub(crate) convention: Option<Symbol>,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub(crate) name: Option<Symbol>,
    /// Arrays and functions have decayed to pointers.
    pub(crate) ty: Type,
    pub(crate) declared: Type,
    /// Its last token.
    pub(crate) end: crate::lex::Pos,
}

pub(super) struct Node {
    shape: Shape,
    /// How many nodes a walk visits before it stops at names.
    parts: u32,
    /// Kept for arrays, whose element may be an array in turn.
    layout: Option<Layout>,
}

pub(super) fn basic_nodes() -> Vec<Node> {
    let shapes = [Shape::Void].into_iter().chain(Integer::ALL.map(Shape::Integer)).chain(Real::ALL.map(Shape::Real));
    shapes.map(|shape| Node { shape, parts: 1, layout: None }).collect()
}

impl Unit {
    pub(crate) fn add(&mut self, shape: Shape) -> Type {
        let inner: usize = self.children(shape).map(|child| self.parts(child)).sum();
        let layout = match shape {
            Shape::Array(element, Length::Fixed(length)) => {
                self.layout(element).map(|each| Layout { size: each.size.saturating_mul(length), ..each })
            }
            _ => None,
        };
        self.nodes.push(Node { shape, parts: u32::try_from(inner + 1).unwrap_or(u32::MAX), layout });
        Type { node: self.nodes.len() as u32 - 1, qualifiers: 0 }
    }

    pub(crate) fn add_function(&mut self, signature: Signature) -> Type {
        self.signatures.push(signature);
        self.add(Shape::Function(self.signatures.len() - 1))
    }

    /// The types that `shape` is made of. A name is made of none.
    pub(crate) fn children(&self, shape: Shape) -> impl Iterator<Item = Type> {
        let (first, parameters) = match shape {
            Shape::Complex(inner) | Shape::Pointer(inner) | Shape::Atomic(inner) => (Some(inner), &[][..]),
            Shape::Array(inner, _) | Shape::Vector(inner, _) => (Some(inner), &[][..]),
            Shape::Function(index) => (Some(self.signatures[index].returns), &self.signatures[index].parameters[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(parameters.iter().map(|parameter| parameter.ty))
    }

    pub(crate) fn has_complex(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.shape, Shape::Complex(_)))
    }

    pub(crate) fn parts(&self, ty: Type) -> usize {
        self.nodes[ty.node as usize].parts as usize
    }

    /// The type as it was written.
    #[inline]
    pub(crate) fn shape(&self, ty: Type) -> Shape {
        self.nodes[ty.node as usize].shape
    }

    /// The type behind any typedef names.
    #[inline]
    pub(crate) fn resolve(&self, ty: Type) -> Type {
        match self.shape(ty) {
            Shape::Typedef(id) => self.typedefs[id].resolved.with(ty.qualifiers),
            _ => ty,
        }
    }

    #[inline]
    pub(crate) fn resolved(&self, ty: Type) -> Shape {
        self.shape(self.resolve(ty))
    }

    /// The type behind any typedef names and array dimensions.
    pub(crate) fn innermost(&self, ty: Type) -> Type {
        let (mut ty, mut qualifiers) = (self.resolve(ty), 0);
        while let Shape::Array(element, _) = self.shape(ty) {
            (qualifiers, ty) = (qualifiers | ty.qualifiers, self.resolve(element));
        }
        ty.with(qualifiers)
    }

    pub(crate) fn signature(&self, ty: Type) -> Option<&Signature> {
        match self.resolved(ty) {
            Shape::Function(index) => Some(&self.signatures[index]),
            _ => None,
        }
    }

    /// The integer type that an integer or enum type is.
    #[inline]
    pub(crate) fn integer(&self, ty: Type) -> Option<Integer> {
        match self.resolved(ty) {
            Shape::Integer(integer) => Some(integer),
            Shape::Enum(id) => self.enums[id].underlying,
            _ => None,
        }
    }

    pub(crate) fn is_signed(&self, integer: Integer) -> bool {
        match integer {
            Integer::Bool => false,
            Integer::Char => self.platform.char_is_signed(),
            other => other != other.unsigned(),
        }
    }

    /// Size and alignment, if the type is complete.
    pub(crate) fn layout(&self, ty: Type) -> Option<Layout> {
        let scalar = |size| Some(Layout { size, align: size });
        match self.shape(ty) {
            Shape::Void | Shape::Function(_) | Shape::Unknown(_) => None,
            Shape::Integer(integer) => scalar(integer.size()),
            Shape::Real(real) => scalar(real.size()),
            Shape::Pointer(_) => scalar(8),
            Shape::Complex(part) => self.layout(part).map(|part| Layout { size: part.size * 2, ..part }),
            Shape::Array(..) => self.nodes[ty.node as usize].layout,
            Shape::Vector(_, size) => Some(Layout { size, align: size.min(self.platform.max_vector_align()) }),
            Shape::Atomic(inner) => match self.layout(inner)? {
                Layout { size: size @ ..=16, .. } => scalar(size.next_power_of_two()),
                large => Some(large),
            },
            Shape::Record(id) => self.records[id].layout,
            Shape::Enum(id) => {
                let size = self.enums[id].underlying?.size();
                Some(Layout { size, align: self.enums[id].align.unwrap_or(size) })
            }
            Shape::Typedef(id) => {
                let typedef = &self.typedefs[id];
                self.layout(typedef.resolved)
                    .map(|layout| Layout { align: typedef.align.unwrap_or(layout.align), ..layout })
            }
        }
    }

    /// The layout of a member, which may be a flexible array.
    pub(crate) fn member_layout(&self, ty: Type) -> Option<Layout> {
        match self.resolved(ty) {
            Shape::Array(element, Length::Absent) => self.layout(element).map(|each| Layout { size: 0, ..each }),
            _ => self.layout(ty),
        }
    }

    /// The pointer that an array or a function stands for as a parameter or an operand.
    pub(crate) fn decay(&mut self, ty: Type) -> Type {
        let resolved = self.resolve(ty);
        match self.shape(resolved) {
            Shape::Array(element, _) => self.add(Shape::Pointer(element.with(resolved.qualifiers))),
            Shape::Function(_) => self.add(Shape::Pointer(ty)),
            _ => ty,
        }
    }

    /// Whether two declarations of one name may have these types.
    ///
    /// Typedefs can make the comparison exponential, so after `steps` of it the answer is yes.
    pub(crate) fn compatible(&self, left: Type, right: Type, steps: &mut usize) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        if left.node == right.node || *steps == 0 {
            return true;
        }
        *steps -= 1;
        match (self.shape(left), self.shape(right)) {
            (Shape::Pointer(a), Shape::Pointer(b)) => {
                self.innermost(a).qualifiers == self.innermost(b).qualifiers && self.compatible(a, b, steps)
            }
            (Shape::Array(_, Length::Fixed(m)), Shape::Array(_, Length::Fixed(n))) if m != n => false,
            (Shape::Array(a, _), Shape::Array(b, _))
            | (Shape::Vector(a, _), Shape::Vector(b, _))
            | (Shape::Complex(a), Shape::Complex(b))
            | (Shape::Atomic(a), Shape::Atomic(b)) => self.compatible(a, b, steps),
            (Shape::Function(a), Shape::Function(b)) => {
                let (a, b) = (&self.signatures[a], &self.signatures[b]);
                let mut pairs = a.parameters.iter().zip(&b.parameters);
                let same_count = a.parameters.len() == b.parameters.len() && a.variadic == b.variadic;
                self.compatible(a.returns, b.returns, steps)
                    && (!(a.prototyped && b.prototyped)
                        || (same_count && pairs.all(|(a, b)| self.compatible(a.ty, b.ty, steps))))
            }
            (Shape::Enum(_), Shape::Integer(_)) | (Shape::Integer(_), Shape::Enum(_)) => {
                self.integer(left) == self.integer(right)
            }
            (Shape::Unknown(_), _) | (_, Shape::Unknown(_)) => true,
            _ => false,
        }
    }
}
