//! A value is the one that importing gives, or it is unknown. The expected values are CPython's.

use lockstep_core::{Bump, MemoryLoader};
use lockstep_model::Body;
use lockstep_schema::{LoadOptions, Schema, Target};
use serde_json::{Value, json};

use crate::{against_lock, against_source, errors, gaps, parts, read, render, try_read};

fn with_default(statements: &str) -> Schema {
    read(&format!("{statements}\n@dataclass\nclass A:\n    x: Any = field(default_factory=lambda: K)"))
}

#[test]
fn a_constant_has_its_last_value() {
    for (statements, value) in
        [("K = 2\nK *= 4", "8"), ("K = 1\nK = K + 1\nK = K + 1", "3"), ("J = 1\nK = J\nJ = 2", "1")]
    {
        assert_eq!(parts(&with_default(statements), "A"), [format!("x: Any = {value}")], "{statements}");
    }
}

#[test]
fn a_constant_that_code_changes_is_unknown_and_a_change_of_that_code_is_a_break() {
    for statements in ["K = [1]\nK.append(2)", "K = {}\nK['a'] = 2", "K = 1\nif flag():\n    K = 2"] {
        let (old, new) = (with_default(statements), with_default(&statements.replace('2', "3")));
        assert_eq!((parts(&old, "A"), gaps(&old).len()), (vec!["x: Any".to_owned()], 1), "{statements}");
        assert_eq!(
            [against_source(&old, &new).bump(), against_lock(&old, &new).bump()],
            [Bump::Major; 2],
            "{statements}"
        );
    }
}

#[test]
fn a_class_that_is_bound_again_to_its_own_registration_is_still_guarded() {
    let schema =
        read("import far\n@dataclass\nclass B:\n    x: int\nB = far.register(B)\n@dataclass\nclass A:\n    b: B");
    assert_eq!((parts(&schema, "A"), parts(&schema, "B")), (vec!["b: B".to_owned()], vec!["x: int".to_owned()]));
    assert_eq!(gaps(&schema), [("unknown-decorator", 6)]);
}

#[test]
fn enum_members_follow_the_rules_of_the_enum_module() {
    for (class, members) in [
        ("(enum.Enum):\n    _ignore_ = ['tmp']\n    tmp = 9\n    A = 1\n    B = enum.auto()", &["A = 1", "B = 2"][..]),
        ("(enum.Enum):\n    A = 1.5\n    B = enum.auto()", &["A = 1.5", "B = 2.5"]),
        ("(enum.Enum):\n    A = 1\n    B = True\n    C = 1.0", &["A = 1"]),
        ("(str, enum.Enum):\n    A = enum.auto()\n    B = enum.auto()", &["A = '1'", "B = '2'"]),
    ] {
        assert_eq!(parts(&read(&format!("class E{class}")), "E"), members, "{class}");
    }
}

#[test]
fn an_enum_that_makes_its_own_values_is_not_guessed() {
    let text = "class E(enum.Enum):\n    def __new__(cls, label): ...\n    A = 'a'\n    B = 'b'";
    let (old, swapped) = (read(text), read(&text.replace("A = 'a'\n    B = 'b'", "B = 'b'\n    A = 'a'")));
    assert!(matches!(old.model().types["E"].body, Body::Opaque));
    assert_eq!(against_lock(&old, &swapped).bump(), Bump::Major);
    assert_eq!(errors(try_read(&format!("{text}\nSCHEMA_VERSION = 1"))), [("bad-enum-value", 3)]);
}

#[test]
fn a_dataclass_has_the_defaults_that_its_body_leaves() {
    let schema = read(
        "@dataclass(slots=True)\nclass A:\n    x: int = 1\n@dataclass\nclass B(A):\n    x: int\n\
         @dataclass\nclass C:\n    (y): int = 3\n    z: int = 4\n    z += 1",
    );
    assert_eq!([parts(&schema, "B"), parts(&schema, "C")], [["x: int"], ["z: int = 5"]]);
}

#[test]
fn a_template_sees_a_dict_that_is_keyed_by_members() {
    let text = "import enum\nclass Kind(enum.IntEnum):\n    A = 1\nNATIVE = {Kind.A: 'a'}\nOTHER = make()\n";
    let mut options = LoadOptions::default();
    options.with_constants = true;
    let schema = Schema::load(&MemoryLoader::new().with("s.py", text), "s.py".as_ref(), &options).unwrap();
    let model: Value = serde_json::from_str(&render(&schema, Target::Json).unwrap()).unwrap();
    let entry = &model["constants"]["NATIVE"]["entries"][0];
    assert_eq!(
        json!([entry["key"]["owner"], entry["key"]["name"], entry["value"]["value"]]),
        json!(["Kind", "A", "a"])
    );
    assert_eq!(model["constants"].get("OTHER"), None);
}
