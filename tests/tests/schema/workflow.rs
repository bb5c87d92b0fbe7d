//! A lock's life on the command line.

use lockstep_tests::{Sandbox, sandbox};
use serde_json::json;

use crate::parcel;

const CHECK: [&str; 2] = ["check-schema", "s.py"];
const UPDATE: [&str; 3] = ["check-schema", "s.py", "--update"];

fn locked(fields: &[&str]) -> (Sandbox, String) {
    let sandbox = sandbox!();
    sandbox.write("s.py", parcel("1, 1", fields));
    sandbox.run(&UPDATE).exits(0);
    let lock = sandbox.read("s.yaml");
    (sandbox, lock)
}

#[test]
fn a_missing_lock_is_a_finding_and_only_a_real_update_creates_it() {
    let sandbox = sandbox!();
    sandbox.write("s.py", parcel("1, 1", &["a: int"]));
    sandbox.run(&CHECK).exits(1).says("lock-missing");
    sandbox.run(&["check-schema", "s.py", "--against", "s.py"]).exits(0);
    sandbox.run(&["check-schema", "s.py", "--update", "--dry-run"]).exits(0).says("+  Parcel:");
    assert!(!sandbox.path("s.yaml").exists());
    sandbox.run(&UPDATE).exits(0);
    sandbox.run(&CHECK).exits(0);
}

#[test]
fn a_change_needs_the_right_version_and_then_an_update() {
    let (sandbox, lock) = locked(&["a: int"]);
    sandbox.write("s.py", parcel("1, 1", &["a: int", "b: int = 0"]));
    sandbox.run(&UPDATE).exits(1).says("version-mismatch").says("s.py:7:5").says("set `SCHEMA_VERSION = (1, 2)`");
    assert_eq!(sandbox.read("s.yaml"), lock);

    sandbox.write("s.py", parcel("1, 2", &["a: int", "b: int = 0"]));
    sandbox.run(&CHECK).exits(1).says("lock-stale");
    sandbox.run(&UPDATE).exits(0);
    sandbox.run(&CHECK).exits(0);
}

#[test]
fn reordering_needs_an_update_but_no_version() {
    let (sandbox, lock) = locked(&["a: int", "b: int"]);
    sandbox.write("s.py", parcel("1, 1", &["b: int", "a: int"]));
    sandbox.run(&CHECK).exits(1).says("lock-stale");
    sandbox.run(&UPDATE).exits(0);
    assert_ne!(sandbox.read("s.yaml"), lock);
}

#[test]
fn force_unsafe_writes_past_a_wrong_version_and_an_edited_lock() {
    let (sandbox, lock) = locked(&["a: int"]);
    sandbox.write("s.py", parcel("1, 1", &["b: int"])).write("s.yaml", lock.replace(" a:", " c:"));
    sandbox.run(&UPDATE).exits(1).says("lock-edited");
    sandbox.run(&["check-schema", "s.py", "--update", "--force-unsafe"]).exits(0);
    sandbox.run(&CHECK).exits(0);
}

#[test]
fn generating_over_a_lock_has_to_pass_the_check() {
    let (sandbox, lock) = locked(&["a: int"]);
    sandbox.write("s.py", parcel("1, 1", &["b: int"]));
    sandbox.run(&["schema", "s.py", "-t", "lock", "-o", "s.yaml"]).exits(1).says("field-removed");
    assert_eq!(sandbox.read("s.yaml"), lock);
}

#[test]
fn ids_are_compared_through_the_thrift_file_beside_pytorchs_lock() {
    let (sandbox, pytorchs) = (sandbox!(), |field| parcel("1, 1", &[field]) + "TREESPEC_VERSION = 1\n");
    sandbox.write("s.py", pytorchs("a: Annotated[int, 1]")).run(&UPDATE).exits(0);
    sandbox.run(&CHECK).exits(0).says("ids-unchecked");
    sandbox.run(&["schema", "s.py", "-t", "thrift", "-o", "export_s.thrift"]).exits(0);
    assert!(!sandbox.run(&CHECK).exits(0).stderr.contains("ids-unchecked"));
    sandbox.write("s.py", pytorchs("a: Annotated[int, 2]"));
    sandbox.run(&CHECK).exits(1).says("`Parcel.a` changed id from 1 to 2");
}

#[test]
fn each_format_reports_the_finding_at_its_line() {
    let (sandbox, _) = locked(&["a: int = 1"]);
    sandbox.write("s.py", parcel("1, 1", &["a: int = 2"]));
    let run = |format| sandbox.run(&["check-schema", "s.py", "--format", format]).exits(1);
    let report = run("json").json();
    assert_eq!((&report["bump"], &report["required_version"]), (&json!("major"), &json!([2, 1])));
    assert_eq!((&report["findings"][0]["file"], &report["findings"][0]["line"]), (&json!("s.py"), &json!(6)));
    assert!(run("github").stdout.contains("::error file=s.py,line=6"));
    assert!(
        run("markdown").stdout.contains("| major | `default-changed` | `Parcel.a` changed its default from `1` to `2`")
    );
}

#[test]
fn bad_input_is_status_two() {
    let (sandbox, _) = locked(&["a: int"]);
    sandbox.run(&["check-schema", "s.py", "--against", "none.py"]).exits(2).says("cannot read `none.py`");
    sandbox.run(&["schema", "s.py", "-t", "thrift", "--namespace", "cpp"]).exits(2).says("is not LANG=NAME");
    sandbox.write("t.jinja", "\n{{ types[0].nmae }}");
    sandbox.run(&["schema", "s.py", "--template", "t.jinja"]).exits(2).says("t.jinja:2:");
    sandbox.write("s.py", parcel("1, 1", &["a: guess()"]));
    sandbox.run(&UPDATE).exits(2).says("s.py:6:8");
}
