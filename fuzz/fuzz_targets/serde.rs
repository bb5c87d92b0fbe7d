//! Any Rust is refused, or gives each target or a reason, and can be compared with itself less a line in every encoding.
#![no_main]

use lockstep_core::MemoryLoader;
use lockstep_model::{Comparing, Compatibility, Encoding, compare};
use lockstep_schema::{LoadOptions, RenderOptions, Schema, Target};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = LoadOptions::default();
    options.scope.encodings = vec![Encoding::Json, Encoding::Msgpack, Encoding::Bincode, Encoding::Postcard];
    options.scope.compatibility = Compatibility::Full;
    let load = |text: &str| Schema::load(&MemoryLoader::new().with("lib.rs", text), "lib.rs".as_ref(), &options);
    let Ok(new) = load(text) else { return };
    for target in [Target::Lock, Target::Rust, Target::Pydantic, Target::TypeScript, Target::JsonSchema, Target::Json] {
        _ = new.render(target, &RenderOptions::default());
    }
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    lines.remove(lines.len() / 2);
    if let Ok(old) = load(&lines.concat()) {
        lockstep_core::on_large_stack(|| compare(old.model(), new.model(), Comparing::default()));
    }
});
