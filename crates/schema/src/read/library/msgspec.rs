//! msgspec's `Struct`.

use std::collections::HashMap;

use lockstep_model::{Code, Constraint, Constraints, Effect, Keys, Pick, Reading, Tag, Type, UnknownKeys, Writing};
use lockstep_python::eval::title;
use lockstep_python::{ClassRef, Value};

use super::Library;
use super::marks::{COMMON_CONSTRAINTS, Marks, pythons_pattern};
use crate::read::applied::Applied;
use crate::read::forms::Form;
use crate::read::reader::{Name, Options, Reader, Written};
use crate::read::record::{Declared, Fallback, Model, Record, Style, merged};
use crate::read::unknown::OptionTable;
use crate::values;

const NAME: &str = "msgspec";

const STRUCT_OPTIONS: OptionTable = OptionTable {
    constants: &["array_like", "forbid_unknown_fields", "kw_only", "omit_defaults", "tag_field"],
    handled: &["rename", "tag"],
    harmless: &["cache_hash", "dict", "eq", "frozen", "gc", "order", "repr_omit_defaults", "weakref"],
    ..OptionTable::EMPTY
};
const FIELD_OPTIONS: OptionTable =
    OptionTable { handled: &["default", "default_factory", "name"], ..OptionTable::EMPTY };
const META_OPTIONS: OptionTable = OptionTable {
    constants: &["tz"],
    handled: &COMMON_CONSTRAINTS,
    harmless: &["description", "examples", "extra", "extra_json_schema", "title"],
    ..OptionTable::EMPTY
};
const DECODER_OPTIONS: OptionTable = OptionTable {
    handled: &["type"],
    harmless: &["strict"],
    bounded: &[("dec_hook", Effect::Converts, "None")],
    ..OptionTable::EMPTY
};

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
        for parent in parents.iter().rev() {
            options.extend(parent.options.clone());
        }
        options.extend(own);

        let inherited: Vec<_> = parents.iter().rev().flat_map(|parent| parent.fields.clone()).collect();
        let inherited_keys: HashMap<_, _> = inherited.iter().map(|field| (&field.name, &field.keys)).collect();
        let mut exceeds_format_1 = parents.iter().any(|parent| parent.exceeds_format_1);
        let mut own_fields = reader.own_fields(class);
        for field in &mut own_fields {
            // A field that is declared again keeps its key, unless the class gives it another.
            if !declare(reader, field, &options, is_keyword_only)
                && let Some(&keys) = inherited_keys.get(&field.name).filter(|keys| ***keys != field.keys)
            {
                (field.keys, exceeds_format_1) = (keys.clone(), true);
            }
        }
        let mut fields = merged(inherited.iter().cloned().chain(own_fields));
        fields.sort_by_key(|field| field.source.as_ref().is_some_and(|source| source.kw_only));
        let is_on = |name| reader.flag(&options, name) == Some(true);
        for field in &mut fields {
            field.writing = if is_on("omit_defaults") { Writing::UnlessDefault } else { Writing::Always };
        }

        let mut record = Record::of_library(NAME, fields);
        record.storage.code = reader.unknown_options(&options, &STRUCT_OPTIONS);
        record.storage.tag = tag(reader, class, &options, &mut record.storage.code);
        record.storage.is_array = is_on("array_like");
        if is_on("forbid_unknown_fields") {
            record.storage.unknown_keys = UnknownKeys::Forbid;
        }
        record.read_by(style(), Reading::Exact);
        Some(Record { options, exceeds_format_1, ..record })
    }

    fn hold(&self, _: &Reader<'_>, _: &Model, holder: Option<&Record>, record: &mut Record) -> bool {
        let is_ours = holder.is_some_and(|holder| holder.style.reader == Some(NAME));
        if is_ours {
            record.read_by(style(), Reading::Exact);
            // It sets the attributes itself, and does not call `__init__`.
            for field in &mut record.fields {
                field.is_read = true;
            }
        }
        is_ours
    }

    fn form(&self, name: &Name) -> Option<Form> {
        match name.parts() {
            (NAME, "UnsetType") => {
                Some(Form::Simple(Type::Union(lockstep_model::Union { arms: Vec::new(), pick: Pick::Best })))
            }
            (NAME, "Raw") => Some(Form::Simple(Type::Any)),
            _ => None,
        }
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) -> bool {
        if item.name.parts() != (NAME, "Meta") {
            return false;
        }
        marks.constrain_by_keywords(reader, item, &COMMON_CONSTRAINTS);
        marks.constraints.extend(item.options.get("pattern").and_then(|it| reader.string(it)).map(pythons_pattern));
        marks.constraints.extend(reader.flag(&item.options, "tz").map(Constraint::HasZone));
        marks.code.extend(reader.unknown_options(&item.options, &META_OPTIONS));
        true
    }

    fn adapter(&self, reader: &Reader<'_>, call: &Applied) -> Option<(Written, Record)> {
        let ty = call.first("type").filter(|_| call.name.parts() == (NAME, "Decoder"))?;
        let mut record = Record::default();
        record.storage.code = reader.unknown_options(&call.options, &DECODER_OPTIONS);
        record.read_by(style(), Reading::Exact);
        Some((ty, record))
    }
}

