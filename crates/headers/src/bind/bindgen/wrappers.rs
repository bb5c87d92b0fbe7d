//! C functions that give symbols to `static` ones.

use std::fmt::Write;

use super::Writer;
use lockstep_c::lex::sym;
use lockstep_c::unit::{Object, Shape, Signature, Speller, Type};

impl Writer<'_> {
    /// The index of a function's only `va_list`, if another parameter can come before `...`.
    pub(super) fn list_parameter(&self, signature: &Signature) -> Option<usize> {
        let parameters = signature.parameters.iter().enumerate();
        let mut lists = parameters.filter(|(_, parameter)| self.is_va_list(parameter.declared)).map(|(at, _)| at);
        match (lists.next(), lists.next()) {
            (Some(only), None) if signature.parameters.len() > 1 => Some(only),
            _ => None,
        }
    }

    fn is_va_list(&self, mut ty: Type) -> bool {
        while let Shape::Typedef(id) = self.unit.shape(ty) {
            if self.unit.typedefs[id].name == sym::VA_LIST {
                return true;
            }
            ty = self.unit.typedefs[id].target;
        }
        false
    }

    /// With `list`, the wrapper is variadic and builds that parameter itself.
    pub(super) fn add_wrapper(&mut self, object: &Object, signature: &Signature, symbol: &str, list: Option<usize>) {
        let speller = Speller { unit: self.unit, names: &self.header.parsed.names, has_bool: false };
        // The header's own parameter names may be macros by its end.
        let arguments: Vec<String> = (0..signature.parameters.len()).map(|at| format!("__arg{at}")).collect();
        let passed = signature.parameters.iter().zip(&arguments).enumerate().filter(|&(at, _)| Some(at) != list);
        let (mut parameters, mut last) = (Vec::new(), "");
        for (_, (parameter, name)) in passed {
            let is_named = matches!(self.unit.shape(parameter.declared), Shape::Typedef(_));
            parameters.push(speller.declare(if is_named { parameter.declared } else { parameter.ty }, name));
            last = name;
        }
        parameters.extend(list.map(|_| "...".to_owned()));
        let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
        let convention =
            signature.convention.map(|it| format!("__attribute__(({})) ", it.attribute)).unwrap_or_default();
        let heading = speller.declare(signature.returns, &format!("{symbol}({parameters})"));
        let call = format!("({})({})", self.header.text(object.name), arguments.join(", "));
        let has_result = self.unit.resolved(signature.returns) != Shape::Void;
        let body = match list.map(|at| &arguments[at]) {
            None if has_result => format!("return {call};"),
            None => format!("{call};"),
            Some(list) => {
                let (keep, give) = match has_result {
                    true => (speller.declare(signature.returns, "__result") + " = ", " return __result;"),
                    false => (String::new(), ""),
                };
                format!("va_list {list}; va_start({list}, {last}); {keep}{call}; va_end({list});{give}")
            }
        };
        if list.is_some() && !self.wrappers.starts_with('#') {
            self.wrappers.insert_str(0, "#include <stdarg.h>\n");
        }
        _ = writeln!(self.wrappers, "{convention}{heading} {{ {body} }}");
    }
}
