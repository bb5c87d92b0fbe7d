//! dataclasses-json.

use lockstep_model::{Effect, Keys, Pick, Reading, Scalar, Type, UnknownKeys, Writing, formats};
use lockstep_python::{ClassRef, ExprKind};

use super::Library;
use super::dataclass::DOCUMENTATION;
use super::naming::rewrite;
use crate::read::reader::{Name, Options, Reader, Written};
use crate::read::record::{Declared, Model, Record, Style};
use crate::read::unknown::{OptionTable, hiding};

const PACKAGE: &str = "dataclasses_json";

const NAME: &str = "dataclasses-json";

const OPTIONS: OptionTable = OptionTable {
    handled: &["exclude", "field_name", "letter_case", "undefined"],
    harmless: DOCUMENTATION,
    bounded: &[("decoder", Effect::Converts, "None"), ("encoder", Effect::Writes, "None")],
    ..OptionTable::EMPTY
};
const FIELD_OPTIONS: OptionTable = OptionTable { handled: &["exclude", "field_name", "letter_case"], ..OPTIONS };
const ENTRY_POINTS: &[(&str, Effect)] = &[
    ("from_dict", Effect::Converts),
    ("from_json", Effect::Converts),
    ("to_dict", Effect::Unknown),
    ("to_json", Effect::Unknown),
];

pub(super) struct DataclassesJson;

impl Library for DataclassesJson {
    fn packages(&self) -> &'static [&'static str] {
        &[PACKAGE]
    }

    fn refine(&self, reader: &Reader<'_>, class: &ClassRef, record: &mut Record) {
        let own = class_options(reader, class);
        let is_used = own.is_some() || record.fields.iter().any(|field| field_options(reader, field).is_some());
        if !is_used {
            return;
        }
        let options = own.unwrap_or_default();
        record
            .fields
            .retain(|field| field.annotation.as_ref().is_none_or(|it| it.expr.last_name() != Some("CatchAll")));
        record.storage.code.extend(reader.unknown_options(&options, &OPTIONS));
        for field in &mut record.fields {
            let own = field_options(reader, field);
            if let Some(own) = &own {
                field.understand_metadata();
                field.code.extend(reader.unknown_options(own, &FIELD_OPTIONS));
            }
            let (mut options, own) = (options.clone(), own.unwrap_or_default());
            // The class's letter case does not apply to a key that the field gives.
            options.entries.retain(|name, _| name != "letter_case" || own.get("field_name").is_none());
            options.extend(own);
            set_keys(reader, field, &options);
            set_writing(reader, field, &options);
            record.exceeds_format_1 |= field.keys.read.len() > 1;
        }
        if let Some(undefined) = options.get("undefined") {
            match word(reader, undefined).map(|word| word.to_uppercase()).as_deref() {
                Some("RAISE") => record.storage.unknown_keys = UnknownKeys::Forbid,
                Some("INCLUDE") => record.storage.unknown_keys = UnknownKeys::Keep,
                Some("EXCLUDE") => {}
                _ => record.storage.code.push(reader.hiding_option("undefined", undefined)),
            }
        }
        record.library = Some(NAME);
        record.read_by(style(), Reading::Unchecked);
    }

    fn hold(&self, _: &Reader<'_>, _: &Model, holder: Option<&Record>, record: &mut Record) -> bool {
        let is_ours = holder.is_some_and(|holder| holder.style.reader == Some(NAME));
        if is_ours {
            record.read_by(style(), Reading::Unchecked);
        }
        is_ours
    }

    fn entry_points(&self, reader: &str) -> &'static [(&'static str, Effect)] {
        if reader == NAME { ENTRY_POINTS } else { &[] }
    }
}

fn style() -> Style {
    Style {
        read_as: vec![(Type::Scalar(Scalar::Datetime), Type::Float.formatted(formats::TIMESTAMP))],
        written_as: vec![(Type::Bytes, Type::List(Box::new(Type::Int)))],
        ..Style::of(NAME, Pick::ExactThenFirst)
    }
}

