//! Which version `--against` stands for, and what is read from it.

use std::fs;

use lockstep_tests::{Run, Sandbox, sandbox};

use crate::{class, edit, git, manifest, rename, repository, run, run_in, sees_a_break_in};

const AGAINST_HEAD: &str = "check-schema s.py --against git:HEAD";
const AGAINST_RELEASE: &str = "check-schema s.py --against git:v*";

fn with_schema() -> Sandbox {
    repository(&[("s.py", &class("A", &["x: int"]))])
}

fn run_with(sandbox: &Sandbox, folder: &str, variables: &[(&str, &str)], line: &str) -> Run {
    let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
    let top = sandbox.path("").display().to_string();
    command.envs(variables.iter().map(|(name, value)| (name, value.replace("TOP/", &top))));
    Run::of(command.current_dir(sandbox.path(folder)))
}

#[test]
fn a_branch_that_is_behind_is_compared_with_where_it_left() {
    let sandbox = with_schema();
    git(&sandbox, "branch topic");
    sandbox.write("s.py", class("A", &["x: int", "on_main: int"])).commit("");
    git(&sandbox, "checkout topic");
    sandbox.write("s.py", class("A", &["x: int", "here: int = 0"])).commit("");
    run(&sandbox, "check-schema s.py --against git:main").exits(1).says("on_main");
    for range in ["main...HEAD", "main...", "...main"] {
        sees_a_break_in(&sandbox, "s.py", || run(&sandbox, &format!("check-schema s.py --against git:{range}")));
    }
    run(&sandbox, "check-schema s.py --against git:main..HEAD").exits(2).says("write `git:main...HEAD`");
    run(&sandbox, "check-schema s.py --against git:mian...HEAD").exits(2).says("there is no revision `mian`");
}

#[test]
fn a_pattern_is_the_last_release_in_this_commit_s_history() {
    let sandbox = with_schema();
    let release = |tag: &str| {
        sandbox.write("notes.txt", tag).commit("");
        git(&sandbox, &format!("tag -a {tag} -m Release"));
    };
    let compared_with = || {
        edit(&sandbox, "s.py", "x: int", "x: str");
        let report = run(&sandbox, AGAINST_RELEASE).exits(1).stderr;
        edit(&sandbox, "s.py", "x: str", "x: int");
        report.split("(against git:").nth(1).unwrap().split(')').next().unwrap().to_owned()
    };
    run(&sandbox, AGAINST_RELEASE).exits(2).says("no tag before this commit matches");
    for (tag, expected) in [("v2023.1", "v2023.1"), ("v1.9", "v1.9"), ("v1.10", "v1.10"), ("v2.0-rc1", "v1.10")] {
        release(tag);
        assert_eq!(compared_with(), expected);
    }
    git(&sandbox, "checkout -b later");
    release("v3.0");
    git(&sandbox, "checkout main");
    assert_eq!(compared_with(), "v1.10");
}

#[test]
fn what_was_never_released_may_change_and_a_release_is_not_its_own_baseline() {
    let sandbox = with_schema();
    git(&sandbox, "tag v1");
    run(&sandbox, AGAINST_RELEASE).exits(0);
    sandbox.write("s.py", class("A", &["x: int", "y: int = 0"])).commit("");
    sandbox.write("s.py", class("A", &["x: int", "y: str = ''"]));
    run(&sandbox, AGAINST_RELEASE).exits(0);

    sandbox.write("s.py", class("A", &["x: str"])).commit("");
    git(&sandbox, "tag v2");
    run(sandbox.write("report.txt", ""), AGAINST_RELEASE).exits(1).says("(against git:v1)");
    sandbox.write("s.py", class("A", &["x: str", "z: int = 0"]));
    run(&sandbox, AGAINST_RELEASE).exits(0).says("(against git:v2)");
}

