//! Turns recorded declarations into params: tags, enums, defaults and offsets.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use indexmap::IndexMap;
use lockstep_core::{Diagnostic, Diagnostics, Location, Result};

use super::Name;
use super::cpp::Operand;
use super::defaults::typed_value;
use super::enums::EnumTable;
use super::record::{Choice, Declaration, EnumBody, ParamDeclaration, Scalar};
use crate::model::{Layout, tag};
use crate::{Constant, Dtypes, Enum, EnumName, Field, Param, Type, Value, codes};

const MAX_ERRORS: usize = 100;
const MAX_ALIAS_HOPS: usize = 100;

/// A param's name and its name for an enum.
type EnumPath<'a> = (&'a str, &'a str);

struct Resolver<'a> {
    dtypes: &'a Dtypes,
    /// False if a statement failed, which may be why a name is missing.
    is_complete: bool,
    names: &'a [String],
    enum_fields: HashMap<EnumPath<'a>, (&'a EnumBody, Option<&'a Choice>)>,
    /// The enums that have no mistake.
    tables: IndexMap<EnumPath<'a>, EnumTable>,
    errors: &'a mut Diagnostics,
}

/// The result is whole only if nothing is added to `errors`.
pub(super) fn resolve(
    declarations: &[ParamDeclaration],
    dtypes: &Dtypes,
    is_complete: bool,
    errors: &mut Diagnostics,
) -> (Vec<Param>, IndexMap<String, Enum>) {
    let names: Vec<String> = declarations.iter().map(param_name).collect();
    let (enum_fields, tables) = Default::default();
    let mut resolver = Resolver { dtypes, is_complete, names: &names, enum_fields, tables, errors };
    // An alias may come before the enum that it borrows, so fields wait for every param's enums.
    let declared = || names.iter().zip(declarations);
    let constants: Vec<_> = declared().map(|(name, param)| resolver.constants_and_enums(name, param)).collect();
    let params: Vec<_> =
        declared().zip(constants).map(|((name, param), constants)| resolver.param(name, param, constants)).collect();
    resolver.check_distinct(&params);
    (params, resolver.tables.into_values().map(|table| (enum_key(&table.model), table.model)).collect())
}

fn param_name(ParamDeclaration { base_name, version, is_legacy, .. }: &ParamDeclaration) -> String {
    if *is_legacy { format!("{}V{version}", base_name.text) } else { base_name.text.clone() }
}

fn enum_key(model: &Enum) -> String {
    format!("{}.{}", model.param, model.name)
}

impl<'a> Resolver<'a> {
    /// Keeps the error of `step`. After many errors it does not run, since a suggestion searches every name.
    fn attempt<T>(&mut self, step: impl FnOnce(&Self) -> Result<T, Diagnostic>) -> Option<T> {
        if self.errors.len() >= MAX_ERRORS {
            return None;
        }
        let result = step(self);
        self.errors.keep(result)
    }

    /// A constant or an enum member can name the constants before it.
    fn constants_and_enums(&mut self, param: &'a str, declaration: &'a ParamDeclaration) -> Vec<Constant> {
        let mut scope = HashMap::with_capacity(declaration.members.len());
        let (mut constants, mut named_values) = (Vec::new(), HashMap::new());
        for (position, member) in declaration.members.iter().enumerate() {
            match member {
                Declaration::Field(field) => self.declare(&mut scope, &field.name),
                Declaration::Enum { name, field, default, body } => {
                    self.declare(&mut scope, name);
                    self.declare(&mut scope, field);
                    let path = (param, name.text.as_str());
                    let Entry::Vacant(entry) = self.enum_fields.entry(path) else { continue };
                    entry.insert((body, default.as_ref()));
                    if let EnumBody::Own { is_bits, members, aliases } = body {
                        let table =
                            self.attempt(|_| EnumTable::new(param, name, *is_bits, members, aliases, &named_values));
                        self.tables.extend(table.map(|table| (path, table)));
                    }
                }
                Declaration::Constant(constant @ Scalar { name, ty, .. }) => {
                    self.declare(&mut scope, name);
                    let (value, value_text) = self.scalar(constant, &named_values);
                    named_values.insert(name.text.as_str(), Operand::of(*ty, value));
                    let (Name { text, doc, location }, fields_before) = (name.clone(), position - constants.len());
                    constants.push(Constant { name: text, doc, ty: *ty, value, value_text, location, fields_before });
                }
            }
        }
        constants
    }

    /// A default can name every constant.
    fn param(&mut self, name: &'a str, declaration: &'a ParamDeclaration, constants: Vec<Constant>) -> Param {
        let named_values = constants.iter().map(|c| (c.name.as_str(), Operand::of(c.ty, c.value))).collect();
        let (mut fields, mut layout) = (Vec::with_capacity(declaration.members.len()), Layout::default());
        for member in &declaration.members {
            let field = match member {
                Declaration::Constant(_) => None,
                Declaration::Field(field) => Some(new_field(&field.name, field.ty, self.scalar(field, &named_values))),
                Declaration::Enum { name: enum_name, field, .. } => {
                    self.attempt(|resolver| resolver.enum_field((name, &enum_name.text), field)).flatten()
                }
            };
            fields.extend(field.map(|field| Field { offset: layout.place(field.ty), ..field }));
        }
        let Name { text: base_name, doc, location } = declaration.base_name.clone();
        Param {
            name: name.to_owned(),
            tag: tag(&base_name, declaration.version),
            base_name,
            version: declaration.version,
            is_legacy: declaration.is_legacy,
            doc,
            size: layout.size(),
            align: layout.align(),
            constants,
            fields,
            location,
        }
    }

