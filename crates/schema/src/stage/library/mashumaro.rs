//! The keys that mashumaro gives to the fields of a dataclass.

use lockstep_python::ClassRef;

use super::Library;
use crate::stage::reader::{Options, Reader, Written};
use crate::stage::record::{Declared, Record};
use crate::{Code, Keys, Scalar, Type, UnknownKeys, Value};

const PACKAGE: &str = "mashumaro";
const HOOK_METHODS: [&str; 4] =
    ["__pre_deserialize__", "__post_deserialize__", "__pre_serialize__", "__post_serialize__"];
const HOOK_OPTIONS: [&str; 6] =
    ["serialize", "deserialize", "serialization_strategy", "dialect", "discriminator", "namedtuple_as_dict"];

pub(super) struct Mashumaro;

impl Library for Mashumaro {
    fn packages(&self) -> &'static [&'static str] {
        &[PACKAGE]
    }

    fn refine(&self, reader: &Reader<'_>, class: &ClassRef, record: &mut Record) {
        let is_ours = |metadata: &Written| reader.applied(metadata).name.package() == PACKAGE;
        let has_mixin = reader.outside_bases(class).iter().any(|base| base.package() == PACKAGE);
        if !has_mixin && !record.fields.iter().filter_map(|it| it.dataclass_metadata.as_ref()).any(is_ours) {
            return;
        }
        let config =
            reader.lineage(class).iter().find_map(|it| reader.nested_options(it, "Config")).unwrap_or_default();
        let aliases = config.get("aliases").map(|aliases| reader.mapping(aliases)).unwrap_or_default();
        let reads_names = reader.flag(&config, "allow_deserialization_not_by_alias") == Some(true);
        let code = &mut record.storage.code;
        code.extend(aliases.unread.iter().map(|unread| reader.code("aliases", unread, true)));
        code.extend(hooks(reader, &config, "Config"));
        code.extend(
            reader.hooks(class, PACKAGE, |_, method| HOOK_METHODS.contains(&method.name.as_str()).then_some(true)),
        );
        for field in &mut record.fields {
            let options =
                field.dataclass_metadata.as_ref().map(|metadata| reader.mapping(metadata)).unwrap_or_default();
            let alias = options.get("alias").cloned().or_else(|| annotated_alias(reader, field));
            if let Some(alias) = alias.as_ref().or(aliases.get(&field.name)) {
                field.keys = keys(reader, &field.name, alias, code);
                field
                    .keys
                    .read
                    .extend((reads_names && !field.keys.read.contains(&field.name)).then(|| field.name.clone()));
            }
            field.keys.is_excluded = options.get("serialize").and_then(|it| it.expr.as_str()) == Some("omit");
            code.extend(hooks(reader, &options, &field.name).filter(|_| !field.keys.is_excluded));
        }
        if reader.flag(&config, "forbid_extra_keys") == Some(true) {
            record.storage.unknown_keys = UnknownKeys::Forbid;
        }
        record.storage.library = Some(PACKAGE.to_owned());
        record.stored_as.push((Type::Scalar(Scalar::Timedelta), Type::Float.formatted("seconds")));
    }
}

fn hooks(reader: &Reader<'_>, options: &Options, name: &str) -> impl Iterator<Item = Code> {
    HOOK_OPTIONS.iter().filter_map(|hook| options.get(hook)).map(move |hook| reader.code(name, hook, true))
}

fn annotated_alias(reader: &Reader<'_>, field: &Declared) -> Option<Written> {
    let mut items = reader.wrapping(field.annotation.as_ref()?).metadata.into_iter().map(|it| reader.applied(&it));
    items.find(|item| item.name.parts() == (PACKAGE, "Alias"))?.first("name")
}

/// Of several aliases, the first is written.
fn keys(reader: &Reader<'_>, name: &str, alias: &Written, code: &mut Vec<Code>) -> Keys {
    match reader.value(alias).as_ref().and_then(Value::items) {
        Some(all @ [first, ..]) => Keys { read: all.iter().map(Value::str).collect(), ..Keys::only(&first.str()) },
        _ => reader.keys(name, alias, code),
    }
}
