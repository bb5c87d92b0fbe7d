//! Headers in memory, through the public API.

mod bindings;
mod cwrap;
mod limits;
mod preprocessor;

use lockstep_core::{Diagnostics, MemoryLoader};
use lockstep_headers::{Header, Options};
use serde_json::Value;

fn parse_with(loader: MemoryLoader, options: &Options, text: &str) -> Result<Header, Diagnostics> {
    Header::parse("h.h".as_ref(), options, &loader.with("h.h", text))
}

fn parse(text: &str) -> Result<Header, Diagnostics> {
    parse_with(MemoryLoader::new(), &Options::default(), text)
}

fn model(header: Result<Header, Diagnostics>) -> Value {
    serde_json::from_str(&header.unwrap().json()).unwrap()
}

fn names(items: &Value) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

/// The first error's code and line.
#[track_caller]
fn refusal(header: Result<Header, Diagnostics>) -> (&'static str, usize) {
    let errors = header.err().expect("it was accepted");
    let error = errors.iter().find(|error| error.is_error()).unwrap();
    (error.code(), error.line().unwrap())
}