fn set_writing(reader: &Reader<'_>, field: &mut Declared, options: &Options) {
    let Some(exclude) = options.get("exclude") else { return };
    match word(reader, exclude).as_deref() {
        Some("ALWAYS") => field.writing = Writing::Never,
        Some("NEVER") => {}
        _ => {
            field.writing = Writing::Sometimes;
            field.code.push(hiding(reader.option_code("exclude", Effect::Writes, exclude), false));
        }
    }
}

/// `None` if neither the class nor an ancestor has the decorator or the mixin.
fn class_options(reader: &Reader<'_>, class: &ClassRef) -> Option<Options> {
    let mut found = reader.derives_from(class, PACKAGE, &["DataClassJsonMixin"]).then(Options::default);
    for owner in reader.lineage(class).iter().rev() {
        let decorators = reader.project.decorators(owner);
        let decorator = decorators.iter().find(|it| Name::of(&it.target).parts() == (PACKAGE, "dataclass_json"));
        let attribute = reader.project.own_value(owner, "dataclass_json_config").map(|value| match value.kind {
            ExprKind::Subscript(config, _) => reader.mapping(&Written::new(&owner.module, &config)),
            _ => reader.mapping(&Written::new(&owner.module, &value)),
        });
        // Options replace the inherited ones as a whole.
        for options in attribute.into_iter().chain(decorator.map(|it| reader.decorator_options(it))) {
            found = found.filter(|_| options.entries.is_empty()).or(Some(options));
        }
    }
    found
}

fn field_options(reader: &Reader<'_>, field: &Declared) -> Option<Options> {
    let metadata = field.dataclass_metadata.clone()?;
    let mut is_ours = reader.applied(&metadata).name.package() == PACKAGE;
    metadata.expr.for_each_child(|part| is_ours |= reader.name(&metadata.module, part).package() == PACKAGE);
    let options = reader.mapping(&metadata);
    options.get(PACKAGE).map(|inner| reader.mapping(inner)).or(is_ours.then_some(options))
}

/// A string, or the last name of one of the library's members.
fn word(reader: &Reader<'_>, written: &Written) -> Option<String> {
    let name = reader.name(&written.module, &written.expr);
    reader.string(written).or_else(|| (name.package() == PACKAGE).then(|| name.last().to_owned()))
}

fn set_keys(reader: &Reader<'_>, field: &mut Declared, options: &Options) {
    if let Some(key) = options.get("field_name") {
        reader.set_key(field, "field_name", key);
    }
    if let Some(case) = options.get("letter_case").filter(|_| field.keys.are_known) {
        let key = &field.keys.written;
        let cased = match word(reader, case).as_deref() {
            Some("CAMEL" | "camelcase") => Some(camel(key, char::to_ascii_lowercase)),
            Some("PASCAL" | "pascalcase") => Some(camel(key, char::to_ascii_uppercase)),
            Some("SNAKE" | "snakecase") => Some(snake(key)),
            Some("KEBAB" | "spinalcase") => Some(snake(key).replace('_', "-")),
            _ => reader.apply_to_name(case, key),
        };
        field.keys = cased.map(|key| Keys::only(&key)).unwrap_or_else(|| {
            field.code.push(reader.hiding_option("letter_case", case));
            Keys::unknown(&field.name)
        });
    }
    // A key that it cannot map back is taken for the name of a field.
    if field.keys.written != field.name {
        field.keys.read.push(field.name.clone());
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '-' | '_' | '.' | ' ')
}

fn camel(name: &str, first: fn(&char) -> char) -> String {
    let mut chars = name.strip_prefix(is_separator).unwrap_or(name).chars();
    let joins = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let head = String::from_iter(chars.next().as_ref().map(first));
    head + &rewrite(chars.as_str(), |[before, c, after], out| {
        if !(is_separator(c) && joins(after)) {
            out.push(if is_separator(before) { c.to_ascii_uppercase() } else { c });
        }
    })
}

fn snake(name: &str) -> String {
    rewrite(name, |[before, c, _], out| {
        out.extend((before != '\0' && (c.is_ascii_uppercase() || c.is_ascii_digit())).then_some('_'));
        out.push(if is_separator(c) { '_' } else { c.to_ascii_lowercase() });
    })
}
