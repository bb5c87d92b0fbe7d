//! Which changes the lock refuses.

use lockstep_core::{Bump, Source};
use lockstep_params::{Definitions, Dtypes, Lock, RULES};

use crate::evaluate;

const OLD: &str = "pdef('P').add_enum('E', 'A', 'B').add_fields('uint32', 'x', 0, 'y', 0)";

/// One new definition for each rule.
const BREAKS: [(&str, &str); 9] = [
    ("param-removed", "pdef('P', version=1).add_enum('E', 'A', 'B').add_fields('uint32', 'x', 0, 'y', 0)"),
    ("param-field-inserted", "pdef('P').add_enum('E', 'A', 'B').add_fields('uint32', 'x', 0, 'z', 0, 'y', 0)"),
    ("param-field-appended", "pdef('P').add_enum('E', 'A', 'B').add_fields('uint32', 'x', 0, 'y', 0, 'z', 0)"),
    ("param-field-removed", "pdef('P').add_enum('E', 'A', 'B').add_fields('uint32', 'y', 0)"),
    ("param-field-renamed", "pdef('P').add_enum('E', 'A', 'B').add_fields('uint32', 'z', 0, 'y', 0)"),
    ("param-field-reordered", "pdef('P').add_enum('E', 'A', 'B').add_fields('uint32', 'y', 0, 'x', 0)"),
    (
        "param-field-retyped",
        "pdef('P').add_enum('E', 'A', 'B').add_fields('uint32', 'x', 0).add_fields('int32', 'y', 0)",
    ),
    ("param-member-renumbered", "pdef('P').add_enum('E', 'A', 'NEW', 'B').add_fields('uint32', 'x', 0, 'y', 0)"),
    ("param-member-removed", "pdef('P').add_enum('E', 'A', 'RENAMED').add_fields('uint32', 'x', 0, 'y', 0)"),
];

fn yaml(text: &str) -> String {
    crate::lock_text(&evaluate(text).unwrap())
}

fn broken_rules(old: &str, new: &str) -> Vec<&'static str> {
    let lock = Lock::parse(&Source::new("test.yaml", yaml(old))).unwrap();
    lock.check(&evaluate(new).unwrap()).diagnostics().map(|finding| finding.code()).collect()
}

#[test]
fn each_rule_finds_its_change_and_gives_the_fix() {
    assert!(RULES.iter().map(|rule| rule.id).eq(BREAKS.map(|(rule, _)| rule)));
    for (rule, new) in BREAKS {
        let verdict = Lock::new(&evaluate(OLD).unwrap()).check(&evaluate(new).unwrap());
        let [finding] = &verdict.findings[..] else { panic!("{rule}: {verdict:?}") };
        assert_eq!((finding.diagnostic.code(), finding.bump, verdict.passed()), (rule, Bump::Refused, false));
        assert!(finding.diagnostic.helps()[0].contains("version=0, is_legacy=True"), "{}", finding.diagnostic);
    }
}

#[test]
fn the_fix_passes_for_every_rule() {
    for (rule, new) in BREAKS {
        let legacy = OLD.replace("'P'", "'P', version=0, is_legacy=True");
        let fixed = format!("{legacy}\n{}", new.replace("pdef('P')", "pdef('P', version=1)"));
        assert_eq!(broken_rules(OLD, &fixed), [""; 0], "{rule}");
    }
}

#[test]
fn changes_that_keep_stored_meaning_pass() {
    let changes = [
        ("pdef('P')", "pdef('New')\npdef('P', 'a doc')"),
        ("'B'", "'B', 'C'"),
        ("'A', 'B'", "'NEW = 7', 'B = 1', 'A = 0'"),
        ("'B'", "'RENAMED', member_alias=[('RENAMED', 'B')]"),
        ("'y', 0)", "'y', 9).add_const('int32', 'N', 1)"),
        ("'E', 'A', 'B'", "'Renamed', 'A', 'B', name_field='e'"),
        ("pdef('P').add_enum('E', 'A', 'B')", "pdef('Q').add_enum('E', 'A', 'B')\npdef('P').add_enum_alias('E', 'Q')"),
    ];
    for (before, after) in changes {
        assert_eq!(broken_rules(OLD, &OLD.replace(before, after)), [""; 0], "{after}");
    }
}

#[test]
fn a_break_is_seen_even_if_the_size_stays() {
    let padded = "pdef('P').add_fields('uint32', 'x', 0).add_fields('bool', 'a', 0)";
    assert_eq!(broken_rules(padded, &padded.replace("'a', 0", "'a', 0, 'b', 0")), ["param-field-appended"]);
    assert_eq!(broken_rules("pdef('P')", "pdef('P').add_fields('bool', 'a', 0)"), ["param-field-appended"]);

    let borrowing =
        "pdef('A').add_enum('E', 'X', 'Y')\npdef('B').add_enum('E', 'Y', 'X')\npdef('P').add_enum_alias('E', ";
    let rules = broken_rules(&format!("{borrowing}'A')"), &format!("{borrowing}'B')"));
    assert_eq!(rules, ["param-member-renumbered"; 2]);
}

#[test]
fn dtypes_are_guarded_like_members() {
    let sources = [Source::new("test.py", "pdef('P').add_fields('dtype', 'f', 'DTypeEnum::A')")];
    let with = |b| Definitions::evaluate(&sources, Dtypes::new([("A", 0), ("B", b)]).unwrap()).unwrap();
    assert_eq!(Lock::new(&with(1)).check(&with(2)).findings[0].diagnostic.code(), "param-member-renumbered");
}

#[test]
fn a_lock_that_contradicts_itself_is_refused() {
    let good = yaml(OLD);
    let edits =
        [("format: 1", "format: 2"), ("version: 0", "version: 1"), ("offset: 4", "offset: 5"), ("  P.E:", "  Q:")];
    for (before, after) in edits {
        let error = Lock::parse(&Source::new("test.yaml", good.replace(before, after))).unwrap_err();
        assert_eq!(error.code(), "param-lock", "{after}");
    }
}
