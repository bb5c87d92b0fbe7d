//! What a lock holds, and what leaves it as it is.

use std::fmt::Write;

use lockstep_tests::{Sandbox, cases, sandbox, snapshot};

use super::{check, rules};

const PLATFORMS: &str = "--platform x86_64-unknown-linux-gnu --platform i686-pc-windows-msvc";

fn with_stored_lock(format: &str) -> (Sandbox, String) {
    let sandbox = sandbox!();
    sandbox.copy(&cases("abi-locks", &format!("{format}.h"))[0], "job.h");
    sandbox.copy(&cases("abi-locks", &format!("{format}.yaml"))[0], "job.yaml");
    (sandbox, format!("job.h {PLATFORMS} --version-macro JOB_MAJOR"))
}

#[test]
fn the_second_format_is_written_and_read_whole() {
    let (sandbox, line) = with_stored_lock("format-2");
    let stored = sandbox.read("job.yaml");
    assert_eq!(rules(&sandbox, &format!("{line} --against job.yaml")), [""; 0]);
    std::fs::remove_file(sandbox.path("job.yaml")).unwrap();
    check(&sandbox, &format!("{line} --update")).exits(0);
    assert_eq!(sandbox.read("job.yaml"), stored);
}

#[test]
fn the_first_format_passes_and_is_compared_in_all_that_it_holds() {
    let (sandbox, line) = with_stored_lock("format-1");
    let (header, stored) = (sandbox.read("job.h"), sandbox.read("job.yaml"));
    check(&sandbox, &line).exits(0);
    for (from, to, rule) in [
        ("(-1)", "(-2)", "c-constant-changed"),
        ("(#format, ", "(format, ", "c-macro-changed"),
        ("rank : 9", "rank : 8", "c-layout-changed"),
        ("_Noreturn", "", "c-call-changed"),
        ("job_log_v2", "job_log_v3", "c-symbol-changed"),
        ("aligned(16)", "aligned(8)", "c-storage-changed"),
    ] {
        sandbox.write("job.h", header.replace(from, to));
        check(&sandbox, &line).exits(1).says(rule);
    }
    sandbox.write("job.h", header.replace("job_log(#format, __VA_ARGS__)", "(job_log((#format), __VA_ARGS__))"));
    check(&sandbox, &line).exits(0);
    sandbox.write("job.h", format!("{header}int job_stop(void);\n"));
    check(&sandbox, &line).exits(1).says("lock-stale");
    sandbox.write("job.h", &header);
    check(&sandbox, &format!("{line} --private job_run --update")).exits(1).says("scope-narrowed");
    assert_eq!(sandbox.read("job.yaml"), stored);
}

#[test]
fn what_the_first_format_lacks_is_adopted_at_the_next_update() {
    let (sandbox, line) = with_stored_lock("format-1");
    let header = sandbox.read("job.h").replace("_Noreturn", "_Noreturn __attribute__((nonnull, fancy))");
    sandbox.write("job.h", header + "#include \"more.h\"\n#ifdef JOB_WITH_TLS\nint job_secure(void);\n#endif\n");
    sandbox.write("more.h", "#define JOB_MORE 1\n");
    check(&sandbox, &line).exits(0);
    check(&sandbox, &format!("{line} --update")).exits(0);
    assert!(sandbox.read("job.yaml").contains("\nformat: 2\n"));
    sandbox
        .write("more.h", "#define JOB_MORE 2\n")
        .write("job.h", sandbox.read("job.h").replace("return 0", "return 1"));
    assert_eq!(rules(&sandbox, &line), ["c-body-changed", "c-constant-changed"]);
}

#[test]
fn a_run_with_other_options_neither_shrinks_the_lock_nor_passes() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "#define JOB_LIMIT 8\nlong job_size(void);\nint job_run(void);\n");
    let line = format!("job.h {PLATFORMS} -D JOB_X=1 --private job_a");
    check(&sandbox, &format!("{line} --update")).exits(0);
    let (lock, mut report) = (sandbox.read("job.yaml"), String::new());
    let mut narrower = vec![line.replace(PLATFORMS, ""), line.replace("-D JOB_X=1", "")];
    let more = ["--private job_run", "--block job_run", "--allow job_.*", "--moving JOB_LIMIT", "-U A", "--std c99"];
    narrower.extend(more.map(|flags| format!("{line} {flags}")));
    for line in &narrower {
        check(&sandbox, line).exits(1).says("scope-narrowed");
        let run = check(&sandbox, &format!("{line} --update")).exits(1);
        report
            .extend(run.stderr.lines().filter(|line| line.contains("[scope-narrowed]")).flat_map(|line| [line, "\n"]));
        assert_eq!(sandbox.read("job.yaml"), lock);
    }
    snapshot!("narrower", report);
    let wider = format!("job.h {PLATFORMS} --platform aarch64-apple-darwin -D JOB_X=2");
    check(&sandbox, &wider).exits(1).says("lock-stale");
    check(&sandbox, &format!("{wider} --update")).exits(0);
    check(&sandbox, "job.h --update --force-unsafe").exits(0);
}

