//! Loading, locating and quoting YAML.

use std::collections::BTreeMap;

use lockstep_core::yaml::{self, Step};
use lockstep_core::{Diagnostic, Source, Span};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn refusal(text: &str) -> Diagnostic {
    yaml::load::<serde_yaml::Value>(&Source::new("f.yaml", text)).unwrap_err()
}

#[test]
fn a_duplicate_key_is_refused_at_its_second_line() {
    let error = refusal("é: 1\njobs:\n  a: 1\n  b: 2\n  a: 3\n");
    assert_eq!(error.message(), "jobs: duplicate key `a`");
    assert_eq!(error.location().unwrap().to_string(), "f.yaml:5:3");
}

#[test]
fn aliases_work_up_to_the_limit() {
    let aliases = |count| format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a,".repeat(count));
    assert!(yaml::load::<serde_yaml::Value>(&Source::new("f.yaml", aliases(100))).is_ok());
    assert!(refusal(&aliases(1000)).message().contains("aliases expand past the limit"));
}

#[test]
fn deep_nesting_is_refused() {
    for opening in ["[", "{a: ", "[\"]\", ", "[ # ]\n"] {
        assert_eq!(refusal(&opening.repeat(100_000)).message(), "brackets are nested too deeply");
    }
    assert!(refusal(&"- ".repeat(100_000)).message().contains("recursion limit"));
}

#[test]
fn an_error_in_an_embedded_document_has_the_files_line() {
    let source = Source::new("f.cwrap", "// é\n[[\na: 1\n\tb: 2\n]]\n");
    let part = source.line_span(3).to(source.line_span(4));
    assert_eq!(yaml::load_part::<serde_yaml::Value>(&source, part).unwrap_err().line(), Some(4));
}

#[test]
fn keys_and_items_are_located() {
    let source = Source::new("f.yaml", "é: {b: 0}\na:\n  b:\n    - x\n    - y\n");
    let place = |path: &[Step<'_>]| yaml::locate(&source, Span::new(0, source.text().len()), path).to_string();
    assert_eq!(place(&[Step::Key("a"), Step::Key("b")]), "f.yaml:3:3");
    assert_eq!(place(&[Step::Key("a"), Step::Key("b"), Step::Index(1)]), "f.yaml:5:7");
    assert_eq!(place(&[Step::Key("a"), Step::Key("absent")]), "f.yaml:2:1");
}

#[test]
fn what_pyyaml_would_take_for_another_type_is_quoted() {
    for text in ["yes", "On", "1_000", "1:30", "2024-01-01", "0o7", ".inf", "~", "", "<<", "=", "[]"] {
        assert_eq!(yaml::scalar(text), format!("'{text}'"));
    }
    assert_eq!(yaml::scalar("Dict[str, int]"), "Dict[str, int]");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_string_reads_back(text in "[a1 :#'\"\\\\\n\t\r\u{85}\u{a0}\u{2028}\u{feff}é\\[{,&*!|>%@`-]{0,8}") {
        let source = Source::new("f.yaml", format!("{0}: {0}\n", yaml::scalar(&text)));
        let loaded: BTreeMap<String, serde_yaml::Value> = yaml::load(&source).unwrap();
        prop_assert_eq!(loaded[&text].as_str(), Some(text.as_str()));
    }
}

#[test]
fn a_document_with_too_many_values_is_refused_before_it_is_parsed() {
    let source = Source::new("big.yaml", format!("a: 1\nb: [{}]", "1,".repeat(2_000_000)));
    let error = yaml::load::<serde::de::IgnoredAny>(&source).unwrap_err();
    assert_eq!((error.line(), error.message().contains("limit of 2000000")), (Some(2), true));
}