#[test]
fn git_s_variables_change_no_verdict() {
    let sandbox = sandbox!();
    sandbox.write("work/app/s.py", class("A", &["x: int"])).commit("work").write("other/a.txt", "").commit("other");
    let check = |variables| {
        sees_a_break_in(&sandbox, "work/app/s.py", || run_with(&sandbox, "work/app", variables, AGAINST_HEAD))
    };
    check(&[("GIT_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index")]);
    check(&[("GIT_DIR", "TOP/work/.git")]);
    check(&[("GIT_DIR", "TOP/other/.git")]);
    check(&[("GIT_DIR", "TOP/other/.git"), ("GIT_WORK_TREE", "TOP/other")]);
    rename(&sandbox, "work/.git", "store.git");
    check(&[("GIT_DIR", "TOP/store.git"), ("GIT_WORK_TREE", "TOP/work")]);
}

#[test]
fn a_virtual_environment_is_read_as_it_is_today_however_it_is_ignored() {
    let sandbox =
        repository(&[("s.py", &class("A(Base)", &["x: int"]).replace("@data", "from dep import Base\n@data"))]);
    sandbox.write(".venv/lib/site-packages/dep/__init__.py", class("Base", &["id: int"]));
    let line = format!("{AGAINST_HEAD} --python-path .venv/lib/site-packages");
    for (ignore_file, text) in
        [("notes.txt", ""), (".gitignore", ".venv"), (".venv/.gitignore", "*"), (".git/info/exclude", "*")]
    {
        sandbox.write(ignore_file, text);
        for variables in [&[][..], &[("GIT_LITERAL_PATHSPECS", "1")], &[("GIT_ICASE_PATHSPECS", "1")]] {
            sees_a_break_in(&sandbox, "s.py", || run_with(&sandbox, "", variables, &line)).says("old-reads-today");
        }
        fs::remove_file(sandbox.path(ignore_file)).unwrap();
    }
}

#[test]
fn a_generated_include_is_today_s_and_a_new_file_never_hides_an_old_one() {
    for ignored in ["", "config.h\nfirst/"] {
        let api = "#include \"config.h\"\n#include <base.h>\nid run(struct base base);\n";
        let sandbox =
            repository(&[("api.h", api), ("second/base.h", "struct base { int a; };\n"), ("first/other.h", "")]);
        sandbox.write(".gitignore", ignored).write("config.h", "typedef int id;\n");
        let check = || run(&sandbox, "check-header api.h -I first -I second --against git:HEAD");
        check().exits(0).says("was read with today's `config.h`");
        sandbox.write("first/base.h", "struct base { long a; };\n");
        check().exits(1).says("c-layout-changed");
    }
}

#[test]
fn an_old_import_or_include_that_cannot_be_read_is_an_error() {
    let schema = class("A(Base)", &["x: int"]).replace("@data", "from parts import Base\n@data");
    let sandbox = repository(&[("s.py", &schema), ("api.h", "#include \"base.h\"\nint run(void);\n")]);
    sandbox.write("parts.py", class("Base", &["id: int"])).write("base.h", "");
    sees_a_break_in(&sandbox, "s.py", || run(&sandbox, AGAINST_HEAD)).says("was read with today's `parts.py`");
    git(&sandbox, "add .");
    run(&sandbox, AGAINST_HEAD).exits(2).says("s.py@HEAD").says("lacks a module that today's version has");
    run(&sandbox, "check-header api.h --against git:HEAD").exits(2).says("api.h@HEAD");
}

#[test]
fn an_input_in_a_submodule_is_compared_with_the_commit_that_the_project_had() {
    let sandbox = sandbox!();
    sandbox.write("app/lib/s.py", class("A", &["x: int"])).commit("app/lib").add_submodule("app", "lib");
    sandbox.write("app/lib/s.py", class("A", &["x: str"])).commit("app/lib");
    run_in(&sandbox, "app", "check-schema lib/s.py --against git:HEAD").exits(1).says("from `int` to `str`");
    run(&sandbox, "check-schema app/lib/s.py --against git:HEAD").exits(1);
    run_in(&sandbox, "app/lib", AGAINST_HEAD).exits(0);
}

