//! What a lock holds beyond PyTorch's form. A plain dataclass has none of it, and so keeps that form.

use indexmap::IndexMap;
use lockstep_python::repr_str;

use super::spelling::parse_value;
use crate::{Absence, Code, Field, Keys, Storage, Tag, UnknownKeys, Value};

/// By name. Each is a string, and a list or a tag is spelled as in Python.
pub(crate) type Facts = IndexMap<String, String>;

pub(super) const OF_TYPES: [&str; 8] =
    ["library", "layout", "tag_key", "tag", "unknown_keys", "reading", "mixins", "code"];
pub(super) const OF_FIELDS: [&str; 6] = ["key", "reads", "paths", "keys", "writing", "absent"];

fn facts<const N: usize>(names: [&str; N], values: [Option<String>; N]) -> Facts {
    names.into_iter().zip(values).filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| repr_str(item))).join(", "))
}

fn read_list(text: &str) -> Option<Vec<String>> {
    Some(parse_value(text)?.items()?.iter().map(Value::str).collect())
}

pub(super) fn of_storage(storage: &Storage) -> Facts {
    let code: Vec<_> = storage.code.iter().map(|code| format!("{} {}", code.name, code.digest)).collect();
    let values = [
        storage.library.clone(),
        storage.is_array.then(|| "array".to_owned()),
        storage.tag.as_ref().map(|tag| tag.key.clone()),
        storage.tag.as_ref().map(|tag| tag.value.repr()),
        (storage.unknown_keys != UnknownKeys::Ignore).then(|| storage.unknown_keys.word().to_owned()),
        storage.is_strict.then(|| "strict".to_owned()),
        (!storage.mixins.is_empty()).then(|| list(&storage.mixins)),
        (!code.is_empty()).then(|| list(&code)),
    ];
    facts(OF_TYPES, values)
}

pub(super) fn of_field(field: &Field) -> Facts {
    let Keys { written, read, paths, are_known, is_excluded } = &field.keys;
    let absent = match &field.absence {
        Absence::Refused | Absence::Default => None,
        Absence::Omitted => Some("omitted".to_owned()),
        Absence::Computed(digest) => Some(format!("computed {digest}")),
        Absence::Unknown(digest) => Some(format!("unknown {digest}")),
    };
    let values = [
        (*written != field.name).then(|| written.clone()),
        (read[..] != [written.clone()]).then(|| list(read)),
        (!paths.is_empty()).then(|| list(paths)),
        (!are_known).then(|| "unknown".to_owned()),
        is_excluded.then(|| "never".to_owned()),
        absent,
    ];
    facts(OF_FIELDS, values)
}

/// `None` if a fact is not in the form that is written.
pub(super) fn storage(facts: &Facts) -> Option<Storage> {
    let [library, layout, tag_key, tag, unknown_keys, reading, mixins, code] = OF_TYPES.map(|name| facts.get(name));
    let listed = |text: Option<&String>| text.map_or(Some(Vec::new()), |text| read_list(text));
    let code_of = |entry: String| {
        let (name, digest) = entry.rsplit_once(' ')?;
        Some(Code { name: name.to_owned(), reshapes: true, digest: digest.to_owned(), location: None })
    };
    let is_named = |choice: &UnknownKeys| unknown_keys.is_none_or(|word| word == choice.word());
    Some(Storage {
        library: library.cloned(),
        is_array: layout.is_some(),
        tag: match tag {
            Some(tag) => Some(Tag { key: tag_key?.clone(), value: parse_value(tag)? }),
            None => None,
        },
        unknown_keys: UnknownKeys::ALL.into_iter().find(is_named)?,
        is_strict: reading.is_some(),
        mixins: listed(mixins)?,
        code: listed(code)?.into_iter().map(code_of).collect::<Option<_>>()?,
    })
}

/// The same for the field `name`.
pub(super) fn field(facts: &Facts, name: &str, has_default: bool) -> Option<(Keys, Absence)> {
    let [key, reads, paths, keys, writing, absent] = OF_FIELDS.map(|name| facts.get(name));
    let written = key.map_or(name, String::as_str).to_owned();
    let keys = Keys {
        read: reads.map_or(Some(vec![written.clone()]), |text| read_list(text))?,
        written,
        paths: paths.map_or(Some(Vec::new()), |text| read_list(text))?,
        are_known: keys.is_none(),
        is_excluded: writing.is_some(),
    };
    let absence = match absent.map(|text| text.split_once(' ').unwrap_or((text, ""))) {
        None if has_default => Absence::Default,
        None => Absence::Refused,
        Some(("omitted", "")) => Absence::Omitted,
        Some(("computed", digest)) => Absence::Computed(digest.to_owned()),
        Some(("unknown", digest)) => Absence::Unknown(digest.to_owned()),
        Some(_) => return None,
    };
    Some((keys, absence))
}
