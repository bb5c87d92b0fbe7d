//! C types as annotations. What ctypes takes for a type is wider than what it gives.

use super::Writer;
use super::spelling::Pointer;
use super::strings::is_char;
use crate::bind::standard_integer;
use lockstep_c::unit::{Integer, Shape, Signature, Type};

const BYTES: &str = "_builtins.bytes";
const ANY: &str = "_typing.Any";

impl Writer<'_> {
    /// A class of the module, by a name that no member hides.
    fn class(&self, name: &str) -> String {
        if self.member_names.contains(name) { format!("_py_class_{name}") } else { name.to_owned() }
    }

    /// The ctypes object that holds a value of the type.
    pub(super) fn object_hint(&self, mut ty: Type) -> String {
        let plan = self.plan;
        if let Some(name) = self.strings.handle(plan, ty).and_then(|id| plan.typedef_names[id].as_deref()) {
            return self.class(name);
        }
        while let Shape::Typedef(id) = plan.shape(ty)
            && standard_integer(plan.header, id).is_none()
        {
            ty = plan.unit.typedefs[id].target;
        }
        match (plan.shape(ty), self.as_pointer(ty)) {
            (Shape::Function(_), _) | (_, Some(Pointer::Function(_))) => "_py_ctypes.CFuncPtr".to_owned(),
            (_, Some(Pointer::Strings)) => "ctypes._Pointer[ctypes.c_char_p]".to_owned(),
            (_, Some(Pointer::To(target))) => format!("ctypes._Pointer[{}]", self.object_hint(target)),
            (Shape::Array(element, _), _) => format!("ctypes.Array[{}]", self.object_hint(element)),
            (Shape::Atomic(inner), _) => self.object_hint(inner),
            (Shape::Record(id), _) => self.class(plan.record_name(id)),
            (Shape::Enum(_), _) => self.spell(plan.unit.integer(ty).unwrap_or(Integer::Int).into()),
            _ => self.spell(ty),
        }
    }

    /// What Python gets as a result, or by reading a member.
    ///
    /// A header does not say whether a pointer may be null, so `Any` stands for `None`: a test for it is allowed, and
    /// not demanded.
    pub(super) fn read_hint(&self, ty: Type) -> String {
        match (self.plan.unit.resolved(ty), self.as_pointer(ty)) {
            (Shape::Void, _) => "None".to_owned(),
            (Shape::Atomic(inner), _) => self.read_hint(inner),
            (Shape::Enum(_), _) => self.enums.class(self.plan, ty).map_or("int".to_owned(), |it| self.class(it)),
            (Shape::Integer(Integer::Bool), _) => "_builtins.bool".to_owned(),
            (Shape::Integer(Integer::Char), _) => BYTES.to_owned(),
            (Shape::Integer(_), _) => "int".to_owned(),
            (Shape::Real(_), _) => "float".to_owned(),
            (Shape::Array(element, _), _) if is_char(self.plan, element) => BYTES.to_owned(),
            (_, Some(Pointer::Address)) => format!("int | {ANY}"),
            (_, Some(Pointer::String)) if self.strings.handle(self.plan, ty).is_none() => format!("{BYTES} | {ANY}"),
            _ => self.object_hint(ty),
        }
    }

    /// What may be stored in a member.
    pub(super) fn write_hint(&self, ty: Type) -> String {
        match (self.plan.unit.resolved(ty), self.as_pointer(ty)) {
            (Shape::Enum(_), _) => "int".to_owned(),
            (_, Some(Pointer::Address)) => "int | ctypes.c_void_p | None".to_owned(),
            (_, Some(Pointer::String)) => format!("{BYTES} | ctypes.c_char_p | None"),
            (_, Some(Pointer::Function(signature))) => self.callback_hint(signature),
            (_, Some(Pointer::Strings)) => "_py_Storable[ctypes.c_char_p]".to_owned(),
            (_, Some(Pointer::To(target))) => {
                format!("_py_Storable[{}]{}", self.object_hint(target), self.buffer_hint(ty))
            }
            _ => self.read_hint(ty),
        }
    }

    /// What may be passed to a function.
    pub(super) fn argument_hint(&self, ty: Type) -> String {
        match (self.plan.unit.resolved(ty), self.as_pointer(ty)) {
            (Shape::Atomic(inner), _) => self.argument_hint(inner),
            (Shape::Integer(Integer::Char), _) => format!("int | {BYTES} | ctypes.c_char"),
            (Shape::Integer(Integer::Bool), _) => "int | ctypes.c_bool".to_owned(),
            (Shape::Integer(_) | Shape::Enum(_), _) => "_py_Int".to_owned(),
            (Shape::Real(_), _) => "_py_Float".to_owned(),
            (_, Some(Pointer::Address)) => format!("_py_Address{}", self.bytes_hint(ty)),
            (_, Some(Pointer::String)) => format!("_py_Chars | {BYTES}"),
            (_, Some(Pointer::Function(signature))) => self.callback_hint(signature),
            (_, Some(Pointer::Strings)) => "_py_Ref[ctypes.c_char_p]".to_owned(),
            (_, Some(Pointer::To(target))) if is_char(self.plan, target) => "_py_Chars".to_owned(),
            (_, Some(Pointer::To(target))) => format!("_py_Ref[{}]{}", self.object_hint(target), self.buffer_hint(ty)),
            _ => self.object_hint(ty),
        }
    }

    /// What a pointer to bytes takes besides ctypes objects, to follow another annotation.
    fn buffer_hint(&self, ty: Type) -> String {
        if self.takes_buffer(ty) { format!(" | _py_Buffer{}", self.bytes_hint(ty)) } else { String::new() }
    }

    fn bytes_hint(&self, ty: Type) -> String {
        if self.points_to_const(ty) { format!(" | {BYTES}") } else { String::new() }
    }

    fn callback_hint(&self, signature: &Signature) -> String {
        let given = |ty| match self.plan.unit.resolved(ty) {
            Shape::Enum(_) => "int".to_owned(),
            _ => self.read_hint(ty),
        };
        let parameters: Vec<String> =
            signature.parameters.iter().map(|it| given(self.plan.passed_type(it.ty))).collect();
        let result = match (self.plan.unit.resolved(signature.returns), self.as_pointer(signature.returns)) {
            (Shape::Void, _) => "_builtins.object".to_owned(),
            (_, Some(Pointer::Function(_))) => "_py_Address".to_owned(),
            (_, Some(Pointer::To(target))) if !is_char(self.plan, target) => {
                format!("_py_Storable[{}] | int", self.object_hint(target))
            }
            (_, Some(_)) => format!("_py_Address | {BYTES}"),
            (_, None) => given(signature.returns),
        };
        format!("_typing.Callable[[{}], {result}] | None", parameters.join(", "))
    }
}
