//! msgspec's `Struct`.

use std::collections::BTreeMap;

use lockstep_python::ClassRef;

use super::case::{string_method, title};
use super::{COMMON_CONSTRAINTS, Library, Marks};
use crate::stage::applied::Applied;
use crate::stage::forms::Form;
use crate::stage::reader::{Name, Options, Reader, Written};
use crate::stage::record::{Declared, Fallback, Model, Record, merged};
use crate::{Code, Constraints, Keys, Tag, Type, UnknownKeys, Value};

const NAME: &str = "msgspec";

pub(super) struct Msgspec;

impl Library for Msgspec {
    fn packages(&self) -> &'static [&'static str] {
        &[NAME]
    }

    fn record(&self, reader: &Reader<'_>, model: &Model) -> Option<Record> {
        let class = model.as_class().filter(|class| reader.derives_from(class, NAME, &["Struct"]))?;
        let (parents, own) = (reader.inherited(class, NAME), reader.keywords(&class.module, &class.class.keywords));
        let is_keyword_only = reader.flag(&own, "kw_only") == Some(true);
        let mut options = Options::default();
        parents.iter().rev().for_each(|parent| options.extend(parent.options.clone()));
        options.extend(own);

        let mut code = Vec::from_iter(parents.iter().flat_map(|parent| parent.storage.code.clone()));
        let inherited = parents.iter().rev().flat_map(|parent| parent.fields.clone());
        let own_fields = reader.own_fields(class).into_iter();
        let mut fields =
            merged(inherited.chain(own_fields.map(|it| declare(reader, it, &options, is_keyword_only, &mut code))));
        fields.sort_by_key(|field| field.source.as_ref().is_some_and(|source| source.kw_only));

        let mut record = Record::of_library(NAME, fields);
        record.storage.tag = tag(reader, class, &options, &mut code);
        record.storage.is_array = reader.flag(&options, "array_like") == Some(true);
        if reader.flag(&options, "forbid_unknown_fields") == Some(true) {
            record.storage.unknown_keys = UnknownKeys::Forbid;
        }
        code.retain(|it| it.name != "__post_init__");
        code.extend(reader.hooks(class, NAME, |_, method| (method.name == "__post_init__").then_some(false)));
        record.storage.code = code;
        Some(Record { options, reinterpret: Some(with_arms_merged), ..record })
    }

    fn form(&self, name: &Name) -> Option<Form> {
        match name.parts() {
            (NAME, "UnsetType") => Some(Form::Simple(Type::Union(Vec::new()))),
            (NAME, "Raw") => Some(Form::Simple(Type::Any)),
            _ => None,
        }
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) {
        if item.name.parts() == (NAME, "Meta") {
            marks.constrain_by_keywords(reader, item, &COMMON_CONSTRAINTS);
            if let Some(is_aware) = reader.flag(&item.options, "tz") {
                let zone = if is_aware { "aware" } else { "naive" };
                marks.constraints.insert("timezone".to_owned(), Value::Str(zone.to_owned()));
            }
        }
    }
}

/// A union has one set of constraints for each type, so all that its arms of that type state must hold.
fn with_arms_merged(ty: Type) -> Type {
    let Type::Union(arms) = &ty else { return ty };
    let mut merged = BTreeMap::<_, Constraints>::new();
    arms.iter().map(Type::unconstrained).for_each(|(bare, own)| merged.entry(bare).or_default().extend(own.clone()));
    Type::union(merged.into_iter().map(|(bare, constraints)| bare.clone().constrained(constraints)))
}

/// `rename` applies only to the fields that a class declares itself.
fn declare(
    reader: &Reader<'_>,
    mut field: Declared,
    options: &Options,
    is_keyword_only: bool,
    code: &mut Vec<Code>,
) -> Declared {
    field.source.iter_mut().for_each(|source| source.kw_only = is_keyword_only);
    let assigned = field.assigned();
    let call = assigned.as_ref().map(|it| reader.applied(it)).filter(|it| it.name.parts() == (NAME, "field"));
    let option = |name| call.as_ref()?.options.entries.get(name).cloned();
    let default = if call.is_some() { option("default") } else { assigned };
    field.fallback = match (default, option("default_factory")) {
        (_, Some(factory)) => Fallback::factory(factory),
        (Some(default), None) => match reader.name(&default.module, &default.expr).parts() {
            (NAME, "UNSET") => Fallback::Omitted,
            (NAME, "NODEFAULT") => Fallback::Required,
            _ => Fallback::value(default),
        },
        (None, None) => Fallback::Required,
    };
    field.keys = match (call.as_ref().and_then(|call| call.options.get("name")), options.get("rename")) {
        (Some(key), _) => reader.keys(&field.name, key, code),
        (None, Some(rename)) => renamed(reader, &field.name, rename).map(|key| Keys::only(&key)).unwrap_or_else(|| {
            code.push(reader.code("rename", rename, true));
            Keys::unknown(&field.name)
        }),
        (None, None) => field.keys,
    };
    field
}

fn renamed(reader: &Reader<'_>, name: &str, rename: &Written) -> Option<String> {
    if let Some(method) = string_method(&reader.name(&rename.module, &rename.expr).0) {
        return Some(method(name));
    }
    let words = || name.split('_').filter(|word| !word.is_empty());
    let underscores = &name[..name.len() - name.trim_start_matches('_').len()];
    match reader.value(rename)? {
        Value::Dict(keys) => {
            Some(keys.iter().find(|(it, _)| it.str() == name).map_or(name.to_owned(), |it| it.1.str()))
        }
        style => Some(match style.str().as_str() {
            "lower" => name.to_lowercase(),
            "upper" => name.to_uppercase(),
            "kebab" => name.trim_matches('_').replace('_', "-"),
            "pascal" => underscores.to_owned() + &String::from_iter(words().map(title)),
            "camel" => format!("{underscores}{}", words().next()?) + &String::from_iter(words().skip(1).map(title)),
            _ => return None,
        }),
    }
}

fn tag(reader: &Reader<'_>, class: &ClassRef, options: &Options, code: &mut Vec<Code>) -> Option<Tag> {
    let (tag, key, name) = (options.get("tag"), options.get("tag_field"), &class.class.qualname);
    tag.or(key)?;
    let value = match tag.map(|tag| (tag, reader.value(tag))) {
        Some((_, Some(Value::Bool(false)))) => return None,
        None | Some((_, Some(Value::Bool(true)))) => Value::Str(name.clone()),
        Some((_, Some(value))) => value,
        Some((function, None)) => match string_method(&reader.name(&function.module, &function.expr).0) {
            Some(method) => Value::Str(method(name)),
            None => {
                code.push(reader.code("tag", function, true));
                Value::Str(format!("tag({name})"))
            }
        },
    };
    Some(Tag { key: key.map_or("type".to_owned(), |key| reader.keys("tag_field", key, code).written), value })
}
