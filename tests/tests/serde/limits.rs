//! Rust that is wrong, or has no end.

use lockstep_tests::sandbox;

use crate::rust;

#[test]
fn bad_source_gets_an_error_at_its_line() {
    let deep = |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(20_000), close.repeat(20_000));
    let doubling = "macro_rules! m { ($($t:tt)*) => { m!{$($t)* $($t)*} } } m!{a}";
    let aliases = String::from_iter((0..60).map(|level| format!("type A{level} = (A{0}, A{0});", level + 1)));
    for (text, code) in [
        ("struct Doc { a: u8 b: u8 }", "rust-syntax"),
        ("struct Doc { a: }", "rust-syntax"),
        ("struct Doc {", "rust-syntax"),
        ("fn a() { \"text }", "rust-syntax"),
        ("class Doc: pass", "rust-syntax"),
        ("mod gone;", "rust-syntax"),
        ("#[stored] #[serde(renam = \"a\")] struct Doc;", "rust-syntax"),
        ("#[path = \"types.rs\"] mod again;", "rust-limit"),
        ("include!(\"types.rs\");", "rust-limit"),
        ("type A = Vec<A>; #[stored] struct Doc(A);", "rust-limit"),
        ("#[stored] struct Doc<T> { a: T, b: Option<Box<Doc<(T, T)>>> }", "rust-limit"),
        ("macro_rules! m { () => { m!{} } } m!{}", "rust-limit"),
        (doubling, "rust-limit"),
        (&format!("{aliases} #[stored] struct Doc(A0);"), "rust-limit"),
        (&format!("struct Doc({});", deep("Vec<", "u8", ">")), "rust-limit"),
        (&format!("struct Doc({});", deep("(", "u8", ",)")), "rust-limit"),
        (&format!("struct Doc({});", deep("&", "u8", "")), "rust-limit"),
        (&format!("struct Doc {{ #[cfg({})] a: u8 }}", deep("not(", "a", ")")), "rust-limit"),
        (&deep("mod a {", "", "}"), "rust-limit"),
    ] {
        let sandbox = sandbox!();
        sandbox.write("types.rs", format!("// One line.\n{}", rust(text)));
        sandbox.run(&["schema", "types.rs", "-t", "lock"]).exits(2).says(code).says("types.rs:2:");
    }
}

#[test]
fn imports_that_go_round_and_deep_function_bodies_are_no_error() {
    let body = format!("{}{}", "(".repeat(20_000), ")".repeat(20_000));
    let text = format!(
        "mod a {{ pub use crate::b::*; }} mod b {{ pub use crate::a::*; }} use a::*; \
         struct Doc(Gone); impl Serialize for Doc {{ fn serialize() {{ {body} }} }}"
    );
    sandbox!()
        .write("types.rs", text)
        .run(&["schema", "types.rs", "-t", "lock"])
        .exits(0)
        .says("`Serialize` (types.rs:1)");
}

#[test]
fn a_type_too_deep_in_a_function_is_refused() {
    let text = rust(&format!("fn f() {} #[stored] struct Doc; {}", "{".repeat(20_000), "}".repeat(20_000)));
    sandbox!().write("types.rs", text).run(&["schema", "types.rs", "-t", "lock"]).exits(2).says("nests past the limit");
}
