//! `typing.TypedDict`, as a class or a call.

use lockstep_model::{Effect, Reading, UnknownKeys};
use lockstep_python::ClassRef;

use super::Library;
use crate::read::reader::{Options, Reader};
use crate::read::record::{Built, Declared, Fallback, Model, Record, merged};
use crate::read::unknown::OptionTable;

const NAME: &str = "TypedDict";
const OPTIONS: OptionTable = OptionTable {
    constants: &["closed", "total"],
    bounded: &[("extra_items", Effect::Checks, "None")],
    ..OptionTable::EMPTY
};

pub(super) struct TypedDict;

impl Library for TypedDict {
    fn record(&self, reader: &Reader<'_>, model: &Model) -> Option<Record> {
        match model {
            Model::Class(class) => of_class(reader, class),
            Model::Built(built) => of_call(reader, built),
        }
    }
}

fn of_class(reader: &Reader<'_>, class: &ClassRef) -> Option<Record> {
    let parents = reader.inherited(class, NAME);
    if parents.is_empty() && !reader.derives_from(class, "typing", &[NAME]) {
        return None;
    }
    let options = reader.keywords(&class.module, &class.class.keywords);
    let mut record = of_own_keys(reader, reader.own_fields(class), &options);
    record.fields = merged(parents.iter().flat_map(|parent| parent.fields.clone()).chain(record.fields));
    if record.storage.unknown_keys == UnknownKeys::Ignore {
        record.storage.code.extend(parents.iter().take(1).flat_map(|parent| parent.storage.code.clone()));
        record.storage.unknown_keys = parents.first().map_or(UnknownKeys::Ignore, |it| it.storage.unknown_keys);
    }
    Some(record)
}

fn of_call(reader: &Reader<'_>, built: &Built) -> Option<Record> {
    let call = Some(reader.applied(&built.call)).filter(|call| call.name.parts() == ("typing", NAME))?;
    let keys = Some(reader.mapping(&call.arguments().nth(1)?)).filter(|keys| keys.unread.is_empty())?;
    let fields = keys.entries.into_iter().map(|(key, ty)| Declared::new(&key, ty.location(), Some(ty)));
    Some(of_own_keys(reader, fields.collect(), &call.options))
}

/// `total` applies only to the keys that are written beside it.
fn of_own_keys(reader: &Reader<'_>, mut fields: Vec<Declared>, options: &Options) -> Record {
    let is_total = reader.flag(options, "total").unwrap_or(true);
    for field in &mut fields {
        let qualifiers = field.annotation.as_ref().map(|it| reader.wrapping(it).qualifiers).unwrap_or_default();
        let has = |name: &str| qualifiers.iter().any(|qualifier| qualifier == name);
        let is_required = has("Required") || (is_total && !has("NotRequired"));
        field.fallback = if is_required { Fallback::Required } else { Fallback::Omitted };
    }
    let mut record = Record::of_library(NAME, fields);
    (record.is_plain_map, record.storage.reading) = (true, Reading::Unchecked);
    record.storage.code = reader.unknown_options(options, &OPTIONS);
    if reader.flag(options, "closed") == Some(true) {
        record.storage.unknown_keys = UnknownKeys::Forbid;
    } else if options.get("extra_items").is_some() {
        record.storage.unknown_keys = UnknownKeys::Keep;
    }
    record
}
