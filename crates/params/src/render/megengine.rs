//! The two outputs of MegEngine's `gen_op_defs.py`. They cover the params that are not legacy.

use std::collections::HashMap;

use lockstep_core::language::cpp;
use lockstep_core::{Diagnostic, Diagnostics, Location, Result, Source};
use serde::Serialize;

use super::language::{Cpp, Output};
use crate::dtypes::DTYPE_ENUM;
use crate::{Constant, Definitions, Field, Param, Type, codes};

#[derive(Serialize)]
pub(super) struct File<T> {
    input_sha256: String,
    params: Vec<T>,
}

#[derive(Serialize)]
pub(super) struct Struct<'a> {
    name: &'a str,
    /// Enums and constants, in the order of their declarations.
    statics: Vec<String>,
    declarations: Vec<String>,
    /// The constructor's parameter list.
    parameters: String,
    fields: Vec<&'a str>,
}

#[derive(Serialize)]
pub(super) struct Binding<'a> {
    name: &'a str,
    enums: Vec<BoundEnum<'a>>,
    constants: Vec<&'a str>,
    fields: Vec<&'a str>,
}

#[derive(Serialize)]
struct BoundEnum<'a> {
    name: &'a str,
    /// pybind11 binds a type once, so a later use refers to the first by its Python name.
    bound_as: Option<String>,
    members: Vec<&'a str>,
}

pub(super) fn structs(definitions: &Definitions) -> Result<File<Struct<'_>>> {
    file(definitions, |param| {
        let mut constants = param.constants.iter().peekable();
        let mut statics = Vec::new();
        for (position, field) in param.fields.iter().enumerate() {
            while let Some(constant) = constants.next_if(|constant| constant.fields_before == position) {
                statics.push(constant_declaration(constant));
            }
            let using = |name| format!("using {name} = megdnn::param::{}::{name}", param.name);
            statics.extend(field.enum_name.as_ref().map(using));
        }
        statics.extend(constants.map(constant_declaration));
        let declaration = |field: &Field| [alignment(field.ty), field_type(field), " ", &field.name].concat();
        let parameter = |field: &Field| [field_type(field), " ", &field.name, "_=", &field.default_text].concat();
        Struct {
            name: &param.name,
            statics,
            declarations: param.fields.iter().map(declaration).collect(),
            parameters: param.fields.iter().map(parameter).collect::<Vec<_>>().join(", "),
            fields: param.fields.iter().map(|field| field.name.as_str()).collect(),
        }
    })
}

pub(super) fn bindings(definitions: &Definitions) -> Result<File<Binding<'_>>> {
    let mut python_names = HashMap::new();
    file(definitions, |param| {
        let enums = param.fields.iter().filter_map(|field| {
            let (name, model) = (field.enum_name.as_deref()?, definitions.enum_of(field)?);
            let bound_as = python_names.get(&field.enum_key).cloned();
            let mut members = Vec::new();
            if bound_as.is_none() {
                python_names.insert(&field.enum_key, format!("{}Def{name}Enum", param.name));
                members.extend(model.members.iter().map(|member| member.name.as_str()));
            }
            Some(BoundEnum { name, bound_as, members })
        });
        Binding {
            name: &param.name,
            enums: enums.collect(),
            constants: param.constants.iter().map(|constant| constant.name.as_str()).collect(),
            fields: param.fields.iter().map(|field| field.name.as_str()).collect(),
        }
    })
}

fn file<'a, T>(definitions: &'a Definitions, view: impl FnMut(&'a Param) -> T) -> Result<File<T>> {
    let input: String = definitions.sources.iter().map(Source::text).collect();
    let params = definitions.params.iter().filter(|param| !param.is_legacy).map(view).collect();
    keywords(definitions).or_ok(File { input_sha256: lockstep_core::sha256_hex(input), params })
}

/// These targets refer to structs that MegEngine generates under the declared names, so they cannot escape one.
fn keywords(definitions: &Definitions) -> Diagnostics {
    let mut errors = Diagnostics::new();
    let mut check = |name: &str, location: &Location| {
        if cpp::is_keyword(name) {
            let error = Diagnostic::error(codes::PARAM_KEYWORD, format!("the name `{name}` is a C++ keyword"));
            errors.push(error.at(location.clone()).help("rename it, or use `cpp-structs`, which escapes keywords"));
        }
    };
    let mut checked_enums = std::collections::HashSet::new();
    for param in definitions.params.iter().filter(|param| !param.is_legacy) {
        check(&param.name, &param.location);
        for constant in &param.constants {
            check(&constant.name, &constant.location);
        }
        for field in &param.fields {
            for name in field.enum_name.iter().chain([&field.name]) {
                check(name, &field.location);
            }
            if let Some(model) = definitions.enum_of(field)
                && checked_enums.insert(&field.enum_key)
            {
                for member in &model.members {
                    check(&member.name, &member.location);
                }
            }
        }
    }
    errors
}

fn constant_declaration(Constant { name, ty, value_text, .. }: &Constant) -> String {
    let qualifier = if matches!(ty, Type::Int32 | Type::Uint32 | Type::Uint64) { "constexpr" } else { "const" };
    format!("static {qualifier} {}{} {name} = {value_text}", alignment(*ty), scalar_type(*ty))
}

fn field_type(field: &Field) -> &str {
    field.enum_name.as_deref().unwrap_or_else(|| scalar_type(field.ty))
}

fn scalar_type(ty: Type) -> &'static str {
    if ty == Type::Dtype { DTYPE_ENUM } else { Cpp::scalar_type(ty).trim_start_matches("std::") }
}

fn alignment(ty: Type) -> &'static str {
    if ty == Type::Uint64 { "alignas(sizeof(uint64_t)) " } else { "" }
}
