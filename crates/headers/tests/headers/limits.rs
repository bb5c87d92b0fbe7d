use lockstep_core::MemoryLoader;
use lockstep_headers::{Header, Options, Platform};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{parse, parse_with, refusal};

fn nested(open: &str, middle: &str, close: &str) -> String {
    format!("{}{middle}{}", open.repeat(10_000), close.repeat(10_000))
}

#[test]
fn deep_nesting_is_refused_at_its_line() {
    let cases = [
        format!("int {};", nested("(", "x", ")")),
        format!("int x[{}];", nested("(", "1", ")")),
        format!("int x[{}];", nested("- ", "1", "")),
        format!("int x[{}];", nested("1 ? 1 : ", "1", "")),
        format!("int {}x;", "*".repeat(10_000)),
        format!("int x{};", "[1]".repeat(300)),
        nested("struct { ", "int x;", " } s;"),
        format!("void f{};", nested("(void (*)", "(void)", ")")),
        format!("#if {}\n#endif", nested("(", "1", ")")),
        format!("int {};", nested("ID(", "x", ")")),
    ];
    for text in cases {
        assert_eq!(refusal(parse(&format!("#define ID(a) a\n{text}"))), ("c-limit", 2), "{text:.40}");
    }
}

#[test]
fn a_macro_that_blows_up_is_refused_where_it_is_used() {
    let levels: String = (1..40).map(|n| format!("#define M{n} M{} M{}\n", n - 1, n - 1)).collect();
    assert_eq!(refusal(parse(&format!("#define M0 ;\n{levels}M39"))), ("c-limit", 41));
    assert_eq!(
        refusal(parse(&format!("#define D(a) a a\n{}", "D(".repeat(40) + ";" + &")".repeat(40)))),
        ("c-limit", 2)
    );
}

#[test]
fn a_long_string_is_decoded_once_and_variants_of_it_are_charged_for() {
    let with = |body: fn(usize) -> String| {
        let macros: String = (0..100).map(|n| format!("#define M{n} sizeof({})\n", body(n))).collect();
        parse(&format!("#define S \"{}\"\n{macros}", "x".repeat(1 << 20))).unwrap()
    };
    assert!(with(|_| "S".to_owned()).warnings().is_empty());
    assert_eq!(with(|n| format!("S \"{n}\"")).warnings()[0].code(), "c-limit");
}

#[test]
fn named_records_cannot_multiply_as_anonymous_members() {
    let mut options = Options::default();
    options.platform = Platform::X86_64WindowsMsvc;
    let doubling: String = (1..60).map(|n| format!("struct s{n} {{ struct s{0}; struct s{0}; }};\n", n - 1)).collect();
    let parsed = parse_with(MemoryLoader::new(), &options, &format!("struct s0 {{}};\n{doubling}"));
    assert_eq!(refusal(parsed), ("c-limit", 9));
}

#[test]
fn an_include_cycle_is_named() {
    let errors =
        parse_with(MemoryLoader::new().with("b.h", "\n#include \"h.h\""), &Options::default(), "\n#include \"b.h\"")
            .err()
            .unwrap();
    assert!(errors[0].notes()[0].contains("include cycle") && errors[0].line() == Some(2), "{errors}");
}

const TOKENS: &str = "int long unsigned char struct union enum typedef const a b T ( ) ( ) [ ] { } ; ; , * : = 1 0 -1 ... sizeof \
    __stdcall __declspec(align(8)) __int64 __ptr32 ^ _BitInt(7) constexpr auto nullptr [[ ]] \
    __attribute__((overloadable)) __attribute__((packed)) \n \n#define \n#if \n#endif \n#else # ## \" ' /* */ \\";

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_tokens_give_bindings_or_a_located_error(tokens in prop::collection::vec(prop::sample::select(TOKENS.split(' ').collect::<Vec<_>>()), 0..12), platform in prop::sample::select(Platform::ALL), is_c23: bool) {
        let mut options = Options::default();
        (options.platform, options.no_system_folders) = (platform, true);
        options.standard = if is_c23 { "gnu23" } else { "gnu17" }.parse().unwrap();
        match parse_with(MemoryLoader::new(), &options, &format!("typedef int T; struct s {{ int a; }} {}", tokens.join(" "))) {
            Ok(header) => prop_assert!(!header.json().is_empty() && header.rust().is_ok() && header.ctypes().is_ok()),
            Err(errors) => prop_assert!(errors.iter().all(|error| error.line().is_some())),
        }
    }
}

#[test]
fn cpp_with_words_missing_or_misplaced_is_read_or_refused() {
    let case = include_str!("../../../../tests/cases/headers/cpp/spelling.h").replace("#include <cstdio>", "");
    let words: Vec<&str> = case.split_inclusive([' ', '(', ':', '<', ';', ',']).collect();
    let mut options = Options::default();
    (options.standard, options.no_system_folders) = (lockstep_headers::Standard::CPP, true);
    let (mut state, mut read) = (1_u64, 0);
    let mut random = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % below
    };
    for _ in 0..100 {
        let mut edited = words.clone();
        for _ in 0..3 {
            edited[random(words.len())] = if random(2) == 0 { "" } else { words[random(words.len())] };
        }
        let loader = MemoryLoader::new().with("h.h", edited.concat());
        if let Ok(header) = Header::parse("h.h".as_ref(), &options, &loader) {
            read += usize::from(header.rust().is_ok() && header.ctypes().is_ok());
        }
    }
    assert!(read > 0);
}
