//! Inputs and guards that are new, moved or gone.

use std::fs;

use crate::{class, edit, git, manifest, param, rename, repository, run, sees_a_break_in};

#[test]
fn a_new_input_passes_and_says_so() {
    let sandbox = repository(&[("a.py", &class("A", &["x: int"])), ("gone.h", "/* (c) */\nint stop(void);\n")]);
    fs::remove_file(sandbox.path("gone.h")).unwrap();
    sandbox.write("b.py", class("B", &["y: str"])).write("pkg/__init__.py", class("B", &["y: str"]));
    sandbox.write("api.h", "/* (c) */\nint run(void);\n").write("p.py", param("int32"));
    for command in ["check-schema b.py", "check-schema pkg", "check-header api.h", "check-params p.py"] {
        run(&sandbox, &format!("{command} --against git:HEAD"))
            .exits(0)
            .says("is not in `git:HEAD`, so all of it is new");
    }
    run(&sandbox, "check-schema typo.py --against git:HEAD").exits(2).says("cannot read `typo.py`");
}

#[test]
fn a_schema_that_was_moved_is_followed_whether_or_not_git_was_told() {
    let moves: [(&str, &str, &str, &str); 7] = [
        ("app/models.py", "app/orders.py", "app/orders.py", ""),
        ("app/models.py", "lib/store/types.py", "lib/store/types.py", ""),
        ("app/models.py", "app/models/__init__.py", "app/models", ""),
        ("app/models.py", "app/models/order.py", "app/models", ""),
        ("app/models.py", "app/stored/models.py", "app/stored", ""),
        ("app", "src/shop", "src/shop", "/models.py"),
        ("app", "src/shop", "src/shop/models.py", "/models.py"),
    ];
    for (old, new, input, below) in moves {
        let files = [
            ("app/__init__.py", ""),
            ("app/models.py", &class("A", &["x: int"])),
            ("app/other.py", &class("B", &["y: int"])),
        ];
        let sandbox = repository(&files);
        rename(&sandbox, old, new);
        for _ in 0..2 {
            let check = || run(&sandbox, &format!("check-schema {input} --against git:HEAD"));
            sees_a_break_in(&sandbox, &format!("{new}{below}"), check).says("input-moved").says("no bump needed");
            git(&sandbox, "add --all");
        }
    }
}

#[test]
fn so_is_a_package_that_became_a_module_and_a_module_that_left_an_import_behind() {
    let sandbox = repository(&[("m/__init__.py", &class("A", &["x: int"])), ("a.py", &class("B", &["x: int"]))]);
    rename(&sandbox, "m/__init__.py", "m.py");
    fs::remove_dir(sandbox.path("m")).unwrap();
    rename(&sandbox, "a.py", "b.py");
    sandbox.write("a.py", "from b import *\n");
    for input in ["m.py", "b.py"] {
        sees_a_break_in(&sandbox, input, || run(&sandbox, &format!("check-schema {input} --against git:HEAD")));
    }
}

#[test]
fn an_import_that_became_a_package_is_read_as_it_was() {
    let schema = format!("from parts import B\n{}", class("A", &["b: B"]));
    let sandbox = repository(&[("s.py", &schema), ("parts.py", &class("B", &["x: int"])), (".gitignore", "parts/")]);
    rename(&sandbox, "parts.py", "parts/__init__.py");
    sees_a_break_in(&sandbox, "parts/__init__.py", || run(&sandbox, "check-schema s.py --against git:HEAD"));
}

#[test]
fn headers_and_their_search_folders_are_followed() {
    let files =
        [("api.h", "#include <base.h>\nint run(struct base it);\n"), ("inc/base.h", "struct base {\n  int id;\n};\n")];
    for header in ["api.h", "public/job.h"] {
        let sandbox = repository(&files);
        rename(&sandbox, "api.h", header);
        rename(&sandbox, "inc", "new/include");
        let check = || run(&sandbox, &format!("check-header {header} -I new/include --against git:HEAD"));
        assert!(!check().exits(0).stderr.contains("warning"));
        edit(&sandbox, "new/include/base.h", "int id", "long id");
        check().exits(1).says("c-layout-changed");
    }
}

#[test]
fn one_of_several_descriptions_is_followed() {
    let sandbox = repository(&[("a.py", "pdef('Fan')\n"), ("p.py", &param("int32"))]);
    rename(&sandbox, "p.py", "ops/pump.py");
    let check = || run(&sandbox, "check-params a.py ops/pump.py --against git:HEAD");
    check().exits(0);
    edit(&sandbox, "ops/pump.py", "int32", "float32");
    check().exits(1).says("param-field-retyped");
}

#[test]
fn a_job_s_name_leads_to_its_old_input() {
    let sandbox =
        repository(&[("a.h", "int start(void);\n"), ("codegen.yaml", &manifest(&["check-header: {input: a.h}"]))]);
    sandbox.write("b.h", "int run(void);\n");
    edit(&sandbox, "codegen.yaml", "a.h", "b.h");
    let report = run(&sandbox, "check --against git:HEAD").exits(1).says("`start` was removed");
    assert!(!report.stderr.contains("guard-dropped"));
}

#[test]
fn a_dropped_guard_is_a_finding_until_it_is_approved() {
    let jobs = ["check-schema: {input: m}", "check-header: {input: api.h}"];
    let files =
        [("m/a.py", &*class("A", &["x: int"])), ("api.h", "int run(void);\n"), ("codegen.yaml", &manifest(&jobs))];
    let sandbox = repository(&files);
    let check = || run(&sandbox, "check --against git:HEAD");
    sandbox.write("codegen.yaml", manifest(&[jobs[1], jobs[0]]));
    check().exits(0);
    sandbox.write("codegen.yaml", manifest(&[jobs[1], "check-schema: {input: m/a.py}"]));
    check().exits(1).says("`m` is no longer guarded");
    sandbox.write("codegen.yaml", "jobs: {}\n");
    check().exits(1).says("`api.h` is no longer guarded");

    sandbox.write("codegen.yaml", manifest(&jobs[..1]));
    run(&sandbox, "approve --reason retired --against git:HEAD").exits(0);
    assert!(
        sandbox.read("codegen.yaml").ends_with("\napprove:\n  - {rule: guard-dropped, at: api.h, reason: retired}\n")
    );
    check().exits(0).says("approved: retired");
}

#[test]
fn so_is_a_lock_that_no_job_names_and_a_deleted_input() {
    let sandbox = crate::generated(&["check-schema: {input: s.py}", "check-params: {inputs: [p.py]}"], &["x: int"]);
    fs::remove_file(sandbox.commit("").path("p.py")).unwrap();
    run(&sandbox, "check").exits(1).says("error[input-deleted]: `p.py` was deleted (against p.yaml)");
    run(&sandbox, "check --against git:HEAD").exits(1).says("`p.py` was deleted (against git:HEAD)");

    sandbox.write("codegen.yaml", manifest(&["check-schema: {input: s.py}"]));
    for line in ["check", "check --update"] {
        run(&sandbox, line).exits(1).says("error[guard-dropped]: no job names the lock `p.yaml`");
    }
    fs::remove_file(sandbox.path("p.yaml")).unwrap();
    run(&sandbox, "check").exits(0);
    run(&sandbox, "check-params p.py --against git:HEAD").exits(1).says("input-deleted");
}
