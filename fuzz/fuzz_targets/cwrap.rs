//! Any text is refused or read, as cwrap declarations as a lock and as a Thrift file.
#![no_main]

use lockstep_core::Source;
use lockstep_headers::cwrap::{self, Overloads};
use lockstep_schema::Baseline;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, mut overloads) = (Source::new("input", text), Overloads::default());
    overloads.allow_kwarg = true;
    _ = cwrap::parse(&source, &overloads);
    _ = Baseline::from_lock(&source);
    _ = Baseline::from_thrift(&source);
});
