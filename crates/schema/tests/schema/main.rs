//! Tests of the library, on text in memory.

mod changes;
mod first_lock;
mod generate;
mod imports;
mod libraries;
mod limits;
mod lock;
mod properties;
mod reading;
mod unproven;
mod values;

use std::path::Path;
use std::sync::LazyLock;

use lockstep_core::{Diagnostic, FsLoader, Result, Source, Verdict};
use lockstep_guard::{Baseline, Check, Guard, Mode};
use lockstep_model::Absence;
use lockstep_schema::{LoadOptions, RenderOptions, Schema, SchemaGuard, Snapshot, Target};

/// One line, so that a test's own text starts on line 2.
const IMPORTS: &str = "import enum, math; from dataclasses import *; from typing import *; from gone import _Union";

static GUARD: LazyLock<SchemaGuard> = LazyLock::new(SchemaGuard::default);

fn try_read(text: &str) -> Result<Schema> {
    Schema::parse(&Source::new("schema.py", format!("{IMPORTS}\n{text}\n")))
}

#[track_caller]
fn read(text: &str) -> Schema {
    try_read(text).unwrap()
}

fn forms(file: &str) -> Schema {
    let loader = FsLoader::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases/libraries"));
    Schema::load(&loader, &Path::new("forms").join(file), &LoadOptions::default()).unwrap()
}

/// The code and line of each error.
#[track_caller]
fn errors<T>(result: Result<T>) -> Vec<(&'static str, usize)> {
    result.map(drop).unwrap_err().iter().map(|error| (error.code(), error.line().unwrap_or(0))).collect()
}

/// The same for each part that is not guarded.
fn gaps(schema: &Schema) -> Vec<(&'static str, usize)> {
    schema.unguarded().map(|cause| (cause.code(), cause.line().unwrap_or(0))).collect()
}

/// A type's fields or members, as `name: type = default` or `name = value`.
#[track_caller]
fn parts(schema: &Schema, name: &str) -> Vec<String> {
    let fields = schema.model().types[name].fields().iter().map(|field| match &field.absence {
        Absence::Default { value, text } => {
            format!("{}: {} = {}", field.name, field.ty, text.clone().unwrap_or(value.bare_text()))
        }
        _ => format!("{}: {}", field.name, field.ty),
    });
    let members =
        schema.model().types[name].members().iter().map(|member| format!("{} = {}", member.name, member.value));
    fields.chain(members).collect()
}

fn render(schema: &Schema, target: Target) -> Result<String> {
    schema.render(target, &RenderOptions::default())
}

fn lock_of(schema: &Schema) -> Source {
    Source::new("schema.yaml", render(schema, Target::Lock).unwrap())
}

fn check(schema: &Schema) -> Check<'_, SchemaGuard> {
    Check::new(&*GUARD, schema)
}

fn source_baseline(label: &str, old: Schema) -> Baseline<Snapshot> {
    Baseline::new(label, GUARD.source_snapshot(old))
}

fn lock_baseline(lock: &Source) -> Result<Baseline<Snapshot>, Diagnostic> {
    Baseline::from_lock(&*GUARD, lock)
}

fn against_source(old: &Schema, new: &Schema) -> Verdict {
    check(new).against(source_baseline("old.py", old.clone())).run(Mode::Verify).verdict
}

fn against_lock(old: &Schema, new: &Schema) -> Verdict {
    check(new).against(lock_baseline(&lock_of(old)).unwrap()).run(Mode::Verify).verdict
}

fn rules(verdict: &Verdict) -> Vec<&'static str> {
    verdict.findings.iter().map(|finding| finding.diagnostic.code()).collect()
}
