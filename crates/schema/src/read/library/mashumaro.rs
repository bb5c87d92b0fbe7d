//! mashumaro.

use lockstep_model::{Effect, Keys, Pick, Reading, Scalar, Type, UnknownKeys, Writing, formats};
use lockstep_python::{ClassRef, Value};

use super::dataclass::DOCUMENTATION;
use super::{Library, Marks};
use crate::read::applied::Applied;
use crate::read::reader::{Options, Reader, Written};
use crate::read::record::{Declared, Model, Record, Style};
use crate::read::unknown::OptionTable;

const NAME: &str = "mashumaro";

const CONFIG: OptionTable = OptionTable {
    constants: &[
        "allow_deserialization_not_by_alias",
        "forbid_extra_keys",
        "omit_default",
        "omit_none",
        "serialize_by_alias",
    ],
    handled: &["aliases"],
    harmless: &[
        "allow_postponed_evaluation",
        "code_generation_options",
        "debug",
        "json_schema",
        "lazy_compilation",
        "sort_keys",
    ],
    bounded: &[
        ("dialect", Effect::Writes, "None"),
        ("discriminator", Effect::Writes, "None"),
        ("namedtuple_as_dict", Effect::Writes, "False"),
        ("serialization_strategy", Effect::Writes, "{}"),
    ],
};
const FIELD_OPTIONS: OptionTable = OptionTable {
    handled: &["alias"],
    harmless: DOCUMENTATION,
    bounded: &[
        ("deserialize", Effect::Converts, "None"),
        ("serialization_strategy", Effect::Writes, "None"),
        ("serialize", Effect::Writes, "'omit'"),
    ],
    ..OptionTable::EMPTY
};
const ENTRY_POINTS: &[(&str, Effect)] = &[
    ("__pre_deserialize__", Effect::Converts),
    ("__post_deserialize__", Effect::Checks),
    ("__pre_serialize__", Effect::Writes),
    ("__post_serialize__", Effect::Writes),
];

pub(super) struct Mashumaro;

impl Library for Mashumaro {
    fn packages(&self) -> &'static [&'static str] {
        &[NAME]
    }

    fn refine(&self, reader: &Reader<'_>, class: &ClassRef, record: &mut Record) {
        let is_ours = |metadata: &Written| reader.applied(metadata).name.package() == NAME;
        let has_mixin = reader.outside_bases(class).iter().any(|base| base.package() == NAME);
        if has_mixin || record.fields.iter().filter_map(|it| it.dataclass_metadata.as_ref()).any(is_ours) {
            record.library = Some(NAME);
            store(reader, Some(class), record);
        }
    }

    fn hold(&self, reader: &Reader<'_>, model: &Model, holder: Option<&Record>, record: &mut Record) -> bool {
        let has_our_config =
            |class: &ClassRef| match reader.project.member(&lockstep_python::Symbol::Class(class.clone()), "Config") {
                lockstep_python::Symbol::Class(config) => reader.derives_from(&config, NAME, &["BaseConfig"]),
                _ => false,
            };
        let is_ours =
            holder.map_or_else(|| model.as_class().is_some_and(has_our_config), |it| it.style.reader == Some(NAME));
        if is_ours {
            store(reader, model.as_class(), record);
        }
        is_ours
    }

    fn mark(&self, _: &Reader<'_>, item: &Applied, _: &mut Marks) -> bool {
        item.name.parts() == (NAME, "Alias")
    }

    fn entry_points(&self, reader: &str) -> &'static [(&'static str, Effect)] {
        if reader == NAME { ENTRY_POINTS } else { &[] }
    }
}

fn store(reader: &Reader<'_>, class: Option<&ClassRef>, record: &mut Record) {
    let lineage = class.map(|class| reader.lineage(class)).unwrap_or_default();
    let config = lineage.iter().find_map(|it| reader.nested_options(it, "Config")).unwrap_or_default();
    let aliases = config.get("aliases").map(|aliases| reader.mapping(aliases)).unwrap_or_default();
    let is_on = |name| reader.flag(&config, name) == Some(true);
    record.storage.code.extend(aliases.unread.iter().map(|unread| reader.hiding_option("aliases", unread)));
    record.storage.code.extend(reader.unknown_options(&config, &CONFIG));
    for field in &mut record.fields {
        let options = field.dataclass_metadata.as_ref().map(|metadata| reader.mapping(metadata)).unwrap_or_default();
        field.understand_metadata();
        field.code.extend(reader.unknown_options(&options, &FIELD_OPTIONS));
        if let Some(alias) = alias_of(reader, field, &options).as_ref().or(aliases.get(&field.name)) {
            set_keys(reader, field, alias);
            if is_on("allow_deserialization_not_by_alias") && !field.keys.read.contains(&field.name) {
                field.keys.read.push(field.name.clone());
            }
            field.settle_stored_keys(is_on("serialize_by_alias"));
        }
        field.writing = match (is_on("omit_none"), is_on("omit_default")) {
            _ if options.get("serialize").and_then(|it| reader.string(it)).as_deref() == Some("omit") => Writing::Never,
            (true, true) => Writing::Sometimes,
            (true, false) => Writing::UnlessNull,
            (false, true) => Writing::UnlessDefault,
            (false, false) => Writing::Always,
        };
    }
    if is_on("forbid_extra_keys") {
        record.storage.unknown_keys = UnknownKeys::Forbid;
    }
    let style = Style {
        read_as: vec![(Type::Scalar(Scalar::Duration), Type::Float.formatted(formats::SECONDS))],
        written_as: vec![(Type::Bytes, Type::Str.formatted(formats::BASE64_LINES))],
        ..Style::of(NAME, Pick::ExactThenFirst)
    };
    record.read_by(style, Reading::Coercing);
}

fn alias_of(reader: &Reader<'_>, field: &Declared, options: &Options) -> Option<Written> {
    options.get("alias").cloned().or_else(|| {
        let mut items = reader.wrapping(field.annotation.as_ref()?).metadata.into_iter().map(|it| reader.applied(&it));
        items.find(|item| item.name.parts() == (NAME, "Alias"))?.first("name")
    })
}

/// Of several aliases, the first is written.
fn set_keys(reader: &Reader<'_>, field: &mut Declared, alias: &Written) {
    match reader.value(alias).as_ref().and_then(Value::items) {
        Some(all @ [first, ..]) => {
            field.keys = Keys { read: all.iter().map(Value::str).collect(), ..Keys::only(&first.str()) }
        }
        _ => reader.set_key(field, "alias", alias),
    }
}
