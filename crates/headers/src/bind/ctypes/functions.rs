//! The functions and variables of the loaded library.

use serde::Serialize;

use super::spelling::Pointer;
use super::{Writer, docstring, lengths, strings};
use crate::bind::Language;
use crate::bind::names::Namespace;
use lockstep_c::unit::{Length, Object, Shape, Signature, Type};

#[derive(Serialize)]
pub(super) struct External<'a> {
    doc: Vec<String>,
    name: &'a str,
    /// A string literal.
    symbol: String,
    /// A variable's type, or a function's result and then its parameters.
    types: Vec<String>,
    /// A variable's annotation, or a function's parameters and result as a method.
    hint: String,
    /// The parameter through which the length of the result is stored.
    result_length: Option<usize>,
}

impl<'a> Writer<'a> {
    pub(super) fn functions(&self) -> Vec<External<'a>> {
        let functions = self.plan.objects.iter().filter_map(|(name, object)| {
            let signature = self.plan.signature(object)?;
            let declared_name = self.plan.header.text(object.name);
            let is_handle = self.strings.handle(self.plan, signature.returns).is_some();
            let result_length = if is_handle { None } else { lengths::of_result(self.plan, declared_name, signature) };
            let result =
                if result_length.is_some() { "ctypes.c_void_p".to_owned() } else { self.result(signature.returns) };
            let parameters = (0..signature.parameters.len()).map(|at| self.argument(declared_name, signature, at));
            let types = [result].into_iter().chain(parameters).collect();
            Some(External { result_length, ..self.external(name, object, types, self.method_hint(signature)) })
        });
        functions.collect()
    }

    pub(super) fn variables(&self) -> Vec<External<'a>> {
        let variables = self.plan.objects.iter().filter(|(_, object)| self.plan.signature(object).is_none());
        let variables = variables.map(|(name, object)| {
            let ty = self.plan.unit.linkages[object.linkage].ty;
            let spelling = match self.plan.unit.resolved(ty) {
                Shape::Array(element, Length::Absent) => format!("_py_unsized({})", self.spell(element)),
                _ => self.spell(ty),
            };
            self.external(name, object, vec![spelling], self.object_hint(ty))
        });
        variables.collect()
    }

    fn external(&self, name: &'a str, object: &Object, types: Vec<String>, hint: String) -> External<'a> {
        // Python reads JSON's strings alike.
        let symbol = serde_json::Value::from(self.plan.header.parsed.symbol(object)).to_string();
        External { doc: docstring(self.plan, object.site), name, symbol, types, hint, result_length: None }
    }

    fn result(&self, ty: Type) -> String {
        match self.enums.class(self.plan, ty) {
            Some(members) => format!("_py_enum_result({}, {members})", self.spell(ty)),
            None if self.is_text(ty) => "_py_LocatedResult".to_owned(),
            None => self.spell(ty),
        }
    }

    /// A parameter's type, which takes more than ctypes alone would, and refuses what C would misuse.
    fn argument(&self, function: &str, signature: &Signature, position: usize) -> String {
        let (unit, parameter) = (self.plan.unit, &signature.parameters[position]);
        let ty = self.plan.passed_type(parameter.ty);
        let pointer = match self.as_pointer(ty) {
            Some(Pointer::Function(_)) => format!("_py_Function({})", self.spell(ty)),
            _ if self.takes_buffer(ty) => self.buffer_argument(function, signature, position),
            _ => self.spell(ty),
        };
        match (unit.resolved(parameter.declared), unit.layout(parameter.declared)) {
            (Shape::Array(_, Length::Fixed(2..)), Some(layout)) => {
                let padded = if strings::is_string(self.plan, ty) { ", padded=True" } else { "" };
                format!("_py_Array({pointer}, {}{padded})", layout.size)
            }
            _ => pointer,
        }
    }

    fn buffer_argument(&self, function: &str, signature: &Signature, position: usize) -> String {
        let (plan, ty) = (self.plan, self.plan.passed_type(signature.parameters[position].ty));
        let is_string = strings::is_string(plan, ty);
        let frees = strings::takes_string(plan, ty) && strings::frees(function);
        let flags = [
            ("const", self.points_to_const(ty)),
            ("text", is_string && lengths::of_item(plan, &lengths::parameters(signature), position).is_empty()),
            ("frees", frees),
            ("only_frees", frees && strings::only_frees(plan, function, signature)),
        ];
        let flags: String =
            flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!(", {name}=True")).collect();
        format!("_py_Pointer({}{flags})", if is_string { "ctypes.c_char_p".to_owned() } else { self.spell(ty) })
    }

    fn method_hint(&self, signature: &Signature) -> String {
        let mut names = Namespace::of_members(Language::Ctypes);
        let mut parameters = vec![names.claim("self").into_owned()];
        for (position, parameter) in signature.parameters.iter().enumerate() {
            let written = parameter.name.map(|name| self.plan.header.text(name).trim_start_matches('_'));
            let written = written.filter(|name| name.starts_with(char::is_alphabetic));
            let name = names.claim(written.map_or_else(|| format!("arg{}", position + 1), str::to_owned));
            parameters.push(format!("{name}: {}", self.argument_hint(self.plan.passed_type(parameter.ty))));
        }
        parameters.extend((!signature.parameters.is_empty()).then(|| "/".to_owned()));
        if signature.variadic || !signature.prototyped {
            parameters.push(format!("*{}: _py_Variadic", names.claim("more")));
        }
        let result = if self.is_text(signature.returns) {
            "_py_Text | _typing.Any".to_owned()
        } else {
            self.read_hint(signature.returns)
        };
        format!("({}) -> {result}", parameters.join(", "))
    }
}
