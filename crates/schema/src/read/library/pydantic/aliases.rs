//! The keys that pydantic writes and reads: aliases of every kind, and the standard alias generators.

use lockstep_model::{Code, Keys};
use lockstep_python::Value;
use lockstep_python::eval::title;

use super::NAME;
use crate::read::library::naming::rewrite;
use crate::read::reader::{Name, Options, Reader, Written};

const WRITTEN: &str = "serialization_alias";
const READ: &str = "validation_alias";

/// The options of one `Field(...)`, in which `alias` has become the two aliases that it stands for.
pub(super) fn spelled_out(mut options: Options) -> Options {
    for name in [WRITTEN, READ] {
        if let Some(alias) = options.get(name).or(options.get("alias")).cloned() {
            options.entries.insert(name.to_owned(), alias);
        }
    }
    options
}

/// `field` holds the options of its `Field(...)`s, and `config` those of its class.
pub(super) fn keys(reader: &Reader<'_>, name: &str, field: &Options, config: &Options, code: &mut Vec<Code>) -> Keys {
    let generator = config.get("alias_generator");
    let priority = field.get("alias_priority").and_then(|it| reader.value(it));
    let yields = generator.is_some() && matches!(priority, Some(Value::Int(..=1)));
    let listed = listed_alias(reader, name, config);
    let mut keys = Keys::only(name);
    for side in [WRITTEN, READ] {
        let (cause, found) = match (field.get(side).or(listed.as_ref()).filter(|_| !yields), generator) {
            (Some(alias), _) => (alias, places(reader, alias)),
            (None, Some(generator)) => {
                (generator, generate(reader, generator, side, name).map(|key| (vec![key], vec![])))
            }
            (None, None) => continue,
        };
        match (side, found) {
            (READ, Some((read, paths))) => (keys.read, keys.paths) = (read, paths),
            (_, Some((mut written, _))) => keys.written = written.pop().unwrap_or(keys.written),
            (_, None) => {
                let is_generator = generator.is_some_and(|it| std::ptr::eq(it, cause));
                code.push(reader.hiding_option(if is_generator { "alias_generator" } else { "alias" }, cause));
                return Keys::unknown(name);
            }
        }
    }
    let by_name = ["validate_by_name", "populate_by_name", "allow_population_by_field_name"];
    if reader.flag(config, "validate_by_alias") == Some(false) {
        (keys.read, keys.paths) = (vec![name.to_owned()], Vec::new());
    } else if by_name.iter().find_map(|it| reader.flag(config, it)) == Some(true) && !keys.read.contains(&name.into()) {
        keys.read.push(name.to_owned());
    }
    keys
}

/// An alias in pydantic 1's `Config.fields`.
fn listed_alias(reader: &Reader<'_>, name: &str, config: &Options) -> Option<Written> {
    let entry = reader.mapping(config.get("fields")?).get(name)?.clone();
    reader.string(&entry).map(|_| entry.clone()).or_else(|| reader.mapping(&entry).get("alias").cloned())
}

/// Whether pydantic 1's `Config.fields` says nothing else that matters.
pub(super) fn has_only_aliases(reader: &Reader<'_>, listed: &Written) -> bool {
    let is_alias = |entry: &Written| {
        let options = reader.mapping(entry);
        let is_known = |name: &String| name == "alias" || super::options::FIELD.harmless.contains(&name.as_str());
        reader.string(entry).is_some() || (options.unread.is_empty() && options.entries.keys().all(is_known))
    };
    let all = reader.mapping(listed);
    all.unread.is_empty() && all.entries.values().all(is_alias)
}

/// The keys, and the paths into other values, that a string, an `AliasPath` or an `AliasChoices` names.
fn places(reader: &Reader<'_>, alias: &Written) -> Option<(Vec<String>, Vec<String>)> {
    let whole = reader.applied(alias);
    let choices =
        if whole.name.parts() == (NAME, "AliasChoices") { whole.arguments().collect() } else { vec![alias.clone()] };
    let (mut keys, mut paths) = (Vec::new(), Vec::new());
    for choice in &choices {
        let path = reader.applied(choice);
        if path.name.parts() != (NAME, "AliasPath") {
            keys.push(reader.string(choice)?);
            continue;
        }
        let steps = path.arguments().map(|step| Some(reader.value(&step)?.str())).collect::<Option<Vec<_>>>()?;
        if steps.len() == 1 { keys.extend(steps) } else { paths.push(steps.join(".")) }
    }
    Some((keys, paths))
}

/// `None` if the generator cannot be worked out.
fn generate(reader: &Reader<'_>, generator: &Written, side: &str, name: &str) -> Option<String> {
    let call = reader.applied(generator);
    if call.name.parts() != (NAME, "AliasGenerator") {
        return reader.apply_to_name(generator, name);
    }
    let by_position = call.arguments().nth(if side == READ { 1 } else { 2 });
    match call.options.get(side).cloned().or(by_position).or_else(|| call.first("alias")) {
        Some(chosen) => reader.apply_to_name(&chosen, name),
        None => Some(name.to_owned()),
    }
}

pub(super) fn standard_generator(name: &Name) -> Option<fn(&str) -> String> {
    match name.parts() {
        // pydantic 1 has another function of this name there.
        (NAME, "to_camel") if !name.0.contains(".utils.") => Some(to_camel),
        (NAME, "to_pascal") => Some(to_pascal),
        (NAME, "to_snake") => Some(to_snake),
        _ => None,
    }
}

fn to_pascal(name: &str) -> String {
    rewrite(&title(name), |[before, c, after], out| {
        let joins =
            c == '_' && before.is_ascii_alphanumeric() && (after.is_ascii_uppercase() || after.is_ascii_digit());
        out.extend((!joins).then_some(c));
    })
}

fn to_camel(name: &str) -> String {
    let has_letter_after_digit =
        name.as_bytes().windows(2).any(|it| it[0].is_ascii_digit() && it[1].is_ascii_lowercase());
    let is_one_word =
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_one_word && !has_letter_after_digit {
        return name.to_owned();
    }
    let mut camel = to_pascal(name);
    let first = camel.len() - camel.trim_start_matches('_').len();
    if let Some(letter) = camel.get_mut(first..=first) {
        letter.make_ascii_lowercase();
    }
    camel
}

fn to_snake(name: &str) -> String {
    let split = rewrite(name, |[before, c, after], out| {
        let ends_capitals = before.is_ascii_uppercase() && after.is_ascii_lowercase();
        let starts_word =
            c.is_ascii_uppercase() && (ends_capitals || before.is_ascii_lowercase() || before.is_ascii_digit());
        out.extend((starts_word || (c.is_ascii_digit() && before.is_ascii_lowercase())).then_some('_'));
        out.push(c);
    });
    split.to_lowercase()
}
