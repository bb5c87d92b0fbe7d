//! Which headers are guarded: those of a folder, those that are included, and never an installed copy.

use lockstep_tests::{Sandbox, sandbox, snapshot};

use super::{check, rules};

const HEAD: &str = "include --against git:HEAD";

fn library() -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("include/job.h", "#pragma once\n#include <job/types.h>\nint job_run(struct job *job);\n");
    sandbox.write("include/job/types.h", "#pragma once\n#define JOB_BUSY 1\nstruct job { int id; };\n");
    sandbox.write("include/job/io.h", "int job_read(void);\nint job_write(void);\n");
    sandbox
}

fn edit(sandbox: &Sandbox, name: &str, from: &str, to: &str) {
    assert!(sandbox.read(name).contains(from));
    sandbox.write(name, sandbox.read(name).replace(from, to));
}

#[test]
fn a_folder_is_guarded_against_a_revision_a_copy_and_its_lock() {
    let sandbox = library();
    check(&sandbox, "include/ --update --lock old.yaml").exits(0);
    sandbox.copy(sandbox.path("include"), "release/include").commit("");
    let found = || {
        let each = ["git:HEAD", "old.yaml", "release", "release/include"];
        let [first, others @ ..] = each.map(|old| {
            let mut rules = rules(&sandbox, &format!("include/ --against {old}"));
            rules.sort();
            rules
        });
        assert!(others.iter().all(|other| *other == first), "{first:?} and {others:?}");
        first
    };
    assert_eq!(found(), [""; 0]);
    sandbox.write("include/job/flush.h", "int job_flush(void);\n");
    assert_eq!(found(), ["c-function-added"]);
    edit(&sandbox, "include/job/io.h", "int job_write(void);", "");
    assert_eq!(found(), ["c-function-added", "c-function-removed"]);
    std::fs::rename(sandbox.path("include/job/io.h"), sandbox.path("include/job/read.h")).unwrap();
    assert_eq!(found(), ["c-function-added", "c-function-removed", "c-header-removed"]);
}

#[test]
fn the_lock_of_a_folder_is_beside_it() {
    let sandbox = library();
    check(&sandbox, "include/ --update").exits(0).says("wrote include.yaml");
    check(&sandbox, "include").exits(0);
    check(&sandbox, ". --update").exits(0).says("headers.yaml");
}

#[test]
fn headers_that_cannot_be_read_are_named_and_the_rest_is_guarded() {
    let sandbox = library();
    sandbox.write(
        "include/a_needs_the_rest.h",
        "#ifndef JOB_BUSY\n#error include job.h first\n#endif\nint job_late(struct job it);\n",
    );
    sandbox.write("include/console.h", "#include <windows.h>\n#include \"job/io.h\"\nint job_attach(HANDLE to);\n");
    sandbox.write("include/job_darwin.h", "int job_port(mach_port_t port);\n");
    sandbox.write("include/wrapper.h", "namespace job { class Job; }\n");
    sandbox.write("include/adapter.h", "#include <absent/loop.h>\nint job_adapt(loop *to);\n").commit("");
    snapshot!("unread_headers", check(&sandbox, HEAD).exits(0).stderr);

    edit(&sandbox, "include/console.h", "HANDLE", "HWND");
    check(&sandbox, HEAD).exits(0).says("--platform x86_64-pc-windows-msvc");
    edit(&sandbox, "include/adapter.h", "loop *to", "loop *to, int flags");
    edit(&sandbox, "include/a_needs_the_rest.h", "struct job it", "void");
    edit(&sandbox, "include/job/io.h", "int job_read", "long job_read");
    assert_eq!(rules(&sandbox, HEAD), ["c-function-changed", "unproven", "c-call-changed"]);
}

#[test]
fn a_header_that_gets_an_error_fails_at_its_line() {
    let sandbox = library();
    sandbox.write("include/extra.h", "#define JOB_EXTRA 1\n").commit("");
    sandbox.write("include/extra.h", "#define JOB_EXTRA 1\nint job_extra(;\n");
    check(&sandbox, HEAD).exits(1).says("the header `extra.h` can no longer be read").says("include/extra.h:2");
}

#[test]
fn headers_that_exclude_each_other_are_each_guarded() {
    let sandbox = sandbox!();
    sandbox.write("include/a.h", "struct engine { int a; };\n").write("include/b.h", "struct engine { long b; };\n");
    sandbox.write("include/c.h", "#define SLOTS 1\n").write("include/d.h", "#define SLOTS 2\n");
    check(&sandbox, "include --update").exits(0);
    for (name, from, to) in [("a", "int", "short"), ("b", "long", "short"), ("c", "1", "3"), ("d", "2", "3")] {
        edit(&sandbox, &format!("include/{name}.h"), from, to);
        check(&sandbox, "include").exits(1).says(&format!("include/{name}.h:1"));
        edit(&sandbox, &format!("include/{name}.h"), to, from);
    }
    check(&sandbox, "include").exits(0);
}

