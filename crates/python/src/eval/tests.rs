use lockstep_core::{Diagnostic, Source};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Call, Data, Host, Object, run};
use crate::codes;

/// Keeps the strings that are passed to `show`.
#[derive(Default)]
struct Recorder(Vec<String>);

impl Host for Recorder {
    fn functions(&self) -> &'static [&'static str] {
        &["show"]
    }

    fn call(&mut self, call: Call<'_>) -> Result<Object, Diagnostic> {
        self.0.extend(call.positional.into_iter().map(|argument| match argument.data {
            Data::Str(text) => text,
            other => format!("{other:?}"),
        }));
        Ok(Object(0))
    }
}

fn shown(program: &str) -> Vec<String> {
    let mut recorder = Recorder::default();
    run(&[Source::new("test.py", program)], &mut recorder).unwrap();
    recorder.0
}

fn errors(program: &str) -> Vec<(usize, &'static str)> {
    let errors = run(&[Source::new("test.py", program)], &mut Recorder::default()).unwrap_err();
    errors.iter().map(|error| (error.line().unwrap(), error.code())).collect()
}

#[test]
fn expressions_have_the_values_that_cpython_gives() {
    for line in include_str!("expressions.txt").lines().filter(|line| !line.starts_with('#')) {
        let (expression, expected) = line.split_once("  ==>  ").unwrap();
        assert_eq!(shown(&format!("show(repr({expression}))")), [expected], "{expression}");
    }
}

#[test]
fn lists_are_shared_and_loops_see_what_is_appended() {
    let program = "a = b = [1]\na += [2]\nfor n in a:\n    if n < 3:\n        b.append(n + 2)\nshow(str(a))";
    assert_eq!(shown(program), ["[1, 2, 3, 4]"]);
}

#[test]
fn a_comprehension_keeps_its_variables_to_itself() {
    assert_eq!(shown("x = 'ab'\ny = [x for x in x]\nshow(x, *y)"), ["ab", "a", "b"]);
    assert_eq!(errors("[x for x in 'a']\nshow(x)"), [(2, codes::EVAL_UNKNOWN_NAME)]);
}

#[test]
fn files_share_variables_and_keep_their_own_lines() {
    let sources = [Source::new("a.py", "\n\nitems = [2 ** 200]"), Source::new("b.py", "show(*items)")];
    let errors = run(&sources, &mut Recorder::default()).unwrap_err();
    assert_eq!(errors[0].location().unwrap().to_string(), "a.py:3:10");
}

#[test]
fn every_failed_statement_is_reported_but_not_its_consequences() {
    let program = "import math\nshow(math.pi)\ndef f(): pass\nx = f()\nshow(x)\nshow(1 // 0)\nopen('x')\nwhile 1: pass";
    let expected = [
        (1, codes::EVAL_UNSUPPORTED),
        (3, codes::EVAL_UNSUPPORTED),
        (6, codes::EVAL_ERROR),
        (7, codes::EVAL_UNKNOWN_NAME),
        (8, codes::EVAL_UNSUPPORTED),
    ];
    assert_eq!(errors(program), expected);
}

#[test]
fn what_python_would_raise_is_an_error() {
    let programs = [
        "'%d' % 'a'",
        "'%s %s' % 1",
        "'%s' % (1, 2)",
        "'{} {0}'.format(1)",
        "'{'.format()",
        "'}'.format()",
        "'{x}'.format()",
        "f'{1:.2d}'",
        "[1][1]",
        "{'a': 1}['b']",
        "{(1, []): 2}",
        "int('1__0')",
        "1 << -1",
        "0 ** -1",
        "a, b = 1, 2, 3",
        "range(1, 2, 0)",
        "assert 1 > 2, 'no'",
        "','.join([1])",
    ];
    for program in programs {
        assert_eq!(errors(program), [(1, codes::EVAL_ERROR)], "{program}");
    }
}

#[test]
fn runaway_programs_are_stopped() {
    let programs = [
        "9 ** 9 ** 9",
        "1 << 10 ** 30",
        "'a' * 10 ** 12",
        "[0] * 10 ** 12",
        "range(10 ** 30)",
        "'%999999999d' % 1",
        "f'{1.5:.999999999f}'",
        "('a' * 10 ** 6).replace('a', 'b' * 10 ** 6)",
        "s = 'a'\nfor _ in range(99): s += s",
        "a = [1]\nfor x in a: a.append(x)",
        "a = []\na.append(a)\nshow(a)",
        "a = []\nfor _ in range(100000): a = [a]\nstr(a)",
        "a = [0]\nfor _ in range(90): a = [a, a]\na == a",
        "r = range(9999)\nfor a in r:\n for b in r: pass",
    ];
    for program in programs {
        assert!(matches!(errors(program)[..], [(_, codes::EVAL_LIMIT)]), "{program}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn floor_division_and_remainder_agree(a: i128, b in any::<i64>().prop_filter("a divisor", |&b| b != 0)) {
        let program = format!("a, b = {a}, {b}\nshow(str(a // b * b + a % b), str(0 <= a % b * b < b * b))");
        prop_assert_eq!(shown(&program), [a.to_string(), "True".into()]);
    }

    #[test]
    fn any_format_string_gives_text_or_a_located_error(template in "[{}%:!.,<^=#0-2sdfgxé\\[\\]()]{0,12}") {
        let program = format!("'{template}'.format(1.5, 7, s='é')\n'{template}' % (-3,)");
        let errors = run(&[Source::new("test.py", program)], &mut Recorder::default()).err().unwrap_or_default();
        prop_assert!(errors.iter().all(|error| error.line().is_some()));
    }
}
