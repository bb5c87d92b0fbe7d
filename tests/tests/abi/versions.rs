//! What lets a break pass: a new major version, or an approval.

use lockstep_tests::{Sandbox, sandbox, snapshot};

use super::{check, findings};

fn release(sandbox: &Sandbox, version: &str, declarations: &str) {
    sandbox.write("version.h", format!("#define JOB_SO {version}\n"));
    sandbox.write("job.h", format!("#include \"version.h\"\nint run(void);\n{declarations}"));
}

#[test]
fn a_break_passes_once_the_major_number_has_risen() {
    for [first, minor, major] in [
        ["1", "1", "2"],
        ["\"1.2.3\"", "\"1.10.0-rc1\"", "\"v2.0\""],
        ["\"libjob2.so.1\"", "\"libjob3.so.1.5\"", "\"libjob2.so.2\""],
    ] {
        let (sandbox, line) = (sandbox!(), "job.h --version-macro JOB_SO --update");
        release(&sandbox, first, "int stop(void);\n");
        check(&sandbox, line).exits(0);
        release(&sandbox, minor, "");
        check(&sandbox, line).exits(1).says("raise `JOB_SO` to 2");
        release(&sandbox, major, "");
        check(&sandbox, "job.h --update").exits(1);
        check(&sandbox, line).exits(0);
        release(&sandbox, first, "");
        check(&sandbox, line).exits(1).says("version-lowered");
    }
}

#[test]
fn a_version_macro_must_hold_a_version() {
    let sandbox = sandbox!();
    release(&sandbox, "\"unknown\"", "");
    let errors =
        ["JOB_SO", "JOB_MAJOR"].map(|name| check(&sandbox, &format!("job.h --version-macro {name}")).exits(2).stderr);
    snapshot!("bad_versions", errors.concat());
}

#[test]
fn an_approval_covers_one_break() {
    let sandbox = sandbox!();
    sandbox.write("old.h", "struct job { int id; };\n").write("new.h", "struct job { int id; int rank; };\n");
    let approval = findings(&sandbox, "new.h --against old.h")[0]["approval"]
        .as_str()
        .unwrap()
        .replace("why it is safe", "never released");
    let approved = || sandbox.run(&["check-header", "new.h", "--against", "old.h", "--approve", &approval]);
    approved().exits(0);
    sandbox.write("new.h", "struct job { int rank; int id; };\n");
    approved().exits(1);
}

#[test]
fn a_manifest_job_is_run_by_check_schema() {
    let sandbox = sandbox!();
    sandbox
        .write("codegen.yaml", "jobs:\n  api:\n    check-header: {input: job.h, grows: [job], version-macro: MAJOR}\n");
    sandbox.write("job.h", "#define MAJOR 1\nstruct job { int id; };\n").run(&["codegen"]).exits(0);
    sandbox.write("job.h", "#define MAJOR 1\nstruct job { int id, rank; };\n").run(&["codegen"]).exits(0);
    sandbox.run(&["check-schema"]).exits(0);
    sandbox.write("job.h", "#define MAJOR 1\nstruct job { int id; };\n").run(&["check-schema"]).exits(1);
}

#[test]
fn a_bad_pattern_is_refused() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "int run(void);\n");
    check(&sandbox, "job.h --against job.h --grows (").exits(2).says("`(` is not a regular expression");
}
