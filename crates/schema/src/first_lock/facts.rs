//! What a lock holds beyond PyTorch's form. A plain dataclass has none of it, and so keeps that form.

use indexmap::IndexMap;
use lockstep_core::repr::repr_str;
use lockstep_model::{Absence, Body, Definition, Field, Keys, Storage, Tag, UnknownKeys, Value};

use super::spelling::parse_value;
use crate::read::BASE_CLASS;
use crate::schema::ClassFacts;

/// By name. Each is a string, and a list or a tag is spelled as in Python.
pub(super) type Facts = IndexMap<String, String>;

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
    Some(parse_value(text)?.items()?.iter().map(Value::bare_text).collect())
}

pub(super) fn of_type(definition: &Definition, class: &ClassFacts) -> Facts {
    let storage = &definition.storage;
    let (bases, code): (Vec<_>, Vec<_>) = definition.all_code().partition(|code| code.kind == BASE_CLASS);
    let mut mixins = Vec::from_iter(bases.iter().map(|base| &base.name).filter(|_| definition.members().is_empty()));
    mixins.sort();
    // PyTorch's own tool writes none for a dataclass or an enum.
    let code = if class.library.is_some() || definition.body == Body::Opaque { code } else { Vec::new() };
    let code: Vec<_> = code.iter().map(|code| format!("{} {}", code.name, short_digest(&code.digest))).collect();
    let values = [
        class.library.map(str::to_owned),
        storage.is_array.then(|| "array".to_owned()),
        storage.tag.as_ref().map(|tag| tag.key.clone()),
        storage.tag.as_ref().map(|tag| tag.value.to_string()),
        (storage.unknown_keys != UnknownKeys::Ignore).then(|| storage.unknown_keys.word().to_owned()),
        class.is_strict.then(|| "strict".to_owned()),
        (!mixins.is_empty()).then(|| list(mixins)),
        (!code.is_empty()).then(|| list(&code)),
    ];
    facts(OF_TYPES, values)
}

/// One word for a digest, which may be an option with its value.
pub(super) fn short_digest(digest: &str) -> String {
    lockstep_core::sha256_hex(digest)[..16].to_owned()
}

/// Whether a digest is of the tokens of some code, as in releases that knew no other format. None is made today.
pub(super) fn is_of_tokens(digest: &str) -> bool {
    digest.len() == 12 && digest.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub(super) fn of_field(field: &Field) -> Facts {
    let Keys { written, read, paths, are_known, .. } = &field.keys;
    let absent = match &field.absence {
        Absence::Refused | Absence::Default { .. } => None,
        Absence::Omitted | Absence::Empty => Some("omitted".to_owned()),
        Absence::Computed(digest) => Some(format!("computed {digest}")),
        Absence::Unknown(digest) => Some(format!("unknown {digest}")),
    };
    let values = [
        (*written != field.name).then(|| written.clone()),
        (read[..] != [written.clone()]).then(|| list(read)),
        (!paths.is_empty()).then(|| list(paths)),
        (!are_known).then(|| "unknown".to_owned()),
        (field.is_read && !field.is_written()).then(|| "never".to_owned()),
        absent,
    ];
    facts(OF_FIELDS, values)
}

/// What a lock says of a type's storage.
#[derive(Default)]
pub(super) struct OfType {
    pub(super) storage: Storage,
    pub(super) has_library: bool,
    pub(super) is_strict: bool,
    pub(super) mixins: Vec<String>,
    /// Names and digests.
    pub(super) code: Vec<(String, String)>,
}

/// `None` if a fact is not in the form that is written.
pub(super) fn storage(facts: &Facts) -> Option<OfType> {
    let [library, layout, tag_key, tag, unknown_keys, reading, mixins, code] = OF_TYPES.map(|name| facts.get(name));
    let listed = |text: Option<&String>| text.map_or(Some(Vec::new()), |text| read_list(text));
    let code_of = |entry: String| entry.rsplit_once(' ').map(|(name, digest)| (name.to_owned(), digest.to_owned()));
    let is_named = |choice: &UnknownKeys| unknown_keys.is_none_or(|word| word == choice.word());
    let storage = Storage {
        is_array: layout.is_some(),
        tag: match tag {
            Some(tag) => Some(Tag { key: tag_key?.clone(), value: parse_value(tag)? }),
            None => None,
        },
        unknown_keys: [UnknownKeys::Ignore, UnknownKeys::Forbid, UnknownKeys::Keep].into_iter().find(is_named)?,
        ..Storage::default()
    };
    let code = listed(code)?.into_iter().map(code_of).collect::<Option<_>>()?;
    Some(OfType {
        storage,
        has_library: library.is_some(),
        is_strict: reading.is_some(),
        mixins: listed(mixins)?,
        code,
    })
}

/// The field `name`, but for its type and its default.
pub(super) fn field(facts: &Facts, name: &str) -> Option<Field> {
    let [key, reads, paths, keys, writing, absent] = OF_FIELDS.map(|name| facts.get(name));
    let mut field = Field::new(name, lockstep_model::Type::Any);
    field.keys = Keys::only(key.map_or(name, String::as_str));
    field.keys.read = reads.map_or(Some(field.keys.read), |text| read_list(text))?;
    field.keys.paths = paths.map_or(Some(Vec::new()), |text| read_list(text))?;
    field.keys.are_known = keys.is_none();
    if writing.is_some() {
        field.writing = lockstep_model::Writing::Never;
    }
    field.absence = match absent.map(|text| text.split_once(' ').unwrap_or((text, ""))) {
        None => Absence::Refused,
        Some(("omitted", "")) => Absence::Omitted,
        Some(("computed", digest)) => Absence::Computed(digest.to_owned()),
        Some(("unknown", digest)) => Absence::Unknown(digest.to_owned()),
        Some(_) => return None,
    };
    Some(field)
}
