//! Older headers, and the includes of their own time.

use lockstep_tests::{Sandbox, sandbox, snapshot};

use super::{check, rules};

const FLAGS: &str = "-I new/include --also new/include/job";

fn write_release(sandbox: &Sandbox, folder: &str, id: &str) {
    sandbox.write(format!("{folder}/include/job.h"), "#include <job/run.h>\n");
    sandbox.write(format!("{folder}/include/job/run.h"), "#include <base.h>\nint run(struct base *base);\n");
    sandbox.write(format!("{folder}/include/base.h"), format!("struct base {{\n    {id} id;\n}};\n"));
}

#[test]
fn a_copy_is_read_with_its_own_includes() {
    let sandbox = sandbox!();
    write_release(&sandbox, "releases/1.0", "int");
    write_release(&sandbox, "new", "long");
    snapshot!(
        "copy",
        check(&sandbox, &format!("new/include/job.h {FLAGS} --against releases/1.0/include/job.h")).exits(1).stderr
    );
    for folder in ["releases/1.0", "releases/1.0/include"] {
        assert_eq!(rules(&sandbox, &format!("new/include/job.h {FLAGS} --against {folder}")), ["c-layout-changed"]);
    }
}

#[test]
fn a_revision_is_read_with_its_own_includes() {
    let sandbox = sandbox!();
    write_release(&sandbox, "new", "int");
    sandbox.commit("");
    write_release(&sandbox, "new", "long");
    sandbox.write("new/include/extra/more.h", "");
    let line = format!("new/include/job.h {FLAGS} --also new/include/extra --against git:HEAD");
    assert_eq!(rules(&sandbox, &line), ["c-layout-changed"]);
}

#[test]
fn an_include_that_a_copy_lacks_gets_a_warning() {
    let sandbox = sandbox!();
    sandbox.write("config/config.h", "typedef int id;\n");
    ["old/job.h", "new/job.h"]
        .into_iter()
        .for_each(|name| _ = sandbox.write(name, "#include <config.h>\nid run(void);\n"));
    snapshot!("shared_include", check(&sandbox, "new/job.h -I config --against old/job.h").exits(0).stderr);
}

#[test]
fn what_moves_to_an_included_header_is_still_compared() {
    let sandbox = sandbox!();
    sandbox.write("old.h", "#define LIMIT 8\n#define TWICE(n) 2 * n\nenum { ON };\ntypedef int id;\nint run(void);\n");
    sandbox.write("new.h", "#include \"moved.h\"\nint start(void);\n").write("moved.h", sandbox.read("old.h"));
    snapshot!("moved", check(&sandbox, "new.h --against old.h").exits(0).stderr);
    sandbox.write("moved.h", sandbox.read("old.h").replace('8', "9"));
    assert_eq!(rules(&sandbox, "new.h --against old.h"), ["c-constant-changed", "c-function-added"]);
}

#[test]
fn the_markdown_report_reads_as_release_notes() {
    let sandbox = sandbox!();
    sandbox.write("old.h", "#define SAFE 1\nstruct job { int id; };\nint run(struct job *job);\nint stop(void);\n");
    sandbox
        .write("new.h", "#define SAFE 0\nint start(void);\nstruct job { int id, rank; };\nint run(struct job *job);\n");
    snapshot!("markdown", check(&sandbox, "new.h --against old.h --format markdown").exits(1).stdout);
}

#[test]
fn a_header_that_only_gathers_others_guards_them() {
    let sandbox = sandbox!();
    write_release(&sandbox, "old", "int");
    write_release(&sandbox, "new", "long");
    let line = "new/include/job.h -I new/include --against old/include/job.h";
    snapshot!("umbrella", check(&sandbox, line).exits(1).stderr);
}

#[test]
fn an_installed_release_is_read_with_its_own_includes() {
    let sandbox = sandbox!();
    write_release(&sandbox, "usr", "int");
    write_release(&sandbox, "new", "long");
    let line = format!("new/include/job.h {FLAGS} --isystem usr/include --against usr/include/job.h");
    assert_eq!(rules(&sandbox, &line), ["c-layout-changed"]);
}
