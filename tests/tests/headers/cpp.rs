//! C APIs in C++ spelling. `cargo xtask conformance headers/cpp` holds the same case to clang++.

use lockstep_tests::{Run, repository, sandbox, snapshot};
use serde_json::Value;

use crate::{facts, list, text};

fn read(header: &str, flags: &[&str]) -> Run {
    let arguments = [&["header", "a.h", "--language", "c++", "--sysroot=empty", "--isystem", "libc"], flags].concat();
    sandbox!().write("a.h", header).write("libc/stdio.h", "typedef struct file FILE;\n").run(&arguments)
}

fn skipped(model: &Value) -> Vec<String> {
    let all = model.get("skipped").map_or(&[][..], list);
    all.iter().map(|it| format!("{}: {}", text(&it["name"]), text(&it["reason"]))).collect()
}

fn facts_of(header: &str) -> Vec<String> {
    facts(&read(header, &[]).exits(0).json())
}

#[test]
fn the_c_api_is_read_and_the_rest_is_named() {
    let header = std::fs::read_to_string(repository().join("tests/cases/headers/cpp/spelling.h")).unwrap();
    let model = read(&header, &[]).exits(0).json();
    snapshot!("cpp_spelling", [facts(&model), skipped(&model)].concat().join("\n") + "\n");
    assert_eq!(read(&format!("\u{feff}{}", header.replace('\n', "\r\n")), &[]).json(), model);
    for target in ["rust", "ctypes"] {
        let bindings = read(&header, &["-t", target]).exits(0).says("`ocr_is_word`").says("`ocr_Engine`");
        assert!(bindings.stdout.contains("ocr_width") && !bindings.stdout.contains("ocr_mangled"));
    }
}

#[test]
fn a_name_means_the_nearest_declaration_even_if_that_is_skipped() {
    let found = facts_of(
        "constexpr int n = 1; typedef char T; typedef int a_m;
        namespace a { constexpr int n = 2; namespace b { constexpr int near = n, far = ::n; } constexpr int m = 3; }
        namespace c { constexpr int n = std::max(1, 2); constexpr int copy = n; }
        namespace d { template <class U> struct T {}; struct Holder { T<int> it; }; }
        struct Base { typedef long T; }; struct Child : Base { typedef T Same; };
        struct stat { int size; }; extern \"C\" int stat(struct stat *);",
    );
    let expected = [
        "stat: size 4, align 4; size at 0",
        "n: const int = 1",
        "a_n: const int = 2",
        "a_b_near: const int = 2",
        "a_b_far: const int = 1",
        "a_m_: const int = 3",
        "stat(struct stat *) -> int",
    ];
    assert_eq!(
        found.iter().map(|it| it.replace("const ", "")).collect::<Vec<_>>(),
        expected.map(|it| it.replace("const ", ""))
    );
}

#[test]
fn a_constant_has_the_value_that_cpp_gives_it_or_none() {
    let found = facts_of(
        "enum Small { A, B }; enum Wide { C, D = 1u << 31 }; enum Fixed : unsigned { E };
        constexpr long small = Small(0) - 1, wide = C - 1, fixed = E - 1, mask = ~static_cast<Small>(1);
        constexpr int letter = sizeof('a'), array = sizeof(char[B > A ? 2 : -1]), product = sizeof(int) * B;
        constexpr int comparison = sizeof(1 < 2);
        constexpr int choice = sizeof(true ? 'a' : 'b');
        constexpr int negation = sizeof !1;
        constexpr decltype(1 < 2) truth = 2;",
    );
    let constants = found.iter().filter(|it| it.starts_with(char::is_lowercase) && it.contains(" = "));
    let values = constants.map(|it| format!("{}={}", it.split(':').next().unwrap(), it.rsplit(' ').next().unwrap()));
    assert_eq!(
        Vec::from_iter(values).join(" "),
        "small=-1 wide=4294967295 fixed=4294967295 mask=-2 letter=1 array=2 product=4"
    );
}

