//! The text of ctypes modules. `cargo xtask conformance ctypes` runs them.

use expect_test::expect_file;
use lockstep_headers::{Header, MemoryLoader, Options};

/// The module from its platform check to its tables, and then the warnings.
fn declarations(source: &str) -> String {
    let loader = MemoryLoader::new().with("m.h", source);
    let bindings = Header::parse("m.h".as_ref(), &Options::default(), &loader).unwrap().ctypes().unwrap();
    let (start, end) = (bindings.text.find("\n_py_require(").unwrap(), bindings.text.find("\nclass _Library").unwrap());
    let warnings = bindings.warnings.iter().map(|warning| format!("# {}\n", warning.message()));
    bindings.text[start + 1..end].to_owned() + &warnings.collect::<String>()
}

#[test]
fn what_ctypes_alone_gets_wrong() {
    let source = include_str!("../../../tests/cases/ctypes/awkward.h");
    expect_file!["../../../tests/cases/ctypes/awkward.txt"].assert_eq(&declarations(source));
}

#[test]
fn lookalikes_are_left_as_they_are() {
    let source = include_str!("../../../tests/cases/ctypes/lookalikes.h");
    expect_file!["../../../tests/cases/ctypes/lookalikes.txt"].assert_eq(&declarations(source));
}
