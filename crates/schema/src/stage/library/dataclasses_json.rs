//! The keys that dataclasses-json gives to the fields of a dataclass.

use lockstep_python::{ClassRef, ExprKind};

use super::Library;
use super::case::rewrite;
use crate::stage::reader::{Name, Options, Reader, Written};
use crate::stage::record::{Declared, Record};
use crate::{Code, Keys, Scalar, Type, UnknownKeys};

const PACKAGE: &str = "dataclasses_json";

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
        for field in &mut record.fields {
            let mut options = options.clone();
            let own = field_options(reader, field).unwrap_or_default();
            // The class's letter case does not apply to a key that the field gives.
            options.entries.retain(|name, _| name != "letter_case" || own.get("field_name").is_none());
            options.extend(own);
            field.keys = keys(reader, &field.name, &options, &mut record.storage.code);
            let hooks = ["encoder", "decoder", "mm_field", "exclude"].into_iter().filter_map(|it| options.get(it));
            record.storage.code.extend(hooks.map(|hook| reader.code(&field.name, hook, true)));
        }
        let undefined = options.get("undefined").and_then(|it| word(reader, it)).map(|word| word.to_uppercase());
        record.storage.unknown_keys = match undefined.as_deref() {
            Some("RAISE") => UnknownKeys::Forbid,
            Some("INCLUDE") => UnknownKeys::Keep,
            _ => UnknownKeys::Ignore,
        };
        record.storage.library = Some("dataclasses-json".to_owned());
        record.stored_as.push((Type::Scalar(Scalar::Datetime), Type::Float.formatted("timestamp")));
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

fn keys(reader: &Reader<'_>, name: &str, options: &Options, code: &mut Vec<Code>) -> Keys {
    let keys = options.get("field_name").map_or_else(|| Keys::only(name), |key| reader.keys(name, key, code));
    let Some(case) = options.get("letter_case").filter(|_| keys.are_known) else { return keys };
    Keys::only(&match word(reader, case).as_deref() {
        Some("CAMEL" | "camelcase") => camel(&keys.written, char::to_ascii_lowercase),
        Some("PASCAL" | "pascalcase") => camel(&keys.written, char::to_ascii_uppercase),
        Some("SNAKE" | "snakecase") => snake(&keys.written),
        Some("KEBAB" | "spinalcase") => snake(&keys.written).replace('_', "-"),
        _ => {
            code.push(reader.code("letter_case", case, true));
            return Keys::unknown(name);
        }
    })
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
