//! C's types, in an arena. Every question about one is answered without walking it.

use lockstep_core::Budget;

use super::{EnumId, Layout, RecordId, TypedefId, Unit};
use crate::lex::Symbol;
use crate::limits;
use crate::platform::{Convention, FloatFormat, RecordRules};

/// The bit of `const` in [`Type::qualifiers`].
pub const CONST: u8 = 1;
/// The bit of `volatile`.
pub const VOLATILE: u8 = 2;
/// The bit of `restrict`.
pub const RESTRICT: u8 = 4;

/// A type and its qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    node: u32,
    /// [`CONST`], [`VOLATILE`] and [`RESTRICT`].
    pub qualifiers: u8,
}

impl Type {
    /// `void`.
    pub const VOID: Type = Type { node: 0, qualifiers: 0 };

    /// The same type with these qualifiers too.
    pub fn with(self, qualifiers: u8) -> Type {
        Type { qualifiers: self.qualifiers | qualifiers, ..self }
    }

    /// The same type without the qualifiers that are written on it.
    pub fn unqualified(self) -> Type {
        Type { qualifiers: 0, ..self }
    }
}

/// In order of rank, each signed type before its unsigned one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Integer {
    /// `_Bool`.
    Bool,
    /// Plain `char`, whose sign is the target's choice.
    Char,
    /// `signed char`.
    SignedChar,
    /// `unsigned char`.
    UnsignedChar,
    /// `short`.
    Short,
    /// `unsigned short`.
    UnsignedShort,
    /// `int`.
    Int,
    /// `unsigned int`.
    UnsignedInt,
    /// `long`.
    Long,
    /// `unsigned long`.
    UnsignedLong,
    /// `long long`.
    LongLong,
    /// `unsigned long long`.
    UnsignedLongLong,
    /// `__int128`.
    Int128,
    /// `unsigned __int128`.
    UnsignedInt128,
}

impl Integer {
    /// In order of rank.
    pub const ALL: [Integer; 14] = {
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

    pub(crate) const SIGNED: [Integer; 6] =
        [Integer::SignedChar, Integer::Short, Integer::Int, Integer::Long, Integer::LongLong, Integer::Int128];

    /// The unsigned type of the same rank.
    pub fn unsigned(self) -> Integer {
        match self {
            Integer::Char | Integer::SignedChar => Integer::UnsignedChar,
            Integer::Short => Integer::UnsignedShort,
            Integer::Int => Integer::UnsignedInt,
            Integer::Long => Integer::UnsignedLong,
            Integer::LongLong => Integer::UnsignedLongLong,
            Integer::Int128 => Integer::UnsignedInt128,
            unsigned => unsigned,
        }
    }

    /// As C writes it.
    pub fn spelling(self) -> &'static str {
        match self {
            Integer::Bool => "_Bool",
            Integer::Char => "char",
            Integer::SignedChar => "signed char",
            Integer::UnsignedChar => "unsigned char",
            Integer::Short => "short",
            Integer::UnsignedShort => "unsigned short",
            Integer::Int => "int",
            Integer::UnsignedInt => "unsigned int",
            Integer::Long => "long",
            Integer::UnsignedLong => "unsigned long",
            Integer::LongLong => "long long",
            Integer::UnsignedLongLong => "unsigned long long",
            Integer::Int128 => "__int128",
            Integer::UnsignedInt128 => "unsigned __int128",
        }
    }
}

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Real {
    /// `_Float16` and the other types of 16 bits.
    Half,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// `long double`.
    LongDouble,
    /// `__float128`.
    Quad,
}

impl Real {
    /// In order of rank.
    pub const ALL: [Real; 5] = [Real::Half, Real::Float, Real::Double, Real::LongDouble, Real::Quad];

    /// As C writes it.
    pub fn spelling(self) -> &'static str {
        match self {
            Real::Half => "_Float16",
            Real::Float => "float",
            Real::Double => "double",
            Real::LongDouble => "long double",
            Real::Quad => "__float128",
        }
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

/// How many elements an array has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// A constant.
    Fixed(u64),
    /// Not given, as in `int a[]`.
    Absent,
    /// Known only at run time. The symbol is the first token of its expression.
    Variable(Symbol),
}