#[test]
fn a_check_that_guards_nothing_fails() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "int job_run(void);\n");
    assert_ne!(check(&sandbox, "job.h --private job_.* --update").status, Some(0));
}

#[test]
fn every_header_reads_back_from_its_lock() {
    for header in [cases("headers/c", ".h"), cases("headers/awkward", ".h")].concat() {
        let sandbox = sandbox!();
        sandbox.copy(&header, "any.h");
        // Some include the C library, which `cargo test` does not need.
        if sandbox.run(&["header", "any.h"]).status == Some(0) {
            check(&sandbox, "any.h --lock old.yaml --update").exits(0);
            assert_eq!(rules(&sandbox, "any.h --against old.yaml"), [""; 0], "{header:?}");
        }
    }
}

#[test]
fn order_spelling_and_the_way_of_saving_leave_the_lock_current() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "#define JOB_VERSION 1\ntypedef struct job job;\nint run(job *it);\nunsigned stop(void);\n");
    check(&sandbox, "job.h --update").exits(0);
    sandbox.write(
        "job.h",
        "\u{feff}#include <stdint.h>\r\nuint32_t\tstop(); // é\r\ntypedef struct job job;\r\n\
         int run(struct job *const);\r\n#define JOB_VERSION 2",
    );
    sandbox.write("job.yaml", format!("\u{feff}{}", sandbox.read("job.yaml").replace('\n', "\r\n")));
    check(&sandbox, "job.h").exits(0);
}

#[test]
fn the_lock_does_not_follow_the_c_library() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "#include <stdio.h>\nint save(FILE *to, off_t at, jmp_buf on_error, struct stat *of);\n");
    let locks = [
        "typedef long __off_t; typedef __off_t off_t; typedef struct _IO_FILE { int a; } FILE;
         typedef struct __tag { long r[8]; } jmp_buf[1]; struct stat { int mode; };",
        "typedef long off_t; typedef struct __file { int a, b; } FILE;
         typedef struct __regs { long a[4], b[4]; } jmp_buf[1]; struct stat { long mode, more; };",
    ]
    .map(|library| {
        sandbox.write("libc/stdio.h", library);
        check(&sandbox, "job.h --isystem libc --update").exits(0);
        sandbox.read("job.yaml")
    });
    assert_eq!(locks[0], locks[1]);
    sandbox.write("libc/stdio.h", sandbox.read("libc/stdio.h").replace("long off_t", "int off_t"));
    snapshot!("system_typedef", check(&sandbox, "job.h --isystem libc").exits(1).stderr);
}

#[test]
fn platforms_that_were_not_compared_are_named() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "int run(void);\n");
    check(&sandbox, &format!("job.h {PLATFORMS} --lock old.yaml --update")).exits(0);
    let some = check(&sandbox, "job.h --against old.yaml").exits(0);
    let none = check(&sandbox, "job.h --against old.yaml --platform aarch64-apple-darwin").exits(1);
    snapshot!("other_platforms", some.stderr + &none.stderr);
}

#[test]
fn a_damaged_lock_is_refused_with_its_cause() {
    let sandbox = sandbox!();
    sandbox.write("job.h", "typedef int id;\nid run(void);\n");
    check(&sandbox, "job.h --update").exits(0);
    let (lock, mut report) = (sandbox.read("job.yaml"), String::new());
    for (from, to, status) in [
        ("id: int", "id: long", 1),
        ("id: int", "id: int (*", 2),
        ("id: int", "id: int; packed", 2),
        ("id: int", "id: id", 2),
        ("format: 2", "format: 3\nnew: key", 2),
    ] {
        sandbox.write("job.yaml", lock.replace(from, to));
        report += &check(&sandbox, "job.h").exits(status).stderr;
    }
    snapshot!("damaged_locks", report);
}

#[test]
fn typedefs_that_double_a_type_cost_no_more_than_their_number() {
    let doubling = |name: &str, first: &str, count: usize| {
        let mut text = format!("typedef {first} {name}0;\n");
        (1..=count).for_each(|n| _ = writeln!(text, "typedef void (*{name}{n})({name}{0}, {name}{0});", n - 1));
        text + &format!("void run({name}{count});\n")
    };
    let sandbox = sandbox!();
    sandbox.write("old.h", doubling("a", "int", 80)).write("new.h", doubling("b", "long", 80));
    assert!(
        rules(&sandbox, "new.h --against old.h --lock new.yaml --update").contains(&"c-function-changed".to_owned())
    );
    sandbox.write("deep.h", doubling("a", "int", 5000));
    check(&sandbox, "deep.h --update").exits(2).says("nests past the limit of 256");
}