#[test]
fn nothing_is_compared_with_itself() {
    let sandbox = repository(&[("m/s.py", &class("A", &["x: int"])), ("api.h", "int run(void);\n")]);
    sandbox.write("codegen.yaml", manifest(&["check-schema: {input: m}"]));
    for line in ["check-schema m/s.py --against m/../m/s.py", "check-header api.h --against .", "check --against ."] {
        run(&sandbox, line).exits(2).says("compared with itself");
    }
    run(&sandbox, "check-schema m --against m").exits(0).says("warning[no-older-version]");
}

#[cfg(unix)]
#[test]
fn a_path_that_git_spells_otherwise_is_the_same_file() {
    use std::os::unix::fs::symlink;
    let sandbox = sandbox!();
    sandbox.write("app/Models.py", class("A", &["x: int"])).write("app/e\u{301}.py", class("A", &["x: int"]));
    sandbox.write("far.py", class("A", &["x: int"]));
    symlink("../far.py", sandbox.path("app/near.py")).unwrap();
    sandbox.commit("app");
    // Two names for one file, as on a disk that ignores case and the encoding of accents.
    fs::hard_link(sandbox.path("app/Models.py"), sandbox.path("app/models.py")).unwrap();
    fs::hard_link(sandbox.path("app/e\u{301}.py"), sandbox.path("app/é.py")).unwrap();
    symlink("app/Models.py", sandbox.path("outer.py")).unwrap();
    symlink("Models.py", sandbox.path("app/current.py")).unwrap();
    for input in ["app/models.py", "app/é.py", "outer.py", "app/current.py", "app/./../app//Models.py"] {
        sees_a_break_in(&sandbox, input, || run(&sandbox, &format!("check-schema {input} --against git:HEAD")));
    }
    run(&sandbox, "check-schema app/near.py --against git:HEAD").exits(2).says("lies outside the repository");
}

#[test]
fn a_manifest_s_guards_take_a_revision_or_a_copy_from_the_command_line() {
    let sandbox = sandbox!();
    let jobs = ["check-schema: {input: src/s.py}", "schema: {input: src/t.py, target: lock, output: src/t.yaml}"];
    sandbox.write("new/src/s.py", class("A", &["x: int"])).write("new/src/t.py", class("B", &["x: int"]));
    run_in(sandbox.write("new/codegen.yaml", manifest(&jobs)), "new", "codegen").exits(0);
    sandbox.copy(sandbox.path("new"), "old").commit("new");
    for (job, stem) in [("job0", "new/src/s"), ("job1", "new/src/t")] {
        edit(&sandbox, &format!("{stem}.py"), "x: int", "x: str");
        fs::remove_file(sandbox.path(format!("{stem}.yaml"))).unwrap();
        run_in(&sandbox, "new", &format!("check {job} --update")).exits(0);
        run_in(&sandbox, "new", "check").exits(0);
        for old in ["git:HEAD", "../../old"] {
            run_in(&sandbox, "new/src", &format!("check {job} --against {old}")).exits(1).says("from `int` to `str`");
        }
    }
}

#[test]
fn a_name_in_another_case_is_the_same_file_or_none_and_never_a_new_one() {
    let sandbox = repository(&[("Models/Orders.py", &class("A", &["x: int"]))]);
    sandbox.write("Models/Orders.py", class("A", &["x: str"]));
    let ignores_case = sandbox.path("models/orders.py").exists();
    let run = run(&sandbox, "check-schema models/orders.py --against git:HEAD");
    if ignores_case {
        run.exits(1).says("from `int` to `str`")
    } else {
        run.exits(2).says("cannot read")
    };
}

#[test]
fn an_absolute_path_in_the_form_that_the_system_gives_is_compared_with_the_revision() {
    let sandbox = repository(&[("s.py", &class("A", &["x: int"]))]);
    let path = sandbox.write("s.py", class("A", &["x: str"])).path("s.py").canonicalize().unwrap();
    sandbox
        .run(&["check-schema", path.to_str().unwrap(), "--against", "git:HEAD"])
        .exits(1)
        .says("from `int` to `str`");
}