/// The outermost layer of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `void`.
    Void,
    /// One of the standard integer types.
    Integer(Integer),
    /// C23's `_BitInt`.
    BitInt {
        /// Its width.
        bits: u32,
        /// It has negative values.
        signed: bool,
    },
    /// A floating-point type.
    Real(Real),
    /// `_Complex`, with the type of each part.
    Complex(Type),
    /// A pointer to this type.
    Pointer(Type),
    /// Apple's `^`, to a function type.
    Block(Type),
    /// Microsoft's `__ptr32` or `__ptr64`, whose size is not the target's.
    SizedPointer(Type, u64),
    /// An element type and a length.
    Array(Type, Length),
    /// An element type and a size in bytes.
    Vector(Type, u64),
    /// `_Atomic` of this type.
    Atomic(Type),
    /// An index into the unit's signatures.
    Function(usize),
    /// A struct or a union.
    Record(RecordId),
    /// An enum.
    Enum(EnumId),
    /// A typedef name.
    Typedef(TypedefId),
    /// A name that the THNN dialect takes for a type, as an index into the unit's strings.
    Unknown(usize),
}

/// The type of a function.
#[derive(Clone)]
pub struct Signature {
    /// Its result.
    pub returns: Type,
    /// Without any `...`.
    pub parameters: Vec<Parameter>,
    /// It ends in `...`.
    pub variadic: bool,
    /// It says what its parameters are, which `f()` does not before C23.
    pub prototyped: bool,
    /// It has the attribute `noreturn`.
    pub noreturn: bool,
    /// `None` is the target's own.
    pub convention: Option<&'static Convention>,
}

/// One parameter of a function type.
#[derive(Clone, Copy)]
pub struct Parameter {
    /// Its name, if the declaration gives one.
    pub name: Option<Symbol>,
    /// Arrays and functions have decayed to pointers.
    pub ty: Type,
    /// As it is written.
    pub declared: Type,
    /// Its last token.
    pub end: crate::lex::Pos,
}

