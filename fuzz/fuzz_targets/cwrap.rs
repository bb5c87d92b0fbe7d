//! Any text is refused or read, as cwrap declarations and as a Thrift file.
#![no_main]

use lockstep_core::Source;
use lockstep_headers::cwrap::{self, Overloads};
use lockstep_schema::Snapshot;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, mut overloads) = (Source::new("input", text), Overloads::default());
    overloads.allow_kwarg = true;
    _ = cwrap::parse(&source, &overloads);
    _ = Snapshot::from_thrift(&source);
});