#[test]
fn only_a_record_that_c_would_pass_alike_has_a_layout() {
    for member in
        ["R();", "~R();", "R(const R &);", "R &operator=(R);", "virtual void f();", "private: int y;", "int &y;"]
    {
        assert_eq!(facts_of(&format!("struct R {{ int x; {member} }};")), [""; 0], "{member}");
    }
    for member in [
        "void f();",
        "static int y;",
        "static int g() { return 1; }",
        "explicit operator bool() const;",
        "using U = R *;",
    ] {
        assert_eq!(
            facts_of(&format!("struct R {{ int x = ~0; {member} }};")),
            ["R: size 4, align 4; x at 0"],
            "{member}"
        );
    }
    // Neither is a member function.
    let found = facts_of("struct S { char c; }; struct R { S (s); S (*make)(); };");
    assert_eq!(found[1], "R: size 16, align 8; s at 0, make at 8");
}

#[test]
fn only_a_plain_symbol_is_bound() {
    let header = "extern int global; namespace n { extern int inner; extern \"C\" int plain; }
        namespace { int unnamed; } inline namespace v1 { extern int versioned; }
        extern \"C\" int f(int); int f(double) __asm__(\"other\"); extern \"C\" { extern \"C++\" { int g(); } }";
    assert_eq!(facts_of(header), ["global: int", "plain: int", "f(int) -> int"]);
    let model = read(header, &["--platform", "x86_64-pc-windows-msvc"]).exits(0).json();
    assert_eq!(facts(&model), ["plain: int", "f(int) -> int"]);
}

#[test]
fn a_mistake_is_an_error_at_its_line() {
    read("struct s {\n  size n;\n};", &[]).exits(2).says("a.h:2:3").says("unknown type name `size`");
    read("extern \"C\" {\nint f(int a int b);\n}", &[]).exits(2).says("a.h:2:");
    read("namespace n {\nint f(;\n}", &[]).exits(2).says("a.h:2:6").says("no partner");
    read("static_assert(sizeof(int) == 2);", &[]).exits(2).says("assertion fails");
    read("#include <vectr>", &[]).exits(2).says("cannot find `vectr`");
    read(&("namespace a {".repeat(300) + &"}".repeat(300)), &[]).exits(2).says("limit");
    read("", &["--std", "c11"]).exits(2).says("another language");
    // The C++ library may have declared it.
    let model = read("#include <string>\nusing namespace std;\nextern \"C\" void f(string *);", &[]).exits(0).json();
    assert_eq!(skipped(&model), ["f: as C, unknown type name `string`"]);
}

#[test]
fn deep_declarations_are_skipped() {
    for (open, close) in [("struct s {", "} m;"), ("void (*f)(", ")"), ("decltype(", ")"), ("int(", ")")] {
        let header = format!("typedef {} int x; {} t;\nenum {{ AFTER }};", open.repeat(5000), close.repeat(5000));
        assert_ne!(read(&header, &[]).status, None, "{open}");
    }
}

#[test]
fn the_edition_and_the_manifest_choose_cpp_too() {
    let sandbox = sandbox!();
    sandbox.write("a.h", "constexpr long kEdition = __cplusplus;\n");
    sandbox.run(&["header", "a.h"]).exits(2);
    assert_eq!(sandbox.run(&["header", "a.h", "--std", "c++20"]).json()["constants"][0]["value"], 202002);
    sandbox.write("codegen.yaml", "jobs:\n  a:\n    header: {input: a.h, language: c++, output: a.json}\n");
    sandbox.run(&["codegen"]).exits(0);
    assert!(sandbox.read("a.json").contains("201703"));
}

#[test]
fn c89_has_implicit_int_and_sanitizers_have_headers() {
    let sandbox = sandbox!();
    sandbox.write("a.h", "#include <sanitizer/asan_interface.h>\nreset(void); *next(const n, size_t); extern a, b[2];");
    let found = facts(&sandbox.run(&["header", "a.h", "--std", "gnu89"]).exits(0).json());
    assert_eq!(found, ["a: int", "b: int[2]", "reset() -> int", "next(const int, size_t) -> int *"]);
    sandbox.run(&["header", "a.h"]).exits(2).says("unknown type name `reset`");
}
