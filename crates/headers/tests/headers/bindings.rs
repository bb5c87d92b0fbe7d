use lockstep_core::MemoryLoader;
use lockstep_headers::Options;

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
