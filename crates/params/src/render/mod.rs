//! From [`Definitions`] to text. Names and literals are worked out here, and templates lay them out.

mod language;
mod megengine;
mod structs;

use lockstep_core::language::cpp;
use lockstep_core::{Diagnostic, Result, Template};
use lockstep_templates::params as templates;
use serde::Serialize;

use self::language::{Cpp, Python, Rust};
use self::structs::Structs;
use crate::Definitions;
use crate::codes;
use crate::model::is_identifier;

/// What to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The `opdef` structs of MegEngine's `gen_op_defs.py -t c++`.
    MegEngineCpp,
    /// Their bindings, as from `gen_op_defs.py -t py`.
    MegEnginePybind11,
    /// A C++17 header that needs only the standard library.
    CppStructs,
    /// A Python module of dataclasses and enums.
    PythonStructs,
    /// A Rust module without dependencies.
    RustStructs,
    /// pybind11 bindings of [`Target::CppStructs`].
    Pybind11,
    /// The `.pyi` for [`Target::Pybind11`].
    Pybind11Stub,
    /// The model.
    Json,
}

/// Names that generated code needs and description files do not give.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// The C++ namespace, which may be nested as in `a::b`. By default it is `param`.
    pub namespace: String,
    /// The Python module that the bindings define. By default it is `params`.
    pub module: String,
    /// The `#include` path from which the bindings get their structs. Without one they hold the structs themselves.
    pub header: Option<String>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        RenderOptions { namespace: "param".into(), module: "params".into(), header: None }
    }
}

#[derive(Serialize)]
struct Header<'a> {
    namespace: &'a str,
    guard: String,
    /// Whether it is part of a file that has a banner already.
    is_embedded: bool,
    #[serde(flatten)]
    structs: &'a Structs<'a>,
}

#[derive(Serialize)]
struct Bindings<'a> {
    namespace: &'a str,
    module: &'a str,
    header: Option<&'a str>,
    embedded_header: Option<String>,
    cpp: &'a Structs<'a>,
    python: Structs<'a>,
}

impl Definitions {
    /// The text of one target.
    pub fn render(&self, target: Target, options: &RenderOptions) -> Result<String> {
        match target {
            Target::MegEngineCpp => fill("opdef.h", templates::MEGENGINE_CPP, &megengine::structs(self)?),
            Target::MegEnginePybind11 => fill("opdef.inl", templates::MEGENGINE_PYBIND11, &megengine::bindings(self)?),
            Target::CppStructs => header(&Structs::new::<Cpp>(self), options, false),
            Target::PythonStructs => fill("structs.py", templates::PYTHON, &Structs::new::<Python>(self)),
            Target::RustStructs => fill("structs.rs", templates::RUST, &Structs::new::<Rust>(self)),
            Target::Pybind11 => self.bindings(options),
            Target::Pybind11Stub => fill("bindings.pyi", templates::PYBIND11_STUB, &Structs::new::<Python>(self)),
            Target::Json => Ok(serde_json::to_string_pretty(self).expect("the model's keys are strings") + "\n"),
        }
    }

    fn bindings(&self, options: &RenderOptions) -> Result<String> {
        let (module, include) = (options.module.as_str(), options.header.as_deref());
        if !is_identifier(module) || !module.is_ascii() {
            return Err(bad_option(format!("the module name `{module}` is not an ASCII identifier")));
        }
        if let Some(path) = include.filter(|path| path.is_empty() || path.contains(['"', '\n', '\r'])) {
            return Err(bad_option(format!("{path:?} cannot be the path of an `#include`")));
        }
        let cpp = &Structs::new::<Cpp>(self);
        let bindings = Bindings {
            namespace: namespace(options)?,
            module,
            header: include,
            embedded_header: include.is_none().then(|| header(cpp, options, true)).transpose()?,
            cpp,
            python: Structs::with_docs::<Python>(self, |lines| vec![cpp::string_literal(&lines.join("\n"))]),
        };
        fill("bindings.cpp", templates::PYBIND11, &bindings)
    }
}

fn header(structs: &Structs<'_>, options: &RenderOptions, is_embedded: bool) -> Result<String> {
    let namespace = namespace(options)?;
    let guard = format!("LOCKSTEP_{}_H", namespace.replace("::", "_").to_uppercase());
    fill("structs.h", templates::CPP, &Header { namespace, guard, is_embedded, structs })
}

fn namespace(options: &RenderOptions) -> Result<&str> {
    let is_usable = |part: &str| is_identifier(part) && !cpp::is_reserved(part) && part != "std";
    let mut parts = options.namespace.split("::");
    if parts.clone().all(is_usable) && !parts.next().is_some_and(cpp::is_global) {
        Ok(&options.namespace)
    } else {
        Err(bad_option(format!("`{}` cannot be the name of a C++ namespace", options.namespace)))
    }
}

fn bad_option(message: String) -> lockstep_core::Diagnostics {
    Diagnostic::error(codes::PARAM_OPTION, message).into()
}

fn fill(name: &str, template: &str, view: &impl Serialize) -> Result<String> {
    Ok(Template::built_in(name, template).render(view)?)
}
