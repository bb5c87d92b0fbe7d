use lockstep_core::MemoryLoader;
use lockstep_headers::{Bindings, Header, Options, Platform};

use crate::{parse, parse_with};

#[test]
fn what_a_language_lacks_is_left_out_by_name() {
    let header =
        parse("long double wide(void);\n__int128 big(void);\nunion u { int i; };\nvoid by_value(union u);").unwrap();
    let left_out =
        |warnings: lockstep_core::Diagnostics| -> Vec<_> { warnings.iter().map(|it| it.line().unwrap()).collect() };
    let (rust, ctypes) = (header.rust().unwrap(), header.ctypes().unwrap());
    assert!(!rust.text.contains("wide") && rust.text.contains("pub fn big() -> i128;"));
    assert!(ctypes.text.contains("\"wide\": (\"wide\", ctypes.c_longdouble)") && !ctypes.text.contains("by_value"));
    assert_eq!((left_out(rust.warnings), left_out(ctypes.warnings)), (vec![1], vec![2, 4]));
}

#[test]
fn a_record_that_rust_would_pass_in_other_registers_is_not_passed() {
    for members in ["int : 8;", "char c; Loose l;"] {
        let text =
            format!("typedef long Loose __attribute__((aligned(2)));\nstruct s {{ {members} }};\nvoid f(struct s);");
        assert!(!parse(&text).unwrap().rust().unwrap().text.contains("pub fn f("), "{members}");
    }
}

#[test]
fn keywords_keep_their_symbols_and_docs_stay_comments() {
    let header =
        parse("/// Ends */ here \"\"\" \\ .\nint match(int type) __asm__(\"match2\");\nint def(void);").unwrap();
    let rust = header.rust().unwrap().text;
    assert!(
        rust.contains("/// Ends */ here \"\"\" \\ .\n        #[link_name = \"match2\"]\n        pub fn match_(type_: "),
        "{rust}"
    );
    assert!(header.ctypes().unwrap().text.contains("\"def_\": (\"def\", "));
}

#[test]
fn patterns_allow_and_block_names() {
    let loader = MemoryLoader::new().with("other.h", "int api_other(void);");
    let mut options = Options::default();
    options.allow = vec!["api_.*".into()];
    options.block = vec!["api_old|secret".into(), "typo".into()];
    let text =
        "#include \"other.h\"\nstruct secret { int key; };\nint api_new(struct secret *), api_old(void), helper(void);";
    let header = parse_with(loader, &options, text).unwrap();
    let functions: Vec<_> = header.model().functions.into_iter().map(|function| function.name).collect();
    assert_eq!(functions, ["api_other", "api_new"]);
    assert!(!header.rust().unwrap().text.contains("key"));
    assert!(header.warnings()[0].message().contains("`typo` matches no name"));
}

fn on(platform: Platform, text: &str) -> Header {
    let mut options = Options::default();
    (options.platform, options.system_include) = (platform, vec!["libc".into()]);
    let library = "#include <stddef.h>\ntypedef long time_t;\n#define EINVAL 22\n";
    parse_with(MemoryLoader::new().with("libc/stdlib.h", library), &options, text).unwrap()
}

/// In the default style, in bindgen's and for ctypes.
fn in_every_form(platform: Platform, text: &str) -> [Bindings; 3] {
    let (header, mut options) = (on(platform, text), Options::default());
    (options.platform, options.style) = (platform, Some(Default::default()));
    let styled = parse_with(MemoryLoader::new(), &options, text).unwrap();
    [header.rust(), styled.rust(), header.ctypes()].map(Result::unwrap)
}

#[test]
fn bindings_that_differ_by_target_compile_only_on_their_own() {
    for text in [
        "#ifdef _WIN32\n#define SEPARATOR 92\n#else\n#define SEPARATOR 47\n#endif",
        "#ifdef __APPLE__\nint on_apple(void);\n#endif\nint run(void);",
        "#ifdef __FreeBSD__\n#define FLAG 2\n#else\n#define FLAG 1\n#endif",
        "#define WORD sizeof(long)",
        "struct job { void *data; };",
        "struct job { unsigned ready : 1; };",
        "#include <stdlib.h>\ntime_t now(void);",
        "#include <stdlib.h>\n#define BAD EINVAL",
    ] {
        for (platform, system) in [(Platform::X86_64Linux, "linux"), (Platform::X86_64WindowsMsvc, "windows")] {
            let rust = on(platform, text).rust().unwrap().text;
            assert!(rust.contains("compile_error!") && rust.contains(&format!("target_os = \"{system}\"")), "{text}");
        }
    }
}

