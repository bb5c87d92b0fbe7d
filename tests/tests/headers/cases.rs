//! The plain cases. Each says in its first comment what is expected of it.

use std::collections::BTreeSet;

use lockstep_tests::{cases, sandbox, snapshot};
use serde_json::{Value, json};

use crate::run;

fn all_are_covered<'a>(folder: &str, names: impl Iterator<Item = &'a str>) {
    let files = cases(&format!("headers/{folder}"), ".h")
        .into_iter()
        .map(|path| path.file_stem().unwrap().display().to_string());
    assert_eq!(files.collect::<BTreeSet<_>>(), names.map(str::to_owned).collect());
}

#[test]
fn c_cases_have_their_layouts_types_and_values() {
    let expected = json!({
        "anonymous_union": {"/records/0/size": 24, "/records/0/align": 8, "/records/0/fields/1/offset": 8,
            "/records/0/fields/2/offset": 8, "/records/0/fields/3/offset": 16},
        "callback_param_names": {"/functions/0/params/2/name": "on_close", "/functions/0/params/1/signature/params/0/name": "path",
            "/functions/0/params/2/signature/params/1/name": "why"},
        "fnptr_returns_fnptr": {"/records/0/fields/0/type": "long (*(*)(int, const char *))(double)",
            "/records/0/fields/0/signature/params/1/name": "key"},
        "long_double": {"/functions/0/return_type": "long double", "/functions/0/params/0/type": "long double"},
        "macro_cast": {"/constants/0/value": 65535, "/constants/0/type": "unsigned short", "/constants/1/value": -3,
            "/constants/1/type": "level_t"},
        "macro_unsigned": {"/constants/0/value": u64::MAX, "/constants/0/type": "unsigned long long", "/constants/1/value": u32::MAX,
            "/constants/2/value": i32::MAX, "/constants/2/type": "unsigned int"},
        "packed_and_aligned": {"/records/0/size": 16, "/records/0/align": 16, "/records/0/fields/1/offset": 1},
        "packed_bitfields": {"/records/0/size": 5, "/records/0/align": 1, "/records/0/fields/1/bit_offset": 3,
            "/records/0/fields/2/bit_offset": 33},
        "static_inline": {"/functions/0/static": true, "/functions/0/inline": true, "/functions/1/name": "after"},
        "typedef_two_declarators": {"/records/0/size": 8, "/records/1": null, "/typedefs/1/type": "struct point *"},
    });
    for (case, facts) in expected.as_object().unwrap() {
        let model = run(&format!("c/{case}.h"), &["-t", "json"]).json();
        for (pointer, value) in facts.as_object().unwrap() {
            assert_eq!(model.pointer(pointer).unwrap_or(&Value::Null), value, "{case} {pointer}");
        }
    }
    all_are_covered("c", expected.as_object().unwrap().keys().map(String::as_str));
}

#[test]
fn rust_leaves_out_what_it_cannot_bind() {
    for case in ["long_double", "static_inline"] {
        let rust = run(&format!("c/{case}.h"), &["-t", "rust"]);
        snapshot!(case, rust.stderr + &rust.stdout);
    }
}

#[test]
fn thnn_cases_have_their_functions() {
    let expected = [
        ("array_param", "void f(int[3] dims)"),
        ("block_comment", "void f(THTensor * a)"),
        ("const_param", "void f(const THTensor * a)"),
        ("function_pointer", "void f(void (*)(int) cb)"),
        ("if_zero", "void f(int a)"),
        ("ifdef_param", "void f(int n)"),
        ("no_export_macro", "void f(int a); void g(int b)"),
        ("non_void_return", "int f(int a)"),
        ("one_line", "void f(int a, int b)"),
        ("optional_own_line", "void f(THTensor * a, THTensor * b)"),
        ("optional_shared_line", "void f(THTensor * weight, THTensor * bias?)"),
        ("other_export_macro", "void f(int a)"),
        ("star_alone", "void f(THTensor * a)"),
        ("star_spacing", "void f(THTensor * a, THTensor * b)"),
    ];
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let joined = |items: &Value, show: &dyn Fn(&Value) -> String, gap| {
        items.as_array().unwrap().iter().map(show).collect::<Vec<_>>().join(gap)
    };
    let parameter = |it: &Value| {
        let mark = if it["optional"] == true { "?" } else { "" };
        format!("{} {}{mark}", text(it.get("declared_type").unwrap_or(&it["type"])), text(&it["name"]))
    };
    let function = |it: &Value| {
        format!("{} {}({})", text(&it["return_type"]), text(&it["name"]), joined(&it["params"], &parameter, ", "))
    };
    for (case, functions) in expected {
        let run = run(&format!("thnn/{case}.h"), &["--dialect", "thnn"]);
        assert_eq!(joined(&run.json()["functions"], &function, "; "), functions);
        assert_eq!(run.stderr.contains("marks no parameter"), case == "optional_own_line");
    }
    all_are_covered("thnn", expected.iter().map(|(case, _)| *case));
}

#[test]
fn a_generic_header_gives_its_else_branch_with_tags() {
    let text = "#ifndef TH_GENERIC_FILE\n#define TH_GENERIC_FILE \"x.h\"\n#else\n#include <gone.h>\n\
                TH_API void THNN_(f)(\n  THTensor *a, // [OUT] [BUFFER]\n  real b); // [OPTIONAL]\n#endif\n";
    let model = sandbox!().write("x.h", text).run(&["header", "x.h", "--dialect", "thnn"]).exits(0).json();
    let parameters = &model["functions"][0]["params"];
    assert_eq!((&parameters[0]["tags"], &parameters[1]["optional"]), (&json!(["OUT", "BUFFER"]), &json!(true)));
}
