//! Comparisons that the old and new pairs in `tests/cases/schema` do not cover.

use std::path::Path;

use lockstep_core::{Bump, Source, Verdict};
use lockstep_guard::{Approval, Baseline, Mode, Policy, Version};
use lockstep_schema::{Schema, SchemaGuard, Snapshot, Target};

use crate::{against_lock, against_source, check, lock_of, read, render, rules, source_baseline};

fn versioned(version: &str, fields: &str) -> Schema {
    read(&format!("SCHEMA_VERSION = {version}\nclass E(enum.IntEnum):\n    A = 1\n@dataclass\nclass S:\n    {fields}"))
}

fn with_lock(old: &Schema, new: &Schema, mode: Mode) -> Verdict {
    check(new).lock(Path::new("schema.yaml"), Some(&lock_of(old))).unwrap().run(mode).verdict
}

fn failures(verdict: &Verdict) -> Vec<&'static str> {
    verdict.diagnostics().filter(|found| found.is_error()).map(|error| error.code()).collect()
}

#[test]
fn a_lock_and_a_source_give_the_same_findings() {
    let changes: [(&str, &str, &[&str]); 18] = [
        ("x: Union[int, str]", "x: str | int", &[]),
        ("x: Union[int, str]", "x: Union[int, str, bytes]", &["arm-added"]),
        ("x: List[Union[int, str, E]]", "x: List[Union[int, E]]", &["arm-removed"]),
        ("x: Literal['a', 'b']", "x: Literal['c', 'a']", &["enum-member-added", "enum-member-removed"]),
        ("x: int", "x: Optional[int]", &["type-widened"]),
        ("x: Annotated[int, 1]", "x: Annotated[Optional[int], 1]", &["field-type-changed"]),
        ("x: Optional[int]", "x: int", &["field-type-changed"]),
        ("x: Literal['a'] | str", "x: Literal['a', 'b']", &["arm-removed"]),
        ("x: Tuple[int, int]", "x: Tuple[int, ...]", &["type-widened"]),
        ("x: float = 1", "x: float = 1.0", &[]),
        ("x: E = 1", "x: E = E.A", &[]),
        ("x: Any = (E.A, 'a>b')", "x: Any = field(default_factory=lambda: [1, 'a>b'])", &[]),
        ("x: float = math.nan", "x: float = float('nan')", &[]),
        ("x: Any = True", "x: Any = 1", &["default-changed"]),
        ("x: str = '1.0'", "x: str = '1'", &["default-changed"]),
        ("x: Optional[str] = None", "x: Optional[str] = 'None'", &["default-changed"]),
        ("x: int | str = 1", "x: int | str = '1'", &["default-changed"]),
        ("x: int = 1", "x: str = ''", &["field-type-changed", "default-changed"]),
    ];
    for (old, new, expected) in changes {
        let (before, after) = (versioned("(1, 1)", old), versioned("(1, 1)", new));
        assert_eq!(rules(&against_source(&before, &after)), expected, "{old} -> {new}");
        assert_eq!(rules(&against_lock(&before, &after)), expected, "{old} -> {new}");
    }
}

#[test]
fn the_lock_wants_the_exact_version_and_history_at_least_that() {
    let old = versioned("(2, 3)", "x: int");
    for (version, suits_lock, suits_history) in
        [("(2, 3)", false, false), ("(2, 4)", true, true), ("(2, 5)", false, true), ("(3, 1)", false, true)]
    {
        let new = versioned(version, "x: int = 0");
        let (locked, released) = (with_lock(&old, &new, Mode::Update), against_lock(&old, &new));
        assert_eq!((locked.passed(), released.passed()), (suits_lock, suits_history), "{version}");
        assert_eq!(locked.required_version, Some(vec![2, 4]));
    }
}

