use lockstep_core::MemoryLoader;
use lockstep_headers::{Options, Platform};
use serde_json::json;

use crate::{model, names, parse, parse_with, refusal};

#[test]
fn macros_expand_as_the_standard_says() {
    let definitions = "#define S(...) #__VA_ARGS__\n#define X(...) S(__VA_ARGS__)\n#define CAT(a, b) a##b\n#define ID(a) a\n\
        #define SELF SELF + 1\n#define LOG(f, ...) p(f, ##__VA_ARGS__)\n#define OPT(...) f(0 __VA_OPT__(,) __VA_ARGS__)\n\
        #define TWO 2\n#define f(a) a*g\n#define g(a) f(a)\n";
    let cases = [
        ("S( a  \"b\\n\"  'c' )", "a \"b\\n\" 'c'"),
        ("S(TWO) X(TWO)", "TWO2"),
        ("X(CAT(T, WO) CAT(, x) CAT(,))", "2 x"),
        ("X(SELF ID(SELF))", "SELF + 1 SELF + 1"),
        ("X(LOG(1) LOG(1, 2))", "p(1) p(1, 2)"),
        ("X(f(2)(9))", "2*9*g"),
        ("X(ID(ID)(3))", "ID(3)"),
    ];
    for (written, expected) in cases {
        let model = model(parse(&format!("{definitions}static const char text[] = {written};")));
        assert_eq!(model["constants"][0]["value"], expected, "{written}");
    }
}

#[test]
fn conditions_choose_one_branch() {
    let holds = [
        "-1 < 0 && -1 > 0u",
        "defined(A) && defined A && !defined B && B == 0",
        "0 && 1 / 0 || 1",
        "__has_include(<stddef.h>) && !__has_include(\"missing.h\")",
        "__has_attribute(packed) && __has_builtin(__builtin_expect) && __GNUC__",
        "'a' == 97 ? 1 : 0",
    ];
    for condition in holds {
        let text = format!("#define A\n#if 0\n'\n#elif {condition}\nint yes;\n#else\nint no;\n#endif\n");
        assert_eq!(names(&model(parse(&text))["variables"]), ["yes"], "{condition}");
    }
}

#[test]
fn includes_follow_the_search_path_and_are_read_once() {
    let loader = MemoryLoader::new()
        .with("first/a.h", "#include_next <a.h>\ntypedef Inner Outer;")
        .with("second/a.h", "typedef long Inner;")
        .with("once.h", "#pragma once\nstruct once { int x; };")
        .with("guarded.h", "#ifndef G\n#define G\nstruct guarded { int x; };\n#endif");
    let mut options = Options::default();
    options.include = vec!["first".into(), "second".into()];
    options.define = vec!["NAME=<a.h>".into(), "GONE".into()];
    options.undefine = vec!["GONE".into()];
    let twice = "#include \"once.h\"\n#include \"./once.h\"\n#include \"guarded.h\"\n#include \"guarded.h\"\n";
    let text = format!("#include NAME\n{twice}#ifndef GONE\nOuter f(void);\n#endif");
    let found = model(parse_with(loader.clone(), &options, &text));
    assert_eq!((names(&found["functions"]), names(&found["needed"]["typedefs"])), (vec!["f"], vec!["Inner", "Outer"]));
    assert_eq!(found["records"], json!([]));
    options.also = vec!["once.h".into()];
    assert_eq!(names(&model(parse_with(loader, &options, &text))["records"]), ["once"]);
}

#[test]
fn packing_is_a_stack_in_both_spellings() {
    let record = |name| format!("struct {name} {{ char c; long l; }};\n");
    let text = format!(
        "#pragma pack(push, 2)\n{}_Pragma(\"pack(1)\"){}#pragma pack(pop)\n{}",
        record("a"),
        record("b"),
        record("c")
    );
    let sizes: Vec<_> = parse(&text).unwrap().model().records.iter().map(|record| record.size).collect();
    assert_eq!(sizes, [10, 9, 16]);
}

#[test]
fn a_computed_macro_comes_back_when_it_is_popped() {
    let text = "#pragma push_macro(\"__has_builtin\")\n#undef __has_builtin\n#pragma pop_macro(\"__has_builtin\")\n\
        #if __has_builtin(__builtin_expect)\nint yes;\n#endif";
    assert_eq!(names(&model(parse(text))["variables"]), ["yes"]);
}

#[test]
fn a_no_break_space_is_a_space() {
    let text = "#if 0\n #endif\n#define N 3\nint  größe(int x [N ]);";
    assert_eq!(model(parse(&text.replace(' ', "\u{a0}")))["functions"], model(parse(text))["functions"]);
}

#[test]
fn platforms_differ() {
    let text = "#define C ((char)200)\nstruct s { char c; int : 0; };\n#ifdef __aarch64__\n#define ARM 1\n#endif";
    for (platform, value, align, count) in [(Platform::X86_64Linux, -56, 1, 1), (Platform::Aarch64Linux, 200, 4, 2)] {
        let mut options = Options::default();
        options.platform = platform;
        let found = model(parse_with(MemoryLoader::new(), &options, text));
        assert_eq!((&found["constants"][0]["value"], &found["records"][0]["align"]), (&json!(value), &json!(align)));
        assert_eq!(names(&found["constants"]).len(), count);
    }
}

#[test]
fn mistakes_are_shown_at_their_line() {
    let cases = [
        ("\n#error stop", "c-error-directive"),
        ("\n#include \"missing.h\"", "c-include-not-found"),
        ("\n#if 1", "c-directive"),
        ("\n/* open", "c-syntax"),
        ("\nsize f(void);", "c-unknown-type"),
        ("#define BAD int int\nBAD x;", "c-invalid"),
        ("#define F(a) a\nint F(1, 2);", "c-macro"),
        ("\n_Static_assert(sizeof(int) == 8, \"no\");", "c-static-assert"),
        ("\nnamespace n { int f(); }", "cpp-not-supported"),
        ("\ntemplate <class T> T f();", "cpp-not-supported"),
        ("\n#include <vector>", "cpp-not-supported"),
        ("\nvoid f(int &x);", "cpp-not-supported"),
    ];
    for (text, code) in cases {
        assert_eq!(refusal(parse(text)), (code, 2), "{text}");
    }
    assert_eq!(parse("int a b;\nint fine;\nint c d;").err().unwrap().len(), 2);
}
