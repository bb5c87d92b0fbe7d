//! What descriptions mean, and what is refused.

use lockstep_core::Source;
use lockstep_params::Value::{Bool, Float, Integer};
use lockstep_params::{Definitions, Dtypes, Value};

use crate::evaluate;

fn last_default(text: &str) -> Value {
    evaluate(text).unwrap().params().last().unwrap().fields.last().unwrap().default
}

fn errors(text: &str) -> Vec<(usize, &'static str)> {
    evaluate(text).unwrap_err().iter().map(|error| (error.line().unwrap(), error.code())).collect()
}

fn one_field(ty: &str, default: &str) -> String {
    format!("pdef('P').add_const('int32', 'N', 7, 'M', 'N').add_fields('{ty}', 'f', {default})")
}

#[test]
fn tags_are_those_that_megengine_stores() {
    let definitions = evaluate("pdef('Empty')\npdef('Axis')\npdef('Convolution', is_legacy=True)").unwrap();
    let tags: Vec<_> = definitions.params().iter().map(|param| (&*param.name, param.tag)).collect();
    assert_eq!(tags, [("Empty", 0xc6c0_94bc), ("Axis", 0x32b7_3cae), ("ConvolutionV0", 0xabe1_467b)]);
}

#[test]
fn fields_lie_at_their_natural_alignment() {
    let text = "pdef('E')\npdef('P').add_fields('bool', 'a', 0).add_fields('float64', 'b', 0)\
                .add_fields('bool', 'c', 0, 'd', 0).add_enum('E', 'X').add_fields('bool', 'f', 0)";
    let definitions = evaluate(text).unwrap();
    let [empty, param] = definitions.params() else { panic!("there are two params") };
    assert_eq!(param.fields.iter().map(|field| field.offset).collect::<Vec<_>>(), [0, 8, 16, 17, 20, 24]);
    assert_eq!((empty.size, param.size, param.align), (1, 32, 8));
}

#[test]
fn text_defaults_have_their_cpp_meaning() {
    let cases = [
        ("float64", "'1e-4f'", Float(1e-4f32.into())),
        ("float64", "1e-4", Float(1e-4)),
        ("float32", "0.1", Float(0.1f32.into())),
        ("float32", "'1 / 2'", Float(0.0)),
        ("float64", "'(double)1 / 2'", Float(0.5)),
        ("float64", "'-INFINITY'", Float(f64::NEG_INFINITY)),
        ("uint64", "'18446744073709551615ull'", Integer(u64::MAX.into())),
        ("uint64", "'-1u'", Integer(u32::MAX.into())),
        ("uint32", "'static_cast<uint32_t>(-1)'", Integer(u32::MAX.into())),
        ("uint32", "'1 << 31'", Integer(1 << 31)),
        ("int32", "'-2147483648'", Integer(i32::MIN.into())),
        ("int32", "'010'", Integer(8)),
        ("int32", "'-7 / 2'", Integer(-3)),
        ("int32", "'int(-2.9)'", Integer(-2)),
        ("int32", "'M + 1'", Integer(8)),
        ("bool", "'true'", Bool(true)),
        ("bool", "False", Bool(false)),
        ("dtype", "'DTypeEnum::Byte'", Integer(8)),
        ("dtype", "'megdnn::DTypeEnum::QuantizedS8'", Integer(100_002)),
    ];
    for (ty, default, expected) in cases {
        assert_eq!(last_default(&one_field(ty, default)), expected, "{ty} {default}");
    }
}

#[test]
fn a_default_that_would_change_on_the_way_in_is_refused() {
    let cases = [
        ("uint32", &["-1", "'-1'", "2 ** 32", "'1 << 32'", "'08'", "'1 / 0'", "'ghost'", "''", "'1; evil()'"][..]),
        ("int32", &["2 ** 31", "'INT_MAX + 1'", "1.5", "'int(1e10)'", "'DTypeEnum::Byte'", "'NAN'", "'(1'"]),
        ("uint64", &["2 ** 64", "'18446744073709551616ull'", "'1lul'"]),
        ("float32", &["1e39", "'1e39f'", "1e-50", "'8f'", "'1.f % 2'", "'-NAN'"]),
        ("bool", &["2", "'True'"]),
        ("dtype", &["'DTypeEnum::Ghost'", "'Float32'", "99"]),
    ];
    for (ty, defaults) in cases {
        for default in defaults {
            assert_eq!(errors(&one_field(ty, default)), [(1, "param-value")], "{ty} {default}");
        }
    }
}

#[test]
fn an_enum_default_is_a_name_a_position_or_a_mask() {
    let plain = "pdef('P').add_enum('E', 'A = 5', 'B', 'C=1 << 3', member_alias=[('B', 'SECOND')]";
    let bits = "pdef('P').add_bit_combination_enum('E', 'A', 'B', 'C'";
    let cases = [
        (plain, "", 5),
        (plain, ", default=1", 6),
        (plain, ", default=-1", 8),
        (plain, ", default='C'", 8),
        (plain, ", default='SECOND'", 6),
        (plain, ", default=2)\npdef('Q').add_enum_alias('E', 'P'", 8),
        (plain, ", default=2)\npdef('Q').add_enum_alias('F', 'P', 'E', default=0", 5),
        (bits, "", 0),
        (bits, ", default=5", 5),
        (bits, ", default=(1, 'C')", 6),
    ];
    for (start, rest, expected) in cases {
        assert_eq!(last_default(&format!("{start}{rest})")), Integer(expected), "{start}{rest})");
    }
}

#[test]
fn each_mistake_is_reported_once_at_its_own_line() {
    let text = "pdef('A').add_enum('E')\n\
                pdef('B').add_enum_alias('E', 'A')\n\
                pdef('C').add_enum('E', 'X', default='Y')\n\
                pdef('D').add_bit_combination_enum('E', 'X', default=2)\n\
                pdef('E').add_field('bool', 'f', 0)\n\
                pdef('F').add_fields('bool', 'f')\n\
                pdef('G', versoin=1)\n\
                pdef('two words')\n\
                pdef('C', version=1)\n\
                pdef('H').add_enum_alias('E', 'H')\n\
                for n in range(9): pdef(f'I{n}').add_fields('bool', 'f', 2)";
    let expected = [
        (1, "param-enum"),
        (3, "param-member"),
        (4, "param-member"),
        (5, "param-arguments"),
        (6, "param-arguments"),
        (7, "param-arguments"),
        (8, "param-name"),
        (9, "param-duplicate"),
        (10, "param-unknown-enum"),
        (11, "param-value"),
    ];
    assert_eq!(errors(text), expected);
}

#[test]
fn a_project_can_number_its_own_dtypes() {
    let sources = [Source::new("test.py", "pdef('P').add_fields('dtype', 'f', 'DTypeEnum::Half')")];
    let definitions = Definitions::evaluate(&sources, Dtypes::new([("Half", 3)]).unwrap()).unwrap();
    assert_eq!(definitions.params()[0].fields[0].default, Integer(3));
    assert!(Definitions::evaluate(&sources, Dtypes::default()).is_err());
    assert!(Dtypes::new([("A", 1), ("B", 1)]).is_err());
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_eq!(errors(&"#".repeat(9 << 20)), [(1, "eval-limit")]);
    assert_eq!(errors("pdef('P' * 256)"), [(1, "param-name")]);
    assert_eq!(errors(&one_field("int32", "'(' * 9999")), [(1, "param-value")]);
    assert_eq!(errors(&one_field("int32", "'(int)' * 9999")), [(1, "param-value")]);
}