#[test]
fn a_header_that_only_another_language_includes_is_read() {
    let sandbox = library();
    sandbox.write("include/cpp.h", "#ifdef __cplusplus\n#include \"job.h\"\nclass Job;\n#endif\n").commit("");
    edit(&sandbox, "include/job.h", "int job_run", "void job_run");
    assert_eq!(rules(&sandbox, HEAD), ["c-function-changed"]);
}

#[test]
fn a_folder_without_a_header_to_read_is_refused() {
    let sandbox = sandbox!();
    sandbox.write("include/README", "");
    check(&sandbox, "include --update").exits(2).says("holds no `.h` file");
    sandbox.write("include/job.h", "#include <absent.h>\n");
    check(&sandbox, "include --update").exits(2).says("cannot find `absent.h`");
}

#[test]
fn a_header_guards_what_it_includes_whatever_it_declares_itself() {
    for own in ["", "#define JOB_VERSION \"1.1\"\n", "int job_stop(void);\n"] {
        let sandbox = library();
        sandbox.write("include/all.h", format!("#include \"job/types.h\"\n#include \"job/io.h\"\n{own}"));
        check(&sandbox, "include/all.h --update").exits(0);
        edit(&sandbox, "include/job/types.h", "BUSY 1", "BUSY 2");
        edit(&sandbox, "include/job/io.h", "int job_write(void);", "");
        assert_eq!(rules(&sandbox, "include/all.h"), ["c-function-removed", "c-constant-changed"]);
    }
}

#[test]
fn what_also_names_is_read_although_nothing_includes_it() {
    for also in ["include/job/io.h", "include"] {
        let (sandbox, line) = (library(), format!("include/job.h --also {also}"));
        check(&sandbox, &format!("{line} --update")).exits(0);
        edit(&sandbox, "include/job/io.h", "int job_write(void);", "");
        assert_eq!(rules(&sandbox, &line), ["c-function-removed"]);
    }
}

#[test]
fn the_projects_own_file_wins_over_an_installed_copy() {
    let sandbox = sandbox!();
    sandbox
        .write("include/job/types.h", "struct job { int a; };\n")
        .write("include/job/time.h", "#error not <time.h>\n");
    sandbox.write("include/job/job.h", "#include <time.h>\n#include <job/types.h>\nint job_run(struct job *);\n");
    sandbox.copy(sandbox.path("include/job"), "sys/usr/include/job").copy(sandbox.path("include/job"), "renamed");
    sandbox.write("sys/usr/include/time.h", "").write(".gitignore", "sys\n").commit("");
    sandbox.write("sys/usr/include/job/types.h", "struct job { long a; };\n");
    edit(&sandbox, "include/job/types.h", "int a", "long a");
    for flags in ["--against git:HEAD", "--against git:HEAD -I sys/usr/include", "--against renamed/job.h"] {
        assert_eq!(
            rules(&sandbox, &format!("include/job/job.h --sysroot sys {flags}")),
            ["c-layout-changed"],
            "{flags}"
        );
    }
}

#[test]
fn an_installed_release_needs_no_search_folder() {
    let sandbox = library();
    sandbox.copy(sandbox.path("include"), "usr/include");
    edit(&sandbox, "include/job/types.h", "BUSY 1", "BUSY 2");
    assert_eq!(
        rules(&sandbox, "include/job.h --isystem usr/include --against usr/include/job.h"),
        ["c-constant-changed"]
    );
}

#[test]
fn a_template_stands_in_for_a_header_that_the_build_writes() {
    let sandbox = library();
    let template = "#define JOB_VERSION_NUM @NUMBER@\n#define JOB_SLOTS 4\n#cmakedefine JOB_WITH_TLS\n";
    sandbox.write("include/job/config.h.in", template).write("sys/job/config.h", "#error the installed one\n");
    sandbox
        .write("include/tls.h", "#include <job/config.h>\n#ifdef JOB_WITH_TLS\nint job_secure(void);\n#endif\n")
        .commit("");
    let line = format!("{HEAD} --isystem sys");
    check(&sandbox, &line).exits(0).says("`include/job/config.h.in` was read instead");
    edit(&sandbox, "include/job/config.h.in", "SLOTS 4", "SLOTS 8");
    edit(&sandbox, "include/tls.h", "int job_secure", "long job_secure");
    assert_eq!(rules(&sandbox, &line), ["c-constant-changed", "c-call-changed"]);
}
