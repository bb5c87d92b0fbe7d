//! Schema jobs in `codegen.yaml`.

use lockstep_tests::{Sandbox, sandbox};

use crate::parcel;

const TYPES: &str = "  types:\n    schema: { input: s.py, target: rust, output: s.rs }\n";

/// A project that has been generated once, and whose field `a` has since become `changed`.
fn project(guard: &str, changed: &str) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("codegen.yaml", format!("jobs:\n  guard:\n    {guard}\n{TYPES}"));
    sandbox.write("s.py", parcel("1, 1", &["a: int = 1"]));
    sandbox.run(&["codegen"]).exits(0);
    sandbox.run(&["check-schema"]).exits(0);
    sandbox.write("s.py", parcel("1, 1", &[changed]));
    sandbox
}

#[test]
fn no_job_rewrites_a_lock_past_a_failed_check() {
    for guard in ["check-schema: { input: s.py }", "schema: { input: s.py, target: lock, output: s.yaml }"] {
        let sandbox = project(guard, "a: int = 2");
        let before = (sandbox.read("s.yaml"), sandbox.read("s.rs"));
        for command in [&["codegen"][..], &["codegen", "guard"], &["check-schema"], &["check-schema", "--update"]] {
            sandbox.run(command).exits(1).says("default-changed");
        }
        assert_eq!((sandbox.read("s.yaml"), sandbox.read("s.rs")), before);

        sandbox.write("s.py", parcel("2, 1", &["a: int = 2"]));
        sandbox.run(&["check-schema"]).exits(1).says("lock-stale");
        sandbox.run(&["codegen", "--check"]).exits(1);
        sandbox.run(&["codegen"]).exits(0);
        assert!(sandbox.read("s.yaml").contains("{default: {value: 2}}"));

        sandbox.write("codegen.yaml", format!("jobs:\n{TYPES}"));
        sandbox.run(&["codegen"]).exits(0);
        assert!(sandbox.path("s.yaml").exists());
    }
}

#[test]
fn a_project_can_change_a_rules_level() {
    let sandbox = project("check-schema: { input: s.py, rules: { default-changed: minor } }", "a: int = 2");
    sandbox.run(&["check-schema"]).exits(1).says("set `SCHEMA_VERSION = (1, 2)`");
}

#[test]
fn an_approved_break_passes_and_shows_its_reason() {
    let approval = "{ rule: default-removed, at: Parcel.a, reason: every writer sets it }";
    let sandbox = project(&format!("check-schema: {{ input: s.py, approve: [{approval}] }}"), "a: int");
    sandbox.run(&["codegen"]).exits(0).says("approved: every writer sets it");
    sandbox.run(&["check-schema"]).exits(0).says("unused-approval");
}

#[test]
fn a_mistake_in_the_policy_is_reported_in_the_manifest() {
    let sandbox = sandbox!();
    sandbox.write("s.py", parcel("1, 1", &["a: int"]));
    for (key, why) in [
        ("rules: { field-remved: none }", "did you mean `field-removed`"),
        ("approve: [{ rule: field-removed, at: Parcel.a }]", "missing field `reason`"),
        ("force-unsafe: true", "unknown field"),
    ] {
        sandbox.write("codegen.yaml", format!("jobs:\n  guard:\n    check-schema:\n      input: s.py\n      {key}\n"));
        sandbox.run(&["codegen"]).exits(2).says(why).says("codegen.yaml:");
    }
}
