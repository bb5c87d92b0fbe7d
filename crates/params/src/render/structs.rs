//! What the templates of the standalone targets see: the model, spelled for one language.
//!
//! Enums are declared at the top level as `ParamEnum`, because a param may borrow one from a later param.

use std::collections::{HashMap, HashSet};
use std::marker::PhantomData;

use indexmap::IndexMap;
use serde::Serialize;

use super::language::{Level, Output, Reserved, clean_lines, literal};
use crate::dtypes::DTYPE_ENUM;
use crate::{Definitions, Field, Member, Param, Type, Value};

#[derive(Serialize)]
pub(super) struct Structs<'a> {
    enums: Vec<EnumView<'a>>,
    params: Vec<ParamView<'a>>,
}

/// In every view `name` is as declared, and `id` is how the language spells it.
#[derive(Serialize)]
struct EnumView<'a> {
    name: String,
    id: String,
    doc: Vec<String>,
    is_bits: bool,
    mask: u32,
    /// Members, then aliases.
    members: Vec<MemberView<'a>>,
    #[serde(skip)]
    ids: HashMap<u32, String>,
}

#[derive(Serialize)]
struct MemberView<'a> {
    name: &'a str,
    id: String,
    doc: Vec<String>,
    value: u32,
    is_alias: bool,
    /// The value in terms of earlier members, if it is an alias of one.
    same_as: Option<String>,
}

#[derive(Serialize)]
struct ParamView<'a> {
    name: &'a str,
    id: String,
    doc: Vec<String>,
    tag: String,
    size: usize,
    /// The stored bytes, tag included, for Python's `struct`.
    packing: String,
    enums: Vec<EnumUse>,
    constants: Vec<ValueView<'a>>,
    fields: Vec<ValueView<'a>>,
}

/// A param's own name for an enum.
#[derive(Serialize)]
struct EnumUse {
    /// Inside the param.
    id: String,
    /// At the top level. It differs from `target` if the enum is borrowed.
    outer_id: String,
    target: String,
}

/// A field or a constant.
#[derive(Serialize)]
struct ValueView<'a> {
    name: &'a str,
    id: String,
    doc: Vec<String>,
    kind: Type,
    #[serde(rename = "type")]
    ty: String,
    value: String,
    offset: usize,
    size: usize,
}

/// Turns the lines of a doc into lines of code.
type DocStyle = fn(&[String]) -> Vec<String>;

struct Builder<'a, L> {
    language: PhantomData<L>,
    doc_style: DocStyle,
    in_params: Reserved,
    in_enums: Reserved,
    /// By the model's key.
    enums: IndexMap<&'a str, EnumView<'a>>,
    /// The top-level identifiers of params, and of each param's enums.
    outer_ids: HashMap<(&'a str, Option<&'a str>), String>,
}

impl<'a> Structs<'a> {
    pub(super) fn new<L: Output>(definitions: &'a Definitions) -> Self {
        Structs::with_docs::<L>(definitions, L::doc_lines)
    }

    /// One language's names and values, with documentation written for another.
    pub(super) fn with_docs<L: Output>(definitions: &'a Definitions, doc_style: DocStyle) -> Self {
        let mut builder = Builder {
            language: PhantomData::<L>,
            doc_style,
            in_params: Reserved::new::<L>(Level::Param),
            in_enums: Reserved::new::<L>(Level::Enum),
            enums: IndexMap::new(),
            outer_ids: outer_ids::<L>(definitions),
        };
        if definitions.uses_dtypes() {
            let members: Vec<_> = definitions.dtypes.iter().map(|(name, number)| (name, number, "")).collect();
            let mut view = builder.enum_view(DTYPE_ENUM.into(), DTYPE_ENUM.into(), &members, members.len());
            view.doc = builder.doc("The element type of a tensor.");
            builder.enums.insert(DTYPE_ENUM, view);
        }
        for (key, model) in &definitions.enums {
            let parts = |member: &'a Member| (member.name.as_str(), member.value, member.doc.as_str());
            let members: Vec<_> = model.members.iter().chain(&model.aliases).map(parts).collect();
            let id = builder.outer_ids[&(model.param.as_str(), Some(model.name.as_str()))].clone();
            let view = builder.enum_view(key.clone(), id, &members, model.members.len());
            let view = EnumView { doc: builder.doc(&model.doc), is_bits: model.is_bits, mask: model.mask(), ..view };
            builder.enums.insert(key, view);
        }
        let params = definitions.params.iter().map(|param| builder.param_view(param)).collect();
        Structs { enums: builder.enums.into_values().collect(), params }
    }
}

