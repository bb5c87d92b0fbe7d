//! `pdef`, `Doc` and the `add_*` methods: their signatures, and a record of each call.

use std::vec;

use lockstep_core::{Diagnostic, Location, Result};
use lockstep_python::eval::{Argument, Call, Data, Host, Object};

use super::Name;
use crate::Type;
use crate::codes;

const METHODS: [&str; 5] = ["add_fields", "add_const", "add_enum", "add_bit_combination_enum", "add_enum_alias"];
const FIELD_TYPES: [(&str, Type); 7] = [
    ("bool", Type::Bool),
    ("int32", Type::Int32),
    ("uint32", Type::Uint32),
    ("uint64", Type::Uint64),
    ("float32", Type::Float32),
    ("float64", Type::Float64),
    ("dtype", Type::Dtype),
];

pub(super) struct ParamDeclaration {
    pub(super) base_name: Name,
    pub(super) version: u32,
    pub(super) is_legacy: bool,
    pub(super) members: Vec<Declaration>,
}

pub(super) enum Declaration {
    Field(Scalar),
    Constant(Scalar),
    /// An enum, and a field that holds it.
    Enum {
        name: Name,
        field: Name,
        default: Option<Choice>,
        body: EnumBody,
    },
}

pub(super) struct Scalar {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) value: Argument,
}

pub(super) enum EnumBody {
    /// The text of a member or an alias may still end in `= value`.
    Own {
        is_bits: bool,
        members: Vec<Name>,
        aliases: Vec<(Choice, Name)>,
    },
    Borrowed {
        param: Name,
        name: Name,
    },
}

/// How a default or an alias picks its members.
pub(super) enum Choice {
    Name(Name),
    Number(i128, Location),
    Several(Vec<Choice>, Location),
}

enum Made {
    Doc { id: String, doc: String },
    Param(usize),
}

#[derive(Default)]
pub(super) struct Recorder {
    pub(super) params: Vec<ParamDeclaration>,
    objects: Vec<Made>,
}

impl Host for Recorder {
    fn functions(&self) -> &'static [&'static str] {
        &["pdef", "Doc"]
    }

    fn call(&mut self, call: Call<'_>) -> Result<Object, Diagnostic> {
        let Call { receiver, name, location, positional, keywords, .. } = call;
        let mut arguments = Arguments { function: name, location, positional: positional.into_iter(), keywords };
        let Some(receiver) = receiver else {
            let made = if name == "Doc" { doc(&mut arguments)? } else { self.pdef(&mut arguments)? };
            arguments.finish()?;
            self.objects.push(made);
            return Ok(Object(self.objects.len() - 1));
        };
        let Made::Param(param) = self.objects[receiver.0] else {
            return Err(arguments.error(format!("a `Doc` has no method `{name}`")));
        };
        let declarations = match name {
            "add_fields" => self.scalars(&mut arguments, Declaration::Field)?,
            "add_const" => self.scalars(&mut arguments, Declaration::Constant)?,
            "add_enum" => vec![self.own_enum(&mut arguments, false)?],
            "add_bit_combination_enum" => vec![self.own_enum(&mut arguments, true)?],
            "add_enum_alias" => vec![self.borrowed_enum(&mut arguments)?],
            _ => return Err(arguments.error(format!("a param has no method `{name}`")).suggest(name, METHODS)),
        };
        arguments.finish()?;
        self.params[param].members.extend(declarations);
        Ok(receiver)
    }

    fn text(&self, object: Object) -> Option<&str> {
        self.attribute(object, "id")
    }

    fn attribute(&self, object: Object, name: &str) -> Option<&str> {
        match (&self.objects[object.0], name) {
            (Made::Doc { id, .. }, "id") => Some(id),
            (Made::Doc { doc, .. }, "doc") => Some(doc),
            _ => None,
        }
    }

    fn size(&self, object: Object) -> usize {
        ["id", "doc"].iter().filter_map(|name| self.attribute(object, name)).map(str::len).sum()
    }
}

fn doc(arguments: &mut Arguments<'_>) -> Result<Made, Diagnostic> {
    Ok(Made::Doc { id: string(arguments.required("id_")?)?, doc: string(arguments.required("doc")?)? })
}

