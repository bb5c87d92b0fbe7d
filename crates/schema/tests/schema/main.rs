//! Tests of the library, on text in memory.

mod changes;
mod generate;
mod imports;
mod libraries;
mod limits;
mod lock;
mod properties;
mod staging;
mod values;

use lockstep_core::{Result, Source, Verdict};
use lockstep_schema::{Baseline, Check, Mode, RenderOptions, Schema, Target};

/// One line, so that a test's own text starts on line 2.
const IMPORTS: &str = "import enum, math; from dataclasses import *; from typing import *; from gone import _Union";

fn try_stage(text: &str) -> Result<Schema> {
    Schema::parse(&Source::new("schema.py", format!("{IMPORTS}\n{text}\n")))
}

#[track_caller]
fn stage(text: &str) -> Schema {
    try_stage(text).unwrap()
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
    let fields = schema.types[name].fields().iter().map(|field| match &field.default {
        Some(default) => format!("{}: {} = {}", field.name, field.ty, default.str()),
        None => format!("{}: {}", field.name, field.ty),
    });
    let members =
        schema.types[name].members().iter().map(|member| format!("{} = {}", member.name, member.value.repr()));
    fields.chain(members).collect()
}

fn render(schema: &Schema, target: Target) -> Result<String> {
    schema.render(target, &RenderOptions::default())
}

fn lock_of(schema: &Schema) -> Source {
    Source::new("schema.yaml", render(schema, Target::Lock).unwrap())
}

fn against_source(old: &Schema, new: &Schema) -> Verdict {
    Check::new(new).against(Baseline::from_schema("old.py", old.clone())).run(Mode::Verify).verdict
}

fn against_lock(old: &Schema, new: &Schema) -> Verdict {
    Check::new(new).against(Baseline::from_lock(&lock_of(old)).unwrap()).run(Mode::Verify).verdict
}

fn rules(verdict: &Verdict) -> Vec<&'static str> {
    verdict.findings.iter().map(|finding| finding.diagnostic.code()).collect()
}
