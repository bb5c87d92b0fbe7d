//! Any text is rendered as a template, or refused.
#![no_main]

use std::collections::BTreeMap;

use lockstep_core::{Source, Template};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Template::new(Source::new("own.jinja", text)).render(&BTreeMap::from([("types", ["a", "b"])]));
});
