//! Any text is refused, or gives every target.
#![no_main]

use lockstep_core::Source;
use lockstep_params::{Definitions, Dtypes, RenderOptions, Target};
use lockstep_python::Module;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(definitions) = Definitions::evaluate(&[Source::new("ops.py", text)], Dtypes::default()) else { return };
    let render = |target| definitions.render(target, &RenderOptions::default());
    for target in [Target::MegEngineCpp, Target::CppStructs, Target::RustStructs, Target::Pybind11, Target::Json] {
        _ = render(target);
    }
    Module::parse(&Source::new("params.py", render(Target::PythonStructs).unwrap())).unwrap();
});
