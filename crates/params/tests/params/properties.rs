//! What holds for any description.

use lockstep_core::Source;
use lockstep_params::{Lock, RenderOptions, Target, Value};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::evaluate;

/// Names that YAML or a target language could mistake, each with a type.
fn fields() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    let names = subsequence(vec!["no", "null", "y", "on", "True", "é", "_", "type", "inf"], 0..6).prop_shuffle();
    let types = [(); 5].map(|()| select(&["bool", "int32", "uint32", "uint64", "float32", "float64", "dtype"]));
    (names, types).prop_map(|(names, types)| names.into_iter().zip(types).collect())
}

fn description(fields: &[(&str, &str)]) -> String {
    let calls: String = fields.iter().map(|(name, ty)| format!(".add_fields('{ty}', '{name}', 0)")).collect();
    format!("pdef('No').add_enum('E', 'yes', 'NULL'){calls}")
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_lock_reads_back_and_passes_exactly_the_same_fields(old in fields(), new in fields()) {
        let definitions = evaluate(&description(&old)).unwrap();
        let lock = Lock::parse(&Source::new("test.yaml", crate::lock_text(&definitions))).unwrap();
        prop_assert_eq!(&lock, &Lock::new(&definitions));
        prop_assert!(lock.check(&definitions).passed());
        prop_assert_eq!(lock.check(&evaluate(&description(&new)).unwrap()).passed(), old == new);
    }

    #[test]
    fn a_float_keeps_its_bits_as_a_number_and_as_text(single in proptest::num::f32::NORMAL | proptest::num::f32::SUBNORMAL) {
        let wide = f64::from(single);
        let text = format!("pdef('P').add_fields('float64', 'a', '{single:e}f', 'b', {wide:e}, 'c', '{wide:e}')");
        for field in &evaluate(&text).unwrap().params()[0].fields {
            prop_assert_eq!(field.default, Value::Float(wide));
        }
    }

    #[test]
    fn any_default_text_is_rendered_or_refused_at_its_line(
        ty in select(&["bool", "int32", "uint64", "float32", "dtype"]),
        text in "([-+~!*/%&|^()'é ]|<<|>>|0x|[019.eful]|63|INT_MIN|NAN|~0ull|\\(int\\)|float\\(){0,8}",
    ) {
        match evaluate(&format!("\npdef('P').add_fields('{ty}', 'f', \"{text}\")")) {
            Ok(definitions) => prop_assert!(definitions.render(Target::Json, &RenderOptions::default()).is_ok()),
            Err(errors) => prop_assert_eq!((errors[0].code(), errors[0].line()), ("param-value", Some(2))),
        }
    }
}
