//! The methods that pydantic calls: validators, serializers and computed fields.

use indexmap::IndexMap;
use lockstep_model::{Effect, Writing};
use lockstep_python::{Binding, ClassRef, Function, Module, Piece};

use super::{NAME, aliases, options};
use crate::read::applied::Applied;
use crate::read::hooks::Hook;
use crate::read::reader::{Name, Options, Reader, Written};
use crate::read::record::Declared;
use crate::read::unknown::{self, SERIALIZER, VALIDATOR, hiding};

const OF_FIELDS: [&str; 3] = ["field_validator", "validator", "field_serializer"];
const OF_MODELS: [&str; 3] = ["model_validator", "root_validator", "model_serializer"];

/// The methods that a model may override to read or write in its own way.
pub(super) const ENTRY_POINTS: &[(&str, Effect)] = &[
    ("model_post_init", Effect::Checks),
    ("__pydantic_init_subclass__", Effect::Unknown),
    ("__pydantic_on_complete__", Effect::Unknown),
    ("model_validate", Effect::Converts),
    ("model_validate_json", Effect::Converts),
    ("parse_obj", Effect::Converts),
    ("parse_raw", Effect::Converts),
    ("model_dump", Effect::Unknown),
    ("model_dump_json", Effect::Unknown),
    ("dict", Effect::Unknown),
    ("json", Effect::Unknown),
];

pub(super) fn makes_hooks(name: &Name) -> bool {
    name.package() == NAME && OF_FIELDS.iter().chain(&OF_MODELS).chain(&["computed_field"]).any(|it| *it == name.last())
}

pub(super) fn hook(reader: &Reader<'_>, module: &Module, method: &Function, decorator: &Applied) -> Option<Hook> {
    let name = Some(decorator.name.last()).filter(|last| makes_hooks(&decorator.name) && *last != "computed_field")?;
    let options = &decorator.options;
    let mode = options.get("mode").map(|mode| reader.string(mode));
    let mut hook = match name.ends_with("serializer") {
        true => Hook::of_method(SERIALIZER, Effect::Writes, module, method),
        false if mode.flatten().is_some_and(|mode| mode != "after") || options.get("pre").is_some() => {
            Hook::of_method(VALIDATOR, Effect::Converts, module, method)
        }
        false => Hook::of_method(VALIDATOR, Effect::Checks, module, method),
    };
    if hook.effect == Effect::Writes {
        hook.writes =
            options.get("return_type").cloned().or_else(|| Some(Written::new(module, method.returns.as_ref()?)));
        hook.keeps_null = keeps_null(reader, options);
    }
    let fields =
        decorator.arguments().map(|field| reader.string(&field).filter(|name| name != "*")).collect::<Option<Vec<_>>>();
    // One that also runs for a missing key concerns data that lacks the field.
    let is_of_fields = OF_FIELDS.contains(&name) && options.get("always").is_none() && options.unread.is_empty();
    match fields {
        Some(fields) if is_of_fields && !fields.is_empty() => {
            // Its digest goes with each field, whatever that is called and whichever others it names.
            hook.fields = fields;
            hook.pieces.retain(|piece| *piece != decorator.whole.piece());
            hook.pieces.push(Piece::Label(name.to_owned()));
            for (option, value) in options.entries.iter().filter(|(option, _)| *option != "check_fields") {
                hook.pieces.extend([Piece::Label(option.clone()), value.piece()]);
            }
        }
        // What it returns is the type of some fields, and not of the whole.
        _ if OF_FIELDS.contains(&name) => hook.writes = None,
        _ => {}
    }
    Some(hook)
}

/// Whether a serializer with these options is not asked about null.
pub(super) fn keeps_null(reader: &Reader<'_>, options: &Options) -> bool {
    options.get("when_used").and_then(|when| reader.string(when)).is_some_and(|when| when.ends_with("unless-none"))
}

/// The fields that properties of the class and its ancestors add to what is written. `declared` are the others.
pub(super) fn computed_fields(
    reader: &Reader<'_>,
    class: &ClassRef,
    config: &Options,
    declared: &[Declared],
) -> Vec<Declared> {
    let mut found = IndexMap::new();
    for owner in reader.lineage(class).iter().rev() {
        let bindings = &owner.class.bindings;
        for binding in bindings.names().flat_map(|name| bindings.all(name)) {
            let Binding::Function(method) = binding else { continue };
            let mut decorators = method.decorators.iter().map(|it| reader.applied(&Written::new(&owner.module, it)));
            if let Some(decorator) = decorators.find(|it| it.name.parts() == (NAME, "computed_field")) {
                found.insert(
                    method.name.clone(),
                    computed_field(reader, [class, owner], method, decorator.options, config, declared),
                );
            }
        }
    }
    found.into_values().filter(|field| declared.iter().all(|other| other.name != field.name)).collect()
}

fn computed_field(
    reader: &Reader<'_>,
    [class, owner]: [&ClassRef; 2],
    method: &Function,
    own: Options,
    config: &Options,
    declared: &[Declared],
) -> Declared {
    let (module, location) = (&owner.module, owner.module.source().at(method.name_span));
    let returned = own.get("return_type").cloned().or_else(|| Some(Written::new(module, method.returns.as_ref()?)));
    let mut field = Declared {
        owner: Some(owner.clone()),
        is_read: false,
        ..Declared::new(&method.name, location.clone(), returned)
    };
    field.doc = method.docstring.map(|it| lockstep_python::clean_docstring(&module.docstring_value(it)));
    field.code = reader.unknown_options(&own, &options::COMPUTED_FIELD);
    if own.get("exclude_if").is_some() {
        field.writing = Writing::Sometimes;
    }
    field.keys = aliases::keys(reader, &method.name, &aliases::spelled_out(own), config, &mut field.code);
    (field.keys.stored, field.keys.read, field.keys.paths) = (vec![field.keys.written.clone()], Vec::new(), Vec::new());
    // Its code matters to stored data only where a field reads back what it writes.
    if declared.iter().any(|other| other.keys.read.contains(&field.keys.written)) {
        let digest = reader.digest(&[Piece::Statement(module.clone(), method.span)], Some(class));
        field.code.push(hiding(unknown::code("computed field", &method.name, Effect::Writes, digest, location), false));
    }
    field
}