impl Recorder {
    fn pdef(&mut self, arguments: &mut Arguments<'_>) -> Result<Made, Diagnostic> {
        let mut base_name = self.name(arguments.required("name")?)?.checked()?;
        if let Some(doc) = arguments.optional("doc") {
            base_name.doc = string(doc)?;
        }
        let version = match arguments.keyword("version") {
            None => 0,
            Some(Argument { data: Data::Int(version @ 0..=0xffff_ffff), .. }) => version as u32,
            Some(other) => return Err(expected("a version from 0 to 4294967295", &other)),
        };
        let is_legacy = match arguments.keyword("is_legacy") {
            None => false,
            Some(Argument { data: Data::Bool(flag), .. }) => flag,
            Some(Argument { data: Data::Int(flag), .. }) => flag != 0,
            Some(other) => return Err(expected("`True` or `False`", &other)),
        };
        self.params.push(ParamDeclaration { base_name, version, is_legacy, members: Vec::new() });
        Ok(Made::Param(self.params.len() - 1))
    }

    fn scalars(
        &self,
        arguments: &mut Arguments<'_>,
        declare: fn(Scalar) -> Declaration,
    ) -> Result<Vec<Declaration>, Diagnostic> {
        let type_name = self.name(arguments.required("dtype")?)?;
        let Some(&(_, ty)) = FIELD_TYPES.iter().find(|(name, _)| *name == type_name.text) else {
            let known = FIELD_TYPES.map(|(name, _)| name).join(", ");
            let error = type_name.error(codes::PARAM_UNKNOWN_TYPE, format!("unknown field type `{}`", type_name.text));
            return Err(error.help(format!("the types are {known}")));
        };
        let mut declarations = Vec::with_capacity(arguments.positional.len() / 2);
        while let Some(name) = arguments.positional.next() {
            let name = self.name(name)?.checked()?;
            let Some(value) = arguments.positional.next() else {
                let error = name.error(codes::PARAM_ARGUMENTS, format!("`{}` has no value", name.text));
                return Err(error.help("after the type, names and values alternate"));
            };
            declarations.push(declare(Scalar { name, ty, value }));
        }
        Ok(declarations)
    }

    fn own_enum(&self, arguments: &mut Arguments<'_>, is_bits: bool) -> Result<Declaration, Diagnostic> {
        let name = self.name(arguments.required("name")?)?.checked()?;
        if !name.text.starts_with(char::is_uppercase) {
            let message = format!("the enum name `{}` must start with an upper-case letter", name.text);
            return Err(name.error(codes::PARAM_NAME, message));
        }
        let members = arguments.positional.by_ref().map(|member| self.name(member)).collect::<Result<_, _>>()?;
        let aliases = match arguments.keyword("member_alias") {
            None => Vec::new(),
            Some(Argument { data: Data::Sequence(pairs), .. }) => {
                pairs.into_iter().map(|pair| self.alias(pair)).collect::<Result<_, _>>()?
            }
            Some(other) => return Err(expected("a list of `(member, alias)` pairs", &other)),
        };
        let field = self.field_name(&name, arguments.keyword("name_field"))?;
        let default = arguments.keyword("default").map(|default| self.choice(default)).transpose()?;
        Ok(Declaration::Enum { name, field, default, body: EnumBody::Own { is_bits, members, aliases } })
    }

    fn borrowed_enum(&self, arguments: &mut Arguments<'_>) -> Result<Declaration, Diagnostic> {
        let name = self.name(arguments.required("name")?)?.checked()?;
        let param = self.name(arguments.required("src_class")?)?;
        let source = arguments.optional("src_name").map_or_else(|| Ok(name.clone()), |source| self.name(source))?;
        let mut field = self.field_name(&name, arguments.optional("name_field"))?;
        if field.doc.is_empty() {
            field.doc.clone_from(&name.doc);
        }
        let default = arguments.optional("default").map(|default| self.choice(default)).transpose()?;
        Ok(Declaration::Enum { name, field, default, body: EnumBody::Borrowed { param, name: source } })
    }

    /// The field for an enum is named after it, with a lower-case first letter, unless a name is given.
    fn field_name(&self, enum_name: &Name, given: Option<Argument>) -> Result<Name, Diagnostic> {
        if let Some(given) = given {
            return self.name(given)?.checked();
        }
        let mut rest = enum_name.text.chars();
        let first = rest.next().into_iter().flat_map(char::to_lowercase);
        Ok(Name { text: first.chain(rest).collect(), doc: String::new(), location: enum_name.location.clone() })
    }