#[test]
fn bindings_that_are_the_same_everywhere_stay_portable() {
    let text = "#include <stdint.h>\n#include <stdlib.h>\n#ifdef _WIN32\n#define API __declspec(dllimport)\n#else\n\
        #define API\n#endif\n#define LIMIT 8\nstruct job;\nstruct point { int32_t x, y; };\n\
        API long run(struct job *job, struct point at, size_t count, const char *name);";
    let rust = on(Platform::X86_64Linux, text).rust().unwrap().text;
    assert!(rust.contains("pub fn run(") && !rust.contains("cfg"), "{rust}");
}

#[test]
fn what_an_unknown_attribute_or_pragma_touches_is_left_out() {
    let holders = "struct outer { struct job held[2]; int after_it; };\nvoid by_value(struct job);\nvoid by_pointer(struct outer *);";
    for (platform, job) in [
        (Platform::X86_64Linux, "struct __attribute__((fancy)) job { int rank; };"),
        (Platform::X86_64Linux, "struct job { int rank [[vendor::fancy]]; };"),
        (
            Platform::X86_64Linux,
            "typedef int odd __attribute__((fancy));\ntypedef odd same;\nstruct job { same rank; };",
        ),
        (Platform::X86_64Linux, "enum __attribute__((fancy)) kind { A };\nstruct job { enum kind rank; };"),
        (Platform::X86_64Linux, "#pragma fancy_layout\nstruct job { int rank; };"),
        (
            Platform::X86_64Linux,
            "#pragma clang attribute push (__attribute__((ms_struct)), apply_to = record)\n\
             struct job { char c; int rank : 3; };\n#pragma clang attribute pop",
        ),
        (Platform::X86_64WindowsGnu, "struct __attribute__((packed)) job { char c; int rank : 3; };"),
    ] {
        for Bindings { text, warnings, .. } in in_every_form(platform, &format!("{job}\n{holders}")) {
            let declares = |name: &str| text.lines().any(|line| line.contains(name) && !line.contains("is left out"));
            assert!(
                !declares("rank") && !declares("after_it") && !declares("by_value") && declares("by_pointer"),
                "{job}\n{text}"
            );
            assert!(warnings.iter().any(|warning| warning.message().contains("sure layout")), "{job}");
        }
    }
    let rust = parse("__attribute__((fancy)) int odd(void);\nint plain(void);").unwrap().rust().unwrap().text;
    assert!(!rust.contains("fn odd") && rust.contains("fn plain"));
}

#[test]
fn a_pragma_that_is_known_or_has_ended_leaves_nothing_out() {
    let loader = MemoryLoader::new().with("other.h", "#pragma fancy_layout\n");
    let text = "#include \"other.h\"\n#pragma GCC diagnostic push\n#pragma mark -\n\
        #pragma clang attribute push (__attribute__((annotate(\"x\"))), apply_to = function)\nint run(void);\n\
        #pragma clang attribute pop\n#pragma align=packed\nstruct tight { char c; int i; };\n\
        #pragma align=reset\nstruct loose { char c; int i; };";
    let header = parse_with(loader, &Options::default(), text).unwrap();
    assert!(header.rust().unwrap().warnings.is_empty());
    assert_eq!(header.model().records.iter().map(|record| record.size).collect::<Vec<_>>(), [5, 8]);
}

#[test]
fn an_array_takes_its_length_from_its_initializer() {
    for (declaration, length) in [
        ("#define HEAD \"lamp\"\nchar a[] = HEAD \" is on\"", 11),
        ("unsigned char a[] = { \"ab\" }", 3),
        ("static const int a[] = { 1, (2, 3), 4, }", 3),
        ("enum { LAST = 6 };\nint a[] = { [LAST] = 1, 2, [1 ... 3] = 0 }", 8),
        ("const char *a[] = { \"one\", \"two\" }", 2),
        ("char a[][4] = { \"one\", { 't' } }", 2),
        ("struct point { int x, y; } a[] = { { 1, 2 }, { .y = 3 } }", 2),
    ] {
        let rust =
            parse(&format!("{declaration};\nenum {{ N = sizeof a / sizeof a[0] }};")).unwrap().rust().unwrap().text;
        assert!(
            rust.lines().any(|line| line.contains("const N:") && line.ends_with(&format!("= {length};"))),
            "{rust}"
        );
    }
    // Its length would be 2, and is not guessed to be 4.
    assert!(parse("int a[][2] = { 1, 2, 3, 4 };\nenum { N = sizeof a };").is_err());
}
