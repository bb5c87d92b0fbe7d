use std::fs;

use lockstep_tests::{Sandbox, sandbox, snapshot};

use crate::{class, generated, param};

const AGAINST_HEAD: [&str; 4] = ["check-schema", "app/s.py", "--against", "git:HEAD"];

fn importing(module: &str) -> String {
    format!("from {module} import B\n{}", class("A", &["b: B"]))
}

#[cfg(unix)]
#[test]
fn links_are_followed_as_they_were() {
    use std::os::unix::fs::symlink;
    for (link, old, new) in [("app", "v1", "v2"), ("app/s.py", "../v1/s.py", "../v2/s.py")] {
        let sandbox = sandbox!();
        sandbox.write("v1/s.py", class("A", &["x: int"])).write("v2/s.py", class("A", &["x: str"]));
        fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        symlink(old, sandbox.path(link)).unwrap();
        sandbox.commit("").run(&AGAINST_HEAD).exits(0);
        fs::remove_file(sandbox.path(link)).unwrap();
        symlink(new, sandbox.path(link)).unwrap();
        sandbox.run(&AGAINST_HEAD).exits(1).says("from `int` to `str`").says("app/s.py@HEAD:5:5");
    }
}

#[cfg(unix)]
#[test]
fn a_circle_of_links_is_an_error() {
    let sandbox = sandbox!();
    std::os::unix::fs::symlink("app", sandbox.path("app")).unwrap();
    fs::remove_file(sandbox.commit("").path("app")).unwrap();
    sandbox.write("app/s.py", class("A", &["x: int"])).run(&AGAINST_HEAD).exits(2).says("circle");
}

/// A repository `app` whose schema takes a class from its submodule `lib`.
fn with_submodule() -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("app/lib/parts.py", class("B", &["y: int"])).commit("app/lib");
    sandbox.write("app/s.py", importing("lib.parts")).add_submodule("app", "lib");
    sandbox
}

#[test]
fn a_submodule_is_read_at_its_commit_of_the_time() {
    let sandbox = with_submodule();
    sandbox.run(&AGAINST_HEAD).exits(0);
    sandbox.write("app/lib/parts.py", class("B", &["y: str"])).commit("app/lib");
    sandbox.run(&AGAINST_HEAD).exits(1).says("`B.y` changed type");
}

#[test]
fn a_submodule_that_is_not_at_hand_is_named() {
    let sandbox = with_submodule();
    fs::remove_file(sandbox.path("app/lib/.git")).unwrap();
    sandbox.run(&AGAINST_HEAD).says("cannot read the submodule `lib` as it was at `git:HEAD`");
    sandbox.write("app/lib/parts.py", class("B", &["y: str"])).commit("app/lib");
    sandbox.run(&AGAINST_HEAD).exits(2).says("cannot read the submodule `lib`");
}

#[test]
fn an_old_file_that_is_read_with_todays_imports_says_so() {
    let sandbox = sandbox!();
    for folder in ["app", "old"] {
        sandbox
            .write(format!("{folder}/s.py"), importing("parts"))
            .write(format!("{folder}/parts.py"), class("B", &["y: int"]));
    }
    sandbox.write("app/old.py", importing("parts"));
    let against = |old| sandbox.run(&["check-schema", "app/s.py", "--against", old]).exits(0).stderr;
    snapshot!("old_reads_today", against("app/old.py"));
    assert_eq!(against("old/s.py"), "app/s.py: ok (no bump needed), 2 types guarded\n");
}

#[test]
fn so_does_a_revision_that_imports_from_outside_the_repository() {
    let sandbox = sandbox!();
    sandbox.write("parts.py", class("B", &["y: int"])).write("app/s.py", importing("parts")).commit("app");
    sandbox.run(&[&AGAINST_HEAD[..], &["--python-path", "."]].concat()).exits(0).says("old-reads-today");
}

#[test]
fn an_ignored_file_is_read_as_it_is_today_unless_it_is_the_input() {
    let sandbox = sandbox!();
    sandbox.write(".gitignore", "venv\n").write("venv/parts.py", class("B", &["y: int"]));
    sandbox.write("app/s.py", importing("parts")).commit("");
    sandbox.run(&[&AGAINST_HEAD[..], &["--python-path", "venv"]].concat()).exits(0).says("old-reads-today");
    sandbox.run(&["check-schema", "venv/parts.py", "--against", "git:HEAD"]).exits(2).says("is ignored by git");
}

#[test]
fn params_are_compared_with_a_lock_a_source_a_folder_or_a_revision() {
    let sandbox = generated(&["check-params: {inputs: [p.py], lock: old.yaml}"], &[]);
    sandbox.write("old/p.py", param("int32")).commit("");
    for old in ["old.yaml", "old/p.py", "old", "git:HEAD"] {
        let check = || sandbox.run(&["check-params", "p.py", "new.py", "--against", old]);
        sandbox.write("p.py", param("int32")).write("new.py", "pdef('Fan')");
        check().exits(0).says("ok (no bump needed), 2 params guarded");
        sandbox.write("p.py", param("float32"));
        check().exits(1).says(&format!("from int32 to float32 (against {old})"));
    }
    sandbox.run(&["check-params", "p.py", "new.py", "--against", "git:HEAD"]).says("`new.py` is not in `git:HEAD`");
}
