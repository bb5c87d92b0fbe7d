//! A struct that loads functions and variables with `libloading`, in place of `extern` blocks.

use std::fmt::Write;

use super::Writer;
use super::file::Rank;
use super::types::parameter_list;
use crate::bind::bytes_literal;

const ERROR: &str = "::libloading::Error";

pub(super) struct Symbol {
    pub(super) name: String,
    pub(super) symbol: String,
    pub(super) attributes: String,
    pub(super) what: Loaded,
}

pub(super) enum Loaded {
    Variable(String),
    Function { abi: String, parameters: Vec<(String, String)>, is_variadic: bool, result: String },
}

impl Symbol {
    fn pointer_type(&self) -> String {
        match &self.what {
            Loaded::Variable(ty) => format!("*mut {ty}"),
            Loaded::Function { abi, parameters, is_variadic, result } => {
                format!("unsafe extern \"{abi}\" fn({}){result}", parameter_list(parameters, *is_variadic))
            }
        }
    }
}

impl Writer<'_> {
    pub(super) fn write_loader(&mut self, name: &str) {
        let (mut fields, mut loads, mut methods) = (String::new(), String::new(), String::new());
        let (check, prefix) = (if self.style.loader_requires_all { "?" } else { "" }, self.unit.target.symbol_prefix);
        for each in &self.loaded {
            let pointer = each.pointer_type();
            let ty = if check.is_empty() { format!("Result<{pointer}, {ERROR}>") } else { pointer.clone() };
            _ = writeln!(fields, "    pub {}: {ty},", each.name);
            let exact = each.symbol.strip_prefix('\u{1}');
            let symbol = exact.map_or(&*each.symbol, |exact| exact.strip_prefix(prefix).unwrap_or(exact));
            let symbol = bytes_literal(&[symbol.as_bytes(), b"\0"].concat());
            let get = format!("unsafe {{ __library.get::<{pointer}>({symbol}) }}.map(|__found| *__found){check}");
            _ = writeln!(loads, "            {}: {get},", each.name);
            methods.push_str(&self.loader_method(each, &pointer));
        }
        self.file
            .push(Rank::Struct, format!("pub struct {name} {{\n    __library: ::libloading::Library,\n{fields}}}\n"));
        let constructors = lockstep_templates::headers::bindgen::LOADER.replace("$loads\n", &loads);
        self.file.push(Rank::Impl, format!("#[allow(unused_unsafe)]\nimpl {name} {{\n{constructors}{methods}}}\n"));
    }

    /// A variadic function has none, since Rust cannot pass its arguments on.
    fn loader_method(&self, symbol: &Symbol, pointer: &str) -> String {
        let Symbol { name, attributes, .. } = symbol;
        let found = match self.style.loader_requires_all {
            true => format!("self.{name}"),
            false => format!("*self.{name}.as_ref().expect(\"the library does not have `{name}`\")"),
        };
        let (parameters, result, body) = match &symbol.what {
            Loaded::Function { is_variadic: true, .. } => return String::new(),
            Loaded::Variable(_) => (String::new(), format!(" -> {pointer}"), found),
            Loaded::Function { parameters, result, .. } => {
                let local = |(name, ty): &(String, String)| (self.local_name(name), ty.clone());
                let parameters: Vec<(String, String)> = parameters.iter().map(local).collect();
                let arguments: Vec<&str> = parameters.iter().map(|(name, _)| name.as_str()).collect();
                let list = parameters.iter().map(|(name, ty)| format!(", {name}: {ty}")).collect();
                (list, result.clone(), format!("unsafe {{ ({found})({}) }}", arguments.join(", ")))
            }
        };
        format!("{attributes}    pub unsafe fn {name}(&self{parameters}){result} {{\n        {body}\n    }}\n")
    }
}
