//! How names, docs and values are spelled. `cargo xtask conformance params` compiles and runs the results.

use lockstep_params::{RenderOptions, Target};

use crate::evaluate;

#[track_caller]
fn assert_renders(description: &str, target: Target, expected: &[&str]) {
    let text = evaluate(description).unwrap().render(target, &RenderOptions::default()).unwrap();
    for part in expected {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[test]
fn a_name_is_escaped_only_where_it_must_be() {
    let names = "pdef('P').add_fields('int32', 'class', 1, 'class_', 2, 'from', 3, 'type', 4, 'self', 5, 'EOF', 6)";
    assert_renders(names, Target::CppStructs, &[" class__ = 1;", " class_ = 2;", " from = 3;", " EOF_ = 6;"]);
    assert_renders(names, Target::PythonStructs, &[" class__: int = 1", " from_: int = 3", " type: int = 4"]);
    assert_renders(names, Target::RustStructs, &["pub class: i32", "pub r#type: i32", "pub self_: i32"]);
}

#[test]
fn docs_stay_comments() {
    let docs = r#"pdef('P', 'a */ """ b\\')"#;
    assert_renders(docs, Target::CppStructs, &["/// a */ \"\"\" b\\ //\nstruct P {"]);
    assert_renders(docs, Target::PythonStructs, &[r#""""a */ \"\"\" b\\""""#]);
    assert_renders(docs, Target::Pybind11, &[r#""a */ \"\"\" b\\""#]);
    assert_renders("pdef('P', 'a\\n\\n    b()\\nc')", Target::RustStructs, &["/// ```text\n/// a\n"]);
}

#[test]
fn floats_without_digits_have_a_spelling() {
    let floats = "pdef('P').add_fields('float32', 'a', float('nan'), 'b', -1e999)";
    assert_renders(floats, Target::MegEngineCpp, &["a_=NAN", "b_=-INFINITY"]);
    assert_renders(floats, Target::CppStructs, &["a = std::numeric_limits<float>::quiet_NaN()", "b = -std::numeric"]);
    assert_renders(floats, Target::PythonStructs, &[r#"a: float = float("nan")"#, r#"b: float = -float("inf")"#]);
    assert_renders(floats, Target::RustStructs, &["a: f32::NAN", "b: -f32::INFINITY"]);
    assert_renders(floats, Target::Json, &[r#""default": "NaN""#, r#""default": "-Infinity""#]);
}

#[test]
fn the_scripts_targets_name_members_without_their_values() {
    let later = "pdef('P').add_enum('E', 'A = 0', 'B = 4', default=1).add_bit_combination_enum('F', 'X', default=1)";
    assert_renders(later, Target::MegEngineCpp, &["PDef(E e_=E::B, F f_=static_cast<F>(1))"]);
    assert_renders(later, Target::MegEnginePybind11, &[r#".value("B", opdef::PDef::E::B)"#]);
}