fn style() -> Style {
    Style { reinterpret: Some(with_arms_merged), only_marks_of: Some(NAME), ..Style::of(NAME, Pick::Kind) }
}

/// A union has one set of constraints for each type, so all that its arms of that type state must hold.
fn with_arms_merged(ty: Type) -> Type {
    let Type::Union(union) = &ty else { return ty };
    let (mut places, mut merged) = (std::collections::BTreeMap::new(), Vec::<(&Type, Constraints)>::new());
    for (bare, own) in union.arms.iter().map(Type::unconstrained) {
        let place = *places.entry(bare).or_insert(merged.len());
        if place == merged.len() {
            merged.push((bare, Constraints::NONE));
        }
        merged[place].1.extend(own.iter().cloned());
    }
    Type::union_picking(merged.into_iter().map(|(bare, limits)| bare.clone().constrained(&limits)), union.pick.clone())
}

/// Says whether the class gives the field a key. `rename` applies only to the fields that a class declares itself.
fn declare(reader: &Reader<'_>, field: &mut Declared, options: &Options, is_keyword_only: bool) -> bool {
    if let Some(source) = &mut field.source {
        source.kw_only = is_keyword_only;
    }
    let assigned = field.assigned();
    let call = assigned.as_ref().map(|it| reader.applied(it)).filter(|it| it.name.parts() == (NAME, "field"));
    let option = |name| call.as_ref()?.options.entries.get(name).cloned();
    let default = if call.is_some() { option("default") } else { assigned };
    field.code.extend(call.iter().flat_map(|call| reader.unknown_options(&call.options, &FIELD_OPTIONS)));
    field.fallback = match (default, option("default_factory")) {
        (_, Some(factory)) => Fallback::factory(factory),
        (Some(default), None) => match reader.name(&default.module, &default.expr).parts() {
            (NAME, "UNSET") => Fallback::Omitted,
            (NAME, "NODEFAULT") => Fallback::Required,
            _ => Fallback::value(default),
        },
        (None, None) => Fallback::Required,
    };
    match (call.as_ref().and_then(|call| call.options.get("name")), options.get("rename")) {
        (Some(key), _) => reader.set_key(field, "name", key),
        (None, Some(rename)) => {
            field.keys = renamed(reader, &field.name, rename).map(|key| Keys::only(&key)).unwrap_or_else(|| {
                field.code.push(reader.hiding_option("rename", rename));
                Keys::unknown(&field.name)
            });
        }
        (None, None) => return false,
    }
    true
}

fn renamed(reader: &Reader<'_>, name: &str, rename: &Written) -> Option<String> {
    let Some(value) = reader.value(rename) else { return reader.apply_to_name(rename, name) };
    let words = || name.split('_').filter(|word| !word.is_empty());
    let underscores = &name[..name.len() - name.trim_start_matches('_').len()];
    match value {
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
        Some((function, None)) => Value::Str(reader.apply_to_name(function, name).unwrap_or_else(|| {
            code.push(reader.hiding_option("tag", function));
            format!("tag({name})")
        })),
    };
    let key = key.map_or(Some("type".to_owned()), |key| reader.string(key)).unwrap_or("tag_field".to_owned());
    Some(Tag { key, value: values::stored(&value) })
}
