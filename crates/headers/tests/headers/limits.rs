use lockstep_core::MemoryLoader;
use lockstep_headers::Options;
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
fn an_include_cycle_is_named() {
    let errors =
        parse_with(MemoryLoader::new().with("b.h", "\n#include \"h.h\""), &Options::default(), "\n#include \"b.h\"")
            .err()
            .unwrap();
    assert!(errors[0].notes()[0].contains("include cycle") && errors[0].line() == Some(2), "{errors}");
}

const TOKENS: &str = "int long unsigned char struct union enum typedef const a b T ( ) ( ) [ ] { } ; ; , * : = 1 0 -1 ... sizeof \
    __attribute__((packed)) \n \n#define \n#if \n#endif \n#else # ## \" ' /* */ \\";

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_tokens_give_bindings_or_a_located_error(tokens in prop::collection::vec(prop::sample::select(TOKENS.split(' ').collect::<Vec<_>>()), 0..12)) {
        match parse(&format!("typedef int T; struct s {{ int a; }} {}", tokens.join(" "))) {
            Ok(header) => prop_assert!(header.rust().is_ok() && header.ctypes().is_ok()),
            Err(errors) => prop_assert!(errors.iter().all(|error| error.line().is_some())),
        }
    }
}
