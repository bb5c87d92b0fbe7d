//! Any text is refused, or has scopes and a stub that parses.
#![no_main]

use lockstep_core::{MemoryLoader, Source};
use lockstep_python::Module;
use lockstep_stubs::package::{Options, Package};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(module) = Module::parse(&Source::new("m.py", text)) else { return };
    _ = module.scopes();
    let mut options = Options::new(["m.py"]);
    options.docstrings = true;
    let stub = Package::load(&MemoryLoader::new().with("m.py", text), &options).unwrap().stubs[0].to_string();
    Module::parse(&Source::new("m.pyi", &stub)).unwrap_or_else(|error| panic!("{error}\n{stub}"));
});
