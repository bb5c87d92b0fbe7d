use lockstep_core::Source;
use lockstep_python::Module;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::function;

const PIECES: &str = "def f(|class C|lambda |if |else |for x in |match x|case |type T|try|except |import |x|é|1|0x|'|\"\"\"|\
                      f'|t'|b'|{|}|(|)|[|]|:|,|=|:=|*|**|.|@|!r|->|\\|#| |\t|\n|\n |\n  |pass|yield |await |async ";

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_text_is_refused_at_a_line_or_else_read_whole(
        pieces in prop::collection::vec(select(Vec::from_iter(PIECES.split('|'))), 0..10),
    ) {
        match Module::parse(&Source::new("m.py", format!("def f():\n {}", pieces.concat()))) {
            Ok(module) => prop_assert!(module.scopes().is_ok()),
            Err(error) => prop_assert!(error.line().is_some()),
        }
    }

    #[test]
    fn a_default_is_its_source_text(
        defaults in prop::collection::vec(select(&["1", "'a, b'", "(1, 2)", "lambda a, b=2: a", "{'=': ')'}", "f'{x:,}'"][..]), 1..6),
        gap in select(&[",", ", ", " ,\n\t", ", # why, not\n"][..]),
    ) {
        let written: Vec<_> = defaults.iter().enumerate().map(|(index, text)| format!("p{index}={text}")).collect();
        let found = function(&format!("def f({}): ...", written.join(gap)), "f");
        prop_assert_eq!(Vec::from_iter(found.params.into_iter().filter_map(|param| param.default)), defaults);
    }
}
