//! Text for other platforms, which is not compared and is never passed over in silence.

use lockstep_tests::{sandbox, snapshot};

use super::{check, rules};

const WINDOWS: &str = "--platform x86_64-pc-windows-msvc";

#[test]
fn a_changed_branch_is_reported_with_the_platform_that_checks_it() {
    let old = "int job_run(void);\n#ifdef _WIN32\nint job_attach(void *handle);\n#endif\n\
        #if defined(__APPLE__)\n#include \"job_mac.h\"\n#elif defined(_AIX)\nint job_aix(void);\n#endif\n";
    let sandbox = sandbox!();
    sandbox.write("job.h", old).write("job_mac.h", "int job_port(void);\n").commit("");
    check(&sandbox, "job.h --update").exits(0);
    sandbox.write("job.h", old.replace("void *", "void  /* any */ *"));
    assert!(!check(&sandbox, "job.h --against git:HEAD").exits(0).stderr.contains("warning"));

    sandbox.write("job.h", old.replace("void *handle", "int flags, void *handle").replace("job_aix", "job_ibm"));
    sandbox.write("job_mac.h", "long job_port(void);\n");
    snapshot!("other_branches", check(&sandbox, "job.h").exits(0).stderr);
    check(&sandbox, "job.h --lock none.yaml --against git:HEAD --update").exits(0).says(WINDOWS);
    let line = format!("job.h --lock other.yaml --against git:HEAD --update --platform x86_64-linux {WINDOWS}");
    assert_eq!(rules(&sandbox, &line), ["c-function-changed"]);
    assert!(!check(&sandbox, &line).stderr.contains(WINDOWS));

    sandbox.write("job.h", "int job_run(void);\n");
    check(&sandbox, "job.h").exits(0).says(WINDOWS);
    check(&sandbox, "job.h --update").exits(0);
    assert!(!check(&sandbox, "job.h").exits(0).stderr.contains("warning"));
}

#[test]
fn a_branch_for_another_processor_names_a_platform_that_has_it() {
    let sandbox = sandbox!();
    let header =
        |ty| format!("int run(void);\n#if defined(__linux__) && defined(__aarch64__)\n{ty} arm(void);\n#endif\n");
    sandbox.write("old.h", header("int")).write("new.h", header("long"));
    check(&sandbox, "new.h --against old.h").exits(0).says("--platform aarch64-unknown-linux-gnu");
}

#[test]
fn the_last_line_names_what_was_checked() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "int job_run(void);\n#ifdef JOB_WITH_TLS\nint job_secure(void);\n#endif\n");
    let run = check(&sandbox, &format!("job.h --against job.h --platform x86_64-linux {WINDOWS}")).exits(0);
    run.says("2 declarations guarded, on x86_64-pc-windows-msvc and x86_64-unknown-linux-gnu, with 1 feature macro");
}

#[test]
fn too_many_features_are_refused() {
    let sandbox = sandbox!();
    sandbox.write(
        "job.h",
        (0..1001).map(|n| format!("#ifdef JOB_F{n}\nint job_{n}(void);\n#endif\n")).collect::<String>(),
    );
    check(&sandbox, "job.h --update").exits(2).says("limit of 1000");
}

#[test]
fn a_header_that_is_all_behind_a_macro_gets_a_warning() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "#ifdef JOB_PUBLIC\nint job_run(void);\n#endif\n").commit("");
    check(&sandbox, "job.h --against git:HEAD").exits(0).says("warning[c-only-features]");
    assert!(!check(&sandbox, "job.h --against git:HEAD -D JOB_PUBLIC").exits(0).stderr.contains("warning"));
}