#[test]
fn forcing_lifts_the_version_rule_but_not_a_refusal() {
    let old = versioned("(2, 3)", "x: int");
    assert!(with_lock(&old, &versioned("(2, 3)", "y: int"), Mode::ForceUpdate).passed());
    assert_eq!(failures(&with_lock(&old, &versioned("(3, 1)", "x: str"), Mode::ForceUpdate)), ["field-type-changed"]);
}

#[test]
fn without_a_version_only_a_major_change_fails() {
    let unversioned = |fields: &str| read(&format!("@dataclass\nclass S:\n    {fields}"));
    let minor = against_source(&unversioned("x: int"), &unversioned("x: int = 0"));
    let major = against_source(&unversioned("x: int"), &unversioned("y: int"));
    assert_eq!((minor.bump(), minor.passed(), minor.required_version), (Bump::Minor, true, None));
    assert_eq!((major.bump(), major.passed(), major.required_version), (Bump::Major, false, None));
}

#[test]
fn each_finding_names_the_version_that_it_conflicts_with() {
    let new = versioned("(2, 2)", "a: Annotated[str, 2] = ''");
    let mut check = crate::check(&new);
    check.against(source_baseline("v2", versioned("(2, 1)", "pass")));
    check.against(source_baseline("v1", versioned("(1, 9)", "gone: Annotated[int, 2]")));
    let verdict = check.run(Mode::Verify).verdict;
    assert_eq!(failures(&verdict), ["field-id-reused"]);
    let reused = verdict.diagnostics().find(|found| found.is_error()).unwrap();
    assert_eq!(reused.message(), "`S.a` takes id 2, which was `gone` of type `int` (against 1.9 in v1)");
}

#[test]
fn swapped_ids_are_seen_through_thrift_and_the_lock_and_pytorchs_lock_says_that_it_cannot() {
    let old = versioned("(1, 1)", "end: Annotated[int, 1]\n    b: Annotated[int, 2]");
    let new = versioned("(1, 1)", "end: Annotated[int, 2]\n    b: Annotated[int, 1]");
    let thrift = Source::new("s.thrift", render(&old, Target::Thrift).unwrap());
    let thrift = Baseline::new("s.thrift", Snapshot::from_thrift(&thrift).unwrap());
    assert_eq!(rules(&check(&new).against(thrift).run(Mode::Verify).verdict), ["field-id-changed"; 2]);
    assert_eq!(rules(&against_lock(&old, &new)), ["field-id-changed"; 2]);

    let pytorchs =
        |ids: &str| read(&format!("TREESPEC_VERSION = 1\n@dataclass\nclass S:\n    a: Annotated[int, {ids}]"));
    let blind = against_lock(&pytorchs("1"), &pytorchs("2"));
    assert!(blind.passed() && blind.remarks.iter().any(|remark| remark.code() == "ids-unchecked"));
}

#[test]
fn an_approval_covers_one_rule_in_one_place_up_to_its_version() {
    let (old, new) = (versioned("(1, 5)", "a: int\n    b: int"), versioned("(1, 6)", "a: str\n    b: str"));
    let run = |until: [u32; 2]| {
        let mut approval = Approval::new::<SchemaGuard>("field-type-changed", "S.a", "never written").unwrap();
        approval.until = Some(Version::new(until));
        let mut policy = Policy::default();
        policy.approve(approval);
        check(&new).policy(policy).against(source_baseline("old", old.clone())).run(Mode::Verify).verdict
    };
    let bumps = |verdict: Verdict| verdict.findings.iter().map(|finding| finding.bump).collect::<Vec<_>>();
    assert_eq!(bumps(run([1, 5])), [Bump::None, Bump::Refused]);
    assert_eq!(bumps(run([1, 4])), [Bump::Refused; 2]);
    assert!(Approval::new::<SchemaGuard>("field-removed", "S.a", " ").is_err());
    assert!(Policy::default().set_level::<SchemaGuard>("lock-edited", Bump::None).is_err());
}