#[derive(Clone)]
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
                self.layout(element).map(|each| self.array_layout(each, length))
            }
            _ => None,
        };
        self.nodes.push(Node { shape, parts: u32::try_from(inner + 1).unwrap_or(u32::MAX), layout });
        Type { node: self.nodes.len() as u32 - 1, qualifiers: 0 }
    }

    /// An element may be aligned by more than its size. Only MSVC for 32 bits does not round the array up for that.
    fn array_layout(&self, each: Layout, length: u64) -> Layout {
        let size = each.size.saturating_mul(length);
        let is_exact = self.target.records == RecordRules::Microsoft && self.target.pointer < 8;
        Layout { size: if is_exact { size } else { size.checked_next_multiple_of(each.align).unwrap_or(size) }, ..each }
    }

    pub(crate) fn add_function(&mut self, signature: Signature) -> Type {
        self.signatures.push(signature);
        self.add(Shape::Function(self.signatures.len() - 1))
    }

    /// The types that `shape` is made of. A name is made of none.
    pub fn children(&self, shape: Shape) -> impl Iterator<Item = Type> {
        let (first, parameters) = match shape {
            Shape::Complex(inner) | Shape::Pointer(inner) | Shape::Atomic(inner) => (Some(inner), &[][..]),
            Shape::Block(inner) | Shape::SizedPointer(inner, _) => (Some(inner), &[][..]),
            Shape::Array(inner, _) | Shape::Vector(inner, _) => (Some(inner), &[][..]),
            Shape::Function(index) => (Some(self.signatures[index].returns), &self.signatures[index].parameters[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(parameters.iter().map(|parameter| parameter.ty))
    }

    /// Whether any type is `_Complex`.
    pub fn has_complex(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.shape, Shape::Complex(_)))
    }

    pub(crate) fn parts(&self, ty: Type) -> usize {
        self.nodes[ty.node as usize].parts as usize
    }

    /// The type as it was written.
    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        self.nodes[ty.node as usize].shape
    }

    /// The type behind any typedef names.
    #[inline]
    pub fn resolve(&self, ty: Type) -> Type {
        match self.shape(ty) {
            Shape::Typedef(id) => self.typedefs[id].resolved.with(ty.qualifiers),
            _ => ty,
        }
    }

    /// The shape behind any typedef names.
    #[inline]
    pub fn resolved(&self, ty: Type) -> Shape {
        self.shape(self.resolve(ty))
    }

    /// The type behind any typedef names and array dimensions.
    pub fn innermost(&self, ty: Type) -> Type {
        let (mut ty, mut qualifiers) = (self.resolve(ty), 0);
        while let Shape::Array(element, _) = self.shape(ty) {
            (qualifiers, ty) = (qualifiers | ty.qualifiers, self.resolve(element));
        }
        ty.with(qualifiers)
    }

    /// As `typeof_unqual`, which also takes away `_Atomic` and the qualifiers of an array's elements.
    pub(crate) fn without_qualifiers(&mut self, ty: Type) -> Type {
        match self.resolved(ty) {
            Shape::Atomic(inner) => self.without_qualifiers(inner),
            Shape::Array(element, length) => {
                let element = self.without_qualifiers(element);
                self.add(Shape::Array(element, length))
            }
            _ if self.resolve(ty.unqualified()).qualifiers == 0 => ty.unqualified(),
            _ => self.resolve(ty).unqualified(),
        }
    }

    /// The signature, if `ty` is a function type.
    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        match self.resolved(ty) {
            Shape::Function(index) => Some(&self.signatures[index]),
            _ => None,
        }
    }

    /// The integer type that an integer or enum type is.
    #[inline]
    pub fn integer(&self, ty: Type) -> Option<Integer> {
        match self.resolved(ty) {
            Shape::Integer(integer) => Some(integer),
            Shape::Enum(id) => self.enums[id].underlying,
            _ => None,
        }
    }

    /// Whether `integer` has negative values on the target.
    #[inline]
    pub fn is_signed(&self, integer: Integer) -> bool {
        self.target.is_signed(integer)
    }

    /// In bytes.
    #[inline]
    pub fn integer_size(&self, integer: Integer) -> u64 {
        self.target.integer_size(integer)
    }

    fn integer_layout(&self, integer: Integer) -> Layout {
        match self.integer_size(integer) {
            8 => Layout { size: 8, align: self.target.wide_align },
            16 => Layout { size: 16, align: self.target.int128_align.unwrap_or(16) },
            size => Layout { size, align: size },
        }
    }

    /// The type that has the same format on this target, where `long double` is just `double`.
    pub fn plain_real(&self, real: Real) -> Real {
        let is_double = real == Real::LongDouble && self.target.long_double.format == FloatFormat::Double;
        if is_double { Real::Double } else { real }
    }

    /// As `__alignof__`, which for 8-byte numbers may be more than they get in a record.
    pub(crate) fn preferred_alignment(&self, ty: Type) -> Option<u64> {
        let align = self.member_layout(ty)?.align;
        let number = match self.shape(self.innermost(ty)) {
            _ if matches!(self.shape(ty), Shape::Typedef(id) if self.typedefs[id].align.is_some()) => None,
            Shape::Enum(id) if self.enums[id].align.is_some() => None,
            Shape::Complex(part) => Some(part),
            Shape::Integer(_) | Shape::Enum(_) | Shape::Real(Real::Double) => Some(self.innermost(ty)),
            _ => None,
        };
        Some(if number.and_then(|number| self.size_of(number)) == Some(8) { align.max(8) } else { align })
    }

    /// Size and alignment, if the type is complete.
    pub fn layout(&self, ty: Type) -> Option<Layout> {
        let (target, scalar) = (&self.target, |size| Some(Layout { size, align: size }));
        match self.shape(ty) {
            Shape::Void | Shape::Function(_) | Shape::Unknown(_) => None,
            Shape::Integer(integer) => Some(self.integer_layout(integer)),
            Shape::BitInt { bits, .. } => {
                let bytes = u64::from(bits).div_ceil(8);
                let align = bytes.next_power_of_two().min(target.max_bit_int_align);
                Some(Layout { size: bytes.next_multiple_of(align), align })
            }
            Shape::Real(Real::Half) => scalar(2),
            Shape::Real(Real::Float) => scalar(4),
            Shape::Real(Real::Double) => Some(Layout { size: 8, align: target.wide_align }),
            Shape::Real(Real::LongDouble) => Some(target.long_double.layout),
            Shape::Real(Real::Quad) => Some(Layout { size: 16, align: target.int128_align.unwrap_or(16) }),
            Shape::Pointer(_) | Shape::Block(_) => scalar(target.pointer),
            Shape::SizedPointer(_, size) => scalar(size),
            Shape::Complex(part) => self.layout(part).map(|part| Layout { size: part.size * 2, ..part }),
            Shape::Array(..) => self.nodes[ty.node as usize].layout,
            Shape::Vector(_, size) => Some(Layout { size, align: size.min(target.max_vector_align) }),
            Shape::Atomic(inner) => match self.layout(inner)? {
                small if small.size <= target.max_atomic => scalar(small.size.next_power_of_two()),
                large => Some(large),
            },
            Shape::Record(id) => self.records[id].layout,
            Shape::Enum(id) => {
                let layout = self.integer_layout(self.enums[id].underlying?);
                Some(Layout { align: self.enums[id].align.unwrap_or(layout.align), ..layout })
            }
            Shape::Typedef(id) => {
                let typedef = &self.typedefs[id];
                self.layout(typedef.resolved)
                    .map(|layout| Layout { align: typedef.align.unwrap_or(layout.align), ..layout })
            }
        }
    }

    /// The layout of a member, which may be a flexible array.
    pub fn member_layout(&self, ty: Type) -> Option<Layout> {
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
    pub(crate) fn compatible(&self, left: Type, right: Type) -> bool {
        self.compatible_within(left, right, &Budget::new(usize::MAX, limits::COMPARISON_STEPS))
    }

    /// Typedefs can make the comparison exponential, so once the budget is spent the answer is yes.
    fn compatible_within(&self, left: Type, right: Type, budget: &Budget) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        if left.node == right.node || budget.spend(1).is_err() {
            return true;
        }
        match (self.shape(left), self.shape(right)) {
            (Shape::Pointer(a), Shape::Pointer(b)) => {
                self.innermost(a).qualifiers == self.innermost(b).qualifiers && self.compatible_within(a, b, budget)
            }
            (Shape::Array(_, Length::Fixed(m)), Shape::Array(_, Length::Fixed(n))) if m != n => false,
            (Shape::Array(a, _), Shape::Array(b, _))
            | (Shape::Vector(a, _), Shape::Vector(b, _))
            | (Shape::Complex(a), Shape::Complex(b))
            | (Shape::Block(a), Shape::Block(b))
            | (Shape::SizedPointer(a, _), Shape::SizedPointer(b, _))
            | (Shape::Atomic(a), Shape::Atomic(b)) => self.compatible_within(a, b, budget),
            (Shape::Function(a), Shape::Function(b)) => {
                let (a, b) = (&self.signatures[a], &self.signatures[b]);
                let mut pairs = a.parameters.iter().zip(&b.parameters);
                let same_count = a.parameters.len() == b.parameters.len() && a.variadic == b.variadic;
                self.compatible_within(a.returns, b.returns, budget)
                    && (!(a.prototyped && b.prototyped)
                        || (same_count && pairs.all(|(a, b)| self.compatible_within(a.ty, b.ty, budget))))
            }
            (Shape::Enum(_), Shape::Integer(_)) | (Shape::Integer(_), Shape::Enum(_)) => {
                self.integer(left) == self.integer(right)
            }
            (a @ Shape::BitInt { .. }, b) => a == b,
            (Shape::Unknown(_), _) | (_, Shape::Unknown(_)) => true,
            _ => false,
        }
    }
}
