//! How names, docs and values are spelled. `cargo xtask conformance params` compiles and runs the results.

use expect_test::expect_file;
use lockstep_params::{RenderOptions, Target};

use crate::evaluate;

/// Compares the lines that `description` adds to each target with `snapshots/NAME.txt`.
fn assert_renders(name: &str, description: &str, targets: &[Target]) {
    let mut added = String::new();
    for &target in targets {
        let render = |text| evaluate(text).unwrap().render(target, &RenderOptions::default()).unwrap();
        let (plain, text) = (render("pdef('P')"), render(description));
        added += &format!("== {target:?}\n");
        added.extend(text.split_inclusive('\n').filter(|line| !plain.split_inclusive('\n').any(|old| old == *line)));
    }
    expect_file![format!("snapshots/{name}.txt")].assert_eq(&added);
}

const STRUCTS: [Target; 3] = [Target::CppStructs, Target::PythonStructs, Target::RustStructs];

#[test]
fn a_name_is_escaped_only_where_it_must_be() {
    let names = "pdef('P').add_fields('int32', 'class', 1, 'class_', 2, 'from', 3, 'type', 4, 'self', 5, 'EOF', 6)";
    assert_renders("names", names, &STRUCTS);
}

#[test]
fn docs_stay_comments() {
    let targets = [&STRUCTS[..], &[Target::Pybind11]].concat();
    assert_renders("docs", r#"pdef('P', 'a */ """ b\\')"#, &targets);
    assert_renders("docs_with_code", r"pdef('P', 'a\n\n    b()\nc')", &targets);
}

#[test]
fn floats_without_digits_have_a_spelling() {
    let floats = "pdef('P').add_fields('float32', 'a', float('nan'), 'b', -1e999)";
    assert_renders("floats", floats, &[&STRUCTS[..], &[Target::MegEngineCpp, Target::Json]].concat());
}

#[test]
fn the_scripts_targets_name_members_without_their_values() {
    let later = "pdef('P').add_enum('E', 'A = 0', 'B = 4', default=1).add_bit_combination_enum('F', 'X', default=1)";
    assert_renders("members", later, &[Target::MegEngineCpp, Target::MegEnginePybind11]);
}

#[test]
fn a_dtype_has_its_enums_name() {
    assert_renders("dtype", "pdef('P').add_fields('dtype', 'a', 'DTypeEnum::Byte')", &[Target::MegEngineCpp]);
}

#[test]
fn a_namespace_that_the_standard_headers_declare_is_refused() {
    let render = |namespace: &str| {
        let mut options = RenderOptions::default();
        options.namespace = namespace.into();
        evaluate("pdef('P')").unwrap().render(Target::CppStructs, &options)
    };
    assert!(render("time").is_err() && render("app::time").is_ok());
}
