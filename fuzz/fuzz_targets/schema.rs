//! Any text is refused, or gives a lock that reads back, and every other target or a reason.
#![no_main]

use lockstep_core::Source;
use lockstep_guard::Baseline;
use lockstep_schema::{RenderOptions, Schema, SchemaGuard, Target};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(schema) = Schema::parse(&Source::new("schema.py", text)) else { return };
    let render = |target| schema.render(target, &RenderOptions::default());
    for target in [Target::Thrift, Target::Rust, Target::Cpp, Target::TypeScript, Target::JsonSchema, Target::Json] {
        _ = render(target);
    }
    if let Ok(lock) = render(Target::Lock) {
        Baseline::from_lock(&SchemaGuard::default(), &Source::new("schema.yaml", &lock)).unwrap_or_else(|error| panic!("{error}\n{lock}"));
    }
});
