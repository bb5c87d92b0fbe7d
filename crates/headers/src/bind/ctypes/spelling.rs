//! C types as the ctypes expressions that make them.

use super::strings::{is_char, is_string};
use super::{Writer, lengths};
use crate::bind::standard_integer;
use lockstep_c::unit::{CONST, Integer, Length, Real, Shape, Signature, Type};

/// What a pointer is to ctypes.
#[derive(Clone, Copy)]
pub(super) enum Pointer<'a> {
    /// To `void`, or to something that ctypes cannot spell.
    Address,
    /// `const char *`
    String,
    Function(&'a Signature),
    /// To `char *` or `const char *`.
    Strings,
    To(Type),
}

fn integer(integer: Integer) -> &'static str {
    match integer {
        Integer::Bool => "c_bool",
        Integer::Char => "c_char",
        Integer::SignedChar => "c_byte",
        Integer::UnsignedChar => "c_ubyte",
        Integer::Short => "c_short",
        Integer::UnsignedShort => "c_ushort",
        Integer::Int => "c_int",
        Integer::UnsignedInt => "c_uint",
        Integer::Long => "c_long",
        Integer::UnsignedLong => "c_ulong",
        Integer::LongLong => "c_longlong",
        Integer::UnsignedLongLong => "c_ulonglong",
        Integer::Int128 | Integer::UnsignedInt128 => unreachable!("the plan leaves 128-bit integers out"),
    }
}

impl<'a> Writer<'a> {
    /// A type that the plan has no obstacle to.
    pub(super) fn spell(&self, ty: Type) -> String {
        let (plan, unit) = (self.plan, self.plan.unit);
        let built_in = |name: &str| format!("ctypes.{name}");
        match plan.shape(ty) {
            Shape::Integer(found) => built_in(integer(found)),
            Shape::Real(Real::Float) => built_in("c_float"),
            Shape::Real(Real::Double) => built_in("c_double"),
            Shape::Real(_) => built_in("c_longdouble"),
            Shape::Complex(part) if unit.resolved(part) == Shape::Real(Real::Float) => "_complex_float".to_owned(),
            Shape::Complex(_) => "_complex_double".to_owned(),
            Shape::Atomic(inner) => self.spell(inner),
            Shape::Pointer(target) => match self.pointer(target) {
                Pointer::Address => built_in("c_void_p"),
                Pointer::String => built_in("c_char_p"),
                Pointer::Function(_) => self.spell(target),
                Pointer::Strings => built_in("POINTER(ctypes.c_char_p)"),
                Pointer::To(target) => format!("ctypes.POINTER({})", self.spell(target)),
            },
            Shape::Array(element, Length::Fixed(length)) => format!("{} * {length}", self.spell(element)),
            Shape::Array(element, _) => format!("{} * 0", self.spell(element)),
            Shape::Function(index) => self.callback(&unit.signatures[index]),
            Shape::Record(id) => plan.record_name(id).to_owned(),
            Shape::Enum(id) => match &plan.enum_names[id] {
                Some(name) => name.to_string(),
                None => self.spell(unit.integer(ty).unwrap_or(Integer::Int).into()),
            },
            Shape::Typedef(id) => match standard_integer(plan.header, id) {
                Some((_, name)) => built_in(name),
                None => plan.typedef_names[id].as_deref().expect("a stand-in is standard or declared").to_owned(),
            },
            Shape::Block(_) => built_in("c_void_p"),
            Shape::Void | Shape::Vector(..) | Shape::BitInt { .. } | Shape::SizedPointer(..) | Shape::Unknown(_) => {
                "None".to_owned()
            }
        }
    }

    /// `c_char_p` turns a result into `bytes`, so it does not serve for a `char *`, which may be written to.
    pub(super) fn pointer(&self, target: Type) -> Pointer<'a> {
        let (plan, unit) = (self.plan, self.plan.unit);
        match unit.resolved(target) {
            shape if shape == Shape::Void || plan.obstacle(target).is_some() => Pointer::Address,
            Shape::Function(index) => Pointer::Function(&unit.signatures[index]),
            _ if is_char(plan, target) && self.is_const(target) => Pointer::String,
            Shape::Pointer(inner) if is_char(plan, inner) => Pointer::Strings,
            _ => Pointer::To(target),
        }
    }

    pub(super) fn as_pointer(&self, ty: Type) -> Option<Pointer<'a>> {
        match self.plan.unit.resolved(ty) {
            Shape::Pointer(target) => Some(self.pointer(target)),
            Shape::Block(_) => Some(Pointer::Address),
            Shape::Atomic(inner) => self.as_pointer(inner),
            _ => None,
        }
    }

    fn is_const(&self, ty: Type) -> bool {
        self.plan.unit.resolve(ty).qualifiers & CONST != 0
    }

    pub(super) fn points_to_const(&self, ty: Type) -> bool {
        matches!(self.plan.unit.resolved(ty), Shape::Pointer(target) if self.is_const(target))
    }

    /// Whether it points to `void` or to any kind of `char`.
    pub(super) fn takes_buffer(&self, ty: Type) -> bool {
        match self.as_pointer(ty) {
            Some(Pointer::Address | Pointer::String) => true,
            Some(Pointer::To(target)) => matches!(
                self.plan.unit.resolved(target),
                Shape::Integer(Integer::Char | Integer::SignedChar | Integer::UnsignedChar)
            ),
            _ => false,
        }
    }

    /// Whether it is a `const char *` that Python gets as `bytes`.
    pub(super) fn is_text(&self, ty: Type) -> bool {
        is_string(self.plan, ty) && self.strings.handle(self.plan, ty).is_none()
    }

    fn callback(&self, signature: &Signature) -> String {
        let parameters = signature.parameters.iter().map(|parameter| self.spell(self.plan.passed_type(parameter.ty)));
        let mut arguments: Vec<String> = [self.spell(signature.returns)].into_iter().chain(parameters).collect();
        let items = lengths::parameters(signature);
        let texts = (0..items.len()).filter(|at| self.is_text(items[*at].ty));
        let counted = texts.map(|at| (at, lengths::of_item(self.plan, &items, at))).filter(|it| !it.1.is_empty());
        let counted: Vec<String> = counted.map(|(at, lengths)| format!("{at}: {lengths:?}")).collect();
        if !counted.is_empty() {
            arguments.push(format!("counted={{{}}}", counted.join(", ")));
        }
        format!("_py_callback({})", arguments.join(", "))
    }
}
