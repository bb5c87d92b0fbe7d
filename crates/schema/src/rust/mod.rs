//! From Rust's serde types to a [`Schema`].
//!
//! [`derives`] says how a type comes by `Serialize` and `Deserialize`. [`define`] and [`fields`] read a derived type by
//! serde's own reading of its attributes, and [`foreign`] and [`adapters`] are tables of what other crates store.
//! Whatever none of them understands becomes a digest.

mod adapters;
mod defaults;
mod define;
mod derives;
mod fields;
mod foreign;
mod names;
mod reader;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use lockstep_core::{Diagnostic, LARGE_STACK_BYTES, Loader, Result, Source};
use lockstep_model::{Definition, Encoding, Model, Origin};
use lockstep_rust::codes::BAD_CRATE;
use lockstep_rust::{Build, Features, Files, Platform, Project};

use self::names::Names;
use self::reader::Reader;
use crate::read::Selection;
use crate::{LoadOptions, Schema, codes};

/// The crates of serde formats, and the encodings in which they store.
const FORMATS: &[(&str, Encoding)] = &[
    ("basic_toml", Encoding::Json),
    ("bincode", Encoding::Bincode),
    ("json5", Encoding::Json),
    ("postcard", Encoding::Postcard),
    ("rmp_serde", Encoding::Msgpack),
    ("serde_json", Encoding::Json),
    ("serde_norway", Encoding::Json),
    ("serde_yaml", Encoding::Json),
    ("serde_yaml_ng", Encoding::Json),
    ("serde_yml", Encoding::Json),
    ("simd_json", Encoding::Json),
    ("toml", Encoding::Json),
    ("toml_edit", Encoding::Json),
];

pub(crate) fn read(loader: &dyn Loader, path: &Path, options: &LoadOptions) -> Result<Schema> {
    // Always a new thread, because proc-macro2 keeps each file's text until its thread ends.
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(LARGE_STACK_BYTES);
        let worker = worker.spawn_scoped(scope, || Ok(read_builds(&Files::new(loader), path, options)?));
        worker.expect("the system cannot start a thread").join().unwrap_or_else(|it| std::panic::resume_unwind(it))
    })
}

/// The builds that are judged beside `first`, with the words for each.
fn other_builds(first: &Build) -> Vec<(&'static str, Build)> {
    let on = |platform| Build { platform, ..first.clone() };
    let mut builds = vec![
        ("on macOS", on(Platform::MacOs)),
        ("on Windows", on(Platform::Windows)),
        ("on WebAssembly", on(Platform::Wasm)),
        ("with custom cfg names on", Build { has_custom_names: true, ..first.clone() }),
    ];
    if first.features == Features::All {
        builds.push(("with no features", Build { features: Features::Only(BTreeSet::new()), ..first.clone() }));
    }
    builds
}

fn read_builds(files: &Files<'_>, path: &Path, options: &LoadOptions) -> Result<Schema, Diagnostic> {
    let selection = Selection::new(&options.scope)?;
    let features = options.scope.features.as_ref().map(|names| Features::Only(names.iter().cloned().collect()));
    let first = Build { features: features.unwrap_or_default(), ..Build::default() };
    let read = |build| {
        let mut reader = Reader::new(Project::open(files, path, options.copy_of.as_deref(), build)?, &selection);
        reader.define_roots().map(|()| reader)
    };
    let mut main = read(first.clone())?;
    let mut others = Vec::new();
    for (label, build) in other_builds(&first).into_iter().filter(|(_, build)| main.project.may_differ_in(build)) {
        let mut types = read(build)?.types;
        types.retain(|name, other| !main.types.get(name).is_some_and(|own| own.has_form_of(other)));
        others.push((label, types));
    }
    let start = Source::new(path, "");
    let mut model = Model { scope: options.scope.clone(), language: crate::schema::RUST, ..Model::default() };
    model.origin = Origin::at(start.at(start.line_span(1)));
    if model.scope.encodings.is_empty() {
        let is_used = |name: &str| main.project.dependencies().any(|dependency| dependency == name);
        let used: BTreeSet<_> = FORMATS.iter().filter(|(name, _)| is_used(name)).map(|format| format.1).collect();
        model.scope.encodings = if used.is_empty() { vec![Encoding::Json] } else { used.into_iter().collect() };
    }
    let every_type = || main.types.values().chain(others.iter().flat_map(|(_, types)| types.values()));
    if !options.is_older {
        check_features(&main.project, options).map_err(|error| error.in_file(path))?;
        let qualnames = Vec::from_iter(every_type().map(|definition| definition.qualname.clone()));
        if let Some(error) = selection.unmatched(&qualnames).next() {
            return Err(error.in_file(path));
        }
        if qualnames.is_empty() {
            let message = "this defines no type that implements `Serialize` or `Deserialize`";
            return Err(Diagnostic::error(codes::EMPTY_SCHEMA, message).in_file(path));
        }
    }

    let names = Names::of(every_type());
    let named = |types: BTreeMap<String, Definition>| {
        BTreeMap::from_iter(types.into_values().map(|it| names.apply(it)).map(|it| (it.name.clone(), it)))
    };
    model.types = named(std::mem::take(&mut main.types));
    for (label, types) in others.into_iter().filter(|(_, types)| !types.is_empty()) {
        model.builds.insert(label.to_owned(), named(types));
    }
    let classes = model.types.keys().map(|name| (name.clone(), Default::default())).collect();
    let (input, gaps) = (path.to_owned(), main.gaps.into_values().collect());
    Ok(Schema { model: Arc::new(model), treespec: None, input, classes, gaps, constants: Vec::new() })
}

/// A misspelled feature would guard another build than the one that was meant.
fn check_features(project: &Project<'_>, options: &LoadOptions) -> Result<(), Diagnostic> {
    let Some(declared) = project.declared_features() else { return Ok(()) };
    let is_known = |name: &str| name == "default" || name.contains('/') || declared.contains(&name);
    match options.scope.features.iter().flatten().find(|name| !is_known(name)) {
        Some(name) => {
            let error = Diagnostic::error(BAD_CRATE, format!("the crate has no feature `{name}`"));
            Err(error.suggest(name, declared.iter().copied()))
        }
        None => Ok(()),
    }
}