fn outer_ids<L: Output>(definitions: &Definitions) -> HashMap<(&str, Option<&str>), String> {
    let reserved = Reserved::new::<L>(Level::Module);
    let params: Vec<&str> = definitions.params.iter().map(|param| param.name.as_str()).collect();
    let param_ids = reserved.escape(&params, |_| false);
    let enums: Vec<(&str, &str)> =
        definitions.params.iter().flat_map(|param| enum_names(param).map(|name| (&*param.name, name))).collect();
    let mut taken: HashSet<&str> = param_ids.iter().map(String::as_str).collect();
    if L::MEMBERS_HIDE_TYPES {
        taken.extend(definitions.params.iter().flat_map(member_names));
        let members = definitions.enums().flat_map(|model| model.members.iter().chain(&model.aliases));
        taken.extend(members.map(|member| member.name.as_str()));
    }
    let joined: Vec<String> = enums.iter().map(|(param, name)| format!("{param}{name}")).collect();
    let enum_ids = reserved.escape(&joined.iter().map(String::as_str).collect::<Vec<_>>(), |id| taken.contains(id));
    let keys = params.iter().map(|&param| (param, None)).chain(enums.iter().map(|&(param, name)| (param, Some(name))));
    keys.zip(param_ids.into_iter().chain(enum_ids)).collect()
}

fn enum_names(param: &Param) -> impl Iterator<Item = &str> {
    param.fields.iter().filter_map(|field| field.enum_name.as_deref())
}

/// Fields, then constants, then enums.
fn member_names(param: &Param) -> impl Iterator<Item = &str> {
    let fields = param.fields.iter().map(|field| field.name.as_str());
    fields.chain(param.constants.iter().map(|constant| constant.name.as_str())).chain(enum_names(param))
}

impl<'a, L: Output> Builder<'a, L> {
    fn doc(&self, text: &str) -> Vec<String> {
        let lines = clean_lines(text);
        if lines.is_empty() { lines } else { (self.doc_style)(&lines) }
    }

    fn enum_view(&self, name: String, id: String, all: &[(&'a str, u32, &str)], first_alias: usize) -> EnumView<'a> {
        let escaped = self.in_enums.escape(&all.iter().map(|&(name, ..)| name).collect::<Vec<_>>(), |_| false);
        let (mut ids, mut members) = (HashMap::new(), Vec::with_capacity(all.len()));
        for (&(name, value, doc), id) in all.iter().zip(escaped) {
            let same_as = ids.get(&value).cloned();
            ids.entry(value).or_insert_with(|| id.clone());
            let is_alias = members.len() >= first_alias;
            members.push(MemberView { name, id, doc: self.doc(doc), value, is_alias, same_as });
        }
        EnumView { name, id, doc: Vec::new(), is_bits: false, mask: 0, members, ids }
    }

    fn param_view(&self, param: &'a Param) -> ParamView<'a> {
        let id = self.outer_ids[&(param.name.as_str(), None)].clone();
        let is_class_name = |name: &str| !L::MEMBER_MAY_BE_NAMED_AS_CLASS && name == id;
        let mut ids = self.in_params.escape(&member_names(param).collect::<Vec<_>>(), is_class_name).into_iter();
        let fields = param.fields.iter().zip(ids.by_ref()).map(|(field, id)| {
            let view = self.value_view(&field.name, id, &field.doc, field.ty, field.enum_key.as_deref(), field.default);
            ValueView { offset: field.offset, ..view }
        });
        let fields = fields.collect();
        let constants = param.constants.iter().zip(ids.by_ref());
        let constants = constants.map(|(c, id)| self.value_view(&c.name, id, &c.doc, c.ty, None, c.value)).collect();
        let enum_fields =
            param.fields.iter().filter_map(|field| field.enum_name.as_deref().zip(field.enum_key.as_deref()));
        let enums = enum_fields.zip(ids).map(|((name, key), id)| EnumUse {
            id,
            outer_id: self.outer_ids[&(param.name.as_str(), Some(name))].clone(),
            target: self.enums[key].id.clone(),
        });
        ParamView {
            name: &param.name,
            enums: enums.collect(),
            id,
            doc: self.doc(&param.doc),
            tag: format!("0x{:08X}", param.tag),
            size: param.size,
            packing: packing(param),
            constants,
            fields,
        }
    }

    fn value_view(
        &self,
        name: &'a str,
        id: String,
        doc: &str,
        kind: Type,
        enum_key: Option<&str>,
        value: Value,
    ) -> ValueView<'a> {
        let (ty, value) = match (enum_key.or((kind == Type::Dtype).then_some(DTYPE_ENUM)), value) {
            (Some(key), Value::Integer(number)) => {
                let EnumView { id, ids, .. } = &self.enums[key];
                let value = match ids.get(&(number as u32)) {
                    Some(member) => L::member(id, member),
                    None => L::combination(id, number),
                };
                (id.clone(), value)
            }
            _ => (L::scalar_type(kind).to_owned(), literal::<L>(kind, value)),
        };
        ValueView { name, id, doc: self.doc(doc), kind, ty, value, offset: 0, size: kind.size() }
    }
}

fn packing(param: &Param) -> String {
    let (mut codes, mut end) = (String::from("<I"), 0);
    for Field { ty, offset, size, .. } in &param.fields {
        codes.push_str(&"x".repeat(offset - end));
        codes.push(match ty {
            Type::Bool => 'B',
            Type::Int32 => 'i',
            Type::Uint64 => 'Q',
            Type::Float32 => 'f',
            Type::Float64 => 'd',
            Type::Uint32 | Type::Dtype | Type::Enum | Type::Bits => 'I',
        });
        end = offset + size;
    }
    codes + &"x".repeat(param.size - end)
}