    fn alias(&self, pair: Argument) -> Result<(Choice, Name), Diagnostic> {
        match &pair.data {
            Data::Sequence(two) if two.len() == 2 => Ok((self.choice(two[0].clone())?, self.name(two[1].clone())?)),
            _ => Err(expected("a `(member, alias)` pair", &pair)),
        }
    }

    fn choice(&self, argument: Argument) -> Result<Choice, Diagnostic> {
        match argument.data {
            Data::Int(number) => Ok(Choice::Number(number, argument.location)),
            Data::Bool(flag) => Ok(Choice::Number(flag.into(), argument.location)),
            Data::Sequence(parts) => {
                let parts = parts.into_iter().map(|part| self.choice(part)).collect::<Result<_, _>>()?;
                Ok(Choice::Several(parts, argument.location))
            }
            Data::Str(_) | Data::Object(_) => self.name(argument).map(Choice::Name),
            _ => Err(expected("the name or the index of a member", &argument)),
        }
    }

    fn name(&self, argument: Argument) -> Result<Name, Diagnostic> {
        let (text, doc) = match argument.data {
            Data::Str(text) => (text, String::new()),
            Data::Object(Object(object)) => match &self.objects[object] {
                Made::Doc { id, doc } => (id.clone(), doc.clone()),
                Made::Param(_) => return Err(expected("a name", &argument)),
            },
            _ => return Err(expected("a name", &argument)),
        };
        Ok(Name { text, doc, location: argument.location })
    }
}

fn string(argument: Argument) -> Result<String, Diagnostic> {
    match argument.data {
        Data::Str(text) => Ok(text),
        _ => Err(expected("a string", &argument)),
    }
}

pub(super) fn expected(what: &str, argument: &Argument) -> Diagnostic {
    let found = match &argument.data {
        Data::None => "`None`".into(),
        Data::Bool(_) => "a bool".into(),
        Data::Int(number) => number.to_string(),
        Data::Float(number) => format!("{number:?}"),
        Data::Str(_) => "a string".into(),
        Data::Sequence(items) => format!("a sequence of {}", items.len()),
        _ => "a param or a `Doc`".into(),
    };
    Diagnostic::error(codes::PARAM_ARGUMENTS, format!("expected {what}, found {found}")).at(argument.location.clone())
}

/// The arguments of a call that no parameter has taken yet. `None` stands for an argument that is left out.
struct Arguments<'a> {
    function: &'a str,
    location: Location,
    positional: vec::IntoIter<Argument>,
    keywords: Vec<(String, Argument)>,
}

impl Arguments<'_> {
    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(codes::PARAM_ARGUMENTS, message).at(self.location.clone())
    }

    fn required(&mut self, name: &str) -> Result<Argument, Diagnostic> {
        self.optional(name).ok_or_else(|| self.error(format!("`{}` needs the argument `{name}`", self.function)))
    }

    fn optional(&mut self, name: &str) -> Option<Argument> {
        self.positional.next().or_else(|| self.keyword(name)).filter(|argument| argument.data != Data::None)
    }

    fn keyword(&mut self, name: &str) -> Option<Argument> {
        let position = self.keywords.iter().position(|(keyword, _)| keyword == name)?;
        Some(self.keywords.remove(position).1).filter(|argument| argument.data != Data::None)
    }

    fn finish(mut self) -> Result<(), Diagnostic> {
        if let Some(extra) = self.positional.next() {
            return Err(self.error(format!("too many arguments for `{}`", self.function)).at(extra.location));
        }
        let Some((keyword, extra)) = self.keywords.first() else { return Ok(()) };
        let known: &[&str] = match self.function {
            "Doc" => &["id_", "doc"],
            "pdef" => &["name", "doc", "version", "is_legacy"],
            "add_fields" | "add_const" => &["dtype"],
            "add_enum_alias" => &["name", "src_class", "src_name", "name_field", "default"],
            _ => &["name", "default", "name_field", "member_alias"],
        };
        let error = if known.contains(&keyword.as_str()) {
            self.error(format!("the argument `{keyword}` is given twice"))
        } else {
            self.error(format!("`{}` has no argument `{keyword}`", self.function))
                .suggest(keyword, known.iter().copied())
        };
        Err(error.at(extra.location.clone()))
    }
}