    fn declare(&mut self, scope: &mut HashMap<&'a str, &'a Location>, name: &'a Name) {
        if let Some(first) = scope.insert(&name.text, &name.location) {
            self.attempt::<()>(|_| Err(name.declared_twice(first)));
        }
    }

    /// A value that is refused stands as zero, so that what refers to it is not reported as well.
    fn scalar(&mut self, scalar: &Scalar, constants: &HashMap<&str, Operand>) -> (Value, String) {
        let typed = self.attempt(|resolver| typed_value(scalar, constants, resolver.dtypes));
        typed.unwrap_or((Value::Integer(0), String::new()))
    }

    /// Follows aliases to an enum. `None` if that fails for a reason that is reported elsewhere.
    fn enum_field(&self, start: EnumPath<'a>, field: &Name) -> Result<Option<Field>, Diagnostic> {
        let (mut path, mut default) = (start, None);
        for _ in 0..MAX_ALIAS_HOPS {
            let (body, given) = self.enum_fields[&path];
            default = default.or(given);
            if let EnumBody::Borrowed { param, name } = body {
                path = (&param.text, &name.text);
                if self.enum_fields.contains_key(&path) {
                    continue;
                }
                return if self.is_complete { Err(self.unknown_enum(param, name)) } else { Ok(None) };
            }
            let Some(table) = self.tables.get(&path) else { return Ok(None) };
            let value = default.map_or(Ok(table.implicit_default()), |choice| table.pick(choice))?;
            let ty = if table.model.is_bits { Type::Bits } else { Type::Enum };
            let field = new_field(field, ty, (Value::Integer(value.into()), table.text(start.1, value)));
            let alias_of = match self.enum_fields[&start].0 {
                EnumBody::Borrowed { param, name } => {
                    Some(EnumName { param: param.text.clone(), name: name.text.clone() })
                }
                EnumBody::Own { .. } => None,
            };
            return Ok(Some(Field {
                alias_of,
                default_member: table.member_name(value).map(str::to_owned),
                enum_key: Some(enum_key(&table.model)),
                enum_name: Some(start.1.into()),
                ..field
            }));
        }
        let message = format!("the alias `{}` reaches no enum within {MAX_ALIAS_HOPS} steps", start.1);
        Err(field.error(codes::PARAM_UNKNOWN_ENUM, message).note("aliases must not form a cycle"))
    }

    fn unknown_enum(&self, param: &Name, name: &Name) -> Diagnostic {
        if self.names.contains(&param.text) {
            let error = name.error(codes::PARAM_UNKNOWN_ENUM, format!("`{}` has no enum `{}`", param.text, name.text));
            let own = self.enum_fields.keys().filter(|(owner, _)| *owner == param.text);
            error.suggest(&name.text, own.map(|&(_, name)| name))
        } else {
            let error = param.error(codes::PARAM_UNKNOWN_ENUM, format!("there is no param named `{}`", param.text));
            let error = error.note("a legacy param's name ends in `V` and its version");
            error.suggest(&param.text, self.names.iter().map(String::as_str))
        }
    }

    fn check_distinct(&mut self, params: &[Param]) {
        let (mut by_name, mut by_tag) = (HashMap::new(), HashMap::new());
        for param in params {
            let (first, message, help) = match (by_name.insert(&param.name, param), by_tag.insert(param.tag, param)) {
                (_, Some(first)) if first.base_name == param.base_name && first.version == param.version => {
                    let message = format!("version {} of `{}` is declared twice", param.version, param.base_name);
                    (first, message, "give the later one the next `version`")
                }
                (Some(first), _) => {
                    let message = format!("two params are named `{}`", param.name);
                    (first, message, "mark every version but the newest with `is_legacy=True`")
                }
                (None, Some(first)) => {
                    let message = format!("`{}` has the same 32-bit tag as `{}`", param.name, first.name);
                    (first, message, "give the newer param another name or `version`")
                }
                (None, None) => continue,
            };
            let error = Diagnostic::error(codes::PARAM_DUPLICATE, message).at(param.location.clone());
            self.attempt::<()>(|_| Err(error.also(first.location.clone(), "the other is here").help(help)));
        }
    }
}

fn new_field(name: &Name, ty: Type, (default, default_text): (Value, String)) -> Field {
    let Name { text: name, doc, location } = name.clone();
    Field {
        name,
        doc,
        ty,
        enum_key: None,
        enum_name: None,
        alias_of: None,
        offset: 0,
        size: ty.size(),
        default,
        default_text,
        default_member: None,
        location,
    }
}
